/* Operations that follow from an image's own levels. */
#include "ops/op.h"
#include "plan/measures.h"

static int32_t color_channels(const pxf_builder *b)
{
    return b->channels - pxf_color_has_alpha(b->color);
}

/* Rows of factors for red, green and blue, and an offset. */
static pxf_status mix_colors(pxf_builder *b, int32_t rows, const double (*matrix)[4],
                             bool to_colors)
{
    bool blue_first = b->color == PXF_COLOR_BGR || b->color == PXF_COLOR_BGRA;
    pxf_stage stage = {.form = {.kind = PXF_STAGE_MATRIX, .rows = (uint8_t)rows}};
    float *values;
    PXF_TRY(pxf_build_operand(b, 4 * rows, false, &stage.a, &values));
    for (int32_t row = 0; row < rows; row++)
        for (int k = 0; k < 4; k++)
            *values++ = (float)matrix[blue_first && to_colors ? 2 - row : row]
                                     [blue_first && !to_colors && k < 3 ? 2 - k : k];
    return pxf_build_stage(b, stage, PXF_ALL_CHANNELS);
}

static pxf_status keep_first_channel(pxf_builder *b)
{
    pxf_stage stage = {.form = {.kind = PXF_STAGE_SWIZZLE, .rows = 1}};
    PXF_TRY(pxf_build_constant(b, 0, &stage.a));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    b->channels = 1;
    b->color = PXF_COLOR_GRAY;
    return PXF_OK;
}

static pxf_status add_to_first_channel(pxf_builder *b, pxf_stage stage)
{
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    pxf_side *side = pxf_build_side(b);
    side->stages[side->stage_count - 1].form.rows = 1;
    return PXF_OK;
}

static pxf_status add_affine(pxf_builder *b, pxf_operand gain, pxf_operand offset, pxf_reach reach)
{
    return pxf_build_stage(b, (pxf_stage){.form.kind = PXF_STAGE_AFFINE, .a = gain, .b = offset},
                           reach);
}

/* The probe's samples are, or round to, the 256 levels. */
static pxf_status count_levels(pxf_builder *b, pxf_builder *probe, bool as_opencv,
                               pxf_stage *lookup)
{
    pxf_measure measure = {.rule = {.kind = PXF_MEASURE_EQUALIZE, .as_opencv = as_opencv},
                           .channels = color_channels(probe),
                           .bins = PXF_LEVELS,
                           .high = PXF_LEVELS,
                           .density = 1};
    probe->dtype = PXF_U8;
    PXF_TRY(pxf_build_measure(b, probe, &measure));
    *lookup = (pxf_stage){.form.kind = PXF_STAGE_LOOKUP, .tables = measure.results};
    return PXF_OK;
}

static pxf_status equalize_channels(pxf_builder *b, pxf_builder *probe, bool as_opencv)
{
    pxf_stage lookup;
    PXF_TRY(pxf_build_levels(probe, PXF_ALL_CHANNELS));
    PXF_TRY(count_levels(b, probe, as_opencv, &lookup));
    PXF_TRY(pxf_build_levels(b, PXF_ALL_BUT_ALPHA));
    PXF_TRY(pxf_build_stage(b, lookup, PXF_ALL_BUT_ALPHA));
    if (b->dtype == PXF_U8) {
        b->exact = b->exact || !pxf_color_has_alpha(b->color);
        return PXF_OK;
    }
    PXF_TRY(pxf_build_scale(b, pxf_white(b->dtype) / 255.0, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static pxf_status equalize_luma(pxf_builder *b, pxf_builder *probe, bool as_opencv)
{
    /* The luma of bytes is in thousandths, so half of one settles its ties. */
    double level = pxf_white(b->dtype) / 255.0;
    const double apart[3][4] = {{0.299 / level, 0.587 / level, 0.114 / level, 0.0005},
                                {1 - 0.299, -0.587, -0.114, 0},
                                {-0.299, -0.587, 1 - 0.114, 0}};
    const double back[3][4] = {
        {level, 1, 0, 0}, {level, -0.299 / 0.587, -0.114 / 0.587, 0}, {level, 0, 1, 0}};
    pxf_stage lookup;
    PXF_TRY(mix_colors(probe, 1, apart, false));
    PXF_TRY(keep_first_channel(probe));
    PXF_TRY(count_levels(b, probe, as_opencv, &lookup));
    PXF_TRY(mix_colors(b, 3, apart, false));
    PXF_TRY(
        add_to_first_channel(b, (pxf_stage){.form = {.kind = PXF_STAGE_CLAMP, .dtype = PXF_U8}}));
    PXF_TRY(
        add_to_first_channel(b, (pxf_stage){.form = {.kind = PXF_STAGE_ROUND, .dtype = PXF_U8}}));
    PXF_TRY(add_to_first_channel(b, lookup));
    PXF_TRY(mix_colors(b, 3, back, true));
    return pxf_build_settle(b);
}

static const pxf_param_info equalize_params[] = {
    PXF_BOOL("luma", 0, false, "Equalise the brightness alone, which keeps the colours."),
    PXF_CHOICE("method", 0, PXF_WORDS("pillow", "opencv"), 0,
               "Whose formula. Pillow's is torchvision's too."),
};

static pxf_status lower_equalize(pxf_builder *b, const pxf_argument *args)
{
    bool luma = pxf_int(args, 0) && color_channels(b) != 1;
    if (luma && color_channels(b) != 3)
        return pxf_refuse("luma needs a grey or an RGB image, but this one has %d channels; "
                          "declare its color if one of them is alpha",
                          b->channels);
    pxf_builder probe;
    PXF_TRY(pxf_build_probe(b, &probe));
    return (luma ? equalize_luma : equalize_channels)(b, &probe, pxf_int(&args[1], 0));
}

/*
 * Samples with a fraction are measured as they are, since that is how the pass goes on with them.
 */
static pxf_status probe_unrounded(pxf_builder *b, pxf_builder *probe)
{
    PXF_TRY(pxf_build_probe(b, probe));
    probe->dtype = b->exact ? b->dtype : PXF_F32;
    return PXF_OK;
}

/* As torchvision has it, which rounds integers down. Its weights are in ten-thousandths. */
static pxf_status make_gray(pxf_builder *probe, pxf_dtype dtype)
{
    const double gray[1][4] = {{0.2989, 0.587, 0.114, pxf_is_integer(dtype) ? 0.00005 - 0.5 : 0}};
    PXF_TRY(mix_colors(probe, 1, gray, false));
    PXF_TRY(keep_first_channel(probe));
    probe->dtype = pxf_is_integer(dtype) ? dtype : PXF_F32;
    probe->exact = !pxf_is_integer(dtype);
    return pxf_build_round(probe);
}

enum {
    CONTRAST_FACTOR,
    CONTRAST_CENTER
};

static const pxf_param_info contrast_params[] = {
    PXF_FLOATS("factor", PXF_PARAM_REQUIRED | PXF_PARAM_EACH | PXF_PARAM_DEVICE, 1, -FLT_MAX,
               FLT_MAX, PXF_UNSET, "0 gives a flat image, 1 the same image, 2 twice the contrast."),
    PXF_PER_CHANNEL("center", PXF_PARAM_EACH, PXF_UNSET,
                    "The level that stays, in the image's own units; by default its mean grey."),
};

static pxf_status contrast_about_mean(pxf_builder *b, pxf_operand factor)
{
    pxf_builder probe;
    PXF_TRY(probe_unrounded(b, &probe));
    if (color_channels(b) == 3)
        PXF_TRY(make_gray(&probe, b->dtype));
    pxf_measure mean = {.rule = {.kind = PXF_MEASURE_CONTRAST, .together = true},
                        .channels = color_channels(&probe)};
    probe.pass->measure_factor = factor;
    PXF_TRY(pxf_build_measure(b, &probe, &mean));
    return add_affine(b, factor, pxf_measured(&mean, PXF_OFFSET), PXF_ALL_BUT_ALPHA);
}

static pxf_status contrast_about(pxf_builder *b, pxf_operand factor, const pxf_argument *center)
{
    pxf_operand offset;
    float *offsets;
    PXF_TRY(pxf_build_operand(b, center->length, center->each || factor.stride, &offset, &offsets));
    for (int32_t i = 0; i < pxf_values_in(b, &offset); i++) {
        double gain = factor.on_device ? 2 : pxf_operand_at(&factor, i, 0);
        for (int32_t c = 0; c < center->length; c++)
            *offsets++ = (float)((1 - gain) * pxf_number(center, i, c));
    }
    if (factor.on_device) { /* take the centre away, and add it again after the gain */
        pxf_operand one;
        PXF_TRY(pxf_build_constant(b, 1, &one));
        PXF_TRY(add_affine(b, one, offset, PXF_ALL_BUT_ALPHA));
        PXF_TRY(pxf_operand_from(b, center, &offset));
    }
    return add_affine(b, factor, offset, PXF_ALL_BUT_ALPHA);
}

static pxf_status lower_contrast(pxf_builder *b, const pxf_argument *args)
{
    pxf_operand factor;
    PXF_TRY(pxf_operand_from(b, &args[CONTRAST_FACTOR], &factor));
    PXF_TRY(pxf_given(&args[CONTRAST_CENTER]) ? contrast_about(b, factor, &args[CONTRAST_CENTER])
                                              : contrast_about_mean(b, factor));
    return pxf_build_settle(b);
}

/* Beyond bytes, an offset that has been multiplied by a large gain would lose too many digits. */
static pxf_status apply_measured(pxf_builder *b, const pxf_measure *measure, pxf_reach reach)
{
    pxf_operand gain = pxf_measured(measure, PXF_GAIN);
    if (measure->rule.dtype == PXF_U8)
        return add_affine(b, gain, pxf_measured(measure, PXF_OFFSET), reach);
    pxf_operand one;
    pxf_operand zero;
    PXF_TRY(pxf_build_constant(b, 1, &one));
    PXF_TRY(pxf_build_constant(b, 0, &zero));
    PXF_TRY(add_affine(b, one, pxf_measured(measure, PXF_SHIFT), reach));
    return add_affine(b, gain, zero, reach);
}

static const pxf_param_info per_channel_params[] = {
    PXF_BOOL("per_channel", 0, true, "Measure each channel by itself; otherwise all together."),
};

static pxf_status lower_autocontrast(pxf_builder *b, const pxf_argument *args)
{
    pxf_builder probe;
    PXF_TRY(probe_unrounded(b, &probe));
    pxf_measure range = {.rule = {.kind = PXF_MEASURE_STRETCH, .together = !pxf_int(args, 0)},
                         .channels = color_channels(b),
                         .white = pxf_white(b->dtype)};
    PXF_TRY(pxf_build_measure(b, &probe, &range));
    PXF_TRY(apply_measured(b, &range, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static pxf_status lower_standardize(pxf_builder *b, const pxf_argument *args)
{
    pxf_builder probe;
    PXF_TRY(probe_unrounded(b, &probe));
    pxf_measure moments = {.rule = {.kind = PXF_MEASURE_STANDARDIZE, .together = !pxf_int(args, 0)},
                           .channels = b->channels};
    PXF_TRY(pxf_build_measure(b, &probe, &moments));
    PXF_TRY(apply_measured(b, &moments, PXF_ALL_CHANNELS));
    b->dtype = PXF_F32;
    return pxf_build_settle(b);
}

const pxf_op_def pxf_levels_ops[] = {
    PXF_OP("contrast", contrast_params, PXF_OP_ANY_SIZE, lower_contrast,
           "Moves the levels away from their mean, or towards it.",
           "`out = center + factor * (in - center)`. Without a `center`, an image of three colours "
           "takes the mean of `0.2989 R + 0.587 G + 0.114 B`, which in an integer type is rounded "
           "down at each pixel, as in torchvision's `adjust_contrast`; any other takes the mean of "
           "its samples. A declared alpha channel is left as it is."),
    PXF_OP("autocontrast", per_channel_params, PXF_OP_ANY_SIZE, lower_autocontrast,
           "Stretches each channel from black to white, as torchvision does.",
           "`out = white * (in - min) / (max - min)`, or `in` where `max` equals `min`. "
           "A declared alpha channel is left as it is."),
    PXF_OP("equalize", equalize_params, PXF_OP_ANY_SIZE, lower_equalize,
           "Equalises each channel's histogram, as Pillow or OpenCV does.",
           "Samples are rounded to 256 levels from black to white. With `step = (pixels - count of "
           "the highest level present) // 255`, level `v` becomes `min((count of the levels below "
           "v + step // 2) // step, 255)`, or stays if `step` is 0. For `opencv`, as in "
           "`equalizeHist`, it becomes `round(255 (count of the levels up to v - m) / (pixels - "
           "m))`, where `m` is the count of the lowest level present, or stays in a flat image. "
           "With `luma`, this is done to "
           "`Y = 0.299 R + 0.587 G + 0.114 B`, rounded half up, and each colour changes by as much "
           "as `Y` does. A declared alpha channel is left as it is."),
    PXF_OP("standardize", per_channel_params, PXF_OP_ANY_SIZE, lower_standardize,
           "Gives each image a mean of 0 and a deviation of 1.",
           "`out = (in - mean) / std`, of type f32, with the image's own `mean` and `std` as those "
           "operations give them. Where `std` is 0, `out = in - mean`."),
    {.lower = NULL},
};
