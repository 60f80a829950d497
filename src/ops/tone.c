/* Operations on each sample's value. */
#include "ops/op.h"

enum {
    BRIGHTNESS_ALPHA,
    BRIGHTNESS_BETA
};

static const pxf_param_info brightness_params[] = {
    PXF_PER_CHANNEL("alpha", PXF_ANYWHERE, 1, "The gain."),
    PXF_PER_CHANNEL("beta", PXF_ANYWHERE, 0, "The offset, in the image's own units."),
};

static pxf_status lower_brightness(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_operand_from(b, &args[BRIGHTNESS_ALPHA], &stage.a));
    PXF_TRY(pxf_operand_from(b, &args[BRIGHTNESS_BETA], &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

pxf_status pxf_lower_whole_affine(pxf_builder *b, double gain, double offset)
{
    bool stays_exact = b->exact && pxf_is_integer(b->dtype);
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_build_constant(b, gain, &stage.a));
    PXF_TRY(pxf_build_constant(b, offset, &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    PXF_TRY(pxf_build_settle(b));
    b->exact |= stays_exact;
    return PXF_OK;
}

enum {
    NORMALIZE_MEAN,
    NORMALIZE_STD
};

static const pxf_param_info normalize_params[] = {
    PXF_PER_CHANNEL("mean", PXF_PARAM_EACH, 0, "The mean, as a fraction of white."),
    PXF_PER_CHANNEL("std", PXF_PARAM_EACH, 1, "The standard deviation, as a fraction of white."),
};

static pxf_status lower_normalize(pxf_builder *b, const pxf_argument *args)
{
    const pxf_argument *mean = &args[NORMALIZE_MEAN];
    const pxf_argument *std = &args[NORMALIZE_STD];
    int32_t length = pxf_max(mean->length, std->length);
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    float *gains;
    float *offsets;
    PXF_TRY(pxf_build_operand(b, length, mean->each || std->each, &stage.a, &gains));
    PXF_TRY(pxf_build_operand(b, length, mean->each || std->each, &stage.b, &offsets));
    for (int32_t i = 0; i < pxf_values_in(b, &stage.a); i++) {
        for (int32_t c = 0; c < length; c++) {
            double deviation = pxf_number(std, i, c);
            if (fabs(deviation) < FLT_MIN)
                return pxf_refuse("std is %g for channel %d of image %d; it must not be zero",
                                  deviation, c, i);
            *gains++ = (float)(1 / (deviation * pxf_white(b->dtype)));
            *offsets++ = (float)(-pxf_number(mean, i, c) / deviation);
        }
    }
    b->dtype = PXF_F32;
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    return pxf_build_settle(b);
}

enum {
    BLEND_OTHER,
    BLEND_ALPHA
};

static const pxf_param_info blend_params[] = {
    PXF_IMAGES("other", "The second images, or one for all: of any type and layout, and of the "
                        "first's size and channels."),
    PXF_PER_CHANNEL("alpha", PXF_ANYWHERE, 0.5, "The weight of the first image."),
};

static pxf_status lower_blend(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {.form.kind = PXF_STAGE_BLEND};
    PXF_TRY(pxf_second_from(b, &args[BLEND_OTHER], &stage));
    PXF_TRY(pxf_operand_from(b, &args[BLEND_ALPHA], &stage.a));
    PXF_TRY(pxf_build_constant(b, (double)pxf_white(b->dtype) / pxf_white(stage.second.dtype),
                               &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    return pxf_build_settle(b);
}

const pxf_op_def pxf_tone_ops[] = {
    PXF_OP("brightness", brightness_params, PXF_OP_ANY_SIZE, lower_brightness,
           "Applies a gain and an offset.",
           "`out = alpha * in + beta`. A declared alpha channel is left as it is."),
    PXF_OP("normalize", normalize_params, PXF_OP_ANY_SIZE, lower_normalize,
           "Gives the floats that a model expects.",
           "`out = (in / white - mean) / std`, of type f32. Without arguments it divides by white, "
           "which is 255 in u8."),
    PXF_OP("blend", blend_params, 0, lower_blend, "Mixes each image with a second one.",
           "`out = alpha * in + (1 - alpha) * other`, with `other` scaled to the image's type as "
           "by `convert`."),
    {.lower = NULL},
};
