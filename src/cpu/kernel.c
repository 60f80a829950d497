/* Zeros never count in the choice of arithmetic, since they may only pad to the batch's size. */
#include "cpu/kernel.h"

#include "cpu/step.h"
#include "cpu/tables.h"

typedef struct measures {
    double largest, gain, negative; /* of the magnitudes: the most, the sum, the negatives' sum */
    int32_t taps, first;
    bool whole, ones;
    bool mirrored; /* with no zeros between */
} measures;

static measures measure(const pxf_kernel *self)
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

bool pxf_kernel_list_taps(pxf_kernel *self, int at_once, const pxf_unit *unit)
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
static bool plan_sum(pxf_kernel *self, pxf_sum_kind kind, int32_t bits, pxf_finish finish,
                     const pxf_unit *unit)
{
    self->kind = kind;
    self->slot = unit->slots->fir[kind];
    self->fir.finish = finish;
    if (!pxf_kernel_list_taps(self, pxf_term_taps(kind), unit))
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

bool pxf_kernel_plan_grid(pxf_kernel *self, const pxf_unit *unit, pxf_finish finish)
{
    measures found = measure(self);
    pxf_sum_kind kind = PXF_SUM_FLOATS;
    if (pxf_input_is_bytes(unit) && found.whole && sums_exactly(found.gain, finish.scale)) {
        kind = is_small(found) ? PXF_SUM_SMALL : PXF_SUM_BYTES;
        finish.bias = (int32_t)found.negative * UINT8_MAX;
    }
    return plan_sum(self, kind, 0, finish, unit);
}

static bool are_exact(const measures found[2], pxf_finish finish)
{
    return found[PXF_X].whole && found[PXF_Y].whole && found[PXF_Y].gain * UINT8_MAX <= INT16_MAX &&
           sums_exactly(found[PXF_X].gain * found[PXF_Y].gain, finish.scale);
}

/* Whether they are as tame as a resize's filters, so that the same fixed point is good enough. */
static bool are_gentle(const measures found[2], pxf_finish finish)
{
    return fmax(found[PXF_X].gain, found[PXF_Y].gain) < 1.25 && fabsf(finish.scale) <= 1 &&
           pxf_max(found[PXF_X].taps, found[PXF_Y].taps) <= PXF_MAX_FIXED_TAPS;
}

bool pxf_kernel_plan_separable(pxf_kernel *down, pxf_kernel *across, const pxf_unit *unit,
                               pxf_finish finish)
{
    measures found[2] = {measure(across), measure(down)};
    bool bytes = pxf_input_is_bytes(unit);
    if (bytes && are_exact(found, finish))
        return plan_sum(down, is_small(found[PXF_Y]) ? PXF_SUM_SMALL : PXF_SUM_BYTES, 0,
                        pxf_rounding_finish(PXF_SHIFT_TO_WORD, 0), unit) &&
               plan_sum(across, PXF_SUM_WORDS, 0, finish, unit);
    if (bytes && are_gentle(found, finish)) {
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

bool pxf_kernels_are_box(const pxf_kernel *down, const pxf_kernel *across, const pxf_unit *unit,
                         pxf_finish finish, pxf_box *box)
{
    const int32_t *anchor = unit->pass->step.stencil.anchor;
    measures found[2] = {measure(across), measure(down)};
    *box = (pxf_box){found[PXF_X].first - anchor[PXF_X], found[PXF_Y].first - anchor[PXF_Y],
                     found[PXF_X].taps, found[PXF_Y].taps};
    for (int axis = 0; axis < 2; axis++)
        if (!found[axis].ones || !found[axis].mirrored || found[axis].taps == 0)
            return false;
    return pxf_input_is_bytes(unit) && box->height <= PXF_MAX_BOX_HEIGHT &&
           sums_exactly((double)box->width * box->height, finish.scale);
}

/* Rolling. */

/* A stencil's weights within the least odd square around those that are not zero. */
typedef struct square {
    int32_t side, first[2];
    float weights[PXF_MAX_ROLL_SIDE * PXF_MAX_ROLL_SIDE];
    float lines[2][PXF_MAX_ROLL_SIDE]; /* of a separable one */
} square;

/* Sets the square's side and corner; fails if it would be too large, or all is zero. */
static bool find_square(square *found, const pxf_stencil *stencil, const float *weights)
{
    const int32_t *size = stencil->size;
    int32_t low[2] = {INT32_MAX, INT32_MAX};
    int32_t high[2] = {-1, -1};
    int32_t count = stencil->separable ? size[PXF_X] + size[PXF_Y] : size[PXF_X] * size[PXF_Y];
    for (int32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2 && weights[i] != 0; axis++) {
            if (stencil->separable && axis != (i >= size[PXF_X]))
                continue;
            int32_t at = stencil->separable ? i - axis * size[PXF_X]
                         : axis == PXF_X    ? i % size[PXF_X]
                                            : i / size[PXF_X];
            low[axis] = pxf_min(low[axis], at);
            high[axis] = pxf_max(high[axis], at);
        }
    }
    if (high[PXF_X] < 0 || high[PXF_Y] < 0)
        return false;
    found->side = pxf_max(pxf_max(high[PXF_X] - low[PXF_X], high[PXF_Y] - low[PXF_Y]) + 1, 3) | 1;
    for (int axis = 0; axis < 2; axis++)
        found->first[axis] = low[axis] - (found->side - 1 - high[axis] + low[axis]) / 2;
    return found->side <= PXF_MAX_ROLL_SIDE;
}

static void fill_square(square *found, const pxf_stencil *stencil, const float *weights)
{
    const int32_t *size = stencil->size;
    for (int32_t j = 0, y = found->first[PXF_Y]; j < found->side; j++, y++) {
        for (int32_t i = 0, x = found->first[PXF_X]; i < found->side; i++, x++) {
            bool within[2] = {x >= 0 && x < size[PXF_X], y >= 0 && y < size[PXF_Y]};
            float *weight = &found->weights[j * found->side + i];
            if (stencil->separable) {
                found->lines[PXF_X][i] = within[PXF_X] ? weights[x] : 0;
                found->lines[PXF_Y][j] = within[PXF_Y] ? weights[size[PXF_X] + y] : 0;
                *weight = found->lines[PXF_X][i] * found->lines[PXF_Y][j];
            } else {
                *weight = within[PXF_X] && within[PXF_Y] ? weights[y * size[PXF_X] + x] : 0;
            }
        }
    }
}

/* Exact sums. A sparse kernel is quicker as a list of taps, and a large separable one as two. */
static bool plan_whole_roll(pxf_roll_plan *plan, const square *kernel, bool separable)
{
    pxf_roll *roll = &plan->roll;
    int32_t side = kernel->side;
    measures found = measure(&(pxf_kernel){kernel->weights, .size = {side, side}});
    plan->kind = PXF_ROLL_MEAN;
    if (found.ones && found.taps == side * side &&
        pxf_box_is_odd_mean((pxf_box){0, 0, side, side}, roll->finish))
        return true;
    if (!is_small(found) || !sums_exactly(found.gain, roll->finish.scale) ||
        3 * found.taps < side * side || (separable && side > 3))
        return false;
    plan->kind = PXF_ROLL_SMALL;
    roll->finish.bias = (int32_t)found.negative * UINT8_MAX;
    for (int32_t i = 0; i < side * side; i++) {
        int32_t k = i + i / side;
        roll->terms[k / 2].small[k % 2] = roll->terms[k / 2].small[k % 2 + 2] =
            (int8_t)kernel->weights[i];
    }
    return true;
}

static bool is_smooth(const square *kernel, int axis, measures found)
{
    return found.mirrored && found.taps % 2 && found.negative == 0 && fabs(found.gain - 1) < 1e-6 &&
           kernel->lines[axis][kernel->side / 2] >= 1.0F / 16;
}

static bool plan_separable_roll(pxf_roll_plan *plan, const square *kernel, bool bytes)
{
    pxf_roll *roll = &plan->roll;
    int32_t side = kernel->side;
    measures found[2] = {measure(&(pxf_kernel){kernel->lines[PXF_X], .size = {side, 1}}),
                         measure(&(pxf_kernel){kernel->lines[PXF_Y], .size = {side, 1}})};
    if (bytes && is_smooth(kernel, PXF_X, found[PXF_X]) && is_smooth(kernel, PXF_Y, found[PXF_Y]) &&
        roll->finish.scale == 1) {
        plan->kind = PXF_ROLL_SMOOTH;
        for (int32_t k = 0; k < side / 2; k++)
            for (int axis = 0; axis < 2; axis++)
                roll->terms[k].pair[axis] =
                    (int16_t)(2 * kernel->lines[axis][k] * (1 << PXF_SMOOTH_BITS) + 0.5F);
        return true;
    }
    plan->kind = PXF_ROLL_FLOATS;
    plan->input = plan->result = PXF_F32;
    for (int32_t k = 0; k < 2 * side; k++)
        roll->terms[k].real = kernel->lines[k / side][k % side];
    /* A weight of zero would let a NaN through. */
    return found[PXF_X].taps == side && found[PXF_Y].taps == side &&
           !(bytes && (are_exact(found, roll->finish) || are_gentle(found, roll->finish)));
}

bool pxf_kernel_plan_roll(pxf_roll_plan *plan, const pxf_unit *unit, pxf_finish finish)
{
    const pxf_stencil *stencil = &unit->pass->step.stencil;
    const float *weights = pxf_operand_values(&stencil->weights, unit->image);
    square kernel;
    if (!find_square(&kernel, stencil, weights))
        return false;
    fill_square(&kernel, stencil, weights);
    *plan = (pxf_roll_plan){.input = PXF_U8,
                            .result = finish.kind == PXF_SCALE_TO_BYTE ? PXF_U8 : PXF_F32,
                            .corner = {kernel.first[PXF_X] - stencil->anchor[PXF_X],
                                       kernel.first[PXF_Y] - stencil->anchor[PXF_Y]},
                            .roll = {.side = kernel.side, .finish = finish}};
    bool bytes = pxf_input_is_bytes(unit);
    return (bytes && plan_whole_roll(plan, &kernel, stencil->separable)) ||
           (stencil->separable && plan_separable_roll(plan, &kernel, bytes));
}
