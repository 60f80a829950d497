/* Operations on each sample's value. */
#include "ops/op.h"

#define ANYWHERE (PXF_PARAM_EACH | PXF_PARAM_DEVICE)

enum {
    BRIGHTNESS_ALPHA,
    BRIGHTNESS_BETA
};

static const pxf_param_info brightness_params[] = {
    PXF_PER_CHANNEL("alpha", ANYWHERE, 1, "The gain."),
    PXF_PER_CHANNEL("beta", ANYWHERE, 0, "The offset, in the image's own units."),
};

static pxf_status lower_brightness(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_operand_from(b, &args[BRIGHTNESS_ALPHA], &stage.a));
    PXF_TRY(pxf_operand_from(b, &args[BRIGHTNESS_BETA], &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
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
    PXF_PER_CHANNEL("alpha", ANYWHERE, 0.5, "The weight of the first image."),
};

static pxf_status check_fits(const pxf_builder *b, const pxf_pixels *other)
{
    if (pxf_is_subsampled(other->layout))
        return pxf_refuse("other is %s; convert it to RGB first", pxf_layout_names[other->layout]);
    if (other->count != 1 && other->count != b->plan.count)
        return pxf_refuse("other has %d images for %d outputs; it needs as many, or one for all",
                          other->count, b->plan.count);
    if (other->color != b->color && other->color != PXF_COLOR_ANY && b->color != PXF_COLOR_ANY)
        return pxf_refuse("other is %s, but the image is %s", pxf_color_names[other->color],
                          pxf_color_names[b->color]);
    for (int32_t i = 0;
         i < pxf_max(pxf_build_distinct(b), other->surface.is_list ? other->count : 1); i++) {
        const pxf_view *view = pxf_pixels_view(other, i);
        pxf_shape shape = pxf_build_shape(b, i);
        if (view->width != shape.width || view->height != shape.height ||
            other->channels != shape.channels)
            return pxf_refuse("other is %dx%d with %d channel(s), but image %d is %dx%d with %d",
                              view->width, view->height, other->channels, i, shape.width,
                              shape.height, shape.channels);
    }
    return PXF_OK;
}

static pxf_status lower_blend(pxf_builder *b, const pxf_argument *args)
{
    const pxf_value *images = args[BLEND_OTHER].value;
    if (images->kind != PXF_VALUE_IMAGES)
        return pxf_refuse("other is only the name '%s'; it must be a batch of images",
                          images->as.word);
    pxf_pixels *other;
    PXF_TAKE(b->arena, other, 1);
    PXF_TRY(pxf_read_batch(b->arena, images->as.images, "other", other));
    PXF_TRY(check_fits(b, other));
    other->next = b->source->next;
    b->source->next = other;

    pxf_stage stage = {.form.kind = PXF_STAGE_BLEND};
    PXF_TRY(pxf_build_second(b, other, &stage.second));
    PXF_TRY(pxf_operand_from(b, &args[BLEND_ALPHA], &stage.a));
    PXF_TRY(pxf_build_constant(b, (double)pxf_white(b->dtype) / pxf_white(other->surface.dtype),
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
