#include "support.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>

static pxf_context *automatic_context, *gpu_context;

static void make_automatic_context(void)
{
    (void)pxf_context_create(&automatic_context, PXF_DEVICE_AUTO);
}

static void make_gpu_context(void)
{
    (void)pxf_context_create(&gpu_context, PXF_DEVICE_CUDA);
}

pxf_context *npp_context(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_automatic_context);
    return automatic_context;
}

NppStatus npp_status_of(pxf_status status)
{
    switch (status) {
    case PXF_OK:
        return NPP_SUCCESS;
    case PXF_ERROR_ARGUMENT:
        return NPP_BAD_ARGUMENT_ERROR;
    case PXF_ERROR_UNSUPPORTED:
        return NPP_NOT_SUPPORTED_MODE_ERROR;
    case PXF_ERROR_MEMORY:
        return NPP_NO_MEMORY_ERROR;
    default:
        return NPP_CUDA_KERNEL_EXECUTION_ERROR;
    }
}

NppStatus npp_finish(const npp_call *call, NppStatus status)
{
    if (status >= NPP_SUCCESS)
        return status;
    pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s", call->name, pxf_last_error());
    const char *log = getenv("PIXFUSE_LOG");
    if (log && *log && strcmp(log, "0") != 0)
        (void)fprintf(stderr, "pixfuse: %s (status %d)\n", pxf_last_error(), status);
    return status;
}

static pxf_plane plane_of(npp_form form, npp_image image, int index)
{
    if (form.samples_per_pixel >= form.channels)
        return index ? (pxf_plane){0} : (pxf_plane){(void *)image.data, image.step};
    return image.data && index < form.channels
               ? (pxf_plane){((void *const *)image.data)[index], image.step}
               : (pxf_plane){0};
}

/* Written once and whole, which is quicker than to amend a pxf_tensor. */
pxf_batch npp_batch(npp_form form, npp_image image, NppiSize size)
{
    return (pxf_batch){.struct_size = sizeof(pxf_batch),
                       .count = 1,
                       .channels = form.channels,
                       .dtype = form.dtype,
                       .layout = form.samples_per_pixel < form.channels ? PXF_CHW : PXF_HWC,
                       .first = {size.width,
                                 size.height,
                                 {plane_of(form, image, 0), plane_of(form, image, 1),
                                  plane_of(form, image, 2), plane_of(form, image, 3)},
                                 form.samples_per_pixel > form.channels ? npp_pixel_size(form) : 0,
                                 0}};
}

typedef struct extent {
    int64_t row_bytes, rows;
} extent;

static int plane_count(const pxf_batch *batch)
{
    return batch->layout == PXF_NV12   ? 2
           : batch->layout == PXF_I420 ? 3
           : batch->layout == PXF_CHW  ? batch->channels
                                       : 1;
}

static extent extent_of(const pxf_batch *batch, const pxf_image *image, int plane)
{
    int64_t sample = (int64_t)pxf_dtype_size(batch->dtype);
    int64_t pairs = (image->width + INT64_C(1)) / 2;
    if (batch->layout == PXF_YUYV || batch->layout == PXF_UYVY)
        return (extent){4 * pairs * sample, image->height};
    if (plane > 0 && batch->layout != PXF_CHW)
        return (extent){(batch->layout == PXF_NV12 ? 2 : 1) * pairs * sample,
                        (image->height + INT64_C(1)) / 2};
    int64_t pixel = batch->layout == PXF_HWC ? batch->channels * sample : sample;
    int64_t stride = image->pixel_stride ? image->pixel_stride : pixel;
    return (extent){(image->width - 1) * stride + pixel, image->height};
}

static NppStatus check_image(const pxf_batch *batch, const pxf_image *image, const char *name)
{
    int planes = plane_count(batch);
    for (int i = 0; i < planes; i++)
        if (!image->planes[i].data)
            return npp_refuse(NPP_NULL_POINTER_ERROR, "%s%s is null", i ? "a plane of " : "", name);
    if (image->width < 0 || image->height < 0 || image->width > PXF_MAX_SIDE ||
        image->height > PXF_MAX_SIDE)
        return npp_refuse(NPP_SIZE_ERROR, "%s is %dx%d; a side must be from 0 to %d", name,
                          image->width, image->height, PXF_MAX_SIDE);
    for (int i = 0; i < planes && image->width && image->height; i++) {
        long long step = image->planes[i].row_stride;
        long long row_bytes = extent_of(batch, image, i).row_bytes;
        if (llabs(step) < row_bytes)
            return npp_refuse(NPP_STEP_ERROR,
                              "the step of %s is %lld, but a row has %lld bytes; steps count bytes",
                              name, step, row_bytes);
    }
    return NPP_SUCCESS;
}

/* On a GPU the engine does this itself. */
static NppStatus check_allocation(const pxf_batch *batch, const pxf_image *image, const char *name)
{
    for (int i = 0; i < plane_count(batch); i++) {
        extent plane = extent_of(batch, image, i);
        int64_t span = (plane.rows - 1) * image->planes[i].row_stride;
        const char *data = image->planes[i].data;
        NPP_TRY(npp_check_offset(data, span < 0 ? span : 0, name));
        NPP_TRY(npp_check_bytes(data, (size_t)((span < 0 ? 0 : span) + plane.row_bytes), name));
    }
    return NPP_SUCCESS;
}

typedef NppStatus image_check(const pxf_batch *batch, const pxf_image *image, const char *name);

static NppStatus check_batch(image_check *check, const pxf_batch *batch, const char *name)
{
    if (!batch->images)
        return check(batch, &batch->first, name);
    for (int32_t i = 0; i < batch->count; i++)
        NPP_TRY(check(batch, &batch->images[i], name));
    return NPP_SUCCESS;
}

NppStatus npp_check(const pxf_batch *batch, const char *name)
{
    return check_batch(check_image, batch, name);
}

static NppStatus check_all(image_check *check, const pxf_batch *src, const pxf_batch *dst,
                           const npp_chain *chain)
{
    NPP_TRY(check_batch(check, src, "the source"));
    for (const pxf_op *op = chain->ops; op < chain->ops + chain->count; op++)
        for (size_t i = 0; i < op->arg_count; i++)
            if (op->args[i].value.kind == PXF_VALUE_IMAGES)
                NPP_TRY(check_batch(check, op->args[i].value.as.images, "a further source"));
    return check_batch(check, dst, "the destination");
}

static bool is_empty(const pxf_batch *batch)
{
    return batch->images ? !batch->count : !batch->first.width || !batch->first.height;
}

static pxf_memory_kind kind_of(const pxf_batch *batch)
{
    return pxf_place_of((batch->images ? batch->images : &batch->first)->planes[0].data).kind;
}

/*
 * NPP works on pinned memory in stream order, where the automatic context would use the CPU at
 * once. If the GPU is unusable, the automatic one does what it can, or says why not.
 */
static pxf_context *context_for(const pxf_batch *src, const pxf_batch *dst)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (kind_of(src) == PXF_MEMORY_HOST || kind_of(dst) == PXF_MEMORY_HOST)
        return npp_context();
    pthread_once(&once, make_gpu_context);
    return gpu_context ? gpu_context : npp_context();
}

NppStatus npp_run_with(const npp_call *call, const pxf_batch *src, const pxf_batch *dst,
                       const npp_chain *chain, uint32_t flags)
{
    static _Thread_local bool last_was_on_gpu;
    NPP_TRY(check_all(check_image, src, dst, chain));
    if (is_empty(src) || is_empty(dst))
        return NPP_SUCCESS;
    pxf_run_options options = pxf_run_defaults();
    options.stream = call->stream;
    options.flags = flags;
    /* The engine asks the driver where the pixels are, so trying is cheaper than asking twice. */
    pxf_status status =
        last_was_on_gpu ? pxf_run_with(gpu_context, src, dst, chain->ops, chain->count, &options)
                        : PXF_ERROR_ARGUMENT;
    if (status != PXF_ERROR_ARGUMENT)
        return npp_status_of(status);
    pxf_context *context = context_for(src, dst);
    bool was_tried = last_was_on_gpu && context != npp_context();
    last_was_on_gpu = context != npp_context();
    if (!last_was_on_gpu)
        NPP_TRY(check_all(check_allocation, src, dst, chain));
    if (!was_tried)
        status = pxf_run_with(context, src, dst, chain->ops, chain->count, &options);
    if (status == PXF_ERROR_ARGUMENT && !flags && src->layout <= PXF_CHW) {
        /* The images may overlap. Any other mistake is only reported again. */
        options.flags = PXF_RUN_COPY_SOURCE;
        status = pxf_run_with(context, src, dst, chain->ops, chain->count, &options);
    }
    return npp_status_of(status);
}

NppStatus npp_map(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                  const npp_chain *chain)
{
    pxf_batch from = npp_batch(call->src, src, size);
    pxf_batch to = npp_batch(call->dst, dst, size);
    return npp_run(call, &from, &to, chain);
}

NppStatus npp_fetch(const npp_call *call, void *to, const void *from, size_t size, const char *name)
{
    if (!from)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "%s is null", name);
    NPP_TRY(npp_check_bytes(from, size, name));
    return npp_status_of(pxf_copy(npp_context(), to, from, size, call->stream));
}

NppStatus npp_read_values(npp_form form, const void *values, float *numbers)
{
    if (!values)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "the array of constants is null");
    for (int c = 0; c < form.channels; c++)
        numbers[c] = form.dtype == PXF_U8    ? (float)((const Npp8u *)values)[c]
                     : form.dtype == PXF_U16 ? (float)((const Npp16u *)values)[c]
                     : form.dtype == PXF_I16 ? (float)((const Npp16s *)values)[c]
                                             : ((const Npp32f *)values)[c];
    return NPP_SUCCESS;
}

pxf_value npp_list(const float *numbers, int count)
{
    for (int i = 1; i < count; i++)
        if (numbers[i] != numbers[0])
            return pxf_list(numbers, count);
    return pxf_all(numbers[0]);
}

double npp_scale_of(int scale_factor)
{
    enum {
        SATURATING = 64
    };
    return ldexp(1, scale_factor > SATURATING    ? -SATURATING
                    : scale_factor < -SATURATING ? SATURATING
                                                 : -scale_factor);
}
