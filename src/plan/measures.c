#include "plan/measures.h"

#include "plan/optimize.h"

pxf_status pxf_build_probe(pxf_builder *b, pxf_builder *probe)
{
    PXF_TRY(pxf_build_room_for_step(b));
    *probe = *b;
    PXF_TAKE(b->arena, probe->pass, 1);
    *probe->pass = *b->pass;
    probe->pass->subset = b->active;
    probe->active = NULL;
    PXF_TAKE(b->arena, probe->pass->geometry, pxf_build_distinct(b));
    memcpy(probe->pass->geometry, b->pass->geometry,
           (size_t)pxf_build_distinct(b) * sizeof(pxf_geometry));
    return pxf_copy_stages(b->arena, &probe->pass->before);
}

/* Within these limits a tally cannot overflow, and a double holds any sum of integers. */
static pxf_status check_sizes(const pxf_builder *b)
{
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        double pixels = (double)pxf_build_size(b, i, PXF_X) * pxf_build_size(b, i, PXF_Y);
        if (pixels >= 0x1p32 || pixels * b->channels >= 0x1p37)
            return pxf_fail(PXF_ERROR_UNSUPPORTED,
                            "image %d has 2^32 pixels or 2^37 samples; measure it in parts", i);
    }
    return PXF_OK;
}

/* Ends the pass of `measured`, which may be `b`. The results follow the tallies. */
static pxf_status end_in_measure(pxf_builder *b, pxf_builder *measured, pxf_measure *measure)
{
    PXF_TRY(check_sizes(measured));
    measure->rule.dtype = (uint8_t)measured->dtype;
    size_t images = (size_t)b->plan.count;
    size_t tallies = (size_t)measured->channels * pxf_tally_words(measure) * sizeof(uint64_t);
    double total = (double)images * (double)(tallies + (size_t)measure->result_stride);
    if (total >= PXF_MAX_BYTES)
        return pxf_refuse("the measurements would take %.0f bytes; use fewer images", total);
    measure->tallies = pxf_build_lasting_scratch(b, (size_t)total);
    measure->results = measure->tallies + images * tallies;
    measured->pass->measure = *measure;
    return pxf_build_close_pass(measured);
}

pxf_status pxf_build_measure(pxf_builder *b, pxf_builder *probe, pxf_measure *measure)
{
    int64_t floats = measure->rule.kind == PXF_MEASURE_EQUALIZE
                         ? (int64_t)b->channels * PXF_LEVELS
                         : PXF_COEFFICIENTS * (measure->rule.together ? 1 : measure->channels);
    measure->result_stride = floats * (int64_t)sizeof(float);
    PXF_TRY(end_in_measure(b, probe, measure));
    b->link = probe->link;
    return PXF_OK;
}

pxf_operand pxf_measured(const pxf_measure *measure, pxf_coefficient coefficient)
{
    int32_t length = measure->rule.together ? 1 : measure->channels;
    size_t offset = measure->results + (size_t)coefficient * (size_t)length * sizeof(float);
    return (pxf_operand){.values = (const void *)offset,
                         .length = length,
                         .stride = (int32_t)measure->result_stride,
                         .on_device = true,
                         .element = PXF_ELEMENT_F32,
                         .measured = true};
}

pxf_status pxf_build_last_measure(pxf_builder *b, pxf_measure measure)
{
    if (b->active)
        return pxf_refuse("a measurement is made of every image, so it takes no probability");
    PXF_TRY(pxf_build_room_for_step(b));
    PXF_TRY(pxf_build_round(b));
    measure.channels = b->channels;
    PXF_TRY(end_in_measure(b, b, &measure));
    b->dtype = (pxf_dtype)measure.result_dtype;
    b->channels = measure.rule.together ? 1 : b->channels;
    b->color = PXF_COLOR_ANY;
    b->size_on_device = false;
    return PXF_OK;
}

/* Only once, though a pass and its bypass share their stages. */
static void place_operand(pxf_operand *operand, uintptr_t scratch)
{
    if (operand->measured)
        operand->values = (const void *)(scratch + (uintptr_t)operand->values);
    operand->measured = false;
}

static void place_side(pxf_side *side, uintptr_t scratch)
{
    for (int32_t i = 0; i < side->stage_count; i++) {
        place_operand(&side->stages[i].a, scratch);
        place_operand(&side->stages[i].b, scratch);
    }
}

void pxf_place_measures(pxf_plan *plan)
{
    for (pxf_pass *pass = plan->passes; pass && plan->scratch_size; pass = pass->next) {
        pass->measure.tallies += plan->scratch;
        pass->measure.results += plan->scratch;
        place_side(&pass->before, plan->scratch);
        place_side(&pass->after, plan->scratch);
    }
}
