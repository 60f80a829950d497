/* Stages in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"

#include "cpu/slots/stage_lanes.h"

PXF_INLINE void map_as(pxf_dtype dtype, void *out, const void *in, const pxf_map *stage,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(dtype, out, i,
            map_lane(stage, get(dtype, in, i), stage->second ? get(dtype, stage->second, i) : 0));
}

static void map(void *out, const void *in, const pxf_map *stage, size_t count)
{
    map_as(PXF_F32, out, in, stage, count);
}

static void combine_bytes(uint8_t *out, const uint8_t *in, const pxf_map *stage, size_t count)
{
    map_as(PXF_U8, out, in, stage, count);
}

static void mix(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float v[PXF_MAX_LANES] = {0};
        for (int c = 0; c < form.lanes; c++)
            v[c] = get(PXF_F32, in[c], i);
        mix_lanes(form, v, a);
        for (int c = 0; c < pxf_mixed_lanes(form); c++)
            put(PXF_F32, out[c], i, v[c]);
    }
}

static void rule_bytes(uint8_t *out, const uint8_t *in, pxf_byte_rule rule, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (in[i] & rule.keep[in[i] >= rule.split]) ^ rule.flip[in[i] >= rule.split];
}

static void affine_pixels(uint8_t *out, const uint8_t *in, int lanes, const float *numbers,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(PXF_U8, out, i, lane_fma(in[i], numbers[i % lanes], numbers[lanes + i % lanes]));
}

static void copy_bytes(uint8_t *out, const uint8_t *in, ptrdiff_t ahead, size_t count)
{
    (void)ahead;
    memcpy(out, in, count);
}

void pxf_fill_stages_c(pxf_slots *slots)
{
    slots->stages.map = map;
    slots->stages.mix = mix;
    slots->stages.combine_bytes = combine_bytes;
    slots->stages.rule_bytes = rule_bytes;
    slots->stages.affine_pixels = affine_pixels;
    slots->stages.copy_bytes = copy_bytes;
}
