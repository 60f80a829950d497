#include "cpu/subsample.h"

#include "cpu/input.h"
#include "plan/shared/lane_scalar.h"
#include "plan/shared/subsample_math.h"

enum {
    PIECE = 256 /* columns of floats: they stay in L1 between the slots */
};

typedef struct subsampler {
    const pxf_unit *unit;
    const pxf_subsample *step;
    pxf_input input;
    pxf_picture target;
    uint8_t *buffers[3];
    uint8_t *spare; /* for the luma below an odd last row, and for chroma that is to be split */
} subsampler;

static bool start(subsampler *self, pxf_dtype dtype, size_t columns)
{
    pxf_slab *slab = self->unit->slab;
    if (!pxf_input_start(&self->input, self->unit, dtype, NULL))
        return false;
    for (int i = 0; i < 3; i++)
        self->buffers[i] = pxf_slab_take(slab, columns * self->input.pixel_size);
    self->spare = pxf_slab_take(slab, columns * PXF_SAMPLE_SIZE(self->target.dtype));
    return !slab->exhausted;
}

static void find_rows(subsampler *self, pxf_span span, const uint8_t *pixels[3], uint8_t *luma[2])
{
    int32_t last = self->input.size[PXF_Y] - 1;
    for (int i = pxf_first_row_read(self->step->rule.siting); i < 3; i++)
        pixels[i] = pxf_input_row(&self->input, pxf_clamp(span.y - 1 + i, 0, last), span.x,
                                  span.x + span.count, self->buffers[i]);
    luma[0] = pxf_picture_at(&self->target, 0, span.x, span.y);
    luma[1] = span.y < last ? pxf_picture_at(&self->target, 0, span.x, span.y + 1) : self->spare;
}

static void write_chroma(subsampler *self, const pxf_row_pair *pair, int32_t x, int32_t y,
                         int32_t count)
{
    const pxf_slots *slots = self->unit->slots;
    const pxf_picture *target = &self->target;
    if (target->arrangement == PXF_CHROMA_INTERLEAVED) {
        slots->subsample.across(pxf_picture_at(target, 1, x, y / 2), pair, count);
        return;
    }
    uint8_t *planes[] = {pxf_picture_at(target, 1, x / 2, y / 2),
                         pxf_picture_at(target, 2, x / 2, y / 2)};
    slots->subsample.across(self->spare, pair, count);
    slots->split(planes, self->spare, 2, PXF_SAMPLE_SIZE(target->dtype), count / 2);
}

static void write_piece(subsampler *self, pxf_row_pair *pair, pxf_span span)
{
    float *const *columns = pair->columns;
    float before[] = {columns[0][PIECE - 1], columns[1][PIECE - 1]};
    uint8_t *luma[2];
    find_rows(self, span, pair->pixels, luma);
    self->unit->slots->subsample.down(luma, pair, span.count);
    for (int c = 0; c < 2; c++) {
        columns[c][-1] = span.x > 0 ? before[c] : columns[c][0];
        columns[c][span.count] = columns[c][span.count - 1];
    }
    write_chroma(self, pair, span.x, span.y, span.count + span.count % 2);
}

static bool subsample_floats(subsampler *self, int32_t top, int32_t width)
{
    _Alignas(PXF_CACHE_LINE) float columns[2][PIECE + 2 * PXF_COLUMN_SLACK] = {{0}};
    pxf_row_pair pair = {.lanes = self->unit->pass->step_lanes,
                         .result = self->target.dtype,
                         .rule = self->step->rule,
                         .matrix = self->step->matrix.values,
                         .columns = {columns[0] + PXF_COLUMN_SLACK, columns[1] + PXF_COLUMN_SLACK}};
    if (!start(self, PXF_F32, PIECE))
        return false;
    for (int32_t y = top; y < self->unit->bottom; y += 2)
        for (int32_t x = 0; x < width; x += PIECE)
            write_piece(self, &pair, (pxf_span){x, y, 1, pxf_min(PIECE, width - x)});
    return true;
}

static float tap(int siting, int axis, int index)
{
    return pxf_chroma_sum(siting, axis, index == 0, index == 1, index == 2);
}

static void find_factors(pxf_byte_rows *rows, const float matrix[12])
{
    float total =
        (float)(pxf_chroma_weight(rows->siting, PXF_X) * pxf_chroma_weight(rows->siting, PXF_Y));
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            rows->taps[i][k] = (int8_t)(INT8_MIN * tap(rows->siting, PXF_Y, i) *
                                        tap(rows->siting, PXF_X, k) / total);
        rows->luma_factors[i] = (uint16_t)lrintf(matrix[i] * 0x1p16F);
        for (int k = 0; k < 2; k++)
            rows->chroma_factors[k][i] = (int16_t)lrintf(matrix[4 + 4 * k + i] * total * -0x1p15F);
    }
    /* A half for the rounding, and one more for what the three products drop. */
    rows->luma_offset = (uint16_t)(lrintf((matrix[3] + 0.5F) * 0x1p8F) + 1);
}

static bool subsample_bytes(subsampler *self, int32_t top, int32_t width)
{
    pxf_byte_rows rows = {.lanes = self->unit->pass->step_lanes, .siting = self->step->rule.siting};
    find_factors(&rows, self->step->matrix.values);
    if (!start(self, PXF_U8, width))
        return false;
    for (int32_t y = top; y < self->unit->bottom; y += 2) {
        find_rows(self, (pxf_span){0, y, 1, width}, rows.pixels, rows.luma);
        for (int k = 0; k < (self->target.arrangement == PXF_CHROMA_PLANAR ? 2 : 1); k++)
            rows.chroma[k] = pxf_picture_at(&self->target, 1 + k, 0, y / 2);
        self->unit->slots->subsample.bytes(&rows, width);
    }
    return true;
}

bool pxf_subsample_unit(const pxf_unit *unit)
{
    const pxf_pass *pass = unit->pass;
    subsampler self;
    self.unit = unit;
    self.step = &pass->step.subsample;
    self.target = pxf_surface_picture(unit->plan, &pass->target, unit->image, 0, 3);
    int32_t top = unit->top + unit->top % 2;
    int32_t width = unit->geometry->before[PXF_X].size;
    return pass->step.arithmetic == PXF_ARITHMETIC_BYTES && pass->target.dtype == PXF_U8
               ? subsample_bytes(&self, top, width)
               : subsample_floats(&self, top, width);
}
