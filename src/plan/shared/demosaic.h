/* Bilinear demosaicing, against the lane vocabulary included before it. */
#ifndef PXF_PLAN_SHARED_DEMOSAIC_H
#define PXF_PLAN_SHARED_DEMOSAIC_H

#include "plan/shared/forms.h"

/* The step's variant. Its number is the pattern. */
enum {
    PXF_DEMOSAIC_DIRECTED = 1
};

/* What a row of the mosaic holds, from some column on. */
typedef struct pxf_bayer_row {
    bool is_blue, starts_green;
} pxf_bayer_row;

/* A pattern's number is where its red lies in the first two rows and columns: x + 2 y. */
PXF_INLINE pxf_bayer_row pxf_bayer_row_at(int32_t pattern, int32_t x, int32_t y)
{
    int32_t across = (pattern ^ x) & 1;
    int32_t down = (pattern >> 1 ^ y) & 1;
    pxf_bayer_row row = {down != 0, across != down};
    return row;
}

/* From the samples around a pixel: the colour that its row has, green, and the other colour. */
PXF_INLINE void pxf_demosaic_pixel(bool is_green, const lane *above, const lane *row,
                                   const lane *below, lane colors[3])
{
    lane across = lane_add(row[0], row[2]);
    lane down = lane_add(above[1], below[1]);
    lane corners = lane_add(lane_add(above[0], below[0]), lane_add(above[2], below[2]));
    colors[0] = is_green ? lane_mul(across, lane_splat(0.5F)) : row[1];
    colors[1] = is_green ? row[1] : lane_mul(lane_add(across, down), lane_splat(0.25F));
    colors[2] = is_green ? lane_mul(down, lane_splat(0.5F)) : lane_mul(corners, lane_splat(0.25F));
}

PXF_INLINE lane pxf_bend_of(const lane line[5])
{
    lane ends = lane_add(line[0], line[4]);
    lane twice = lane_add(line[2], line[2]);
    return lane_max(lane_sub(ends, twice), lane_sub(twice, ends));
}

/* For a pixel that is not green, from the five samples of its row and of its column. */
PXF_INLINE lane pxf_directed_green(const lane row[5], const lane column[5])
{
    lane bend_across = pxf_bend_of(row);
    lane bend_down = pxf_bend_of(column);
    lane across = lane_add(row[1], row[3]);
    lane down = lane_add(column[1], column[3]);
    return lane_mul(lane_add(lane_select(lane_greater(bend_across, bend_down), down, across),
                             lane_select(lane_greater(bend_down, bend_across), across, down)),
                    lane_splat(0.25F));
}

#endif
