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

static pxf_status note_device_array(pxf_builder *b, const pxf_op_def *def, const pxf_argument *arg)
{
    if (b->transforms && def->traits & PXF_OP_RESHAPES)
        return pxf_refuse("%s is in GPU memory, so the transform is not known on the host",
                          arg->param->name);
    pxf_device_array *array;
    PXF_TAKE(b->arena, array, 1);
    int64_t to_last = (int64_t)arg->stride * (b->plan.count - 1);
    uintptr_t first = (uintptr_t)arg->array;
    uintptr_t end = first + (size_t)arg->length * pxf_element_size(arg->element);
    *array =
        (pxf_device_array){def->info.name, arg->param->name, first + (to_last < 0 ? to_last : 0),
                           end + (to_last > 0 ? to_last : 0), b->device_arrays};
    b->device_arrays = array;
    return PXF_OK;
}

static pxf_status admit_argument(pxf_builder *b, const pxf_op_def *def, const pxf_argument *arg)
{
    if (arg->param->length == PXF_LENGTH_CHANNELS && arg->length != 1 && arg->length != b->channels)
        return pxf_refuse(
            "%s has %d numbers, but the image has %d channel(s); give one, or one for each",
            arg->param->name, arg->length, b->channels);
    if (arg->on_device)
        return note_device_array(b, def, arg);
    return arg->each && def->traits & PXF_OP_RESHAPES ? pxf_build_vary(b) : PXF_OK;
}

static pxf_status check_is_rgb(const pxf_builder *b)
{
    if (pxf_is_subsampled(b->layout))
        return pxf_refuse("src is %s, so the chain must start with yuv_to_rgb",
                          pxf_layout_names[b->layout]);
    return PXF_OK;
}

static pxf_status check_size_is_known(const pxf_builder *b)
{
    if (b->size_on_device)
        return pxf_refuse("the size of boxes in GPU memory is not known on the host; follow their "
                          "crop by letterbox, or by resize with a width and a height");
    return PXF_OK;
}

static pxf_status lower_checked(pxf_builder *b, const pxf_checked_op *op)
{
    const pxf_op_def *def = op->def;
    if (!(def->traits & PXF_OP_READS_YUV))
        PXF_TRY(check_is_rgb(b));
    if (!(def->traits & PXF_OP_ANY_SIZE))
        PXF_TRY(check_size_is_known(b));
    if (def->traits & PXF_OP_MOVES_PIXELS)
        b->op_that_moves_pixels = def->info.name;
    PXF_TRY(pxf_build_room_for_stages(b));
    for (size_t i = 0; i < def->info.param_count; i++)
        if (pxf_given(&op->args[i]))
            PXF_TRY(admit_argument(b, def, &op->args[i]));
    return def->lower(b, op->args);
}

static pxf_status lower(pxf_builder *b, const pxf_checked_op *op)
{
    return pxf_blame(lower_checked(b, op), op->def->info.name);
}

static bool sees_neighbors(const pxf_checked_op *op)
{
    for (size_t i = 0; i < op->def->info.param_count; i++)
        if (pxf_given(&op->args[i]) && strcmp(op->def->params[i].name, "neighbors") == 0)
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
    const pxf_checked_op *waiting_crop = NULL;
    for (size_t i = 0; i < op_count; i++) {
        pxf_checked_op *op = &slots[waiting_crop == &slots[0]];
        PXF_TRY(pxf_check_op(&ops[i], b->plan.count, op));
        bool before_crop = sees_neighbors(op);
        if (before_crop && !waiting_crop)
            return pxf_refuse("%s: neighbors=true needs a crop just before it, to mark the region",
                              op->def->info.name);
        if (waiting_crop && !before_crop) {
            PXF_TRY(lower(b, waiting_crop));
            waiting_crop = NULL;
        }
        if (op->def->traits & PXF_OP_CROPS)
            waiting_crop = op;
        else
            PXF_TRY(lower(b, op));
    }
    if (waiting_crop)
        PXF_TRY(lower(b, waiting_crop));
    PXF_TRY(check_is_rgb(b));
    return pxf_blame(check_size_is_known(b), "crop");
}

static pxf_status check_target(const pxf_builder *b, const pxf_pixels *target)
{
    if (pxf_is_subsampled(target->layout))
        return pxf_fail(PXF_ERROR_UNSUPPORTED, "layout %s can be read but not written",
                        pxf_layout_names[target->layout]);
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
    PXF_TRY(pxf_build_convert(b, target->surface.dtype, true));
    return pxf_build_finish(b, &target->surface);
}
