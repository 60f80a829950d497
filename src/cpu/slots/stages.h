/* The slots that run any stage. */
#ifndef PXF_CPU_SLOTS_STAGES_H
#define PXF_CPU_SLOTS_STAGES_H

#include "plan/shared/forms.h"
#include "plan/shared/sample.h"

#include <stddef.h>

/* A sample stage on one lane. */
typedef struct pxf_map {
    int kind, dtype;
    float a, b;
    const void *second;
    const float *table;
} pxf_map;

typedef struct pxf_stage_slots {
    /* Stages, on floats. `out` may be `in`. A mix writes the lanes that its stage changes. */
    void (*map)(void *out, const void *in, const pxf_map *map, size_t count);
    void (*mix)(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count);
} pxf_stage_slots;

/* The lanes that a matrix or an alpha stage changes. */
PXF_INLINE int pxf_mixed_lanes(pxf_stage_form form)
{
    return form.kind == PXF_STAGE_MATRIX ? form.rows : form.lanes - 1;
}

#endif
