/* A source that is copied only to be flipped back onto itself needs no copy: its halves swap. */
#include "gpu/gpu.h"

static bool only_flips(const pxf_pass *pass)
{
    return pass->before.flipped && !pass->before.padded && !pass->before.stage_count &&
           pass->step.kind == PXF_STEP_NONE && !pass->measure.rule.kind && !pass->geometry_varies &&
           !pass->subset;
}

bool pxf_gpu_flip_in_place(pxf_plan *plan)
{
    pxf_pass *flip = plan->passes->next;
    if (!flip || flip->next || !only_flips(flip))
        return false;
    flip->source = flip->target;
    flip->swaps_halves = true;
    plan->passes = flip;
    plan->scratch_size = 0;
    return true;
}
