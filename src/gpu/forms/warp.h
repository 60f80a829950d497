/* The forms and the tiles of the kernels that warp and that gather. */
#ifndef PXF_GPU_FORMS_WARP_H
#define PXF_GPU_FORMS_WARP_H

#include "gpu/forms/parts.h"

enum {
    PXF_GATHER_WARPS = 8,
    PXF_GATHER_WIDTH = 128,
    PXF_GATHER_ROWS = 16
};

enum {
    PXF_WARP_WARPS = 8,
    PXF_BAND_ROWS = 4,   /* of a tile, that one warp of threads makes at a time */
    PXF_PROBE_BYTES = 80 /* the positions of up to nine of a tile's pixels */
};

typedef struct pxf_warp_form {
    uint8_t mapping, filter, cubic, inverts;
    pxf_operand_form numbers;
    pxf_surface_form tables[2];
} pxf_warp_form;

/*
 * A texel is a pixel of the input in shared memory. Bytes share a word, unless there is just one.
 */
PXF_CONSTANT int32_t pxf_texel_bytes(int arithmetic, int32_t lanes)
{
    return arithmetic == PXF_ARITHMETIC_FLOAT ? 4 * lanes : lanes == 1 ? 1 : 4;
}

PXF_CONSTANT int32_t pxf_texel_run(int32_t texel_bytes)
{
    return texel_bytes == 1 ? 16 : 4;
}

/* A square's taps have the smallest box at the worst angle. Its bands must fit beside that. */
PXF_CONSTANT int32_t pxf_warp_tile_side(int32_t texel_bytes, pxf_surface_form target)
{
    bool narrow = texel_bytes == 1 && pxf_planes(target) * pxf_pixel_bytes(target) <= 4;
    return narrow ? 128 : texel_bytes <= 4 ? 64 : 32;
}

/*
 * One plane of one row of a band, with room for its skew. A band's rows start in different banks.
 */
PXF_CONSTANT int32_t pxf_band_row_bytes(pxf_surface_form target, int32_t pixels)
{
    return pxf_round_up(pixels * pxf_pixel_bytes(target) + 16, 32) | 32;
}

/* Shared memory holds each warp's band, the probes, and from here on the texels. */
PXF_CONSTANT int32_t pxf_texels_offset(pxf_surface_form target, int32_t pixels)
{
    return PXF_WARP_WARPS * PXF_BAND_ROWS * pxf_planes(target) *
               pxf_band_row_bytes(target, pixels) +
           PXF_PROBE_BYTES;
}

#endif
