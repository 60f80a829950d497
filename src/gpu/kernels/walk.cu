/*
 * A resize with a few taps. Each thread keeps some columns and walks down the output, with the
 * last rows that it filtered across in registers, so no source row is read or filtered twice.
 */
#include "gpu/kernels/few_taps.cuh"
#include "gpu/kernels/output.cuh"

constexpr int WARPS = PXF_WALK_WARPS;
constexpr int COLUMNS = FORM.run;
constexpr int WIDTH = COLUMNS * WARP;

/* A column's weights are for the samples from `first` on; a row's end at weights[TAPS - 1]. */
struct alignas(16) walk_taps {
    int first, count;
    uint32_t weights[TAPS];
};

static_assert(sizeof(walk_taps) == pxf_walk_taps_bytes(TAPS), "the host sizes shared memory");

PXF_INLINE int end_of(const walk_taps &taps)
{
    return taps.first + taps.count;
}

typedef either<FORM.walk.in_words, taps_in_words, taps_by_pixel>::type row_filter;

/* How far a column's taps must start early, for all of them to lie in the source's row. */
PXF_INLINE int lead_of(const job &j, int first)
{
    int at = locate(j, PXF_X, first).at;
    int room = j.geometry.before[PXF_X].step > 0 ? j.source.width - at : at + 1;
    return FORM.walk.adjacent_taps ? pxf_max(TAPS - room, 0) : 0;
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
    bool across = axis == PXF_X;
    pxf_scale scale = scale_of(j, axis);
    pxf_taps taps = pxf_taps_at(FORM.resample, scale, coordinate);
    int lead = across ? lead_of(j, taps.first) : TAPS - taps.count;
    found = {taps.first - (across ? lead : 0), taps.count + (across ? lead : 0), {}};
    if (TAPS == 1)
        return;
    weigh_taps<1>(
        scale, taps, across,
        [&](int k, uint32_t bits) {
            /* Sums of short weights come out 256 times too small, which the way down makes good. */
            if (row_filter::SHORTENS_WEIGHTS)
                bits = across ? (uint32_t)((int)bits >> 8)
                              : pxf_float_to_bits(pxf_bits_to_float(bits) * 256);
            found.weights[lead + k] = bits;
        },
        found.weights + lead);
}

/* A row's samples can be on their way while the row before is worked on, if registers allow. */
constexpr bool READS_AHEAD = COLUMNS * row_filter::ASKED_WORDS <= 24;

struct column {
    int coordinate; /* in the result */
    row_filter across;
    row_filter::asked_taps asked;
    down_t rows[TAPS][STEP_LANES]; /* filtered across; the newest is last */
};

PXF_INLINE void ask_for_row(const job &j, int position, column columns[COLUMNS])
{
    place row = locate(j, PXF_Y, position);
    if (row_filter::needs_care(j, row)) {
        FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
            columns[k].asked = columns[k].across.ask_with_care(j, row);
        return;
    }
    FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
        columns[k].asked = columns[k].across.ask(j, row);
}

PXF_INLINE void add_row(const job &j, int position, column columns[COLUMNS])
{
    if (!READS_AHEAD)
        ask_for_row(j, position, columns);
    place row = locate(j, PXF_Y, position);
    FOR_UNROLLED (int i = 0; i < COLUMNS; i++) {
        column &c = columns[i];
        across_t sums[STEP_LANES] = {};
        c.across.add(j, row, c.asked, sums);
        FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++) {
            FOR_UNROLLED (int k = 0; k < TAPS - 1; k++)
                c.rows[k][lane] = c.rows[k + 1][lane];
            c.rows[TAPS - 1][lane] = finish_across(sums[lane]);
        }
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

PXF_INLINE void finish_row(const job &j, span positions, int y, const column columns[COLUMNS],
                           pixel v[COLUMNS])
{
    FOR_UNROLLED (int k = 0; k < COLUMNS; k++)
        v[k] = finish_pixel(j, columns[k].coordinate, y, v[k]);
    store_columns<COLUMNS>(j, positions, position_of(j, PXF_Y, y), v);
}

PXF_INLINE void make_row(const job &j, span positions, int y, const walk_taps &taps,
                         const column columns[COLUMNS])
{
    pixel v[COLUMNS] = {};
    FOR_UNROLLED (int k = 0; k < COLUMNS; k++) {
        FOR_UNROLLED (int lane = 0; lane < STEP_LANES; lane++)
            v[k].lane[lane] = filter_down(columns[k], lane, taps);
    }
    finish_row(j, positions, y, columns, v);
}

constexpr int NEVER = 1 << 30; /* an input that no image has */

/* A warp's share of the tile, and how far it has come. */
struct progress {
    const walk_taps *row_taps; /* by the tile's row; those of its columns end here */
    span positions;            /* of the tile's columns in the target */
    int top;                   /* the coordinate of the tile's first row */
    span outputs;              /* the rows still to make */
    int next_input, last_input;
    int due; /* the first of `outputs` needs the inputs before this one */
};

/* The source's columns under the tile; none if most of their cache lines hold no tap. */
PXF_INLINE span columns_to_prefetch(const job &j, const progress &p)
{
    const walk_taps &left = p.row_taps[-length_of(p.positions)];
    const walk_taps &right = p.row_taps[-1];
    span inputs = {pxf_min(left.first, right.first), pxf_max(end_of(left), end_of(right))};
    return length_of(inputs) < 64 / sample_step<SOURCE>(0) * WIDTH ? real_columns(j, inputs)
                                                                   : span{0, 0};
}

/* The inputs of 2^shift outputs from `first` on, as far as those before them have not had them. */
PXF_INLINE void prefetch_rows(const job &j, const progress &p, span columns, int first, int shift)
{
    int team = WARP >> shift;
    int i = first + (int)(((uint32_t)lane_index() << shift) / WARP);
    if (i >= p.outputs.end)
        return;
    int had = i > p.outputs.begin ? end_of(p.row_taps[i - 1]) : 0;
    FOR_ROLLED (int y = pxf_max(p.row_taps[i].first, had), end = end_of(p.row_taps[i]); y < end;
                y++) {
        place row = locate(j, PXF_Y, y);
        if (!row.in_padding)
            prefetch_source(j.source, columns, row.at, lane_index() & (team - 1), team);
    }
}

/*
 * Takes STEPS rows of the input, and makes the outputs that each completes. It goes on past the
 * last output, since a way out in between would have the compiler copy all the rows at each step.
 */
template <int STEPS> PXF_INLINE void take_steps(const job &j, progress &p, column columns[COLUMNS])
{
    add_row(j, pxf_min(p.next_input++, p.last_input), columns);
    int filtered = p.next_input;
    /* Rows that no output needs are passed over. */
    if (!FORM.resample.antialias && filtered >= p.due && length_of(p.outputs) > 1)
        p.next_input = pxf_max(filtered, p.row_taps[p.outputs.begin + 1].first);
    if (READS_AHEAD)
        ask_for_row(j, pxf_min(p.next_input, p.last_input), columns);
    while (filtered >= p.due) {
        int i = p.outputs.begin++;
        walk_taps taps = p.row_taps[i];
        p.due = length_of(p.outputs) > 0 ? end_of(p.row_taps[i + 1]) : NEVER;
        make_row(j, p.positions, p.top + i, taps, columns);
    }
    if constexpr (STEPS > 1)
        take_steps<STEPS - 1>(j, p, columns);
}

/* After TAPS steps each filtered row is back in its register, so unrolling saves moving them. */
constexpr int STEPS_AT_ONCE =
    FORM.walk.in_words && TAPS <= 6 && STAGES <= PXF_FEW_STAGES ? TAPS : 1;

PXF_INLINE void walk_rows(const job &j, const span tile[2], const walk_taps *row_taps,
                          column columns[COLUMNS])
{
    span rows = coordinates_of(j.geometry.after[PXF_Y], tile[PXF_Y]);
    int share = pxf_ceil_div(length_of(rows), WARPS);
    int first = uniform_warp_index() * share;
    progress p = {
        row_taps, tile[PXF_X], rows.begin, {first, pxf_min(first + share, length_of(rows))}};
    if (length_of(p.outputs) <= 0)
        return;
    p.next_input = row_taps[first].first;
    p.last_input = end_of(row_taps[p.outputs.end - 1]) - 1;
    p.due = end_of(row_taps[first]);
    if (READS_AHEAD)
        ask_for_row(j, p.next_input, columns);
    /* A thread needs one row at a time, so it would wait for memory at each. But what all warps
     * have prefetched must fit the cache, which allows each only a few rows. */
    bool enlarges = j.geometry.made[PXF_Y] > j.geometry.before[PXF_Y].size;
    int shift = enlarges ? 4 : COLUMNS * STEP_LANES <= 8 ? 3 : 2;
    int prefetched = first;
    span source_columns = columns_to_prefetch(j, p);
    int covered = length_of(source_columns) > 0 ? 0 : NEVER; /* the inputs before this one */
    while (p.due != NEVER) {
        while (covered <= p.next_input + STEPS_AT_ONCE + 1) {
            prefetch_rows(j, p, source_columns, prefetched, shift);
            prefetched += 1 << shift;
            covered = prefetched < p.outputs.end ? end_of(row_taps[prefetched - 1]) : NEVER;
        }
        take_steps<STEPS_AT_ONCE>(j, p, columns);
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
                v[r][k] = input_at(j, columns[k].across.first_tap(), row);
        }
        FOR_UNROLLED (int r = 0; r < AT_ONCE; r++)
            if (first + r < length_of(rows))
                finish_row(j, tile[PXF_X], rows.begin + first + r, columns, v[r]);
    }
}

constexpr int BLOCKS =
    pxf_walk_blocks(FORM.walk, COLUMNS *TAPS *STEP_LANES, STAGES_BEFORE, FORM.after.stage_count);

KERNEL(WARPS *WARP, BLOCKS)(LAUNCH l)
{
    job j;
    read_job_early(l, j);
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
        const walk_taps &taps = column_taps[index];
        columns[k].across.start(j, taps.first, taps.count, taps.weights);
    }
    /* From here on the target starts at the tile's left edge, which saves each row a sum. */
    FOR_UNROLLED (int p = 0; p < format<TARGET>::PLANES; p++)
        j.target.plane[p] = kept(sample_address<TARGET>(j.target, tile[PXF_X].begin, 0, p));
    tile[PXF_X] = {0, width};
    wait_for_earlier_kernels();
    admit_next_kernel();
    if constexpr (TAPS == 1)
        pick_rows(j, tile, row_taps, columns);
    else
        walk_rows(j, tile, row_taps, columns);
}
