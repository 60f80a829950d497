/*
 * Convolutions and medians. The input's rows are copied into a ring with their border, so that
 * every tap is a pointer, and one slot over a list of pointers serves any kernel and channels.
 */
#include "cpu/step.h"
#include "cpu/tables.h"

/* Weights on a grid, and the sum that applies those that are not zero. */
typedef struct filter {
    const float *weights;
    int32_t size[2];
    pxf_sum_kind kind;
    pxf_fir fir;
    int32_t *rows, *offsets; /* of each tap: in the grid, and in bytes along the row */
} filter;

typedef struct stencil_run {
    pxf_maker maker;
    const pxf_slots *slots;
    const pxf_stencil *stencil;
    pxf_input input;
    pxf_ring ring;
    int32_t left, right;    /* the input's columns that are read */
    const uint8_t **window; /* the rows under the stencil */
    size_t in_samples, out_samples;
    filter first, second; /* a separable stencil goes down into `line`, then across it */
    uint8_t *line;
} stencil_run;

static void point_taps(filter *self, const uint8_t *const *rows)
{
    for (int32_t k = 0; k < self->fir.taps; k++)
        self->fir.rows[k] = rows[self->rows[k]] + self->offsets[k];
}

static void move_window(stencil_run *self, int32_t y)
{
    for (int32_t j = 0; j < self->stencil->size[PXF_Y]; j++) {
        int32_t row = y + j - self->stencil->anchor[PXF_Y];
        bool stale;
        uint8_t *pixels = pxf_ring_row(&self->ring, row, &stale);
        if (stale)
            pxf_input_copy(&self->input, row, self->left, self->right, pixels);
        self->window[j] = pixels;
    }
    point_taps(&self->first, self->window);
}

static void make_convolved(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out,
                           ptrdiff_t stride)
{
    stencil_run *self = (stencil_run *)maker;
    const filter *last = self->line ? &self->second : &self->first;
    for (int32_t i = 0; i < rows; i++) {
        move_window(self, y + i);
        if (self->line)
            self->slots->fir[self->first.kind](self->line, &self->first.fir, self->in_samples);
        self->slots->fir[last->kind](out + i * stride, &last->fir, self->out_samples);
    }
}

static void make_medians(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    stencil_run *self = (stencil_run *)maker;
    const pxf_fir *taps = &self->first.fir;
    for (int32_t i = 0; i < rows; i++) {
        move_window(self, y + i);
        (maker->dtype == PXF_U8 ? self->slots->median_bytes : self->slots->median_floats)(
            out + i * stride, taps->rows, taps->taps, self->out_samples);
    }
}

/* Choosing the arithmetic. Zeros never count, since they may only pad the batch's other sizes. */

typedef struct measures {
    double largest, gain; /* the largest magnitude, and the sum of them */
    int32_t taps;
    bool whole;
} measures;

static measures measure(const filter *self)
{
    measures found = {.whole = true};
    for (int32_t i = 0; i < self->size[PXF_X] * self->size[PXF_Y]; i++) {
        double magnitude = fabsf(self->weights[i]);
        found.largest = magnitude > found.largest ? magnitude : found.largest;
        found.gain += magnitude;
        found.taps += magnitude != 0;
        found.whole &= magnitude <= INT16_MAX && magnitude == (int32_t)magnitude;
    }
    return found;
}

/* Lists the taps. Integer weights are multiplied by 2^bits. With no weights, lists every place. */
static bool list_taps(filter *self, int32_t bits, int32_t lanes, pxf_slab *slab)
{
    size_t room = (size_t)self->size[PXF_X] * self->size[PXF_Y] + 1;
    pxf_term *terms = pxf_slab_take(slab, room * sizeof *terms);
    self->rows = pxf_slab_take(slab, room * sizeof *self->rows);
    self->offsets = pxf_slab_take(slab, room * sizeof *self->offsets);
    self->fir.rows = pxf_slab_take(slab, room * sizeof *self->fir.rows);
    if (slab->exhausted)
        return false;
    memset(terms, 0, room * sizeof *terms);
    self->rows[0] = self->offsets[0] = 0;

    int32_t k = 0;
    double total = 0;
    int32_t fixed_total = 0;
    for (int32_t j = 0; j < self->size[PXF_Y]; j++) {
        for (int32_t i = 0; i < self->size[PXF_X]; i++) {
            float weight = self->weights ? self->weights[j * self->size[PXF_X] + i] : 1;
            if (weight == 0)
                continue;
            if (self->kind == PXF_SUM_FLOATS)
                terms[k].real = weight;
            else
                terms[k / 2].pair[k % 2] =
                    (int16_t)pxf_next_fixed_weight(weight, bits, &total, &fixed_total);
            self->rows[k] = j;
            self->offsets[k++] = i * lanes * pxf_sum_sample_size(self->kind);
        }
    }
    for (; k == 0 || (self->weights && k % pxf_term_taps(self->kind)); k++) {
        self->rows[k] = self->rows[0];
        self->offsets[k] = self->offsets[0];
    }
    self->fir.terms = terms;
    self->fir.taps = k;
    return true;
}

static bool plan_whole_grid(stencil_run *self, const pxf_unit *unit, pxf_request request,
                            float scale)
{
    filter *grid = &self->first;
    measures found = measure(grid);
    bool exact = pxf_input_is_bytes(unit) && found.whole && found.gain * UINT8_MAX < 0x1p24 &&
                 fabsf(scale) < 0x1p6F;
    grid->kind = exact ? PXF_SUM_BYTES : PXF_SUM_FLOATS;
    grid->fir.finish = pxf_scaling_finish(request, scale);
    return list_taps(grid, 0, unit->pass->step_lanes, unit->slab);
}

/* Whether it smooths as a resize's filter does, so that the same fixed point is good enough. */
static bool is_gentle(measures found)
{
    return found.gain < 1.25 && found.taps <= PXF_MAX_FIXED_TAPS;
}

static bool plan_separable(stencil_run *self, const pxf_unit *unit, pxf_request request,
                           float scale)
{
    filter *down = &self->first;
    filter *across = &self->second;
    const int32_t *size = self->stencil->size;
    *across = (filter){.weights = down->weights, .size = {size[PXF_X], 1}};
    *down = (filter){.weights = down->weights + size[PXF_X], .size = {1, size[PXF_Y]}};
    measures found[2] = {measure(across), measure(down)};
    bool exact = found[PXF_X].whole && found[PXF_Y].whole;
    bool fixed = exact ? found[PXF_Y].gain * UINT8_MAX <= INT16_MAX && fabsf(scale) < 0x1p6F &&
                             found[PXF_X].gain * found[PXF_Y].gain * UINT8_MAX < 0x1p24
                       : is_gentle(found[PXF_X]) && is_gentle(found[PXF_Y]) && fabsf(scale) <= 1;
    int32_t bits[2] = {0, 0};
    if (fixed && pxf_input_is_bytes(unit)) {
        int32_t fraction = exact ? 0 : PXF_FRACTION_BITS;
        for (int axis = 0; axis < 2 && !exact; axis++)
            bits[axis] = pxf_weight_bits(found[axis].largest);
        down->kind = PXF_SUM_BYTES;
        across->kind = PXF_SUM_WORDS;
        down->fir.finish = pxf_rounding_finish(PXF_SHIFT_TO_WORD, bits[PXF_Y] - fraction);
        scale /= (float)(1 << (bits[PXF_X] + fraction));
    } else {
        down->kind = across->kind = PXF_SUM_FLOATS;
        down->fir.finish = (pxf_finish){PXF_SCALE_TO_FLOAT, 1, 0, 0};
    }
    across->fir.finish = pxf_scaling_finish(request, scale);

    int32_t lanes = unit->pass->step_lanes;
    self->line = pxf_slab_take(unit->slab, self->in_samples * pxf_sum_sample_size(across->kind));
    if (!list_taps(down, bits[PXF_Y], lanes, unit->slab) ||
        !list_taps(across, bits[PXF_X], lanes, unit->slab))
        return false;
    point_taps(across, (const uint8_t *const *)&self->line);
    return true;
}

static stencil_run *new_run(const pxf_unit *unit, pxf_request request)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    stencil_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self)
        return NULL;
    self->slots = unit->slots;
    self->stencil = stencil;
    self->left = request.left - stencil->anchor[PXF_X];
    self->right = request.right - stencil->anchor[PXF_X] + stencil->size[PXF_X] - 1;
    self->in_samples = (size_t)(self->right - self->left) * unit->pass->step_lanes;
    self->out_samples = (size_t)(request.right - request.left) * unit->pass->step_lanes;
    self->first = (filter){.size = {stencil->size[PXF_X], stencil->size[PXF_Y]}};
    self->line = NULL;
    return self;
}

static pxf_maker *start_window(stencil_run *self, const pxf_unit *unit)
{
    pxf_dtype dtype = self->first.kind == PXF_SUM_FLOATS ? PXF_F32 : PXF_U8;
    int32_t height = self->stencil->size[PXF_Y];
    self->window = pxf_slab_take(unit->slab, height * sizeof *self->window);
    return pxf_input_start(&self->input, unit, dtype) &&
                   pxf_ring_start(&self->ring, unit->slab, height,
                                  self->in_samples * PXF_SAMPLE_SIZE(dtype))
               ? &self->maker
               : NULL;
}

pxf_maker *pxf_start_stencil(const pxf_unit *unit, pxf_request request)
{
    stencil_run *self = new_run(unit, request);
    if (!self)
        return NULL;
    const pxf_stencil *stencil = self->stencil;
    float scale = stencil->scale.values ? pxf_operand_at(&stencil->scale, unit->image, 0) : 1;
    self->maker = (pxf_maker){make_convolved, request.as_bytes ? PXF_U8 : PXF_F32, 1};
    self->first.weights = pxf_operand_values(&stencil->weights, unit->image);
    bool planned = stencil->separable ? plan_separable(self, unit, request, scale)
                                      : plan_whole_grid(self, unit, request, scale);
    return planned ? start_window(self, unit) : NULL;
}

pxf_maker *pxf_start_median(const pxf_unit *unit, pxf_request request)
{
    stencil_run *self = new_run(unit, request);
    if (!self)
        return NULL;
    bool bytes =
        pxf_input_is_bytes(unit) && self->first.size[PXF_X] * self->first.size[PXF_Y] <= UINT8_MAX;
    self->maker = (pxf_maker){make_medians, bytes ? PXF_U8 : PXF_F32, 1};
    self->first.kind = bytes ? PXF_SUM_BYTES : PXF_SUM_FLOATS;
    return list_taps(&self->first, 0, unit->pass->step_lanes, unit->slab) ? start_window(self, unit)
                                                                          : NULL;
}
