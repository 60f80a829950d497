/* A step that reads a window around each pixel. */
#ifndef PXF_PLAN_STENCIL_H
#define PXF_PLAN_STENCIL_H

#include "plan/surface.h"

/*
 * The window of (x, y) is input(x + i - anchor[0], y + j - anchor[1]). By the step's kind, it
 * gives:
 *
 *   stencil         scale * the sum of weights[j][i] times those samples
 *   gradient        scale * the hypotenuse of a separable, square stencil's sum and its transpose's
 *   median          their median
 *   erode, dilate   the least or the most of those whose weight is not 0; with no weights, of all
 */
typedef struct pxf_stencil {
    int32_t size[2], anchor[2];
    bool separable; /* the weights are a row's, then a column's */
    bool all_ones;
    /* Whole weights, small enough that any order of summing bytes is exact in float as in int. */
    bool whole;
    bool keeps_edges;           /* of 3 by 3: the outermost rows and columns are the input's own */
    bool mirrored;              /* weights that are on the device are read backwards */
    pxf_operand weights, scale; /* no scale is 1 */
} pxf_stencil;

#endif
