/* Whether a target shares bytes with anything. Tiles of one canvas interleave, yet do not. */
#include "plan/pixels.h"

#include <stdlib.h>

/* How many bytes a block covers once all addresses are taken modulo `period`. */
static uint64_t folded_extent(const pxf_block *block, int64_t period)
{
    uint64_t extent = (uint64_t)block->sample_size;
    for (int32_t i = 0; i < block->axis_count; i++)
        if (block->axes[i].stride % period != 0)
            extent += (uint64_t)block->axes[i].stride * (uint64_t)(block->axes[i].count - 1);
    return extent;
}

static bool apart_by_strides_of(const pxf_block *a, const pxf_block *b)
{
    for (int32_t i = 0; i < a->axis_count; i++) {
        int64_t period = a->axes[i].stride;
        uint64_t gap = (b->low % period + period - a->low % period) % period;
        if (folded_extent(a, period) <= gap && gap + folded_extent(b, period) <= (uint64_t)period)
            return true;
    }
    return false;
}

static bool may_overlap(const pxf_block *a, const pxf_block *b)
{
    return a->low < b->high && b->low < a->high && !apart_by_strides_of(a, b) &&
           !apart_by_strides_of(b, a);
}

static bool is_same_image(const pxf_pixels *a, const pxf_pixels *b, int32_t image)
{
    return a->count == b->count && a->channels == b->channels && !pxf_is_subsampled(a->layout) &&
           PXF_SAMPLE_SIZE(a->surface.dtype) == PXF_SAMPLE_SIZE(b->surface.dtype) &&
           a->surface.is_list == b->surface.is_list &&
           a->surface.image_stride == b->surface.image_stride &&
           memcmp(pxf_pixels_view(a, image), pxf_pixels_view(b, image), sizeof(pxf_view)) == 0;
}

bool pxf_is_same_tensor(const pxf_pixels *a, const pxf_pixels *b)
{
    return !a->surface.is_list && a->surface.dtype == b->surface.dtype && is_same_image(a, b, 0);
}

/* The target's blocks by address, each with the highest address that any so far reaches. */
typedef struct sorted_block {
    const pxf_block *block;
    uintptr_t reach;
} sorted_block;

static int by_address(const void *a, const void *b)
{
    uintptr_t first = ((const sorted_block *)a)->block->low;
    uintptr_t second = ((const sorted_block *)b)->block->low;
    return (first > second) - (first < second);
}

static void sort_blocks(const pxf_pixels *target, sorted_block *sorted)
{
    for (size_t i = 0; i < target->block_count; i++)
        sorted[i].block = &target->blocks[i];
    if (target->block_count > 1)
        qsort(sorted, target->block_count, sizeof *sorted, by_address);
    uintptr_t reach = 0;
    for (size_t i = 0; i < target->block_count; i++) {
        reach = sorted[i].block->high > reach ? sorted[i].block->high : reach;
        sorted[i].reach = reach;
    }
}

static size_t count_starting_below(const sorted_block *sorted, size_t count, uintptr_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (sorted[middle].block->low < address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static pxf_status check_block(const pxf_pixels *owner, const pxf_block *block,
                              const pxf_pixels *target, const sorted_block *sorted,
                              const char *mover)
{
    size_t i = count_starting_below(sorted, target->block_count, block->high);
    while (i-- > 0 && sorted[i].reach > block->low) {
        const pxf_block *written = sorted[i].block;
        if (written == block || !may_overlap(block, written))
            continue;
        if (owner == target || block->image != written->image ||
            !is_same_image(owner, target, block->image))
            return pxf_refuse("%s image %d overlaps %s image %d; give the output memory of its own",
                              target->name, written->image, owner->name, block->image);
        if (mover)
            return pxf_refuse(
                "%s overlaps %s, and %s cannot work in place; give the output memory of its own",
                target->name, owner->name, mover);
    }
    return PXF_OK;
}

pxf_status pxf_check_overlap(pxf_arena *arena, const pxf_pixels *inputs, const pxf_pixels *target,
                             const char *op_that_moves_pixels)
{
    sorted_block *sorted;
    PXF_TAKE(arena, sorted, target->block_count);
    sort_blocks(target, sorted);
    for (size_t i = 0; i < target->block_count; i++)
        PXF_TRY(check_block(target, &target->blocks[i], target, sorted, NULL));
    for (const pxf_pixels *input = inputs; input; input = input->next)
        for (size_t i = 0; i < input->block_count; i++)
            PXF_TRY(check_block(input, &input->blocks[i], target, sorted, op_that_moves_pixels));
    return PXF_OK;
}
