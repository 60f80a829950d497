/* Canny's second and third steps, which read its cells straight from memory. */
#include "gpu/kernels/forest.cuh"
#include "gpu/kernels/result.cuh"

constexpr bool LINKS = FORM.step == PXF_STEP_LINKS;
constexpr int WARPS = LINKS ? PXF_LINK_WARPS : PXF_HALO_WARPS;
constexpr int RUN = FORM.run;
constexpr int CELLS = RUN / 2;

/* Joins a cell to the three across the seam above it, or else the seam to its left. */
PXF_INLINE void link_across(const surface &s, int x, int y, bool above)
{
    uint32_t *cells = (uint32_t *)s.plane[0];
    uint32_t cell = cells[y * s.width + x];
    uint32_t parents[3];
    FOR_UNROLLED (int k = 0; k < 3; k++) {
        int dx = above ? k - 1 : -1;
        int dy = above ? -1 : k - 1;
        bool exists = holds({0, s.width}, x + dx) && holds({0, s.height}, y + dy);
        uint32_t other = exists ? cells[(y + dy) * s.width + x + dx] : 0;
        parents[k] = (touches(cell, other, dx, dy) ? other : cell) >> RIDGE_BITS;
    }
    uint32_t own = cell >> RIDGE_BITS;
    FOR_UNROLLED (int k = 0; k < 3; k++)
        if (parents[k] != cell >> RIDGE_BITS && (k == 0 || parents[k] != parents[k - 1]))
            own = forest<false>{cells}.join(own, parents[k]);
}

PXF_INLINE void link_seams(const job &j, const result_tile &r)
{
    bool above = warp_index() < WARPS - 1;
    int x = r.columns.begin +
            (above ? thread_index() : lane_index() / PXF_SEAM_HEIGHT * PXF_SEAM_WIDTH);
    int y = r.rows.begin + (above ? 0 : lane_index() % PXF_SEAM_HEIGHT);
    if (x < r.columns.end && y < r.rows.end)
        link_across(j.source, x, y, above);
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
        uint32_t edges = forest<false>{cells}.root_of(own[k] >> RIDGE_BITS) ? 0 : own[k];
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

KERNEL(WARPS *WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    result_tile r;
    if (!find_result_tile<WARPS, RUN>(l, j, r))
        return;
    if constexpr (LINKS) {
        link_seams(j, r);
    } else {
        FOR_ROLLED (int y = r.rows.begin / 2 + warp_index(); 2 * y < r.rows.end; y += WARPS)
            draw_rows(j, r, y);
    }
}
