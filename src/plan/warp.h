/* A step that reads each pixel from a computed position. */
#ifndef PXF_PLAN_WARP_H
#define PXF_PLAN_WARP_H

#include "plan/shared/warp.h"
#include "plan/surface.h"

typedef struct pxf_warp {
    pxf_filter filter;               /* nearest rounds halves up; cubic is pxf_cubic_weights */
    const pxf_warp_matrix *matrices; /* one for each of the pass's geometries */
    pxf_operand device_matrices;     /* in their place, as the caller gave them */
    bool invert_device_matrices;
} pxf_warp;

#endif
