/*
 * Copies the first `tile_rows` entries of its table to the header's address. Unlike a copy from
 * host memory, a launch takes its data at once, and a graph keeps it.
 */
#include "gpu/kernels/job.cuh"

KERNEL(WARP, 1)(BY_VALUE launch l)
{
    uint64_t *memory = (uint64_t *)global_memory(l.header.table_address);
    int index = (int)blockIdx.x * WARP + lane_index();
    if (index < l.header.tile_rows)
        memory[index] = l.table[index];
}
