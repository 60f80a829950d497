/* Tone curves: each sample becomes a function of its own level. */
#include "ops/op.h"

enum {
    GAMMA,
    GAMMA_GAIN
};

static const pxf_param_info gamma_params[] = {
    PXF_FLOATS("gamma", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_LENGTH_CHANNELS, 1e-3, 1e3,
               PXF_UNSET, "The exponent. Below 1 it brightens."),
    PXF_FLOATS("gain", PXF_PARAM_EACH, PXF_LENGTH_CHANNELS, FLT_MIN, FLT_MAX, 1,
               "A factor for the result."),
};

static double log_of_gain(const pxf_builder *b, double gamma, double gain)
{
    return log2(gain) + (1 - gamma) * log2((double)pxf_white(b->dtype));
}

static pxf_status lower_gamma(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = pxf_function_stage(b, PXF_FUNCTION_POWER);
    PXF_TRY(pxf_operand_from(b, &args[GAMMA], &stage.a));
    PXF_TRY(pxf_operand_of(b, log_of_gain, &args[GAMMA], &args[GAMMA_GAIN], &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    bool stays_in_range = b->dtype == PXF_U8 && !pxf_given(&args[GAMMA_GAIN]);
    return stays_in_range ? pxf_build_settle_in_range(b) : pxf_build_settle(b);
}

static const pxf_param_info exposure_params[] = {
    PXF_FLOATS("stops", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_LENGTH_CHANNELS, -100, 100,
               PXF_UNSET, "How often to double."),
};

static double gain_of_stops(const pxf_builder *b, double stops, double unused)
{
    (void)b, (void)unused;
    return exp2(stops);
}

static pxf_status lower_exposure(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_operand_of(b, gain_of_stops, args, args, &stage.a));
    PXF_TRY(pxf_build_constant(b, 0, &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static pxf_status lower_invert(pxf_builder *b, const pxf_argument *args)
{
    (void)args;
    return pxf_lower_whole_affine(b, -1, pxf_white(b->dtype));
}

static const pxf_param_info posterize_params[] = {
    PXF_INT("bits", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 0, 16, PXF_UNSET, "The bits to keep."),
};

static double step_of_bits(const pxf_builder *b, double bits, double unused)
{
    (void)unused;
    return pxf_is_integer(b->dtype) ? fmax((pxf_white(b->dtype) + 1) / exp2(bits), 1) : exp2(-bits);
}

static double steps_in_one(const pxf_builder *b, double bits, double unused)
{
    return 1 / step_of_bits(b, bits, unused);
}

static double last_step(const pxf_builder *b, double bits, double unused)
{
    return 1 - step_of_bits(b, bits, unused);
}

static pxf_status lower_posterize(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = pxf_function_stage(b, PXF_FUNCTION_QUANTIZE);
    PXF_TRY(pxf_build_round(b));
    PXF_TRY(pxf_operand_of(b, steps_in_one, args, args, &stage.a));
    PXF_TRY(pxf_operand_of(b, step_of_bits, args, args, &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    if (pxf_is_integer(b->dtype))
        return PXF_OK;
    stage = pxf_function_stage(b, PXF_FUNCTION_MINIMUM);
    PXF_TRY(pxf_operand_of(b, last_step, args, args, &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

enum {
    LEVEL,
    THRESHOLD_MODE,
    THRESHOLD_VALUE
};

#define THRESHOLD                                         \
    PXF_PER_CHANNEL("threshold", PXF_ANYWHERE, PXF_UNSET, \
                    "The level, in the image's own units; by default half of white.")

static const pxf_param_info solarize_params[] = {THRESHOLD};

static const pxf_param_info threshold_params[] = {
    THRESHOLD,
    PXF_CHOICE("mode", 0,
               PXF_WORDS("binary", "binary_inverse", "truncate", "to_zero", "to_zero_inverse"), 0,
               "What becomes of the two sides."),
    PXF_PER_CHANNEL("value", PXF_ANYWHERE, PXF_UNSET,
                    "What the binary modes set; by default white."),
};

static pxf_status operand_or(pxf_builder *b, const pxf_argument *arg, double otherwise,
                             pxf_operand *operand)
{
    return arg && pxf_given(arg) ? pxf_operand_from(b, arg, operand)
                                 : pxf_build_constant(b, otherwise, operand);
}

static pxf_status split_at_level(pxf_builder *b, pxf_function function, const pxf_argument *level,
                                 const pxf_argument *value)
{
    pxf_stage stage = pxf_function_stage(b, function);
    PXF_TRY(pxf_build_round(b));
    PXF_TRY(operand_or(b, value, pxf_white(b->dtype), &stage.a));
    PXF_TRY(operand_or(b, level, pxf_white(b->dtype) / 2, &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

static pxf_status lower_solarize(pxf_builder *b, const pxf_argument *args)
{
    return split_at_level(b, PXF_FUNCTION_SOLARIZE, &args[LEVEL], NULL);
}

static pxf_status lower_threshold(pxf_builder *b, const pxf_argument *args)
{
    static const pxf_function by_mode[] = {PXF_FUNCTION_GREATER, PXF_FUNCTION_LESS_EQUAL,
                                           PXF_FUNCTION_MINIMUM, PXF_FUNCTION_KEEP_ABOVE,
                                           PXF_FUNCTION_KEEP_UP_TO};
    int32_t mode = pxf_int(&args[THRESHOLD_MODE], 0);
    if (mode > 1 && pxf_given(&args[THRESHOLD_VALUE]))
        return pxf_refuse("value needs mode=binary or mode=binary_inverse");
    return split_at_level(b, by_mode[mode], &args[LEVEL], &args[THRESHOLD_VALUE]);
}

enum {
    LOOKUP_TABLE,
    LOOKUP_WIDTH,
    LOOKUP_DTYPE,
    LOOKUP_LEVELS,
    LOOKUP_OUTSIDE
};

static const pxf_param_info lookup_params[] = {
    PXF_FLOATS("table", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX,
               PXF_UNSET,
               "The results, from black's to white's, in the output's own units: one row for all "
               "channels, or one for each."),
    PXF_INT("width", 0, 1, 65536, PXF_UNSET, "The entries in a row; by default all of them."),
    PXF_CHOICE("result_dtype", 0, pxf_dtype_names, PXF_UNSET,
               "The output's type; by default the input's."),
    PXF_FLOATS("levels", 0, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "The input for each number of `table`, which then gives a curve. No row may fall."),
    PXF_CHOICE("outside", 0, PXF_WORDS("clamp", "keep"), 0,
               "Whether samples beyond a row of `levels` take its end's result, or stay."),
};

/* One row of points as pxf_follow_lines takes it. The first and last lines lie beyond them. */
static void draw_lines(const pxf_argument *args, int32_t image, int32_t first, int32_t points,
                       int32_t count, float *lines)
{
    bool keeps = pxf_int(&args[LOOKUP_OUTSIDE], 0);
    for (int32_t i = 0; i < count; i++, lines++) {
        int32_t at = first + pxf_clamp(i - 1, 0, points - 1);
        int32_t next = pxf_min(at + 1, first + points - 1);
        double x = pxf_number(&args[LOOKUP_LEVELS], 0, at);
        double y = pxf_number(&args[LOOKUP_TABLE], image, at);
        double run = pxf_number(&args[LOOKUP_LEVELS], 0, next) - x;
        double rise = pxf_number(&args[LOOKUP_TABLE], image, next) - y;
        bool beyond = i == 0 || i > points;
        bool stays = beyond && keeps;
        float line[] = {beyond ? nextafterf((float)x, INFINITY) : (float)x, stays ? 0 : (float)x,
                        stays ? 0 : (float)y, beyond || run == 0 ? stays : (float)(rise / run)};
        for (int row = 0; row < 4; row++)
            lines[(ptrdiff_t)row * count] = line[row];
    }
}

static pxf_status check_levels(const pxf_argument *levels, int32_t length, int32_t width)
{
    if (levels->length != length)
        return pxf_refuse("levels has %d numbers, but table has %d", levels->length, length);
    for (int32_t i = 1; i < length; i++)
        if (i % width && pxf_number(levels, 0, i) < pxf_number(levels, 0, i - 1))
            return pxf_refuse("levels falls from %g to %g; sort it", pxf_number(levels, 0, i - 1),
                              pxf_number(levels, 0, i));
    return PXF_OK;
}

static pxf_status take_curve(pxf_builder *b, const pxf_argument *args, int32_t width,
                             pxf_stage *stage)
{
    int32_t length = args[LOOKUP_TABLE].length;
    PXF_TRY(check_levels(&args[LOOKUP_LEVELS], length, width));
    int32_t count = 4;
    while (count < width + 2)
        count *= 2;
    float *lines;
    PXF_TRY(pxf_build_operand(b, length / width * 4 * count, args[LOOKUP_TABLE].each, &stage->list,
                              &lines));
    for (int32_t i = 0; i < pxf_values_in(b, &stage->list); i++)
        for (int32_t first = 0; first < length; first += width, lines += (ptrdiff_t)4 * count)
            draw_lines(args, i, first, width, count, lines);
    stage->form.variant |= PXF_TABLE_OF_LINES;
    PXF_TRY(pxf_build_constant(b, count, &stage->a));
    return pxf_build_constant(b, 4 * count - 1, &stage->b);
}

static pxf_status take_table(pxf_builder *b, const pxf_argument *args, int32_t width,
                             pxf_stage *stage)
{
    if (pxf_given(&args[LOOKUP_OUTSIDE]))
        return pxf_refuse("outside needs levels");
    PXF_TRY(pxf_operand_from(b, &args[LOOKUP_TABLE], &stage->list));
    PXF_TRY(pxf_build_constant(b, (width - 1.0) / pxf_white(b->dtype), &stage->a));
    return pxf_build_constant(b, width - 1, &stage->b);
}

static pxf_status lower_lookup(pxf_builder *b, const pxf_argument *args)
{
    int32_t length = args[LOOKUP_TABLE].length;
    int32_t width = pxf_int_or(&args[LOOKUP_WIDTH], 0, length);
    if (width > args[LOOKUP_WIDTH].param->max ||
        (length != width && length != (int64_t)width * b->channels))
        return pxf_refuse("table has %d numbers; it must be one row of at most 65536, or one for "
                          "each of %d channel(s) with their width given",
                          length, b->channels);
    pxf_dtype dtype = (pxf_dtype)pxf_int_or(&args[LOOKUP_DTYPE], 0, (int32_t)b->dtype);
    if (dtype != b->dtype && pxf_color_has_alpha(b->color))
        return pxf_refuse(
            "result_dtype would leave the alpha channel in the old units; convert the image first");
    pxf_stage stage = {
        .form = {.kind = PXF_STAGE_TABLE, .variant = length > width ? PXF_TABLE_PER_CHANNEL : 0}};
    PXF_TRY(pxf_build_round(b));
    PXF_TRY((pxf_given(&args[LOOKUP_LEVELS]) ? take_curve : take_table)(b, args, width, &stage));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    b->dtype = dtype;
    return pxf_build_settle(b);
}

const pxf_op_def pxf_curve_ops[] = {
    PXF_OP(
        "gamma", gamma_params, PXF_OP_ANY_SIZE, lower_gamma, "Raises each sample to a power.",
        "`out = gain * white * (abs(in) / white)^gamma`, with the sign of `in`." PXF_KEEPS_ALPHA),
    PXF_OP("exposure", exposure_params, PXF_OP_ANY_SIZE, lower_exposure,
           "Brightens or darkens by photographic stops.", "`out = in * 2^stops`." PXF_KEEPS_ALPHA),
    PXF_PLAIN_OP("invert", PXF_OP_ANY_SIZE, lower_invert, "Makes a negative.",
                 "`out = white - in`." PXF_KEEPS_ALPHA),
    PXF_OP("posterize", posterize_params, PXF_OP_ANY_SIZE, lower_posterize,
           "Keeps only the top bits of each sample.",
           "`out = step * floor(in / step)`. For integers, `step` is `(white + 1) / 2^bits`, or 1 "
           "if that is less. For floats it is `2^-bits`, and the result is at most `1 - step`, as "
           "in torchvision." PXF_KEEPS_ALPHA),
    PXF_OP("solarize", solarize_params, PXF_OP_ANY_SIZE, lower_solarize,
           "Inverts the bright samples.",
           "`out = white - in` where `in >= threshold`, and otherwise `in`." PXF_KEEPS_ALPHA),
    PXF_OP("threshold", threshold_params, PXF_OP_ANY_SIZE, lower_threshold,
           "Treats the samples above a level and the others differently, as OpenCV does.",
           "| `mode` | Where `in > threshold` | Elsewhere |\n|---|---|---|\n"
           "| `binary` | `value` | 0 |\n| `binary_inverse` | 0 | `value` |\n| `truncate` | "
           "`threshold` | `in` |\n"
           "| `to_zero` | `in` | 0 |\n| `to_zero_inverse` | 0 | `in` |\n\nA declared alpha channel "
           "is left as it is."),
    PXF_OP("lookup", lookup_params, PXF_OP_ANY_SIZE, lower_lookup,
           "Replaces each sample by its entry in a table.",
           "`out = table[round(in * (width - 1) / white)]`, where the index stops at the table's "
           "ends; so 256 entries give each level of u8 its own. With `levels`, `out` is on the "
           "straight line between the two points `(level, entry)` around `in`; of equal levels, "
           "the last counts." PXF_KEEPS_ALPHA),
    {.lower = NULL},
};
