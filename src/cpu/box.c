/*
 * Boxes on bytes, at a cost that hardly grows with their size. Each column's sum runs on from row
 * to row. Along a wide box short runs are added first, in floats, where whole numbers stay exact.
 */
#include "cpu/step.h"

enum {
    MIN_WIDE = 20
};

/* One call of a slot, on every row. */
typedef struct sum {
    pxf_fir_slot *slot;
    pxf_fir fir;
    uint8_t *out; /* null for the result */
    size_t count;
} sum;

typedef struct box_run {
    pxf_maker maker;
    const pxf_unit *unit;
    pxf_box box;
    pxf_window window;
    int32_t y; /* the row that `columns` are for */
    uint8_t *columns, *zeros;
    sum sums[3];
    int32_t sum_count;
    pxf_term factor;
} box_run;

static void slide(box_run *self, int32_t y, const uint8_t *taken)
{
    const uint8_t *rows[] = {pxf_window_row(&self->window, y), taken};
    pxf_fir fir = {.rows = rows, .taps = 2, .ahead = pxf_window_ahead(&self->window, y + 1)};
    self->unit->slots->slide_words(self->columns, &fir, self->window.samples);
}

static void move_columns(box_run *self, int32_t y)
{
    int32_t top = y + self->box.y;
    if (y == self->y + 1) {
        slide(self, top + self->box.height - 1, pxf_window_row(&self->window, top - 1));
    } else {
        memset(self->columns, 0, self->window.samples * sizeof(int16_t));
        for (int32_t j = 0; j < self->box.height; j++)
            slide(self, top + j, self->zeros);
    }
    self->y = y;
}

static void make_boxes(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    box_run *self = (box_run *)maker;
    for (int32_t i = 0; i < rows; i++) {
        move_columns(self, y + i);
        for (const sum *next = self->sums; next < self->sums + self->sum_count; next++)
            next->slot(next->out ? next->out : out + i * stride, &next->fir, next->count);
    }
}

/* Of `taps` rows that lie `spacing` samples apart, with room for one more. Null if no memory. */
static sum *add_sum(box_run *self, pxf_sum_kind kind, const uint8_t *first, int32_t taps,
                    size_t spacing, size_t count)
{
    pxf_slab *slab = self->unit->slab;
    const uint8_t **rows = pxf_slab_take(slab, (taps + 1) * sizeof *rows);
    pxf_term *terms = pxf_slab_take(slab, (taps + 1) * sizeof *terms);
    if (slab->exhausted)
        return NULL;
    for (int32_t k = 0; k <= taps; k++) {
        rows[k] = first + pxf_min(k, taps - 1) * spacing * pxf_sum_sample_size(kind);
        terms[k] = kind == PXF_SUM_FLOATS ? (pxf_term){.real = 1}
                                          : (pxf_term){.pair = {1, (int16_t)(2 * k + 1 < taps)}};
    }
    sum *added = &self->sums[self->sum_count++];
    *added = (sum){self->unit->slots->fir[kind],
                   {rows,
                    terms,
                    kind == PXF_SUM_FLOATS ? taps : taps + taps % 2,
                    {PXF_SCALE_TO_FLOAT, 1, 0, 0},
                    NULL},
                   NULL,
                   count};
    return added;
}

/* The sums of `length` columns, from each of `count` samples on. */
static uint8_t *add_runs(box_run *self, size_t first, int32_t length, size_t count)
{
    uint8_t *floats = pxf_slab_take(self->unit->slab, count * sizeof(float));
    sum *runs = add_sum(self, PXF_SUM_WORDS, self->columns + first * sizeof(int16_t), length,
                        self->unit->pass->step_lanes, count);
    return runs ? runs->out = floats : NULL;
}

static int32_t cost_with(int32_t run, int32_t width)
{
    return run + width / run + (width % run ? width % run + 3 : 0);
}

static sum *plan_wide(box_run *self, size_t count)
{
    size_t lanes = self->unit->pass->step_lanes;
    int32_t width = self->box.width;
    int32_t run = 1;
    for (int32_t other = 2; other < width; other++)
        run = cost_with(other, width) < cost_with(run, width) ? other : run;
    int32_t rest = width % run;
    uint8_t *runs = add_runs(self, 0, run, self->window.samples - (run - 1) * lanes);
    uint8_t *last = rest ? add_runs(self, (width - rest) * lanes, rest, count) : NULL;
    sum *total = add_sum(self, PXF_SUM_FLOATS, runs, width / run, run * lanes, count);
    if (total && rest)
        total->fir.rows[total->fir.taps++] = last;
    return total;
}

bool pxf_box_is_odd_mean(pxf_box box, pxf_finish finish)
{
    int32_t area = box.width * box.height;
    return area % 2 && finish.kind == PXF_SCALE_TO_BYTE &&
           fabsf(finish.scale * (float)area - 1) <= 0x1p-22F;
}

/* Turns a sum of words into a division in 16 bits, where one is exact. */
static void try_division(box_run *self, sum *total)
{
    uint32_t area = self->box.width * self->box.height;
    if (area > UINT8_MAX || self->box.width < 3 ||
        !pxf_box_is_odd_mean(self->box, total->fir.finish))
        return;
    int32_t shift = 31 - __builtin_clz(area);
    uint32_t one = 1U << (16 + shift);
    uint32_t factor = one / area + 1;
    if ((factor * area - one) * (UINT8_MAX * area + area / 2) >= one)
        return;
    self->factor.pair[0] = (int16_t)factor;
    total->slot = self->unit->slots->mean_words;
    total->fir.terms = &self->factor;
    total->fir.taps = self->box.width;
    total->fir.finish = (pxf_finish){PXF_SHIFT_TO_BYTE, 1, (int32_t)area / 2, shift};
}

pxf_maker *pxf_start_box(const pxf_unit *unit, pxf_request request, pxf_box box, pxf_finish finish)
{
    box_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self || !pxf_window_start(&self->window, unit, PXF_U8, request.left + box.x,
                                   request.right + box.x + box.width - 1, box.height + 1))
        return NULL;
    self->maker = (pxf_maker){make_boxes, request.as_bytes ? PXF_U8 : PXF_F32, 1};
    self->unit = unit;
    self->box = box;
    self->y = INT32_MIN;
    self->sum_count = 0;
    self->columns = pxf_slab_take(unit->slab, self->window.samples * sizeof(int16_t));
    self->zeros = pxf_slab_take(unit->slab, self->window.samples);
    if (unit->slab->exhausted)
        return NULL;
    memset(self->zeros, 0, self->window.samples);

    size_t lanes = unit->pass->step_lanes;
    size_t count = (request.right - request.left) * lanes;
    sum *total = box.width >= MIN_WIDE
                     ? plan_wide(self, count)
                     : add_sum(self, PXF_SUM_WORDS, self->columns, box.width, lanes, count);
    if (!total)
        return NULL;
    total->fir.finish = finish;
    if (box.width < MIN_WIDE)
        try_division(self, total);
    return &self->maker;
}
