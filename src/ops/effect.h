/* What the operations that lower to an effect have in common. */
#ifndef PXF_OPS_EFFECT_H
#define PXF_OPS_EFFECT_H

#include "ops/op.h"
#include "plan/shared/effects.h"

/* A parameter of one number, which may differ between images. */
#define PXF_NUMBER(name, min, max, usual, doc) \
    PXF_FLOATS(name, PXF_PARAM_EACH, 1, min, max, usual, doc)

/* Works out one image's `a` operand. */
typedef void pxf_effect_numbers(const pxf_builder *b, const pxf_argument *args, int32_t image,
                                float *a);

/* Gives a stage its kind, its sites, and an `a` of `length` numbers for each image. */
pxf_status pxf_start_effect(pxf_builder *b, pxf_effect_kind kind, int32_t length,
                            pxf_effect_numbers *numbers, const pxf_argument *args,
                            pxf_stage *stage);

/* Adds a stage whose results need clamping and rounding. */
static inline pxf_status pxf_finish_effect(pxf_builder *b, pxf_stage stage, pxf_reach reach)
{
    PXF_TRY(pxf_build_stage(b, stage, reach));
    return pxf_build_settle(b);
}

static inline double pxf_number_or(const pxf_argument *arg, int32_t image, int32_t index,
                                   double otherwise)
{
    return pxf_given(arg) ? pxf_number(arg, image, index) : otherwise;
}

static inline double pxf_shorter_side(const pxf_builder *b, int32_t image)
{
    return pxf_min(pxf_build_size(b, image, PXF_X), pxf_build_size(b, image, PXF_Y));
}

/* The directions of the x and the y axis, once turned anticlockwise. */
static inline void pxf_turned_axes(double degrees, double directions[2][2])
{
    double angle = fmod(degrees, 360) * (M_PI / 180);
    directions[PXF_X][PXF_X] = directions[PXF_Y][PXF_Y] = cos(angle);
    directions[PXF_X][PXF_Y] = -sin(angle);
    directions[PXF_Y][PXF_X] = sin(angle);
}

/* From 0 up to 1: draw number `index` of those that an operation makes for `purpose`. */
static inline double pxf_draw_share(const pxf_builder *b, int32_t image, const char *purpose,
                                    int32_t index)
{
    return pxf_draw(b, image, pxf_key_of_word(purpose) + (uint64_t)index, 0, 1);
}

#endif
