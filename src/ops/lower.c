#include "ops/lower.h"

#include "ops/args.h"

enum {
    MAX_OPS = 4096
};

static pxf_status check_array(const pxf_op *ops, size_t op_count)
{
    if (!ops && op_count)
        return pxf_refuse("ops is null");
    return op_count > MAX_OPS
               ? pxf_refuse("a chain may have %d operations, not %zu", MAX_OPS, op_count)
               : PXF_OK;
}

pxf_status pxf_check_ops(const pxf_op *ops, size_t op_count)
{
    PXF_TRY(check_array(ops, op_count));
    for (size_t i = 0; i < op_count; i++) {
        pxf_checked_op op;
        PXF_TRY(pxf_check_op(&ops[i], -1, &op));
    }
    return PXF_OK;
}

/* By its name and its namesakes before it, so that adding other operations changes no draw. */
static uint64_t key_of(const pxf_op *ops, size_t index)
{
    uint64_t namesakes = 0;
    for (size_t i = 0; i < index; i++)
        namesakes += strcmp(ops[i].name, ops[index].name) == 0;
    return pxf_mix_keys(pxf_key_of_word(ops[index].name), namesakes);
}

static pxf_status lower(pxf_builder *b, pxf_checked_op *op, size_t index)
{
    if (b->question)
        b->question->is_open = b->question->op == index;
    return pxf_apply_op(b, op);
}

static bool sees_neighbors(const pxf_checked_op *op)
{
    for (size_t i = 0; i < op->def->info.param_count; i++)
        if (pxf_given(&op->args[i]) &&
            strcmp(pxf_param_info_at(&op->def->info, i)->name, "neighbors") == 0)
            return pxf_int(&op->args[i], 0);
    return false;
}

/*
 * A filter that sees a region's real neighbours is that filter on the whole image, and then the
 * crop; and a crop after a step only limits what the step computes. So a crop waits its turn.
 */
pxf_status pxf_lower_chain(pxf_builder *b, const pxf_op *ops, size_t op_count)
{
    PXF_TRY(check_array(ops, op_count));
    pxf_checked_op slots[2];
    pxf_checked_op *waiting_crop = NULL;
    size_t crop_index = 0;
    for (size_t i = 0; i < op_count; i++) {
        pxf_checked_op *op = &slots[waiting_crop == &slots[0]];
        PXF_TRY(pxf_check_op(&ops[i], b->plan.count, op));
        op->key = key_of(ops, i);
        bool before_crop = sees_neighbors(op);
        if (before_crop && !waiting_crop)
            return pxf_refuse("%s: neighbors=true needs a crop just before it, to mark the region",
                              op->def->info.name);
        if (waiting_crop && !before_crop) {
            PXF_TRY(lower(b, waiting_crop, crop_index));
            waiting_crop = NULL;
        }
        if (op->def->traits & PXF_OP_CROPS) {
            waiting_crop = op;
            crop_index = i;
        } else {
            PXF_TRY(lower(b, op, i));
        }
    }
    if (waiting_crop)
        PXF_TRY(lower(b, waiting_crop, crop_index));
    PXF_TRY(pxf_check_is_rgb(b));
    return pxf_blame(pxf_check_size_is_known(b), "crop");
}

static pxf_status check_target(const pxf_builder *b, const pxf_pixels *target)
{
    if (pxf_is_420(target->layout) && !pxf_is_420(b->layout) && !b->layout_is_named)
        return pxf_refuse("its layout is %s, so the chain must end with rgb_to_yuv",
                          pxf_layout_names[target->layout]);
    if (pxf_is_422(target->layout))
        return pxf_fail(PXF_ERROR_UNSUPPORTED, "layout %s can be read but not written",
                        pxf_layout_names[target->layout]);
    if (target->surface.dtype > PXF_F32 && !b->pass->measure.rule.kind)
        return pxf_refuse("dtype %s is only for the results of measurements, such as sum; use f32",
                          pxf_dtype_name(target->surface.dtype));
    if (b->layout_is_named && b->layout != target->layout)
        return pxf_refuse("its layout is %s, but the chain asks for %s",
                          pxf_layout_names[target->layout], pxf_layout_names[b->layout]);
    if (target->channels != b->channels)
        return pxf_refuse("it has %d channel(s), but the chain gives %d; add convert_color",
                          target->channels, b->channels);
    int32_t distinct = target->surface.is_list ? b->plan.count : pxf_build_distinct(b);
    for (int32_t i = 0; i < distinct; i++) {
        const pxf_view *view = pxf_pixels_view(target, i);
        pxf_shape shape = pxf_build_shape(b, i);
        if (view->width != shape.width || view->height != shape.height)
            return pxf_refuse(
                "image %d is %dx%d, but the chain gives %dx%d; pxf_output_shapes tells the sizes",
                i, view->width, view->height, shape.width, shape.height);
    }
    return PXF_OK;
}

pxf_status pxf_lower_store(pxf_builder *b, const pxf_pixels *target)
{
    if (b->color != PXF_COLOR_ANY && target->color != PXF_COLOR_ANY)
        PXF_TRY(pxf_lower_color(b, b->color, target->color));
    PXF_TRY(pxf_blame(check_target(b, target), target->name));
    if (!b->pass->measure.rule.kind)
        PXF_TRY(pxf_build_convert(b, target->surface.dtype, !b->masks));
    return pxf_build_finish(b, &target->surface);
}
