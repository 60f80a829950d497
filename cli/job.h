/*
 * pixfuse run. inputs.c finds the files and reads their headers, outputs.c decides what becomes of
 * each, and clashes.c refuses what would lose a file. Only then does schedule.c hand the files to
 * threads, on which process.c touches their pixels.
 */
#ifndef PXF_CLI_JOB_H
#define PXF_CLI_JOB_H

#include "chain.h"

typedef enum item_state {
    ITEM_PENDING,
    ITEM_STRAY, /* in an input folder, but no image */
    ITEM_FAILED,
    ITEM_SKIPPED, /* its output was there */
    ITEM_WRITTEN
} item_state;

/* One input image. */
typedef struct item {
    char *path;
    size_t name_at; /* where the part of `path` begins that the output mirrors */
    bool from_folder;
    bool is_processed;
    int32_t index, images; /* of its file, which may be a .npy batch */
    int32_t shrink;        /* at which it is decoded */
    item_state state;
    pxf_file_format format;
    pxf_shape shape; /* as it is decoded */

    char *output_path; /* null when the output is a tensor */
    pxf_file_format output_format;
    pxf_shape output_shape;

    /* These two are set only while the item is being processed. */
    pxf_picture *picture;
    void *result;
} item;

typedef struct job {
    const request *req;
    chain steps;
    pxf_context *ctx;
    item *items; /* in name order; a damaged file keeps its place, and so its per-image values */
    size_t count;
    size_t passed_over;
} job;

bool find_inputs(job *work);
bool read_operands(job *work);
bool plan_outputs(job *work);
bool check_clashes(const job *work);
bool make_output_folders(const job *work);
/* False if the work had to stop. A file that fails alone is only marked. */
bool process_items(job *work);

enum {
    MOST_IN_SPAN = 256
};

/* Neighbouring items that are processed together. */
typedef struct span {
    const job *work;
    item *items;
    size_t count;
} span;

/* A block of GPU memory that images pass through. On the CPU they stay where they are. */
typedef struct staging {
    pxf_context *ctx;
    void *memory;
    size_t size, used;
} staging;

/* The memory that an item takes while it is processed. */
size_t footprint(const item *input);
bool stage_operands(job *work, staging *stage);
/* Writes the items, or leaves a tensor's results in them. Reads and writes on `threads` threads. */
bool process_span(span batch, staging *stage, size_t threads);
/* The file is created with its first image, so that a run in which all fail leaves none. */
bool append_result(item *input, const char *path, pxf_npy_writer **tensor);

static inline bool writes_tensor(const request *req)
{
    return pxf_file_format_of(req->output) == PXF_FILE_NPY;
}

static inline pxf_read_options read_options(const request *req, uint32_t flags)
{
    pxf_read_options options = pxf_read_defaults();
    options.flags = flags;
    options.max_pixels = req->max_pixels;
    options.channels = (int32_t)req->channels;
    return options;
}

/* Whether two shapes may differ in size only, as those of one batch must. */
static inline bool same_kind(const pxf_shape *a, const pxf_shape *b)
{
    return a->channels == b->channels && a->dtype == b->dtype && a->color == b->color;
}

static inline bool same_size(const pxf_shape *a, const pxf_shape *b)
{
    return a->width == b->width && a->height == b->height;
}

#endif
