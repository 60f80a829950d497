/* The form and the tiles of the kernel that measures. */
#ifndef PXF_GPU_FORMS_MEASURE_H
#define PXF_GPU_FORMS_MEASURE_H

#include "gpu/forms/parts.h"
#include "plan/shared/measure.h"

enum {
    PXF_MEASURE_WARPS = 8,
    PXF_MEASURE_WIDTH = 4096,   /* of a tile. A narrower image's are taller by as much. */
    PXF_SHARED_COUNTERS = 8192, /* in a block; more bins are counted in the tallies themselves */
    PXF_MEASURE_PARTS_BYTES = 2 * PXF_MEASURE_WARPS * PXF_WARP_SIZE * 8 /* for each lane */
};

typedef struct pxf_measure_form {
    pxf_measure_rule rule;
    uint8_t column, many_bins;
    pxf_surface_form target; /* of which only the column and the lanes count */
    pxf_operand_form factor;
} pxf_measure_form;

#endif
