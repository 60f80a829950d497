/* Bilinear demosaicing, against the lane vocabulary included before it. */
#ifndef PXF_PLAN_SHARED_DEMOSAIC_H
#define PXF_PLAN_SHARED_DEMOSAIC_H

#include "plan/shared/forms.h"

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

#endif
