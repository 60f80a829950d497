#include "ops/args.h"

#include "core/spelling.h"
#include "gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_LENGTH = 1 << 24
};

size_t pxf_element_size(pxf_element element)
{
    static const size_t sizes[] = {4, 8, 4, 8, 1};
    return sizes[element];
}

static pxf_status refuse_choice(const pxf_param_info *param, const char *word)
{
    pxf_text known = {0};
    for (size_t i = 0; param->choices[i]; i++)
        pxf_print(&known, "%s%s", i ? ", " : "", param->choices[i]);
    (void)pxf_refuse("%s is '%s'%s; it must be one of %s", param->name, word,
                     pxf_hint_for(word, known.chars).text, known.chars ? known.chars : "");
    free(known.chars);
    return PXF_ERROR_ARGUMENT;
}

static bool is_choice(const pxf_param_info *param, double number)
{
    for (int i = 0; param->choices[i]; i++)
        if (i == number)
            return true;
    return false;
}

static bool is_valid(const pxf_param_info *param, double number)
{
    if (param->choices)
        return is_choice(param, number);
    return number >= param->min && number <= param->max &&
           (param->type == PXF_PARAM_FLOAT || number == (int32_t)number);
}

/* `image` is -1 for a value of the whole batch. */
static pxf_status refuse_number(const pxf_param_info *param, double number, int32_t image)
{
    char found[64];
    int length = isnan(number) ? snprintf(found, sizeof found, "NaN")
                               : snprintf(found, sizeof found, "%.10g", number);
    if (image >= 0)
        (void)snprintf(found + length, sizeof found - (size_t)length, " for image %d", image);
    if (param->choices)
        return refuse_choice(param, found);
    if (param->type == PXF_PARAM_BOOL)
        return pxf_refuse("%s is %s; it must be true or false", param->name, found);
    if (param->min == -FLT_MAX)
        return pxf_refuse("%s is %s; it must be a finite number", param->name, found);
    return pxf_refuse("%s is %s; it must be a %snumber from %.10g to %.10g", param->name, found,
                      param->type == PXF_PARAM_INT ? "whole " : "", param->min, param->max);
}

static pxf_status check_numbers(const pxf_argument *arg, int32_t images)
{
    for (int32_t i = 0; i < images; i++)
        for (int32_t k = 0; k < arg->length; k++)
            if (!is_valid(arg->param, pxf_number(arg, i, k)))
                return refuse_number(arg->param, pxf_number(arg, i, k), arg->each ? i : -1);
    return PXF_OK;
}

static pxf_status read_word(pxf_argument *arg, const char *word)
{
    const pxf_param_info *param = arg->param;
    if (!word)
        return pxf_refuse("%s is a null word", param->name);
    if (param->type == PXF_PARAM_BOOL &&
        (strcmp(word, "true") == 0 || strcmp(word, "false") == 0)) {
        arg->number = word[0] == 't';
        return PXF_OK;
    }
    if (!param->choices)
        return pxf_refuse("%s is '%s'; it must be %s", param->name, word,
                          param->type == PXF_PARAM_BOOL ? "true or false" : "a number");
    for (int i = 0; param->choices[i]; i++) {
        if (strcmp(param->choices[i], word) == 0) {
            arg->number = i;
            return PXF_OK;
        }
    }
    return refuse_choice(param, word);
}

static pxf_status read_stride(pxf_argument *arg, int32_t count)
{
    const pxf_value *value = arg->value;
    const char *name = arg->param->name;
    int32_t dense = arg->length * (int32_t)pxf_element_size(arg->element);
    if (!(arg->param->flags & PXF_PARAM_EACH))
        return pxf_refuse("%s takes one value for the whole batch, not one for each image", name);
    if (value->count < 0 || (value->count && count >= 0 && value->count != count))
        return pxf_refuse("%s has values for %d images, but there are %d", name, value->count,
                          count);
    if (value->stride && llabs(value->stride) < dense)
        return pxf_refuse("%s has a stride of %d, but one value takes %d bytes", name,
                          value->stride, dense);
    arg->stride = value->stride ? value->stride : dense;
    return PXF_OK;
}

static pxf_status locate_array(pxf_argument *arg)
{
    pxf_memory_kind kind = pxf_locate((uintptr_t)arg->array).kind;
    bool allowed = arg->param->flags & PXF_PARAM_DEVICE;
    if (kind == PXF_MEMORY_DEVICE && !allowed)
        return pxf_refuse("%s is in GPU memory, but is needed on the host; copy it there",
                          arg->param->name);
    arg->on_device = allowed && kind >= PXF_MEMORY_MANAGED;
    if (arg->on_device &&
        ((uintptr_t)arg->array | (uintptr_t)arg->stride) % pxf_element_size(arg->element))
        return pxf_refuse("%s is in GPU memory, and not aligned to its element's size",
                          arg->param->name);
    return PXF_OK;
}

static pxf_status read_array(pxf_argument *arg, int32_t count)
{
    const pxf_value *value = arg->value;
    const pxf_param_info *param = arg->param;
    if (value->element > PXF_ELEMENT_U8)
        return pxf_refuse("%s: element %d is no pxf_element", param->name, value->element);
    arg->array = value->as.array;
    arg->element = (uint8_t)value->element;
    arg->each = value->kind == PXF_VALUE_EACH;
    arg->length = value->length || !arg->each
                      ? value->length
                      : pxf_max(param->length, param->length != PXF_LENGTH_ANY);
    if (arg->length < 1 || arg->length > MAX_LENGTH)
        return pxf_refuse("%s has a length of %d; it must be from 1 to %d", param->name,
                          arg->length, MAX_LENGTH);
    if (arg->each)
        PXF_TRY(read_stride(arg, count));
    if (!arg->array && !(arg->each && count < 0 && value->count == 0))
        return pxf_refuse("%s is a null array", param->name);
    return arg->array ? locate_array(arg) : PXF_OK;
}

static pxf_status read_range(pxf_argument *arg)
{
    const pxf_param_info *param = arg->param;
    const double *range = arg->value->as.range;
    if (param->choices || (param->length != 1 && param->length != PXF_LENGTH_CHANNELS))
        return pxf_refuse("%s is not one number, so it takes no range", param->name);
    for (int end = 0; end < 2; end++)
        if (!is_valid(param, range[end]))
            return refuse_number(param, range[end], -1);
    if (range[0] > range[1])
        return pxf_refuse("%s has a range from %g down to %g; give the low end first", param->name,
                          range[0], range[1]);
    if (!(param->flags & PXF_PARAM_EACH) &&
        (param->type == PXF_PARAM_FLOAT || range[1] - range[0] >= PXF_MOST_ALTERNATIVES))
        return pxf_refuse(
            "%s has one value in each pass, so its range may span at most %d whole numbers",
            param->name, PXF_MOST_ALTERNATIVES);
    arg->is_range = true;
    return PXF_OK;
}

static pxf_status read_value(pxf_argument *arg, int32_t count)
{
    const pxf_value *value = arg->value;
    const pxf_param_info *param = arg->param;
    if (param->type == PXF_PARAM_IMAGES) {
        bool fits = (value->kind == PXF_VALUE_IMAGES && value->as.images) ||
                    (value->kind == PXF_VALUE_WORD && value->as.word);
        return fits ? PXF_OK : pxf_refuse("%s must be a batch of images", param->name);
    }
    if (value->kind == PXF_VALUE_UNIFORM)
        return read_range(arg);
    if (value->kind == PXF_VALUE_NUMBER) {
        arg->number = value->as.number;
    } else if (value->kind == PXF_VALUE_WORD) {
        PXF_TRY(read_word(arg, value->as.word));
    } else if (value->kind == PXF_VALUE_BOX) {
        arg->array = (const char *)&value->as.box;
        arg->element = PXF_ELEMENT_I32;
        arg->length = 4;
    } else if (value->kind == PXF_VALUE_LIST || value->kind == PXF_VALUE_EACH) {
        PXF_TRY(read_array(arg, count));
    } else {
        return pxf_refuse("%s cannot take a value of kind %d", param->name, value->kind);
    }
    if (param->length > 0 && arg->length != param->length)
        return pxf_refuse("%s takes %d number(s), not %d", param->name, param->length, arg->length);
    int32_t images = !arg->each ? 1 : count >= 0 ? count : value->count;
    return arg->on_device ? PXF_OK : check_numbers(arg, images);
}

static pxf_status read_args(const pxf_op *op, int32_t count, const pxf_op_def *def,
                            pxf_argument *args)
{
    if (op->arg_count > PXF_MAX_ARGS)
        return pxf_refuse("it has more than %d arguments", PXF_MAX_ARGS);
    for (size_t i = 0; i < def->info.param_count; i++) {
        const pxf_param_info *param = pxf_param_info_at(&def->info, i);
        args[i] = (pxf_argument){.param = param, .number = param->default_value, .length = 1};
    }
    for (size_t i = 0; i < op->arg_count; i++) {
        size_t index;
        PXF_TRY(pxf_find_param(def, op->args[i].key, &index));
        if (pxf_given(&args[index]))
            return pxf_refuse("%s is given twice", op->args[i].key);
        if (op->args[i].value.kind == PXF_VALUE_DEFAULT)
            continue;
        args[index].value = &op->args[i].value;
        PXF_TRY(read_value(&args[index], count));
    }
    for (size_t i = 0; i < def->info.param_count; i++)
        if (args[i].param->flags & PXF_PARAM_REQUIRED && !pxf_given(&args[i]))
            return pxf_refuse("%s is missing", args[i].param->name);
    return PXF_OK;
}

pxf_status pxf_check_op(const pxf_op *op, int32_t count, pxf_checked_op *checked)
{
    PXF_TRY(pxf_find_op(op->name, &checked->def));
    return pxf_blame(read_args(op, count, checked->def, checked->args), op->name);
}
