/* A JPEG round trip, a band of 16 rows at a time. */
#include "cpu/planes.h"

#include "plan/shared/ints_scalar.h"

#include "plan/shared/jpeg.h"

/* A band's planes: its rows of luma, then half as many of Cb, and of Cr. */
enum {
    BAND = 16,
    CHROMA_BAND = BAND / 2
};

typedef struct jpeg_run {
    pxf_maker maker;
    pxf_plane_reader reader;
    pxf_ring bands;
    const pxf_jpeg_slots *slots;
    pxf_request request;
    bool has_color, repeats;
    int32_t red;      /* its lane */
    uint8_t *rows[2]; /* of pixels, in planes of bytes */
    float *floats;    /* likewise, where alpha is no byte */
    pxf_jpeg_step steps[2][64];
} jpeg_run;

static uint8_t *luma_row(const jpeg_run *self, uint8_t *band, int32_t row)
{
    return band + row * self->reader.stride;
}

static uint8_t *chroma_row(const jpeg_run *self, uint8_t *band, int c, int32_t row)
{
    return luma_row(self, band, BAND + c * CHROMA_BAND + row);
}

static uint8_t *color_plane(const jpeg_run *self, int row, int c)
{
    return self->rows[row] + (c == 1 ? 1 : c ^ self->red) * self->reader.stride;
}

static size_t whole_columns(const jpeg_run *self, int32_t subsampling)
{
    return pxf_whole_units((self->reader.right - self->reader.left) / subsampling, PXF_JPEG_UNIT);
}

static void read_pair(jpeg_run *self, uint8_t *band, int32_t pair, int32_t y)
{
    pxf_jpeg_split split;
    for (int j = 0; j < 2; j++) {
        pxf_read_planes(&self->reader, y + j, self->rows[j], PXF_U8);
        split.luma[j] = luma_row(self, band, 2 * pair + j);
        if (!self->has_color) {
            memcpy(split.luma[j], self->rows[j], whole_columns(self, 1));
            continue;
        }
        split.chroma[j] = chroma_row(self, band, j, pair);
        for (int c = 0; c < 3; c++)
            split.rgb[j][c] = color_plane(self, j, c);
    }
    if (self->has_color)
        self->slots->split(&split, whole_columns(self, 1));
}

/* Below the image, each plane repeats its own last row. */
static void repeat_pair(const jpeg_run *self, uint8_t *band, int32_t pair)
{
    for (int j = 0; j < 2; j++) {
        memcpy(luma_row(self, band, 2 * pair + j), luma_row(self, band, 2 * pair - 1),
               self->reader.stride);
        if (self->has_color)
            memcpy(chroma_row(self, band, j, pair), chroma_row(self, band, j, pair - 1),
                   self->reader.stride);
    }
}

static void finish_chroma(const jpeg_run *self, uint8_t *plane)
{
    const pxf_plane_reader *reader = &self->reader;
    int32_t last = (pxf_min(reader->input.size[PXF_X], reader->right) - 1 - reader->left) / 2;
    self->slots->round_trip(plane, reader->stride, self->steps[1], whole_columns(self, 2));
    for (int j = 0; j < CHROMA_BAND; j++, plane += reader->stride) {
        plane[-1] = plane[0];
        plane[last + 1] = plane[last];
    }
}

static uint8_t *band_of(jpeg_run *self, int32_t y)
{
    bool stale;
    uint8_t *band = pxf_ring_row(&self->bands, y / BAND, &stale);
    if (!stale)
        return band;
    for (int32_t pair = 0, top = y - y % BAND; pair < CHROMA_BAND; pair++, top += 2) {
        if (top < self->reader.input.size[PXF_Y])
            read_pair(self, band, pair, top);
        else
            repeat_pair(self, band, pair);
    }
    for (int k = 0; k < 2; k++) {
        self->slots->round_trip(luma_row(self, band, 8 * k), self->reader.stride, self->steps[0],
                                whole_columns(self, 1));
        if (self->has_color)
            finish_chroma(self, chroma_row(self, band, k, 0));
    }
    return band;
}

/* Into the first row of pixels. */
static void decode_row(jpeg_run *self, int32_t y)
{
    pxf_jpeg_join join = {luma_row(self, band_of(self, y), y % BAND), .repeats = self->repeats};
    if (!self->has_color) {
        memcpy(self->rows[0], join.luma, whole_columns(self, 1));
        return;
    }
    int32_t rows[2] = {y, self->repeats ? y
                                        : pxf_jpeg_next_nearest(y, self->reader.input.size[PXF_Y])};
    for (int j = 0; j < 2; j++)
        for (int c = 0; c < 2; c++)
            join.chroma[j][c] = chroma_row(self, band_of(self, rows[j]), c, rows[j] % BAND / 2);
    for (int c = 0; c < 3; c++)
        join.rgb[c] = color_plane(self, 0, c);
    self->slots->join(&join, whole_columns(self, 1));
}

/* Alpha is read again, and the colours are put in its row. */
static uint8_t *with_alpha(jpeg_run *self, int32_t y)
{
    pxf_plane_reader *reader = &self->reader;
    size_t colors = (reader->lanes - 1) * reader->stride;
    if (reader->dtype == PXF_U8) {
        pxf_read_planes(reader, y, self->rows[1], PXF_U8);
        return memcpy(self->rows[1], self->rows[0], colors);
    }
    pxf_read_planes(reader, y, self->floats, PXF_F32);
    reader->input.unit->slots->decode[PXF_U8](self->floats, self->rows[0], colors);
    return (uint8_t *)self->floats;
}

static void make_rows(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    jpeg_run *self = (jpeg_run *)maker;
    int32_t skipped = (self->request.left - self->reader.left) * PXF_SAMPLE_SIZE(maker->dtype);
    for (int32_t i = 0; i < rows; i++) {
        decode_row(self, y + i);
        const uint8_t *planes = self->reader.lanes % 2 ? self->rows[0] : with_alpha(self, y + i);
        pxf_pack_planes(&self->reader, out + i * stride, maker->dtype, planes + skipped,
                        maker->dtype, self->request.right - self->request.left);
    }
}

static bool take_buffers(jpeg_run *self)
{
    const pxf_plane_reader *reader = &self->reader;
    for (int j = 0; j < 2; j++)
        self->rows[j] = pxf_take_planes(reader, reader->lanes, PXF_U8);
    if (reader->dtype == PXF_F32)
        self->floats = pxf_take_planes(reader, reader->lanes, PXF_F32);
    return pxf_start_plane_ring(reader, &self->bands, 2, self->has_color ? 2 * BAND : BAND, PXF_U8);
}

pxf_maker *pxf_start_jpeg(const pxf_unit *unit, pxf_request request)
{
    const pxf_step *step = &unit->pass->step;
    int32_t width = unit->geometry->made[PXF_X];
    int32_t columns[2];
    pxf_jpeg_reach(request.left, request.right, width, columns);
    jpeg_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self ||
        !pxf_plane_reader_start(&self->reader, unit, columns[0], columns[1], PXF_JPEG_UNIT))
        return NULL;
    self->maker = (pxf_maker){make_rows, self->reader.dtype, 1};
    self->slots = &unit->slots->jpeg;
    self->request = request;
    self->has_color = self->reader.lanes >= 3;
    self->repeats = pxf_jpeg_repeats_chroma(step->variant, width);
    self->red = step->variant & PXF_JPEG_BLUE_FIRST ? 2 : 0;
    int32_t quality = (int32_t)pxf_operand_at(&step->numbers, unit->image, 0);
    for (int k = 0; k < 128; k++)
        self->steps[k / 64][k % 64] = pxf_jpeg_step_at(quality, k);
    return take_buffers(self) ? &self->maker : NULL;
}
