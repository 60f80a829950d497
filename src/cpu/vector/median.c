/* Large medians of bytes, and of floats by way of integers that have the same order. */
#include "cpu/vector/vocabulary.h"

/* Bit by bit, as the portable slot does it. Bytes count in a byte, so up to 255 taps. */
PXF_INLINE vec select_by_bits(bool bytes, const uint8_t *const *rows, int32_t taps, int32_t rank,
                              size_t i, size_t size)
{
    vec sign = bytes ? v_splat8(INT8_MIN) : v_splat32(INT32_MIN);
    vec limit = bytes ? v_splat8(INT8_MIN + rank + 1) : v_splat32(INT32_MIN + rank + 1);
    vec median = sign;
    for (uint32_t bit = bytes ? 0x80 : 0x80000000; bit; bit >>= 1) {
        vec bits = bytes ? v_splat8((int)bit) : v_splat32((int32_t)bit);
        vec candidate = v_xor(median, bits);
        vec below = sign;
        for (int32_t k = 0; k < taps; k++) {
            vec v = v_load_part(rows[k] + i, size);
            below = bytes ? v_count_less_i8(below, v_xor(v, sign), candidate)
                          : v_count_less_i32(below, v_float_order(v), candidate);
        }
        median = v_xor(median, bytes ? v_keep_less_i8(bits, below, limit)
                                     : v_keep_less_i32(bits, below, limit));
    }
    return bytes ? v_xor(median, sign) : v_float_order(median);
}

PXF_INLINE vec median_by_bits(bool bytes, const uint8_t *const *rows, int32_t taps, size_t i,
                              size_t size)
{
    vec upper = select_by_bits(bytes, rows, taps, taps / 2, i, size);
    if (bytes || taps % 2)
        return upper;
    vec lower = select_by_bits(bytes, rows, taps, taps / 2 - 1, i, size);
    return v_bits(lane_add(lane_mul(lane_of_bits(upper), lane_splat(0.5F)),
                           lane_mul(lane_of_bits(lower), lane_splat(0.5F))));
}

PXF_INLINE void median_as(bool bytes, uint8_t *out, const uint8_t *const *rows, int32_t taps,
                          size_t size)
{
    if (size < VEC_BYTES) {
        v_store_part(out, median_by_bits(bytes, rows, taps, 0, size), size);
        return;
    }
    for (size_t i = 0; i < size; i = next_step(i, VEC_BYTES, size))
        v_store(out + i, median_by_bits(bytes, rows, taps, i, VEC_BYTES));
}

static void median_bytes(void *out, const pxf_fir *fir, size_t count)
{
    median_as(true, out, fir->rows, fir->taps, count);
}

static void median_floats(void *out, const pxf_fir *fir, size_t count)
{
    median_as(false, out, fir->rows, fir->taps, count * sizeof(float));
}

void FILL_SLOTS(median)(pxf_slots *slots)
{
    slots->median_bytes = median_bytes;
    slots->median_floats = median_floats;
}
