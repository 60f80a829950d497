/*
 * What the host and the kernels agree on: the form that a kernel is compiled for, the table that a
 * launch passes, and the kernels' tiles. Compiles as C and as CUDA.
 */
#ifndef PXF_GPU_KERNEL_FORM_H
#define PXF_GPU_KERNEL_FORM_H

#include "plan/shared/forms.h"
#include "plan/shared/sample.h"

#ifdef __cplusplus
#define PXF_CONSTANT static constexpr
#else
#define PXF_CONSTANT static inline
#endif

typedef enum pxf_kernel {
    PXF_KERNEL_MAP,       /* no step */
    PXF_KERNEL_WALK,      /* a resize with few taps */
    PXF_KERNEL_SEPARABLE, /* a resize with any number, or a large blur */
    PXF_KERNEL_STENCIL,   /* a small filter */
    PXF_KERNEL_GATHER,    /* a warp, or any other filter */
    PXF_KERNEL_HISTOGRAM,
    PXF_KERNEL_EQUALIZE,
    PXF_KERNEL_UPLOAD, /* copies its table to memory */
    PXF_KERNEL_KINDS
} pxf_kernel;

/* How the stencil kernel combines its window. */
typedef enum pxf_stencil_method {
    PXF_STENCIL_FLOATS,
    PXF_STENCIL_SEPARABLE,
    PXF_STENCIL_BYTE_WEIGHTS, /* each row's weights are signed bytes, padded to whole words */
    PXF_STENCIL_RUNNING_BOX,
    PXF_STENCIL_MEDIAN3
} pxf_stencil_method;

/* A `column` below is an index into the table's directory; 0, the geometry's, means none. */

typedef struct pxf_surface_form {
    uint8_t column, dtype, arrangement, lanes;
    uint8_t aligned;  /* every sample to its own size */
    uint8_t far_rows; /* a row stride needs more than 32 bits */
} pxf_surface_form;

typedef struct pxf_operand_form {
    uint8_t column;
    uint8_t length; /* of a list; 1 for a number that all channels share; 0 for one per channel */
    uint8_t on_device, element;
} pxf_operand_form;

typedef struct pxf_side_form {
    uint8_t padded, flipped, border, stage_count;
} pxf_side_form;

typedef struct pxf_kernel_stage {
    pxf_stage_form form;
    pxf_operand_form a, b;
    pxf_surface_form second;
    uint8_t tables_column;
} pxf_kernel_stage;

/* Nothing but bytes, so that it is its own cache key and prints as a flat initialiser. */
typedef struct pxf_kernel_form {
    uint8_t kernel, table_size_class, sliced;
    uint8_t run; /* the pixels of a row that each thread takes */
    pxf_surface_form source, target;
    uint8_t siting, tables_column;
    pxf_side_form before, after;
    pxf_operand_form boxes;
    uint8_t box_corners, fit, fit_enlarges, fit_centers;

    uint8_t step, arithmetic, step_lanes, border;
    pxf_operand_form fill;
    pxf_resample_rule resample;
    uint8_t walk_taps;
    uint8_t adjacent_taps; /* that many neighbours of the source can be read, wanted or not */
    uint8_t warp_filter, invert_matrices;
    pxf_operand_form matrices;
    uint8_t stencil_method, stencil_size[2], stencil_anchor[2]; /* the sizes are 0 unless fixed */
    uint8_t weights_column;
    pxf_operand_form scale;

    pxf_kernel_stage stages[PXF_MAX_STAGES]; /* those before the step, then those after it */
} pxf_kernel_form;

/*
 * A launch's parameters are this header and a table. The table starts with a directory, and each
 * column holds a record for each image of the launch, or one for all. Both go by value, so the
 * driver copies them at the launch: no buffer is shared with queued work or with a graph.
 */
typedef struct pxf_launch_header {
    uint64_t table_address; /* where the table is, if it is too large to pass */
    int32_t first_image, channels;
    int32_t tile_rows, shared_bytes;
    int32_t stencil_size[2], stencil_anchor[2];
} pxf_launch_header;

typedef struct pxf_column_entry {
    uint32_t offset, stride; /* in bytes, both multiples of 8 */
} pxf_column_entry;

enum {
    PXF_LARGEST_TABLE_CLASS = 3,
    PXF_LARGEST_TABLE_BYTES = 32704,
    PXF_TABLE_IN_MEMORY = 4
};

/* A launch takes longer the more it passes. CUDA's limit is 32764 bytes. */
PXF_CONSTANT int32_t pxf_table_bytes(int size_class)
{
    return size_class == 0   ? 512
           : size_class == 1 ? 4032
           : size_class == 2 ? 12288
           : size_class == 3 ? PXF_LARGEST_TABLE_BYTES
                             : 8;
}

/* A surface's record is a pxf_plane_record for each of its planes, then a pxf_surface_record. */
typedef struct pxf_plane_record {
    uint64_t address;
    int64_t row_stride;
} pxf_plane_record;

typedef struct pxf_surface_record {
    int64_t pixel_stride, channel_stride, image_stride;
    int32_t width, height;
} pxf_surface_record;

/* An operand's record is its floats, or this if it is on the device. */
typedef struct pxf_device_record {
    uint64_t address;
    int64_t stride;
} pxf_device_record;

/* The geometry's record is this; then, for each padded side, the `low` and `high` of each axis. */
typedef struct pxf_geometry_record {
    int32_t start[2][2], signed_size[2][2]; /* by side and axis; the sign is the step */
    int32_t made[2];
} pxf_geometry_record;

PXF_CONSTANT int32_t pxf_planes(pxf_surface_form surface)
{
    return surface.arrangement == PXF_PACKED ? 1 : surface.lanes;
}

/* The bytes of a pixel in one plane. */
PXF_CONSTANT int32_t pxf_pixel_bytes(pxf_surface_form surface)
{
    return PXF_SAMPLE_SIZE(surface.dtype) * (surface.arrangement == PXF_PACKED ? surface.lanes : 1);
}

PXF_CONSTANT int32_t pxf_round_up(int32_t value, int32_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Shared memory in which a row of the target is put together, to be written in whole lines. */
PXF_CONSTANT int32_t pxf_row_buffer_bytes(pxf_surface_form target, int32_t pixels)
{
    return pxf_planes(target) * (pxf_round_up(pixels * pxf_pixel_bytes(target), 16) + 16);
}

/* Tiles of the input in shared memory are made of cells: a word of four bytes, or one float. */
PXF_CONSTANT int32_t pxf_cell_pixels(int arithmetic)
{
    return arithmetic == PXF_ARITHMETIC_FLOAT ? 1 : 4;
}

enum {
    PXF_WARP_SIZE = 32,
    PXF_RUN_CELLS = 4, /* what one thread loads at a time */

    PXF_MAP_WARPS = 4,
    PXF_WALK_WARPS = 4,
    PXF_STENCIL_WARPS = 4,
    PXF_SEPARABLE_WARPS = 8,
    PXF_SEPARABLE_WIDTH = 32,
    PXF_GATHER_WARPS = 8,
    PXF_GATHER_WIDTH = 128,
    PXF_GATHER_ROWS = 16,
    PXF_HISTOGRAM_WARPS = 8,
    PXF_HISTOGRAM_WIDTH = 256
};

/* The walk kernel's record of one column or row: the first tap, the count, and the weights. */
PXF_CONSTANT int32_t pxf_walk_taps_bytes(int32_t taps)
{
    return pxf_round_up(4 * (2 + taps), 16);
}

/* The stencil kernel's tile has whole runs to the left and to the right of its outputs. */
PXF_CONSTANT int32_t pxf_stencil_margin(int arithmetic, int32_t reach)
{
    return pxf_round_up(reach, PXF_RUN_CELLS * pxf_cell_pixels(arithmetic));
}

PXF_CONSTANT int32_t pxf_stencil_row_words(int arithmetic, int32_t lanes, int32_t run,
                                           int32_t width, int32_t anchor)
{
    int32_t pixels = pxf_stencil_margin(arithmetic, anchor) + run * PXF_WARP_SIZE +
                     pxf_stencil_margin(arithmetic, width - 1 - anchor);
    return pixels / pxf_cell_pixels(arithmetic) * lanes + 4; /* a window may end in one more word */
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
