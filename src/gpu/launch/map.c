/* Launches of passes with no step. */
#include "gpu/launch/tiles.h"
#include "plan/shared/effects.h"

enum {
    LONG_CHAIN = 5,    /* stages */
    WIDE_ROW = 1536,   /* pixels, of which long runs leave at most a quarter of the threads idle */
    LONG_ROW = 1 << 20 /* samples, which only rows that were joined have */
};

static bool is_dear(pxf_stage_form stage)
{
    bool is_curve = stage.variant == PXF_FUNCTION_POWER ||
                    stage.variant == PXF_FUNCTION_TO_LINEAR ||
                    stage.variant == PXF_FUNCTION_FROM_LINEAR;
    return stage.kind == PXF_STAGE_TABLE || stage.kind == PXF_STAGE_LOOKUP ||
           (stage.kind == PXF_STAGE_FUNCTION && is_curve);
}

static bool suits_byte_table(const pxf_pass *pass)
{
    const pxf_side *side = &pass->before;
    bool pays = side->stage_count >= LONG_CHAIN;
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++) {
        if (pxf_stage_mixes_lanes(stage->form.kind) || pxf_stage_is_placed(stage->form))
            return false;
        pays = pays || is_dear(stage->form);
    }
    return pays && !side->padded && !side->flipped && pass->source.dtype == PXF_U8 &&
           pass->target.dtype == PXF_U8 && pass->source.arrangement <= PXF_PLANAR &&
           pass->source.arrangement == pass->target.arrangement;
}

/* Where instructions are the limit, longer runs spend fewer of them on finding their place. */
static bool suits_long_runs(const pxf_launch *launch)
{
    const pxf_pass *pass = launch->pass;
    const pxf_side *side = &pass->before;
    bool aligned = launch->form.aligned_rows;
    bool pays = false;
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++) {
        pxf_stage_form form = stage->form;
        bool is_weather =
            form.variant == PXF_EFFECT_SPECKS || form.variant == PXF_EFFECT_SNOW_COVER;
        pays = pays ||
               (form.kind == PXF_STAGE_COLOR && (!aligned || side->stage_count >= LONG_CHAIN)) ||
               (pxf_effect_shares_work(form) && (aligned || is_weather));
    }
    return pays && !pass->geometry_varies && pass->geometry->before[PXF_X].size >= WIDE_ROW;
}

/* With a second image, any more arithmetic than this keeps a warp from ending soon. */
static bool has_plain_stages(const pxf_side *side)
{
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++) {
        int function = stage->form.kind == PXF_STAGE_FUNCTION ? stage->form.variant : PXF_FUNCTIONS;
        if (stage->form.has_second && function > PXF_FUNCTION_MULTIPLY &&
            function != PXF_FUNCTION_MINIMUM && function != PXF_FUNCTION_MAXIMUM)
            return false;
    }
    return side->stage_count <= 2;
}

/*
 * Warps that live for one load and one store keep closest together in memory, which suits a plain
 * stream. The more an image has to set up or a pixel to compute, the more segments share the cost.
 */
static int32_t segments_per_warp(const pxf_launch *launch)
{
    const pxf_pass *pass = launch->pass;
    const pxf_side *side = &pass->before;
    if (launch->form.tabulates)
        return 2;
    if (side->stage_count >= LONG_CHAIN)
        return 8;
    if (pxf_side_is_placed(side) && pass->source_lanes > 1)
        return 4;
    bool is_stream = pass->source_lanes == 1 && pass->target_lanes == 1 && has_plain_stages(side) &&
                     pass->source.dtype == pass->target.dtype &&
                     pass->geometry->before[PXF_X].size >= LONG_ROW;
    return is_stream ? 1 : 2;
}

/* With little to do for a run's place, only the set-up of an image and of its stages counts. */
static int32_t aligned_segments_per_warp(const pxf_launch *launch)
{
    const pxf_side *side = &launch->pass->before;
    bool has_records = side->stage_count >= LONG_CHAIN;
    bool computes = side->stage_count > 2 || launch->form.tabulates;
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++) {
        bool is_function = stage->form.kind == PXF_STAGE_FUNCTION;
        computes =
            computes || stage->sites || (is_function && stage->form.variant == PXF_FUNCTION_PHASE);
        has_records = has_records || (stage->form.has_second && stage->second.is_list) ||
                      (stage->sites && !pxf_effect_shares_work(stage->form));
    }
    return has_records && !launch->form.tabulates ? 4 : computes ? 2 : 1;
}

void pxf_tile_map(pxf_launch *launch, int64_t multiprocessors)
{
    pxf_kernel_form *form = &launch->form;
    int32_t run = pxf_longest_run(launch->pass);
    bool many_samples = (form->source.lanes > 1 || form->target.lanes > 1) &&
                        form->source.arrangement < PXF_CHROMA_INTERLEAVED;
    form->run = (uint8_t)(many_samples && !suits_long_runs(launch) ? pxf_min(run, 8) : run);
    form->tabulates = suits_byte_table(launch->pass);
    int32_t width = form->run * PXF_WARP_SIZE;
    int64_t segments = pxf_count_tiles(launch, width, 1);
    int32_t each =
        form->aligned_rows ? aligned_segments_per_warp(launch) : segments_per_warp(launch);
    while (each > 1 && segments * pxf_planes_of(launch) < 96 * multiprocessors * each)
        each /= 2;
    launch->warps = PXF_MAP_WARPS;
    launch->header.tile_rows = each;
    launch->header.shared_bytes = PXF_MAP_WARPS * pxf_row_buffer_bytes(launch->form.target, width) +
                                  form->tabulates * form->source.lanes * PXF_LEVELS;
    launch->blocks = (uint32_t)((segments - 1) / (each * PXF_MAP_WARPS) + 1);
    launch->header.segments = pxf_segments_of(launch->pass->geometry->before, width);
}

void pxf_tile_swap(pxf_launch *launch)
{
    const pxf_axis *frame = launch->pass->geometry->before;
    bool swaps_rows = frame[PXF_Y].step < 0;
    launch->form.run = 4;
    int32_t width = launch->form.run * PXF_WARP_SIZE;
    int64_t across = pxf_ceil_div(pxf_ceil_div(frame[PXF_X].size, swaps_rows ? 1 : 2), width);
    int64_t segments = across * pxf_ceil_div(frame[PXF_Y].size, swaps_rows ? 2 : 1);
    launch->warps = PXF_MAP_WARPS;
    launch->header.shared_bytes = PXF_MAP_WARPS * pxf_row_buffer_bytes(launch->form.target, width);
    launch->blocks = (uint32_t)((segments - 1) / PXF_MAP_WARPS + 1);
}
