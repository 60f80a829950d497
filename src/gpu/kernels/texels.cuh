/*
 * A box of a warp's input in shared memory, with its stages and its border applied, so that a tap
 * is one load and no test. At most angles a warp of threads would touch a cache line for each tap.
 */
#pragma once

#include "gpu/kernels/input.cuh"

constexpr int THREADS = PXF_WARP_WARPS * WARP;
constexpr int TEXEL_BYTES = pxf_texel_bytes(FORM.arithmetic, STEP_LANES);
constexpr int TEXEL_WORDS = (TEXEL_BYTES + 3) / 4;
constexpr int SIDE = pxf_warp_tile_side(TEXEL_BYTES, FORM.target);
constexpr int TEXELS_OFFSET = pxf_texels_offset(FORM.target, SIDE);
/* The source's bytes become texels without being floats on the way. */
constexpr bool MOVES_BYTES = RAW_BYTES && !FORM.before.flipped;
constexpr int RUN = MOVES_BYTES ? pxf_texel_run(TEXEL_BYTES) : 4;
constexpr int RUN_WORDS = RUN * TEXEL_BYTES / 4;
constexpr int SOURCE_WORDS = raw_run<SOURCE, RUN>::PLANES * raw_run<SOURCE, RUN>::WORDS;

/* Of bytes, those above the lanes may hold anything. */
typedef struct alignas(4 * granule_of(TEXEL_WORDS)) {
    uint32_t word[TEXEL_WORDS];
} texel;

struct texel_box {
    span at[2];
    int pitch; /* in bytes */
};

PXF_INLINE char *texels()
{
    return shared_memory() + TEXELS_OFFSET;
}

/* Counting from the box's corner. */
PXF_INLINE int texel_offset(const texel_box &box, int x, int y)
{
    return y * box.pitch + x * TEXEL_BYTES;
}

PXF_INLINE int offset_of_position(const texel_box &box, int x, int y)
{
    return texel_offset(box, x - box.at[PXF_X].begin, y - box.at[PXF_Y].begin);
}

PXF_INLINE texel load_texel(int offset)
{
    return TEXEL_BYTES == 1 ? texel{{(uint8_t)texels()[offset]}}
                            : *(const texel *)(texels() + offset);
}

PXF_INLINE void store_texel(int offset, texel t)
{
    if (TEXEL_BYTES == 1)
        texels()[offset] = (char)t.word[0];
    else
        *(texel *)(texels() + offset) = t;
}

PXF_INLINE texel texel_of(const pixel &v)
{
    texel t;
    FOR_UNROLLED (int k = 0; k < TEXEL_WORDS; k++)
        t.word[k] = pxf_float_to_bits(v.lane[k]);
    if (ON_BYTES)
        t.word[0] = encode_two_bytes(
            v.lane[0], v.lane[1], STEP_LANES > 2 ? encode_two_bytes(v.lane[2], v.lane[3], 0) : 0);
    return t;
}

PXF_INLINE texel texel_inside(const job &j, int x, int y)
{
    if (!RAW_BYTES)
        return texel_of(input_inside(j, x, y));
    texel t = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        t.word[0] |= load_bits<SOURCE>(j.source, locate(j, PXF_X, x).at, locate(j, PXF_Y, y).at, c)
                     << 8 * c;
    return t;
}

PXF_INLINE texel texel_anywhere(const job &j, int x, int y)
{
    if (is_border_fill(j, PXF_X, x) || is_border_fill(j, PXF_Y, y))
        return texel_of(border_fill(j));
    return texel_inside(j, fold_position(j, PXF_X, x), fold_position(j, PXF_Y, y));
}

/* Word `k` of a run of texels, from the source's bytes. */
PXF_INLINE uint32_t moved_word(const raw_run<SOURCE, RUN> &run, int k)
{
    if (STEP_LANES == 1)
        return run.words[0][k];
    if (format<SOURCE>::PACKED) {
        int word = k * STEP_LANES / 4;
        return shift_pair(run.words[0][word], run.words[0][pxf_min(word + 1, run.WORDS - 1)],
                          8 * (k * STEP_LANES % 4));
    }
    uint32_t pairs[2];
    FOR_UNROLLED (int p = 0; p < 4; p += 2)
        pairs[p / 2] = pick_bytes(run.words[pxf_min(p, run.PLANES - 1)][0],
                                  run.words[pxf_min(p + 1, run.PLANES - 1)][0], 0x40 + 0x11 * k);
    return pick_bytes(pairs[0], pairs[1], 0x5410);
}

/* The run at the source's (x, y). */
PXF_INLINE void store_texel_run(int offset, const job &j, const raw_run<SOURCE, RUN> &run, int x,
                                int y, bool wanted)
{
    uint32_t words[RUN_WORDS];
    if constexpr (MOVES_BYTES) {
        FOR_UNROLLED (int k = 0; k < RUN_WORDS; k++)
            words[k] = moved_word(run, k);
    } else {
        pixel v[RUN];
        input_run<RUN>(j, run, x, y, v);
        FOR_UNROLLED (int k = 0; k < RUN_WORDS; k++)
            words[k] = texel_of(v[k / TEXEL_WORDS]).word[k % TEXEL_WORDS];
        if (TEXEL_BYTES == 1)
            words[0] = encode_two_bytes(v[0].lane[0], v[1].lane[0],
                                        encode_two_bytes(v[2].lane[0], v[3].lane[0], 0));
    }
    FOR_UNROLLED (int k = 0; k < RUN_WORDS; k += granule_of(RUN_WORDS))
        if (wanted)
            store_chunk<granule_of(RUN_WORDS)>(texels() + offset + 4 * k, words + k);
}

/* The block's threads, laid over a grid so that each keeps its column while it goes down. */
struct team {
    int column, row, columns, rows;
};

/* For numbers as small as these, a float divides exactly. */
PXF_INLINE team team_for(int columns)
{
    int across = pxf_min(columns, THREADS);
    float share = rough_reciprocal((float)across);
    int row = (int)(((float)thread_index() + 0.5F) * share);
    int rows = (int)((THREADS + 0.5F) * share);
    return {row < rows ? thread_index() - row * across : columns, row, across, rows};
}

PXF_INLINE void copy_runs(const job &j, const texel_box &box, span columns, span rows)
{
    constexpr int DEPTH = SUBSAMPLED || SOURCE_WORDS > 8 ? 1 : SOURCE_WORDS > 4 ? 2 : 4;
    const pxf_axis *frame = j.geometry.before;
    team t = team_for((int)((uint32_t)length_of(columns) / RUN));
    int left = columns.begin + t.column * RUN;
    if (left >= columns.end)
        return;
    int x = coordinates_of(frame[PXF_X], {left, left + RUN}).begin;
    int y = pxf_axis_coordinate(frame[PXF_Y], rows.begin);
    int offset = offset_of_position(box, left, rows.begin);
    /* Past the end a thread loads the last row again, which is quicker than a branch. */
    FOR_ROLLED (int top = t.row; top < length_of(rows); top += DEPTH * t.rows) {
        asked_run<SOURCE, RUN> asked[DEPTH];
        int row[DEPTH];
        FOR_UNROLLED (int k = 0; k < DEPTH; k++) {
            row[k] = pxf_min(top + k * t.rows, length_of(rows) - 1);
            ask_for_run(j.source, x, y + row[k] * frame[PXF_Y].step, asked[k]);
        }
        FOR_UNROLLED (int k = 0; k < DEPTH; k++)
            store_texel_run(offset + row[k] * box.pitch, j, take_run(asked[k]), x,
                            y + row[k] * frame[PXF_Y].step, top + k * t.rows < length_of(rows));
    }
}

PXF_INLINE void copy_texels(const job &j, const texel_box &box, span columns, span rows)
{
    if (length_of(columns) <= 0 || length_of(rows) <= 0)
        return;
    team t = team_for(length_of(columns));
    FOR_ROLLED (int x = columns.begin + t.column; x < columns.end; x += t.columns) {
        FOR_ROLLED (int y = rows.begin + t.row; y < rows.end; y += t.rows)
            store_texel(offset_of_position(box, x, y), texel_anywhere(j, x, y));
    }
}

PXF_INLINE void fill_box(const job &j, const texel_box &box)
{
    constexpr int WORDS = TEXEL_WORDS == 3 ? 12 : 4;
    texel fill = texel_of(border_fill(j));
    uint32_t words[WORDS];
    FOR_UNROLLED (int k = 0; k < WORDS; k++)
        words[k] = TEXEL_BYTES == 1 ? fill.word[0] * 0x01010101 : fill.word[k % TEXEL_WORDS];
    FOR_ROLLED (int at = 4 * WORDS * thread_index(); at < box.pitch * length_of(box.at[PXF_Y]);
                at += 4 * WORDS * THREADS) {
        FOR_UNROLLED (int k = 0; k < WORDS; k += 4)
            store_chunk<4>(texels() + at + 4 * k, words + k);
    }
}

/* Widens some taps to runs that are aligned in the source. The box is empty if it would not fit. */
PXF_INLINE texel_box box_around(const launch &l, const job &j, const span taps[2])
{
    constexpr int UNIT = pxf_texel_run(TEXEL_BYTES);
    pxf_axis frame = j.geometry.before[PXF_X];
    int phase = frame.step > 0 ? frame.start : -frame.start - 1;
    int left = taps[PXF_X].begin - ((taps[PXF_X].begin + phase) & (RUN - 1));
    int width = (taps[PXF_X].end - left + UNIT - 1) & -UNIT;
    int pitch = width | UNIT; /* so that a column's texels are in different banks */
    bool fits = width > 0 && width <= THREADS * RUN && length_of(taps[PXF_Y]) > 0 &&
                (int64_t)pitch * length_of(taps[PXF_Y]) <=
                    (uint32_t)(l.header.shared_bytes - TEXELS_OFFSET) / TEXEL_BYTES;
    return fits ? texel_box{{{left, left + width}, taps[PXF_Y]}, pitch * TEXEL_BYTES} : texel_box{};
}

/* The box's columns that make whole runs of real pixels, with room for their wide loads. */
PXF_INLINE span columns_in_runs(const job &j, span columns, span rows)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    span edges = coordinates_of(j.geometry.before[PXF_Y], rows);
    span safe = intersection(columns_for_runs<RUN>(j.source, edges.begin),
                             columns_for_runs<RUN>(j.source, edges.end - 1));
    span real = intersection(intersection(columns, positions_of(frame, safe)),
                             real_positions(FORM.before, frame));
    return {real.begin + ((columns.begin - real.begin) & (RUN - 1)),
            real.end - ((real.end - columns.begin) & (RUN - 1))};
}

/* For the whole block. */
PXF_INLINE void copy_box(const job &j, const texel_box &box)
{
    const pxf_axis *frame = j.geometry.before;
    span columns = box.at[PXF_X];
    span rows = box.at[PXF_Y];
    if (FORM.fill.column &&
        !is_inside(j, columns.begin, rows.begin, length_of(columns), length_of(rows))) {
        fill_box(j, box);
        sync_block();
        columns = intersection(columns, {0, frame[PXF_X].size});
        rows = intersection(rows, {0, frame[PXF_Y].size});
    }
    span middle = intersection(rows, real_positions(FORM.before, frame[PXF_Y]));
    span runs = columns_in_runs(j, box.at[PXF_X], middle);
    if (format<SOURCE>::STRIDED || length_of(runs) <= 0 || length_of(middle) <= 0)
        runs = {}, middle = {rows.begin, rows.begin};
    else
        copy_runs(j, box, runs, middle);
    /* What is left lies above, below, and on either side. */
    bool covered = length_of(runs) == length_of(columns) && length_of(middle) == length_of(rows);
    FOR_ROLLED (int side = 0; side < 4 && !covered; side++)
        copy_texels(j, box,
                    side < 2    ? columns
                    : side == 2 ? span{columns.begin, runs.begin}
                                : span{runs.end, columns.end},
                    side == 0   ? span{rows.begin, middle.begin}
                    : side == 1 ? span{middle.end, rows.end}
                                : middle);
    sync_block();
}
