/* The sample types: their sizes, their ranges, and conversion to and from float. */
#ifndef PXF_PLAN_SHARED_SAMPLE_H
#define PXF_PLAN_SHARED_SAMPLE_H

#include "plan/shared/dialect.h"

#define PXF_SAMPLE_SIZE(dtype) \
    ((dtype) <= PXF_I8 ? 1 : (dtype) <= PXF_BF16 ? 2 : (dtype) <= PXF_I32 ? 4 : 8)

PXF_INLINE bool pxf_is_integer(int dtype)
{
    return dtype <= PXF_I16;
}

PXF_INLINE float pxf_white(int dtype)
{
    switch (dtype) {
    case PXF_U8:
        return 255;
    case PXF_I8:
        return 127;
    case PXF_U16:
        return 65535;
    case PXF_I16:
        return 32767;
    default:
        return 1;
    }
}

/* The least value of an integer type. */
PXF_INLINE float pxf_lowest(int dtype)
{
    return dtype == PXF_I8 || dtype == PXF_I16 ? -pxf_white(dtype) - 1 : 0;
}

#ifdef __CUDACC_RTC__
#include "plan/shared/gpu_floats.h"
#else
#include "plan/shared/soft_floats.h"
#endif

#ifndef PXF_HAS_BF16
PXF_INLINE uint32_t pxf_float_to_bf16(float value)
{
    uint32_t bits = pxf_float_to_bits(value);
    if ((bits & 0x7FFFFFFFU) > 0x7F800000U)
        return 0x7FFFU;
    return (bits + 0x7FFFU + (bits >> 16 & 1)) >> 16;
}
#endif

/* `bits` holds the sample in its low bytes, and zeros above. */
PXF_INLINE float pxf_decode(int dtype, uint32_t bits)
{
    switch (dtype) {
    case PXF_I8:
        return (float)(int8_t)bits;
    case PXF_I16:
        return (float)(int16_t)bits;
    case PXF_F16:
        return pxf_f16_to_float(bits);
    case PXF_BF16:
        return pxf_bits_to_float(bits << 16);
    case PXF_F32:
        return pxf_bits_to_float(bits);
    default:
        return (float)(int32_t)bits;
    }
}

/* Saturates and rounds half to even. NaN gives an integer type's least value. */
PXF_INLINE uint32_t pxf_encode(int dtype, float value)
{
    if (dtype == PXF_F32)
        return pxf_float_to_bits(value);
    if (dtype == PXF_F16)
        return pxf_float_to_f16(value);
    if (dtype == PXF_BF16)
        return pxf_float_to_bf16(value);
    /* Adding 1.5 * 2^23 leaves the rounded number, in two's complement, in the low bits. */
    float clamped = pxf_min_float(pxf_max_float(value, pxf_lowest(dtype)), pxf_white(dtype));
    return pxf_float_to_bits(clamped + 12582912.0F) & (dtype <= PXF_I8 ? 0xFFU : 0xFFFFU);
}

#endif
