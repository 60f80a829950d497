/*
 * Canny's three steps. Ridges are bits, so that hysteresis floods 64 pixels at a time. The first
 * step floods each strip on its own, and the second has only to go on from the seams between them.
 */
#include "cpu/planes.h"

#include "plan/shared/ints_scalar.h"

#include "plan/shared/canny.h"

/*
 * PXF_STRETCH pixels of a row. Those of an image lie in the memory of its cells, which is enough.
 */
typedef struct stretch {
    uint64_t edges, weak;
    struct stretch *next; /* of those that wait for a visit */
    bool waits;
    bool has_left, has_right, has_above, has_below; /* no neighbour counts across a seam */
} stretch;

_Static_assert(2 * sizeof(stretch) <= PXF_CELL_UNIT * sizeof(float), "two rows fit a row of cells");

static stretch *stretches_of(const pxf_unit *unit, const pxf_surface *cells, ptrdiff_t *pitch)
{
    pxf_view view = pxf_surface_view(unit->plan, cells, unit->image, 0);
    *pitch = pxf_ceil_div(2 * view.width, PXF_STRETCH);
    return (stretch *)view.address[0];
}

/* Hysteresis. */

static inline uint64_t widened(uint64_t bits)
{
    return bits | bits << 1 | bits >> 1;
}

static inline uint64_t edges_of_column(const stretch *s, ptrdiff_t up, ptrdiff_t down)
{
    return s[up].edges | s->edges | s[down].edges;
}

/* The runs of `weak` that hold one of `seeds`. */
static inline uint64_t whole_runs(uint64_t seeds, uint64_t weak)
{
    seeds |= ((weak + seeds) ^ weak) & weak; /* a carry goes up a run */
    for (int shift = 1; shift < PXF_STRETCH; shift *= 2) {
        seeds |= seeds >> shift & weak;
        weak &= weak >> shift;
    }
    return seeds;
}

static inline void alert(stretch *s, uint64_t touched, stretch **waiting)
{
    if (!(s->weak & touched) || s->waits)
        return;
    s->waits = true;
    s->next = *waiting;
    *waiting = s;
}

static inline void alert_column(stretch *s, ptrdiff_t up, ptrdiff_t down, uint64_t touched,
                                stretch **waiting)
{
    alert(s + up, touched, waiting);
    alert(s, touched, waiting);
    alert(s + down, touched, waiting);
}

/* Weak ridges that touch an edge become edges, and alert those that they touch in turn. */
static inline void visit(stretch *s, ptrdiff_t pitch, stretch **waiting)
{
    ptrdiff_t up = s->has_above ? -pitch : 0;
    ptrdiff_t down = s->has_below ? pitch : 0;
    uint64_t touched = widened(edges_of_column(s, up, down)) |
                       (s->has_left ? edges_of_column(s - 1, up, down) >> 63 : 0) |
                       (s->has_right ? edges_of_column(s + 1, up, down) << 63 : 0);
    if (!(s->weak & touched))
        return;
    uint64_t won = whole_runs(s->weak & touched, s->weak);
    s->edges |= won;
    s->weak &= ~won;
    alert_column(s, up, down, widened(won), waiting);
    if (won << 63 && s->has_left)
        alert_column(s - 1, up, down, won << 63, waiting);
    if (won >> 63 && s->has_right)
        alert_column(s + 1, up, down, won >> 63, waiting);
}

static void flood_from(stretch *first, ptrdiff_t count, ptrdiff_t pitch)
{
    for (stretch *start = first; start < first + count; start++) {
        for (stretch *waiting = start->weak ? start : NULL; waiting;) {
            stretch *s = waiting;
            waiting = s->waits ? s->next : NULL;
            s->waits = false;
            visit(s, pitch, &waiting);
        }
    }
}

/* The unit with an image's first row does it all. */
bool pxf_link_ridges(const pxf_unit *unit)
{
    ptrdiff_t pitch;
    stretch *all = stretches_of(unit, &unit->pass->source, &pitch);
    int32_t height = unit->top == 0 ? 2 * unit->geometry->made[PXF_Y] : 0;
    for (stretch *row = all + 2 * pitch; row < all + height * pitch; row += 2 * pitch) {
        if (row->has_above)
            continue;
        for (ptrdiff_t x = 0; x < pitch; x++)
            row[x].has_above = row[x - pitch].has_below = true;
        flood_from(row - pitch, 2 * pitch, pitch);
    }
    return true;
}

/* Ridges. */

typedef struct ridges_run {
    pxf_plane_reader reader;
    pxf_ring pixels, gradients;
    const pxf_canny_slots *slots;
    int32_t variant;
    size_t count; /* of pixels in a row, in whole stretches */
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

static void find_row(ridges_run *self, int32_t y, stretch *row, ptrdiff_t pitch)
{
    const pxf_unit *unit = self->reader.input.unit;
    const float *thresholds = pxf_operand_values(&unit->pass->step.numbers, unit->image);
    pxf_gradient_rows rows = {
        {0}, self->reader.stride, thresholds[0], thresholds[1], self->variant};
    for (int32_t j = 0; j < 3; j++)
        rows.rows[j] = gradients_of(self, y - 1 + j);
    for (ptrdiff_t x = 0; x < pitch; x++) {
        uint64_t bits[2];
        self->slots->ridges(bits, &rows, x * PXF_STRETCH);
        row[x] = (stretch){.edges = bits[1],
                           .weak = bits[0] & ~bits[1],
                           .has_left = x > 0,
                           .has_right = x + 1 < pitch,
                           .has_above = y > 2 * unit->top,
                           .has_below = y + 1 < 2 * unit->bottom};
    }
}

bool pxf_find_ridges(const pxf_unit *unit)
{
    int32_t width = unit->geometry->before[PXF_X].size;
    ridges_run run = {.slots = &unit->slots->canny,
                      .variant = unit->pass->step.variant,
                      .count = pxf_whole_units(width, PXF_STRETCH)};
    int32_t taps = pxf_sobel_size(run.variant);
    if (!pxf_plane_reader_start(&run.reader, unit, -taps / 2, width + taps / 2, PXF_STRETCH) ||
        !pxf_start_plane_ring(&run.reader, &run.pixels, taps, run.reader.lanes, PXF_F32) ||
        !pxf_start_plane_ring(&run.reader, &run.gradients, 3, PXF_GRADIENT_PLANES, PXF_F32))
        return false;
    ptrdiff_t pitch;
    stretch *all = stretches_of(unit, &unit->pass->target, &pitch);
    for (int32_t y = 2 * unit->top; y < 2 * unit->bottom; y++)
        find_row(&run, y, all + y * pitch, pitch);
    flood_from(all + 2 * pitch * unit->top, 2 * pitch * (unit->bottom - unit->top), pitch);
    return true;
}

/* Drawing. */

typedef struct edges_run {
    pxf_maker maker;
    const stretch *all;
    ptrdiff_t pitch;
    pxf_request request;
    uint8_t *row; /* from the image's first column */
    uint8_t pixels_of[256][8];
} edges_run;

static void make_edges(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    edges_run *self = (edges_run *)maker;
    pxf_request shown = self->request;
    uint8_t *row = self->row;
    for (int32_t end = y + rows; y < end; y++, out += stride) {
        for (int32_t x = shown.left / PXF_STRETCH; x * PXF_STRETCH < shown.right; x++) {
            uint64_t bits = self->all[y * self->pitch + x].edges;
            for (int k = 0; k < PXF_STRETCH; k += 8)
                memcpy(row + x * PXF_STRETCH + k, self->pixels_of[bits >> k & 255], 8);
        }
        memcpy(out, row + shown.left, (size_t)(shown.right - shown.left));
    }
}

pxf_maker *pxf_start_edges(const pxf_unit *unit, pxf_request request)
{
    edges_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self)
        return NULL;
    self->maker = (pxf_maker){make_edges, PXF_U8, 1};
    self->all = stretches_of(unit, &unit->pass->source, &self->pitch);
    self->request = request;
    self->row = pxf_slab_take(unit->slab, self->pitch * PXF_STRETCH);
    for (int bits = 0; bits < 256; bits++)
        for (int k = 0; k < 8; k++)
            self->pixels_of[bits][k] = bits >> k & 1 ? UINT8_MAX : 0;
    return self->row ? &self->maker : NULL;
}
