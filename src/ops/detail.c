/* Filters that bring out detail: sharpening, embossing and gradients. */
#include "ops/filter.h"

#define EACH PXF_PARAM_EACH
#define STRENGTH(name, min, doc) PXF_FLOATS(name, EACH, 1, min, 1e6, 1, doc)

/* The weight at an offset from the middle. */
typedef double weight_rule(double strength, int32_t x, int32_t y);

static pxf_status make_square(pxf_builder *b, int32_t side, weight_rule *rule,
                              const pxf_argument *strength, pxf_stencil *stencil)
{
    int32_t reach = side / 2;
    float *weights;
    *stencil = (pxf_stencil){.size = {side, side}, .anchor = {reach, reach}};
    PXF_TRY(pxf_build_operand(b, side * side, strength->each, &stencil->weights, &weights));
    for (int32_t i = 0; i < pxf_values_in(b, &stencil->weights); i++)
        for (int32_t k = 0; k < side * side; k++)
            *weights++ =
                (float)rule(pxf_number(strength, i, 0), k % side - reach, k / side - reach);
    return PXF_OK;
}

static const pxf_param_info sharpness_params[] = {
    STRENGTH("factor", 0, "0 blurs, 1 changes nothing, and 2 doubles the fine detail."),
};

static double sharpness_weight(double factor, int32_t x, int32_t y)
{
    double neighbor = (1 - factor) / 13;
    return x || y ? neighbor : 1 - 8 * neighbor;
}

static pxf_status lower_sharpness(pxf_builder *b, const pxf_argument *args)
{
    pxf_stencil stencil;
    PXF_TRY(make_square(b, 3, sharpness_weight, &args[0], &stencil));
    stencil.keeps_edges = true;
    PXF_TRY(pxf_build_room_for_step(b));
    pxf_step *step = pxf_build_step(b, PXF_STEP_STENCIL);
    step->stencil = stencil;
    step->border = PXF_BORDER_REPLICATE;
    return pxf_build_settle(b);
}

enum {
    AMOUNT,
    SHARPEN_EDGES
};

static const pxf_param_info sharpen_params[] = {
    STRENGTH("amount", -1e6, "How much of the detail to add."),
    PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101),
};

/* In eighths, so that a whole amount has whole weights. */
static double sharpen_weight(double amount, int32_t x, int32_t y)
{
    return x || y ? -amount : 8 + 8 * amount;
}

static pxf_status lower_sharpen(pxf_builder *b, const pxf_argument *args)
{
    pxf_stencil stencil;
    PXF_TRY(make_square(b, 3, sharpen_weight, &args[AMOUNT], &stencil));
    PXF_TRY(pxf_build_constant(b, 1.0 / 8, &stencil.scale));
    return pxf_filter_grid(b, &stencil, &args[SHARPEN_EDGES]);
}

enum {
    EMBOSS_STRENGTH,
    EMBOSS_SIZE,
    EMBOSS_EDGES
};

static const pxf_param_info emboss_params[] = {
    STRENGTH("strength", -1e6, "The depth of the relief. A negative one turns it round."),
    PXF_INT("size", PXF_PARAM_ODD, 3, 9, 3, "The window's width and height, an odd number."),
    PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101),
};

static double emboss_weight(double strength, int32_t x, int32_t y)
{
    return x || y ? strength * -(x + y) : 1;
}

static pxf_status lower_emboss(pxf_builder *b, const pxf_argument *args)
{
    pxf_stencil stencil;
    PXF_TRY(pxf_check_is_odd(&args[EMBOSS_SIZE]));
    PXF_TRY(make_square(b, pxf_int(&args[EMBOSS_SIZE], 0), emboss_weight, &args[EMBOSS_STRENGTH],
                        &stencil));
    return pxf_filter_grid(b, &stencil, &args[EMBOSS_EDGES]);
}

/* The directions are the two axes, and then this. */
enum {
    MAGNITUDE = 2
};
enum {
    DIRECTION,
    GRADIENT_SCALE,
    GRADIENT_DTYPE,
    GRADIENT_EDGES
};

#define GRADIENT_PARAMS                                                                          \
    PXF_CHOICE("direction", 0, PXF_WORDS("x", "y", "magnitude"), MAGNITUDE,                      \
               "The slope to the right, the slope downwards, or the length of the two."),        \
        PXF_FLOATS("scale", EACH, 1, -FLT_MAX, FLT_MAX, 1, "What the result is multiplied by."), \
        PXF_RESULT_DTYPE, PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101)

typedef struct gradient {
    int32_t side;
    int8_t slope[7], smoothing[7];
} gradient;

static pxf_status weigh_gradient(pxf_builder *b, const gradient *filter, int direction,
                                 pxf_stencil *stencil)
{
    int32_t side = filter->side;
    const int8_t *across = direction == PXF_Y ? filter->smoothing : filter->slope;
    const int8_t *down = direction == PXF_Y ? filter->slope : filter->smoothing;
    /* Six taps take less time in one sweep than in two. */
    bool separable = side > 3 || direction == MAGNITUDE;
    int32_t length = separable ? 2 * side : side * side;
    float *weights;
    *stencil = (pxf_stencil){.size = {side, side},
                             .anchor = {side / 2, side / 2},
                             .separable = separable,
                             .whole = true};
    PXF_TRY(pxf_build_operand(b, length, false, &stencil->weights, &weights));
    for (int32_t k = 0; k < length; k++)
        weights[k] = (float)(separable ? (k < side ? across : down)[k % side]
                                       : across[k % side] * down[k / side]);
    return PXF_OK;
}

static pxf_status lower_gradient(pxf_builder *b, const gradient *filter, const pxf_argument *args)
{
    int direction = pxf_int(&args[DIRECTION], 0);
    pxf_stencil stencil;
    PXF_TRY(weigh_gradient(b, filter, direction, &stencil));
    if (pxf_given(&args[GRADIENT_SCALE]))
        PXF_TRY(pxf_operand_from(b, &args[GRADIENT_SCALE], &stencil.scale));
    PXF_TRY(pxf_filter_step(b, direction == MAGNITUDE ? PXF_STEP_GRADIENT : PXF_STEP_STENCIL,
                            &stencil, &args[GRADIENT_EDGES]));
    return pxf_settle_as(b, &args[GRADIENT_DTYPE]);
}

static const pxf_param_info sobel_params[] = {
    PXF_INT("size", PXF_PARAM_ODD, 3, 7, 3, "The window's width and height: 3, 5 or 7."),
    GRADIENT_PARAMS,
};

static pxf_status lower_sobel(pxf_builder *b, const pxf_argument *args)
{
    static const gradient filters[] = {{3, {-1, 0, 1}, {1, 2, 1}},
                                       {5, {-1, -2, 0, 2, 1}, {1, 4, 6, 4, 1}},
                                       {7, {-1, -4, -5, 0, 5, 4, 1}, {1, 6, 15, 20, 15, 6, 1}}};
    PXF_TRY(pxf_check_is_odd(&args[0]));
    return lower_gradient(b, &filters[pxf_int(&args[0], 0) / 2 - 1], args + 1);
}

static const pxf_param_info prewitt_params[] = {GRADIENT_PARAMS};

static pxf_status lower_prewitt(pxf_builder *b, const pxf_argument *args)
{
    return lower_gradient(b, &(gradient){3, {-1, 0, 1}, {1, 1, 1}}, args);
}

const pxf_op_def pxf_detail_ops[] = {
    PXF_OP("sharpness", sharpness_params, PXF_OP_MOVES_PIXELS, lower_sharpness,
           "Blurs or sharpens, as torchvision's `adjust_sharpness` does.",
           "`out = blurred + factor * (in - blurred)`, where `blurred` is 5 times the pixel plus "
           "its eight neighbours, over 13. The outermost rows and columns are left as they are. "
           "torchvision rounds `blurred`, so its integers are within 1 for factors up to 2."),
    PXF_OP("sharpen", sharpen_params, PXF_OP_MOVES_PIXELS, lower_sharpen,
           "Sharpens with a 3x3 kernel.",
           "`out = in + amount * (in - mean of the eight neighbours)`. An amount of 1 gives NPP's "
           "kernel: 16 in the middle and -1 around it, over 8."),
    PXF_OP("emboss", emboss_params, PXF_OP_MOVES_PIXELS, lower_emboss,
           "Makes a picture look raised, by adding its slope along the diagonal.",
           "`out(x, y) = in(x, y) - strength * sum of (i + j) * in(x + i, y + j)`, for `i` and `j` "
           "from `-(size // 2)` to `size // 2`."),
    PXF_OP("sobel", sobel_params, PXF_OP_MOVES_PIXELS, lower_sobel,
           "Takes each channel's gradient with Sobel's kernels.",
           "`gx` is the correlation with `slope` along x and `smoothing` along y, and `gy` the "
           "other way round. The result is `scale` times `gx`, `gy` or `sqrt(gx^2 + gy^2)`. As in "
           "OpenCV, `slope` is `-1 0 1`, `-1 -2 0 2 1` or `-1 -4 -5 0 5 4 1`, and `smoothing` is "
           "`1 2 1`, `1 4 6 4 1` or `1 6 15 20 15 6 1`."),
    PXF_OP("prewitt", prewitt_params, PXF_OP_MOVES_PIXELS, lower_prewitt,
           "Takes each channel's gradient with Prewitt's kernels.",
           "As `sobel`, with the slope `-1 0 1` and the smoothing `1 1 1`."),
    {.lower = NULL},
};
