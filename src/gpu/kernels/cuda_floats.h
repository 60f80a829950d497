/* What soft_floats.h does on the host, with the GPU's own instructions. */
#ifndef PXF_GPU_KERNELS_CUDA_FLOATS_H
#define PXF_GPU_KERNELS_CUDA_FLOATS_H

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
