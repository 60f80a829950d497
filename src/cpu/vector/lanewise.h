/* The words of portable/lanewise.h and ints_scalar.h, a vector at a time. */
#ifndef PXF_CPU_VECTOR_LANEWISE_H
#define PXF_CPU_VECTOR_LANEWISE_H

#include "cpu/vector/lanes.h"

#define FOR_UNROLLED UNROLLED for

typedef lane_signed ints;

/* clang-format off */
PXF_INLINE ints ints_nearest(lane a) { return (ints)v_round(a); }
PXF_INLINE lane ints_to_lane(ints v) { return lane_of_i32((vec)v); }
PXF_INLINE ints ints_of_bits(lane a) { return (ints)a; }
PXF_INLINE lane ints_as_bits(ints v) { return (lane)v; }
PXF_INLINE ints ints_shl(ints v, int bits) { return (ints)v_shl32((vec)v, bits); }
PXF_INLINE ints load_ints(const void *from) { return (ints)v_load(from); }
PXF_INLINE lane load_lane(const void *from) { return (lane)v_load(from); }
PXF_INLINE void store_lane(void *to, lane a) { v_store(to, (vec)a); }
/* clang-format on */

PXF_INLINE ints ints_clamp_to_byte(ints v)
{
    return (ints)v_min_i32(v_max_i32((vec)v, v_zero()), v_splat32(UINT8_MAX));
}

PXF_INLINE void load_groups(ints *v, const void *from, int count)
{
    vec items[PXF_MAX_LANES];
    v_load_pixels(items, from, count, 4);
    foreach(k, count) v[k] = (ints)items[k];
}

PXF_INLINE void store_groups(void *to, const ints *v, int count)
{
    vec items[PXF_MAX_LANES];
    foreach(k, count) items[k] = (vec)v[k];
    v_store_pixels(to, items, count, 4);
}

#endif
