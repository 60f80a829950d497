/* RandAugment and TrivialAugment, in which each image draws operations of its own. */
#include "ops/op.h"

typedef enum choice {
    IDENTITY,
    SHEAR_X,
    SHEAR_Y,
    TRANSLATE_X,
    TRANSLATE_Y,
    ROTATE,
    BRIGHTNESS,
    COLOR,
    CONTRAST,
    SHARPNESS,
    POSTERIZE,
    SOLARIZE,
    AUTOCONTRAST,
    EQUALIZE,
    CHOICES
} choice;

/* What each kind of operation does at the greatest magnitude. */
typedef struct policy {
    double shear, pixels, share_of_side, degrees, factor, dropped_bits;
} policy;

typedef struct draw {
    choice chosen;
    double strength; /* from -1 to 1 */
} draw;

enum {
    BINS,
    FILTER,
    FILL,
    MAGNITUDE,
    COUNT
};

#define POLICY_PARAMS                                                                        \
    PXF_INT("bins", 0, 2, 1000, 31, "The number of magnitudes."),                            \
        PXF_CHOICE("filter", 0, PXF_WORDS("nearest", "linear", "cubic"), PXF_FILTER_NEAREST, \
                   "For the geometric operations."),                                         \
        PXF_FILL

static const pxf_param_info trivial_params[] = {POLICY_PARAMS};
static const pxf_param_info rand_params[] = {
    POLICY_PARAMS,
    PXF_INT("magnitude", PXF_PARAM_EACH, 0, 999, 9, "How strong every operation is; below `bins`."),
    PXF_INT("count", 0, 0, 16, 2, "The operations that each image draws."),
};

/* From the output to the source. Shears keep the top left corner, and a rotation the middle. */
static void write_matrix(const policy *p, draw d, pxf_shape shape, double m[6])
{
    memcpy(m, (double[]){1, 0, 0, 0, 1, 0}, 6 * sizeof *m);
    int axis = d.chosen == SHEAR_Y || d.chosen == TRANSLATE_Y;
    if (d.chosen == SHEAR_X || d.chosen == SHEAR_Y) {
        m[1 + 2 * axis] = p->shear * d.strength;
        m[2 + 3 * axis] = p->shear * d.strength / 2;
    } else if (d.chosen == TRANSLATE_X || d.chosen == TRANSLATE_Y) {
        m[2 + 3 * axis] = -trunc(
            d.strength * (p->pixels + p->share_of_side * (axis ? shape.height : shape.width)));
    } else if (d.chosen == ROTATE) {
        double middle[2] = {(shape.width - 1) / 2.0, (shape.height - 1) / 2.0};
        m[0] = m[4] = cos(p->degrees * d.strength * M_PI / 180);
        m[3] = sin(p->degrees * d.strength * M_PI / 180);
        m[1] = -m[3];
        m[2] = middle[0] - m[0] * middle[0] - m[1] * middle[1];
        m[5] = middle[1] - m[3] * middle[0] - m[4] * middle[1];
    }
}

static pxf_status apply_to_those_that_drew(pxf_builder *b, pxf_op op, const draw *draws,
                                           choice first, choice last)
{
    bool *takes;
    PXF_TAKE(b->arena, takes, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        takes[i] = draws[i].chosen >= first && draws[i].chosen <= last;
    pxf_set(&op, "probability", pxf_each(takes));
    return pxf_lower_rounded_op(b, &op);
}

static pxf_status move(pxf_builder *b, const pxf_argument *args, const policy *p, const draw *draws)
{
    double(*matrices)[6];
    PXF_TAKE(b->arena, matrices, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        write_matrix(p, draws[i], pxf_build_shape(b, i), matrices[i]);
    pxf_op warp = pxf_with(pxf_op_named("warp_affine"), "matrix", pxf_each(*matrices));
    pxf_set(&warp, "inverse", pxf_all(true));
    pxf_set(&warp, "filter", pxf_all(pxf_int(&args[FILTER], 0)));
    pxf_set(&warp, "fill", pxf_value_from(&args[FILL]));
    return apply_to_those_that_drew(b, warp, draws, SHEAR_X, ROTATE);
}

static pxf_status recolor(pxf_builder *b, const policy *p, const draw *draws, choice chosen)
{
    static const char *const names[CHOICES][2] = {
        [BRIGHTNESS] = {"brightness", "alpha"}, [COLOR] = {"saturation", "factor"},
        [CONTRAST] = {"contrast", "factor"},    [SHARPNESS] = {"sharpness", "factor"},
        [POSTERIZE] = {"posterize", "bits"},    [SOLARIZE] = {"solarize", "threshold"},
        [AUTOCONTRAST] = {"autocontrast"},      [EQUALIZE] = {"equalize"}};
    double *amounts;
    PXF_TAKE(b->arena, amounts, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        amounts[i] = chosen == POSTERIZE  ? rint(8 - p->dropped_bits * fabs(draws[i].strength))
                     : chosen == SOLARIZE ? pxf_white(b->dtype) * (1 - fabs(draws[i].strength))
                                          : 1 + p->factor * draws[i].strength;
    pxf_op op = pxf_op_named(names[chosen][0]);
    if (names[chosen][1])
        pxf_set(&op, names[chosen][1], pxf_each(amounts));
    if (chosen == COLOR)
        pxf_set(&op, "method", pxf_word("torchvision"));
    return apply_to_those_that_drew(b, op, draws, chosen, chosen);
}

/* An image takes one operation, so they may come in the order that fuses best. */
static pxf_status add_round(pxf_builder *b, const pxf_argument *args, const policy *p,
                            const pxf_argument *magnitude, int round)
{
    static const choice order[] = {SHARPNESS,  CONTRAST, AUTOCONTRAST, EQUALIZE,
                                   BRIGHTNESS, COLOR,    POSTERIZE,    SOLARIZE};
    int32_t top = pxf_int(&args[BINS], 0) - 1;
    uint64_t stream = 3 * (uint64_t)round;
    draw *draws;
    PXF_TAKE(b->arena, draws, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++) {
        int32_t bin = magnitude ? pxf_int(magnitude, i) : pxf_draw_int(b, i, stream + 2, 0, top);
        if (bin > top)
            return pxf_refuse("magnitude is %d; it must be below bins, which is %d", bin, top + 1);
        draws[i].chosen = (choice)pxf_draw_int(b, i, stream, 0, CHOICES - 1);
        draws[i].strength = (double)(pxf_draw_int(b, i, stream + 1, 0, 1) ? -bin : bin) / top;
        pxf_build_report_nth(b, "choice", round, i, draws[i].chosen);
        pxf_build_report_nth(b, "strength", round, i, draws[i].strength);
    }
    PXF_TRY(move(b, args, p, draws));
    for (size_t k = 0; k < PXF_COUNT_OF(order); k++)
        PXF_TRY(recolor(b, p, draws, order[k]));
    return PXF_OK;
}

static pxf_status lower_rand_augment(pxf_builder *b, const pxf_argument *args)
{
    static const policy usual = {0.3, 0, 150.0 / 331, 30, 0.9, 4};
    for (int round = 0; round < pxf_int(&args[COUNT], 0); round++)
        PXF_TRY(add_round(b, args, &usual, &args[MAGNITUDE], round));
    return PXF_OK;
}

static pxf_status lower_trivial_augment(pxf_builder *b, const pxf_argument *args)
{
    static const policy wide = {0.99, 32, 0, 135, 0.99, 6};
    return add_round(b, args, &wide, NULL, 0);
}

const pxf_op_def pxf_policy_ops[] = {
    PXF_OP("rand_augment", rand_params, PXF_OP_RANDOM | PXF_OP_MOVES_LABELS, lower_rand_augment,
           "Applies operations that each image draws, as torchvision's `RandAugment`.",
           "In each of `count` rounds an image draws one of 14 choices, and a sign for its "
           "strength `s = magnitude / (bins - 1)`. "
           "They can be asked for as `choice0`, `strength0`, `choice1` and so on.\n\n"
           "| Choice | Does | In `trivial_augment` |\n|---|---|---|\n"
           "| 0 | nothing | |\n"
           "| 1, 2 | shears across or down by `0.3 s`, about the top left corner | `0.99 s` |\n"
           "| 3, 4 | shifts across or down by `150 / 331 s` of the side, in whole pixels | `32 s` "
           "pixels |\n"
           "| 5 | rotates by `30 s` degrees | `135 s` |\n"
           "| 6 to 9 | `brightness`, `saturation method=torchvision`, `contrast` or `sharpness`, "
           "by `1 + 0.9 s` | `1 + 0.99 s` |\n"
           "| 10 | `posterize` to `round(8 - 4 abs(s))` bits | `8 - 6 abs(s)` |\n"
           "| 11 | `solarize` from `white (1 - abs(s))` | |\n"
           "| 12, 13 | `autocontrast` or `equalize` | |"),
    PXF_OP("trivial_augment", trivial_params, PXF_OP_RANDOM | PXF_OP_MOVES_LABELS,
           lower_trivial_augment,
           "Applies one operation of any strength, as torchvision's `TrivialAugmentWide`.",
           "One round of `rand_augment` with wider ranges, in which the magnitude is drawn too."),
    {.lower = NULL},
};
