/* The slot of the bilateral filter. */
#ifndef PXF_CPU_SLOTS_BILATERAL_H
#define PXF_CPU_SLOTS_BILATERAL_H

#include "plan/shared/forms.h"

#include <stddef.h>

enum {
    PXF_PLANE_UNIT = 32 /* floats; slots on rows of planes take a multiple of this many */
};

/* A row in planes of floats. Each address is that of the first plane. */
typedef struct pxf_bilateral {
    const float *middle;
    const float **taps;  /* all but the middle one */
    const float *powers; /* the part of each tap's power that comes from its place */
    int32_t tap_count, lanes;
    size_t plane_stride; /* in floats, for the result too */
    float level_factor;
    bool coarse; /* the samples are bytes, for which weights within 1e-4 will do */
} pxf_bilateral;

typedef struct pxf_bilateral_slots {
    void (*row)(float *out, const pxf_bilateral *filter, size_t count);
} pxf_bilateral_slots;

#endif
