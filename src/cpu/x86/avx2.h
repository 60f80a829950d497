/* The vocabulary of vector/vocabulary.h in AVX2. */
#ifndef PXF_CPU_X86_AVX2_H
#define PXF_CPU_X86_AVX2_H

#include "cpu/slots.h"

#include <immintrin.h>

typedef __m256i vec;
typedef float lane __attribute__((vector_size(32)));
typedef __m256 lane_mask;

#define FILL_SLOTS(family) pxf_fill_##family##_avx2
#define VEC_BYTES 32
#define X(name) _mm256_##name
#define X_BITS(name) _mm256_##name##_si256
#include "cpu/x86/common.h"

#define V_PATTERN(f, ...) \
    _mm256_setr_epi8(SIXTEEN_OF(f, 0, __VA_ARGS__), SIXTEEN_OF(f, 0, __VA_ARGS__))

/* clang-format off */
PXF_INLINE __m128i low_half(vec v) { return _mm256_castsi256_si128(v); }
PXF_INLINE __m128i high_half(vec v) { return _mm256_extracti128_si256(v, 1); }
PXF_INLINE vec of_half(__m128i half) { return _mm256_zextsi128_si256(half); }

PXF_INLINE vec v_indices(void) { return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7); }
PXF_INLINE vec splat_window(const void *from) { return X(broadcastsi128_si256)(load_window(from)); }
PXF_INLINE vec v_count_less_i32(vec n, vec a, vec b) { return v_sub32(n, X(cmpgt_epi32)(b, a)); }
PXF_INLINE vec v_count_less_i8(vec n, vec a, vec b) { return X(sub_epi8)(n, X(cmpgt_epi8)(b, a)); }
PXF_INLINE vec v_keep_less_i32(vec v, vec a, vec b) { return v_and(v, X(cmpgt_epi32)(b, a)); }
PXF_INLINE vec v_keep_less_i8(vec v, vec a, vec b) { return v_and(v, X(cmpgt_epi8)(b, a)); }

PXF_INLINE vec v_widen_u8(vec v) { return _mm256_cvtepu8_epi32(low_half(v)); }
PXF_INLINE vec v_widen_u8_to_16(vec v) { return _mm256_cvtepu8_epi16(low_half(v)); }
PXF_INLINE vec v_widen_i8(vec v) { return _mm256_cvtepi8_epi32(low_half(v)); }
PXF_INLINE vec v_widen_u16(vec v) { return _mm256_cvtepu16_epi32(low_half(v)); }
PXF_INLINE vec v_widen_i16(vec v) { return _mm256_cvtepi16_epi32(low_half(v)); }
PXF_INLINE lane lane_of_f16(vec v) { return _mm256_cvtph_ps(low_half(v)); }
PXF_INLINE vec v_f16(lane a) { return of_half(_mm256_cvtps_ph(a, _MM_FROUND_TO_NEAREST_INT)); }

PXF_INLINE lane lane_floor(lane a) { return _mm256_floor_ps(a); }
PXF_INLINE lane_mask lane_greater(lane a, lane b) { return _mm256_cmp_ps(a, b, _CMP_GT_OQ); }
PXF_INLINE lane_mask lane_at_least(lane a, lane b) { return _mm256_cmp_ps(a, b, _CMP_GE_OQ); }
PXF_INLINE lane_mask lane_equal(lane a, lane b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
PXF_INLINE lane_mask lane_differs(lane a, lane b) { return _mm256_cmp_ps(a, b, _CMP_NEQ_UQ); }
PXF_INLINE lane lane_select(lane_mask m, lane yes, lane no) { return X(blendv_ps)(no, yes, m); }
PXF_INLINE lane lane_keep(lane_mask m, lane a) { return _mm256_and_ps(m, a); }
PXF_INLINE uint32_t lane_mask_bits(lane_mask m) { return (uint32_t)_mm256_movemask_ps(m); }
PXF_INLINE bool lane_any(lane_mask m) { return lane_mask_bits(m) != 0; }
PXF_INLINE bool v_any_of(vec v, vec bits) { return !_mm256_testz_si256(v, bits); }

PXF_INLINE __m128i half_of(vec v, int half) { return half ? high_half(v) : low_half(v); }
PXF_INLINE real real_of_floats(vec v, int half) { return X(cvtps_pd)((__m128)half_of(v, half)); }
PXF_INLINE real real_of_i32(vec v, int half) { return X(cvtepi32_pd)(half_of(v, half)); }
/* clang-format on */

PXF_INLINE vec v_truncate(real first, real second)
{
    return _mm256_set_m128i(_mm256_cvttpd_epi32(second), _mm256_cvttpd_epi32(first));
}

PXF_INLINE lane lane_gather(const float *table, lane index)
{
    return _mm256_i32gather_ps(table, _mm256_cvttps_epi32(index), sizeof *table);
}

static __attribute__((noinline)) vec load_odd_part(const void *from, size_t size)
{
    uint32_t rest = 0;
    for (size_t i = size; i % 4; i--)
        rest = rest << 8 | ((const uint8_t *)from)[i - 1];
    vec dwords = v_splat32((int32_t)(size / 4));
    vec whole = _mm256_maskload_epi32(from, _mm256_cmpgt_epi32(dwords, v_indices()));
    return v_or(whole, v_and(v_splat32((int32_t)rest), _mm256_cmpeq_epi32(dwords, v_indices())));
}

PXF_INLINE vec v_load_part(const void *from, size_t size)
{
    if (size == VEC_BYTES)
        return v_load(from);
    if (size == 16)
        return of_half(load_window(from));
    return size == 8 ? of_half(_mm_loadu_si64(from)) : load_odd_part(from, size);
}

PXF_INLINE void v_store_part(void *to, vec v, size_t size)
{
    if (size == VEC_BYTES) {
        v_store(to, v);
        return;
    }
    uint8_t *bytes = to;
    __m128i half = low_half(v);
    if (size & 16) {
        _mm_storeu_si128(to, half);
        half = high_half(v);
    }
    if (size & 8) {
        _mm_storeu_si64(bytes + (size & 16), half);
        half = _mm_unpackhi_epi64(half, half);
    }
    uint64_t rest = _mm_cvtsi128_si64(half);
    for (size_t piece = 4, done = size & 24; piece; piece /= 2) {
        if (size & piece) {
            memcpy(bytes + done, &rest, piece);
            rest >>= 8 * piece;
            done += piece;
        }
    }
}

PXF_INLINE vec load_halves(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load_window(low)), load_window(high), 1);
}

PXF_INLINE vec v_load_windows(const uint8_t *base, const int32_t *offsets, int stride)
{
    return load_halves(base + offsets[0], base + offsets[stride]);
}

PXF_INLINE vec v_load_half_windows(const uint8_t *base, const int32_t *offsets, int stride)
{
    vec low = _mm256_castsi128_si256(_mm_loadu_si64(base + offsets[0]));
    return _mm256_blend_epi32(low, _mm256_broadcastq_epi64(_mm_loadu_si64(base + offsets[stride])),
                              0xF0);
}

PXF_INLINE void v_store_windows(uint8_t *to, ptrdiff_t stride, vec v)
{
    _mm_storeu_si128((void *)to, low_half(v));
    _mm_storeu_si128((void *)(to + stride), high_half(v));
}

PXF_INLINE vec v_blend64(vec a, vec b)
{
    return _mm256_blend_epi32(a, b, 0xCC);
}

PXF_INLINE vec v_order_pack(vec v)
{
    return _mm256_permute4x64_epi64(v, 0xD8);
}

PXF_INLINE vec v_order_double_pack(vec v)
{
    return _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

PXF_INLINE vec v_previous16(vec before, vec v)
{
    return _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), PXF_WINDOW - 2);
}

PXF_INLINE vec v_reverse32(vec v)
{
    return _mm256_permutevar8x32_epi32(v, v_sub32(v_splat32(7), v_indices()));
}

PXF_INLINE vec v_compact(vec v, int dwords)
{
    static const int32_t orders[3][8] = {{0, 4}, {0, 1, 4, 5}, {0, 1, 2, 4, 5, 6}};
    return _mm256_permutevar8x32_epi32(v, v_load(orders[dwords - 1]));
}

PXF_INLINE void v_zip_windows2(vec v[2])
{
    vec low = _mm256_inserti128_si256(v[0], low_half(v[1]), 1);
    v[1] = _mm256_permute2x128_si256(v[0], v[1], 0x31);
    v[0] = low;
}

PXF_INLINE void v_zip_windows4(vec v[4])
{
    v_zip_windows2(v);
    v_zip_windows2(v + 2);
    vec second = v[2];
    v[2] = v[1];
    v[1] = second;
}

PXF_INLINE vec v_look_up(const uint8_t table[PXF_LEVELS], vec index)
{
    /* A shuffle gives zero where an index has its top bit set, so each pair covers both halves. */
    vec found[8];
    foreach(k, 8)
    {
        found[k] = v_or(v_shuffle(splat_window(table + k * PXF_WINDOW), index),
                        v_shuffle(splat_window(table + 128 + k * PXF_WINDOW),
                                  v_xor(index, v_splat8(INT8_MIN))));
        foreach(bit, __builtin_ctz(~k)) found[k] =
            _mm256_blendv_epi8(found[k - (1 << bit)], found[k], v_shl16(index, 3 - bit));
    }
    return found[7];
}

/* Packed pixels. A window of each plane comes from `lanes` consecutive windows of pixels. */

/* With 2 or 4 lanes: the byte of a window of pixels that is byte i once it is sorted by lane. */
PXF_INLINE int sorted_by_lane(int i, int lanes, int size)
{
    int run = PXF_WINDOW / lanes;
    return (i % run / size * lanes + i / run) * size + i % size;
}

PXF_INLINE int sorted_by_pixel(int i, int lanes, int size)
{
    return i / size % lanes * (PXF_WINDOW / lanes) + i / size / lanes * size + i % size;
}

/* With 3 lanes, each place holds another lane in each of the three windows, so blends sort them. */
PXF_INLINE int holds_lane(int i, int window, int c, int size)
{
    return (window * PXF_WINDOW + i) / size % 3 == c ? -1 : 0;
}

/* Takes `b` where that window holds lane c. Dwords need no register for their mask. */
PXF_INLINE vec blend_lane(vec a, vec b, int window, int c, int size)
{
    if (size < 4)
        return _mm256_blendv_epi8(a, b, V_PATTERN(holds_lane, window, c, size));
    return holds_lane(0, window, c, size)   ? _mm256_blend_epi32(a, b, 0x99)
           : holds_lane(4, window, c, size) ? _mm256_blend_epi32(a, b, 0x22)
                                            : _mm256_blend_epi32(a, b, 0x44);
}

PXF_INLINE int place_of_sample(int i, int c, int size)
{
    return ((i / size * 3 + c) * size + i % size) % PXF_WINDOW;
}

/* The reverse: 11 times 3 is 1 modulo 16. */
PXF_INLINE int sample_at_place(int i, int c, int size)
{
    return ((i / size + PXF_WINDOW - c) * 11 * size + i % size) % PXF_WINDOW;
}

PXF_INLINE void v_transpose(vec v[4]);

PXF_INLINE void transpose_sorted(vec *v, int lanes)
{
    if (lanes == 4) {
        v_transpose(v);
        return;
    }
    vec low = v_zip_low64(v[0], v[1]);
    v[1] = v_zip_high64(v[0], v[1]);
    v[0] = low;
}

PXF_INLINE void v_load_pixels(vec *planes, const uint8_t *from, int lanes, int size)
{
    vec v[PXF_MAX_LANES];
    foreach(k, lanes) v[k] = load_halves(from + k * PXF_WINDOW, from + (lanes + k) * PXF_WINDOW);
    foreach(c, lanes)
    {
        if (lanes == 3) {
            vec mixed = blend_lane(blend_lane(v[0], v[1], 1, c, size), v[2], 2, c, size);
            planes[c] = v_shuffle(mixed, V_PATTERN(place_of_sample, c, size));
        } else {
            planes[c] = v_shuffle(v[c], V_PATTERN(sorted_by_lane, lanes, size));
        }
    }
    if (lanes != 3)
        transpose_sorted(planes, lanes);
}

PXF_INLINE void v_load_byte_pixels(vec *planes, const uint8_t *from, int lanes)
{
    /* The second window ends where the pixels do. */
    vec v = load_halves(from, from + 8 * lanes - PXF_WINDOW);
    foreach(c, lanes) planes[c] =
        v_shuffle(v, _mm256_setr_epi8(SIXTEEN_OF(widening, 0, c, lanes),
                                      SIXTEEN_OF(widening, 0, PXF_WINDOW - 4 * lanes + c, lanes)));
}

PXF_INLINE void v_store_pixels(uint8_t *to, const vec *planes, int lanes, int size)
{
    vec v[PXF_MAX_LANES];
    foreach(c, lanes) v[c] =
        lanes == 3 ? v_shuffle(planes[c], V_PATTERN(sample_at_place, c, size)) : planes[c];
    if (lanes != 3)
        transpose_sorted(v, lanes);
    vec out[PXF_MAX_LANES];
    foreach(k, lanes)
    {
        if (lanes == 3) {
            out[k] = blend_lane(blend_lane(v[0], v[1], k, 1, size), v[2], k, 2, size);
        } else {
            out[k] = v_shuffle(v[k], V_PATTERN(sorted_by_pixel, lanes, size));
        }
    }
    if (lanes == 3) {
        v_store(to, _mm256_inserti128_si256(out[0], low_half(out[1]), 1));
        v_store(to + VEC_BYTES, _mm256_blend_epi32(out[2], out[0], 0xF0));
        v_store(to + 2 * VEC_BYTES, _mm256_permute2x128_si256(out[1], out[2], 0x31));
        return;
    }
    if (lanes == 2)
        v_zip_windows2(out);
    else
        v_zip_windows4(out);
    foreach(k, lanes) v_store(to + k * VEC_BYTES, out[k]);
}

#endif
