/* Operations that change a pixel's colour from all of its channels together. */
#include "ops/op.h"

static bool is_bgr(const pxf_builder *b)
{
    return b->color == PXF_COLOR_BGR || b->color == PXF_COLOR_BGRA;
}

static pxf_status check_has_colors(const pxf_builder *b)
{
    if (b->channels != 3 && b->channels != 4)
        return pxf_refuse("it needs 3 channels, or 4 with alpha, but the image has %d",
                          b->channels);
    return PXF_OK;
}

static bool is_gray(const pxf_builder *b)
{
    return b->channels == 1 || b->color == PXF_COLOR_GRAY_ALPHA;
}

/*
 * A colour function, or with PXF_COLOR_FUNCTIONS a matrix, whose numbers are yet to be filled in.
 */
static pxf_status add_color_stage(pxf_builder *b, pxf_color_function function, bool each,
                                  float **values, int32_t *images)
{
    PXF_TRY(check_has_colors(b));
    bool is_matrix = function == PXF_COLOR_FUNCTIONS;
    pxf_stage stage = {.form = {.kind = is_matrix ? PXF_STAGE_MATRIX : PXF_STAGE_COLOR,
                                .rows = 3,
                                .variant = is_matrix ? 0 : function}};
    PXF_TRY(pxf_build_operand(b, is_matrix ? PXF_MAX_MIX_OPERAND : PXF_COLOR_OPERAND, each,
                              &stage.a, values));
    *images = pxf_values_in(b, &stage.a);
    memset(*values, 0, (size_t)*images * stage.a.length * sizeof **values);
    return pxf_build_stage(b, stage, PXF_ALL_CHANNELS);
}

static const pxf_param_info hue_params[] = {
    PXF_FLOATS("angle", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "In degrees: 120 takes red to green."),
};

static pxf_status lower_hue(pxf_builder *b, const pxf_argument *args)
{
    if (is_gray(b))
        return PXF_OK;
    float *values;
    int32_t images;
    PXF_TRY(add_color_stage(b, PXF_FUNCTION_TURN_HUE, args->each, &values, &images));
    for (int32_t i = 0; i < images; i++, values += PXF_COLOR_OPERAND)
        *values = (float)(remainder(pxf_number(args, i, 0), 360) / (is_bgr(b) ? -60 : 60));
    return pxf_build_settle_in_range(b);
}

enum {
    SATURATION_FACTOR,
    SATURATION_METHOD
};

enum {
    BY_GRAY,
    AS_TORCHVISION,
    BY_HSV
};

static const pxf_param_info saturation_params[] = {
    PXF_FLOATS("factor", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, 0, FLT_MAX, PXF_UNSET,
               "0 gives grey, and 1 changes nothing."),
    PXF_CHOICE("method", 0, PXF_WORDS("gray", "torchvision", "hsv"), BY_GRAY,
               "What the colours move towards."),
};

static pxf_status lower_saturation(pxf_builder *b, const pxf_argument *args)
{
    if (is_gray(b))
        return PXF_OK;
    int32_t method = pxf_int(&args[SATURATION_METHOD], 0);
    double red = method == AS_TORCHVISION ? 0.2989 : 0.299;
    double luma[3] = {is_bgr(b) ? 0.114 : red, 0.587, is_bgr(b) ? red : 0.114};
    pxf_color_function function = method == BY_HSV ? PXF_FUNCTION_SCALE_SATURATION
                                  : method == AS_TORCHVISION && pxf_is_integer(b->dtype)
                                      ? PXF_FUNCTION_MIX_WHOLE_GRAY
                                      : PXF_FUNCTION_MIX_GRAY;
    float *values;
    int32_t images;
    PXF_TRY(add_color_stage(b, function, args[SATURATION_FACTOR].each, &values, &images));
    for (int32_t i = 0; i < images; i++, values += PXF_COLOR_OPERAND) {
        double factor = pxf_number(&args[SATURATION_FACTOR], i, 0);
        values[3] = (float)factor;
        for (int c = 0; c < 3; c++) {
            values[c] = (float)luma[c];
            values[4 + c] = (float)((1 - factor) * luma[c]);
        }
    }
    return pxf_build_settle(b);
}

static const pxf_param_info matrix_params[] = {
    PXF_FLOATS(
        "matrix", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX, PXF_UNSET,
        "Three rows of three factors, each with or without an offset in the image's own units."),
};

static pxf_status lower_color_matrix(pxf_builder *b, const pxf_argument *args)
{
    if (args->length != 9 && args->length != 12)
        return pxf_refuse("matrix has %d numbers; it must have 9 or 12", args->length);
    float *values;
    int32_t images;
    int32_t columns = args->length / 3;
    PXF_TRY(add_color_stage(b, PXF_COLOR_FUNCTIONS, args->each, &values, &images));
    for (int32_t i = 0; i < images; i++, values += PXF_MAX_MIX_OPERAND)
        for (int32_t k = 0; k < args->length; k++)
            values[k / columns * 4 + k % columns] = (float)pxf_number(args, i, k);
    return pxf_build_settle(b);
}

enum {
    CAST_TINT,
    CAST_AMOUNT
};

static const pxf_param_info cast_params[] = {
    PXF_PER_CHANNEL("tint", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_UNSET,
                    "The colour, in the image's own units."),
    PXF_PER_CHANNEL("amount", PXF_PARAM_EACH, 0.5, "The colour's weight."),
};

static double rest_of(const pxf_builder *b, double amount, double tint)
{
    (void)b, (void)tint;
    return 1 - amount;
}

static double share_of(const pxf_builder *b, double amount, double tint)
{
    (void)b;
    return amount * tint;
}

static pxf_status lower_color_cast(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_operand_of(b, rest_of, &args[CAST_AMOUNT], &args[CAST_TINT], &stage.a));
    PXF_TRY(pxf_operand_of(b, share_of, &args[CAST_AMOUNT], &args[CAST_TINT], &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static const pxf_param_info temperature_params[] = {
    PXF_FLOATS("shift", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "In the image's own units. Above 0 it warms."),
};

static pxf_status lower_temperature(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(check_has_colors(b));
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    float *offsets;
    PXF_TRY(pxf_build_constant(b, 1, &stage.a));
    PXF_TRY(pxf_build_operand(b, b->channels, args->each, &stage.b, &offsets));
    for (int32_t i = 0; i < pxf_values_in(b, &stage.b); i++)
        for (int c = 0; c < b->channels; c++)
            *offsets++ = (float)(c % 2 ? 0 : pxf_number(args, i, 0) * (is_bgr(b) ? c - 1 : 1 - c));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static const pxf_param_info permute_params[] = {
    {"order",
     "For each of up to 4 output channels, the input's channel. One for each image must have three "
     "numbers from 0 to 2.",
     PXF_PARAM_INT, PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_LENGTH_ANY, -1, PXF_MAX_LANES - 1,
     PXF_UNSET, NULL},
    PXF_FLOATS("fill", 0, 1, -FLT_MAX, FLT_MAX, 0,
               "The value of a channel whose `order` is -1, in the image's own units."),
};

static pxf_status add_swizzle(pxf_builder *b, const uint8_t *order, int32_t channels,
                              const pxf_argument *fill)
{
    pxf_stage stage = {.form = {.kind = PXF_STAGE_SWIZZLE, .rows = (uint8_t)channels}};
    memcpy(stage.form.order, order, channels);
    PXF_TRY(fill ? pxf_fill_from(b, fill, &stage.a) : pxf_build_constant(b, 0, &stage.a));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    b->channels = channels;
    return PXF_OK;
}

/* A kernel's swizzle is fixed, so orders that differ between images are matrices. */
static pxf_status permute_each(pxf_builder *b, const pxf_argument *order)
{
    if (order->length != 3)
        return pxf_refuse("order has %d numbers for each image; it must have 3", order->length);
    float *values;
    int32_t images;
    PXF_TRY(add_color_stage(b, PXF_COLOR_FUNCTIONS, true, &values, &images));
    for (int32_t i = 0; i < images; i++) {
        for (int32_t c = 0; c < 3; c++, values += 4) {
            if (pxf_number(order, i, c) < 0 || pxf_number(order, i, c) > 2)
                return pxf_refuse(
                    "order names channel %g for image %d; it may only move the first three",
                    pxf_number(order, i, c), i);
            values[(int)pxf_number(order, i, c)] = 1;
        }
    }
    return PXF_OK;
}

static pxf_status lower_permute(pxf_builder *b, const pxf_argument *args)
{
    if (args->each)
        return permute_each(b, args);
    if (args->length > PXF_MAX_LANES || b->channels > PXF_MAX_LANES)
        return pxf_refuse("it takes and gives at most %d channels, not %d and %d", PXF_MAX_LANES,
                          b->channels, args->length);
    uint8_t order[PXF_MAX_LANES];
    for (int32_t c = 0; c < args->length; c++) {
        int32_t channel = (int32_t)pxf_number(args, 0, c);
        order[c] = (uint8_t)(channel < 0 ? PXF_LANE_OPAQUE : channel);
        if (channel >= b->channels)
            return pxf_refuse("order names channel %d, but the image has %d", order[c],
                              b->channels);
    }
    if (args->length != b->channels ||
        (pxf_color_has_alpha(b->color) && order[b->channels - 1] != b->channels - 1))
        b->color = PXF_COLOR_ANY;
    return add_swizzle(b, order, args->length, &args[1]);
}

static pxf_status convert_hsv(pxf_builder *b, pxf_color_function function, double first,
                              double second)
{
    float *values;
    int32_t images;
    PXF_TRY(add_color_stage(b, function, false, &values, &images));
    values[0] = (float)first;
    values[1] = (float)second;
    return pxf_build_settle(b);
}

static pxf_status lower_to_hsv(pxf_builder *b, const pxf_argument *args)
{
    (void)args;
    if (is_bgr(b))
        PXF_TRY(add_swizzle(b, (uint8_t[]){2, 1, 0, 3}, b->channels, NULL));
    b->color = PXF_COLOR_ANY;
    return convert_hsv(b, PXF_FUNCTION_TO_HSV, pxf_white(b->dtype), pxf_white(b->dtype) / 6.0);
}

static pxf_status lower_from_hsv(pxf_builder *b, const pxf_argument *args)
{
    (void)args;
    b->color = b->channels == 3 ? PXF_COLOR_RGB : PXF_COLOR_RGBA;
    return convert_hsv(b, PXF_FUNCTION_FROM_HSV, 1.0 / pxf_white(b->dtype),
                       6.0 / pxf_white(b->dtype));
}

enum {
    RANGE_LOW,
    RANGE_HIGH
};

static const pxf_param_info in_range_params[] = {
    PXF_PER_CHANNEL("low", PXF_PARAM_EACH, PXF_UNSET,
                    "The least level, in the image's own units; by default none."),
    PXF_PER_CHANNEL("high", PXF_PARAM_EACH, PXF_UNSET, "The greatest, likewise."),
};

static pxf_status gray_in_range(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = pxf_function_stage(b, PXF_FUNCTION_BETWEEN);
    PXF_TRY(pxf_operand_from(b, &args[RANGE_LOW], &stage.b));
    PXF_TRY(pxf_operand_from(b, &args[RANGE_HIGH], &stage.a));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    return pxf_build_scale(b, pxf_white(b->dtype), PXF_ALL_CHANNELS);
}

static pxf_status lower_in_range(pxf_builder *b, const pxf_argument *given)
{
    pxf_argument args[] = {given[RANGE_LOW], given[RANGE_HIGH]};
    for (int end = 0; end < 2; end++)
        if (!pxf_given(&args[end]))
            args[end].number = end == RANGE_LOW ? -INFINITY : INFINITY;
    PXF_TRY(pxf_build_round(b));
    b->color = PXF_COLOR_GRAY;
    if (b->channels == 1)
        return gray_in_range(b, args);
    float *values;
    int32_t images;
    PXF_TRY(add_color_stage(b, PXF_FUNCTION_IN_RANGE, args[RANGE_LOW].each || args[RANGE_HIGH].each,
                            &values, &images));
    for (int32_t i = 0; i < images; i++)
        for (int k = 0; k < PXF_COLOR_OPERAND; k++)
            *values++ = k < 6 ? (float)pxf_number(&args[k / 3], i, k % 3) : pxf_white(b->dtype);
    return add_swizzle(b, (uint8_t[]){0}, 1, NULL);
}

#define OF_COLORS " Three channels are RGB unless declared as BGR, and a fourth is left as it is."
#define HSV                                                                                      \
    "`V = max(R, G, B)`, `S = white * (V - min(R, G, B)) / V` or 0 if `V <= 0`, and `H` is the " \
    "angle on the hexagon of colours: 0 for red or grey, a third of white for green and two "    \
    "thirds for blue."

const pxf_op_def pxf_chroma_ops[] = {
    PXF_OP("hue", hue_params, PXF_OP_ANY_SIZE, lower_hue,
           "Turns the colours round the colour wheel.",
           "Adds `angle` to the hue of `rgb_to_hsv`, keeping the greatest and the least channel. A "
           "grey image stays as it is." OF_COLORS),
    PXF_OP("saturation", saturation_params, PXF_OP_ANY_SIZE, lower_saturation,
           "Makes the colours stronger or weaker.",
           "`out = g + factor * (in - g)`. For `gray`, `g = 0.299 R + 0.587 G + 0.114 B`. "
           "`torchvision` has 0.2989 for red, and rounds an integer type's `g` down. "
           "For `hsv`, `g` is the greatest channel, and a factor above 1 stops where the least one "
           "reaches black. A grey image stays as it is." OF_COLORS),
    PXF_OP("color_matrix", matrix_params, PXF_OP_ANY_SIZE, lower_color_matrix,
           "Mixes the three colour channels.",
           "`out[c] = m[c][0] in[0] + m[c][1] in[1] + m[c][2] in[2] + m[c][3]`. A fourth channel "
           "is left as it is."),
    PXF_OP("color_cast", cast_params, PXF_OP_ANY_SIZE, lower_color_cast,
           "Mixes each image with one colour.",
           "`out = in + amount * (tint - in)`." PXF_KEEPS_ALPHA),
    PXF_OP("color_temperature", temperature_params, PXF_OP_ANY_SIZE, lower_temperature,
           "Makes the colours warmer or colder.",
           "Red gains `shift`, and blue loses it." OF_COLORS),
    PXF_OP("permute_channels", permute_params, PXF_OP_ANY_SIZE, lower_permute,
           "Reorders, repeats, drops or adds channels.",
           "`out[c] = in[order[c]]`, or `fill` where `order[c]` is -1. The declared colour stays "
           "unless the number of channels "
           "changes or alpha moves; `convert_color` is for changing between RGB and BGR."),
    PXF_PLAIN_OP("rgb_to_hsv", PXF_OP_ANY_SIZE, lower_to_hsv,
                 "Converts to hue, saturation and value.", HSV OF_COLORS),
    PXF_PLAIN_OP("hsv_to_rgb", PXF_OP_ANY_SIZE, lower_from_hsv,
                 "Converts from hue, saturation and value.",
                 "The reverse of `rgb_to_hsv`, with white as a whole turn of `H`. A fourth channel "
                 "is left as it is."),
    PXF_OP("in_range", in_range_params, PXF_OP_ANY_SIZE, lower_in_range,
           "Makes a mask of the pixels within bounds.",
           "One channel, which is white where `low <= in <= high` holds for the grey channel or "
           "for all three colours, and black elsewhere. A fourth channel does not count."),
    {.lower = NULL},
};
