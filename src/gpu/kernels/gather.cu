/* A filter too large for the stencil kernel: each output reads its own taps. */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/window.cuh"

constexpr int WARPS = PXF_GATHER_WARPS;
constexpr int WIDTH = PXF_GATHER_WIDTH;
constexpr int ROWS = PXF_GATHER_ROWS;

KERNEL(WARPS *WARP, 0)(LAUNCH l)
{
    constexpr int PATCH_WIDTH = 8;
    constexpr int PATCH_ROWS = WARP / PATCH_WIDTH;
    constexpr int BANDS = ROWS / PATCH_ROWS;
    job j;
    read_job(l, j);
    span tile[2];
    if (!find_real_tile<WARPS>(j, WIDTH, ROWS, tile))
        return;

    int row = warp_index() % BANDS * PATCH_ROWS + lane_index() / PATCH_WIDTH;
    int y = pxf_axis_coordinate(j.geometry.after[PXF_Y], tile[PXF_Y].begin + row);
    int width = row < length_of(tile[PXF_Y]) ? length_of(tile[PXF_X]) : 0;
    FOR_ROLLED (int column = warp_index() / BANDS * PATCH_WIDTH + lane_index() % PATCH_WIDTH;
                column < width; column += WARPS / BANDS * PATCH_WIDTH) {
        int x = pxf_axis_coordinate(j.geometry.after[PXF_X], tile[PXF_X].begin + column);
        pixel v = finish_pixel(j, x, y, filter_pixel(l, j, x, y));
        if (format<TARGET>::STRIDED)
            store_pixel(j, tile[PXF_X].begin + column, tile[PXF_Y].begin + row, v);
        else
            put_pixel(row_buffer_at<WIDTH>(row), column, v);
    }
    if (format<TARGET>::STRIDED)
        return;
    sync_block();
    FOR_ROLLED (row = warp_index(); row < length_of(tile[PXF_Y]); row += WARPS)
        flush_row(j, row_buffer_at<WIDTH>(row), tile[PXF_X], tile[PXF_Y].begin + row);
}
