#include "api/call.h"

#include "ops/lower.h"

pxf_status pxf_call_begin(pxf_call *c, const pxf_batch *src, const pxf_run_options *options)
{
    pxf_arena_init(&c->arena);
    c->has_dst = c->tracks_points = false;
    c->question = NULL;
    c->options = pxf_run_defaults();
    if (options)
        PXF_TRY(
            pxf_read_sized(&c->options, sizeof c->options, options, "options", "pxf_run_defaults"));
    if (c->options.flags & ~(uint32_t)(PXF_RUN_STRICT | PXF_RUN_MASKS | PXF_RUN_COPY_SOURCE))
        return pxf_refuse("options: flags 0x%x has an unknown bit", c->options.flags);
    return pxf_read_batch(&c->arena, src, "src", &c->src);
}

pxf_status pxf_call_end(pxf_call *c, pxf_status status)
{
    pxf_arena_release(&c->arena);
    return status;
}

static pxf_status copy_source(pxf_builder *b)
{
    if (pxf_is_subsampled(b->layout))
        return pxf_refuse("options: PXF_RUN_COPY_SOURCE takes no subsampled layout; give the "
                          "output memory of its own");
    return pxf_build_next_pass(b);
}

pxf_status pxf_call_lower(pxf_call *c, const pxf_op *ops, size_t op_count, int32_t count)
{
    if (count < 0 || (c->src.count != count && c->src.count != 1))
        return pxf_refuse("src has %d images for %d outputs; it needs as many, or one for all",
                          c->src.count, count);
    c->builder = (pxf_builder){.arena = &c->arena,
                               .plan.count = count,
                               .options = &c->options,
                               .target = c->has_dst ? &c->dst : NULL,
                               .strict = c->options.flags & PXF_RUN_STRICT,
                               .masks = c->options.flags & PXF_RUN_MASKS,
                               .question = c->question};
    if (count == 0)
        return pxf_check_ops(ops, op_count);
    if (c->tracks_points) {
        PXF_TAKE(&c->arena, c->builder.transforms, count);
        PXF_TAKE(&c->arena, c->builder.bends, count);
    }
    PXF_TRY(pxf_build_start(&c->builder, &c->src));
    if (c->options.flags & PXF_RUN_COPY_SOURCE)
        PXF_TRY(copy_source(&c->builder));
    return pxf_lower_chain(&c->builder, ops, op_count);
}

pxf_status pxf_call_make_plan(pxf_call *c, const pxf_batch *dst, const pxf_op *ops, size_t op_count)
{
    PXF_TRY(pxf_read_batch(&c->arena, dst, "dst", &c->dst));
    c->has_dst = true;
    PXF_TRY(pxf_call_lower(c, ops, op_count, c->dst.count));
    return c->dst.count ? pxf_lower_store(&c->builder, &c->dst) : PXF_OK;
}
