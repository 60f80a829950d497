/*
 * Warps, tile by tile. A tile reads the source where it can. At the edges, or behind stages, its
 * taps' bounding box is first copied with the border, so no slot ever tests a bound.
 */
#include "cpu/glitch.h"

#include <stdlib.h>

enum {
    TILE_WIDTH = PXF_PATCH_WIDTH,
    AFFINE_TILE_HEIGHT = 32,
    MAX_AFFINE_BOX = 8192, /* in pixels; a tile whose box is larger is cut in two */
    MAX_SPOTS_BOX = TILE_WIDTH * PXF_SPOT_ROWS * PXF_MAX_WARP_TAPS *
                    PXF_MAX_WARP_TAPS /* and here each pixel gets a copy of its own taps */
};

typedef struct warper {
    pxf_maker maker;
    const pxf_unit *unit;
    pxf_request request;
    pxf_input input;
    const pxf_warp_matrix *matrix;
    pxf_survey survey; /* where there is no matrix */
    pxf_spots *spots;
    const pxf_clip *clip; /* or null */
    bool *written;
    int32_t top; /* of the rows that are being made */
    pxf_patch patch;
    pxf_patch_slot *slot;
    int taps;
    uint8_t *copy;
    uint8_t *fill_row; /* of results; null unless taps that are all fill give exactly that */
    bool has_fill;
    int32_t out_pixel_size;
    int32_t ahead; /* in the source, from one tile to the next */
} warper;

typedef struct box {
    int32_t low[2], high[2]; /* `high` is exclusive */
} box;

static int32_t extent(box area, int axis)
{
    return area.high[axis] - area.low[axis];
}

static int64_t area_of(box area)
{
    return (int64_t)extent(area, PXF_X) * extent(area, PXF_Y);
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
    return self->has_fill && (taps.high[PXF_X] <= 0 || taps.low[PXF_X] >= size[PXF_X] ||
                              taps.high[PXF_Y] <= 0 || taps.low[PXF_Y] >= size[PXF_Y]);
}

static void fill_tile(const warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    for (int32_t y = 0; y < extent(tile, PXF_Y); y++)
        memcpy(out + y * stride, self->fill_row,
               (size_t)extent(tile, PXF_X) * self->out_pixel_size);
}

static void read_source(warper *self, box taps)
{
    self->patch.pixels = pxf_input_row(&self->input, taps.low[PXF_Y], taps.low[PXF_X], 0, NULL);
    self->patch.row_stride = (int32_t)self->input.row_stride;
    self->patch.ahead = self->ahead;
}

static void use_copy(warper *self, int32_t width)
{
    self->patch.pixels = self->copy;
    self->patch.row_stride = width * self->input.pixel_size;
    self->patch.ahead = 0;
}

/* To the copy, from its pixel (x, y) on. */
static void copy_taps(warper *self, box taps, int32_t x, int32_t y)
{
    pxf_input *input = &self->input;
    uint8_t *to = self->copy + y * self->patch.row_stride + x * input->pixel_size;
    for (y = taps.low[PXF_Y]; y < taps.high[PXF_Y]; y++, to += self->patch.row_stride)
        pxf_input_copy(input, y, taps.low[PXF_X], taps.high[PXF_X], to);
}

/* Points the patch at some taps; false if they are neither in the source nor few enough. */
static bool reach_taps(warper *self, box taps, int32_t most)
{
    if (lies_in_source(self, taps)) {
        read_source(self, taps);
        return true;
    }
    if (area_of(taps) > most)
        return false;
    use_copy(self, extent(taps, PXF_X));
    copy_taps(self, taps, 0, 0);
    return true;
}

static void sample_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    self->patch.width = extent(tile, PXF_X);
    self->patch.height = extent(tile, PXF_Y);
    self->slot(out, stride, &self->patch);
}

/* Affine warps. */

/* Of the first tap, in 32.32. */
static int64_t position(const warper *self, int axis, int32_t x, int32_t y)
{
    return pxf_affine_position(self->matrix, axis, x, y) +
           (int64_t)(pxf_to_first_tap(self->patch.filter) * 0x1p32);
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
        taps->high[axis] = taps->low[axis] + (int32_t)(high - low) + self->taps;
    }
    return true;
}

static bool *written_row(const warper *self, box tile, int32_t y)
{
    size_t row = (size_t)(tile.low[PXF_Y] + y - self->top);
    return self->written + row * (size_t)self->request.right + tile.low[PXF_X];
}

/* Marks a tile's pixels as to be written, unless the clip leaves out all of them. */
static pxf_clipping clip_tile(const warper *self, box tile, box taps)
{
    if (!self->clip)
        return PXF_CLIPS_NONE;
    int32_t most[] = {taps.high[PXF_X] - self->taps, taps.high[PXF_Y] - self->taps};
    pxf_clipping clipping = pxf_clipping_of(self->clip, taps.low, most);
    for (int32_t y = 0; y < extent(tile, PXF_Y); y++)
        memset(written_row(self, tile, y), clipping != PXF_CLIPS_ALL, (size_t)extent(tile, PXF_X));
    return clipping;
}

static void warp_affine_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride);
static void warp_clipped_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride);

static void warp_halves(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    int axis = extent(tile, PXF_Y) >= extent(tile, PXF_X);
    int32_t half = extent(tile, axis) / 2;
    box first = tile;
    box second = tile;
    first.high[axis] = second.low[axis] = tile.low[axis] + half;
    warp_affine_tile(self, first, out, stride);
    warp_affine_tile(self, second, out + half * (axis == PXF_X ? self->out_pixel_size : stride),
                     stride);
}

static void warp_affine_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    pxf_patch *patch = &self->patch;
    box taps;
    bool found = find_taps(self, tile, &taps);
    pxf_clipping clipping = found ? clip_tile(self, tile, taps) : PXF_CLIPS_NONE;
    if (clipping == PXF_CLIPS_SOME)
        warp_clipped_tile(self, tile, out, stride);
    if (clipping != PXF_CLIPS_NONE)
        return;
    patch->spots = NULL;
    if (found && self->fill_row && sees_only_fill(self, taps)) {
        fill_tile(self, tile, out, stride);
        return;
    }
    if (!found || !reach_taps(self, taps, MAX_AFFINE_BOX)) {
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
    sample_tile(self, tile, out, stride);
}

/* Any other mapping. */

static box taps_between(const warper *self, const int32_t least[2], const int32_t most[2])
{
    return (box){{least[PXF_X], least[PXF_Y]},
                 {most[PXF_X] + self->taps, most[PXF_Y] + self->taps}};
}

static box taps_of_spot(const warper *self, int32_t x, int32_t y)
{
    int32_t first[] = {self->spots->whole[PXF_X][y][x], self->spots->whole[PXF_Y][y][x]};
    return taps_between(self, first, first);
}

static void move_spot(pxf_spots *spots, int32_t x, int32_t y, int32_t to_x, int32_t to_y)
{
    spots->whole[PXF_X][y][x] = to_x;
    spots->whole[PXF_Y][y][x] = to_y;
}

/* The taps of the spots that see more than fill; empty if there are none. */
static box find_real_taps(const warper *self)
{
    box all = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};
    for (int32_t y = 0; y < self->survey.height; y++) {
        for (int32_t x = 0; x < self->survey.width; x++) {
            box taps = taps_of_spot(self, x, y);
            for (int axis = 0; axis < 2 && !sees_only_fill(self, taps); axis++) {
                all.low[axis] = pxf_min(all.low[axis], taps.low[axis]);
                all.high[axis] = pxf_max(all.high[axis], taps.high[axis]);
            }
        }
    }
    return all.low[PXF_X] < all.high[PXF_X] ? all : (box){{0, 0}, {self->taps, 0}};
}

/* Where the box is large only for spots that are far outside: they get some fill below the rest. */
static bool reach_real_taps(warper *self)
{
    pxf_spots *spots = self->spots;
    box real = find_real_taps(self);
    if (area_of(real) + (int64_t)self->taps * extent(real, PXF_X) > MAX_SPOTS_BOX)
        return false;
    use_copy(self, extent(real, PXF_X));
    copy_taps(self, real, 0, 0);
    copy_taps(self, (box){{0, -self->taps}, {self->taps, 0}}, 0, extent(real, PXF_Y));
    for (int32_t y = 0; y < self->survey.height; y++)
        for (int32_t x = 0; x < self->survey.width; x++)
            if (sees_only_fill(self, taps_of_spot(self, x, y)))
                move_spot(spots, x, y, real.low[PXF_X], real.high[PXF_Y]);
    memcpy(spots->least, real.low, sizeof real.low);
    return true;
}

/* For a map that scatters its pixels. Each gets a copy of its own taps, at its own place. */
static void reach_each_spot(warper *self)
{
    int taps = self->taps;
    size_t size = (size_t)taps * self->input.pixel_size;
    use_copy(self, TILE_WIDTH * taps);
    for (int32_t y = 0; y < self->survey.height; y++) {
        for (int32_t x = 0; x < self->survey.width; x++) {
            box own = taps_of_spot(self, x, y);
            uint8_t *to = self->copy + y * taps * self->patch.row_stride + x * size;
            bool inside = lies_in_source(self, own);
            for (int j = 0; inside && j < taps; j++, to += self->patch.row_stride)
                memcpy(to, pxf_input_ahead(&self->input, own.low[PXF_Y] + j, own.low[PXF_X]), size);
            if (!inside)
                copy_taps(self, own, x * taps, y * taps);
            move_spot(self->spots, x, y, x * taps, y * taps);
        }
    }
    self->spots->least[PXF_X] = self->spots->least[PXF_Y] = 0;
}

static void warp_spots(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    self->patch.spots = self->spots;
    self->survey.width = extent(tile, PXF_X);
    self->survey.height = extent(tile, PXF_Y);
    box taps = taps_between(self, self->spots->least, self->spots->most);
    if (self->fill_row && sees_only_fill(self, taps)) {
        fill_tile(self, tile, out, stride);
        return;
    }
    if (!reach_taps(self, taps, MAX_SPOTS_BOX) && !(self->has_fill && reach_real_taps(self)))
        reach_each_spot(self);
    sample_tile(self, tile, out, stride);
}

/* False if the pixel is to be left out. It is clamped even so, which keeps the box small. */
static bool clip_spot(warper *self, box tile, int32_t x, int32_t y)
{
    pxf_spots *spots = self->spots;
    int64_t at[2];
    for (int axis = 0; axis < 2; axis++) {
        at[axis] = self->matrix
                       ? position(self, axis, tile.low[PXF_X] + x, tile.low[PXF_Y] + y)
                       : spots->whole[axis][y][x] * 0x100000000LL + spots->fractions[axis][y][x];
        int64_t clamped = pxf_clamp_position(self->clip, axis, at[axis]);
        int32_t whole = spots->whole[axis][y][x] = (int32_t)(clamped >> 32);
        spots->fractions[axis][y][x] = (uint32_t)clamped;
        spots->least[axis] = x || y ? pxf_min(spots->least[axis], whole) : whole;
        spots->most[axis] = x || y ? pxf_max(spots->most[axis], whole) : whole;
    }
    return pxf_clip_holds(self->clip, at[PXF_X], at[PXF_Y]);
}

static void warp_clipped_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    for (int32_t y = 0; y < extent(tile, PXF_Y); y++)
        for (int32_t x = 0; x < extent(tile, PXF_X); x++)
            written_row(self, tile, y)[x] = clip_spot(self, tile, x, y);
    warp_spots(self, tile, out, stride);
}

static void warp_surveyed_tile(warper *self, box tile, uint8_t *out, ptrdiff_t stride)
{
    memcpy(self->survey.corner, tile.low, sizeof tile.low);
    self->survey.width = extent(tile, PXF_X);
    self->survey.height = extent(tile, PXF_Y);
    self->unit->slots->warp.survey(self->spots, &self->survey);
    box taps = taps_between(self, self->spots->least, self->spots->most);
    pxf_clipping clipping = clip_tile(self, tile, taps);
    if (clipping != PXF_CLIPS_ALL)
        (clipping == PXF_CLIPS_NONE ? warp_spots : warp_clipped_tile)(self, tile, out, stride);
}

static void make_warped(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    warper *self = (warper *)maker;
    pxf_request request = self->request;
    self->top = y;
    for (int32_t row = 0; row < rows; row += maker->band) {
        for (int32_t x = request.left; x < request.right; x += TILE_WIDTH) {
            box tile = {
                {x, y + row},
                {pxf_min(x + TILE_WIDTH, request.right), y + pxf_min(row + maker->band, rows)}};
            (self->matrix ? warp_affine_tile : warp_surveyed_tile)(
                self, tile, out + row * stride + (x - request.left) * self->out_pixel_size, stride);
        }
    }
}

static bool makes_columns_of_rows(const int64_t m[6])
{
    return m[0] == 0 && m[4] == 0 && llabs(m[1]) == INT64_C(1) << 32 &&
           llabs(m[3]) == INT64_C(1) << 32;
}

static void start_affine(warper *self, const pxf_warp_matrix *matrix)
{
    const int64_t *m = matrix->m;
    self->matrix = matrix;
    self->maker.band = self->clip ? PXF_SPOT_ROWS : AFFINE_TILE_HEIGHT;
    for (int axis = 0; axis < 2; axis++) {
        self->patch.across[axis] = m[3 * axis];
        self->patch.down[axis] = m[3 * axis + 1];
    }
    if (self->input.pixels)
        self->ahead =
            (int32_t)((uint64_t)(m[0] / (0x100000000 / TILE_WIDTH)) * self->input.pixel_size +
                      (uint64_t)(m[3] / (0x100000000 / TILE_WIDTH)) * self->input.row_stride);
    if (self->taps == 1 && !self->clip && makes_columns_of_rows(m)) {
        self->slot = self->unit->slots->warp.turn;
        self->maker.band = TILE_WIDTH;
    }
}

static void start_survey(warper *self, const pxf_warp *warp)
{
    const pxf_unit *unit = self->unit;
    self->matrix = NULL;
    self->maker.band = PXF_SPOT_ROWS;
    self->ahead = TILE_WIDTH * self->input.pixel_size;
    self->survey = (pxf_survey){warp->mapping, pxf_to_first_tap(warp->filter),
                                .numbers = pxf_warp_numbers(warp, unit->image)};
    for (int axis = 0; warp->mapping == PXF_MAPPING_TABLE && axis < 2; axis++) {
        pxf_view view = pxf_surface_view(unit->plan, &warp->tables[axis], unit->image, 0);
        self->survey.tables[axis] = (struct pxf_survey_table){
            (const uint8_t *)view.address[0], view.row_stride[0], view.pixel_stride};
    }
}

/* Weights that are floats do not quite add up to one. */
static bool keeps_fill(const warper *self)
{
    static const uint8_t black[sizeof self->input.fill];
    const pxf_patch *patch = &self->patch;
    return self->taps == 1 || patch->result == PXF_U8 ||
           (patch->dtype == PXF_U8 && self->taps == 2) ||
           memcmp(self->input.fill, black, (size_t)self->input.pixel_size) == 0;
}

static void make_fill_row(warper *self)
{
    int32_t size = PXF_SAMPLE_SIZE(self->maker.dtype);
    const pxf_unit *unit = self->unit;
    for (int32_t c = 0; c < self->patch.lanes; c++) {
        uint32_t bits =
            pxf_encode(self->maker.dtype, pxf_operand_at(&unit->pass->step.fill, unit->image,
                                                         unit->first_channel + c));
        pxf_copy_strided(self->fill_row + c * size, self->out_pixel_size, (const uint8_t *)&bits, 0,
                         size, TILE_WIDTH);
    }
}

static pxf_dtype choose_dtype(const pxf_unit *unit)
{
    pxf_filter filter = unit->pass->step.warp.filter;
    pxf_dtype exact = pxf_moved_dtype(unit);
    if (filter == PXF_FILTER_NEAREST || (filter == PXF_FILTER_LINEAR && exact == PXF_U16))
        return exact;
    return pxf_input_is_bytes(unit) && filter != PXF_FILTER_LANCZOS ? PXF_U8 : PXF_F32;
}

pxf_maker *pxf_start_warp(const pxf_unit *unit, pxf_request request)
{
    const pxf_step *step = &unit->pass->step;
    bool nearest = step->warp.filter == PXF_FILTER_NEAREST;
    if (step->warp.mapping == PXF_MAPPING_GLITCH)
        return pxf_start_glitch(unit, request);
    pxf_dtype dtype = choose_dtype(unit);
    warper *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self || !pxf_input_start(&self->input, unit, dtype, NULL))
        return NULL;
    self->unit = unit;
    self->request = request;
    self->taps = pxf_warp_taps(step->warp.filter);
    self->slot =
        step->warp.filter == PXF_FILTER_LANCZOS ? pxf_sample_by_lanczos : unit->slots->warp.sample;
    self->clip =
        step->numbers.values ? (const void *)pxf_operand_values(&step->numbers, unit->image) : NULL;
    self->maker = (pxf_maker){
        make_warped, .dtype = nearest || (request.as_bytes && dtype == PXF_U8) ? dtype : PXF_F32};
    self->out_pixel_size = unit->pass->step_lanes * PXF_SAMPLE_SIZE(self->maker.dtype);
    self->patch = (pxf_patch){.lanes = unit->pass->step_lanes,
                              .dtype = dtype,
                              .result = self->maker.dtype,
                              .filter = step->warp.filter,
                              .cubic = step->warp.cubic};
    if (pxf_mapping_is_affine(step->warp.mapping))
        start_affine(self, pxf_warp_numbers(&step->warp, unit->image));
    else
        start_survey(self, &step->warp);
    self->spots =
        self->clip || !self->matrix ? pxf_slab_take(unit->slab, sizeof *self->spots) : NULL;
    size_t most = self->spots ? MAX_SPOTS_BOX : MAX_AFFINE_BOX;
    self->copy = pxf_slab_take(unit->slab, most * self->input.pixel_size + PXF_WARP_SLACK);
    self->has_fill = step->border == PXF_BORDER_CONSTANT;
    self->fill_row = self->has_fill && keeps_fill(self)
                         ? pxf_slab_take(unit->slab, (size_t)TILE_WIDTH * self->out_pixel_size)
                         : NULL;

    self->written =
        self->clip ? pxf_slab_take(unit->slab, (size_t)self->maker.band * request.right) : NULL;
    if (unit->slab->exhausted)
        return NULL;
    if (self->fill_row)
        make_fill_row(self);
    return &self->maker;
}

const bool *pxf_warp_written(const pxf_maker *warp)
{
    return ((const warper *)warp)->written;
}
