/* The slots of morphology and of gradients. */
#include "support/slot_trials.h"

static const pxf_dtype compared[] = {PXF_U8, PXF_U16, PXF_I16, PXF_F32};
static pxf_comparison comparison;

static void make_extreme(trial *t)
{
    pxf_dtype dtype = compared[t->variant / 2];
    int32_t taps = t->timed ? 3 : between(t, 1, 7);
    for (int32_t k = 0; k < taps; k++)
        t->in[k] = new_input(t, dtype, t->count, !t->timed);
    comparison = (pxf_comparison){t->in, taps, dtype, t->variant % 2, t->in[0]};
    add_outputs(t, 1, t->count * PXF_SAMPLE_SIZE(dtype));
}

static void make_hypotenuse(trial *t)
{
    for (int k = 0; k < 2; k++)
        t->in[k] = new_input(t, PXF_F32, t->count, false);
    add_outputs(t, 1, t->count * (t->variant ? sizeof(float) : 1));
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(extreme, 8, s->detail.extreme(*t->out, &comparison, t->out_size)) \
    f(hypotenuse, 2, s->detail.hypotenuse(*t->out, t->variant ? PXF_F32 : PXF_U8, t->in[0], \
                                          t->in[1], 0.7F, t->count))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
