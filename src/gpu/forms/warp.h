/* The form and the tiles of the kernel that warps. */
#ifndef PXF_GPU_FORMS_WARP_H
#define PXF_GPU_FORMS_WARP_H

#include "gpu/forms/parts.h"

enum {
    PXF_GATHER_WARPS = 8,
    PXF_GATHER_WIDTH = 128,
    PXF_GATHER_ROWS = 16
};

typedef struct pxf_warp_form {
    uint8_t filter, invert_matrices;
    pxf_operand_form matrices;
} pxf_warp_form;

#endif
