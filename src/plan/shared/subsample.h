/* How chroma is made half the size. The arithmetic is in subsample_math.h. */
#ifndef PXF_PLAN_SHARED_SUBSAMPLE_H
#define PXF_PLAN_SHARED_SUBSAMPLE_H

#include "plan/shared/geometry.h"

typedef struct pxf_subsample_rule {
    uint8_t siting;
    uint8_t bits, shift; /* a result is rounded, limited to `bits`, and then shifted left */
} pxf_subsample_rule;

/* Whether the chroma of a pair of pixels reads the pixel before them too. */
PXF_INLINE bool pxf_chroma_reaches_back(int siting, int axis)
{
    return siting != PXF_SITING_REPEAT && !pxf_chroma_is_centered(siting, axis);
}

/* What the weights of pxf_chroma_sum add up to. */
PXF_INLINE int pxf_chroma_weight(int siting, int axis)
{
    return siting == PXF_SITING_REPEAT ? 1 : pxf_chroma_is_centered(siting, axis) ? 2 : 4;
}

#endif
