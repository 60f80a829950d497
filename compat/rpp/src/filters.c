/* Filters. All of them repeat the ROI's edge, and see nothing beyond it. */
#include "call.h"

#define REPLICATED ((pxf_arg){"border", pxf_all(PXF_BORDER_REPLICATE)})

static void check_border(rpp_call *c, RpptImageBorderType border)
{
    REQUIRE(border == REPLICATE, RPP_ERROR_NOT_IMPLEMENTED, "borderType must be REPLICATE");
}

static pxf_arg odd_size(rpp_call *c, Rpp32u size, Rpp32u most)
{
    REQUIRE(size % 2 && size >= 3 && size <= most, RPP_ERROR_INVALID_ARGUMENTS,
            "kernelSize is %u; it must be an odd number from 3 to %u", size, most);
    return (pxf_arg){"size", pxf_all(size)};
}

RppStatus rppt_box_filter(IMAGES, Rpp32u kernelSize, RpptImageBorderType borderType, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    check_border(c, borderType);
    STEP("box_blur", {"size", pxf_all(kernelSize)}, REPLICATED);
    return END;
}

RppStatus rppt_gaussian_filter(IMAGES, Rpp32f *stdDevTensor, Rpp32u kernelSize,
                               RpptImageBorderType borderType, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    check_border(c, borderType);
    STEP("gaussian_blur", odd_size(c, kernelSize, 9), {"sigma", GIVEN(stdDevTensor)}, REPLICATED);
    return END;
}

RppStatus rppt_median_filter(IMAGES, Rpp32u kernelSize, RpptImageBorderType borderType, ROIS,
                             HANDLE)
{
    BEGIN(PLAIN);
    check_border(c, borderType);
    STEP("median_blur", odd_size(c, kernelSize, 9), REPLICATED);
    return END;
}

#define MORPHOLOGY(name)                                                                        \
    RppStatus rppt_##name(IMAGES, Rpp32u kernelSize, ROIS, HANDLE)                              \
    {                                                                                           \
        BEGIN(PLAIN);                                                                           \
        STEP(#name, odd_size(c, kernelSize, 9), REPLICATED);                                    \
        return END;                                                                             \
    }                                                                                           \
    RppStatus rppt_##name##_host(IMAGES, Rpp32u kernelSize, ROIS, rppHandle_t rppHandle)        \
    {                                                                                           \
        return rppt_##name(srcPtr, srcDescPtr, dstPtr, dstDescPtr, kernelSize, roiTensorPtrSrc, \
                           roiType, rppHandle, RPP_HOST_BACKEND);                               \
    }

MORPHOLOGY(erode)
MORPHOLOGY(dilate)

static int emboss_weight(int x, int y)
{
    return x != y ? -(x + y) : x > 0 ? -1 - x : 1 - x;
}

RppStatus rppt_emboss(IMAGES, Rpp32f *strength, Rpp32u kernelSize, RpptImageBorderType borderType,
                      ROIS, HANDLE)
{
    BEGIN(ON_LEVELS);
    check_border(c, borderType);
    (void)odd_size(c, kernelSize, 9);
    int size = c->count ? (int)kernelSize : 1;
    const double *strengths = READ(strength, 1);
    double *kernels = NUMBERS(size * size);
    double *next = kernels;
    FOR_IMAGES (i)
        for (int k = 0; k < size * size; k++)
            *next++ =
                fmin(strengths[i], 2) * emboss_weight(k % size - size / 2, k / size - size / 2);
    STEP("convolve", {"kernel", EACH(kernels, size * size)}, {"correlate", pxf_all(true)},
         REPLICATED);
    return END;
}

static void take_slope(rpp_call *c, const char *direction, pxf_arg size)
{
    STEP("convert_color", {"to", pxf_word("gray")});
    STEP("sobel", size, {"direction", pxf_word(direction)}, REPLICATED);
    pxf_rpp_clamp_floats(c);
}

/* RPP rounds the grey image and clamps each slope, also on the way to their magnitude. */
RppStatus rppt_sobel_filter(IMAGES, Rpp32u sobelType, Rpp32u kernelSize, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8 | MAKES_GRAY);
    REQUIRE(sobelType <= 2, RPP_ERROR_INVALID_ARGUMENTS, "sobelType is %u; it must be 0, 1 or 2",
            sobelType);
    pxf_arg size = odd_size(c, kernelSize, 7);
    c->options.flags = c->white == 1 ? 0 : PXF_RUN_STRICT;
    take_slope(c, sobelType == 0 ? "x" : "y", size);
    if (sobelType != 2)
        return END;
    pxf_batch down = pxf_rpp_scratch_images(c, &c->target);
    pxf_rpp_run(c, pxf_rpp_regions(c, &c->source, c->regions), down);
    take_slope(c, "x", size);
    STEP("magnitude", {"other", pxf_images(&down)});
    pxf_rpp_clamp_floats(c);
    return END;
}

RppStatus rppt_jpeg_compression_distortion(IMAGES, Rpp32s *qualityTensor, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8);
    STEP("jpeg_distortion", {"quality", GIVEN(qualityTensor)}, {"chroma", pxf_word("nearest")});
    return END;
}
