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

static pxf_status lower_convert_color(pxf_builder *b, const pxf_argument *args)
{
    static const pxf_color by_channels[] = {PXF_COLOR_GRAY, PXF_COLOR_GRAY_ALPHA, PXF_COLOR_RGB,
                                            PXF_COLOR_RGBA};
    pxf_color from = (pxf_color)pxf_int(&args[COLOR_FROM], 0);
    pxf_color to = (pxf_color)pxf_int(&args[COLOR_TO], 0);
    if (b->channels > PXF_MAX_LANES)
        return pxf_refuse("an image of %d channels has no colour", b->channels);
    if (from == PXF_COLOR_ANY)
        from = b->color != PXF_COLOR_ANY ? b->color : by_channels[b->channels - 1];
    if (pxf_color_channels(from) != b->channels)
        return pxf_refuse("from=%s has %d channel(s), but the image has %d", pxf_color_names[from],
                          pxf_color_channels(from), b->channels);
    return pxf_lower_color(b, to == PXF_COLOR_ANY ? to : from, to);
}

enum {
    YUV_MATRIX,
    YUV_RANGE,
    YUV_SITING,
    YUV_CHROMA
};

static const pxf_param_info yuv_params[] = {
    PXF_CHOICE("matrix", 0, PXF_WORDS("bt601", "bt709", "bt2020"), PXF_YUV_BT601,
               "The standard that the video follows."),
    PXF_CHOICE("range", 0, PXF_WORDS("limited", "full"), PXF_YUV_LIMITED,
               "Whether luma goes from 16 to 235, or from 0 to 255."),
    PXF_CHOICE("siting", 0, PXF_WORDS("left", "center", "top_left"), PXF_SITING_LEFT,
               "Where subsampled chroma lies among its pixels: `left` in H.264 and MPEG-2, "
               "`center` in JPEG, `top_left` in BT.2020."),
    PXF_CHOICE("chroma", 0, PXF_WORDS("nearest", "linear"), PXF_FILTER_LINEAR,
               "How subsampled chroma is enlarged. `nearest` repeats it, as OpenCV and NPP do."),
};

static pxf_status lower_yuv_to_rgb(pxf_builder *b, const pxf_argument *args)
{
    static const double red_and_blue[][2] = {{0.299, 0.114}, {0.2126, 0.0722}, {0.2627, 0.0593}};
    if (b->channels != 3)
        return pxf_refuse("it needs the 3 channels Y, U and V, but the image has %d", b->channels);
    if (pxf_is_subsampled(b->layout)) {
        bool repeats = pxf_int(&args[YUV_CHROMA], 0) == PXF_FILTER_NEAREST;
        b->pass->siting = repeats ? PXF_SITING_REPEAT : (pxf_siting)pxf_int(&args[YUV_SITING], 0);
        b->layout = PXF_HWC;
    }
    double white = pxf_white(b->dtype);
    double unit = b->dtype == PXF_U16 ? 256 : white / 255; /* deep video shifts its levels */
    bool full = pxf_int(&args[YUV_RANGE], 0) == PXF_YUV_FULL;
    double y = full ? 1 : white / (219 * unit);
    double chroma = full ? 1 : white / (224 * unit);
    double kr = red_and_blue[pxf_int(&args[YUV_MATRIX], 0)][0];
    double kb = red_and_blue[pxf_int(&args[YUV_MATRIX], 0)][1];
    double red = 2 * (1 - kr) * chroma;
    double blue = 2 * (1 - kb) * chroma;
    double m[12] = {y, 0, red,  0, y, -blue * kb / (1 - kr - kb), -red * kr / (1 - kr - kb),
                    0, y, blue, 0, 0};
    for (double *row = m; row < m + 12; row += 4)
        row[3] = -unit * ((full ? 0 : 16 * y) + 128 * (row[1] + row[2]));
    b->color = PXF_COLOR_RGB;
    PXF_TRY(add_matrix(b, 3, m));
    return pxf_build_settle(b);
}

enum {
    CONVERT_DTYPE,
    CONVERT_SCALE,
    CONVERT_LAYOUT
};

static const pxf_param_info convert_params[] = {
    PXF_CHOICE("dtype", 0, pxf_dtype_names, PXF_UNSET, "The new type; by default it stays."),
    PXF_BOOL("scale", 0, true, "Take white to white. Otherwise the numbers stay as they are."),
    PXF_CHOICE("out_layout", 0, PXF_WORDS("hwc", "chw"), PXF_UNSET,
               "The output's layout; by default the input's."),
};

static pxf_status lower_convert(pxf_builder *b, const pxf_argument *args)
{
    b->layout_is_named |= pxf_given(&args[CONVERT_LAYOUT]);
    b->layout = (pxf_layout)pxf_int_or(&args[CONVERT_LAYOUT], 0, (int32_t)b->layout);
    pxf_dtype dtype = (pxf_dtype)pxf_int_or(&args[CONVERT_DTYPE], 0, (int32_t)b->dtype);
    return pxf_build_convert(b, dtype, pxf_int(&args[CONVERT_SCALE], 0));
}

const pxf_op_def pxf_color_ops[] = {
    PXF_OP("convert_color", convert_color_params, PXF_OP_ANY_SIZE, lower_convert_color,
           "Converts between RGB, BGR and grey, with or without alpha.",
           "`gray = 0.299 R + 0.587 G + 0.114 B`, and grey becomes three equal channels. "
           "A new alpha is white; one that is not wanted is dropped, not composited."),
    PXF_OP("yuv_to_rgb", yuv_params, PXF_OP_ANY_SIZE | PXF_OP_READS_YUV, lower_yuv_to_rgb,
           "Converts NV12, P010, I420, YUYV, UYVY or three full channels of Y, U and V to RGB.",
           "With `y = (Y - 16) / 219`, `u = (U - 128) / 224` and `v = (V - 128) / 224` (for the "
           "full range, `Y / 255` and "
           "`(U - 128) / 255`): `R = y + 2 (1 - Kr) v`, `B = y + 2 (1 - Kb) u` and `G = (y - Kr R "
           "- Kb B) / (1 - Kr - Kb)`, "
           "times white. `Kr` and `Kb` are 0.299 and 0.114 for BT.601, 0.2126 and 0.0722 for "
           "BT.709, and 0.2627 and 0.0593 "
           "for BT.2020. In other types 255 stands for white, and the other levels are multiplied "
           "by 256 (u16) or by "
           "`white / 255`. A chain on a subsampled layout starts with this operation."),
    PXF_OP(
        "convert", convert_params, PXF_OP_ANY_SIZE, lower_convert,
        "Changes the sample type and the layout.",
        "`out = in * new white / old white`, where white is an integer type's largest value, or 1. "
        "Integers saturate and round half to even, and NaN becomes their least value. "
        "A chain ends with this conversion to the output's type."),
    {.lower = NULL},
};
