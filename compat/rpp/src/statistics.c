/* Reductions. A grey image has one result; a colour one has three, and one for all channels. */
#include "call.h"

#define BEGIN_REDUCTION BEGIN_WITH(REQUEST(NO_TARGET, srcPtr, NULL, NULL, roiTensorPtrSrc, roiType))

/* The caller's array, and where the steps reach it. */
typedef struct results {
    void *callers;
    char *lent;
    pxf_dtype dtype;
    size_t per_image, size;
} results;

static results lend_results(rpp_call *c, void *array, Rpp32u length, pxf_dtype dtype)
{
    results r = {array, .dtype = dtype, .per_image = c->channels == 1 ? 1 : 4};
    size_t needed = r.per_image * c->count;
    REQUIRE(length >= needed, RPP_ERROR_INSUFFICIENT_DST_BUFFER_LENGTH,
            "the array for the results has a length of %u; it needs %zu", length, needed);
    r.size = needed * pxf_dtype_size(dtype);
    r.lent = pxf_rpp_lend(c, 0, array, r.size, "the array for the results");
    return r;
}

/* Runs the steps so far and the measurement, for each channel or for all. */
static void measure(rpp_call *c, const results *r, const char *name, bool per_channel)
{
    if (!c->count || (!per_channel && c->channels == 1))
        return;
    size_t size = pxf_dtype_size(r->dtype);
    pxf_batch dst = pxf_tensor(r->lent + (per_channel ? 0 : 3 * size), c->count, 1, 1,
                               per_channel ? c->channels : 1, r->dtype, PXF_HWC);
    dst.image_stride = (int64_t)(r->per_image * size);
    STEP(name, {"per_channel", pxf_all(per_channel)});
    pxf_rpp_run(c, pxf_rpp_regions(c, &c->source, c->regions), dst);
}

static RppStatus deliver(rpp_call *c, const results *r)
{
    pxf_rpp_take_back(c, r->callers, r->lent, r->size);
    return pxf_rpp_close(c);
}

static RppStatus reduce(rpp_call *c, const char *name, void *array, Rpp32u length, pxf_dtype dtype)
{
    results r = lend_results(c, array, length, dtype);
    measure(c, &r, name, true);
    measure(c, &r, name, false);
    return deliver(c, &r);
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

static void measure_variance(rpp_call *c, const results *r, const double *means, bool per_channel)
{
    if (!c->count || (!per_channel && c->channels == 1))
        return;
    pxf_value centers = pxf_each_list(means + (per_channel ? 0 : 3), per_channel ? c->channels : 1);
    centers.stride = (int32_t)(r->per_image * sizeof *means);
    STEP("convert", {"dtype", pxf_all(PXF_F32)}, {"scale", pxf_all(false)});
    STEP("abs_diff", {"value", centers});
    STEP("gamma", {"gamma", pxf_all(2)});
    measure(c, r, "mean", per_channel);
}

RppStatus rppt_tensor_stddev(SOURCE, RppPtr_t tensorStddevArr, Rpp32u tensorStddevArrLength,
                             Rpp32f *meanTensor, ROIS, HANDLE)
{
    BEGIN_REDUCTION;
    /* The means are likely to come from rppt_tensor_mean, which may still be queued. */
    if (c->count && pxf_place_of(meanTensor).kind == PXF_MEMORY_PINNED)
        pxf_rpp_check(c, pxf_synchronize(c->ctx, c->options.stream));
    results r = lend_results(c, tensorStddevArr, tensorStddevArrLength, PXF_F32);
    const double *means = READ(meanTensor, r.per_image);
    measure_variance(c, &r, means, true);
    measure_variance(c, &r, means, false);
    pxf_batch variances =
        pxf_tensor(r.lent, c->count, (int32_t)r.per_image, 1, 1, PXF_F32, PXF_HWC);
    STEP("gamma", {"gamma", pxf_all(0.5)}, {"gain", pxf_all(1 / LEVEL)});
    pxf_rpp_run(c, variances, variances);
    return deliver(c, &r);
}
