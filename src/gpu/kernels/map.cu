/* A pass with no step. A warp takes a segment of a row at a time, and each thread a run of it. */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"

constexpr int RUN = FORM.run;
constexpr int SEGMENT = RUN * WARP;

PXF_INLINE void map_by_pixel(const job &j, span columns, int y, place row)
{
    FOR_IN_TWOS (int x = columns.begin + lane_index(); x < columns.end; x += WARP)
        store_pixel(j, x, y, input_at(j, locate(j, PXF_X, x), row));
}

PXF_INLINE void map_segment(const job &j, span columns, int y)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    place row = locate(j, PXF_Y, y);
    span real = real_positions(FORM.before, frame);
    span in_runs = {columns.begin, columns.begin + pxf_round_up(length_of(columns), RUN)};
    bool all_real = !row.in_padding && columns.begin >= real.begin && columns.end <= real.end;
    span read = coordinates_of(frame, in_runs);
    span readable = columns_for_runs<RUN>(j.source, row.at);
    if (!all_real || !runs_can_start_at(read.begin) || read.begin < readable.begin ||
        read.end > readable.end) {
        map_by_pixel(j, columns, y, row);
        return;
    }
    /* Threads past the end repeat the last run, which keeps the warp together. */
    int x = pxf_min(columns.begin + RUN * lane_index(), in_runs.end - RUN);
    pixel v[RUN];
    x = coordinates_of(frame, {x, x + RUN}).begin;
    input_run<RUN>(j, load_run<SOURCE, RUN>(j.source, x, row.at), x, row.at, v);
    store_runs<RUN>(j, columns, y, v, false);
}

/* Here the header's tile_rows is the number of segments that each warp takes. */
KERNEL(PXF_MAP_WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    int width = j.geometry.before[PXF_X].size;
    uint32_t across = (uint32_t)pxf_ceil_div(width, SEGMENT);
    uint32_t first = (blockIdx.x * PXF_MAP_WARPS + warp_index()) * l.header.tile_rows;
    uint32_t y = first / across;
    int x = (int)(first - y * across) * SEGMENT;
    FOR_ROLLED (int i = 0; i < l.header.tile_rows && y < (uint32_t)j.geometry.before[PXF_Y].size;
                i++) {
        map_segment(j, {x, pxf_min(x + SEGMENT, width)}, (int)y);
        x += SEGMENT;
        if (x >= width) {
            x = 0;
            y++;
        }
    }
}
