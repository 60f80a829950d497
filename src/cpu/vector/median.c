/* Medians of bytes, and of floats by way of integers that have the same order. */
#include "cpu/vector/vocabulary.h"

/* Its own inverse. */
PXF_INLINE vec order_key(bool bytes, vec v)
{
    return bytes ? v : v_xor(v, v_shr_u32(v_shr_i32(v, v_splat32(31)), 1));
}

PXF_INLINE vec least(bool bytes, vec a, vec b)
{
    return bytes ? v_min_u8(a, b) : v_min_i32(a, b);
}

PXF_INLINE vec most(bool bytes, vec a, vec b)
{
    return bytes ? v_max_u8(a, b) : v_max_i32(a, b);
}

PXF_INLINE void sort2(bool bytes, vec *low, vec *high)
{
    vec a = *low;
    *low = least(bytes, a, *high);
    *high = most(bytes, a, *high);
}

/*
 * Of any taps / 2 + 2 values, neither the least nor the most can be the median. So drop both, take
 * in another value, and so on.
 */
PXF_INLINE vec median_by_dropping(bool bytes, const uint8_t *const *rows, int taps, size_t i,
                                  size_t size)
{
    vec v[14];
    foreach(k, taps / 2 + 1) v[k + 1] = order_key(bytes, v_load_part(rows[k] + i, size));
    foreach(round, taps / 2)
    {
        int held = taps / 2 + 2 - round;
        v[0] = order_key(bytes, v_load_part(rows[taps / 2 + 1 + round] + i, size));
        foreach(k, held / 2) sort2(bytes, &v[k], &v[held - 1 - k]);
        foreach(k, (held - 1) / 2) sort2(bytes, &v[0], &v[k + 1]);
        foreach(k, (held - 1) / 2) sort2(bytes, &v[held / 2 + k], &v[held - 1]);
    }
    return order_key(bytes, v[1]);
}

/* Bit by bit, as the portable slot does it. Bytes count in a byte, so up to 255 taps. */
PXF_INLINE vec median_by_bits(bool bytes, const uint8_t *const *rows, int32_t taps, size_t i,
                              size_t size)
{
    vec sign = bytes ? v_splat8(INT8_MIN) : v_splat32(INT32_MIN);
    vec limit = bytes ? v_splat8(INT8_MIN + taps / 2 + 1) : v_splat32(INT32_MIN + taps / 2 + 1);
    vec median = sign;
    for (uint32_t bit = bytes ? 0x80 : 0x80000000; bit; bit >>= 1) {
        vec bits = bytes ? v_splat8((int)bit) : v_splat32((int32_t)bit);
        vec candidate = v_xor(median, bits);
        vec below = sign;
        for (int32_t k = 0; k < taps; k++) {
            vec v = v_load_part(rows[k] + i, size);
            below = bytes ? v_count_less_i8(below, v_xor(v, sign), candidate)
                          : v_count_less_i32(below, order_key(false, v), candidate);
        }
        median = v_xor(median, bytes ? v_keep_less_i8(bits, below, limit)
                                     : v_keep_less_i32(bits, below, limit));
    }
    return bytes ? v_xor(median, sign) : order_key(false, median);
}

PXF_INLINE void median_as(bool bytes, uint8_t *out, const uint8_t *const *rows, int32_t taps,
                          size_t size)
{
    if (size < VEC_BYTES) {
        v_store_part(out, median_by_bits(bytes, rows, taps, 0, size), size);
        return;
    }
    for (size_t i = 0; i < size; i = next_step(i, VEC_BYTES, size))
        v_store(out + i, taps == 9    ? median_by_dropping(bytes, rows, 9, i, VEC_BYTES)
                         : taps == 25 ? median_by_dropping(bytes, rows, 25, i, VEC_BYTES)
                                      : median_by_bits(bytes, rows, taps, i, VEC_BYTES));
}

static void median_bytes(void *out, const pxf_fir *fir, size_t count)
{
    median_as(true, out, fir->rows, fir->taps, count);
}

static void median_floats(void *out, const pxf_fir *fir, size_t count)
{
    median_as(false, out, fir->rows, fir->taps, count * sizeof(float));
}

/* With each row sorted: the median of the highest low, the median middle and the lowest high. */
PXF_INLINE void square_median_step(size_t i, size_t n, bool bytes, uint8_t *out, ptrdiff_t stride,
                                   const pxf_square *square)
{
    vec v[4][3];
    foreach(j, 4)
    {
        foreach(k, 3) v[j][k] =
            order_key(bytes, v_load_part(square->rows[j] + i + k * square->spacing, n));
        sort2(bytes, &v[j][0], &v[j][1]);
        sort2(bytes, &v[j][1], &v[j][2]);
        sort2(bytes, &v[j][0], &v[j][1]);
    }
    sort2(bytes, &v[1][1], &v[2][1]);
    foreach(j, 2)
    {
        vec low = most(bytes, most(bytes, v[1][0], v[2][0]), v[3 * j][0]);
        vec high = least(bytes, least(bytes, v[1][2], v[2][2]), v[3 * j][2]);
        vec middle = most(bytes, v[1][1], least(bytes, v[2][1], v[3 * j][1]));
        sort2(bytes, &low, &high);
        prefetch(square->ahead[j], i, VEC_BYTES);
        v_store_part(out + j * stride + i,
                     order_key(bytes, most(bytes, low, least(bytes, high, middle))), n);
    }
}

static void square_median_bytes(uint8_t *out, ptrdiff_t stride, const pxf_square *square,
                                size_t count)
{
    pxf_square local = *square;
    IN_OVERLAPPING_STEPS(count, out, 1, square_median_step, true, out, stride, &local);
}

static void square_median_floats(uint8_t *out, ptrdiff_t stride, const pxf_square *square,
                                 size_t count)
{
    pxf_square local = *square;
    IN_OVERLAPPING_STEPS(count * sizeof(float), (uintptr_t)out % 4 ? NULL : out, 1,
                         square_median_step, false, out, stride, &local);
}

void FILL_SLOTS(median)(pxf_slots *slots)
{
    slots->median_bytes = median_bytes;
    slots->median_floats = median_floats;
    if (VEC_BYTES > 32) /* Intel's minimum is no quicker in a wide vector than in two */
        return;
    slots->square_median_bytes = square_median_bytes;
    slots->square_median_floats = square_median_floats;
}
