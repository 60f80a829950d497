/* Reductions. A grey image has one result; a colour one has three, and one for all channels. */
#include "call.h"

#define BEGIN_REDUCTION BEGIN_WITH(REQUEST(NO_TARGET, srcPtr, NULL, NULL, roiTensorPtrSrc, roiType))

static int32_t per_image(const rpp_call *c)
{
    return c->channels == 1 ? 1 : 4;
}

static rpp_loan lend_results(rpp_call *c, void *array, Rpp32u length, pxf_dtype dtype)
{
    size_t needed = (size_t)per_image(c) * c->count;
    REQUIRE(length >= needed, RPP_ERROR_INSUFFICIENT_DST_BUFFER_LENGTH,
            "the array for the results has a length of %u; it needs %zu", length, needed);
    return pxf_rpp_lend(c, 0, array, needed * pxf_dtype_size(dtype), "the array for the results");
}

static void measure(rpp_call *c, const char *name, char *results, pxf_dtype dtype)
{
    int64_t size = (int64_t)pxf_dtype_size(dtype);
    pxf_batch src = pxf_rpp_regions(c, &c->source, c->regions);
    for (int32_t first = 0; c->count && first < per_image(c); first += 3) {
        pxf_batch dst = pxf_tensor(results + first * size, c->count, 1, 1, first ? 1 : c->channels,
                                   dtype, PXF_HWC);
        dst.image_stride = per_image(c) * size;
        STEP(name, {"per_channel", pxf_all(first == 0)});
        pxf_rpp_run(c, src, dst);
    }
}

static RppStatus reduce(rpp_call *c, const char *name, void *array, Rpp32u length, pxf_dtype dtype)
{
    rpp_loan results = lend_results(c, array, length, dtype);
    measure(c, name, results.data, dtype);
    pxf_rpp_give_back(c, &results);
    return pxf_rpp_close(c);
}

RppStatus rppt_tensor_sum(SOURCE, RppPtr_t tensorSumArr, Rpp32u tensorSumArrLength, ROIS, HANDLE)
{
    BEGIN_REDUCTION;
    return reduce(c, "sum", tensorSumArr, tensorSumArrLength, c->white == 1 ? PXF_F32 : PXF_I64);
}

RppStatus rppt_tensor_min(SOURCE, RppPtr_t minArr, Rpp32u minArrLength, ROIS, HANDLE)
{
    BEGIN_REDUCTION;
    return reduce(c, "min", minArr, minArrLength, c->source.dtype);
}

RppStatus rppt_tensor_max(SOURCE, RppPtr_t maxArr, Rpp32u maxArrLength, ROIS, HANDLE)
{
    BEGIN_REDUCTION;
    return reduce(c, "max", maxArr, maxArrLength, c->source.dtype);
}

RppStatus rppt_tensor_mean(SOURCE, RppPtr_t tensorMeanArr, Rpp32u tensorMeanArrLength, ROIS, HANDLE)
{
    BEGIN_REDUCTION;
    return reduce(c, "mean", tensorMeanArr, tensorMeanArrLength, PXF_F32);
}

/* The deviation about the caller's mean is the hypotenuse of the true one and that mean's error. */
RppStatus rppt_tensor_stddev(SOURCE, RppPtr_t tensorStddevArr, Rpp32u tensorStddevArrLength,
                             Rpp32f *meanTensor, ROIS, HANDLE)
{
    BEGIN_REDUCTION;
    /* The means are likely to come from rppt_tensor_mean, which may still be queued. */
    if (c->count && pxf_place_of(meanTensor).kind == PXF_MEMORY_PINNED)
        pxf_rpp_check(c, pxf_synchronize(c->ctx, c->options.stream));
    pxf_value given = LISTS(meanTensor, per_image(c));
    rpp_loan results = lend_results(c, tensorStddevArr, tensorStddevArrLength, PXF_F32);
    char *means = pxf_rpp_scratch(c, 1, results.size);
    measure(c, "mean", means, PXF_F32);
    measure(c, "std", results.data, PXF_F32);
    pxf_batch deviations = pxf_tensor(results.data, c->count, 1, 1, per_image(c), PXF_F32, PXF_HWC);
    STEP("subtract", {"value", given});
    STEP("magnitude", {"other", pxf_images(&deviations)});
    STEP("multiply", {"value", pxf_all(1 / LEVEL)});
    pxf_rpp_run(c, pxf_tensor(means, c->count, 1, 1, per_image(c), PXF_F32, PXF_HWC), deviations);
    pxf_rpp_give_back(c, &results);
    return pxf_rpp_close(c);
}
