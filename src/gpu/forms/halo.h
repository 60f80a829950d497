/* Tiles for steps that read a pixel's near neighbours, and the other sizes of their kernels. */
#ifndef PXF_GPU_FORMS_HALO_H
#define PXF_GPU_FORMS_HALO_H

#include "gpu/forms/parts.h"

enum {
    PXF_HALO_WARPS = 4,
    PXF_BILATERAL_RUN = 2,
    PXF_BILATERAL_UNTILED = 128, /* in the variant */
    /* The tiles of Canny's first step are multiples of this, in cells. */
    PXF_SEAM_WIDTH = 64,
    PXF_SEAM_HEIGHT = 8,
    PXF_LINK_WARPS = 5, /* the last takes the seams that run down */
    PXF_JPEG_WARPS = 8,
    PXF_JPEG_RUN = 4,
    /* A tile's blocks reach up to this many pixels further, on both sides together. */
    PXF_JPEG_HALO = 32,
    PXF_JPEG_PITCH = PXF_JPEG_RUN * PXF_WARP_SIZE + PXF_JPEG_HALO,
    PXF_JPEG_STEP_BYTES = 128 * 8
};

/* A tile has whole runs of cells to the left and to the right of its own pixels. */
PXF_CONSTANT int32_t pxf_halo_margin(int arithmetic, int32_t reach)
{
    return pxf_round_up(reach, PXF_RUN_CELLS * pxf_cell_pixels(arithmetic));
}

PXF_CONSTANT int32_t pxf_halo_row_words(int arithmetic, int32_t lanes, int32_t run, int32_t reach)
{
    int32_t pixels = run * PXF_WARP_SIZE + 2 * pxf_halo_margin(arithmetic, reach);
    return pixels / pxf_cell_pixels(arithmetic) * lanes + 4; /* which spreads rows over the banks */
}

PXF_CONSTANT int32_t pxf_cell_pitch(int32_t width)
{
    return width + 4;
}

/* Where a tile of Canny's cells is linked: their words, a list of them, and their bytes. */
PXF_CONSTANT int32_t pxf_local_cells_bytes(int32_t width, int32_t rows)
{
    int32_t pitch = pxf_cell_pitch(width);
    return pxf_round_up(4 * rows * pitch + 2 * rows * width + (rows + 3) * pitch, 16);
}

#endif
