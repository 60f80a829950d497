/*
 * Large boxes on bytes, at a cost that hardly grows with their size. The sums are whole numbers in
 * floats, so they are exact in any order: each column's runs on from row to row, and along the row
 * short runs are added first.
 */
#include "cpu/step.h"

typedef struct box_run {
    pxf_maker maker;
    const pxf_slots *slots;
    pxf_input input;
    pxf_box box;         /* around a pixel */
    int32_t left, right; /* the input's columns that are read */
    size_t in_samples, run_samples, out_samples;
    int32_t y;         /* the row that `columns` are for */
    uint8_t *bytes[2]; /* the row that comes in, and the one that goes out */
    uint8_t *change, *columns, *spare, *runs;
    int32_t run; /* pixels */
    pxf_fir fir;
    pxf_finish finish;
} box_run;

static const pxf_finish unchanged = {PXF_SCALE_TO_FLOAT, 1, 0, 0};

static void add_floats(box_run *self, void *out, int32_t taps, pxf_finish finish, size_t count)
{
    self->fir.taps = taps;
    self->fir.finish = finish;
    self->slots->fir[PXF_SUM_FLOATS](out, &self->fir, count);
}

/* Adds one row to the columns, and either adds another or takes it away. */
static void update_columns(box_run *self, int32_t row, int32_t other, int8_t sign)
{
    pxf_input_copy(&self->input, row, self->left, self->right, self->bytes[0]);
    pxf_input_copy(&self->input, other, self->left, self->right, self->bytes[1]);
    pxf_term weights = {.small = {1, sign, 1, sign}};
    pxf_fir pair = {(const uint8_t **)self->bytes,
                    &weights,
                    2,
                    {PXF_SCALE_TO_FLOAT, 1, UINT8_MAX, 0},
                    pxf_input_ahead(&self->input, row + 1, self->left)};
    self->slots->fir[PXF_SUM_SMALL](self->change, &pair, self->in_samples);

    uint8_t *updated = self->spare;
    self->fir.rows[0] = self->spare = self->columns;
    self->fir.rows[1] = self->change;
    add_floats(self, self->columns = updated, 2, unchanged, self->in_samples);
}

static void move_columns(box_run *self, int32_t y)
{
    int32_t top = y + self->box.y;
    int32_t bottom = top + self->box.height - 1;
    if (y == self->y + 1) {
        update_columns(self, bottom, top - 1, -1);
    } else {
        memset(self->columns, 0, self->in_samples * sizeof(float));
        for (int32_t row = top; row <= bottom; row += 2)
            update_columns(self, row, row + 1, (int8_t)(row < bottom));
    }
    self->y = y;
}

static void add_across(box_run *self, uint8_t *out)
{
    size_t size = self->input.pixel_size * sizeof(float);
    for (int32_t x = 0; x < self->run; x++)
        self->fir.rows[x] = self->columns + x * size;
    add_floats(self, self->runs, self->run, unchanged, self->run_samples);

    int32_t taps = 0;
    int32_t x = 0;
    for (; x + self->run <= self->box.width; x += self->run)
        self->fir.rows[taps++] = self->runs + x * size;
    for (; x < self->box.width; x++)
        self->fir.rows[taps++] = self->columns + x * size;
    add_floats(self, out, taps, self->finish, self->out_samples);
}

static void make_boxes(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    box_run *self = (box_run *)maker;
    for (int32_t i = 0; i < rows; i++) {
        move_columns(self, y + i);
        add_across(self, out + i * stride);
    }
}

static int32_t taps_with(int32_t run, int32_t width)
{
    return run + width / run + width % run;
}

pxf_maker *pxf_start_box(const pxf_unit *unit, pxf_request request, pxf_box box, float scale)
{
    pxf_slab *slab = unit->slab;
    box_run *self = pxf_slab_take(slab, sizeof *self);
    pxf_term *ones = pxf_slab_take(slab, (box.width + 2) * sizeof *ones);
    const uint8_t **rows = pxf_slab_take(slab, (box.width + 2) * sizeof *rows);
    if (slab->exhausted || !pxf_input_start(&self->input, unit, PXF_U8, NULL))
        return NULL;
    for (int32_t k = 0; k < box.width + 2; k++)
        ones[k].real = 1;
    self->run = 1;
    for (int32_t run = 2; run < box.width; run++)
        self->run = taps_with(run, box.width) < taps_with(self->run, box.width) ? run : self->run;

    size_t lanes = unit->pass->step_lanes;
    self->maker = (pxf_maker){make_boxes, request.as_bytes ? PXF_U8 : PXF_F32, 1};
    self->slots = unit->slots;
    self->box = box;
    self->left = request.left + box.x;
    self->right = request.right + box.x + box.width - 1;
    self->in_samples = (self->right - self->left) * lanes;
    self->run_samples = self->in_samples - (self->run - 1) * lanes;
    self->out_samples = (request.right - request.left) * lanes;
    self->y = INT32_MIN;
    self->fir = (pxf_fir){.rows = rows, .terms = ones};
    self->finish = pxf_scaling_finish(request, scale);
    self->bytes[0] = pxf_slab_take(slab, self->in_samples);
    self->bytes[1] = pxf_slab_take(slab, self->in_samples);
    self->columns = pxf_slab_take(slab, self->in_samples * sizeof(float));
    self->spare = pxf_slab_take(slab, self->in_samples * sizeof(float));
    self->change = self->runs = pxf_slab_take(slab, self->in_samples * sizeof(float));
    return slab->exhausted ? NULL : &self->maker;
}
