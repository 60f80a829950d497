/* Demosaicing. Each thread takes a run of columns and walks down, with its rows in registers. */
#include "gpu/kernels/halo.cuh"
#include "gpu/kernels/result.cuh"
#include "plan/shared/demosaic.h"

constexpr int REACH = FORM.variant == PXF_DEMOSAIC_DIRECTED ? 2 : 1;
constexpr int ROWS = 2 * REACH + 1;
constexpr int COLUMNS = RUN + 2 * REACH;

template <bool STARTS_GREEN>
PXF_INLINE void demosaic_run(const float rows[ROWS][COLUMNS], bool is_blue, pixel v[RUN])
{
    FOR_UNROLLED (int k = 0; k < RUN; k++) {
        float colors[3];
        bool is_green = STARTS_GREEN != k % 2;
        int left = k + REACH - 1;
        pxf_demosaic_pixel(is_green, rows[REACH - 1] + left, rows[REACH] + left,
                           rows[REACH + 1] + left, colors);
        if constexpr (REACH == 2) {
            float column[ROWS];
            FOR_UNROLLED (int r = 0; r < ROWS; r++)
                column[r] = rows[r][k + REACH];
            colors[1] = is_green ? colors[1] : pxf_directed_green(rows[REACH] + k, column);
        }
        v[k] = {{is_blue ? colors[2] : colors[0], colors[1], is_blue ? colors[0] : colors[2]}};
    }
}

KERNEL(WARPS *WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    result_tile r;
    if (!find_result_tile<WARPS, RUN>(l, j, r))
        return;
    tile t = load_with_halo(j, r.columns, r.rows, REACH);
    span own = share_of(r.rows);
    if (length_of(own) <= 0)
        return;
    float pattern;
    read_operand<1>(l, FORM.numbers, &pattern);
    float rows[ROWS][COLUMNS];
    FOR_UNROLLED (int k = 0; k < ROWS - 1; k++)
        read_around_run<REACH>(t, own.begin - r.rows.begin + k, 0, rows[k]);
    FOR_ROLLED (int y = own.begin; y < own.end; y++) {
        read_around_run<REACH>(t, y - r.rows.begin + ROWS - 1, 0, rows[ROWS - 1]);
        pxf_bayer_row row = pxf_bayer_row_at((int)pattern, r.columns.begin, y);
        pixel v[RUN];
        if (row.starts_green)
            demosaic_run<true>(rows, row.is_blue, v);
        else
            demosaic_run<false>(rows, row.is_blue, v);
        finish_runs<RUN>(j, r, y, v);
        FOR_UNROLLED (int k = 0; k < (ROWS - 1) * COLUMNS; k++)
            rows[k / COLUMNS][k % COLUMNS] = rows[k / COLUMNS + 1][k % COLUMNS];
    }
}
