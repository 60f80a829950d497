/*
 * pixfuse run, in three steps: inputs.c finds the files and reads their headers, outputs.c decides
 * what becomes of each and refuses what cannot work, and only then process.c touches a pixel.
 */
#ifndef PXF_CLI_JOB_H
#define PXF_CLI_JOB_H

#include "chain.h"

typedef enum item_state {
    ITEM_PENDING,
    ITEM_STRAY, /* in an input folder, but no image */
    ITEM_FAILED,
    ITEM_WRITTEN
} item_state;

/* One input file. */
typedef struct item {
    char *path;
    bool from_folder;
    item_state state;
    pxf_file_format format;
    pxf_shape shape;

    char *output_path; /* null when the output is a tensor */
    pxf_file_format output_format;
    pxf_shape output_shape;

    /* These two are set only while the item's batch is being processed. */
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
bool make_output_folder(const job *work);
/* False if the work had to stop. A file that fails alone is only marked. */
bool process_items(job *work);

static inline bool writes_tensor(const request *req)
{
    return pxf_file_format_of(req->output) == PXF_FILE_NPY;
}

static inline pxf_read_options read_options(const request *req, uint32_t flags)
{
    pxf_read_options options = pxf_read_defaults();
    options.flags = flags;
    options.max_pixels = req->max_pixels;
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
