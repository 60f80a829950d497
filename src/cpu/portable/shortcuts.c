/* From a source to packed pixels in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"
#include "plan/shared/stage_math.h"

#include "plan/shared/function_math.h"

static void rescale(uint8_t *out, const uint8_t *in, const pxf_rescale *how, size_t count)
{
    for (size_t i = 0; i < count; i++)
        put(how->to, out, i, fmaf(get(how->from, in, i), how->a, how->b));
}

static void reorder(uint8_t *out, const uint8_t *in, const pxf_reorder *how, size_t count)
{
    int size = PXF_SAMPLE_SIZE(how->dtype);
    for (int c = 0; c < how->lanes_out; c++) {
        bool opaque = how->order[c] == PXF_LANE_OPAQUE;
        pxf_copy_strided(out + c * size, how->lanes_out * size,
                         opaque ? (const uint8_t *)&how->opaque : in + how->order[c] * size,
                         opaque ? 0 : how->lanes_in * size, size, count);
    }
}

/* All but a fourth lane that comes from the source. */
static void put_recolored(uint8_t *out, size_t i, float v[PXF_MAX_LANES], const pxf_recolor *how)
{
    int lanes = how->pixels.lanes_out;
    size_t size = PXF_SAMPLE_SIZE(how->pixels.dtype);
    for (int c = 0; c < pxf_min(lanes, 3); c++)
        put(how->pixels.dtype, out, i * lanes + c, v[c]);
    if (lanes == 4)
        memcpy(out + (4 * i + 3) * size, &how->pixels.opaque, size);
}

static void recolor(uint8_t *out, const uint8_t *in, const pxf_recolor *how, size_t count)
{
    const pxf_reorder *pixels = &how->pixels;
    int size = PXF_SAMPLE_SIZE(pixels->dtype);
    for (size_t i = 0; i < count; i++) {
        float v[PXF_MAX_LANES] = {0};
        for (int c = 0; c < 3; c++)
            v[c] = get(pixels->dtype, in, i * pixels->lanes_in + c);
        if (how->mixes_gray)
            pxf_mix_gray(false, v, how->matrix);
        else
            pxf_matrix(pxf_min(pixels->lanes_out, 3), v, how->matrix);
        put_recolored(out, i, v, how);
    }
    if (pixels->lanes_out == 4 && pixels->order[3] != PXF_LANE_OPAQUE)
        pxf_copy_strided(out + 3 * size, 4 * size, in + 3 * size, 4 * size, size, count);
}

static void recolor_video(uint8_t *out, const pxf_video_row *row, const pxf_recolor *how,
                          size_t count)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        float v[PXF_MAX_LANES] = {row->luma[row->arrangement == PXF_CHROMA_PACKED ? 2 * i : i]};
        for (int c = 0; c < 2; c++) {
            int32_t sixteenths = 0;
            for (int k = 0; k < 4; k++)
                sixteenths += row->weights[k / 2][i % 2][k % 2] *
                              pxf_video_chroma(row, k / 2, c, (i + 1) / 2 - 1 + k % 2, count / 2);
            v[1 + c] = (float)sixteenths / 16;
        }
        pxf_matrix(3, v, how->matrix);
        for (int c = 0; c < 3; c++)
            v[c] = pxf_map_sample(PXF_STAGE_CLAMP, PXF_U8, v[c], 0, 0, 0, NULL);
        put_recolored(out, i, v, how);
    }
}

static void mask(uint8_t *out, const uint8_t *in, const pxf_byte_bounds *bounds, size_t count)
{
    for (size_t i = 0; i < count; i++, in += bounds->lanes) {
        bool inside = true;
        for (int c = 0; c < 3; c++)
            inside &= in[c] >= bounds->low[c] && in[c] <= bounds->high[c];
        out[i] = inside ? UINT8_MAX : 0;
    }
}

void pxf_fill_shortcuts_c(pxf_slots *slots)
{
    slots->shortcuts = (pxf_shortcut_slots){rescale, reorder, recolor, recolor_video, mask};
}
