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
        smooths[y] = pxf_sobel_smooth(size, taps);
    }
    return pxf_gradient_of(variant, slopes, smooths);
}

PXF_INLINE void gradients_as(int variant, float *out, pxf_sobel_rows sobel, size_t count)
{
    for (size_t i = 0; i < count; i += VEC_FLOATS) {
        pxf_gradient best = gradient_at(variant, &sobel, i);
        for (int c = 1; c < sobel.lanes; c++)
            best = pxf_stronger(best, gradient_at(variant, &sobel, c * sobel.plane_stride + i));
        store_lane(out + PXF_GRADIENT_STRENGTH * sobel.plane_stride + i, best.strength);
        store_lane(out + PXF_GRADIENT_DX * sobel.plane_stride + i, best.dx);
        store_lane(out + PXF_GRADIENT_DY * sobel.plane_stride + i, best.dy);
    }
}

static void gradients(float *out, const pxf_sobel_rows *sobel, size_t count)
{
    if (sobel->variant & PXF_CANNY_WIDE)
        gradients_as(sobel->variant | PXF_CANNY_WIDE, out, *sobel, count);
    else
        gradients_as(sobel->variant & PXF_CANNY_SQUARES, out, *sobel, count);
}

static void ridges(float *out, const pxf_gradient_rows *rows, size_t count)
{
    pxf_gradient_rows g = *rows;
    for (size_t i = 0; i < count; i += VEC_FLOATS) {
        lane around[3][3];
        FOR_UNROLLED (int y = 0; y < 3; y++)
            FOR_UNROLLED (int x = 0; x < 3; x++)
                around[y][x] = load_lane(g.rows[y] + i + x - 1);
        lane dx = load_lane(g.rows[1] + PXF_GRADIENT_DX * g.plane_stride + i);
        lane dy = load_lane(g.rows[1] + PXF_GRADIENT_DY * g.plane_stride + i);
        store_lane(out + i, pxf_ridge(dx, dy, around[0], around[1], around[2], lane_splat(g.low),
                                      lane_splat(g.high)));
    }
}

PXF_INLINE void load_pair(lane pair[2], const float *from)
{
    ints bits[2];
    load_groups(bits, from, 2);
    pair[0] = ints_as_bits(bits[0]);
    pair[1] = ints_as_bits(bits[1]);
}

static void cells(int32_t *out, const float *upper, const float *lower, int32_t first, size_t count)
{
    for (size_t i = 0; i < count / 2; i += VEC_FLOATS) {
        lane pairs[2][2];
        load_pair(pairs[0], upper + 2 * i);
        load_pair(pairs[1], lower + 2 * i);
        ints made = pxf_cell_of(pairs[0], pairs[1], ints_indices() + (first + (int32_t)i));
        store_groups(out + i, &made, 1);
    }
}

static const pxf_canny_slots canny_slots = {gradients, ridges, cells};

#endif
