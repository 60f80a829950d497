/* A blur that keeps edges. */
#include "ops/filter.h"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/bilateral.h"

enum {
    MAX_SIZE = 255
};

enum {
    SIZE,
    SIGMA_SPACE,
    SIGMA_LEVEL,
    WINDOW,
    PER_CHANNEL,
    EDGES
};

static const pxf_param_info bilateral_params[] = {
    PXF_INT("size", PXF_PARAM_EACH | PXF_PARAM_ODD, 1, MAX_SIZE, PXF_UNSET,
            "The window's diameter, an odd number; by default `2 max(round(1.5 sigma_space), 1) + "
            "1`, as in OpenCV."),
    PXF_FLOATS("sigma_space", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, 1e-6, 1e6, PXF_UNSET,
               "The standard deviation of distances, in pixels."),
    PXF_FLOATS("sigma_level", PXF_PARAM_REQUIRED | PXF_PARAM_EACH, 1, 1e-9, 1e15, PXF_UNSET,
               "That of differences, in the image's own units."),
    PXF_CHOICE("window", 0, PXF_WORDS("disc", "square"), 0,
               "`disc` leaves out what is further than `size // 2`, as OpenCV does."),
    PXF_BOOL("per_channel", 0, false, "Filter each channel by its own differences alone."),
    PXF_EDGE_PARAMS(PXF_BORDER_REFLECT_101),
};

/* What a squared distance is multiplied by, to give the power of 2 that is a Gaussian. */
static float gaussian_factor(double sigma)
{
    return (float)(-0.5 * M_LOG2E / (sigma * sigma));
}

static pxf_status set_numbers(pxf_builder *b, const pxf_argument *args, pxf_step *step)
{
    bool each = args[SIZE].each || args[SIGMA_SPACE].each || args[SIGMA_LEVEL].each;
    float *numbers;
    PXF_TRY(pxf_build_operand(b, PXF_BILATERAL_NUMBERS, each, &step->numbers, &numbers));
    for (int32_t i = 0; i < pxf_values_in(b, &step->numbers); i++) {
        double sigma = pxf_number(&args[SIGMA_SPACE], i, 0);
        int32_t size = pxf_int_or(&args[SIZE], i, 2 * pxf_max((int32_t)rint(1.5 * sigma), 1) + 1);
        if (size % 2 == 0 || size > MAX_SIZE)
            return pxf_refuse("the window's size is %d; give an odd size of at most %d", size,
                              MAX_SIZE);
        int32_t radius = size / 2;
        numbers[PXF_BILATERAL_RADIUS] = (float)radius;
        numbers[PXF_BILATERAL_SPACE_FACTOR] = gaussian_factor(sigma);
        numbers[PXF_BILATERAL_LEVEL_FACTOR] = gaussian_factor(pxf_number(&args[SIGMA_LEVEL], i, 0));
        numbers += PXF_BILATERAL_NUMBERS;
        step->stencil.size[PXF_X] = step->stencil.size[PXF_Y] =
            pxf_max(step->stencil.size[PXF_X], size);
    }
    return PXF_OK;
}

static pxf_status lower_bilateral_blur(pxf_builder *b, const pxf_argument *args)
{
    bool per_channel = pxf_int(&args[PER_CHANNEL], 0);
    if (!per_channel && b->channels > PXF_MAX_LANES)
        return pxf_refuse("it compares up to %d channels at once, but the image has %d; give "
                          "per_channel=true",
                          PXF_MAX_LANES, b->channels);
    PXF_TRY(pxf_filter_step(b, PXF_STEP_BILATERAL, &(pxf_stencil){0}, &args[EDGES]));
    pxf_step *step = &b->pass->step;
    step->variant = (pxf_int(&args[WINDOW], 0) ? PXF_BILATERAL_SQUARE : 0) |
                    (per_channel ? PXF_BILATERAL_PER_CHANNEL : 0);
    step->made_lanes = per_channel ? 0 : b->channels;
    PXF_TRY(set_numbers(b, args, step));
    return pxf_build_settle(b);
}

const pxf_op_def pxf_bilateral_ops[] = {
    PXF_OP("bilateral_blur", bilateral_params, PXF_OP_MOVES_PIXELS, lower_bilateral_blur,
           "Blurs but keeps edges, as OpenCV's `bilateralFilter` does.",
           "The mean of the window, in which a pixel at a distance `r` has the weight `exp(-r^2 / "
           "(2 sigma_space^2) - d^2 / (2 sigma_level^2))`. `d` is the sum over the channels, alpha "
           "too, of its absolute differences from the middle pixel."),
    {.lower = NULL},
};
