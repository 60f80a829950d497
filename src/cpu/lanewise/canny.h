/* The slots of Canny's first step. Include a lanewise.h first. */
#ifndef PXF_CPU_LANEWISE_CANNY_H
#define PXF_CPU_LANEWISE_CANNY_H

#include "plan/shared/canny.h"

PXF_INLINE pxf_gradient gradient_at(int variant, const pxf_sobel_rows *sobel, size_t at)
{
    int size = pxf_sobel_size(variant);
    lane slopes[5];
    lane smooths[5];
    FOR_UNROLLED (int y = 0; y < size; y++) {
        lane taps[5];
        FOR_UNROLLED (int x = 0; x < size; x++)
            taps[x] = load_lane(sobel->rows[y] + at + x);
        slopes[y] = pxf_sobel_slope(size, taps);
        smooths[y] = pxf_sobel_smooth(variant, taps);
    }
    return pxf_gradient_of(variant, slopes, smooths);
}

PXF_INLINE void gradients_as(int variant, float *out, pxf_sobel_rows sobel, size_t count)
{
    for (size_t i = 0; i < count; i += VEC_FLOATS) {
        pxf_gradient best = gradient_at(variant, &sobel, i);
        for (int c = 1; c < sobel.lanes; c++)
            best = pxf_stronger(variant, best,
                                gradient_at(variant, &sobel, c * sobel.plane_stride + i));
        store_lane(out + PXF_GRADIENT_STRENGTH * sobel.plane_stride + i, best.strength);
        store_lane(out + PXF_GRADIENT_DX * sobel.plane_stride + i, best.dx);
        store_lane(out + PXF_GRADIENT_DY * sobel.plane_stride + i, best.dy);
    }
}

static void gradients(float *out, const pxf_sobel_rows *sobel, size_t count)
{
    if (sobel->variant & PXF_CANNY_WIDE)
        gradients_as((sobel->variant & ~PXF_CANNY_SCHARR) | PXF_CANNY_WIDE, out, *sobel, count);
    else if (sobel->variant >= PXF_CANNY_SCHARR)
        gradients_as(sobel->variant & ~PXF_CANNY_WIDE, out, *sobel, count);
    else
        gradients_as(sobel->variant & PXF_CANNY_SQUARES, out, *sobel, count);
}

PXF_INLINE lane ridge_at(const pxf_gradient_rows *g, size_t at)
{
    lane around[3][3];
    FOR_UNROLLED (int k = 0; k < 9; k++)
        around[k / 3][k % 3] = load_lane(g->rows[k / 3] + at + k % 3 - 1);
    lane dx = load_lane(g->rows[1] + PXF_GRADIENT_DX * g->plane_stride + at);
    lane dy = load_lane(g->rows[1] + PXF_GRADIENT_DY * g->plane_stride + at);
    return pxf_ridge(g->variant, dx, dy, around[0], around[1], around[2]);
}

static void ridges(uint64_t bits[2], const pxf_gradient_rows *g, size_t first)
{
    lane strongest = lane_splat(0);
    for (size_t i = 0; i < PXF_STRETCH; i += VEC_FLOATS)
        strongest = lane_max(load_lane(g->rows[1] + first + i), strongest);
    uint64_t above_low = 0;
    uint64_t above_high = 0;
    size_t count = lane_any(lane_greater(strongest, lane_splat(g->low))) ? PXF_STRETCH : 0;
    for (size_t i = 0; i < count; i += VEC_FLOATS) {
        lane ridge = ridge_at(g, first + i);
        above_low |= (uint64_t)lane_mask_bits(lane_greater(ridge, lane_splat(g->low))) << i;
        above_high |= (uint64_t)lane_mask_bits(lane_greater(ridge, lane_splat(g->high))) << i;
    }
    bits[0] = above_low;
    bits[1] = above_high;
}

static const pxf_canny_slots canny_slots = {gradients, ridges};

#endif
