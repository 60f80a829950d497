/* A step that reads a window around each pixel. */
#ifndef PXF_PLAN_STENCIL_H
#define PXF_PLAN_STENCIL_H

#include "plan/surface.h"

/* result(x, y) = scale * sum of weights[j][i] * input(x + i - anchor[0], y + j - anchor[1]) */
typedef struct pxf_stencil {
    int32_t size[2], anchor[2];
    bool separable; /* the weights are a row's, then a column's */
    bool all_ones;
    /* Whole weights, small enough that any order of summing bytes is exact in float as in int. */
    bool whole;
    pxf_operand weights, scale;
} pxf_stencil;

#endif
