/* From the pixels that a codec has stored to those that were asked for, in one run. */
#include "codec.h"

#include <stdatomic.h>
#include <stdlib.h>

/* It works on its caller's thread, and lasts as long as the process. */
static pxf_status shared_context(pxf_context **ctx)
{
    static _Atomic(pxf_context *) shared;
    if ((*ctx = atomic_load(&shared)))
        return PXF_OK;
    pxf_context_options options = pxf_context_defaults();
    options.device = PXF_DEVICE_CPU;
    options.threads = 1;
    pxf_context *made = NULL;
    pxf_status status = pxf_context_create_with(&made, &options);
    if (status != PXF_OK || atomic_compare_exchange_strong(&shared, ctx, made))
        *ctx = made;
    else
        pxf_context_destroy(made);
    return status;
}

static size_t list_ops(const pxf_reader *reader, pxf_op ops[3])
{
    size_t count = 0;
    pxf_box part = reader->wanted;
    part.x -= reader->held.x;
    part.y -= reader->held.y;
    if (part.width != reader->held.width || part.height != reader->held.height)
        ops[count++] = pxf_crop(pxf_region(part.x, part.y, part.width, part.height));
    if (reader->orientation != PXF_UPRIGHT)
        ops[count++] = pxf_turn_upright(reader->orientation);
    int32_t channels = reader->options.channels;
    if (channels && channels != reader->stored.channels) {
        ops[count] = pxf_op_named("convert_color");
        pxf_set(&ops[count++], "to", pxf_all(pxf_color_of_file(channels)));
    }
    return count;
}

static bool is_dense_and_packed(const pxf_batch *stored)
{
    return stored->layout == PXF_HWC && !stored->first.pixel_stride;
}

static pxf_status run(pxf_reader *reader, const pxf_op *ops, size_t count)
{
    pxf_picture *picture = reader->picture;
    void *stored = picture->data;
    picture->data = malloc(picture->size);
    pxf_batch target = pxf_picture_batch(picture);
    pxf_context *ctx = NULL;
    pxf_status status = picture->data ? shared_context(&ctx) : pxf_reader_out_of_memory(reader);
    if (status == PXF_OK)
        status = pxf_run(ctx, &reader->stored, &target, ops, count, NULL);
    free(stored);
    return status;
}

pxf_status pxf_present(pxf_reader *reader)
{
    pxf_picture *picture = reader->picture;
    pxf_shape *shape = &picture->shape;
    pxf_op ops[3];
    size_t count = list_ops(reader, ops);
    if (count == 0 && is_dense_and_packed(&reader->stored))
        return PXF_OK;
    pxf_status status = pxf_output_shapes(&reader->stored, ops, count, NULL, shape, 1);
    if (status != PXF_OK)
        return pxf_set_error(status, "%s: %s", reader->name, pxf_last_error());
    shape->layout = PXF_HWC;
    picture->size = pxf_shape_size(shape);
    return picture->data ? run(reader, ops, count) : PXF_OK;
}
