#include "cpu/roll.h"

enum {
    LONG_ROW = 2048, /* bytes, of which the next call's rows would crowd this one's out of L1 */
    NEAR_AHEAD = 256
};

typedef struct roller {
    pxf_maker maker;
    pxf_roll_slot *slot;
    pxf_roll roll;
    pxf_window window;
    int32_t top;           /* of a window, from its pixel */
    int32_t next;          /* the result's row that the carry is ready for */
    size_t size, out_size; /* of a row, in bytes */
    uint8_t *spare;        /* for results that nobody wants, and for rows too short for the slot */
    bool looks_near;       /* it prefetches along its own rows, and not the next call's */
} roller;

/* Takes in the rows from `y`, kept within `range`. The first `count` results go to `out`. */
static void roll_on(roller *self, int32_t y, const int32_t range[2], int32_t count, uint8_t *out,
                    ptrdiff_t stride)
{
    pxf_roll *roll = &self->roll;
    bool is_short = self->size < PXF_MIN_ROLL;
    for (int j = 0; j < PXF_ROLL_ROWS; j++) {
        const uint8_t *ahead = pxf_window_ahead(&self->window, y + PXF_ROLL_ROWS + j);
        roll->rows[j] = pxf_window_row(&self->window, pxf_clamp(y + j, range[0], range[1]));
        roll->outs[j] = is_short    ? self->spare + j * PXF_MIN_ROLL * sizeof(float)
                        : j < count ? out + j * stride
                                    : self->spare;
        uintptr_t own = (uintptr_t)roll->rows[j] + NEAR_AHEAD;
        ptrdiff_t out_ahead = self->looks_near ? NEAR_AHEAD : PXF_ROLL_ROWS * stride;
        roll->ahead[0][j] = ahead && !self->looks_near ? ahead : (const uint8_t *)own;
        roll->ahead[1][j] = (const uint8_t *)((uintptr_t)roll->outs[j] + out_ahead);
    }
    self->slot(roll, is_short ? PXF_MIN_ROLL : self->size);
    for (int j = 0; is_short && j < count; j++)
        memcpy(out + j * stride, roll->outs[j], self->out_size);
}

static void make_rolled(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    roller *self = (roller *)maker;
    int32_t newest = y + self->top + self->roll.side - 1;
    const int32_t range[2] = {y + self->top, newest + rows - 1};
    for (int32_t calls = y == self->next ? 0 : pxf_ceil_div(self->roll.side - 1, PXF_ROLL_ROWS);
         calls > 0; calls--)
        roll_on(self, newest - calls * PXF_ROLL_ROWS, range, 0, NULL, 0);
    for (int32_t i = 0; i < rows; i += PXF_ROLL_ROWS)
        roll_on(self, newest + i, range, pxf_min(rows - i, PXF_ROLL_ROWS), out + i * stride,
                stride);
    self->next = rows % PXF_ROLL_ROWS ? INT32_MIN : y + rows;
}

pxf_maker *pxf_start_roll(const pxf_unit *unit, pxf_request request, const pxf_roll_plan *plan)
{
    roller *self = pxf_slab_take(unit->slab, sizeof *self);
    int32_t left = request.left + plan->corner[PXF_X];
    int32_t width = request.right - request.left;
    if (!self || !pxf_window_start(&self->window, unit, plan->input, left,
                                   left + width + plan->roll.side - 1, PXF_ROLL_ROWS))
        return NULL;
    self->maker = (pxf_maker){make_rolled, plan->result, PXF_ROLL_ROWS};
    self->slot = unit->slots->roll[plan->kind];
    self->roll = plan->roll;
    self->roll.spacing = self->window.input.pixel_size;
    self->top = plan->corner[PXF_Y];
    self->next = INT32_MIN;
    self->size = (size_t)width * self->roll.spacing;
    self->out_size = (size_t)width * unit->pass->step_lanes * PXF_SAMPLE_SIZE(plan->result);
    /* A short row is read past its end, which only the ring's rows allow. */
    self->window.is_inside &= self->size >= PXF_MIN_ROLL;
    self->looks_near =
        unit->slots->prefetches_near && self->window.is_inside && self->size >= LONG_ROW;

    size_t carry_size = pxf_roll_carry_size(plan->kind, &self->roll, self->size);
    self->roll.carry = pxf_slab_take(unit->slab, carry_size);
    self->spare =
        pxf_slab_take(unit->slab, self->out_size + sizeof(float) * PXF_ROLL_ROWS * PXF_MIN_ROLL);
    if (unit->slab->exhausted)
        return NULL;
    /* Void results are made of it, and subnormal floats would be slow. */
    if (pxf_roll_sums_floats(plan->kind))
        memset(self->roll.carry, 0, carry_size);
    return &self->maker;
}
