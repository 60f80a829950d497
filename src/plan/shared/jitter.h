/* A jitter's positions, against the lane vocabulary included before this. */
#ifndef PXF_PLAN_SHARED_JITTER_H
#define PXF_PLAN_SHARED_JITTER_H

#include "plan/shared/random.h"
#include "plan/shared/warp.h"

/* Each axis takes half of a random word. */
PXF_INLINE void pxf_jitter_point(const pxf_jitter *jitter, lane_int p[2])
{
    lane_int word = pxf_random_word(jitter->key, 0, p[PXF_X], p[PXF_Y]);
    for (int axis = 0; axis < 2; axis++) {
        uint32_t least = (uint32_t)jitter->stray.least[axis];
        uint32_t count = (uint32_t)jitter->stray.most[axis] - least + 1;
        p[axis] += ((axis ? word >> 16 : word & 0xFFFFU) * count >> 16) + least;
    }
}

#endif
