/*
 * A part of the step's input in shared memory, borders included. Word `cell * STEP_LANES + lane`
 * of a row holds one channel of CELL_PIXELS neighbours: four bytes, or one float.
 */
#pragma once

#include "gpu/kernels/input.cuh"

constexpr int CELL_PIXELS = pxf_cell_pixels(FORM.arithmetic);
constexpr int TILE_RUN = PXF_RUN_CELLS * CELL_PIXELS;

struct tile {
    uint32_t *words;
    int row_words;
    int left; /* the position of its first column */
};

PXF_INLINE void put_in_tile(uint32_t *row, int column, const pixel &v)
{
    uint32_t *cell = row + (uint32_t)column / CELL_PIXELS * STEP_LANES;
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        if (ON_BYTES)
            ((uint8_t *)(cell + c))[column & 3] = (uint8_t)pxf_encode(PXF_U8, v.lane[c]);
        else
            cell[c] = pxf_float_to_bits(v.lane[c]);
    }
}

PXF_INLINE void read_raw_cells(const job &j, const raw_run<SOURCE, TILE_RUN> &run,
                               uint32_t cells[PXF_RUN_CELLS][STEP_LANES])
{

    FOR_UNROLLED (int k = 0; k < PXF_RUN_CELLS; k++) {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            cells[k][c] = format<SOURCE>::PACKED
                              ? gather_bytes(run.words[0], 4 * k * STEP_LANES + c, STEP_LANES)
                              : run.words[c][k];
    }
    if (j.geometry.before[PXF_X].step > 0)
        return;
    FOR_UNROLLED (int k = 0; k < PXF_RUN_CELLS / 2; k++) {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            uint32_t first = cells[k][c];
            cells[k][c] = pick_bytes(cells[PXF_RUN_CELLS - 1 - k][c], 0, 0x0123);
            cells[PXF_RUN_CELLS - 1 - k][c] = pick_bytes(first, 0, 0x0123);
        }
    }
}

PXF_INLINE void read_cells(const job &j, const raw_run<SOURCE, TILE_RUN> &run, int x, int y,
                           uint32_t cells[PXF_RUN_CELLS][STEP_LANES])
{
    if constexpr (RAW_BYTES) {
        read_raw_cells(j, run, cells);
    } else {
        pixel v[TILE_RUN];
        input_run<TILE_RUN>(j, run, x, y, v);
        FOR_UNROLLED (int k = 0; k < PXF_RUN_CELLS; k++) {
            const pixel *p = v + k * CELL_PIXELS;
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
                if constexpr (ON_BYTES)
                    cells[k][c] = encode_two_bytes(p[0].lane[c], p[1].lane[c],
                                                   encode_two_bytes(p[2].lane[c], p[3].lane[c], 0));
                else
                    cells[k][c] = pxf_float_to_bits(p->lane[c]);
            }
        }
    }
}

/*
 * The runs of a row that hold its `real` columns and can be read whole, by their index in the tile.
 */
PXF_INLINE span whole_runs(const job &j, const tile &t, span real, int source_row)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    if (!runs_can_start_at(coordinates_of(frame, {t.left, t.left + TILE_RUN}).begin))
        return {0, 0};
    span readable = positions_of(frame, columns_for_runs<TILE_RUN>(j.source, source_row));
    uint32_t begin = pxf_max(real.begin, readable.begin + TILE_RUN - 1) - t.left;
    uint32_t end = pxf_max(pxf_min(real.end + TILE_RUN - 1, readable.end) - t.left, 0);
    return {(int)(begin / TILE_RUN), (int)(end / TILE_RUN)};
}

/* The run at the source's (x, y) becomes number `index` of a row of the tile. */
PXF_INLINE void put_run_in_tile(const job &j, const raw_run<SOURCE, TILE_RUN> &run, int x, int y,
                                uint32_t *row, int index)
{
    constexpr int RUN_WORDS = PXF_RUN_CELLS * STEP_LANES;
    uint32_t cells[PXF_RUN_CELLS][STEP_LANES];
    read_cells(j, run, x, y, cells);
    FOR_UNROLLED (int k = 0; k < RUN_WORDS; k++)
        row[index * RUN_WORDS + k] = cells[k / STEP_LANES][k % STEP_LANES];
}

/* The real columns of one row, by THREADS threads. A run that reaches past them brings rubbish
 * along. */
template <int THREADS>
PXF_INLINE void load_tile_row(const job &j, const tile &t, uint32_t *row, span real, int y)
{
    int thread = lane_index() & (THREADS - 1);
    bool is_fill = is_border_fill(j, PXF_Y, y);
    place source_row =
        locate(j, PXF_Y, FORM.step == PXF_STEP_RESAMPLE ? y : fold_position(j, PXF_Y, y));
    span runs =
        is_fill || source_row.in_padding ? span{0, 0} : whole_runs(j, t, real, source_row.at);
    FOR_ROLLED (int index = runs.begin + thread; index < runs.end; index += THREADS) {
        int first = t.left + index * TILE_RUN;
        int x = coordinates_of(j.geometry.before[PXF_X], {first, first + TILE_RUN}).begin;
        put_run_in_tile(j, load_run<SOURCE, TILE_RUN>(j.source, x, source_row.at), x, source_row.at,
                        row, index);
    }
    span done = intersection(real, {t.left + runs.begin * TILE_RUN, t.left + runs.end * TILE_RUN});
    int skipped = pxf_max(length_of(done), 0);
    FOR_ROLLED (int left = real.begin + thread; left < real.end - skipped; left += THREADS) {
        int x = left < done.begin ? left : left + skipped;
        put_in_tile(row, x - t.left,
                    is_fill ? border_fill(j) : input_at(j, locate(j, PXF_X, x), source_row));
    }
}

/* For the whole block, which may read the tile when this returns. */
template <int WARPS> PXF_INLINE void load_tile(const job &j, const tile &t, span columns, span rows)
{
    constexpr int ROW_THREADS = 8; /* four rows to a warp keep its stores in different banks */
    span real = intersection(columns, real_positions(FORM.before, j.geometry.before[PXF_X]));
    if (length_of(real) <= 0)
        real = {columns.end, columns.end};
    FOR_ROLLED (int r = (uint32_t)thread_index() / ROW_THREADS;
                r < length_of(rows) && length_of(real) > 0; r += WARPS * WARP / ROW_THREADS)
        load_tile_row<ROW_THREADS>(j, t, t.words + r * t.row_words, real, rows.begin + r);
    sync_block();

    constexpr bool MAY_HAVE_BORDER = FORM.before.padded || FORM.step != PXF_STEP_RESAMPLE;
    int beside = length_of(columns) - length_of(real);
    if (!MAY_HAVE_BORDER || beside == 0)
        return;
    FOR_ROLLED (int i = thread_index(); i < beside * length_of(rows); i += WARPS * WARP) {
        int r = i / beside;
        int x = columns.begin + i - r * beside;
        x += x < real.begin ? 0 : length_of(real);
        put_in_tile(t.words + r * t.row_words, x - t.left, input_anywhere(j, x, rows.begin + r));
    }
    sync_block();
}
