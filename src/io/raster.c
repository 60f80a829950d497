/* From a caller's batch to checked rows of bytes. */
#include "codec.h"

#include <inttypes.h>

static pxf_status refuse(const char *path, const char *reason)
{
    return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s", path, reason);
}

pxf_status pxf_check_written_batch(const pxf_batch *batch, const char *path)
{
    if (!batch)
        return refuse(path, "the batch is null");
    if (batch->struct_size < sizeof *batch)
        return refuse(path, "start the batch from pxf_tensor or pxf_image_list");
    if (batch->count < 0)
        return refuse(path, "the batch's count is negative");
    return PXF_OK;
}

pxf_status pxf_check_written_shape(const pxf_shape *shape, const char *path)
{
    if (shape->width < 1 || shape->width > PXF_MAX_SIDE || shape->height < 1 ||
        shape->height > PXF_MAX_SIDE || shape->channels < 1 || shape->channels > PXF_MAX_CHANNELS)
        return pxf_set_error(PXF_ERROR_ARGUMENT, "%s: no image is %dx%d with %d channels", path,
                             shape->width, shape->height, shape->channels);
    if (pxf_dtype_size(shape->dtype) == 0)
        return refuse(path, "the dtype is unknown");
    if (shape->layout != PXF_HWC && shape->layout != PXF_CHW)
        return refuse(path, "the layout must be hwc or chw; convert it with pxf_run");
    return PXF_OK;
}

/* Whether a row is one run of bytes, and the planes, if any, one run of rows. */
static bool has_plain_rows(const pxf_image *image, const pxf_raster *raster)
{
    int64_t row_size = (int64_t)raster->row_size;
    int64_t pixel_size = row_size / image->width;
    bool planar = raster->shape.layout == PXF_CHW;
    int64_t channel_stride =
        planar ? row_size * image->height : pixel_size / raster->shape.channels;
    return !image->planes[1].data && (!planar || raster->row_stride == row_size) &&
           (image->pixel_stride == 0 || image->pixel_stride == pixel_size) &&
           (image->channel_stride == 0 || image->channel_stride == channel_stride);
}

static pxf_status lay_out_rows(pxf_raster *raster, const pxf_image *image, const char *path)
{
    const pxf_shape *shape = &raster->shape;
    int32_t planes = shape->layout == PXF_CHW ? shape->channels : 1;
    int64_t row_size =
        (int64_t)shape->width * (shape->channels / planes) * (int64_t)pxf_dtype_size(shape->dtype);
    int64_t stride = image->planes[0].row_stride ? image->planes[0].row_stride : row_size;
    raster->data = image->planes[0].data;
    raster->row_stride = stride;
    raster->row_count = (int64_t)shape->height * planes;
    raster->row_size = (size_t)row_size;

    if (!raster->data)
        return refuse(path, "the image's data is null");
    if (stride < row_size && stride > -row_size)
        return pxf_set_error(PXF_ERROR_ARGUMENT,
                             "%s: row_stride %" PRId64 " is short of a row's %" PRId64 " bytes",
                             path, stride, row_size);
    if (!has_plain_rows(image, raster))
        return refuse(path, "only the rows of a packed image may have a stride; make a dense copy "
                            "with pxf_run");
    return PXF_OK;
}

pxf_status pxf_raster_of(pxf_raster *raster, const pxf_batch *batch, int32_t index,
                         const char *path)
{
    const pxf_image *image = batch->images ? &batch->images[index] : &batch->first;
    raster->shape = (pxf_shape){image->width, image->height, batch->channels,
                                batch->dtype, batch->layout, batch->color};
    pxf_status status = pxf_check_written_shape(&raster->shape, path);
    if (status == PXF_OK)
        status = lay_out_rows(raster, image, path);
    if (status != PXF_OK)
        return status;

    int64_t size = 0;
    int64_t offset = 0;
    if (__builtin_mul_overflow(raster->row_stride, raster->row_count, &size) ||
        __builtin_mul_overflow(batch->image_stride ? batch->image_stride : size, index, &offset))
        return refuse(path, "the strides overflow");
    if (!batch->images)
        raster->data += offset;
    return PXF_OK;
}

bool pxf_put_raster(FILE *file, const pxf_raster *raster)
{
    for (int64_t y = 0; y < raster->row_count; y++)
        if (fwrite(pxf_raster_row(raster, y), raster->row_size, 1, file) != 1)
            return false;
    return true;
}
