/*
 * The random crops, flips and colour changes of training recipes, each a chain of other operations.
 */
#include "ops/op.h"

#define EACH PXF_PARAM_EACH

enum {
    CROP_WIDTH,
    CROP_HEIGHT,
    CROP_SCALE,
    CROP_RATIO,
    CROP_FILTER,
    CROP_ANTIALIAS,
    CROP_MATCH,
    CROP_TRIES = 10
};

#define SIZE_PARAMS                                                      \
    PXF_SIDE("width", EACH | PXF_PARAM_REQUIRED, "The output's width."), \
        PXF_SIDE("height", EACH | PXF_PARAM_REQUIRED, "The output's height.")

static const pxf_param_info crop_params[] = {SIZE_PARAMS};

static const pxf_param_info resized_crop_params[] = {
    SIZE_PARAMS,
    PXF_FLOATS("scale", EACH, 2, 0, FLT_MAX, PXF_UNSET,
               "The least and the greatest share of the area; by default 0.08 and 1."),
    PXF_FLOATS("ratio", EACH, 2, FLT_MIN, FLT_MAX, PXF_UNSET,
               "The least and the greatest width over height; by default 3/4 and 4/3."),
    PXF_CHOICE("filter", 0, pxf_filter_names, PXF_FILTER_LINEAR, "As in `resize`."),
    PXF_BOOL("antialias", 0, PXF_UNSET, "As in `resize`."),
    PXF_CHOICE("match", 0, pxf_match_names, PXF_MATCH_NONE, "As in `resize`."),
};

static pxf_status read_bounds(const pxf_argument *arg, int32_t image, double low, double high,
                              double bounds[2])
{
    bounds[0] = pxf_given(arg) ? pxf_number(arg, image, 0) : low;
    bounds[1] = pxf_given(arg) ? pxf_number(arg, image, 1) : high;
    if (bounds[0] > bounds[1])
        return pxf_refuse("%s goes from %g down to %g; give the low end first", arg->param->name,
                          bounds[0], bounds[1]);
    return PXF_OK;
}

static pxf_box anywhere(const pxf_builder *b, int32_t image, int32_t width, int32_t height)
{
    return (pxf_box){pxf_draw_int(b, image, PXF_X, 0, pxf_build_size(b, image, PXF_X) - width),
                     pxf_draw_int(b, image, PXF_Y, 0, pxf_build_size(b, image, PXF_Y) - height),
                     width, height};
}

static pxf_box draw_box(const pxf_builder *b, int32_t image, const double scale[2],
                        const double ratio[2])
{
    double whole[2] = {pxf_build_size(b, image, PXF_X), pxf_build_size(b, image, PXF_Y)};
    for (uint64_t turn = 1; turn <= CROP_TRIES; turn++) {
        double area = whole[0] * whole[1] * pxf_draw(b, image, 2 * turn, scale[0], scale[1]);
        double shape = exp(pxf_draw(b, image, 2 * turn + 1, log(ratio[0]), log(ratio[1])));
        double width = rint(sqrt(area * shape));
        double height = rint(sqrt(area / shape));
        if (width > 0 && width <= whole[0] && height > 0 && height <= whole[1])
            return anywhere(b, image, (int32_t)width, (int32_t)height);
    }
    int32_t width = pxf_nearest_within(whole[1] * ratio[1], 1, (int32_t)whole[0]);
    int32_t height = pxf_nearest_within(whole[0] / ratio[0], 1, (int32_t)whole[1]);
    return (pxf_box){((int32_t)whole[0] - width) / 2, ((int32_t)whole[1] - height) / 2, width,
                     height};
}

static pxf_status crop_to(pxf_builder *b, const pxf_box *boxes)
{
    for (int32_t i = 0; i < b->plan.count; i++) {
        pxf_build_report(b, "x", i, boxes[i].x);
        pxf_build_report(b, "y", i, boxes[i].y);
        pxf_build_report(b, "crop_width", i, boxes[i].width);
        pxf_build_report(b, "crop_height", i, boxes[i].height);
    }
    pxf_op crop = pxf_crop(pxf_each(boxes));
    return pxf_lower_op(b, &crop);
}

static pxf_status lower_random_crop(pxf_builder *b, const pxf_argument *args)
{
    pxf_box *boxes;
    PXF_TAKE(b->arena, boxes, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++) {
        pxf_shape shape = pxf_build_shape(b, i);
        int32_t width = pxf_int(&args[CROP_WIDTH], i);
        int32_t height = pxf_int(&args[CROP_HEIGHT], i);
        if (width > shape.width || height > shape.height)
            return pxf_refuse(
                "%dx%d is larger than image %d, which is %dx%d; resize or pad it first", width,
                height, i, shape.width, shape.height);
        boxes[i] = anywhere(b, i, width, height);
    }
    return crop_to(b, boxes);
}

static pxf_status lower_random_resized_crop(pxf_builder *b, const pxf_argument *args)
{
    pxf_box *boxes;
    PXF_TAKE(b->arena, boxes, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++) {
        double scale[2];
        double ratio[2];
        PXF_TRY(read_bounds(&args[CROP_SCALE], i, 0.08, 1, scale));
        PXF_TRY(read_bounds(&args[CROP_RATIO], i, 3.0 / 4, 4.0 / 3, ratio));
        boxes[i] = draw_box(b, i, scale, ratio);
    }
    PXF_TRY(crop_to(b, boxes));
    pxf_op resize = pxf_op_named("resize");
    for (int k = CROP_WIDTH; k <= CROP_MATCH; k++)
        if (k != CROP_SCALE && k != CROP_RATIO)
            pxf_set(&resize, args[k].param->name, pxf_value_from(&args[k]));
    return pxf_lower_op(b, &resize);
}

static const pxf_param_info flip_params[] = {
    PXF_FLOATS(
        "horizontal", EACH, 1, 0, 1, PXF_UNSET,
        "The chance of swapping left and right: 0.5 by default, but 0 if `vertical` is given."),
    PXF_FLOATS("vertical", EACH, 1, 0, 1, 0, "The chance of swapping top and bottom."),
};

static pxf_status lower_random_flip(pxf_builder *b, const pxf_argument *args)
{
    bool *flips[2];
    for (int axis = 0; axis < 2; axis++) {
        PXF_TAKE(b->arena, flips[axis], b->plan.count);
        double usual = axis == PXF_X && !pxf_given(&args[PXF_Y]) ? 0.5 : 0;
        for (int32_t i = 0; i < b->plan.count; i++) {
            flips[axis][i] = pxf_draw(b, i, axis, 0, 1) <
                             (pxf_given(&args[axis]) ? pxf_number(&args[axis], i, 0) : usual);
            pxf_build_report(b, args[axis].param->name, i, flips[axis][i]);
        }
    }
    pxf_op flip = pxf_flip(pxf_each(flips[PXF_X]), pxf_each(flips[PXF_Y]));
    return pxf_lower_op(b, &flip);
}

enum {
    BRIGHTNESS,
    SATURATION,
    HUE,
    CONTRAST,
    CHANGES
};

#define AMOUNT(name, doc) PXF_FLOATS(name, EACH, PXF_LENGTH_ANY, 0, FLT_MAX, PXF_UNSET, doc)

static const pxf_param_info jitter_params[] = {
    AMOUNT("brightness", "The factor's bounds, or a number `n` for `max(1 - n, 0)` and `1 + n`."),
    AMOUNT("saturation", "Likewise."),
    PXF_FLOATS(
        "hue", EACH, PXF_LENGTH_ANY, -0.5, 0.5, PXF_UNSET,
        "The bounds of the shift, in turns as in torchvision; or a number `n` for `-n` and `n`."),
    AMOUNT("contrast", "As `brightness`."),
};

/* Each image's four changes: their amounts, their order, and how many of them it has had. */
typedef struct jitter {
    double *amounts[CHANGES];
    uint8_t (*order)[CHANGES];
    uint8_t *done;
} jitter;

static pxf_status draw_amount(pxf_builder *b, const pxf_argument *args, int change, int32_t image,
                              double *amount)
{
    const pxf_argument *arg = &args[change];
    double middle = change == HUE ? 0 : 1;
    double reach = pxf_number(arg, image, 0);
    double bounds[2] = {fmax(middle - reach, middle - 1), middle + reach};
    if (arg->length > 2 || (arg->length == 1 && reach < 0))
        return pxf_refuse("%s must be two bounds, or one number that is not negative",
                          arg->param->name);
    if (arg->length == 2)
        PXF_TRY(read_bounds(arg, image, 0, 0, bounds));
    *amount = pxf_draw(b, image, change, bounds[0], bounds[1]);
    pxf_build_report(b, arg->param->name, image, *amount);
    *amount *= change == HUE ? 360 : 1;
    return PXF_OK;
}

static void draw_order(pxf_builder *b, int32_t image, uint8_t order[CHANGES])
{
    for (int k = 0; k < CHANGES; k++) {
        int32_t place = pxf_draw_int(b, image, CHANGES + k, 0, k);
        order[k] = place < k ? order[place] : 0;
        order[place] = (uint8_t)k;
    }
    for (int k = 0; k < CHANGES; k++)
        pxf_build_report_nth(b, "order", k, image, order[k]);
}

/* Makes one change in the images whose turn it is. */
static pxf_status offer_change(pxf_builder *b, const pxf_argument *args, const jitter *j,
                               int change)
{
    static const char *const names[CHANGES][2] = {{"brightness", "alpha"},
                                                  {"saturation", "factor"},
                                                  {"hue", "angle"},
                                                  {"contrast", "factor"}};
    if (!pxf_given(&args[change]))
        return PXF_OK;
    bool *takes;
    PXF_TAKE(b->arena, takes, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++) {
        while (j->done[i] < CHANGES && !pxf_given(&args[j->order[i][j->done[i]]]))
            j->done[i]++;
        takes[i] = j->done[i] < CHANGES && j->order[i][j->done[i]] == change;
        j->done[i] += takes[i];
    }
    pxf_op op =
        pxf_with(pxf_op_named(names[change][0]), names[change][1], pxf_each(j->amounts[change]));
    if (change == SATURATION)
        pxf_set(&op, "method", pxf_word("torchvision"));
    pxf_set(&op, "probability", pxf_each(takes));
    return pxf_lower_rounded_op(b, &op);
}

/* Every order of n changes lies within n (n - 1) + 1 turns round them: a, aba or abcabca. */
static pxf_status offer_all_orders(pxf_builder *b, const pxf_argument *args, const jitter *j)
{
    int given[CONTRAST];
    int count = 0;
    for (int change = 0; change < CONTRAST; change++)
        if (pxf_given(&args[change]))
            given[count++] = change;
    for (int turn = 0; count > 0 && turn <= count * (count - 1); turn++)
        PXF_TRY(offer_change(b, args, j, given[turn % count]));
    return PXF_OK;
}

/* Contrast must measure the image, so it comes once, with the others on either side. */
static pxf_status lower_color_jitter(pxf_builder *b, const pxf_argument *args)
{
    jitter j;
    PXF_TAKE(b->arena, j.order, b->plan.count);
    PXF_TAKE(b->arena, j.done, b->plan.count);
    for (int change = 0; change < CHANGES; change++) {
        PXF_TAKE(b->arena, j.amounts[change], b->plan.count);
        for (int32_t i = 0; pxf_given(&args[change]) && i < b->plan.count; i++)
            PXF_TRY(draw_amount(b, args, change, i, &j.amounts[change][i]));
    }
    for (int32_t i = 0; i < b->plan.count; i++)
        draw_order(b, i, j.order[i]);
    PXF_TRY(offer_all_orders(b, args, &j));
    PXF_TRY(offer_change(b, args, &j, CONTRAST));
    return pxf_given(&args[CONTRAST]) ? offer_all_orders(b, args, &j) : PXF_OK;
}

enum {
    FRAMES = PXF_OP_RANDOM | PXF_OP_MOVES_LABELS
};

#define DRAWN_BOX " The box can be asked for as `x`, `y`, `crop_width` and `crop_height`."

const pxf_op_def pxf_recipe_ops[] = {
    PXF_OP("random_crop", crop_params, FRAMES, lower_random_crop,
           "Takes a region of one size from anywhere in each image.",
           "A `crop` at any place where it fits, each as likely as another." DRAWN_BOX),
    PXF_OP("random_resized_crop", resized_crop_params, FRAMES, lower_random_resized_crop,
           "Takes a region of any size and shape, and resizes it.",
           "As torchvision's: the area's share is uniform over `scale`, and the shape's logarithm "
           "over `ratio`. The first of ten such boxes that fits goes anywhere in the image. "
           "If none does, the largest box of an allowed shape is taken from the middle." DRAWN_BOX),
    PXF_OP("random_flip", flip_params, FRAMES | PXF_OP_ANY_SIZE, lower_random_flip,
           "Mirrors some of the images.",
           "A `flip` along each axis with its own chance. The drawn `horizontal` and `vertical` "
           "are 0 or 1."),
    PXF_OP("color_jitter", jitter_params, PXF_OP_RANDOM, lower_color_jitter,
           "Changes brightness, saturation, hue and contrast by chance.",
           "As torchvision's: each image draws an amount for each change that is given, uniformly "
           "between its bounds, and an order for the four. They are `brightness alpha=`, "
           "`saturation method=torchvision`, `hue` and `contrast`. The amounts can be asked for by "
           "their names, and the order as `order0` to `order3`, counting the changes in that "
           "sequence."),
    {.lower = NULL},
};
