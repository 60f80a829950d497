/* Memory for the length of one call. A small call never leaves the arena's own buffer. */
#ifndef PXF_CORE_ARENA_H
#define PXF_CORE_ARENA_H

#include "core/error.h"

typedef struct pxf_arena {
    char *next, *end;
    struct pxf_arena_block *blocks;
    _Alignas(max_align_t) char buffer[8192];
} pxf_arena;

void pxf_arena_init(pxf_arena *arena);
void pxf_arena_release(pxf_arena *arena);

/* Zeroed memory; or null, with the message set. */
void *pxf_arena_take(pxf_arena *arena, size_t count, size_t size);

/* Points `pointer` at `count` zeroed elements, or returns from the caller. */
#define PXF_TAKE(arena, pointer, count)                                        \
    do {                                                                       \
        (pointer) = pxf_arena_take(arena, (size_t)(count), sizeof *(pointer)); \
        if (!(pointer))                                                        \
            return PXF_ERROR_MEMORY;                                           \
    } while (0)

#endif
