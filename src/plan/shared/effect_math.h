/* The arithmetic of effects, against the lane vocabulary included before it. */
#ifndef PXF_PLAN_SHARED_EFFECT_MATH_H
#define PXF_PLAN_SHARED_EFFECT_MATH_H

#include "plan/shared/effects.h"
#include "plan/shared/random.h"

/*
 * Changes the first `lanes` of the pixel at (x, y). In padding that is about to be filled, and past
 * the end of a row, the position may lie outside the image.
 */
PXF_INLINE void pxf_apply_effect(int kind, int lanes, const pxf_effect *e, lane x, lane y,
                                 lane v[PXF_MAX_LANES], const lane second[PXF_MAX_LANES])
{
    (void)kind, (void)second;
    lane across = x - e->a[0];
    lane down = y - e->a[1];
    lane gain = lane_quick_exp2(lane_fma(across, across, down * down) * e->a[2]);
    PXF_UNROLL for (int c = 0; c < lanes; c++) v[c] = v[c] * gain;
}

#endif
