/* The words that the loops in cpu/lanewise/ are written in, one sample at a time. */
#ifndef PXF_CPU_PORTABLE_LANEWISE_H
#define PXF_CPU_PORTABLE_LANEWISE_H

#include "cpu/slots.h"
#include "plan/shared/ints_scalar.h"

enum {
    VEC_FLOATS = 1
};

PXF_INLINE uint32_t lane_mask_bits(lane_mask mask)
{
    return mask;
}

PXF_INLINE ints load_ints(const void *from)
{
    ints v;
    memcpy(&v, from, sizeof v);
    return v;
}

/* Each lane takes `count` neighbouring items of four bytes, or gives them. */
PXF_INLINE void load_groups(ints *v, const void *from, int count)
{
    memcpy(v, from, count * sizeof *v);
}

PXF_INLINE void store_groups(void *to, const ints *v, int count)
{
    memcpy(to, v, count * sizeof *v);
}

PXF_INLINE lane load_lane(const void *from)
{
    return ints_as_bits(load_ints(from));
}

PXF_INLINE void store_lane(void *to, lane a)
{
    memcpy(to, &a, sizeof a);
}

#endif
