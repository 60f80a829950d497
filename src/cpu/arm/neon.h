/* The vocabulary of vector/vocabulary.h in the NEON of Armv8.0, whose vector is one window. */
#ifndef PXF_CPU_ARM_NEON_H
#define PXF_CPU_ARM_NEON_H

#include "cpu/slots.h"
#include "cpu/vector/foreach.h"

#include <arm_neon.h>

typedef int32x4_t vec; /* of any other type, GCC copies sums around each multiply-and-add */
typedef float32x4_t lane;
typedef uint32x4_t lane_mask;
typedef float64x2_t real;

/* What a `vec` is taken for. The casts cost nothing. */
typedef char as_char __attribute__((vector_size(16)));
typedef uint8x16_t as_u8;
typedef int8x16_t as_i8;
typedef uint16x8_t as_u16;
typedef int16x8_t as_i16;
typedef uint32x4_t as_u32;
typedef uint64x2_t as_u64;

#define FILL_SLOTS(family) pxf_fill_##family##_neon

PXF_INLINE bool prefetches_best_unaided(void)
{
    return false;
}
#define VEC_BYTES 16
#define V_PATTERN(f, ...) ((vec)(as_char){SIXTEEN_OF(f, 0, __VA_ARGS__)})

/* An intrinsic of two vectors, which are taken for `type`. */
#define ON(type, name, a, b) ((vec)name((as_##type)(a), (as_##type)(b)))

/* clang-format off */
PXF_INLINE vec v_zero(void) { return vdupq_n_s32(0); }
PXF_INLINE vec v_splat8(int value) { return (vec)vdupq_n_u8((uint8_t)value); }
PXF_INLINE vec v_splat16(int value) { return (vec)vdupq_n_u16((uint16_t)value); }
PXF_INLINE vec v_splat32(int32_t value) { return vdupq_n_s32(value); }
PXF_INLINE vec v_indices(void) { return (vec){0, 1, 2, 3}; }
PXF_INLINE vec v_load(const void *from) { return (vec)vld1q_u8(from); }
PXF_INLINE void v_store(void *to, vec v) { vst1q_u8(to, (as_u8)v); }

PXF_INLINE vec v_and(vec a, vec b) { return a & b; }
PXF_INLINE vec v_and_not(vec a, vec b) { return a & ~b; }
PXF_INLINE vec v_or(vec a, vec b) { return a | b; }
PXF_INLINE vec v_xor(vec a, vec b) { return a ^ b; }
PXF_INLINE vec v_add16(vec a, vec b) { return ON(u16, vaddq_u16, a, b); }
PXF_INLINE vec v_add32(vec a, vec b) { return ON(u32, vaddq_u32, a, b); }
PXF_INLINE vec v_sub16(vec a, vec b) { return ON(u16, vsubq_u16, a, b); }
PXF_INLINE vec v_sub32(vec a, vec b) { return ON(u32, vsubq_u32, a, b); }
PXF_INLINE vec v_mul16(vec a, vec b) { return ON(u16, vmulq_u16, a, b); }
PXF_INLINE vec v_mul32(vec a, vec b) { return ON(u32, vmulq_u32, a, b); }
PXF_INLINE vec v_mul_round_i16(vec a, vec b) { return ON(i16, vqrdmulhq_s16, a, b); }
PXF_INLINE vec v_mean_u16(vec a, vec b) { return ON(u16, vrhaddq_u16, a, b); }
PXF_INLINE vec v_min_u16(vec a, vec b) { return ON(u16, vminq_u16, a, b); }
PXF_INLINE vec v_max_u16(vec a, vec b) { return ON(u16, vmaxq_u16, a, b); }
PXF_INLINE vec v_min_i16(vec a, vec b) { return ON(i16, vminq_s16, a, b); }
PXF_INLINE vec v_max_i16(vec a, vec b) { return ON(i16, vmaxq_s16, a, b); }
PXF_INLINE vec v_min_u8(vec a, vec b) { return ON(u8, vminq_u8, a, b); }
PXF_INLINE vec v_max_u8(vec a, vec b) { return ON(u8, vmaxq_u8, a, b); }
PXF_INLINE vec v_min_i32(vec a, vec b) { return vminq_s32(a, b); }
PXF_INLINE vec v_max_i32(vec a, vec b) { return vmaxq_s32(a, b); }
PXF_INLINE vec v_shl16(vec v, int bits) { return (vec)((as_u16)v << (uint16_t)bits); }
PXF_INLINE vec v_shl32(vec v, int bits) { return (vec)((as_u32)v << bits); }
PXF_INLINE vec v_shr_u16(vec v, int bits) { return (vec)((as_u16)v >> (uint16_t)bits); }
PXF_INLINE vec v_shr_i16(vec v, int bits) { return (vec)((as_i16)v >> (int16_t)bits); }
PXF_INLINE vec v_shr_u32(vec v, int bits) { return (vec)((as_u32)v >> bits); }
PXF_INLINE vec v_shr_i32(vec v, vec bits) { return v >> bits; }

PXF_INLINE vec v_count_less_i32(vec n, vec a, vec b) { return v_sub32(n, a < b); }
PXF_INLINE vec v_count_less_i8(vec n, vec a, vec b) { return ON(u8, vsubq_u8, n, ON(i8, vcltq_s8, a, b)); }
PXF_INLINE vec v_keep_less_i32(vec v, vec a, vec b) { return v & (a < b); }
PXF_INLINE vec v_keep_less_i8(vec v, vec a, vec b) { return v & ON(i8, vcltq_s8, a, b); }
PXF_INLINE bool v_any_of(vec v, vec bits) { return vmaxvq_u32((as_u32)(v & bits)) != 0; }

PXF_INLINE vec v_shuffle(vec v, vec bytes) { return ON(u8, vqtbl1q_u8, v, bytes); }
PXF_INLINE vec v_zip_low8(vec a, vec b) { return ON(u8, vzip1q_u8, a, b); }
PXF_INLINE vec v_zip_high8(vec a, vec b) { return ON(u8, vzip2q_u8, a, b); }
PXF_INLINE vec v_zip8(vec a, vec b, int half) { return half ? v_zip_high8(a, b) : v_zip_low8(a, b); }
PXF_INLINE vec v_zip_low16(vec a, vec b) { return ON(u16, vzip1q_u16, a, b); }
PXF_INLINE vec v_zip_high16(vec a, vec b) { return ON(u16, vzip2q_u16, a, b); }
PXF_INLINE vec v_zip_low32(vec a, vec b) { return ON(u32, vzip1q_u32, a, b); }
PXF_INLINE vec v_zip_high32(vec a, vec b) { return ON(u32, vzip2q_u32, a, b); }
PXF_INLINE vec v_zip_low64(vec a, vec b) { return ON(u64, vzip1q_u64, a, b); }
PXF_INLINE vec v_zip_high64(vec a, vec b) { return ON(u64, vzip2q_u64, a, b); }
PXF_INLINE vec v_blend64(vec a, vec b) { return vcombine_s32(vget_low_s32(a), vget_high_s32(b)); }
PXF_INLINE vec v_pack_i16(vec a, vec b) { return (vec)vqmovn_high_s32(vqmovn_s32(a), b); }
PXF_INLINE vec v_pack_u16(vec a, vec b) { return (vec)vqmovun_high_s32(vqmovun_s32(a), b); }
PXF_INLINE vec v_pack_i8(vec a, vec b) { return (vec)vqmovn_high_s16(vqmovn_s16((as_i16)a), (as_i16)b); }
PXF_INLINE vec v_pack_u8(vec a, vec b) { return (vec)vqmovun_high_s16(vqmovun_s16((as_i16)a), (as_i16)b); }
PXF_INLINE vec v_swap32(vec v) { return (vec)vrev64q_u32((as_u32)v); }
PXF_INLINE vec v_swap64(vec v) { return vextq_s32(v, v, 2); }
PXF_INLINE vec v_reverse32(vec v) { return v_swap64(v_swap32(v)); }
PXF_INLINE vec v_previous16(vec before, vec v) { return (vec)vextq_u16((as_u16)before, (as_u16)v, 7); }

/* One window is always in order. */
PXF_INLINE vec v_order_pack(vec v) { return v; }
PXF_INLINE vec v_order_double_pack(vec v) { return v; }
PXF_INLINE vec v_compact(vec v, int dwords) { return (void)dwords, v; }
PXF_INLINE void v_zip_windows2(vec v[2]) { (void)v; }
PXF_INLINE void v_zip_windows4(vec v[4]) { (void)v; }

PXF_INLINE vec v_widen_u8_to_16(vec v) { return (vec)vmovl_u8(vget_low_u8((as_u8)v)); }
PXF_INLINE vec v_widen_u16(vec v) { return (vec)vmovl_u16(vget_low_u16((as_u16)v)); }
PXF_INLINE vec v_widen_i16(vec v) { return vmovl_s16(vget_low_s16((as_i16)v)); }
PXF_INLINE vec v_widen_u8(vec v) { return v_widen_u16(v_widen_u8_to_16(v)); }
PXF_INLINE vec v_widen_i8(vec v) { return v_widen_i16((vec)vmovl_s8(vget_low_s8((as_i8)v))); }

PXF_INLINE vec v_bits(lane a) { return (vec)a; }
PXF_INLINE lane lane_of_bits(vec v) { return (lane)v; }
PXF_INLINE lane lane_of_i32(vec v) { return vcvtq_f32_s32(v); }
PXF_INLINE lane lane_of_f16(vec v) { return vcvt_f32_f16((float16x4_t)vget_low_u8((as_u8)v)); }
PXF_INLINE vec v_f16(lane a) { return (vec)vcombine_u8((uint8x8_t)vcvt_f16_f32(a), vdup_n_u8(0)); }
PXF_INLINE lane lane_splat(float value) { return vdupq_n_f32(value); }
PXF_INLINE lane lane_add(lane a, lane b) { return a + b; }
PXF_INLINE lane lane_sub(lane a, lane b) { return a - b; }
PXF_INLINE lane lane_mul(lane a, lane b) { return a * b; }
PXF_INLINE lane lane_div(lane a, lane b) { return a / b; }
PXF_INLINE lane lane_fma(lane a, lane b, lane c) { return vfmaq_f32(c, a, b); }
PXF_INLINE lane lane_sqrt(lane a) { return vsqrtq_f32(a); }
PXF_INLINE lane lane_floor(lane a) { return vrndmq_f32(a); }
PXF_INLINE lane_mask lane_greater(lane a, lane b) { return vcgtq_f32(a, b); }
PXF_INLINE lane_mask lane_at_least(lane a, lane b) { return vcgeq_f32(a, b); }
PXF_INLINE lane_mask lane_equal(lane a, lane b) { return vceqq_f32(a, b); }
PXF_INLINE lane_mask lane_differs(lane a, lane b) { return ~lane_equal(a, b); }
PXF_INLINE lane lane_select(lane_mask m, lane yes, lane no) { return vbslq_f32(m, yes, no); }
PXF_INLINE lane lane_keep(lane_mask m, lane a) { return (lane)(m & (lane_mask)a); }
PXF_INLINE uint32_t lane_mask_bits(lane_mask m) { return vaddvq_u32(m & (as_u32){1, 2, 4, 8}); }
PXF_INLINE bool lane_any(lane_mask m) { return vmaxvq_u32(m) != 0; }
/* Arm's own minima and maxima would give other bits for NaN, and for zeros of unlike signs. */
PXF_INLINE lane lane_min(lane a, lane b) { return lane_select(lane_greater(b, a), a, b); }
PXF_INLINE lane lane_max(lane a, lane b) { return lane_select(lane_greater(a, b), a, b); }
/* It saturates, and NaN gives 0. */
PXF_INLINE vec v_round(lane a) { return vcvtnq_s32_f32(a); }
PXF_INLINE vec round_for_pack(lane a) { return v_round(a); }
PXF_INLINE vec round_for_signed_pack(lane a) { return v_round(lane_max(a, lane_splat(-0x1p20F))); }

PXF_INLINE real real_splat(double value) { return vdupq_n_f64(value); }
PXF_INLINE real real_fma(real a, real b, real c) { return vfmaq_f64(c, a, b); }
PXF_INLINE real real_sqrt(real a) { return vsqrtq_f64(a); }
/* clang-format on */

PXF_INLINE real real_at_least(real a, double bound)
{
    return vbslq_f64(vcgtq_f64(a, real_splat(bound)), a, real_splat(bound));
}

PXF_INLINE real real_at_most(real a, double bound)
{
    return vbslq_f64(vcltq_f64(a, real_splat(bound)), a, real_splat(bound));
}

PXF_INLINE real real_of_floats(vec v, int half)
{
    return half ? vcvt_high_f64_f32((lane)v) : vcvt_f64_f32(vget_low_f32((lane)v));
}

PXF_INLINE real real_of_i32(vec v, int half)
{
    return vcvtq_f64_s64(half ? vmovl_high_s32(v) : vmovl_s32(vget_low_s32(v)));
}

#define V_EVERY_OTHER(a, first_of_a, b, first_of_b) \
    every_other((vec)(a), first_of_a, (vec)(b), first_of_b)
PXF_INLINE vec every_other(vec a, int first_of_a, vec b, int first_of_b)
{
    if (first_of_a != first_of_b)
        b = v_swap32(b);
    return first_of_a ? ON(u32, vuzp2q_u32, a, b) : ON(u32, vuzp1q_u32, a, b);
}

PXF_INLINE vec v_truncate(real first, real second)
{
    return V_EVERY_OTHER(vcvtq_s64_f64(real_at_least(first, INT32_MIN)), 0,
                         vcvtq_s64_f64(real_at_least(second, INT32_MIN)), 0);
}

PXF_INLINE lane lane_gather(const float *table, lane index)
{
    vec at = vcvtq_s32_f32(index);
    return (lane){table[at[0]], table[at[1]], table[at[2]], table[at[3]]};
}

PXF_INLINE vec v_settled(vec v)
{
    __asm__("" : "+w"(v));
    return v;
}

/* Products. NEON widens them half a vector at a time. */

PXF_INLINE vec products_of(vec a, vec b, int half)
{
    return half ? vmull_high_s16((as_i16)a, (as_i16)b)
                : vmull_s16(vget_low_s16((as_i16)a), vget_low_s16((as_i16)b));
}

PXF_INLINE vec v_mul_high_i16(vec a, vec b)
{
    return ON(u16, vuzp2q_u16, products_of(a, b, 0), products_of(a, b, 1));
}

PXF_INLINE vec v_mul_high_u16(vec a, vec b)
{
    return ON(u16, vuzp2q_u16, vmull_u16(vget_low_u16((as_u16)a), vget_low_u16((as_u16)b)),
              vmull_high_u16((as_u16)a, (as_u16)b));
}

PXF_INLINE vec v_dot_i16(vec a, vec b)
{
    return vpaddq_s32(products_of(a, b, 0), products_of(a, b, 1));
}

PXF_INLINE vec v_add_dot_i16(vec sum, vec a, vec b)
{
    return v_add32(sum, v_dot_i16(a, b));
}

PXF_INLINE vec v_dot_u8(vec a, vec b)
{
    return v_add16(v_mul16(a & v_splat16(UINT8_MAX), v_shr_i16(v_shl16(b, 8), 8)),
                   v_mul16(v_shr_u16(a, 8), v_shr_i16(b, 8)));
}

PXF_INLINE vec widen_half(vec v, int half)
{
    return half ? (vec)vmovl_high_u8((as_u8)v) : v_widen_u8_to_16(v);
}

PXF_INLINE vec v_add_weighed(const vec *sum, const vec rows[2], int size, int part, vec weights)
{
    vec total = sum ? *sum : v_zero();
    foreach(j, 2)
    {
        as_i16 words = (as_i16)(size == 1 ? widen_half(rows[j], part / 2) : rows[j]);
        int16_t weight = ((as_i16)weights)[j];
        if (!sum && j == 0)
            total = part % 2 ? vmull_high_n_s16(words, weight)
                             : vmull_n_s16(vget_low_s16(words), weight);
        else
            total = part % 2 ? vmlal_high_n_s16(total, words, weight)
                             : vmlal_n_s16(total, vget_low_s16(words), weight);
    }
    return total;
}

PXF_INLINE vec v_add_weighed_u8(vec sum, vec a, vec b, int half, vec weights)
{
    sum = v_add16(sum, v_mul16(widen_half(a, half), v_splat16(((as_i8)weights)[0])));
    return v_add16(sum, v_mul16(widen_half(b, half), v_splat16(((as_i8)weights)[1])));
}

/* Memory. */

PXF_INLINE vec load_half(const void *from)
{
    return (vec)vcombine_u8(vld1_u8(from), vdup_n_u8(0));
}

static __attribute__((noinline)) vec load_odd_part(const void *from, size_t size)
{
    uint8_t bytes[VEC_BYTES] = {0};
    memcpy(bytes, from, size);
    return v_load(bytes);
}

PXF_INLINE vec v_load_part(const void *from, size_t size)
{
    if (size == VEC_BYTES)
        return v_load(from);
    if (!__builtin_constant_p(size) || size % 4)
        return load_odd_part(from, size);
    vec dwords = size & 8 ? load_half(from) : v_zero();
    if (size & 4) {
        int32_t last;
        memcpy(&last, (const uint8_t *)from + (size & 8), sizeof last);
        dwords = size & 8 ? vsetq_lane_s32(last, dwords, 2) : vsetq_lane_s32(last, dwords, 0);
    }
    return dwords;
}

PXF_INLINE void v_store_part(void *to, vec v, size_t size)
{
    if (size == VEC_BYTES) {
        v_store(to, v);
        return;
    }
    if (size & 8)
        vst1_u8(to, vget_low_u8((as_u8)v));
    uint64_t rest = size & 8 ? ((as_u64)v)[1] : ((as_u64)v)[0];
    size_t done = size & 8;
    foreach(k, 3)
    {
        size_t piece = 4 >> k;
        if (size & piece) {
            memcpy((uint8_t *)to + done, &rest, piece);
            rest >>= 8 * piece;
            done += piece;
        }
    }
}

PXF_INLINE vec v_load_windows(const uint8_t *base, const int32_t *offsets, int stride)
{
    return (void)stride, v_load(base + *offsets);
}

PXF_INLINE vec v_load_half_windows(const uint8_t *base, const int32_t *offsets, int stride)
{
    return (void)stride, load_half(base + *offsets);
}

PXF_INLINE void v_store_windows(uint8_t *to, ptrdiff_t stride, vec v)
{
    (void)stride, v_store(to, v);
}

/* An index beyond a quarter of the table leaves what was found before. */
PXF_INLINE vec v_look_up(const uint8_t table[PXF_LEVELS], vec index)
{
    as_u8 found = vdupq_n_u8(0);
    foreach(k, 4) found =
        vqtbx4q_u8(found, vld1q_u8_x4(table + 64 * k), (as_u8)(index ^ v_splat8(64 * k)));
    return (vec)found;
}

/* Packed pixels are NEON's structures, of which each shape has a type and instructions. */

#define EACH_STRUCTURE(f)                                                               \
    f(2, 8, 16) f(2, 16, 8) f(2, 32, 4) f(3, 8, 16) f(3, 16, 8) f(3, 32, 4) f(4, 8, 16) \
        f(4, 16, 8) f(4, 32, 4)

PXF_INLINE void v_load_pixels(vec *planes, const uint8_t *from, int lanes, int size)
{
#define LOAD_STRUCTURE(n, bits, count)                                              \
    if (lanes == (n) && 8 * size == (bits)) {                                       \
        uint##bits##x##count##x##n##_t all = vld##n##q_u##bits((const void *)from); \
        foreach(c, n) planes[c] = (vec)all.val[c];                                  \
    }
    EACH_STRUCTURE(LOAD_STRUCTURE)
}

PXF_INLINE void v_store_pixels(uint8_t *to, const vec *planes, int lanes, int size)
{
#define STORE_STRUCTURE(n, bits, count)                                 \
    if (lanes == (n) && 8 * size == (bits)) {                           \
        uint##bits##x##count##x##n##_t all;                             \
        foreach(c, n) all.val[c] = (uint##bits##x##count##_t)planes[c]; \
        vst##n##q_u##bits((void *)to, all);                             \
    }
    EACH_STRUCTURE(STORE_STRUCTURE)
}

PXF_INLINE void v_load_byte_pixels(vec *planes, const uint8_t *from, int lanes)
{
    vec v = v_load_part(from, 4 * lanes);
    foreach(c, lanes) planes[c] = v_shuffle(v, V_PATTERN(widening, c, lanes));
}

#endif
