/* The bilateral filter, against the lane vocabulary included before it. It averages differences
 * from the pixel itself, so that a flat region stays exactly as it is. */
#ifndef PXF_PLAN_SHARED_BILATERAL_H
#define PXF_PLAN_SHARED_BILATERAL_H

#include "plan/shared/forms.h"

/* The step's numbers. A tap's weight is 2 to the power of each factor times a squared distance. */
enum {
    PXF_BILATERAL_RADIUS,
    PXF_BILATERAL_SPACE_FACTOR,
    PXF_BILATERAL_LEVEL_FACTOR,
    PXF_BILATERAL_NUMBERS
};

/* Its variant. */
enum {
    PXF_BILATERAL_SQUARE = 1,
    PXF_BILATERAL_PER_CHANNEL = 2
};

/* How far the window reaches to either side, in the row that is `dy` from its middle. */
PXF_INLINE int32_t pxf_bilateral_reach(int variant, int32_t radius, int32_t dy)
{
    float square = (float)(radius * radius - dy * dy);
    return variant & PXF_BILATERAL_SQUARE ? radius : (int32_t)sqrtf(square);
}

/* The power of 2 that is a tap's weight, from its `space` part and its differences. */
PXF_INLINE lane pxf_bilateral_power(int lanes, const lane *differences, lane level_factor,
                                    lane space)
{
    lane distance = lanes == 1 ? differences[0] : lane_abs(differences[0]);
    for (int c = 1; c < lanes; c++)
        distance = lane_add(distance, lane_abs(differences[c]));
    return lane_fma(lane_mul(distance, level_factor), distance, space);
}

#endif
