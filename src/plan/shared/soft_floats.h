/* Bit casts and 16-bit floats in plain C, for the CPU and for HIP. They give the bits that F16C
 * gives. */
#ifndef PXF_PLAN_SHARED_SOFT_FLOATS_H
#define PXF_PLAN_SHARED_SOFT_FLOATS_H

#include "plan/shared/dialect.h"

PXF_INLINE float pxf_bits_to_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

PXF_INLINE uint32_t pxf_float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Both give `b` where `a` is NaN. */
PXF_INLINE float pxf_min_float(float a, float b)
{
    return a < b ? a : b;
}

PXF_INLINE float pxf_max_float(float a, float b)
{
    return a > b ? a : b;
}

#ifdef __HIPCC_RTC__
PXF_INLINE float pxf_f16_to_float(uint32_t half)
{
    return __builtin_bit_cast(_Float16, (uint16_t)half);
}

PXF_INLINE uint32_t pxf_float_to_f16(float value)
{
    return __builtin_bit_cast(uint16_t, (_Float16)value);
}
#else
PXF_INLINE float pxf_f16_to_float(uint32_t half)
{
    uint32_t sign = (half & 0x8000U) << 16;
    uint32_t magnitude = half & 0x7FFFU;
    if (magnitude >= 0x7C00U) {
        uint32_t quiet = magnitude > 0x7C00U ? 0x400000U : 0;
        return pxf_bits_to_float(sign | 0x7F800000U | quiet | (magnitude & 0x3FFU) << 13);
    }
    if (magnitude < 0x400U)
        return pxf_bits_to_float(sign | pxf_float_to_bits((float)magnitude / 16777216.0F));
    return pxf_bits_to_float(sign | ((magnitude << 13) + (112U << 23)));
}

PXF_INLINE uint32_t pxf_float_to_f16(float value)
{
    uint32_t sign = pxf_float_to_bits(value) >> 16 & 0x8000U;
    uint32_t magnitude = pxf_float_to_bits(value) & 0x7FFFFFFFU;
    if (magnitude > 0x7F800000U)
        return sign | 0x7E00U | (magnitude >> 13 & 0x3FFU);
    if (magnitude >= 0x477FF000U) /* 65520 and above round to infinity */
        return sign | 0x7C00U;
    if (magnitude < 0x38800000U) /* subnormal: floats near 0.5 have just its spacing */
        return sign | (pxf_float_to_bits(pxf_bits_to_float(magnitude) + 0.5F) & 0x7FFU);
    return sign | (magnitude - (112U << 23) + 0xFFFU + (magnitude >> 13 & 1)) >> 13;
}
#endif

#endif
