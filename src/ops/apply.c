/* One operation on the pixels so far: its draws, the images that it applies to, its lowering. */
#include "ops/args.h"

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

pxf_status pxf_check_is_rgb(const pxf_builder *b)
{
    if (pxf_is_subsampled(b->layout) && b->pass->step.kind != PXF_STEP_SUBSAMPLE)
        return pxf_refuse("src is %s, so the chain must start with yuv_to_rgb",
                          pxf_layout_names[b->layout]);
    return PXF_OK;
}

pxf_status pxf_check_size_is_known(const pxf_builder *b)
{
    if (b->size_on_device)
        return pxf_refuse("the size of boxes in GPU memory is not known on the host; follow their "
                          "crop by letterbox, or by resize with a width and a height");
    return PXF_OK;
}

static pxf_status apply(pxf_builder *b, const pxf_checked_op *op)
{
    const pxf_op_def *def = op->def;
    if (b->pass->measure.rule.kind)
        return pxf_refuse("nothing can follow a measurement; put this operation before it");
    if (!(def->traits & PXF_OP_READS_YUV))
        PXF_TRY(pxf_check_is_rgb(b));
    if (b->pass->step.kind == PXF_STEP_SUBSAMPLE)
        return pxf_refuse("nothing can follow rgb_to_yuv into %s; put this operation before it",
                          pxf_layout_names[b->layout]);
    if (b->pass->step.kind == PXF_STEP_WARP && b->pass->step.numbers.values)
        return pxf_refuse("nothing can follow a warp with clip; put this operation before it");
    if (!(def->traits & PXF_OP_ANY_SIZE))
        PXF_TRY(pxf_check_size_is_known(b));
    if (def->traits & PXF_OP_MOVES_PIXELS)
        b->op_that_moves_pixels = def->info.name;
    PXF_TRY(pxf_build_room_for_stages(b));
    for (size_t i = 0; i + 1 < def->info.param_count; i++)
        if (pxf_given(&op->args[i]))
            PXF_TRY(admit_argument(b, def, &op->args[i]));
    if (b->active && def->traits & PXF_OP_RESHAPES)
        PXF_TRY(pxf_build_vary(b));
    return def->lower(b, op->args);
}

/* The builder passes over the other images, so no lowering need know of them. */
static pxf_status apply_to_some(pxf_builder *b, const pxf_checked_op *op, bool *chosen)
{
    pxf_builder before = *b;
    for (int32_t i = 0; i < b->plan.count; i++)
        chosen[i] = chosen[i] && pxf_is_among(before.active, i);
    b->active = chosen;
    PXF_TRY(apply(b, op));
    if (b->dtype != before.dtype || b->channels != before.channels || b->layout != before.layout)
        return pxf_refuse("it changes the type, the layout or the number of channels, which all "
                          "outputs share; so it takes no probability");
    if (b->size_on_device != before.size_on_device)
        return pxf_refuse(
            "boxes in GPU memory crop and resize every image, so it takes no probability");
    b->active = before.active;
    b->color = before.color;
    b->exact = b->exact && before.exact;
    return PXF_OK;
}

static double draw_from_range(const pxf_builder *b, const pxf_argument *arg, int32_t image)
{
    const double *range = arg->value->as.range;
    uint64_t stream = pxf_key_of_word(arg->param->name);
    if (arg->param->type == PXF_PARAM_FLOAT)
        return pxf_draw(b, image, stream, range[0], range[1]);
    int32_t low = (int32_t)range[0];
    int32_t high = (int32_t)range[1];
    if (arg->param->flags & PXF_PARAM_ODD && low < high)
        return 2 * pxf_draw_int(b, image, stream, low / 2, (high - 1) / 2) + 1;
    return pxf_draw_int(b, image, stream, low, high);
}

static pxf_status draw_for_each(pxf_builder *b, pxf_argument *arg)
{
    double *numbers;
    PXF_TAKE(b->arena, numbers, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        numbers[i] = draw_from_range(b, arg, i);
    arg->array = (const char *)numbers;
    arg->element = PXF_ELEMENT_F64;
    arg->stride = sizeof *numbers;
    arg->each = true;
    return PXF_OK;
}

/* A parameter that a pass has one value of: the operation once for each, on the images that drew
 * it. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each parameter */
static pxf_status apply_alternatives(pxf_builder *b, pxf_checked_op *op, size_t first, bool *chosen)
{
    pxf_argument *arg = &op->args[first];
    if (first + 1 == op->def->info.param_count)
        return chosen ? apply_to_some(b, op, chosen) : apply(b, op);
    if (!arg->is_range || arg->param->flags & PXF_PARAM_EACH)
        return apply_alternatives(b, op, first + 1, chosen);
    pxf_argument drawn = *arg;
    const double *range = arg->value->as.range;
    for (int64_t value = (int64_t)range[0]; value <= (int64_t)range[1]; value++) {
        if (arg->param->flags & PXF_PARAM_ODD && value % 2 == 0 && range[0] < range[1])
            continue;
        bool *own;
        PXF_TAKE(b->arena, own, b->plan.count);
        for (int32_t i = 0; i < b->plan.count; i++)
            own[i] = pxf_is_among(chosen, i) && pxf_number(&drawn, i, 0) == (double)value;
        *arg = (pxf_argument){drawn.param, drawn.value, (double)value, .length = 1};
        PXF_TRY(apply_alternatives(b, op, first + 1, own));
    }
    *arg = drawn;
    return PXF_OK;
}

static pxf_status choose_images(pxf_builder *b, const pxf_argument *probability, bool **chosen)
{
    *chosen = NULL;
    if (!probability->each && pxf_number(probability, 0, 0) == 1)
        return PXF_OK;
    PXF_TAKE(b->arena, *chosen, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        (*chosen)[i] =
            pxf_draw(b, i, pxf_key_of_word("applied"), 0, 1) < pxf_number(probability, i, 0);
    return PXF_OK;
}

static void report_arguments(pxf_builder *b, const pxf_checked_op *op, const bool *chosen)
{
    for (int32_t i = 0; i < b->plan.count; i++) {
        pxf_build_report(b, "applied", i, pxf_is_among(chosen, i));
        for (const pxf_argument *arg = op->args; arg < op->args + op->def->info.param_count; arg++)
            if (arg->length == 1 && !arg->on_device && !isnan(pxf_number(arg, i, 0)))
                pxf_build_report(b, arg->param->name, i, pxf_number(arg, i, 0));
    }
}

static void suit_to_masks(const pxf_builder *b, pxf_checked_op *op)
{
    for (pxf_argument *arg = op->args; arg < op->args + op->def->info.param_count; arg++) {
        const char *name = arg->param->name;
        if (strcmp(name, "fill") == 0)
            *arg = (pxf_argument){arg->param, .number = b->options->mask_fill, .length = 1};
        else if (strcmp(name, "filter") == 0)
            *arg = (pxf_argument){arg->param, .number = PXF_FILTER_NEAREST, .length = 1};
        else if (strcmp(name, "match") == 0) /* some libraries' nearest lies half a pixel off */
            *arg = (pxf_argument){arg->param, .number = PXF_MATCH_NONE, .length = 1};
    }
}

static pxf_status draw_and_apply(pxf_builder *b, pxf_checked_op *op)
{
    size_t count = op->def->info.param_count;
    for (size_t i = 0; i < count; i++)
        if (op->args[i].is_range)
            PXF_TRY(draw_for_each(b, &op->args[i]));
    bool *chosen;
    PXF_TRY(choose_images(b, &op->args[count - 1], &chosen));
    if (b->question)
        report_arguments(b, op, chosen);
    if (b->masks && !(op->def->traits & PXF_OP_MOVES_LABELS))
        return PXF_OK;
    if (b->masks)
        suit_to_masks(b, op);
    return apply_alternatives(b, op, 0, chosen);
}

pxf_status pxf_apply_op(pxf_builder *b, pxf_checked_op *op)
{
    b->key = op->key;
    return pxf_blame(draw_and_apply(b, op), op->def->info.name);
}

pxf_status pxf_lower_op(pxf_builder *b, const pxf_op *op)
{
    pxf_checked_op part;
    PXF_TRY(pxf_check_op(op, b->plan.count, &part));
    uint64_t key = b->key;
    pxf_question *question = b->question;
    part.key = pxf_mix_keys(key, pxf_key_of_word(op->name));
    b->question = NULL;
    pxf_status status = pxf_apply_op(b, &part);
    b->question = question;
    b->key = key;
    return status;
}

pxf_status pxf_lower_rounded_op(pxf_builder *b, const pxf_op *op)
{
    bool strict = b->strict;
    b->strict = true;
    pxf_status status = pxf_lower_op(b, op);
    b->strict = strict;
    return status;
}
