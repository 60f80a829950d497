/* The intrinsics of the warps. Another GPU, or the host, replaces this file. */
#pragma once

/* As dot_low and dot_high, with unsigned weights. */
PXF_INLINE uint32_t dot_unsigned_half(uint32_t bytes, bool high, uint32_t weights, uint32_t sum)
{
    return high ? __dp2a_hi(weights, bytes, sum) : __dp2a_lo(weights, bytes, sum);
}

PXF_INLINE uint32_t high_product(uint32_t a, uint32_t b)
{
    return __umulhi(a, b);
}

/* To within a few bits. */
PXF_INLINE float rough_reciprocal(float a)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
}

/* To the last bit or so. A true division has a branch, which keeps several from overlapping. */
#define PXF_HAS_RECIPROCAL
PXF_INLINE double real_reciprocal(double a)
{
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(a));
    double error = fma(-a, guess, 1.0);
    return fabs(error) < 1 ? fma(fma(error, error, error), guess, guess) : guess;
}
