/* Each lane's row is copied with the whole of its pixels, and a mask then picks the lane. */
#include "cpu/glitch.h"

typedef uint8_t chunk __attribute__((vector_size(16)));

typedef struct glitcher {
    pxf_maker maker;
    pxf_request request;
    pxf_input input;
    const pxf_shift *shifts;
    uint8_t *row, *mask; /* the mask is set in the last lane, and a pixel longer than a row */
    size_t row_size;
    int32_t lanes;
} glitcher;

static void take_masked(uint8_t *out, const uint8_t *from, const uint8_t *mask, size_t size)
{
    size_t i = 0;
    for (; i + sizeof(chunk) <= size; i += sizeof(chunk)) {
        chunk kept, taken, which;
        memcpy(&kept, out + i, sizeof kept);
        memcpy(&taken, from + i, sizeof taken);
        memcpy(&which, mask + i, sizeof which);
        kept ^= (kept ^ taken) & which;
        memcpy(out + i, &kept, sizeof kept);
    }
    for (; i < size; i++)
        out[i] = mask[i] ? from[i] : out[i];
}

static void make_glitched(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    glitcher *self = (glitcher *)maker;
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t c = 0; c < self->lanes; c++) {
            const int32_t *by = self->shifts[c].by;
            pxf_input_copy(&self->input, y + row + by[PXF_Y], self->request.left + by[PXF_X],
                           self->request.right + by[PXF_X], c ? self->row : out + row * stride);
            if (c)
                take_masked(out + row * stride, self->row,
                            self->mask + (self->lanes - 1 - c) * PXF_SAMPLE_SIZE(maker->dtype),
                            self->row_size);
        }
    }
}

pxf_maker *pxf_start_glitch(const pxf_unit *unit, pxf_request request)
{
    pxf_dtype dtype = pxf_moved_dtype(unit);
    glitcher *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self || !pxf_input_start(&self->input, unit, dtype, NULL))
        return NULL;
    size_t pixel_size = self->input.pixel_size;
    self->maker = (pxf_maker){make_glitched, dtype, 1};
    self->request = request;
    self->shifts =
        pxf_shifts_of(pxf_warp_numbers(&unit->pass->step.warp, unit->image)) + unit->first_channel;
    self->lanes = unit->pass->step_lanes;
    self->row_size = (request.right - request.left) * pixel_size;
    self->row = pxf_slab_take(unit->slab, self->row_size);
    self->mask = pxf_slab_take(unit->slab, self->row_size + pixel_size);
    if (unit->slab->exhausted)
        return NULL;
    memset(self->mask, 0, self->row_size + pixel_size);
    for (size_t end = pixel_size; end <= self->row_size + pixel_size; end += pixel_size)
        memset(self->mask + end - PXF_SAMPLE_SIZE(dtype), UINT8_MAX, PXF_SAMPLE_SIZE(dtype));
    return &self->maker;
}
