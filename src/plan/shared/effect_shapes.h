/* The arithmetic of boxes, grids and discs, against the lane vocabulary included before this. */
#ifndef PXF_PLAN_SHARED_EFFECT_SHAPES_H
#define PXF_PLAN_SHARED_EFFECT_SHAPES_H

#include "plan/shared/effect_bands.h"
#include "plan/shared/effect_noise.h"

PXF_INLINE void pxf_fill_box(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot,
                             const float *box, bool noisy)
{
    lane_mask inside = lane_equal(lane_clamp(spot->x, box[0], box[2] - 1), spot->x);
    lane normals[PXF_MAX_LANES] = {0};
    if (noisy && !lane_any(inside))
        return;
    if (noisy)
        pxf_draw_normals(e, row, spot, normals);
    PXF_FOR_LANES (c, row) {
        float fill = box[PXF_BOX_EDGES + e->first_channel + c];
        lane filled =
            noisy ? lane_affine(normals[c], e->a[PXF_BOXES_NOISE], fill) : lane_splat(fill);
        spot->v[c] = lane_select(inside, filled, spot->v[c]);
    }
}

/* A power of two's exponent is its float's. */
PXF_INLINE int32_t pxf_lowest_bit(int32_t bits)
{
    return (int32_t)(pxf_float_to_bits((float)(bits & -bits)) >> 23) - 127;
}

/* No box is empty. Most miss the row, and are never looked at. */
PXF_INLINE void pxf_fill_boxes(const pxf_effect *e, pxf_spot_row row, pxf_spot *spots, int count,
                               bool noisy)
{
    int32_t boxes = (int32_t)e->a[PXF_BOXES_COUNT];
    int32_t stride = (int32_t)e->a[PXF_BOXES_STRIDE];
    for (int32_t first = 0; first < boxes; first += PXF_BOX_GROUP) {
        int32_t near = pxf_band_sets(boxes)
                           ? (int32_t)e->list[boxes * stride + pxf_band_set(first, row.y)]
                           : (1 << boxes) - 1;
        for (; near; near &= near - 1) {
            int32_t start = (first + pxf_lowest_bit(near)) * stride;
            const float *box = e->list + start;
            if ((float)row.y < box[1] || (float)row.y >= box[3])
                continue;
            PXF_UNROLL for (int k = 0; k < count; k++) pxf_fill_box(e, row, &spots[k], box, noisy);
        }
    }
}

/* How far a position is past the end of its period's hole. Whole periods leave no rounding. */
PXF_INLINE lane pxf_past_hole(const float *axis, lane x, float y)
{
    lane along = lane_affine(x, axis[PXF_GRID_X], fmaf(y, axis[PXF_GRID_Y], axis[PXF_GRID_START]));
    lane periods = lane_floor(along * axis[PXF_GRID_FREQUENCY]);
    return lane_fma(periods, lane_splat(-axis[PXF_GRID_PERIOD]), along) - axis[PXF_GRID_HOLE];
}

PXF_INLINE void pxf_fill_grid(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    lane past = lane_max(pxf_past_hole(e->a, spot->x, (float)row.y),
                         pxf_past_hole(e->a + PXF_GRID_AXIS, spot->x, (float)row.y));
    lane_mask inside = lane_greater(lane_splat(0), past);
    PXF_FOR_LANES (c, row)
        spot->v[c] = lane_select(inside, lane_splat(e->b[c]), spot->v[c]);
}

/* Fades to black, or to the second image. */
PXF_INLINE void pxf_fade_outwards(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot,
                                  bool to_second)
{
    lane across = spot->x - e->a[PXF_RADIAL_X];
    float down = (float)row.y - e->a[PXF_RADIAL_Y];
    lane weight =
        lane_quick_exp2(lane_fma(across, across, lane_splat(down * down)) * e->a[PXF_RADIAL_FALL]);
    PXF_FOR_LANES (c, row) {
        if (to_second)
            spot->v[c] = lane_mix(spot->second[c] * e->b[c], spot->v[c], weight);
        else
            spot->v[c] = spot->v[c] * weight;
    }
}

#endif
