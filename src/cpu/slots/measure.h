/* The slots of passes that measure. */
#ifndef PXF_CPU_SLOTS_MEASURE_H
#define PXF_CPU_SLOTS_MEASURE_H

#include "plan/shared/measure.h"

#include <stddef.h>

enum {
    PXF_MOST_MEASURED_BYTES = 1 << 15, /* pixels in a call, so that 32 bits hold any sum */
    PXF_PARTIAL_SUMS = 8
};

/*
 * Finds a tally's two quantities for each lane of some packed pixels, as pxf_tally_part takes them;
 * for a plain sum the second is 0. Of floats, pixel i goes to partial sum i % PXF_PARTIAL_SUMS, and
 * pxf_add_partial_sums adds those.
 */
typedef void pxf_measure_slot(double (*parts)[2], const uint8_t *pixels, int lanes, size_t count);

typedef struct pxf_measure_slots {
    pxf_measure_slot *bytes[PXF_TALLY_COUNTS], *floats[PXF_TALLY_COUNTS]; /* by pxf_tally_kind */
} pxf_measure_slots;

PXF_INLINE double pxf_add_partial_sums(const double s[PXF_PARTIAL_SUMS])
{
    return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
}

/* For making a slot of each kind from `measure(kind, dtype, ...)`, and filling the table. */
#define PXF_EACH_MEASURE_SLOT(f)                                            \
    f(bytes, PXF_U8, RANGE) f(bytes, PXF_U8, SUM) f(bytes, PXF_U8, SQUARES) \
        f(floats, PXF_F32, RANGE) f(floats, PXF_F32, SUM) f(floats, PXF_F32, SQUARES)
#define PXF_DEFINE_MEASURE_SLOT(samples, dtype, kind)                                 \
    static void samples##_##kind(double(*parts)[2], const uint8_t *pixels, int lanes, \
                                 size_t count)                                        \
    {                                                                                 \
        measure(PXF_TALLY_##kind, dtype, parts, pixels, lanes, count);                \
    }
#define PXF_SET_MEASURE_SLOT(samples, dtype, kind) \
    slots->measure.samples[PXF_TALLY_##kind] = samples##_##kind;

#endif
