/* Effects in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"

#include "plan/shared/effect_math.h"

static void effect(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float v[PXF_MAX_LANES] = {0};
        float second[PXF_MAX_LANES] = {0};
        for (int c = 0; c < run->form.rows; c++) {
            v[c] = get(PXF_F32, in[c], i);
            second[c] = run->form.has_second ? get(PXF_F32, run->second[c], i) : 0;
        }
        pxf_apply_effect(run->form.variant, run->form.rows, &run->effect,
                         (float)(run->x + run->step * (int32_t)i), (float)run->y, v, second);
        for (int c = 0; c < run->form.rows; c++)
            put(PXF_F32, out[c], i, v[c]);
    }
}

void pxf_fill_effects_c(pxf_slots *slots)
{
    slots->stages.effect = effect;
}
