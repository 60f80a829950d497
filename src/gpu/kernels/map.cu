/* A pass with no step. A warp takes a segment of a row at a time, and each thread a run of it. */
#include "gpu/kernels/byte_table.cuh"

constexpr int RUN = FORM.run;
constexpr int SEGMENT = RUN * WARP;

/* The part of some columns that can be read in runs. Its last run may reach past it. */
PXF_INLINE span part_for_runs(const job &j, span columns, place row)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    span readable = positions_of(frame, columns_for_runs<RUN>(j.source, row.at));
    span part = intersection(intersection(columns, readable), real_positions(FORM.before, frame));
    part.begin += !runs_can_start_at(coordinates_of(frame, {part.begin, part.begin + RUN}).begin);
    int most = (readable.end - part.begin) & -RUN;
    if (row.in_padding || length_of(part) <= 0 || most <= 0)
        return {columns.end, columns.end};
    return {part.begin, pxf_min(part.end, part.begin + most)};
}

template <class Run>
PXF_INLINE void map_run(const job &j, span columns, int y, const Run &asked, int x, int row)
{
    if constexpr (FORM.tabulates) {
        store_raw_runs<RUN>(j, columns, y, look_up<RUN>(take_run(asked)));
    } else {
        pixel v[RUN];
        input_run<RUN>(j, asked, x, row, v);
        store_runs<RUN>(j, columns, y, v, false);
    }
}

PXF_INLINE void map_runs(const job &j, span columns, int y, place row)
{
    /* Threads past the end repeat the last run, which keeps the warp together. */
    int x = columns.begin + pxf_min(RUN * lane_index(), (length_of(columns) - 1) & -RUN);
    x = coordinates_of(j.geometry.before[PXF_X], {x, x + RUN}).begin;
    if constexpr (FORM.aligned_rows) {
        map_run(j, columns, y, load_aligned_run<SOURCE, RUN>(j.source, x, row.at), x, row.at);
    } else {
        asked_run<SOURCE, RUN> asked;
        ask_for_run(j.source, x, row.at, asked);
        /* A mirrored row's last run may start before a second image does. */
        int left = FORM.before.flipped ? pxf_max(x, j.geometry.before[PXF_X].low) : x;
        prefetch_seconds(j, left, row.at);
        map_run(j, columns, y, asked, x, row.at);
    }
}

/* Several at a time, since a load cannot pass a store that might have its address. */
PXF_INLINE void map_strided_pixels(const job &j, span columns, int y, place row)
{
    constexpr int AT_ONCE = STAGES > PXF_FEW_STAGES || SUBSAMPLED ? 2 : RUN < 8 ? RUN : 8;
    FOR_ROLLED (int left = columns.begin + lane_index(); left < columns.end;
                left += AT_ONCE * WARP) {
        pixel v[AT_ONCE];
        FOR_UNROLLED (int k = 0; k < AT_ONCE; k++)
            v[k] = input_at(
                j, locate(j, PXF_X, left + k * WARP < columns.end ? left + k * WARP : left), row);
        FOR_UNROLLED (int k = 0; k < AT_ONCE; k++)
            if (left + k * WARP < columns.end)
                store_pixel(j, left + k * WARP, y, v[k]);
    }
}

PXF_INLINE void map_segment(const job &j, span columns, int y)
{
    place row = locate(j, PXF_Y, y);
    if (FORM.aligned_rows) {
        map_runs(j, columns, y, row);
        return;
    }
    /* Threads that stored runs into a strided target would each write to a line of their own. */
    if (format<SOURCE>::STRIDED || format<TARGET>::STRIDED) {
        map_strided_pixels(j, columns, y, row);
        return;
    }
    span runs = part_for_runs(j, columns, row);
    if (length_of(runs) > 0)
        map_runs(j, runs, y, row);
    FOR_IN_TWOS (int left = columns.begin + lane_index(); left < columns.end - length_of(runs);
                 left += WARP) {
        int x = left < runs.begin ? left : left + length_of(runs);
        store_pixel(j, x, y, input_at(j, locate(j, PXF_X, x), row));
    }
}

/* Where most pixels are only copied, a warp would spend its time waiting for each load in turn. */
static constexpr bool only_overlays()
{
    for (int i = 0; i < STAGES; i++) {
        pxf_stage_form stage = FORM.stages[i].form;
        if (stage.kind != PXF_STAGE_PASTE &&
            (stage.kind != PXF_STAGE_EFFECT || stage.variant != PXF_EFFECT_BOXES))
            return false;
    }
    return STAGES > 0;
}

constexpr bool LOOKS_AHEAD = (only_overlays() || FORM.tabulates) && !FORM.before.padded;

PXF_INLINE void prefetch_segment(const job &j, int left, int y)
{
    int x = pxf_min(left + RUN * lane_index(), j.geometry.before[PXF_X].size - 1);
    place column = locate(j, PXF_X, x);
    place row = locate(j, PXF_Y, y);
    FOR_UNROLLED (int p = 0; p < (SUBSAMPLED ? 1 : format<SOURCE>::PLANES); p++)
        prefetch(sample_address<SOURCE>(j.source, column.at, row.at, p));
    prefetch_seconds(j, column.at, row.at);
}

/* Left alone, the compiler spends so many registers on chroma that too few loads are under way. */
constexpr int BLOCKS = !SUBSAMPLED || STAGES > PXF_FEW_STAGES ? 0 : CHROMA_COLUMNS == 1 ? 8 : 6;

/* Here the header's tile_rows is the number of segments that each warp takes. */
KERNEL(PXF_MAP_WARPS *WARP, BLOCKS)(LAUNCH l)
{
    job j;
    read_job(l, j);
    int width = j.geometry.before[PXF_X].size;
    pxf_row_segments given = l.header.segments;
    uint32_t across = FORM.aligned_rows ? given.across : (uint32_t)pxf_ceil_div(width, SEGMENT);
    uint32_t first = (blockIdx.x * PXF_MAP_WARPS + uniform_warp_index()) * l.header.tile_rows;
    uint32_t y = FORM.aligned_rows
                     ? (uint32_t)((uint64_t)first * given.reciprocal >> PXF_RECIPROCAL_BITS)
                     : first / across;
    int x = (int)(first - y * across) * SEGMENT;
    if (FORM.aligned_rows && x >= width) /* past the end of a single row, whose reciprocal is 0 */
        y = 1;
    if constexpr (FORM.tabulates) {
        if (y < (uint32_t)j.geometry.before[PXF_Y].size)
            prefetch_segment(j, x, (int)y);
        fill_byte_table<RUN>(j);
    }
    FOR_ROLLED (int i = 0; i < l.header.tile_rows && y < (uint32_t)j.geometry.before[PXF_Y].size;
                i++) {
        span columns = {x, pxf_min(x + SEGMENT, width)};
        int row = (int)y;
        x += SEGMENT;
        if (x >= width) {
            x = 0;
            y++;
        }
        if (LOOKS_AHEAD && i + 1 < l.header.tile_rows &&
            y < (uint32_t)j.geometry.before[PXF_Y].size)
            prefetch_segment(j, x, (int)y);
        map_segment(j, columns, row);
    }
}
