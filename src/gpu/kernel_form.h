/*
 * What the host and the kernels agree on: the form that a kernel is compiled for, and the table
 * that a launch passes. Compiles as C, CUDA and HIP.
 */
#ifndef PXF_GPU_KERNEL_FORM_H
#define PXF_GPU_KERNEL_FORM_H

#include "gpu/forms/halo.h"
#include "gpu/forms/map.h"
#include "gpu/forms/measure.h"
#include "gpu/forms/resize.h"
#include "gpu/forms/stencil.h"
#include "gpu/forms/subsample.h"
#include "gpu/forms/warp.h"

typedef enum pxf_kernel {
    PXF_KERNEL_MAP,       /* no step */
    PXF_KERNEL_SUBSAMPLE, /* to 4:2:0 */
    PXF_KERNEL_WALK,      /* a resize with few taps */
    PXF_KERNEL_SEPARABLE, /* a resize with any number, or a large blur */
    PXF_KERNEL_STENCIL,   /* a small filter */
    PXF_KERNEL_GATHER,    /* any other filter */
    PXF_KERNEL_WARP,
    PXF_KERNEL_MEASURE,
    PXF_KERNEL_UPLOAD, /* copies its table to memory */
    PXF_KERNEL_DEMOSAIC,
    PXF_KERNEL_BILATERAL,
    PXF_KERNEL_JPEG,
    PXF_KERNEL_RIDGES,
    PXF_KERNEL_HYSTERESIS, /* links ridges, or draws edges */
    PXF_KERNEL_SWAP,       /* a flip in place */
    PXF_KERNEL_KINDS
} pxf_kernel;

typedef struct pxf_side_form {
    uint8_t padded, flipped, border, stage_count;
} pxf_side_form;

typedef struct pxf_kernel_stage {
    pxf_stage_form form;
    pxf_operand_form a, b;
    pxf_surface_form second;
    uint8_t tables_column, list_column, site_column, gate_column;
} pxf_kernel_stage;

/* Nothing but bytes, so that it is its own cache key and prints as a flat initialiser. */
typedef struct pxf_kernel_form {
    uint8_t kernel, table_size_class, sliced;
    uint8_t images_column; /* where a launch takes only some images: which each is */
    uint8_t run;           /* the pixels of a row that each thread takes */
    uint8_t tabulates;     /* see byte_table.cuh */
    uint8_t aligned_rows;  /* see forms/map.h */
    pxf_surface_form source, target;
    uint8_t siting;
    pxf_side_form before, after;
    pxf_operand_form boxes;
    uint8_t box_corners, fit, fit_enlarges, fit_centers;

    uint8_t step, arithmetic, step_lanes, border, variant;
    pxf_operand_form fill, numbers;
    pxf_resample_rule resample;
    pxf_walk_form walk;
    pxf_subsample_form subsample;
    pxf_warp_form warp;
    pxf_stencil_form stencil;
    pxf_measure_form measure;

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
    union {
        struct {
            int32_t size[2], anchor[2];
        } stencil; /* named, since NVRTC 12.1 has no anonymous structs */
        pxf_row_segments segments;
    };
} pxf_launch_header;

typedef struct pxf_column_entry {
    uint32_t offset, stride; /* in bytes, both multiples of 8 */
} pxf_column_entry;

enum {
    PXF_LARGEST_TABLE_CLASS = 5,
    PXF_LARGEST_TABLE_BYTES = 32704,
    PXF_TABLE_IN_MEMORY = 6
};

/* A launch takes longer the more it passes. CUDA's limit is 32764 bytes, and HIP's 4096. */
PXF_CONSTANT int32_t pxf_table_bytes(int size_class)
{
    return size_class == 0   ? 216
           : size_class == 1 ? 512
           : size_class == 2 ? 4032
           : size_class == 3 ? 12288
           : size_class == 4 ? 16384
           : size_class == 5 ? PXF_LARGEST_TABLE_BYTES
                             : 8;
}

/* The upload kernel's table is this, and then the 64-bit words that go to the address. */
typedef struct pxf_upload_record {
    uint64_t address, words;
} pxf_upload_record;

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

#endif
