#ifndef PXF_PLAN_OPTIMIZE_H
#define PXF_PLAN_OPTIMIZE_H

#include "core/arena.h"
#include "plan/plan.h"

/*
 * Makes a pass ready for the executors, without changing a bit of its result. It comes with whole
 * channel counts in place of lanes, and no arrangements.
 */
pxf_status pxf_optimize_pass(pxf_arena *arena, pxf_pass *pass, int32_t count);

/* Moves a side's stages to an array of its own. */
pxf_status pxf_copy_stages(pxf_arena *arena, pxf_side *side);
pxf_status pxf_insert_stage(pxf_arena *arena, pxf_side *side, int32_t index,
                            const pxf_stage *stage);

#endif
