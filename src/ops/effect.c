#include "ops/effect.h"

pxf_status pxf_start_effect(pxf_builder *b, pxf_effect_kind kind, int32_t length,
                            pxf_effect_numbers *numbers, const pxf_argument *args, pxf_stage *stage)
{
    stage->form = (pxf_stage_form){.kind = PXF_STAGE_EFFECT, .variant = kind};
    PXF_TRY(pxf_build_sites(b, true, stage));
    float *a;
    if (length > 0)
        PXF_TRY(pxf_build_operand(b, length, true, &stage->a, &a));
    for (int32_t i = 0; length > 0 && i < b->plan.count; i++)
        numbers(b, args, i, a + (ptrdiff_t)i * length);
    return PXF_OK;
}
