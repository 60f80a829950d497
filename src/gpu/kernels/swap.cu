/* A flip in place. A warp reads a segment and its mirror image before it writes either. */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"

constexpr int COLUMNS = FORM.run;
constexpr int SEGMENT = COLUMNS * WARP;

PXF_INLINE void swap_segments(const job &j, span columns, int y)
{
    const pxf_axis *frame = j.geometry.before;
    span parts[2] = {columns, coordinates_of(frame[PXF_X], columns)};
    int rows[2] = {y, pxf_axis_coordinate(frame[PXF_Y], y)};
    prefetch_input(j, parts[1], rows[1], lane_index(), WARP);
    pixel v[2][COLUMNS];
    FOR_UNROLLED (int i = 0; i < 2 * COLUMNS; i++) {
        span part = parts[i / COLUMNS];
        int x = pxf_min(part.begin + lane_index() + i % COLUMNS * WARP, part.end - 1);
        v[i / COLUMNS][i % COLUMNS] = input_inside(j, x, rows[i / COLUMNS]);
    }
    FOR_UNROLLED (int i = 0; i < 2; i++) {
        sync_warp();
        store_columns<COLUMNS>(j, parts[i], rows[i], v[i]);
    }
}

/* The upper row of two leads or, in a row that is its own mirror image, the left half. */
KERNEL(PXF_MAP_WARPS *WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    const pxf_axis *frame = j.geometry.before;
    int width = frame[PXF_X].size;
    int half = (width + 1) / 2;
    uint32_t across = (uint32_t)pxf_ceil_div(frame[PXF_Y].step < 0 ? width : half, SEGMENT);
    uint32_t index = blockIdx.x * PXF_MAP_WARPS + uniform_warp_index();
    uint32_t y = index / across;
    if (y >= (uint32_t)frame[PXF_Y].size)
        return;
    int x = (int)(index - y * across) * SEGMENT;
    int twin = pxf_axis_coordinate(frame[PXF_Y], (int)y);
    int end = twin > (int)y ? width : twin == (int)y && frame[PXF_X].step < 0 ? half : 0;
    if (x < end)
        swap_segments(j, {x, pxf_min(x + SEGMENT, end)}, (int)y);
}
