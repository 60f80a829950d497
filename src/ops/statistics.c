/* Measurements, which end a chain. */
#include "ops/op.h"
#include "plan/measures.h"

enum {
    PER_CHANNEL,
    HISTOGRAM_BINS,
    HISTOGRAM_LOW,
    HISTOGRAM_HIGH
};

#define PER_CHANNEL_PARAM \
    PXF_BOOL("per_channel", 0, true, "Give a result for each channel; otherwise one for all.")

static const pxf_param_info statistic_params[] = {PER_CHANNEL_PARAM};

static pxf_measure statistic(const pxf_argument *args, pxf_measure_kind kind, pxf_dtype result)
{
    return (pxf_measure){.rule = {.kind = kind, .together = !pxf_int(&args[PER_CHANNEL], 0)},
                         .result_dtype = result,
                         .bins = 1};
}

static pxf_status lower_sum(pxf_builder *b, const pxf_argument *args)
{
    pxf_dtype result = pxf_is_integer(b->dtype) ? PXF_I64 : PXF_F64;
    return pxf_build_last_measure(b, statistic(args, PXF_MEASURE_SUM, result));
}

static pxf_status lower_min(pxf_builder *b, const pxf_argument *args)
{
    return pxf_build_last_measure(b, statistic(args, PXF_MEASURE_MIN, b->dtype));
}

static pxf_status lower_max(pxf_builder *b, const pxf_argument *args)
{
    return pxf_build_last_measure(b, statistic(args, PXF_MEASURE_MAX, b->dtype));
}

static pxf_status lower_mean(pxf_builder *b, const pxf_argument *args)
{
    return pxf_build_last_measure(b, statistic(args, PXF_MEASURE_MEAN, PXF_F64));
}

static pxf_status lower_std(pxf_builder *b, const pxf_argument *args)
{
    return pxf_build_last_measure(b, statistic(args, PXF_MEASURE_STD, PXF_F64));
}

static const pxf_param_info histogram_params[] = {
    PER_CHANNEL_PARAM,
    PXF_INT("bins", 0, 1, 65536, PXF_LEVELS, "How many bins there are, all of one width."),
    PXF_FLOATS("low", 0, 1, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "Where the first bin starts; by default an integer type's least value, or 0."),
    PXF_FLOATS(
        "high", 0, 1, -FLT_MAX, FLT_MAX, PXF_UNSET,
        "Where the last bin ends; by default one past an integer type's largest value, or 1."),
};

static double number_or(const pxf_argument *arg, double otherwise)
{
    return pxf_given(arg) ? pxf_number(arg, 0, 0) : otherwise;
}

static pxf_status lower_histogram(pxf_builder *b, const pxf_argument *args)
{
    bool whole = pxf_is_integer(b->dtype);
    pxf_measure m = statistic(args, PXF_MEASURE_HISTOGRAM, PXF_I64);
    m.bins = pxf_int(&args[HISTOGRAM_BINS], 0);
    m.low = number_or(&args[HISTOGRAM_LOW], pxf_lowest(b->dtype));
    m.high = number_or(&args[HISTOGRAM_HIGH], (double)pxf_white(b->dtype) + whole);
    if (!(m.high - m.low >= FLT_MIN))
        return pxf_refuse("low is %g and high is %g; high must be the greater", m.low, m.high);
    /* Rounded up, so that a sample on an edge falls in the bin that starts there. */
    m.density = m.bins / (m.high - m.low) * (1 + 0x1p-50);
    if (whole)
        m.high = ceil(m.high) - 1;
    return pxf_build_last_measure(b, m);
}

#define MEASUREMENT(name, params, summary, formula) \
    PXF_OP(#name, params, PXF_OP_ANY_SIZE, lower_##name, summary, formula " It ends a chain.")

const pxf_op_def pxf_statistics_ops[] = {
    MEASUREMENT(sum, statistic_params, "Adds up each image.",
                "A 1x1 image of the sums of the samples: exact and i64 for an integer type, "
                "otherwise f64."),
    MEASUREMENT(min, statistic_params, "Finds each image's least sample.",
                "A 1x1 image of the least samples, in the image's type; NaN if any sample is."),
    MEASUREMENT(max, statistic_params, "Finds each image's greatest sample.",
                "A 1x1 image of the greatest samples, in the image's type; NaN if any sample is."),
    MEASUREMENT(mean, statistic_params, "Averages each image.",
                "A 1x1 image of `sum / samples`, in the image's own units, of type f64."),
    MEASUREMENT(std, statistic_params, "Gives each image's standard deviation.",
                "A 1x1 image of `sqrt(sum((in - mean)^2) / samples)`, in the image's own units, of "
                "type f64. In a float type, a channel's deviation counts as 0 if it is under 2^-22 "
                "of its mean."),
    MEASUREMENT(
        histogram, histogram_params, "Counts each image's samples in bins.",
        "An image of `bins` x 1 counts, of type i64. A sample from `low` up to `high` counts "
        "in bin `floor((in - low) * bins / (high - low))`. In a float type `high` itself "
        "counts in the last bin. Other samples, and NaN, count nowhere."),
    {.lower = NULL},
};
