/* The arithmetic of noise, against the lane vocabulary included before this. */
#ifndef PXF_PLAN_SHARED_EFFECT_NOISE_H
#define PXF_PLAN_SHARED_EFFECT_NOISE_H

#include "plan/shared/effect_pixels.h"

/*
 * A standard normal number for each lane, by Box and Muller's method. One word serves two channels:
 * it and its product with the golden ratio make a lattice that covers the square evenly.
 */
PXF_INLINE void pxf_draw_normals(const pxf_effect *e, pxf_spot_row row, const pxf_spot *spot,
                                 lane normals[PXF_MAX_LANES])
{
    lane radius = lane_splat(0);
    lane turns = lane_splat(0);
    PXF_FOR_LANES (c, row) {
        int32_t channel = e->first_channel + c;
        if (c == 0 || (channel & 1) == 0) {
            lane_int word = pxf_spot_word(e, row, spot, channel >> 1);
            lane logarithm = lane_quick_log2(2.0F - pxf_one_and_fraction(word));
            radius = lane_quick_sqrt(lane_abs(logarithm) * 1.38629436F); /* 2 ln 2 */
            turns = pxf_one_and_fraction(word * 0x9E3779B9U);
        }
        float start = channel & 1 ? -1.25F * PXF_SINE_TURN : -1.5F * PXF_SINE_TURN;
        normals[c] = radius * lane_sine(lane_affine(turns, PXF_SINE_TURN, start), true);
    }
}

PXF_INLINE void pxf_add_gaussian(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot,
                                 bool by_signal)
{
    lane normals[PXF_MAX_LANES] = {0};
    pxf_draw_normals(e, row, spot, normals);
    PXF_FOR_LANES (c, row) {
        lane v = spot->v[c];
        lane noise = lane_affine(normals[c], e->b[c], e->list[e->first_channel + c]);
        if (by_signal)
            spot->v[c] = lane_fma(lane_quick_sqrt(lane_max(v, lane_splat(0))), noise, v);
        else
            spot->v[c] = v + noise;
    }
}

/* The normal distribution's quantile, for a share that is right to 1e-6. The factors are fitted. */
PXF_INLINE lane pxf_normal_quantile(lane share)
{
    const float factors[] = {-0.000419417515F, 0.00570811364F, -0.0305511729F, 0.0769122769F,
                             -0.0731422849F,   -0.0288335306F, -0.0122480088F, 0.352701421F,
                             0.909876839F,     1.2533073F};
    lane root = lane_sqrt(2.0F - lane_log2(share * (1.0F - share)));
    return lane_affine(share, 2, -1) * lane_polynomial(root - 2.0F, factors, 10);
}

#define PXF_FEW_PHOTONS 12.0F

/* From that mean up, the Poisson quantile's asymptotic series is right to a share of 7e-6. */
PXF_INLINE lane pxf_poisson_by_series(lane mean, lane share)
{
    const float third[] = {1.0F / 270, 7.0F / 810, -8.0F / 405};
    const float fitted[] = {-0.00139079F, -0.00308123F, 0.01728662F};
    lane w = pxf_normal_quantile(share);
    lane square = w * w;
    lane deviation = lane_sqrt(mean);
    lane inverse = lane_div(lane_splat(1), deviation);
    lane sum = w * lane_polynomial(square, fitted, 3);
    sum = lane_fma(sum, inverse, lane_polynomial(square, third, 3));
    sum = lane_fma(sum, inverse, w * lane_affine(square, -1.0F / 72, -1.0F / 36));
    sum = lane_fma(sum, inverse, lane_affine(square, 1.0F / 6, 1.0F / 3));
    /* The whole part is kept out, or a large mean would swallow the fraction. */
    lane whole = lane_floor(mean);
    lane count = whole + lane_floor(lane_fma(deviation, w, sum + (mean - whole)));
    return lane_max(count, lane_splat(0));
}

/*
 * Below it, the probabilities are taken from the share until it is used up. After k of them, `rest`
 * and `term` are k! times too large, which saves a division. A larger mean gives 0.
 */
PXF_INLINE lane pxf_poisson_by_counting(lane mean, lane share)
{
    const int most = 36;           /* more than any share gives; an overflow keeps its sign */
    const float slack = 0.999998F; /* rounding must not leave any of the largest share over */
    lane term = lane_exp2(mean * -1.44269504F);
    lane rest = lane_select(lane_greater(lane_splat(PXF_FEW_PHOTONS), mean),
                            lane_fma(share, lane_splat(slack), -term), lane_splat(-1));
    lane_int count = int_splat(0);
    lane k = lane_splat(0);
    for (int done = 0; done < most && lane_any(lane_at_least(rest, lane_splat(0))); done += 4) {
        PXF_UNROLL for (int i = 0; i < 4; i++)
        {
            count += ~int_from_bits(rest) >> 31;
            k = k + 1.0F;
            term = term * mean;
            rest = lane_fma(rest, k, -term);
        }
    }
    return lane_from_int(count);
}

/* By inversion, with no quick function, since a last bit may decide between two counts. */
PXF_INLINE lane pxf_poisson(lane mean, lane_int word)
{
    lane share = pxf_one_and_fraction(word) - (1 - 0x1p-24F);
    lane few = lane_splat(PXF_FEW_PHOTONS);
    lane count = lane_splat(0);
    if (lane_any(lane_greater(few, mean)))
        count = pxf_poisson_by_counting(lane_min(mean, few), share);
    if (lane_any(lane_at_least(mean, few)))
        count = lane_select(lane_at_least(mean, few), pxf_poisson_by_series(mean, share), count);
    return count;
}

PXF_INLINE void pxf_count_photons(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    PXF_FOR_LANES (c, row) {
        lane mean = spot->v[c] * e->a[PXF_POISSON_PHOTONS];
        /* Below black nothing can be counted, and above this the noise is less than a last bit. */
        lane counted = lane_clamp(mean, 0, 0x1p60F);
        lane count = pxf_poisson(counted, pxf_spot_word(e, row, spot, e->first_channel + c));
        spot->v[c] =
            lane_select(lane_equal(counted, mean), count * e->a[PXF_POISSON_STEP], spot->v[c]);
    }
}

PXF_INLINE void pxf_salt_and_pepper(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    lane draw = pxf_random_fraction(pxf_spot_word(e, row, spot, 0));
    lane level = lane_select(lane_greater(lane_splat(e->a[PXF_SALT_BELOW]), draw),
                             lane_splat(e->a[PXF_SALT_LEVEL]), lane_splat(e->a[PXF_PEPPER_LEVEL]));
    lane_mask hit = lane_greater(lane_splat(e->a[PXF_PEPPER_BELOW]), draw);
    PXF_FOR_LANES (c, row)
        spot->v[c] = lane_select(hit, level, spot->v[c]);
}

#endif
