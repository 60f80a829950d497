/* The slots of warps. */
#include "support/slot_trials.h"

static pxf_patch patch;

static void make_warp(trial *t)
{
    enum {
        SIDE = 88
    };
    patch.dtype = t->variant / 3 ? PXF_F32 : PXF_U8;
    patch.result = patch.dtype == PXF_U8 && (t->timed || between(t, 0, 1)) ? PXF_U8 : PXF_F32;
    patch.lanes = t->timed ? 3 : between(t, 1, PXF_MAX_LANES);
    patch.width = 1 + (int32_t)(t->count - 1) % PXF_PATCH_WIDTH;
    patch.height = t->timed ? BENCH_COUNT / PXF_PATCH_WIDTH : 3;
    patch.row_stride = SIDE * patch.lanes * PXF_SAMPLE_SIZE(patch.dtype);
    patch.pixels = new_input(t, patch.dtype, SIDE * SIDE * patch.lanes + PXF_WARP_SLACK, false);
    for (int axis = 0; axis < 2; axis++) {
        patch.origin[axis] = ((int64_t)(SIDE / 2 - 3) << 32) + next_random(&t->seed);
        patch.across[axis] = (int32_t)next_random(&t->seed);
        patch.down[axis] = (int32_t)next_random(&t->seed);
    }
    t->size = patch.width * patch.lanes * PXF_SAMPLE_SIZE(patch.result);
    add_outputs(t, 1, (size_t)t->size * patch.height);
}

/* clang-format off */
#define EACH_SLOT(f) \
    f(warp, 6, s->warp.patch[t->variant % 3](*t->out, t->size, &patch))
/* clang-format on */

EACH_SLOT(DEFINE_CALL)

int main(int argc, char **argv)
{
    static const slot_test slots[] = {EACH_SLOT(LIST_SLOT)};
    return test_slots(slots, COUNT_OF(slots), argc, argv);
}
