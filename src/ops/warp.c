/* Warps, which read each output pixel from a computed position. */
#include "ops/op.h"

enum {
    MATRIX,
    WIDTH,
    HEIGHT,
    INVERSE,
    FILTER,
    BORDER,
    FILL
};

static const pxf_param_info affine_params[] = {
    PXF_FLOATS("matrix", PXF_PARAM_REQUIRED | PXF_PARAM_EACH | PXF_PARAM_DEVICE, 6, -FLT_MAX,
               FLT_MAX, PXF_UNSET, "Two rows of three numbers, from the source to the output."),
    PXF_SIDE("width", PXF_PARAM_EACH, "The output's width; by default the source's."),
    PXF_SIDE("height", PXF_PARAM_EACH, "The output's height; by default the source's."),
    PXF_BOOL("inverse", 0, false, "The matrix goes from the output to the source instead."),
    PXF_CHOICE("filter", 0, PXF_WORDS("nearest", "linear", "cubic"), PXF_FILTER_LINEAR,
               "The interpolation filter."),
    PXF_BORDER(PXF_BORDER_CONSTANT),
    PXF_FILL,
};

static pxf_status read_matrix(pxf_builder *b, const pxf_argument *args, int32_t image,
                              pxf_warp_matrix *fixed)
{
    double m[6];
    for (int k = 0; k < 6; k++)
        m[k] = pxf_number(&args[MATRIX], image, k);
    if (!pxf_int(&args[INVERSE], 0))
        pxf_invert_affine(m);
    for (const double *row = m; row < m + 6; row += 3) {
        double reach = fabs(row[0]) * pxf_build_size(b, image, PXF_X) +
                       fabs(row[1]) * pxf_build_size(b, image, PXF_Y) + fabs(row[2]);
        if (!(reach < PXF_WARP_REACH))
            return pxf_refuse(
                "the matrix of image %d is singular, or reads more than 2^30 pixels away", image);
    }
    *fixed = pxf_fix_warp(m);
    /* The matrix counts from pixel centres, and transforms count from corners. */
    m[2] += (1 - m[0] - m[1]) / 2;
    m[5] += (1 - m[3] - m[4]) / 2;
    pxf_build_moved(b, image, m);
    return PXF_OK;
}

static pxf_status lower_affine(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_build_room_for_step(b));
    pxf_step *step = pxf_build_step(b, PXF_STEP_WARP);
    step->warp.filter = (pxf_filter)pxf_int(&args[FILTER], 0);
    step->border = (pxf_border)pxf_int(&args[BORDER], 0);
    PXF_TRY(pxf_border_fill_from(b, &args[BORDER], &args[FILL], &step->fill));
    pxf_warp_matrix *matrices = NULL;
    if (args[MATRIX].on_device) {
        step->warp.invert_device_matrices = !pxf_int(&args[INVERSE], 0);
        PXF_TRY(pxf_operand_from(b, &args[MATRIX], &step->warp.device_matrices));
    } else {
        PXF_TAKE(b->arena, matrices, pxf_build_distinct(b));
        step->warp.matrices = matrices;
    }
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        int32_t size[2] = {pxf_int_or(&args[WIDTH], i, pxf_build_size(b, i, PXF_X)),
                           pxf_int_or(&args[HEIGHT], i, pxf_build_size(b, i, PXF_Y))};
        PXF_TRY(pxf_build_made(b, i, size));
        if (matrices)
            PXF_TRY(read_matrix(b, args, i, &matrices[i]));
    }
    return step->warp.filter == PXF_FILTER_NEAREST ? PXF_OK : pxf_build_settle(b);
}

const pxf_op_def pxf_warp_ops[] = {
    PXF_OP("warp_affine", affine_params, PXF_OP_MOVES_PIXELS | PXF_OP_RESHAPES, lower_affine,
           "Rotates, scales, shears and shifts each image.",
           "`out(M p) = in(p)`, where pixel centres are at whole coordinates, as in OpenCV. The "
           "filters are those of "
           "`resize`, never antialiased; `nearest` rounds halves up. Taps beyond the edges follow "
           "`border`, as in `pad`."),
    {.lower = NULL},
};
