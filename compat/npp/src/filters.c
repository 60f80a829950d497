#include "filters.h"

#include <limits.h>

/* Where the real pixels lie. */

static NppStatus check_border(NppiBorderType border)
{
    if (border != NPP_BORDER_REPLICATE)
        return npp_refuse(NPP_NOT_SUPPORTED_MODE_ERROR,
                          "the border is %d; it must be NPP_BORDER_REPLICATE", border);
    return NPP_SUCCESS;
}

static NppStatus check_image(const npp_filtering *f)
{
    if (f->size.width <= 0 || f->size.height <= 0)
        return npp_refuse(NPP_SIZE_ERROR, "the source is %dx%d; its sides must be positive",
                          f->size.width, f->size.height);
    if (f->offset.x < 0 || f->offset.y < 0 || f->offset.x >= f->size.width ||
        f->offset.y >= f->size.height)
        return npp_refuse(NPP_OUT_OFF_RANGE_ERROR, "the offset %d, %d is outside the %dx%d source",
                          f->offset.x, f->offset.y, f->size.width, f->size.height);
    return check_border(f->border);
}

/* The part of it that is real or, if there is none, the nearest real pixel. */
static npp_span seen_of(npp_span span, npp_span real)
{
    int64_t begin = npp_clamp(span.begin, real.begin, real.end - 1);
    return (npp_span){begin, npp_clamp(span.end, begin + 1, real.end)};
}

/* The allocation as one image, which starts with a row. The region's `own` pixels count anyway. */
static void keep_in_allocation(npp_span seen[2], npp_image image, pxf_place place,
                               int64_t pixel_size, NppiSize own)
{
    int64_t step = image.step;
    int64_t ahead = (int64_t)((uintptr_t)image.data - place.low);
    int64_t behind = (int64_t)(place.high - (uintptr_t)image.data);
    bool fits_step = npp_length_of(seen[NPP_X]) * pixel_size <= llabs(step);
    if (!place.high || step < own.width * pixel_size) {
        seen[NPP_X] = fits_step ? seen[NPP_X] : seen_of(seen[NPP_X], (npp_span){0, own.width});
        return;
    }
    if (fits_step && seen[NPP_Y].begin * step + seen[NPP_X].begin * pixel_size >= -ahead &&
        (seen[NPP_Y].end - 1) * step + seen[NPP_X].end * pixel_size <= behind)
        return;
    int64_t row_end = npp_clamp(step - ahead % step, own.width * pixel_size, step);
    row_end = npp_clamp(behind - (own.height - 1) * step, own.width * pixel_size, row_end);
    int64_t row_start = -npp_clamp(ahead % step, 0, step - row_end);
    seen[NPP_X] = seen_of(seen[NPP_X], (npp_span){row_start / pixel_size, row_end / pixel_size});
    int64_t rows = (behind - seen[NPP_X].end * pixel_size) / step + 1;
    seen[NPP_Y] =
        seen_of(seen[NPP_Y], (npp_span){-(ahead / step), npp_clamp(rows, own.height, INT32_MAX)});
}

/* Leaves the real pixels of those that are wanted. */
static NppStatus keep_real(npp_span seen[2], npp_form form, const npp_filtering *f, pxf_place place)
{
    NppiSize own = f->roi;
    if (f->has_border) {
        NPP_TRY(check_image(f));
        npp_span across = {-f->offset.x, f->size.width - f->offset.x};
        npp_span down = {-f->offset.y, f->size.height - f->offset.y};
        seen[NPP_X] = seen_of(seen[NPP_X], across);
        seen[NPP_Y] = seen_of(seen[NPP_Y], down);
        own = (NppiSize){(int)npp_clamp(own.width, 0, across.end),
                         (int)npp_clamp(own.height, 0, down.end)};
    }
    if (own.width && own.height)
        keep_in_allocation(seen, f->src, place, npp_pixel_size(form), own);
    else
        seen[NPP_X] = seen[NPP_Y] = (npp_span){0, 0};
    return NPP_SUCCESS;
}

/* From the real pixels that are `seen`, to those on which the region's windows are `centered`. */
static void frame_window(npp_window *w, const npp_span seen[2], const npp_span centered[2])
{
    pxf_op *pad = NULL;
    int32_t corner[2];
    w->crops = false;
    for (int axis = 0; axis < 2; axis++) {
        int64_t added[] = {seen[axis].begin - centered[axis].begin,
                           centered[axis].end - seen[axis].end};
        for (int side = 0; side < 2; side++) {
            w->crops = w->crops || added[side] < 0;
            if (added[side] <= 0)
                continue;
            pad = pad ? pad : npp_add_filter(w, "pad");
            npp_give(pad, npp_side_name(axis, side), (double)added[side]);
        }
        corner[axis] = (int32_t)npp_clamp(-added[0], 0, INT32_MAX);
    }
    w->crop = (pxf_box){corner[NPP_X], corner[NPP_Y], npp_length_of(centered[NPP_X]),
                        npp_length_of(centered[NPP_Y])};
}

static NppStatus check_source(const npp_call *call, const npp_filtering *f, NppiSize size,
                              NppiPoint before)
{
    /* Only a Border twin's region may be wider than its source. */
    pxf_batch region = npp_batch(call->src, f->src, f->has_border ? (NppiSize){1, 1} : f->roi);
    NPP_TRY(npp_check(&region, "the source"));
    if (size.width <= 0 || size.height <= 0)
        return npp_refuse(NPP_OUT_OFF_RANGE_ERROR, "the mask is %dx%d; its sides must be positive",
                          size.width, size.height);
    if (llabs(before.x) > PXF_MAX_SIDE || llabs(before.y) > PXF_MAX_SIDE)
        return npp_refuse(NPP_OUT_OFF_RANGE_ERROR, "the anchor is far outside the mask");
    if (f->roi.width < 0 || f->roi.height < 0)
        return npp_refuse(NPP_SIZE_ERROR, "the region is %dx%d; no side may be negative",
                          f->roi.width, f->roi.height);
    return NPP_SUCCESS;
}

NppStatus npp_open_window(npp_window *w, const npp_call *call, const npp_filtering *f,
                          NppiSize size, NppiPoint before)
{
    NPP_TRY(check_source(call, f, size, before));
    npp_span seen[2];
    npp_span centered[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t begin = -(axis == NPP_X ? before.x : before.y);
        int64_t end = begin + npp_side_of(f->roi, axis);
        int side = npp_side_of(size, axis);
        seen[axis] = (npp_span){begin, end + side - 1};
        centered[axis] = (npp_span){begin + side / 2, end + side / 2};
    }
    pxf_place place = npp_place_of(f->src.data);
    w->is_on_gpu = place.kind >= PXF_MEMORY_MANAGED;
    NPP_TRY(keep_real(seen, call->src, f, place));
    NPP_TRY(npp_take_part(&w->src, npp_with_alpha(call->src), f->src, seen, "the source"));
    npp_start_chain(&w->chain, call->src);
    frame_window(w, seen, centered);
    return NPP_SUCCESS;
}

pxf_op *npp_add_filter(npp_window *w, const char *name)
{
    pxf_op *op = npp_add(&w->chain, name);
    npp_give(op, "border", PXF_BORDER_REPLICATE);
    return op;
}

NppStatus npp_close_window(npp_window *w, const npp_call *call, const pxf_batch *dst)
{
    if (w->crops)
        npp_add_crop(&w->chain, w->crop);
    return npp_run(call, &w->src, dst, &w->chain);
}

static NppStatus finish(npp_window *w, const npp_call *call, const npp_filtering *f)
{
    pxf_batch dst = npp_batch(call->dst, f->dst, f->roi);
    return npp_close_window(w, call, &dst);
}

static NppStatus open_square(npp_window *w, const npp_call *call, const npp_filtering *f, int side)
{
    return npp_open_window(w, call, f, (NppiSize){side, side}, (NppiPoint){side / 2, side / 2});
}

static pxf_op *add_sized(npp_window *w, const char *name, NppiSize size)
{
    pxf_op *op = npp_add_filter(w, name);
    npp_give(op, "width", size.width);
    npp_give(op, "height", size.height);
    return op;
}

int npp_side_of_mask(NppiMaskSize mask)
{
    if (mask == NPP_MASK_SIZE_3_X_3 || mask == NPP_MASK_SIZE_5_X_5)
        return mask == NPP_MASK_SIZE_3_X_3 ? 3 : 5;
    bool is_large = mask >= NPP_MASK_SIZE_7_X_7 && mask <= NPP_MASK_SIZE_15_X_15 && mask % 100 == 0;
    return is_large ? (int)mask / 50 - 1 : 0;
}

/* Rounding. NPP's filters cut the fraction off. */

static bool is_integer(npp_form form)
{
    return form.dtype <= PXF_I16;
}

/* For results that floats may leave up to `margin` short of a whole number that they should be. */
static void truncate_with(npp_window *w, npp_form form, double margin)
{
    if (form.dtype == PXF_I16) {
        npp_give(npp_add(&w->chain, "brightness"), "alpha", 1 + 0x1p-22);
        npp_add_cast(&w->chain, form.dtype, NPP_RND_ZERO);
    } else if (is_integer(form)) {
        npp_give(npp_add(&w->chain, "brightness"), "beta", margin - 0.5);
    }
}

/* Kernels and masks. The GPU reads one that lies there, so that nothing waits for the stream. */

static NppStatus run_with_table(npp_window *w, const npp_call *call, const npp_filtering *f,
                                pxf_op *op, const void *table, pxf_element element, NppiSize size)
{
    int64_t count = (int64_t)size.width * size.height;
    if (!table)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "the kernel is null");
    if (count > INT32_MAX)
        return npp_refuse(NPP_MASK_SIZE_ERROR, "the kernel is %dx%d, which is too large",
                          size.width, size.height);
    size_t bytes = (size_t)count * (element == PXF_ELEMENT_U8 ? 1 : 4);
    npp_put(op, "kernel", pxf_array(PXF_VALUE_LIST, table, element, (int32_t)count));
    if (w->is_on_gpu)
        return finish(w, call, f);
    if (pxf_place_of(table).kind < PXF_MEMORY_MANAGED) {
        NPP_TRY(npp_check_bytes(table, bytes, "the kernel"));
        return finish(w, call, f);
    }
    void *copy = malloc(bytes);
    if (!copy)
        return npp_refuse(NPP_NO_MEMORY_ERROR, "out of memory");
    pxf_set(op, "kernel", pxf_array(PXF_VALUE_LIST, copy, element, (int32_t)count));
    NppStatus status = npp_fetch(call, copy, table, bytes, "the kernel");
    status = status == NPP_SUCCESS ? finish(w, call, f) : status;
    free(copy);
    return status;
}

static NppStatus convolve(const npp_call *call, const npp_filtering *f, const void *kernel,
                          pxf_element element, NppiSize size, NppiPoint anchor, int divisor)
{
    NppiPoint before = {(int)npp_clamp(size.width - 1LL - anchor.x, INT_MIN, INT_MAX),
                        (int)npp_clamp(size.height - 1LL - anchor.y, INT_MIN, INT_MAX)};
    npp_window w;
    NPP_TRY(npp_open_window(&w, call, f, size, before));
    pxf_op *op = add_sized(&w, "convolve", size);
    if (size.width % 2 == 0 || size.height % 2 == 0) { /* so that it is `size / 2` once mirrored */
        npp_put(op, "anchor_x", pxf_all((size.width - 1) >> 1));
        npp_put(op, "anchor_y", pxf_all((size.height - 1) >> 1));
    }
    npp_give(op, "divisor", divisor);
    if (call->dst.dtype != call->src.dtype)
        npp_give(op, "result_dtype", call->dst.dtype);
    if (is_integer(call->dst))
        npp_add_cast(&w.chain, call->dst.dtype, NPP_RND_ZERO);
    return run_with_table(&w, call, f, op, kernel, element, size);
}

NppStatus npp_convolve_whole(const npp_call *call, const npp_filtering *f, const Npp32s *kernel,
                             NppiSize size, NppiPoint anchor, Npp32s divisor)
{
    if (divisor == 0)
        return npp_refuse(NPP_DIVISOR_ERROR, "the divisor is 0");
    return convolve(call, f, kernel, PXF_ELEMENT_I32, size, anchor, divisor);
}

NppStatus npp_convolve(const npp_call *call, const npp_filtering *f, const Npp32f *kernel,
                       NppiSize size, NppiPoint anchor)
{
    /* For these, NPP replicates the region's own edges. */
    if (!f->has_border && call->src.dtype == PXF_F32 && call->src.samples_per_pixel == 1 &&
        size.width == size.height && (size.width == 3 || size.width == 5) && f->roi.width > 0 &&
        f->roi.height > 0)
        return convolve(
            call,
            &(npp_filtering){f->src, f->dst, f->roi, true, f->roi, {0, 0}, NPP_BORDER_REPLICATE},
            kernel, PXF_ELEMENT_F32, size, anchor, 1);
    return convolve(call, f, kernel, PXF_ELEMENT_F32, size, anchor, 1);
}

NppStatus npp_morphology(const npp_call *call, const npp_filtering *f, const char *name,
                         const Npp8u *mask, NppiSize size, NppiPoint anchor)
{
    npp_window w;
    NPP_TRY(npp_open_window(&w, call, f, size, anchor));
    return run_with_table(&w, call, f, add_sized(&w, name, size), mask, PXF_ELEMENT_U8, size);
}

/* Fixed filters. */

NppStatus npp_box(const npp_call *call, const npp_filtering *f, NppiSize size, NppiPoint anchor)
{
    npp_window w;
    NPP_TRY(npp_open_window(&w, call, f, size, anchor));
    add_sized(&w, "box_blur", size);
    truncate_with(&w, call->dst, 0.5 / size.width / size.height);
    return finish(&w, call, f);
}

NppStatus npp_gauss(const npp_call *call, const npp_filtering *f, NppiMaskSize mask)
{
    int side = npp_side_of_mask(mask);
    if (!side)
        return npp_refuse(NPP_MASK_SIZE_ERROR, "the mask's size is %d; it must be a square one",
                          mask);
    npp_window w;
    NPP_TRY(open_square(&w, call, f, side));
    pxf_op *op = npp_add_filter(&w, "gaussian_blur");
    npp_give(op, "size", side);
    npp_give(op, "sigma", 0.4 + 0.2 * side);
    truncate_with(&w, call->dst, call->dst.dtype == PXF_U8 ? 1e-3 : 0.01);
    return finish(&w, call, f);
}

NppStatus npp_median(const npp_call *call, const npp_filtering *f, NppiSize size, NppiPoint anchor,
                     const void *buffer)
{
    (void)buffer;
    npp_window w;
    NPP_TRY(npp_open_window(&w, call, f, size, anchor));
    add_sized(&w, "median_blur", size);
    if (size.width % 2 == 0 || size.height % 2 == 0)
        truncate_with(&w, call->dst, 0.25);
    return finish(&w, call, f);
}

NppStatus npp_median_buffer_size(NppiSize roi, NppiSize size, NppiBorderType border, Npp32u *bytes)
{
    if (!bytes)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "nBufferSize is null");
    if (roi.width < 0 || roi.height < 0 || size.width < 0 || size.height < 0)
        return npp_refuse(NPP_SIZE_ERROR, "a side of the region or of the mask is negative");
    *bytes = 0;
    return check_border(border);
}

/* NPP adds 3 to the sum before it divides by 8. */
NppStatus npp_sharpen(const npp_call *call, const npp_filtering *f)
{
    const float kernel[] = {-1, -1, -1, -1, 16, -1, -1, -1, -1};
    bool is_signed = call->dst.dtype == PXF_I16;
    npp_window w;
    NPP_TRY(open_square(&w, call, f, 3));
    pxf_op *op = npp_add_filter(&w, "convolve");
    npp_put(op, "kernel", pxf_list(kernel, 9));
    npp_give(op, "divisor", 8);
    if (is_signed) /* so that the sum is not clamped before that */
        npp_give(op, "result_dtype", PXF_F32);
    if (is_integer(call->dst))
        npp_give(npp_add(&w.chain, "brightness"), "beta", is_signed ? 3 / 8.0 : -1 / 16.0);
    if (is_signed)
        npp_add_cast(&w.chain, call->dst.dtype, NPP_RND_ZERO);
    return finish(&w, call, f);
}

NppStatus npp_sobel(const npp_call *call, const npp_filtering *f, const char *direction,
                    NppiMaskSize mask)
{
    int side = npp_side_of_mask(mask);
    if (side != 3 && side != 5)
        return npp_refuse(NPP_MASK_SIZE_ERROR, "the mask's size is %d; it must be 3_X_3 or 5_X_5",
                          mask);
    npp_window w;
    NPP_TRY(open_square(&w, call, f, side));
    pxf_op *op = npp_add_filter(&w, "sobel");
    npp_give(op, "size", side);
    npp_choose(op, "direction", direction);
    npp_give(op, "result_dtype", call->dst.dtype);
    return finish(&w, call, f);
}

NppStatus npp_demosaic(const npp_call *call, npp_image src, NppiSize size, NppiRect roi,
                       npp_image dst, NppiBayerGridPosition grid, NppiInterpolationMode mode)
{
    static const int reds[] = {3, 0, 2, 1}; /* x + 2 y, in the order of the engine's patterns */
    if (size.width <= 0 || size.height <= 0 || roi.width <= 0 || roi.height <= 0)
        return npp_refuse(NPP_SIZE_ERROR,
                          "the sides of the source and of its region must be positive");
    if (roi.x < 0 || roi.y < 0 || roi.width > size.width - roi.x ||
        roi.height > size.height - roi.y)
        return npp_refuse(NPP_OUT_OFF_RANGE_ERROR, "the region leaves the %dx%d source", size.width,
                          size.height);
    if (mode != NPPI_INTER_UNDEFINED || (unsigned)grid > NPPI_BAYER_GRBG)
        return npp_refuse(NPP_BAD_ARGUMENT_ERROR,
                          "the interpolation must be 0, and the grid an NppiBayerGridPosition");
    npp_span part[] = {npp_span_of(roi, NPP_X), npp_span_of(roi, NPP_Y)};
    pxf_batch region;
    NPP_TRY(npp_take_part(&region, call->src, src, part, "the source"));
    npp_filtering f = {{region.first.planes[0].data, src.step},
                       dst,
                       {roi.width, roi.height},
                       true,
                       size,
                       {roi.x, roi.y},
                       NPP_BORDER_REPLICATE};
    npp_window w;
    NPP_TRY(open_square(&w, call, &f, 5));
    pxf_op *op = npp_add(&w.chain, "demosaic");
    npp_give(op, "pattern", reds[grid] ^ (w.crop.x % 2 + 2 * (w.crop.y % 2)));
    npp_choose(op, "method", "directed");
    truncate_with(&w, call->dst, 0.125);
    return finish(&w, call, &f);
}
