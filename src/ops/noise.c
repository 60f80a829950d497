/* Noise: a random number for each pixel or each sample. */
#include "ops/effect.h"

#define MOST_NOISE 1e6

enum {
    GAUSSIAN_MEAN,
    GAUSSIAN_SIGMA,
    GAUSSIAN_KIND
};

static const pxf_param_info gaussian_params[] = {
    PXF_FLOATS("mean", PXF_PARAM_EACH, PXF_LENGTH_CHANNELS, -MOST_NOISE, MOST_NOISE, 0,
               "The noise's mean, as a fraction of white."),
    PXF_FLOATS("sigma", PXF_PARAM_EACH, PXF_LENGTH_CHANNELS, 0, MOST_NOISE, 0.1,
               "Its standard deviation, as a fraction of white."),
    PXF_CHOICE(
        "kind", 0, PXF_WORDS("additive", "signal"), 0,
        "Whether it is the same at every level, or grows with the signal as a sensor's does."),
};

static pxf_status scale_each_channel(pxf_builder *b, const pxf_argument *arg, double factor,
                                     pxf_operand *operand)
{
    float *values;
    PXF_TRY(pxf_build_operand(b, b->channels, arg->each, operand, &values));
    for (int32_t i = 0; i < pxf_values_in(b, operand); i++)
        for (int32_t c = 0; c < b->channels; c++)
            *values++ = (float)(pxf_number(arg, i, c) * factor);
    return PXF_OK;
}

static pxf_status lower_gaussian_noise(pxf_builder *b, const pxf_argument *args)
{
    bool by_signal = pxf_int(&args[GAUSSIAN_KIND], 0);
    double white = pxf_white(b->dtype);
    double unit = by_signal ? sqrt(white) : white;
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, by_signal ? PXF_EFFECT_SIGNAL_GAUSSIAN : PXF_EFFECT_GAUSSIAN, 0,
                             NULL, args, &stage));
    PXF_TRY(scale_each_channel(b, &args[GAUSSIAN_SIGMA], unit, &stage.b));
    PXF_TRY(scale_each_channel(b, &args[GAUSSIAN_MEAN], unit, &stage.list));
    return pxf_finish_effect(b, stage, PXF_ALL_BUT_ALPHA);
}

static const pxf_param_info shot_params[] = {
    PXF_NUMBER("photons", 1e-6, 1e12, 100,
               "The mean count of photons at white. Fewer give more noise."),
};

static void shot_numbers(const pxf_builder *b, const pxf_argument *photons, int32_t image, float *a)
{
    a[PXF_POISSON_PHOTONS] = (float)(pxf_number(photons, image, 0) / pxf_white(b->dtype));
    a[PXF_POISSON_STEP] = (float)(pxf_white(b->dtype) / pxf_number(photons, image, 0));
}

static pxf_status lower_shot_noise(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    PXF_TRY(
        pxf_start_effect(b, PXF_EFFECT_POISSON, PXF_POISSON_NUMBERS, shot_numbers, args, &stage));
    return pxf_finish_effect(b, stage, PXF_ALL_BUT_ALPHA);
}

enum {
    SALT_AMOUNT,
    SALT_SHARE,
    SALT_SALT,
    SALT_PEPPER
};

static const pxf_param_info salt_params[] = {
    PXF_NUMBER("amount", 0, 1, 0.05, "The chance that a pixel is replaced."),
    PXF_NUMBER("salt_share", 0, 1, 0.5, "The share of those that become salt."),
    PXF_NUMBER("salt", -FLT_MAX, FLT_MAX, PXF_UNSET,
               "Its level, in the image's own units. By default, white."),
    PXF_NUMBER("pepper", -FLT_MAX, FLT_MAX, 0, "The level of the others."),
};

static void salt_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    double amount = pxf_number(&args[SALT_AMOUNT], image, 0);
    a[PXF_SALT_BELOW] = (float)(amount * pxf_number(&args[SALT_SHARE], image, 0));
    a[PXF_PEPPER_BELOW] = (float)amount;
    a[PXF_SALT_LEVEL] = (float)pxf_number_or(&args[SALT_SALT], image, 0, pxf_white(b->dtype));
    a[PXF_PEPPER_LEVEL] = (float)pxf_number(&args[SALT_PEPPER], image, 0);
}

static pxf_status lower_salt_and_pepper(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_SALT_AND_PEPPER, PXF_SALT_NUMBERS, salt_numbers, args,
                             &stage));
    return pxf_finish_effect(b, stage, PXF_ALL_BUT_ALPHA);
}

const pxf_op_def pxf_noise_ops[] = {
    PXF_OP("gaussian_noise", gaussian_params, PXF_OP_RANDOM, lower_gaussian_noise,
           "Adds normal noise, drawn afresh for each sample.",
           "`out = in + white * (mean + sigma * n)`, where `n` is standard normal, as in "
           "torchvision's `GaussianNoise`; but floats are not clipped. With `kind=signal` the "
           "noise is multiplied by `sqrt(max(in, 0) / white)`. Channel `c` takes the pixel's "
           "random word `w` of stream `c // 2`: `n = -sqrt(-2 ln(1 - f(w))) * g(2 pi f(0x9E3779B9 "
           "w))`, where `f` is a word's fraction and `g` is the sine for an even channel and the "
           "cosine for an odd one." PXF_KEEPS_ALPHA),
    PXF_OP("shot_noise", shot_params, PXF_OP_RANDOM, lower_shot_noise,
           "Adds the noise of counting photons, drawn afresh for each sample.",
           "`out = white * k / photons`, where `k` is a Poisson number of mean `photons * in / "
           "white`: the least count whose cumulative probability, computed to 1e-5, exceeds the "
           "fraction of the pixel's random word of stream `c`, for channel `c`. Samples below "
           "black and a declared alpha channel are left as they are."),
    PXF_OP("salt_and_pepper", salt_params, PXF_OP_RANDOM, lower_salt_and_pepper,
           "Turns random pixels white or black.",
           "With `f` the fraction of the pixel's random word, all of its channels become `salt` if "
           "`f < amount * salt_share`, and otherwise `pepper` if `f < amount`." PXF_KEEPS_ALPHA),
    {.lower = NULL},
};
