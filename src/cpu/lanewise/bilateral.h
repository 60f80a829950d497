/* The slot of the bilateral filter. Include a lanewise.h first. */
#ifndef PXF_CPU_LANEWISE_BILATERAL_H
#define PXF_CPU_LANEWISE_BILATERAL_H

#include "plan/shared/bilateral.h"

/* A power of at most 0. The polynomials have the least relative error from -1/2 to 1/2. */
PXF_INLINE lane two_to_the(lane power, bool coarse)
{
    static const float cubic[] = {0.0551716668F, 0.242611135F, 0.693260987F, 0.999928073F};
    static const float quintic[] = {0.00132764717F, 0.00967554154F, 0.0555071328F,
                                    0.240221197F,   0.693146967F,   1.00000007F};
    int degree = coarse ? 3 : 5;
    const float *factors = coarse ? cubic : quintic;
    lane shift = lane_splat(12582912.0F + 127); /* leaves a float's exponent in the low bits */
    power = lane_max(power, lane_splat(-80));   /* so that products are not subnormal, and slow */
    lane shifted = lane_add(power, shift);
    lane fraction = lane_sub(power, lane_sub(shifted, shift));
    lane sum = lane_splat(factors[0]);
    FOR_UNROLLED (int k = 1; k <= degree; k++)
        sum = lane_fma(sum, fraction, lane_splat(factors[k]));
    return lane_mul(sum, ints_as_bits(ints_shl(ints_of_bits(shifted), 23)));
}

PXF_INLINE void filter_step(int lanes, bool coarse, float *out, const pxf_bilateral *f, size_t i)
{
    lane middle[PXF_MAX_LANES];
    lane sums[PXF_MAX_LANES] = {0};
    lane total = lane_splat(1);
    FOR_UNROLLED (int c = 0; c < lanes; c++)
        middle[c] = load_lane(f->middle + c * f->plane_stride + i);
    for (int32_t k = 0; k < f->tap_count; k++) {
        lane differences[PXF_MAX_LANES];
        FOR_UNROLLED (int c = 0; c < lanes; c++)
            differences[c] = lane_sub(load_lane(f->taps[k] + c * f->plane_stride + i), middle[c]);
        lane weight =
            two_to_the(pxf_bilateral_power(lanes, differences, lane_splat(f->level_factor),
                                           lane_splat(f->powers[k])),
                       coarse);
        FOR_UNROLLED (int c = 0; c < lanes; c++)
            sums[c] = lane_fma(differences[c], weight, sums[c]);
        total = lane_add(total, weight);
    }
    lane scale = lane_div(lane_splat(1), total);
    FOR_UNROLLED (int c = 0; c < lanes; c++)
        store_lane(out + c * f->plane_stride + i, lane_fma(sums[c], scale, middle[c]));
}

PXF_INLINE void filter_lanes(int lanes, float *out, pxf_bilateral filter, size_t count)
{
    for (size_t i = 0; i < count; i += VEC_FLOATS) {
        if (filter.coarse)
            filter_step(lanes, true, out, &filter, i);
        else
            filter_step(lanes, false, out, &filter, i);
    }
}

static void filter_row(float *out, const pxf_bilateral *filter, size_t count)
{
    if (filter->lanes == 1)
        filter_lanes(1, out, *filter, count);
    else if (filter->lanes == 2)
        filter_lanes(2, out, *filter, count);
    else if (filter->lanes == 3)
        filter_lanes(3, out, *filter, count);
    else
        filter_lanes(4, out, *filter, count);
}

static const pxf_bilateral_slots bilateral_slots = {filter_row};

#endif
