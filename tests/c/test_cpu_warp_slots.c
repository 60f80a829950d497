/* The slots of warps. */
#include "plan/shared/cubic.h"
#include "support/slot_trials.h"

enum {
    SIDE = 88
};

static pxf_patch patch;
static pxf_spots spots;
static pxf_survey survey;
static pxf_formula formula;

static void start_patch(trial *t, pxf_filter filter, pxf_dtype dtype, int32_t height)
{
    bool widens =
        filter != PXF_FILTER_NEAREST && (dtype != PXF_U8 || (!t->timed && between(t, 0, 1)));
    patch = (pxf_patch){.filter = filter, .dtype = dtype, .result = widens ? PXF_F32 : dtype};
    patch.cubic = t->timed ? PXF_CUBIC_CATMULL_ROM : between(t, 0, PXF_CUBIC_B05C03);
    patch.lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES);
    patch.width = 1 + (int32_t)(t->count - 1) % PXF_PATCH_WIDTH;
    patch.height = t->timed ? BENCH_COUNT / PXF_PATCH_WIDTH : height;
    patch.row_stride = SIDE * patch.lanes * PXF_SAMPLE_SIZE(dtype);
    patch.pixels = new_input(t, dtype, SIDE * SIDE * patch.lanes + PXF_WARP_SLACK, false);
    t->size = patch.width * patch.lanes * PXF_SAMPLE_SIZE(patch.result);
    add_outputs(t, 1, (size_t)t->size * patch.height);
}

static void make_warp(trial *t)
{
    start_patch(t, t->variant % 3, t->variant < 3 ? PXF_U8 : t->variant < 6 ? PXF_F32 : PXF_U16, 5);
    for (int axis = 0; axis < 2; axis++) {
        patch.origin[axis] = ((int64_t)(SIDE / 2 - 3) << 32) + next_random(&t->seed);
        patch.across[axis] = (int32_t)next_random(&t->seed);
        patch.down[axis] = (int32_t)next_random(&t->seed);
    }
}

static void make_spotted(trial *t)
{
    start_patch(t, t->variant % 3, t->variant < 3 ? PXF_U8 : PXF_F32, 5);
    patch.spots = &spots;
    for (int axis = 0; axis < 2; axis++) {
        spots.least[axis] = between(t, -(1 << 26), 1 << 26);
        for (int32_t i = 0; i < patch.height * patch.width; i++) {
            spots.whole[axis][i / patch.width][i % patch.width] =
                spots.least[axis] + between(t, 0, SIDE - 4);
            spots.fractions[axis][i / patch.width][i % patch.width] = next_random(&t->seed);
        }
    }
}

static void make_turn(trial *t)
{
    static const pxf_dtype types[] = {PXF_U8, PXF_U16, PXF_F32};
    start_patch(t, PXF_FILTER_NEAREST, types[t->variant], between(t, 1, 40));
    bool leftwards = between(t, 0, 1);
    bool upwards = between(t, 0, 1);
    patch.down[PXF_X] = leftwards ? -0x100000000 : 0x100000000;
    patch.across[PXF_Y] = upwards ? -0x100000000 : 0x100000000;
    patch.origin[PXF_X] = leftwards ? (patch.height - 1) * 0x100000000 : 0;
    patch.origin[PXF_Y] = upwards ? (patch.width - 1) * 0x100000000 : 0;
}

static void make_survey(trial *t)
{
    survey = (pxf_survey){PXF_MAPPING_PERSPECTIVE + t->variant,
                          pxf_to_first_tap(between(t, 0, PXF_FILTER_CUBIC)),
                          &formula,
                          {between(t, 0, 9), between(t, 0, 9)},
                          1 + (int32_t)(t->count - 1) % PXF_PATCH_WIDTH,
                          .height = t->timed ? PXF_SPOT_ROWS : 2};
    double numbers[sizeof formula / sizeof(double)];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = between(t, -1000, 1000) / (between(t, 0, 1) ? 77.0 : 33333.0);
    memcpy(&formula, numbers, sizeof formula);
    if (survey.mapping == PXF_MAPPING_JITTER)
        formula.jitter.stray = (pxf_stray){{-3, -127}, {4, 127}};
    for (int axis = 0; axis < 2; axis++) {
        ptrdiff_t gap = between(t, 1, 3);
        ptrdiff_t row = gap * (survey.corner[PXF_X] + survey.width);
        size_t count = (size_t)(row * (survey.corner[PXF_Y] + survey.height) - gap + 1);
        survey.tables[axis] =
            (struct pxf_survey_table){new_input(t, PXF_F32, count, !t->timed), 4 * row, 4 * gap};
    }
    add_outputs(t, 1, (size_t)(4 + 4 * survey.width * survey.height) * sizeof(int32_t));
}

/* The part of the spots that a slot must give. */
static void run_survey(const pxf_slots *slots, uint8_t *out)
{
    slots->warp.survey(&spots, &survey);
    for (int axis = 0; axis < 2; axis++) {
        out = mempcpy(out, &spots.least[axis], sizeof(int32_t));
        out = mempcpy(out, &spots.most[axis], sizeof(int32_t));
        for (int32_t y = 0; y < survey.height; y++) {
            out = mempcpy(out, spots.whole[axis][y], survey.width * sizeof(int32_t));
            out = mempcpy(out, spots.fractions[axis][y], survey.width * sizeof(int32_t));
        }
    }
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(warp, 8, s->warp.sample(*t->out, t->size, &patch)) \
    f(spotted, 6, s->warp.sample(*t->out, t->size, &patch)) \
    f(turn, 3, s->warp.turn(*t->out, t->size, &patch)) \
    f(survey, 6, run_survey(s, *t->out))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
