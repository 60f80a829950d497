/* Weather and dirt, made from random numbers at any size. */
#include "ops/effect.h"

#define TINT(usual)                                    \
    PXF_PER_CHANNEL("tint", PXF_PARAM_EACH, PXF_UNSET, \
                    "The colour, in the image's own units. By default, " usual ".")
#define SIZE(name, doc) PXF_NUMBER(name, 0.5, PXF_MAX_SIDE, PXF_UNSET, doc)
#define DENSITY PXF_NUMBER("density", 0, 1, 0.5, "How many there are.")
#define OPACITY(usual) PXF_NUMBER("opacity", 0, 1, usual, "Where it is thickest.")

static bool is_colored(const pxf_builder *b)
{
    return b->channels - pxf_color_has_alpha(b->color) == 3;
}

static bool is_blue_first(const pxf_builder *b)
{
    return b->color == PXF_COLOR_BGR || b->color == PXF_COLOR_BGRA;
}

/* `usual` is red, green and blue as fractions of white. Green stands for any other channels. */
static pxf_status finish_with_tint(pxf_builder *b, pxf_stage stage, const pxf_argument *tint,
                                   const double usual[3])
{
    float *values;
    PXF_TRY(pxf_build_operand(b, b->channels, tint->each, &stage.b, &values));
    for (int32_t i = 0; i < pxf_values_in(b, &stage.b); i++) {
        for (int32_t c = 0; c < b->channels; c++) {
            int32_t primary = !is_colored(b) || c > 2 ? 1 : is_blue_first(b) ? 2 - c : c;
            *values++ = (float)pxf_number_or(tint, i, c, usual[primary] * pxf_white(b->dtype));
        }
    }
    return pxf_finish_effect(b, stage, PXF_ALL_BUT_ALPHA);
}

/* Each next wave is `shorter`, and turned by about the golden angle so that no two are parallel. */
static void draw_waves(const pxf_builder *b, int32_t image, int32_t first, int32_t count,
                       double length, double shorter, float *list)
{
    double heading = pxf_draw_share(b, image, "heading", first);
    for (int32_t k = first; k < first + count; k++) {
        float *wave = list + (ptrdiff_t)k * PXF_WAVE_NUMBERS;
        wave[0] = (float)(cos(2 * M_PI * heading) / length);
        wave[1] = (float)(sin(2 * M_PI * heading) / length);
        wave[2] = (float)pxf_draw_share(b, image, "phase", k);
        heading += 0.382;
        length /= shorter;
    }
}

/* Rain, snow and spatter have these in the same order, as far as each goes. */
enum {
    SPECKS_DENSITY,
    SPECKS_SIZE,
    SPECKS_OPACITY,
    SPECKS_TINT,
    SPECKS_ANGLE,
    RAIN_LENGTH
};

typedef struct speck_shape {
    double size[2]; /* of the largest, in pixels, across and along its fall */
    double room[2]; /* its cell's sides over those */
    double degrees;
} speck_shape;

static void speck_numbers(const pxf_argument *args, int32_t image, speck_shape shape, float *a)
{
    double directions[2][2];
    pxf_turned_axes(shape.degrees, directions);
    for (int axis = 0; axis < 2; axis++) {
        for (int k = 0; k < 2; k++)
            a[PXF_SPECKS_MATRIX + 2 * axis + k] =
                (float)(directions[axis][k] / (shape.size[axis] * shape.room[axis]));
        a[PXF_SPECKS_ROOM + axis] = (float)shape.room[axis];
    }
    double density = pxf_number(&args[SPECKS_DENSITY], image, 0);
    a[PXF_SPECKS_RARITY] = (float)(1 / fmax(density, 1e-30));
    a[PXF_SPECKS_OPACITY] = density > 0 ? (float)pxf_number(&args[SPECKS_OPACITY], image, 0) : 0;
}

/* The argument, or else a share of the shorter side that is at least `least` pixels. */
static double size_from(const pxf_builder *b, const pxf_argument *arg, int32_t image, double share,
                        double least)
{
    return pxf_number_or(arg, image, 0, fmax(share * pxf_shorter_side(b, image), least));
}

static const pxf_param_info rain_params[] = {
    DENSITY,
    SIZE(
        "width",
        "Of the nearest streaks, in pixels. By default 0.005 of the shorter side, and at least 2."),
    OPACITY(0.6),
    TINT("a pale grey of 0.85, 0.87 and 0.9 of white"),
    PXF_NUMBER("angle", -FLT_MAX, FLT_MAX, 10,
               "By which the streaks are turned anticlockwise from upright, in degrees."),
    SIZE(
        "length",
        "Of the nearest streaks, in pixels. By default 0.12 of the shorter side, and at least 16."),
};

static void rain_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    speck_shape streak = {{size_from(b, &args[SPECKS_SIZE], image, 0.005, 2),
                           size_from(b, &args[RAIN_LENGTH], image, 0.12, 16)},
                          {1.25, 1},
                          pxf_number(&args[SPECKS_ANGLE], image, 0)};
    speck_numbers(args, image, streak, a);
}

static pxf_status lower_rain(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_SPECKS, PXF_SPECKS_NUMBERS, rain_numbers, args, &stage));
    return finish_with_tint(b, stage, &args[SPECKS_TINT], (double[]){0.85, 0.87, 0.9});
}

static const pxf_param_info snow_params[] = {
    DENSITY,
    SIZE("size", "The width of the nearest flakes, in pixels. By default 0.016 of the shorter "
                 "side, and at least 4."),
    OPACITY(1),
    TINT("white"),
    PXF_NUMBER("angle", -FLT_MAX, FLT_MAX, 20,
               "By which their fall is turned anticlockwise from upright, in degrees."),
};

static void snow_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    double size = size_from(b, &args[SPECKS_SIZE], image, 0.016, 4);
    speck_shape flake = {{size, 1.25 * size}, {1.25, 1}, pxf_number(&args[SPECKS_ANGLE], image, 0)};
    speck_numbers(args, image, flake, a);
}

static pxf_status lower_snow(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_SPECKS, PXF_SPECKS_NUMBERS, snow_numbers, args, &stage));
    return finish_with_tint(b, stage, &args[SPECKS_TINT], (double[]){1, 1, 1});
}

static const pxf_param_info spatter_params[] = {
    DENSITY,
    SIZE("size", "The width of the largest drops, in pixels. By default 0.2 of the shorter side, "
                 "and at least 8."),
    OPACITY(0.92),
    TINT("a muddy brown of 0.27, 0.19 and 0.11 of white"),
};

static double drop_size(const pxf_builder *b, const pxf_argument *args, int32_t image)
{
    return size_from(b, &args[SPECKS_SIZE], image, 0.2, 8);
}

static void spatter_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    double size = drop_size(b, args, image);
    double degrees = 360 * pxf_draw_share(b, image, "angle", 0);
    speck_numbers(args, image, (speck_shape){{size, size}, {1.5, 1.5}, degrees}, a);
}

static pxf_status lower_spatter(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    float *list;
    PXF_TRY(
        pxf_start_effect(b, PXF_EFFECT_SPATTER, PXF_SPECKS_NUMBERS, spatter_numbers, args, &stage));
    PXF_TRY(pxf_build_operand(b, PXF_WAVES * PXF_WAVE_NUMBERS, true, &stage.list, &list));
    for (int32_t i = 0; i < b->plan.count; i++, list += stage.list.length)
        for (int32_t first = 0; first < PXF_WAVES; first += PXF_WAVES / 2)
            draw_waves(b, i, first, PXF_WAVES / 2, drop_size(b, args, i), 1.6, list);
    return finish_with_tint(b, stage, &args[SPECKS_TINT], (double[]){0.27, 0.19, 0.11});
}

enum {
    FOG_DENSITY,
    FOG_PATCHINESS,
    FOG_SIZE,
    FOG_TINT
};

static const pxf_param_info fog_params[] = {
    PXF_NUMBER("density", 0, 1, 0.6, "About the share of the light that it replaces, half-way up."),
    PXF_NUMBER("patchiness", 0, 1, 0.5, "How much its thickness varies."),
    SIZE("size", "The distance between its largest banks, in pixels. By default 1.5 times the "
                 "shorter side."),
    TINT("a pale grey of 0.85, 0.87 and 0.9 of white"),
};

/* What is higher in a picture is mostly further away, and so behind more fog. */
static void fog_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    double middle = log2(fmax(1 - pxf_number(&args[FOG_DENSITY], image, 0), 1e-30));
    a[PXF_FOG_TOP] = (float)(1.5 * middle);
    a[PXF_FOG_SLOPE] = (float)(-middle / pxf_build_size(b, image, PXF_Y));
    a[PXF_FOG_PATCHES] = (float)pxf_number(&args[FOG_PATCHINESS], image, 0);
}

static pxf_status lower_fog(pxf_builder *b, const pxf_argument *args)
{
    pxf_stage stage = {0};
    float *list;
    PXF_TRY(pxf_start_effect(b, PXF_EFFECT_FOG, PXF_FOG_NUMBERS, fog_numbers, args, &stage));
    PXF_TRY(pxf_build_operand(b, PXF_WAVES * PXF_WAVE_NUMBERS, true, &stage.list, &list));
    for (int32_t i = 0; i < b->plan.count; i++, list += stage.list.length) {
        draw_waves(b, i, 0, PXF_WAVES, size_from(b, &args[FOG_SIZE], i, 1.5, 0), 1.4, list);
        for (int32_t k = 0; k < PXF_WAVES; k++)
            list[k * PXF_WAVE_NUMBERS + PXF_Y] *= 2; /* banks lie flat */
    }
    return finish_with_tint(b, stage, &args[FOG_TINT], (double[]){0.85, 0.87, 0.9});
}

enum {
    COVER_THRESHOLD,
    COVER_GAIN,
    COVER_LIFT_SHADOWS,
    COVER_KEEP_SKY
};

static const pxf_param_info cover_params[] = {
    PXF_NUMBER("threshold", 0, 1, 0.55,
               "The greatest lightness that is raised, as a fraction of white."),
    PXF_NUMBER("gain", 1, 1e6, 2.5, "By which it is multiplied."),
    PXF_BOOL("lift_shadows", PXF_PARAM_EACH, false, "Whether dark pixels are made lighter first."),
    PXF_BOOL("keep_sky", PXF_PARAM_EACH, true, "Whether the blues of a sky are spared."),
};

static void cover_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image, float *a)
{
    float white = pxf_white(b->dtype);
    a[PXF_COVER_WHITE] = white;
    a[PXF_COVER_THRESHOLD] = (float)(pxf_number(&args[COVER_THRESHOLD], image, 0) * white);
    a[PXF_COVER_GAIN] = (float)pxf_number(&args[COVER_GAIN], image, 0);
    a[PXF_COVER_LIFT] = pxf_int(&args[COVER_LIFT_SHADOWS], image) ? 1.5F : 0;
    a[PXF_COVER_SHADOW_FALL] = 2.55F / white;
    a[PXF_COVER_SKY] = pxf_int(&args[COVER_KEEP_SKY], image) ? 0.196F * white : INFINITY;
    a[PXF_COVER_BLUE_SIGN] = is_blue_first(b) ? -1 : 1;
}

static pxf_status lower_snow_cover(pxf_builder *b, const pxf_argument *args)
{
    if (!is_colored(b) && b->channels - pxf_color_has_alpha(b->color) != 1)
        return pxf_refuse(
            "the image has %d channels; it needs 1 or 3, and a declared alpha if there is another",
            b->channels);
    pxf_stage stage = {0};
    PXF_TRY(
        pxf_start_effect(b, PXF_EFFECT_SNOW_COVER, PXF_COVER_NUMBERS, cover_numbers, args, &stage));
    return pxf_finish_effect(b, stage, PXF_ALL_BUT_ALPHA);
}

const pxf_op_def pxf_weather_ops[] = {
    PXF_OP("rain", rain_params, PXF_OP_RANDOM, lower_rain, "Draws streaks of rain.",
           "`out = in + (tint - in) * opacity * max(r^2 - d^2, 0)`. The image is cut into cells of "
           "`1.25 width` by `length`, turned by `angle`, and each column of cells is shifted along "
           "itself. A cell draws a fraction `f`, which gives its nearness `r = max(1 - f / "
           "density, 0)`, and a place inside it for an ellipse of `r width` by `r length`. `d` is "
           "the distance from that place, in halves of `width` and `length`. Positions are f32, so "
           "a speck may lie aside by 3e-7 of the image's size." PXF_KEEPS_ALPHA),
    PXF_OP("snow", snow_params, PXF_OP_RANDOM, lower_snow, "Draws falling snowflakes.",
           "As `rain`, with ellipses of `size` by `1.25 size` in cells of `1.25 size` square."),
    PXF_OP(
        "snow_cover", cover_params, 0, lower_snow_cover,
        "Whitens the darker parts of a scene, as if snow lay on them.",
        "The lightness `L` of HSL changes, and hue and saturation stay. With `lift_shadows`, `L` "
        "is first multiplied by `max(2.5 - 3.825 L, 1)`. Then if `L <= threshold` it becomes "
        "`min(gain * L, 1)`, except in a sky that is kept: a hue from 0.514 to 0.63 of a turn, "
        "with a saturation and an `L` of at least 0.196. A grey image is its own `L`. Pixels whose "
        "`L` is not between 0 and 1, and a declared alpha channel, are left as they are."),
    PXF_OP("fog", fog_params, PXF_OP_RANDOM, lower_fog,
           "Veils the image in drifting fog, thickest at the top.",
           "`out = tint + (in - tint) * (1 - density) ^ ((1.5 - y / height) * max(1 + patchiness * "
           "W, 0))`. `W` is the sum of eight waves `s[k] = sin(2 pi (p[k] / l[k] + phase[k] + s[k "
           "- 4] / 4))`, of which the first four lack the last term, with weights `0.375 * 0.75^k` "
           "and lengths `l[k] = size / 1.4^k`. `p[k]` is the part of `(x, 2 y)` along a heading "
           "that turns by 0.382 of a turn from each wave to the next. The first heading and the "
           "phases are random." PXF_KEEPS_ALPHA),
    PXF_OP("spatter", spatter_params, PXF_OP_RANDOM, lower_spatter, "Splashes the lens with mud.",
           "`out = in + (tint - in) * opacity * (1 - max(1 - 2 S (1 + U V), 0)^2)`. `U` and `V` "
           "are sums of four waves as in `fog`, with `s[k - 2]`, over `(x, y)`, of lengths `size / "
           "1.6^k`. `S` is the sum of three layers of specks as in `rain`: discs of `size` in "
           "cells of `1.5 size` at a "
           "random angle, each layer 2.5 times finer than the last and 0.875 times as strong, "
           "looked up `U / 16` and `V / 16` of a cell aside." PXF_KEEPS_ALPHA),
    {.lower = NULL},
};
