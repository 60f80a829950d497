/*
 * How a block gathers its part of a tally. A gatherer takes bytes four pixels at a time, as a word
 * for each lane, and other samples a pixel at a time.
 */
#pragma once

#include "gpu/kernels/input.cuh"
#include "plan/shared/tally.h"

constexpr pxf_measure_rule RULE = FORM.measure.rule;
constexpr pxf_tally_kind TALLY = pxf_tally_for(RULE.kind);
constexpr bool OF_BYTES = RULE.dtype == PXF_U8;
constexpr int THREADS = PXF_MEASURE_WARPS * WARP;

/* Ranges and sums stay in registers until the tile is done. */
struct summer {
    static constexpr int QUANTITIES = TALLY == PXF_TALLY_SUM ? 1 : 2;
    static constexpr int BUSY_THREADS = WARP; /* of each warp */
    static constexpr bool RANGE = TALLY == PXF_TALLY_RANGE;
    typename either<OF_BYTES || RANGE, uint32_t, double>::type found[STEP_LANES][2];

    PXF_METHOD void start(const pxf_measure &, uint64_t *)
    {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            found[c][0] = RANGE ? ~0U : 0;
            found[c][1] = 0;
        }
    }

    /* The high byte of a half decides its order, so each byte is put there once. */
    template <int PIXELS> PXF_METHOD void add_bytes(const uint32_t *words)
    {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            uint32_t word = RANGE && PIXELS == 1 ? words[c] * 0x01010101U : words[c];
            if (RANGE) {
                found[c][0] = min_halves(min_halves(found[c][0], word), word << 8);
                found[c][1] = max_halves(max_halves(found[c][1], word), word << 8);
            } else {
                found[c][0] = dot_unsigned(word, 0x01010101U, found[c][0]);
                if (QUANTITIES == 2)
                    found[c][1] = dot_unsigned(word, word, found[c][1]);
            }
        }
    }

    PXF_METHOD void add_pixel(const pixel &v)
    {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            uint32_t key = pxf_key_of(v.lane[c]);
            double value = v.lane[c];
            if (RANGE) {
                found[c][0] = key < found[c][0] ? key : found[c][0];
                found[c][1] = key > found[c][1] ? key : found[c][1];
            } else {
                found[c][0] += value;
                found[c][1] = fma(value, value, (double)found[c][1]);
            }
        }
    }

    PXF_METHOD double part(int c, int quantity) const
    {
        if (!RANGE)
            return found[c][quantity];
        uint32_t key = found[c][quantity];
        if (OF_BYTES)
            key = pxf_key_of((
                float)((quantity ? max_halves(key, key << 16) : min_halves(key, key << 16)) >> 24));
        return quantity ? key : ~key;
    }

    static PXF_METHOD double join(const double *parts, int count, int stride)
    {
        double all = parts[0];
        FOR_UNROLLED (int k = 1; k < count; k++)
            all = RANGE ? fmax(all, parts[k * stride]) : all + parts[k * stride];
        return all;
    }

    /* A warp for each quantity of each lane joins the threads' parts, always in one order. */
    PXF_METHOD void finish(const pxf_measure &m, uint64_t *tallies) const
    {
        double *parts = (double *)shared_memory();
        FOR_UNROLLED (int k = 0; k < STEP_LANES * QUANTITIES; k++)
            parts[k * THREADS + thread_index()] = part(k / QUANTITIES, k % QUANTITIES);
        sync_block();
        if (warp_index() >= STEP_LANES * QUANTITIES)
            return;
        parts += warp_index() * THREADS + lane_index();
        *parts = join(parts, PXF_MEASURE_WARPS, WARP);
        sync_warp();
        if (lane_index() < 4)
            *parts = join(parts, WARP / 4, 4);
        sync_warp();
        if (lane_index() == 0)
            pxf_tally_part(RULE, tallies + warp_index() / QUANTITIES * pxf_tally_words(&m),
                           warp_index() % QUANTITIES, join(parts, 4, 1));
    }
};

/*
 * Counts are in shared memory, where a bin has a row of up to 32 counters, one in each bank. They
 * belong to the lanes in turn, and the threads of a warp take the lanes in different orders, so no
 * two ever meet in a bank, whatever the pixels are. Bytes are counted by level, and binned later.
 */
struct counter {
    static constexpr int LANES = STEP_LANES;
    static constexpr bool IN_SHARED = !FORM.measure.many_bins;
    static constexpr int BUSY_THREADS = IN_SHARED ? WARP - WARP % LANES : WARP;
    pxf_measure measure;
    uint64_t *tallies;
    int row_size, groups; /* a group has a counter for each lane */
    uint32_t *columns[LANES];

    static PXF_METHOD int lane_at(int turn)
    {
        return (lane_index() + turn) % LANES;
    }

    PXF_METHOD void start(const pxf_measure &m, uint64_t *own_tallies)
    {
        measure = m;
        tallies = own_tallies;
        if (!IN_SHARED)
            return;
        for (row_size = WARP; !OF_BYTES && m.bins * row_size > PXF_SHARED_COUNTERS;)
            row_size /= 2;
        groups = row_size / LANES;
        FOR_UNROLLED (int turn = 0; turn < LANES; turn++)
            columns[turn] =
                (uint32_t *)shared_memory() + lane_index() / LANES % groups * LANES + lane_at(turn);
        const uint32_t zeros[4] = {};
        FOR_UNROLLED (int i = 0; i < PXF_SHARED_COUNTERS; i += 4 * THREADS)
            store_chunk<4>(shared_memory() + 4 * (i + 4 * thread_index()), zeros);
        sync_block();
    }

    /* Puts the value of lane_at(turn) at `turn`. */
    static PXF_METHOD void take_turns(uint32_t values[LANES])
    {
        FOR_UNROLLED (int bit = 1; bit < LANES; bit *= 2) {
            uint32_t from[LANES];
            FOR_UNROLLED (int k = 0; k < LANES; k++)
                from[k] = values[k];
            FOR_UNROLLED (int k = 0; k < LANES; k++)
                values[k] = lane_at(0) & bit ? from[(k + bit) % LANES] : from[k];
        }
    }

    template <int PIXELS> PXF_METHOD void add_bytes(uint32_t *words) const
    {
        take_turns(words);
        FOR_UNROLLED (int k = 0; k < LANES * PIXELS; k++)
            add_atomically(columns[k / PIXELS] +
                               WARP * pick_bytes(words[k / PIXELS], 0, 0x4440 + k % PIXELS),
                           1);
    }

    PXF_METHOD void add_pixel(const pixel &v) const
    {
        uint32_t bins[LANES];
        FOR_UNROLLED (int c = 0; c < LANES; c++)
            bins[c] = pxf_bin_of(&measure, v.lane[c]);
        if (IN_SHARED)
            take_turns(bins);
        FOR_UNROLLED (int k = 0; k < LANES; k++) {
            if (bins[k] < measure.bins && IN_SHARED)
                add_atomically(columns[k] + row_size * bins[k], 1);
            else if (bins[k] < measure.bins)
                pxf_tally_add(tallies + k * pxf_tally_words(&measure) + bins[k], 1);
        }
    }

    /* Each thread starts at its own columns here too. */
    PXF_METHOD void finish_row(int row) const
    {
        const uint32_t *counters = (const uint32_t *)shared_memory() + row * row_size;
        uint32_t totals[LANES] = {};
        int group = lane_index() / LANES % groups;
        FOR_IN_FOURS (int i = 0; i < groups; i++, group = group + 1 < groups ? group + 1 : 0) {
            FOR_UNROLLED (int turn = 0; turn < LANES; turn++)
                totals[turn] += counters[group * LANES + lane_at(turn)];
        }
        int bin = OF_BYTES ? pxf_bin_of(&measure, (float)row) : row;
        FOR_UNROLLED (int c = 0; c < LANES; c++) {
            uint32_t total = 0;
            FOR_UNROLLED (int turn = 0; turn < LANES; turn++)
                total = lane_at(turn) == c ? totals[turn] : total;
            if (total && bin < measure.bins)
                pxf_tally_add(tallies + c * pxf_tally_words(&measure) + bin, total);
        }
    }

    PXF_METHOD void finish(const pxf_measure &, uint64_t *) const
    {
        if (!IN_SHARED)
            return;
        sync_block();
        FOR_ROLLED (int row = thread_index(); row < (OF_BYTES ? PXF_LEVELS : measure.bins);
                    row += THREADS)
            finish_row(row);
    }
};

typedef either<TALLY == PXF_TALLY_COUNTS, counter, summer>::type gatherer;
