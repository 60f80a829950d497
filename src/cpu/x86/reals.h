/* The words of plan/shared/real_scalar.h for vectors, and the ways to and from them. */
#ifndef PXF_CPU_X86_REALS_H
#define PXF_CPU_X86_REALS_H

#include "cpu/vector/vocabulary.h"

typedef double real __attribute__((vector_size(VEC_BYTES)));
typedef uint64_t real_bits __attribute__((vector_size(VEC_BYTES)));

/* clang-format off */
PXF_INLINE real real_splat(double value) { return X(set1_pd)(value); }
PXF_INLINE real real_fma(real a, real b, real c) { return X(fmadd_pd)(a, b, c); }
PXF_INLINE real real_reciprocal(real a) { return 1.0 / a; }
PXF_INLINE real real_sqrt(real a) { return X(sqrt_pd)(a); }
PXF_INLINE real real_at_least(real a, double bound) { return X(max_pd)(a, real_splat(bound)); }
PXF_INLINE real real_at_most(real a, double bound) { return X(min_pd)(a, real_splat(bound)); }
PXF_INLINE real_bits bits_of_real(real a) { return (real_bits)a; }

/* One half of a vector's numbers. */
#if VEC_BYTES == 64
#define HALF_OF(v, half) ((half) ? _mm512_extracti64x4_epi64(v, 1) : low_half(v))
PXF_INLINE real real_of_floats(vec v, int half) { return X(cvtps_pd)((__m256)HALF_OF(v, half)); }
PXF_INLINE bool v_any_of(vec v, vec bits) { return _mm512_test_epi32_mask(v, bits); }
#else
#define HALF_OF(v, half) ((half) ? high_half(v) : low_half(v))
PXF_INLINE real real_of_floats(vec v, int half) { return X(cvtps_pd)((__m128)HALF_OF(v, half)); }
PXF_INLINE bool v_any_of(vec v, vec bits) { return !_mm256_testz_si256(v, bits); }
#endif
PXF_INLINE real real_of_i32(vec v, int half) { return X(cvtepi32_pd)(HALF_OF(v, half)); }
/* clang-format on */

/* In each window, every other dword of `a` and then of `b`, from the one that each names. */
#define V_EVERY_OTHER(a, first_of_a, b, first_of_b) \
    ((vec)X(shuffle_ps)((lane)(a), (lane)(b), 0x88 + 0x05 * (first_of_a) + 0x50 * (first_of_b)))

#endif
