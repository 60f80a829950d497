/*
 * Warps, a pixel to each float of a vector. A window of taps is loaded for each pixel and four such
 * vectors are transposed, which is quicker than gathering and the same for any type and channels.
 */
#include "cpu/vector/vocabulary.h"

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

PXF_INLINE void find_weights(lane weights[4], pxf_filter filter, vec fraction)
{
    vec top = v_shr_u32(v_xor(fraction, v_splat32(INT32_MIN)), 8);
    lane past = lane_mul(lane_of_i32(top), lane_splat(0x1p-24F));
    if (filter == PXF_FILTER_CUBIC) {
        pxf_cubic_weights(past, weights);
    } else {
        weights[0] = lane_sub(lane_splat(1), past);
        weights[1] = past;
    }
}

/* The first `count` samples at each pixel's offset. */
PXF_INLINE void load_taps(lane *samples, int count, pxf_dtype dtype, const uint8_t *row,
                          const int32_t *offsets)
{
    int per_window = PXF_WINDOW / PXF_SAMPLE_SIZE(dtype);
    foreach(window, pxf_ceil_div(count, per_window))
    {
        int first = window * per_window;
        vec dwords[4];
        foreach(k, 4) dwords[k] = v_load_windows(row + window * PXF_WINDOW, offsets + k, 4);
        v_transpose(dwords);
        foreach(i, pxf_min(per_window, count - first)) samples[first + i] =
            dtype == PXF_F32 ? lane_of_bits(dwords[i])
            : i % 4 == 0     ? lane_of_i32(v_and(dwords[i / 4], v_splat32(UINT8_MAX)))
                             : lane_of_i32(v_shuffle(dwords[i / 4], V_PATTERN(widening, i % 4, 4)));
    }
}

PXF_INLINE lane weigh(int taps, int k, lane sum, lane sample, const lane *weights)
{
    if (taps == 1)
        return sample;
    return k == 0 ? lane_mul(sample, weights[0]) : lane_fma(sample, weights[k], sum);
}

/* Byte `i` of four packed pixels, from a window with four bytes of each lane. */
PXF_INLINE int interleaving(int i, int lanes)
{
    return i % lanes * 4 + i / lanes;
}

PXF_INLINE void store_warped(uint8_t *out, const lane *results, int lanes, bool bytes, size_t count)
{
    vec v[4];
    foreach(c, 4) v[c] = bytes ? v_round(results[c % lanes]) : v_bits(results[c % lanes]);
    if (bytes) {
        vec pixels = v_shuffle(pack_bytes(v), V_PATTERN(interleaving, lanes));
        v_store_part(out, lanes < 4 ? v_compact(pixels, lanes) : pixels, count * lanes);
    } else if (lanes == 1) {
        v_store_part(out, v[0], count * 4);
    } else if (count == VEC_FLOATS) {
        v_store_pixels(out, v, lanes, 4);
    } else {
        uint8_t pixels[PXF_MAX_LANES * VEC_BYTES];
        v_store_pixels(pixels, v, lanes, 4);
        memcpy(out, pixels, count * lanes * 4);
    }
}

PXF_INLINE void sample_pixels(vec *results, pxf_filter filter, pxf_dtype dtype, int lanes,
                              const pxf_patch *patch, const int32_t *offsets,
                              const vec fractions[2])
{
    int taps = pxf_warp_taps(filter);
    lane across[4];
    lane down[4];
    find_weights(across, filter, fractions[PXF_X]);
    find_weights(down, filter, fractions[PXF_Y]);
    foreach(j, taps)
    {
        lane samples[4 * PXF_MAX_LANES];
        load_taps(samples, taps * lanes, dtype, patch->pixels + j * patch->row_stride, offsets);
        foreach(c, lanes)
        {
            lane sum = samples[c];
            foreach(i, taps) sum = weigh(taps, i, sum, samples[i * lanes + c], across);
            results[c] = v_bits(weigh(taps, j, j ? lane_of_bits(results[c]) : sum, sum, down));
        }
    }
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

PXF_INLINE void sum_byte_taps(vec *sums, int lanes, const pxf_patch *patch, const int32_t *offsets,
                              const vec weights[2])
{
    const uint8_t *lower = patch->pixels + patch->row_stride;
    vec pairs[4];
    foreach(k, 4) pairs[k] = v_zip_low8(v_load_half_windows(patch->pixels, offsets + k, 4),
                                        v_load_half_windows(lower, offsets + k, 4));
    v_transpose(pairs);
    foreach(i, 2 * lanes)
    {
        vec words = v_shuffle(pairs[i / 2], V_PATTERN(widening_word, i % 2));
        sums[i % lanes] = i < lanes ? v_dot_i16(words, weights[0])
                                    : v_add_dot_i16(sums[i % lanes], words, weights[1]);
    }
}

/*
 * A row goes through three short loops rather than one long one: a pixel's chain of dependent
 * instructions is too long for the processor to overlap it with the next.
 */
PXF_INLINE void warp_row(int lanes, pxf_filter filter, pxf_dtype dtype, uint8_t *out,
                         const pxf_patch *patch, places at, places step, const int32_t units[2])
{
    int32_t width = patch->width;
    bool fixed = filter == PXF_FILTER_LINEAR && dtype == PXF_U8;
    bool bytes = dtype == PXF_U8 && patch->result == PXF_U8;
    int32_t vectors = pxf_ceil_div(width, VEC_FLOATS);
    int32_t offsets[PXF_PATCH_WIDTH];
    vec fractions[PXF_PATCH_WIDTH / VEC_FLOATS][2];
    vec sums[PXF_PATCH_WIDTH / VEC_FLOATS][PXF_MAX_LANES];
    for (int32_t k = 0; k < vectors; k++, at = moved(at, step, units)) {
        v_store(offsets + k * VEC_FLOATS, at.offsets);
        fractions[k][PXF_X] = at.fractions[PXF_X];
        fractions[k][PXF_Y] = at.fractions[PXF_Y];
        if (fixed)
            pair_weights(fractions[k]);
    }
    for (int32_t i = width; i % VEC_FLOATS; i++)
        offsets[i] = 0;
    for (int32_t k = 0; k < vectors; k++) {
        const int32_t *own = offsets + k * VEC_FLOATS;
        prefetch(patch->pixels, (ptrdiff_t)*own + patch->ahead, 1);
        if (dtype == PXF_F32 || VEC_FLOATS > 8)
            prefetch(patch->pixels, (ptrdiff_t)own[VEC_FLOATS / 2] + patch->ahead, 1);
        if (fixed)
            sum_byte_taps(sums[k], lanes, patch, own, fractions[k]);
        else
            sample_pixels(sums[k], filter, dtype, lanes, patch, own, fractions[k]);
    }
    size_t pixel_size = lanes * (bytes ? 1 : sizeof(float));
    prefetch(out, PXF_PATCH_WIDTH * pixel_size, PXF_PATCH_WIDTH * pixel_size);
    for (int32_t k = 0; k < vectors; k++, out += VEC_FLOATS * pixel_size) {
        lane results[PXF_MAX_LANES];
        foreach(c, lanes) results[c] =
            fixed ? lane_mul(lane_of_i32(sums[k][c]), lane_splat(1.0F / (1 << PXF_WARP_BITS)))
                  : lane_of_bits(sums[k][c]);
        int32_t left = width - k * VEC_FLOATS;
        if (bytes && left >= VEC_FLOATS)
            store_warped(out, results, lanes, true, VEC_FLOATS);
        else
            store_warped(out, results, lanes, bytes, pxf_min(left, VEC_FLOATS));
    }
}

PXF_INLINE void warp_as(int lanes, pxf_filter filter, pxf_dtype dtype, uint8_t *out,
                        ptrdiff_t out_stride, pxf_patch patch)
{
    const int32_t units[] = {lanes * PXF_SAMPLE_SIZE(dtype), patch.row_stride};
    places at = first_places(&patch, units);
    places across = move_of(patch.across, VEC_FLOATS, units);
    places down = move_of(patch.down, 1, units);
    for (int32_t row = 0; row < patch.height; row++, at = moved(at, down, units))
        warp_row(lanes, filter, dtype, out + row * out_stride, &patch, at, across, units);
}

#define WARP(name, filter)                                                               \
    static void warp_##name(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)  \
    {                                                                                    \
        if (patch->dtype == PXF_U8)                                                      \
            WITH_LANES(warp_as, patch->lanes, filter, PXF_U8, out, out_stride, *patch);  \
        else                                                                             \
            WITH_LANES(warp_as, patch->lanes, filter, PXF_F32, out, out_stride, *patch); \
    }
PXF_EACH_WARP(WARP)

void FILL_SLOTS(warp)(pxf_slots *slots)
{
#define FILL_WARP(name, filter) slots->warp.patch[filter] = warp_##name;
    PXF_EACH_WARP(FILL_WARP)
}
