/* The builder's stages, and its account of the pixels' type and exactness. */
#include "core/names.h"
#include "plan/builder.h"
#include "plan/optimize.h"

enum {
    STAGES_OF_ONE_OP = 16 /* at most, counting the conversions that may end the chain after it */
};

pxf_status pxf_build_room_for_stages(pxf_builder *b)
{
    bool full = b->pass->before.stage_count + b->pass->after.stage_count >
                PXF_MAX_STAGES - STAGES_OF_ONE_OP;
    return full ? pxf_build_next_pass(b) : PXF_OK;
}

pxf_status pxf_build_stage(pxf_builder *b, pxf_stage stage, pxf_reach reach)
{
    stage.form.lanes = (uint8_t)pxf_min(b->channels, PXF_MAX_LANES);
    if (!pxf_stage_mixes_lanes(stage.form.kind))
        stage.form.rows =
            stage.form.lanes - (reach == PXF_ALL_BUT_ALPHA && pxf_color_has_alpha(b->color));
    stage.form.has_second = stage.second.views != NULL;
    stage.gate = stage.form.kind == PXF_STAGE_FILL ? NULL : b->active;
    pxf_side *side = pxf_build_side(b);
    return pxf_insert_stage(b->arena, side, side->stage_count, &stage);
}

pxf_status pxf_build_operand(pxf_builder *b, int32_t length, bool each, pxf_operand *operand,
                             float **values)
{
    each = each && b->plan.count > 1;
    PXF_TAKE(b->arena, *values, (size_t)length * (size_t)(each ? b->plan.count : 1));
    *operand = (pxf_operand){
        .values = *values, .length = length, .stride = each ? length * (int32_t)sizeof(float) : 0};
    return PXF_OK;
}

pxf_status pxf_build_constant(pxf_builder *b, double value, pxf_operand *operand)
{
    float *values;
    PXF_TRY(pxf_build_operand(b, 1, false, operand, &values));
    *values = (float)value;
    return PXF_OK;
}

pxf_status pxf_build_scale(pxf_builder *b, double factor, pxf_reach reach)
{
    if (factor == 1)
        return PXF_OK;
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_build_constant(b, factor, &stage.a));
    PXF_TRY(pxf_build_constant(b, 0, &stage.b));
    return pxf_build_stage(b, stage, reach);
}

static pxf_status add_typed(pxf_builder *b, pxf_stage_kind kind, pxf_dtype dtype, pxf_reach reach)
{
    return pxf_build_stage(b, (pxf_stage){.form = {.kind = kind, .dtype = dtype}}, reach);
}

pxf_status pxf_build_round(pxf_builder *b)
{
    if (b->exact)
        return PXF_OK;
    b->exact = true;
    return add_typed(b, PXF_STAGE_ROUND, b->dtype, PXF_ALL_CHANNELS);
}

pxf_status pxf_build_settle_in_range(pxf_builder *b)
{
    b->exact = b->dtype == PXF_F32;
    return b->strict ? pxf_build_round(b) : PXF_OK;
}

pxf_status pxf_build_settle(pxf_builder *b)
{
    if (pxf_is_integer(b->dtype))
        PXF_TRY(add_typed(b, PXF_STAGE_CLAMP, b->dtype, PXF_ALL_CHANNELS));
    return pxf_build_settle_in_range(b);
}

pxf_status pxf_build_convert(pxf_builder *b, pxf_dtype dtype, bool scaled)
{
    if (dtype == b->dtype)
        return PXF_OK;
    if (scaled)
        PXF_TRY(
            pxf_build_scale(b, (double)pxf_white(dtype) / pxf_white(b->dtype), PXF_ALL_CHANNELS));
    b->dtype = dtype;
    return pxf_build_settle(b);
}

pxf_status pxf_build_levels(pxf_builder *b, pxf_reach reach)
{
    if (b->dtype == PXF_U8 && b->exact)
        return PXF_OK;
    if (b->dtype != PXF_U8) {
        PXF_TRY(pxf_build_scale(b, 255.0 / pxf_white(b->dtype), reach));
        PXF_TRY(add_typed(b, PXF_STAGE_CLAMP, PXF_U8, reach));
    }
    return add_typed(b, PXF_STAGE_ROUND, PXF_U8, reach);
}
