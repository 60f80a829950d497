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

static bool plan_smooth(pxf_kernel *self, pxf_sum_kind kind, measures found, pxf_finish finish,
                        const pxf_unit *unit)
{
    self->kind = kind;
    self->slot = kind == PXF_SUM_BYTES ? unit->slots->smooth_bytes : unit->slots->smooth_words;
    self->fir.finish = finish;
    if (!pxf_kernel_list_taps(self, 1, unit))
        return false;
    for (int32_t k = 0; k < found.taps / 2; k++)
        self->terms[k].pair[0] =
            (int16_t)(self->weights[found.first + k] * (1 << PXF_SMOOTH_BITS) + 0.5F);
    return true;
}

bool pxf_kernel_plan_separable(pxf_kernel *down, pxf_kernel *across, const pxf_unit *unit,
                               pxf_finish finish)
{
    measures found[2] = {measure(across), measure(down)};
    bool bytes = pxf_input_is_bytes(unit);
    bool whole = found[PXF_X].whole && found[PXF_Y].whole;
    if (bytes && whole && found[PXF_Y].gain * UINT8_MAX <= INT16_MAX &&
        sums_exactly(found[PXF_X].gain * found[PXF_Y].gain, finish.scale))
        return plan_sum(down, is_small(found[PXF_Y]) ? PXF_SUM_SMALL : PXF_SUM_BYTES, 0,
                        pxf_rounding_finish(PXF_SHIFT_TO_WORD, 0), unit) &&
               plan_sum(across, PXF_SUM_WORDS, 0, finish, unit);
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
