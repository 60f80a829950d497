/* The slots of passes that measure. */
#ifndef PXF_CPU_SLOTS_MEASURE_H
#define PXF_CPU_SLOTS_MEASURE_H

#include "plan/shared/measure.h"

#include <stddef.h>

enum {
    /* Pixels in a stretch and in one of its rows, so that no sum overflows. */
    PXF_MOST_MEASURED = 1 << 15,
    PXF_MOST_SUMMED_BYTES = 1 << 21, /* in place of that, for a plain sum of u8 */
    PXF_MOST_MEASURED_ACROSS = 1 << 13,
    PXF_PARTIAL_SUMS = 8
};

/* Rows of `count` packed pixels, of an integer type or of f32. */
typedef struct pxf_stretch {
    const uint8_t *pixels;
    size_t count, rows;
    ptrdiff_t row_stride;
    int lanes;
    pxf_dtype dtype;
} pxf_stretch;

typedef struct pxf_measure_slots {
    /*
     * Finds a range's or a sum's two quantities for each lane, as pxf_tally_part takes them; for a
     * plain sum the second is 0. Of floats, pixel i of each row goes to partial sum i %
     * PXF_PARTIAL_SUMS, and pxf_add_partial_sums adds those.
     */
    void (*gather)(double (*parts)[2], pxf_tally_kind kind, const pxf_stretch *stretch);
    /* pxf_bin_of each float. */
    void (*bin)(void *bins, const void *floats, const pxf_measure *measure, size_t count);
} pxf_measure_slots;

PXF_INLINE double pxf_add_partial_sums(const double s[PXF_PARTIAL_SUMS])
{
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

#endif
