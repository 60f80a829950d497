/* The builder's passes, and the scratch memory between them. */
#include "plan/measures.h"
#include "plan/optimize.h"

static pxf_status open_pass(pxf_builder *b, const pxf_surface *source, bool varies)
{
    PXF_TAKE(b->arena, b->pass, 1);
    pxf_pass *pass = b->pass;
    pass->source = *source;
    pass->source_lanes = b->channels;
    pass->geometry_varies = varies && b->plan.count > 1;
    PXF_TAKE(b->arena, pass->geometry, pxf_build_distinct(b));
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        const pxf_view *view = &source->views[source->is_list ? i : 0];
        pass->geometry[i].before[PXF_X] = pxf_whole_axis(view->width);
        pass->geometry[i].before[PXF_Y] = pxf_whole_axis(view->height);
    }
    b->exact = true;
    return PXF_OK;
}

static void show_input_unchanged(pxf_builder *b)
{
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        pxf_geometry *geometry = &b->pass->geometry[i];
        for (int axis = 0; axis < 2; axis++) {
            geometry->made[axis] = geometry->before[axis].size;
            geometry->after[axis] = pxf_whole_axis(geometry->made[axis]);
        }
    }
    b->pass->step_lanes = b->channels;
}

pxf_status pxf_build_close_pass(pxf_builder *b)
{
    if (b->pass->step.kind == PXF_STEP_NONE)
        show_input_unchanged(b);
    b->pass->target_lanes = b->channels;
    *b->link = b->pass;
    b->link = &b->pass->next;
    PXF_TRY(pxf_optimize_pass(b->arena, b->pass, b->plan.count));
    return pxf_build_bypass(b);
}

pxf_status pxf_build_start(pxf_builder *b, pxf_pixels *source)
{
    b->source = source;
    b->dtype = source->surface.dtype;
    b->layout = source->layout;
    b->color = source->color;
    b->channels = source->channels;
    b->link = &b->plan.passes;
    for (int32_t i = 0; b->transforms && i < b->plan.count; i++)
        b->transforms[i] = (pxf_transform){{1, 0, 0, 0, 1, 0}};
    return open_pass(b, &source->surface, source->surface.is_list || b->transforms);
}

static size_t aligned(size_t size)
{
    return (size + PXF_SCRATCH_ALIGNMENT - 1) / PXF_SCRATCH_ALIGNMENT * PXF_SCRATCH_ALIGNMENT;
}

/* Room beside what the open pass reads, so that a long chain goes to and fro between two areas. */
static size_t take_scratch(pxf_builder *b, size_t size)
{
    size_t offset = size <= b->live_low ? 0 : b->live_high;
    if (offset + size > b->plan.scratch_size)
        b->plan.scratch_size = offset + size;
    return offset;
}

size_t pxf_build_lasting_scratch(pxf_builder *b, size_t size)
{
    size_t offset = take_scratch(b, aligned(size));
    if (offset < b->live_low)
        b->live_low = offset;
    else
        b->live_high = offset + aligned(size);
    return offset;
}

static pxf_view dense_view(const pxf_builder *b, int32_t image, size_t offset)
{
    int64_t size = PXF_SAMPLE_SIZE(b->dtype);
    pxf_view view = {.width = pxf_build_size(b, image, PXF_X),
                     .height = pxf_build_size(b, image, PXF_Y)};
    view.pixel_stride = b->layout == PXF_CHW ? size : size * b->channels;
    view.channel_stride = b->layout == PXF_CHW ? size * view.width * view.height : size;
    for (int c = 0; c < pxf_min(b->channels, PXF_MAX_LANES); c++) {
        view.address[c] = offset + (uintptr_t)(c * view.channel_stride);
        view.row_stride[c] = view.width * view.pixel_stride;
    }
    return view;
}

static double image_bytes(const pxf_builder *b, int32_t image)
{
    return (double)pxf_build_size(b, image, PXF_X) * pxf_build_size(b, image, PXF_Y) * b->channels *
           PXF_SAMPLE_SIZE(b->dtype);
}

static pxf_status make_intermediate(pxf_builder *b, pxf_surface *surface)
{
    int32_t distinct = pxf_build_distinct(b);
    double total = 0;
    for (int32_t i = 0; i < distinct; i++)
        total += ceil(image_bytes(b, i) / PXF_SCRATCH_ALIGNMENT) * PXF_SCRATCH_ALIGNMENT;
    total *= distinct == 1 ? b->plan.count : 1;
    if (total >= PXF_MAX_BYTES)
        return pxf_refuse("the images between two passes would take %.0f bytes", total);
    *surface = (pxf_surface){.dtype = b->dtype, .is_list = distinct > 1, .in_scratch = true};
    surface->image_stride = distinct > 1 ? 0 : (int64_t)aligned((size_t)image_bytes(b, 0));
    PXF_TAKE(b->arena, surface->views, distinct);
    size_t offset = take_scratch(b, (size_t)total);
    b->live_low = offset;
    b->live_high = offset + (size_t)total;
    for (int32_t i = 0; i < distinct; i++) {
        surface->views[i] = dense_view(b, i, offset);
        offset += aligned((size_t)image_bytes(b, i));
    }
    return PXF_OK;
}

pxf_status pxf_build_next_pass(pxf_builder *b)
{
    if (b->size_on_device)
        return pxf_refuse(
            "too much stands between a crop by boxes in device memory and its resize");
    pxf_surface between;
    PXF_TRY(make_intermediate(b, &between));
    PXF_TRY(pxf_build_finish(b, &between));
    return open_pass(b, &between, b->pass->geometry_varies);
}

pxf_status pxf_build_finish(pxf_builder *b, const pxf_surface *target)
{
    b->pass->target = *target;
    if (!b->pass->measure.rule.kind)
        return pxf_build_close_pass(b);
    b->pass->measure.result_dtype = (uint8_t)target->dtype;
    return PXF_OK;
}

pxf_status pxf_build_finish_unstored(pxf_builder *b)
{
    if (b->pass->measure.rule.kind)
        return PXF_OK;
    size_t scratch_size = b->plan.scratch_size;
    pxf_surface target;
    PXF_TRY(make_intermediate(b, &target));
    target.in_scratch = false;
    b->plan.scratch_size = scratch_size;
    return pxf_build_finish(b, &target);
}

pxf_shape pxf_build_shape(const pxf_builder *b, int32_t image)
{
    if (b->pass->measure.rule.kind)
        return (pxf_shape){b->pass->measure.bins, 1, b->channels, b->dtype, b->layout, b->color};
    return (pxf_shape){pxf_build_size(b, image, PXF_X),
                       pxf_build_size(b, image, PXF_Y),
                       b->channels,
                       b->dtype,
                       b->layout,
                       b->color};
}

pxf_status pxf_build_room_for_step(pxf_builder *b)
{
    return b->pass->step.kind == PXF_STEP_NONE ? PXF_OK : pxf_build_next_pass(b);
}

pxf_step *pxf_build_step(pxf_builder *b, pxf_step_kind kind)
{
    pxf_step *step = &b->pass->step;
    show_input_unchanged(b);
    b->pass->subset = b->active;
    step->kind = kind;
    step->arithmetic = b->dtype == PXF_U8 && b->exact ? PXF_ARITHMETIC_BYTES : PXF_ARITHMETIC_FLOAT;
    return step;
}
