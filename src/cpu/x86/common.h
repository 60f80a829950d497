/*
 * The words of the vocabulary that AVX2 and AVX-512 spell alike. The includer defines `vec`, `lane`
 * and VEC_BYTES; X(name) for its intrinsics; and X_BITS(name) for those on the whole register.
 */
#ifndef PXF_CPU_X86_COMMON_H
#define PXF_CPU_X86_COMMON_H

#include "cpu/vector/foreach.h"

typedef double real __attribute__((vector_size(VEC_BYTES)));

/* clang-format off */
PXF_INLINE vec v_zero(void) { return X_BITS(setzero)(); }
PXF_INLINE vec v_splat8(int value) { return X(set1_epi8)((char)value); }
PXF_INLINE vec v_splat16(int value) { return X(set1_epi16)((short)value); }
PXF_INLINE vec v_splat32(int32_t value) { return X(set1_epi32)(value); }
PXF_INLINE vec v_load(const void *from) { return X_BITS(loadu)(from); }
PXF_INLINE void v_store(void *to, vec v) { X_BITS(storeu)(to, v); }
#define HAS_V_STREAM
PXF_INLINE void v_stream(void *to, vec v) { X_BITS(stream)(to, v); }
PXF_INLINE void v_stream_end(void) { _mm_sfence(); }
PXF_INLINE bool prefetches_best_unaided(void) { return __builtin_cpu_is("amd"); }

PXF_INLINE vec v_and(vec a, vec b) { return X_BITS(and)(a, b); }
PXF_INLINE vec v_and_not(vec a, vec b) { return X_BITS(andnot)(b, a); }
PXF_INLINE vec v_or(vec a, vec b) { return X_BITS(or)(a, b); }
PXF_INLINE vec v_xor(vec a, vec b) { return X_BITS(xor)(a, b); }
PXF_INLINE vec v_add16(vec a, vec b) { return X(add_epi16)(a, b); }
PXF_INLINE vec v_add32(vec a, vec b) { return X(add_epi32)(a, b); }
PXF_INLINE vec v_sub16(vec a, vec b) { return X(sub_epi16)(a, b); }
PXF_INLINE vec v_sub32(vec a, vec b) { return X(sub_epi32)(a, b); }
PXF_INLINE vec v_mul16(vec a, vec b) { return X(mullo_epi16)(a, b); }
PXF_INLINE vec v_mul32(vec a, vec b) { return X(mullo_epi32)(a, b); }
PXF_INLINE vec v_mul_high_i16(vec a, vec b) { return X(mulhi_epi16)(a, b); }
PXF_INLINE vec v_mul_high_u16(vec a, vec b) { return X(mulhi_epu16)(a, b); }
PXF_INLINE vec v_mul_round_i16(vec a, vec b) { return X(mulhrs_epi16)(a, b); }
PXF_INLINE vec v_dot_u8(vec a, vec b) { return X(maddubs_epi16)(a, b); }
PXF_INLINE vec v_dot_i16(vec a, vec b) { return X(madd_epi16)(a, b); }
PXF_INLINE vec v_mean_u16(vec a, vec b) { return X(avg_epu16)(a, b); }
PXF_INLINE vec v_min_u16(vec a, vec b) { return X(min_epu16)(a, b); }
PXF_INLINE vec v_max_u16(vec a, vec b) { return X(max_epu16)(a, b); }
PXF_INLINE vec v_min_i16(vec a, vec b) { return X(min_epi16)(a, b); }
PXF_INLINE vec v_max_i16(vec a, vec b) { return X(max_epi16)(a, b); }
PXF_INLINE vec v_min_u8(vec a, vec b) { return X(min_epu8)(a, b); }
PXF_INLINE vec v_max_u8(vec a, vec b) { return X(max_epu8)(a, b); }
PXF_INLINE vec v_min_i32(vec a, vec b) { return X(min_epi32)(a, b); }
PXF_INLINE vec v_max_i32(vec a, vec b) { return X(max_epi32)(a, b); }
PXF_INLINE vec v_shl16(vec v, int bits) { return X(slli_epi16)(v, bits); }
PXF_INLINE vec v_shl32(vec v, int bits) { return X(slli_epi32)(v, bits); }
PXF_INLINE vec v_shr_u16(vec v, int bits) { return X(srli_epi16)(v, bits); }
PXF_INLINE vec v_shr_i16(vec v, int bits) { return X(srai_epi16)(v, bits); }
PXF_INLINE vec v_shr_u32(vec v, int bits) { return X(srli_epi32)(v, bits); }
PXF_INLINE vec v_shr_i32(vec v, vec bits) { return X(srav_epi32)(v, bits); }

PXF_INLINE vec v_shuffle(vec v, vec bytes) { return X(shuffle_epi8)(v, bytes); }
PXF_INLINE vec v_zip_low8(vec a, vec b) { return X(unpacklo_epi8)(a, b); }
PXF_INLINE vec v_zip_high8(vec a, vec b) { return X(unpackhi_epi8)(a, b); }
PXF_INLINE vec v_zip8(vec a, vec b, int half) { return half ? v_zip_high8(a, b) : v_zip_low8(a, b); }
PXF_INLINE vec v_zip_low16(vec a, vec b) { return X(unpacklo_epi16)(a, b); }
PXF_INLINE vec v_zip_high16(vec a, vec b) { return X(unpackhi_epi16)(a, b); }
PXF_INLINE vec v_zip_low32(vec a, vec b) { return X(unpacklo_epi32)(a, b); }
PXF_INLINE vec v_zip_high32(vec a, vec b) { return X(unpackhi_epi32)(a, b); }
PXF_INLINE vec v_zip_low64(vec a, vec b) { return X(unpacklo_epi64)(a, b); }
PXF_INLINE vec v_zip_high64(vec a, vec b) { return X(unpackhi_epi64)(a, b); }
PXF_INLINE vec v_pack_i16(vec a, vec b) { return X(packs_epi32)(a, b); }
PXF_INLINE vec v_pack_u16(vec a, vec b) { return X(packus_epi32)(a, b); }
PXF_INLINE vec v_pack_i8(vec a, vec b) { return X(packs_epi16)(a, b); }
PXF_INLINE vec v_pack_u8(vec a, vec b) { return X(packus_epi16)(a, b); }
PXF_INLINE vec v_swap32(vec v) { return X(shuffle_epi32)(v, 0xB1); }
PXF_INLINE vec v_swap64(vec v) { return X(shuffle_epi32)(v, 0x4E); }

PXF_INLINE vec v_bits(lane a) { return (vec)a; }
PXF_INLINE lane lane_of_bits(vec v) { return (lane)v; }
PXF_INLINE lane lane_of_i32(vec v) { return X(cvtepi32_ps)(v); }
PXF_INLINE vec v_round(lane a) { return X(cvtps_epi32)(a); }
PXF_INLINE lane lane_splat(float value) { return X(set1_ps)(value); }
PXF_INLINE lane lane_add(lane a, lane b) { return X(add_ps)(a, b); }
PXF_INLINE lane lane_sub(lane a, lane b) { return X(sub_ps)(a, b); }
PXF_INLINE lane lane_mul(lane a, lane b) { return X(mul_ps)(a, b); }
PXF_INLINE lane lane_div(lane a, lane b) { return X(div_ps)(a, b); }
PXF_INLINE lane lane_fma(lane a, lane b, lane c) { return X(fmadd_ps)(a, b, c); }
PXF_INLINE lane lane_min(lane a, lane b) { return X(min_ps)(a, b); }
PXF_INLINE lane lane_max(lane a, lane b) { return X(max_ps)(a, b); }
PXF_INLINE lane lane_sqrt(lane a) { return X(sqrt_ps)(a); }
/* NaN and large negative numbers give the least i32 by themselves. */
PXF_INLINE vec round_for_pack(lane a) { return v_round(lane_min(lane_splat(0x1p20F), a)); }
PXF_INLINE vec round_for_signed_pack(lane a) { return round_for_pack(a); }

PXF_INLINE real real_splat(double value) { return X(set1_pd)(value); }
PXF_INLINE real real_fma(real a, real b, real c) { return X(fmadd_pd)(a, b, c); }
PXF_INLINE real real_sqrt(real a) { return X(sqrt_pd)(a); }
PXF_INLINE real real_at_least(real a, double bound) { return X(max_pd)(a, real_splat(bound)); }
PXF_INLINE real real_at_most(real a, double bound) { return X(min_pd)(a, real_splat(bound)); }
/* clang-format on */

#define V_EVERY_OTHER(a, first_of_a, b, first_of_b) \
    ((vec)X(shuffle_ps)((lane)(a), (lane)(b), 0x88 + 0x05 * (first_of_a) + 0x50 * (first_of_b)))

PXF_INLINE vec v_settled(vec v)
{
    __asm__("" : "+v"(v));
    return v;
}

PXF_INLINE vec v_add_dot_i16(vec sum, vec a, vec b)
{
#if VEC_BYTES == 64
    return _mm512_dpwssd_epi32(sum, a, b);
#else
    return v_add32(sum, v_dot_i16(a, b));
#endif
}

PXF_INLINE vec v_add_weighed(const vec *sum, const vec rows[2], int size, int part, vec weights)
{
    vec pairs = size == 1 ? v_zip8(v_zip8(rows[0], rows[1], part / 2), v_zero(), part % 2)
                : part    ? v_zip_high16(rows[0], rows[1])
                          : v_zip_low16(rows[0], rows[1]);
    return sum ? v_add_dot_i16(*sum, pairs, weights) : v_dot_i16(pairs, weights);
}

PXF_INLINE vec v_add_weighed_u8(vec sum, vec a, vec b, int half, vec weights)
{
    return v_add16(sum, v_dot_u8(v_zip8(a, b, half), weights));
}

PXF_INLINE __m128i load_window(const void *from)
{
    return _mm_loadu_si128(from);
}

#define WINDOW_OF(f, first, ...) _mm_setr_epi8(SIXTEEN_OF(f, first, __VA_ARGS__))

#endif
