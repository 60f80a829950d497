/* Canny's three steps, which plan/shared/canny.h describes. */
#include "cpu/planes.h"

#include "plan/shared/ints_scalar.h"

static inline uint32_t read_cell(const uint32_t *cell)
{
    return __atomic_load_n(cell, __ATOMIC_RELAXED);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes to it */
static inline void write_cell(uint32_t *cell, uint32_t value)
{
    __atomic_store_n(cell, value, __ATOMIC_RELAXED);
}

static inline uint32_t swap_if_equal(uint32_t *cell, uint32_t expected, uint32_t replacement)
{
    return __sync_val_compare_and_swap(cell, expected, replacement);
}

#include "plan/shared/canny_forest.h"

typedef struct ridges_run {
    pxf_maker maker;
    pxf_plane_reader reader;
    pxf_ring pixels, gradients;
    const pxf_canny_slots *slots;
    const float *thresholds;
    int32_t variant;
    size_t count; /* of pixels in a row, in whole units */
    float *ridges;
    int32_t *cells;
} ridges_run;

/* Beyond the image, strengths are 0. */
static const float *gradients_of(ridges_run *self, int32_t y)
{
    bool stale;
    float *row = (void *)pxf_ring_row(&self->gradients, y, &stale);
    const int32_t *size = self->reader.input.size;
    size_t real = y >= 0 && y < size[PXF_Y] ? size[PXF_X] : 0;
    if (stale && real) {
        pxf_sobel_rows sobel = {{0}, self->variant, self->reader.lanes, self->reader.stride};
        int32_t taps = pxf_sobel_size(self->variant);
        for (int32_t j = 0; j < taps; j++)
            sobel.rows[j] = pxf_float_planes(&self->reader, &self->pixels, y + j - taps / 2);
        self->slots->gradients(row, &sobel, self->count);
    }
    if (stale)
        memset(row + real, 0, (self->count - real) * sizeof *row);
    return row;
}

static void find_ridges(ridges_run *self, int32_t y, float *out)
{
    pxf_gradient_rows rows = {{0}, self->reader.stride, self->thresholds[0], self->thresholds[1]};
    for (int32_t j = 0; j < 3; j++)
        rows.rows[j] = gradients_of(self, y - 1 + j);
    self->slots->ridges(out, &rows, self->count);
}

static void make_cells(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    ridges_run *self = (ridges_run *)maker;
    int32_t width = self->reader.input.unit->geometry->made[PXF_X];
    float *lower = self->ridges + self->reader.stride;
    for (int32_t end = y + rows; y < end; y++, out += stride) {
        find_ridges(self, 2 * y, self->ridges);
        find_ridges(self, 2 * y + 1, lower);
        self->slots->cells(self->cells, self->ridges, lower, y * width + 1, self->count);
        memcpy(out, self->cells, width * sizeof *self->cells);
    }
}

/* Nothing follows this step in its pass, so whole rows are wanted. */
pxf_maker *pxf_start_ridges(const pxf_unit *unit)
{
    const pxf_step *step = &unit->pass->step;
    int32_t width = unit->geometry->before[PXF_X].size;
    int32_t taps = pxf_sobel_size(step->variant);
    ridges_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self ||
        !pxf_plane_reader_start(&self->reader, unit, -taps / 2, width + taps / 2, PXF_PLANE_UNIT))
        return NULL;
    self->maker = (pxf_maker){make_cells, PXF_F32, 1};
    self->slots = &unit->slots->canny;
    self->thresholds = pxf_operand_values(&step->numbers, unit->image);
    self->variant = step->variant;
    self->count = pxf_whole_units(width, PXF_PLANE_UNIT);
    self->ridges = pxf_take_planes(&self->reader, 2, PXF_F32);
    self->cells = pxf_take_planes(&self->reader, 1, PXF_F32);
    bool ready =
        pxf_start_plane_ring(&self->reader, &self->pixels, taps, self->reader.lanes, PXF_F32) &&
        pxf_start_plane_ring(&self->reader, &self->gradients, 3, PXF_GRADIENT_PLANES, PXF_F32);
    return ready ? &self->maker : NULL;
}

static uint32_t *cells_of(const pxf_unit *unit)
{
    return (uint32_t *)pxf_unit_source(unit).view.address[0];
}

bool pxf_link_ridges(const pxf_unit *unit)
{
    uint32_t *cells = cells_of(unit);
    int32_t width = unit->geometry->made[PXF_X];
    int32_t height = unit->geometry->made[PXF_Y];
    for (int32_t y = unit->top; y < unit->bottom; y++) {
        for (int32_t x = 0; x < width; x++) {
            uint32_t cell = read_cell(cells + y * width + x);
            if (pxf_cell_is_in_doubt(cell))
                pxf_link_cell(cells, width, height, x, y, cell);
        }
    }
    return true;
}

typedef struct edges_run {
    pxf_maker maker;
    uint32_t *cells;
    int32_t cell_width;
    pxf_request request;
    int32_t drawn;    /* the row of cells that `rows` holds */
    uint8_t *rows[2]; /* from the image's first column */
} edges_run;

static void draw_cells(edges_run *self, int32_t y)
{
    static const uint8_t pairs[4][2] = {{0, 0}, {255, 0}, {0, 255}, {255, 255}};
    uint32_t *cells = self->cells;
    const uint32_t *row = cells + y * self->cell_width;
    uint8_t *upper = self->rows[0];
    uint8_t *lower = self->rows[1];
    for (int32_t x = self->request.left / 2, end = (self->request.right + 1) / 2; x < end; x++) {
        uint32_t edges = pxf_edges_of(cells, read_cell(row + x));
        memcpy(upper + 2 * x, pairs[edges & 3], 2);
        memcpy(lower + 2 * x, pairs[edges >> 2], 2);
    }
    self->drawn = y;
}

static void make_edges(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    edges_run *self = (edges_run *)maker;
    for (int32_t end = y + rows; y < end; y++, out += stride) {
        if (self->drawn != y / 2)
            draw_cells(self, y / 2);
        memcpy(out, self->rows[y % 2] + self->request.left,
               (size_t)(self->request.right - self->request.left));
    }
}

pxf_maker *pxf_start_edges(const pxf_unit *unit, pxf_request request)
{
    edges_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self)
        return NULL;
    int32_t width = unit->geometry->before[PXF_X].size;
    *self = (edges_run){{make_edges, PXF_U8, 1}, cells_of(unit), width, request, -1, {0}};
    for (int j = 0; j < 2; j++)
        self->rows[j] = pxf_slab_take(unit->slab, 2 * (size_t)width);
    return unit->slab->exhausted ? NULL : &self->maker;
}
