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

PXF_INLINE doubles doubles_fma(doubles a, doubles b, doubles c)
{
    return X(fmadd_pd)(a, b, c);
}

#endif
