/* Noise, weather and erasing. */
#include "call.h"

#include <stdatomic.h>
#include <time.h>

RppStatus rppt_salt_and_pepper_noise(IMAGES, Rpp32f *noiseProbabilityTensor,
                                     Rpp32f *saltProbabilityTensor, Rpp32f *saltValueTensor,
                                     Rpp32f *pepperValueTensor, Rpp32u seed, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8);
    double *salt = READ(saltValueTensor, 1);
    double *pepper = READ(pepperValueTensor, 1);
    FOR_IMAGES (i)
        REQUIRE(fabs(salt[i] - 0.5) <= 0.5 && fabs(pepper[i] - 0.5) <= 0.5,
                RPP_ERROR_INVALID_ARGUMENTS,
                "the salt and the pepper of image %d must be from 0 to 1", i);
    c->options.seed = seed;
    STEP("salt_and_pepper", {"amount", GIVEN(noiseProbabilityTensor)},
         {"salt_share", GIVEN(saltProbabilityTensor)},
         {"salt", pxf_rpp_each(c, salt, 1, c->white, 0)},
         {"pepper", pxf_rpp_each(c, pepper, 1, c->white, 0)});
    return END;
}

RppStatus rppt_shot_noise(IMAGES, Rpp32f *shotNoiseFactorTensor, Rpp32u seed, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS);
    const double *factor = READ(shotNoiseFactorTensor, 1);
    double *photons = NUMBERS(1);
    double *is_noisy = NUMBERS(1);
    FOR_IMAGES (i) {
        REQUIRE(factor[i] >= 0, RPP_ERROR_INVALID_ARGUMENTS,
                "the factor of image %d is %g; it must not be negative", i, factor[i]);
        is_noisy[i] = factor[i] > 1e-9;
        photons[i] = 255 / fmax(factor[i], 1e-9);
    }
    c->options.seed = seed;
    STEP("shot_noise", {"photons", EACH(photons, 1)}, {"probability", EACH(is_noisy, 1)});
    return END;
}

RppStatus rppt_gaussian_noise(IMAGES, Rpp32f *meanTensor, Rpp32f *stdDevTensor, Rpp32u seed, ROIS,
                              HANDLE)
{
    BEGIN(ON_LEVELS);
    c->options.seed = seed;
    STEP("gaussian_noise", {"mean", GIVEN(meanTensor)}, {"sigma", GIVEN(stdDevTensor)},
         {"kind", pxf_word("signal")});
    return END;
}

RppStatus rppt_jitter(IMAGES, Rpp32u *kernelSizeTensor, Rpp32u seed, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    c->options.seed = seed;
    STEP("jitter", {"size", GIVEN(kernelSizeTensor)});
    return END;
}

/* For the operations that differ on every call. */
static uint64_t fresh_seed(void)
{
    static atomic_uint calls;
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return ((uint64_t)calls++ << 40) + (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

RppStatus rppt_spatter(IMAGES, RpptRGB spatterColor, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8);
    double bgr[3] = {spatterColor.B * LEVEL, spatterColor.G * LEVEL, spatterColor.R * LEVEL};
    c->options.seed = fresh_seed();
    STEP("spatter",
         {"tint", c->channels == 3 ? pxf_list(bgr, 3) : pxf_all((bgr[0] + bgr[1] + bgr[2]) / 3)});
    return END;
}

/*
 * RPP blends with a black layer that has streaks of 200. So the image is darkened, and the streaks
 * are added: which is what mixing in very little of a very bright tint does.
 */
RppStatus rppt_rain(IMAGES, Rpp32f rainPercentage, Rpp32u rainWidth, Rpp32u rainHeight,
                    Rpp32f slantAngle, Rpp32f *alpha, ROIS, HANDLE)
{
    const double brighter = 4096;
    const double cover_at_full_density = 0.06;
    BEGIN(ON_LEVELS);
    REQUIRE(rainPercentage >= 0 && rainPercentage <= 100, RPP_ERROR_INVALID_ARGUMENTS,
            "rainPercentage is %g; it must be from 0 to 100", rainPercentage);
    double cover = 0.004 * rainPercentage * rainWidth * rainHeight;
    c->options.seed = fresh_seed();
    STEP("brightness", {"alpha", SCALED(alpha, -1, 1)});
    STEP("rain", {"density", pxf_all(fmin(cover / cover_at_full_density, 1))},
         {"width", pxf_all(fmax(rainWidth, 1))}, {"length", pxf_all(fmax(rainHeight, 1))},
         {"angle", pxf_all(slantAngle)}, {"opacity", SCALED(alpha, 1 / brighter, 0)},
         {"tint", pxf_all(200 * LEVEL * brighter)});
    return END;
}

RppStatus rppt_fog(IMAGES, Rpp32f *intensityFactor, Rpp32f *greyFactor, ROIS, HANDLE)
{
    const double least_density = 0.3; /* RPP adds the intensity to a mask, so 0 is foggy too */
    BEGIN(ON_LEVELS);
    c->options.seed = fresh_seed();
    STEP("saturation", {"factor", SCALED(greyFactor, -1, 1)});
    STEP("fog", {"density", SCALED(intensityFactor, 1, least_density)});
    return END;
}

RppStatus rppt_snow(IMAGES, Rpp32f *brightnessCoefficient, Rpp32f *snowThreshold, Rpp32s *darkMode,
                    ROIS, HANDLE)
{
    BEGIN(ON_LEVELS);
    STEP("snow_cover", {"gain", GIVEN(brightnessCoefficient)},
         {"threshold", SCALED(snowThreshold, 0.5, 1 / 3.0)}, {"lift_shadows", GIVEN(darkMode)});
    return END;
}

RppStatus rppt_vignette(IMAGES, Rpp32f *vignetteIntensityTensor, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8);
    double *strength = READ(vignetteIntensityTensor, 1);
    double *center = pxf_rpp_centers(c);
    FOR_IMAGES (i) { /* the native radius is half of the diagonal */
        double radius = fmax(fmax(center[2 * i], center[2 * i + 1]), 1);
        strength[i] *= 0.25 * pow(hypot(c->regions[i].width, c->regions[i].height) / 2 / radius, 2);
    }
    STEP("vignette", {"strength", EACH(strength, 1)}, {"center", EACH(center, 2)});
    return END;
}

RppStatus rppt_non_linear_blend(IMAGE_PAIRS, Rpp32f *stdDevTensor, ROIS, HANDLE)
{
    BEGIN_PAIR(PLAIN, srcPtr1, srcPtr2);
    double *sigma = READ(stdDevTensor, 1);
    FOR_IMAGES (i) {
        REQUIRE(sigma[i] != 0, RPP_ERROR_ZERO_DIVISION, "the deviation of image %d is 0", i);
        sigma[i] = fabs(sigma[i]);
    }
    STEP("radial_blend", other, {"sigma", EACH(sigma, 1)}, {"center", EACH(pxf_rpp_centers(c), 2)});
    return END;
}

RppStatus rppt_gridmask(IMAGES, Rpp32u tileWidth, Rpp32f gridRatio, Rpp32f gridAngle,
                        RpptUintVector2D translateVector, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    /*
     * RPP counts from the first pixel's centre, and a pixel on a hole's first edge is in the hole.
     * An upright grid has such pixels throughout, so its nudge must outlast the rounding of a wide
     * image.
     */
    double tie = gridAngle == 0 ? 0x1p-8 : 0x1p-14;
    double cosine = cos((double)gridAngle);
    double sine = sin((double)gridAngle);
    double offset[2] = {translateVector.x + (cosine - sine) / 2 - tie,
                        translateVector.y + (cosine + sine) / 2 - tie};
    STEP("gridmask", {"period", pxf_all(tileWidth)}, {"ratio", pxf_all(gridRatio)},
         {"angle", pxf_all(gridAngle * (180 / M_PI))}, {"offset", pxf_list(offset, 2)},
         {"fill", pxf_all(c->black)});
    return END;
}

RppStatus rppt_channel_dropout(IMAGES, Rpp8u *dropoutTensor, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    double *flags = READ(dropoutTensor, c->channels);
    for (int32_t k = 0; k < c->count * c->channels; k++)
        flags[k] = flags[k] == 0;
    STEP("channel_dropout", {"drop", EACH(flags, c->channels)}, {"fill", pxf_all(c->black)});
    return END;
}

/* Image i has counts[i] boxes, and those before it take `stride` each, or else counts[i] each. */
typedef struct erasure {
    const RpptRoiLtrb *boxes;
    const double *counts;
    double stride;
    bool has_colors;
    const void *colors;
} erasure;

static size_t first_box(const erasure *e, int32_t image)
{
    return (size_t)image * (size_t)(e->stride ? e->stride : e->counts[image]);
}

static double largest(const rpp_call *c, const double *numbers)
{
    double most = 0;
    FOR_IMAGES (i)
        most = fmax(most, numbers[i]);
    return most;
}

/* A copy in which every image has `room` entries of `length` numbers, the spare ones zeros. */
static double *gather(rpp_call *c, const erasure *e, int32_t room, const void *array,
                      RpptDataType type, int32_t length, const char *name)
{
    size_t entries = 0;
    FOR_IMAGES (i)
        if (e->counts[i] > 0 && first_box(e, i) + (size_t)e->counts[i] > entries)
            entries = first_box(e, i) + (size_t)e->counts[i];
    const double *given = pxf_rpp_read(c, array, type, entries * length, name);
    double *gathered = NUMBERS(room * length);
    FOR_IMAGES (i)
        for (size_t k = 0; k < (size_t)e->counts[i] * length; k++)
            gathered[(size_t)i * room * length + k] = given[first_box(e, i) * length + k];
    return gathered;
}

static RppStatus erase(rpp_call *c, erasure e)
{
    const int most_boxes = 1 << 20;
    double most = largest(c, e.counts);
    REQUIRE(most <= most_boxes, RPP_ERROR_INVALID_ARGUMENTS,
            "an image has %.0f boxes; it may have %d", most, most_boxes);
    if (!c->count || most == 0)
        return END;
    int32_t room = (int32_t)most;
    double *edges = gather(c, &e, room, e.boxes, I32, 4, "anchorBoxInfoTensor");
    FOR_IMAGES (i) /* they include their last pixels, and count from the image's corner */
        for (int32_t k = 0; k < 4 * e.counts[i]; k++)
            edges[(size_t)i * room * 4 + k] +=
                (k % 4 >= 2) - (k % 2 ? c->regions[i].y : c->regions[i].x);
    pxf_value fill = pxf_all(c->black);
    if (e.has_colors)
        fill = EACH(gather(c, &e, room, e.colors, c->request.src_desc->dataType, c->channels,
                           "colorsTensor"),
                    room * c->channels);
    STEP("erase", {"boxes", EACH(edges, room * 4)}, {"format", pxf_word("xyxy")}, {"fill", fill});
    return END;
}

RppStatus rppt_erase(IMAGES, RpptRoiLtrb *anchorBoxInfoTensor, RppPtr_t colorsTensor,
                     Rpp32u *numBoxesTensor, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    return erase(c, (erasure){anchorBoxInfoTensor, READ(numBoxesTensor, 1), 0, true, colorsTensor});
}

RppStatus rppt_cutout_dropout(IMAGES, RpptRoiLtrb *anchorBoxInfoTensor, RppPtr_t colorsTensor,
                              Rpp32u *numBoxesTensor, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    const double *counts = READ(numBoxesTensor, 1);
    return erase(c, (erasure){anchorBoxInfoTensor, counts, largest(c, counts), true, colorsTensor});
}

RppStatus rppt_coarse_dropout(IMAGES, RpptRoiLtrb *anchorBoxInfoTensor, Rpp32u *numBoxesTensor,
                              Rpp32u maxBoxesPerImage, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    const double *counts = READ(numBoxesTensor, 1);
    REQUIRE(largest(c, counts) <= maxBoxesPerImage, RPP_ERROR_INVALID_ARGUMENTS,
            "numBoxesTensor has a count above maxBoxesPerImage, which is %u", maxBoxesPerImage);
    return erase(c, (erasure){anchorBoxInfoTensor, counts, .stride = maxBoxesPerImage});
}

RppStatus rppt_grid_dropout(IMAGES, RpptRoiLtrb *anchorBoxInfoTensor, Rpp32u boxesInEachImage,
                            Rpp32u maxHoleW, Rpp32u maxHoleH, ROIS, HANDLE)
{
    (void)maxHoleW; /* these two only size RPP's launch */
    (void)maxHoleH;
    BEGIN(PLAIN);
    double *counts = NUMBERS(1);
    FOR_IMAGES (i)
        counts[i] = boxesInEachImage;
    return erase(c, (erasure){anchorBoxInfoTensor, counts, .stride = boxesInEachImage});
}

/* The part of a box, given by its corners in the image, that is in a region; from its corner. */
static pxf_box part_within(const double *corners, pxf_box region)
{
    double left = fmin(fmax(corners[0] - region.x, 0), region.width);
    double top = fmin(fmax(corners[1] - region.y, 0), region.height);
    double right = fmax(fmin(corners[2] + 1 - region.x, region.width), left);
    double bottom = fmax(fmin(corners[3] + 1 - region.y, region.height), top);
    return (pxf_box){(int32_t)left, (int32_t)top, (int32_t)(right - left), (int32_t)(bottom - top)};
}

/* The noise is tiled over the image, a row higher for each image, and shows in the box. */
RppStatus rppt_random_erase(IMAGES, RpptRoiLtrb *anchorBoxInfoTensor, RppPtr_t noiseBuffer, ROIS,
                            HANDLE)
{
    const int32_t side = RANDOM_ERASE_NOISE_BUFFER_SIDE;
    BEGIN(PLAIN);
    const double *corners =
        pxf_rpp_read(c, anchorBoxInfoTensor, I32, (size_t)c->count * 4, "anchorBoxInfoTensor");
    size_t size = pxf_dtype_size(c->source.dtype) * side * side * c->channels;
    void *noise = pxf_rpp_lend(c, 0, noiseBuffer, size, "noiseBuffer").data;
    pxf_box *windows = pxf_rpp_take(c, c->count, sizeof *windows);
    rpp_tiles tiles = pxf_rpp_tiles(c, 1);
    pxf_rpp_run_images(c);
    FOR_IMAGES (i) {
        pxf_box box = part_within(corners + 4 * i, c->regions[i]);
        windows[tiles.to.count] =
            (pxf_box){(box.x + c->regions[i].x) % side, (box.y + c->regions[i].y + i) % side,
                      box.width, box.height};
        pxf_rpp_add_tile(&tiles, (pxf_image){0}, pxf_rpp_view(&c->target, i, box));
    }
    STEP("pad", {"right", pxf_all(c->target.first.width)},
         {"bottom", pxf_all(c->target.first.height)}, {"border", pxf_all(PXF_BORDER_WRAP)});
    STEP("crop", {"box", pxf_each(windows)});
    pxf_rpp_run(c, pxf_tensor(noise, 1, side, side, c->channels, c->source.dtype, PXF_HWC),
                tiles.to);
    return pxf_rpp_close(c);
}
