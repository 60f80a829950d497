/* What JPEG compression does to a picture. */
#include "ops/op.h"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/jpeg.h"

enum {
    QUALITY,
    CHROMA
};

static const pxf_param_info jpeg_params[] = {
    PXF_INT("quality", PXF_PARAM_EACH, 1, 100, 75, "As libjpeg counts it."),
    PXF_CHOICE("chroma", 0, PXF_WORDS("nearest", "linear"), PXF_FILTER_LINEAR,
               "How chroma is enlarged again. `linear` is libjpeg's way; `nearest` repeats it."),
};

static pxf_status lower_jpeg_distortion(pxf_builder *b, const pxf_argument *args)
{
    bool has_alpha = pxf_color_has_alpha(b->color);
    if (b->channels - has_alpha != 1 && b->channels - has_alpha != 3)
        return pxf_refuse("it needs 1 or 3 channels, and perhaps a declared alpha, but the image "
                          "has %d",
                          b->channels);
    PXF_TRY(pxf_build_room_for_step(b));
    PXF_TRY(pxf_build_levels(b, PXF_ALL_BUT_ALPHA));
    pxf_step *step = pxf_build_step(b, PXF_STEP_JPEG);
    if (!has_alpha)
        step->arithmetic = PXF_ARITHMETIC_BYTES;
    step->stencil = (pxf_stencil){.size = {8, 8}, .separable = true};
    step->border = PXF_BORDER_REPLICATE;
    step->made_lanes = b->channels;
    step->variant =
        (pxf_int(&args[CHROMA], 0) == PXF_FILTER_NEAREST ? PXF_JPEG_REPEATS_CHROMA : 0) |
        (b->color == PXF_COLOR_BGR || b->color == PXF_COLOR_BGRA ? PXF_JPEG_BLUE_FIRST : 0);
    PXF_TRY(pxf_operand_from(b, &args[QUALITY], &step->numbers));
    if (b->dtype == PXF_U8) {
        b->exact = step->arithmetic == PXF_ARITHMETIC_BYTES;
        return PXF_OK;
    }
    PXF_TRY(pxf_build_scale(b, pxf_white(b->dtype) / 255.0, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

const pxf_op_def pxf_jpeg_ops[] = {
    PXF_OP(
        "jpeg_distortion", jpeg_params, PXF_OP_MOVES_PIXELS, lower_jpeg_distortion,
        "Gives what saving as a JPEG and loading again would, byte for byte with libjpeg-turbo.",
        "Samples are rounded to 256 levels from black to white. Colours become full-range "
        "BT.601 YCbCr, and chroma the means of 2 by 2 pixels. Each plane's edges are repeated "
        "to fill blocks of 8 by 8, whose DCT coefficients are rounded to multiples of `t p / "
        "100`, itself rounded and held to 1..255. `t` is from T.81's table K.1 or K.2, and `p` "
        "is `5000 // quality` below 50, and otherwise `200 - 2 quality`. Then all is undone. The "
        "arithmetic is that of libjpeg's accurate integer DCT, as in Pillow, OpenCV and "
        "torchvision. Three channels are RGB unless declared BGR, and a declared alpha channel "
        "is left as it is."),
    {.lower = NULL},
};
