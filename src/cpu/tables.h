/* A resize's taps in the forms that the slots read, and a thread's cache of the latest ones. */
#ifndef PXF_CPU_TABLES_H
#define PXF_CPU_TABLES_H

#include "cpu/front.h"
#include "plan/shared/resample.h"

enum {
    /* With more taps than this, 16-bit weights could be off by a sixteenth of a level. */
    PXF_MAX_FIXED_TAPS = 96,
    PXF_CACHED_TABLES = 4
};

/* All that a resize's tables depend on. Keys are compared as bytes. */
typedef struct pxf_table_key {
    pxf_resample_box box;
    pxf_resample_rule rule;
    uint8_t arithmetic, lanes;
    uint8_t pixel_size; /* for the nearest filter */
    uint8_t can_skip_columns, sweeps_wide;
    uint8_t zero;
    int32_t in[2], out[2];
    int32_t left, right; /* the result's columns that are wanted */
} pxf_table_key;

_Static_assert(sizeof(pxf_table_key) ==
                   sizeof(pxf_resample_box) + sizeof(pxf_resample_rule) + 6 + 6 * sizeof(int32_t),
               "a key has no padding");

/* Result row y is the sum of counts[y] input rows from firsts[y], by terms[y * stride]. */
typedef struct pxf_down_table {
    pxf_sum_kind kind;
    int32_t *firsts, *counts;
    pxf_term *terms;
    int32_t stride, max_count;
    int32_t bits; /* of the weights' fraction */
} pxf_down_table;

typedef struct pxf_across_table {
    pxf_sum_kind kind;
    pxf_sweep sweep; /* all but its finish */
    int32_t bits;
    size_t reach; /* the bytes of a row that the windows read, which go beyond its pixels */
    /* The first windows stay inside the pixels; the others read nothing before `tail`. */
    int32_t inner_windows;
    size_t tail;
} pxf_across_table;

typedef struct pxf_tables {
    pxf_table_key key;
    pxf_arithmetic arithmetic; /* the key's, or float where fixed point cannot serve */
    bool down_first;
    bool only_down;      /* each column of floats is the input's, so there is nothing to sweep */
    int32_t left, right; /* the input's columns that are read; offsets count from `left` */
    pxf_columns picked;  /* if there are any, the input has only these */
    pxf_down_table down;
    pxf_across_table across;
    /* The nearest filter has down.firsts and these. The windows, if any, make a row's start. */
    int32_t *columns;
    pxf_pick pick;
    int32_t picked_pixels;
} pxf_tables;

/* All zeros is an empty cache. */
typedef struct pxf_table_cache {
    pxf_tables tables[PXF_CACHED_TABLES];
    pxf_slab slabs[PXF_CACHED_TABLES];
    int32_t oldest;
} pxf_table_cache;

pxf_table_key pxf_table_key_of(const pxf_unit *unit, int32_t left, int32_t right);

/* Valid until the next call with this cache; null if memory has run out. */
const pxf_tables *pxf_tables_for(pxf_table_cache *cache, const pxf_table_key *key,
                                 pxf_slab *temporary);
void pxf_table_cache_free(pxf_table_cache *cache);

/* The most bits of fraction, up to 16, at which a weight of this size fits a word. */
int32_t pxf_weight_bits(double largest);

/* Rounds the running total rather than each weight, so that the sum is kept and errors cancel. */
static inline int32_t pxf_next_fixed_weight(double weight, int32_t bits, double *total,
                                            int32_t *fixed_total)
{
    int32_t before = *fixed_total;
    *total += weight * (1 << bits);
    *fixed_total = (int32_t)(*total + (*total < 0 ? -0.5 : 0.5));
    return *fixed_total - before;
}

#endif
