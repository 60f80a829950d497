/*
 * What the host and the kernel of a pass with no step agree on. A form with `aligned_rows` is for
 * images of one size, whose rows all start at aligned addresses and hold whole runs. For any
 * others, finding a run's place takes more instructions than a simple stage does.
 */
#ifndef PXF_GPU_FORMS_MAP_H
#define PXF_GPU_FORMS_MAP_H

#include "gpu/forms/parts.h"

enum {
    PXF_MAP_WARPS = 4,
    PXF_ROW_ALIGNMENT = 16, /* bytes: the widest access */
    PXF_RECIPROCAL_BITS = 31
};

/* Of aligned rows. */
typedef struct pxf_row_segments {
    uint32_t across;
    uint32_t reciprocal; /* times the number of a segment, and shifted down, gives its row */
} pxf_row_segments;

#endif
