/* The slots that make 4:2:0. */
#include "support/slot_trials.h"

static pxf_row_pair pair;
static pxf_byte_rows rows;

static void make_pair(trial *t)
{
    static const float matrix[] = {0.26F, 0.5F, 0.1F, 16, -0.04F, -0.07F, 0.11F, 64, 9, -8, 7, -60};
    pair = (pxf_row_pair){.lanes = 3 + t->variant,

                          .result = t->timed || between(t, 0, 1) ? PXF_U8 : PXF_U16,
                          .matrix = matrix};
    pair.rule.siting = (uint8_t)(t->timed ? PXF_SITING_LEFT : between(t, 0, PXF_SITING_REPEAT));
    pair.rule.bits = (uint8_t)(pair.result == PXF_U8 ? 8 : between(t, 8, 16));
    pair.rule.shift = (uint8_t)(pair.result == PXF_U8 ? 0 : between(t, 0, 16 - pair.rule.bits));
    for (int c = 0; c < 2; c++)
        pair.columns[c] =
            (float *)new_input(t, PXF_F32, t->count + 2 * (size_t)PXF_COLUMN_SLACK, !t->timed) +
            PXF_COLUMN_SLACK;
}

static void make_down(trial *t)
{
    make_pair(t);
    for (int row = 0; row < 3; row++)
        pair.pixels[row] = new_input(t, PXF_F32, t->count * pair.lanes, !t->timed);
    add_outputs(t, 3, t->count * PXF_SAMPLE_SIZE(pair.result));
}

static void make_both(trial *t)
{
    t->count += t->count % 2;
    make_down(t);
}

static void make_bytes(trial *t)
{
    static const int8_t taps[][3][3] = {
        [PXF_SITING_LEFT] = {{0}, {-16, -32, -16}, {-16, -32, -16}},
        [PXF_SITING_CENTER] = {{0}, {0, -32, -32}, {0, -32, -32}},
        [PXF_SITING_TOP_LEFT] = {{-8, -16, -8}, {-16, -32, -16}, {-8, -16, -8}},
        [PXF_SITING_REPEAT] = {{0}, {0, -128, 0}}};
    rows = (pxf_byte_rows){.lanes = 3 + t->variant % 2,
                           .siting = t->variant / 2,
                           .luma_factors = {19595, 38470, 7471},
                           .luma_offset = 129,
                           .chroma_factors = {{5529, 10855, -16384}, {-16384, 13720, 2664}}};
    memcpy(rows.taps, taps[rows.siting], sizeof rows.taps);
    for (int row = 0; row < 3; row++)
        rows.pixels[row] = new_input(t, PXF_U8, t->count * rows.lanes, false);
    t->size = between(t, 1, 2); /* planes of chroma */
    add_outputs(t, 4, t->count + t->count % 2);
}

static void write_bytes(const pxf_slots *slots, const trial *t)
{
    for (int k = 0; k < 2; k++) {
        rows.luma[k] = t->out[k];
        rows.chroma[k] = k < t->size ? t->out[2 + k] : NULL;
    }
    slots->subsample.bytes(&rows, t->count);
}

/* The columns are compared by way of the chroma that is made of them. */
/* clang-format off */
#define EACH_SLOT(f) \
    f(bytes, 8, write_bytes(s, t)) \
    f(down, 2, s->subsample.down(t->out, &pair, t->count)) \
    f(both, 2, s->subsample.down(t->out, &pair, t->count); \
               s->subsample.across(t->out[2], &pair, t->count))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
