/* The structure of a pass: all that a compiled kernel depends on. No sizes and no values. */
#ifndef PXF_PLAN_SHARED_FORMS_H
#define PXF_PLAN_SHARED_FORMS_H

#include "plan/shared/dialect.h"

/* What the executors may assume of a surface, given the lanes that a pass reads or writes. */
typedef enum pxf_arrangement {
    PXF_PACKED,             /* a row is one run of samples; this includes a single dense channel */
    PXF_PLANAR,             /* each lane's row is a run of samples */
    PXF_STRIDED,            /* nothing */
    PXF_CHROMA_INTERLEAVED, /* 4:2:0 with U and V in one plane */
    PXF_CHROMA_PLANAR,      /* 4:2:0 with a plane each */
    PXF_CHROMA_PACKED       /* 4:2:2 in one plane, as Y U Y V or U Y V Y */
} pxf_arrangement;

/* Where subsampled chroma lies, and so how it is brought to full size. */
typedef enum pxf_siting {
    PXF_SITING_LEFT,
    PXF_SITING_CENTER,
    PXF_SITING_TOP_LEFT,
    PXF_SITING_REPEAT
} pxf_siting;

/* `a` and `b` are the stage's operands. stage_math.h has the arithmetic. */
typedef enum pxf_stage_kind {
    /* Each sample on its own. */
    PXF_STAGE_AFFINE,   /* v a + b */
    PXF_STAGE_CLAMP,    /* to the range of the integer `dtype` */
    PXF_STAGE_ROUND,    /* to `dtype`; an integer one has been clamped to */
    PXF_STAGE_BLEND,    /* v a + (the second image's sample times b) (1 - a) */
    PXF_STAGE_LOOKUP,   /* the channel's table at v, a whole number below PXF_LEVELS */
    PXF_STAGE_FILL,     /* a, where the position is in the frame's padding */
    PXF_STAGE_FUNCTION, /* a pxf_function of v, a, and b times the second image's sample if any */
    PXF_STAGE_TABLE, /* the list's entry nearest v a, up to entry b; variant 1 has one a channel */
    /* Each sample by where it is; `a` is a list. */
    PXF_STAGE_PASTE,  /* the second image's sample times b, inside the site's window */
    PXF_STAGE_EFFECT, /* see effect_math.h */
    /* A pixel's lanes together; `a` is a list. */
    PXF_STAGE_SWIZZLE,       /* lane c becomes lane order[c], or a[0] for PXF_LANE_OPAQUE */
    PXF_STAGE_MATRIX,        /* lanes 0 to 2 times `rows` rows of three factors and an offset */
    PXF_STAGE_PREMULTIPLY,   /* by the last lane over a[0], which is white; nothing if that is 0 */
    PXF_STAGE_UNPREMULTIPLY, /* the reverse; transparent pixels become 0 */
    PXF_STAGE_UNPREMULTIPLY_DOWN, /* as Pillow does: rounds down, and leaves transparent pixels */
    PXF_STAGE_COLOR,              /* a pxf_color_function of lanes 0 to 2 */
    PXF_STAGE_KINDS
} pxf_stage_kind;

/* function_math.h has the arithmetic of both lists. */
/* clang-format off */
#define PXF_EACH_FUNCTION(f) \
    f(ADD) f(SUBTRACT) f(MULTIPLY) f(DIVIDE) f(DIFFERENCE) f(MINIMUM) f(MAXIMUM) \
    f(AND) f(OR) f(XOR) f(MAGNITUDE) f(PHASE) \
    f(LESS) f(LESS_EQUAL) f(EQUAL) f(NOT_EQUAL) f(GREATER_EQUAL) f(GREATER) \
    f(KEEP_ABOVE) f(KEEP_UP_TO) f(BETWEEN) f(SOLARIZE) f(QUANTIZE) \
    f(POWER) f(TO_LINEAR) f(FROM_LINEAR) f(TRUNCATE)
#define PXF_EACH_COLOR_FUNCTION(f) \
    f(TURN_HUE) f(SCALE_SATURATION) f(MIX_GRAY) f(MIX_WHOLE_GRAY) \
    f(TO_HSV) f(FROM_HSV) f(IN_RANGE)
/* clang-format on */

/* The bits of a table stage's variant. */
enum {
    PXF_TABLE_PER_CHANNEL = 1,
    PXF_TABLE_OF_LINES = 2
};

#define PXF_NAME_FUNCTION(name) PXF_FUNCTION_##name,

typedef enum pxf_function {
    PXF_EACH_FUNCTION(PXF_NAME_FUNCTION) PXF_FUNCTIONS
} pxf_function;

typedef enum pxf_color_function {
    PXF_EACH_COLOR_FUNCTION(PXF_NAME_FUNCTION) PXF_COLOR_FUNCTIONS
} pxf_color_function;

enum {
    PXF_LANE_OPAQUE = PXF_MAX_LANES,
    PXF_MAX_MIX_OPERAND = 12,
    PXF_COLOR_OPERAND = 7, /* the length of every colour function's */
    PXF_MAX_STAGES = 48    /* in one pass */
};

typedef struct pxf_stage_form {
    uint8_t kind;
    uint8_t lanes; /* that come in */
    /*
     * A sample stage acts on this many lanes and leaves the rest (alpha); a matrix has this many
     * rows and leaves the other lanes; a swizzle gives this many lanes.
     */
    uint8_t rows;
    uint8_t dtype;
    uint8_t order[PXF_MAX_LANES];
    uint8_t variant; /* which function or effect */
    uint8_t has_second;
} pxf_stage_form;

PXF_INLINE bool pxf_stage_mixes_lanes(int kind)
{
    return kind >= PXF_STAGE_SWIZZLE;
}

PXF_INLINE bool pxf_stage_has_site(int kind)
{
    return kind == PXF_STAGE_PASTE || kind == PXF_STAGE_EFFECT;
}

/* Whether a stage must be told its pixel's true coordinates. */
PXF_INLINE bool pxf_stage_is_placed(pxf_stage_form form)
{
    return form.has_second || pxf_stage_has_site(form.kind);
}

typedef struct pxf_random_key {
    uint32_t words[2];
} pxf_random_key;

/* Where an image lay when a stage was added: its position p is the coordinate start + step * p. */
typedef struct pxf_site {
    int32_t start[2], step[2], size[2];
    int32_t window[2]
                  [2]; /* the stage changes only these coordinates of each axis, less the second */
    pxf_random_key key;
} pxf_site;

typedef enum pxf_step_kind {
    PXF_STEP_NONE,
    PXF_STEP_RESAMPLE,
    PXF_STEP_SUBSAMPLE,
    PXF_STEP_WARP,
    PXF_STEP_STENCIL,
    PXF_STEP_GRADIENT,
    PXF_STEP_MEDIAN,
    PXF_STEP_ERODE,
    PXF_STEP_DILATE,
    /* These have a header each in this folder, which tells what their variant and numbers are. */
    PXF_STEP_DEMOSAIC,
    PXF_STEP_BILATERAL,
    PXF_STEP_JPEG,
    PXF_STEP_RIDGES, /* Canny's three */
    PXF_STEP_LINKS,
    PXF_STEP_EDGES
} pxf_step_kind;

typedef enum pxf_arithmetic {
    PXF_ARITHMETIC_FLOAT,
    /* The input is whole numbers from 0 to 255, so fixed point may serve, to 1/16 of a level. */
    PXF_ARITHMETIC_BYTES,
    /* Such input, and every bit of the result is prescribed: see resample.h. */
    PXF_ARITHMETIC_PILLOW,
    PXF_ARITHMETIC_OPENCV
} pxf_arithmetic;

typedef enum pxf_coordinates {
    PXF_HALF_PIXEL,
    PXF_ASYMMETRIC,
    PXF_ALIGN_CORNERS
} pxf_coordinates;

typedef enum pxf_match {
    PXF_MATCH_NONE,
    PXF_MATCH_PILLOW,
    PXF_MATCH_OPENCV,
    PXF_MATCH_TORCH
} pxf_match;

typedef struct pxf_resample_rule {
    uint8_t filter, coordinates, match, antialias;
    uint8_t pillow13;   /* with PXF_MATCH_PILLOW: order the two directions as Pillow 13 does */
    uint8_t replicates; /* taps past an edge take its sample; otherwise the rest are rescaled */
    uint8_t falloff;    /* the Gaussian is exp(-falloff x^2) */
    uint8_t cubic;
    uint8_t boxed;  /* the step's numbers are a pxf_resample_box */
    uint8_t as_npp; /* with no `match`: positions are NPP's, and worked out in float */
} pxf_resample_rule;

#endif
