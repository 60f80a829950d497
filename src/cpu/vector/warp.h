/*
 * Warps, a pixel to each float of a vector. A window of taps is loaded for each pixel and four such
 * vectors are transposed, which is quicker than gathering and the same for any type and channels.
 */
#ifndef PXF_CPU_VECTOR_WARP_H
#define PXF_CPU_VECTOR_WARP_H

/* Positions in 32.32. The fraction's top bit is flipped, so that a signed comparison finds carries.
 */
typedef struct positions {
    vec whole, fraction;
} positions;

PXF_INLINE positions positions_along(int64_t origin, int64_t step)
{
    int32_t wholes[VEC_FLOATS];
    uint32_t fractions[VEC_FLOATS];
    for (int i = 0; i < VEC_FLOATS; i++) {
        uint64_t position = origin + (uint64_t)step * i;
        wholes[i] = (int32_t)(position >> 32);
        fractions[i] = (uint32_t)position ^ 0x80000000U;
    }
    return (positions){v_load(wholes), v_load(fractions)};
}

PXF_INLINE positions moved(positions p, uint64_t distance)
{
    vec fraction = v_add32(p.fraction, v_splat32((int32_t)distance));
    vec whole = v_add32(p.whole, v_splat32((int32_t)(distance >> 32)));
    return (positions){v_count_less_i32(whole, fraction, p.fraction), fraction};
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
#pragma GCC unroll 16
    for (int first = 0; first < count; first += per_window, row += PXF_WINDOW) {
        vec dwords[4];
#pragma GCC unroll 16
        for (int k = 0; k < 4; k++)
            dwords[k] = v_load_windows(row, offsets + k, 4);
        v_transpose(dwords);
#pragma GCC unroll 16
        for (int i = 0; i < pxf_min(per_window, count - first); i++)
            samples[first + i] =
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
#pragma GCC unroll 16
    for (int c = 0; c < 4; c++)
        v[c] = bytes ? v_round(results[c % lanes]) : v_bits(results[c % lanes]);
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

PXF_INLINE void sample_pixels(lane *results, pxf_filter filter, pxf_dtype dtype, int lanes,
                              const pxf_patch *patch, const int32_t *offsets,
                              const vec fractions[2])
{
    int taps = pxf_warp_taps(filter);
    lane across[4];
    lane down[4];
    find_weights(across, filter, fractions[PXF_X]);
    find_weights(down, filter, fractions[PXF_Y]);
#pragma GCC unroll 16
    for (int j = 0; j < taps; j++) {
        lane samples[4 * PXF_MAX_LANES];
        load_taps(samples, taps * lanes, dtype, patch->pixels + j * patch->row_stride, offsets);
#pragma GCC unroll 16
        for (int c = 0; c < lanes; c++) {
            lane sum = samples[c];
#pragma GCC unroll 16
            for (int i = 0; i < taps; i++)
                sum = weigh(taps, i, sum, samples[i * lanes + c], across);
            results[c] = weigh(taps, j, j ? results[c] : sum, sum, down);
        }
    }
}

PXF_INLINE void warp_as(int lanes, pxf_filter filter, pxf_dtype dtype, uint8_t *out,
                        ptrdiff_t out_stride, pxf_patch patch)
{
    bool bytes = dtype == PXF_U8 && patch.result == PXF_U8;
    positions row_x = positions_along(patch.origin[PXF_X], patch.across[PXF_X]);
    positions row_y = positions_along(patch.origin[PXF_Y], patch.across[PXF_Y]);
    for (int32_t row = 0; row < patch.height; row++) {
        /* A row's offsets come first, so that the loads below need not wait for their stores. */
        int32_t offsets[PXF_PATCH_WIDTH];
        vec fractions[PXF_PATCH_WIDTH / VEC_FLOATS][2];
        positions x = row_x;
        positions y = row_y;
        for (int32_t i = 0, k = 0; i < patch.width; i += VEC_FLOATS, k++) {
            vec at = v_add32(v_mul32(y.whole, v_splat32(patch.row_stride)),
                             v_mul32(x.whole, v_splat32(lanes * PXF_SAMPLE_SIZE(dtype))));
            v_store(offsets + i, v_keep_less_i32(at, v_indices(), v_splat32(patch.width - i)));
            fractions[k][PXF_X] = x.fraction;
            fractions[k][PXF_Y] = y.fraction;
            x = moved(x, (uint64_t)patch.across[PXF_X] * VEC_FLOATS);
            y = moved(y, (uint64_t)patch.across[PXF_Y] * VEC_FLOATS);
        }
        for (int32_t i = 0, k = 0; i < patch.width; i += VEC_FLOATS, k++) {
            lane results[PXF_MAX_LANES];
            sample_pixels(results, filter, dtype, lanes, &patch, offsets + i, fractions[k]);
            uint8_t *to = out + row * out_stride + i * lanes * (bytes ? 1 : 4);
            if (bytes && patch.width - i >= VEC_FLOATS)
                store_warped(to, results, lanes, true, VEC_FLOATS);
            else
                store_warped(to, results, lanes, bytes, pxf_min(patch.width - i, VEC_FLOATS));
        }
        row_x = moved(row_x, patch.down[PXF_X]);
        row_y = moved(row_y, patch.down[PXF_Y]);
    }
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

static void fill_warp_slots(pxf_slots *slots)
{
#define FILL_WARP(name, filter) slots->warp[filter] = warp_##name;
    PXF_EACH_WARP(FILL_WARP)
}

#endif
