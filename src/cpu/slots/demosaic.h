/* The slots of demosaicing. */
#ifndef PXF_CPU_SLOTS_DEMOSAIC_H
#define PXF_CPU_SLOTS_DEMOSAIC_H

#include "plan/shared/forms.h"

#include <stddef.h>

enum {
    PXF_MOSAIC_UNIT = 64
};

/* Three rows, each from the sample before the first pixel's; and that pixel's place. */
typedef struct pxf_mosaic {
    const uint8_t *rows[3];
    const uint8_t *far_rows[2]; /* for the directed method, which also reads a sample further */
    int32_t pattern, x, y;
} pxf_mosaic;

/* To packed RGB of the rows' type, for a multiple of PXF_MOSAIC_UNIT pixels. */
typedef void pxf_demosaic_slot(uint8_t *out, const pxf_mosaic *mosaic, size_t count);

typedef struct pxf_demosaic_slots {
    pxf_demosaic_slot *bytes, *floats;
} pxf_demosaic_slots;

/* Replaces the greens that the slot for floats has made. Every processor runs this one. */
void pxf_direct_greens(uint8_t *out, const pxf_mosaic *mosaic, size_t count);

#endif
