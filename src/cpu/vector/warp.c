/*
 * Warps. A few rows at a time go through short loops rather than one long one: a pixel's chain of
 * dependent instructions is too long for the processor to overlap it with the next. Taps are loaded
 * a window for each pixel, which is quicker than gathering.
 */
#include "cpu/vector/survey.h"
#include "cpu/vector/turn.h"

#define APART static __attribute__((noinline))

enum {
    STRIP_ROWS = 4,
    STRIP_VECTORS = STRIP_ROWS * PXF_PATCH_WIDTH / VEC_FLOATS
};

typedef enum needs {
    OFFSETS_ALONE,
    FRACTIONS,
    PAIRED_WEIGHTS
} needs;

/* Some rows of a patch, each of whole vectors. Pixels past the width read a harmless place. */
typedef struct strip {
    vec fractions[STRIP_VECTORS][2]; /* with the top bit flipped; or what pair_weights makes */
    lane results[STRIP_VECTORS][PXF_MAX_LANES];
    int32_t offsets[STRIP_ROWS * PXF_PATCH_WIDTH];
    const uint8_t *pixels;
    int32_t row_stride, ahead, width, rows, row_vectors, vectors, cubic;
    uint8_t *out;
    ptrdiff_t out_stride;
} strip;

/*
 * Where some pixels' taps are: the offset of the first, and the 32 bits of fraction on each axis.
 * A fraction's top bit is flipped, so that a signed comparison finds its carry.
 */
typedef struct places {
    vec offsets, fractions[2];
} places;

/* What moves places by a distance, so many times. `units` are a step's bytes on each axis. */
PXF_INLINE places move_of(const int64_t distance[2], uint64_t times, const int32_t units[2])
{
    uint64_t x = distance[PXF_X] * times;
    uint64_t y = distance[PXF_Y] * times;
    uint32_t offset = (uint32_t)(x >> 32) * units[PXF_X] + (uint32_t)(y >> 32) * units[PXF_Y];
    return (places){v_splat32((int32_t)offset), {v_splat32((int32_t)x), v_splat32((int32_t)y)}};
}

PXF_INLINE places moved(places from, places move, const int32_t units[2])
{
    places to = {v_add32(from.offsets, move.offsets),
                 {v_add32(from.fractions[PXF_X], move.fractions[PXF_X]),
                  v_add32(from.fractions[PXF_Y], move.fractions[PXF_Y])}};
    foreach(axis, 2) to.offsets =
        v_add32(to.offsets,
                v_keep_less_i32(v_splat32(units[axis]), to.fractions[axis], from.fractions[axis]));
    return to;
}

static places first_places(const pxf_patch *patch, const int32_t units[2])
{
    uint32_t offsets[VEC_FLOATS] = {0};
    uint32_t fractions[2][VEC_FLOATS];
    for (int axis = 0; axis < 2; axis++) {
        for (int i = 0; i < VEC_FLOATS; i++) {
            uint64_t position = patch->origin[axis] + (uint64_t)patch->across[axis] * i;
            offsets[i] += (uint32_t)(position >> 32) * units[axis];
            fractions[axis][i] = (uint32_t)position ^ 0x80000000U;
        }
    }
    return (places){v_load(offsets), {v_load(fractions[PXF_X]), v_load(fractions[PXF_Y])}};
}

/* Byte `i` of a shuffle that repeats word `which` of each dword; and of one that widens it. */
PXF_INLINE int repeating_word(int i, int which)
{
    return (i & ~3) + 2 * which + i % 2;
}

PXF_INLINE int widening_word(int i, int which)
{
    return i % 2 ? -1 : (i & ~3) + 2 * which + i % 4 / 2;
}

/* Turns the fractions into the left taps' weights and the right's, upper and lower in pairs. */
PXF_INLINE void pair_weights(vec fractions[2])
{
    vec x = v_xor(v_shuffle(fractions[PXF_X], V_PATTERN(repeating_word, 1)), v_splat16(INT16_MIN));
    vec y =
        v_shr_u16(v_shuffle(fractions[PXF_Y], V_PATTERN(repeating_word, 1)), 16 - PXF_WARP_BITS);
    /* The exclusive or puts the top bit back, and makes -y - 1 of the upper row's copy. */
    int32_t top = 1 << (PXF_WARP_BITS - 1);
    vec rows = v_add16(v_xor(y, v_splat32(top << 16 | (top ^ UINT16_MAX))), v_splat32(2 * top + 1));
    fractions[1] = v_mul_round_i16(rows, v_shr_u16(x, 1));
    fractions[0] = v_sub16(rows, fractions[1]);
}

PXF_INLINE void put_places(strip *s, int32_t k, places at, needs needed)
{
    v_store(s->offsets + k * VEC_FLOATS, at.offsets);
    if (needed == PAIRED_WEIGHTS)
        pair_weights(at.fractions);
    if (needed != OFFSETS_ALONE)
        foreach(axis, 2) s->fractions[k][axis] = at.fractions[axis];
}

/* The strip's places, from `*first` on, which it moves down. */
APART void place_by_steps(strip *s, places *first, const places moves[2], const int32_t units[2],
                          needs needed)
{
    const int32_t own_units[] = {units[PXF_X], units[PXF_Y]};
    places across = moves[PXF_X];
    for (int32_t row = 0, k = 0, end = s->row_vectors; row < s->rows;
         row++, end += s->row_vectors) {
        for (places at = *first; k < end; k++, at = moved(at, across, own_units))
            put_places(s, k, at, needed);
        *first = moved(*first, moves[PXF_Y], own_units);
    }
}

APART void place_by_spots(strip *s, const pxf_spots *spots, int32_t top, const int32_t units[2],
                          needs needed)
{
    vec corner = v_splat32((int32_t)((uint32_t)spots->least[PXF_X] * units[PXF_X] +
                                     (uint32_t)spots->least[PXF_Y] * units[PXF_Y]));
    vec steps[] = {v_splat32(units[PXF_X]), v_splat32(units[PXF_Y])};
    for (int32_t y = top, k = 0, width = s->width; y < top + s->rows; y++) {
        for (int32_t x = 0; x < width; x += VEC_FLOATS, k++) {
            places at = {.offsets = v_sub32(v_zero(), corner)};
            foreach(axis, 2)
            {
                at.offsets =
                    v_add32(at.offsets, v_mul32(v_load(&spots->whole[axis][y][x]), steps[axis]));
                at.fractions[axis] =
                    v_xor(v_load(&spots->fractions[axis][y][x]), v_splat32(INT32_MIN));
            }
            put_places(s, k, at, needed);
        }
    }
}

PXF_INLINE void prefetch_taps(const uint8_t *pixels, const int32_t *offsets, int32_t ahead,
                              bool often)
{
    prefetch(pixels, (ptrdiff_t)*offsets + ahead, 1);
    if (often || VEC_FLOATS > 8)
        prefetch(pixels, (ptrdiff_t)offsets[VEC_FLOATS / 2] + ahead, 1);
}

/* Where a row of results is made: in place if it is whole vectors, and otherwise in `spare`. */
PXF_INLINE uint8_t *start_row(const strip *s, int32_t row, size_t pixel_size, uint8_t *spare)
{
    uint8_t *out = s->out + row * s->out_stride;
    prefetch(out, PXF_PATCH_WIDTH * pixel_size, PXF_PATCH_WIDTH * pixel_size);
    return s->width % VEC_FLOATS ? spare : out;
}

PXF_INLINE void finish_row(const strip *s, int32_t row, size_t pixel_size, const uint8_t *spare)
{
    if (s->width % VEC_FLOATS)
        memcpy(s->out + row * s->out_stride, spare, s->width * pixel_size);
}

/* Each copy of a group may run over into the next pixel. */
PXF_INLINE void copy_nearest_as(int size, const strip *s)
{
    const uint8_t *pixels = s->pixels;
    size_t width = s->width;
    ptrdiff_t ahead = s->ahead;
    for (int32_t row = 0; row < s->rows; row++) {
        const int32_t *offsets = s->offsets + row * s->row_vectors * VEC_FLOATS;
        uint8_t *out = s->out + row * s->out_stride;
        prefetch(out, PXF_PATCH_WIDTH * size, PXF_PATCH_WIDTH * size);
        size_t x = 0;
        for (; x + 4 + (cell_of(size) > size) <= width; x += 4) {
            uint8_t cells[4][PXF_WINDOW];
            prefetch(pixels, offsets[x] + ahead, 1);
            foreach(k, 4) memcpy(cells[k], pixels + offsets[x + k], cell_of(size));
            foreach(k, 4) memcpy(out + (x + k) * size, cells[k], cell_of(size));
        }
        for (; x < width; x++)
            memcpy(out + x * size, pixels + offsets[x], size);
    }
}

APART void copy_nearest(const strip *s, int size)
{
    WITH_PIXEL_SIZE(copy_nearest_as, size, s);
}

PXF_INLINE void find_weights(const strip *s, lane weights[4], pxf_filter filter, vec fraction)
{
    vec top = v_shr_u32(v_xor(fraction, v_splat32(INT32_MIN)), 8);
    lane past = lane_mul(lane_of_i32(top), lane_splat(0x1p-24F));
    if (filter == PXF_FILTER_CUBIC) {
        pxf_cubic_weights(s->cubic, past, weights);
    } else {
        weights[0] = lane_sub(lane_splat(1), past);
        weights[1] = past;
    }
}

PXF_INLINE lane weigh(int k, lane sum, lane sample, lane weight)
{
    return k == 0 ? lane_mul(sample, weight) : lane_fma(sample, weight, sum);
}

/* Bytes, a pixel to each dword of a vector. The sums are whole numbers, of PXF_WARP_BITS. */

PXF_INLINE void blend_bytes(int lanes, strip *s)
{
    const uint8_t *upper = s->pixels;
    const uint8_t *lower = upper + s->row_stride;
    for (int32_t v = 0, end = s->vectors, ahead = s->ahead; v < end; v++) {
        const int32_t *offsets = s->offsets + v * VEC_FLOATS;
        prefetch_taps(upper, offsets, ahead, false);
        vec pairs[4];
        foreach(k, 4) pairs[k] = v_zip_low8(v_load_half_windows(upper, offsets + k, 4),
                                            v_load_half_windows(lower, offsets + k, 4));
        v_transpose(pairs);
        vec sums[PXF_MAX_LANES];
        foreach(i, 2 * lanes)
        {
            vec words = v_shuffle(pairs[i / 2], V_PATTERN(widening_word, i % 2));
            sums[i % lanes] = i < lanes ? v_dot_i16(words, s->fractions[v][0])
                                        : v_add_dot_i16(sums[i % lanes], words, s->fractions[v][1]);
        }
        foreach(c, lanes) s->results[v][c] = lane_of_i32(sums[c]);
    }
}

/* The weights of taps 0 and 2 as one pair of words, and those of 1 and 3 as another. */
PXF_INLINE void fix_cubic_weights(const strip *s, vec pairs[2], vec fraction)
{
    lane weights[4];
    vec fixed[4];
    find_weights(s, weights, PXF_FILTER_CUBIC, fraction);
    foreach(k, 4) fixed[k] = v_round(lane_mul(weights[k], lane_splat(1 << PXF_WARP_BITS)));
    fixed[1] =
        v_sub32(v_sub32(v_splat32(1 << PXF_WARP_BITS), fixed[0]), v_add32(fixed[2], fixed[3]));
    foreach(k, 2) pairs[k] =
        v_or(v_and(fixed[k], v_splat32(UINT16_MAX)), v_shl32(fixed[k + 2], 16));
}

/* Byte `i` of a shuffle that makes a dword of each lane of four packed pixels; and its reverse. */
PXF_INLINE int separating(int i, int lanes)
{
    return i % 4 * lanes + i / 4;
}

PXF_INLINE int interleaving(int i, int lanes)
{
    return i % lanes * 4 + i / lanes;
}

PXF_INLINE void weigh_cubic_bytes(int lanes, strip *s)
{
    for (int32_t v = 0; v < s->vectors; v++) {
        vec across[2];
        lane down[4];
        lane sums[PXF_MAX_LANES] = {0};
        fix_cubic_weights(s, across, s->fractions[v][PXF_X]);
        find_weights(s, down, PXF_FILTER_CUBIC, s->fractions[v][PXF_Y]);
        prefetch_taps(s->pixels, s->offsets + v * VEC_FLOATS, s->ahead, false);
        const uint8_t *row = s->pixels;
        for (int j = 0; j < 4; j++, row += s->row_stride) {
            vec taps[4];
            foreach(k, 4) taps[k] = v_load_windows(row, s->offsets + v * VEC_FLOATS + k, 4);
            foreach(k, lanes > 1 ? 4 : 0) taps[k] =
                v_shuffle(taps[k], V_PATTERN(separating, lanes));
            v_transpose(taps);
            foreach(c, lanes)
            {
                vec even = v_dot_i16(v_and(taps[c], v_splat16(UINT8_MAX)), across[0]);
                vec sum = v_add_dot_i16(even, v_shr_u16(taps[c], 8), across[1]);
                sums[c] = lane_fma(lane_of_i32(sum), down[j], sums[c]);
            }
        }
        foreach(c, lanes) s->results[v][c] = sums[c];
    }
}

PXF_INLINE lane unscaled(lane sum)
{
    return lane_mul(sum, lane_splat(1.0F / (1 << PXF_WARP_BITS)));
}

PXF_INLINE void store_plane_bytes(uint8_t *out, const lane (*results)[PXF_MAX_LANES])
{
    vec v[4];
    foreach(k, 4) v[k] = v_round(unscaled(results[k][0]));
    v_store(out, v_order_double_pack(pack_bytes(v)));
}

PXF_INLINE void store_bytes(int lanes, uint8_t *out, const lane *results, size_t size)
{
    vec v[4];
    foreach(c, 4) v[c] = v_round(unscaled(results[c % lanes]));
    vec pixels =
        lanes == 1 ? pack_bytes(v) : v_shuffle(pack_bytes(v), V_PATTERN(interleaving, lanes));
    v_store_part(out, lanes < 4 ? v_compact(pixels, lanes) : pixels, size);
}

PXF_INLINE void store_as_floats(int lanes, uint8_t *out, const lane *results)
{
    vec v[4];
    foreach(c, lanes) v[c] = v_bits(unscaled(results[c]));
    if (lanes == 1)
        v_store(out, v[0]);
    else
        v_store_pixels(out, v, lanes, 4);
}

PXF_INLINE void store_sums(int lanes, const strip *s, bool bytes)
{
    float spare[PXF_PATCH_WIDTH * PXF_MAX_LANES];
    size_t pixel_size = lanes * (bytes ? 1 : sizeof(float));
    for (int32_t row = 0, v = 0; row < s->rows; row++) {
        uint8_t *out = start_row(s, row, pixel_size, (uint8_t *)spare);
        int32_t end = v + s->row_vectors;
        for (; pixel_size == 1 && v + 4 <= end; v += 4, out += VEC_BYTES)
            store_plane_bytes(out, s->results + v);
        for (; v < end; v++, out += VEC_FLOATS * pixel_size) {
            if (bytes)
                store_bytes(lanes, out, s->results[v], VEC_FLOATS * pixel_size);
            else
                store_as_floats(lanes, out, s->results[v]);
        }
        finish_row(s, row, pixel_size, (uint8_t *)spare);
    }
}

APART void sample_bytes(strip *s, const pxf_patch *patch)
{
    if (patch->filter == PXF_FILTER_LINEAR)
        WITH_LANES(blend_bytes, patch->lanes, s);
    else
        WITH_LANES(weigh_cubic_bytes, patch->lanes, s);
    if (patch->result == PXF_U8)
        WITH_LANES(store_sums, patch->lanes, s, true);
    else
        WITH_LANES(store_sums, patch->lanes, s, false);
}

/* Floats and words. One lane has a pixel to each float of a vector, and more one to each window. */

/* The first `count` samples at every fourth offset, each in a dword. */
PXF_INLINE vec load_samples(pxf_dtype dtype, int count, const uint8_t *row, const int32_t *offsets)
{
    vec v = count * PXF_SAMPLE_SIZE(dtype) <= 8 ? v_load_half_windows(row, offsets, 4)
                                                : v_load_windows(row, offsets, 4);
    return dtype == PXF_U16 ? v_zip_low16(v, v_zero()) : v;
}

PXF_INLINE lane decode(pxf_dtype dtype, vec samples)
{
    return dtype == PXF_U16 ? lane_of_i32(samples) : lane_of_bits(samples);
}

PXF_INLINE void weigh_plane(int taps, pxf_dtype dtype, const strip *s, int32_t v,
                            lane weights[2][4], uint8_t *out)
{
    lane total = lane_splat(0);
    foreach(j, taps)
    {
        const uint8_t *row = s->pixels + (ptrdiff_t)j * s->row_stride;
        vec samples[4];
        foreach(k, 4) samples[k] = load_samples(dtype, taps, row, s->offsets + v * VEC_FLOATS + k);
        v_transpose(samples);
        lane sum = total;
        foreach(i, taps) sum = weigh(i, sum, decode(dtype, samples[i]), weights[PXF_X][i]);
        total = weigh(j, total, sum, weights[PXF_Y][j]);
    }
    v_store(out, v_bits(total));
}

PXF_INLINE void weigh_pixels(int taps, pxf_dtype dtype, int lanes, const strip *s, int32_t v,
                             lane weights[2][4], uint8_t *out)
{
    size_t size = lanes * sizeof(float);
    const uint8_t *pixels = s->pixels;
    ptrdiff_t stride = s->row_stride;
    vec totals[4];
    foreach(k, 4)
    {
        vec own = v_add32(v_splat32(0x03020100), v_splat8(4 * k));
        lane total = lane_splat(0);
        foreach(j, taps)
        {
            lane sum = total;
            foreach(i, taps) sum = weigh(
                i, sum,
                decode(dtype, load_samples(dtype, lanes,
                                           pixels + j * stride + i * lanes * PXF_SAMPLE_SIZE(dtype),
                                           s->offsets + v * VEC_FLOATS + k)),
                lane_of_bits(v_shuffle(v_bits(weights[PXF_X][i]), own)));
            total = weigh(j, total, sum, lane_of_bits(v_shuffle(v_bits(weights[PXF_Y][j]), own)));
        }
        totals[k] = v_bits(total);
    }
    v_zip_windows4(totals);
    foreach(k, 4)
        v_store_part(out + k * VEC_WINDOWS * size,
                     lanes < 4 ? v_compact(totals[k], lanes) : totals[k], VEC_WINDOWS * size);
}

PXF_INLINE void sample_floats_as(int lanes, pxf_filter filter, pxf_dtype dtype, const strip *s)
{
    float spare[PXF_PATCH_WIDTH * PXF_MAX_LANES];
    size_t pixel_size = lanes * sizeof(float);
    for (int32_t row = 0, v = 0; row < s->rows; row++) {
        uint8_t *out = start_row(s, row, pixel_size, (uint8_t *)spare);
        for (int32_t end = v + s->row_vectors; v < end; v++, out += VEC_FLOATS * pixel_size) {
            lane weights[2][4];
            foreach(axis, 2) find_weights(s, weights[axis], filter, s->fractions[v][axis]);
            prefetch_taps(s->pixels, s->offsets + v * VEC_FLOATS, s->ahead, true);
            if (lanes == 1)
                weigh_plane(pxf_warp_taps(filter), dtype, s, v, weights, out);
            else
                weigh_pixels(pxf_warp_taps(filter), dtype, lanes, s, v, weights, out);
        }
        finish_row(s, row, pixel_size, (uint8_t *)spare);
    }
}

APART void sample_floats(const strip *s, const pxf_patch *patch)
{
    if (patch->dtype == PXF_U16)
        WITH_LANES(sample_floats_as, patch->lanes, PXF_FILTER_LINEAR, PXF_U16, s);
    else if (patch->filter == PXF_FILTER_LINEAR)
        WITH_LANES(sample_floats_as, patch->lanes, PXF_FILTER_LINEAR, PXF_F32, s);
    else
        WITH_LANES(sample_floats_as, patch->lanes, PXF_FILTER_CUBIC, PXF_F32, s);
}

static void start_strip(strip *s, const pxf_patch *patch, ptrdiff_t out_stride)
{
    s->pixels = patch->pixels;
    s->row_stride = patch->row_stride;
    s->cubic = patch->cubic;
    s->ahead = patch->ahead;
    s->width = patch->width;
    s->row_vectors = pxf_ceil_div(patch->width, VEC_FLOATS);
    s->out_stride = out_stride;
}

static void sample_patch(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    const int32_t units[] = {patch->lanes * PXF_SAMPLE_SIZE(patch->dtype), patch->row_stride};
    needs needed = patch->filter == PXF_FILTER_NEAREST                            ? OFFSETS_ALONE
                   : patch->filter == PXF_FILTER_LINEAR && patch->dtype == PXF_U8 ? PAIRED_WEIGHTS
                                                                                  : FRACTIONS;
    places first = patch->spots ? (places){0} : first_places(patch, units);
    places moves[] = {move_of(patch->across, VEC_FLOATS, units), move_of(patch->down, 1, units)};
    strip s;
    start_strip(&s, patch, out_stride);
    for (int32_t top = 0; top < patch->height; top += STRIP_ROWS) {
        s.out = out + top * out_stride;
        s.rows = pxf_min(patch->height - top, STRIP_ROWS);
        s.vectors = s.rows * s.row_vectors;
        if (patch->spots)
            place_by_spots(&s, patch->spots, top, units, needed);
        else
            place_by_steps(&s, &first, moves, units, needed);
        for (int32_t x = s.width; x % VEC_FLOATS; x++)
            for (int32_t row = 0; row < s.rows; row++)
                s.offsets[row * s.row_vectors * VEC_FLOATS + x] = 0;
        if (patch->filter == PXF_FILTER_NEAREST)
            copy_nearest(&s, units[PXF_X]);
        else if (patch->dtype == PXF_U8)
            sample_bytes(&s, patch);
        else
            sample_floats(&s, patch);
    }
}

static void turn_patch(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    int size = patch->lanes * PXF_SAMPLE_SIZE(patch->dtype);
    if (patch->width * cell_of(size) < VEC_BYTES || patch->height * cell_of(size) < PXF_WINDOW)
        sample_patch(out, out_stride, patch);
    else
        WITH_PIXEL_SIZE(turn_as, size, out, out_stride, patch);
}

void FILL_SLOTS(warp)(pxf_slots *slots)
{
    slots->warp = (pxf_warp_slots){survey_spots, sample_patch, turn_patch};
}
