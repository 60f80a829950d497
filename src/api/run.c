/* Running a chain, and preparing to. */
#include "api/call.h"
#include "api/replay.h"

#include <stdlib.h>

static pxf_status begin_with_plan(pxf_call *c, const pxf_batch *src, const pxf_batch *dst,
                                  const pxf_op *ops, size_t op_count,
                                  const pxf_run_options *options)
{
    PXF_TRY(pxf_call_begin(c, src, options));
    return pxf_call_make_plan(c, dst, ops, op_count);
}

static pxf_status check_pixels(pxf_call *c, const pxf_pixels *pixels, bool needs_data)
{
    if (pixels->first_null < 0)
        return pxf_check_pixels(&c->placement, pixels);
    return needs_data
               ? pxf_refuse("%s: the data of image %d is null", pixels->name, pixels->first_null)
               : PXF_OK;
}

static pxf_status place(pxf_call *c, pxf_context *ctx, bool needs_data)
{
    c->placement = pxf_choose_device(ctx, &c->src);
    bool has_data = c->dst.first_null < 0;
    for (const pxf_pixels *input = &c->src; input; input = input->next) {
        PXF_TRY(check_pixels(c, input, needs_data));
        has_data = has_data && input->first_null < 0;
    }
    PXF_TRY(check_pixels(c, &c->dst, needs_data));
    for (const pxf_device_array *array = c->builder.device_arrays; array; array = array->next) {
        if (!c->placement.on_gpu)
            return pxf_refuse("%s: %s is GPU memory, but the call runs on the CPU (%s)", array->op,
                              array->key, c->placement.reason);
        pxf_status status = pxf_check_memory(&c->placement, array->low, array->high);
        PXF_TRY(pxf_blame(pxf_blame(status, array->key), array->op));
    }
    const pxf_pixels *inputs = c->options.flags & PXF_RUN_COPY_SOURCE ? c->src.next : &c->src;
    return has_data ? pxf_check_overlap(&c->arena, inputs, &c->dst, c->builder.op_that_moves_pixels)
                    : PXF_OK;
}

/* The caller's scratch need not be aligned, so what it is asked for allows for that. */
static size_t scratch_to_ask_for(const pxf_plan *plan)
{
    return plan->scratch_size ? plan->scratch_size + PXF_SCRATCH_ALIGNMENT : 0;
}

static bool touches(const pxf_pixels *pixels, uintptr_t low, uintptr_t high)
{
    for (size_t i = 0; i < pixels->block_count; i++)
        if (pixels->blocks[i].low < high && low < pixels->blocks[i].high)
            return true;
    return false;
}

static pxf_status use_callers_scratch(pxf_call *c)
{
    pxf_plan *plan = &c->builder.plan;
    size_t needed = scratch_to_ask_for(plan);
    uintptr_t low = (uintptr_t)c->options.scratch;
    if (c->options.scratch_size < needed)
        return pxf_refuse("scratch_size is %zu, but this run needs %zu; pxf_prepare tells how much",
                          c->options.scratch_size, needed);
    PXF_TRY(pxf_blame(pxf_check_memory(&c->placement, low, low + needed), "scratch"));
    const pxf_pixels *touched = touches(&c->dst, low, low + needed) ? &c->dst : NULL;
    for (const pxf_pixels *input = &c->src; input; input = input->next)
        touched = touches(input, low, low + needed) ? input : touched;
    if (touched)
        return pxf_refuse("scratch overlaps %s", touched->name);
    plan->scratch =
        (low + PXF_SCRATCH_ALIGNMENT - 1) / PXF_SCRATCH_ALIGNMENT * PXF_SCRATCH_ALIGNMENT;
    return PXF_OK;
}

static pxf_status run_on_cpu(pxf_context *ctx, pxf_plan *plan)
{
    void *scratch = NULL;
    if (plan->scratch_size && !plan->scratch) {
        if (posix_memalign(&scratch, PXF_SCRATCH_ALIGNMENT, plan->scratch_size) != 0)
            return pxf_out_of_memory();
        plan->scratch = (uintptr_t)scratch;
    }
    pxf_place_measures(plan);
    pxf_status status = pxf_cpu_run(ctx->cpu, plan);
    free(scratch);
    return status;
}

static bool flip_in_place(const pxf_call *c, pxf_plan *plan)
{
    return c->options.flags & PXF_RUN_COPY_SOURCE && pxf_is_same_tensor(&c->src, &c->dst) &&
           pxf_gpu_flip_in_place(plan);
}

static pxf_status run_on_gpu(pxf_call *c, pxf_context *ctx, pxf_call_record *record)
{
    pxf_plan *plan = &c->builder.plan;
    flip_in_place(c, plan);
    pxf_gpu_record(&record->launch);
    pxf_status status = pxf_gpu_run(ctx->gpu, c->placement.gpu, &c->arena, plan, c->options.stream);
    pxf_gpu_record(NULL);
    if (status == PXF_OK && !plan->scratch_size)
        pxf_remember(ctx, record, c);
    return status;
}

static pxf_status run(pxf_call *c, pxf_context *ctx, pxf_call_record *record)
{
    pxf_plan *plan = &c->builder.plan;
    PXF_TRY(place(c, ctx, true));
    if (plan->scratch_size && c->options.scratch)
        PXF_TRY(use_callers_scratch(c));
    return c->placement.on_gpu ? run_on_gpu(c, ctx, record) : run_on_cpu(ctx, plan);
}

static pxf_status prepare(pxf_call *c, pxf_context *ctx)
{
    PXF_TRY(place(c, ctx, false));
    if (!c->placement.on_gpu)
        return PXF_OK;
    pxf_plan plan = c->builder.plan;
    PXF_TRY(pxf_gpu_prepare(ctx->gpu, c->placement.gpu, &c->arena, &plan));
    return flip_in_place(c, &plan) ? pxf_gpu_prepare(ctx->gpu, c->placement.gpu, &c->arena, &plan)
                                   : PXF_OK;
}

pxf_status pxf_run_with(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst,
                        const pxf_op *ops, size_t op_count, const pxf_run_options *options)
{
    if (!ctx)
        return pxf_refuse("ctx is null");
    pxf_call_record record;
    pxf_status status;
    if (pxf_replay(ctx, src, dst, ops, op_count, options, &record, &status))
        return status;
    pxf_call c;
    status = begin_with_plan(&c, src, dst, ops, op_count, options);
    if (status == PXF_OK && c.dst.count)
        status = run(&c, ctx, &record);
    return pxf_call_end(&c, status);
}

pxf_status pxf_run(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst, const pxf_op *ops,
                   size_t op_count, void *stream)
{
    pxf_run_options options = pxf_run_defaults();
    options.stream = stream;
    return pxf_run_with(ctx, src, dst, ops, op_count, &options);
}

pxf_status pxf_prepare(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst,
                       const pxf_op *ops, size_t op_count, const pxf_run_options *options,
                       size_t *scratch_size)
{
    if (!ctx)
        return pxf_refuse("ctx is null");
    pxf_call c;
    pxf_status status = begin_with_plan(&c, src, dst, ops, op_count, options);
    if (status == PXF_OK && c.dst.count)
        status = prepare(&c, ctx);
    if (status == PXF_OK && scratch_size)
        *scratch_size = scratch_to_ask_for(&c.builder.plan);
    return pxf_call_end(&c, status);
}
