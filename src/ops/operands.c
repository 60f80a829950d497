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
    *operand = (pxf_operand){arg->array, arg->length, arg->stride, true, arg->element};
    return PXF_OK;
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
