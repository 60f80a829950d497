/*
 * A resize with any number of taps, or a large blur. The input is filtered across a warp's worth of
 * rows at a time. The sums go into a ring, from which each warp takes an output row as soon as its
 * taps are there.
 *
 * A resize of bytes goes across in bands. All else goes through a tile, of which each thread takes
 * a row and the warp one output column, so they share their weights and never meet in a bank.
 *
 * Where Pillow filters down first, the axes change places: "across" is then y.
 */
#include "gpu/kernels/bands.cuh"
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/weights.cuh"

constexpr int WARPS = PXF_SEPARABLE_WARPS;
constexpr int THREADS = WARPS * WARP;
constexpr bool IS_BLUR = FORM.step == PXF_STEP_STENCIL;
constexpr int RING_LANES = STEP_LANES | 1;

struct alignas(8) window {
    int first, count;
};

/* One direction of the filter. */
struct direction {
    pxf_scale scale;
    const float *blur_weights;
    int blur_size, blur_anchor;
};

PXF_INLINE direction direction_of(const launch &l, const job &j, int axis)
{
    direction d = {};
    if constexpr (IS_BLUR) {
        d.blur_weights = record<float>(l, FORM.stencil.weights_column) +
                         (axis == PXF_X ? 0 : l.header.stencil.size[PXF_X]);
        d.blur_size = l.header.stencil.size[axis];
        d.blur_anchor = l.header.stencil.anchor[axis];
    } else {
        d.scale = scale_of(j, axis);
    }
    return d;
}

PXF_INLINE pxf_separable_axis reach_of(const direction &d)
{
    return {IS_BLUR ? d.blur_size : d.scale.max_taps, IS_BLUR ? 1 : (float)d.scale.ratio};
}

PXF_INLINE pxf_taps taps_at(const direction &d, int coordinate)
{
    return IS_BLUR ? pxf_taps{coordinate - d.blur_anchor, d.blur_size, 0, 0, 0}
                   : pxf_taps_at(FORM.resample, d.scale, coordinate);
}

PXF_INLINE pxf_weight weight_at(const direction &d, const pxf_taps &taps, int k)
{
    return IS_BLUR ? d.blur_weights[k] : pxf_tap_weight(FORM.resample, d.scale, taps, k);
}

/* What a block works on at a time, and where it keeps it. */
struct piece {
    bool swapped;
    float scale;     /* of a blur */
    span outputs[2]; /* coordinates of the result: across, then down */
    pxf_separable_layout at;
    uint32_t *memory;
};

PXF_INLINE window *windows_of(const piece &p, int down)
{
    return (window *)(p.memory + p.at.windows[down]);
}

PXF_INLINE span span_of(const window *windows, int count)
{
    return {windows[0].first, windows[count - 1].first + windows[count - 1].count};
}

/* Runs start at multiples of their length in the source, where its rows are likely aligned. */
PXF_INLINE int start_of_run(const job &j, int position)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    int phase = pxf_axis_coordinate(frame, position) & (TILE_RUN - 1);
    return position - (frame.step > 0 ? phase : TILE_RUN - 1 - phase);
}

/* Teams of threads take an output each, and call put(index, taps, k, bits) for its weights. */
template <int DOWN, class Put>
PXF_INLINE void weigh_outputs(const piece &p, const direction &d, Put put)
{
    constexpr int TEAM = DOWN ? 4 : THREADS / PXF_SEPARABLE_WIDTH;
    int count = length_of(p.outputs[DOWN]);
    FOR_ROLLED (int base = warp_index() * (WARP / TEAM); base < count; base += THREADS / TEAM) {
        int index = base + lane_index() / TEAM;
        pxf_taps taps = taps_at(d, p.outputs[DOWN].begin + pxf_min(index, count - 1));
        if (index >= count)
            taps.count = 0;
        else if (lane_index() % TEAM == 0)
            windows_of(p, DOWN)[index] = {taps.first, taps.count};
        FOR_ROLLED (int k = lane_index() % TEAM; IS_BLUR && k < taps.count; k += TEAM)
            put(index, taps, k, pxf_float_to_bits(d.blur_weights[k]));
        if (!IS_BLUR)
            weigh_taps<TEAM>(d.scale, taps, !DOWN,
                             [&](int k, uint32_t bits) { put(index, taps, k, bits); });
    }
}

/* Across, the weights start where their band does, or else at the first pixel of a cell. */
PXF_INLINE void find_weights(const job &j, const piece &p, const direction &across,
                             const direction &down, int left)
{
    uint32_t *weights = p.memory + p.at.weights[0];
    if (ON_BYTES) {
        const uint32_t zeros[4] = {};
        FOR_ROLLED (int at = 4 * thread_index(); at < p.at.weights[1] - p.at.weights[0];
                    at += 4 * THREADS)
            store_chunk<4>((char *)(weights + at), zeros);
        sync_block();
    }
    int second = p.outputs[0].begin + PXF_BAND_OUTPUTS;
    int second_left = INTEGERS_ACROSS && second < p.outputs[0].end
                          ? start_of_run(j, taps_at(across, second).first)
                          : 0;
    weigh_outputs<0>(p, across, [&](int index, const pxf_taps &taps, int k, uint32_t bits) {
        int band = index / PXF_BAND_OUTPUTS;
        if (INTEGERS_ACROSS)
            put_in_band(weights + band * p.at.slots[0], index % PXF_BAND_OUTPUTS,
                        taps.first + k - (band ? second_left : left), bits);
        else
            weights[index * p.at.slots[0] + (taps.first - left) % CELL_PIXELS + k] = bits;
    });
    weigh_outputs<1>(p, down, [&](int index, const pxf_taps &, int k, uint32_t bits) {
        p.memory[p.at.weights[1] + index * p.at.slots[1] + k] = bits;
    });
    sync_block();
}

/* The input rows that are filtered together, and the ring's row for the first of them. */
struct row_group {
    span rows;
    int slot;
};

/* `offset` rows from the group's first: fewer than the ring holds, either way. */
PXF_INLINE int slot_in_ring(const piece &p, const row_group &r, int offset)
{
    int slot = r.slot + offset;
    return slot < 0 ? slot + p.at.ring_rows : slot < p.at.ring_rows ? slot : slot - p.at.ring_rows;
}

PXF_INLINE down_t *ring_at(const piece &p, int slot, int column)
{
    return (down_t *)(p.memory + p.at.ring) + slot * p.at.ring_row_words + column * RING_LANES;
}

/* Each warp takes some rows of the group, in one of two bands. */
PXF_INLINE void filter_bands(const job &j, const piece &p, const row_group &r)
{
    static_assert(PXF_SEPARABLE_WIDTH == 2 * PXF_BAND_OUTPUTS && WARPS / 2 * BAND_ROWS == WARP);
    uint32_t warp = uniform_warp_index();
    int column = warp % 2 * PXF_BAND_OUTPUTS;
    int row = warp / 2 * BAND_ROWS;
    int count = pxf_min(length_of(p.outputs[0]) - column, PXF_BAND_OUTPUTS);
    if (count <= 0 || row >= length_of(r.rows))
        return;
    span pixels = span_of(windows_of(p, 0) + column, count);
    int output = (uint32_t)lane_index() / 4;
    int sums[STEP_LANES][4] = {};
    filter_band(j, p.memory + p.at.weights[0] + warp % 2 * p.at.slots[0],
                {start_of_run(j, pixels.begin), pixels.end},
                pxf_min(r.rows.begin + row + output, r.rows.end - 1), p.swapped, sums);
    down_t *ring = ring_at(p, slot_in_ring(p, r, row) + (lane_index() & 3) * 2, column + output);
    FOR_UNROLLED (int k = 0; k < 4; k++) {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            if (output + k / 2 * 8 < count)
                ring[k % 2 * p.at.ring_row_words + k / 2 * 8 * RING_LANES + c] =
                    finish_across((across_t)sums[c][k]);
    }
}

PXF_INLINE void filter_cells(const uint32_t *cells, const uint32_t *weights, int count,
                             across_t sums[STEP_LANES])
{
    constexpr int DTYPE = ON_BYTES ? PXF_U8 : PXF_F32;
    FOR_IN_FOURS (int cell = 0; cell < count; cell++) {
        uint32_t w[CELL_PIXELS];
        load_chunk<CELL_PIXELS>((const char *)(weights + CELL_PIXELS * cell), w);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            uint32_t word = cells[cell * STEP_LANES + c];
            FOR_UNROLLED (int k = 0; k < CELL_PIXELS; k++)
                sums[c] = add_tap(sums[c], sample_in<DTYPE>(&word, k), pxf_bits_to_float(w[k]));
        }
    }
}

PXF_INLINE void filter_tile(const piece &p, const tile &t, const row_group &r)
{
    const uint32_t *row = t.words + lane_index() * t.row_words;
    down_t *ring = ring_at(p, slot_in_ring(p, r, lane_index()), 0);
    FOR_ROLLED (int i = warp_index();
                i < length_of(p.outputs[0]) && lane_index() < length_of(r.rows); i += WARPS) {
        window w = windows_of(p, 0)[i];
        uint32_t column = w.first - t.left;
        across_t sums[STEP_LANES] = {};
        filter_cells(row + column / CELL_PIXELS * STEP_LANES,
                     p.memory + p.at.weights[0] + i * p.at.slots[0],
                     (column % CELL_PIXELS + w.count + CELL_PIXELS - 1) / CELL_PIXELS, sums);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            ring[i * RING_LANES + c] = finish_across(sums[c]);
    }
}

PXF_INLINE pixel finish_sums(const job &j, const piece &p, const down_t sums[STEP_LANES], int x,
                             int y)
{
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] =
            FORM.stencil.scale.column ? finish_down(sums[c]) * p.scale : finish_down(sums[c]);
    return finish_pixel(j, x, y, v);
}

PXF_INLINE void store_result(const job &j, const piece &p, const down_t sums[STEP_LANES],
                             int across, int down)
{
    int x = p.swapped ? down : across;
    int y = p.swapped ? across : down;
    store_pixel(j, position_of(j, PXF_X, x), position_of(j, PXF_Y, y),
                finish_sums(j, p, sums, x, y));
}

PXF_INLINE void add_ring_rows(const piece &p, const down_t *row, const uint32_t *weights, int count,
                              down_t sums[STEP_LANES])
{
    FOR_IN_FOURS (int k = 0; k < count; k++, row += p.at.ring_row_words) {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            sums[c] = add_tap(sums[c], row[c], from_bits<down_t>(weights[k]));
    }
}

PXF_INLINE void filter_down(const job &j, const piece &p, const row_group &r, int index, window w)
{
    int count = length_of(p.outputs[0]);
    bool mirrored = j.geometry.after[PXF_X].step < 0;
    int column = pxf_min(lane_index(), count - 1);
    column = mirrored ? count - 1 - column : column;
    const uint32_t *weights = p.memory + p.at.weights[1] + index * p.at.slots[1];
    down_t sums[STEP_LANES] = {};
    FOR_ROLLED (int slot = slot_in_ring(p, r, w.first - r.rows.begin); w.count > 0; slot = 0) {
        int part = pxf_min(w.count, p.at.ring_rows - slot);
        add_ring_rows(p, ring_at(p, slot, column), weights, part, sums);
        weights += part;
        w.count -= part;
    }
    int across = p.outputs[0].begin + column;
    int down = p.outputs[1].begin + index;
    if (p.swapped) {
        if (lane_index() < count)
            store_result(j, p, sums, across, down);
        return;
    }
    pixel v = finish_sums(j, p, sums, across, down);
    int left = position_of(j, PXF_X, mirrored ? p.outputs[0].end - 1 : p.outputs[0].begin);
    store_columns<1>(j, {left, left + count}, position_of(j, PXF_Y, down), &v);
}

PXF_INLINE void prefetch_group(const job &j, const piece &p, span columns, span rows)
{
    int y = rows.begin + thread_index() / WARPS;
    if (y < rows.end && !p.swapped)
        prefetch_input(j, columns, y, thread_index() % WARPS, WARPS);
}

PXF_INLINE span inputs_of(const direction &d, span outputs)
{
    pxf_taps last = taps_at(d, outputs.end - 1);
    return {taps_at(d, outputs.begin).first, last.first + last.count};
}

PXF_INLINE void filter_piece(const job &j, const piece &p, const direction &across,
                             const direction &down)
{
    span columns = inputs_of(across, p.outputs[0]);
    span rows = inputs_of(down, p.outputs[1]);
    tile t = {p.memory + p.at.tile, p.at.tile_row_words, start_of_run(j, columns.begin)};
    prefetch_group(j, p, columns, rows);
    find_weights(j, p, across, down, t.left);
    wait_for_earlier_kernels();
    admit_next_kernel();

    const window *windows = windows_of(p, 1);
    int next = uniform_warp_index();
    FOR_ROLLED (row_group r = {{0, rows.begin}, 0}; r.rows.end < rows.end;
                r.slot = slot_in_ring(p, r, WARP)) {
        r.rows = {r.rows.end, pxf_min(r.rows.end + WARP, rows.end)};
        prefetch_group(j, p, columns, {r.rows.end, rows.end});
        if constexpr (INTEGERS_ACROSS) {
            filter_bands(j, p, r);
        } else {
            load_tile<WARPS>(j, t, columns, r.rows);
            filter_tile(p, t, r);
        }
        sync_block();
        FOR_ROLLED (; next < length_of(p.outputs[1]) &&
                      windows[next].first + windows[next].count <= r.rows.end;
                    next += WARPS)
            filter_down(j, p, r, next, windows[next]);
        if (INTEGERS_ACROSS) /* loading a tile has a barrier of its own */
            sync_block();
    }
}

PXF_INLINE pxf_weight sum_of_weights(const direction &d, const pxf_taps &taps)
{
    double sum = 0;
    FOR_ROLLED (int k = 0; k < taps.count && !IS_BLUR; k++)
        sum += weight_at(d, taps, k);
    return (pxf_weight)sum;
}

/*
 * So many taps would lose too much in 22 bits or in a float, so only Pillow's sums stay integers.
 */
typedef either<AS_PILLOW, int, double>::type long_sum_t;

PXF_INLINE long_sum_t long_weight(const direction &d, const pxf_taps &taps, int k, pxf_weight sum)
{
    pxf_weight weight = IS_BLUR ? weight_at(d, taps, k) : weight_at(d, taps, k) / sum;
    return AS_PILLOW ? (long_sum_t)pxf_pillow_weight(weight) : (long_sum_t)weight;
}

/* Where even one output's taps do not fit in shared memory, the whole block sums them in place. */
PXF_INLINE void filter_one_output(const job &j, const piece &p, const direction &across,
                                  const direction &down)
{
    pxf_taps columns = taps_at(across, p.outputs[0].begin);
    pxf_taps rows = taps_at(down, p.outputs[1].begin);
    pxf_weight across_sum = sum_of_weights(across, columns);
    pxf_weight down_sum = sum_of_weights(down, rows);
    long_sum_t total[STEP_LANES] = {};
    wait_for_earlier_kernels();
    FOR_ROLLED (int r = thread_index(); r < rows.count; r += THREADS) {
        long_sum_t sums[STEP_LANES] = {};
        FOR_ROLLED (int k = 0; k < columns.count; k++) {
            pixel v = input_anywhere(j, p.swapped ? rows.first + r : columns.first + k,
                                     p.swapped ? columns.first + k : rows.first + r);
            long_sum_t weight = long_weight(across, columns, k, across_sum);
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                sums[c] += (long_sum_t)v.lane[c] * weight;
        }
        long_sum_t weight = long_weight(down, rows, r, down_sum);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            total[c] += (AS_PILLOW ? pxf_pillow_byte((int)sums[c]) : sums[c]) * weight;
    }
    long_sum_t *parts = (long_sum_t *)p.memory;
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        parts[c * THREADS + thread_index()] = total[c];
    sync_block();
    if (thread_index() != 0)
        return;
    down_t result[STEP_LANES];
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        FOR_ROLLED (int thread = 1; thread < THREADS; thread++)
            total[c] += parts[c * THREADS + thread];
        result[c] = (down_t)total[c];
    }
    store_result(j, p, result, p.outputs[0].begin, p.outputs[1].begin);
}

KERNEL(THREADS, pxf_separable_blocks(INTEGERS_ACROSS, STEP_LANES))(LAUNCH l)
{
    job j;
    read_job_early(l, j);
    span tile[2];
    if (!find_real_tile<WARPS>(j, PXF_SEPARABLE_WIDTH, l.header.tile_rows, tile))
        return;
    const pxf_geometry &g = j.geometry;
    int32_t in[2] = {g.before[PXF_X].size, g.before[PXF_Y].size};
    piece p;
    p.swapped = AS_PILLOW && pxf_pillow_down_first(FORM.resample, in, g.made);
    p.memory = (uint32_t *)row_buffer_at<WARP>(WARPS).memory;
    read_operand<1>(l, FORM.stencil.scale, &p.scale);
    direction across = direction_of(l, j, p.swapped ? PXF_Y : PXF_X);
    direction down = direction_of(l, j, p.swapped ? PXF_X : PXF_Y);
    span columns = coordinates_of(g.after[PXF_X], tile[PXF_X]);
    span rows = coordinates_of(g.after[PXF_Y], tile[PXF_Y]);
    span all[2] = {p.swapped ? rows : columns, p.swapped ? columns : rows};

    /* Sizes differ within a batch, and may be known only here, so the block cuts its own tile. */
    int words = (l.header.shared_bytes - WARPS * row_buffer<WARP>::BYTES) / 4;
    p.at = pxf_fit_separable({FORM.arithmetic, INTEGERS_ACROSS, STEP_LANES}, reach_of(across),
                             reach_of(down), pxf_min(length_of(all[0]), WARP), length_of(all[1]),
                             words);
    FOR_ROLLED (int v = all[1].begin; v < all[1].end; v += p.at.size[1]) {
        FOR_ROLLED (int u = all[0].begin; u < all[0].end; u += p.at.size[0]) {
            p.outputs[0] = {u, pxf_min(u + p.at.size[0], all[0].end)};
            p.outputs[1] = {v, pxf_min(v + p.at.size[1], all[1].end)};
            if (p.at.words <= words)
                filter_piece(j, p, across, down);
            else
                filter_one_output(j, p, across, down);
            sync_block();
        }
    }
}
