/* Beside lane_scalar.h: `ints`, a signed 32-bit integer to a lane, which takes C's own operators.
 * A right shift keeps the sign. */
#ifndef PXF_PLAN_SHARED_INTS_SCALAR_H
#define PXF_PLAN_SHARED_INTS_SCALAR_H

#include "plan/shared/lane_scalar.h"

#ifndef FOR_UNROLLED /* the kernels have their own */
#define FOR_UNROLLED for
#endif

typedef int32_t ints;

/* clang-format off */
PXF_INLINE ints ints_nearest(lane a) { return (int32_t)rintf(a); }
PXF_INLINE lane ints_to_lane(ints v) { return (float)v; }
PXF_INLINE ints ints_of_bits(lane a) { return (int32_t)pxf_float_to_bits(a); }
PXF_INLINE lane ints_as_bits(ints v) { return pxf_bits_to_float((uint32_t)v); }
PXF_INLINE ints ints_shl(ints v, int bits) { return (int32_t)((uint32_t)v << bits); }
PXF_INLINE ints ints_clamp_to_byte(ints v) { return pxf_clamp(v, 0, 255); }
/* clang-format on */

#endif
