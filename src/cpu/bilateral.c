/* The bilateral filter, over a ring of rows in planes of floats. */
#include "cpu/planes.h"

#include "plan/shared/ints_scalar.h"

#include "plan/shared/bilateral.h"

typedef struct bilateral_run {
    pxf_maker maker;
    pxf_plane_reader reader;
    pxf_ring ring;
    pxf_bilateral filter;
    int32_t variant, radius, width;
    float space_factor;
    float *powers, *result;
} bilateral_run;

static void list_taps(bilateral_run *self, int32_t y, size_t offset)
{
    pxf_bilateral *filter = &self->filter;
    filter->tap_count = 0;
    for (int32_t dy = -self->radius; dy <= self->radius; dy++) {
        const float *row =
            pxf_float_planes(&self->reader, &self->ring, y + dy) + offset + self->radius;
        int32_t reach = pxf_bilateral_reach(self->variant, self->radius, dy);
        for (int32_t dx = -reach; dx <= reach; dx++) {
            if (dx == 0 && dy == 0) {
                filter->middle = row;
                continue;
            }
            self->powers[filter->tap_count] = (float)(dx * dx + dy * dy) * self->space_factor;
            filter->taps[filter->tap_count++] = row + dx;
        }
    }
}

static void make_rows(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    bilateral_run *self = (bilateral_run *)maker;
    const pxf_plane_reader *reader = &self->reader;
    for (int32_t i = 0; i < rows; i++) {
        for (int32_t c = 0; c < reader->lanes; c += self->filter.lanes) {
            list_taps(self, y + i, c * reader->stride);
            reader->input.unit->slots->bilateral.row(self->result + c * reader->stride,
                                                     &self->filter,
                                                     pxf_whole_units(self->width, PXF_PLANE_UNIT));
        }
        pxf_pack_planes(reader, out + i * stride, maker->dtype, self->result, PXF_F32, self->width);
    }
}

static bool take_buffers(bilateral_run *self, pxf_slab *slab)
{
    int32_t size = 2 * self->radius + 1;
    self->filter.taps = pxf_slab_take(slab, sizeof *self->filter.taps * size * size);
    self->filter.powers = self->powers = pxf_slab_take(slab, sizeof *self->powers * size * size);
    self->result = pxf_take_planes(&self->reader, self->reader.lanes, PXF_F32);
    return pxf_start_plane_ring(&self->reader, &self->ring, size, self->reader.lanes, PXF_F32);
}

pxf_maker *pxf_start_bilateral(const pxf_unit *unit, pxf_request request)
{
    const pxf_step *step = &unit->pass->step;
    const float *numbers = pxf_operand_values(&step->numbers, unit->image);
    int32_t radius = (int32_t)numbers[PXF_BILATERAL_RADIUS];
    bilateral_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self || !pxf_plane_reader_start(&self->reader, unit, request.left - radius,
                                         request.right + radius, PXF_PLANE_UNIT))
        return NULL;
    self->maker = (pxf_maker){make_rows, request.as_bytes ? PXF_U8 : PXF_F32, 1};
    self->variant = step->variant;
    self->radius = radius;
    self->width = request.right - request.left;
    self->space_factor = numbers[PXF_BILATERAL_SPACE_FACTOR];
    self->filter =
        (pxf_bilateral){.lanes = step->variant & PXF_BILATERAL_PER_CHANNEL ? 1 : self->reader.lanes,
                        .plane_stride = self->reader.stride,
                        .level_factor = numbers[PXF_BILATERAL_LEVEL_FACTOR],
                        .coarse = step->arithmetic != PXF_ARITHMETIC_FLOAT};
    return take_buffers(self, unit->slab) ? &self->maker : NULL;
}
