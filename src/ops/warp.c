/* Warps that keep straight lines straight. */
#include "ops/warping.h"

#define EACH PXF_PARAM_EACH

/* `m` goes from the result's pixel centres to the source's. The result's size is set already. */
static pxf_status fix_matrix(pxf_builder *b, int32_t image, double m[6], pxf_warp_matrix *fixed)
{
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

enum {
    MATRIX,
    MATRIX_SIZE,
    MATRIX_INVERSE = MATRIX_SIZE + 2,
    MATRIX_SAMPLING
};

#define MATRIX_PARAMS(length, doc)                                                               \
    PXF_FINITE("matrix", PXF_PARAM_REQUIRED | PXF_PARAM_DEVICE, length, PXF_UNSET, doc),         \
        PXF_OUTPUT_SIZE,                                                                         \
        PXF_BOOL("inverse", 0, false, "The matrix goes from the output to the source instead."), \
        PXF_FULL_SAMPLING

static const pxf_param_info warp_affine_params[] = {
    MATRIX_PARAMS(6, "Two rows of three numbers, from the source to the output."),
};

static const pxf_param_info warp_perspective_params[] = {
    MATRIX_PARAMS(9, "Three rows of three numbers, from the source to the output."),
};

static pxf_status read_matrix(pxf_builder *b, const pxf_argument *args, int32_t image,
                              void *numbers)
{
    const pxf_argument *matrix = &args[MATRIX];
    bool inverts = !pxf_int(&args[MATRIX_INVERSE], 0);
    PXF_TRY(pxf_resize_warp(b, &args[MATRIX_SIZE], image));
    if (matrix->on_device)
        return PXF_OK;
    pxf_homography given = pxf_homography_of(matrix, image);
    if (matrix->length == 9) {
        *(pxf_homography *)numbers = given;
        if (inverts)
            PXF_TRY(pxf_invert_homography(matrix, image, numbers));
        return pxf_bend_labels(b, image, "warp_perspective", numbers);
    }
    if (inverts)
        pxf_invert_affine(given.m);
    return fix_matrix(b, image, given.m, numbers);
}

static pxf_status lower_matrix(pxf_builder *b, const pxf_argument *args)
{
    bool affine = args[MATRIX].length == 6;
    PXF_TRY(
        pxf_lower_warp(b, args,
                       (pxf_warping){affine ? PXF_MAPPING_AFFINE : PXF_MAPPING_PERSPECTIVE,
                                     affine ? sizeof(pxf_warp_matrix) : sizeof(pxf_homography),
                                     read_matrix, PXF_FULLY_SAMPLED_BY(&args[MATRIX_SAMPLING])}));
    if (!args[MATRIX].on_device)
        return PXF_OK;
    b->pass->step.warp.inverts = !pxf_int(&args[MATRIX_INVERSE], 0);
    return pxf_operand_from(b, &args[MATRIX], &b->pass->step.warp.numbers);
}

static double radians(double degrees)
{
    return fmod(degrees, 360) * (M_PI / 180);
}

/* Anticlockwise, with y going down. Quarter turns are exact. */
static void set_rotation(double m[6], double degrees)
{
    bool quarters = fmod(degrees, 90) == 0;
    m[0] = m[4] = quarters ? rint(cos(radians(degrees))) : cos(radians(degrees));
    m[1] = quarters ? rint(sin(radians(degrees))) : sin(radians(degrees));
    m[3] = -m[1];
}

/* The result is `m` of the source, but for a shift that takes `from` to `to`: both from corners. */
static pxf_status fix_about(pxf_builder *b, int32_t image, double m[6], const double from[2],
                            const double to[2], pxf_warp_matrix *fixed)
{
    for (double *row = m; row < m + 6; row += 3)
        row[2] = to[row > m] - 0.5 - row[0] * (from[PXF_X] - 0.5) - row[1] * (from[PXF_Y] - 0.5);
    pxf_invert_affine(m);
    return fix_matrix(b, image, m, fixed);
}

/* Gives the result the size that holds all of the image, with the centre at its own. */
static pxf_status fix_expanded(pxf_builder *b, int32_t image, double m[6], pxf_warp_matrix *fixed)
{
    double from[2];
    double to[2];
    int32_t size[2];
    pxf_find_center(b, NULL, image, from);
    for (int axis = 0; axis < 2; axis++) {
        const double *row = m + 3 * axis;
        double half = fabs(row[0]) * from[PXF_X] + fabs(row[1]) * from[PXF_Y];
        /* As in torchvision, whole pixels are added on both sides, but for the last 1e-4 of one. */
        double added = row[0] * row[1] == 0 ? half - from[axis] : ceil(half - from[axis] - 1e-4);
        to[axis] = from[axis] + added;
        size[axis] = (int32_t)(2 * to[axis]);
    }
    PXF_TRY(pxf_build_made(b, image, size));
    return fix_about(b, image, m, from, to, fixed);
}

#define ANGLE_PARAM(flags, usual) PXF_FINITE("angle", flags, 1, usual, "In degrees, anticlockwise.")

enum {
    ROTATE_ANGLE,
    ROTATE_EXPAND,
    ROTATE_CENTER,
    ROTATE_SAMPLING
};

static const pxf_param_info rotate_params[] = {
    ANGLE_PARAM(PXF_PARAM_REQUIRED, PXF_UNSET),
    PXF_BOOL("expand", 0, false, "Make the output large enough to hold all of the image."),
    PXF_CENTER,
    PXF_SAMPLING(PXF_BORDER_CONSTANT),
};

static pxf_status read_rotation(pxf_builder *b, const pxf_argument *args, int32_t image,
                                void *numbers)
{
    double m[6];
    double center[2];
    set_rotation(m, pxf_number(&args[ROTATE_ANGLE], image, 0));
    if (pxf_int(&args[ROTATE_EXPAND], 0))
        return fix_expanded(b, image, m, numbers);
    pxf_find_center(b, &args[ROTATE_CENTER], image, center);
    return fix_about(b, image, m, center, center, numbers);
}

static pxf_status lower_rotate(pxf_builder *b, const pxf_argument *args)
{
    if (pxf_int(&args[ROTATE_EXPAND], 0) && pxf_given(&args[ROTATE_CENTER]))
        return pxf_refuse(
            "expand=true puts the image in the middle of the output; leave out center");
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_AFFINE, sizeof(pxf_warp_matrix), read_rotation,
                                        PXF_SAMPLED_BY(&args[ROTATE_SAMPLING])});
}

enum {
    AFFINE_ANGLE,
    AFFINE_TRANSLATE,
    AFFINE_SCALE = AFFINE_TRANSLATE + 2,
    AFFINE_SHEAR,
    AFFINE_CENTER = AFFINE_SHEAR + 2,
    AFFINE_SAMPLING
};

static const pxf_param_info affine_params[] = {
    ANGLE_PARAM(0, 0),
    PXF_FINITE("translate_x", 0, 1, 0, "Pixels to the right."),
    PXF_FINITE("translate_y", 0, 1, 0, "Pixels down."),
    PXF_FLOATS("scale", EACH, 1, 1e-6, 1e6, 1, "Above 1, the picture grows."),
    PXF_FLOATS("shear_x", EACH, 1, -180, 180, 0, "In degrees; the top leans to the right."),
    PXF_FLOATS("shear_y", EACH, 1, -180, 180, 0, "In degrees; the right side rises."),
    PXF_CENTER,
    PXF_SAMPLING(PXF_BORDER_CONSTANT),
};

static pxf_status read_affine(pxf_builder *b, const pxf_argument *args, int32_t image,
                              void *numbers)
{
    const pxf_argument *shear = &args[AFFINE_SHEAR];
    double m[6];
    set_rotation(m, pxf_number(&args[AFFINE_ANGLE], image, 0));
    for (double *row = m; row < m + 6; row += 3) {
        row[0] -= row[1] * tan(radians(pxf_number(&shear[PXF_Y], image, 0)));
        row[1] -= row[0] * tan(radians(pxf_number(&shear[PXF_X], image, 0)));
        row[0] *= pxf_number(&args[AFFINE_SCALE], image, 0);
        row[1] *= pxf_number(&args[AFFINE_SCALE], image, 0);
    }
    double from[2];
    double to[2];
    pxf_find_center(b, &args[AFFINE_CENTER], image, from);
    for (int axis = 0; axis < 2; axis++)
        to[axis] = from[axis] + pxf_number(&args[AFFINE_TRANSLATE + axis], image, 0);
    return fix_about(b, image, m, from, to, numbers);
}

static pxf_status lower_affine(pxf_builder *b, const pxf_argument *args)
{
    return pxf_lower_warp(b, args,
                          (pxf_warping){PXF_MAPPING_AFFINE, sizeof(pxf_warp_matrix), read_affine,
                                        PXF_SAMPLED_BY(&args[AFFINE_SAMPLING])});
}

static const pxf_param_info rotate90_params[] = {
    PXF_INT("turns", EACH, INT32_MIN, INT32_MAX, 1,
            "Quarter turns anticlockwise; negative ones go clockwise."),
};

static pxf_status read_turns(pxf_builder *b, const pxf_argument *args, int32_t image, void *numbers)
{
    double m[6];
    set_rotation(m, 90 * pxf_number(args, image, 0));
    return fix_expanded(b, image, m, numbers);
}

static pxf_status lower_rotate90(pxf_builder *b, const pxf_argument *args)
{
    if (args->each || pxf_int(args, 0) % 2)
        return pxf_lower_warp(
            b, args, (pxf_warping){PXF_MAPPING_TURN, sizeof(pxf_warp_matrix), .read = read_turns});
    pxf_build_side(b)->flipped = true;
    for (int32_t i = 0; pxf_int(args, 0) % 4 && i < pxf_build_distinct(b); i++) {
        pxf_build_flip(b, i, PXF_X);
        pxf_build_flip(b, i, PXF_Y);
    }
    return PXF_OK;
}

static const pxf_param_info transpose_params[] = {
    PXF_BOOL("anti", EACH, false, "Mirror in the other diagonal, from the top right."),
};

static pxf_status read_diagonal(pxf_builder *b, const pxf_argument *args, int32_t image,
                                void *numbers)
{
    double sign = pxf_int(args, image) ? -1 : 1;
    return fix_expanded(b, image, (double[]){0, sign, 0, sign, 0, 0}, numbers);
}

static pxf_status lower_transpose(pxf_builder *b, const pxf_argument *args)
{
    return pxf_lower_warp(
        b, args, (pxf_warping){PXF_MAPPING_TURN, sizeof(pxf_warp_matrix), .read = read_diagonal});
}

const pxf_op_def pxf_warp_ops[] = {
    PXF_OP(
        "transpose", transpose_params, PXF_OP_WARPS, lower_transpose,
        "Swaps each image's rows and columns.",
        "`out(i, j) = in(j, i)`; with `anti`, `in(W - 1 - j, H - 1 - i)` of a `W` by `H` image."),
    PXF_OP("rotate90", rotate90_params, PXF_OP_WARPS, lower_rotate90,
           "Gives each image quarter turns.",
           "One turn of a `W` by `H` image is `out(i, j) = in(W - 1 - j, i)`, which is `H` by `W`, "
           "as in `numpy.rot90`."),
    PXF_OP("rotate", rotate_params, PXF_OP_WARPS, lower_rotate, "Turns each image by any angle.",
           "`affine` with an angle alone. With `expand`, the middle goes to the middle of an "
           "output whose width is "
           "`W + 2 ceil((W abs(cos) + H abs(sin) - W) / 2 - 0.0001)`, and whose height is the same "
           "with `W` and `H` swapped; "
           "quarter turns fit exactly. This is torchvision's `rotate`, whose default filter is "
           "`nearest`."),
    PXF_OP("affine", affine_params, PXF_OP_WARPS, lower_affine,
           "Shears, turns and scales each image about a centre, and shifts it.",
           "`warp_affine` that takes `p` to `center + translate + scale R Y X (p - center)`, where "
           "pixel centres are at halves. By rows, "
           "`R = (cos, sin; -sin, cos)` of `angle`, `X = (1, -tan(shear_x); 0, 1)` and `Y = (1, 0; "
           "-tan(shear_y), 1)`. "
           "This is torchvision's `affine` of `-angle`: that function turns clockwise, unlike its "
           "`rotate`."),
    PXF_OP("warp_affine", warp_affine_params, PXF_OP_WARPS, lower_matrix,
           "Rotates, scales, shears and shifts each image by a matrix.",
           "`out(M p) = in(p)`, where pixel centres are at whole coordinates, as in OpenCV. The "
           "filters are those of `resize`, never antialiased; `nearest` rounds halves up. Taps "
           "beyond the edges follow "
           "`border`, as in `pad`."),
    PXF_OP("warp_perspective", warp_perspective_params, PXF_OP_WARPS, lower_matrix,
           "Shows each image from another point of view.",
           "`out(u / w, v / w) = in(x, y)`, where `(u, v, w) = M (x, y, 1)`. Positions are read as "
           "by `remap`."),
    {.lower = NULL},
};
