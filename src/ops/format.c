/* From operations to the text form, with the arguments in the table's order. */
#include "core/text.h"
#include "ops/args.h"
#include "ops/lower.h"

static void print_number(pxf_text *text, const pxf_param_info *param, double number)
{
    if (param->type == PXF_PARAM_CHOICE)
        pxf_print(text, "%s", param->choices[(int)number]);
    else if (param->type == PXF_PARAM_BOOL)
        pxf_print(text, "%s", number != 0 ? "true" : "false");
    else
        pxf_print_number(text, number);
}

static void print_value(pxf_text *text, const pxf_argument *arg)
{
    const pxf_value *value = arg->value;
    if (arg->param->type == PXF_PARAM_IMAGES) {
        pxf_print(text, "%s", value->kind == PXF_VALUE_WORD ? value->as.word : "<images>");
        return;
    }
    for (int end = 0; arg->is_range && end < 2; end++) {
        pxf_print(text, "%s", end ? "," : "uniform:");
        pxf_print_number(text, value->as.range[end]);
    }
    if (arg->is_range)
        return;
    if (arg->on_device || (arg->each && value->count == 0)) {
        pxf_print(text, "%s", arg->on_device ? "<device>" : "<each>");
        return;
    }
    for (int32_t i = 0; i < (arg->each ? value->count : 1); i++) {
        for (int32_t k = 0; k < arg->length; k++) {
            pxf_print(text, "%s", k ? "," : i ? "/" : arg->each ? "each:" : "");
            print_number(text, arg->param, pxf_number(arg, i, k));
        }
    }
}

static pxf_status print_ops(pxf_text *text, const pxf_op *ops, size_t op_count)
{
    PXF_TRY(pxf_check_ops(ops, op_count));
    for (size_t i = 0; i < op_count; i++) {
        pxf_checked_op op;
        PXF_TRY(pxf_check_op(&ops[i], -1, &op));
        pxf_print(text, "%s%s", i ? " " : "", op.def->info.name);
        for (size_t k = 0; k < op.def->info.param_count; k++) {
            if (!pxf_given(&op.args[k]))
                continue;
            pxf_print(text, " %s=", pxf_param_info_at(&op.def->info, k)->name);
            print_value(text, &op.args[k]);
        }
    }
    return PXF_OK;
}

pxf_status pxf_format(char **text, const pxf_op *ops, size_t op_count)
{
    pxf_text words = {0};
    return pxf_text_finish(&words, print_ops(&words, ops, op_count), text);
}
