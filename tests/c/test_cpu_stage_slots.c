/* The slots of stages. */
#include "support/slot_trials.h"

static pxf_map map;
static pxf_stage_form form;

static pxf_byte_rule rule;

static void make_sample_stage(trial *t, int kind, pxf_dtype samples)
{
    add_numbers(t);
    t->in[0] = new_input(t, samples, t->count, kind != PXF_STAGE_FUNCTION);
    add_outputs(t, 1, t->count * PXF_SAMPLE_SIZE(samples));
    int dtype = between(t, PXF_U8, kind == PXF_STAGE_CLAMP ? PXF_I16 : PXF_BF16);
    map = (pxf_map){
        kind,          t->timed || samples == PXF_U8 ? PXF_U8 : dtype, t->variant, t->numbers[0],
        t->numbers[1], new_input(t, samples, t->count, false),         t->numbers};
}

static void make_map(trial *t)
{
    make_sample_stage(t, t->variant, PXF_F32);
    for (size_t i = 0; i < t->count && t->variant == PXF_STAGE_LOOKUP; i++)
        memcpy((uint8_t *)t->in[0] + 4 * i, &(float){(float)between(t, 0, PXF_LEVELS - 1)}, 4);
}

static void make_function(trial *t)
{
    make_sample_stage(t, PXF_STAGE_FUNCTION, PXF_F32);
    map.second = between(t, 0, 1) ? map.second : NULL;
}

static void make_table(trial *t)
{
    make_sample_stage(t, PXF_STAGE_TABLE, PXF_F32);
    map.b = (float)between(t, 0, PXF_LEVELS - 1);
}

/* Half of the time with the factors that have instructions of their own. */
static void make_combine(trial *t)
{
    make_sample_stage(t, t->variant > PXF_FUNCTION_GREATER ? PXF_STAGE_BLEND : PXF_STAGE_FUNCTION,
                      PXF_U8);
    if (t->timed || between(t, 0, 1)) {
        map.a = t->variant >= PXF_FUNCTION_LESS ? UINT8_MAX : 1;
        map.b = 1;
    }
}

static void make_copy(trial *t)
{
    make_sample_stage(t, PXF_STAGE_TABLE, PXF_U8);
}

static void make_affine(trial *t)
{
    make_copy(t);
    t->lanes = 2 + t->variant;
}

static void make_rule(trial *t)
{
    make_copy(t);
    fill_samples(&rule, PXF_U8, sizeof rule, &t->seed);
    rule.split *= between(t, 0, 3) > 0;
}

static void make_pixel_stage(trial *t, int kind, int lanes)
{
    add_numbers(t);
    form =
        (pxf_stage_form){(uint8_t)kind, (uint8_t)lanes, (uint8_t)(t->timed ? 3 : between(t, 1, 3)),
                         .variant = (uint8_t)t->variant};
    for (int c = 0; c < form.lanes; c++)
        t->in[c] = new_input(t, PXF_F32, t->count, false);
    add_outputs(t, pxf_mixed_lanes(form), 4 * t->count);
}

static void make_mix(trial *t)
{
    make_pixel_stage(t, PXF_STAGE_MATRIX + t->variant,
                     t->timed || between(t, 0, 1) ? 4
                     : t->variant                 ? 2
                                                  : 3);
    t->numbers[0] = between(t, 0, 9) || t->timed ? 255 : 0;
}

static void make_color(trial *t)
{
    make_pixel_stage(t, PXF_STAGE_COLOR, 3);
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(map, PXF_STAGE_LOOKUP + 1, s->stages.map(*t->out, *t->in, &map, t->count)) \
    f(function, PXF_FUNCTIONS, s->stages.map(*t->out, *t->in, &map, t->count)) \
    f(table, 1, s->stages.map(*t->out, *t->in, &map, t->count)) \
    f(combine, PXF_FUNCTION_GREATER + 2, s->stages.combine_bytes(*t->out, *t->in, &map, t->count)) \
    f(rule, 1, s->stages.rule_bytes(*t->out, *t->in, rule, t->count)) \
    f(copy, 1, s->stages.copy_bytes(*t->out, *t->in, -4096, t->count)) \
    f(affine, 3, s->stages.affine_pixels(*t->out, *t->in, t->lanes, t->numbers, t->count)) \
    f(mix, 4, s->stages.mix(t->out, t->in, form, t->numbers, t->count)) \
    f(color, PXF_COLOR_FUNCTIONS, s->stages.mix(t->out, t->in, form, t->numbers, t->count))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
