/*
 * The slots of small square filters, which roll down an image. A call takes some rows and gives as
 * many, each of the window that ends with that row. What it has worked out from its last rows it
 * carries over to the next call, so each row of the image is read once, and in one loop.
 */
#ifndef PXF_CPU_SLOTS_ROLL_H
#define PXF_CPU_SLOTS_ROLL_H

#include "cpu/slots/sums.h"
#include "plan/shared/sample.h"

enum {
    PXF_ROLL_ROWS = 4,
    PXF_MAX_ROLL_SIDE = 7, /* a side is odd, and at least 3 */
    PXF_MAX_ROLLED_MEDIAN = 5,
    PXF_MAX_ROLL_TERMS = PXF_MAX_ROLL_SIDE * (PXF_MAX_ROLL_SIDE + 1) / 2,
    PXF_MIN_ROLL = 64,       /* the bytes of a row that a call must be asked for, at least */
    PXF_SMOOTH_FRACTION = 7, /* bits, of the words that smoothing works in */
    PXF_SMOOTH_BITS = 15     /* of its weights */
};

typedef enum pxf_roll_kind {
    PXF_ROLL_MEAN,  /* of bytes, to the nearest byte */
    PXF_ROLL_LEAST, /* of bytes, as is the next */
    PXF_ROLL_MOST,
    /*
     * A symmetric filter of unit gain on bytes, across and then down: the middle tap, plus what the
     * mean of each pair of taps differs from it by times the weight of both. That is
     * terms[k].pair[axis], from the outside in. These add up to 15/16 at most, so that rounding
     * never leaves a word negative. Its finish scales by 1.
     */
    PXF_ROLL_SMOOTH,
    PXF_ROLL_SMALL,  /* a PXF_SUM_SMALL with a scaled finish; each row's last pair ends in a zero */
    PXF_ROLL_FLOATS, /* a row's terms, then a column's, then the finish's scale; to floats */
    PXF_ROLL_FLOATS_U16, /* the same arithmetic, from and to these types */
    PXF_ROLL_FLOATS_F16,
    /* Medians keep their type. Floats are in IEEE 754's total order. */
    PXF_ROLL_MEDIAN_U8,
    PXF_ROLL_MEDIAN_U16,
    PXF_ROLL_MEDIAN_HALVES, /* f16 or bf16 */
    PXF_ROLL_MEDIAN_F32,
    PXF_ROLL_KINDS
} pxf_roll_kind;

/* clang-format off */
#define PXF_EACH_ROLL(f) \
    f(mean, PXF_ROLL_MEAN) f(least, PXF_ROLL_LEAST) f(most, PXF_ROLL_MOST) \
    f(smooth, PXF_ROLL_SMOOTH) f(small, PXF_ROLL_SMALL) \
    f(floats, PXF_ROLL_FLOATS) f(floats_u16, PXF_ROLL_FLOATS_U16) \
    f(floats_f16, PXF_ROLL_FLOATS_F16) f(median_u8, PXF_ROLL_MEDIAN_U8) \
    f(median_u16, PXF_ROLL_MEDIAN_U16) f(median_halves, PXF_ROLL_MEDIAN_HALVES) \
    f(median_f32, PXF_ROLL_MEDIAN_F32)
/* clang-format on */

typedef struct pxf_roll {
    const uint8_t *rows[PXF_ROLL_ROWS];
    uint8_t *outs[PXF_ROLL_ROWS];
    const uint8_t *ahead[2][PXF_ROLL_ROWS]; /* rows and outs to prefetch, in step with these */
    uint8_t *carry;                         /* aligned to a line; its form is the slot's own */
    int32_t side, spacing;                  /* the taps in a row are `spacing` bytes apart */
    pxf_finish finish;
    pxf_term terms[PXF_MAX_ROLL_TERMS];
} pxf_roll;

/* `size` is the bytes of each row that windows start at. Results before a full window are void. */
typedef void pxf_roll_slot(const pxf_roll *roll, size_t size);

PXF_INLINE bool pxf_roll_is_median(pxf_roll_kind kind)
{
    return kind >= PXF_ROLL_MEDIAN_U8;
}

PXF_INLINE bool pxf_roll_is_extreme(pxf_roll_kind kind)
{
    return kind == PXF_ROLL_LEAST || kind == PXF_ROLL_MOST;
}

PXF_INLINE bool pxf_roll_sums_floats(pxf_roll_kind kind)
{
    return kind >= PXF_ROLL_FLOATS && !pxf_roll_is_median(kind);
}

/* Of the rows that it takes; f16 stands for either type of halves. */
PXF_INLINE pxf_dtype pxf_roll_dtype(pxf_roll_kind kind)
{
    return kind == PXF_ROLL_FLOATS || kind == PXF_ROLL_MEDIAN_F32          ? PXF_F32
           : kind == PXF_ROLL_FLOATS_U16 || kind == PXF_ROLL_MEDIAN_U16    ? PXF_U16
           : kind == PXF_ROLL_FLOATS_F16 || kind == PXF_ROLL_MEDIAN_HALVES ? PXF_F16
                                                                           : PXF_U8;
}

/* The bytes that are carried for each byte of a row. */
PXF_INLINE int pxf_roll_depth(pxf_roll_kind kind, int side)
{
    return pxf_roll_is_median(kind)                               ? side
           : kind == PXF_ROLL_FLOATS || pxf_roll_is_extreme(kind) ? 1
                                                                  : 2;
}

PXF_INLINE size_t pxf_roll_carry_size(pxf_roll_kind kind, const pxf_roll *roll, size_t size)
{
    size_t row = size + PXF_MIN_ROLL + (size_t)roll->side * roll->spacing;
    return row * (roll->side - 1) * pxf_roll_depth(kind, roll->side);
}

#endif
