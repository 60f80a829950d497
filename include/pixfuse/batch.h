/* Where pixels lie in memory. A batch only describes them: it owns nothing. */
#ifndef PIXFUSE_BATCH_H
#define PIXFUSE_BATCH_H

#include <pixfuse/base.h>
#include <pixfuse/enums.h>

#define PXF_MAX_SIDE (1 << 24)
#define PXF_MAX_CHANNELS 65535

typedef struct pxf_plane {
    void *data; /* the top left sample */
    int64_t row_stride;
} pxf_plane;

/*
 * Strides are signed byte counts, and 0 means dense. Nothing needs alignment or padding.
 * planes[0] is enough: a plane whose data is null follows the one before it.
 */
typedef struct pxf_image {
    int32_t width, height;
    pxf_plane planes[4];
    int64_t pixel_stride;   /* from a pixel to its right neighbour */
    int64_t channel_stride; /* from a channel to the next, where only planes[0] is given */
} pxf_image;

/* Start from pxf_tensor or pxf_image_list, then set any other field. */
typedef struct pxf_batch {
    size_t struct_size;
    int32_t count; /* a source of one image serves any number of outputs */
    int32_t channels;
    pxf_dtype dtype;
    pxf_layout layout;
    pxf_color color;
    const pxf_image *images; /* a list: `count` images of any sizes; null for a tensor */
    pxf_image first;         /* a tensor: its first image, */
    int64_t image_stride;    /* and the bytes from each image to the next */
} pxf_batch;

/* What an image is, apart from where it lies. */
typedef struct pxf_shape {
    int32_t width, height, channels;
    pxf_dtype dtype;
    pxf_layout layout;
    pxf_color color;
} pxf_shape;

/* The size of a sample in bytes; 0 for a value that is no pxf_dtype. */
PXF_API size_t pxf_dtype_size(pxf_dtype dtype);
/* The bytes of one dense image, in any layout: SIZE_MAX if they are more, 0 for a wrong shape. */
PXF_API size_t pxf_shape_size(const pxf_shape *shape);

static inline pxf_image pxf_image_at(const void *data, int32_t width, int32_t height,
                                     int64_t row_stride)
{
    pxf_image image = PXF_ZEROED;
    image.width = width;
    image.height = height;
    image.planes[0].data = (void *)data; /* a source is never written */
    image.planes[0].row_stride = row_stride;
    return image;
}

static inline pxf_batch pxf_image_list(const pxf_image *images, int32_t count, int32_t channels,
                                       pxf_dtype dtype, pxf_layout layout)
{
    pxf_batch batch = PXF_ZEROED;
    batch.struct_size = sizeof batch;
    batch.count = count;
    batch.channels = channels;
    batch.dtype = dtype;
    batch.layout = layout;
    batch.images = images;
    return batch;
}

/* `count` dense images of one size. As everywhere in pixfuse, width comes before height. */
static inline pxf_batch pxf_tensor(const void *data, int32_t count, int32_t width, int32_t height,
                                   int32_t channels, pxf_dtype dtype, pxf_layout layout)
{
    pxf_batch batch = pxf_image_list(NULL, count, channels, dtype, layout);
    batch.first = pxf_image_at(data, width, height, 0);
    return batch;
}

/* `count` dense images of a shape, such as one from pxf_output_shapes. */
static inline pxf_batch pxf_tensor_of(const void *data, int32_t count, const pxf_shape *shape)
{
    pxf_batch batch = pxf_tensor(data, count, shape->width, shape->height, shape->channels,
                                 shape->dtype, shape->layout);
    batch.color = shape->color;
    return batch;
}

#endif
