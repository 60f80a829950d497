/* The form and the tiles of the kernels that resize. */
#ifndef PXF_GPU_FORMS_RESIZE_H
#define PXF_GPU_FORMS_RESIZE_H

#include "gpu/forms/parts.h"

enum {
    PXF_WALK_WARPS = 4,
    PXF_SEPARABLE_WARPS = 8,
    PXF_SEPARABLE_WIDTH = 32
};

typedef struct pxf_walk_form {
    uint8_t taps;
    uint8_t adjacent_taps; /* that many neighbours of the source can be read, wanted or not */
} pxf_walk_form;

/* The walk kernel's record of one column or row: the first tap, the count, and the weights. */
PXF_CONSTANT int32_t pxf_walk_taps_bytes(int32_t taps)
{
    return pxf_round_up(4 * (2 + taps), 16);
}

/* Where the separable kernel keeps things in shared memory, in words after the row buffers. */
typedef struct pxf_separable_layout {
    int32_t size[2];  /* the outputs that it takes at a time */
    int32_t slots[2]; /* the weights that each column and row has room for */
    int32_t tile_row_words, ring_rows, ring_row_words;
    int32_t weights[2], windows[2], sums, ring, tile;
    int32_t words;
} pxf_separable_layout;

/* The taps along one axis, and how far they move from each output to the next. */
typedef struct pxf_separable_axis {
    int32_t taps;
    float ratio;
} pxf_separable_axis;

/* The inner axis is the one that is filtered first. */
PXF_INLINE pxf_separable_layout pxf_lay_out_separable(int arithmetic, int32_t lanes,
                                                      pxf_separable_axis inner,
                                                      pxf_separable_axis outer, int32_t columns,
                                                      int32_t rows)
{
    enum {
        TOO_MANY = 1 << 14 /* taps for any shared memory, yet few enough not to overflow here */
    };
    pxf_separable_layout at;
    int32_t run = PXF_RUN_CELLS * pxf_cell_pixels(arithmetic);
    int32_t taps = pxf_min(inner.taps, TOO_MANY);
    int32_t span = (int32_t)fminf(inner.ratio * (float)(columns - 1), TOO_MANY) + taps + 4;
    at.size[0] = columns;
    at.size[1] = rows;
    at.slots[0] = pxf_round_up(taps + 3, 4);
    at.slots[1] = pxf_min(outer.taps, TOO_MANY);
    /* Rows are an odd number of words apart, so that threads on different rows never collide. */
    at.tile_row_words = pxf_round_up(span + run - 1, run) / pxf_cell_pixels(arithmetic) * lanes + 1;
    at.ring_row_words = (columns * (lanes | 1)) | 1;
    for (at.ring_rows = 2 * PXF_WARP_SIZE; at.ring_rows < at.slots[1] + PXF_WARP_SIZE;)
        at.ring_rows *= 2;
    at.weights[0] = 0;
    at.weights[1] = columns * at.slots[0];
    at.windows[0] = pxf_round_up(at.weights[1] + rows * at.slots[1], 2);
    at.windows[1] = at.windows[0] + 2 * columns;
    at.sums = at.windows[1] + 2 * rows;
    at.ring = at.sums + 2 * PXF_SEPARABLE_WARPS * PXF_WARP_SIZE;
    at.tile = at.ring + at.ring_rows * at.ring_row_words;
    at.words = at.tile + PXF_WARP_SIZE * at.tile_row_words;
    return at;
}

/* The largest layout, up to the given outputs, that fits `words`; if none does, the smallest. */
PXF_INLINE pxf_separable_layout pxf_fit_separable(int arithmetic, int32_t lanes,
                                                  pxf_separable_axis inner,
                                                  pxf_separable_axis outer, int32_t columns,
                                                  int32_t rows, int32_t words)
{
    for (;;) {
        pxf_separable_layout at =
            pxf_lay_out_separable(arithmetic, lanes, inner, outer, columns, rows);
        if (at.words <= words || (columns == 1 && rows == 1))
            return at;
        if (columns == 1 || (rows > 1 && rows * at.slots[1] > words / 4))
            rows = (rows + 1) / 2;
        else
            columns = (columns + 1) / 2;
    }
}

#endif
