/* Questions about a chain, which need no context and touch no pixel. */
#include "api/call.h"
#include "plan/explain.h"

pxf_status pxf_output_shapes(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                             const pxf_run_options *options, pxf_shape *shapes, int32_t count)
{
    if (!shapes && count)
        return pxf_refuse("shapes is null");
    pxf_call c;
    pxf_status status = pxf_call_begin(&c, src, options);
    if (status == PXF_OK)
        status = pxf_call_lower(&c, ops, op_count, count);
    for (int32_t i = 0; status == PXF_OK && i < count; i++)
        shapes[i] = pxf_build_shape(&c.builder, i);
    return pxf_call_end(&c, status);
}

static pxf_status ask(pxf_call *c, const pxf_op *ops, size_t op_count, pxf_question *question,
                      double *values, int32_t count)
{
    if (question->op >= op_count)
        return pxf_refuse("there is no operation %zu in a chain of %zu", question->op, op_count);
    PXF_TAKE(&c->arena, question->answers, pxf_max(count, 0));
    c->question = question;
    PXF_TRY(pxf_call_lower(c, ops, op_count, count));
    if (count == 0)
        return PXF_OK;
    if (!question->is_answered)
        return pxf_refuse(
            "%s has no number '%s' for each image; its formula names those that it draws",
            ops[question->op].name, question->key);
    memcpy(values, question->answers, (size_t)count * sizeof *values);
    return PXF_OK;
}

pxf_status pxf_drawn_values(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                            const pxf_run_options *options, size_t op_index, const char *key,
                            double *values, int32_t count)
{
    if (!key || (!values && count))
        return pxf_refuse("%s is null", key ? "values" : "key");
    pxf_call c;
    pxf_question question = {.op = op_index, .key = key};
    pxf_status status = pxf_call_begin(&c, src, options);
    if (status == PXF_OK)
        status = ask(&c, ops, op_count, &question, values, count);
    return pxf_call_end(&c, status);
}

static pxf_status make_plan_without_target(pxf_call *c, const pxf_op *ops, size_t op_count)
{
    PXF_TRY(pxf_call_lower(c, ops, op_count, c->src.count));
    return c->src.count ? pxf_build_finish_unstored(&c->builder) : PXF_OK;
}

pxf_status pxf_explain(char **text, const pxf_batch *src, const pxf_batch *dst, const pxf_op *ops,
                       size_t op_count, const pxf_run_options *options)
{
    pxf_call c;
    pxf_text lines = {0};
    pxf_status status = pxf_call_begin(&c, src, options);
    if (status == PXF_OK)
        status = dst ? pxf_call_make_plan(&c, dst, ops, op_count)
                     : make_plan_without_target(&c, ops, op_count);
    if (status == PXF_OK)
        pxf_print_plan(&lines, &c.builder.plan);
    return pxf_call_end(&c, pxf_text_finish(&lines, status, text));
}
