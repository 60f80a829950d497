/* A step that reads each pixel from a computed position. */
#ifndef PXF_PLAN_WARP_H
#define PXF_PLAN_WARP_H

#include "plan/shared/cubic.h"
#include "plan/shared/warp.h"
#include "plan/surface.h"

/* If the step has numbers, they are a pxf_clip; then its result's frame is the whole of it. */
typedef struct pxf_warp {
    pxf_mapping mapping;
    pxf_filter filter; /* nearest rounds halves up; cubic is pxf_cubic_weights */
    pxf_cubic cubic;
    /* The mapping's struct, as if it were floats; or, on the device, the caller's matrices. */
    pxf_operand numbers;
    bool inverts;          /* those on the device go from the source to the result */
    pxf_surface tables[2]; /* of PXF_MAPPING_TABLE: x and y, each one lane of f32 */
} pxf_warp;

static inline const void *pxf_warp_numbers(const pxf_warp *warp, int32_t image)
{
    return pxf_operand_values(&warp->numbers, image);
}

#endif
