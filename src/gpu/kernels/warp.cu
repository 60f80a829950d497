/*
 * Warps. A block copies the box of its tile's taps to shared memory. Each warp of threads then
 * makes bands of the tile in patches of 8 by 4, whose taps meet in few banks at any angle.
 */
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/positions.cuh"

constexpr int WARPS = PXF_WARP_WARPS;
constexpr int ACROSS = WARP / PXF_BAND_ROWS;
constexpr int ROW_BYTES = pxf_band_row_bytes(FORM.target, SIDE);
constexpr int PLANE_BYTES = PXF_BAND_ROWS * ROW_BYTES;
constexpr int TARGET_PLANES = format<TARGET>::PLANES;
constexpr int TARGET_BYTES = format<TARGET>::PIXEL_BYTES;
constexpr bool BUFFERED = !format<TARGET>::STRIDED && format<TARGET>::ALIGNED;
constexpr bool CLIPS = FORM.numbers.column;

/* Pixels that a thread makes before it stores any: its loads cannot pass a store that may alias. */
constexpr int GROUP = TAPS >= 4 || TEXEL_BYTES > 4 ? 2 : 4;

/* A thread's row of a band. In the buffer it has the skew that it has in the target. */
struct band_row {
    int left, width, top; /* in the target */
    int x, y;             /* the thread's first pixel, in the step's result */
    char *target[TARGET_PLANES];
    char *own[TARGET_PLANES]; /* the thread's first pixel, in the buffer */
};

PXF_INLINE int first_column()
{
    return lane_index() & (ACROSS - 1);
}

PXF_INLINE band_row start_row(const job &j, const span tile[2], int top)
{
    const pxf_axis *frame = j.geometry.after;
    band_row row = {tile[PXF_X].begin, length_of(tile[PXF_X]), top,
                    pxf_axis_coordinate(frame[PXF_X], tile[PXF_X].begin + first_column()),
                    pxf_axis_coordinate(frame[PXF_Y], top)};
    FOR_UNROLLED (int p = 0; p < TARGET_PLANES; p++) {
        row.target[p] = sample_address<TARGET>(j.target, row.left, top, p);
        row.own[p] = shared_memory() + (warp_index() * TARGET_PLANES + p) * PLANE_BYTES +
                     (int)((uint32_t)lane_index() / ACROSS) * ROW_BYTES +
                     (uint32_t)(uint64_t)row.target[p] % 16 + first_column() * TARGET_BYTES;
    }
    return row;
}

/* The x of the pixel that is `done` past the thread's first. */
PXF_INLINE int coordinate_in(const job &j, const band_row &row, int done)
{
    return row.x + done * j.geometry.after[PXF_X].step;
}

PXF_INLINE void put_result(const job &j, const band_row &row, int done, pixel v)
{
    typedef format<TARGET> F;
    typedef bits_of_size<F::SIZE> sample;
    int column = first_column() + done;
    v = finish_pixel(j, coordinate_in(j, row, done), row.y, v);
    if (!BUFFERED && !GIVES_BITS) {
        store_pixel(j, row.left + column, row.top, v);
        return;
    }
    FOR_UNROLLED (int c = 0; c < F::LANES; c++) {
        char *address = !BUFFERED ? sample_address<TARGET>(j.target, row.left + column, row.top, c)
                        : F::PACKED ? row.own[0] + (done * TARGET_BYTES + c * F::SIZE)
                                    : row.own[c % TARGET_PLANES] + done * TARGET_BYTES;
        *(sample *)address =
            (sample)(GIVES_BITS ? pxf_float_to_bits(v.lane[c]) : encode_sample(v.lane[c]));
    }
}

/* For the threads that share a row: aligned lines, and then the samples on either side of them. */
PXF_INLINE void flush_band_plane(const char *from, char *to, int bytes)
{
    typedef bits_of_size<format<TARGET>::SIZE> sample;
    int head = pxf_min((int)(-(uint64_t)to % 16), bytes);
    int end = head + ((bytes - head) & ~15);
    FOR_UNROLLED (int first = 0; first < SIDE * TARGET_BYTES; first += 16 * ACROSS) {
        int at = head + 16 * first_column() + first;
        if (at < end)
            *(chunk<4> *)(to + at) = *(const chunk<4> *)(from + at);
    }
    if (end - head == bytes)
        return;
    FOR_UNROLLED (int first = 0; first < 16; first += sizeof(sample) * ACROSS) {
        int at = first + (int)sizeof(sample) * first_column();
        if (at < head)
            *(sample *)(to + at) = *(const sample *)(from + at);
        if (end + at < bytes)
            *(sample *)(to + end + at) = *(const sample *)(from + end + at);
    }
}

/*
 * A row with all of its taps in the box. Past the end of one that is not FULL, a thread stays put.
 */
template <bool FULL>
PXF_INLINE void make_affine_row(const job &j, const mapper &m, const texel_box &box,
                                const band_row &row)
{
    uint64_t position[2];
    uint64_t step[2];
    find_position(m, row.x, row.y, position);
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        step[axis] =
            (uint64_t)m.matrix.m[3 * axis] * (uint64_t)(ACROSS * j.geometry.after[PXF_X].step);
        position[axis] -= (uint64_t)box.at[axis].begin << 32;
    }
    int offset = texel_offset(box, spot_of(position).whole[PXF_X], spot_of(position).whole[PXF_Y]);
    int whole_step = texel_offset(box, spot_of(step).whole[PXF_X], spot_of(step).whole[PXF_Y]);
    int end = FULL ? SIDE : row.width - first_column();
    constexpr int UNROLLED = FULL && TAPS < 4 ? 4 : 1;
    _Pragma("unroll UNROLLED") for (int done = 0; done < end; done += GROUP * ACROSS)
    {
        pixel v[GROUP];
        FOR_UNROLLED (int k = 0; k < GROUP; k++) {
            v[k] = MAPPING == PXF_MAPPING_TURN ? result_of(load_texel(offset))
                                               : sample_box(box, spot_of(position));
            if (FULL || done + (k + 1) * ACROSS < end)
                offset += whole_step, position[PXF_X] += step[PXF_X],
                    position[PXF_Y] += step[PXF_Y];
        }
        FOR_UNROLLED (int k = 0; k < GROUP; k++)
            if (FULL || done + k * ACROSS < end)
                put_result(j, row, done + k * ACROSS, v[k]);
    }
}

/* Each lane of a glitch reads a spot of its own. */
template <bool NEAR> PXF_INLINE spot lane_spot(const mapper &m, int x, int y, int c)
{
    if (MAPPING != PXF_MAPPING_GLITCH)
        return find_spot<NEAR>(m, x, y);
    const int32_t *by = pxf_shifts_of(m.numbers)[first_channel() + c].by;
    return {{x + by[PXF_X], y + by[PXF_Y]}};
}

constexpr int SPOTS = MAPPING == PXF_MAPPING_GLITCH ? STEP_LANES : 1;

PXF_INLINE void take_lanes(pixel &v, const pixel &from, int c)
{
    if (SPOTS == 1)
        v = from;
    else
        v.lane[c] = from.lane[c];
}

/* True if the pixel is to be left out. */
PXF_INLINE bool apply_clip(const job &j, spot &at)
{
    if (!CLIPS)
        return false;
    const pxf_clip *clip = (const pxf_clip *)j.numbers;
    int64_t position[2];
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        position[axis] = at.whole[axis] * 0x100000000LL + at.fraction[axis];
        int64_t clamped = FORM.variant & PXF_WARP_CLAMPS
                              ? pxf_clamp_position(clip, axis, position[axis])
                              : position[axis];
        at.whole[axis] = (int)(clamped >> 32);
        at.fraction[axis] = (uint32_t)clamped;
    }
    return !pxf_clip_holds(clip, position[PXF_X], position[PXF_Y]);
}

/* In a thread's mask of the pixels that it has left out of a row. */
PXF_INLINE uint32_t bit_of(int done)
{
    return 1U << (uint32_t)done / ACROSS;
}

/* A group of pixels at once, unless some of their taps are not in the box. */
PXF_INLINE bool make_group(const job &j, const mapper &m, const texel_box &box, const band_row &row,
                           int done, uint32_t &left_out)
{
    spot at[GROUP][SPOTS];
    bool clipped[GROUP];
    bool boxed = true;
    FOR_UNROLLED (int k = 0; k < GROUP * SPOTS; k++) {
        spot &own = at[k / SPOTS][k % SPOTS];
        own =
            lane_spot<true>(m, coordinate_in(j, row, done + k / SPOTS * ACROSS), row.y, k % SPOTS);
        clipped[k / SPOTS] = apply_clip(j, own);
        own = clipped[k / SPOTS] ? spot{} : from_corner(box, own);
        boxed &= STRAYS || holds_taps(box, own);
    }
    if (!boxed)
        return false;
    pixel v[GROUP] = {};
    FOR_UNROLLED (int k = 0; k < GROUP * SPOTS; k++)
        take_lanes(v[k / SPOTS], sample_box(box, at[k / SPOTS][k % SPOTS]), k % SPOTS);
    FOR_UNROLLED (int k = 0; k < GROUP; k++) {
        if (clipped[k])
            left_out |= bit_of(done + k * ACROSS);
        else
            put_result(j, row, done + k * ACROSS, v[k]);
    }
    return true;
}

/* False if the clip leaves it out. */
PXF_INLINE bool make_pixel(const job &j, const mapper &m, const texel_box &box, const band_row &row,
                           int done)
{
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < SPOTS; c++) {
        spot at = lane_spot<false>(m, coordinate_in(j, row, done), row.y, c);
        if (apply_clip(j, at))
            return false;
        take_lanes(v, sample_anywhere(j, box, at), c);
    }
    put_result(j, row, done, v);
    return true;
}

PXF_INLINE uint32_t make_any_row(const job &j, const mapper &m, const texel_box &box,
                                 const band_row &row)
{
    uint32_t left_out = 0;
    int end = row.width - first_column();
    FOR_ROLLED (int first = 0; first < end; first += GROUP * ACROSS) {
        if (box.pitch && first + (GROUP - 1) * ACROSS < end &&
            make_group(j, m, box, row, first, left_out))
            continue;
        FOR_ROLLED (int done = first; done < pxf_min(first + GROUP * ACROSS, end); done += ACROSS)
            left_out |= make_pixel(j, m, box, row, done) ? 0 : bit_of(done);
    }
    return left_out;
}

/* For the whole warp. Where a row has gaps, each thread stores just the pixels that it made. */
PXF_INLINE void flush_row_of_band(const band_row &row, uint32_t left_out)
{
    typedef bits_of_size<format<TARGET>::SIZE> sample;
    uint32_t gaps = left_out;
    FOR_UNROLLED (int distance = 1; CLIPS && distance < ACROSS; distance *= 2)
        gaps |= from_lane(gaps, lane_index() ^ distance);
    FOR_UNROLLED (int p = 0; p < TARGET_PLANES; p++) {
        if (!gaps) {
            flush_band_plane(row.own[p] - first_column() * TARGET_BYTES, row.target[p],
                             row.width * TARGET_BYTES);
            continue;
        }
        char *to = row.target[p] + first_column() * TARGET_BYTES;
        FOR_ROLLED (int done = 0; done < row.width - first_column(); done += ACROSS) {
            FOR_UNROLLED (int k = 0; k < TARGET_BYTES; k += sizeof(sample))
                if (!(left_out & bit_of(done)))
                    *(sample *)(to + done * TARGET_BYTES + k) =
                        *(const sample *)(row.own[p] + done * TARGET_BYTES + k);
        }
    }
}

PXF_INLINE void make_fill_row(const job &j, const band_row &row)
{
    pixel fill = sample_fill(j);
    FOR_IN_FOURS (int done = 0; done < row.width - first_column(); done += ACROSS)
        put_result(j, row, done, fill);
}

/* A group finds only near positions, so a box must lie among those. */
PXF_INLINE bool is_near(const span taps[2])
{
    return AFFINE || (pxf_min(taps[PXF_X].begin, taps[PXF_Y].begin) > 32 - PXF_NEAR_REACH &&
                      pxf_max(taps[PXF_X].end, taps[PXF_Y].end) < PXF_NEAR_REACH - 32);
}

/* And so must a clip, or a group could take a position for one outside it. */
PXF_INLINE bool has_near_clip(const job &j)
{
    const pxf_clip *clip = (const pxf_clip *)j.numbers;
    span taps[2];
    FOR_UNROLLED (int axis = 0; axis < 2; axis++)
        taps[axis] = {(int)(clip->low[axis] >> 32), (int)(clip->high[axis] >> 32)};
    return !CLIPS || is_near(taps);
}

PXF_INLINE pxf_clipping clipping_of(const job &j, const span taps[2])
{
    int32_t least[2] = {taps[PXF_X].begin, taps[PXF_Y].begin};
    int32_t most[2] = {taps[PXF_X].end - TAPS, taps[PXF_Y].end - TAPS};
    return CLIPS ? pxf_clipping_of((const pxf_clip *)j.numbers, least, most) : PXF_CLIPS_NONE;
}

constexpr bool IS_HEAVY = TAPS >= 4 || STAGES > 0 || TEXEL_BYTES > 4;

KERNEL(THREADS, IS_HEAVY ? 3 : BOX_IS_SURE &&SOURCE_WORDS < 4 ? 5 : 4)(LAUNCH l)
{
    job j;
    read_job(l, j);
    span tile[2];
    if (!find_real_tile<WARPS>(j, SIDE, l.header.tile_rows, tile))
        return;
    mapper m;
    read_mapper(l, m);
    span made[2] = {coordinates_of(j.geometry.after[PXF_X], tile[PXF_X]),
                    coordinates_of(j.geometry.after[PXF_Y], tile[PXF_Y])};
    span taps[2];
    find_taps(m, made, taps);
    bool all_fill = sees_only_fill(j, taps[PXF_X], taps[PXF_Y]);
    pxf_clipping clipping = clipping_of(j, taps);
    if (BOX_IS_SURE && clipping == PXF_CLIPS_ALL)
        return;
    bool is_sure = BOX_IS_SURE && clipping == PXF_CLIPS_NONE;
    bool needs_box = !all_fill && clipping != PXF_CLIPS_ALL && is_near(taps) && has_near_clip(j);
    texel_box box = needs_box ? box_around(l, j, taps) : texel_box{};
    if (box.pitch)
        copy_box(j, box);

    FOR_ROLLED (int top = tile[PXF_Y].begin + warp_index() * PXF_BAND_ROWS; top < tile[PXF_Y].end;
                top += WARPS * PXF_BAND_ROWS) {
        band_row row = start_row(j, tile, top + (int)((uint32_t)lane_index() / ACROSS));
        if (row.top >= tile[PXF_Y].end)
            row.width = 0;
        uint32_t left_out = 0;
        if (is_sure && box.pitch && row.width == SIDE)
            make_affine_row<true>(j, m, box, row);
        else if (is_sure && box.pitch)
            make_affine_row<false>(j, m, box, row);
        else if (is_sure && all_fill)
            make_fill_row(j, row);
        else
            left_out = make_any_row(j, m, BOX_IS_SURE && !CLIPS ? texel_box{} : box, row);
        sync_warp();
        if (BUFFERED)
            flush_row_of_band(row, left_out);
        sync_warp();
    }
}
