/*
 * Erosion and dilation, in levels. Each level's rows are the extremes of a few earlier ones, over a
 * span about four times theirs, so the cost grows with the logarithm of a rectangle's sides. Any
 * other window is made of the spans that fit its runs.
 */
#include "cpu/detail.h"
#include "cpu/roll.h"

enum {
    GROWTH = 4,
    MOST_IN_ONE_LEVEL = 9, /* taps, which take less time than memory does */
    MOST_LEVELS = 14       /* the input, six along each axis for a side of 4096, and the result */
};

/* A row of an earlier level: `back` rows above its newest, from the pixel `x` on. */
typedef struct tap {
    int32_t level, back, x;
} tap;

typedef struct level {
    int32_t span[2]; /* the pixels of the input that one of its own covers */
    int32_t depth;   /* the rows that later levels look at */
    tap *taps;
    int32_t tap_count;
    pxf_ring ring;
} level;

typedef struct morphology {
    pxf_maker maker;
    const pxf_unit *unit;
    pxf_window window; /* the rows of level 0 */
    int32_t next_y;    /* of the result */
    const uint8_t **rows;
    int32_t level_count;
    level levels[MOST_LEVELS];
} morphology;

/* Each level's rows have the number of the lowest row of the input that they cover. */
static uint8_t *row_of(const level *of, int32_t y)
{
    bool stale;
    return pxf_ring_row(&of->ring, y, &stale);
}

/*
 * Memory works meanwhile: on the next row of the input, or else on the one at `stride` from `out`.
 */
static void compare(morphology *self, const level *made, int32_t y, uint8_t *out, ptrdiff_t stride)
{
    const pxf_window *window = &self->window;
    size_t pixel_size = window->input.pixel_size;
    for (int32_t k = 0; k < made->tap_count; k++) {
        tap from = made->taps[k];
        self->rows[k] = (from.level ? row_of(&self->levels[from.level], y - from.back)
                                    : pxf_window_row(&self->window, y - from.back)) +
                        from.x * pixel_size;
    }
    const uint8_t *ahead = made == &self->levels[1] ? pxf_window_ahead(window, y + 1) : NULL;
    pxf_comparison of = {self->rows, made->tap_count, self->maker.dtype,
                         self->unit->pass->step.kind == PXF_STEP_DILATE,
                         ahead ? ahead : (const uint8_t *)((uintptr_t)out + stride)};
    self->unit->slots->detail.extreme(
        out, &of, (window->right - window->left - made->span[PXF_X] + 1) * pixel_size);
}

/* Brings all levels but the last down to the input's row `y`, which is the `count`th in a run. */
static void advance(morphology *self, int32_t y, int32_t count)
{
    for (level *next = &self->levels[1]; next < &self->levels[self->level_count - 1]; next++)
        if (count >= next->span[PXF_Y])
            compare(self, next, y, row_of(next, y), 0);
}

static void make_extremes(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    morphology *self = (morphology *)maker;
    const pxf_stencil *stencil = &self->unit->pass->step.stencil;
    int32_t height = stencil->size[PXF_Y];
    int32_t top = y - stencil->anchor[PXF_Y];
    for (int32_t k = 0; y != self->next_y && k < height - 1; k++)
        advance(self, top + k, k + 1);
    for (int32_t i = 0; i < rows; i++) {
        advance(self, top + height - 1 + i, height);
        compare(self, &self->levels[self->level_count - 1], top + height - 1 + i, out + i * stride,
                stride);
    }
    self->next_y = y + rows;
}

static level *add_level(morphology *self, const int32_t span[2], size_t most_taps)
{
    level *added = &self->levels[self->level_count++];
    *added = (level){.span = {span[PXF_X], span[PXF_Y]}, .depth = 1};
    added->taps = pxf_slab_take(self->unit->slab, most_taps * sizeof(tap));
    return added->taps ? added : NULL;
}

/*
 * Taps on the level `first.level` that cover `length` pixels along an axis. The last may overlap.
 */
static void cover(morphology *self, level *made, tap first, int axis, int32_t length)
{
    level *from = &self->levels[first.level];
    int32_t span = from->span[axis];
    for (int32_t at = 0; at < length; at += span) {
        tap *added = &made->taps[made->tap_count++];
        *added = first;
        *(axis == PXF_X ? &added->x : &added->back) += pxf_min(at, length - span);
        from->depth = pxf_max(from->depth, added->back + 1);
    }
}

static bool grow(morphology *self, int axis, int32_t length)
{
    int32_t last = self->level_count - 1;
    int32_t span[2] = {self->levels[last].span[PXF_X], self->levels[last].span[PXF_Y]};
    span[axis] = length;
    level *added = add_level(self, span, MOST_IN_ONE_LEVEL);
    if (added)
        cover(self, added, (tap){last, 0, 0}, axis, length);
    return added;
}

static bool plan_rectangle(morphology *self, const int32_t size[2])
{
    for (int axis = 0; axis < 2; axis++) {
        for (int32_t span = 1; span < size[axis];) {
            /* Taps along a row share their cache lines. */
            int32_t most_taps = axis == PXF_X && span == 1 ? MOST_IN_ONE_LEVEL : GROWTH + 1;
            span = size[axis] <= most_taps * span ? size[axis] : GROWTH * span;
            if (!grow(self, axis, span))
                return false;
        }
    }
    return true;
}

/* The marked places from `k` on, as far as the end of their row. No marks are all. */
static int32_t run_at(const float *marks, int32_t k, int32_t width)
{
    int32_t length = 0;
    while (k % width + length < width && (!marks || marks[k + length] != 0))
        length++;
    return length;
}

/* The level that covers a run in the fewest taps. */
static int32_t level_for(const morphology *self, int32_t levels, int32_t length)
{
    while (levels > 1 && self->levels[levels - 1].span[PXF_X] > length)
        levels--;
    return levels - 1;
}

static int32_t taps_saved(const float *marks, const int32_t size[2], int32_t span)
{
    int32_t saved = 0;
    for (int32_t k = 0, run; k < size[PXF_X] * size[PXF_Y]; k += pxf_max(run, 1))
        if ((run = run_at(marks, k, size[PXF_X])) >= GROWTH * span)
            saved += pxf_ceil_div(run, span) - pxf_ceil_div(run, GROWTH * span);
    return saved;
}

static bool plan_element(morphology *self, const float *marks, const int32_t size[2])
{
    int32_t width = size[PXF_X];
    for (int32_t span = 1; taps_saved(marks, size, span) > 2 * GROWTH; span *= GROWTH)
        if (!grow(self, PXF_X, GROWTH * span))
            return false;
    int32_t levels = self->level_count;
    level *result = add_level(self, size, (size_t)width * size[PXF_Y]);
    for (int32_t k = 0, run; result && k < width * size[PXF_Y]; k += pxf_max(run, 1)) {
        run = run_at(marks, k, width);
        tap first = {level_for(self, levels, run), size[PXF_Y] - 1 - k / width, k % width};
        cover(self, result, first, PXF_X, run);
    }
    return result;
}

static pxf_dtype compared_dtype(const pxf_unit *unit)
{
    pxf_dtype exact = pxf_input_exact_dtype(unit);
    if (pxf_input_is_bytes(unit))
        return PXF_U8;
    return (exact == PXF_U16 || exact == PXF_I16) && pxf_input_border_fits(unit, exact) ? exact
                                                                                        : PXF_F32;
}

static bool take_rows(morphology *self, pxf_request request)
{
    const pxf_unit *unit = self->unit;
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    int32_t left = request.left - stencil->anchor[PXF_X];
    int32_t width = request.right - request.left + stencil->size[PXF_X] - 1;
    if (!pxf_window_start(&self->window, unit, self->maker.dtype, left, left + width,
                          self->levels->depth))
        return false;
    for (int32_t k = 1; k < self->level_count - 1; k++)
        if (!pxf_ring_start(&self->levels[k].ring, unit->slab, self->levels[k].depth,
                            (size_t)width * self->window.input.pixel_size))
            return false;
    int32_t most_taps = pxf_max(self->levels[self->level_count - 1].tap_count, MOST_IN_ONE_LEVEL);
    self->rows = pxf_slab_take(unit->slab, most_taps * sizeof *self->rows);
    return self->rows;
}

static pxf_maker *start_part(const pxf_unit *unit, pxf_request request)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    morphology *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self)
        return NULL;
    self->maker = (pxf_maker){make_extremes, compared_dtype(unit), 1};
    self->unit = unit;
    self->next_y = INT32_MIN;
    self->level_count = 1;
    self->levels[0] = (level){.span = {1, 1}, .depth = 1};
    const float *marks =
        stencil->weights.values ? pxf_operand_values(&stencil->weights, unit->image) : NULL;
    bool planned = marks || stencil->size[PXF_X] * stencil->size[PXF_Y] <= MOST_IN_ONE_LEVEL
                       ? plan_element(self, marks, stencil->size)
                       : plan_rectangle(self, stencil->size);
    return planned && take_rows(self, request) ? &self->maker : NULL;
}

static pxf_maker *start_rolled(const pxf_unit *unit, pxf_request request)
{
    const pxf_step *step = &unit->pass->step;
    pxf_roll_plan plan = {step->kind == PXF_STEP_DILATE ? PXF_ROLL_MOST : PXF_ROLL_LEAST,
                          PXF_U8,
                          PXF_U8,
                          {-step->stencil.anchor[PXF_X], -step->stencil.anchor[PXF_Y]},
                          {.side = step->stencil.size[PXF_X]}};
    return pxf_start_roll(unit, request, &plan);
}

static bool is_small_square(const pxf_stencil *stencil)
{
    int32_t side = stencil->size[PXF_X];
    return !stencil->weights.values && side == stencil->size[PXF_Y] && side % 2 && side >= 3 &&
           side <= PXF_MAX_ROLL_SIDE;
}

pxf_maker *pxf_start_morphology(const pxf_unit *unit, pxf_request request)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    if (is_small_square(stencil) && pxf_input_is_bytes(unit))
        return pxf_start_in_parts(unit, request, PXF_U8, start_rolled);
    if (stencil->weights.values && stencil->size[PXF_Y] > PXF_MOST_ROWS_IN_PLACE)
        return start_part(unit, request);
    return pxf_start_in_parts(unit, request, compared_dtype(unit), start_part);
}
