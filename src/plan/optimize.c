#include "plan/optimize.h"

#include "plan/shared/effects.h"

enum {
    STAGE_GROUP = 4,     /* a side's array holds a multiple of this many stages */
    MAX_FOLDED = 1 << 30 /* samples in a row that is taken as one channel */
};

pxf_status pxf_copy_stages(pxf_arena *arena, pxf_side *side)
{
    const pxf_stage *old = side->stages;
    PXF_TAKE(arena, side->stages, (side->stage_count / STAGE_GROUP + 1) * STAGE_GROUP);
    if (side->stage_count)
        memcpy(side->stages, old, (size_t)side->stage_count * sizeof *old);
    return PXF_OK;
}

pxf_status pxf_insert_stage(pxf_arena *arena, pxf_side *side, int32_t index, const pxf_stage *stage)
{
    if (side->stage_count % STAGE_GROUP == 0)
        PXF_TRY(pxf_copy_stages(arena, side));
    memmove(&side->stages[index + 1], &side->stages[index],
            (size_t)(side->stage_count++ - index) * sizeof *stage);
    side->stages[index] = *stage;
    return PXF_OK;
}

static bool only_reorders(const pxf_stage *stage)
{
    return stage->form.kind == PXF_STAGE_SWIZZLE &&
           !memchr(stage->form.order, PXF_LANE_OPAQUE, stage->form.rows);
}

/* A step that treats all lanes alike can read the source as it lies and reorder afterwards. */
static pxf_status move_swizzles_after_step(pxf_arena *arena, pxf_pass *pass)
{
    pxf_side *before = &pass->before;
    if (pass->step.kind == PXF_STEP_NONE || pass->step.kind == PXF_STEP_SUBSAMPLE ||
        pass->step.made_lanes || pass->step.fill.length > 1 ||
        pass->step.warp.mapping == PXF_MAPPING_GLITCH)
        return PXF_OK;
    while (before->stage_count && only_reorders(&before->stages[before->stage_count - 1])) {
        const pxf_stage *swizzle = &before->stages[--before->stage_count];
        pass->step_lanes = swizzle->form.lanes;
        PXF_TRY(pxf_insert_stage(arena, &pass->after, 0, swizzle));
    }
    return PXF_OK;
}

/* A store clamps and rounds by itself. */
static void drop_what_the_store_does(pxf_pass *pass)
{
    pxf_side *side = pass->step.kind == PXF_STEP_NONE ? &pass->before : &pass->after;
    pxf_measure_rule measure = pass->measure.rule;
    pxf_dtype stored = !measure.kind             ? pass->target.dtype
                       : measure.dtype == PXF_U8 ? PXF_U8
                                                 : PXF_F32;
    for (int32_t i = side->stage_count - 1; i >= 0; i--) {
        pxf_stage_form form = side->stages[i].form;
        if (form.kind == PXF_STAGE_FILL || form.kind == PXF_STAGE_SWIZZLE)
            continue;
        if ((form.kind != PXF_STAGE_CLAMP && form.kind != PXF_STAGE_ROUND) || form.dtype != stored)
            return;
        memmove(&side->stages[i], &side->stages[i + 1],
                (size_t)(--side->stage_count - i) * sizeof(pxf_stage));
    }
}

/* The stages of both sides, and the surfaces that a pass reads and writes. */
typedef struct parts {
    int32_t count; /* of images */
    int32_t stage_count, surface_count;
    pxf_stage *stages[PXF_MAX_STAGES];
    pxf_surface *surfaces[PXF_MAX_STAGES + 2];
    bool mixes_channels; /* or sets alpha apart */
    bool tells_channels_apart;
    bool shares_work; /* between the lanes of a pixel, so planes had better stay together */
} parts;

static void list_parts(pxf_pass *pass, int32_t count, parts *p)
{
    p->count = count;
    p->stage_count = p->surface_count = 0;
    p->mixes_channels = pass->step.made_lanes || pass->source.arrangement >= PXF_CHROMA_INTERLEAVED;
    p->tells_channels_apart = pass->measure.rule.kind;
    p->shares_work = false;
    p->surfaces[p->surface_count++] = &pass->source;
    if (!pass->measure.rule.kind)
        p->surfaces[p->surface_count++] = &pass->target;
    for (int32_t i = 0; i < pass->before.stage_count + pass->after.stage_count; i++) {
        int32_t past = i - pass->before.stage_count;
        pxf_stage *stage = past < 0 ? &pass->before.stages[i] : &pass->after.stages[past];
        p->stages[p->stage_count++] = stage;
        p->mixes_channels |=
            pxf_stage_mixes_lanes(stage->form.kind) || stage->form.rows < stage->form.lanes;
        p->tells_channels_apart |= !pxf_stage_treats_lanes_alike(stage);
        p->shares_work |= pxf_effect_shares_work(stage->form);
        if (stage->form.has_second)
            p->surfaces[p->surface_count++] = &stage->second;
    }
}

static pxf_arrangement arrangement_of(const pxf_surface *surface, int32_t count, int32_t lanes)
{
    int64_t size = PXF_SAMPLE_SIZE(surface->dtype);
    bool packed = true;
    bool planar = true;
    for (int32_t i = 0; i < pxf_view_count(surface, count); i++) {
        const pxf_view *view = &surface->views[i];
        packed = packed && view->pixel_stride == lanes * size &&
                 (lanes == 1 || view->channel_stride == size);
        planar = planar && view->pixel_stride == size;
    }
    return packed ? PXF_PACKED : planar ? PXF_PLANAR : PXF_STRIDED;
}

static bool all_are_packed(const parts *p, int32_t lanes)
{
    for (int32_t s = 0; s < p->surface_count; s++)
        if (arrangement_of(p->surfaces[s], p->count, lanes) != PXF_PACKED)
            return false;
    return true;
}

static bool all_are_evenly_spaced(const parts *p)
{
    for (int32_t s = 0; s < p->surface_count; s++)
        for (int32_t i = 0; i < pxf_view_count(p->surfaces[s], p->count); i++)
            if (p->surfaces[s]->views[i].channel_stride == 0)
                return false;
    return true;
}

static void set_lanes(pxf_pass *pass, const parts *p, int32_t lanes)
{
    pass->source_lanes = pass->step_lanes = pass->target_lanes = lanes;
    for (int32_t i = 0; i < p->stage_count; i++)
        p->stages[i]->form.lanes = p->stages[i]->form.rows = (uint8_t)lanes;
}

static bool can_fold(const pxf_pass *pass, const parts *p)
{
    int32_t channels = pass->source_lanes;
    if (channels == 1 || p->tells_channels_apart || pass->step.kind != PXF_STEP_NONE ||
        pass->before.padded || pass->before.flipped || !all_are_packed(p, channels))
        return false;
    for (int32_t s = 0; s < p->surface_count; s++)
        for (int32_t i = 0; i < pxf_view_count(p->surfaces[s], p->count); i++)
            if ((int64_t)p->surfaces[s]->views[i].width * channels > MAX_FOLDED)
                return false;
    return true;
}

/* Where all channels are treated alike, a packed row is one channel, as wide as its samples. */
static pxf_status fold_channels_into_width(pxf_arena *arena, pxf_pass *pass, const parts *p)
{
    int32_t channels = pass->source_lanes;
    for (int32_t s = 0; s < p->surface_count; s++) {
        pxf_surface *surface = p->surfaces[s];
        const pxf_view *shared = surface->views;
        PXF_TAKE(arena, surface->views, pxf_view_count(surface, p->count));
        for (int32_t i = 0; i < pxf_view_count(surface, p->count); i++) {
            surface->views[i] = shared[i];
            surface->views[i].width *= channels;
            surface->views[i].pixel_stride = PXF_SAMPLE_SIZE(surface->dtype);
        }
    }
    for (int32_t i = 0; i < (pass->geometry_varies ? p->count : 1); i++) {
        pxf_geometry *geometry = &pass->geometry[i];
        pxf_axis x = geometry->before[PXF_X];
        geometry->before[PXF_X] = (pxf_axis){x.size * channels, x.start * channels, 1,
                                             x.low * channels, x.high * channels};
        geometry->made[PXF_X] *= channels;
        geometry->after[PXF_X] = pxf_whole_axis(geometry->made[PXF_X]);
    }
    set_lanes(pass, p, 1);
    return PXF_OK;
}

static void slice_channels(pxf_pass *pass, const parts *p)
{
    int32_t channels = pass->source_lanes;
    int32_t lanes = pxf_clamp(channels, 1, PXF_MAX_LANES);
    while (lanes > 1 && channels % lanes != 0)
        lanes--;
    if (channels > 1 && !p->shares_work && all_are_packed(p, 1) && all_are_evenly_spaced(p))
        lanes = 1;
    pass->slices = channels / lanes;
    set_lanes(pass, p, lanes);
}

pxf_status pxf_optimize_pass(pxf_arena *arena, pxf_pass *pass, int32_t count)
{
    PXF_TRY(move_swizzles_after_step(arena, pass));
    drop_what_the_store_does(pass);

    parts p;
    list_parts(pass, count, &p);
    pass->slices = 1;
    p.mixes_channels |= pass->step.kind == PXF_STEP_SUBSAMPLE;
    if (!p.mixes_channels && can_fold(pass, &p))
        PXF_TRY(fold_channels_into_width(arena, pass, &p));
    else if (!p.mixes_channels)
        slice_channels(pass, &p);

    if (pass->source.arrangement < PXF_CHROMA_INTERLEAVED)
        pass->source.arrangement = arrangement_of(&pass->source, count, pass->source_lanes);
    if (!pass->measure.rule.kind)
        pass->target.arrangement = arrangement_of(&pass->target, count, pass->target_lanes);
    if (pass->step.kind == PXF_STEP_SUBSAMPLE)
        pass->target.arrangement = pass->step.subsample.arrangement;
    for (int32_t i = 0; i < p.stage_count; i++)
        if (p.stages[i]->form.has_second)
            p.stages[i]->second.arrangement =
                arrangement_of(&p.stages[i]->second, count, p.stages[i]->form.lanes);
    return PXF_OK;
}
