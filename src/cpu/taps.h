/* What a resize's tables are made from: each axis's weights, in doubles and then as terms. */
#ifndef PXF_CPU_TAPS_H
#define PXF_CPU_TAPS_H

#include "cpu/tables.h"

/* One axis's weights, with no zeros at either end of an output's taps. */
typedef struct pxf_axis_taps {
    int32_t size, stride, max_count;
    int32_t *firsts, *counts;
    double *weights; /* [output][stride] */
    double largest;
    bool pairs; /* OpenCV's have two weights even where both are for one sample */
} pxf_axis_taps;

/* Those that take a slab fail only for lack of memory. */
bool pxf_taps_find(pxf_axis_taps *taps, const pxf_table_key *key, int axis, pxf_slab *slab);

pxf_sum_kind pxf_taps_sum_kind(const pxf_axis_taps *taps, pxf_arithmetic arithmetic,
                               bool comes_first);
/* The bits of the weights' fraction. */
int32_t pxf_taps_bits(const pxf_axis_taps *taps, pxf_arithmetic arithmetic, pxf_sum_kind kind);
/* The terms of all outputs, `stride` apart. */
pxf_term *pxf_taps_terms(const pxf_axis_taps *taps, pxf_sum_kind kind, int32_t bits, int32_t stride,
                         pxf_slab *slab);

bool pxf_make_across_table(pxf_tables *tables, const pxf_axis_taps *taps, pxf_slab *slab,
                           pxf_slab *temporary);

static inline int32_t pxf_least_of(const int32_t *values, int32_t count)
{
    int32_t least = values[0];
    for (int32_t i = 1; i < count; i++)
        least = pxf_min(least, values[i]);
    return least;
}

#endif
