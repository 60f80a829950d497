#include "cpu/block.h"

void pxf_gather(const pxf_slots *slots, uint8_t *out, const uint8_t *in, ptrdiff_t stride, int size,
                size_t count)
{
    if (stride == size)
        memmove(out, in, count * size);
    else if (stride == -size && count * size >= PXF_WINDOW)
        slots->reverse(out, in - (count - 1) * size, size, count);
    else
        pxf_copy_strided(out, size, in, stride, size, count);
}

static const uint8_t *dense_run(const pxf_slots *slots, uint8_t *spare, const uint8_t *in,
                                ptrdiff_t stride, int size, size_t count)
{
    if (stride == size)
        return in;
    pxf_gather(slots, spare, in, stride, size, count);
    return spare;
}

static void mix_floats(const pxf_slots *slots, void *out, const void *first, const void *second,
                       int32_t quarters, size_t count)
{
    const uint8_t *rows[] = {first, second};
    pxf_term terms[] = {{.real = 1 - 0.25F * quarters}, {.real = 0.25F * quarters}};
    pxf_fir fir = {rows, terms, quarters ? 2 : 1, {PXF_SCALE_TO_FLOAT, 1, 0, 0}, NULL};
    slots->fir[PXF_SUM_FLOATS](out, &fir, count);
}

void pxf_unpack_422(const pxf_slots *slots, uint8_t *luma, uint8_t *chroma,
                    const pxf_picture *picture, int32_t x, int32_t y, int32_t count)
{
    bool chroma_leads = picture->view.address[1] < picture->view.address[0];
    uint8_t *planes[] = {chroma_leads ? chroma : luma, chroma_leads ? luma : chroma};
    slots->split(planes, pxf_picture_at(picture, chroma_leads, x, y), 2,
                 PXF_SAMPLE_SIZE(picture->dtype), count);
}

enum {
    CHROMA_RUN = PXF_BLOCK / 2 + 4 /* under a block, with its neighbours */
};

typedef float chroma_run[CHROMA_RUN];

static void decode_chroma(const pxf_slots *slots, chroma_run out[2], const pxf_picture *picture,
                          int32_t first, int32_t row, int32_t length)
{
    chroma_run apart[2];
    chroma_run unpacked[2][2];
    uint8_t *planes[] = {pxf_picture_chroma(picture, 1, first, row),
                         pxf_picture_chroma(picture, 2, first, row)};
    if (picture->arrangement != PXF_CHROMA_PLANAR) {
        const uint8_t *pairs = planes[0];
        if (picture->arrangement == PXF_CHROMA_PACKED) {
            pairs = (uint8_t *)unpacked[1];
            pxf_unpack_422(slots, (uint8_t *)unpacked[0], (uint8_t *)unpacked[1], picture,
                           2 * first, row, 2 * length);
        }
        for (int c = 0; c < 2; c++)
            planes[c] = (uint8_t *)apart[c];
        slots->split(planes, pairs, 2, PXF_SAMPLE_SIZE(picture->dtype), length);
    }
    for (int c = 0; c < 2; c++)
        slots->decode[picture->dtype](out[c], planes[c], length);
}

/* line[i] is the sample before pair i. */
static void enlarge_chroma(const pxf_slots *slots, uint8_t *out, const float *line, int siting,
                           int32_t pairs)
{
    chroma_run mixed[2];
    const uint8_t *phases[2];
    for (int i = 0; i < 2; i++) {
        pxf_chroma_taps taps = pxf_chroma_taps_at(siting, PXF_X, 2 + i, 6);
        if (taps.quarters)
            mix_floats(slots, mixed[i], line + taps.first, line + taps.second, taps.quarters,
                       pairs);
        phases[i] = (const uint8_t *)(taps.quarters ? mixed[i] : line + taps.first);
    }
    slots->merge(out, phases, 2, sizeof(float), pairs);
}

/* Chroma under `count` luma columns from `x`, which is even, to a bank's planes 1 and 2. */
static void load_chroma(const pxf_slots *slots, pxf_bank *bank, const pxf_picture *picture,
                        int32_t x, int32_t y, int32_t count)
{
    const pxf_view *view = &picture->view;
    int32_t pairs = (count + 1) / 2;
    int32_t first = pxf_max(x / 2 - 1, 0);
    int32_t length = pxf_min(x / 2 + pairs + 1, (view->width + 1) / 2) - first;
    pxf_chroma_taps down =
        pxf_chroma_rows_at(picture->arrangement, picture->siting, y, view->height);
    chroma_run rows[2][2];
    for (int j = 0; j < (down.quarters ? 2 : 1); j++)
        decode_chroma(slots, rows[j], picture, first, j ? down.second : down.first, length);
    for (int c = 0; c < 2; c++) {
        float line[CHROMA_RUN + 1];
        float *real = line + (x == 0);
        mix_floats(slots, real, rows[0][c], rows[1][c], down.quarters, length);
        line[0] = real[0];
        real[length] = real[length - 1];
        enlarge_chroma(slots, bank->planes[1 + c], line, picture->siting, pairs);
    }
}

static void load_subsampled(const pxf_slots *slots, pxf_block *block, const pxf_picture *picture,
                            pxf_span span, pxf_bank banks[2])
{
    int32_t left = pxf_min(span.x, span.x + span.step * (span.count - 1));
    int32_t count = span.step ? span.count : 1;
    const uint8_t *luma = pxf_picture_at(picture, 0, left, span.y);
    if (picture->arrangement == PXF_CHROMA_PACKED) {
        pxf_unpack_422(slots, banks[0].planes[0], banks[0].planes[1], picture, left & ~1, span.y,
                       count + left % 2);
        luma = banks[0].planes[0] + left % 2 * PXF_SAMPLE_SIZE(picture->dtype);
    }
    slots->decode[picture->dtype](banks[1].planes[0], luma, count);
    load_chroma(slots, &banks[1], picture, left & ~1, span.y, count + left % 2);

    ptrdiff_t size = sizeof(float);
    for (int c = 0; c < 3; c++) {
        const uint8_t *first = banks[1].planes[c] + (span.x - (c ? left & ~1 : left)) * size;
        block->planes[c] =
            dense_run(slots, banks[0].planes[c], first, span.step * size, size, span.count);
    }
    block->dtype = PXF_F32;
}

void pxf_block_load(const pxf_slots *slots, pxf_block *block, const pxf_picture *picture,
                    pxf_span span, pxf_bank banks[2])
{
    int size = PXF_SAMPLE_SIZE(picture->dtype);
    int lanes = picture->lanes;
    ptrdiff_t stride = picture->view.pixel_stride * span.step;
    *block = (pxf_block){.dtype = picture->dtype, .lanes = lanes, .count = span.count};
    if (picture->arrangement >= PXF_CHROMA_INTERLEAVED) {
        load_subsampled(slots, block, picture, span, banks);
    } else if (picture->arrangement == PXF_PACKED && lanes > 1) {
        uint8_t *planes[PXF_MAX_LANES];
        for (int c = 0; c < lanes; c++)
            block->planes[c] = planes[c] = banks[0].planes[c];
        const uint8_t *pixels =
            dense_run(slots, (uint8_t *)&banks[1], pxf_picture_at(picture, 0, span.x, span.y),
                      stride, lanes * size, span.count);
        slots->split(planes, pixels, lanes, size, span.count);
    } else {
        for (int c = 0; c < lanes; c++)
            block->planes[c] =
                dense_run(slots, banks[0].planes[c], pxf_picture_at(picture, c, span.x, span.y),
                          stride, size, span.count);
    }
}

void pxf_block_convert(const pxf_slots *slots, pxf_block *block, pxf_dtype dtype, pxf_bank *bank)
{
    if (block->dtype == dtype)
        return;
    for (int c = 0; c < block->lanes; c++) {
        if (dtype == PXF_F32)
            slots->decode[block->dtype](bank->planes[c], block->planes[c], block->count);
        else
            slots->encode[dtype](bank->planes[c], block->planes[c], block->count);
        block->planes[c] = bank->planes[c];
    }
    block->dtype = dtype;
}

void pxf_block_store(const pxf_slots *slots, const pxf_block *block, const pxf_picture *picture,
                     int32_t x, int32_t y, pxf_bank *spare)
{
    int size = PXF_SAMPLE_SIZE(picture->dtype);
    if (pxf_picture_has_planes(picture)) {
        for (int c = 0; c < picture->lanes; c++) {
            uint8_t *out = pxf_picture_at(picture, c, x, y);
            if (block->dtype != picture->dtype)
                slots->encode[picture->dtype](out, block->planes[c], block->count);
            else if (out != block->planes[c])
                memcpy(out, block->planes[c], (size_t)block->count * size);
        }
        return;
    }
    pxf_block encoded = *block;
    pxf_block_convert(slots, &encoded, picture->dtype, spare);
    if (picture->arrangement == PXF_PACKED) {
        slots->merge(pxf_picture_at(picture, 0, x, y), encoded.planes, picture->lanes, size,
                     block->count);
        return;
    }
    for (int c = 0; c < picture->lanes; c++)
        pxf_copy_strided(pxf_picture_at(picture, c, x, y), picture->view.pixel_stride,
                         encoded.planes[c], size, size, block->count);
}
