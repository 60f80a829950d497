/*
 * Warps. Each writes only the pixels whose position lies in the source's region, by bounds of its
 * own; the filter then reads the whole image, with its edges replicated.
 */
#include "geometry.h"

#include <math.h>

/* Keeps a position that should lie exactly on a bound inside it. */
#define SLACK 4e-6

NppStatus npp_check_source(const npp_call *call, const npp_region *src, NppStatus if_apart)
{
    pxf_batch whole = npp_batch(call->src, src->image, src->size);
    NppiRect roi = src->roi;
    NPP_TRY(npp_check(&whole, "the source"));
    if (roi.x < 0 || roi.y < 0)
        return npp_refuse(NPP_SIZE_ERROR,
                          "the source's region starts at %d, %d; neither may be negative", roi.x,
                          roi.y);
    if (roi.width <= 0 || roi.height <= 0)
        return npp_refuse(NPP_RECTANGLE_ERROR,
                          "the source's region is %dx%d; its sides must be positive", roi.width,
                          roi.height);
    if (roi.x >= src->size.width || roi.y >= src->size.height)
        return npp_refuse(if_apart, "the source's region starts at %d, %d, outside its %dx%d image",
                          roi.x, roi.y, src->size.width, src->size.height);
    return NPP_SUCCESS;
}

typedef struct warping {
    npp_chain chain;
    pxf_op *op;
    pxf_batch src;
    double clip[4], clamp[4];
} warping;

static NppStatus set_filter(pxf_op *op, int mode)
{
    static const char *const cubics[] = {"lagrange", "b_spline", "catmull_rom", "b05c03"};
    bool is_cubic = mode >= NPPI_INTER_CUBIC && mode <= NPPI_INTER_CUBIC2P_B05C03;
    if (!is_cubic && mode != NPPI_INTER_NN && mode != NPPI_INTER_LINEAR &&
        mode != NPPI_INTER_LANCZOS)
        return npp_refuse(NPP_INTERPOLATION_ERROR,
                          "the interpolation is %d; it must be NN, LINEAR, LANCZOS or a cubic",
                          mode);
    npp_give(op, "filter",
             is_cubic                    ? PXF_FILTER_CUBIC
             : mode == NPPI_INTER_NN     ? PXF_FILTER_NEAREST
             : mode == NPPI_INTER_LINEAR ? PXF_FILTER_LINEAR
                                         : PXF_FILTER_LANCZOS);
    if (is_cubic)
        npp_choose(op, "cubic", cubics[mode - NPPI_INTER_CUBIC]);
    return NPP_SUCCESS;
}

/*
 * Positions count from `before` ahead of the region's first pixel up to `after` past its last.
 * Those ahead of it read that first pixel.
 */
static NppStatus start(warping *w, const npp_call *call, const npp_region *src, const char *name,
                       double before, double after, int mode)
{
    w->src = npp_batch(npp_with_alpha(call->src), src->image, src->size);
    for (int axis = 0; axis < 2; axis++) {
        npp_span real = npp_real_span(src, axis);
        w->clamp[axis] = (double)real.begin;
        w->clip[axis] = (double)real.begin - before;
        w->clip[2 + axis] = w->clamp[2 + axis] = (double)real.end - 1 + after;
    }
    npp_start_chain(&w->chain, call->src);
    w->op = npp_add(&w->chain, name);
    npp_give(w->op, "border", PXF_BORDER_REPLICATE);
    npp_put(w->op, "clip", pxf_list(w->clip, 4));
    /* At the image's own edge, a filter of up to two taps gives that pixel anyway. */
    if (before > SLACK && (src->roi.x || src->roi.y || mode > NPPI_INTER_LINEAR))
        npp_put(w->op, "clamp", pxf_list(w->clamp, 4));
    return set_filter(w->op, mode);
}

NppStatus npp_remap(const npp_call *call, const npp_region *src, npp_image map_x, npp_image map_y,
                    npp_image dst, NppiSize size, int mode)
{
    NppStatus status = npp_check_source(call, src, NPP_WRONG_INTERSECTION_ROI_WARNING);
    if (status != NPP_SUCCESS)
        return status;
    const npp_form floats = {PXF_F32, 1, 1};
    pxf_batch maps[] = {npp_batch(floats, map_x, size), npp_batch(floats, map_y, size)};
    pxf_batch to = npp_batch(call->dst, dst, size);
    warping w;
    NPP_TRY(start(&w, call, src, "remap", 0.5, 1, mode));
    npp_put(w.op, "map_x", pxf_images(&maps[NPP_X]));
    npp_put(w.op, "map_y", pxf_images(&maps[NPP_Y]));
    return npp_run(call, &w.src, &to, &w.chain);
}

/*
 * To the engine's fixed point, so that a position halfway between two pixels is never short of it.
 */
static double rounded_up(double coefficient)
{
    return ceil(coefficient * 0x1p32 - 0.01) * 0x1p-32;
}

/* `m` goes from the destination's pixels to the source's. */
static NppStatus run_matrix(const npp_call *call, warping *w, npp_image dst, NppiRect roi,
                            double *m, int rows)
{
    if (roi.width < 0 || roi.height < 0)
        return npp_refuse(NPP_SIZE_ERROR, "the destination's region is %dx%d", roi.width,
                          roi.height);
    npp_span part[] = {npp_within(npp_span_of(roi, NPP_X), INT32_MAX),
                       npp_within(npp_span_of(roi, NPP_Y), INT32_MAX)};
    pxf_batch to;
    NPP_TRY(npp_take_part(&to, call->dst, dst, part, "the destination"));
    for (double *row = m; row < m + 3 * rows; row += 3) {
        row[2] += row[0] * (double)part[NPP_X].begin + row[1] * (double)part[NPP_Y].begin;
        if (!isfinite(row[2]))
            return npp_refuse(NPP_COEFFICIENT_ERROR, "the transform is singular, or not finite");
        for (int k = 0; rows == 2 && k < 3; k++)
            row[k] = rounded_up(row[k]);
    }
    npp_put(w->op, "matrix", pxf_list(m, 3 * rows));
    npp_give(w->op, "inverse", true);
    npp_give(w->op, "width", to.first.width);
    npp_give(w->op, "height", to.first.height);
    return npp_run(call, &w->src, &to, &w->chain);
}

/* Whether the bounds of the turned region have a pixel of `roi`. */
static bool reaches(const npp_region *src, const double forward[6], NppiRect roi)
{
    for (int axis = 0; axis < 2; axis++) {
        const double *row = forward + 3 * axis;
        double least = row[2];
        double most = row[2];
        for (int k = 0; k < 2; k++) {
            npp_span real = npp_real_span(src, k);
            double ends[] = {row[k] * (double)real.begin, row[k] * (double)(real.end - 1)};
            least += fmin(ends[0], ends[1]);
            most += fmax(ends[0], ends[1]);
        }
        npp_span to = npp_span_of(roi, axis);
        if (!npp_length_of(to) || most + 1 <= (double)to.begin || least >= (double)to.end)
            return false;
    }
    return true;
}

NppStatus npp_rotate(const npp_call *call, const npp_region *src, npp_image dst, NppiRect roi,
                     double degrees, double shift_x, double shift_y, int mode)
{
    NppStatus status = npp_check_source(call, src, NPP_WRONG_INTERSECTION_QUAD_WARNING);
    if (status != NPP_SUCCESS)
        return status;
    warping w;
    NPP_TRY(start(&w, call, src, "warp_affine", 0.5 + SLACK, SLACK, mode));
    double c = cos(degrees * (M_PI / 180));
    double s = sin(degrees * (M_PI / 180));
    if (!reaches(src, (double[]){c, s, shift_x, -s, c, shift_y}, roi))
        return npp_refuse(NPP_WRONG_INTERSECTION_QUAD_WARNING,
                          "the turned source misses the destination's region");
    double back[] = {c, -s, s * shift_y - c * shift_x, s, c, -s * shift_x - c * shift_y};
    return run_matrix(call, &w, dst, roi, back, 2);
}

/* If it has no inverse, the numbers are not finite. */
static void invert(double m[9])
{
    double a[9];
    memcpy(a, m, sizeof a);
    for (int k = 0; k < 9; k++) {
        const double *rows[] = {a + (k + 1) % 3 * 3, a + (k + 2) % 3 * 3};
        int columns[] = {(k / 3 + 1) % 3, (k / 3 + 2) % 3};
        m[k] =
            rows[0][columns[0]] * rows[1][columns[1]] - rows[0][columns[1]] * rows[1][columns[0]];
    }
    double determinant = a[0] * m[0] + a[1] * m[3] + a[2] * m[6];
    for (int k = 0; k < 9; k++)
        m[k] /= determinant;
}

NppStatus npp_warp(const npp_call *call, const npp_region *src, npp_image dst, NppiRect roi,
                   const double *matrix, int rows, bool back, int mode)
{
    NPP_TRY(npp_check_source(call, src, NPP_WRONG_INTERSECTION_ROI_ERROR));
    if (!matrix)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "aCoeffs is null");
    double m[9] = {[8] = 1};
    memcpy(m, matrix, (size_t)rows * 3 * sizeof *m);
    if (!back)
        invert(m);
    warping w;
    NPP_TRY(
        start(&w, call, src, rows == 2 ? "warp_affine" : "warp_perspective", SLACK, SLACK, mode));
    return run_matrix(call, &w, dst, roi, m, rows);
}
