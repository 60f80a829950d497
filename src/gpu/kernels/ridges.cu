/* Canny's first step. Each thread takes a run of columns, and walks down a row of cells at a time.
 */
#include "gpu/kernels/halo.cuh"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/canny.h"

constexpr int TAPS = FORM.variant & PXF_CANNY_WIDE ? 5 : 3;
constexpr int REACH = TAPS / 2 + 1;
constexpr int COLUMNS = RUN + 2;

/* Two rows, from the tile's rows that start at `top`. */
PXF_INLINE void find_gradients(const tile &t, int top, pxf_gradient out[2][COLUMNS])
{
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        float slopes[COLUMNS][TAPS + 1];
        float smooths[COLUMNS][TAPS + 1];
        FOR_UNROLLED (int y = 0; y <= TAPS; y++) {
            float samples[RUN + 2 * REACH];
            read_around_run<REACH>(t, top + y, c, samples);
            FOR_UNROLLED (int x = 0; x < COLUMNS; x++) {
                slopes[x][y] = pxf_sobel_slope(TAPS, samples + x);
                smooths[x][y] = pxf_sobel_smooth(TAPS, samples + x);
            }
        }
        FOR_UNROLLED (int k = 0; k < 2 * COLUMNS; k++) {
            pxf_gradient own =
                pxf_gradient_of(FORM.variant, slopes[k / 2] + k % 2, smooths[k / 2] + k % 2);
            out[k % 2][k / 2] = c == 0 ? own : pxf_stronger(out[k % 2][k / 2], own);
        }
    }
}

/* Beyond the image, strengths are 0. The first gradient is at (x, y). */
PXF_INLINE void clip_gradients(const job &j, int x, int y, pxf_gradient rows[2][COLUMNS])
{
    if (is_inside(j, x, y, COLUMNS, 2))
        return;
    FOR_UNROLLED (int k = 0; k < 2 * COLUMNS; k++)
        if (!is_inside(j, x + k / 2, y + k % 2, 1, 1))
            rows[k % 2][k / 2].strength = 0;
}

/* Of the middle two rows. */
PXF_INLINE void make_cells(const pxf_gradient rows[4][COLUMNS], const float thresholds[2],
                           int first, pixel cells[RUN / 2])
{
    float strengths[4][COLUMNS];
    float ridges[2][RUN];
    FOR_UNROLLED (int k = 0; k < 4 * COLUMNS; k++)
        strengths[k % 4][k / 4] = rows[k % 4][k / 4].strength;
    FOR_UNROLLED (int k = 0; k < 2 * RUN; k++) {
        int x = k / 2;
        int y = k % 2;
        ridges[y][x] =
            pxf_ridge(rows[y + 1][x + 1].dx, rows[y + 1][x + 1].dy, strengths[y] + x,
                      strengths[y + 1] + x, strengths[y + 2] + x, thresholds[0], thresholds[1]);
    }
    FOR_UNROLLED (int k = 0; k < RUN / 2; k++)
        cells[k] = {{ints_as_bits(pxf_cell_of(ridges[0] + 2 * k, ridges[1] + 2 * k, first + k))}};
}

KERNEL(WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    span cells[2];
    if (!find_tile(j, RUN / 2 * WARP, l.header.tile_rows, cells))
        return;
    tile t = load_with_halo(j, {2 * cells[PXF_X].begin, 2 * cells[PXF_X].end},
                            {2 * cells[PXF_Y].begin, 2 * cells[PXF_Y].end}, REACH);
    span own = share_of(cells[PXF_Y]);
    float thresholds[2];
    read_operand<2>(l, FORM.numbers, thresholds);
    int x = cells[PXF_X].begin + RUN / 2 * lane_index();
    pxf_gradient rows[4][COLUMNS] = {};
    FOR_ROLLED (int y = own.begin - 1; y < own.end; y++) {
        find_gradients(t, 2 * (y + 1 - cells[PXF_Y].begin), rows + 2);
        clip_gradients(j, 2 * x - 1, 2 * y + 1, rows + 2);
        if (y >= own.begin) {
            pixel made[RUN / 2];
            make_cells(rows, thresholds, y * j.geometry.made[PXF_X] + x + 1, made);
            store_runs<RUN / 2>(j, cells[PXF_X], y, made, false);
        }
        FOR_UNROLLED (int k = 0; k < 2 * COLUMNS; k++)
            rows[k % 2][k / 2] = rows[k % 2 + 2][k / 2];
    }
}
