/* For the host; this takes the place of the GPU's file of the same name. */
#pragma once

PXF_INLINE uint32_t dot_unsigned_half(uint32_t bytes, bool high, uint32_t weights, uint32_t sum)
{
    bytes >>= 16 * high;
    return sum + (bytes & 0xFF) * (weights & 0xFFFF) + (bytes >> 8 & 0xFF) * (weights >> 16);
}

PXF_INLINE uint32_t high_product(uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b >> 32);
}

PXF_INLINE float rough_reciprocal(float a)
{
    return 1 / a;
}
