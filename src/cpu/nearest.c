/* Resizes by the nearest sample, which only move pixels of any type. */
#include "cpu/step.h"
#include "cpu/tables.h"

enum {
    MAX_COPIES = 4 /* rows that are written side by side */
};

typedef struct picker {
    pxf_maker maker;
    const pxf_slots *slots;
    const pxf_tables *tables;
    pxf_input input;
    uint8_t *line;
    const uint8_t *row;
    int32_t y; /* of `row` */
} picker;

PXF_INLINE void pick_pixels(uint8_t *out, const picker *self, int size)
{
    const pxf_tables *tables = self->tables;
    const int32_t *columns = tables->columns;
    const uint8_t *row = self->row;
    int32_t left = tables->left;
    for (int32_t x = tables->picked_pixels, width = tables->key.right - tables->key.left; x < width;
         x++)
        memcpy(out + x * size, row + (columns[x] - left) * size, size);
}

/* The pixels after those that the windows make. */
static void pick_rest(uint8_t *out, const picker *self)
{
    /* clang-format off */
    switch (self->input.pixel_size) {
    case 1: pick_pixels(out, self, 1); break;
    case 2: pick_pixels(out, self, 2); break;
    case 3: pick_pixels(out, self, 3); break;
    case 4: pick_pixels(out, self, 4); break;
    case 6: pick_pixels(out, self, 6); break;
    case 8: pick_pixels(out, self, 8); break;
    case 12: pick_pixels(out, self, 12); break;
    default: pick_pixels(out, self, 16); break;
    }
    /* clang-format on */
}

static void make_picked(pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride)
{
    picker *self = (picker *)maker;
    const pxf_tables *tables = self->tables;
    const int32_t *from = tables->down.firsts + y;
    int32_t width = tables->key.right - tables->key.left;
    for (int32_t i = 0, copies = 1; i < rows; i += copies) {
        if (from[i] != self->y)
            self->row =
                pxf_input_row(&self->input, from[i], tables->left, tables->right, self->line);
        self->y = from[i];
        copies = 1;
        while (copies < MAX_COPIES && i + copies < rows && from[i + copies] == from[i])
            copies++;
        if (tables->pick.windows)
            self->slots->pick(out + i * stride, stride, copies, self->row, &tables->pick);
        for (int32_t j = 0; j < copies && tables->picked_pixels < width; j++)
            pick_rest(out + (i + j) * stride, self);
    }
}

pxf_maker *pxf_start_nearest(const pxf_unit *unit, pxf_request request)
{
    picker *self = pxf_slab_take(unit->slab, sizeof *self);
    pxf_dtype dtype = pxf_input_exact_dtype(unit);
    if (!self || !pxf_input_start(&self->input, unit, dtype, NULL))
        return NULL;
    pxf_table_key key = pxf_table_key_of(unit, request.left, request.right);
    key.pixel_size = (uint8_t)self->input.pixel_size;
    self->maker = (pxf_maker){make_picked, dtype, 1};
    self->slots = unit->slots;
    self->y = -1;
    self->tables = pxf_tables_for(unit->tables, &key, unit->slab);
    if (!self->tables)
        return NULL;
    self->line = pxf_slab_take(unit->slab,
                               (size_t)(self->tables->right - self->tables->left) * key.pixel_size);
    return self->line ? &self->maker : NULL;
}
