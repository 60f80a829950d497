#include "support/twins.h"

#include "gpu/library.h"
#include "plan/shared/sample.h"

#include <stdlib.h>

gpu_kind kind_of_gpu(void)
{
    const char *kind = getenv("PIXFUSE_TEST_GPU");
    return !kind ? GPU_REAL : strcmp(kind, "shim") == 0 ? GPU_SHIM : GPU_COMPILE_ONLY;
}

pxf_device device_of_gpu(void)
{
    const char *name = getenv("PIXFUSE_TEST_DEVICE");
    return name && strcmp(name, "hip") == 0 ? PXF_DEVICE_HIP : PXF_DEVICE_CUDA;
}

void *driver_library(void)
{
    return pxf_loaded_library(
        &(pxf_lookout){.name = device_of_gpu() == PXF_DEVICE_HIP ? "libamdhip64" : "libcuda.so"});
}

pxf_context *open_gpu(const pxf_context_options *options)
{
    pxf_context_options chosen = options ? *options : pxf_context_defaults();
    chosen.device = device_of_gpu();
    pxf_context *ctx;
    if (pxf_context_create_with(&ctx, &chosen) == PXF_OK)
        return ctx;
    CHECK(!getenv("PIXFUSE_REQUIRE_GPU") && kind_of_gpu() != GPU_SHIM, "%s", pxf_last_error());
    skip_test(pxf_last_error());
    return NULL;
}

void *upload(pxf_context *gpu, const void *bytes, size_t size)
{
    void *copy = NULL;
    if (!CHECK_OK(pxf_alloc(gpu, &copy, size)) || !CHECK_OK(pxf_copy(gpu, copy, bytes, size, NULL)))
        exit(1);
    return copy;
}

static void fill_with_samples(char *bytes, size_t size, size_t skew, pxf_dtype dtype,
                              uint64_t *seed)
{
    size_t step = pxf_dtype_size(dtype);
    memset(bytes, 0, skew);
    for (size_t at = skew; at < size; at += step) {
        uint32_t bits = next_random(seed);
        if (!pxf_is_integer(dtype))
            bits = pxf_encode(dtype, (float)(bits >> 8) / 0x1p24F);
        memcpy(bytes + at, &bits, step);
    }
}

/* Gives the bytes that the image spans. Its data is left to count from 0. */
static size_t lay_out(pxf_image *image, pixel_format format, pxf_shape shape, bool tidy,
                      uint64_t *seed)
{
    int64_t size = (int64_t)pxf_dtype_size(format.dtype);
    bool pairs = format.layout == PXF_YUYV || format.layout == PXF_UYVY;
    int64_t width = shape.width + (pairs ? shape.width % 2 : 0);
    int64_t in_pixel = format.layout == PXF_HWC ? format.channels : 1 + pairs;
    int64_t pixel_stride = (in_pixel + format.gap) * size;
    int64_t row = (width - 1) * pixel_stride + in_pixel * size;
    int64_t row_stride = width * pixel_stride + (tidy ? 0 : size * random_between(seed, 0, 9));
    *image = pxf_image_at(NULL, shape.width, shape.height, row_stride);
    image->pixel_stride = format.gap ? pixel_stride : 0;
    if (pairs)
        return (size_t)((shape.height - 1) * row_stride + row);
    if (format.layout == PXF_HWC || format.layout == PXF_CHW)
        return (size_t)((shape.height * (format.channels / in_pixel) - 1) * row_stride + row);
    int64_t chroma_row = (shape.width + 1) / 2 * size * (format.layout == PXF_NV12 ? 2 : 1);
    image->planes[1].row_stride = chroma_row;
    image->planes[2].row_stride = format.layout == PXF_I420 ? chroma_row : 0;
    return (size_t)(shape.height * row_stride +
                    (shape.height + 1) / 2 * 2 * ((shape.width + 1) / 2 * size));
}

void make_twins(twins *t, pxf_context *gpu, pixel_format format, const pxf_shape *shapes,
                int32_t count, bool tidy, uint64_t *seed)
{
    t->gpu = gpu;
    t->on_host =
        pxf_image_list(t->host_images, count, format.channels, format.dtype, format.layout);
    t->on_host.color = format.color;
    t->on_device = t->on_host;
    t->on_device.images = t->device_images;
    for (int32_t i = 0; i < count; i++) {
        size_t lead =
            format.skewed + (tidy ? 0 : pxf_dtype_size(format.dtype) * random_between(seed, 0, 15));
        t->size[i] = lead + lay_out(&t->host_images[i], format, shapes[i], tidy, seed);
        t->host[i] = malloc(t->size[i]);
        if (!t->host[i])
            exit(1);
        fill_with_samples(t->host[i], t->size[i], format.skewed, format.dtype, seed);
        t->device[i] = upload(gpu, t->host[i], t->size[i]);
        t->device_images[i] = t->host_images[i];
        t->host_images[i].planes[0].data = t->host[i] + lead;
        t->device_images[i].planes[0].data = (char *)t->device[i] + lead;
    }
}

void free_twins(twins *t)
{
    for (int32_t i = 0; i < t->on_host.count; i++) {
        free(t->host[i]);
        pxf_free(t->gpu, t->device[i]);
    }
}

static double sample_at(const char *bytes, pxf_dtype dtype)
{
    uint32_t bits = 0;
    memcpy(&bits, bytes, pxf_dtype_size(dtype));
    return pxf_decode(dtype, bits);
}

double twins_differ_by(const twins *t)
{
    pxf_dtype dtype = t->on_host.dtype;
    size_t step = pxf_dtype_size(dtype);
    double largest = 0;
    for (int32_t i = 0; i < t->on_host.count; i++) {
        char *copy = malloc(t->size[i]);
        if (!copy || !CHECK_OK(pxf_copy(t->gpu, copy, t->device[i], t->size[i], NULL)))
            exit(1);
        for (size_t at = t->size[i] % step; at < t->size[i]; at += step) {
            double difference =
                fabs(sample_at(copy + at, dtype) - sample_at(t->host[i] + at, dtype));
            largest = isnan(difference) ? INFINITY : fmax(largest, difference);
        }
        free(copy);
    }
    return largest / pxf_white(dtype);
}
