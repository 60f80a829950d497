/* Filters over a pixel's neighbourhood. */
#include "ops/filter.h"

#define EACH PXF_PARAM_EACH

enum {
    MAX_MEDIAN = 255
};

/* Of PXF_EDGE_PARAMS. */
enum {
    BORDER,
    FILL,
    NEIGHBORS
};

pxf_status pxf_filter_step(pxf_builder *b, pxf_step_kind kind, const pxf_stencil *stencil,
                           const pxf_argument *edge_args)
{
    PXF_TRY(pxf_build_room_for_step(b));
    if (kind == PXF_STEP_MEDIAN)
        PXF_TRY(pxf_build_round(b));
    pxf_step *step = pxf_build_step(b, kind);
    step->stencil = *stencil;
    step->border = (pxf_border)pxf_int(&edge_args[BORDER], 0);
    return pxf_border_fill_from(b, &edge_args[BORDER], &edge_args[FILL], &step->fill);
}

static pxf_status add_sum(pxf_builder *b, const pxf_stencil *stencil, const pxf_argument *edge_args)
{
    PXF_TRY(pxf_filter_step(b, PXF_STEP_STENCIL, stencil, edge_args));
    return pxf_build_settle(b);
}

pxf_status pxf_check_is_odd(const pxf_argument *size)
{
    int32_t side = pxf_int(size, 0);
    return side % 2 ? PXF_OK : pxf_refuse("size is %d; it must be odd", side);
}

static bool sums_exactly(double sum_of_magnitudes)
{
    return sum_of_magnitudes * 255 < 0x1p24;
}

static void find_if_whole(const pxf_builder *b, pxf_stencil *stencil)
{
    stencil->whole = !stencil->weights.on_device;
    for (int32_t i = 0; stencil->whole && i < pxf_values_in(b, &stencil->weights); i++) {
        const float *weights = pxf_operand_values(&stencil->weights, i);
        double magnitudes = 0;
        for (int32_t k = 0; k < stencil->weights.length && stencil->whole; k++) {
            magnitudes += fabsf(weights[k]);
            stencil->whole = weights[k] == floorf(weights[k]) && sums_exactly(magnitudes);
        }
    }
}

pxf_status pxf_filter_grid(pxf_builder *b, pxf_stencil *stencil, const pxf_argument *edge_args)
{
    find_if_whole(b, stencil);
    return add_sum(b, stencil, edge_args);
}

pxf_status pxf_settle_as(pxf_builder *b, const pxf_argument *result_dtype)
{
    b->dtype = (pxf_dtype)pxf_int_or(result_dtype, 0, (int32_t)b->dtype);
    return pxf_build_settle(b);
}

enum {
    KERNEL,
    KERNEL_WIDTH,
    KERNEL_HEIGHT,
    ANCHOR_X,
    ANCHOR_Y,
    DIVISOR,
    CORRELATE,
    CONVOLVE_DTYPE,
    CONVOLVE_EDGES
};

static const pxf_param_info convolve_params[] = {
    PXF_FLOATS("kernel", PXF_PARAM_REQUIRED | PXF_ANYWHERE, PXF_LENGTH_ANY, -FLT_MAX, FLT_MAX,
               PXF_UNSET, "The weights, row by row."),
    PXF_KERNEL_SIDE(
        "width", 0,
        "The kernel's width. By default it follows from `height`, or the kernel is square."),
    PXF_KERNEL_SIDE("height", 0, "The kernel's height, likewise."),
    PXF_KERNEL_ANCHOR("anchor_x",
                      "The column of the weight on the pixel itself; by default `width // 2`."),
    PXF_KERNEL_ANCHOR("anchor_y", "Its row; by default `height // 2`."),
    PXF_FLOATS("divisor", EACH, 1, -FLT_MAX, FLT_MAX, 1, "What the sum is divided by."),
    PXF_BOOL("correlate", 0, false,
             "Do not mirror the kernel, as in OpenCV's `filter2D` and PyTorch's `conv2d`."),
    PXF_RESULT_DTYPE,
    PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101),
};

pxf_status pxf_kernel_size(const pxf_argument *args, int32_t size[2])
{
    int32_t length = args[KERNEL].length;
    int32_t height = pxf_int_or(&args[KERNEL_HEIGHT], 0, 0);
    int32_t width =
        pxf_int_or(&args[KERNEL_WIDTH], 0, height ? length / height : (int32_t)sqrt(length));
    if (!height)
        height = pxf_given(&args[KERNEL_WIDTH]) ? length / width : width;
    if (width * height != length && !pxf_given(&args[KERNEL_WIDTH]) &&
        !pxf_given(&args[KERNEL_HEIGHT]))
        return pxf_refuse("kernel has %d numbers, which do not make a square; give its width",
                          length);
    if (width * height != length || width > PXF_MAX_KERNEL || height > PXF_MAX_KERNEL)
        return pxf_refuse("kernel has %d numbers, which do not make %dx%d; give its width and "
                          "height, each up to %d",
                          length, width, height, PXF_MAX_KERNEL);
    size[PXF_X] = width;
    size[PXF_Y] = height;
    return PXF_OK;
}

pxf_status pxf_kernel_anchor(const pxf_argument *args, const int32_t size[2], int32_t anchor[2])
{
    for (int axis = 0; axis < 2; axis++) {
        anchor[axis] = pxf_int_or(&args[axis], 0, size[axis] / 2);
        if (anchor[axis] >= size[axis])
            return pxf_refuse("anchor_%c is %d, outside the %dx%d kernel", "xy"[axis], anchor[axis],
                              size[PXF_X], size[PXF_Y]);
    }
    return PXF_OK;
}

pxf_status pxf_mirror_kernel(pxf_builder *b, pxf_stencil *stencil)
{
    pxf_operand old = stencil->weights;
    for (int axis = 0; axis < 2; axis++)
        stencil->anchor[axis] = stencil->size[axis] - 1 - stencil->anchor[axis];
    stencil->mirrored = old.on_device && !stencil->mirrored;
    if (!old.values || old.on_device)
        return PXF_OK;
    float *weights;
    PXF_TRY(pxf_build_operand(b, old.length, old.stride, &stencil->weights, &weights));
    for (int32_t i = 0; i < pxf_values_in(b, &old); i++)
        for (int32_t k = old.length - 1; k >= 0; k--)
            *weights++ = pxf_operand_values(&old, i)[k];
    return PXF_OK;
}

static pxf_status lower_convolve(pxf_builder *b, const pxf_argument *args)
{
    pxf_stencil stencil = {0};
    float *values;
    PXF_TRY(pxf_kernel_size(&args[KERNEL], stencil.size));
    PXF_TRY(pxf_kernel_anchor(&args[ANCHOR_X], stencil.size, stencil.anchor));
    PXF_TRY(pxf_operand_from(b, &args[KERNEL], &stencil.weights));
    if (!pxf_int(&args[CORRELATE], 0))
        PXF_TRY(pxf_mirror_kernel(b, &stencil));
    PXF_TRY(pxf_build_operand(b, 1, args[DIVISOR].each, &stencil.scale, &values));
    for (int32_t i = 0; i < pxf_values_in(b, &stencil.scale); i++) {
        if (fabs(pxf_number(&args[DIVISOR], i, 0)) < FLT_MIN)
            return pxf_refuse("divisor must not be zero");
        values[i] = (float)(1 / pxf_number(&args[DIVISOR], i, 0));
    }
    find_if_whole(b, &stencil);
    PXF_TRY(pxf_filter_step(b, PXF_STEP_STENCIL, &stencil, &args[CONVOLVE_EDGES]));
    return pxf_settle_as(b, &args[CONVOLVE_DTYPE]);
}

/* The blurs start with the same parameters. */
enum {
    BLUR_SIZE,
    BLUR_WIDTH,
    BLUR_HEIGHT,
    BOX_EDGES
};
enum {
    SIGMA = BOX_EDGES,
    SIGMA_Y,
    GAUSSIAN_EDGES
};

/* One axis of one image's blur: its length, and its weights if `weights` is not null. */
typedef pxf_status blur_axis(const pxf_argument *args, int32_t image, int axis, int32_t *length,
                             float *weights);

/* Where images have blurs of their own, the shorter ones are padded with zeros. */
static pxf_status make_separable(pxf_builder *b, const pxf_argument *args, bool each,
                                 blur_axis *find, pxf_stencil *stencil)
{
    PXF_TRY(pxf_either(&args[BLUR_SIZE], &args[BLUR_WIDTH]));
    PXF_TRY(pxf_either(&args[BLUR_SIZE], &args[BLUR_HEIGHT]));
    int32_t images = each ? b->plan.count : 1;
    int32_t length;
    for (int64_t k = 0; k < 2 * (int64_t)images; k++) {
        PXF_TRY(find(args, (int32_t)(k / 2), (int)(k % 2), &length, NULL));
        stencil->size[k % 2] = pxf_max(stencil->size[k % 2], length);
        stencil->anchor[k % 2] = stencil->size[k % 2] / 2;
    }
    stencil->separable = true;
    float *weights;
    PXF_TRY(pxf_build_operand(b, stencil->size[PXF_X] + stencil->size[PXF_Y], each,
                              &stencil->weights, &weights));
    for (int32_t i = 0; i < images; i++) {
        for (int axis = 0; axis < 2; weights += stencil->size[axis++]) {
            PXF_TRY(find(args, i, axis, &length, NULL));
            PXF_TRY(find(args, i, axis, &length, weights + stencil->anchor[axis] - length / 2));
        }
    }
    return PXF_OK;
}

static bool any_each(const pxf_argument *args, int count)
{
    for (int i = 0; i < count; i++)
        if (args[i].each)
            return true;
    return false;
}

static int32_t blur_length(const pxf_argument *args, int32_t image, int axis, int32_t otherwise)
{
    return pxf_int_or(&args[BLUR_WIDTH + axis], image,
                      pxf_int_or(&args[BLUR_SIZE], image, otherwise));
}

static const pxf_param_info box_params[] = {
    PXF_INT("size", EACH, 1, PXF_MAX_KERNEL, 3, "The box's width and height."),
    PXF_KERNEL_SIDE("width", EACH, "With `height`, in place of `size`."),
    PXF_KERNEL_SIDE("height", EACH, "With `width`, in place of `size`."),
    PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101),
};

static pxf_status box_axis(const pxf_argument *args, int32_t image, int axis, int32_t *length,
                           float *weights)
{
    *length = blur_length(args, image, axis, pxf_int(&args[BLUR_SIZE], image));
    for (int32_t k = 0; weights && k < *length; k++)
        weights[k] = 1;
    return PXF_OK;
}

static pxf_status check_both_sides(const pxf_argument *args)
{
    if (pxf_given(&args[BLUR_WIDTH]) != pxf_given(&args[BLUR_HEIGHT]))
        return pxf_refuse("give both width and height, or size");
    return PXF_OK;
}

static pxf_status lower_box_blur(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(check_both_sides(args));
    bool each = any_each(args, BOX_EDGES);
    pxf_stencil stencil = {.all_ones = !each};
    PXF_TRY(make_separable(b, args, each, box_axis, &stencil));
    stencil.whole = sums_exactly((double)stencil.size[PXF_X] * stencil.size[PXF_Y]);
    float *scales;
    PXF_TRY(pxf_build_operand(b, 1, each, &stencil.scale, &scales));
    for (int32_t i = 0; i < pxf_values_in(b, &stencil.scale); i++) {
        int32_t size = pxf_int(&args[BLUR_SIZE], i);
        scales[i] =
            (float)(1.0 / (blur_length(args, i, PXF_X, size) * blur_length(args, i, PXF_Y, size)));
    }
    return add_sum(b, &stencil, &args[BOX_EDGES]);
}

static const pxf_param_info gaussian_params[] = {
    PXF_KERNEL_SIDE(
        "size", EACH | PXF_PARAM_ODD,
        "The kernel's width and height, an odd number; by default `2 ceil(3 sigma) + 1`."),
    PXF_KERNEL_SIDE("width", EACH | PXF_PARAM_ODD, "The kernel's width alone."),
    PXF_KERNEL_SIDE("height", EACH | PXF_PARAM_ODD, "The kernel's height alone."),
    PXF_FLOATS(
        "sigma", EACH, 1, 1e-6, 1e6, PXF_UNSET,
        "The standard deviation in pixels; by default `0.15 size + 0.35`, as in torchvision."),
    PXF_FLOATS("sigma_y", EACH, 1, 1e-6, 1e6, PXF_UNSET, "The vertical one, if it differs."),
    PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101),
};

static double gaussian(int32_t offset, double sigma)
{
    return exp(-0.5 * offset * offset / (sigma * sigma));
}

static pxf_status gaussian_axis(const pxf_argument *args, int32_t image, int axis, int32_t *length,
                                float *weights)
{
    const pxf_argument *given = &args[axis == PXF_Y && pxf_given(&args[SIGMA_Y]) ? SIGMA_Y : SIGMA];
    double sigma = pxf_number(given, image, 0);
    *length =
        blur_length(args, image, axis, pxf_given(given) ? 2 * (int32_t)ceil(3 * sigma) + 1 : 0);
    if (*length == 0)
        return pxf_refuse("give sigma, size, or both");
    if (*length % 2 == 0 || *length > PXF_MAX_KERNEL)
        return pxf_refuse("the kernel's size is %d; it must be odd and at most %d", *length,
                          PXF_MAX_KERNEL);
    if (!weights)
        return PXF_OK;
    if (!pxf_given(given))
        sigma = 0.15 * *length + 0.35;
    int32_t radius = *length / 2;
    double sum = 1;
    for (int32_t k = 1; k <= radius; k++)
        sum += 2 * gaussian(k, sigma);
    for (int32_t k = 0; k <= radius; k++)
        weights[radius - k] = weights[radius + k] = (float)(gaussian(k, sigma) / sum);
    return PXF_OK;
}

static pxf_status lower_gaussian_blur(pxf_builder *b, const pxf_argument *args)
{
    pxf_stencil stencil = {0};
    PXF_TRY(make_separable(b, args, any_each(args, GAUSSIAN_EDGES), gaussian_axis, &stencil));
    return add_sum(b, &stencil, &args[GAUSSIAN_EDGES]);
}

static const pxf_param_info median_params[] = {
    PXF_INT("size", PXF_PARAM_ODD, 1, MAX_MEDIAN, 3,
            "The window's width and height, an odd number."),
    PXF_INT("width", 0, 1, MAX_MEDIAN, PXF_UNSET,
            "With `height`, in place of `size`. It may be even."),
    PXF_INT("height", 0, 1, MAX_MEDIAN, PXF_UNSET, "With `width`, in place of `size`."),
    PXF_EDGE_PARAMS(PXF_BORDER_REPLICATE),
};

static pxf_status lower_median_blur(pxf_builder *b, const pxf_argument *args)
{
    PXF_TRY(pxf_check_is_odd(&args[BLUR_SIZE]));
    PXF_TRY(pxf_either(&args[BLUR_SIZE], &args[BLUR_WIDTH]));
    PXF_TRY(check_both_sides(args));
    pxf_stencil window = {0};
    for (int axis = 0; axis < 2; axis++) {
        window.size[axis] = blur_length(args, 0, axis, pxf_int(&args[BLUR_SIZE], 0));
        window.anchor[axis] = window.size[axis] / 2;
    }
    PXF_TRY(pxf_filter_step(b, PXF_STEP_MEDIAN, &window, &args[BOX_EDGES]));
    return window.size[PXF_X] * window.size[PXF_Y] % 2 ? PXF_OK : pxf_build_settle_in_range(b);
}

const pxf_op_def pxf_filter_ops[] = {
    PXF_OP("convolve", convolve_params, PXF_OP_MOVES_PIXELS, lower_convolve,
           "Filters each channel with a kernel.",
           "`out(x, y) = sum of kernel[j][i] * in(x + anchor_x - i, y + anchor_y - j) / divisor`; "
           "with `correlate`, "
           "`in(x + i - anchor_x, y + j - anchor_y)`. The borders are those of `pad`. To keep "
           "negative results of u8 "
           "pixels, put `convert dtype=i16 scale=false` first."),
    PXF_OP("box_blur", box_params, PXF_OP_MOVES_PIXELS, lower_box_blur,
           "Takes the mean of a box around each pixel.",
           "The mean of `in(x + i - width // 2, y + j - height // 2)` for `i` below `width` and "
           "`j` below `height`."),
    PXF_OP("gaussian_blur", gaussian_params, PXF_OP_MOVES_PIXELS, lower_gaussian_blur,
           "Blurs with a Gaussian.",
           "Along each axis, the sample at a distance `d` has the weight `exp(-d^2 / (2 "
           "sigma^2))`, and the kernel's weights are scaled to sum to 1."),
    PXF_OP("median_blur", median_params, PXF_OP_MOVES_PIXELS, lower_median_blur,
           "Takes the median of a window around each pixel.",
           "The middle one of a channel's samples in the window of `box_blur`; of an even number, "
           "the mean of the two. Its input is rounded to the "
           "image's type, also inside a chain."),
    {.lower = NULL},
};
