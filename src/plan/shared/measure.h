/*
 * What a pass can measure. It first gathers a tally for each channel of each image: 64-bit words
 * that start at zero, and change only by integer additions and maxima, whose order is of no
 * account. The results are then worked out from the tallies.
 */
#ifndef PXF_PLAN_SHARED_MEASURE_H
#define PXF_PLAN_SHARED_MEASURE_H

#include "plan/shared/sample.h"

typedef enum pxf_measure_kind {
    PXF_MEASURE_NONE,
    /* For the caller, in the pass's target. */
    PXF_MEASURE_SUM,
    PXF_MEASURE_MEAN,
    PXF_MEASURE_STD,
    PXF_MEASURE_MIN,
    PXF_MEASURE_MAX,
    PXF_MEASURE_HISTOGRAM,
    /* For a later pass, as floats in scratch. */
    PXF_MEASURE_EQUALIZE, /* [channel][level], a lookup's tables */
    PXF_MEASURE_CONTRAST, /* [pxf_coefficient][channel], as are those below */
    PXF_MEASURE_STRETCH,
    PXF_MEASURE_STANDARDIZE,
    PXF_MEASURE_KINDS
} pxf_measure_kind;

/* The map v gain + offset, which is also (v + shift) gain. */
typedef enum pxf_coefficient {
    PXF_GAIN,
    PXF_OFFSET,
    PXF_SHIFT,
    PXF_COEFFICIENTS
} pxf_coefficient;

typedef enum pxf_tally_kind {
    PXF_TALLY_RANGE,   /* the largest complement of a key, and the largest key: see pxf_key_of */
    PXF_TALLY_SUM,     /* of the samples */
    PXF_TALLY_SQUARES, /* that sum, and then the sum of their squares */
    PXF_TALLY_COUNTS   /* one for each bin */
} pxf_tally_kind;

/* The part that a compiled kernel depends on. */
typedef struct pxf_measure_rule {
    uint8_t kind;
    uint8_t dtype;     /* of the samples. The executor rounds to u8, and stages to any other. */
    uint8_t together;  /* one result for all of the channels */
    uint8_t as_opencv; /* which table equalises */
} pxf_measure_rule;

typedef struct pxf_measure {
    pxf_measure_rule rule;
    uint8_t result_dtype;
    int32_t channels;          /* the first ones, which have a part in the result */
    int32_t bins;              /* also the width of a result in the target */
    float white;               /* what a stretch leads up to */
    double low, high, density; /* bins take the samples from low to high, `density` to a unit */
    uint64_t tallies, results; /* in scratch; addresses once the plan has its scratch */
    int64_t result_stride;     /* from image to image */
} pxf_measure;

PXF_CONSTANT bool pxf_measure_ends_chain(int kind)
{
    return kind != PXF_MEASURE_NONE && kind <= PXF_MEASURE_HISTOGRAM;
}

PXF_CONSTANT pxf_tally_kind pxf_tally_for(int kind)
{
    switch (kind) {
    case PXF_MEASURE_MIN:
    case PXF_MEASURE_MAX:
    case PXF_MEASURE_STRETCH:
        return PXF_TALLY_RANGE;
    case PXF_MEASURE_STD:
    case PXF_MEASURE_STANDARDIZE:
        return PXF_TALLY_SQUARES;
    case PXF_MEASURE_HISTOGRAM:
    case PXF_MEASURE_EQUALIZE:
        return PXF_TALLY_COUNTS;
    default:
        return PXF_TALLY_SUM;
    }
}

/*
 * A sum of integers is one word. Floats are added in doubles, in an order that the image's size
 * alone decides, and those partial sums go into a fixed-point number that spans every float and
 * its square. Its digits have 32 bits, and a word each, so that no carry is ever passed on.
 */
enum {
    PXF_DIGIT_BITS = 32,
    PXF_DIGITS = 22,
    PXF_LOWEST_DIGIT = -352, /* its power of two */
    PXF_PLUS_INFINITIES = PXF_DIGITS,
    PXF_MINUS_INFINITIES, /* a NaN counts as one of each */
    PXF_FLOAT_SUM_WORDS
};

PXF_INLINE int32_t pxf_sum_words(int dtype)
{
    return pxf_is_integer(dtype) ? 1 : PXF_FLOAT_SUM_WORDS;
}

/* Of one channel. The last is the executor's own. */
PXF_INLINE int32_t pxf_tally_words(const pxf_measure *m)
{
    pxf_tally_kind kind = pxf_tally_for(m->rule.kind);
    if (kind == PXF_TALLY_COUNTS)
        return m->bins + 1;
    if (kind == PXF_TALLY_RANGE)
        return 2 + 1;
    return (kind == PXF_TALLY_SQUARES ? 2 : 1) * pxf_sum_words(m->rule.dtype) + 1;
}

/* Keys are in the order of their floats, with -0 below 0 and the NaNs beyond the infinities. */
PXF_INLINE uint32_t pxf_key_of(float value)
{
    uint32_t bits = pxf_float_to_bits(value);
    return bits ^ ((uint32_t)((int32_t)bits >> 31) | 0x80000000U);
}

PXF_INLINE float pxf_float_of_key(uint32_t key)
{
    return pxf_bits_to_float(key >> 31 ? key ^ 0x80000000U : ~key);
}

/* `bins` for a sample that is in none. */
PXF_INLINE int32_t pxf_bin_of(const pxf_measure *m, float sample)
{
    double value = sample;
    if (!(value >= m->low && value <= m->high))
        return m->bins;
    return pxf_min((int32_t)((value - m->low) * m->density), m->bins - 1);
}

#endif
