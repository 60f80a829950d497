/*
 * Canny's edges, in three steps. The first finds the ridges of the gradient, the second links the
 * weak ones to the strong, and the third draws them. Between them lies an image with a word for
 * each cell of 2 by 2 pixels, which an executor uses as it sees fit. Include a vocabulary with
 * `ints` first.
 */
#ifndef PXF_PLAN_SHARED_CANNY_H
#define PXF_PLAN_SHARED_CANNY_H

#include "plan/shared/forms.h"

/* The first step's variant. Its numbers are the low and the high threshold, as strengths. */
enum {
    PXF_CANNY_WIDE = 1, /* Sobel's kernels of 5, not 3 */
    PXF_CANNY_SQUARES = 2,
    /* The sum of squares of whole numbers is too long for a float, so it is kept as one's bits. */
    PXF_CANNY_LONG_SQUARES = 4,
    PXF_CANNY_SCHARR = 8, /* in place of Sobel's kernels of 3 */
    /* A strength is a whole length, plus 1 so that 0 means what lies beyond the image. */
    PXF_CANNY_AS_NPP = 16
};

enum {
    PXF_CELL_UNIT = 16, /* a row has a multiple of this many */
    PXF_MAX_CELLS = 1 << 27
};

typedef struct pxf_gradient {
    lane dx, dy, strength;
} pxf_gradient;

PXF_INLINE int pxf_sobel_size(int variant)
{
    return variant & PXF_CANNY_WIDE ? 5 : 3;
}

PXF_INLINE lane pxf_sobel_smooth(int variant, const lane *v)
{
    int size = pxf_sobel_size(variant);
    lane ends = lane_add(v[0], v[size - 1]);
    if (variant & PXF_CANNY_SCHARR)
        return lane_fma(v[1], lane_splat(10), lane_mul(ends, lane_splat(3)));
    if (size == 3)
        return lane_fma(v[1], lane_splat(2), ends);
    return lane_fma(v[2], lane_splat(6), lane_fma(lane_add(v[1], v[3]), lane_splat(4), ends));
}

PXF_INLINE lane pxf_sobel_slope(int size, const lane *v)
{
    lane ends = lane_sub(v[size - 1], v[0]);
    return size == 3 ? ends : lane_fma(lane_sub(v[3], v[1]), lane_splat(2), ends);
}

/* Normal floats are in the order of their bits. */
PXF_INLINE lane pxf_long_strength(ints squares)
{
    return ints_as_bits(squares + (1 << 23));
}

PXF_INLINE lane pxf_squared_length(pxf_gradient gradient)
{
    return lane_add(lane_mul(gradient.dx, gradient.dx), lane_mul(gradient.dy, gradient.dy));
}

/* From the slope and the smoothing of each row. */
PXF_INLINE pxf_gradient pxf_gradient_of(int variant, const lane *slopes, const lane *smooths)
{
    lane dx = pxf_sobel_smooth(variant, slopes);
    lane dy = pxf_sobel_slope(pxf_sobel_size(variant), smooths);
    pxf_gradient gradient = {dx, dy, lane_add(lane_abs(dx), lane_abs(dy))};
    if (variant & PXF_CANNY_LONG_SQUARES)
        gradient.strength = pxf_long_strength(ints_nearest(dx) * ints_nearest(dx) +
                                              ints_nearest(dy) * ints_nearest(dy));
    else if (variant & PXF_CANNY_SQUARES)
        gradient.strength = pxf_squared_length(gradient);
    if (!(variant & PXF_CANNY_AS_NPP))
        return gradient;
    if (variant & PXF_CANNY_SQUARES)
        gradient.strength = lane_floor(lane_sqrt(gradient.strength));
    gradient.strength = lane_add(gradient.strength, lane_splat(1));
    if (variant & PXF_CANNY_SCHARR) /* NPP then compares along the other diagonal */
        gradient.dx = lane_sub(lane_splat(0), dx);
    return gradient;
}

/* Of several channels, the first of the strongest counts. */
PXF_INLINE pxf_gradient pxf_stronger(int variant, pxf_gradient first, pxf_gradient second)
{
    lane_mask wins = variant & PXF_CANNY_AS_NPP
                         ? lane_greater(pxf_squared_length(second), pxf_squared_length(first))
                         : lane_greater(second.strength, first.strength);
    pxf_gradient gradient = {lane_select(wins, second.dx, first.dx),
                             lane_select(wins, second.dy, first.dy),
                             lane_select(wins, second.strength, first.strength)};
    return gradient;
}

/* A corner of nine strengths. Beyond the image, NPP takes the nearest one inside it. */
PXF_INLINE lane pxf_corner(int variant, const lane *outer, const lane *row, int x)
{
    if (!(variant & PXF_CANNY_AS_NPP))
        return outer[x];
    return lane_select(lane_greater(outer[x], lane_splat(0)), outer[x], lane_max(outer[1], row[x]));
}

/*
 * The middle one of nine strengths if it is a ridge, and otherwise 0. Across and down, the first of
 * two equals is the ridge; aslant, neither is. For NPP, both always are.
 */
PXF_INLINE lane pxf_ridge(int variant, lane dx, lane dy, const lane *above, const lane *row,
                          const lane *below)
{
    const float tangent = 13573.0F / 32768; /* of 22.5 degrees, as OpenCV has it */
    lane zero = lane_splat(0);
    lane run = lane_abs(dx);
    lane fall = lane_sub(zero, lane_abs(dy));
    lane_mask across = lane_greater(lane_fma(run, lane_splat(tangent), fall), zero);
    lane_mask down = lane_greater(zero, lane_fma(run, lane_splat(tangent + 2), fall));
    lane aslant = lane_select(
        lane_greater(zero, lane_mul(dx, dy)),
        lane_max(pxf_corner(variant, above, row, 2), pxf_corner(variant, below, row, 0)),
        lane_max(pxf_corner(variant, above, row, 0), pxf_corner(variant, below, row, 2)));
    lane to_beat = lane_select(across, row[0], lane_select(down, above[1], aslant));
    lane to_match = lane_select(across, row[2], lane_select(down, below[1], zero));
    if (variant & PXF_CANNY_AS_NPP)
        return lane_select(lane_greater(lane_max(to_beat, to_match), row[1]), zero, row[1]);
    lane ridge = lane_select(lane_greater(row[1], to_beat), row[1], zero);
    return lane_select(lane_greater(to_match, row[1]), zero, ridge);
}

#endif
