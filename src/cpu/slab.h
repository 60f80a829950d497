/* Memory that is taken piece by piece and given back at once. Once warm, it never calls malloc. */
#ifndef PXF_CPU_SLAB_H
#define PXF_CPU_SLAB_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PXF_CACHE_LINE = 64
};

/* All zeros is an empty slab. */
typedef struct pxf_slab {
    char *memory;
    size_t capacity;
    size_t taken;   /* beyond the capacity when there are spills */
    void *spills;   /* pieces that did not fit, in a list */
    bool exhausted; /* a piece was refused, so one check can follow several requests */
} pxf_slab;

/* Aligned to a cache line; null if memory has run out. */
void *pxf_slab_take(pxf_slab *slab, size_t size);
/* Gives every piece back, and grows so that the same requests would fit. */
void pxf_slab_reset(pxf_slab *slab);
void pxf_slab_free(pxf_slab *slab);

static inline size_t pxf_whole_lines(size_t size)
{
    return (size + PXF_CACHE_LINE - 1) / PXF_CACHE_LINE * PXF_CACHE_LINE;
}

#endif
