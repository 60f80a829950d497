/* The input around a block's pixels, in shared memory. */
#pragma once

#include "gpu/kernels/output.cuh"
#include "gpu/kernels/tile.cuh"

constexpr int WARPS = PXF_HALO_WARPS;
constexpr int RUN = FORM.run;

/* Its first row is `reach` above the first of `rows`. By default it lies after the row buffers. */
PXF_INLINE tile load_with_halo(const job &j, span columns, span rows, int reach,
                               int offset = WARPS * row_buffer<RUN * WARP>::BYTES)
{
    tile t = {(uint32_t *)(shared_memory() + offset),
              pxf_halo_row_words(FORM.arithmetic, STEP_LANES, RUN, reach),
              columns.begin - pxf_halo_margin(FORM.arithmetic, reach)};
    load_tile<WARPS>(j, t, {columns.begin - reach, columns.end + reach},
                     {rows.begin - reach, rows.end + reach});
    return t;
}

/* One channel of a row of such a tile: this thread's run, and REACH more on each side. */
template <int REACH>
PXF_INLINE void read_around_run(const tile &t, int row, int lane, float samples[RUN + 2 * REACH])
{
    constexpr int FIRST = pxf_halo_margin(FORM.arithmetic, REACH) - REACH;
    const uint32_t *cells =
        t.words + row * t.row_words + lane_index() * (RUN / CELL_PIXELS * STEP_LANES) + lane;
    FOR_UNROLLED (int k = 0; k < RUN + 2 * REACH; k++) {
        uint32_t cell = cells[(FIRST + k) / CELL_PIXELS * STEP_LANES];
        samples[k] = ON_BYTES ? sample_in<PXF_U8>(&cell, (FIRST + k) % 4) : pxf_bits_to_float(cell);
    }
}

/* The rows that this warp takes, of the block's. */
PXF_INLINE span share_of(span rows)
{
    int share = pxf_ceil_div(length_of(rows), WARPS);
    int first = rows.begin + warp_index() * share;
    return {first, pxf_min(first + share, rows.end)};
}
