/* The form and the tiles of the kernels that resize. */
#ifndef PXF_GPU_FORMS_RESIZE_H
#define PXF_GPU_FORMS_RESIZE_H

#include "gpu/forms/parts.h"

enum {
    PXF_WALK_WARPS = 4,
    PXF_SEPARABLE_WARPS = 8,
    PXF_SEPARABLE_WIDTH = 32,
    PXF_FEW_STAGES = 3, /* as many as a change of format brings */
    /* See bands.cuh. */
    PXF_BAND_OUTPUTS = 16,
    PXF_SLICE_PIXELS = 64,
    PXF_SLICE_WORDS = PXF_BAND_OUTPUTS * PXF_SLICE_PIXELS * 3 / 4
};

typedef struct pxf_walk_form {
    uint8_t taps;
    uint8_t adjacent_taps; /* that many neighbours of the source can be read, wanted or not */
    uint8_t in_words;      /* and they are the input as they stand, and bytes */
} pxf_walk_form;

/* Of a filter that widens as it shrinks. Any more go to the separable kernel. */
PXF_CONSTANT int32_t pxf_most_walk_taps(int filter)
{
    return filter == PXF_FILTER_CUBIC || filter == PXF_FILTER_GAUSSIAN ? 10 : 6;
}

/*
 * How many blocks of a walk share a multiprocessor, by the samples that a thread takes from a row;
 * 0 if that is left to the compiler. Words need fewer registers, unless many stages follow.
 */
PXF_CONSTANT int32_t pxf_walk_blocks(pxf_walk_form walk, int32_t samples, int32_t stages_before,
                                     int32_t stages_after)
{
    if (walk.in_words && stages_after <= PXF_FEW_STAGES && samples <= 36)
        return samples <= 12 ? 10 : samples <= 16 ? 8 : samples <= 24 ? 6 : 5;
    return stages_before > 0 ? 0 : samples <= 24 ? 6 : samples <= 48 ? 4 : 0;
}

/* The walk kernel's record of one column or row: the first tap, the count, and the weights. */
PXF_CONSTANT int32_t pxf_walk_taps_bytes(int32_t taps)
{
    return pxf_round_up(4 * (2 + taps), 16);
}

/* How many blocks of the separable kernel share a multiprocessor's registers. */
PXF_CONSTANT int32_t pxf_separable_blocks(bool in_bands, int32_t lanes)
{
    return !in_bands ? 4 : lanes == 1 ? 6 : lanes == 2 ? 4 : 3;
}

/* Where the separable kernel keeps things in shared memory, in words after the row buffers. */
typedef struct pxf_separable_layout {
    int32_t size[2];  /* the outputs that it takes at a time */
    int32_t slots[2]; /* the words for the weights of each column or band, and of each row */
    int32_t tile_row_words, ring_rows, ring_row_words;
    int32_t weights[2], windows[2], ring, tile;
    int32_t words;
} pxf_separable_layout;

/* The taps along one axis, and how far they move from each output to the next. */
typedef struct pxf_separable_axis {
    int32_t taps;
    float ratio;
} pxf_separable_axis;

typedef struct pxf_separable_input {
    int arithmetic;
    bool in_bands; /* rather than in a tile */
    int32_t lanes;
} pxf_separable_input;

/* The inner axis is the one that is filtered first. */
PXF_INLINE pxf_separable_layout pxf_lay_out_separable(pxf_separable_input input,
                                                      pxf_separable_axis inner,
                                                      pxf_separable_axis outer, int32_t columns,
                                                      int32_t rows)
{
    enum {
        TOO_MANY = 1 << 14 /* taps for any shared memory, yet few enough not to overflow here */
    };
    pxf_separable_layout at;
    int32_t cell = pxf_cell_pixels(input.arithmetic);
    int32_t run = PXF_RUN_CELLS * cell;
    int32_t taps = pxf_min(inner.taps, TOO_MANY);
    int32_t together = input.in_bands ? pxf_min(columns, PXF_BAND_OUTPUTS) : columns;
    int32_t span =
        (int32_t)fminf(inner.ratio * (float)(together - 1), TOO_MANY) + taps + 4 + run - 1;
    int32_t ring_words = columns * (input.lanes | 1);
    at.size[0] = columns;
    at.size[1] = rows;
    at.slots[1] = pxf_min(outer.taps, TOO_MANY);
    at.ring_rows = pxf_round_up(at.slots[1] - 1 + PXF_WARP_SIZE, 8);
    at.weights[0] = 0;
    /* Rows are so far apart that the threads which work on different ones never meet in a bank. */
    if (input.in_bands) {
        at.slots[0] = pxf_ceil_div(span, PXF_SLICE_PIXELS) * PXF_SLICE_WORDS;
        at.weights[1] = pxf_ceil_div(columns, PXF_BAND_OUTPUTS) * at.slots[0];
        at.tile_row_words = 0;
        at.ring_row_words = pxf_round_up(ring_words, 8) + 4;
    } else {
        at.slots[0] = pxf_round_up(taps + 3, 4);
        at.weights[1] = columns * at.slots[0];
        at.tile_row_words = pxf_round_up(span, run) / cell * input.lanes + 1;
        at.ring_row_words = ring_words | 1;
    }
    at.windows[0] = pxf_round_up(at.weights[1] + rows * at.slots[1], 2);
    at.windows[1] = at.windows[0] + 2 * columns;
    at.ring = at.windows[1] + 2 * rows;
    at.tile = at.ring + at.ring_rows * at.ring_row_words;
    at.words = at.tile + PXF_WARP_SIZE * at.tile_row_words;
    return at;
}

/* The largest layout, up to the given outputs, that fits `words`; if none does, the smallest. */
PXF_INLINE pxf_separable_layout pxf_fit_separable(pxf_separable_input input,
                                                  pxf_separable_axis inner,
                                                  pxf_separable_axis outer, int32_t columns,
                                                  int32_t rows, int32_t words)
{
    for (;;) {
        pxf_separable_layout at = pxf_lay_out_separable(input, inner, outer, columns, rows);
        if (at.words <= words || (columns == 1 && rows == 1))
            return at;
        if (columns == 1 || (rows > 1 && rows * at.slots[1] > words / 4))
            rows = (rows + 1) / 2;
        else
            columns = (columns + 1) / 2;
    }
}

#endif
