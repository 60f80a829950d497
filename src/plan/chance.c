/* The builder's random numbers, and the way round a step for the images that did not draw it. */
#include "plan/builder.h"

#include <stdio.h>

/* SplitMix64's finaliser. */
uint64_t pxf_mix_keys(uint64_t key, uint64_t more)
{
    uint64_t h = key + (more + 1) * 0x9E3779B97F4A7C15U;
    h = (h ^ h >> 30) * 0xBF58476D1CE4E5B9U;
    h = (h ^ h >> 27) * 0x94D049BB133111EBU;
    return h ^ h >> 31;
}

/* FNV-1a. */
uint64_t pxf_key_of_word(const char *word)
{
    uint64_t h = 0xCBF29CE484222325U;
    for (; *word; word++)
        h = (h ^ (uint8_t)*word) * 0x100000001B3U;
    return h;
}

uint64_t pxf_draw_bits(const pxf_builder *b, int32_t image, uint64_t stream)
{
    const pxf_run_options *options = b->options;
    uint64_t sample = options->samples ? options->samples[image] : options->first_sample + image;
    uint64_t key = pxf_mix_keys(pxf_mix_keys(0, options->seed), sample);
    return pxf_mix_keys(pxf_mix_keys(key, b->key), stream);
}

double pxf_draw(const pxf_builder *b, int32_t image, uint64_t stream, double low, double high)
{
    return low + (high - low) * ((double)(pxf_draw_bits(b, image, stream) >> 11) * 0x1p-53);
}

int32_t pxf_draw_int(const pxf_builder *b, int32_t image, uint64_t stream, int32_t low,
                     int32_t high)
{
    return (int32_t)fmin(floor(pxf_draw(b, image, stream, low, high + 1.0)), high);
}

void pxf_build_report(pxf_builder *b, const char *key, int32_t image, double value)
{
    pxf_question *question = b->question;
    if (question && question->is_open && strcmp(question->key, key) == 0) {
        question->answers[image] = value;
        question->is_answered = true;
    }
}

void pxf_build_report_nth(pxf_builder *b, const char *key, int n, int32_t image, double value)
{
    char numbered[64];
    if (b->question && snprintf(numbered, sizeof numbered, "%s%d", key, n) > 0)
        pxf_build_report(b, numbered, image, value);
}

/* The same pass with a resample that changes nothing, so that no other kernel is needed. */
pxf_status pxf_build_bypass(pxf_builder *b)
{
    const pxf_pass *pass = b->pass;
    if (!pass->subset || pass->step.kind == PXF_STEP_NONE)
        return PXF_OK;
    bool *others;
    pxf_pass *bypass;
    PXF_TAKE(b->arena, others, b->plan.count);
    PXF_TAKE(b->arena, bypass, 1);
    for (int32_t i = 0; i < b->plan.count; i++)
        others[i] = !pass->subset[i];
    *bypass = *pass;
    bypass->subset = others;
    bool bytes = pass->source.dtype == PXF_U8 && pass->before.stage_count == 0;
    bypass->step = (pxf_step){.kind = PXF_STEP_RESAMPLE,
                              .arithmetic = bytes ? PXF_ARITHMETIC_BYTES : PXF_ARITHMETIC_FLOAT,
                              .resample.filter = PXF_FILTER_NEAREST};
    *b->link = bypass;
    b->link = &bypass->next;
    return PXF_OK;
}
