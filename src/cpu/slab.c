#include "cpu/slab.h"

#include <stdlib.h>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

/* One huge image should not leave every thread holding its buffers. */
enum {
    MAX_KEPT = 4 << 20
};

static void *spill(pxf_slab *slab, size_t size)
{
    void **piece = aligned_alloc(PXF_CACHE_LINE, PXF_CACHE_LINE + size);
    if (!piece) {
        slab->exhausted = true;
        return NULL;
    }
    *piece = slab->spills;
    slab->spills = piece;
    return (char *)piece + PXF_CACHE_LINE;
}

void *pxf_slab_take(pxf_slab *slab, size_t size)
{
    size_t offset = slab->taken;
    size_t rounded = pxf_whole_lines(size + 1);
    slab->taken += rounded;
    if (slab->taken > slab->capacity)
        return spill(slab, rounded);
    ASAN_UNPOISON_MEMORY_REGION(slab->memory + offset, size);
    return slab->memory + offset;
}

static void free_spills(pxf_slab *slab)
{
    while (slab->spills) {
        void **piece = slab->spills;
        slab->spills = *piece;
        free(piece);
    }
}

void pxf_slab_reset(pxf_slab *slab)
{
    free_spills(slab);
    if (slab->taken > slab->capacity && slab->taken <= MAX_KEPT) {
        free(slab->memory);
        slab->memory = aligned_alloc(PXF_CACHE_LINE, slab->taken);
        slab->capacity = slab->memory ? slab->taken : 0;
    }
    ASAN_POISON_MEMORY_REGION(slab->memory, slab->capacity);
    slab->taken = 0;
    slab->exhausted = false;
}

void pxf_slab_free(pxf_slab *slab)
{
    free_spills(slab);
    free(slab->memory);
    *slab = (pxf_slab){0};
}
