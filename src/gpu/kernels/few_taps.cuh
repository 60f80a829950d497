/*
 * One column of the walk, filtered across, in either of two ways. A row's taps are asked for apart
 * from being added, so that they can be on their way meanwhile.
 */
#pragma once

#include "gpu/kernels/input.cuh"
#include "gpu/kernels/weights.cuh"

constexpr int TAPS = FORM.walk.taps;

/* From any source, through any stages. */
struct taps_by_pixel {
    static constexpr bool SHORTENS_WEIGHTS = false;
    static constexpr int ASKED_WORDS = TAPS * ASKED_PIXEL_WORDS;

    struct asked_taps {
        asked_pixel pixels[TAPS];
    };

    place places[TAPS];
    across_t weights[TAPS];

    PXF_METHOD void start(const job &j, int first, int count, const uint32_t bits[TAPS])
    {
        FOR_UNROLLED (int k = 0; k < TAPS; k++) {
            places[k] = FORM.walk.adjacent_taps ? place{locate(j, PXF_X, first).at, false, k}
                                                : locate(j, PXF_X, first + pxf_min(k, count - 1));
            weights[k] = from_bits<across_t>(bits[k]);
        }
    }

    PXF_METHOD place first_tap() const
    {
        return places[0];
    }

    PXF_METHOD asked_taps ask(const job &j, place row) const
    {
        asked_taps asked;
        FOR_UNROLLED (int k = 0; k < TAPS; k++)
            asked.pixels[k] = ask_for_pixel(j.source, places[k], row);
        return asked;
    }

    static PXF_METHOD bool needs_care(const job &, place)
    {
        return false;
    }
    PXF_METHOD asked_taps ask_with_care(const job &j, place row) const
    {
        return ask(j, row);
    }

    PXF_METHOD void add(const job &j, place row, const asked_taps &asked,
                        across_t sums[STEP_LANES]) const
    {
        FOR_UNROLLED (int k = 0; k < TAPS; k++) {
            if (!ON_BYTES && weights[k] == 0) /* a float that is no tap may be infinite */
                continue;
            pixel v = take_pixel(j, asked.pixels[k], places[k], row);
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                sums[c] = add_tap(sums[c],
                                  INTEGERS_ACROSS ? (across_t)float_to_small(v.lane[c])
                                                  : (across_t)v.lane[c],
                                  weights[k]);
        }
    }
};

template <int WORDS> struct some_words {
    uint32_t word[WORDS];
};

/* The aligned words around some bytes, with no other byte read. It is seldom called, and long. */
template <int WORDS, int BYTES> PXF_OUT_OF_LINE some_words<WORDS> words_within(uint64_t first)
{
    some_words<WORDS> found = {};
    const char *words = global_memory(first & ~3ULL);
    FOR_UNROLLED (int k = 0; k < 4 * WORDS; k++)
        if ((uint32_t)(k - (int)(first % 4)) < BYTES)
            found.word[k / 4] |= (uint32_t)(uint8_t)words[k] << k % 4 * 8;
    return found;
}

/* From bytes that lie side by side: a few whole words, and a dot product for each two taps. */
struct taps_in_words {
    typedef format<SOURCE> F;
    static constexpr int PAIRS = (TAPS + 1) / 2;
    static constexpr int BYTES = 2 * PAIRS * F::PIXEL_BYTES; /* in each plane */
    static constexpr int WORDS = (BYTES + 3) / 4;
    static constexpr int LOADS = (BYTES + 6) / 4;
    static constexpr int ASKED_WORDS = F::PLANES * LOADS;
    static constexpr bool SHORTENS_WEIGHTS = has_short_weights(TAPS);
    /* Longer weights are cut in two: their low bytes, and the rest. */
    static constexpr int DIGITS = SHORTENS_WEIGHTS || AS_OPENCV ? 1 : 2;

    struct asked_taps {
        uint32_t words[F::PLANES][LOADS];
    };

    uint32_t offset; /* of the taps in their row, in bytes */
    uint32_t weights[DIGITS][PAIRS];

    PXF_METHOD void start(const job &j, int first, int, const uint32_t bits[TAPS])
    {
        pxf_axis frame = j.geometry.before[PXF_X];
        offset = F::PIXEL_BYTES * coordinates_of(frame, {first, first + TAPS}).begin;
        FOR_UNROLLED (int k = 0; k < TAPS / 2; k++) {
            uint32_t left = bits[frame.step > 0 ? 2 * k : TAPS - 1 - 2 * k];
            uint32_t right = bits[frame.step > 0 ? 2 * k + 1 : TAPS - 2 - 2 * k];
            weights[0][k] = pick_bytes(left, right, DIGITS == 1 ? 0x5410 : 0x6521);
            if constexpr (DIGITS == 2)
                weights[1][k] = (left & 0xFF) | (right & 0xFF) << 16;
        }
    }

    PXF_METHOD place first_tap() const
    {
        return {(int)(offset / F::PIXEL_BYTES)};
    }

    PXF_METHOD uint64_t address(const job &j, place y, int plane) const
    {
        return (uint64_t)sample_address<SOURCE>(j.source, 0, y.at, plane) + offset;
    }

    PXF_METHOD asked_taps ask(const job &j, place y) const
    {
        asked_taps asked;
        FOR_UNROLLED (int p = 0; p < F::PLANES; p++) {
            const uint32_t *words = (const uint32_t *)kept((char *)(address(j, y, p) & ~3ULL));
            FOR_UNROLLED (int k = 0; k < LOADS; k++)
                asked.words[p][k] = words[k];
        }
        return asked;
    }

    /* Whole words reach beside their row, which is harmless only if other rows lie there. */
    static PXF_METHOD bool needs_care(const job &j, place y)
    {
        bool narrow = j.source.width * F::PIXEL_BYTES < 4 * LOADS - BYTES ||
                      j.source.width * F::PIXEL_BYTES < 3;
        return (uint32_t)(y.at - 1) >= (narrow ? 0U : (uint32_t)pxf_max(j.source.height - 2, 0));
    }

    PXF_METHOD asked_taps ask_with_care(const job &j, place y) const
    {
        asked_taps asked;
        FOR_UNROLLED (int p = 0; p < F::PLANES; p++) {
            some_words<LOADS> found = words_within<LOADS, BYTES>(address(j, y, p));
            FOR_UNROLLED (int k = 0; k < LOADS; k++)
                asked.words[p][k] = found.word[k];
        }
        return asked;
    }

    /*
     * Taps 2 k and 2 k + 1 of the lane `c` in the low half, and of the next lane in the high half.
     */
    static PXF_METHOD uint32_t pair_of(const uint32_t words[WORDS], int k, int c)
    {
        constexpr int STRIDE = F::PIXEL_BYTES;
        if (STRIDE == 1)
            return words[k / 2];
        int first = 2 * k * STRIDE;
        int low = first % 4 + c / 2 * 2;
        int high = pxf_min(low + 1, first % 4 + STRIDE - 1);
        return pick_bytes(words[first / 4], words[pxf_min(first / 4 + 1, WORDS - 1)],
                          low | (low + STRIDE) << 4 | high << 8 | (high + STRIDE) << 12);
    }

    PXF_METHOD void add(const job &j, place y, const asked_taps &asked,
                        across_t sums[STEP_LANES]) const
    {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            int p = F::PACKED ? 0 : c;
            uint32_t words[WORDS];
            FOR_UNROLLED (int k = 0; k < WORDS; k++)
                words[k] = shift_pair(asked.words[p][k], asked.words[p][pxf_min(k + 1, LOADS - 1)],
                                      8 * (uint32_t)address(j, y, p));
            int sum = 0;
            FOR_UNROLLED (int i = 0; i < DIGITS * PAIRS; i++) {
                int k = i % PAIRS;
                sum *= i == PAIRS ? 256 : 1;
                sum = (F::PIXEL_BYTES == 1 ? k : c) % 2
                          ? dot_high(pair_of(words, k, c), weights[i / PAIRS][k], sum)
                          : dot_low(pair_of(words, k, c), weights[i / PAIRS][k], sum);
            }
            sums[c] = (across_t)sum;
        }
    }
};
