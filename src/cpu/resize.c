/* Resizes: a sweep along the rows and a weighted sum of rows, in either order. */
#include "cpu/step.h"
#include "cpu/tables.h"

#include "plan/shared/resample.h"

typedef struct resizer {
    pxf_maker maker;
    const pxf_slots *slots;
    const pxf_tables *tables;
    pxf_input input;
    pxf_ring ring;      /* of the input's rows, or of those rows swept */
    uint8_t *lines[2];  /* a row to sweep and its twin, with room for the windows' reach */
    uint8_t *totals[2]; /* of a sum in parts, by turns */
    size_t in_samples, out_samples;
    pxf_sweep sweep;
    pxf_fir fir;
    int32_t max_rows; /* that the ring holds for one sum */
    int32_t wanted;   /* rows before this one are worth sweeping now */
} resizer;

static bool sweeps_twins(const resizer *self)
{
    return !self->tables->down_first &&
           pxf_may_sweep_twins(self->tables->across.kind, self->sweep.finish.kind);
}

/* The windows at a row's end reach past it, so those sweep a copy of the end. */
static void sweep_source_rows(const resizer *self, uint8_t *out, const uint8_t *row)
{
    const pxf_across_table *across = &self->tables->across;
    size_t inner = across->inner_windows;
    size_t done = inner * self->sweep.outputs;
    if (done >= self->out_samples) {
        self->slots->sweep[across->kind](out, row, &self->sweep, self->out_samples);
        return;
    }
    self->slots->sweep[across->kind](out, row, &self->sweep, done);
    size_t row_size = self->in_samples * pxf_sum_sample_size(across->kind);
    for (int j = 0; j < (self->sweep.twin.out ? 2 : 1); j++)
        memcpy(self->lines[j] + across->tail, row + j * self->sweep.twin.row + across->tail,
               row_size - across->tail);

    pxf_sweep rest = self->sweep;
    rest.twin.row = self->lines[1] - self->lines[0];
    pxf_sweep_skip(&rest, across->kind, inner);
    self->slots->sweep[across->kind](out + done * pxf_finish_size(rest.finish.kind), *self->lines,
                                     &rest, self->out_samples - done);
}

/* Sweeps row `y` to `out`, and the next to the ring if the two can go together. */
static void sweep_rows(resizer *self, uint8_t *out, int32_t y)
{
    const pxf_tables *tables = self->tables;
    const uint8_t *row = pxf_input_row(&self->input, y, tables->left, tables->right, *self->lines);
    self->sweep.twin.row = self->sweep.twin.out = 0;
    if (sweeps_twins(self) && y + 1 < self->wanted) {
        bool stale;
        self->sweep.twin.out = pxf_ring_row(&self->ring, y + 1, &stale) - out;
        self->sweep.twin.row =
            pxf_input_row(&self->input, y + 1, tables->left, tables->right, self->lines[1]) - row;
    }
    if (self->input.pixels)
        sweep_source_rows(self, out, row);
    else
        self->slots->sweep[tables->across.kind](out, row, &self->sweep, self->out_samples);
}

/* A row for the vertical sum. */
static const uint8_t *summand(resizer *self, int32_t y)
{
    const pxf_tables *tables = self->tables;
    if (tables->down_first && self->input.pixels)
        return pxf_input_row(&self->input, y, tables->left, tables->right, NULL);
    bool stale;
    uint8_t *out = pxf_ring_row(&self->ring, y, &stale);
    if (stale && tables->down_first)
        pxf_input_row(&self->input, y, tables->left, tables->right, out);
    else if (stale)
        sweep_rows(self, out, y);
    return out;
}

/* A float sum of very many rows goes in parts, each starting from the last one's total. */
static void sum_in_parts(resizer *self, uint8_t *out, const pxf_term *weights, int32_t first,
                         int32_t count, size_t samples)
{
    pxf_term terms[PXF_MAX_FIXED_TAPS + 1] = {{.real = 1}};
    for (int32_t done = 0, turn = 0; done < count; done += self->max_rows, turn ^= 1) {
        int32_t part = pxf_min(count - done, self->max_rows);
        bool last = done + part == count;
        self->fir.rows[0] = self->totals[!turn];
        for (int32_t k = 0; k < part; k++) {
            self->fir.rows[k + 1] = summand(self, first + done + k);
            terms[k + 1] = weights[done + k];
        }
        int skip = done == 0;
        pxf_fir fir = {self->fir.rows + skip, terms + skip, part + 1 - skip,
                       last ? self->fir.finish : (pxf_finish){PXF_SCALE_TO_FLOAT, 1, 0, 0}, NULL};
        self->slots->fir[PXF_SUM_FLOATS](last ? out : self->totals[turn], &fir, samples);
    }
}

/* The next result's rows lie as far on from this one's as its first does. */
static void look_ahead(resizer *self, int32_t y)
{
    const pxf_tables *tables = self->tables;
    const int32_t *firsts = tables->down.firsts;
    if (!self->input.pixels || y + 1 == tables->key.out[PXF_Y])
        return;
    int32_t rows = pxf_max(firsts[y + 1] - firsts[y], 1);
    if (tables->down_first)
        self->fir.ahead = pxf_input_ahead(
            &self->input, firsts[y] + tables->down.counts[y] - 1 + rows, tables->left);
    else
        self->sweep.ahead = pxf_max(rows, 1 + sweeps_twins(self)) * self->input.row_stride;
}

/* The row after a sum's last is wanted too, unless the next sum skips it. */
static int32_t end_of_wanted(const pxf_tables *tables, int32_t y)
{
    const pxf_down_table *down = &tables->down;
    int32_t end = down->firsts[y] + down->counts[y];
    bool goes_on = y + 1 < tables->key.out[PXF_Y] && down->firsts[y + 1] <= end;
    return goes_on ? pxf_min(end + 1, tables->key.in[PXF_Y]) : end;
}

static void sum_rows(resizer *self, uint8_t *out, int32_t y, size_t samples)
{
    const pxf_down_table *down = &self->tables->down;
    pxf_fir *fir = &self->fir;
    int32_t count = down->counts[y];
    fir->terms = down->terms + (size_t)y * down->stride;
    if (count > self->max_rows) {
        sum_in_parts(self, out, fir->terms, down->firsts[y], count, samples);
        return;
    }
    look_ahead(self, y);
    self->wanted = end_of_wanted(self->tables, y);
    for (int32_t k = 0; k < count; k++)
        fir->rows[k] = summand(self, down->firsts[y] + k);
    fir->rows[count] = fir->rows[count - 1];
    fir->taps = down->kind == PXF_SUM_FLOATS ? count : count + count % 2;
    if (self->tables->arithmetic == PXF_ARITHMETIC_OPENCV)
        self->slots->opencv_down(out, fir, samples);
    else
        self->slots->fir[down->kind](out, fir, samples);
}

static void make_resized(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    resizer *self = (resizer *)maker;
    for (int32_t i = 0; i < rows; i++) {
        if (self->tables->down_first && !self->tables->only_down) {
            sum_rows(self, *self->lines, y + i, self->in_samples);
            self->slots->sweep[self->tables->across.kind](out + i * stride, *self->lines,
                                                          &self->sweep, self->out_samples);
        } else {
            sum_rows(self, out + i * stride, y + i, self->out_samples);
        }
    }
}

static void choose_finishes(resizer *self, pxf_request request)
{
    const pxf_tables *tables = self->tables;
    pxf_finish *first = tables->down_first ? &self->fir.finish : &self->sweep.finish;
    pxf_finish *second = tables->down_first ? &self->sweep.finish : &self->fir.finish;
    int32_t first_bits = tables->down_first ? tables->down.bits : tables->across.bits;
    int32_t second_bits = tables->down_first ? tables->across.bits : tables->down.bits;
    switch (tables->arithmetic) {
    case PXF_ARITHMETIC_FLOAT:
        *first = (pxf_finish){PXF_SCALE_TO_FLOAT, 1, 0, 0};
        *second = pxf_scaling_finish(request, 1);
        if (tables->only_down)
            *first = *second;
        break;
    case PXF_ARITHMETIC_BYTES:
        *first = pxf_rounding_finish(PXF_SHIFT_TO_WORD, first_bits - PXF_FRACTION_BITS);
        *second = pxf_scaling_finish(request, 1.0F / (1 << (second_bits + PXF_FRACTION_BITS)));
        break;
    case PXF_ARITHMETIC_PILLOW:
        *first = *second = pxf_rounding_finish(PXF_SHIFT_TO_BYTE, PXF_PILLOW_BITS);
        break;
    case PXF_ARITHMETIC_OPENCV:
        *first = (pxf_finish){PXF_SHIFT_TO_WORD, 1, 0, 4};
        *second = (pxf_finish){.kind = PXF_SHIFT_TO_BYTE};
        break;
    }
    self->maker.dtype = second->kind == PXF_SCALE_TO_FLOAT ? PXF_F32 : PXF_U8;
}

pxf_maker *pxf_start_resize(const pxf_unit *unit, pxf_request request)
{
    pxf_table_key key = pxf_table_key_of(unit, request.left, request.right);
    const pxf_tables *tables = pxf_tables_for(unit->tables, &key, unit->slab);
    resizer *self = pxf_slab_take(unit->slab, sizeof *self);
    if (!tables || !self)
        return NULL;
    bool floats = tables->arithmetic == PXF_ARITHMETIC_FLOAT;
    self->maker = (pxf_maker){.make = make_resized, .band = 1};
    self->slots = unit->slots;
    self->tables = tables;
    self->in_samples = (size_t)(tables->right - tables->left) * key.lanes;
    self->out_samples = (size_t)(request.right - request.left) * key.lanes;
    self->sweep = tables->across.sweep;
    self->fir.ahead = NULL;
    self->max_rows =
        floats ? pxf_min(tables->down.max_count, PXF_MAX_FIXED_TAPS) : tables->down.max_count;
    choose_finishes(self, request);
    if (!pxf_input_start(&self->input, unit, floats ? PXF_F32 : PXF_U8,
                         tables->picked.count ? &tables->picked : NULL))
        return NULL;

    size_t row_size = (tables->down_first ? self->in_samples : self->out_samples) *
                      pxf_sum_sample_size(tables->down.kind);
    bool twins = sweeps_twins(self);
    bool needs_ring = !tables->down_first || !self->input.pixels;
    size_t line_size = pxf_whole_lines(tables->across.reach);
    self->lines[0] = pxf_slab_take(unit->slab, line_size << twins);
    if (!self->lines[0])
        return NULL;
    self->lines[1] = self->lines[0] + line_size;
    for (int i = 0; i < 2 && self->max_rows < tables->down.max_count; i++)
        self->totals[i] = pxf_slab_take(unit->slab, row_size);
    self->fir.rows = pxf_slab_take(unit->slab, (self->max_rows + 1) * sizeof *self->fir.rows);
    return pxf_ring_start(&self->ring, unit->slab, needs_ring ? self->max_rows + twins : 0,
                          row_size + twins * PXF_SWEEP_SLACK)
               ? &self->maker
               : NULL;
}
