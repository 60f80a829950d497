/*
 * How a pass is launched: its kernel, that kernel's form and tiles, and the columns of its table.
 */
#ifndef PXF_GPU_LAUNCH_H
#define PXF_GPU_LAUNCH_H

#include "gpu/device.h"

typedef enum pxf_column_kind {
    PXF_COLUMN_GEOMETRY,
    PXF_COLUMN_IMAGE_NUMBER,
    PXF_COLUMN_SURFACE,
    PXF_COLUMN_BYTES,        /* `data` as it is */
    PXF_COLUMN_BYTE_WEIGHTS, /* a stencil's */
    PXF_COLUMN_DEVICE_ARRAY,
    PXF_COLUMN_TABLES /* the address of a place in scratch */
} pxf_column_kind;

typedef struct pxf_column {
    pxf_column_kind kind;
    bool varies;  /* it has a record for each image */
    int32_t size; /* of a record */
    const void *data;
} pxf_column;

enum {
    PXF_MAX_COLUMNS =
        UINT8_MAX /* a stage has at most six, and most of those that end a pass have two */
};

typedef struct pxf_launch {
    const pxf_plan *plan;
    const pxf_pass *pass;
    pxf_launch_header header;
    uint32_t blocks, warps; /* for each slice of each image; in each block */
    int32_t most_images;    /* in one launch */
    int32_t column_count;
    pxf_column columns[PXF_MAX_COLUMNS];
    pxf_kernel_form form;
} pxf_launch;

typedef struct pxf_kernel_choice {
    pxf_kernel kernel;
    int32_t taps;      /* the most that a walk takes */
    bool aligned_rows; /* of a map */
} pxf_kernel_choice;

enum {
    PXF_MOST_CHOICES = 4
};

/* Takes each image as one row, where its pixels follow each other and no stage minds. */
pxf_status pxf_join_rows(pxf_arena *arena, pxf_pass *pass, int32_t count);

/* The kernel that suits a pass's sizes. */
pxf_kernel_choice pxf_choose_kernel(const pxf_plan *plan, const pxf_pass *pass);
/* All that it may give for other sizes and addresses, and how many they are. */
size_t pxf_kernel_choices(const pxf_plan *plan, const pxf_pass *pass,
                          pxf_kernel_choice choices[PXF_MOST_CHOICES]);

/* Sets what depends on the kernel: its part of the form, its tiles and its shared memory. */
void pxf_choose_tiles(pxf_launch *launch, const pxf_gpu_limits *limits);

void pxf_describe_launch(const pxf_plan *plan, const pxf_pass *pass, pxf_kernel_choice choice,
                         const pxf_gpu_limits *limits, pxf_launch *launch);

/*
 * How many of `images` from `first_image` on the pass takes. A table has records for those alone.
 */
int32_t pxf_images_taken(const pxf_launch *launch, int32_t first_image, int32_t images);
size_t pxf_table_size(const pxf_launch *launch, int32_t images);
void pxf_write_table(const pxf_launch *launch, int32_t first_image, int32_t images, char *table);

#endif
