/* The slots of Canny's first step. */
#ifndef PXF_CPU_SLOTS_CANNY_H
#define PXF_CPU_SLOTS_CANNY_H

#include "plan/shared/forms.h"

#include <stddef.h>

enum {
    PXF_STRETCH = 64 /* pixels; gradients are made for a multiple of this many */
};

/* A row of gradients is three planes of floats. */
enum {
    PXF_GRADIENT_STRENGTH,
    PXF_GRADIENT_DX,
    PXF_GRADIENT_DY,
    PXF_GRADIENT_PLANES
};

typedef struct pxf_sobel_rows {
    const float *rows[5]; /* of planes, from the first pixel's leftmost tap */
    int32_t variant, lanes;
    size_t plane_stride; /* in floats, for the gradients too */
} pxf_sobel_rows;

typedef struct pxf_gradient_rows {
    const float *rows[3]; /* strengths are read from the one before the first, to the one after */
    size_t plane_stride;
    float low, high;
    int32_t variant;
} pxf_gradient_rows;

typedef struct pxf_canny_slots {
    void (*gradients)(float *out, const pxf_sobel_rows *sobel, size_t count);
    /* Of PXF_STRETCH pixels from `first`: a bit for each ridge above `low`, and for each above
     * `high`. */
    void (*ridges)(uint64_t bits[2], const pxf_gradient_rows *gradients, size_t first);
} pxf_canny_slots;

#endif
