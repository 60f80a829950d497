/* The slot of effects. */
#include "plan/shared/effect_bands.h"
#include "support/slot_trials.h"

static pxf_effect_run run;
static const uint8_t *second[PXF_MAX_LANES];
static float a[PXF_MAX_MIX_OPERAND];

/* Numbers such as the operations give, so that every branch is taken. */
static const float usual[PXF_EFFECTS][PXF_MAX_MIX_OPERAND] = {
    [PXF_EFFECT_POISSON] = {0.25F, 4},
    [PXF_EFFECT_SALT_AND_PEPPER] = {0.2F, 0.5F, 255, 3},
    [PXF_EFFECT_BOXES] = {5, 16},
    [PXF_EFFECT_NOISY_BOXES] = {5, 16, 20},
    [PXF_EFFECT_GRID] = {0.8F, -0.6F, 3, 10, 0.1F, 6, 0.6F, 0.8F, -2, 8, 0.125F, 5},
    [PXF_EFFECT_VIGNETTE] = {50, 20, -1e-4F},
    [PXF_EFFECT_RADIAL_BLEND] = {50, 20, -1e-4F},
    [PXF_EFFECT_SPECKS] = {0.1F, -0.02F, 0.01F, 0.05F, 5, 3, 1.2F, 0.7F},
    [PXF_EFFECT_FOG] = {-2, 0.01F, 0.5F},
    [PXF_EFFECT_SPATTER] = {0.04F, -0.03F, 0.03F, 0.04F, 4, 4, 1.2F, 0.9F},
    [PXF_EFFECT_SNOW_COVER] = {255, 140, 2.5F, 1.5F, 0.01F, 50, 1},
};

static void list_boxes(trial *t)
{
    float *box = t->numbers;
    for (int i = 0; i < (int)a[PXF_BOXES_COUNT]; i++, box += (int)a[PXF_BOXES_STRIDE]) {
        for (int axis = 0; axis < 2; axis++) {
            box[axis] = (float)between(t, 0, 60);
            box[2 + axis] = box[axis] + (float)between(t, 1, 60);
        }
    }
    for (int band = 0; band < PXF_BOX_BANDS; band++)
        box[band] = (float)between(t, 0, (1 << (int)a[PXF_BOXES_COUNT]) - 1);
}

static void make_effect(trial *t)
{
    add_numbers(t);
    memcpy(a, usual[t->variant], sizeof a);
    if (t->variant == PXF_EFFECT_BOXES || t->variant == PXF_EFFECT_NOISY_BOXES)
        list_boxes(t);
    uint8_t lanes = (uint8_t)(t->timed ? 3 : between(t, 1, PXF_MAX_LANES));
    if (t->variant == PXF_EFFECT_SNOW_COVER)
        lanes = lanes == 1 ? 1 : 3;
    run = (pxf_effect_run){
        .form = {PXF_STAGE_EFFECT, lanes, lanes, .variant = (uint8_t)t->variant,
                 .has_second = t->variant == PXF_EFFECT_RADIAL_BLEND},
        .effect = {a, t->numbers, t->numbers, .first_channel = t->timed ? 0 : between(t, 0, 3)},
        .x = between(t, -20, 100),
        .y = between(t, -5, 100),
        .step = t->timed ? 1 : between(t, -1, 1),
        .second = second};
    fill_samples(&run.effect.key, PXF_U8, sizeof run.effect.key, &t->seed);
    for (int c = 0; c < lanes; c++) {
        t->in[c] = new_input(t, PXF_F32, t->count, false);
        second[c] = new_input(t, PXF_F32, t->count, false);
    }
    add_outputs(t, lanes, 4 * t->count);
}

#define EACH_SLOT(f) f(effect, PXF_EFFECTS, s->stages.effect(t->out, t->in, &run, t->count))

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
