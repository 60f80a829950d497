/* Conversions between colour spaces, sample types and layouts. */
#include "ops/op.h"

static pxf_status add_matrix(pxf_builder *b, int32_t rows, const double *matrix)
{
    pxf_stage stage = {.form = {.kind = PXF_STAGE_MATRIX, .rows = (uint8_t)rows}};
    float *values;
    PXF_TRY(pxf_build_operand(b, 4 * rows, false, &stage.a, &values));
    for (int32_t i = 0; i < 4 * rows; i++)
        values[i] = (float)matrix[i];
    return pxf_build_stage(b, stage, PXF_ALL_CHANNELS);
}

static bool is_gray(pxf_color color)
{
    return color == PXF_COLOR_GRAY || color == PXF_COLOR_GRAY_ALPHA;
}

static bool starts_with_blue(pxf_color color)
{
    return color == PXF_COLOR_BGR || color == PXF_COLOR_BGRA;
}

static pxf_status reorder(pxf_builder *b, pxf_color from, pxf_color to)
{
    int32_t channels = pxf_color_channels(to);
    pxf_stage stage = {.form = {.kind = PXF_STAGE_SWIZZLE, .rows = (uint8_t)channels}};
    bool reversed = starts_with_blue(from) != starts_with_blue(to);
    for (int c = 0; c < channels; c++)
        stage.form.order[c] = (uint8_t)(is_gray(from) || is_gray(to) ? 0 : reversed ? 2 - c : c);
    if (pxf_color_has_alpha(to))
        stage.form.order[channels - 1] =
            (uint8_t)(pxf_color_has_alpha(from) ? b->channels - 1 : PXF_LANE_OPAQUE);
    PXF_TRY(pxf_build_constant(b, pxf_white(b->dtype), &stage.a));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    b->channels = channels;
    return PXF_OK;
}

pxf_status pxf_lower_color(pxf_builder *b, pxf_color from, pxf_color to)
{
    b->color = to;
    if (from == to)
        return PXF_OK;
    if (is_gray(from) || !is_gray(to))
        return reorder(b, from, to);
    static const double luma[2][4] = {{0.299, 0.587, 0.114, 0}, {0.114, 0.587, 0.299, 0}};
    PXF_TRY(add_matrix(b, 1, luma[starts_with_blue(from)]));
    PXF_TRY(reorder(b, from, to));
    return pxf_build_settle(b);
}

enum {
    COLOR_FROM,
    COLOR_TO
};

static const pxf_param_info convert_color_params[] = {
    PXF_CHOICE("from", 0, pxf_color_names, PXF_COLOR_ANY,
               "What the image is. `any` means its declared colour, or else `gray`, `gray_alpha`, "
               "`rgb` or `rgba` by its channels."),
    PXF_CHOICE("to", PXF_PARAM_REQUIRED, pxf_color_names, PXF_UNSET,
               "What it becomes. `any` keeps the channels and forgets their meaning."),
};

static pxf_status find_color(const pxf_builder *b, const pxf_argument *from, pxf_color *color)
{
    static const pxf_color by_channels[] = {PXF_COLOR_GRAY, PXF_COLOR_GRAY_ALPHA, PXF_COLOR_RGB,
                                            PXF_COLOR_RGBA};
    *color = (pxf_color)pxf_int(from, 0);
    if (b->channels > PXF_MAX_LANES)
        return pxf_refuse("an image of %d channels has no colour", b->channels);
    if (*color == PXF_COLOR_ANY)
        *color = b->color != PXF_COLOR_ANY ? b->color : by_channels[b->channels - 1];
    if (pxf_color_channels(*color) != b->channels)
        return pxf_refuse("from=%s has %d channel(s), but the image has %d",
                          pxf_color_names[*color], pxf_color_channels(*color), b->channels);
    return PXF_OK;
}

static pxf_status lower_convert_color(pxf_builder *b, const pxf_argument *args)
{
    pxf_color from;
    PXF_TRY(find_color(b, &args[COLOR_FROM], &from));
    pxf_color to = (pxf_color)pxf_int(&args[COLOR_TO], 0);
    return pxf_lower_color(b, to == PXF_COLOR_ANY ? to : from, to);
}

/* Both directions start with these parameters. */
enum {
    YUV_MATRIX,
    YUV_RANGE,
    YUV_SITING,
    YUV_CHROMA,
    YUV_BITS,
    YUV_ALIGN,
    YUV_COEFFICIENTS,
    YUV_FROM,
    YUV_DTYPE,
    YUV_LAYOUT
};

enum {
    ALIGN_HIGH,
    ALIGN_LOW
};

/* clang-format off */
#define YUV_PARAMS(chroma_doc) \
    PXF_CHOICE("matrix", 0, PXF_WORDS("bt601", "bt709", "bt2020", "smpte240m", "fcc"), PXF_YUV_BT601, \
               "The standard that the video follows."), \
    PXF_CHOICE("range", 0, PXF_WORDS("limited", "full"), PXF_YUV_LIMITED, \
               "Whether luma goes from 16 to 235, or from 0 to 255. JPEG's YCbCr is `bt601` at " \
               "the full range."), \
    PXF_CHOICE("siting", 0, PXF_WORDS("left", "center", "top_left"), PXF_SITING_LEFT, \
               "Where subsampled chroma lies among its pixels: `left` in H.264 and MPEG-2, " \
               "`center` in JPEG, `top_left` in BT.2020."), \
    PXF_CHOICE("chroma", 0, PXF_WORDS("nearest", "linear"), PXF_FILTER_LINEAR, chroma_doc), \
    PXF_INT("bits", 0, 8, 16, 16, \
            "How many bits of a u16 sample of Y, U or V count. P010 is NV12 of u16 with 10."), \
    PXF_CHOICE("align", 0, PXF_WORDS("high", "low"), ALIGN_HIGH, \
               "Which bits those are: `high` in P010, `low` in FFmpeg's yuv420p10."), \
    PXF_FLOATS("coefficients", 0, 12, -FLT_MAX, FLT_MAX, PXF_UNSET, \
               "In place of `matrix` and `range`: three rows of three factors and an offset, from " \
               "the input's samples, in their order, to the output's.")

static const pxf_param_info from_yuv_params[] = {
    YUV_PARAMS("How subsampled chroma is enlarged. `nearest` repeats it, as OpenCV and NPP do."),
};

static const pxf_param_info to_yuv_params[] = {
    YUV_PARAMS("How chroma is subsampled. `nearest` takes the top left pixel's, as OpenCV does."),
    PXF_CHOICE("from", 0, pxf_color_names, PXF_COLOR_ANY,
               "What the image is: `rgb`, `bgr`, `rgba` or `bgra`. `any` means its declared "
               "colour, or else that red comes first."),
    PXF_CHOICE("dtype", 0, pxf_dtype_names, PXF_UNSET,
               "The result's type; by default u16 with `bits`, or else the image's. NV12 and I420 "
               "are u8 or u16: by default as the output is, or else u8 unless the image is u16."),
    PXF_CHOICE("out_layout", 0, PXF_WORDS("hwc", "chw", "nv12", "i420"), PXF_UNSET,
               "The result's layout; by default the output's, or else the image's."),
};
/* clang-format on */

/* How y from 0 to 1, and u and v from -0.5 to 0.5, are stored. */
typedef struct yuv_coding {
    double kr, kb;
    double black, luma_span, neutral, chroma_span;
    int bits, shift; /* of u8 and u16 */
} yuv_coding;

static pxf_status find_coding(const pxf_argument *args, pxf_dtype dtype, yuv_coding *coding)
{
    static const double red_and_blue[][2] = {
        {0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}, {0.212, 0.087}, {0.30, 0.11}};
    const double *k = red_and_blue[pxf_int(&args[YUV_MATRIX], 0)];
    bool deep = dtype == PXF_U16;
    int bits = deep ? pxf_int(&args[YUV_BITS], 0) : 8;
    int shift = deep && pxf_int(&args[YUV_ALIGN], 0) == ALIGN_HIGH ? 16 - bits : 0;
    double top = deep ? ldexp((1 << bits) - 1, shift) : pxf_white(dtype);
    double unit = deep ? ldexp(1, bits + shift - 8) : top / 255; /* deep video shifts its levels */
    *coding =
        pxf_int(&args[YUV_RANGE], 0) == PXF_YUV_FULL
            ? (yuv_coding){k[0], k[1], 0, top, 128 * unit, top, bits, shift}
            : (yuv_coding){k[0], k[1], 16 * unit, 219 * unit, 128 * unit, 224 * unit, bits, shift};
    if (!deep && pxf_given(&args[YUV_BITS]))
        return pxf_refuse("bits is for Y, U and V in u16, but they are %s", pxf_dtype_names[dtype]);
    return PXF_OK;
}

/* Replaces the standard's matrix by the caller's, if there is one, times `scale`. */
static pxf_status take_coefficients(const pxf_argument *args, double scale, double *m)
{
    PXF_TRY(pxf_either(&args[YUV_COEFFICIENTS], &args[YUV_MATRIX]));
    PXF_TRY(pxf_either(&args[YUV_COEFFICIENTS], &args[YUV_RANGE]));
    for (int i = 0; i < 12 && pxf_given(&args[YUV_COEFFICIENTS]); i++)
        m[i] = scale * pxf_number(&args[YUV_COEFFICIENTS], 0, i);
    return PXF_OK;
}

static pxf_siting siting_of(const pxf_argument *args)
{
    return pxf_int(&args[YUV_CHROMA], 0) == PXF_FILTER_NEAREST
               ? PXF_SITING_REPEAT
               : (pxf_siting)pxf_int(&args[YUV_SITING], 0);
}

static pxf_status lower_yuv_to_rgb(pxf_builder *b, const pxf_argument *args)
{
    if (b->channels != 3)
        return pxf_refuse("it needs the 3 channels Y, U and V, but the image has %d", b->channels);
    if (pxf_is_subsampled(b->layout)) {
        b->pass->siting = siting_of(args);
        b->layout = PXF_HWC;
    }
    yuv_coding c;
    PXF_TRY(find_coding(args, b->dtype, &c));
    double y = pxf_white(b->dtype) / c.luma_span;
    double red = 2 * (1 - c.kr) * pxf_white(b->dtype) / c.chroma_span;
    double blue = 2 * (1 - c.kb) * pxf_white(b->dtype) / c.chroma_span;
    double kg = 1 - c.kr - c.kb;
    double m[3][4] = {{y, 0, red}, {y, -blue * c.kb / kg, -red * c.kr / kg}, {y, blue, 0}};
    for (int row = 0; row < 3; row++)
        m[row][3] = -c.black * y - c.neutral * (m[row][1] + m[row][2]);
    PXF_TRY(take_coefficients(args, 1, (double *)m));
    b->color = PXF_COLOR_RGB;
    PXF_TRY(add_matrix(b, 3, (const double *)m));
    return pxf_build_settle(b);
}

/* From the builder's pixels to Y, U and V, in steps of the lowest bit that counts. */
static void find_yuv_matrix(const pxf_builder *b, const yuv_coding *c, bool blue_first,
                            double m[12])
{
    double k[3] = {c->kr, 1 - c->kr - c->kb, c->kb};
    double step = ldexp(1, -c->shift);
    double luma = step * c->luma_span / pxf_white(b->dtype);
    double chroma = step * c->chroma_span / pxf_white(b->dtype);
    for (int i = 0; i < 3; i++) {
        int lane = blue_first ? 2 - i : i;
        m[lane] = luma * k[i];
        m[4 + lane] = chroma * ((i == 2) - k[i]) / (2 * (1 - c->kb));
        m[8 + lane] = chroma * ((i == 0) - k[i]) / (2 * (1 - c->kr));
    }
    m[3] = step * c->black;
    m[7] = m[11] = step * c->neutral;
}

/*
 * As the subsampling step stores its results. Only the type's own range can be clamped to, so the
 * samples are first moved up to fill it, and by half a step so that the last one rounds down.
 */
static pxf_status keep_bits(pxf_builder *b, const yuv_coding *c, double m[12])
{
    double step = ldexp(1, 16 - c->bits);
    for (int i = 0; i < 12; i++)
        m[i] = (m[i] + (i % 4 == 3 ? 0.5 : 0)) * step;
    PXF_TRY(add_matrix(b, 3, m));
    pxf_stage clamp = {.form = {.kind = PXF_STAGE_CLAMP, .dtype = PXF_U16}};
    PXF_TRY(pxf_build_stage(b, clamp, PXF_ALL_CHANNELS));
    pxf_stage down = {.form.kind = PXF_STAGE_AFFINE};
    PXF_TRY(pxf_build_constant(b, 1 / step, &down.a));
    PXF_TRY(pxf_build_constant(b, -0.5, &down.b));
    PXF_TRY(pxf_build_stage(b, down, PXF_ALL_CHANNELS));
    b->exact = false;
    PXF_TRY(pxf_build_round(b));
    return pxf_build_scale(b, ldexp(1, c->shift), PXF_ALL_CHANNELS);
}

static pxf_status to_full_channels(pxf_builder *b, const yuv_coding *c, double m[12],
                                   pxf_dtype dtype)
{
    if (b->channels == 4)
        PXF_TRY(reorder(b, PXF_COLOR_RGBA, PXF_COLOR_RGB));
    b->dtype = dtype;
    if (dtype == PXF_U16 && c->bits < 16)
        return keep_bits(b, c, m);
    PXF_TRY(add_matrix(b, 3, m));
    return pxf_build_settle(b);
}

static pxf_status to_420(pxf_builder *b, pxf_subsample_rule rule, const double m[12],
                         pxf_dtype dtype, pxf_layout layout)
{
    if (dtype != PXF_U8 && dtype != PXF_U16)
        return pxf_refuse("%s is written as u8 or u16, not %s; give one of those as the dtype",
                          pxf_layout_names[layout], pxf_dtype_names[dtype]);
    if (b->target && b->target->surface.dtype != dtype)
        return pxf_refuse("it gives %s of %s, but %s is %s; give that as the dtype",
                          pxf_layout_names[layout], pxf_dtype_names[dtype], b->target->name,
                          pxf_dtype_names[b->target->surface.dtype]);
    PXF_TRY(pxf_build_room_for_step(b));
    pxf_subsample *step = &pxf_build_step(b, PXF_STEP_SUBSAMPLE)->subsample;
    step->rule = rule;
    step->arrangement = pxf_chroma_arrangement(layout);
    float *values;
    PXF_TRY(pxf_build_operand(b, 12, false, &step->matrix, &values));
    int across = pxf_chroma_weight(rule.siting, PXF_X);
    int down = pxf_chroma_weight(rule.siting, PXF_Y);
    for (int i = 0; i < 12; i++)
        values[i] = (float)(m[i] / (i < 4 ? 1 : i % 4 == 3 ? across : across * down));
    b->op_that_moves_pixels = "rgb_to_yuv";
    b->layout_is_named = true;
    b->channels = 3;
    b->dtype = dtype;
    return PXF_OK;
}

static pxf_dtype usual_yuv_dtype(const pxf_builder *b, const pxf_argument *args, pxf_layout layout)
{
    if (pxf_given(&args[YUV_BITS]))
        return PXF_U16;
    if (!pxf_is_420(layout))
        return b->dtype;
    return b->target ? b->target->surface.dtype : b->dtype == PXF_U16 ? PXF_U16 : PXF_U8;
}

static pxf_status lower_rgb_to_yuv(pxf_builder *b, const pxf_argument *args)
{
    pxf_color from;
    PXF_TRY(find_color(b, &args[YUV_FROM], &from));
    if (is_gray(from))
        return pxf_refuse("it needs red, green and blue, but the image has %d channel(s); put "
                          "convert_color to=rgb before it",
                          b->channels);
    pxf_layout usual = b->target && pxf_is_420(b->target->layout) ? b->target->layout : b->layout;
    pxf_layout layout = (pxf_layout)pxf_int_or(&args[YUV_LAYOUT], 0, (int32_t)usual);
    pxf_dtype dtype =
        (pxf_dtype)pxf_int_or(&args[YUV_DTYPE], 0, (int32_t)usual_yuv_dtype(b, args, layout));
    yuv_coding c;
    PXF_TRY(find_coding(args, dtype, &c));
    double m[12];
    find_yuv_matrix(b, &c, starts_with_blue(from), m);
    PXF_TRY(take_coefficients(args, ldexp(1, -c.shift), m));
    pxf_subsample_rule rule = {(uint8_t)siting_of(args), (uint8_t)c.bits, (uint8_t)c.shift};
    PXF_TRY(pxf_is_420(layout) ? to_420(b, rule, m, dtype, layout)
                               : to_full_channels(b, &c, m, dtype));
    /* The fixed point for bytes has only the range that the standards' coefficients need. */
    if (pxf_is_420(layout) && pxf_given(&args[YUV_COEFFICIENTS]))
        b->pass->step.arithmetic = PXF_ARITHMETIC_FLOAT;
    b->layout_is_named |= pxf_given(&args[YUV_LAYOUT]);
    b->layout = layout;
    b->color = PXF_COLOR_ANY;
    return PXF_OK;
}

enum {
    CONVERT_DTYPE,
    CONVERT_SCALE,
    CONVERT_LAYOUT,
    CONVERT_ROUND
};

enum {
    ROUND_EVEN,
    ROUND_AWAY,
    ROUND_ZERO
};

static const pxf_param_info convert_params[] = {
    PXF_CHOICE("dtype", 0, pxf_dtype_names, PXF_UNSET, "The new type; by default it stays."),
    PXF_BOOL("scale", 0, true, "Take white to white. Otherwise the numbers stay as they are."),
    PXF_CHOICE("out_layout", 0, PXF_WORDS("hwc", "chw"), PXF_UNSET,
               "The output's layout; by default the input's."),
    PXF_CHOICE("round", 0, PXF_WORDS("even", "away", "zero"), PXF_UNSET,
               "For an integer type, round here, even inside a chain: halves to even, halves away "
               "from zero, or everything towards zero."),
};

/* Of pixels that have been clamped to an integer type. */
static pxf_status round_by(pxf_builder *b, int32_t rule)
{
    if (rule == ROUND_EVEN || b->exact)
        return pxf_build_round(b);
    pxf_stage stage = pxf_function_stage(b, PXF_FUNCTION_TRUNCATE);
    PXF_TRY(pxf_build_constant(b, 1, &stage.a));
    /* A whole half would also carry the float just below a half up to 1. */
    PXF_TRY(pxf_build_constant(b, rule == ROUND_AWAY ? nextafterf(0.5F, 0) : 0, &stage.b));
    b->exact = true;
    return pxf_build_stage(b, stage, PXF_ALL_CHANNELS);
}

static pxf_status lower_convert(pxf_builder *b, const pxf_argument *args)
{
    b->layout_is_named |= pxf_given(&args[CONVERT_LAYOUT]);
    b->layout = (pxf_layout)pxf_int_or(&args[CONVERT_LAYOUT], 0, (int32_t)b->layout);
    pxf_dtype dtype = (pxf_dtype)pxf_int_or(&args[CONVERT_DTYPE], 0, (int32_t)b->dtype);
    bool rounds = pxf_given(&args[CONVERT_ROUND]) && pxf_is_integer(dtype);
    bool strict = b->strict;
    b->strict = strict && !rounds;
    pxf_status status = pxf_build_convert(b, dtype, pxf_int(&args[CONVERT_SCALE], 0));
    b->strict = strict;
    return status == PXF_OK && rounds ? round_by(b, pxf_int(&args[CONVERT_ROUND], 0)) : status;
}

const pxf_op_def pxf_color_ops[] = {
    PXF_OP("convert_color", convert_color_params, PXF_OP_ANY_SIZE, lower_convert_color,
           "Converts between RGB, BGR and grey, with or without alpha.",
           "`gray = 0.299 R + 0.587 G + 0.114 B`, and grey becomes three equal channels. "
           "A new alpha is white; one that is not wanted is dropped, not composited."),
    PXF_OP("yuv_to_rgb", from_yuv_params, PXF_OP_ANY_SIZE | PXF_OP_READS_YUV, lower_yuv_to_rgb,
           "Converts NV12, P010, I420, YUYV, UYVY or three full channels of Y, U and V to RGB.",
           "With `y = (Y - 16) / 219`, `u = (U - 128) / 224` and `v = (V - 128) / 224` (for the "
           "full range, `Y / 255` and `(U - 128) / 255`): `R = y + 2 (1 - Kr) v`, "
           "`B = y + 2 (1 - Kb) u` and `G = (y - Kr R - Kb B) / (1 - Kr - Kb)`, times white. "
           "`Kr` and `Kb` are 0.299 and 0.114 for BT.601, 0.2126 and 0.0722 for BT.709, and "
           "0.2627 and 0.0593 for BT.2020; SMPTE 240M has 0.212 and 0.087, and FCC 0.30 and 0.11. "
           "In u16, 255 stands for `2^bits - 1` and the other "
           "levels are multiplied by `2^(bits - 8)`; with `align=high`, all are then multiplied "
           "by `2^(16 - bits)`, and any bits below count as a fraction. In other types all levels "
           "are multiplied by `white / 255`. A chain on a subsampled layout starts with this "
           "operation."),
    PXF_OP("rgb_to_yuv", to_yuv_params, PXF_OP_ANY_SIZE, lower_rgb_to_yuv,
           "Converts RGB to three full channels of Y, U and V (YCbCr), or to NV12, P010 or I420.",
           "With R, G and B over white: `y = Kr R + (1 - Kr - Kb) G + Kb B`, "
           "`u = (B - y) / (2 (1 - Kb))` and `v = (R - y) / (2 (1 - Kr))`. These are stored at "
           "the levels that `yuv_to_rgb` reads, rounded to `bits`. Alpha is dropped. NV12 and I420 "
           "end the chain, and have a chroma sample for each 2x2 pixels or part of them. Along an "
           "axis on which it lies between two pixels it is their mean; where it lies on a pixel, "
           "that and its neighbours have the weights 1/4, 1/2 and 1/4. Edges repeat."),
    PXF_OP(
        "convert", convert_params, PXF_OP_ANY_SIZE, lower_convert,
        "Changes the sample type and the layout.",
        "`out = in * new white / old white`, where white is an integer type's largest value, or 1. "
        "Integers saturate and round half to even, and NaN becomes their least value. "
        "A chain ends with this conversion to the output's type."),
    {.lower = NULL},
};
