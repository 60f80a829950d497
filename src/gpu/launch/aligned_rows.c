/* Whether a pass with no step can take its kernel for aligned rows. forms/map.h says what they are.
 */
#include "gpu/launch/tiles.h"
#include "plan/shared/effects.h"

enum {
    LEAST_SEGMENT = 4 * PXF_WARP_SIZE, /* pixels */
    MOST_SPARE_SEGMENTS = 64           /* that a launch's last block has beyond its image */
};

int32_t pxf_longest_run(const pxf_pass *pass)
{
    return PXF_ROW_ALIGNMENT /
           pxf_max(PXF_SAMPLE_SIZE(pass->source.dtype), PXF_SAMPLE_SIZE(pass->target.dtype));
}

/* It takes hundreds of instructions for a pixel, and is no quicker for aligned rows. */
static bool is_long_effect(pxf_stage_form stage)
{
    return stage.kind == PXF_STAGE_EFFECT &&
           (stage.variant == PXF_EFFECT_POISSON || stage.variant == PXF_EFFECT_SPATTER);
}

bool pxf_may_have_aligned_rows(const pxf_pass *pass)
{
    const pxf_side *side = &pass->before;
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++)
        if (is_long_effect(stage->form) ||
            (stage->form.has_second && stage->second.arrangement > PXF_PLANAR))
            return false;
    return pass->source.arrangement <= PXF_PLANAR && pass->target.arrangement <= PXF_PLANAR &&
           !side->padded && !pass->device_crop.boxes.values;
}

/* A row's runs are aligned if its first is. The target alone is not under the frame. */
static bool starts_aligned(const pxf_plan *plan, const pxf_pass *pass, const pxf_surface *surface,
                           int32_t lanes)
{
    int32_t planes = surface->arrangement == PXF_PACKED ? 1 : lanes;
    int32_t distinct = surface->is_list || pass->geometry_varies ? plan->count : 1;
    uint64_t bits = plan->count > 1 ? (uint64_t)surface->image_stride : 0;
    for (int32_t i = 0; i < distinct; i++) {
        const pxf_view *view = &surface->views[surface->is_list ? i : 0];
        pxf_axis frame = pxf_pass_geometry(pass, i)->before[PXF_X];
        int64_t left = pxf_axis_coordinate(frame, frame.step > 0 ? 0 : frame.size - 1);
        uint64_t offset = surface == &pass->target ? 0 : (uint64_t)(left * view->pixel_stride);
        bits |= pass->slices > 1 ? (uint64_t)view->channel_stride : 0;
        for (int p = 0; p < planes; p++)
            bits |= (view->address[p] + offset) |
                    (view->height > 1 ? (uint64_t)view->row_stride[p] : 0);
    }
    return bits % PXF_ROW_ALIGNMENT == 0;
}

/* The reciprocal is exact for numbers that, times the divisor, stay below its scale. */
static bool suits_reciprocal(const pxf_axis frame[2])
{
    int64_t across = pxf_ceil_div(frame[PXF_X].size, LEAST_SEGMENT);
    int64_t segments = across * frame[PXF_Y].size + MOST_SPARE_SEGMENTS;
    return frame[PXF_Y].size == 1 || segments < (INT64_C(1) << PXF_RECIPROCAL_BITS) / across;
}

static bool has_one_size_of_whole_runs(const pxf_plan *plan, const pxf_pass *pass)
{
    const pxf_axis *frame = pass->geometry->before;
    for (int32_t i = 1; i < pxf_distinct_geometries(plan, pass); i++)
        for (int axis = 0; axis < 2; axis++)
            if (pass->geometry[i].before[axis].size != frame[axis].size)
                return false;
    return frame[PXF_X].size % pxf_longest_run(pass) == 0 &&
           frame[PXF_X].size * pass->target.views->pixel_stride % PXF_ROW_ALIGNMENT == 0 &&
           suits_reciprocal(frame);
}

bool pxf_has_aligned_rows(const pxf_plan *plan, const pxf_pass *pass)
{
    if (!pxf_may_have_aligned_rows(pass) || !has_one_size_of_whole_runs(plan, pass))
        return false;
    const pxf_side *side = &pass->before;
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++)
        if (stage->form.has_second && stage->form.kind != PXF_STAGE_PASTE &&
            !starts_aligned(plan, pass, &stage->second, stage->form.lanes))
            return false;
    return starts_aligned(plan, pass, &pass->source, pass->source_lanes) &&
           starts_aligned(plan, pass, &pass->target, pass->target_lanes);
}

pxf_row_segments pxf_segments_of(const pxf_axis frame[2], int32_t segment)
{
    uint32_t across = (uint32_t)pxf_ceil_div(frame[PXF_X].size, segment);
    uint32_t reciprocal = (UINT32_C(1) << PXF_RECIPROCAL_BITS) / across + 1;
    return (pxf_row_segments){across, frame[PXF_Y].size > 1 ? reciprocal : 0};
}
