/* The form of the kernel that writes 4:2:0. */
#ifndef PXF_GPU_FORMS_SUBSAMPLE_H
#define PXF_GPU_FORMS_SUBSAMPLE_H

#include "gpu/forms/parts.h"
#include "plan/shared/subsample.h"

enum {
    PXF_SUBSAMPLE_WARPS = 4
};

typedef struct pxf_subsample_form {
    pxf_subsample_rule rule;
    pxf_operand_form matrix;
} pxf_subsample_form;

/* Shared memory in which a warp puts together a row of one plane that is not aligned. */
PXF_CONSTANT int32_t pxf_subsample_buffer_bytes(pxf_surface_form target, int32_t run)
{
    return run * PXF_WARP_SIZE * PXF_SAMPLE_SIZE(target.dtype) + 16;
}

#endif
