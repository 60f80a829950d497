/* Operations that fade with the distance from a point. */
#include "ops/effect.h"

#define CENTER                                                                     \
    PXF_FLOATS(                                                                    \
        "center", PXF_PARAM_EACH, 2, -PXF_MAX_SIDE, 2.0 * PXF_MAX_SIDE, PXF_UNSET, \
        "Its x and y, where the first pixel's centre is 0, 0. By default, the image's middle.")

/* For a weight of exp(-fall r^2). */
static void radial_numbers(const pxf_builder *b, const pxf_argument *center, int32_t image,
                           double fall, float *a)
{
    for (int axis = 0; axis < 2; axis++)
        a[PXF_RADIAL_X + axis] =
            (float)pxf_number_or(center, image, axis, (pxf_build_size(b, image, axis) - 1) / 2.0);
    a[PXF_RADIAL_FALL] = (float)(-fall * M_LOG2E);
}

enum {
    VIGNETTE_STRENGTH,
    VIGNETTE_CENTER
};

static const pxf_param_info vignette_params[] = {
    PXF_NUMBER("strength", 0, 1e6, 1, "The corners are left with `exp(-strength)` of their light."),
    CENTER,
};

static void vignette_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image,
                             float *a)
{
    double radius = hypot(pxf_build_size(b, image, PXF_X), pxf_build_size(b, image, PXF_Y)) / 2;
    double strength = pxf_number(&args[VIGNETTE_STRENGTH], image, 0);
    radial_numbers(b, &args[VIGNETTE_CENTER], image, strength / (radius * radius), a);
}

static pxf_status lower_vignette(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_VIGNETTE, PXF_RADIAL_NUMBERS, vignette_numbers, args,
                             &stage));
    return pxf_finish_effect(b, stage, PXF_ALL_BUT_ALPHA);
}

enum {
    BLEND_OTHER,
    BLEND_SIGMA,
    BLEND_CENTER
};

static const pxf_param_info blend_params[] = {
    PXF_IMAGES("other", "What shows far from the centre: images as `blend` takes them."),
    PXF_NUMBER("sigma", 1e-6, 1e12, PXF_UNSET,
               "The width of the first image's part, in pixels. By default, a quarter of the "
               "shorter side."),
    CENTER,
};

static void blend_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    double sigma = pxf_number_or(&args[BLEND_SIGMA], image, 0, pxf_shorter_side(b, image) / 4);
    radial_numbers(b, &args[BLEND_CENTER], image, 0.5 / (sigma * sigma), a);
}

static pxf_status lower_radial_blend(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_RADIAL_BLEND, PXF_RADIAL_NUMBERS, blend_numbers, args,
                             &stage));
    PXF_TRY(pxf_second_from(b, &args[BLEND_OTHER], &stage));
    PXF_TRY(pxf_build_constant(b, (double)pxf_white(b->dtype) / pxf_white(stage.second.dtype),
                               &stage.b));
    return pxf_finish_effect(b, stage, PXF_ALL_CHANNELS);
}

const pxf_op_def pxf_radial_ops[] = {
    PXF_OP("vignette", vignette_params, 0, lower_vignette, "Darkens the image towards its corners.",
           "`out = in * exp(-strength * r^2 / R^2)`, where `r` is the distance from `center` and "
           "`R` is half of the image's diagonal." PXF_KEEPS_ALPHA),
    PXF_OP("radial_blend", blend_params, 0, lower_radial_blend,
           "Fades from each image at its centre to a second one around it.",
           "`out = other + (in - other) * exp(-r^2 / (2 sigma^2))`, where `r` is the distance from "
           "`center`, and `other` is scaled to the image's type as by `convert`."),
    {.lower = NULL},
};
