/* The slot that runs effects. The arithmetic is effect_math.h's; here each gets its own loop. */
#include "cpu/vector/lanes.h"

#include "plan/shared/effect_math.h"

PXF_INLINE void effect_as(int lanes, int kind, uint8_t *const *out, const uint8_t *const *in,
                          const pxf_effect_run *run, size_t count)
{
    lane x = lane_fma(lane_indices(), lane_splat((float)run->step), lane_splat((float)run->x));
    for (size_t i = 0; i < count; i += VEC_FLOATS, x += (float)(VEC_FLOATS * run->step)) {
        size_t n = count - i < VEC_FLOATS ? count - i : VEC_FLOATS;
        lane v[PXF_MAX_LANES] = {0};
        lane second[PXF_MAX_LANES] = {0};
        foreach(c, lanes) v[c] = load_floats(in[c], i, n);
        foreach(c, lanes) if (run->form.has_second) second[c] = load_floats(run->second[c], i, n);
        pxf_apply_effect(kind, lanes, &run->effect, x, lane_splat((float)run->y), v, second);
        foreach(c, lanes) store_floats(out[c], i, n, v[c]);
    }
}

static void effect(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                   size_t count)
{
#define RUN_EFFECT(name)                        \
    if (run->form.variant == PXF_EFFECT_##name) \
        WITH_LANES(effect_as, run->form.rows, PXF_EFFECT_##name, out, in, run, count);
    PXF_EACH_EFFECT(RUN_EFFECT)
}

void FILL_SLOTS(effects)(pxf_slots *slots)
{
    slots->stages.effect = effect;
}
