/* From RPP's descriptors and ROIs to batches. */
#include "call.h"

enum {
    MOST_IMAGES = 1 << 24
};

static void check_types(rpp_call *c, const RpptDesc *src, const RpptDesc *dst)
{
    unsigned traits = c->request.traits;
    if (traits & NEEDS_U8) {
        REQUIRE(src->dataType == U8, RPP_ERROR_INVALID_SRC_DATATYPE, "the source must be U8");
        REQUIRE(dst->dataType == U8, RPP_ERROR_INVALID_DST_DATATYPE, "the destination must be U8");
    }
    bool widens =
        traits & MAY_WIDEN && src->dataType == U8 && (dst->dataType == F16 || dst->dataType == F32);
    REQUIRE(src->dataType == dst->dataType || widens, RPP_ERROR_INVALID_SRC_OR_DST_DATATYPE,
            "the destination must have the source's dataType%s",
            traits & MAY_WIDEN ? ", or F16 or F32 for U8" : "");
    REQUIRE((unsigned)src->dataType <= I8, RPP_ERROR_NOT_IMPLEMENTED,
            "dataType must be U8, I8, F16 or F32");
}

static void check_shapes(rpp_call *c, const RpptDesc *src, const RpptDesc *dst)
{
    bool needs_color = c->request.traits & NEEDS_COLOR;
    bool makes_gray = c->request.traits & MAKES_GRAY;
    Rpp32u channels = makes_gray ? 1 : src->c;
    REQUIRE((unsigned)src->layout <= NHWC, RPP_ERROR_INVALID_SRC_LAYOUT,
            "the source must be NCHW or NHWC");
    REQUIRE(src->c == 3 || (src->c == 1 && !needs_color),
            needs_color && !makes_gray ? RPP_ERROR_INVALID_CHANNELS
                                       : RPP_ERROR_INVALID_SRC_CHANNELS,
            "the source has %u channel(s); it must have %s", src->c, needs_color ? "3" : "1 or 3");
    REQUIRE(dst->c == channels, RPP_ERROR_INVALID_DST_CHANNELS,
            "the destination has %u channel(s); it must have %u", dst->c, channels);
    REQUIRE(dst->layout == NCHW || (dst->layout == NHWC && !makes_gray),
            RPP_ERROR_INVALID_DST_LAYOUT, "the destination must be NCHW%s",
            makes_gray ? "" : " or NHWC");
    REQUIRE(dst->n <= MOST_IMAGES, RPP_ERROR_INVALID_DST_DIMS, "a batch may have %d images, not %u",
            MOST_IMAGES, dst->n);
    REQUIRE(src->n >= dst->n, RPP_ERROR_INVALID_ARGUMENTS,
            "the destination has %u images, but the source has %u", dst->n, src->n);
}

/* As in RPP, the layout gives the strides within a row, and those fields need not be set. */
static bool strides_fit(const RpptDesc *desc)
{
    bool planes = desc->layout == NCHW && desc->c > 1;
    uint64_t row = (uint64_t)desc->w * (planes ? 1 : desc->c);
    uint64_t plane = (uint64_t)desc->strides.hStride * (desc->h - 1) + row;
    uint64_t image = plane + (planes ? (uint64_t)desc->strides.cStride * (desc->c - 1) : 0);
    return desc->strides.hStride >= row && (!planes || desc->strides.cStride >= plane) &&
           (desc->n < 2 || desc->strides.nStride >= image);
}

pxf_batch pxf_rpp_tensor(rpp_call *c, void *data, const RpptDesc *desc, const char *name,
                         RppStatus bad_dims)
{
    static const pxf_dtype dtypes[] = {
        [U8] = PXF_U8, [F32] = PXF_F32, [F16] = PXF_F16, [I8] = PXF_I8};
    REQUIRE(data, RPP_ERROR_INVALID_ARGUMENTS, "the pointer to %s is null", name);
    REQUIRE(desc->w - 1 < PXF_MAX_SIDE && desc->h - 1 < PXF_MAX_SIDE, bad_dims,
            "the size of %s is %ux%u; w and h must be from 1 to %d", name, desc->w, desc->h,
            PXF_MAX_SIDE);
    REQUIRE(strides_fit(desc), bad_dims, "the strides of %s are too short for its w, h and c",
            name);
    if (!c->count)
        return (pxf_batch){0};
    pxf_dtype dtype = c->is_shifted && desc->dataType == I8 ? PXF_U8 : dtypes[desc->dataType];
    int64_t size = (int64_t)pxf_dtype_size(dtype);
    bool planes = desc->layout == NCHW && desc->c > 1;
    pxf_batch tensor =
        pxf_tensor((char *)data + desc->offsetInBytes, c->count, (int32_t)desc->w, (int32_t)desc->h,
                   (int32_t)desc->c, dtype, planes ? PXF_CHW : PXF_HWC);
    tensor.first.pixel_stride = size * (planes ? 1 : desc->c);
    tensor.first.channel_stride = size * (planes ? desc->strides.cStride : 1);
    tensor.first.planes[0].row_stride = size * desc->strides.hStride;
    tensor.image_stride = desc->n > 1 ? size * desc->strides.nStride : 0;
    return tensor;
}

/* The origin is raised to 0, and the length is cut to what remains of the side. */
static void cut_span(double start, double length, int32_t side, int32_t *origin, int32_t *size)
{
    *origin = (int32_t)fmin(fmax(start, 0), side);
    *size = (int32_t)fmax(fmin(length, side - *origin), 0);
}

pxf_box *pxf_rpp_boxes(rpp_call *c, const RpptROI *rois, int32_t count, const char *name)
{
    bool by_corners = c->request.roi_type == LTRB;
    REQUIRE(by_corners || c->request.roi_type == XYWH, RPP_ERROR_INVALID_ARGUMENTS,
            "roiType is neither LTRB nor XYWH");
    const double *roi = pxf_rpp_read(c, rois, I32, (size_t)count * 4, name);
    pxf_box *boxes = pxf_rpp_take(c, count, sizeof *boxes);
    for (int32_t i = 0; boxes && i < count; i++, roi += 4) {
        cut_span(roi[0], by_corners ? roi[2] - roi[0] + 1 : roi[2], c->source.first.width,
                 &boxes[i].x, &boxes[i].width);
        cut_span(roi[1], by_corners ? roi[3] - roi[1] + 1 : roi[3], c->source.first.height,
                 &boxes[i].y, &boxes[i].height);
    }
    return boxes;
}

static void read_regions(rpp_call *c)
{
    bool whole = c->request.traits & WHOLE_IMAGES;
    c->regions = whole ? pxf_rpp_take(c, c->count, sizeof(pxf_box))
                       : pxf_rpp_boxes(c, c->request.rois, c->count, "the array of ROIs");
    c->results = pxf_rpp_take(c, c->count, sizeof(pxf_box));
    FOR_IMAGES (i) {
        if (whole)
            c->regions[i] = (pxf_box){0, 0, c->source.first.width, c->source.first.height};
        c->results[i] = (pxf_box){0, 0, c->regions[i].width, c->regions[i].height};
        REQUIRE(c->regions[i].width && c->regions[i].height, RPP_ERROR_OUT_OF_BOUND_SRC_ROI,
                "the ROI of image %d is empty, or outside the source; check roiType", i);
    }
}

void pxf_rpp_read_tensors(rpp_call *c)
{
    const rpp_request *request = &c->request;
    const RpptDesc *src = request->src_desc;
    const RpptDesc *dst = request->traits & NO_TARGET ? src : request->dst_desc;
    REQUIRE(src && dst, RPP_ERROR_INVALID_ARGUMENTS, "%sDescPtr is null", src ? "dst" : "src");
    if (!src || !dst)
        return;
    check_types(c, src, dst);
    check_shapes(c, src, dst);
    if (c->status != RPP_SUCCESS)
        return;
    c->count = (int32_t)dst->n;
    c->channels = (int32_t)src->c;
    c->is_shifted = src->dataType == I8 && request->traits & SHIFTS_I8;
    c->black = src->dataType == I8 && !c->is_shifted ? -128 : 0;
    c->white = src->dataType == F16 || src->dataType == F32 ? 1 : c->black + 255;
    c->source = pxf_rpp_tensor(c, request->src, src, "the source", RPP_ERROR_INVALID_SRC_DIMS);
    if (!(request->traits & NO_TARGET))
        c->target =
            pxf_rpp_tensor(c, request->dst, dst, "the destination", RPP_ERROR_INVALID_DST_DIMS);
    read_regions(c);
}

double *pxf_rpp_centers(rpp_call *c)
{
    double *centers = NUMBERS(2);
    FOR_IMAGES (i) {
        centers[2 * i] = floor(c->regions[i].width / 2.0);
        centers[2 * i + 1] = floor(c->regions[i].height / 2.0);
    }
    return centers;
}

pxf_image pxf_rpp_view(const pxf_batch *tensor, int32_t image, pxf_box box)
{
    pxf_image view = tensor->first;
    view.planes[0].data = (char *)view.planes[0].data + image * tensor->image_stride +
                          box.y * view.planes[0].row_stride + box.x * view.pixel_stride;
    view.width = box.width;
    view.height = box.height;
    return view;
}

pxf_batch pxf_rpp_regions(rpp_call *c, const pxf_batch *tensor, const pxf_box *boxes)
{
    pxf_batch batch = *tensor;
    bool are_alike = true;
    FOR_IMAGES (i) {
        are_alike = are_alike && memcmp(&boxes[i], boxes, sizeof *boxes) == 0;
        REQUIRE(boxes[i].width <= batch.first.width && boxes[i].height <= batch.first.height,
                RPP_ERROR_INSUFFICIENT_DST_BUFFER_LENGTH,
                "result %d is %dx%d, but the descriptor for it has room for %dx%d", i,
                boxes[i].width, boxes[i].height, batch.first.width, batch.first.height);
    }
    if (are_alike && c->count) {
        batch.first = pxf_rpp_view(tensor, 0, *boxes);
        return batch;
    }
    pxf_image *images = pxf_rpp_take(c, c->count, sizeof *images);
    FOR_IMAGES (i)
        images[i] = pxf_rpp_view(tensor, i, boxes[i]);
    return pxf_image_list(images, c->count, batch.channels, batch.dtype, batch.layout);
}

pxf_batch pxf_rpp_scratch_images(rpp_call *c, const pxf_batch *like)
{
    pxf_batch tensor = *like;
    size_t image = (size_t)(like->first.planes[0].row_stride * like->first.height);
    if (like->layout == PXF_CHW)
        image = (size_t)like->first.channel_stride * like->channels;
    tensor.image_stride = (int64_t)image;
    tensor.first.planes[0].data = pxf_rpp_scratch(c, 0, image * c->count);
    return pxf_rpp_regions(c, &tensor, c->results);
}

pxf_batch pxf_rpp_other(rpp_call *c, void *data, const pxf_box *boxes)
{
    if (!c->count)
        return c->source;
    pxf_batch tensor = pxf_rpp_tensor(c, data, c->request.src_desc, "the other source",
                                      RPP_ERROR_INVALID_SRC_DIMS);
    pxf_batch other = pxf_rpp_regions(c, &tensor, boxes);
    if (!c->is_shifted)
        return other;
    pxf_batch shifted = pxf_rpp_scratch_images(c, &tensor);
    pxf_rpp_run(c, other, shifted);
    return shifted;
}

rpp_tiles pxf_rpp_tiles(rpp_call *c, int32_t most_per_image)
{
    pxf_image *sources = pxf_rpp_take(c, c->count, most_per_image * sizeof(pxf_image));
    pxf_image *targets = pxf_rpp_take(c, c->count, most_per_image * sizeof(pxf_image));
    return (rpp_tiles){pxf_image_list(sources, 0, c->channels, c->source.dtype, c->source.layout),
                       pxf_image_list(targets, 0, c->channels, c->target.dtype, c->target.layout),
                       sources, targets};
}

void pxf_rpp_add_tile(rpp_tiles *tiles, pxf_image from, pxf_image to)
{
    if (to.width > 0 && to.height > 0) {
        tiles->sources[tiles->from.count++] = from;
        tiles->targets[tiles->to.count++] = to;
    }
}
