/* Morphology and gradients. */
#include "cpu/vector/lanes.h"

/* Words are compared by the unsigned minimum, with these bits flipped. Its own inverse. */
PXF_INLINE vec in_order(int dtype, bool most, vec v)
{
    int bits = (dtype == PXF_I16 ? 0x8000 : 0) ^ (most ? 0xFFFF : 0);
    return PXF_SAMPLE_SIZE(dtype) == 2 && bits ? v_xor(v, v_splat16(bits)) : v;
}

PXF_INLINE vec extreme_of(int dtype, bool most, vec held, vec other)
{
    if (dtype == PXF_F32)
        return v_bits(most ? lane_max(lane_of_bits(held), lane_of_bits(other))
                           : lane_min(lane_of_bits(held), lane_of_bits(other)));
    if (dtype == PXF_U8)
        return most ? v_max_u8(held, other) : v_min_u8(held, other);
    return v_min_u16(held, in_order(dtype, most, other));
}

/* Of `vectors` vectors, each of `size` bytes. Several share the reading of a tap's pointer. */
PXF_INLINE void extreme_step(int dtype, bool most, uint8_t *out, const pxf_comparison *of, size_t i,
                             int vectors, size_t size)
{
    vec held[4];
    foreach(v, vectors) held[v] =
        in_order(dtype, most, v_load_part(of->rows[0] + i + v * VEC_BYTES, size));
    for (int32_t k = 1; k < of->taps; k++) {
        const uint8_t *row = of->rows[k] + i;
        foreach(v, vectors) held[v] =
            extreme_of(dtype, most, held[v], v_load_part(row + v * VEC_BYTES, size));
    }
    prefetch(of->ahead, i, vectors * VEC_BYTES);
    foreach(v, vectors) v_store_part(out + i + v * VEC_BYTES, in_order(dtype, most, held[v]), size);
}

PXF_INLINE void extreme_as(int dtype, bool most, uint8_t *out, pxf_comparison of, size_t size)
{
    if (size < VEC_BYTES) {
        extreme_step(dtype, most, out, &of, 0, 1, size);
        return;
    }
    size_t i = 0;
    for (; i + 4 * VEC_BYTES <= size; i += 4 * VEC_BYTES)
        extreme_step(dtype, most, out, &of, i, 4, VEC_BYTES);
    for (; i < size; i += VEC_BYTES)
        extreme_step(dtype, most, out, &of, i < size - VEC_BYTES ? i : size - VEC_BYTES, 1,
                     VEC_BYTES);
}

#define EITHER_WAY(dtype) \
    (of->most ? extreme_as(dtype, true, out, *of, size) : extreme_as(dtype, false, out, *of, size))

static void extreme(uint8_t *out, const pxf_comparison *of, size_t size)
{
    if (of->dtype == PXF_U8)
        EITHER_WAY(PXF_U8);
    else if (of->dtype == PXF_U16)
        EITHER_WAY(PXF_U16);
    else if (of->dtype == PXF_I16)
        EITHER_WAY(PXF_I16);
    else
        EITHER_WAY(PXF_F32);
}

PXF_INLINE void hypotenuse_step(size_t i, size_t n, uint8_t *out, pxf_dtype dtype, const uint8_t *x,
                                const uint8_t *y, lane scale)
{
    vec rounded[4];
    foreach(k, 4)
    {
        lane across = lane_of_bits(load_nth(x + 4 * i, 4 * n, k));
        lane down = lane_of_bits(load_nth(y + 4 * i, 4 * n, k));
        lane length = lane_mul(lane_sqrt(lane_fma(across, across, lane_mul(down, down))), scale);
        if (dtype == PXF_F32)
            store_nth(out + 4 * i, 4 * n, k, v_bits(length));
        rounded[k] = round_for_pack(length);
    }
    if (dtype == PXF_U8)
        v_store_part(out + i, v_order_double_pack(pack_bytes(rounded)), n);
}

static void hypotenuse(uint8_t *out, pxf_dtype dtype, const uint8_t *x, const uint8_t *y,
                       float scale, size_t count)
{
    IN_STEPS(VEC_BYTES, count, hypotenuse_step, out, dtype, x, y, lane_splat(scale));
}

void FILL_SLOTS(detail)(pxf_slots *slots)
{
    slots->detail.extreme = extreme;
    slots->detail.hypotenuse = hypotenuse;
}
