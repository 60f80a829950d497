/* A step's input: the `before` side's result, as packed rows of one type. */
#ifndef PXF_CPU_INPUT_H
#define PXF_CPU_INPUT_H

#include "cpu/side.h"

typedef struct pxf_input {
    const pxf_unit *unit;
    int32_t size[2];
    int32_t pixel_size;
    /* Where the side does nothing, the rows are the source's own; otherwise this is null. */
    const uint8_t *pixels;
    ptrdiff_t row_stride;
    pxf_side_run side;
    uint8_t fill[PXF_MAX_LANES * sizeof(float)]; /* the pixel of the step's constant border */
} pxf_input;

/* Whether a type holds the step's constant border exactly, if it has one. */
bool pxf_input_border_fits(const pxf_unit *unit, pxf_dtype dtype);

/* Whether the input is whole numbers from 0 to 255, the step's constant border included. */
bool pxf_input_is_bytes(const pxf_unit *unit);

/* The narrowest type that is known to hold the input's pixels exactly, a border aside. */
pxf_dtype pxf_input_exact_dtype(const pxf_unit *unit);

/* Whether rows of that type would be the source's own. */
bool pxf_input_is_source(const pxf_unit *unit, pxf_dtype dtype);

/* With `columns`, which may be null, the input has only those. See pxf_front_can_skip_columns. */
bool pxf_input_start(pxf_input *input, const pxf_unit *unit, pxf_dtype dtype,
                     const pxf_columns *columns);

/* Pixels inside the input: the source's own where that can be, and otherwise in `buffer`. */
const uint8_t *pxf_input_row(pxf_input *input, int32_t y, int32_t left, int32_t right,
                             uint8_t *buffer);

/* Copies pixels from anywhere, with the step's border around the input. */
void pxf_input_copy(pxf_input *input, int32_t y, int32_t left, int32_t right, uint8_t *out);

/* Where the source has those pixels, for a prefetch; null if it has none that lie so. */
static inline const uint8_t *pxf_input_ahead(const pxf_input *input, int32_t y, int32_t left)
{
    if (!input->pixels || y < 0 || y >= input->size[PXF_Y])
        return NULL;
    return input->pixels + y * input->row_stride + pxf_max(left, 0) * input->pixel_size;
}

/* The latest rows, by number. Any `count` consecutive ones can be held at once. */
typedef struct pxf_ring {
    uint8_t *rows;
    int32_t *held;
    size_t stride;
    uint32_t mask;
} pxf_ring;

bool pxf_ring_start(pxf_ring *ring, pxf_slab *slab, int32_t count, size_t row_size);

/* The place of row `y`. If `*stale`, the caller must fill it. */
static inline uint8_t *pxf_ring_row(const pxf_ring *ring, int32_t y, bool *stale)
{
    uint32_t index = (uint32_t)y & ring->mask;
    *stale = ring->held[index] != y;
    ring->held[index] = y;
    return ring->rows + index * ring->stride;
}

enum {
    PXF_MAX_RIM = 64
};

/* The input's rows from `left` up to `right`, with the step's border, as a stencil moves down. */
typedef struct pxf_window {
    pxf_input input;
    pxf_ring ring;
    int32_t left, right;
    size_t samples;
    bool is_inside;    /* the source, so that only rows of the border are copied */
    size_t skew;       /* of the ring's rows, so that the copy after the border is aligned */
    int32_t inside[2]; /* the columns that are not border */
    /* A narrow border is copied within the row, byte by byte. A wide one has a size of -1. */
    struct {
        int32_t to, from;
    } rim[PXF_MAX_RIM];
    int32_t rim_size;
} pxf_window;

bool pxf_window_start(pxf_window *window, const pxf_unit *unit, pxf_dtype dtype, int32_t left,
                      int32_t right, int32_t height);

void pxf_window_copy(pxf_window *window, int32_t y, uint8_t *out);

static inline const uint8_t *pxf_window_row(pxf_window *window, int32_t y)
{
    if (window->is_inside && y >= 0 && y < window->input.size[PXF_Y])
        return pxf_input_ahead(&window->input, y, window->left);
    bool stale;
    uint8_t *pixels = pxf_ring_row(&window->ring, y, &stale) + window->skew;
    if (stale)
        pxf_window_copy(window, y, pixels);
    return pixels;
}

static inline const uint8_t *pxf_window_ahead(const pxf_window *window, int32_t y)
{
    return pxf_input_ahead(&window->input, y, window->left);
}

#endif
