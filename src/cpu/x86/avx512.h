/* The vocabulary of vector/vocabulary.h in AVX-512. */
#ifndef PXF_CPU_X86_AVX512_H
#define PXF_CPU_X86_AVX512_H

#include "cpu/slots.h"

#include <immintrin.h>

typedef __m512i vec;
typedef float lane __attribute__((vector_size(64)));
typedef __mmask16 lane_mask;

#define FILL_SLOTS(family) pxf_fill_##family##_avx512
#define VEC_BYTES 64
#define X(name) _mm512_##name
#define X_BITS(name) _mm512_##name##_si512
#include "cpu/x86/common.h"

#define V_PATTERN(f, ...) _mm512_broadcast_i32x4(WINDOW_OF(f, 0, __VA_ARGS__))
#define BYTES_OF(f, ...)                                                    \
    of_windows(WINDOW_OF(f, 0, __VA_ARGS__), WINDOW_OF(f, 16, __VA_ARGS__), \
               WINDOW_OF(f, 32, __VA_ARGS__), WINDOW_OF(f, 48, __VA_ARGS__))

/* clang-format off */
PXF_INLINE __m128i low_window(vec v) { return _mm512_castsi512_si128(v); }
PXF_INLINE __m256i low_half(vec v) { return _mm512_castsi512_si256(v); }
PXF_INLINE __m256i high_half(vec v) { return _mm512_extracti64x4_epi64(v, 1); }
PXF_INLINE vec of_half(__m256i half) { return _mm512_zextsi256_si512(half); }

#define HAS_V_OTHER
PXF_INLINE vec v_other(vec a, vec b, vec c) { return X(ternarylogic_epi32)(a, b, c, 0x96); }

PXF_INLINE vec v_widen_u8(vec v) { return _mm512_cvtepu8_epi32(low_window(v)); }
PXF_INLINE vec v_widen_u8_to_16(vec v) { return _mm512_cvtepu8_epi16(low_half(v)); }
PXF_INLINE vec v_widen_i8(vec v) { return _mm512_cvtepi8_epi32(low_window(v)); }
PXF_INLINE vec v_widen_u16(vec v) { return _mm512_cvtepu16_epi32(low_half(v)); }
PXF_INLINE vec v_widen_i16(vec v) { return _mm512_cvtepi16_epi32(low_half(v)); }
PXF_INLINE lane lane_of_f16(vec v) { return _mm512_cvtph_ps(low_half(v)); }
PXF_INLINE vec v_f16(lane a) { return of_half(_mm512_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT)); }

PXF_INLINE lane lane_floor(lane a) { return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF); }
PXF_INLINE lane_mask lane_greater(lane a, lane b) { return X(cmp_ps_mask)(a, b, _CMP_GT_OQ); }
PXF_INLINE lane_mask lane_at_least(lane a, lane b) { return X(cmp_ps_mask)(a, b, _CMP_GE_OQ); }
PXF_INLINE lane_mask lane_equal(lane a, lane b) { return X(cmp_ps_mask)(a, b, _CMP_EQ_OQ); }
PXF_INLINE lane_mask lane_differs(lane a, lane b) { return X(cmp_ps_mask)(a, b, _CMP_NEQ_UQ); }
PXF_INLINE lane lane_select(lane_mask m, lane yes, lane no) { return X(mask_blend_ps)(m, no, yes); }
PXF_INLINE lane lane_keep(lane_mask m, lane a) { return _mm512_maskz_mov_ps(m, a); }
PXF_INLINE uint32_t lane_mask_bits(lane_mask m) { return m; }
PXF_INLINE bool lane_any(lane_mask m) { return m != 0; }
PXF_INLINE bool v_any_of(vec v, vec bits) { return _mm512_test_epi32_mask(v, bits); }

PXF_INLINE __m256i half_of(vec v, int half) { return half ? high_half(v) : low_half(v); }
PXF_INLINE real real_of_floats(vec v, int half) { return X(cvtps_pd)((__m256)half_of(v, half)); }
PXF_INLINE real real_of_i32(vec v, int half) { return X(cvtepi32_pd)(half_of(v, half)); }
/* clang-format on */

PXF_INLINE vec v_truncate(real first, real second)
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvttpd_epi32(first)),
                              _mm512_cvttpd_epi32(second), 1);
}

#define PXF_HAS_EXPONENT_WORDS /* see lanewise/bilateral.h */
PXF_INLINE lane past_nearest(lane a)
{
    return _mm512_reduce_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

PXF_INLINE lane times_two_to_nearest(lane a, lane power)
{
    return _mm512_scalef_ps(a, power - past_nearest(power));
}

PXF_INLINE vec of_windows(__m128i a, __m128i b, __m128i c, __m128i d)
{
    return _mm512_set_epi64(d[1], d[0], c[1], c[0], b[1], b[0], a[1], a[0]);
}

PXF_INLINE vec v_indices(void)
{
    return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

PXF_INLINE vec v_count_less_i32(vec n, vec a, vec b)
{
    return _mm512_mask_add_epi32(n, _mm512_cmplt_epi32_mask(a, b), n, v_splat32(1));
}

PXF_INLINE vec v_count_less_i8(vec n, vec a, vec b)
{
    return _mm512_mask_add_epi8(n, _mm512_cmplt_epi8_mask(a, b), n, v_splat8(1));
}

PXF_INLINE vec v_keep_less_i32(vec v, vec a, vec b)
{
    return _mm512_maskz_mov_epi32(_mm512_cmplt_epi32_mask(a, b), v);
}

PXF_INLINE vec v_keep_less_i8(vec v, vec a, vec b)
{
    return _mm512_maskz_mov_epi8(_mm512_cmplt_epi8_mask(a, b), v);
}

PXF_INLINE lane lane_gather(const float *table, lane index)
{
    return _mm512_i32gather_ps(_mm512_cvttps_epi32(index), table, sizeof *table);
}

PXF_INLINE vec v_load_part(const void *from, size_t size)
{
    if (__builtin_constant_p(size) && size == 16)
        return _mm512_zextsi128_si512(load_window(from));
    if (__builtin_constant_p(size) && size == 32)
        return of_half(_mm256_loadu_si256(from));
    return size == VEC_BYTES ? v_load(from) : _mm512_maskz_loadu_epi8((1ULL << size) - 1, from);
}

PXF_INLINE void v_store_part(void *to, vec v, size_t size)
{
    if (__builtin_constant_p(size) && size == 16)
        _mm_storeu_si128(to, low_window(v));
    else if (__builtin_constant_p(size) && size == 32)
        _mm256_storeu_si256(to, low_half(v));
    else if (size == VEC_BYTES)
        v_store(to, v);
    else
        _mm512_mask_storeu_epi8(to, (1ULL << size) - 1, v);
}

PXF_INLINE vec v_load_windows(const uint8_t *base, const int32_t *offsets, int stride)
{
    vec v = _mm512_castsi128_si512(load_window(base + offsets[0]));
    v = _mm512_inserti32x4(v, load_window(base + offsets[stride]), 1);
    v = _mm512_inserti32x4(v, load_window(base + offsets[2 * stride]), 2);
    return _mm512_inserti32x4(v, load_window(base + offsets[3 * stride]), 3);
}

PXF_INLINE vec v_load_half_windows(const uint8_t *base, const int32_t *offsets, int stride)
{
    vec v = _mm512_broadcastq_epi64(_mm_loadu_si64(base + offsets[0]));
    v = _mm512_mask_broadcastq_epi64(v, 0x0C, _mm_loadu_si64(base + offsets[stride]));
    v = _mm512_mask_broadcastq_epi64(v, 0x30, _mm_loadu_si64(base + offsets[2 * stride]));
    return _mm512_mask_broadcastq_epi64(v, 0xC0, _mm_loadu_si64(base + offsets[3 * stride]));
}

PXF_INLINE void v_store_windows(uint8_t *to, ptrdiff_t stride, vec v)
{
    _mm_storeu_si128((void *)to, low_window(v));
    _mm_storeu_si128((void *)(to + stride), _mm512_extracti32x4_epi32(v, 1));
    _mm_storeu_si128((void *)(to + 2 * stride), _mm512_extracti32x4_epi32(v, 2));
    _mm_storeu_si128((void *)(to + 3 * stride), _mm512_extracti32x4_epi32(v, 3));
}

PXF_INLINE vec v_shuffle_wide(vec v, vec bytes, bool to_words)
{
    return to_words ? _mm512_maskz_permutexvar_epi8(0x5555555555555555, bytes, v)
                    : _mm512_permutexvar_epi8(bytes, v);
}

PXF_INLINE vec v_blend64(vec a, vec b)
{
    return _mm512_mask_blend_epi64(0xAA, a, b);
}

PXF_INLINE vec v_order_pack(vec v)
{
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), v);
}

PXF_INLINE vec v_order_double_pack(vec v)
{
    vec order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return _mm512_permutexvar_epi32(order, v);
}

PXF_INLINE vec v_previous16(vec before, vec v)
{
    return _mm512_alignr_epi8(v, _mm512_alignr_epi64(v, before, 6), PXF_WINDOW - 2);
}

PXF_INLINE vec v_reverse32(vec v)
{
    return _mm512_permutexvar_epi32(v_sub32(v_splat32(15), v_indices()), v);
}

PXF_INLINE vec v_compact(vec v, int dwords)
{
    static const int32_t orders[3][16] = {
        {0, 4, 8, 12}, {0, 1, 4, 5, 8, 9, 12, 13}, {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}};
    return _mm512_permutexvar_epi32(v_load(orders[dwords - 1]), v);
}

PXF_INLINE void zip_windows(vec *a, vec *b)
{
    vec low = _mm512_permutex2var_epi64(*a, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), *b);
    *b = _mm512_permutex2var_epi64(*a, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), *b);
    *a = low;
}

PXF_INLINE void v_zip_windows2(vec v[2])
{
    zip_windows(&v[0], &v[1]);
}

PXF_INLINE void v_zip_windows4(vec v[4])
{
    zip_windows(&v[0], &v[2]);
    zip_windows(&v[1], &v[3]);
    zip_windows(&v[0], &v[1]);
    zip_windows(&v[2], &v[3]);
}

/* Packed pixels: any byte of up to four vectors, by an index of eight bits. */

PXF_INLINE vec permute(const vec *v, int vectors, vec index)
{
    vec low = _mm512_permutex2var_epi8(v[0], index, v[1]);
    if (vectors == 2)
        return low;
    __mmask64 beyond = _mm512_movepi8_mask(index);
    if (vectors == 3)
        return _mm512_mask_permutexvar_epi8(low, beyond, index, v[2]);
    return _mm512_mask_blend_epi8(beyond, low, _mm512_permutex2var_epi8(v[2], index, v[3]));
}

PXF_INLINE vec v_look_up(const uint8_t table[PXF_LEVELS], vec index)
{
    vec v[] = {v_load(table), v_load(table + 64), v_load(table + 128), v_load(table + 192)};
    return permute(v, 4, index);
}

PXF_INLINE int byte_of_pixels(int i, int c, int lanes, int size)
{
    return (i / size * lanes + c) * size + i % size;
}

PXF_INLINE int byte_of_planes(int i, int k, int lanes, int size)
{
    int sample = (k * VEC_BYTES + i) / size;
    return sample % lanes * VEC_BYTES + sample / lanes * size + i % size;
}

/* With four lanes it is quicker to give each a window of every vector, and then to transpose. */
PXF_INLINE int sorted_by_lane(int i, int size)
{
    return byte_of_pixels(i % PXF_WINDOW, i / PXF_WINDOW, 4, size);
}

PXF_INLINE int sorted_by_pixel(int i, int size)
{
    return i / size % 4 * PXF_WINDOW + i / size / 4 * size + i % size;
}

PXF_INLINE void v_load_pixels(vec *planes, const uint8_t *from, int lanes, int size)
{
    vec v[PXF_MAX_LANES];
    foreach(k, lanes) v[k] = v_load(from + k * VEC_BYTES);
    foreach(c, lanes) planes[c] =
        lanes == 4 ? _mm512_permutexvar_epi8(BYTES_OF(sorted_by_lane, size), v[c])
                   : permute(v, lanes, BYTES_OF(byte_of_pixels, c, lanes, size));
    if (lanes == 4)
        v_zip_windows4(planes);
}

PXF_INLINE void v_load_byte_pixels(vec *planes, const uint8_t *from, int lanes)
{
    vec v = v_load_part(from, 16 * lanes);
    foreach(c, lanes) planes[c] = _mm512_maskz_permutexvar_epi8(
        0x1111111111111111, v_add32(v_mul32(v_indices(), v_splat32(lanes)), v_splat32(c)), v);
}

PXF_INLINE void v_store_pixels(uint8_t *to, const vec *planes, int lanes, int size)
{
    vec v[PXF_MAX_LANES];
    foreach(c, lanes) v[c] = planes[c];
    if (lanes == 4)
        v_zip_windows4(v);
    foreach(k, lanes)
        v_store(to + k * VEC_BYTES,
                lanes == 4 ? _mm512_permutexvar_epi8(BYTES_OF(sorted_by_pixel, size), v[k])
                           : permute(v, lanes, BYTES_OF(byte_of_planes, k, lanes, size)));
}

#endif
