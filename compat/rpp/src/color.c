/* Operations on each pixel's colour, and on two images. */
#include "call.h"

RppStatus rppt_brightness(IMAGES, Rpp32f *alphaTensor, Rpp32f *betaTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS);
    STEP("brightness", {"alpha", GIVEN(alphaTensor)}, {"beta", LEVELS(betaTensor)});
    return END;
}

RppStatus rppt_gamma_correction(IMAGES, Rpp32f *gammaTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS);
    double *gamma = READ(gammaTensor, 1);
    FOR_IMAGES (i) /* RPP's range starts at 0 */
        gamma[i] = gamma[i] >= 0 ? fmax(gamma[i], 0.001) : gamma[i];
    STEP("gamma", {"gamma", EACH(gamma, 1)});
    return END;
}

RppStatus rppt_exposure(IMAGES, Rpp32f *exposureFactorTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS);
    STEP("exposure", {"stops", GIVEN(exposureFactorTensor)});
    return END;
}

RppStatus rppt_contrast(IMAGES, Rpp32f *contrastFactorTensor, Rpp32f *contrastCenterTensor, ROIS,
                        HANDLE)
{
    BEGIN(ON_LEVELS);
    STEP("contrast", {"factor", GIVEN(contrastFactorTensor)},
         {"center", LEVELS(contrastCenterTensor)});
    return END;
}

static void turn_hue(rpp_call *c, const Rpp32f *hueTensor)
{
    double *degrees = READ(hueTensor, 1);
    FOR_IMAGES (i)
        degrees[i] = trunc(degrees[i]);
    STEP("hue", {"angle", EACH(degrees, 1)});
}

RppStatus rppt_hue(IMAGES, Rpp32f *hueTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS | NEEDS_COLOR);
    turn_hue(c, hueTensor);
    return END;
}

RppStatus rppt_saturation(IMAGES, Rpp32f *saturationTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS | NEEDS_COLOR);
    STEP("saturation", {"factor", GIVEN(saturationTensor)}, {"method", pxf_word("hsv")});
    return END;
}

RppStatus rppt_color_twist(IMAGES, Rpp32f *brightnessTensor, Rpp32f *contrastTensor,
                           Rpp32f *hueTensor, Rpp32f *saturationTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS | NEEDS_COLOR);
    turn_hue(c, hueTensor);
    STEP("saturation", {"factor", GIVEN(saturationTensor)}, {"method", pxf_word("hsv")});
    STEP("brightness", {"alpha", GIVEN(brightnessTensor)}, {"beta", LEVELS(contrastTensor)});
    return END;
}

/* Turns and scales the chroma of YIQ. */
static double jitter_factor(int row, int column, double degrees, double saturation)
{
    static const double luma[3] = {0.299, 0.587, 0.114};
    static const double quarter_turn[3][3] = {
        {0.168, 0.330, -0.497}, {-0.328, 0.035, 0.292}, {1.250, -1.050, -0.203}};
    double angle = degrees * (M_PI / 180);
    return luma[column] + saturation * (cos(angle) * ((row == column) - luma[column]) +
                                        sin(angle) * quarter_turn[row][column]);
}

RppStatus rppt_color_jitter(IMAGES, Rpp32f *brightnessTensor, Rpp32f *contrastTensor,
                            Rpp32f *hueTensor, Rpp32f *saturationTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS | NEEDS_COLOR);
    const double *brightness = READ(brightnessTensor, 1);
    const double *contrast = READ(contrastTensor, 1);
    const double *hue = READ(hueTensor, 1);
    const double *saturation = READ(saturationTensor, 1);
    double *matrices = NUMBERS(12);
    double *next = matrices;
    FOR_IMAGES (i)
        for (int k = 0; k < 12; k++)
            *next++ = k % 4 == 3
                          ? brightness[i] * c->white
                          : (contrast[i] + 1) * jitter_factor(k / 4, k % 4, hue[i], saturation[i]);
    STEP("color_matrix", {"matrix", EACH(matrices, 12)});
    return END;
}

RppStatus rppt_color_cast(IMAGES, RpptRGB *rgbTensor, Rpp32f *alphaTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS | NEEDS_COLOR);
    const double *rgb = READ(rgbTensor, 3);
    double *bgr = NUMBERS(3); /* RPP gives field B to the first channel */
    FOR_IMAGES (i)
        for (int k = 0; k < 3; k++)
            bgr[3 * i + k] = rgb[3 * i + 2 - k] * LEVEL;
    STEP("color_cast", {"tint", EACH(bgr, 3)}, {"amount", SCALED(alphaTensor, -1, 1)});
    return END;
}

RppStatus rppt_color_temperature(IMAGES, Rpp32s *adjustmentValueTensor, ROIS, HANDLE)
{
    BEGIN(CLAMPS_FLOATS | NEEDS_COLOR);
    STEP("color_temperature", {"shift", LEVELS(adjustmentValueTensor)});
    return END;
}

RppStatus rppt_lut(IMAGES, RppPtr_t lutPtr, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8 | MAY_WIDEN);
    REQUIRE(c->white != 1, RPP_ERROR_NOT_IMPLEMENTED, "the source must be U8 or I8");
    double *table = c->count ? pxf_rpp_read(c, lutPtr, dstDescPtr->dataType, 256, "lutPtr") : NULL;
    for (int k = 0; table && c->is_shifted && k < 256; k++)
        table[k] += 128;
    STEP("lookup", {"table", pxf_list(table, 256)}, {"result_dtype", pxf_all(c->target.dtype)});
    return END;
}

RppStatus rppt_histogram_equalize(IMAGES, ROIS, HANDLE)
{
    BEGIN(NEEDS_U8);
    STEP("equalize", {"method", pxf_word("opencv")}, {"luma", pxf_all(true)});
    return END;
}

RppStatus rppt_posterize(IMAGES, Rpp8u *posterizeLevelBits, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8);
    STEP("convert", {"dtype", pxf_all(PXF_U8)});
    STEP("posterize", {"bits", GIVEN(posterizeLevelBits)});
    return END;
}

RppStatus rppt_solarize(IMAGES, Rpp32f *thresholdTensor, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8);
    double *threshold = READ(thresholdTensor, 1);
    FOR_IMAGES (i)
        threshold[i] = c->white == 1 ? threshold[i] : round(255 * threshold[i]);
    STEP("solarize", {"threshold", EACH(threshold, 1)});
    return END;
}

RppStatus rppt_threshold(IMAGES, Rpp32f *minTensor, Rpp32f *maxTensor, ROIS, HANDLE)
{
    static const int32_t to_all_channels[3] = {0};
    BEGIN(SHIFTS_I8);
    double shift = c->is_shifted ? 128 : 0; /* the bounds are in the type's own units */
    STEP("in_range", {"low", pxf_rpp_each(c, READ(minTensor, c->channels), c->channels, 1, shift)},
         {"high", pxf_rpp_each(c, READ(maxTensor, c->channels), c->channels, 1, shift)});
    STEP("permute_channels", {"order", pxf_list(to_all_channels, c->channels)});
    return END;
}

RppStatus rppt_copy(IMAGES, HANDLE)
{
    BEGIN_WHOLE(PLAIN);
    return END;
}

RppStatus rppt_channel_permute(IMAGES, Rpp32u *permutationTensor, HANDLE)
{
    BEGIN_WHOLE(NEEDS_COLOR);
    STEP("permute_channels", {"order", LISTS(permutationTensor, 3)});
    return END;
}

RppStatus rppt_color_to_greyscale(IMAGES, RpptSubpixelLayout srcSubpixelLayout, HANDLE)
{
    BEGIN_WHOLE(NEEDS_COLOR | MAKES_GRAY);
    REQUIRE((unsigned)srcSubpixelLayout <= BGRtype, RPP_ERROR_INVALID_ARGUMENTS,
            "srcSubpixelLayout is neither RGBtype nor BGRtype");
    STEP("convert_color", {"from", pxf_word(srcSubpixelLayout == RGBtype ? "rgb" : "bgr")},
         {"to", pxf_word("gray")});
    return END;
}

RppStatus rppt_blend(IMAGE_PAIRS, Rpp32f *alphaTensor, ROIS, HANDLE)
{
    BEGIN_PAIR(CLAMPS_FLOATS, srcPtr1, srcPtr2);
    STEP("blend", other, {"alpha", GIVEN(alphaTensor)});
    return END;
}

RppStatus rppt_phase(IMAGE_PAIRS, ROIS, HANDLE)
{
    BEGIN_PAIR(ON_LEVELS, srcPtr2, srcPtr1); /* atan2 takes y first */
    STEP("phase", other, {"span", pxf_all(90)});
    return END;
}

/* Those that are a native operation of the same name, with no parameters. */
#define OF_TWO_IMAGES(name, traits)                  \
    RppStatus rppt_##name(IMAGE_PAIRS, ROIS, HANDLE) \
    {                                                \
        BEGIN_PAIR(traits, srcPtr1, srcPtr2);        \
        STEP(#name, other);                          \
        return END;                                  \
    }

OF_TWO_IMAGES(magnitude, ON_LEVELS)
OF_TWO_IMAGES(bitwise_and, NEEDS_U8)
OF_TWO_IMAGES(bitwise_or, NEEDS_U8)
OF_TWO_IMAGES(bitwise_xor, NEEDS_U8)

RppStatus rppt_bitwise_not(IMAGES, ROIS, HANDLE)
{
    BEGIN(NEEDS_U8);
    pxf_rpp_step(c, "bitwise_not", NULL, 0);
    return END;
}
