/* Crop, flip and pad. None of them copies anything: they only change coordinates. */
#include "ops/op.h"

#define EACH PXF_PARAM_EACH

enum {
    CROP_X,
    CROP_Y,
    CROP_WIDTH,
    CROP_HEIGHT,
    CROP_BOX,
    CROP_FORMAT,
    CROP_OUTSIDE
};

static const pxf_param_info crop_params[] = {
    PXF_INT("x", EACH, INT32_MIN, INT32_MAX, 0, "The region's left edge."),
    PXF_INT("y", EACH, INT32_MIN, INT32_MAX, 0, "The region's top edge."),
    PXF_INT("width", EACH, 0, INT32_MAX, PXF_UNSET, "By default, up to the right edge."),
    PXF_INT("height", EACH, 0, INT32_MAX, PXF_UNSET, "By default, down to the bottom edge."),
    PXF_FLOATS("box", EACH | PXF_PARAM_DEVICE, 4, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "The region as four numbers, in place of the four above. Edges round to the nearest "
               "pixel."),
    PXF_CHOICE("format", 0, PXF_WORDS("xywh", "xyxy"), 0,
               "What `box` holds: a corner and a size, or two corners (the second exclusive)."),
    PXF_CHOICE("outside", 0, PXF_WORDS("error", "clip"), 0,
               "What to do with a region that is empty or leaves its image. Boxes in device memory "
               "are always clipped."),
};

static pxf_status crop_on_device(pxf_builder *b, const pxf_argument *args)
{
    const pxf_side *side = pxf_build_side(b);
    if (b->pass->step.kind != PXF_STEP_NONE || side->padded || side->flipped)
        PXF_TRY(pxf_build_next_pass(b));
    b->pass->device_crop.corners = pxf_int(&args[CROP_FORMAT], 0);
    b->size_on_device = true;
    return pxf_operand_from(b, &args[CROP_BOX], &b->pass->device_crop.boxes);
}

static void find_edges(const pxf_argument *args, int32_t image, int axis, int32_t size,
                       double edges[2])
{
    if (pxf_given(&args[CROP_BOX])) {
        double begin = pxf_number(&args[CROP_BOX], image, axis);
        double second = pxf_number(&args[CROP_BOX], image, 2 + axis);
        edges[0] = rint(begin);
        edges[1] = rint(pxf_int(&args[CROP_FORMAT], 0) ? second : begin + second);
    } else {
        const pxf_argument *length = &args[CROP_WIDTH + axis];
        edges[0] = pxf_number(&args[CROP_X + axis], image, 0);
        edges[1] = pxf_given(length) ? edges[0] + pxf_number(length, image, 0) : size;
    }
}

static pxf_status crop_image(pxf_builder *b, const pxf_argument *args, int32_t image)
{
    int32_t size[2] = {pxf_build_size(b, image, PXF_X), pxf_build_size(b, image, PXF_Y)};
    for (int axis = 0; axis < 2; axis++) {
        double edges[2];
        find_edges(args, image, axis, size[axis], edges);
        bool leaves = edges[0] < 0 || edges[0] > size[axis] || edges[1] > size[axis];
        if ((leaves || edges[1] <= edges[0]) && !pxf_int(&args[CROP_OUTSIDE], 0))
            return pxf_refuse(
                "box %d (%s=%.0f, %s=%.0f) %s its %dx%d image; outside=clip would allow that",
                image, axis ? "y" : "x", edges[0], axis ? "height" : "width", edges[1] - edges[0],
                leaves ? "leaves" : "is empty in", size[PXF_X], size[PXF_Y]);
        int32_t span[2];
        pxf_clip_span(edges[0], edges[1], size[axis], span);
        pxf_build_window(b, image, axis, span[0], span[1]);
    }
    return PXF_OK;
}

static pxf_status lower_crop(pxf_builder *b, const pxf_argument *args)
{
    for (int i = CROP_X; i < CROP_BOX; i++)
        PXF_TRY(pxf_either(&args[CROP_BOX], &args[i]));
    if (args[CROP_BOX].on_device)
        return crop_on_device(b, args);
    for (int32_t i = 0; i < pxf_build_distinct(b); i++)
        PXF_TRY(crop_image(b, args, i));
    return PXF_OK;
}

enum {
    CENTER_WIDTH,
    CENTER_HEIGHT,
    CENTER_ROUND
};

static const pxf_param_info center_crop_params[] = {
    PXF_SIDE("width", EACH | PXF_PARAM_REQUIRED, "The output's width."),
    PXF_SIDE("height", EACH | PXF_PARAM_REQUIRED, "The output's height."),
    PXF_CHOICE("round", 0, PXF_WORDS("even", "down"), 0,
               "Where an odd margin is split: half to even as torchvision does, or down as Hugging "
               "Face does."),
};

static pxf_status lower_center_crop(pxf_builder *b, const pxf_argument *args)
{
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        pxf_shape shape = pxf_build_shape(b, i);
        int32_t size[2] = {pxf_int(&args[CENTER_WIDTH], i), pxf_int(&args[CENTER_HEIGHT], i)};
        if (size[PXF_X] > shape.width || size[PXF_Y] > shape.height)
            return pxf_refuse(
                "%dx%d is larger than image %d, which is %dx%d; resize or pad it first",
                size[PXF_X], size[PXF_Y], i, shape.width, shape.height);
        for (int axis = 0; axis < 2; axis++) {
            double margin = (pxf_build_size(b, i, axis) - size[axis]) / 2.0;
            pxf_build_window(b, i, axis,
                             (int32_t)(pxf_int(&args[CENTER_ROUND], 0) ? margin : rint(margin)),
                             size[axis]);
        }
    }
    return PXF_OK;
}

enum {
    FLIP_HORIZONTAL,
    FLIP_VERTICAL
};

static const pxf_param_info flip_params[] = {
    PXF_BOOL("horizontal", EACH, PXF_UNSET,
             "Swap left and right. True by default, unless `vertical` is given."),
    PXF_BOOL("vertical", EACH, false, "Swap top and bottom."),
};

static pxf_status lower_flip(pxf_builder *b, const pxf_argument *args)
{
    pxf_build_side(b)->flipped = true;
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        if (pxf_int_or(&args[FLIP_HORIZONTAL], i, !pxf_given(&args[FLIP_VERTICAL])))
            pxf_build_flip(b, i, PXF_X);
        if (pxf_int(&args[FLIP_VERTICAL], i))
            pxf_build_flip(b, i, PXF_Y);
    }
    return PXF_OK;
}

enum {
    PAD_LEFT,
    PAD_TOP,
    PAD_RIGHT,
    PAD_BOTTOM,
    PAD_WIDTH,
    PAD_HEIGHT,
    PAD_BORDER,
    PAD_FILL
};

static const pxf_param_info pad_params[] = {
    PXF_INT("left", EACH, 0, PXF_MAX_SIDE, 0, "Columns to add on the left."),
    PXF_INT("top", EACH, 0, PXF_MAX_SIDE, 0, "Rows to add above."),
    PXF_INT("right", EACH, 0, PXF_MAX_SIDE, 0, "Columns to add on the right."),
    PXF_INT("bottom", EACH, 0, PXF_MAX_SIDE, 0, "Rows to add below."),
    PXF_SIDE("width", EACH,
             "In place of `right`: as many columns as bring the image to this width."),
    PXF_SIDE("height", EACH,
             "In place of `bottom`: as many rows as bring the image to this height."),
    PXF_BORDER(PXF_BORDER_CONSTANT),
    PXF_FILL,
};

static pxf_status lower_pad(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_either(&args[PAD_RIGHT], &args[PAD_WIDTH]));
    PXF_TRY(pxf_either(&args[PAD_BOTTOM], &args[PAD_HEIGHT]));
    pxf_operand fill;
    PXF_TRY(pxf_border_fill_from(b, &args[PAD_BORDER], &args[PAD_FILL], &fill));
    PXF_TRY(pxf_build_padding(b, (pxf_border)pxf_int(&args[PAD_BORDER], 0), fill));
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        for (int axis = 0; axis < 2; axis++) {
            int32_t lead = pxf_int(&args[PAD_LEFT + axis], i);
            int32_t least = lead + pxf_build_size(b, i, axis);
            int32_t size =
                pxf_int_or(&args[PAD_WIDTH + axis], i, least + pxf_int(&args[PAD_RIGHT + axis], i));
            const char *side = axis ? "height" : "width";
            if (size < least)
                return pxf_refuse("%s is %d, but image %d needs %d already", side, size, i, least);
            if (size > PXF_MAX_SIDE)
                return pxf_refuse("image %d would have a %s of %d; the most is %d", i, side, size,
                                  PXF_MAX_SIDE);
            pxf_build_window(b, i, axis, -lead, size);
        }
    }
    return PXF_OK;
}

enum {
    FRAMES = PXF_OP_MOVES_LABELS | PXF_OP_MOVES_PIXELS | PXF_OP_RESHAPES
};

const pxf_op_def pxf_framing_ops[] = {
    PXF_OP(
        "crop", crop_params, FRAMES | PXF_OP_CROPS, lower_crop, "Takes a region of each image.",
        "`out(i, j) = in(x + i, y + j)`. What follows sees the region alone, as if it were a copy. "
        "A clipped region is the part inside the image or, along an axis where there is none, the "
        "nearest pixel. "
        "Boxes in device memory must be followed by `letterbox`, or by `resize` with a width and a "
        "height."),
    PXF_OP("center_crop", center_crop_params, FRAMES | PXF_OP_CROPS, lower_center_crop,
           "Takes a region from the middle of each image.",
           "A crop at `x = round((W - width) / 2)`, `y = round((H - height) / 2)` of a `W` by `H` "
           "image."),
    PXF_OP("flip", flip_params, FRAMES | PXF_OP_ANY_SIZE, lower_flip, "Mirrors each image.",
           "Horizontally, `out(i, j) = in(W - 1 - i, j)`; vertically, `out(i, j) = in(i, H - 1 - "
           "j)`."),
    PXF_OP("pad", pad_params, FRAMES, lower_pad, "Adds a border around each image.",
           "`out(i, j) = in(i - left, j - top)`. Beyond the edges of `abcd` lie: for `constant`, "
           "`fill`; "
           "for `replicate`, `aa abcd dd`; for `reflect`, `ba abcd dc`; for `reflect_101`, `cb "
           "abcd cb`; "
           "for `wrap`, `cd abcd ab`."),
    {.lower = NULL},
};
