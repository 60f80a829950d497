/* The slots of passes that measure. */
#include "support/slot_trials.h"

static void make_pixels(trial *t, pxf_dtype dtype)
{
    t->lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES);
    /* Which NaN a sum gives is not prescribed. */
    t->in[0] = new_input(t, dtype, t->count * t->lanes, !t->timed && t->variant == PXF_TALLY_RANGE);
    add_outputs(t, 1, t->lanes * sizeof(double[2]));
}

static void make_measure_bytes(trial *t)
{
    make_pixels(t, PXF_U8);
}

static void make_measure_floats(trial *t)
{
    make_pixels(t, PXF_F32);
}

static void call(pxf_measure_slot *slot, const trial *t)
{
    double parts[PXF_MAX_LANES][2];
    slot(parts, t->in[0], t->lanes, t->count);
    memcpy(*t->out, parts, t->lanes * sizeof *parts);
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(measure_bytes, PXF_TALLY_COUNTS, call(s->measure.bytes[t->variant], t)) \
    f(measure_floats, PXF_TALLY_COUNTS, call(s->measure.floats[t->variant], t))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
