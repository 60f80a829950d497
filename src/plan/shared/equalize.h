/* From a channel's histogram to the table that equalises it, as Pillow and torchvision do it. */
#ifndef PXF_PLAN_SHARED_EQUALIZE_H
#define PXF_PLAN_SHARED_EQUALIZE_H

#include "plan/shared/dialect.h"

/* `top_count` is the count of the highest level present; `below`, of all under this level. */
PXF_INLINE float pxf_equalized_level(int32_t level, uint32_t below, uint32_t pixels,
                                     uint32_t top_count)
{
    uint32_t step = (pixels - top_count) / (PXF_LEVELS - 1);
    if (step == 0)
        return (float)level;
    uint64_t equalized = ((uint64_t)below + step / 2) / step;
    return equalized < PXF_LEVELS ? (float)equalized : PXF_LEVELS - 1;
}

#endif
