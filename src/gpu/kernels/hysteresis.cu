/* Canny's second and third steps, which read its cells straight from memory. */
#include "gpu/kernels/result.cuh"
#include "plan/shared/ints_scalar.h"

PXF_INLINE uint32_t read_cell(const uint32_t *cell)
{
    return *cell;
}

PXF_INLINE void write_cell(uint32_t *cell, uint32_t value)
{
    *cell = value;
}

#include "plan/shared/canny_forest.h"

constexpr int WARPS = PXF_HALO_WARPS;
constexpr int CELLS = PXF_CELL_RUN;
constexpr int RUN = FORM.run;

PXF_INLINE void link_row(const job &j, span columns, int y)
{
    uint32_t *cells = (uint32_t *)j.source.plane[0];
    int first = columns.begin + lane_index();
    uint32_t doubted = 0;
    FOR_UNROLLED (int k = 0; k < CELLS; k++)
        if (first + k * WARP < columns.end)
            doubted |= pxf_cell_is_in_doubt(cells[y * j.source.width + first + k * WARP]) << k;
    FOR_ROLLED (; doubted != 0; doubted &= doubted - 1) {
        int x = first + pxf_lowest_bit(doubted) * WARP;
        pxf_link_cell(cells, j.source.width, j.source.height, x, y, cells[y * j.source.width + x]);
    }
}

/* The two rows of pixels in a row of cells. A run that starts at an odd column is in one more. */
PXF_INLINE void draw_rows(const job &j, const result_tile &r, int cell_row)
{
    uint32_t *cells = (uint32_t *)j.source.plane[0];
    int x = r.columns.begin + RUN * lane_index();
    uint32_t own[CELLS + 1];
    FOR_UNROLLED (int k = 0; k <= CELLS; k++) {
        bool is_shown = (k < CELLS || x & 1) && (x >> 1) + k < j.source.width;
        own[k] = is_shown ? cells[cell_row * j.source.width + (x >> 1) + k] : 0;
    }
    uint32_t bits = 0; /* the upper row's in the low half */
    FOR_UNROLLED (int k = 0; k <= CELLS; k++) {
        uint32_t edges = pxf_edges_of(cells, own[k]);
        bits |= ((edges & 3) | (edges & 12) << 14) << 2 * k;
    }
    bits >>= x & 1;
    FOR_ROLLED (int y = 2 * cell_row; y < 2 * cell_row + 2; y++, bits >>= 16) {
        pixel v[RUN];
        FOR_UNROLLED (int k = 0; k < RUN; k++)
            v[k] = {{bits & 1 << k ? 255.0F : 0}};
        if (holds(r.rows, y))
            finish_runs<RUN>(j, r, y, v);
    }
}

KERNEL(WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    result_tile r;
    if (!find_result_tile<WARPS, RUN>(l, j, r))
        return;
    if constexpr (FORM.step == PXF_STEP_LINKS) {
        FOR_ROLLED (int y = r.rows.begin + warp_index(); y < r.rows.end; y += WARPS)
            link_row(j, r.columns, y);
    } else {
        FOR_ROLLED (int y = r.rows.begin / 2 + warp_index(); 2 * y < r.rows.end; y += WARPS)
            draw_rows(j, r, y);
    }
}
