/* Demosaicing, from a window of three or five rows. */
#include "cpu/step.h"

typedef struct demosaic_run {
    pxf_maker maker;
    pxf_window window;
    pxf_demosaic_slot *slot;
    bool directed;
    int32_t pattern, left, width;
} demosaic_run;

static void make_part(demosaic_run *self, int32_t y, int32_t first, int32_t count, uint8_t *out)
{
    pxf_mosaic mosaic = {.pattern = self->pattern, .x = self->left + first, .y = y};
    int32_t skipped = (first + self->directed) * self->window.input.pixel_size;
    for (int j = 0; j < 3; j++)
        mosaic.rows[j] = pxf_window_row(&self->window, y - 1 + j) + skipped;
    self->slot(out, &mosaic, count);
    if (!self->directed)
        return;
    for (int j = 0; j < 2; j++)
        mosaic.far_rows[j] = pxf_window_row(&self->window, y - 2 + 4 * j) + skipped;
    pxf_direct_greens(out, &mosaic, count);
}

/* What is left after the whole units is made by one that overlaps them. */
static void make_row(demosaic_run *self, int32_t y, uint8_t *out)
{
    int32_t size = 3 * self->window.input.pixel_size;
    int32_t last = self->width - PXF_MOSAIC_UNIT;
    if (last < 0) {
        uint8_t unit[3 * sizeof(float) * PXF_MOSAIC_UNIT];
        make_part(self, y, 0, PXF_MOSAIC_UNIT, unit);
        memcpy(out, unit, (size_t)self->width * size);
        return;
    }
    make_part(self, y, 0, self->width - self->width % PXF_MOSAIC_UNIT, out);
    if (self->width % PXF_MOSAIC_UNIT)
        make_part(self, y, last, PXF_MOSAIC_UNIT, out + last * size);
}

static void make_rows(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    for (int32_t i = 0; i < rows; i++)
        make_row((demosaic_run *)maker, y + i, out + i * stride);
}

pxf_maker *pxf_start_demosaic(const pxf_unit *unit, pxf_request request)
{
    demosaic_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self)
        return NULL;
    self->directed = unit->pass->step.variant;
    int32_t reach = self->directed ? 2 : 1;
    bool bytes = !self->directed && request.as_bytes && pxf_input_is_bytes(unit);
    self->maker = (pxf_maker){make_rows, bytes ? PXF_U8 : PXF_F32, 1};
    self->slot = bytes ? unit->slots->demosaic.bytes : unit->slots->demosaic.floats;
    self->pattern = (int32_t)pxf_operand_at(&unit->pass->step.numbers, unit->image, 0);
    self->left = request.left;
    self->width = request.right - request.left;
    int32_t right = request.left + pxf_max(self->width, PXF_MOSAIC_UNIT) + reach;
    return pxf_window_start(&self->window, unit, self->maker.dtype, request.left - reach, right,
                            2 * reach + 1)
               ? &self->maker
               : NULL;
}
