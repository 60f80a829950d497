/*
 * Convolutions and medians. Rows that need a border are copied into a ring with it, so that
 * every tap is a pointer, and one slot over a list of pointers serves any kernel and channels.
 */
#include "cpu/kernel.h"
#include "cpu/step.h"

enum {
    EDGE = 64,            /* pixels, which make whole vectors */
    MIN_SPLIT_ROW = 2048, /* bytes */
    SPLIT_BAND = 4 * PXF_ROLL_ROWS
};

typedef struct stencil_run {
    pxf_maker maker;
    const pxf_stencil *stencil;
    pxf_window window;
    const uint8_t **rows;     /* under the stencil */
    size_t samples;           /* of a row of the result */
    pxf_kernel first, second; /* a separable stencil goes down into `line`, then across it */
    uint8_t *line;
} stencil_run;

static void make_filtered(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    stencil_run *self = (stencil_run *)maker;
    const pxf_kernel *last = self->line ? &self->second : &self->first;
    int32_t height = self->stencil->size[PXF_Y];
    int32_t top = y - self->stencil->anchor[PXF_Y];
    for (int32_t i = 0; i < rows; i++, top++) {
        for (int32_t j = 0; j < height; j++)
            self->rows[j] = pxf_window_row(&self->window, top + j);
        pxf_kernel_point(&self->first, self->rows);
        self->first.fir.ahead = pxf_window_ahead(&self->window, top + height);
        if (self->line)
            self->first.slot(self->line, &self->first.fir, self->window.samples);
        last->slot(out + i * stride, &last->fir, self->samples);
    }
}

static stencil_run *new_run(const pxf_unit *unit, pxf_request request)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    stencil_run *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!self)
        return NULL;
    self->stencil = stencil;
    self->samples = (size_t)(request.right - request.left) * unit->pass->step_lanes;
    self->first = (pxf_kernel){.size = {stencil->size[PXF_X], stencil->size[PXF_Y]}};
    self->second.slot = NULL;
    self->line = NULL;
    return self;
}

static pxf_maker *start_run(stencil_run *self, const pxf_unit *unit, pxf_request request,
                            pxf_dtype result)
{
    const pxf_stencil *stencil = self->stencil;
    int32_t anchor = stencil->anchor[PXF_X];
    if (!pxf_window_start(&self->window, unit,
                          self->first.kind == PXF_SUM_FLOATS ? PXF_F32 : PXF_U8,
                          request.left - anchor, request.right - anchor + stencil->size[PXF_X] - 1,
                          stencil->size[PXF_Y]))
        return NULL;
    self->maker = (pxf_maker){make_filtered, result, 1};
    self->rows = pxf_slab_take(unit->slab, stencil->size[PXF_Y] * sizeof *self->rows);
    if (self->second.slot)
        self->line = pxf_slab_take(unit->slab,
                                   self->window.samples * pxf_sum_sample_size(self->second.kind));
    if (unit->slab->exhausted)
        return NULL;
    if (self->line)
        pxf_kernel_point(&self->second, (const uint8_t *const *)&self->line);
    return &self->maker;
}

/* Whether the step stands alone between a source and a target of u16, or of f16. */
static bool keeps_16_bits(const pxf_unit *unit)
{
    pxf_dtype dtype = pxf_input_exact_dtype(unit);
    return (dtype == PXF_U16 || dtype == PXF_F16) && dtype == unit->pass->target.dtype &&
           unit->pass->after.stage_count == 0 && pxf_input_border_fits(unit, dtype);
}

static pxf_maker *start_rolled_sum(const pxf_unit *unit, pxf_request request, pxf_roll_plan *plan)
{
    if (plan->kind == PXF_ROLL_FLOATS && keeps_16_bits(unit)) {
        plan->input = plan->result = unit->pass->target.dtype;
        plan->kind = plan->input == PXF_U16 ? PXF_ROLL_FLOATS_U16 : PXF_ROLL_FLOATS_F16;
    }
    return pxf_start_roll(unit, request, plan);
}

static pxf_maker *start_convolution(const pxf_unit *unit, pxf_request request)
{
    stencil_run *self = new_run(unit, request);
    if (!self)
        return NULL;
    const pxf_stencil *stencil = self->stencil;
    const float *weights = pxf_operand_values(&stencil->weights, unit->image);
    pxf_finish finish = pxf_scaling_finish(
        request, stencil->scale.values ? pxf_operand_at(&stencil->scale, unit->image, 0) : 1);
    pxf_dtype result = request.as_bytes ? PXF_U8 : PXF_F32;
    pxf_roll_plan roll;
    if (pxf_kernel_plan_roll(&roll, unit, finish))
        return start_rolled_sum(unit, request, &roll);
    if (!stencil->separable) {
        self->first.weights = weights;
        return pxf_kernel_plan_grid(&self->first, unit, finish)
                   ? start_run(self, unit, request, result)
                   : NULL;
    }

    self->first = (pxf_kernel){weights + stencil->size[PXF_X], .size = {1, stencil->size[PXF_Y]}};
    self->second = (pxf_kernel){weights, .size = {stencil->size[PXF_X], 1}};
    pxf_box box;
    if (pxf_kernels_are_box(&self->first, &self->second, unit, finish, &box))
        return pxf_start_box(unit, request, box, finish);
    return pxf_kernel_plan_separable(&self->first, &self->second, unit, finish)
               ? start_run(self, unit, request, result)
               : NULL;
}

static bool is_rolled_median(const pxf_step *step)
{
    const int32_t *size = step->stencil.size;
    return step->kind == PXF_STEP_MEDIAN && size[PXF_X] == size[PXF_Y] && size[PXF_X] >= 3 &&
           size[PXF_X] % 2 && size[PXF_X] <= PXF_MAX_ROLLED_MEDIAN;
}

/* The type that the step reads its rows in, unless a convolution's weights call for floats. */
static pxf_dtype natural_dtype(const pxf_unit *unit)
{
    pxf_dtype exact = pxf_input_exact_dtype(unit);
    if (is_rolled_median(&unit->pass->step) && PXF_SAMPLE_SIZE(exact) == 2 && exact != PXF_I16 &&
        pxf_input_border_fits(unit, exact))
        return exact;
    return pxf_input_is_bytes(unit) ? PXF_U8 : PXF_F32;
}

static pxf_maker *start_rolled_median(const pxf_unit *unit, pxf_request request)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    pxf_dtype dtype = natural_dtype(unit);
    pxf_roll_plan plan = {dtype == PXF_U8    ? PXF_ROLL_MEDIAN_U8
                          : dtype == PXF_U16 ? PXF_ROLL_MEDIAN_U16
                          : dtype == PXF_F32 ? PXF_ROLL_MEDIAN_F32
                                             : PXF_ROLL_MEDIAN_HALVES,
                          dtype,
                          dtype,
                          {-stencil->anchor[PXF_X], -stencil->anchor[PXF_Y]},
                          {.side = stencil->size[PXF_X]}};
    return pxf_start_roll(unit, request, &plan);
}

static pxf_maker *start_median(const pxf_unit *unit, pxf_request request)
{
    if (is_rolled_median(&unit->pass->step))
        return start_rolled_median(unit, request);
    stencil_run *self = new_run(unit, request);
    if (!self)
        return NULL;
    const pxf_slots *slots = unit->slots;
    pxf_kernel *grid = &self->first;
    int32_t taps = grid->size[PXF_X] * grid->size[PXF_Y];
    bool bytes = pxf_input_is_bytes(unit) && taps <= UINT8_MAX && taps % 2;
    grid->kind = bytes ? PXF_SUM_BYTES : PXF_SUM_FLOATS;
    grid->slot = bytes ? slots->median_bytes : slots->median_floats;
    return pxf_kernel_list_taps(grid, 1, unit)
               ? start_run(self, unit, request, bytes ? PXF_U8 : PXF_F32)
               : NULL;
}

/* A wide row in three parts, of which the middle one has no border and so is not copied. */
typedef struct split_run {
    pxf_maker maker;
    pxf_maker *parts[3];
    size_t offsets[3];
} split_run;

static void make_parts(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    split_run *self = (split_run *)maker;
    for (int32_t i = 0; i < rows; i += SPLIT_BAND)
        for (int k = 0; k < 3; k++)
            self->parts[k]->make(self->parts[k], y + i, pxf_min(rows - i, SPLIT_BAND),
                                 out + i * stride + self->offsets[k], stride);
}

static bool is_worth_splitting(const pxf_unit *unit, pxf_request request, pxf_dtype dtype)
{
    const pxf_pass *pass = unit->pass;
    const int32_t *size = pass->step.stencil.size;
    int32_t width = request.right - request.left;
    return pxf_input_is_source(unit, dtype) && size[PXF_X] <= EDGE && width > 4 * EDGE &&
           width * pass->step_lanes * PXF_SAMPLE_SIZE(dtype) >= MIN_SPLIT_ROW;
}

pxf_maker *pxf_start_in_parts(const pxf_unit *unit, pxf_request request, pxf_dtype dtype,
                              pxf_starter *start)
{
    if (!is_worth_splitting(unit, request, dtype))
        return start(unit, request);
    split_run *self = pxf_slab_take(unit->slab, sizeof *self);
    const int32_t ranges[3][2] = {{request.left + EDGE, request.right - EDGE},
                                  {request.left, request.left + EDGE},
                                  {request.right - EDGE, request.right}};
    for (int k = 0; self && k < 3; k++) {
        pxf_maker *part = self->parts[k] =
            start(unit, (pxf_request){ranges[k][0], ranges[k][1], request.as_bytes});
        if (!part)
            return NULL;
        self->maker = (pxf_maker){make_parts, part->dtype, part->band};
        self->offsets[k] = (size_t)(ranges[k][0] - request.left) * unit->pass->step_lanes *
                           PXF_SAMPLE_SIZE(part->dtype);
    }
    return self ? &self->maker : NULL;
}

pxf_maker *pxf_start_stencil(const pxf_unit *unit, pxf_request request)
{
    const pxf_step *step = &unit->pass->step;
    pxf_starter *start = step->kind == PXF_STEP_MEDIAN ? start_median : start_convolution;
    pxf_dtype dtype = keeps_16_bits(unit) ? unit->pass->target.dtype : natural_dtype(unit);
    return step->stencil.size[PXF_Y] > PXF_MOST_ROWS_IN_PLACE
               ? start(unit, request)
               : pxf_start_in_parts(unit, request, dtype, start);
}
