/* From vectors of sums to results in their order. */
#ifndef PXF_CPU_VECTOR_FINISH_H
#define PXF_CPU_VECTOR_FINISH_H

#include "cpu/vector/vocabulary.h"

/* How many vectors' windows are interleaved in the sums, by the unpacking that led to them. */
typedef enum sum_order {
    IN_ORDER = 1,
    FROM_WORDS = 2,
    FROM_BYTES = 4
} sum_order;

typedef struct finisher {
    pxf_finish_kind kind;
    lane scale;
    vec bias, shift;
} finisher;

PXF_INLINE finisher finisher_of(pxf_finish finish)
{
    return (finisher){finish.kind, lane_splat(finish.scale), v_splat32(finish.bias),
                      v_splat32(finish.shift)};
}

PXF_INLINE vec bytes_in_order(const vec v[4], sum_order order)
{
    vec bytes = pack_bytes(v);
    return order == FROM_BYTES   ? bytes
           : order == FROM_WORDS ? v_order_pack(bytes)
                                 : v_order_double_pack(bytes);
}

PXF_INLINE void put_in_order(vec v[4], sum_order order)
{
    if (order == FROM_BYTES) {
        v_zip_windows4(v);
    } else if (order == FROM_WORDS) {
        v_zip_windows2(v);
        v_zip_windows2(v + 2);
    }
}

/* Turns four vectors of sums into as many of results as a result has bytes, in order. */
PXF_INLINE void finish_sums(vec v[4], bool floats, sum_order order, pxf_finish_kind kind,
                            const finisher *f)
{
    foreach(k, 4)
    {
        if (kind >= PXF_SHIFT_TO_WORD) {
            v[k] = v_shr_i32(v_add32(v[k], f->bias), f->shift);
            continue;
        }
        lane scaled = lane_mul(floats ? lane_of_bits(v[k]) : lane_of_i32(v[k]), f->scale);
        v[k] = kind == PXF_SCALE_TO_FLOAT ? v_bits(scaled)
               : floats                   ? round_for_pack(scaled)
                                          : v_round(scaled);
    }
    if (kind == PXF_SHIFT_TO_WORD) {
        v[0] = v_pack_i16(v[0], v[1]);
        v[1] = v_pack_i16(v[2], v[3]);
        if (order == FROM_BYTES)
            v_zip_windows2(v);
        if (order == IN_ORDER)
            v[0] = v_order_pack(v[0]), v[1] = v_order_pack(v[1]);
    } else if (kind != PXF_SCALE_TO_FLOAT) {
        v[0] = bytes_in_order(v, order);
    } else {
        put_in_order(v, order);
    }
}

PXF_INLINE vec splat_term(const pxf_term *term)
{
    int32_t bits;
    memcpy(&bits, term, sizeof bits);
    return v_splat32(bits);
}

/* Two vectors of words, less the bias and times the scale. */
PXF_INLINE void store_scaled_words(uint8_t *out, size_t i, size_t n, const vec words[2],
                                   sum_order order, pxf_finish finish)
{
    /* Under the exponent of 2^23, a word is that float's last digits. */
    vec exponent = v_splat16(0x4B00);
    lane offset = lane_splat(0x1p23F + (float)finish.bias);
    vec v[4];
    foreach(k, 4)
    {
        vec bits =
            k % 2 ? v_zip_high16(words[k / 2], exponent) : v_zip_low16(words[k / 2], exponent);
        lane scaled = lane_mul(lane_sub(lane_of_bits(bits), offset), lane_splat(finish.scale));
        v[k] = finish.kind == PXF_SCALE_TO_BYTE ? v_round(scaled) : v_bits(scaled);
    }
    if (finish.kind == PXF_SCALE_TO_BYTE) {
        v_store_part(out + i, bytes_in_order(v, order), n);
        return;
    }
    put_in_order(v, order);
    foreach(k, 4) store_nth(out + 4 * i, 4 * n, k, v[k]);
}

#endif
