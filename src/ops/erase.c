/* Operations that blank parts of an image: boxes, grids and channels. */
#include "ops/effect.h"
#include "plan/shared/effect_bands.h"

#define FILL \
    PXF_PER_CHANNEL("fill", PXF_PARAM_EACH, 0, "What replaces it, in the image's own units.")
#define NOISE                                                                                     \
    PXF_NUMBER("noise", 0, 1e6, 0,                                                                \
               "The standard deviation of normal noise that is added to the fill, as a fraction " \
               "of white.")

enum {
    MOST_HOLES = 4096,
    MOST_LISTED = 1 << 24, /* numbers in one image's list of boxes */
    ATTEMPTS = 10          /* at a box that fits, as in torchvision */
};

/* Left, top, right and bottom of an image's box number `index`. They start as zeros. */
typedef void box_finder(pxf_builder *b, const pxf_argument *args, int32_t image, int32_t index,
                        double edges[PXF_BOX_EDGES]);

typedef struct erasure {
    const pxf_argument *args, *fill, *noise;
    box_finder *find;
    int32_t count; /* of boxes in each image, empty ones included */
} erasure;

/* Rounds and clips a box, widens `bounds` to hold it, and says whether anything is left of it. */
static bool place_box(const pxf_site *site, const double edges[PXF_BOX_EDGES], float *box,
                      int32_t bounds[PXF_BOX_EDGES])
{
    float whole[PXF_BOX_EDGES];
    for (int k = 0; k < PXF_BOX_EDGES; k++)
        whole[k] = (float)pxf_nearest_within(edges[k], 0, site->size[k % 2]);
    if (whole[2] <= whole[0] || whole[3] <= whole[1])
        return false;
    memcpy(box, whole, sizeof whole);
    for (int axis = 0; axis < 2; axis++) {
        bounds[axis] = pxf_min(bounds[axis], (int32_t)box[axis]);
        bounds[2 + axis] = pxf_max(bounds[2 + axis], (int32_t)box[2 + axis]);
    }
    return true;
}

/* Lists the boxes that cover anything, and limits the stage to them. Gives their number. */
static int32_t list_boxes(pxf_builder *b, const erasure *e, const pxf_operand *fills, int32_t image,
                          pxf_site *site, float *list)
{
    int32_t bounds[PXF_BOX_EDGES] = {PXF_MAX_SIDE, PXF_MAX_SIDE, 0, 0};
    int32_t listed = 0;
    for (int32_t k = 0; k < e->count; k++) {
        double edges[PXF_BOX_EDGES] = {0};
        e->find(b, e->args, image, k, edges);
        if (!place_box(site, edges, list, bounds))
            continue;
        list += PXF_BOX_EDGES;
        for (int32_t c = 0; c < b->channels; c++)
            *list++ = pxf_operand_at(fills, image, (k * b->channels + c) % fills->length);
        listed++;
    }
    for (int axis = 0; axis < 2; axis++)
        pxf_site_limit(site, axis, bounds[axis], bounds[2 + axis]);
    return listed;
}

/* The sets follow the boxes, and start as zeros. */
static void mark_bands(float *list, int32_t count, int32_t stride)
{
    float *sets = list + (ptrdiff_t)count * stride;
    for (int32_t k = 0; k < count && pxf_band_sets(count); k++, list += stride) {
        int32_t top = (int32_t)list[1] / PXF_BOX_BAND_ROWS * PXF_BOX_BAND_ROWS;
        int32_t bottom = pxf_min((int32_t)list[3], top + PXF_BOX_BANDS * PXF_BOX_BAND_ROWS);
        for (int32_t y = top; y < bottom; y += PXF_BOX_BAND_ROWS)
            sets[pxf_band_set(k, y)] += (float)(1 << k % PXF_BOX_GROUP);
    }
}

static pxf_status lower_boxes(pxf_builder *b, erasure e)
{
    int32_t stride = PXF_BOX_EDGES + b->channels;
    if (e.count > MOST_LISTED / stride)
        return pxf_refuse("an image of %d channel(s) may have %d boxes, not %d", b->channels,
                          MOST_LISTED / stride, e.count);
    bool noisy = e.noise->each || pxf_number(e.noise, 0, 0) > 0;
    pxf_stage stage = {0};
    pxf_operand fills;
    float *a;
    float *list;
    PXF_TRY(pxf_fill_from(b, e.fill, &fills));
    PXF_TRY(pxf_start_effect(b, noisy ? PXF_EFFECT_NOISY_BOXES : PXF_EFFECT_BOXES, 0, NULL, NULL,
                             &stage));
    PXF_TRY(pxf_build_operand(b, PXF_BOXES_NUMBERS, true, &stage.a, &a));
    int32_t length = pxf_max(e.count, 1) * stride + pxf_band_sets(e.count);
    PXF_TRY(pxf_build_operand(b, length, true, &stage.list, &list));
    for (int32_t i = 0; i < b->plan.count; i++, a += stage.a.length, list += stage.list.length) {
        int32_t listed = list_boxes(b, &e, &fills, i, &stage.sites[i], list);
        mark_bands(list, listed, stride);
        a[PXF_BOXES_COUNT] = (float)listed;
        a[PXF_BOXES_STRIDE] = (float)stride;
        a[PXF_BOXES_NOISE] = (float)(pxf_number(e.noise, i, 0) * pxf_white(b->dtype));
    }
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    return noisy ? pxf_build_settle(b) : PXF_OK;
}

enum {
    ERASE_BOXES,
    ERASE_FORMAT,
    ERASE_FILL,
    ERASE_NOISE
};

static const pxf_param_info erase_params[] = {
    PXF_FLOATS("boxes", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX,
               PXF_UNSET,
               "Four numbers for each box. Images that have fewer boxes than others make up the "
               "count with empty ones."),
    PXF_CHOICE("format", 0, PXF_WORDS("xywh", "xyxy"), 0,
               "What a box holds: a corner and a size, or two corners (the second exclusive)."),
    PXF_FLOATS("fill", PXF_PARAM_EACH, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX, 0,
               "In the image's own units: one number, one for each channel, or one for each "
               "channel of each box."),
    NOISE,
};

static void find_given_box(pxf_builder *b, const pxf_argument *args, int32_t image, int32_t index,
                           double edges[PXF_BOX_EDGES])
{
    (void)b;
    for (int k = 0; k < PXF_BOX_EDGES; k++)
        edges[k] = pxf_number(&args[ERASE_BOXES], image, index * PXF_BOX_EDGES + k) +
                   (k >= 2 && !pxf_int(&args[ERASE_FORMAT], 0) ? edges[k - 2] : 0);
}

static pxf_status lower_erase(pxf_builder *b, const pxf_argument *args)
{
    int32_t numbers = args[ERASE_BOXES].length;
    int32_t count = numbers / PXF_BOX_EDGES;
    int32_t fills = args[ERASE_FILL].length;
    if (numbers % PXF_BOX_EDGES)
        return pxf_refuse("boxes has %d number(s); give four for each box", numbers);
    if (fills != 1 && fills != b->channels && fills != (int64_t)count * b->channels)
        return pxf_refuse("fill has %d numbers; give one, one for each of the %d channel(s), or "
                          "that many for each of the %d box(es)",
                          fills, b->channels, count);
    return lower_boxes(
        b, (erasure){args, &args[ERASE_FILL], &args[ERASE_NOISE], find_given_box, count});
}

static pxf_status check_ascending(const pxf_builder *b, const pxf_argument *arg)
{
    for (int32_t i = 0; i < (arg->each ? b->plan.count : 1); i++)
        if (pxf_number(arg, i, 0) > pxf_number(arg, i, 1))
            return pxf_refuse("%s goes from %g down to %g; give the low end first",
                              arg->param->name, pxf_number(arg, i, 0), pxf_number(arg, i, 1));
    return PXF_OK;
}

static double between(double low, double high, double share)
{
    return low + (high - low) * share;
}

/* Puts a box of whole `sides` at any of the places where it fits. */
static void draw_place(const pxf_builder *b, int32_t image, int32_t index, const double sides[2],
                       double edges[PXF_BOX_EDGES])
{
    for (int axis = 0; axis < 2; axis++) {
        double places = pxf_build_size(b, image, axis) - sides[axis] + 1;
        edges[axis] = floor(places * pxf_draw_share(b, image, axis == PXF_X ? "x" : "y", index));
        edges[2 + axis] = edges[axis] + sides[axis];
    }
}

enum {
    RANDOM_SCALE,
    RANDOM_RATIO,
    RANDOM_FILL,
    RANDOM_NOISE
};

static const pxf_param_info random_params[] = {
    PXF_FLOATS("scale", PXF_PARAM_EACH, 2, 0, 1, PXF_UNSET,
               "The least and the greatest share of the area to erase. By default, 0.02 and 0.33."),
    PXF_FLOATS("ratio", PXF_PARAM_EACH, 2, 1e-6, 1e6, PXF_UNSET,
               "The least and the greatest height over width. By default, 0.3 and 3.3."),
    FILL,
    NOISE,
};

static bool draw_sides(const pxf_builder *b, const pxf_argument *args, int32_t image,
                       int32_t attempt, double sides[2])
{
    const pxf_argument *scale = &args[RANDOM_SCALE];
    const pxf_argument *ratio = &args[RANDOM_RATIO];
    double width = pxf_build_size(b, image, PXF_X);
    double height = pxf_build_size(b, image, PXF_Y);
    double area =
        width * height *
        between(pxf_number_or(scale, image, 0, 0.02), pxf_number_or(scale, image, 1, 0.33),
                pxf_draw_share(b, image, "scale", attempt));
    double aspect = exp(between(log(pxf_number_or(ratio, image, 0, 0.3)),
                                log(pxf_number_or(ratio, image, 1, 3.3)),
                                pxf_draw_share(b, image, "ratio", attempt)));
    sides[PXF_X] = rint(sqrt(area / aspect));
    sides[PXF_Y] = rint(sqrt(area * aspect));
    return sides[PXF_X] < width && sides[PXF_Y] < height;
}

static void find_random_box(pxf_builder *b, const pxf_argument *args, int32_t image, int32_t index,
                            double edges[PXF_BOX_EDGES])
{
    double sides[2];
    int32_t attempt = 0;
    while (attempt < ATTEMPTS && !draw_sides(b, args, image, attempt, sides))
        attempt++;
    if (attempt < ATTEMPTS)
        draw_place(b, image, index, sides, edges);
    pxf_build_report(b, "x", image, edges[0]);
    pxf_build_report(b, "y", image, edges[1]);
    pxf_build_report(b, "width", image, edges[2] - edges[0]);
    pxf_build_report(b, "height", image, edges[3] - edges[1]);
}

static pxf_status lower_random_erase(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(check_ascending(b, &args[RANDOM_SCALE]));
    PXF_TRY(check_ascending(b, &args[RANDOM_RATIO]));
    return lower_boxes(
        b, (erasure){args, &args[RANDOM_FILL], &args[RANDOM_NOISE], find_random_box, 1});
}

enum {
    COARSE_HOLES,
    COARSE_SIZE,
    COARSE_FILL,
    COARSE_NOISE
};

static const pxf_param_info coarse_params[] = {
    PXF_INT("holes", PXF_PARAM_EACH, 0, MOST_HOLES, 8, "How many. They may overlap."),
    PXF_FLOATS("size", PXF_PARAM_EACH, 2, 0, 1, PXF_UNSET,
               "The least and the greatest side of a hole, as shares of the image's. By default, "
               "0.05 and 0.15."),
    FILL,
    NOISE,
};

static void find_hole(pxf_builder *b, const pxf_argument *args, int32_t image, int32_t index,
                      double edges[PXF_BOX_EDGES])
{
    if (index >= pxf_int(&args[COARSE_HOLES], image))
        return;
    double sides[2];
    for (int axis = 0; axis < 2; axis++) {
        double share = between(pxf_number_or(&args[COARSE_SIZE], image, 0, 0.05),
                               pxf_number_or(&args[COARSE_SIZE], image, 1, 0.15),
                               pxf_draw_share(b, image, axis == PXF_X ? "width" : "height", index));
        sides[axis] = fmax(rint(share * pxf_build_size(b, image, axis)), 1);
    }
    draw_place(b, image, index, sides, edges);
}

static pxf_status lower_coarse_dropout(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(check_ascending(b, &args[COARSE_SIZE]));
    int32_t most = 0;
    for (int32_t i = 0; i < b->plan.count; i++)
        most = pxf_max(most, pxf_int(&args[COARSE_HOLES], i));
    return lower_boxes(b,
                       (erasure){args, &args[COARSE_FILL], &args[COARSE_NOISE], find_hole, most});
}

/* The first three are the same for both grids. */
enum {
    GRID_RATIO,
    GRID_OFFSET,
    GRID_FILL,
    GRIDMASK_PERIOD,
    GRIDMASK_ANGLE,
    DROPOUT_COLUMNS = GRIDMASK_PERIOD,
    DROPOUT_ROWS
};

#define GRID_RATIO_PARAM PXF_NUMBER("ratio", 0, 1, 0.5, "A hole's side over its cell's.")

static const pxf_param_info gridmask_params[] = {
    GRID_RATIO_PARAM,
    PXF_FLOATS("offset", PXF_PARAM_EACH, 2, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "Where a hole starts along the grid's two axes, in pixels. By default, anywhere at "
               "random."),
    FILL,
    PXF_NUMBER("period", 1, PXF_MAX_SIDE, PXF_UNSET,
               "A cell's side, in pixels. By default, a quarter of the shorter side."),
    PXF_NUMBER("angle", -FLT_MAX, FLT_MAX, 0,
               "By which the grid is turned anticlockwise, in degrees."),
};

static const pxf_param_info dropout_params[] = {
    GRID_RATIO_PARAM,
    PXF_FLOATS("offset", PXF_PARAM_EACH, 2, 0, 1, PXF_UNSET,
               "Where the holes lie in their cells, from 0, 0 at the top left to 1, 1 at the "
               "bottom right. By default, anywhere at random."),
    FILL,
    PXF_INT("columns", PXF_PARAM_EACH, 1, PXF_MAX_SIDE, 4, "The cells across."),
    PXF_INT("rows", PXF_PARAM_EACH, 1, PXF_MAX_SIDE, 4, "The cells down."),
};

/* `direction` is the axis's, and positions are those of pixels' centres. */
static void set_grid_axis(float *axis, const double direction[2], double period, double offset,
                          double ratio)
{
    axis[PXF_GRID_X] = (float)direction[PXF_X];
    axis[PXF_GRID_Y] = (float)direction[PXF_Y];
    axis[PXF_GRID_START] =
        (float)((direction[PXF_X] + direction[PXF_Y]) / 2 - fmod(offset, period));
    axis[PXF_GRID_PERIOD] = (float)period;
    axis[PXF_GRID_FREQUENCY] = (float)(1 / period);
    /* Rounding may take a position a little outside its period. */
    axis[PXF_GRID_HOLE] = ratio == 0 ? -FLT_MAX : ratio == 1 ? FLT_MAX : (float)(ratio * period);
}

static void gridmask_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image,
                             float *a)
{
    double period = pxf_number_or(&args[GRIDMASK_PERIOD], image, 0, pxf_shorter_side(b, image) / 4);
    double directions[2][2];
    pxf_turned_axes(pxf_number(&args[GRIDMASK_ANGLE], image, 0), directions);
    for (int axis = 0; axis < 2; axis++, a += PXF_GRID_AXIS) {
        double drawn = period * pxf_draw_share(b, image, "offset", axis);
        set_grid_axis(a, directions[axis], period,
                      pxf_number_or(&args[GRID_OFFSET], image, axis, drawn),
                      pxf_number(&args[GRID_RATIO], image, 0));
    }
}

static void dropout_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    double ratio = pxf_number(&args[GRID_RATIO], image, 0);
    for (int axis = 0; axis < 2; axis++, a += PXF_GRID_AXIS) {
        double period =
            pxf_build_size(b, image, axis) / pxf_number(&args[DROPOUT_COLUMNS + axis], image, 0);
        double share = pxf_number_or(&args[GRID_OFFSET], image, axis,
                                     pxf_draw_share(b, image, "offset", axis));
        set_grid_axis(a, (double[]){axis == PXF_X, axis == PXF_Y}, period,
                      share * (1 - ratio) * period, ratio);
    }
}

static pxf_status lower_grid(pxf_builder *b, const pxf_argument *args, pxf_effect_numbers *numbers)
{
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_GRID, PXF_GRID_NUMBERS, numbers, args, &stage));
    PXF_TRY(pxf_fill_from(b, &args[GRID_FILL], &stage.b));
    return pxf_build_stage(b, stage, PXF_ALL_CHANNELS);
}

static pxf_status lower_gridmask(pxf_builder *b, const pxf_argument *args)
{
    return lower_grid(b, args, gridmask_numbers);
}

static pxf_status lower_grid_dropout(pxf_builder *b, const pxf_argument *args)
{
    return lower_grid(b, args, dropout_numbers);
}

enum {
    CHANNEL_DROP,
    CHANNEL_RATE,
    CHANNEL_FILL
};

static const pxf_param_info channel_params[] = {
    {"drop", "For each channel, whether it is dropped. By default they are drawn.", PXF_PARAM_BOOL,
     PXF_PARAM_EACH, PXF_LENGTH_CHANNELS, 0, 1, PXF_UNSET, NULL},
    PXF_NUMBER("rate", 0, 1, 0.3, "The chance that a channel is dropped."),
    FILL,
};

/* The one with the highest draw, so that a channel is left whatever the rate. */
static int32_t spared_channel(const pxf_builder *b, int32_t image)
{
    int32_t spared = 0;
    for (int32_t c = 1; c < b->channels - pxf_color_has_alpha(b->color); c++)
        if (pxf_draw_share(b, image, "drop", c) > pxf_draw_share(b, image, "drop", spared))
            spared = c;
    return spared;
}

static pxf_status lower_channel_dropout(pxf_builder *b, const pxf_argument *args)
{
    const pxf_argument *drop = &args[CHANNEL_DROP];
    PXF_TRY(pxf_either(drop, &args[CHANNEL_RATE]));
    pxf_stage stage = {.form.kind = PXF_STAGE_AFFINE};
    pxf_operand fills;
    float *gains;
    float *offsets;
    PXF_TRY(pxf_fill_from(b, &args[CHANNEL_FILL], &fills));
    PXF_TRY(pxf_build_operand(b, b->channels, true, &stage.a, &gains));
    PXF_TRY(pxf_build_operand(b, b->channels, true, &stage.b, &offsets));
    for (int32_t i = 0; i < b->plan.count; i++) {
        int32_t spared = spared_channel(b, i);
        double rate = pxf_number(&args[CHANNEL_RATE], i, 0);
        for (int32_t c = 0; c < b->channels; c++) {
            bool drawn = c != spared && pxf_draw_share(b, i, "drop", c) < rate;
            bool dropped = pxf_number_or(drop, i, c, drawn) != 0;
            *gains++ = dropped ? 0 : 1;
            *offsets++ = dropped ? pxf_operand_at(&fills, i, c) : 0;
        }
    }
    return pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA);
}

const pxf_op_def pxf_erase_ops[] = {
    PXF_OP("erase", erase_params, PXF_OP_RANDOM, lower_erase,
           "Fills boxes with a colour or with noise.",
           "Inside a box, `out = fill + white * noise * n`, with `n` as in `gaussian_noise`. Edges "
           "round to the nearest pixel and are clipped to the image. A box may be empty, and a "
           "later one covers an earlier one."),
    PXF_OP("random_erase", random_params, PXF_OP_RANDOM, lower_random_erase,
           "Erases a random box, as torchvision's `RandomErasing` does.",
           "The area `A` is uniform within `scale`, and the logarithm of the aspect `r` within "
           "those of `ratio`. The box is `round(sqrt(A / r))` wide and `round(sqrt(A r))` high. "
           "The first of ten such that is both narrower and lower than the image is erased, at a "
           "uniformly drawn place. Its `x`, `y`, `width` and `height` can be asked for. "
           "torchvision's default is `probability=0.5`, and its `value=\"random\"` is `noise=1`."),
    PXF_OP(
        "coarse_dropout", coarse_params, PXF_OP_RANDOM, lower_coarse_dropout,
        "Erases several small random boxes.",
        "Each side of each hole is a share of the image's, uniform within `size`, and rounded to "
        "at least one pixel. The hole is erased at a uniformly drawn place inside the image."),
    PXF_OP(
        "gridmask", gridmask_params, PXF_OP_RANDOM, lower_gridmask,
        "Erases a square in each cell of a grid, which may be turned.",
        "With `x, y` a pixel's centre, measured from the image's corner, `u = x cos(angle) - y "
        "sin(angle) - offset[0]` and `v = x sin(angle) + y cos(angle) - offset[1]`. The pixel "
        "becomes `fill` if both `u mod period` and `v mod period` are less than `ratio * period`."),
    PXF_OP("grid_dropout", dropout_params, PXF_OP_RANDOM, lower_grid_dropout,
           "Divides the image into cells, and erases a box in each.",
           "Along each axis, a hole covers `ratio` of its cell and starts `offset * (1 - ratio)` "
           "into it. A pixel becomes `fill` if its centre is in a hole."),
    PXF_OP("channel_dropout", channel_params, PXF_OP_ANY_SIZE | PXF_OP_RANDOM,
           lower_channel_dropout, "Erases whole channels.",
           "In a dropped channel, `out = 0 * in + fill`. Without `drop`, each channel draws a "
           "number from 0 to 1 and is dropped if that is below `rate`; but the one that draws the "
           "highest is always kept." PXF_KEEPS_ALPHA),
    {.lower = NULL},
};
