/* The form and the tiles of the kernels that filter. */
#ifndef PXF_GPU_FORMS_STENCIL_H
#define PXF_GPU_FORMS_STENCIL_H

#include "gpu/forms/parts.h"

/* How the stencil kernel combines its window. */
typedef enum pxf_stencil_method {
    PXF_STENCIL_FLOATS,
    PXF_STENCIL_BYTE_WEIGHTS, /* each row's weights are signed bytes, padded to whole words */
    PXF_STENCIL_SEPARABLE,
    PXF_STENCIL_GRADIENT,
    PXF_STENCIL_RUNNING_BOX,
    PXF_STENCIL_MEDIAN3,
    PXF_STENCIL_MERGED_MEDIAN,
    PXF_STENCIL_RECTANGLE_EXTREME,
    PXF_STENCIL_TALL_EXTREME, /* its height is read at run time, and is 1 in the form */
    PXF_STENCIL_ELEMENT_EXTREME
} pxf_stencil_method;

PXF_CONSTANT bool pxf_stencil_compares(int method)
{
    return method >= PXF_STENCIL_MEDIAN3;
}

typedef struct pxf_stencil_form {
    /* For the stencil kernel alone. */
    uint8_t method, size[2], anchor_x, keeps_edges;
    uint8_t band; /* the rows that are loaded and stored together */

    uint8_t weights_column;
    pxf_operand_form device_weights; /* in its place */
    uint8_t mirrored;
    pxf_operand_form scale;
} pxf_stencil_form;

/* The stencil kernel's shared memory: a band of row buffers, a ring of input, and held items or
 * the weights from the device. */
typedef struct pxf_stencil_layout {
    int32_t margin; /* pixels to the left of the outputs; both margins are whole runs */
    int32_t row_runs, row_words, ring_rows;
    int32_t ring_offset, held_offset; /* in bytes */
} pxf_stencil_layout;

/* How far above the newest row a method looks. */
PXF_CONSTANT int32_t pxf_stencil_history(pxf_stencil_form form)
{
    return form.method == PXF_STENCIL_RUNNING_BOX     ? form.size[PXF_Y]
           : form.method == PXF_STENCIL_MERGED_MEDIAN ? form.size[PXF_Y] - 1
                                                      : form.keeps_edges;
}

PXF_CONSTANT pxf_stencil_layout pxf_lay_out_stencil(pxf_stencil_form form, int arithmetic,
                                                    int32_t lanes, int32_t run,
                                                    pxf_surface_form target)
{
    int32_t run_pixels = PXF_RUN_CELLS * pxf_cell_pixels(arithmetic);
    pxf_stencil_layout at = {pxf_round_up(form.anchor_x, run_pixels), 0, 0, 0, 0, 0};
    int32_t right = pxf_round_up(form.size[PXF_X] - 1 - form.anchor_x, run_pixels);
    at.row_runs = (at.margin + run * PXF_WARP_SIZE + right) / run_pixels;
    at.row_words = at.row_runs * PXF_RUN_CELLS * lanes;
    at.ring_rows = form.band + pxf_round_up(pxf_stencil_history(form), form.band);
    at.ring_offset = form.band * pxf_row_buffer_bytes(target, run * PXF_WARP_SIZE);
    at.held_offset = at.ring_offset + 4 * at.row_words * at.ring_rows;
    return at;
}

#endif
