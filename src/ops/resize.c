/* Resize and letterbox. */
#include "ops/warping.h"
#include "plan/shared/resample.h"

#define EACH PXF_PARAM_EACH

/* The two operations start with the same parameters. */
enum {
    WIDTH,
    HEIGHT,
    FILTER,
    ANTIALIAS,
    COORDINATES,
    MATCH,
    ALPHA,
    LINEAR_LIGHT,
    OWN_PARAMS
};
enum {
    SHORTER = OWN_PARAMS,
    LONGER,
    SCALE,
    EDGES,
    FALLOFF,
    CUBIC,
    BOX
};
enum {
    FILL = OWN_PARAMS,
    ALIGN,
    ENLARGE
};

enum {
    MATCH_PILLOW13 = PXF_MATCH_TORCH + 1,
    MATCH_NPP,
    USUAL_FALLOFF = 2
};

#define SAMPLING_PARAMS                                                                            \
    PXF_CHOICE("filter", 0, pxf_filter_names, PXF_FILTER_LINEAR, "The interpolation filter."),     \
        PXF_BOOL("antialias", 0, PXF_UNSET,                                                        \
                 "Widen the filter when shrinking. True by default, but false with "               \
                 "`match=opencv`, `torch` and `npp`."),                                            \
        PXF_CHOICE("coordinates", 0, PXF_WORDS("half_pixel", "asymmetric", "align_corners"),       \
                   PXF_UNSET,                                                                      \
                   "Where output pixels lie in the source: `half_pixel` by default, or as the "    \
                   "matched library has it."),                                                     \
        PXF_CHOICE("match", 0, pxf_match_names, PXF_MATCH_NONE, "Give another library's pixels."), \
        PXF_BOOL("alpha", 0, PXF_UNSET,                                                            \
                 "Weight the colours by the last of 2 or 4 channels. By default true if the "      \
                 "image's colour declares "                                                        \
                 "alpha, but false with `match=opencv`, `torch` and `npp`."),                      \
        PXF_BOOL("linear_light", 0, false,                                                         \
                 "Take the samples as sRGB, and filter the light that they stand for.")

static const pxf_param_info resize_params[] = {
    PXF_SIDE("width", EACH, "The output's width. Given alone, the height keeps the shape."),
    PXF_SIDE("height", EACH, "The output's height. Given alone, the width keeps the shape."),
    SAMPLING_PARAMS,
    PXF_SIDE("shorter", EACH,
             "The length of the shorter side. The other keeps the shape, rounded down as in "
             "torchvision."),
    PXF_SIDE(
        "longer", EACH,
        "The length of the longer side, likewise; or, with `shorter`, the most that it may be."),
    PXF_FLOATS("scale", EACH, 1, 1e-6, 1e6, PXF_UNSET,
               "In place of a size: a factor for both sides, which are then rounded down."),
    PXF_CHOICE("edges", 0, PXF_WORDS("inside", "replicate"), 0,
               "Whether the filter takes only the samples inside the image, or takes the edge's "
               "for those beyond it."),
    PXF_INT("falloff", 0, USUAL_FALLOFF, 16, USUAL_FALLOFF,
            "For `gaussian`: a greater one is sharper."),
    PXF_CUBIC,
    PXF_FLOATS("box", EACH, 4, -2.0 * PXF_MAX_SIDE, 2.0 * PXF_MAX_SIDE, PXF_UNSET,
               "The x, y, width and height of the part to resize, which may be fractions. Unlike "
               "after a crop, the filter sees what lies around it."),
};

static const pxf_param_info letterbox_params[] = {
    PXF_SIDE("width", EACH | PXF_PARAM_REQUIRED, "The output's width."),
    PXF_SIDE("height", EACH | PXF_PARAM_REQUIRED, "The output's height."),
    SAMPLING_PARAMS,
    PXF_FILL,
    PXF_CHOICE("align", 0, PXF_WORDS("center", "top_left"), 0, "Where the picture goes."),
    PXF_BOOL("enlarge", 0, true, "Whether a picture that fits already is made larger."),
};

static bool is_matched(pxf_resample_rule rule)
{
    return rule.match != PXF_MATCH_NONE || rule.as_npp;
}

static bool follows_pillow(pxf_resample_rule rule)
{
    return !is_matched(rule) || rule.match == PXF_MATCH_PILLOW;
}

static bool library_has_coordinates(pxf_resample_rule rule, int usual)
{
    if (rule.match == PXF_MATCH_NONE || rule.coordinates == usual)
        return true;
    if (rule.match != PXF_MATCH_TORCH || rule.filter == PXF_FILTER_AREA)
        return false;
    return rule.coordinates ==
           (rule.filter == PXF_FILTER_NEAREST ? PXF_HALF_PIXEL : PXF_ALIGN_CORNERS);
}

static pxf_status read_npp_rule(const pxf_argument *args, pxf_resample_rule *rule)
{
    int filter = pxf_int(&args[FILTER], 0);
    if (pxf_int_or(&args[ANTIALIAS], 0, false) || pxf_given(&args[COORDINATES]) ||
        filter == PXF_FILTER_GAUSSIAN)
        return pxf_refuse("match=npp has no antialias, no coordinates and no filter=gaussian");
    *rule = (pxf_resample_rule){.filter = (uint8_t)filter,
                                .antialias = filter == PXF_FILTER_AREA,
                                .replicates = true,
                                .cubic = PXF_CUBIC_LAGRANGE,
                                .as_npp = true};
    return PXF_OK;
}

static pxf_status read_rule(const pxf_argument *args, pxf_resample_rule *rule)
{
    int match = pxf_int(&args[MATCH], 0);
    if (match == MATCH_NPP)
        return read_npp_rule(args, rule);
    int filter = pxf_int(&args[FILTER], 0);
    *rule = (pxf_resample_rule){
        .filter = (uint8_t)filter, .pillow13 = match == MATCH_PILLOW13, .falloff = USUAL_FALLOFF};
    rule->match = (uint8_t)(rule->pillow13 ? PXF_MATCH_PILLOW : match);
    int usual =
        filter == PXF_FILTER_NEAREST && !follows_pillow(*rule) ? PXF_ASYMMETRIC : PXF_HALF_PIXEL;
    rule->coordinates = (uint8_t)pxf_int_or(&args[COORDINATES], 0, usual);
    rule->antialias = (uint8_t)pxf_int_or(&args[ANTIALIAS], 0, follows_pillow(*rule));
    /* Nearest never antialiases and area always does, whatever is asked. */
    if (filter == PXF_FILTER_NEAREST || filter == PXF_FILTER_AREA)
        rule->antialias = filter == PXF_FILTER_AREA && follows_pillow(*rule);
    else if (rule->match == (rule->antialias ? PXF_MATCH_OPENCV : PXF_MATCH_PILLOW))
        return pxf_refuse("match=%s %s antialiases; leave out antialias", pxf_match_names[match],
                          rule->antialias ? "never" : "always");
    if ((match != PXF_MATCH_NONE && filter == PXF_FILTER_GAUSSIAN) ||
        (match == PXF_MATCH_TORCH && filter == PXF_FILTER_LANCZOS))
        return pxf_refuse("match=%s has no filter=%s", pxf_match_names[match],
                          pxf_filter_names[filter]);
    if (!library_has_coordinates(*rule, usual))
        return pxf_refuse("match=%s has no coordinates=%s for filter=%s", pxf_match_names[match],
                          args[COORDINATES].param->choices[rule->coordinates],
                          pxf_filter_names[filter]);
    return PXF_OK;
}

static pxf_status read_filter_shape(const pxf_argument *args, pxf_resample_rule *rule)
{
    for (const pxf_argument *arg = &args[EDGES]; arg <= &args[BOX]; arg++)
        if (pxf_given(arg) && (rule->as_npp ? arg != &args[BOX] : rule->match != PXF_MATCH_NONE))
            return pxf_refuse("a matched library samples in its own way; leave out %s",
                              arg->param->name);
    rule->boxed = pxf_given(&args[BOX]);
    if (rule->boxed && rule->coordinates != PXF_HALF_PIXEL)
        return pxf_refuse("box says where the output lies; leave out coordinates");
    if (rule->as_npp)
        return PXF_OK;
    rule->cubic = (uint8_t)pxf_int(&args[CUBIC], 0);
    rule->replicates = (uint8_t)pxf_int(&args[EDGES], 0);
    rule->falloff = (uint8_t)pxf_int(&args[FALLOFF], 0);
    return PXF_OK;
}

/* One resize, from its rule on. Between its beginning and its end, the caller sets the sizes. */
typedef struct resampling {
    pxf_resample_rule rule;
    bool weights_by_alpha;
    bool as_pillow_bytes;
    bool in_linear_light;
    pxf_operand white; /* for each image: 0 where alpha is to be left out after all */
    float *whites;
    pxf_resample_box *boxes; /* for each geometry; or null */
} resampling;

static pxf_status premultiply(pxf_builder *b, resampling *r)
{
    if (b->channels != 2 && b->channels != 4)
        return pxf_refuse("alpha=true needs 2 or 4 channels, but the image has %d", b->channels);
    PXF_TRY(pxf_build_operand(b, 1, r->as_pillow_bytes && b->pass->geometry_varies, &r->white,
                              &r->whites));
    for (int32_t i = 0; i < pxf_values_in(b, &r->white); i++)
        r->whites[i] = pxf_white(b->dtype);
    b->exact = false;
    PXF_TRY(pxf_build_stage(b, (pxf_stage){.form.kind = PXF_STAGE_PREMULTIPLY, .a = r->white},
                            PXF_ALL_CHANNELS));
    return r->as_pillow_bytes ? pxf_build_round(b) : PXF_OK;
}

static pxf_status change_light(pxf_builder *b, const resampling *r, pxf_function function)
{
    pxf_stage stage = pxf_function_stage(b, function);
    PXF_TRY(pxf_build_constant(b, 1.0 / pxf_white(b->dtype), &stage.a));
    PXF_TRY(pxf_build_constant(b, pxf_white(b->dtype), &stage.b));
    b->exact = false;
    pxf_color color = b->color; /* `alpha=true` declares the last channel for this once */
    b->color = r->weights_by_alpha ? PXF_COLOR_RGBA : color;
    pxf_status status = pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA);
    b->color = color;
    return status;
}

static pxf_status begin_resampling(pxf_builder *b, const pxf_argument *args, resampling *r)
{
    bool nearest = r->rule.filter == PXF_FILTER_NEAREST;
    r->as_pillow_bytes = b->dtype == PXF_U8 && r->rule.match == PXF_MATCH_PILLOW && !nearest;
    r->weights_by_alpha =
        pxf_int_or(&args[ALPHA], 0, pxf_color_has_alpha(b->color) && follows_pillow(r->rule)) &&
        !nearest;
    r->in_linear_light = pxf_int(&args[LINEAR_LIGHT], 0) && !nearest;
    if (r->in_linear_light && is_matched(r->rule))
        return pxf_refuse("no matched library resizes in linear light; leave out match");
    PXF_TRY(pxf_build_room_for_step(b));
    if (r->in_linear_light)
        PXF_TRY(change_light(b, r, PXF_FUNCTION_TO_LINEAR));
    if (is_matched(r->rule))
        PXF_TRY(pxf_build_round(b));
    if (r->weights_by_alpha)
        PXF_TRY(premultiply(b, r));
    pxf_step *step = pxf_build_step(b, PXF_STEP_RESAMPLE);
    step->resample = r->rule;
    if (r->as_pillow_bytes)
        step->arithmetic = PXF_ARITHMETIC_PILLOW;
    else if (step->arithmetic == PXF_ARITHMETIC_BYTES && r->rule.match == PXF_MATCH_OPENCV &&
             r->rule.filter == PXF_FILTER_LINEAR)
        step->arithmetic = PXF_ARITHMETIC_OPENCV;
    return PXF_OK;
}

static pxf_status set_size(pxf_builder *b, const resampling *r, int32_t image, const int32_t out[2])
{
    int32_t in[2] = {pxf_build_size(b, image, PXF_X), pxf_build_size(b, image, PXF_Y)};
    PXF_TRY(pxf_build_made(b, image, out));
    /* Pillow copies an image whose size stays, and so keeps the colours under its alpha. */
    if (r->weights_by_alpha && r->as_pillow_bytes && !b->size_on_device && in[0] == out[0] &&
        in[1] == out[1])
        r->whites[image] = 0;
    for (int axis = 0; b->transforms && r->boxes && axis < 2; axis++) {
        pxf_resample_span span = r->boxes[image].along[axis];
        pxf_build_scaled(b, image, axis, span.length / out[axis], span.start);
    }
    for (int axis = 0; b->transforms && !r->boxes && axis < 2; axis++) {
        bool corners = r->rule.coordinates == PXF_ALIGN_CORNERS && out[axis] > 1;
        double scale = (double)(in[axis] - corners) / (out[axis] - corners);
        bool centered = r->rule.coordinates == PXF_HALF_PIXEL ||
                        (r->rule.filter == PXF_FILTER_NEAREST && !corners);
        pxf_build_scaled(b, image, axis, scale,
                         r->rule.as_npp ? pxf_npp_start(r->rule, scale)
                         : centered     ? 0
                                        : (1 - scale) / 2);
    }
    return PXF_OK;
}

static pxf_status end_resampling(pxf_builder *b, const resampling *r)
{
    b->size_on_device = false;
    if (r->weights_by_alpha) {
        uint8_t kind = r->as_pillow_bytes ? PXF_STAGE_UNPREMULTIPLY_DOWN : PXF_STAGE_UNPREMULTIPLY;
        PXF_TRY(
            pxf_build_stage(b, (pxf_stage){.form.kind = kind, .a = r->white}, PXF_ALL_CHANNELS));
    } else if (r->rule.filter == PXF_FILTER_NEAREST ||
               b->pass->step.arithmetic >= PXF_ARITHMETIC_PILLOW) {
        return PXF_OK;
    }
    if (r->in_linear_light)
        PXF_TRY(change_light(b, r, PXF_FUNCTION_FROM_LINEAR));
    PXF_TRY(pxf_build_settle(b));
    return is_matched(r->rule) ? pxf_build_round(b) : PXF_OK;
}

/* One more than the limit stands for any size beyond it. */
static int32_t as_side(double length)
{
    return pxf_nearest_within(length, 1, PXF_MAX_SIDE + 1);
}

static void size_by_sides(const pxf_argument *args, int32_t image, const int32_t in[2],
                          int32_t out[2])
{
    int shorter = in[PXF_X] <= in[PXF_Y] ? PXF_X : PXF_Y;
    int longer = !shorter;
    int32_t limit = pxf_int_or(&args[LONGER], image, INT32_MAX);
    double sides[2] = {in[shorter], in[longer]};
    if (pxf_given(&args[SHORTER])) {
        sides[0] = pxf_int(&args[SHORTER], image);
        sides[1] = floor(sides[0] * in[longer] / in[shorter]);
    }
    if (sides[1] > limit || !pxf_given(&args[SHORTER])) {
        sides[0] = floor(limit * sides[0] / sides[1]);
        sides[1] = limit;
    }
    out[shorter] = as_side(sides[0]);
    out[longer] = as_side(sides[1]);
}

static void size_by_axes(const pxf_argument *args, int32_t image, const int32_t in[2],
                         int32_t out[2])
{
    for (int axis = 0; axis < 2; axis++)
        out[axis] =
            pxf_given(&args[WIDTH + axis])
                ? pxf_int(&args[WIDTH + axis], image)
                : as_side(pxf_number(&args[WIDTH + !axis], image, 0) * in[axis] / in[!axis]);
}

static pxf_status read_box(const pxf_builder *b, const pxf_argument *args, int32_t image,
                           pxf_resample_box *box)
{
    for (int axis = 0; axis < 2; axis++) {
        double start = box->along[axis].start = pxf_number(&args[BOX], image, axis);
        double length = box->along[axis].length = pxf_number(&args[BOX], image, 2 + axis);
        if (length < 1e-6)
            return pxf_refuse("box %d is empty; its width and height must be above 0", image);
        if (!b->pass->step.resample.replicates &&
            (start < 0 || start + length > pxf_build_size(b, image, axis)))
            return pxf_refuse("box %d leaves its image; give edges=replicate", image);
    }
    return PXF_OK;
}

static pxf_status read_boxes(pxf_builder *b, const pxf_argument *args, resampling *r)
{
    if (b->size_on_device)
        return pxf_refuse("after a crop by boxes in GPU memory, leave out box");
    float *numbers;
    PXF_TRY(pxf_build_operand(b, sizeof *r->boxes / sizeof(float), b->pass->geometry_varies,
                              &b->pass->step.numbers, &numbers));
    r->boxes = (void *)numbers;
    for (int32_t i = 0; i < pxf_build_distinct(b); i++)
        PXF_TRY(read_box(b, args, i, &r->boxes[i]));
    return PXF_OK;
}

/* The margin lets 0.29 of 100 be 29, which in binary it is not. */
static void size_by_scale(const pxf_argument *args, int32_t image, const int32_t in[2],
                          int32_t out[2])
{
    for (int axis = 0; axis < 2; axis++)
        out[axis] = as_side(floor(in[axis] * pxf_number(&args[SCALE], image, 0) + 1e-7));
}

static pxf_status lower_resize(pxf_builder *b, const pxf_argument *args)
{
    bool by_axes = pxf_given(&args[WIDTH]) || pxf_given(&args[HEIGHT]);
    bool by_sides = pxf_given(&args[SHORTER]) || pxf_given(&args[LONGER]);
    if (by_axes + by_sides + pxf_given(&args[SCALE]) != 1)
        return pxf_refuse(
            "give either width and height (or one of them), or shorter or longer, or scale");
    if (b->size_on_device && !(pxf_given(&args[WIDTH]) && pxf_given(&args[HEIGHT])))
        return pxf_refuse("after a crop by boxes in GPU memory, give both width and height");
    if (pxf_given(&args[BOX]) && !(pxf_given(&args[WIDTH]) && pxf_given(&args[HEIGHT])))
        return pxf_refuse("with box, give both width and height");
    resampling r = {0};
    PXF_TRY(read_rule(args, &r.rule));
    PXF_TRY(read_filter_shape(args, &r.rule));
    PXF_TRY(begin_resampling(b, args, &r));
    if (r.rule.boxed)
        PXF_TRY(read_boxes(b, args, &r));
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        int32_t in[2] = {pxf_build_size(b, i, PXF_X), pxf_build_size(b, i, PXF_Y)};
        int32_t out[2];
        (by_axes ? size_by_axes : by_sides ? size_by_sides : size_by_scale)(args, i, in, out);
        PXF_TRY(set_size(b, &r, i, out));
    }
    return end_resampling(b, &r);
}

static pxf_status lower_letterbox(pxf_builder *b, const pxf_argument *args)
{
    bool enlarge = pxf_int(&args[ENLARGE], 0);
    bool centers = pxf_int(&args[ALIGN], 0) == 0;
    resampling r = {0};
    PXF_TRY(read_rule(args, &r.rule));
    PXF_TRY(begin_resampling(b, args, &r));
    pxf_device_crop *on_device = &b->pass->device_crop;
    on_device->fit =
        b->size_on_device; /* then the picture fills the canvas until the kernel fits it */
    on_device->fit_enlarges = on_device->fit && enlarge;
    on_device->fit_centers = on_device->fit && centers;
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        int32_t in[2] = {pxf_build_size(b, i, PXF_X), pxf_build_size(b, i, PXF_Y)};
        int32_t canvas[2] = {pxf_int(&args[WIDTH], i), pxf_int(&args[HEIGHT], i)};
        int32_t fitted[2];
        pxf_fit(in, canvas, enlarge, fitted);
        PXF_TRY(set_size(b, &r, i, on_device->fit ? canvas : fitted));
    }
    PXF_TRY(end_resampling(b, &r));

    pxf_operand fill;
    PXF_TRY(pxf_fill_from(b, &args[FILL], &fill));
    PXF_TRY(pxf_build_padding(b, PXF_BORDER_CONSTANT, fill));
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        for (int axis = 0; axis < 2; axis++) {
            int32_t canvas = pxf_int(&args[WIDTH + axis], i);
            pxf_build_window(b, i, axis, centers ? -(canvas - pxf_build_size(b, i, axis)) / 2 : 0,
                             canvas);
        }
    }
    return PXF_OK;
}

enum {
    RESIZES = PXF_OP_MOVES_LABELS | PXF_OP_MOVES_PIXELS | PXF_OP_RESHAPES | PXF_OP_ANY_SIZE
};

const pxf_op_def pxf_resize_ops[] = {
    PXF_OP(
        "resize", resize_params, RESIZES, lower_resize, "Resamples each image to a new size.",
        "Along each axis, `n` samples become `m`, at the ratio `r = n / m`. Output `i` lies at `c` "
        "in the source: "
        "`(i + 0.5) r - 0.5` for `half_pixel`; `min(i r, n - 1)` for `asymmetric`; and `i r` with "
        "`r = (n - 1) / (m - 1)` for `align_corners` (if `m` is 1, `c = 0` and `r = n`). It is the "
        "mean of the "
        "samples `k` inside the image, "
        "weighted by `f((k - c) / s)`, where `s` is `max(r, 1)` if antialiased and otherwise 1. "
        "With `edges=replicate` every `k` counts, and those beyond an edge have its sample. "
        "With `box`, `r` is its side over `m`, and `c` is further on by its `x` or `y`.\n\n"
        "| `filter` | `f(x)` |\n|---|---|\n"
        "| `linear` | `1 - abs(x)`, within 1 |\n"
        "| `cubic` | within 2. `catmull_rom` is Keys' cubic with `a = -0.5`; `lagrange` goes "
        "through the four samples; "
        "`b_spline` and `b05c03` are Mitchell and Netravali's with `(B, C)` of (1, 0) and (0.5, "
        "0.3) |\n"
        "| `lanczos` | `sinc(x) sinc(x / 3)`, within 3 |\n"
        "| `gaussian` | `exp(-falloff x^2)`, within 2 |\n"
        "| `area` | the overlap of pixel `k` with a span of `n / m` around `c` |\n"
        "| `nearest` | sample `floor(c + 0.5)` alone; `floor(i r)` for `asymmetric` |\n\n"
        "With `alpha`, colours are multiplied by alpha before and divided by it after; where it is "
        "0, they are 0.\n\n"
        "With `linear_light`, colours go through the sRGB curve to light before that, and back "
        "after it.\n\n"
        "| `match` | Gives | How closely |\n|---|---|---|\n"
        "| `pillow` | `Image.resize` of Pillow 12, where `area` is `BOX` | every byte of u8 |\n"
        "| `pillow13` | the same of Pillow 13, which filters some shapes in the other order | "
        "every byte of u8 |\n"
        "| `opencv` | `cv2.resize`, where `lanczos` is `INTER_LANCZOS4` | every byte of u8 for "
        "`nearest` and `linear`; otherwise within 1 |\n"
        "| `torch` | `F.interpolate`; `nearest` with `coordinates=half_pixel` is `nearest-exact` | "
        "within 1e-4 of the range |\n"
        "| `npp` | `nppiResize`: `c` is `i r`, less 0.25 if `r < 1`, in f32; `cubic` is "
        "`lagrange`, `area` is `NPPI_INTER_SUPER`, and edges are replicated. It takes a `box` | "
        "`nearest` exactly; otherwise within 1 |\n\n"
        "A matched resize rounds its input and its result to the image's type, also inside a "
        "chain."),
    PXF_OP("letterbox", letterbox_params, RESIZES, lower_letterbox,
           "Fits each image into a size, keeping its shape, and fills the rest.",
           "A `W` by `H` image is resized, as by `resize`, to `round(W r)` by `round(H r)`, where "
           "`r = min(width / W, height / H)` and halves round to even. When centred, an odd pixel "
           "of padding goes below or to the right."),
    {.lower = NULL},
};
