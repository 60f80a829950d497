/* Canny's edges, in the three passes that plan/shared/canny.h describes. */
#include "ops/filter.h"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/canny.h"

enum {
    LOW,
    HIGH,
    SIZE,
    NORM,
    OPERATOR,
    MATCH
};

static const pxf_param_info canny_params[] = {
    PXF_FLOATS("low", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, 0, 1e15, PXF_UNSET,
               "The strength above which an edge goes on, in the image's own units."),
    PXF_FLOATS("high", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, 0, 1e15, PXF_UNSET,
               "The strength above which one starts."),
    PXF_INT("size", PXF_PARAM_ODD, 3, 5, 3, "That of Sobel's kernels, 3 or 5."),
    PXF_CHOICE("norm", 0, PXF_WORDS("l1", "l2"), 0,
               "Whether a strength is `|dx| + |dy|` or `sqrt(dx^2 + dy^2)`."),
    PXF_CHOICE("operator", 0, PXF_WORDS("sobel", "scharr"), 0,
               "Scharr's kernels are of 3, and smooth by `3 10 3`."),
    PXF_CHOICE("match", 0, PXF_WORDS("opencv", "npp"), 0, "Whose ridges to find."),
};

static float as_strength(const pxf_builder *b, int variant, double threshold)
{
    if (variant & PXF_CANNY_AS_NPP)
        return (float)ceil(threshold);
    double strength = variant & PXF_CANNY_SQUARES ? threshold * threshold : threshold;
    if (variant & PXF_CANNY_LONG_SQUARES)
        return pxf_long_strength((int32_t)fmin(strength, 1 << 30));
    return (float)(pxf_is_integer(b->dtype) ? floor(strength) : strength);
}

static pxf_status set_thresholds(pxf_builder *b, const pxf_argument *args, pxf_step *step)
{
    float *thresholds;
    PXF_TRY(
        pxf_build_operand(b, 2, args[LOW].each || args[HIGH].each, &step->numbers, &thresholds));
    for (int32_t i = 0; i < pxf_values_in(b, &step->numbers); i++) {
        double low = pxf_number(&args[LOW], i, 0);
        double high = pxf_number(&args[HIGH], i, 0);
        if (low > high)
            return pxf_refuse("low is %g; it must be at most high, which is %g", low, high);
        *thresholds++ = as_strength(b, step->variant, low);
        *thresholds++ = as_strength(b, step->variant, high);
    }
    return PXF_OK;
}

static pxf_status make_room_for_cells(pxf_builder *b)
{
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        int32_t cells[2] = {pxf_ceil_div(pxf_build_size(b, i, PXF_X), 2 * PXF_CELL_UNIT) *
                                PXF_CELL_UNIT,
                            pxf_ceil_div(pxf_build_size(b, i, PXF_Y), 2)};
        if ((int64_t)cells[PXF_X] * cells[PXF_Y] >= PXF_MAX_CELLS)
            return pxf_fail(PXF_ERROR_UNSUPPORTED, "image %d is too large; crop it to 2^29 pixels",
                            i);
        PXF_TRY(pxf_build_made(b, i, cells));
    }
    b->channels = 1;
    b->color = PXF_COLOR_GRAY;
    b->dtype = PXF_F32; /* for its size alone */
    return pxf_build_next_pass(b);
}

static pxf_status find_ridges(pxf_builder *b, const pxf_argument *args)
{
    int32_t size = pxf_int(&args[SIZE], 0);
    bool squares = pxf_int(&args[NORM], 0);
    bool scharr = pxf_int(&args[OPERATOR], 0);
    bool as_npp = pxf_int(&args[MATCH], 0);
    if (scharr && size != 3)
        return pxf_refuse("operator=scharr has only size=3");
    if (as_npp && !pxf_is_integer(b->dtype))
        return pxf_refuse("match=npp is for integer images; convert the image first");
    pxf_step *step = pxf_build_step(b, PXF_STEP_RIDGES);
    step->stencil = (pxf_stencil){.size = {2 * size, 2 * size}};
    step->border = PXF_BORDER_REPLICATE;
    step->made_lanes = 1;
    step->variant =
        (size == 5 ? PXF_CANNY_WIDE : 0) | (squares ? PXF_CANNY_SQUARES : 0) |
        (scharr ? PXF_CANNY_SCHARR : 0) | (as_npp ? PXF_CANNY_AS_NPP : 0) |
        ((size == 5 || scharr) && squares && !as_npp && b->dtype <= PXF_I8 ? PXF_CANNY_LONG_SQUARES
                                                                           : 0);
    PXF_TRY(set_thresholds(b, args, step));
    return make_room_for_cells(b);
}

/* A pass of its own before the open one, which changes that one's source where it lies. */
static pxf_status link_ridges(pxf_builder *b)
{
    pxf_builder linker = *b;
    PXF_TAKE(b->arena, linker.pass, 1);
    *linker.pass = *b->pass;
    PXF_TAKE(b->arena, linker.pass->geometry, pxf_build_distinct(b));
    memcpy(linker.pass->geometry, b->pass->geometry, pxf_build_distinct(b) * sizeof(pxf_geometry));
    pxf_build_step(&linker, PXF_STEP_LINKS)->stencil = (pxf_stencil){.size = {3, 3}};
    PXF_TRY(pxf_build_finish(&linker, &b->pass->source));
    b->link = linker.link;
    return PXF_OK;
}

static pxf_status draw_edges(pxf_builder *b, const pxf_geometry *input, pxf_dtype dtype)
{
    pxf_step *step = pxf_build_step(b, PXF_STEP_EDGES);
    step->stencil = (pxf_stencil){.size = {1, 1}};
    step->made_lanes = 1;
    for (int32_t i = 0; i < pxf_build_distinct(b); i++)
        PXF_TRY(pxf_build_made(
            b, i, (int32_t[]){input[i].before[PXF_X].size, input[i].before[PXF_Y].size}));
    b->dtype = PXF_U8;
    return pxf_build_convert(b, dtype, true);
}

static bool may_have_weak_ridges(const pxf_argument *args)
{
    return args[LOW].each || args[HIGH].each ||
           pxf_number(&args[LOW], 0, 0) < pxf_number(&args[HIGH], 0, 0);
}

static pxf_status lower_canny(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_check_is_odd(&args[SIZE]));
    if (b->channels > PXF_MAX_LANES)
        return pxf_refuse("it takes up to %d channels, but the image has %d", PXF_MAX_LANES,
                          b->channels);
    PXF_TRY(pxf_build_room_for_step(b));
    if (pxf_color_has_alpha(b->color))
        PXF_TRY(pxf_lower_color(b, b->color,
                                b->channels == 2             ? PXF_COLOR_GRAY
                                : b->color == PXF_COLOR_BGRA ? PXF_COLOR_BGR
                                                             : PXF_COLOR_RGB));
    PXF_TRY(pxf_build_round(b));
    if (b->active) /* the other images go through the passes whole, in place of cells */
        PXF_TRY(pxf_build_vary(b));
    const pxf_geometry *input = b->pass->geometry;
    pxf_dtype dtype = b->dtype;
    PXF_TRY(find_ridges(b, args));
    if (may_have_weak_ridges(args))
        PXF_TRY(link_ridges(b));
    return draw_edges(b, input, dtype);
}

const pxf_op_def pxf_canny_ops[] = {
    PXF_OP("canny", canny_params, PXF_OP_MOVES_PIXELS, lower_canny,
           "Finds edges, as OpenCV's `Canny` does: one channel, white on black.",
           "`dx` and `dy` are Sobel's gradients, unscaled and with the border `replicate`, of the "
           "first channel where they are strongest; a declared alpha is left out. Their direction "
           "is taken to the nearest 45 degrees. A ridge is stronger than `low` and than its two "
           "neighbours in that direction, though it may equal the one to its right or the one "
           "below it; beyond the image, strengths are 0. Edges are the ridges that a chain of "
           "touching ridges joins to one stronger than `high`. Nothing is blurred first. The input "
           "is rounded to the image's type, also inside a chain.\n\nWith `match=npp`, strengths "
           "are rounded down, and beyond the image are those of its edge; a ridge may equal its "
           "neighbours and the thresholds; channels compete by `l2`; and with `scharr` the two "
           "diagonals change places."),
    {.lower = NULL},
};
