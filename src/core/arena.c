#include "core/arena.h"

#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = _Alignof(max_align_t),
    LEAST_BLOCK = 32768
};

struct pxf_arena_block {
    struct pxf_arena_block *next;
    _Alignas(max_align_t) char bytes[];
};

void pxf_arena_init(pxf_arena *arena)
{
    arena->next = arena->buffer;
    arena->end = arena->buffer + sizeof arena->buffer;
    arena->blocks = NULL;
}

void pxf_arena_release(pxf_arena *arena)
{
    while (arena->blocks) {
        struct pxf_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        free(block);
    }
}

static bool grow(pxf_arena *arena, size_t bytes)
{
    size_t size = bytes > LEAST_BLOCK ? bytes : LEAST_BLOCK;
    struct pxf_arena_block *block = malloc(sizeof *block + size);
    if (!block)
        return false;
    block->next = arena->blocks;
    arena->blocks = block;
    arena->next = block->bytes;
    arena->end = block->bytes + size;
    return true;
}

void *pxf_arena_take(pxf_arena *arena, size_t count, size_t size)
{
    size_t bytes;
    bool possible = !__builtin_mul_overflow(count, size, &bytes) && bytes < SIZE_MAX / 2;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!possible || (bytes > (size_t)(arena->end - arena->next) && !grow(arena, bytes))) {
        (void)pxf_out_of_memory();
        return NULL;
    }
    void *memory = arena->next;
    arena->next += bytes;
    return memset(memory, 0, bytes);
}
