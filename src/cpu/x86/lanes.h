/* The words of the lane vocabulary that have no spelling in the compiler's own vectors. */
#ifndef PXF_CPU_X86_LANES_H
#define PXF_CPU_X86_LANES_H

#include "cpu/vector/vocabulary.h"

/* clang-format off */
#if VEC_BYTES == 64
PXF_INLINE lane_mask lane_at_least(lane a, lane b) { return X(cmp_ps_mask)(a, b, _CMP_GE_OQ); }
PXF_INLINE lane_mask lane_equal(lane a, lane b) { return X(cmp_ps_mask)(a, b, _CMP_EQ_OQ); }
PXF_INLINE bool lane_any(lane_mask mask) { return mask != 0; }
#else
PXF_INLINE lane_mask lane_at_least(lane a, lane b) { return X(cmp_ps)(a, b, _CMP_GE_OQ); }
PXF_INLINE lane_mask lane_equal(lane a, lane b) { return X(cmp_ps)(a, b, _CMP_EQ_OQ); }
PXF_INLINE bool lane_any(lane_mask mask) { return X(movemask_ps)(mask) != 0; }
#endif
PXF_INLINE lane lane_sqrt(lane a) { return X(sqrt_ps)(a); }
/* clang-format on */

#endif
