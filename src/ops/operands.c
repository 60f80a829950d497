/* From checked arguments to the operands of stages and steps. */
#include "ops/op.h"

static pxf_status copy_to_floats(pxf_builder *b, const pxf_argument *arg, pxf_operand *operand,
                                 float **values)
{
    PXF_TRY(pxf_build_operand(b, arg->length, arg->each, operand, values));
    float *next = *values;
    for (int32_t i = 0; i < pxf_values_in(b, operand); i++)
        for (int32_t k = 0; k < arg->length; k++)
            *next++ = (float)pxf_number(arg, i, k);
    return PXF_OK;
}

pxf_status pxf_operand_from(pxf_builder *b, const pxf_argument *arg, pxf_operand *operand)
{
    float *values;
    if (!arg->on_device)
        return copy_to_floats(b, arg, operand, &values);
    *operand = (pxf_operand){arg->array, arg->length, arg->stride, true, arg->element, false};
    return PXF_OK;
}

pxf_status pxf_operand_of(pxf_builder *b, double (*formula)(const pxf_builder *, double, double),
                          const pxf_argument *first, const pxf_argument *second,
                          pxf_operand *operand)
{
    float *values;
    PXF_TRY(pxf_build_operand(b, pxf_max(first->length, second->length),
                              first->each || second->each, operand, &values));
    for (int32_t i = 0; i < pxf_values_in(b, operand); i++)
        for (int32_t k = 0; k < operand->length; k++)
            *values++ = (float)formula(b, pxf_number(first, i, k), pxf_number(second, i, k));
    return PXF_OK;
}

static double product(const pxf_builder *b, double first, double second)
{
    (void)b;
    return first * second;
}

pxf_status pxf_operand_times(pxf_builder *b, const pxf_argument *arg, double factor,
                             pxf_operand *operand)
{
    return pxf_operand_of(b, product, arg, &(pxf_argument){.number = factor, .length = 1}, operand);
}

pxf_status pxf_fill_from(pxf_builder *b, const pxf_argument *arg, pxf_operand *operand)
{
    float *values;
    PXF_TRY(copy_to_floats(b, arg, operand, &values));
    for (int64_t i = 0; i < (int64_t)pxf_values_in(b, operand) * arg->length; i++) {
        if (pxf_is_integer(b->dtype) &&
            (values[i] < pxf_lowest(b->dtype) || values[i] > pxf_white(b->dtype)))
            return pxf_refuse("%s %g is outside the range of %s", arg->param->name, values[i],
                              pxf_dtype_names[b->dtype]);
        values[i] = pxf_decode(b->dtype, pxf_encode(b->dtype, values[i]));
    }
    return PXF_OK;
}

pxf_status pxf_border_fill_from(pxf_builder *b, const pxf_argument *border,
                                const pxf_argument *fill, pxf_operand *operand)
{
    *operand = (pxf_operand){0};
    if (pxf_int(border, 0) == PXF_BORDER_CONSTANT)
        return pxf_fill_from(b, fill, operand);
    return pxf_given(fill) ? pxf_refuse("fill needs border=constant") : PXF_OK;
}

pxf_status pxf_either(const pxf_argument *a, const pxf_argument *b)
{
    if (pxf_given(a) && pxf_given(b))
        return pxf_refuse("give either %s or %s, not both", a->param->name, b->param->name);
    return PXF_OK;
}

pxf_value pxf_value_from(const pxf_argument *arg)
{
    if (!pxf_given(arg))
        return pxf_value_of(PXF_VALUE_DEFAULT);
    if (!arg->is_range)
        return arg->array || arg->param->type == PXF_PARAM_IMAGES ? *arg->value
                                                                  : pxf_all(arg->number);
    return pxf_array(PXF_VALUE_EACH, arg->array, PXF_ELEMENT_F64, 1);
}

pxf_status pxf_images_from(pxf_builder *b, const pxf_argument *arg, pxf_pixels **pixels)
{
    const char *name = arg->param->name;
    if (arg->value->kind != PXF_VALUE_IMAGES)
        return pxf_refuse("%s is only the name '%s'; it must be a batch of images", name,
                          arg->value->as.word);
    pxf_pixels *other;
    PXF_TAKE(b->arena, other, 1);
    PXF_TRY(pxf_read_batch(b->arena, arg->value->as.images, name, other));
    if (pxf_is_subsampled(other->layout))
        return pxf_refuse("%s is %s; convert it to RGB first", name,
                          pxf_layout_names[other->layout]);
    if (other->count != 1 && other->count != b->plan.count)
        return pxf_refuse("%s has %d images for %d outputs; it needs as many, or one for all", name,
                          other->count, b->plan.count);
    other->next = b->source->next;
    b->source->next = *pixels = other;
    return PXF_OK;
}

static pxf_status check_fits(const pxf_builder *b, const pxf_pixels *other)
{
    if (other->color != b->color && other->color != PXF_COLOR_ANY && b->color != PXF_COLOR_ANY)
        return pxf_refuse("other is %s, but the image is %s", pxf_color_names[other->color],
                          pxf_color_names[b->color]);
    for (int32_t i = 0;
         i < pxf_max(pxf_build_distinct(b), other->surface.is_list ? other->count : 1); i++) {
        const pxf_view *view = pxf_pixels_view(other, i);
        pxf_shape shape = pxf_build_shape(b, i);
        if (view->width != shape.width || view->height != shape.height ||
            other->channels != shape.channels)
            return pxf_refuse("other is %dx%d with %d channel(s), but image %d is %dx%d with %d",
                              view->width, view->height, other->channels, i, shape.width,
                              shape.height, shape.channels);
    }
    return PXF_OK;
}

pxf_status pxf_second_from(pxf_builder *b, const pxf_argument *arg, pxf_stage *stage)
{
    pxf_pixels *other;
    PXF_TRY(pxf_images_from(b, arg, &other));
    PXF_TRY(check_fits(b, other));
    return pxf_build_second(b, other, &stage->second);
}
