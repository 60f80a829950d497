#include "data_exchange.h"

#include <math.h>

NppStatus npp_copy(const npp_call *call, npp_image src, npp_image dst, NppiSize size)
{
    NPP_CHAIN(nothing);
    return npp_map(call, src, dst, size, nothing);
}

static npp_call on_one_channel(const npp_call *call)
{
    npp_call narrow = *call;
    narrow.src.channels = narrow.dst.channels = 1;
    return narrow;
}

NppStatus npp_copy_channel(const npp_call *call, npp_image src, npp_image dst, NppiSize size)
{
    npp_call narrow = on_one_channel(call);
    return npp_copy(&narrow, src, dst, size);
}

/* Arguments must be finite, so infinity is made as 1 / 0, and NaN as 0 / 0. */
static void multiply_by_any(npp_chain *chain, float *values, float *divisors, int count)
{
    bool are_finite = true;
    for (int c = 0; c < count; c++) {
        divisors[c] = isfinite(values[c]) ? 1 : 0;
        are_finite = are_finite && isfinite(values[c]);
        if (!isfinite(values[c]))
            values[c] = isnan(values[c]) ? 0 : copysignf(1, values[c]);
    }
    pxf_op *op = npp_add(chain, are_finite ? "multiply" : "divide");
    npp_put(op, "value", npp_list(are_finite ? values : divisors, count));
    if (!are_finite)
        npp_put(op, "scale", npp_list(values, count));
}

/* The chain ignores its input, so a kernel never reads it. */
NppStatus npp_set(const npp_call *call, const void *values, npp_image dst, NppiSize size)
{
    const int32_t all_filled[] = {-1, -1, -1, -1};
    float numbers[4] = {0};
    float divisors[4] = {0};
    NPP_TRY(npp_read_values(call->dst, values, numbers));
    int channels = call->dst.channels;
    bool is_plain = channels == 1 && isfinite(numbers[0]);
    NPP_CHAIN(chain);
    npp_add_permutation(chain, all_filled, channels, is_plain ? numbers[0] : 1);
    if (!is_plain)
        multiply_by_any(chain, numbers, divisors, channels);
    return npp_map(call, dst, dst, size, chain);
}

NppStatus npp_set_channel(const npp_call *call, const void *value, npp_image dst, NppiSize size)
{
    npp_call narrow = on_one_channel(call);
    return npp_set(&narrow, value, dst, size);
}

/* What does not fit in the destination is cut off. A null `fill` replicates the edges. */
static NppStatus add_border(const npp_call *call, npp_image src, NppiSize src_size, npp_image dst,
                            NppiSize dst_size, NppiPoint corner, const float *fill)
{
    pxf_batch from = npp_batch(call->src, src, src_size);
    pxf_batch to = npp_batch(call->dst, dst, dst_size);
    double right = (double)dst_size.width - corner.x - src_size.width;
    double bottom = (double)dst_size.height - corner.y - src_size.height;
    NPP_CHAIN(chain);
    pxf_op *pad = npp_add(chain, "pad");
    npp_put(pad, fill ? "fill" : "border",
            fill ? npp_list(fill, call->dst.channels) : pxf_all(PXF_BORDER_REPLICATE));
    npp_give(pad, "left", fmax(corner.x, 0));
    npp_give(pad, "top", fmax(corner.y, 0));
    npp_give(pad, "right", fmax(right, 0));
    npp_give(pad, "bottom", fmax(bottom, 0));
    if (corner.x < 0 || corner.y < 0 || right < 0 || bottom < 0) {
        pxf_op *crop = npp_add(chain, "crop");
        npp_give(npp_give(crop, "x", -fmin(corner.x, 0)), "y", -fmin(corner.y, 0));
        npp_give(npp_give(crop, "width", dst_size.width), "height", dst_size.height);
    }
    return npp_run(call, &from, &to, chain);
}

NppStatus npp_constant_border(const npp_call *call, npp_image src, NppiSize src_size, npp_image dst,
                              NppiSize dst_size, NppiPoint corner, const void *values)
{
    float fill[4];
    NPP_TRY(npp_read_values(call->dst, values, fill));
    return add_border(call, src, src_size, dst, dst_size, corner, fill);
}

NppStatus npp_replicate_border(const npp_call *call, npp_image src, NppiSize src_size,
                               npp_image dst, NppiSize dst_size, NppiPoint corner)
{
    return add_border(call, src, src_size, dst, dst_size, corner, NULL);
}

/* Writes `count` channels of the destination, from the channel `first` on. */
static NppStatus swap_some(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                           const int32_t *order, int first, int count, float fill)
{
    npp_call part = *call;
    part.dst.channels = (uint8_t)count;
    if (dst.data)
        dst.data = (const char *)dst.data + (size_t)first * pxf_dtype_size(call->dst.dtype);
    NPP_CHAIN(chain);
    npp_add_permutation(chain, order + first, count, fill);
    return npp_map(&part, src, dst, size, chain);
}

NppStatus npp_swap_channels(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                            const int *order, const void *value)
{
    if (!order)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "aDstOrder is null");
    float fill = 0;
    if (value)
        NPP_TRY(npp_read_values((npp_form){call->dst.dtype, 1, 1}, value, &fill));
    int32_t sources[4];
    for (int c = 0; c < call->dst.channels; c++) {
        if (order[c] < 0 || (!value && order[c] >= call->src.channels))
            return npp_refuse(NPP_BAD_ARGUMENT_ERROR,
                              "aDstOrder[%d] is %d, but the source has "
                              "%d channels",
                              c, order[c], call->src.channels);
        sources[c] = value && order[c] == 3 ? -1 : order[c];
    }
    for (int first = 0, end = 0; first < call->dst.channels; first = ++end) {
        while (end < call->dst.channels && order[end] <= 3)
            end++;
        if (end > first)
            NPP_TRY(swap_some(call, src, dst, size, sources, first, end - first, fill));
    }
    return NPP_SUCCESS;
}

NppStatus npp_transpose(const npp_call *call, npp_image src, npp_image dst, NppiSize size)
{
    pxf_batch from = npp_batch(call->src, src, size);
    pxf_batch to = npp_batch(call->dst, dst, (NppiSize){size.height, size.width});
    NPP_CHAIN(chain);
    npp_add(chain, "transpose");
    return npp_run(call, &from, &to, chain);
}

NppStatus npp_mirror(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                     NppiAxis axis)
{
    if ((unsigned)axis > NPP_BOTH_AXIS)
        return npp_refuse(NPP_MIRROR_FLIP_ERROR, "flip is %d, which is no NppiAxis", axis);
    NPP_CHAIN(chain);
    pxf_op *flip = npp_give(npp_add(chain, "flip"), "horizontal", axis != NPP_HORIZONTAL_AXIS);
    npp_give(flip, "vertical", axis != NPP_VERTICAL_AXIS);
    pxf_batch from = npp_batch(call->src, src, size);
    pxf_batch to = npp_batch(call->dst, dst, size);
    return npp_run_with(call, &from, &to, chain, src.data == dst.data ? PXF_RUN_COPY_SOURCE : 0);
}

/* In floats, so that nothing is clamped or rounded before the end. */
static NppStatus convert_through(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                                 double gain, double offset, NppRoundMode rounding)
{
    NPP_CHAIN(chain);
    if (gain != 1 || offset != 0) {
        npp_add_cast(chain, PXF_F32, NPP_RND_NEAR);
        npp_add_affine(chain, pxf_all(gain), offset);
    }
    npp_add_cast(chain, call->dst.dtype, rounding);
    return npp_map(call, src, dst, size, chain);
}

NppStatus npp_convert(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                      NppRoundMode rounding, int scale_factor)
{
    if ((unsigned)rounding > NPP_RND_ZERO)
        return npp_refuse(NPP_ROUND_MODE_NOT_SUPPORTED_ERROR,
                          "eRoundMode is %d, which is no NppRoundMode", rounding);
    return convert_through(call, src, dst, size, npp_scale_of(scale_factor), 0, rounding);
}

NppStatus npp_scale(const npp_call *call, npp_image src, npp_image dst, NppiSize size, float low,
                    float high)
{
    if ((call->src.dtype == PXF_F32 || call->dst.dtype == PXF_F32) && !(high > low))
        return npp_refuse(NPP_SCALE_RANGE_ERROR,
                          "nMin is %g and nMax is %g; nMax must be the "
                          "greater",
                          low, high);
    const double ranges[][2] = {[PXF_U8] = {0, UINT8_MAX},
                                [PXF_U16] = {0, UINT16_MAX},
                                [PXF_I16] = {INT16_MIN, INT16_MAX},
                                [PXF_F32] = {low, high}};
    const double *from = ranges[call->src.dtype];
    const double *to = ranges[call->dst.dtype];
    double gain = (to[1] - to[0]) / (from[1] - from[0]);
    return convert_through(call, src, dst, size, gain, to[0] - gain * from[0], NPP_RND_ZERO);
}
