#include "plan/pixels.h"

#include "core/names.h"

#include <inttypes.h>
#include <stdlib.h>

size_t pxf_dtype_size(pxf_dtype dtype)
{
    return pxf_dtype_name(dtype) ? PXF_SAMPLE_SIZE(dtype) : 0;
}

static int64_t given_or(int64_t given, int64_t dense)
{
    return given ? given : dense;
}

static pxf_status check_reach(const char *name, int64_t stride, int32_t count)
{
    if (fabs((double)stride) * count < PXF_MAX_BYTES)
        return PXF_OK;
    return pxf_refuse("%s %" PRId64 " times %d overflows the address space", name, stride, count);
}

static pxf_status check_format(const pxf_batch *batch)
{
    if (batch->count < 0)
        return pxf_refuse("count %d is negative", batch->count);
    if (batch->channels < 1 || batch->channels > PXF_MAX_CHANNELS)
        return pxf_refuse("channels is %d; it must be from 1 to %d", batch->channels,
                          PXF_MAX_CHANNELS);
    if (!pxf_dtype_name(batch->dtype))
        return pxf_refuse("dtype %d is no pxf_dtype", (int)batch->dtype);
    if (!pxf_layout_name(batch->layout))
        return pxf_refuse("layout %d is no pxf_layout", (int)batch->layout);
    if (!pxf_color_name(batch->color))
        return pxf_refuse("color %d is no pxf_color", (int)batch->color);
    if (batch->color != PXF_COLOR_ANY && pxf_color_channels(batch->color) != batch->channels)
        return pxf_refuse("color %s has %d channels, but channels is %d",
                          pxf_color_name(batch->color), pxf_color_channels(batch->color),
                          batch->channels);
    if (pxf_is_subsampled(batch->layout) && batch->channels != 3)
        return pxf_refuse("layout %s has 3 channels, but channels is %d",
                          pxf_layout_name(batch->layout), batch->channels);
    return PXF_OK;
}

static int32_t plane_count(const pxf_batch *batch)
{
    if (batch->layout == PXF_NV12)
        return 2;
    if (pxf_is_422(batch->layout))
        return 1;
    return batch->layout == PXF_HWC || batch->channels > PXF_MAX_LANES ? 1 : batch->channels;
}

static pxf_status place_channels(const pxf_batch *batch, const pxf_image *image, pxf_view *view)
{
    int64_t dense = batch->layout == PXF_HWC ? PXF_SAMPLE_SIZE(batch->dtype)
                                             : view->height * llabs(view->row_stride[0]);
    int64_t stride = given_or(image->channel_stride, dense);
    PXF_TRY(check_reach("channel_stride", stride, batch->channels));
    bool even = true;
    for (int c = 1; c < pxf_min(batch->channels, PXF_MAX_LANES); c++) {
        const pxf_plane *plane = &image->planes[c];
        view->address[c] = plane->data ? (uintptr_t)plane->data : view->address[c - 1] + stride;
        view->row_stride[c] =
            plane->data ? given_or(plane->row_stride, view->row_stride[0]) : view->row_stride[0];
        PXF_TRY(check_reach("row_stride", view->row_stride[c], view->height));
        even = even && view->address[c] == view->address[c - 1] + stride &&
               view->row_stride[c] == view->row_stride[0];
    }
    view->channel_stride = even ? stride : 0;
    return PXF_OK;
}

static pxf_status place_chroma(const pxf_batch *batch, const pxf_image *image, pxf_view *view)
{
    int64_t size = PXF_SAMPLE_SIZE(batch->dtype);
    bool interleaved = batch->layout == PXF_NV12;
    int64_t dense = (view->width + 1) / 2 * size * (interleaved ? 2 : 1);
    int64_t as_luma = llabs(view->row_stride[0]) / (interleaved ? 1 : 2);
    int32_t rows_before = view->height;
    for (int c = 1; c < plane_count(batch); c++) {
        const pxf_plane *plane = &image->planes[c];
        uintptr_t following = view->address[c - 1] + rows_before * llabs(view->row_stride[c - 1]);
        view->address[c] = plane->data ? (uintptr_t)plane->data : following;
        view->row_stride[c] =
            given_or(plane->row_stride, plane->data || as_luma < dense ? dense : as_luma);
        rows_before = (view->height + 1) / 2;
        PXF_TRY(check_reach("row_stride", view->row_stride[c], rows_before));
    }
    if (interleaved) {
        view->address[2] = view->address[1] + size;
        view->row_stride[2] = view->row_stride[1];
    }
    return PXF_OK;
}

/* The view comes with the start of the first row as its only address. */
static void place_pairs(const pxf_batch *batch, pxf_view *view)
{
    size_t size = PXF_SAMPLE_SIZE(batch->dtype);
    view->address[1] = view->address[0] + (batch->layout == PXF_YUYV ? size : 0);
    view->address[2] = view->address[1] + 2 * size;
    view->address[0] += batch->layout == PXF_UYVY ? size : 0;
    view->row_stride[1] = view->row_stride[2] = view->row_stride[0];
}

static int64_t dense_pixel_stride(const pxf_batch *batch)
{
    int64_t samples = batch->layout == PXF_HWC ? batch->channels : 1 + pxf_is_422(batch->layout);
    return samples * PXF_SAMPLE_SIZE(batch->dtype);
}

/* A row of 4:2:2 holds whole pairs of pixels. */
static int32_t stored_width(const pxf_batch *batch, int32_t width)
{
    return pxf_is_422(batch->layout) ? width + width % 2 : width;
}

static pxf_status make_view(const pxf_batch *batch, const pxf_image *image, pxf_view *view)
{
    if (image->width < 1 || image->height < 1 || image->width > PXF_MAX_SIDE ||
        image->height > PXF_MAX_SIDE)
        return pxf_refuse("its size is %dx%d; width and height must be from 1 to %d", image->width,
                          image->height, PXF_MAX_SIDE);
    for (int p = plane_count(batch); p < PXF_MAX_LANES; p++)
        if (image->planes[p].data)
            return pxf_refuse("planes[%d] is set, but %d channels in layout %s take %d plane(s)", p,
                              batch->channels, pxf_layout_name(batch->layout), plane_count(batch));
    view->width = image->width;
    view->height = image->height;
    view->pixel_stride = given_or(image->pixel_stride, dense_pixel_stride(batch));
    if (pxf_is_subsampled(batch->layout) &&
        (view->pixel_stride != dense_pixel_stride(batch) || image->channel_stride))
        return pxf_refuse("%s takes no pixel_stride or channel_stride",
                          pxf_layout_name(batch->layout));
    PXF_TRY(check_reach("pixel_stride", view->pixel_stride, image->width));
    view->address[0] = (uintptr_t)image->planes[0].data;
    view->row_stride[0] = given_or(image->planes[0].row_stride,
                                   stored_width(batch, image->width) * llabs(view->pixel_stride));
    PXF_TRY(check_reach("row_stride", view->row_stride[0], image->height));
    if (pxf_is_420(batch->layout))
        return place_chroma(batch, image, view);
    if (!pxf_is_422(batch->layout))
        return place_channels(batch, image, view);
    place_pairs(batch, view);
    return PXF_OK;
}

size_t pxf_shape_size(const pxf_shape *shape)
{
    if (!shape || pxf_min(shape->width, pxf_min(shape->height, shape->channels)) < 1 ||
        !pxf_layout_name(shape->layout))
        return 0;
    size_t width = shape->width;
    size_t height = shape->height;
    size_t pairs = (width + 1) / 2;
    size_t sample = pxf_dtype_size(shape->dtype);
    size_t size = 0;
    size_t samples = pxf_is_420(shape->layout)   ? width * height + 2 * pairs * ((height + 1) / 2)
                     : pxf_is_422(shape->layout) ? 4 * pairs * height
                                                 : width * height;
    size_t unit = pxf_is_subsampled(shape->layout) ? sample : sample * shape->channels;
    return __builtin_mul_overflow(samples, unit, &size) ? SIZE_MAX : size;
}

static void add_axis(pxf_block *block, const char *name, int64_t stride, int32_t count)
{
    if (count < 2)
        return;
    *(stride < 0 ? &block->low : &block->high) += (uintptr_t)(stride * (count - 1));
    int32_t at = block->axis_count++;
    for (; at > 0 && block->axes[at - 1].stride > llabs(stride); at--)
        block->axes[at] = block->axes[at - 1];
    block->axes[at] = (struct pxf_block_axis){llabs(stride), count, name};
}

/* Each axis must step over all that the finer ones cover, or samples would coincide. */
static pxf_status check_nesting(const pxf_block *block)
{
    if (block->low > block->high)
        return pxf_refuse("its strides lead outside the address space");
    int64_t covered = block->sample_size;
    for (int32_t i = 0; i < block->axis_count; i++) {
        const struct pxf_block_axis *axis = &block->axes[i];
        if (axis->stride < covered)
            return pxf_refuse("%s %" PRId64 " is too short for the %" PRId64
                              " bytes that it steps over; "
                              "strides count bytes",
                              axis->name, axis->stride, covered);
        covered += axis->stride * (axis->count - 1);
    }
    return PXF_OK;
}

/* Adds the axes along one row of a plane. Gives whether that row is one run of samples. */
static bool add_row(pxf_block *block, const pxf_batch *batch, const pxf_view *view, int plane)
{
    int32_t size = block->sample_size;
    if (pxf_is_subsampled(batch->layout)) {
        int32_t pairs = (view->width + 1) / 2;
        int32_t per_pair = pxf_is_422(batch->layout) ? 4 : batch->layout == PXF_NV12 ? 2 : 1;
        add_axis(block, "pixel_stride", size,
                 plane == 0 && pxf_is_420(batch->layout) ? view->width : pairs * per_pair);
        return true;
    }
    add_axis(block, "channel_stride", view->channel_stride,
             view->channel_stride ? batch->channels : 1);
    add_axis(block, "pixel_stride", view->pixel_stride, view->width);
    return batch->layout == PXF_HWC && view->pixel_stride == dense_pixel_stride(batch) &&
           view->channel_stride == size;
}

static pxf_status add_blocks(pxf_pixels *pixels, const pxf_batch *batch, int32_t image)
{
    const pxf_view *view = &pixels->surface.views[image];
    int32_t size = PXF_SAMPLE_SIZE(batch->dtype);
    int first_lane = batch->layout == PXF_UYVY;
    for (int p = 0; p < (view->channel_stride ? 1 : plane_count(batch)); p++) {
        pxf_block *block = &pixels->blocks[pixels->block_count++];
        /* With no data yet, any address will do that negative strides cannot take below zero. */
        block->low = view->address[first_lane] ? view->address[first_lane + p] : UINTPTR_MAX / 2;
        block->high = block->low + size;
        block->image = image;
        block->sample_size = size;
        bool is_run = add_row(block, batch, view, p);
        int32_t height = p > 0 && pxf_is_420(batch->layout) ? (view->height + 1) / 2 : view->height;
        /* A row stride counted in pixels is the usual mistake: say so in its own words. */
        int64_t row = (int64_t)(block->high - block->low);
        if (height > 1 && is_run && llabs(view->row_stride[p]) < row)
            return pxf_refuse("row_stride %" PRId64 " is too short for a row of %" PRId64
                              " bytes; strides count bytes",
                              view->row_stride[p], row);
        add_axis(block, "row_stride", view->row_stride[p], height);
        add_axis(block, "image_stride", pixels->surface.image_stride,
                 batch->images ? 1 : batch->count);
        PXF_TRY(check_nesting(block));
    }
    return PXF_OK;
}

static pxf_status find_image_stride(const pxf_batch *batch, pxf_surface *surface)
{
    const pxf_view *view = surface->views;
    const pxf_plane *planes = batch->first.planes;
    if (!batch->image_stride && (planes[1].data || planes[2].data || planes[3].data))
        return pxf_refuse("a tensor whose planes lie apart needs an image_stride");
    int64_t dense = view->height * llabs(view->row_stride[0]);
    if (batch->layout == PXF_CHW)
        dense = batch->channels * llabs(view->channel_stride);
    for (int p = 1; pxf_is_420(batch->layout) && p < plane_count(batch); p++)
        dense += (view->height + 1) / 2 * llabs(view->row_stride[p]);
    surface->image_stride = given_or(batch->image_stride, dense);
    return check_reach("image_stride", surface->image_stride, batch->count);
}

static pxf_status read_image(pxf_pixels *pixels, const pxf_batch *batch, int32_t index)
{
    const pxf_image *image = batch->images ? &batch->images[index] : &batch->first;
    PXF_TRY(make_view(batch, image, &pixels->surface.views[index]));
    if (!image->planes[0].data && pixels->first_null < 0)
        pixels->first_null = index;
    if (!batch->images && batch->count > 1)
        PXF_TRY(find_image_stride(batch, &pixels->surface));
    return add_blocks(pixels, batch, index);
}

pxf_status pxf_read_batch(pxf_arena *arena, const pxf_batch *callers, const char *name,
                          pxf_pixels *pixels)
{
    pxf_batch batch;
    PXF_TRY(pxf_read_sized(&batch, sizeof batch, callers, name, "pxf_tensor or pxf_image_list"));
    PXF_TRY(pxf_blame(check_format(&batch), name));
    if (batch.dtype > PXF_F32 && strcmp(name, "dst") != 0)
        return pxf_refuse(
            "%s: dtype %s is only for the results of measurements; images are u8, i8, "
            "u16, i16, f16, bf16 or f32",
            name, pxf_dtype_name(batch.dtype));
    *pixels = (pxf_pixels){.name = name,
                           .count = batch.count,
                           .channels = batch.channels,
                           .layout = batch.layout,
                           .color = batch.color,
                           .first_null = -1};
    pixels->surface.dtype = batch.dtype;
    pixels->surface.is_list = batch.images && batch.count > 1;
    if (pxf_is_subsampled(batch.layout))
        pixels->surface.arrangement = pxf_chroma_arrangement(batch.layout);

    int32_t views = batch.images ? batch.count : pxf_min(batch.count, 1);
    PXF_TAKE(arena, pixels->surface.views, views);
    PXF_TAKE(arena, pixels->blocks, (size_t)views * plane_count(&batch));
    for (int32_t i = 0; i < views; i++) {
        pxf_status status = read_image(pixels, &batch, i);
        if (status != PXF_OK)
            return batch.images
                       ? pxf_set_error(status, "%s: image %d: %s", name, i, pxf_last_error())
                       : pxf_blame(status, name);
    }
    return PXF_OK;
}
