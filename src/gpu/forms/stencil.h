/* The form and the tiles of the kernels that filter. */
#ifndef PXF_GPU_FORMS_STENCIL_H
#define PXF_GPU_FORMS_STENCIL_H

#include "gpu/forms/parts.h"

enum {
    PXF_STENCIL_WARPS = 4
};

/* How the stencil kernel combines its window. */
typedef enum pxf_stencil_method {
    PXF_STENCIL_FLOATS,
    PXF_STENCIL_SEPARABLE,
    PXF_STENCIL_BYTE_WEIGHTS, /* each row's weights are signed bytes, padded to whole words */
    PXF_STENCIL_RUNNING_BOX,
    PXF_STENCIL_MEDIAN3
} pxf_stencil_method;

typedef struct pxf_stencil_form {
    uint8_t method, size[2], anchor[2]; /* the sizes are 0 unless fixed */
    uint8_t weights_column;
    pxf_operand_form scale;
} pxf_stencil_form;

/* The stencil kernel's tile has whole runs to the left and to the right of its outputs. */
PXF_CONSTANT int32_t pxf_stencil_margin(int arithmetic, int32_t reach)
{
    return pxf_round_up(reach, PXF_RUN_CELLS * pxf_cell_pixels(arithmetic));
}

PXF_CONSTANT int32_t pxf_stencil_row_words(int arithmetic, int32_t lanes, int32_t run,
                                           int32_t width, int32_t anchor)
{
    int32_t pixels = pxf_stencil_margin(arithmetic, anchor) + run * PXF_WARP_SIZE +
                     pxf_stencil_margin(arithmetic, width - 1 - anchor);
    return pixels / pxf_cell_pixels(arithmetic) * lanes + 4; /* a window may end in one more word */
}

#endif
