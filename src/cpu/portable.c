/* The slots in plain C: the definition that the vector code must match bit for bit. */
#include "cpu/portable.h"

#include "plan/shared/lane_scalar.h"
#include "plan/shared/stage_math.h"

/* Types and layouts. */

#define CONVERSIONS(name, dtype)                                               \
    static void decode_##name(void *floats, const void *samples, size_t count) \
    {                                                                          \
        for (size_t i = 0; i < count; i++)                                     \
            put(PXF_F32, floats, i, get(dtype, samples, i));                   \
    }                                                                          \
    static void encode_##name(void *samples, const void *floats, size_t count) \
    {                                                                          \
        for (size_t i = 0; i < count; i++)                                     \
            put(dtype, samples, i, get(PXF_F32, floats, i));                   \
    }

PXF_EACH_DTYPE(CONVERSIONS)

PXF_INLINE void copy_items(uint8_t *out, ptrdiff_t out_stride, const uint8_t *in,
                           ptrdiff_t in_stride, int size, size_t count)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        memcpy(out + i * out_stride, in + i * in_stride, size);
}

void pxf_copy_strided(uint8_t *out, ptrdiff_t out_stride, const uint8_t *in, ptrdiff_t in_stride,
                      int size, size_t count)
{
    /* A constant size turns memcpy into a move. */
    if (size == 1)
        copy_items(out, out_stride, in, in_stride, 1, count);
    else if (size == 2)
        copy_items(out, out_stride, in, in_stride, 2, count);
    else if (size == 3)
        copy_items(out, out_stride, in, in_stride, 3, count);
    else if (size == 4)
        copy_items(out, out_stride, in, in_stride, 4, count);
    else
        copy_items(out, out_stride, in, in_stride, size, count);
}

void pxf_split_portably(uint8_t *const *planes, const uint8_t *pixels, int lanes, int size,
                        size_t count)
{
    for (int c = 0; c < lanes; c++)
        pxf_copy_strided(planes[c], size, pixels + c * size, lanes * size, size, count);
}

void pxf_merge_portably(uint8_t *pixels, const uint8_t *const *planes, int lanes, int size,
                        size_t count)
{
    for (int c = 0; c < lanes; c++)
        pxf_copy_strided(pixels + c * size, lanes * size, planes[c], size, size, count);
}

static void reverse(uint8_t *out, const uint8_t *in, int size, size_t count)
{
    pxf_copy_strided(out, size, in + (count - 1) * size, -size, size, count);
}

static void pick(uint8_t *out, ptrdiff_t stride, int32_t copies, const uint8_t *row,
                 const pxf_pick *table)
{
    for (size_t window = 0; window < (size_t)table->windows; window++, out += table->bytes)
        for (int32_t j = 0; j < copies; j++)
            for (int i = 0; i < PXF_WINDOW; i++)
                out[j * stride + i] =
                    row[table->offsets[window] + table->shuffles[window * PXF_WINDOW + i]];
}

static void stream(uint8_t *out, const uint8_t *in, size_t size)
{
    if (size)
        memcpy(out, in, size);
}

/* Stages. */

static void map(void *out, const void *in, const pxf_map *stage, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float second = stage->kind == PXF_STAGE_BLEND ? get(PXF_F32, stage->second, i) : 0;
        put(PXF_F32, out, i,
            pxf_map_sample(stage->kind, stage->dtype, get(PXF_F32, in, i), stage->a, stage->b,
                           second, stage->table));
    }
}

static void mix(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float v[PXF_MAX_LANES] = {0};
        for (int c = 0; c < form.lanes; c++)
            v[c] = get(PXF_F32, in[c], i);
        pxf_mix_pixel(form, v, a);
        for (int c = 0; c < pxf_mixed_lanes(form); c++)
            put(PXF_F32, out[c], i, v[c]);
    }
}

static void affine_bytes(uint8_t *out, const uint8_t *in, float a, float b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(PXF_U8, out, i, pxf_map_sample(PXF_STAGE_AFFINE, PXF_U8, in[i], a, b, 0, NULL));
}

static void look_up_bytes(uint8_t *out, const uint8_t *in, const uint8_t table[PXF_LEVELS],
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = table[in[i]];
}

static void spread(uint8_t *const *planes, const uint8_t *pixels, const pxf_spread *how,
                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (int c = 0; c < how->lanes; c++) {
            size_t index = (how->backwards ? count - 1 - i : i) * how->lanes + c;
            float v = how->dtype == PXF_U8 ? pixels[index] : get(PXF_F32, pixels, index);
            if (how->clamps)
                v = pxf_map_sample(PXF_STAGE_CLAMP, PXF_U8, v, 0, 0, 0, NULL);
            put(PXF_F32, planes[c], i,
                pxf_map_sample(PXF_STAGE_AFFINE, PXF_F32, v, how->a[c], how->b[c], 0, NULL));
        }
    }
}

static void yuv(uint8_t *const *planes, const pxf_yuv *row, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int32_t sixteenths[2] = {0, 0};
        for (int j = 0; j < 2; j++) {
            const uint8_t *const *chroma = row->chroma[j];
            for (int k = 0; k < 4; k++) {
                int32_t offset = row->chroma_offsets[i / 4];
                int at = row->chroma_shuffles[4 * i + k];
                sixteenths[k / 2] +=
                    (chroma[1] ? chroma[at % 2][offset + at / 2] : chroma[0][offset + at]) *
                    row->chroma_weights[4 * i + k] * (j ? row->quarters : 4 - row->quarters);
            }
        }
        uint8_t luma = row->luma[row->luma_offsets[i / 4] + row->luma_shuffles[4 * i]];
        float v[PXF_MAX_LANES] = {luma, (float)sixteenths[0] / 16, (float)sixteenths[1] / 16};
        pxf_matrix(3, v, row->matrix);
        for (int c = 0; c < 3; c++)
            put(PXF_F32, planes[c], i,
                row->clamps ? pxf_map_sample(PXF_STAGE_CLAMP, PXF_U8, v[c], 0, 0, 0, NULL) : v[c]);
    }
}

/* Medians, bit by bit: the largest key that no more than half of the keys are below. */

static void median_bytes(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned median = 0;
        for (unsigned bit = 0x80; bit; bit >>= 1) {
            int32_t below = 0;
            for (int32_t k = 0; k < fir->taps; k++)
                below += fir->rows[k][i] < (median | bit);
            median |= below <= fir->taps / 2 ? bit : 0;
        }
        ((uint8_t *)out)[i] = (uint8_t)median;
    }
}

static void median_floats(void *out, const pxf_fir *fir, size_t count)
{
    const uint32_t sign = 0x80000000U;
    for (size_t i = 0; i < count; i++) {
        uint32_t median = 0;
        for (uint32_t bit = sign; bit; bit >>= 1) {
            int32_t below = 0;
            for (int32_t k = 0; k < fir->taps; k++) {
                uint32_t bits = pxf_float_to_bits(get(PXF_F32, fir->rows[k], i));
                below += (bits & sign ? ~bits : bits | sign) < (median | bit);
            }
            median |= below <= fir->taps / 2 ? bit : 0;
        }
        put(PXF_F32, out, i, pxf_bits_to_float(median & sign ? median ^ sign : ~median));
    }
}

static void mean_of_nine(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int k = 0; k < 9; k++)
            sum += fir->rows[k][i];
        ((uint8_t *)out)[i] = (uint8_t)((sum + 4) / 9);
    }
}

#define SQUARE(name, of_nine)                                                           \
    static void square_##name(uint8_t *out, ptrdiff_t stride, const pxf_square *square, \
                              size_t count)                                             \
    {                                                                                   \
        const uint8_t *taps[12];                                                        \
        for (int k = 0; k < 12; k++)                                                    \
            taps[k] = square->rows[k / 3] + k % 3 * square->spacing;                    \
        of_nine(out, &(pxf_fir){.rows = taps, .taps = 9}, count);                       \
        of_nine(out + stride, &(pxf_fir){.rows = taps + 3, .taps = 9}, count);          \
    }

SQUARE(median_bytes, median_bytes)
SQUARE(median_floats, median_floats)
SQUARE(mean_bytes, mean_of_nine)

/* Warps. */

PXF_INLINE float interpolate(pxf_filter filter, const float *taps, float past)
{
    if (filter == PXF_FILTER_LINEAR)
        return fmaf(taps[1], past, taps[0] * (1 - past));
    float weights[4];
    pxf_cubic_weights(past, weights);
    float sum = taps[0] * weights[0];
    for (int k = 1; k < 4; k++)
        sum = fmaf(taps[k], weights[k], sum);
    return sum;
}

/* Each row's weight is shared out between its two taps, so that the four add up to one. */
PXF_INLINE float warp_bytes_linearly(const pxf_patch *patch, const int64_t at[2], int c)
{
    int32_t lower = (int32_t)((uint32_t)at[PXF_Y] >> (32 - PXF_WARP_BITS));
    int32_t past = (int32_t)((uint32_t)at[PXF_X] >> 17);
    int32_t sum = 0;
    for (int j = 0; j < 2; j++) {
        const uint8_t *taps = patch->pixels + ((at[PXF_Y] >> 32) + j) * patch->row_stride +
                              (at[PXF_X] >> 32) * patch->lanes + c;
        int32_t weight = j ? lower : (1 << PXF_WARP_BITS) - lower;
        int32_t right = (weight * past + (1 << 14)) >> 15;
        sum += taps[0] * (weight - right) + taps[patch->lanes] * right;
    }
    return (float)sum / (1 << PXF_WARP_BITS);
}

PXF_INLINE float warp_sample(pxf_filter filter, const pxf_patch *patch, const int64_t at[2], int c)
{
    if (filter == PXF_FILTER_LINEAR && patch->dtype == PXF_U8)
        return warp_bytes_linearly(patch, at, c);
    int taps = pxf_warp_taps(filter);
    float across[4];
    float down[4];
    for (int j = 0; j < taps; j++) {
        const uint8_t *row = patch->pixels + ((at[PXF_Y] >> 32) + j) * patch->row_stride;
        for (int i = 0; i < taps; i++) {
            ptrdiff_t index = ((at[PXF_X] >> 32) + i) * patch->lanes + c;
            across[i] = patch->dtype == PXF_U8 ? row[index] : get(PXF_F32, row, index);
        }
        if (filter == PXF_FILTER_NEAREST)
            return across[0];
        down[j] = interpolate(filter, across, (float)((uint32_t)at[PXF_X] >> 8) * 0x1p-24F);
    }
    return interpolate(filter, down, (float)((uint32_t)at[PXF_Y] >> 8) * 0x1p-24F);
}

PXF_INLINE void warp(pxf_filter filter, uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    for (int32_t y = 0; y < patch->height; y++) {
        for (int32_t x = 0; x < patch->width; x++) {
            int64_t at[2];
            for (int axis = 0; axis < 2; axis++)
                at[axis] = patch->origin[axis] + x * patch->across[axis] + y * patch->down[axis];
            for (int c = 0; c < patch->lanes; c++) {
                float value = warp_sample(filter, patch, at, c);
                if (patch->result == PXF_U8)
                    put(PXF_U8, out + y * out_stride, x * patch->lanes + c, value);
                else
                    put(PXF_F32, out + y * out_stride, x * patch->lanes + c, value);
            }
        }
    }
}

#define WARP(name, filter)                                                              \
    static void warp_##name(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch) \
    {                                                                                   \
        warp(filter, out, out_stride, patch);                                           \
    }

PXF_EACH_WARP(WARP)

void pxf_slots_portable(pxf_slots *slots)
{
    *slots = (pxf_slots){
        .decode = {decode_u8, decode_i8, decode_u16, decode_i16, decode_f16, decode_bf16,
                   decode_f32},
        .encode = {encode_u8, encode_i8, encode_u16, encode_i16, encode_f16, encode_bf16,
                   encode_f32},
        .split = pxf_split_portably,
        .merge = pxf_merge_portably,
        .reverse = reverse,
        .stream = stream,
        .map = map,
        .mix = mix,
        .affine_bytes = affine_bytes,
        .spread = spread,
        .look_up_bytes = look_up_bytes,
        .yuv = yuv,
        .pick = pick,
        .median_bytes = median_bytes,
        .median_floats = median_floats,
        .square_median_bytes = square_median_bytes,
        .square_median_floats = square_median_floats,
        .square_mean_bytes = square_mean_bytes,
        .warp = {warp_nearest, warp_linear, warp_cubic},
    };
    pxf_slots_portable_sums(slots);
}
