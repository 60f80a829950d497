/*
 * The lane vocabulary with one float to a lane: the GPU's, and the model for the CPU's vectors.
 * Include one vocabulary, then the maths. C's arithmetic operators work on any lanes too.
 */
#ifndef PXF_PLAN_SHARED_LANE_SCALAR_H
#define PXF_PLAN_SHARED_LANE_SCALAR_H

#include "plan/shared/sample.h"

typedef float lane;
typedef bool lane_mask;
typedef uint32_t lane_int;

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
PXF_INLINE lane lane_sqrt(lane a) { return sqrtf(a); }
PXF_INLINE lane lane_abs(lane a) { return fabsf(a); }
PXF_INLINE lane_mask lane_at_least(lane a, lane b) { return a >= b; }
PXF_INLINE lane_mask lane_equal(lane a, lane b) { return a == b; }
PXF_INLINE bool lane_any(lane_mask mask) { return mask; }

PXF_INLINE lane_int int_splat(uint32_t value) { return value; }
PXF_INLINE lane_int int_from_bits(lane a) { return pxf_float_to_bits(a); }
PXF_INLINE lane lane_from_bits(lane_int bits) { return pxf_bits_to_float(bits); }
/* Both are signed. The second rounds towards zero, and its number must be in range. */
PXF_INLINE lane lane_from_int(lane_int a) { return (float)(int32_t)a; }
PXF_INLINE lane_int int_from_lane(lane a) { return (uint32_t)(int32_t)a; }
/* clang-format on */

#endif
