/* Decodes, runs and writes some items. */
#include "job.h"

#include <stdlib.h>

enum {
    DEVICE_ALIGNMENT = 256
};

static size_t padded(size_t size)
{
    return (size + DEVICE_ALIGNMENT - 1) / DEVICE_ALIGNMENT * DEVICE_ALIGNMENT;
}

size_t footprint(const item *input)
{
    return padded(pxf_shape_size(&input->shape)) + padded(pxf_shape_size(&input->output_shape));
}

/* Empties it, and makes it large enough. */
static bool staging_reserve(staging *stage, size_t size)
{
    stage->used = 0;
    if (size <= stage->size || pxf_context_device(stage->ctx) == PXF_DEVICE_CPU)
        return true;
    pxf_free(stage->ctx, stage->memory);
    *stage = (staging){.ctx = stage->ctx};
    if (!succeeded(pxf_alloc(stage->ctx, &stage->memory, size)))
        return false;
    stage->size = size;
    return true;
}

/* Where the device sees the `size` bytes that the host has at `host`. */
static void *staging_place(staging *stage, void *host, size_t size)
{
    if (!stage->memory)
        return host;
    void *place = (char *)stage->memory + stage->used;
    stage->used += padded(size);
    return place;
}

static bool staging_copy(const staging *stage, void *to, const void *from, size_t size)
{
    return to == from || succeeded(pxf_copy(stage->ctx, to, from, size, NULL));
}

static bool stage_picture(staging *stage, pxf_image *image, const pxf_picture *picture)
{
    void *place = staging_place(stage, picture->data, picture->size);
    *image = pxf_image_at(place, picture->shape.width, picture->shape.height, 0);
    return staging_copy(stage, place, picture->data, picture->size);
}

static pxf_batch list_of(const pxf_image *images, size_t count, const pxf_shape *kind)
{
    pxf_batch batch =
        pxf_image_list(images, (int32_t)count, kind->channels, kind->dtype, kind->layout);
    batch.color = kind->color;
    return batch;
}

static bool run_chain(span group, const pxf_image *sources, const pxf_image *results)
{
    const job *work = group.work;
    pxf_batch src = list_of(sources, group.count, &group.items->shape);
    pxf_batch dst = list_of(results, group.count, &group.items->output_shape);
    pxf_op *ops = chain_slice(&work->steps, (size_t)(group.items - work->items), group.count);
    pxf_run_options options = request_run_options(work->req, (size_t)(group.items - work->items));
    bool ok = succeeded(pxf_run_with(work->ctx, &src, &dst, ops, work->steps.length, &options));
    free(ops);
    return ok;
}

static bool run_staged(span group, staging *stage)
{
    pxf_image sources[MOST_IN_SPAN];
    pxf_image results[MOST_IN_SPAN];
    for (size_t i = 0; i < group.count; i++) {
        const item *input = &group.items[i];
        const pxf_shape *shape = &input->output_shape;
        if (!stage_picture(stage, &sources[i], input->picture))
            return false;
        results[i] = pxf_image_at(staging_place(stage, input->result, pxf_shape_size(shape)),
                                  shape->width, shape->height, 0);
    }
    bool ok = run_chain(group, sources, results);
    for (size_t i = 0; ok && i < group.count; i++)
        ok = staging_copy(stage, group.items[i].result, results[i].planes[0].data,
                          pxf_shape_size(&group.items[i].output_shape));
    return ok;
}

static bool run_group(span group, staging *stage)
{
    size_t size = 0;
    for (size_t i = 0; i < group.count; i++)
        size += footprint(&group.items[i]);
    return staging_reserve(stage, size) && run_staged(group, stage);
}

static bool can_share_a_run(const item *a, const item *b)
{
    return a->state == b->state && same_kind(&a->shape, &b->shape) &&
           same_kind(&a->output_shape, &b->output_shape);
}

/* One call serves neighbours of one kind, whose per-image values are neighbours too. */
static bool run_groups(span batch, staging *stage)
{
    for (size_t first = 0, end = 0; first < batch.count; first = end) {
        item *leader = &batch.items[first];
        while (end < batch.count && can_share_a_run(leader, &batch.items[end]))
            end++;
        if (leader->state == ITEM_PENDING &&
            !run_group((span){batch.work, leader, end - first}, stage))
            return false;
    }
    return true;
}

static bool decode(const request *req, item *input)
{
    pxf_read_options options = read_options(req, 0);
    options.index = input->index;
    options.max_shrink = input->shrink;
    if (!succeeded(pxf_read(&input->picture, input->path, &options)))
        return false;
    const pxf_shape *shape = &input->picture->shape;
    if (!same_size(shape, &input->shape) || !same_kind(shape, &input->shape))
        return complain("%s: the file changed during the run", input->path);
    input->result = malloc(pxf_shape_size(&input->output_shape));
    return input->result || complain("%s: not enough memory for a result of %dx%d", input->path,
                                     input->output_shape.width, input->output_shape.height);
}

static void decode_task(void *data, size_t index)
{
    const span *batch = data;
    item *input = &batch->items[index];
    if (input->state == ITEM_PENDING && !decode(batch->work->req, input))
        input->state = ITEM_FAILED;
}

/* A 4:2:0 frame is written as one channel, with its chroma in rows under its luma. */
static pxf_shape written_shape(const item *input)
{
    pxf_shape shape = input->output_shape;
    if (shape.layout < PXF_NV12)
        return shape;
    return (pxf_shape){shape.width, shape.height / 2 * 3, 1, shape.dtype, PXF_HWC, PXF_COLOR_ANY};
}

/* Its colour is undeclared, so that a chain which swaps the channels has them written swapped. */
static pxf_batch result_of(const item *input)
{
    pxf_shape shape = written_shape(input);
    shape.color = PXF_COLOR_ANY;
    return pxf_tensor_of(input->result, 1, &shape);
}

static void encode_task(void *data, size_t index)
{
    const span *batch = data;
    item *input = &batch->items[index];
    if (input->state != ITEM_PENDING)
        return;
    pxf_write_options options = pxf_write_defaults();
    options.format = input->output_format;
    options.quality = (int32_t)batch->work->req->quality;
    options.profile = input->picture->profile;
    options.profile_size = input->picture->profile_size;
    pxf_batch result = result_of(input);
    bool written = succeeded(pxf_write(input->output_path, &result, &options));
    input->state = written ? ITEM_WRITTEN : ITEM_FAILED;
}

static void drop_result(item *input)
{
    free(input->result);
    input->result = NULL;
}

bool process_span(span batch, staging *stage, size_t threads)
{
    bool keeps_results = writes_tensor(batch.work->req);
    run_parallel(threads, decode_task, &batch, batch.count);
    bool ok = run_groups(batch, stage);
    if (ok && !keeps_results)
        run_parallel(threads, encode_task, &batch, batch.count);
    for (item *input = batch.items; input < batch.items + batch.count; input++) {
        pxf_picture_destroy(input->picture);
        input->picture = NULL;
        if (!keeps_results)
            drop_result(input);
    }
    return ok;
}

bool append_result(item *input, const char *path, pxf_npy_writer **tensor)
{
    if (input->state != ITEM_PENDING)
        return true;
    pxf_shape shape = written_shape(input);
    pxf_batch result = result_of(input);
    char *name = input->images > 1 ? format_text("%s[%d]", input->path, input->index) : NULL;
    bool ok = (*tensor || succeeded(pxf_npy_create(tensor, path, &shape))) &&
              succeeded(pxf_npy_append(*tensor, &result)) &&
              succeeded(pxf_npy_list(*tensor, name ? name : input->path));
    free(name);
    drop_result(input);
    input->state = ok ? ITEM_WRITTEN : ITEM_FAILED;
    return ok;
}

bool stage_operands(job *work, staging *stage)
{
    operand *operands = work->steps.operands;
    size_t size = 0;
    for (size_t i = 0; i < work->steps.operand_count; i++)
        size += padded(operands[i].picture->size);
    bool ok = staging_reserve(stage, size);
    for (size_t i = 0; ok && i < work->steps.operand_count; i++)
        ok = stage_picture(stage, &operands[i].batch.first, operands[i].picture);
    return ok;
}
