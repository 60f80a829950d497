/*
 * The commonest operations with their usual arguments. pxf_op_with makes any other, and pxf_with
 * adds more arguments. `pixfuse ops NAME` and docs/operations.md list them all, along with the
 * formulas.
 */
#ifndef PIXFUSE_OPS_H
#define PIXFUSE_OPS_H

#include <pixfuse/value.h>

/* Any operation with one argument: pxf_op_with("hue", "angle", pxf_uniform(-20, 20)). */
static inline pxf_op pxf_op_with(const char *name, const char *key, pxf_value value)
{
    return pxf_with(pxf_op_named(name), key, value);
}

/* `op`, for each image with this chance. */
static inline pxf_op pxf_sometimes(double probability, pxf_op op)
{
    return pxf_with(op, "probability", pxf_all(probability));
}

static inline pxf_op pxf_op_sized(const char *name, int32_t width, int32_t height)
{
    pxf_op op = pxf_op_named(name);
    pxf_set(&op, "width", pxf_all(width));
    pxf_set(&op, "height", pxf_all(height));
    return op;
}

/* `box` is pxf_region(...), or pxf_each(boxes) in host or device memory. */
static inline pxf_op pxf_crop(pxf_value box)
{
    return pxf_op_with("crop", "box", box);
}

static inline pxf_op pxf_center_crop(int32_t width, int32_t height)
{
    return pxf_op_sized("center_crop", width, height);
}

static inline pxf_op pxf_flip(pxf_value horizontal, pxf_value vertical)
{
    return pxf_with(pxf_op_with("flip", "horizontal", horizontal), "vertical", vertical);
}

static inline pxf_op pxf_pad(int32_t left, int32_t top, int32_t right, int32_t bottom,
                             pxf_border border)
{
    pxf_op op = pxf_op_named("pad");
    pxf_set(&op, "left", pxf_all(left));
    pxf_set(&op, "top", pxf_all(top));
    pxf_set(&op, "right", pxf_all(right));
    pxf_set(&op, "bottom", pxf_all(bottom));
    pxf_set(&op, "border", pxf_all(border));
    return op;
}

static inline pxf_op pxf_resize(int32_t width, int32_t height, pxf_filter filter)
{
    return pxf_with(pxf_op_sized("resize", width, height), "filter", pxf_all(filter));
}

static inline pxf_op pxf_resize_shorter(int32_t side, pxf_filter filter)
{
    pxf_op op = pxf_op_with("resize", "shorter", pxf_all(side));
    return pxf_with(op, "filter", pxf_all(filter));
}

static inline pxf_op pxf_letterbox(int32_t width, int32_t height, pxf_value fill)
{
    return pxf_with(pxf_op_sized("letterbox", width, height), "fill", fill);
}

/* `matrix` holds 6 numbers, and maps the source to the output. */
static inline pxf_op pxf_warp_affine(pxf_value matrix, int32_t width, int32_t height,
                                     pxf_filter filter)
{
    pxf_op op = pxf_with(pxf_op_sized("warp_affine", width, height), "matrix", matrix);
    return pxf_with(op, "filter", pxf_all(filter));
}

static inline pxf_op pxf_convert_color(pxf_color from, pxf_color to)
{
    pxf_op op = pxf_op_with("convert_color", "from", pxf_all(from));
    return pxf_with(op, "to", pxf_all(to));
}

static inline pxf_op pxf_yuv_to_rgb(pxf_yuv_matrix matrix, pxf_yuv_range range)
{
    pxf_op op = pxf_op_with("yuv_to_rgb", "matrix", pxf_all(matrix));
    return pxf_with(op, "range", pxf_all(range));
}

static inline pxf_op pxf_rgb_to_yuv(pxf_yuv_matrix matrix, pxf_yuv_range range)
{
    return pxf_with(pxf_op_with("rgb_to_yuv", "matrix", pxf_all(matrix)), "range", pxf_all(range));
}

static inline pxf_op pxf_brightness(pxf_value alpha, pxf_value beta)
{
    return pxf_with(pxf_op_with("brightness", "alpha", alpha), "beta", beta);
}

/* `mean` and `std` are fractions of white, as in torchvision. */
static inline pxf_op pxf_normalize(pxf_value mean, pxf_value std)
{
    return pxf_with(pxf_op_with("normalize", "mean", mean), "std", std);
}

/* Only needed inside a chain: the end of one is converted to the output's type anyway. */
static inline pxf_op pxf_convert(pxf_dtype dtype)
{
    return pxf_op_with("convert", "dtype", pxf_all(dtype));
}

static inline pxf_op pxf_blend(const pxf_batch *other, pxf_value alpha)
{
    return pxf_with(pxf_op_with("blend", "other", pxf_images(other)), "alpha", alpha);
}

static inline pxf_op pxf_equalize(void)
{
    return pxf_op_named("equalize");
}

/* `kernel` holds `height` rows of `width` numbers. */
static inline pxf_op pxf_convolve(pxf_value kernel, int32_t width, int32_t height, double divisor)
{
    pxf_op op = pxf_with(pxf_op_sized("convolve", width, height), "kernel", kernel);
    return pxf_with(op, "divisor", pxf_all(divisor));
}

static inline pxf_op pxf_box_blur(int32_t width, int32_t height)
{
    return pxf_op_sized("box_blur", width, height);
}

static inline pxf_op pxf_gaussian_blur(pxf_value sigma)
{
    return pxf_op_with("gaussian_blur", "sigma", sigma);
}

static inline pxf_op pxf_median_blur(int32_t size)
{
    return pxf_op_with("median_blur", "size", pxf_all(size));
}

static inline pxf_op pxf_random_resized_crop(int32_t width, int32_t height)
{
    return pxf_op_sized("random_resized_crop", width, height);
}

static inline pxf_op pxf_random_flip(void)
{
    return pxf_op_named("random_flip");
}

#endif
