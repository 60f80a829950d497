/* Counts the levels of a tile in shared memory, then adds them to the image's counts. */
#include "gpu/kernels/input.cuh"

constexpr int WARPS = PXF_HISTOGRAM_WARPS;
constexpr int COUNTERS = STEP_LANES * PXF_LEVELS;

KERNEL(WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    span tile[2];
    if (!find_tile(j, PXF_HISTOGRAM_WIDTH, l.header.tile_rows, tile))
        return;
    uint32_t *counts = (uint32_t *)shared_memory();
    for (int i = thread_index(); i < COUNTERS; i += WARPS * WARP)
        counts[i] = 0;
    sync_block();
    FOR_ROLLED (int y = tile[PXF_Y].begin + warp_index(); y < tile[PXF_Y].end; y += WARPS) {
        FOR_IN_FOURS (int x = tile[PXF_X].begin + lane_index(); x < tile[PXF_X].end; x += WARP) {
            pixel v = input_inside(j, x, y);
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                add_atomically(&counts[c * PXF_LEVELS + pxf_encode(PXF_U8, v.lane[c])], 1);
        }
    }
    sync_block();
    uint32_t *totals = (uint32_t *)tables_of(l, FORM.measure.tables_column, STEP_LANES);
    for (int i = thread_index(); i < COUNTERS; i += WARPS * WARP)
        if (counts[i])
            add_atomically(&totals[i], counts[i]);
}
