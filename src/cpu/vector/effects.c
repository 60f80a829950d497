/* The slot that runs effects. The arithmetic is effect_math.h's; here each gets its own loop. */
#include "cpu/vector/lanes.h"

#include "plan/shared/effect_math.h"

/* Its numbers are restricted, so that all that is the same along the row leaves the loop. */
PXF_INLINE void effect_as(int kind, uint8_t *const *restrict out, const uint8_t *const *restrict in,
                          const pxf_effect_run *restrict run, const float *restrict a,
                          const float *restrict b, const float *restrict list, size_t count)
{
    pxf_effect e = {a, b, list, run->effect.key, run->effect.first_channel};
    pxf_spot_row row = {run->form.rows, run->y};
    lane_int column = int_from_lane(lane_indices()) * (uint32_t)run->step + (uint32_t)run->x;
    for (size_t i = 0; i < count; i += VEC_FLOATS, column += VEC_FLOATS * (uint32_t)run->step) {
        size_t n = count - i < VEC_FLOATS ? count - i : VEC_FLOATS;
        pxf_spot spot = {.x = lane_from_int(column), .column = column};
        PXF_FOR_LANES (c, row) {
            spot.v[c] = load_floats(in[c], i, n);
            if (kind == PXF_EFFECT_RADIAL_BLEND)
                spot.second[c] = load_floats(run->second[c], i, n);
        }
        pxf_apply_effect(kind, &e, row, &spot, 1);
        PXF_FOR_LANES (c, row)
            store_floats(out[c], i, n, spot.v[c]);
    }
}

#define DEFINE_EFFECT(name)                                                                        \
    static void run_##name(uint8_t *const *out, const uint8_t *const *in,                          \
                           const pxf_effect_run *run, size_t count)                                \
    {                                                                                              \
        effect_as(PXF_EFFECT_##name, out, in, run, run->effect.a, run->effect.b, run->effect.list, \
                  count);                                                                          \
    }
#define LIST_EFFECT(name) run_##name,
PXF_EACH_EFFECT(DEFINE_EFFECT)

static void effect(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                   size_t count)
{
    static __typeof__(effect) *const loops[] = {PXF_EACH_EFFECT(LIST_EFFECT)};
    loops[run->form.variant](out, in, run, count);
}

void FILL_SLOTS(effects)(pxf_slots *slots)
{
    slots->stages.effect = effect;
}
