/* What the forms of all kernels are made of. */
#ifndef PXF_GPU_FORMS_PARTS_H
#define PXF_GPU_FORMS_PARTS_H

#include "plan/shared/forms.h"
#include "plan/shared/sample.h"

enum {
    PXF_WARP_SIZE = 32, /* on any GPU; see kernels/intrinsics.cuh */
    PXF_RUN_CELLS = 4   /* what one thread loads at a time */
};

/* A `column` below is an index into the table's directory; 0, the geometry's, means none. */

typedef struct pxf_surface_form {
    uint8_t column, dtype, arrangement, lanes;
    uint8_t aligned;  /* every sample to its own size */
    uint8_t far_rows; /* a row stride needs more than 32 bits */
} pxf_surface_form;

typedef struct pxf_operand_form {
    uint8_t column;
    uint8_t length; /* of a list; 1 for a number that all channels share; 0 for one per channel */
    uint8_t on_device, element;
} pxf_operand_form;

PXF_CONSTANT int32_t pxf_planes(pxf_surface_form surface)
{
    return surface.arrangement == PXF_PACKED ? 1 : surface.lanes;
}

/* The bytes of a pixel in one plane. */
PXF_CONSTANT int32_t pxf_pixel_bytes(pxf_surface_form surface)
{
    return PXF_SAMPLE_SIZE(surface.dtype) * (surface.arrangement == PXF_PACKED ? surface.lanes : 1);
}

PXF_CONSTANT int32_t pxf_round_up(int32_t value, int32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Shared memory in which a row of the target is put together, to be written in whole lines. */
PXF_CONSTANT int32_t pxf_row_buffer_bytes(pxf_surface_form target, int32_t pixels)
{
    return pxf_planes(target) * (pxf_round_up(pixels * pxf_pixel_bytes(target), 16) + 16);
}

/* Tiles of the input in shared memory are made of cells: a word of four bytes, or one float. */
PXF_CONSTANT int32_t pxf_cell_pixels(int arithmetic)
{
    return arithmetic == PXF_ARITHMETIC_FLOAT ? 1 : 4;
}

#endif
