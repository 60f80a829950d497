/*
 * Copies its table to memory. Unlike a copy from host memory, a launch takes its data at once, and
 * a graph keeps it.
 */
#include "gpu/kernels/job.cuh"

KERNEL(WARP, 1)(LAUNCH l)
{
    wait_for_earlier_kernels();
    const pxf_upload_record *piece = (const pxf_upload_record *)l.table;
    uint64_t *memory = (uint64_t *)global_memory(piece->address);
    uint32_t index = blockIdx.x * WARP + lane_index();
    if (index < piece->words)
        memory[index] = ((const uint64_t *)(piece + 1))[index];
}
