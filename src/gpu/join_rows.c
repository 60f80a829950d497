/* A warp takes a fixed length of a row, so short or odd rows leave many of its threads idle. */
#include "gpu/launch.h"

enum {
    LEAST_PIXELS = 1 << 16 /* of a pass; a smaller one is over before it matters */
};

static bool is_dense(const pxf_surface *surface, int32_t count, int32_t lanes,
                     const int32_t size[2])
{
    for (int32_t i = 0; i < pxf_view_count(surface, count); i++) {
        const pxf_view *view = &surface->views[i];
        for (int c = 0; c < lanes; c++)
            if (view->row_stride[c] != size[PXF_X] * view->pixel_stride)
                return false;
        if (view->width != size[PXF_X] || view->height != size[PXF_Y])
            return false;
    }
    return surface->arrangement < PXF_CHROMA_INTERLEAVED;
}

static bool can_join(const pxf_pass *pass, int32_t count)
{
    const pxf_side *side = &pass->before;
    const int32_t *size = pass->geometry->made;
    int64_t pixels = (int64_t)size[PXF_X] * size[PXF_Y];
    if (pass->step.kind != PXF_STEP_NONE || pass->measure.rule.kind || pass->geometry_varies ||
        side->padded || side->flipped || pixels > PXF_MAX_SIDE || pixels * count < LEAST_PIXELS)
        return false;
    for (const pxf_stage *stage = side->stages; stage < side->stages + side->stage_count; stage++)
        if (stage->sites ||
            (stage->form.has_second && !is_dense(&stage->second, count, stage->form.lanes, size)))
            return false;
    return is_dense(&pass->source, count, pass->source_lanes, size) &&
           is_dense(&pass->target, count, pass->target_lanes, size);
}

/* The next pass may read the same views. */
static pxf_status make_one_row(pxf_arena *arena, pxf_surface *surface, int32_t count)
{
    const pxf_view *shared = surface->views;
    PXF_TAKE(arena, surface->views, pxf_view_count(surface, count));
    for (int32_t i = 0; i < pxf_view_count(surface, count); i++) {
        surface->views[i] = shared[i];
        surface->views[i].width *= shared[i].height;
        surface->views[i].height = 1;
    }
    return PXF_OK;
}

pxf_status pxf_join_rows(pxf_arena *arena, pxf_pass *pass, int32_t count)
{
    if (!can_join(pass, count))
        return PXF_OK;
    PXF_TRY(make_one_row(arena, &pass->source, count));
    PXF_TRY(make_one_row(arena, &pass->target, count));
    PXF_TAKE(arena, pass->geometry, 1);
    for (int axis = 0; axis < 2; axis++) {
        pass->geometry->made[axis] = axis == PXF_X ? pass->source.views->width : 1;
        pass->geometry->before[axis] = pass->geometry->after[axis] =
            pxf_whole_axis(pass->geometry->made[axis]);
    }
    return PXF_OK;
}
