/* What an effect works on, against the lane vocabulary included before this. */
#ifndef PXF_PLAN_SHARED_EFFECT_PIXELS_H
#define PXF_PLAN_SHARED_EFFECT_PIXELS_H

#include "plan/shared/effects.h"
#include "plan/shared/random.h"

/* A quick sine in the unit that is cheapest, and with an error that grows as its angle's does. */
#ifdef PXF_HAS_QUICK_MATH
#define PXF_SINE_TURN 6.283185307F
#define lane_sine(angle, quick) ((quick) ? pxf_quick_sine(angle) : lane_sin_turns(angle))
#else
#define PXF_SINE_TURN 1.0F
#define lane_sine(angle, quick) ((void)(quick), lane_sin_turns(angle))
#endif

/* In padding that is about to be filled, and past a row's end, it may lie outside the image. */
typedef struct pxf_spot {
    lane x;
    lane_int column; /* the same */
    lane v[PXF_MAX_LANES], second[PXF_MAX_LANES];
} pxf_spot;

/* What the spots that are changed together share. */
typedef struct pxf_spot_row {
    int lanes;
    int32_t y;
} pxf_spot_row;

/* It unrolls even where the count is not known, so that the CPU needs no copy for each count. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `c` is declared here */
#define PXF_FOR_LANES(c, row) \
    PXF_UNROLL for (int c = 0; c < PXF_MAX_LANES; c++) if (c < (row).lanes)
/* NOLINTEND(bugprone-macro-parentheses) */

PXF_INLINE lane_int pxf_spot_word(const pxf_effect *e, pxf_spot_row row, const pxf_spot *spot,
                                  int32_t stream)
{
    return pxf_random_word(e->key, (uint32_t)stream, spot->column, int_splat((uint32_t)row.y));
}

/* From 1 up to 2, by the word's top 23 bits. */
PXF_INLINE lane pxf_one_and_fraction(lane_int word)
{
    return lane_from_bits((word >> 9) + 0x3F800000U);
}

PXF_INLINE lane lane_affine(lane v, float factor, float offset)
{
    return lane_fma(v, lane_splat(factor), lane_splat(offset));
}

/* Lays the colour `b` over a share of the pixel. */
PXF_INLINE void pxf_tint(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot, lane share)
{
    PXF_FOR_LANES (c, row)
        spot->v[c] = lane_mix(spot->v[c], lane_splat(e->b[c]), share);
}

#endif
