/* The step that turns red, green and blue into 4:2:0. It ends its plan, with no stages after it. */
#ifndef PXF_PLAN_SUBSAMPLE_H
#define PXF_PLAN_SUBSAMPLE_H

#include "plan/shared/subsample.h"
#include "plan/surface.h"

/*
 * The input has 3 lanes, or 4 of which the last is ignored. Luma is the matrix's first row at each
 * pixel. Chroma is its other rows at each column's pxf_chroma_sum down, and then that sum across.
 * The input's edges repeat.
 */
typedef struct pxf_subsample {
    pxf_subsample_rule rule;
    pxf_arrangement arrangement; /* of the target, which is u8 or u16 */
    pxf_operand matrix;          /* as a matrix stage's, for all images */
} pxf_subsample;

#endif
