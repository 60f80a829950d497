/* The slots of a JPEG round trip. They work on planes of bytes. */
#ifndef PXF_CPU_SLOTS_JPEG_H
#define PXF_CPU_SLOTS_JPEG_H

#include "plan/shared/forms.h"

#include <stddef.h>

enum {
    PXF_JPEG_UNIT = 128 /* every count is a multiple of this many columns */
};

struct pxf_jpeg_step;

/* Two rows of pixels. */
typedef struct pxf_jpeg_split {
    const uint8_t *rgb[2][3];
    uint8_t *luma[2], *chroma[2];
} pxf_jpeg_split;

/* One row. Chroma is read from the sample before the first, up to the one after the last. */
typedef struct pxf_jpeg_join {
    const uint8_t *luma;
    const uint8_t *chroma[2][2]; /* [the pixels' own row, or the next nearest][Cb or Cr] */
    bool repeats;                /* chroma across, in place of interpolating it */
    uint8_t *rgb[3];
} pxf_jpeg_join;

typedef struct pxf_jpeg_slots {
    void (*split)(const pxf_jpeg_split *rows, size_t count);
    /* Eight rows, in place. */
    void (*round_trip)(uint8_t *samples, size_t stride, const struct pxf_jpeg_step *steps,
                       size_t count);
    void (*join)(const pxf_jpeg_join *row, size_t count);
} pxf_jpeg_slots;

#endif
