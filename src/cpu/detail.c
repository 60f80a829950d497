/* Stencils that leave the outermost pixels alone, and the magnitude of two stencils' sums. */
#include "cpu/detail.h"

typedef struct edge_keeper {
    pxf_maker maker;
    pxf_maker *sums;
    pxf_input input;
    pxf_request request;
} edge_keeper;

static void restore(edge_keeper *self, int32_t y, int32_t left, int32_t right, uint8_t *row)
{
    if (left >= self->request.left && right <= self->request.right)
        pxf_input_copy(&self->input, y, left, right,
                       row + (ptrdiff_t)(left - self->request.left) * self->input.pixel_size);
}

static void make_keeping_edges(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out,
                               ptrdiff_t stride)
{
    edge_keeper *self = (edge_keeper *)maker;
    const int32_t *size = self->input.size;
    self->sums->make(self->sums, y, rows, out, stride);
    for (int32_t end = y + rows; y < end; y++, out += stride) {
        if (y == 0 || y == size[PXF_Y] - 1)
            restore(self, y, self->request.left, self->request.right, out);
        restore(self, y, 0, 1, out);
        restore(self, y, size[PXF_X] - 1, size[PXF_X], out);
    }
}

pxf_maker *pxf_start_keeping_edges(const pxf_unit *unit, pxf_request request)
{
    edge_keeper *self = pxf_slab_take(unit->slab, sizeof *self);
    pxf_maker *sums = pxf_start_stencil(unit, request);
    if (!self || !sums || !pxf_input_start(&self->input, unit, sums->dtype, NULL))
        return NULL;
    self->maker = (pxf_maker){make_keeping_edges, sums->dtype, sums->band};
    self->sums = sums;
    self->request = request;
    return &self->maker;
}

/* The gradient along one axis, as a plain stencil in a pass of its own. */
typedef struct slope {
    pxf_pass pass;
    pxf_unit unit;
    pxf_maker *sums;
    uint8_t *band;
} slope;

typedef struct gradient {
    pxf_maker maker;
    slope slopes[2];
    size_t samples, band_stride;
    float scale;
} gradient;

static void make_magnitudes(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out,
                            ptrdiff_t stride)
{
    gradient *self = (gradient *)maker;
    slope *slopes = self->slopes;
    for (int32_t i = 0; i < rows; i++) {
        size_t at = i % maker->band * self->band_stride;
        for (int axis = 0; axis < 2 && at == 0; axis++)
            slopes[axis].sums->make(slopes[axis].sums, y + i, pxf_min(rows - i, maker->band),
                                    slopes[axis].band, (ptrdiff_t)self->band_stride);
        slopes->unit.slots->detail.hypotenuse(out + i * stride, maker->dtype,
                                              slopes[PXF_X].band + at, slopes[PXF_Y].band + at,
                                              self->scale, self->samples);
    }
}

static bool start_slope(slope *self, const pxf_unit *unit, pxf_request request, int axis)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    int32_t length = stencil->weights.length;
    float *weights = pxf_slab_take(unit->slab, length * sizeof *weights);
    if (!weights)
        return false;
    for (int32_t k = 0; k < length; k++)
        weights[k] =
            pxf_operand_values(&stencil->weights, unit->image)[(k + axis * length / 2) % length];
    self->pass = *unit->pass;
    self->pass.step.kind = PXF_STEP_STENCIL;
    self->pass.target.dtype = PXF_F32;
    self->pass.step.stencil.weights = (pxf_operand){.values = weights, .length = length};
    self->pass.step.stencil.scale = (pxf_operand){0};
    self->unit = *unit;
    self->unit.pass = &self->pass;
    self->sums =
        pxf_start_stencil(&self->unit, (pxf_request){.left = request.left, .right = request.right});
    return self->sums;
}

pxf_maker *pxf_start_gradient(const pxf_unit *unit, pxf_request request)
{
    const pxf_operand *scale = &unit->pass->step.stencil.scale;
    gradient *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self || !start_slope(&self->slopes[PXF_X], unit, request, PXF_X) ||
        !start_slope(&self->slopes[PXF_Y], unit, request, PXF_Y))
        return NULL;
    self->maker =
        (pxf_maker){make_magnitudes, request.as_bytes ? PXF_U8 : PXF_F32, self->slopes->sums->band};
    self->samples = (size_t)(request.right - request.left) * unit->pass->step_lanes;
    self->scale = scale->values ? pxf_operand_at(scale, unit->image, 0) : 1;
    self->band_stride = pxf_whole_lines(self->samples * sizeof(float));
    for (int axis = 0; axis < 2; axis++)
        self->slopes[axis].band = pxf_slab_take(unit->slab, self->maker.band * self->band_stride);
    return unit->slab->exhausted ? NULL : &self->maker;
}
