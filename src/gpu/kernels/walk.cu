/*
 * A resize with a few taps. Each thread keeps some columns and walks down the output, with the
 * last rows that it filtered across in registers, so no source row is read or filtered twice.
 */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/weights.cuh"

constexpr int WARPS = PXF_WALK_WARPS;
constexpr int TAPS = FORM.walk_taps;
constexpr int COLUMNS = pxf_walk_columns(TAPS);
constexpr int WIDTH = COLUMNS * WARP;

/* A column's weights start at weights[0]; a row's end at weights[TAPS - 1]. The rest are 0. */
struct alignas(16) walk_taps {
    int first, count;
    uint32_t weights[TAPS];
};

static_assert(sizeof(walk_taps) == pxf_walk_taps_bytes(TAPS), "the host sizes shared memory");

PXF_INLINE void find_taps(const job &j, int axis, int coordinate, walk_taps &found)
{
    pxf_scale scale = scale_of(j, axis);
    if constexpr (AS_OPENCV) {
        pxf_opencv_taps taps = pxf_opencv_taps_at(FORM.resample, scale, axis, coordinate);
        found.first = taps.index[0];
        found.count = taps.weight[1] ? taps.index[1] - taps.index[0] + 1 : 1;
        FOR_UNROLLED (int k = 0; k < TAPS; k++)
            found.weights[k] = (uint32_t)taps.weight[k];
    } else {
        pxf_taps taps = pxf_taps_at(FORM.resample, scale, coordinate);
        found.first = taps.first;
        found.count = taps.count;
        pxf_weight weights[TAPS];
        pxf_weight sum = 0;
        FOR_UNROLLED (int slot = 0; slot < TAPS; slot++) {
            int k = axis == PXF_X ? slot : slot - (TAPS - taps.count);
            weights[slot] =
                k >= 0 && k < taps.count ? pxf_tap_weight(FORM.resample, scale, taps, k) : 0;
            sum += weights[slot];
        }
        FOR_UNROLLED (int slot = 0; slot < TAPS; slot++)
            found.weights[slot] = weight_bits(axis == PXF_X, weights[slot] / sum);
    }
}

struct column {
    int coordinate; /* in the result */
    place taps[TAPS];
    across_t weights[TAPS];
    down_t rows[TAPS][STEP_LANES]; /* filtered across; the newest is last */
};

PXF_INLINE void start_column(const job &j, const walk_taps &taps, column &c)
{
    FOR_UNROLLED (int k = 0; k < TAPS; k++) {
        c.taps[k] = locate(j, PXF_X, taps.first + pxf_min(k, taps.count - 1));
        c.weights[k] = from_bits<across_t>(taps.weights[k]);
    }
}

PXF_INLINE void add_row(const job &j, place row, column &c)
{
    across_t sums[STEP_LANES] = {};
    FOR_UNROLLED (int k = 0; k < TAPS; k++) {
        if constexpr (INTEGERS_ACROSS) {
            int bytes[PXF_MAX_LANES];
            input_bytes_at(j, c.taps[k], row, bytes);
            FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++)
                sums[lane] = add_tap(sums[lane], bytes[lane], c.weights[k]);
        } else {
            pixel v = input_at(j, c.taps[k], row);
            FOR_UNROLLED (int lane = 0; lane < STEP_LANES;
                          lane++) /* an unused tap may be infinite */
                sums[lane] = TAPS == 1           ? v.lane[lane]
                             : c.weights[k] != 0 ? add_tap(sums[lane], v.lane[lane], c.weights[k])
                                                 : sums[lane];
        }
    }
    FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++) {
        FOR_UNROLLED (int k = 0; k < TAPS - 1; k++)
            c.rows[k][lane] = c.rows[k + 1][lane];
        c.rows[TAPS - 1][lane] = finish_across(sums[lane]);
    }
}

PXF_INLINE float filter_down(const column &c, int lane, const walk_taps &taps)
{
    if constexpr (TAPS == 1) {
        return c.rows[0][lane];
    } else if constexpr (AS_OPENCV) {
        int weights[2] = {(int)taps.weights[0], (int)taps.weights[1]};
        return small_to_float(pxf_opencv_byte(taps.count == 1 ? c.rows[1][lane] : c.rows[0][lane],
                                              c.rows[1][lane], weights));
    } else {
        down_t sum = 0;
        FOR_UNROLLED (int k = 0; k < TAPS; k++)
            if (ON_BYTES || k >= TAPS - taps.count)
                sum = add_tap(sum, c.rows[k][lane], from_bits<down_t>(taps.weights[k]));
        return finish_down(sum);
    }
}

/* A thread needs one row at a time, so it would otherwise wait for memory at each. */
PXF_INLINE void prefetch_rows(const job &j, const walk_taps &left, const walk_taps &right,
                              const walk_taps &row, int rows_before)
{
    constexpr int SPARSE = 64 / format<SOURCE>::PIXEL_BYTES * WIDTH; /* most lines hold no tap */
    pxf_axis frame = j.geometry.before[PXF_X];
    span positions = {pxf_min(left.first, right.first),
                      pxf_max(left.first + left.count, right.first + right.count)};
    positions = intersection(positions, real_positions(FORM.before, frame));
    FOR_ROLLED (int y = pxf_max(row.first, rows_before); y < row.first + row.count; y++) {
        place source_row = locate(j, PXF_Y, y);
        if (length_of(positions) > 0 && length_of(positions) < SPARSE && !source_row.in_padding)
            prefetch_row(j, coordinates_of(frame, positions), source_row.at, 0, 1);
    }
}

KERNEL(WARPS *WARP, 0)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
    span tile[2];
    if (!find_real_tile<WARPS>(j, WIDTH, l.header.tile_rows, tile))
        return;
    const pxf_axis *frame = j.geometry.after;
    span rows = coordinates_of(frame[PXF_Y], tile[PXF_Y]);
    int width = length_of(tile[PXF_X]);
    walk_taps *column_taps = (walk_taps *)row_buffer_at<WIDTH>(WARPS).memory;
    walk_taps *row_taps = column_taps + WIDTH;
    if (thread_index() < width)
        find_taps(j, PXF_X, pxf_axis_coordinate(frame[PXF_X], tile[PXF_X].begin + thread_index()),
                  column_taps[thread_index()]);
    if (thread_index() < length_of(rows))
        find_taps(j, PXF_Y, rows.begin + thread_index(), row_taps[thread_index()]);
    sync_block();

    column columns[COLUMNS] = {};
    FOR_UNROLLED (int k = 0; k < COLUMNS; k++) {
        int index = pxf_min(lane_index() + k * WARP, width - 1);
        columns[k].coordinate = pxf_axis_coordinate(frame[PXF_X], tile[PXF_X].begin + index);
        start_column(j, column_taps[index], columns[k]);
    }
    int share = pxf_ceil_div(length_of(rows), WARPS);
    span mine = {warp_index() * share, pxf_min((warp_index() + 1) * share, length_of(rows))};
#ifndef NO_PREFETCH
    int ahead = mine.begin + lane_index();
    if (ahead < mine.end)
        prefetch_rows(j, column_taps[0], column_taps[width - 1], row_taps[ahead],
                      ahead ? row_taps[ahead - 1].first + row_taps[ahead - 1].count : 0);
#endif

    int next_row = 0;
    FOR_ROLLED (int i = mine.begin; i < mine.end; i++) {
        walk_taps taps = row_taps[i];
        FOR_ROLLED (next_row = pxf_max(next_row, taps.first); next_row < taps.first + taps.count;
                    next_row++) {
            place row = locate(j, PXF_Y, next_row);
            FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
                add_row(j, row, columns[k]);
        }
        pixel v[COLUMNS] = {};
        FOR_UNROLLED (int k = 0; k < COLUMNS; k++) {
            FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++)
                v[k].lane[lane] = filter_down(columns[k], lane, taps);
            v[k] = finish_pixel(j, columns[k].coordinate, rows.begin + i, v[k]);
        }
        store_columns<COLUMNS>(j, tile[PXF_X], position_of(j, PXF_Y, rows.begin + i), v);
    }
}
