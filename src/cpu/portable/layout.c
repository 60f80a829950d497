/* Loads and stores in plain C, and those that do the first stages on the way. */
#include "cpu/portable/samples.h"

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
                out[j * stride + i - (window + 1 == (size_t)table->windows ? table->overlap : 0)] =
                    row[table->offsets[window] + table->shuffles[window * PXF_WINDOW + i]];
}

/* Stages. */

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
            put(PXF_F32, planes[row->packs ? 0 : c], row->packs ? 3 * i + c : i,
                row->clamps ? pxf_map_sample(PXF_STAGE_CLAMP, PXF_U8, v[c], 0, 0, 0, NULL) : v[c]);
    }
}

void pxf_fill_layout_c(pxf_slots *slots)
{
#define FILL_CONVERSIONS(name, dtype) \
    slots->decode[dtype] = decode_##name, slots->encode[dtype] = encode_##name;
    PXF_EACH_DTYPE(FILL_CONVERSIONS)
    slots->split = pxf_split_portably;
    slots->merge = pxf_merge_portably;
    slots->reverse = reverse;
    slots->affine_bytes = affine_bytes;
    slots->spread = spread;
    slots->look_up_bytes = look_up_bytes;
    slots->yuv = yuv;
    slots->pick = pick;
}
