/*
 * The outputs' shapes, and whether they stack. That must follow from the chain and not from the
 * sizes that one batch happens to have, so each operation is tried on made-up images and values.
 */
#include "binding.h"

enum {
    HUGE_SIDE = 1 << 20
};

static const double some_boxes[] = {0, 0, 1, 1, 0, 0, 2, 3};
static const double some_matrices[] = {1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0};

/* Replaces per-image values by `count` made-up ones, at most two, which differ if they can. */
static bool make_up_value(scope *s, const pxf_param_info *param, int32_t count, pxf_value *value)
{
    int32_t length = value->length;
    const double *numbers = param->length == 4   ? some_boxes
                            : param->length == 6 ? some_matrices
                                                 : NULL;
    if (numbers) {
        length = param->length;
    } else {
        double *made = scope_alloc(s, 2 * (size_t)length, sizeof *made);
        if (!made)
            return false;
        for (int32_t k = 0; k < 2 * length; k++)
            made[k] = fmin(fmax(k < length ? 1 : 3, param->min), param->max);
        numbers = made;
    }
    *value = pxf_array(PXF_VALUE_EACH, numbers, PXF_ELEMENT_F64, length);
    value->count = count;
    return true;
}

static bool is_probability(const pxf_arg *arg)
{
    return strcmp(arg->key, "probability") == 0;
}

static bool may_differ(const pxf_op *op)
{
    for (size_t i = 0; i < op->arg_count; i++)
        if (op->args[i].value.kind == PXF_VALUE_EACH ||
            op->args[i].value.kind == PXF_VALUE_UNIFORM || is_probability(&op->args[i]))
            return true;
    return false;
}

static bool same_size(const pxf_shape *a, const pxf_shape *b)
{
    return a->width == b->width && a->height == b->height;
}

static bool try_on_pair(const pxf_op *op, int32_t side, bool alike, pxf_shape shapes[2])
{
    int32_t other = alike ? side : side * 2 / 3;
    pxf_image pair[] = {pxf_image_at(NULL, side, other, 0), pxf_image_at(NULL, other, side, 0)};
    pxf_batch batch = pxf_image_list(pair, 2, 4, PXF_U8, PXF_HWC);
    return pxf_output_shapes(&batch, op, 1, NULL, shapes, 2) == PXF_OK;
}

/* Updates `alike`, whether all images are sure to have one size, from before `op` to after it. */
static bool follow_sizes(scope *s, pxf_op op, bool *alike)
{
    for (pxf_arg *arg = op.args; arg < op.args + op.arg_count; arg++) {
        const pxf_param_info *param = find_param(&op, arg->key);
        static const double one_of_two[] = {1, 0};
        if (arg->value.kind == PXF_VALUE_UNIFORM && param->flags & PXF_PARAM_EACH)
            arg->value = pxf_each_list(one_of_two, 1);
        if (is_probability(arg))
            arg->value = pxf_each(one_of_two);
        else if (param->length == PXF_LENGTH_CHANNELS)
            arg->value = pxf_value_of(PXF_VALUE_DEFAULT);
        else if (arg->value.kind == PXF_VALUE_EACH && !make_up_value(s, param, 2, &arg->value))
            return false;
    }
    /* A crop needs large images and a pad to a size small ones. What takes neither keeps sizes. */
    pxf_shape large[2];
    pxf_shape small[2];
    bool takes_large = try_on_pair(&op, HUGE_SIDE, *alike, large);
    bool takes_small = try_on_pair(&op, 3, *alike, small);
    if (takes_large || takes_small)
        *alike = (!takes_large || same_size(large, large + 1)) &&
                 (!takes_small || same_size(small, small + 1)) &&
                 (*alike || !takes_large || !takes_small || same_size(large, small));
    return true;
}

/* With no outputs the library gives no shape, so ask what one output would be. */
static bool shape_of_nothing(scope *s, const chain *c, pxf_shape *shape)
{
    pxf_op *ops = scope_alloc(s, c->length, sizeof *ops);
    if (!ops || !succeeded(pxf_output_shapes(&c->source->batch, c->ops, c->length, NULL, NULL, 0)))
        return false;
    memcpy(ops, c->ops, c->length * sizeof *ops);
    for (pxf_op *op = ops; op < ops + c->length; op++) {
        for (pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++) {
            if (arg->value.kind == PXF_VALUE_EACH &&
                !make_up_value(s, find_param(op, arg->key), 1, &arg->value))
                return false;
            if (arg->value.kind != PXF_VALUE_IMAGES)
                continue;
            pxf_batch *second = scope_alloc(s, 1, sizeof *second);
            if (!second)
                return false;
            *second = *arg->value.as.images;
            second->count = 1;
            arg->value.as.images = second;
        }
    }
    pxf_batch one = c->source->batch;
    one.count = 1;
    return succeeded(pxf_output_shapes(&one, ops, c->length, NULL, shape, 1));
}

bool find_shapes(scope *s, const chain *c, const pxf_run_options *options, pxf_shape **shapes,
                 bool *stacks)
{
    *shapes = scope_alloc(s, (size_t)c->count + 1, sizeof **shapes);
    if (!*shapes)
        return false;
    if (c->count == 0 ? !shape_of_nothing(s, c, *shapes)
                      : !succeeded(pxf_output_shapes(&c->source->batch, c->ops, c->length, options,
                                                     *shapes, c->count)))
        return false;
    *stacks = !c->source->is_list;
    for (size_t i = 0; i < c->length; i++)
        if ((!*stacks || may_differ(&c->ops[i])) && !follow_sizes(s, c->ops[i], stacks))
            return false;
    for (int32_t i = 1; i < c->count; i++)
        *stacks = *stacks && same_size(*shapes, *shapes + i);
    return true;
}
