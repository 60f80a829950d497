/* Warps. Positions count from the ROI's first pixel, as if the ROI were the whole image. */
#include "call.h"

#include <float.h>

static void check_filter(rpp_call *c, RpptInterpolationType interpolation)
{
    REQUIRE((unsigned)interpolation <= BILINEAR, RPP_ERROR_NOT_IMPLEMENTED,
            "interpolationType must be NEAREST_NEIGHBOR or BILINEAR");
}

/* One black pixel, padded with black. The source is not read, but is checked as for a warp. */
static void blacken(rpp_call *c)
{
    STEP("crop", {"box", pxf_region(0, 0, 1, 1)});
    STEP("erase", {"boxes", pxf_region(0, 0, 1, 1)}, {"fill", pxf_all(c->black)});
    STEP("pad", SIZES(c->results), {"fill", pxf_all(c->black)});
    pxf_rpp_run_images(c);
}

/*
 * RPP's bilinear samples do not fade into the border: they are black where the position's floor is
 * outside the ROI. So the inside alone is drawn, on black.
 */
static void warp_bilinearly(rpp_call *c, const char *name, pxf_arg first, pxf_arg second)
{
    double *inside = NUMBERS(4);
    FOR_IMAGES (i) {
        inside[4 * i + 2] = c->regions[i].width;
        inside[4 * i + 3] = c->regions[i].height;
    }
    blacken(c);
    STEP(name, first, second, {"border", pxf_all(PXF_BORDER_REPLICATE)}, {"clip", EACH(inside, 4)});
}

/* From a matrix that works about the middle pixel to one that works about the first. */
static void move_origin(double *m, int length, const double center[2])
{
    double affine[3] = {0, 0, 1};
    double *last = length == 9 ? m + 6 : affine;
    for (double *row = m; row < m + length; row += 3)
        row[2] -= row[0] * center[0] + row[1] * center[1];
    for (int k = 0; k < 6; k++)
        m[k] += center[k / 3] * last[k % 3];
}

static RppStatus warp(rpp_call *c, double *matrices, int length,
                      RpptInterpolationType interpolation)
{
    const char *name = length == 9 ? "warp_perspective" : "warp_affine";
    const double *centers = pxf_rpp_centers(c);
    check_filter(c, interpolation);
    FOR_IMAGES (i)
        move_origin(matrices + length * i, length, centers + 2 * i);
    pxf_arg matrix = {"matrix", EACH(matrices, length)};
    pxf_arg inverse = {"inverse", pxf_all(true)};
    if (interpolation == BILINEAR)
        warp_bilinearly(c, name, matrix, inverse);
    else
        STEP(name, matrix, inverse, {"filter", pxf_all(PXF_FILTER_NEAREST)},
             {"fill", pxf_all(c->black)});
    return END;
}

RppStatus rppt_warp_affine(IMAGES, Rpp32f *affineTensor, RpptInterpolationType interpolationType,
                           ROIS, HANDLE)
{
    BEGIN(PLAIN);
    return warp(c, READ(affineTensor, 6), 6, interpolationType);
}

RppStatus rppt_warp_perspective(IMAGES, Rpp32f *perspectiveTensor,
                                RpptInterpolationType interpolationType, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    return warp(c, READ(perspectiveTensor, 9), 9, interpolationType);
}

RppStatus rppt_rotate(IMAGES, Rpp32f *angle, RpptInterpolationType interpolationType, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    const double *degrees = READ(angle, 1);
    double *matrices = NUMBERS(6);
    FOR_IMAGES (i) {
        double *m = matrices + 6 * i;
        m[0] = m[4] = cos(fmod(degrees[i], 360) * (M_PI / 180));
        m[3] = sin(fmod(degrees[i], 360) * (M_PI / 180));
        m[1] = -m[3];
    }
    return warp(c, matrices, 6, interpolationType);
}

/* The caller's table of columns or of rows. */
typedef struct table {
    rpp_loan loan;
    pxf_batch images;
} table;

static table lend_table(rpp_call *c, int slot, Rpp32f *numbers, const RpptDesc *given,
                        const char *name)
{
    size_t end = 0;
    table t = {.images = c->source};
    REQUIRE(given, RPP_ERROR_INVALID_ARGUMENTS, "tableDescPtr is null");
    if (!given || !c->count)
        return t;
    /* RPP reads nothing of the descriptor but these two strides. */
    RpptDesc desc = {
        .dataType = F32,
        .n = (Rpp32u)c->count,
        .c = 1,
        .layout = NHWC,
        .strides = {.nStride = given->strides.nStride, .hStride = given->strides.hStride}};
    FOR_IMAGES (i) {
        pxf_box box = c->results[i];
        /* The strides' check makes the last image the furthest. */
        end = (size_t)i * desc.strides.nStride + (size_t)(box.height - 1) * desc.strides.hStride +
              box.width;
        desc.w = (Rpp32u)fmax(desc.w, box.width);
        desc.h = (Rpp32u)fmax(desc.h, box.height);
    }
    pxf_batch tensor = pxf_rpp_tensor(c, numbers, &desc, name, RPP_ERROR_INVALID_ARGUMENTS);
    t.loan = pxf_rpp_lend(c, slot, numbers, end * sizeof *numbers, name);
    tensor.first.planes[0].data = t.loan.data;
    t.images = pxf_rpp_regions(c, &tensor, c->results);
    return t;
}

static void remap(rpp_call *c, const table *columns, const table *rows,
                  RpptInterpolationType interpolation)
{
    pxf_arg x = {"map_x", pxf_images(&columns->images)};
    pxf_arg y = {"map_y", pxf_images(&rows->images)};
    if (interpolation == BILINEAR)
        warp_bilinearly(c, "remap", x, y);
    else
        STEP("remap", x, y, {"filter", pxf_all(PXF_FILTER_NEAREST)},
             {"border", pxf_all(PXF_BORDER_REPLICATE)});
    pxf_rpp_run_images(c);
}

RppStatus rppt_remap(IMAGES, Rpp32f *rowRemapTable, Rpp32f *colRemapTable, RpptDescPtr tableDescPtr,
                     RpptInterpolationType interpolationType, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    check_filter(c, interpolationType);
    table columns = lend_table(c, 0, colRemapTable, tableDescPtr, "colRemapTable");
    table rows = lend_table(c, 1, rowRemapTable, tableDescPtr, "rowRemapTable");
    remap(c, &columns, &rows, interpolationType);
    return pxf_rpp_close(c);
}

static bool is_singular(const double *m)
{
    return m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) +
               m[2] * (m[3] * m[7] - m[4] * m[6]) ==
           0;
}

/* The cameras that look at a ramp which starts `margin` before the image. A singular one sees only
 * that start. */
static double *cameras_for_ramp(rpp_call *c, double *cameras, double margin)
{
    double *moved = NUMBERS(9);
    FOR_IMAGES (i) {
        double *camera = cameras + 9 * i;
        if (is_singular(camera)) {
            memcpy(camera, (double[9]){1, 0, 0, 0, 1, 0, 0, 0, 1}, 9 * sizeof *camera);
            continue;
        }
        memcpy(moved + 9 * i, camera, 9 * sizeof *camera);
        moved[9 * i + 2] += margin;
        moved[9 * i + 5] += margin;
    }
    return moved;
}

/*
 * The table of an axis is what the correction makes of a ramp, whose samples are their own
 * positions. The ramp is made on the device, from any byte, and reaches `margin` beyond both ends.
 */
static void write_table(rpp_call *c, int axis, const table *t, double margin, const pxf_arg lens[3])
{
    STEP("convert", {"dtype", pxf_all(PXF_F32)});
    STEP("brightness", {"alpha", pxf_all(0)}, {"beta", pxf_all(-margin)});
    STEP("pad", {axis ? "bottom" : "right", pxf_all(1)}, {"fill", pxf_all(2 * margin)});
    STEP("resize", {"width", pxf_all(axis ? 1 : 3 * margin + 1)},
         {"height", pxf_all(axis ? 3 * margin + 1 : 1)},
         {"coordinates", pxf_word("align_corners")});
    STEP("lens_correction", lens[0], lens[1], lens[2], SIZES(c->results),
         {"border", pxf_all(PXF_BORDER_REPLICATE)});
    pxf_rpp_run(c, pxf_tensor(c->source.first.planes[0].data, 1, 1, 1, 1, PXF_U8, PXF_HWC),
                t->images);
}

RppStatus rppt_lens_correction(IMAGES, Rpp32f *rowRemapTable, Rpp32f *colRemapTable,
                               RpptDescPtr tableDescPtr, Rpp32f *cameraMatrixTensor,
                               Rpp32f *distortionCoeffsTensor, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    table tables[2] = {lend_table(c, 0, colRemapTable, tableDescPtr, "colRemapTable"),
                       lend_table(c, 1, rowRemapTable, tableDescPtr, "rowRemapTable")};
    double margin = fmax(c->source.first.width, c->source.first.height);
    double *cameras = READ(cameraMatrixTensor, 9);
    double *moved = cameras_for_ramp(c, cameras, margin);
    pxf_arg lens[3] = {{"camera", EACH(moved, 9)},
                       {"new_camera", EACH(cameras, 9)},
                       {"distortion", LISTS(distortionCoeffsTensor, 8)}};
    for (int axis = 0; axis < 2; axis++)
        write_table(c, axis, &tables[axis], margin, lens);
    remap(c, &tables[0], &tables[1], BILINEAR);
    for (int axis = 0; axis < 2; axis++)
        pxf_rpp_give_back(c, &tables[axis].loan);
    return pxf_rpp_close(c);
}

RppStatus rppt_fisheye(IMAGES, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    double *centers = NUMBERS(2);
    FOR_IMAGES (i) { /* RPP halves the size, but counts from the first pixel's centre */
        centers[2 * i] = (c->regions[i].width + 1) / 2.0;
        centers[2 * i + 1] = (c->regions[i].height + 1) / 2.0;
    }
    STEP("fisheye", {"center", EACH(centers, 2)}, {"filter", pxf_all(PXF_FILTER_NEAREST)},
         {"fill", pxf_all(c->black)});
    return END;
}

RppStatus rppt_water(IMAGES, Rpp32f *amplitudeXTensor, Rpp32f *amplitudeYTensor,
                     Rpp32f *frequencyXTensor, Rpp32f *frequencyYTensor, Rpp32f *phaseXTensor,
                     Rpp32f *phaseYTensor, ROIS, HANDLE)
{
    BEGIN(PLAIN);
    const double *amplitude[2] = {READ(amplitudeXTensor, 1), READ(amplitudeYTensor, 1)};
    const double *frequency[2] = {READ(frequencyXTensor, 1), READ(frequencyYTensor, 1)};
    const double *phase[2] = {READ(phaseXTensor, 1), READ(phaseYTensor, 1)};
    double *amplitudes = NUMBERS(2);
    double *wavelengths = NUMBERS(2);
    double *degrees = NUMBERS(2);
    for (int32_t k = 0; k < 2 * c->count; k++) {
        int axis = k % 2;
        double step = fmod(frequency[axis][k / 2], 2 * M_PI); /* whole turns a pixel do not show */
        amplitudes[k] = amplitude[axis][k / 2];
        wavelengths[k] = fmin(2 * M_PI / fabs(step + (step < 0) * 2 * M_PI), FLT_MAX);
        degrees[k] = phase[axis][k / 2] * (180 / M_PI) + 90 * axis; /* y follows a cosine */
    }
    STEP("water", {"amplitude", EACH(amplitudes, 2)}, {"wavelength", EACH(wavelengths, 2)},
         {"phase", EACH(degrees, 2)}, {"filter", pxf_all(PXF_FILTER_NEAREST)},
         {"border", pxf_all(PXF_BORDER_CONSTANT)}, {"fill", pxf_all(c->black)});
    return END;
}
