/* The form and the tiles of the kernels that measure. */
#ifndef PXF_GPU_FORMS_MEASURE_H
#define PXF_GPU_FORMS_MEASURE_H

#include "gpu/forms/parts.h"

enum {
    PXF_HISTOGRAM_WARPS = 8,
    PXF_HISTOGRAM_WIDTH = 256
};

typedef struct pxf_measure_form {
    uint8_t tables_column;
} pxf_measure_form;

#endif
