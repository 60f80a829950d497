/* Turns the counts at the header's address into lookup tables: a block for each, a thread a level.
 */
#include "gpu/kernels/job.cuh"
#include "plan/shared/equalize.h"

KERNEL(PXF_LEVELS, 1)(BY_VALUE launch l)
{
    uint32_t *table =
        (uint32_t *)global_memory(l.header.table_address) + (int64_t)blockIdx.x * PXF_LEVELS;
    uint32_t *counts = (uint32_t *)shared_memory();
    int level = thread_index();
    counts[level] = table[level];
    sync_block();
    uint32_t below = 0;
    uint32_t pixels = 0;
    uint32_t top_count = 0;
    FOR_IN_FOURS (int other = 0; other < PXF_LEVELS; other++) {
        below += other < level ? counts[other] : 0;
        pixels += counts[other];
        top_count = counts[other] ? counts[other] : top_count;
    }
    table[level] = pxf_float_to_bits(pxf_equalized_level(level, below, pixels, top_count));
}
