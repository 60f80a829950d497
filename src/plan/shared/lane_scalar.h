/*
 * The lane vocabulary with one float to a lane: the GPU's, and the model for the CPU's vectors.
 * Include one vocabulary, then stage_math.h.
 */
#ifndef PXF_PLAN_SHARED_LANE_SCALAR_H
#define PXF_PLAN_SHARED_LANE_SCALAR_H

#include "plan/shared/sample.h"

typedef float lane;
typedef bool lane_mask;

/* clang-format off */
PXF_INLINE lane lane_splat(float value) { return value; }
PXF_INLINE lane lane_add(lane a, lane b) { return a + b; }
PXF_INLINE lane lane_sub(lane a, lane b) { return a - b; }
PXF_INLINE lane lane_mul(lane a, lane b) { return a * b; }
PXF_INLINE lane lane_div(lane a, lane b) { return a / b; }
PXF_INLINE lane lane_fma(lane a, lane b, lane c) { return fmaf(a, b, c); }
PXF_INLINE lane lane_min(lane a, lane b) { return pxf_min_float(a, b); }
PXF_INLINE lane lane_max(lane a, lane b) { return pxf_max_float(a, b); }
PXF_INLINE lane lane_floor(lane a) { return floorf(a); }
PXF_INLINE lane_mask lane_greater(lane a, lane b) { return a > b; }
PXF_INLINE lane lane_select(lane_mask mask, lane yes, lane no) { return mask ? yes : no; }
PXF_INLINE lane lane_gather(const float *table, lane index) { return table[(int32_t)index]; }
PXF_INLINE lane lane_round_f16(lane a) { return pxf_decode(PXF_F16, pxf_encode(PXF_F16, a)); }
PXF_INLINE lane lane_round_bf16(lane a) { return pxf_decode(PXF_BF16, pxf_encode(PXF_BF16, a)); }
/* clang-format on */

#endif
