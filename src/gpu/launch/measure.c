/* Launches of passes that measure. */
#include "gpu/launch/tiles.h"

enum {
    LEAST_ROWS = 4,
    MOST_ROWS = 64 /* so that a thread's sums of bytes fit a word, and a block's a double */
};

/* The most that any image has. One that boxes on the device crop can only have fewer. */
static int64_t count_tiles(const pxf_launch *launch, int32_t tile_rows)
{
    int64_t most = 0;
    for (int32_t i = 0; i < pxf_distinct_geometries(launch->plan, launch->pass); i++) {
        const pxf_axis *frame = launch->pass->geometry[i].before;
        int32_t width = pxf_min(frame[PXF_X].size, PXF_MEASURE_WIDTH);
        int64_t tiles = (int64_t)pxf_ceil_div(frame[PXF_X].size, width) *
                        pxf_ceil_div(frame[PXF_Y].size, tile_rows * PXF_MEASURE_WIDTH / width);
        most = tiles > most ? tiles : most;
    }
    return most;
}

/* The tiles decide the order in which floats are added, so then nothing else may decide them. */
static int32_t choose_rows(const pxf_launch *launch, int64_t multiprocessors)
{
    pxf_measure_rule rule = launch->pass->measure.rule;
    pxf_tally_kind kind = pxf_tally_for(rule.kind);
    if (!pxf_is_integer(rule.dtype) && (kind == PXF_TALLY_SUM || kind == PXF_TALLY_SQUARES))
        return LEAST_ROWS;
    /* Each block ends by adding to the tallies, so there are only enough to keep memory busy. */
    int64_t rows_each =
        LEAST_ROWS * count_tiles(launch, LEAST_ROWS) * pxf_planes_of(launch) / multiprocessors;
    int32_t rows = rows_each < INT32_MAX ? (int32_t)rows_each : INT32_MAX;
    return pxf_clamp(pxf_max(pxf_min(rows / 2, 2 * LEAST_ROWS), rows / 12), LEAST_ROWS, MOST_ROWS);
}

void pxf_tile_measure(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_pass *pass = launch->pass;
    bool counts = pxf_tally_for(pass->measure.rule.kind) == PXF_TALLY_COUNTS;
    /* A bin's row of counters is a power of two. */
    launch->form.measure.many_bins =
        counts && pass->measure.rule.dtype != PXF_U8 &&
        pass->measure.bins * (pass->step_lanes == 3 ? 4 : pass->step_lanes) > PXF_SHARED_COUNTERS;
    launch->warps = PXF_MEASURE_WARPS;
    launch->header.tile_rows = choose_rows(launch, multiprocessors);
    launch->header.shared_bytes = counts && !launch->form.measure.many_bins
                                      ? PXF_SHARED_COUNTERS * (int32_t)sizeof(uint32_t)
                                      : pass->step_lanes * PXF_MEASURE_PARTS_BYTES;
    launch->blocks = (uint32_t)count_tiles(launch, launch->header.tile_rows);
}

void pxf_describe_measure(pxf_launch *launch)
{
    const pxf_pass *pass = launch->pass;
    const pxf_measure *measure = &pass->measure;
    pxf_measure_form *form = &launch->form.measure;
    form->rule = measure->rule;
    form->column = pxf_add_column(launch, PXF_COLUMN_BYTES, false, sizeof *measure, measure);
    form->factor = pxf_add_operand(launch, &pass->measure_factor, false);
    if (!pxf_measure_ends_chain(measure->rule.kind))
        return;
    form->target.arrangement = PXF_STRIDED;
    form->target.lanes = measure->rule.together ? 1 : pxf_min(measure->channels, PXF_MAX_LANES);
    pxf_add_surface_column(launch, &pass->target, &form->target);
}
