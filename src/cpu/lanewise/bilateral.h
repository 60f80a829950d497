/* The slot of the bilateral filter. Include a lanewise.h first. */
#ifndef PXF_CPU_LANEWISE_BILATERAL_H
#define PXF_CPU_LANEWISE_BILATERAL_H

#include "plan/shared/bilateral.h"

/* A weight takes a long chain of instructions, so several vectors go down it side by side. */
enum {
    MOST_WAYS = 4
};

#ifndef PXF_HAS_EXPONENT_WORDS
#define WHOLE_SHIFT 12582912.0F /* 1.5 * 2^23, which leaves a whole number in the low bits */

/* What a number exceeds the nearest whole one by. */
PXF_INLINE lane past_nearest(lane a)
{
    return a - ((a + WHOLE_SHIFT) - WHOLE_SHIFT);
}

/* Times 2 to the whole number nearest to `power`, where that gives a normal float. */
PXF_INLINE lane times_two_to_nearest(lane a, lane power)
{
    return ints_as_bits(ints_of_bits(a) + ints_shl(ints_of_bits(power + WHOLE_SHIFT), 23));
}
#endif

/* Powers of at most 0. The polynomials have the least relative error from -1/2 to 1/2. */
PXF_INLINE void raise_two(lane *v, int ways, bool coarse)
{
    static const float cubic[] = {0.0551716668F, 0.242611135F, 0.693260987F, 0.999928073F};
    static const float quintic[] = {0.00132764717F, 0.00967554154F, 0.0555071328F,
                                    0.240221197F,   0.693146967F,   1.00000007F};
    int degree = coarse ? 3 : 5;
    const float *factors = coarse ? cubic : quintic;
    lane powers[MOST_WAYS];
    lane fractions[MOST_WAYS];
    /* Held up, so that products are not subnormal, and slow. */
    FOR_UNROLLED (int w = 0; w < ways; w++)
        powers[w] = lane_max(v[w], lane_splat(-80));
    FOR_UNROLLED (int w = 0; w < ways; w++) {
        fractions[w] = past_nearest(powers[w]);
        v[w] = lane_splat(factors[0]);
    }
    FOR_UNROLLED (int k = 1; k <= degree; k++) {
        FOR_UNROLLED (int w = 0; w < ways; w++)
            v[w] = lane_fma(v[w], fractions[w], lane_splat(factors[k]));
    }
    FOR_UNROLLED (int w = 0; w < ways; w++)
        v[w] = times_two_to_nearest(v[w], powers[w]);
}

typedef struct mean {
    lane middle[PXF_MAX_LANES], sums[PXF_MAX_LANES], total;
} mean;

PXF_INLINE void add_tap(int lanes, int ways, mean *means, const pxf_bilateral *f, const float *tap,
                        float space)
{
    lane differences[MOST_WAYS][PXF_MAX_LANES];
    lane weights[MOST_WAYS];
    FOR_UNROLLED (int w = 0; w < ways; w++) {
        FOR_UNROLLED (int c = 0; c < lanes; c++)
            differences[w][c] =
                load_lane(tap + c * f->plane_stride + w * VEC_FLOATS) - means[w].middle[c];
        weights[w] = pxf_bilateral_power(lanes, differences[w], lane_splat(f->level_factor),
                                         lane_splat(space));
    }
    raise_two(weights, ways, f->coarse);
    FOR_UNROLLED (int w = 0; w < ways; w++) {
        FOR_UNROLLED (int c = 0; c < lanes; c++)
            means[w].sums[c] = lane_fma(differences[w][c], weights[w], means[w].sums[c]);
        means[w].total += weights[w];
    }
}

PXF_INLINE void filter_step(int lanes, int ways, float *out, const pxf_bilateral *f, size_t i)
{
    mean means[MOST_WAYS];
    FOR_UNROLLED (int w = 0; w < ways; w++) {
        means[w].total = lane_splat(1);
        FOR_UNROLLED (int c = 0; c < lanes; c++) {
            means[w].middle[c] = load_lane(f->middle + c * f->plane_stride + i + w * VEC_FLOATS);
            means[w].sums[c] = lane_splat(0);
        }
    }
    for (int32_t k = 0; k < f->tap_count; k++)
        add_tap(lanes, ways, means, f, f->taps[k] + i, f->powers[k]);
    FOR_UNROLLED (int w = 0; w < ways; w++) {
        lane scale = 1.0F / means[w].total;
        FOR_UNROLLED (int c = 0; c < lanes; c++)
            store_lane(out + c * f->plane_stride + i + w * VEC_FLOATS,
                       lane_fma(means[w].sums[c], scale, means[w].middle[c]));
    }
}

PXF_INLINE void filter_as(int lanes, bool coarse, float *out, pxf_bilateral filter, size_t count)
{
    int ways = lanes == 1 ? MOST_WAYS : 2;
    size_t i = 0;
    filter.coarse = coarse;
    for (; i + (size_t)ways * VEC_FLOATS <= count; i += (size_t)ways * VEC_FLOATS)
        filter_step(lanes, ways, out, &filter, i);
    if (ways * VEC_FLOATS > PXF_PLANE_UNIT && i < count)
        filter_step(lanes, 2, out, &filter, i);
}

PXF_INLINE void filter_lanes(int lanes, float *out, const pxf_bilateral *filter, size_t count)
{
    if (filter->coarse)
        filter_as(lanes, true, out, *filter, count);
    else
        filter_as(lanes, false, out, *filter, count);
}

static void filter_row(float *out, const pxf_bilateral *filter, size_t count)
{
    if (filter->lanes == 1)
        filter_lanes(1, out, filter, count);
    else if (filter->lanes == 2)
        filter_lanes(2, out, filter, count);
    else if (filter->lanes == 3)
        filter_lanes(3, out, filter, count);
    else
        filter_lanes(4, out, filter, count);
}

static const pxf_bilateral_slots bilateral_slots = {filter_row};

#endif
