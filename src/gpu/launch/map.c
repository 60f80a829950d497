/* Launches of passes with no step. */
#include "gpu/launch/tiles.h"

enum {
    LONG_CHAIN = 5,    /* stages */
    LONG_ROW = 1 << 20 /* samples, which only rows that were joined have */
};

/*
 * Warps that live for one load and one store keep closest together in memory, which suits a plain
 * stream. The more an image has to set up or a pixel to compute, the more segments share the cost.
 */
static int32_t segments_per_warp(const pxf_launch *launch)
{
    const pxf_pass *pass = launch->pass;
    const pxf_side *side = &pass->before;
    if (side->stage_count >= LONG_CHAIN)
        return 8;
    if (pxf_side_is_placed(side) && pass->source_lanes > 1)
        return 4;
    bool is_stream = pass->source_lanes == 1 && pass->target_lanes == 1 && side->stage_count <= 2 &&
                     pass->source.dtype == pass->target.dtype &&
                     pass->geometry->before[PXF_X].size >= LONG_ROW;
    return is_stream ? 1 : 2;
}

void pxf_tile_map(pxf_launch *launch, int64_t multiprocessors)
{
    pxf_kernel_form *form = &launch->form;
    int32_t run =
        16 / pxf_max(PXF_SAMPLE_SIZE(form->source.dtype), PXF_SAMPLE_SIZE(form->target.dtype));
    bool many_samples = (form->source.lanes > 1 || form->target.lanes > 1) &&
                        form->source.arrangement < PXF_CHROMA_INTERLEAVED;
    form->run = (uint8_t)(many_samples ? pxf_min(run, 8) : run);
    int32_t width = form->run * PXF_WARP_SIZE;
    int64_t segments = pxf_count_tiles(launch, width, 1);
    int32_t each = segments_per_warp(launch);
    while (each > 1 && segments * pxf_planes_of(launch) < 96 * multiprocessors * each)
        each /= 2;
    launch->warps = PXF_MAP_WARPS;
    launch->header.tile_rows = each;
    launch->header.shared_bytes = PXF_MAP_WARPS * pxf_row_buffer_bytes(launch->form.target, width);
    launch->blocks = (uint32_t)((segments - 1) / (each * PXF_MAP_WARPS) + 1);
}
