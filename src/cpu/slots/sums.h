/* What the slots of weighted sums take. */
#ifndef PXF_CPU_SLOTS_SUMS_H
#define PXF_CPU_SLOTS_SUMS_H

#include "plan/shared/dialect.h"

#include <stddef.h>

/* A weighted sum's samples and weights. A weight in two parts has its low bits in the first. */
typedef enum pxf_sum_kind {
    PXF_SUM_BYTES,  /* u8 by i16 */
    PXF_SUM_WORDS,  /* i16 by i16 */
    PXF_SUM_PILLOW, /* u8 by two i16, PXF_PILLOW_SHIFT bits apart */
    PXF_SUM_FLOATS,
    /* Twice as many to a vector, in 16 bits. No pair of products may leave an i16. */
    PXF_SUM_SPLIT, /* u8 by two i8, PXF_SPLIT_SHIFT bits apart; each part's sum fits an i16 */
    PXF_SUM_SMALL, /* u8 by i8; the sum plus the finish's bias fits a u16. It has no sweep. */
    PXF_SUM_KINDS
} pxf_sum_kind;

enum {
    PXF_PILLOW_SHIFT = 11,
    PXF_SPLIT_SHIFT = 7,
    PXF_FRACTION_BITS = 6 /* of the words between a fixed-point filter's two directions */
};

/* Integer sums take their taps two at a time, as the multiply-and-add instructions do. */
typedef union pxf_term {
    int16_t pair[2];
    int8_t small[4]; /* a pair, twice */
    float real;
} pxf_term;

typedef enum pxf_finish_kind {
    PXF_SCALE_TO_FLOAT, /* (float)sum * scale */
    PXF_SCALE_TO_BYTE,  /* that float, as pxf_encode stores it; it is below 2^31 for integer sums */
    /*
     * (sum + bias) >> shift, saturated. For sums of bytes; for split ones, which have no other and
     * round off their low part; and for small ones that fit an i16 as they are.
     */
    PXF_SHIFT_TO_WORD,
    PXF_SHIFT_TO_BYTE /* likewise, for Pillow's sums, which have no other */
} pxf_finish_kind;

typedef struct pxf_finish {
    pxf_finish_kind kind;
    float scale;
    int32_t bias, shift;
} pxf_finish;

/* out[i] = sum of weight[k] * rows[k][i], over one whole term or more. */
typedef struct pxf_fir {
    const uint8_t **rows;
    const pxf_term *terms;
    int32_t taps;
    pxf_finish finish;
    const uint8_t *ahead; /* as many samples that will be wanted next, to prefetch; or null */
} pxf_fir;

typedef void pxf_fir_slot(void *out, const pxf_fir *fir, size_t count);

#endif
