/* Stages in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"
#include "plan/shared/stage_math.h"

static void map(void *out, const void *in, const pxf_map *stage, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float second = stage->kind == PXF_STAGE_BLEND ? get(PXF_F32, stage->second, i) : 0;
        put(PXF_F32, out, i,
            pxf_map_sample(stage->kind, stage->dtype, get(PXF_F32, in, i), stage->a, stage->b,
                           second, stage->table));
    }
}

static void mix(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float v[PXF_MAX_LANES] = {0};
        for (int c = 0; c < form.lanes; c++)
            v[c] = get(PXF_F32, in[c], i);
        pxf_mix_pixel(form, v, a);
        for (int c = 0; c < pxf_mixed_lanes(form); c++)
            put(PXF_F32, out[c], i, v[c]);
    }
}

void pxf_fill_stages_c(pxf_slots *slots)
{
    slots->stages.map = map;
    slots->stages.mix = mix;
}
