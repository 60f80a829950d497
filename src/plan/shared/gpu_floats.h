/* What soft_floats.h does on the host, with the GPU's own instructions. */
#ifndef PXF_PLAN_SHARED_GPU_FLOATS_H
#define PXF_PLAN_SHARED_GPU_FLOATS_H

PXF_INLINE float pxf_bits_to_float(uint32_t bits)
{
    return __uint_as_float(bits);
}

PXF_INLINE uint32_t pxf_float_to_bits(float value)
{
    return __float_as_uint(value);
}

PXF_INLINE float pxf_min_float(float a, float b)
{
    return fminf(a, b);
}

PXF_INLINE float pxf_max_float(float a, float b)
{
    return fmaxf(a, b);
}

PXF_INLINE float pxf_f16_to_float(uint32_t half)
{
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t)half));
    return value;
}

/* Not as a 16-bit register: ptxas 13.0 takes a store of such a one's low byte for a conversion. */
PXF_INLINE uint32_t pxf_float_to_f16(float value)
{
    uint32_t bits;
    asm("{ .reg .b16 h; cvt.rn.f16.f32 h, %1; mov.b32 %0, {h, 0}; }" : "=r"(bits) : "f"(value));
    return bits;
}

/* Hides that numbers are a launch's parameters, whose cache serves a warp one address at a time. */
template <class T> PXF_INLINE const T *pxf_read_divergently(const T *numbers)
{
    asm volatile("" : "+l"(numbers));
    return numbers;
}

/* See lane_math.h. */
#define PXF_HAS_QUICK_MATH
#define PXF_APPROXIMATE(name, instruction)                    \
    PXF_INLINE float name(float a)                            \
    {                                                         \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(a)); \
        return a;                                             \
    }
PXF_APPROXIMATE(lane_quick_exp2, "ex2")
PXF_APPROXIMATE(lane_quick_log2, "lg2")
PXF_APPROXIMATE(lane_quick_sqrt, "sqrt")
PXF_APPROXIMATE(pxf_quick_reciprocal, "rcp")
PXF_APPROXIMATE(pxf_quick_sine, "sin")

PXF_INLINE float lane_quick_div(float a, float b)
{
    return a * pxf_quick_reciprocal(b);
}

/* One step of refinement rounds as a division does, where neither number is extreme. */
PXF_INLINE float lane_div_moderate(float a, float b)
{
    float reciprocal = pxf_quick_reciprocal(b);
    float quotient = a * reciprocal;
    return fmaf(fmaf(-quotient, b, a), reciprocal, quotient);
}

/* Of a number that is not negative: 2^offset times its power. */
PXF_INLINE float lane_quick_power(float a, float exponent, float offset)
{
    return lane_quick_exp2(fmaf(lane_quick_log2(a), exponent, offset));
}

PXF_INLINE float lane_quick_sin_turns(float turns)
{
    return pxf_quick_sine((turns - rintf(turns)) * 6.283185307F);
}

PXF_INLINE float lane_saturate(float a)
{
    return __saturatef(a);
}

#if __CUDA_ARCH__ >= 900
/* From 0 to `top` in one instruction, since floats have the order of their bits. Not for NaN. */
#define PXF_HAS_QUICK_CLAMP
PXF_INLINE float pxf_quick_clamp(float value, float top)
{
    int32_t bits;
    asm("min.relu.s32 %0, %1, %2;"
        : "=r"(bits)
        : "r"(__float_as_int(value)), "r"(__float_as_int(top)));
    return __int_as_float(bits);
}
#endif

#if __CUDA_ARCH__ >= 800
#define PXF_HAS_BF16
PXF_INLINE uint32_t pxf_float_to_bf16(float value)
{
    uint32_t bits;
    asm("cvt.rn.bf16x2.f32 %0, 0f00000000, %1;" : "=r"(bits) : "f"(value));
    return bits;
}
#endif

#endif
