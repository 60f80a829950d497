/* The slots of stages. */
#include "support/slot_trials.h"

static pxf_map map;
static pxf_stage_form form;

static void make_map(trial *t)
{
    add_numbers(t);
    t->in[0] = new_input(t, PXF_F32, t->count, true);
    add_outputs(t, 1, t->count * sizeof(float));
    int dtype = between(t, PXF_U8, t->variant == PXF_STAGE_ROUND ? PXF_BF16 : PXF_I16);
    map = (pxf_map){t->variant,
                    t->timed ? PXF_U8 : dtype,
                    t->numbers[0],
                    t->numbers[1],
                    new_input(t, PXF_F32, t->count, false),
                    t->numbers};
    for (size_t i = 0; i < t->count && t->variant == PXF_STAGE_LOOKUP; i++)
        memcpy((uint8_t *)t->in[0] + 4 * i, &(float){(float)between(t, 0, PXF_LEVELS - 1)}, 4);
}

static void make_mix(trial *t)
{
    add_numbers(t);
    form.kind = (uint8_t)(PXF_STAGE_MATRIX + t->variant);
    form.rows = (uint8_t)(t->timed ? 3 : between(t, 1, 3));
    form.lanes = t->timed || between(t, 0, 1) ? 4 : t->variant ? 2 : 3;
    t->numbers[0] = between(t, 0, 9) || t->timed ? 255 : 0;
    for (int c = 0; c < form.lanes; c++)
        t->in[c] = new_input(t, PXF_F32, t->count, false);
    add_outputs(t, pxf_mixed_lanes(form), 4 * t->count);
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(map, PXF_STAGE_LOOKUP + 1, s->stages.map(*t->out, *t->in, &map, t->count)) \
    f(mix, 4, s->stages.mix(t->out, t->in, form, t->numbers, t->count))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
