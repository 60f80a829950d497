/* The slots of morphology and of gradients. */
#ifndef PXF_CPU_SLOTS_DETAIL_H
#define PXF_CPU_SLOTS_DETAIL_H

#include "plan/shared/sample.h"

#include <stddef.h>

typedef struct pxf_comparison {
    const uint8_t **rows;
    int32_t taps;
    pxf_dtype dtype;      /* u8, u16, i16 or f32 */
    bool most;            /* or else the least */
    const uint8_t *ahead; /* as many bytes that will be wanted next, to prefetch */
} pxf_comparison;

typedef struct pxf_detail_slots {
    /*
     * Of `size` bytes, not in place. Where floats are equal or unordered, the later row's stands.
     */
    void (*extreme)(uint8_t *out, const pxf_comparison *of, size_t size);
    /* scale * sqrt(fma(x, x, y * y)) from floats, as `dtype`: f32, or u8. */
    void (*hypotenuse)(uint8_t *out, pxf_dtype dtype, const uint8_t *x, const uint8_t *y,
                       float scale, size_t count);
} pxf_detail_slots;

#endif
