/* The words of vector/lanewise.h that each instruction set spells in its own way. */
#ifndef PXF_CPU_X86_LANEWISE_H
#define PXF_CPU_X86_LANEWISE_H

#include "cpu/vector/vocabulary.h"

/* With the first lane lowest. */
PXF_INLINE uint32_t lane_mask_bits(lane_mask mask)
{
#if VEC_BYTES == 64
    return mask;
#else
    return (uint32_t)_mm256_movemask_ps(mask);
#endif
}

#if VEC_BYTES == 64
#define PXF_HAS_EXPONENT_WORDS /* see lanewise/bilateral.h */
PXF_INLINE lane past_nearest(lane a)
{
    return _mm512_reduce_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

PXF_INLINE lane times_two_to_nearest(lane a, lane power)
{
    return _mm512_scalef_ps(a, power - past_nearest(power));
}
#endif

#endif
