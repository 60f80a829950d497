/* All of the words of lane_scalar.h, for vectors. */
#ifndef PXF_CPU_VECTOR_LANES_H
#define PXF_CPU_VECTOR_LANES_H

#include "cpu/vector/vocabulary.h"

typedef uint32_t lane_int __attribute__((vector_size(VEC_BYTES)));
typedef int32_t lane_signed __attribute__((vector_size(VEC_BYTES)));

/* clang-format off */
PXF_INLINE lane_int int_splat(uint32_t value) { return (lane_int){0} + value; }
PXF_INLINE lane_int int_from_bits(lane a) { return (lane_int)a; }
PXF_INLINE lane lane_from_bits(lane_int bits) { return (lane)bits; }
PXF_INLINE lane lane_from_int(lane_int a) { return lane_of_i32((vec)a); }
PXF_INLINE lane_int int_from_lane(lane a) { return (lane_int)__builtin_convertvector(a, lane_signed); }
PXF_INLINE lane lane_abs(lane a) { return lane_from_bits(int_from_bits(a) & 0x7FFFFFFFU); }
/* clang-format on */

/* 0, 1, 2 and so on. */
PXF_INLINE lane lane_indices(void)
{
    lane indices;
    foreach(i, VEC_FLOATS) indices[i] = (float)i;
    return indices;
}

#endif
