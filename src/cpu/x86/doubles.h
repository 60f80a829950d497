/* The vocabulary's doubles, which take C's own operators. */
#ifndef PXF_CPU_X86_DOUBLES_H
#define PXF_CPU_X86_DOUBLES_H

typedef double doubles __attribute__((vector_size(VEC_BYTES)));

/* The first or the second half of the floats. */
PXF_INLINE doubles doubles_of(lane a, int half)
{
#if VEC_BYTES == 64
    return _mm512_cvtps_pd(half ? _mm512_extractf32x8_ps(a, 1) : _mm512_castps512_ps256(a));
#else
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(a, 1) : _mm256_castps256_ps128(a));
#endif
}

/* Both halves, rounded towards zero. What is out of range gives the least i32. */
PXF_INLINE vec v_truncate(doubles first, doubles second)
{
#if VEC_BYTES == 64
    return _mm512_inserti64x4(_mm512_castsi256_si512(_mm512_cvttpd_epi32(first)),
                              _mm512_cvttpd_epi32(second), 1);
#else
    return _mm256_set_m128i(_mm256_cvttpd_epi32(second), _mm256_cvttpd_epi32(first));
#endif
}

PXF_INLINE doubles doubles_fma(doubles a, doubles b, doubles c)
{
    return X(fmadd_pd)(a, b, c);
}

#endif
