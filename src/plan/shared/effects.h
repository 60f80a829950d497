/* The effects: stages that know their pixel's position, and may draw random numbers for it. */
#ifndef PXF_PLAN_SHARED_EFFECTS_H
#define PXF_PLAN_SHARED_EFFECTS_H

#include "plan/shared/forms.h"

/* clang-format off */
#define PXF_EACH_EFFECT(f) \
    f(GAUSSIAN) f(SIGNAL_GAUSSIAN) f(POISSON) f(SALT_AND_PEPPER) \
    f(BOXES) f(NOISY_BOXES) f(GRID) f(VIGNETTE) f(RADIAL_BLEND) \
    f(SPECKS) f(FOG) f(SPATTER) f(SNOW_COVER)
/* clang-format on */

#define PXF_NAME_EFFECT(name) PXF_EFFECT_##name,

typedef enum pxf_effect_kind {
    PXF_EACH_EFFECT(PXF_NAME_EFFECT) PXF_EFFECTS
} pxf_effect_kind;

/* Whether a pixel's channels cost less together. Between boxes, a lone plane is only copied. */
PXF_CONSTANT bool pxf_effect_shares_work(pxf_stage_form form)
{
    return form.kind == PXF_STAGE_EFFECT && form.variant != PXF_EFFECT_BOXES &&
           form.variant != PXF_EFFECT_NOISY_BOXES;
}

/* One image's numbers for an effect. */
typedef struct pxf_effect {
    const float *a;    /* up to PXF_MAX_MIX_OPERAND, with indices that are known when compiling */
    const float *b;    /* one for each lane */
    const float *list; /* any number, with any indices */
    pxf_random_key key;
    int32_t first_channel;
} pxf_effect;

/* What `a` holds for each kind, and `b` and `list` where it has them. */

/* Both Gaussians. `b` is the standard deviation, and `list` has each channel's mean. */

enum {
    PXF_POISSON_PHOTONS, /* in one unit of the samples */
    PXF_POISSON_STEP,    /* the inverse */
    PXF_POISSON_NUMBERS
};

enum {
    PXF_SALT_BELOW,
    PXF_PEPPER_BELOW,
    PXF_SALT_LEVEL,
    PXF_PEPPER_LEVEL,
    PXF_SALT_NUMBERS
};

/* For each box, `list` has its edges and then a fill for each channel. */
enum {
    PXF_BOXES_COUNT,
    PXF_BOXES_STRIDE,
    PXF_BOXES_NOISE,
    PXF_BOXES_NUMBERS,
    PXF_BOX_EDGES = 4 /* left, top, right, bottom */
};

/* A position along an axis of the grid is x X + y Y + START. `b` is the fill. */
enum {
    PXF_GRID_X,
    PXF_GRID_Y,
    PXF_GRID_START,
    PXF_GRID_PERIOD,
    PXF_GRID_FREQUENCY,
    PXF_GRID_HOLE,
    PXF_GRID_AXIS, /* the second axis's numbers follow the first's */
    PXF_GRID_NUMBERS = 2 * PXF_GRID_AXIS
};

/* A vignette and a radial blend, whose `b` scales the second image. */
enum {
    PXF_RADIAL_X,
    PXF_RADIAL_Y,
    PXF_RADIAL_FALL, /* the weight's binary logarithm at a distance of 1 */
    PXF_RADIAL_NUMBERS
};

/* Specks and spatter. `b` is their colour. */
enum {
    PXF_SPECKS_MATRIX,                       /* 2 x 2, from pixels to cells */
    PXF_SPECKS_ROOM = PXF_SPECKS_MATRIX + 4, /* for each axis, a cell over the largest speck */
    PXF_SPECKS_RARITY = PXF_SPECKS_ROOM + 2, /* cells for each speck */
    PXF_SPECKS_OPACITY,
    PXF_SPECKS_NUMBERS
};

/* Its binary logarithm of the share of light that gets through is (TOP + y SLOPE) (1 + PATCHES
 * times the waves). `b` is its colour. */
enum {
    PXF_FOG_TOP,
    PXF_FOG_SLOPE,
    PXF_FOG_PATCHES,
    PXF_FOG_NUMBERS
};

/*
 * The `list` of fog and spatter: for each wave, its turns for a step in x and in y, and its phase.
 */
enum {
    PXF_WAVES = 8,
    PXF_WAVE_NUMBERS = 3
};

enum {
    PXF_COVER_WHITE,
    PXF_COVER_THRESHOLD,
    PXF_COVER_GAIN,
    PXF_COVER_LIFT, /* a lightness L gains L LIFT (1 - L SHADOW_FALL), if that is positive */
    PXF_COVER_SHADOW_FALL,
    PXF_COVER_SKY,       /* the least lightness of a sky that is kept; infinite for none */
    PXF_COVER_BLUE_SIGN, /* -1 if blue comes first, or else 1 */
    PXF_COVER_NUMBERS
};

#endif
