/*
 * Convolutions and medians. The input's rows are copied into a ring with their border, so that
 * every tap is a pointer, and one slot over a list of pointers serves any kernel and channels.
 */
#include "cpu/step.h"
#include "cpu/tables.h"

enum {
    MIN_LARGE_BOX = 30 /* its width plus its height */
};

/* Weights on a grid, and the sum that applies those that are not zero. */
typedef struct filter {
    const float *weights;
    int32_t size[2];
    pxf_sum_kind kind;
    pxf_fir_slot *slot;
    pxf_fir fir;
    pxf_term *terms;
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
    size_t skew;          /* of the ring's rows, so that the copy after the border is aligned */
    filter first, second; /* a separable stencil goes down into `line`, then across it */
    uint8_t *line;
    pxf_square_slot *square; /* in place of the filters */
} stencil_run;

static void point_taps(filter *self, const uint8_t *const *rows)
{
    for (int32_t k = 0; k < self->fir.taps; k++)
        self->fir.rows[k] = rows[self->rows[k]] + self->offsets[k];
}

/* Row `j` under the stencil of the result's row `y`. */
static const uint8_t *bordered_row(stencil_run *self, int32_t y, int32_t j)
{
    int32_t row = y + j - self->stencil->anchor[PXF_Y];
    bool stale;
    uint8_t *pixels = pxf_ring_row(&self->ring, row, &stale) + self->skew;
    if (stale)
        pxf_input_copy(&self->input, row, self->left, self->right, pixels);
    return pixels;
}

static const uint8_t *row_ahead(const stencil_run *self, int32_t y, int32_t j)
{
    return pxf_input_ahead(&self->input, y + j - self->stencil->anchor[PXF_Y], self->left);
}

static void make_filtered(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    stencil_run *self = (stencil_run *)maker;
    const filter *last = self->line ? &self->second : &self->first;
    int32_t height = self->stencil->size[PXF_Y];
    for (int32_t i = 0; i < rows; i++) {
        for (int32_t j = 0; j < height; j++)
            self->window[j] = bordered_row(self, y + i, j);
        point_taps(&self->first, self->window);
        self->first.fir.ahead = row_ahead(self, y + i, height);
        if (self->line)
            self->first.slot(self->line, &self->first.fir, self->in_samples);
        last->slot(out + i * stride, &last->fir, self->out_samples);
    }
}

static void make_squares(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    stencil_run *self = (stencil_run *)maker;
    pxf_square square = {.spacing = self->input.pixel_size};
    for (int32_t i = 0; i < rows; i += 2) {
        /* A last row on its own is made twice over. */
        bool alone = i + 1 == rows;
        for (int j = 0; j < 4; j++)
            square.rows[j] = bordered_row(self, y + i, alone ? j % 3 : j);
        for (int j = 0; j < 2; j++) {
            const uint8_t *ahead = row_ahead(self, y + i, 4 + j);
            square.ahead[j] = ahead ? ahead : square.rows[j];
        }
        self->square(out + i * stride, alone ? 0 : stride, &square, self->out_samples);
    }
}

/* Choosing the arithmetic. Zeros never count, since they may only pad the batch's other sizes. */

typedef struct measures {
    double largest, gain, negative; /* of the magnitudes: the most, the sum, the negatives' sum */
    int32_t taps, first;
    bool whole, ones;
    bool mirrored; /* with no zeros between */
} measures;

static measures measure(const filter *self)
{
    const float *weights = self->weights;
    measures found = {.whole = true, .ones = true, .mirrored = true};
    for (int32_t i = 0; i < self->size[PXF_X] * self->size[PXF_Y]; i++) {
        double magnitude = fabsf(weights[i]);
        found.first = found.taps ? found.first : i;
        found.largest = magnitude > found.largest ? magnitude : found.largest;
        found.gain += magnitude;
        found.negative += weights[i] < 0 ? magnitude : 0;
        found.taps += magnitude != 0;
        found.whole &= magnitude <= INT16_MAX && magnitude == (int32_t)magnitude;
        found.ones &= weights[i] == 0 || weights[i] == 1;
    }
    for (int32_t k = 0; k < found.taps; k++)
        found.mirrored &= weights[found.first + k] != 0 &&
                          weights[found.first + k] == weights[found.first + found.taps - 1 - k];
    return found;
}

static bool is_small(measures found)
{
    return found.whole && found.largest <= 64 && found.gain * UINT8_MAX <= UINT16_MAX;
}

/* Lists the taps, for a slot that takes them `at_once` at a time. No weights means every place. */
static bool list_taps(filter *self, int at_once, const pxf_unit *unit)
{
    size_t room = (size_t)self->size[PXF_X] * self->size[PXF_Y] + 1;
    self->terms = pxf_slab_take(unit->slab, room * sizeof *self->terms);
    self->rows = pxf_slab_take(unit->slab, room * sizeof *self->rows);
    self->offsets = pxf_slab_take(unit->slab, room * sizeof *self->offsets);
    self->fir.rows = pxf_slab_take(unit->slab, room * sizeof *self->fir.rows);
    if (unit->slab->exhausted)
        return false;
    memset(self->terms, 0, room * sizeof *self->terms);
    int32_t k = 0;
    for (int32_t j = 0; j < self->size[PXF_Y]; j++) {
        for (int32_t i = 0; i < self->size[PXF_X]; i++) {
            if (self->weights && self->weights[j * self->size[PXF_X] + i] == 0)
                continue;
            self->rows[k] = j;
            self->offsets[k++] = i * unit->pass->step_lanes * pxf_sum_sample_size(self->kind);
        }
    }
    for (; k == 0 || k % at_once; k++)
        self->rows[k] = self->offsets[k] = 0;
    self->fir.terms = self->terms;
    self->fir.taps = k;
    return true;
}

/* Integer weights are multiplied by 2^bits. */
static bool plan_sum(filter *self, pxf_sum_kind kind, int32_t bits, pxf_finish finish,
                     const pxf_unit *unit)
{
    self->kind = kind;
    self->slot = unit->slots->fir[kind];
    self->fir.finish = finish;
    if (!list_taps(self, pxf_term_taps(kind), unit))
        return false;
    double total = 0;
    int32_t fixed_total = 0;
    for (int32_t i = 0, k = 0; i < self->size[PXF_X] * self->size[PXF_Y]; i++) {
        float weight = self->weights[i];
        if (weight == 0)
            continue;
        pxf_term *term = &self->terms[k / pxf_term_taps(kind)];
        if (kind == PXF_SUM_FLOATS)
            term->real = weight;
        else if (kind == PXF_SUM_SMALL)
            term->small[k % 2] = term->small[k % 2 + 2] = (int8_t)weight;
        else
            term->pair[k % 2] = (int16_t)pxf_next_fixed_weight(weight, bits, &total, &fixed_total);
        k++;
    }
    return true;
}

/* Whether sums of bytes are exact in float as in int, and stay in range once scaled. */
static bool sums_exactly(double gain, float scale)
{
    return gain * UINT8_MAX < 0x1p24 && fabsf(scale) < 0x1p6F;
}

static bool plan_grid(stencil_run *self, const pxf_unit *unit, pxf_finish finish)
{
    measures found = measure(&self->first);
    pxf_sum_kind kind = PXF_SUM_FLOATS;
    if (pxf_input_is_bytes(unit) && found.whole && sums_exactly(found.gain, finish.scale)) {
        kind = is_small(found) ? PXF_SUM_SMALL : PXF_SUM_BYTES;
        finish.bias = (int32_t)found.negative * UINT8_MAX;
    }
    return plan_sum(&self->first, kind, 0, finish, unit);
}

/*
 * An odd area's mean is never near a half, so a division in integers rounds as the float does.
 * Gives the factor that divides with `shift`, or 0 if there is none.
 */
static uint32_t mean_factor(int32_t area, int32_t shift, pxf_finish finish)
{
    if (area % 2 == 0 || area < 3 || area > UINT8_MAX || finish.kind != PXF_SCALE_TO_BYTE ||
        fabsf(finish.scale * (float)area - 1) > 0x1p-22F)
        return 0;
    uint32_t one = 1U << (16 + shift);
    uint32_t factor = one / area + 1;
    return (factor * area - one) * (UINT8_MAX * area + area / 2) < one ? factor : 0;
}

static bool plan_whole_separable(stencil_run *self, const pxf_unit *unit, const measures found[2],
                                 pxf_finish finish)
{
    filter *across = &self->second;
    const int32_t *size = self->stencil->size;
    int32_t area =
        found[PXF_X].ones && found[PXF_Y].ones ? found[PXF_X].taps * found[PXF_Y].taps : 0;
    int32_t shift = 31 - __builtin_clz(area | 1);
    uint32_t factor = found[PXF_X].taps > 1 ? mean_factor(area, shift, finish) : 0;
    if (factor && area == 9 && size[PXF_X] == 3 && size[PXF_Y] == 3)
        self->square = unit->slots->square_mean_bytes;
    if (!plan_sum(&self->first, is_small(found[PXF_Y]) ? PXF_SUM_SMALL : PXF_SUM_BYTES, 0,
                  pxf_rounding_finish(PXF_SHIFT_TO_WORD, 0), unit))
        return false;
    if (!factor)
        return plan_sum(across, PXF_SUM_WORDS, 0, finish, unit);
    across->kind = PXF_SUM_WORDS;
    across->slot = unit->slots->mean_words;
    across->fir.finish = (pxf_finish){PXF_SHIFT_TO_BYTE, 1, area / 2, shift};
    if (!list_taps(across, 1, unit))
        return false;
    across->terms->pair[0] = (int16_t)factor;
    return true;
}

/* Whether it is as tame as a resize's filter, so that the same fixed point is good enough. */
static bool is_gentle(measures found)
{
    return found.gain < 1.25 && found.taps <= PXF_MAX_FIXED_TAPS;
}

static bool is_smooth(measures found)
{
    return found.mirrored && found.taps % 2 && found.taps >= 3 &&
           found.taps <= PXF_MAX_SMOOTH_TAPS && found.negative == 0 && fabs(found.gain - 1) < 1e-6;
}

static bool plan_smooth(filter *self, pxf_sum_kind kind, measures found, pxf_finish finish,
                        const pxf_unit *unit)
{
    self->kind = kind;
    self->slot = kind == PXF_SUM_BYTES ? unit->slots->smooth_bytes : unit->slots->smooth_words;
    self->fir.finish = finish;
    if (!list_taps(self, 1, unit))
        return false;
    for (int32_t k = 0; k < found.taps / 2; k++)
        self->terms[k].pair[0] =
            (int16_t)(self->weights[found.first + k] * (1 << PXF_SMOOTH_BITS) + 0.5F);
    return true;
}

static bool plan_directions(stencil_run *self, const pxf_unit *unit, pxf_finish finish)
{
    filter *down = &self->first;
    filter *across = &self->second;
    measures found[2] = {measure(across), measure(down)};
    bool bytes = pxf_input_is_bytes(unit);
    bool whole = found[PXF_X].whole && found[PXF_Y].whole;
    if (bytes && whole && found[PXF_Y].gain * UINT8_MAX <= INT16_MAX &&
        sums_exactly(found[PXF_X].gain * found[PXF_Y].gain, finish.scale))
        return plan_whole_separable(self, unit, found, finish);
    if (bytes && is_smooth(found[PXF_X]) && is_smooth(found[PXF_Y]) && finish.scale == 1)
        return plan_smooth(down, PXF_SUM_BYTES, found[PXF_Y], finish, unit) &&
               plan_smooth(across, PXF_SUM_WORDS, found[PXF_X], finish, unit);
    if (bytes && is_gentle(found[PXF_X]) && is_gentle(found[PXF_Y]) && fabsf(finish.scale) <= 1) {
        int32_t bits[2] = {pxf_weight_bits(found[PXF_X].largest),
                           pxf_weight_bits(found[PXF_Y].largest)};
        finish.scale /= (float)(1 << (bits[PXF_X] + PXF_FRACTION_BITS));
        return plan_sum(down, PXF_SUM_BYTES, bits[PXF_Y],
                        pxf_rounding_finish(PXF_SHIFT_TO_WORD, bits[PXF_Y] - PXF_FRACTION_BITS),
                        unit) &&
               plan_sum(across, PXF_SUM_WORDS, bits[PXF_X], finish, unit);
    }
    return plan_sum(down, PXF_SUM_FLOATS, 0, (pxf_finish){PXF_SCALE_TO_FLOAT, 1, 0, 0}, unit) &&
           plan_sum(across, PXF_SUM_FLOATS, 0, finish, unit);
}

static bool plan_separable(stencil_run *self, const pxf_unit *unit, pxf_finish finish)
{
    const int32_t *size = self->stencil->size;
    const float *weights = self->first.weights;
    self->first = (filter){.weights = weights + size[PXF_X], .size = {1, size[PXF_Y]}};
    self->second = (filter){.weights = weights, .size = {size[PXF_X], 1}};
    if (!plan_directions(self, unit, finish))
        return false;
    self->line =
        pxf_slab_take(unit->slab, self->in_samples * pxf_sum_sample_size(self->second.kind));
    if (self->line)
        point_taps(&self->second, (const uint8_t *const *)&self->line);
    return self->line;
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
    self->square = NULL;
    return self;
}

static pxf_maker *start_window(stencil_run *self, const pxf_unit *unit, pxf_dtype result)
{
    pxf_dtype dtype = self->first.kind == PXF_SUM_FLOATS ? PXF_F32 : PXF_U8;
    int32_t band = self->square ? 2 : 1;
    int32_t height = self->stencil->size[PXF_Y] + band - 1;
    size_t size = PXF_SAMPLE_SIZE(dtype);
    self->maker = (pxf_maker){self->square ? make_squares : make_filtered, result, band};
    self->skew = (size_t)pxf_min(self->left, 0) * unit->pass->step_lanes * size % PXF_CACHE_LINE;
    self->window = pxf_slab_take(unit->slab, height * sizeof *self->window);
    bool started =
        pxf_input_start(&self->input, unit, dtype, NULL) &&
        pxf_ring_start(&self->ring, unit->slab, height, self->skew + self->in_samples * size);
    return started ? &self->maker : NULL;
}

/* Whether the weights are ones in a box so large that running sums are quicker. */
static bool is_large_box(const pxf_unit *unit, const float *weights, pxf_box *box)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    if (!stencil->separable || !pxf_input_is_bytes(unit))
        return false;
    int32_t corner[2];
    int32_t size[2];
    for (int axis = 0; axis < 2; weights += stencil->size[axis++]) {
        measures found = measure(&(filter){.weights = weights, .size = {stencil->size[axis], 1}});
        corner[axis] = found.first - stencil->anchor[axis];
        size[axis] = found.taps;
        if (!found.ones || !found.mirrored || found.taps == 0)
            return false;
    }
    *box = (pxf_box){corner[PXF_X], corner[PXF_Y], size[PXF_X], size[PXF_Y]};
    return box->width + box->height >= MIN_LARGE_BOX &&
           sums_exactly((double)box->width * box->height, 1);
}

pxf_maker *pxf_start_stencil(const pxf_unit *unit, pxf_request request)
{
    stencil_run *self = new_run(unit, request);
    if (!self)
        return NULL;
    const pxf_stencil *stencil = self->stencil;
    float scale = stencil->scale.values ? pxf_operand_at(&stencil->scale, unit->image, 0) : 1;
    self->first.weights = pxf_operand_values(&stencil->weights, unit->image);
    pxf_box box;
    if (is_large_box(unit, self->first.weights, &box))
        return pxf_start_box(unit, request, box, scale);
    if (!(stencil->separable ? plan_separable : plan_grid)(self, unit,
                                                           pxf_scaling_finish(request, scale)))
        return NULL;
    return start_window(self, unit, request.as_bytes ? PXF_U8 : PXF_F32);
}

pxf_maker *pxf_start_median(const pxf_unit *unit, pxf_request request)
{
    stencil_run *self = new_run(unit, request);
    if (!self)
        return NULL;
    const pxf_slots *slots = unit->slots;
    filter *grid = &self->first;
    bool bytes = pxf_input_is_bytes(unit) && grid->size[PXF_X] * grid->size[PXF_Y] <= UINT8_MAX;
    grid->kind = bytes ? PXF_SUM_BYTES : PXF_SUM_FLOATS;
    grid->slot = bytes ? slots->median_bytes : slots->median_floats;
    if (grid->size[PXF_X] == 3 && grid->size[PXF_Y] == 3)
        self->square = bytes ? slots->square_median_bytes : slots->square_median_floats;
    return list_taps(grid, 1, unit) ? start_window(self, unit, bytes ? PXF_U8 : PXF_F32) : NULL;
}
