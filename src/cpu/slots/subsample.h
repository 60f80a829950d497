/* The slots that make 4:2:0. */
#ifndef PXF_CPU_SLOTS_SUBSAMPLE_H
#define PXF_CPU_SLOTS_SUBSAMPLE_H

#include "plan/shared/sample.h"
#include "plan/shared/subsample.h"

#include <stddef.h>

enum {
    PXF_COLUMN_SLACK = 64 /* floats on either side of the columns' chroma that a slot may touch */
};

/* Some columns of a pair of rows of floats. */
typedef struct pxf_row_pair {
    const uint8_t
        *pixels[3]; /* packed: the row above, which only some sitings read, and the pair */
    int32_t lanes;
    pxf_dtype result; /* u8 or u16 */
    pxf_subsample_rule rule;
    const float *matrix;
    float *columns[2]; /* each column's share of U and of V */
} pxf_row_pair;

/* A whole pair of rows, from bytes to bytes in 16-bit arithmetic. */
typedef struct pxf_byte_rows {
    const uint8_t *pixels[3]; /* as above */
    uint8_t *luma[2];
    uint8_t *chroma[2]; /* the second is null where they are interleaved */
    int32_t lanes;
    pxf_siting siting;
    /* By row, of the column before a pair and the pair. They add up to -128, which fits a byte. */
    int8_t taps[3][3];
    uint16_t luma_factors[3], luma_offset; /* with 16 and 8 bits of fraction */
    int16_t chroma_factors[2][3];          /* negated, with 15 */
} pxf_byte_rows;

enum {
    PXF_CHROMA_BITS = 7, /* of the fraction of a byte's chroma, before it is rounded */
    PXF_CHROMA_OFFSET = (2 * 128 + 1) << (PXF_CHROMA_BITS - 1)
};

typedef struct pxf_subsample_slots {
    /* Writes the luma of both rows, and the columns. */
    void (*down)(uint8_t *const luma[2], const pxf_row_pair *pair, size_t count);
    /* Writes U and V, interleaved, from an even `count` of columns and the one before them. */
    void (*across)(uint8_t *chroma, const pxf_row_pair *pair, size_t count);
    void (*bytes)(const pxf_byte_rows *rows, size_t width);
} pxf_subsample_slots;

/* Of the row above and the pair, the first that is read. */
PXF_INLINE int pxf_first_row_read(int siting)
{
    return !pxf_chroma_reaches_back(siting, PXF_Y);
}

#endif
