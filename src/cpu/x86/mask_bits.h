/* A mask of lanes as a number, with the first lane lowest. */
#ifndef PXF_CPU_X86_MASK_BITS_H
#define PXF_CPU_X86_MASK_BITS_H

#include "cpu/vector/vocabulary.h"

PXF_INLINE uint32_t lane_mask_bits(lane_mask mask)
{
#if VEC_BYTES == 64
    return mask;
#else
    return (uint32_t)_mm256_movemask_ps(mask);
#endif
}

#endif
