/*
 * A resize with a few taps. Each thread keeps some columns and walks down the output, with the
 * last rows that it filtered across in registers, so no source row is read or filtered twice.
 */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/weights.cuh"

constexpr int WARPS = PXF_WALK_WARPS;
constexpr int TAPS = FORM.walk.taps;
constexpr int COLUMNS = FORM.run;
constexpr int WIDTH = COLUMNS * WARP;

/* A column's weights are for the samples from `first` on; a row's end at weights[TAPS - 1]. */
struct alignas(16) walk_taps {
    int first, count;
    uint32_t weights[TAPS];
};

static_assert(sizeof(walk_taps) == pxf_walk_taps_bytes(TAPS), "the host sizes shared memory");

/* How far a column's taps must start early, for all of them to lie in the source's row. */
PXF_INLINE int lead_of(const job &j, int first)
{
    return FORM.walk.adjacent_taps ? pxf_max(locate(j, PXF_X, first).at + TAPS - j.source.width, 0)
                                   : 0;
}

PXF_INLINE void find_opencv_taps(const job &j, int axis, int coordinate, walk_taps &found)
{
    pxf_opencv_taps taps = pxf_opencv_taps_at(FORM.resample, scale_of(j, axis), axis, coordinate);
    int lead = axis == PXF_X ? lead_of(j, taps.index[0]) : 0;
    found.first = taps.index[0] - lead;
    found.count = (taps.weight[1] ? taps.index[1] - taps.index[0] + 1 : 1) + lead;
    FOR_UNROLLED (int k = 0; k < 2 && k < TAPS; k++)
        found.weights[k] = (uint32_t)(k == lead ? taps.weight[0] : taps.weight[1]);
}

/* `found` is in shared memory, which can be indexed by a loop that is not unrolled. */
PXF_INLINE void find_taps(const job &j, int axis, int coordinate, walk_taps &found)
{
    if (AS_OPENCV) {
        find_opencv_taps(j, axis, coordinate, found);
        return;
    }
    pxf_scale scale = scale_of(j, axis);
    pxf_taps taps = pxf_taps_at(FORM.resample, scale, coordinate);
    int lead = axis == PXF_X ? lead_of(j, taps.first) : TAPS - taps.count;
    found = {taps.first - (axis == PXF_X ? lead : 0), taps.count + (axis == PXF_X ? lead : 0), {}};
    pxf_weight sum = 0;
    FOR_ROLLED (int k = 0; k < taps.count; k++) {
        pxf_weight weight = pxf_tap_weight(FORM.resample, scale, taps, k);
        found.weights[lead + k] = pxf_float_to_bits((float)weight);
        sum += weight;
    }
    FOR_ROLLED (int k = 0; k < taps.count; k++) {
        uint32_t &bits = found.weights[lead + k];
        pxf_weight weight =
            AS_PILLOW ? pxf_tap_weight(FORM.resample, scale, taps, k) : pxf_bits_to_float(bits);
        bits = weight_bits(axis == PXF_X, weight / sum);
    }
}

constexpr int ROW_SAMPLES = COLUMNS * TAPS * STEP_LANES;
/*
 * A row's samples can be on their way while the row before is worked on. That is worth their
 * registers when shrinking, which with so few taps means with no antialiasing.
 */
constexpr bool READS_AHEAD =
    STAGES_BEFORE == 0 && !FORM.before.padded && !FORM.resample.antialias && ROW_SAMPLES <= 24;

struct column {
    int coordinate; /* in the result */
    place taps[TAPS];
    across_t weights[TAPS];
    uint32_t asked[TAPS][STEP_LANES]; /* the next row's samples, if READS_AHEAD */
    down_t rows[TAPS][STEP_LANES];    /* filtered across; the newest is last */
};

PXF_INLINE void start_column(const job &j, const walk_taps &taps, column &c)
{
    FOR_UNROLLED (int k = 0; k < TAPS; k++) {
        c.taps[k] = FORM.walk.adjacent_taps
                        ? place{locate(j, PXF_X, taps.first).at, false, k}
                        : locate(j, PXF_X, taps.first + pxf_min(k, taps.count - 1));
        c.weights[k] = from_bits<across_t>(taps.weights[k]);
    }
}

PXF_INLINE void ask_for_row(const job &j, int position, column columns[COLUMNS])
{
    int y = locate(j, PXF_Y, position).at;
    FOR_UNROLLED (int i = 0; i < COLUMNS * TAPS && READS_AHEAD; i++) {
        column &c = columns[i / TAPS];
        FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++)
            c.asked[i % TAPS][lane] =
                load_bits<SOURCE>(j.source, c.taps[i % TAPS].at, y, lane, c.taps[i % TAPS].beyond);
    }
}

PXF_INLINE void read_tap(const job &j, const column &c, int k, place row,
                         across_t samples[STEP_LANES])
{
    constexpr bool RAW_INTEGERS = RAW_BYTES && INTEGERS_ACROSS;
    pixel v = READS_AHEAD || RAW_INTEGERS ? pixel{} : input_at(j, c.taps[k], row);
    FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++) {
        if (READS_AHEAD)
            samples[lane] = RAW_INTEGERS ? (across_t)c.asked[k][lane]
                                         : (across_t)decode_sample<SOURCE>(c.asked[k][lane]);
        else
            samples[lane] = RAW_INTEGERS
                                ? (across_t)load_bits<SOURCE>(j.source, c.taps[k].at, row.at, lane,
                                                              c.taps[k].beyond)
                                : (across_t)v.lane[lane];
    }
}

PXF_INLINE void add_row(const job &j, place row, column &c)
{
    across_t sums[STEP_LANES] = {};
    FOR_UNROLLED (int k = 0; k < TAPS; k++) {
        across_t samples[STEP_LANES];
        read_tap(j, c, k, row, samples);
        FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++) {
            if (ON_BYTES || c.weights[k] != 0) /* a float that is no tap may be infinite */
                sums[lane] = add_tap(sums[lane], samples[lane], c.weights[k]);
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
    if constexpr (AS_OPENCV) {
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
    span columns = {pxf_min(left.first, right.first),
                    pxf_max(left.first + left.count, right.first + right.count)};
    FOR_ROLLED (int y = pxf_max(row.first, rows_before);
                y < row.first + row.count && length_of(columns) < SPARSE; y++)
        prefetch_input(j, columns, y, 0, 1);
}

PXF_INLINE void finish_row(const job &j, span positions, int y, const column columns[COLUMNS],
                           pixel v[COLUMNS])
{
    FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
        v[k] = finish_pixel(j, columns[k].coordinate, y, v[k]);
    store_columns<COLUMNS>(j, positions, position_of(j, PXF_Y, y), v);
}

/* Each warp takes a share of the tile's rows. Their taps follow those of the columns. */
PXF_INLINE void walk_rows(const job &j, const span tile[2], const walk_taps *column_taps,
                          column columns[COLUMNS])
{
    const walk_taps *row_taps = column_taps + length_of(tile[PXF_X]);
    span rows = coordinates_of(j.geometry.after[PXF_Y], tile[PXF_Y]);
    int share = pxf_ceil_div(length_of(rows), WARPS);
    span mine = {warp_index() * share, pxf_min((warp_index() + 1) * share, length_of(rows))};
    if (length_of(mine) <= 0)
        return;
    int ahead = mine.begin + lane_index();
    if (ahead < mine.end)
        prefetch_rows(j, column_taps[0], row_taps[-1], row_taps[ahead],
                      ahead ? row_taps[ahead - 1].first + row_taps[ahead - 1].count : 0);

    int next_row = row_taps[mine.begin].first;
    int last_row = row_taps[mine.end - 1].first + row_taps[mine.end - 1].count - 1;
    ask_for_row(j, next_row, columns);
    FOR_ROLLED (int i = mine.begin; i < mine.end; i++) {
        walk_taps taps = row_taps[i];
        int end = taps.first + taps.count;
        while (next_row < end) {
            place row = locate(j, PXF_Y, next_row++);
            FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
                add_row(j, row, columns[k]);
            if (next_row == end && i + 1 < mine.end) /* rows that no output needs are passed over */
                next_row = pxf_max(end, row_taps[i + 1].first);
            if (next_row <= last_row)
                ask_for_row(j, next_row, columns);
        }
        pixel v[COLUMNS] = {};
        FOR_UNROLLED (int k = 0; k < COLUMNS; k++) {
            FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++)
                v[k].lane[lane] = filter_down(columns[k], lane, taps);
        }
        finish_row(j, tile[PXF_X], rows.begin + i, columns, v);
    }
}

/* With one tap there is nothing to keep from row to row, so several rows are read at once. */
PXF_INLINE void pick_rows(const job &j, const span tile[2], const walk_taps *row_taps,
                          const column columns[COLUMNS])
{
    constexpr int AT_ONCE = STAGES_BEFORE > 0 ? 1 : 8 / STEP_LANES;
    span rows = coordinates_of(j.geometry.after[PXF_Y], tile[PXF_Y]);
    FOR_ROLLED (int first = warp_index() * AT_ONCE; first < length_of(rows);
                first += WARPS * AT_ONCE) {
        pixel v[AT_ONCE][COLUMNS];
        FOR_UNROLLED (int r = 0; r < AT_ONCE; r++) {
            place row = locate(j, PXF_Y, row_taps[pxf_min(first + r, length_of(rows) - 1)].first);
            FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
                v[r][k] = input_at(j, columns[k].taps[0], row);
        }
        FOR_UNROLLED (int r = 0; r < AT_ONCE; r++)
            if (first + r < length_of(rows))
                finish_row(j, tile[PXF_X], rows.begin + first + r, columns, v[r]);
    }
}

KERNEL(WARPS *WARP, ROW_SAMPLES <= 24 && STAGES_BEFORE == 0 ? 6 : 0)(BY_VALUE launch l)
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
    walk_taps *row_taps = column_taps + width;
    FOR_ROLLED (int i = thread_index(); i < width + length_of(rows); i += WARPS * WARP) {
        int axis = i < width ? PXF_X : PXF_Y;
        int x = pxf_axis_coordinate(frame[PXF_X], tile[PXF_X].begin + i);
        find_taps(j, axis, axis == PXF_X ? x : rows.begin + i - width, column_taps[i]);
    }
    sync_block();

    column columns[COLUMNS] = {};
    FOR_UNROLLED (int k = 0; k < COLUMNS; k++) {
        int index = pxf_min(lane_index() + k * WARP, width - 1);
        columns[k].coordinate = pxf_axis_coordinate(frame[PXF_X], tile[PXF_X].begin + index);
        start_column(j, column_taps[index], columns[k]);
    }
    if (TAPS == 1)
        pick_rows(j, tile, row_taps, columns);
    else
        walk_rows(j, tile, column_taps, columns);
}
