/* A warp's filters, on texels from anywhere. Bytes are weighed in integers, two taps at a time. */
#pragma once

#include "gpu/kernels/texels.cuh"
#include "plan/shared/warp.h"

constexpr int FILTER = FORM.warp.filter;
constexpr int TAPS = pxf_warp_taps(FILTER);
/* Results need no clamp and meet no stage, so each lane is just its byte, in a float's low bits. */
constexpr bool GIVES_BITS =
    ON_BYTES && TAPS < 4 && STAGES == STAGES_BEFORE && format<TARGET>::DTYPE == PXF_U8;

/* The first tap, and the 32 bits of fraction past the one before the position. */
struct spot {
    int whole[2];
    uint32_t fraction[2];
};

PXF_INLINE pixel result_of(texel t)
{
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] = GIVES_BITS ? pxf_bits_to_float(t.word[0] >> 8 * c)
                    : ON_BYTES ? sample_in<PXF_U8>(t.word, c)
                               : pxf_bits_to_float(t.word[c % TEXEL_WORDS]);
    return v;
}

PXF_INLINE float fraction_of(spot at, int axis)
{
    return pxf_bits_to_float(at.fraction[axis] >> 9 | 0x3F800000U) - 1;
}

template <bool SIGNED>
PXF_INLINE void weigh_pair(const texel pair[2], uint32_t weights, uint32_t *sums)
{
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        uint32_t bytes = pick_bytes(pair[0].word[0], pair[1].word[0], c < 2 ? 0x5140 : 0x7362);
        sums[c] = !SIGNED ? dot_unsigned_half(bytes, c % 2, weights, sums[c])
                  : c % 2 ? dot_high(bytes, weights, sums[c])
                          : dot_low(bytes, weights, sums[c]);
    }
}

/* The four weights have 15 bits and add up to one. A sum is a float already: see small_to_float. */
PXF_INLINE pixel blend_bytes(const texel taps[TAPS][TAPS], spot at)
{
    uint32_t lower = at.fraction[PXF_Y] >> 17;
    uint32_t lower_pair = lower + high_product(lower, at.fraction[PXF_X]) * 0xFFFF;
    uint32_t both_pairs = 0x8000 + (at.fraction[PXF_X] >> 17) * 0xFFFF;
    uint32_t sums[] = {TWO_TO_23_BITS, TWO_TO_23_BITS, TWO_TO_23_BITS, TWO_TO_23_BITS};
    weigh_pair<false>(taps[0], both_pairs - lower_pair, sums);
    weigh_pair<false>(taps[TAPS - 1], lower_pair, sums);
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] =
            fmaf(pxf_bits_to_float(sums[c]), 0x1p-15F, (GIVES_BITS ? 12582912.0F : 0) - 256);
    return v;
}

PXF_INLINE pixel blend_floats(const texel taps[TAPS][TAPS], spot at)
{
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        float rows[2];
        FOR_UNROLLED (int r = 0; r < 2; r++)
            rows[r] = between(result_of(taps[r % TAPS][0]).lane[c],
                              result_of(taps[r % TAPS][TAPS - 1]).lane[c], fraction_of(at, PXF_X));
        v.lane[c] = between(rows[0], rows[1], fraction_of(at, PXF_Y));
    }
    return v;
}

/* Of bytes, the weights are rounded to 14 bits that add up to one. */
PXF_INLINE pixel weigh_cubic_row(const texel taps[4], const float weights[4])
{
    pixel v = {};
    if (!ON_BYTES) {
        FOR_UNROLLED (int k = 0; k < 4 * STEP_LANES; k++)
            v.lane[k / 4] = fmaf(result_of(taps[k % 4]).lane[k / 4], weights[k % 4], v.lane[k / 4]);
        return v;
    }
    uint32_t fixed[4];
    FOR_UNROLLED (int k = 0; k < 4; k++)
        fixed[k] = pxf_float_to_bits(fmaf(weights[k], 16384, 12582912.0F));
    fixed[1] = 16384 - fixed[0] - fixed[2] - fixed[3];
    constexpr uint32_t ZERO = TWO_TO_23_BITS + (1 << 20); /* a sum may be negative */
    uint32_t sums[] = {ZERO, ZERO, ZERO, ZERO};
    FOR_UNROLLED (int k = 0; k < 4; k += 2)
        weigh_pair<true>(taps + k, pick_bytes(fixed[k], fixed[k + 1], 0x5410), sums);
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] = fmaf(pxf_bits_to_float(sums[c]), 0x1p-14F, -576);
    return v;
}

template <class Reader> PXF_INLINE pixel interpolate_cubic(const Reader &reader, spot at)
{
    float columns[4];
    float rows[4];
    pxf_cubic_weights(FORM.warp.cubic, fraction_of(at, PXF_X), columns);
    pxf_cubic_weights(FORM.warp.cubic, fraction_of(at, PXF_Y), rows);
    pixel v = {};
    _Pragma("unroll Reader::UNROLLED") for (int r = 0; r < 4; r++)
    {
        texel taps[4];
        reader.read_row(r, taps);
        pixel row = weigh_cubic_row(taps, columns);
        float weight = r == 0 ? rows[0] : r == 1 ? rows[1] : r == 2 ? rows[2] : rows[3];
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            v.lane[c] = fmaf(row.lane[c], weight, v.lane[c]);
    }
    return v;
}

template <class Reader> PXF_INLINE pixel interpolate_lanczos(const Reader &reader, spot at)
{
    float weights[2][6];
    FOR_UNROLLED (int axis = 0; axis < 2; axis++)
        pxf_lanczos_weights(fraction_of(at, axis), weights[axis]);
    pixel v = {};
    _Pragma("unroll Reader::UNROLLED") for (int r = 0; r < TAPS; r++)
    {
        texel taps[TAPS];
        reader.read_row(r, taps);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            float row = 0;
            FOR_UNROLLED (int k = 0; k < TAPS; k++)
                row = fmaf(result_of(taps[k]).lane[c], weights[PXF_X][k], row);
            v.lane[c] = fmaf(row, weights[PXF_Y][0], v.lane[c]);
        }
        FOR_UNROLLED (int k = 1; k < TAPS; k++) /* an index that varies would leave the registers */
            weights[PXF_Y][k - 1] = weights[PXF_Y][k];
    }
    return v;
}

template <class Reader> PXF_INLINE pixel interpolate(const Reader &reader, spot at)
{
    if constexpr (TAPS == 6)
        return interpolate_lanczos(reader, at);
    if constexpr (TAPS == 4)
        return interpolate_cubic(reader, at);
    texel taps[TAPS][TAPS];
    FOR_UNROLLED (int r = 0; r < TAPS; r++)
        reader.read_row(r, taps[r]);
    return TAPS == 1  ? result_of(taps[0][0])
           : ON_BYTES ? blend_bytes(taps, at)
                      : blend_floats(taps, at);
}

struct box_reader {
    static constexpr int UNROLLED = PXF_MAX_WARP_TAPS;
    int first, pitch;

    PXF_METHOD void read_row(int r, texel *taps) const
    {
        FOR_UNROLLED (int k = 0; k < TAPS; k++)
            taps[k] = load_texel(first + r * pitch + k * TEXEL_BYTES);
    }
};

/* Neighbours of packed bytes take a few whole words, in place of a load for each sample. */
constexpr bool TAPS_IN_WORDS =
    MOVES_BYTES && format<SOURCE>::PACKED && STEP_LANES > 1 && TAPS > 1 && !FORM.before.padded;

PXF_INLINE void read_taps_in_words(const job &j, int x, int y, texel *taps)
{
    constexpr int WORDS = (TAPS * STEP_LANES + 3) / 4;
    const char *address =
        sample_address<SOURCE>(j.source, locate(j, PXF_X, x).at, locate(j, PXF_Y, y).at, 0);
    int skew = (int)((uint64_t)address % 4);
    uint32_t words[WORDS + 1];
    FOR_UNROLLED (int k = 0; k <= WORDS; k++)
        words[k] = 4 * k < skew + TAPS * STEP_LANES ? ((const uint32_t *)(address - skew))[k] : 0;
    FOR_UNROLLED (int k = 0; k < WORDS; k++)
        words[k] = shift_pair(words[k], words[k + 1], 8 * skew);
    FOR_UNROLLED (int k = 0; k < TAPS; k++)
        taps[k].word[0] = shift_pair(words[k * STEP_LANES / 4], words[k * STEP_LANES / 4 + 1],
                                     8 * (k * STEP_LANES % 4));
}

template <bool INSIDE> struct source_reader {
    static constexpr int UNROLLED = 1;
    const job &j;
    int x, y;

    PXF_METHOD void read_row(int r, texel *taps) const
    {
        if constexpr (INSIDE && TAPS_IN_WORDS) {
            read_taps_in_words(j, x, y + r, taps);
        } else {
            FOR_UNROLLED (int k = 0; k < TAPS; k++)
                taps[k] = INSIDE ? texel_inside(j, x + k, y + r) : texel_anywhere(j, x + k, y + r);
        }
    }
};

/* The spot counts from the box's corner. */
PXF_INLINE pixel sample_box(const texel_box &box, spot at)
{
    return interpolate(box_reader{texel_offset(box, at.whole[PXF_X], at.whole[PXF_Y]), box.pitch},
                       at);
}

/*
 * Whether taps that are all fill give just that. Otherwise a shortcut would show where tiles lie.
 */
PXF_INLINE bool sees_only_fill(const job &j, span columns, span rows)
{
    bool exact = true;
    FOR_UNROLLED (int c = 0; c < STEP_LANES && TAPS >= 4; c++)
        exact &= j.fill[c] == 0;
    return FORM.fill.column && exact &&
           !is_inside(j, columns.end - 1, rows.end - 1, 2 - length_of(columns),
                      2 - length_of(rows));
}

PXF_INLINE pixel sample_fill(const job &j)
{
    return result_of(texel_of(border_fill(j)));
}

PXF_INLINE spot from_corner(const texel_box &box, spot at)
{
    FOR_UNROLLED (int axis = 0; axis < 2; axis++)
        at.whole[axis] -= box.at[axis].begin;
    return at;
}

/* The spot counts from the corner of a box that is not empty. */
PXF_INLINE bool holds_taps(const texel_box &box, spot at)
{
    return ((uint32_t)at.whole[PXF_X] <= (uint32_t)(length_of(box.at[PXF_X]) - TAPS)) &
           ((uint32_t)at.whole[PXF_Y] <= (uint32_t)(length_of(box.at[PXF_Y]) - TAPS));
}

PXF_INLINE pixel sample_anywhere(const job &j, const texel_box &box, spot at)
{
    constexpr int SPARE =
        TAPS_IN_WORDS ? 2 : 0; /* pixels that whole words may reach beside the taps */
    int x = at.whole[PXF_X];
    int y = at.whole[PXF_Y];
    if (box.pitch && holds_taps(box, from_corner(box, at)))
        return sample_box(box, from_corner(box, at));
    if (TAPS > 1 && is_inside(j, x - SPARE, y, TAPS + 2 * SPARE, TAPS))
        return interpolate(source_reader<true>{j, x, y}, at);
    if (TAPS > 1 && sees_only_fill(j, {x, x + TAPS}, {y, y + TAPS}))
        return sample_fill(j);
    return interpolate(source_reader<false>{j, x, y}, at);
}
