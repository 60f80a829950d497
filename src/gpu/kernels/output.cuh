/*
 * Writing the target. Narrow or scattered stores waste most of a memory transaction, so a warp
 * puts a row together in shared memory and writes it 16 aligned bytes to a thread, wherever it is.
 */
#pragma once

#include "gpu/kernels/stages.cuh"

/* Whether a warp's stores of one sample each are efficient as they are. */
constexpr bool STORES_DIRECTLY = !format<TARGET>::STRIDED &&
                                 format<TARGET>::PIXEL_BYTES == format<TARGET>::SIZE &&
                                 format<TARGET>::ALIGNED;

template <int PIXELS> struct row_buffer {
    static constexpr int BYTES = pxf_row_buffer_bytes(FORM.target, PIXELS);
    static constexpr int PLANE_BYTES = BYTES / format<TARGET>::PLANES;
    char *memory;
};

/* The kernels keep their row buffers at the start of shared memory. */
template <int PIXELS> PXF_INLINE row_buffer<PIXELS> row_buffer_at(int index)
{
    return {shared_memory() + index * row_buffer<PIXELS>::BYTES};
}

template <int PIXELS>
PXF_INLINE void put_pixel(row_buffer<PIXELS> buffer, int column, const pixel &v)
{
    typedef format<TARGET> F;
    FOR_UNROLLED (int c = 0; c < F::LANES; c++) {
        char *address = buffer.memory + column * F::PIXEL_BYTES +
                        c * (F::PACKED ? F::SIZE : buffer.PLANE_BYTES);
        *(bits_of_size<F::SIZE> *)address = (bits_of_size<F::SIZE>)encode_sample(v.lane[c]);
    }
}

template <int CAPACITY> PXF_INLINE void flush_plane(const char *from, char *to, int bytes)
{
    int head = FORM.aligned_rows ? 0 : pxf_min((int)(-(uint64_t)to % 16), bytes);
    int body = FORM.aligned_rows ? bytes : (bytes - head) & ~15;
    to = kept(to);
    FOR_UNROLLED (int first = 0; first < CAPACITY - 16; first += 16 * WARP) {
        int at = first + 16 * lane_index();
        if (at < body) {
            uint32_t words[4];
            skewed_words<4> asked;
            ask_for_words(from + at, head, asked);
            take_words(asked, words);
            store_chunk<4>(to + head + at, words);
        }
    }
    if (body == bytes)
        return;
    /* Half of the warp takes the bytes before the body, and half those after it. */
    int at = lane_index() < 16 ? lane_index() : head + body + lane_index() - 16;
    if (at < (lane_index() < 16 ? head : bytes))
        to[at] = from[at];
}

/* For a whole warp, once the buffer holds the pixels of `columns`. */
template <int PIXELS>
PXF_INLINE void flush_row(const job &j, row_buffer<PIXELS> buffer, span columns, int y)
{
    sync_warp();
    FOR_UNROLLED (int p = 0; p < format<TARGET>::PLANES; p++)
        flush_plane<row_buffer<PIXELS>::PLANE_BYTES>(
            buffer.memory + p * buffer.PLANE_BYTES,
            sample_address<TARGET>(j.target, columns.begin, y, p),
            length_of(columns) * format<TARGET>::PIXEL_BYTES);
    sync_warp();
}

template <int N>
PXF_INLINE void store_columns_directly(const job &j, span columns, int y, const pixel v[N])
{
    typedef bits_of_size<format<TARGET>::SIZE> sample;
    FOR_UNROLLED (int c = 0; c < format<TARGET>::LANES; c++) {
        sample *first =
            (sample *)kept(sample_address<TARGET>(j.target, columns.begin + lane_index(), y, c));
        FOR_UNROLLED (int k = 0; k < N; k++)
            if (lane_index() + k * WARP < length_of(columns))
                first[k * WARP] = (sample)encode_sample(v[k].lane[c]);
    }
}

/*
 * Each aligned word of such a row starts in one pixel and ends in the next, whose thread lends it.
 */
template <int N>
PXF_INLINE void store_columns_of_three_bytes(char *row, int count, const pixel v[N])
{
    int lane = lane_index();
    uint32_t own[N]; /* in the top three bytes */
    FOR_UNROLLED (int k = 0; k < N; k++)
        own[k] = encode_two_bytes(v[k].lane[0], v[k].lane[0],
                                  encode_two_bytes(v[k].lane[1], v[k].lane[2], 0));
    uint64_t next_pixel = (uint64_t)row + (uint32_t)(3 * lane + 3);
    char *words = kept((char *)(next_pixel & ~3ULL));
    FOR_UNROLLED (int k = 0; k < N; k++) {
        uint32_t lent = pick_bytes(own[k], own[pxf_min(k + 1, N - 1)], lane == 0 ? 0x0765 : 0x0321);
        uint32_t word = shift_pair(own[k], from_lane(lent, lane + 1), -8 * (uint32_t)next_pixel);
        if (next_pixel % 4 != 0 && lane + k * WARP < count - 1)
            *(uint32_t *)(words + 3 * WARP * k) = word;
    }
    bool has_loose_ends = ((uint32_t)(uint64_t)row | count) % 4 != 0;
    FOR_UNROLLED (int k = 0; k < 3; k++)
        if (has_loose_ends && (lane == 0 || lane == WARP - 1))
            row[(lane ? 3 * (count - 1) : 0) + k] =
                (char)((lane ? own[N - 1] : own[0]) >> 8 * (k + 1));
}

template <int N> PXF_INLINE void store_columns_of_words(char *row, int count, const pixel v[N])
{
    uint32_t *first = (uint32_t *)kept(row + 4 * lane_index());
    FOR_UNROLLED (int k = 0; k < N; k++)
        if (lane_index() + k * WARP < count)
            first[k * WARP] = encode_word(v + k, 0, 0);
}

/*
 * For a whole warp, in which each thread has the pixels at lane, lane + WARP and so on. Those past
 * the end repeat the last.
 */
template <int N> PXF_INLINE void store_columns(const job &j, span columns, int y, const pixel v[N])
{
    if (STORES_DIRECTLY) {
        store_columns_directly<N>(j, columns, y, v);
        return;
    }
    typedef format<TARGET> F;
    char *row = sample_address<TARGET>(j.target, columns.begin, y, 0);
    if constexpr (F::PIXEL_BYTES == 3 && F::DTYPE == PXF_U8) {
        store_columns_of_three_bytes<N>(row, length_of(columns), v);
        return;
    }
    if (F::PACKED && F::PIXEL_BYTES == 4 && (uint64_t)row % 4 == 0) {
        store_columns_of_words<N>(row, length_of(columns), v);
        return;
    }
    row_buffer<N *WARP> buffer = row_buffer_at<N * WARP>(warp_index());
    FOR_UNROLLED (int k = 0; k < N; k++) {
        int column = lane_index() + k * WARP;
        if (!format<TARGET>::STRIDED)
            put_pixel(buffer, column, v[k]);
        else if (column < length_of(columns))
            store_pixel(j, columns.begin + column, y, v[k]);
    }
    if (!format<TARGET>::STRIDED)
        flush_row(j, buffer, columns, y);
}

template <int N>
PXF_INLINE void store_runs_by_pixel(const job &j, span columns, int y, const pixel v[N],
                                    bool mirrored)
{
    row_buffer<N *WARP> buffer = row_buffer_at<N * WARP>(warp_index());
    FOR_UNROLLED (int k = 0; k < N; k++) {
        int index = N * lane_index() + k;
        int column = mirrored ? length_of(columns) - 1 - index : index;
        if (index < length_of(columns) && format<TARGET>::STRIDED)
            store_pixel(j, columns.begin + column, y, v[k]);
        else if (index < length_of(columns))
            put_pixel(buffer, column, v[k]);
    }
    if (!format<TARGET>::STRIDED)
        flush_row(j, buffer, columns, y);
}

/* For a whole warp, in which each thread has N neighbours as a raw_run of the target. */
template <int N>
PXF_INLINE void store_raw_runs(const job &j, span columns, int y, const raw_run<TARGET, N> &run)
{
    constexpr int WORDS = raw_run<TARGET, N>::WORDS;
    constexpr int GRANULE = granule_of(WORDS);
    uint32_t misfit = (uint32_t)length_of(columns) % N;
    FOR_UNROLLED (int p = 0; p < run.PLANES; p++)
        misfit |= (uint32_t)(uint64_t)sample_address<TARGET>(j.target, columns.begin, y, p) %
                  (4 * GRANULE);
    if (WORDS == GRANULE && (FORM.aligned_rows || !misfit)) {
        FOR_UNROLLED (int p = 0; p < run.PLANES; p++)
            if (N * lane_index() < length_of(columns))
                store_chunk<GRANULE>(sample_address<TARGET>(j.target, columns.begin, y, p) +
                                         4 * WORDS * lane_index(),
                                     run.words[p]);
        return;
    }
    row_buffer<N *WARP> buffer = row_buffer_at<N * WARP>(warp_index());
    FOR_UNROLLED (int p = 0; p < run.PLANES; p++) {
        FOR_UNROLLED (int k = 0; k < WORDS; k += GRANULE)
            store_chunk<GRANULE>(buffer.memory + p * buffer.PLANE_BYTES +
                                     4 * (WORDS * lane_index() + k),
                                 run.words[p] + k);
    }
    flush_row(j, buffer, columns, y);
}

/* The same from pixels. If `mirrored`, the first thread's first pixel is the row's last. */
template <int N>
PXF_INLINE void store_runs(const job &j, span columns, int y, const pixel v[N], bool mirrored)
{
    if (format<TARGET>::STRIDED || mirrored) {
        store_runs_by_pixel<N>(j, columns, y, v, mirrored);
        return;
    }
    raw_run<TARGET, N> run;
    FOR_UNROLLED (int p = 0; p < run.PLANES; p++) {
        FOR_UNROLLED (int k = 0; k < run.WORDS; k++)
            run.words[p][k] = encode_word(v, p, k);
    }
    store_raw_runs<N>(j, columns, y, run);
}

/*
 * Finds the block's tile, fills what is padding in it, and cuts it down to the rest; false if
 * nothing is left. After a step, padding is always constant.
 */
template <int WARPS>
PXF_INLINE bool find_real_tile(const job &j, int width, int height, span tile[2])
{
    if (!find_tile(j, width, height, tile))
        return false;
    if (!FORM.after.padded)
        return true;
    wait_for_earlier_kernels();
    const pxf_axis *frame = j.geometry.after;
    span columns = intersection(tile[PXF_X], real_positions(FORM.after, frame[PXF_X]));
    span rows = intersection(tile[PXF_Y], real_positions(FORM.after, frame[PXF_Y]));
    FOR_ROLLED (int y = tile[PXF_Y].begin + warp_index(); y < tile[PXF_Y].end; y += WARPS) {
        if (holds(rows, y) && length_of(columns) == length_of(tile[PXF_X]))
            continue;
        FOR_ROLLED (int x = tile[PXF_X].begin + lane_index(); x < tile[PXF_X].end; x += WARP) {
            if (holds(rows, y) && holds(columns, x))
                continue;
            pixel v = {};
            apply_after<1>(j,
                           {pxf_axis_coordinate(frame[PXF_X], x),
                            pxf_axis_coordinate(frame[PXF_Y], y),
                            {},
                            true},
                           &v);
            store_pixel(j, x, y, v);
        }
    }
    tile[PXF_X] = columns;
    tile[PXF_Y] = rows;
    return length_of(columns) > 0 && length_of(rows) > 0;
}

/* Where the target shows a coordinate of the step's result. */
PXF_INLINE int position_of(const job &j, int axis, int coordinate)
{
    return (coordinate - j.geometry.after[axis].start) * j.geometry.after[axis].step;
}

PXF_INLINE pixel finish_pixel(const job &j, int x, int y, pixel v)
{
    apply_after<1>(j, {x, y, {}, false}, &v);
    return v;
}
