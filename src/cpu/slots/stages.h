/* The slots that run any stage. */
#ifndef PXF_CPU_SLOTS_STAGES_H
#define PXF_CPU_SLOTS_STAGES_H

#include "plan/shared/effects.h"
#include "plan/shared/sample.h"

#include <stddef.h>

/* A sample stage on one lane. */
typedef struct pxf_map {
    int kind, dtype, variant;
    float a, b;
    const void *second; /* or null */
    const float *table;
} pxf_map;

/* An effect along a row: the first pixel is at (x, y), and each next one is `step` further. */
typedef struct pxf_effect_run {
    pxf_stage_form form;
    pxf_effect effect;
    int32_t x, y, step;
    const uint8_t *const *second; /* planes of floats, if the form has a second image */
} pxf_effect_run;

/* A function of a byte v in two pieces: (v & keep[k]) ^ flip[k], where k is whether v >= split. */
typedef struct pxf_byte_rule {
    uint8_t split, keep[2], flip[2];
} pxf_byte_rule;

typedef struct pxf_stage_slots {
    /* On floats. `out` may be `in`. A mix writes the lanes that its stage changes. */
    void (*map)(void *out, const void *in, const pxf_map *map, size_t count);
    void (*mix)(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count);
    void (*effect)(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                   size_t count);
    /* A blend or a function, from two runs of bytes to a third. */
    void (*combine_bytes)(uint8_t *out, const uint8_t *in, const pxf_map *map, size_t count);
    void (*rule_bytes)(uint8_t *out, const uint8_t *in, pxf_byte_rule rule, size_t count);
    /* On `count` packed bytes: `numbers` has each lane's a, then each one's b. No result reaches
     * 2^31. */
    void (*affine_pixels)(uint8_t *out, const uint8_t *in, int lanes, const float *numbers,
                          size_t count);
    /* Forwards, prefetching what lies `ahead` bytes further on. */
    void (*copy_bytes)(uint8_t *out, const uint8_t *in, ptrdiff_t ahead, size_t count);
} pxf_stage_slots;

/* The lanes that a matrix, a colour function or an alpha stage changes. */
PXF_INLINE int pxf_mixed_lanes(pxf_stage_form form)
{
    return form.kind == PXF_STAGE_COLOR    ? 3
           : form.kind == PXF_STAGE_MATRIX ? form.rows
                                           : form.lanes - 1;
}

#endif
