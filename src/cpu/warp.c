/*
 * Affine warps, tile by tile. A tile reads the source where it can. At the edges, or behind
 * stages, its taps' bounding box is first copied with the border, so no slot ever tests a bound.
 */
#include "cpu/step.h"

enum {
    TILE_WIDTH = PXF_PATCH_WIDTH,
    TILE_HEIGHT = 32,
    MAX_BOX_PIXELS = 8192 /* a tile whose box is larger is cut in two */
};

typedef struct warper {
    pxf_maker maker;
    const pxf_unit *unit;
    pxf_request request;
    pxf_input input;
    pxf_filter filter;
    const int64_t *matrix;
    pxf_patch patch;
    uint8_t *copy;
    int32_t out_pixel_size;
    int32_t ahead; /* in the source, from one tile to the next */
} warper;

typedef struct box {
    int32_t low[2], high[2]; /* `high` is exclusive */
} box;

/* Of the first tap, in 32.32. Beyond a warp's reach it wraps. */
static int64_t position(const warper *self, int axis, int32_t x, int32_t y)
{
    const int64_t *m = self->matrix + 3 * axis;
    int64_t shift = self->filter == PXF_FILTER_NEAREST ? INT64_C(1) << 31
                    : self->filter == PXF_FILTER_CUBIC ? -(INT64_C(1) << 32)
                                                       : 0;
    return (int64_t)((uint64_t)m[0] * x + (uint64_t)m[1] * y + m[2] + shift);
}

static int32_t extent(box area, int axis)
{
    return area.high[axis] - area.low[axis];
}

/* The pixels that a tile reads. Fails if they span more than the reach. */
static bool find_taps(const warper *self, box tile, box *taps)
{
    for (int axis = 0; axis < 2; axis++) {
        int64_t low = INT64_MAX;
        int64_t high = INT64_MIN;
        for (int corner = 0; corner < 4; corner++) {
            int32_t x = corner % 2 ? tile.high[PXF_X] - 1 : tile.low[PXF_X];
            int32_t y = corner / 2 ? tile.high[PXF_Y] - 1 : tile.low[PXF_Y];
            int64_t at = position(self, axis, x, y) >> 32;
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        if (high - low > PXF_MAX_SIDE)
            return false;
        int64_t limit = INT32_MAX - 4 * PXF_MAX_SIDE;
        taps->low[axis] = (int32_t)(low > limit ? limit : low < -limit ? -limit : low);
        taps->high[axis] = taps->low[axis] + (int32_t)(high - low) + pxf_warp_taps(self->filter);
    }
    return true;
}

static bool lies_in_source(const warper *self, box taps)
{
    const pxf_input *input = &self->input;
    int32_t slack = pxf_ceil_div(PXF_WARP_SLACK, input->pixel_size);
    return input->pixels && taps.low[PXF_X] >= 0 && taps.low[PXF_Y] >= 0 &&
           taps.high[PXF_X] + slack <= input->size[PXF_X] &&
           taps.high[PXF_Y] <= input->size[PXF_Y] &&
           fabs((double)input->row_stride) * extent(taps, PXF_Y) < 0x1p30;
}

static bool sees_only_fill(const warper *self, box taps)
{
    const int32_t *size = self->input.size;
    return self->unit->pass->step.border == PXF_BORDER_CONSTANT &&
           (taps.high[PXF_X] <= 0 || taps.low[PXF_X] >= size[PXF_X] || taps.high[PXF_Y] <= 0 ||
            taps.low[PXF_Y] >= size[PXF_Y]);
}

static void warp_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride);

static void warp_halves(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    int axis = extent(tile, PXF_Y) >= extent(tile, PXF_X);
    int32_t half = extent(tile, axis) / 2;
    box first = tile;
    box second = tile;
    first.high[axis] = second.low[axis] = tile.low[axis] + half;
    warp_tile(self, first, out, stride);
    warp_tile(self, second, out + half * (axis == PXF_X ? self->out_pixel_size : stride), stride);
}

static void warp_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    pxf_input *input = &self->input;
    pxf_patch *patch = &self->patch;
    box taps;
    bool found = find_taps(self, tile, &taps);
    if (found && lies_in_source(self, taps)) {
        patch->pixels = pxf_input_row(input, taps.low[PXF_Y], taps.low[PXF_X], 0, NULL);
        patch->row_stride = (int32_t)input->row_stride;
        patch->ahead = self->ahead;
    } else if (found && patch->dtype == patch->result && patch->dtype == PXF_U8 &&
               sees_only_fill(self, taps)) {
        pxf_input_copy(input, -1, 0, extent(tile, PXF_X), self->copy);
        for (int32_t y = 0; y < extent(tile, PXF_Y); y++)
            memcpy(out + y * stride, self->copy, (size_t)extent(tile, PXF_X) * input->pixel_size);
        return;
    } else if (found && (int64_t)extent(taps, PXF_X) * extent(taps, PXF_Y) <= MAX_BOX_PIXELS) {
        patch->pixels = self->copy;
        patch->ahead = 0;
        patch->row_stride = extent(taps, PXF_X) * input->pixel_size;
        for (int32_t y = 0; y < extent(taps, PXF_Y); y++)
            pxf_input_copy(input, taps.low[PXF_Y] + y, taps.low[PXF_X], taps.high[PXF_X],
                           self->copy + y * patch->row_stride);
    } else {
        warp_halves(self, tile, out, stride);
        return;
    }
    for (int axis = 0; axis < 2; axis++) {
        /* The box's corner is the least of the tile's corners, wherever the box was taken from. */
        int64_t origin = position(self, axis, tile.low[PXF_X], tile.low[PXF_Y]);
        int64_t across = patch->across[axis] * (extent(tile, PXF_X) - 1);
        int64_t down = patch->down[axis] * (extent(tile, PXF_Y) - 1);
        int64_t back = (across < 0 ? across : 0) + (down < 0 ? down : 0);
        patch->origin[axis] = (uint32_t)((uint64_t)origin + back) - back;
    }
    patch->width = extent(tile, PXF_X);
    patch->height = extent(tile, PXF_Y);
    self->unit->slots->warp.patch[self->filter](out, stride, patch);
}

static void make_warped(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    warper *self = (warper *)maker;
    pxf_request request = self->request;
    for (int32_t row = 0; row < rows; row += TILE_HEIGHT) {
        for (int32_t x = request.left; x < request.right; x += TILE_WIDTH) {
            box tile = {
                {x, y + row},
                {pxf_min(x + TILE_WIDTH, request.right), y + pxf_min(row + TILE_HEIGHT, rows)}};
            warp_tile(self, tile, out + row * stride + (x - request.left) * self->out_pixel_size,
                      stride);
        }
    }
}

pxf_maker *pxf_start_warp(const pxf_unit *unit, pxf_request request)
{
    const pxf_pass *pass = unit->pass;
    pxf_dtype dtype = pxf_input_is_bytes(unit) ? PXF_U8 : PXF_F32;
    warper *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self || !pxf_input_start(&self->input, unit, dtype, NULL))
        return NULL;
    const int64_t *m = pass->step.warp.matrices[pass->geometry_varies ? unit->image : 0].m;
    self->unit = unit;
    self->request = request;
    self->filter = pass->step.warp.filter;
    self->matrix = m;
    bool stays_bytes = dtype == PXF_U8 && (request.as_bytes || self->filter == PXF_FILTER_NEAREST);
    self->maker = (pxf_maker){make_warped, stays_bytes ? PXF_U8 : PXF_F32, TILE_HEIGHT};
    self->out_pixel_size = pass->step_lanes * PXF_SAMPLE_SIZE(self->maker.dtype);
    self->patch = (pxf_patch){.lanes = pass->step_lanes,
                              .across = {m[0], m[3]},
                              .down = {m[1], m[4]},
                              .dtype = dtype,
                              .result = self->maker.dtype};
    if (self->input.pixels)
        self->ahead =
            (int32_t)((uint64_t)(m[0] / (0x100000000 / TILE_WIDTH)) * self->input.pixel_size +
                      (uint64_t)(m[3] / (0x100000000 / TILE_WIDTH)) * self->input.row_stride);
    self->copy =
        pxf_slab_take(unit->slab, MAX_BOX_PIXELS * self->input.pixel_size + PXF_WARP_SLACK);
    return self->copy ? &self->maker : NULL;
}
