/* The slots of passes that measure. */
#include "support/slot_trials.h"

static pxf_stretch stretch;
static pxf_measure bins;

static void make_gather(trial *t)
{
    static const pxf_dtype dtypes[] = {PXF_U8, PXF_I8, PXF_U16, PXF_I16, PXF_F32};
    stretch.dtype = dtypes[t->variant / PXF_TALLY_COUNTS];
    stretch.lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES);
    bool largest = !t->timed && between(t, 0, 99) == 0;
    stretch.count = largest ? PXF_MOST_MEASURED_ACROSS : t->count;
    stretch.rows =
        largest ? PXF_MOST_MEASURED / stretch.count : (size_t)between(t, 1, t->timed ? 1 : 3);
    size_t pitch = stretch.count * stretch.lanes + between(t, 0, 5);
    stretch.row_stride = (ptrdiff_t)(pitch * PXF_SAMPLE_SIZE(stretch.dtype));
    /* Which NaN a sum gives is not prescribed. */
    bool odd = !t->timed && t->variant % PXF_TALLY_COUNTS == PXF_TALLY_RANGE;
    stretch.pixels = new_input(t, stretch.dtype,
                               (stretch.rows - 1) * pitch + stretch.count * stretch.lanes, odd);
    add_outputs(t, 1, stretch.lanes * sizeof(double[2]));
}

static void gather(const pxf_slots *s, const trial *t)
{
    double parts[PXF_MAX_LANES][2];
    s->measure.gather(parts, t->variant % PXF_TALLY_COUNTS, &stretch);
    memcpy(*t->out, parts, stretch.lanes * sizeof *parts);
}

static void make_bin(trial *t)
{
    bins = (pxf_measure){.bins = between(t, 1, 300), .low = between(t, -9, 99)};
    bins.high = bins.low + between(t, 1, 200);
    bins.density = bins.bins / (bins.high - bins.low);
    t->in[0] = new_input(t, PXF_F32, t->count, !t->timed);
    add_outputs(t, 1, t->count * sizeof(int32_t));
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(gather, 5 * PXF_TALLY_COUNTS, gather(s, t)) \
    f(bin, 1, s->measure.bin(*t->out, *t->in, &bins, t->count))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
