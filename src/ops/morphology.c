/* Erosion, dilation, and the two in turn. */
#include "ops/filter.h"

#define EACH PXF_PARAM_EACH

enum {
    /* A rectangle of more places than this is worth a pass for each direction. */
    MOST_IN_ONE_PASS = 4096,
    MOST_MARKED_IN_ONE_PASS = 49, /* where sizes differ, every place is compared */
    WIDEST_REACH = 127            /* to either side, in one pass */
};

enum {
    SIZE,
    KERNEL,
    WIDTH,
    HEIGHT,
    ANCHOR_X,
    ANCHOR_Y,
    EDGES
};

static const pxf_param_info params[] = {
    PXF_INT("size", EACH, 1, PXF_MAX_KERNEL, 3, "The width and height of a square window."),
    PXF_FLOATS("kernel", PXF_ANYWHERE, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX, PXF_UNSET,
               "A structuring element, row by row, in place of `size`. The window is its places "
               "that are not 0, and must have one."),
    PXF_KERNEL_SIDE("width", EACH,
                    "The width of a rectangle, in place of `size`; or the kernel's."),
    PXF_KERNEL_SIDE("height", EACH, "The height, likewise."),
    PXF_KERNEL_ANCHOR("anchor_x",
                      "The window's column on the pixel itself; by default `width // 2`."),
    PXF_KERNEL_ANCHOR("anchor_y", "Its row; by default `height // 2`."),
    PXF_EDGE_PARAMS(PXF_BORDER_REPLICATE),
};

/* One window, or several that in turn make a rectangle. */
typedef struct windows {
    int count;
    pxf_stencil of[2 + PXF_MAX_KERNEL / (2 * WIDEST_REACH)];
} windows;

static pxf_status read_kernel(pxf_builder *b, const pxf_argument *args, pxf_stencil *window)
{
    const pxf_argument *kernel = &args[KERNEL];
    if (args[WIDTH].each || args[HEIGHT].each)
        return pxf_refuse("all kernels must have one width and height; pad them with zeros");
    PXF_TRY(pxf_kernel_size(kernel, window->size));
    PXF_TRY(pxf_kernel_anchor(&args[ANCHOR_X], window->size, window->anchor));
    if (kernel->on_device)
        return pxf_operand_from(b, kernel, &window->weights);
    float *marks;
    bool full = true;
    PXF_TRY(pxf_build_operand(b, kernel->length, kernel->each, &window->weights, &marks));
    for (int32_t i = 0; i < pxf_values_in(b, &window->weights); i++) {
        int32_t marked = 0;
        for (int32_t k = 0; k < kernel->length; k++, marks++)
            marked += (int32_t)(*marks = (float)(pxf_number(kernel, i, k) != 0));
        if (marked == 0)
            return pxf_refuse("kernel is all zeros; mark at least one place");
        full = full && marked == kernel->length;
    }
    if (full)
        window->weights = (pxf_operand){0};
    return PXF_OK;
}

static bool sizes_differ(const pxf_argument *args)
{
    return !pxf_given(&args[KERNEL]) && (args[SIZE].each || args[WIDTH].each || args[HEIGHT].each);
}

static int32_t side_of(const pxf_argument *args, int32_t image, int axis)
{
    return pxf_int_or(&args[WIDTH + axis], image, pxf_int(&args[SIZE], image));
}

/* The one that holds every image's. */
static pxf_status read_rectangle(const pxf_builder *b, const pxf_argument *args,
                                 pxf_stencil *window)
{
    if (pxf_given(&args[WIDTH]) != pxf_given(&args[HEIGHT]))
        return pxf_refuse("give both width and height, or size");
    for (int32_t i = 0; i < (sizes_differ(args) ? b->plan.count : 1); i++) {
        int32_t size[2] = {side_of(args, i, PXF_X), side_of(args, i, PXF_Y)};
        PXF_TRY(pxf_kernel_anchor(&args[ANCHOR_X], size, window->anchor));
        for (int axis = 0; axis < 2; axis++)
            window->size[axis] = pxf_max(window->size[axis], size[axis]);
    }
    return pxf_kernel_anchor(&args[ANCHOR_X], window->size, window->anchor);
}

static bool covers(const pxf_argument *args, int32_t image, int axis, int32_t offset)
{
    int32_t side = side_of(args, image, axis);
    int32_t place = offset + pxf_int_or(&args[ANCHOR_X + axis], 0, side / 2);
    return place >= 0 && place < side;
}

static pxf_status mark_own_rectangles(pxf_builder *b, const pxf_argument *args, pxf_stencil *window)
{
    int32_t width = window->size[PXF_X];
    float *marks;
    PXF_TRY(pxf_build_operand(b, width * window->size[PXF_Y], true, &window->weights, &marks));
    for (int32_t i = 0; i < b->plan.count; i++)
        for (int32_t k = 0; k < window->weights.length; k++)
            *marks++ = (float)(covers(args, i, PXF_X, k % width - window->anchor[PXF_X]) &&
                               covers(args, i, PXF_Y, k / width - window->anchor[PXF_Y]));
    return PXF_OK;
}

static void split_if_large(windows *all, int32_t most_places)
{
    const int32_t *size = all->of->size;
    if (all->of->weights.values || pxf_min(size[PXF_X], size[PXF_Y]) == 1 ||
        size[PXF_X] * size[PXF_Y] <= most_places)
        return;
    all->of[all->count++] = all->of[0];
    for (int axis = 0; axis < 2; axis++) {
        all->of[axis].size[!axis] = 1;
        all->of[axis].anchor[!axis] = 0;
    }
}

/* Takes symmetric rows off a wide rectangle. They go first, since any border commutes with them. */
static void split_if_wide(windows *all)
{
    const pxf_stencil row = {.size = {2 * WIDEST_REACH + 1, 1}, .anchor = {WIDEST_REACH, 0}};
    for (pxf_stencil *rest = all->of; !rest->weights.values && rest->size[PXF_X] > row.size[PXF_X];
         rest++) {
        int32_t left = rest->anchor[PXF_X];
        if (pxf_min(left, rest->size[PXF_X] - 1 - left) < WIDEST_REACH)
            return;
        rest->size[PXF_X] -= 2 * WIDEST_REACH;
        rest->anchor[PXF_X] -= WIDEST_REACH;
        memmove(rest + 1, rest, (size_t)(all->of + all->count++ - rest) * sizeof *rest);
        *rest = row;
    }
}

static pxf_status read_windows(pxf_builder *b, const pxf_argument *args, windows *all)
{
    *all = (windows){.count = 1};
    for (int other = KERNEL; other <= HEIGHT; other++)
        PXF_TRY(pxf_either(&args[SIZE], &args[other]));
    PXF_TRY(pxf_given(&args[KERNEL]) ? read_kernel(b, args, all->of)
                                     : read_rectangle(b, args, all->of));
    split_if_large(all, sizes_differ(args) ? MOST_MARKED_IN_ONE_PASS : MOST_IN_ONE_PASS);
    for (int k = 0; k < all->count && sizes_differ(args); k++)
        PXF_TRY(mark_own_rectangles(b, args, &all->of[k]));
    split_if_wide(all);
    return PXF_OK;
}

/* Each result is one of the samples, so none needs clamping or rounding. */
static pxf_status lower_steps(pxf_builder *b, const pxf_argument *args, pxf_step_kind first,
                              pxf_step_kind second)
{
    windows all;
    PXF_TRY(read_windows(b, args, &all));
    for (int k = 0; k < all.count; k++)
        PXF_TRY(pxf_filter_step(b, first, &all.of[k], &args[EDGES]));
    for (int k = 0; k < all.count && second != PXF_STEP_NONE; k++) {
        PXF_TRY(pxf_mirror_kernel(b, &all.of[k]));
        PXF_TRY(pxf_filter_step(b, second, &all.of[k], &args[EDGES]));
    }
    return PXF_OK;
}

static pxf_status lower_erode(pxf_builder *b, const pxf_argument *args)
{
    return lower_steps(b, args, PXF_STEP_ERODE, PXF_STEP_NONE);
}

static pxf_status lower_dilate(pxf_builder *b, const pxf_argument *args)
{
    return lower_steps(b, args, PXF_STEP_DILATE, PXF_STEP_NONE);
}

static pxf_status lower_open(pxf_builder *b, const pxf_argument *args)
{
    return lower_steps(b, args, PXF_STEP_ERODE, PXF_STEP_DILATE);
}

static pxf_status lower_close(pxf_builder *b, const pxf_argument *args)
{
    return lower_steps(b, args, PXF_STEP_DILATE, PXF_STEP_ERODE);
}

const pxf_op_def pxf_morphology_ops[] = {
    PXF_OP("erode", params, PXF_OP_MOVES_PIXELS, lower_erode,
           "Takes the least sample of a window around each pixel.",
           "The least `in(x + i - anchor_x, y + j - anchor_y)` over the window's places `(i, j)`, "
           "for each channel. With a rectangle, a cross or an ellipse, the default border is the "
           "same as leaving out what lies beyond the edges, which is OpenCV's default."),
    PXF_OP("dilate", params, PXF_OP_MOVES_PIXELS, lower_dilate,
           "Takes the greatest sample of a window around each pixel.",
           "As `erode`, with the greatest in place of the least. As in OpenCV and NPP, the window "
           "is not mirrored."),
    PXF_OP("open", params, PXF_OP_MOVES_PIXELS, lower_open,
           "Removes bright details that the window does not fit in.",
           "`erode`, then `dilate` with the window turned half round about its anchor, so that "
           "nothing shifts. OpenCV does not turn it, which differs only where the window is not "
           "symmetric. Both steps have the same border."),
    PXF_OP("close", params, PXF_OP_MOVES_PIXELS, lower_close,
           "Fills dark details that the window does not fit in.",
           "As `open`, with `dilate` first and `erode` second."),
    {.lower = NULL},
};
