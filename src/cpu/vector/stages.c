/* Slots that run stages. The arithmetic is stage_math.h's; here each kind gets its own loop. */
#include "cpu/vector/vocabulary.h"

PXF_INLINE void map_step(size_t i, size_t n, pxf_map stage, void *out, const void *in)
{
    lane v = load_floats(in, i, n);
    lane second = stage.kind == PXF_STAGE_BLEND ? load_floats(stage.second, i, n) : v;
    store_floats(out, i, n,
                 pxf_map_sample(stage.kind, stage.dtype, v, lane_splat(stage.a),
                                lane_splat(stage.b), second, stage.table));
}

PXF_INLINE void map_as(int kind, int dtype, pxf_map stage, void *out, const void *in, size_t count)
{
    stage.kind = kind;
    stage.dtype = dtype;
    IN_STEPS(VEC_FLOATS, count, map_step, stage, out, in);
}

static void map(void *out, const void *in, const pxf_map *stage, size_t count)
{
    int kind = stage->kind;
    if (kind == PXF_STAGE_AFFINE)
        map_as(PXF_STAGE_AFFINE, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_BLEND)
        map_as(PXF_STAGE_BLEND, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_LOOKUP)
        map_as(PXF_STAGE_LOOKUP, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_ROUND)
        map_as(PXF_STAGE_ROUND, stage->dtype, *stage, out, in, count);
    else if (stage->dtype == PXF_U8)
        map_as(PXF_STAGE_CLAMP, PXF_U8, *stage, out, in, count);
    else
        map_as(PXF_STAGE_CLAMP, stage->dtype, *stage, out, in, count);
}

PXF_INLINE void mix_step(size_t i, size_t n, pxf_stage_form form, uint8_t *const *out,
                         const uint8_t *const *in, const float *a)
{
    lane v[PXF_MAX_LANES];
    foreach(c, form.lanes) v[c] = load_floats(in[c], i, n);
    pxf_mix_pixel(form, v, a);
    foreach(c, pxf_mixed_lanes(form)) store_floats(out[c], i, n, v[c]);
}

/* The copies let the compiler keep in registers what a store might otherwise have changed. */
PXF_INLINE void mix_as(pxf_stage_form form, uint8_t *const *out, const uint8_t *const *in,
                       const float *a, size_t count)
{
    uint8_t *to[PXF_MAX_LANES];
    const uint8_t *from[PXF_MAX_LANES];
    float numbers[PXF_MAX_MIX_OPERAND];
    memcpy(to, out, pxf_mixed_lanes(form) * sizeof *to);
    memcpy(from, in, form.lanes * sizeof *from);
    memcpy(numbers, a, (form.kind == PXF_STAGE_MATRIX ? 4 * form.rows : 1) * sizeof *a);
    IN_STEPS(VEC_FLOATS, count, mix_step, form, to, from, numbers);
}

static void mix(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count)
{
#define MIX_AS(kind_, lanes_, rows_) \
    mix_as((pxf_stage_form){.kind = (kind_), .lanes = (lanes_), .rows = (rows_)}, out, in, a, count)
    if (form.kind == PXF_STAGE_MATRIX)
        form.rows == 3   ? MIX_AS(PXF_STAGE_MATRIX, 3, 3)
        : form.rows == 2 ? MIX_AS(PXF_STAGE_MATRIX, 3, 2)
                         : MIX_AS(PXF_STAGE_MATRIX, 3, 1);
    else if (form.kind == PXF_STAGE_PREMULTIPLY)
        form.lanes == 4 ? MIX_AS(PXF_STAGE_PREMULTIPLY, 4, 0) : MIX_AS(PXF_STAGE_PREMULTIPLY, 2, 0);
    else if (form.kind == PXF_STAGE_UNPREMULTIPLY)
        form.lanes == 4 ? MIX_AS(PXF_STAGE_UNPREMULTIPLY, 4, 0)
                        : MIX_AS(PXF_STAGE_UNPREMULTIPLY, 2, 0);
    else
        form.lanes == 4 ? MIX_AS(PXF_STAGE_UNPREMULTIPLY_DOWN, 4, 0)
                        : MIX_AS(PXF_STAGE_UNPREMULTIPLY_DOWN, 2, 0);
#undef MIX_AS
}

void FILL_SLOTS(stages)(pxf_slots *slots)
{
    slots->stages.map = map;
    slots->stages.mix = mix;
}
