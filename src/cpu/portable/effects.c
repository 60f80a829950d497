/* Effects in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"

#include "plan/shared/effect_math.h"

static void effect(uint8_t *const *out, const uint8_t *const *in, const pxf_effect_run *run,
                   size_t count)
{
    pxf_spot_row row = {run->form.rows, run->y};
    for (size_t i = 0; i < count; i++) {
        int32_t x = run->x + run->step * (int32_t)i;
        pxf_spot spot = {.x = (float)x, .column = (uint32_t)x};
        for (int c = 0; c < row.lanes; c++) {
            spot.v[c] = get(PXF_F32, in[c], i);
            spot.second[c] = run->form.has_second ? get(PXF_F32, run->second[c], i) : 0;
        }
        pxf_apply_effect(run->form.variant, &run->effect, row, &spot, 1);
        for (int c = 0; c < row.lanes; c++)
            put(PXF_F32, out[c], i, spot.v[c]);
    }
}

void pxf_fill_effects_c(pxf_slots *slots)
{
    slots->stages.effect = effect;
}
