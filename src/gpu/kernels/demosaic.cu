/* Demosaicing. Each thread takes a run of columns and walks down, with three rows in registers. */
#include "gpu/kernels/halo.cuh"
#include "gpu/kernels/result.cuh"
#include "plan/shared/demosaic.h"

template <bool STARTS_GREEN>
PXF_INLINE void demosaic_run(const float rows[3][RUN + 2], bool is_blue, pixel v[RUN])
{
    FOR_UNROLLED (int k = 0; k < RUN; k++) {
        float colors[3];
        pxf_demosaic_pixel(STARTS_GREEN != k % 2, rows[0] + k, rows[1] + k, rows[2] + k, colors);
        v[k] = {{is_blue ? colors[2] : colors[0], colors[1], is_blue ? colors[0] : colors[2]}};
    }
}

KERNEL(WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    result_tile r;
    if (!find_result_tile<WARPS, RUN>(l, j, r))
        return;
    tile t = load_with_halo(j, r.columns, r.rows, 1);
    span own = share_of(r.rows);
    if (length_of(own) <= 0)
        return;
    float pattern;
    read_operand<1>(l, FORM.numbers, &pattern);
    float rows[3][RUN + 2];
    FOR_UNROLLED (int k = 0; k < 2; k++)
        read_around_run<1>(t, own.begin - r.rows.begin + k, 0, rows[k]);
    FOR_ROLLED (int y = own.begin; y < own.end; y++) {
        read_around_run<1>(t, y - r.rows.begin + 2, 0, rows[2]);
        pxf_bayer_row row = pxf_bayer_row_at((int)pattern, r.columns.begin, y);
        pixel v[RUN];
        if (row.starts_green)
            demosaic_run<true>(rows, row.is_blue, v);
        else
            demosaic_run<false>(rows, row.is_blue, v);
        finish_runs<RUN>(j, r, y, v);
        FOR_UNROLLED (int k = 0; k < 2 * (RUN + 2); k++)
            rows[k / (RUN + 2)][k % (RUN + 2)] = rows[k / (RUN + 2) + 1][k % (RUN + 2)];
    }
}
