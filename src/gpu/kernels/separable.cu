/*
 * A resize with any number of taps, or a large blur. The input streams through shared memory a
 * warp's worth of rows at a time. Across, each thread takes a row and the warp one output column,
 * so they share their weights and never meet in a bank. The sums go into a ring, from which each
 * warp takes an output row as soon as its taps are there.
 *
 * Where Pillow filters down first, the axes change places: "across" is then y.
 */
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/tile.cuh"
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
                         (axis == PXF_X ? 0 : l.header.stencil_size[PXF_X]);
        d.blur_size = l.header.stencil_size[axis];
        d.blur_anchor = l.header.stencil_anchor[axis];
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

PXF_INLINE uint32_t final_weight(bool across, pxf_weight weight, pxf_weight sum)
{
    return weight_bits(across, IS_BLUR ? weight : weight / sum);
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

/*
 * Across bytes, slot 0 is the first pixel of the first tap's cell. Each four integer weights are
 * split into a word of their low bytes, one of the middle and one of the high, for dot products.
 */
PXF_INLINE void put_weight(uint32_t *weights, bool across, int slot, uint32_t bits)
{
    if (!(across && INTEGERS_ACROSS)) {
        weights[slot] = bits;
        return;
    }
    FOR_UNROLLED (int digit = 0; digit < 3; digit++)
        ((uint8_t *)(weights + (slot & ~3) + digit))[slot & 3] = (uint8_t)(bits >> 8 * digit);
}

/* A team of threads shares each output's taps. Up to its size, it sums them in the walk kernel's
 * order. */
template <int DOWN> PXF_INLINE void find_weights(const piece &p, const direction &d, int tile_left)
{
    constexpr int TEAM = 16;
    int member = thread_index() % TEAM;
    pxf_weight *parts = (pxf_weight *)(p.memory + p.at.sums) + (thread_index() - member);
    int count = length_of(p.outputs[DOWN]);
    FOR_ROLLED (int base = warp_index() * (WARP / TEAM); base < count; base += THREADS / TEAM) {
        int index = base + lane_index() / TEAM;
        pxf_taps taps = taps_at(d, p.outputs[DOWN].begin + pxf_min(index, count - 1));
        pxf_weight sum = 0;
        FOR_ROLLED (int k = member; k < taps.count && !IS_BLUR; k += TEAM)
            sum += weight_at(d, taps, k);
        sync_warp();
        parts[member] = sum;
        sync_warp();
        sum = 0;
        FOR_UNROLLED (int k = 0; k < TEAM; k++)
            sum += parts[k];
        if (index >= count)
            continue;
        if (member == 0)
            windows_of(p, DOWN)[index] = {taps.first, taps.count};
        bool in_cells = !DOWN && ON_BYTES;
        int lead = in_cells ? (taps.first - tile_left) & 3 : 0;
        uint32_t *weights = p.memory + p.at.weights[DOWN] + index * p.at.slots[DOWN];
        FOR_ROLLED (int slot = member;
                    slot < (in_cells ? (lead + taps.count + 3) & ~3 : taps.count); slot += TEAM) {
            int k = slot - lead;
            put_weight(weights, !DOWN, slot,
                       k >= 0 && k < taps.count ? final_weight(!DOWN, weight_at(d, taps, k), sum)
                                                : 0);
        }
    }
}

PXF_INLINE void filter_bytes_across(const uint32_t *cells, const uint32_t *weights, int count,
                                    across_t sums[STEP_LANES])
{
    int digits[3][STEP_LANES] = {};
    FOR_IN_TWOS (int cell = 0; cell < count; cell++) {
        uint32_t w[4];
        load_chunk<4>((const char *)(weights + 4 * cell), w);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            uint32_t bytes = cells[cell * STEP_LANES + c];
            if constexpr (INTEGERS_ACROSS) {
                digits[0][c] = dot_unsigned(bytes, w[0], digits[0][c]);
                digits[1][c] = dot_unsigned(bytes, w[1], digits[1][c]);
                digits[2][c] = dot_signed(bytes, w[2], digits[2][c]);
            } else {
                FOR_UNROLLED (int k = 0; k < 4; k++)
                    sums[c] =
                        add_tap(sums[c], sample_in<PXF_U8>(&bytes, k), pxf_bits_to_float(w[k]));
            }
        }
    }
    FOR_UNROLLED (int c = 0; c < STEP_LANES && INTEGERS_ACROSS; c++)
        sums[c] = (int)((uint32_t)digits[0][c] + ((uint32_t)digits[1][c] << 8) +
                        ((uint32_t)digits[2][c] << 16));
}

PXF_INLINE void filter_across(const piece &p, const tile &t, int first_row)
{
    const uint32_t *row = t.words + lane_index() * t.row_words;
    down_t *ring = (down_t *)(p.memory + p.at.ring) +
                   ((first_row + lane_index()) & (p.at.ring_rows - 1)) * p.at.ring_row_words;
    FOR_ROLLED (int i = warp_index(); i < length_of(p.outputs[0]); i += WARPS) {
        window w = windows_of(p, 0)[i];
        const uint32_t *weights = p.memory + p.at.weights[0] + i * p.at.slots[0];
        int column = w.first - t.left;
        across_t sums[STEP_LANES] = {};
        if constexpr (ON_BYTES) {
            filter_bytes_across(row + (column >> 2) * STEP_LANES, weights,
                                ((column & 3) + w.count + 3) >> 2, sums);
        } else {
            FOR_IN_FOURS (int k = 0; k < w.count; k++) {
                FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                    sums[c] =
                        add_tap(sums[c], pxf_bits_to_float(row[(column + k) * STEP_LANES + c]),
                                pxf_bits_to_float(weights[k]));
            }
        }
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

PXF_INLINE void filter_down(const job &j, const piece &p, int index, window w)
{
    int count = length_of(p.outputs[0]);
    bool mirrored = j.geometry.after[PXF_X].step < 0;
    int column = pxf_min(lane_index(), count - 1);
    column = mirrored ? count - 1 - column : column;
    const down_t *ring = (const down_t *)(p.memory + p.at.ring) + column * RING_LANES;
    const uint32_t *weights = p.memory + p.at.weights[1] + index * p.at.slots[1];
    down_t sums[STEP_LANES] = {};
    FOR_IN_FOURS (int k = 0; k < w.count; k++) {
        const down_t *row = ring + ((w.first + k) & (p.at.ring_rows - 1)) * p.at.ring_row_words;
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            sums[c] = add_tap(sums[c], row[c], from_bits<down_t>(weights[k]));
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

PXF_INLINE void load_swapped_tile(const job &j, const tile &t, span columns, span rows)
{
    FOR_ROLLED (int y = columns.begin + warp_index();
                y < columns.end && lane_index() < length_of(rows); y += WARPS)
        put_in_tile(t.words + lane_index() * t.row_words, y - t.left,
                    input_inside(j, rows.begin + lane_index(), y));
    sync_block();
}

PXF_INLINE span span_of(const window *windows, int count)
{
    return {windows[0].first, windows[count - 1].first + windows[count - 1].count};
}

PXF_INLINE void filter_piece(const job &j, const piece &p, const direction &across,
                             const direction &down)
{
    /* Runs start at multiples of their length in the source, where its rows are likely aligned. */
    int first = taps_at(across, p.outputs[0].begin).first;
    pxf_axis frame = j.geometry.before[PXF_X];
    int phase = pxf_axis_coordinate(frame, first) & (TILE_RUN - 1);
    tile t = {p.memory + p.at.tile, p.at.tile_row_words,
              first - (frame.step > 0 ? phase : TILE_RUN - 1 - phase)};
    find_weights<0>(p, across, t.left);
    find_weights<1>(p, down, 0);
    sync_block();

    const window *row_windows = windows_of(p, 1);
    span columns = span_of(windows_of(p, 0), length_of(p.outputs[0]));
    span all_rows = span_of(row_windows, length_of(p.outputs[1]));
    int next = warp_index();
    FOR_ROLLED (int y = all_rows.begin; y < all_rows.end; y += WARP) {
        span rows = {y, pxf_min(y + WARP, all_rows.end)};
        if (p.swapped) {
            load_swapped_tile(j, t, columns, rows);
        } else {
            load_tile<WARPS>(j, t, columns, rows);
            int ahead = rows.end + thread_index() / WARPS;
            if (ahead < all_rows.end)
                prefetch_input(j, columns, ahead, thread_index() % WARPS, WARPS);
        }
        if (lane_index() < length_of(rows))
            filter_across(p, t, y);
        sync_block();
        FOR_ROLLED (; next < length_of(p.outputs[1]) &&
                      row_windows[next].first + row_windows[next].count <= rows.end;
                    next += WARPS)
            filter_down(j, p, next, row_windows[next]);
    }
}

PXF_INLINE pxf_weight sum_of_weights(const direction &d, const pxf_taps &taps)
{
    double sum = 0;
    FOR_ROLLED (int k = 0; k < taps.count && !IS_BLUR; k++)
        sum += weight_at(d, taps, k);
    return (pxf_weight)sum;
}

/* So many taps would lose too much in 22 bits or in a float, so only Pillow's sums stay integers.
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

KERNEL(THREADS, 4)(BY_VALUE launch l)
{
    job j;
    read_job(l, j);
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
    p.at = pxf_fit_separable(FORM.arithmetic, STEP_LANES, reach_of(across), reach_of(down),
                             pxf_min(length_of(all[0]), WARP), length_of(all[1]), words);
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
