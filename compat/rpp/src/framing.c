/* Crops, flips, resizes and mosaics. */
#include "call.h"

#include <stdlib.h>

RppStatus rppt_crop(IMAGES, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    return END;
}

RppStatus rppt_flip(IMAGES, Rpp32u *horizontalTensor, Rpp32u *verticalTensor, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    STEP("flip", {"horizontal", GIVEN(horizontalTensor)}, {"vertical", GIVEN(verticalTensor)});
    return END;
}

/* U8 that becomes a float keeps its levels, and is not clamped. */
static void mirror_and_scale(rpp_call *c, const Rpp32u *mirrorTensor, double *gains,
                             double *offsets)
{
    STEP("flip", {"horizontal", GIVEN(mirrorTensor)});
    if (c->source.dtype != c->target.dtype)
        STEP("convert", {"dtype", pxf_all(PXF_F32)}, {"scale", pxf_all(false)});
    STEP("brightness", {"alpha", EACH(gains, c->channels)}, {"beta", EACH(offsets, c->channels)});
}

RppStatus rppt_crop_mirror_normalize(IMAGES, Rpp32f *offsetTensor, Rpp32f *multiplierTensor,
                                     Rpp32u *mirrorTensor, ROIS, HANDLE)
{
    BEGIN(SHIFTS_I8 | MAY_WIDEN);
    mirror_and_scale(c, mirrorTensor, READ(multiplierTensor, c->channels),
                     READ(offsetTensor, c->channels));
    return END;
}

static void resize_to(rpp_call *c, const pxf_box *boxes, RpptInterpolationType interpolation)
{
    static const struct {
        pxf_filter filter;
        bool antialias;
    } filters[] = {
        [NEAREST_NEIGHBOR] = {PXF_FILTER_NEAREST, false},
        [BILINEAR] = {PXF_FILTER_LINEAR, false},
        [BICUBIC] = {PXF_FILTER_CUBIC, false},
        [LANCZOS] = {PXF_FILTER_LANCZOS, true},
        [GAUSSIAN] = {PXF_FILTER_GAUSSIAN, true},
        [TRIANGULAR] = {PXF_FILTER_LINEAR, true},
    };
    if (c->count)
        STEP("resize", SIZES(boxes), {"filter", pxf_all(filters[interpolation].filter)},
             {"antialias", pxf_all(filters[interpolation].antialias)},
             {"edges", pxf_word("replicate")}, {"falloff", pxf_all(4)});
}

/* As in RPP, a size is cut to the destination's. */
static void resize(rpp_call *c, const RpptImagePatch *dstImgSizes,
                   RpptInterpolationType interpolation)
{
    const double *sizes = READ(dstImgSizes, 2);
    FOR_IMAGES (i) {
        c->results[i].width = (int32_t)fmin(sizes[2 * i], c->target.first.width);
        c->results[i].height = (int32_t)fmin(sizes[2 * i + 1], c->target.first.height);
    }
    resize_to(c, c->results, interpolation);
}

static void resize_bilinearly(rpp_call *c, const RpptImagePatch *sizes,
                              RpptInterpolationType interpolation)
{
    REQUIRE(interpolation == BILINEAR, RPP_ERROR_NOT_IMPLEMENTED,
            "interpolationType must be BILINEAR");
    resize(c, sizes, interpolation);
}

RppStatus rppt_resize(IMAGES, RpptImagePatchPtr dstImgSizes,
                      RpptInterpolationType interpolationType, ROIS, HANDLE)
{
    BEGIN(interpolationType == BICUBIC || interpolationType == LANCZOS ? CLAMPS_FLOATS : PLAIN);
    REQUIRE((unsigned)interpolationType <= TRIANGULAR, RPP_ERROR_NOT_IMPLEMENTED,
            "interpolationType %d is no RpptInterpolationType", (int)interpolationType);
    resize(c, dstImgSizes, interpolationType);
    return END;
}

RppStatus rppt_resize_crop_mirror(IMAGES, RpptImagePatchPtr dstImgSizes,
                                  RpptInterpolationType interpolationType, Rpp32u *mirrorTensor,
                                  ROIS, HANDLE)
{
    BEGIN(PLAIN);
    resize_bilinearly(c, dstImgSizes, interpolationType);
    STEP("flip", {"horizontal", GIVEN(mirrorTensor)});
    return END;
}

RppStatus rppt_resize_mirror_normalize(IMAGES, RpptImagePatchPtr dstImgSizes,
                                       RpptInterpolationType interpolationType, Rpp32f *meanTensor,
                                       Rpp32f *stdDevTensor, Rpp32u *mirrorTensor, ROIS, HANDLE)
{
    BEGIN(ON_LEVELS | MAY_WIDEN);
    resize_bilinearly(c, dstImgSizes, interpolationType);
    double *offsets = READ(meanTensor, c->channels);
    double *gains = READ(stdDevTensor, c->channels);
    for (int32_t k = 0; k < c->count * c->channels; k++) {
        REQUIRE(gains[k] != 0, RPP_ERROR_ZERO_DIVISION, "stdDevTensor[%d] is 0", k);
        gains[k] = 1 / gains[k];
        offsets[k] *= -gains[k] * LEVEL;
    }
    mirror_and_scale(c, mirrorTensor, gains, offsets);
    return END;
}

RppStatus rppt_pixelate(IMAGES, RppPtr_t intermediateScratchBufferPtr, Rpp32f pixelationPercentage,
                        ROIS, HANDLE)
{
    (void)intermediateScratchBufferPtr; /* the engine has its own */
    BEGIN(PLAIN);
    REQUIRE(pixelationPercentage >= 0 && pixelationPercentage <= 100, RPP_ERROR_INVALID_ARGUMENTS,
            "pixelationPercentage is %g; it must be from 0 to 100", pixelationPercentage);
    float kept = 100 - pixelationPercentage;
    pxf_box *small = pxf_rpp_take(c, c->count, sizeof *small);
    FOR_IMAGES (i) {
        small[i].width = (int32_t)fmaxf((float)c->regions[i].width * kept / 100, 1);
        small[i].height = (int32_t)fmaxf((float)c->regions[i].height * kept / 100, 1);
    }
    resize_to(c, small, BILINEAR);
    resize_to(c, c->results, NEAREST_NEIGHBOR);
    return END;
}

RppStatus rppt_crop_and_patch(IMAGE_PAIRS, RpptROIPtr roiTensorPtrDst, RpptROIPtr cropRoiTensor,
                              RpptROIPtr patchRoiTensor, RpptRoiType roiType, HANDLE)
{
    BEGIN_AT(PLAIN, srcPtr2, roiTensorPtrDst);
    pxf_box *crops = pxf_rpp_boxes(c, cropRoiTensor, c->count, "cropRoiTensor");
    const pxf_box *patches = pxf_rpp_boxes(c, patchRoiTensor, c->count, "patchRoiTensor");
    double *x = NUMBERS(1);
    double *y = NUMBERS(1);
    FOR_IMAGES (i) { /* in place of an empty crop, a pixel is pasted outside */
        bool is_empty = !crops[i].width || !crops[i].height;
        crops[i] = is_empty ? (pxf_box){0, 0, 1, 1} : crops[i];
        x[i] = is_empty ? -1 : patches[i].x;
        y[i] = patches[i].y;
    }
    pxf_batch other = pxf_rpp_other(c, srcPtr1, crops);
    STEP("patch", {"other", pxf_images(&other)}, {"x", EACH(x, 1)}, {"y", EACH(y, 1)});
    return END;
}

/* Top left, top right, bottom left or bottom right. */
static pxf_box tile_of(rpp_call *c, const pxf_box crops[4], int k)
{
    pxf_box tile = {k % 2 ? crops[k - 1].width : 0, k / 2 ? crops[k - 2].height : 0, crops[k].width,
                    crops[k].height};
    REQUIRE(tile.x + tile.width <= c->target.first.width &&
                tile.y + tile.height <= c->target.first.height,
            RPP_ERROR_INSUFFICIENT_DST_BUFFER_LENGTH,
            "the four crops together are larger than the destination");
    return tile;
}

RppStatus rppt_ricap(IMAGES, Rpp32u *permutationTensor, RpptROIPtr roiPtrInputCropRegion,
                     RpptRoiType roiType, HANDLE)
{
    BEGIN_AT(WHOLE_IMAGES, srcPtr, NULL);
    const pxf_box *crops = pxf_rpp_boxes(c, roiPtrInputCropRegion, 4, "roiPtrInputCropRegion");
    const double *partners = READ(permutationTensor, 4);
    for (int32_t k = 0; k < 4 * c->count; k++)
        REQUIRE(partners[k] < srcDescPtr->n, RPP_ERROR_INVALID_ARGUMENTS,
                "permutationTensor[%d] is %.0f, but the source has %u images", k, partners[k],
                srcDescPtr->n);
    pxf_box places[4] = {{0}};
    for (int k = 0; c->count && k < 4; k++)
        places[k] = tile_of(c, crops, k);
    for (int k = 0; k < 4; k++) {
        rpp_tiles tiles = pxf_rpp_tiles(c, 1);
        FOR_IMAGES (i)
            pxf_rpp_add_tile(&tiles,
                             pxf_rpp_view(&c->source, (int32_t)partners[4 * i + k], crops[k]),
                             pxf_rpp_view(&c->target, i, places[k]));
        pxf_rpp_run(c, tiles.from, tiles.to);
    }
    return pxf_rpp_close(c);
}

static pxf_image channel_view(const pxf_batch *tensor, int32_t image, int channel, pxf_box box)
{
    pxf_image view = pxf_rpp_view(tensor, image, box);
    view.planes[0].data = (char *)view.planes[0].data + channel * view.channel_stride;
    return view;
}

/* Where a channel's shift leaves the ROI, which is in some columns and some rows, RPP keeps it. */
static void restore_margins(rpp_call *c, int channel, const double *x, const double *y)
{
    rpp_tiles tiles = pxf_rpp_tiles(c, 2);
    tiles.from.channels = tiles.to.channels = 1;
    FOR_IMAGES (i) {
        pxf_box all = c->regions[i];
        int32_t right = (int32_t)x[3 * i + channel];
        int32_t down = (int32_t)y[3 * i + channel];
        pxf_box margins[2] = {{right > 0 ? 0 : all.width + right, 0, abs(right), all.height},
                              {right > 0 ? right : 0, down > 0 ? 0 : all.height + down,
                               all.width - abs(right), abs(down)}};
        for (pxf_box *to = margins; to < margins + 2; to++) {
            pxf_box from = {all.x + to->x, all.y + to->y, to->width, to->height};
            pxf_rpp_add_tile(&tiles, channel_view(&c->source, i, channel, from),
                             channel_view(&c->target, i, channel, *to));
        }
    }
    pxf_rpp_run(c, tiles.from, tiles.to);
}

RppStatus rppt_glitch(IMAGES, RpptChannelOffsets *rgbOffsets, ROIS, HANDLE)
{
    BEGIN(NEEDS_COLOR);
    const double *offsets = READ(rgbOffsets, 6);
    double *x = NUMBERS(3);
    double *y = NUMBERS(3);
    for (int32_t k = 0; k < 3 * c->count; k++) {
        pxf_box all = c->regions[k / 3];
        x[k] = fmin(fmax(-offsets[2 * k], -all.width), all.width);
        y[k] = fmin(fmax(-offsets[2 * k + 1], -all.height), all.height);
    }
    STEP("glitch", {"x", EACH(x, 3)}, {"y", EACH(y, 3)});
    pxf_rpp_run_images(c);
    for (int channel = 0; channel < 3; channel++)
        restore_margins(c, channel, x, y);
    return pxf_rpp_close(c);
}
