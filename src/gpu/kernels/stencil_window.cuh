/*
 * What the stencil kernel's methods see. A method serves one channel. Its `take` is called for each
 * row of the input, and gives the run of outputs whose last row that is.
 */
#pragma once

#include "gpu/kernels/stencil_rows.cuh"

constexpr int METHOD = FORM.stencil.method;
constexpr int KERNEL_WIDTH = FORM.stencil.size[PXF_X];
constexpr int KERNEL_HEIGHT = FORM.stencil.size[PXF_Y];

/* The cells of one channel that a thread's run needs of one row. */
struct window {
    static constexpr int FIRST_PIXEL = LAYOUT.margin - FORM.stencil.anchor_x;
    static constexpr int LEAD = FIRST_PIXEL % CELL_PIXELS;
    static constexpr int CELLS = (LEAD + RUN + KERNEL_WIDTH - 2) / CELL_PIXELS + 1;
    uint32_t cells[CELLS + 2];

    PXF_METHOD explicit window(const uint32_t *row)
    {
        FOR_UNROLLED (int k = 0; k < CELLS; k++)
            cells[k] = row[(FIRST_PIXEL / CELL_PIXELS + k) * STEP_LANES];
        cells[CELLS] = cells[CELLS + 1] = 0;
    }

    PXF_METHOD float sample(int x) const
    {
        return ON_BYTES ? sample_in<PXF_U8>(cells, LEAD + x) : pxf_bits_to_float(cells[x]);
    }
};

/* The row that has just come. */
struct arrival {
    const uint32_t *ring; /* at this thread's run */
    uint32_t slot;        /* of its band in the ring */
    int in_band;
    int index;           /* among the rows that this thread has had */
    int height, outputs; /* of the filter; the rows that this thread makes */
    const void *weights;
    float scale;

    PXF_METHOD window above(int rows, int lane) const
    {
        int back = rows > 0 ? (rows - in_band + BAND - 1) / BAND * BAND : 0;
        const uint32_t *band =
            ring + (slot - back + (slot < (uint32_t)back ? RING_ROWS : 0)) * ROW_WORDS;
        return window(band + (in_band + back - rows) * ROW_WORDS + lane);
    }
};
