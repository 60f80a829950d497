/* Operations that put parts of other images into each one. */
#include "ops/op.h"

#define EACH PXF_PARAM_EACH

/* One image's rectangle of a paste, and the corner that it has in the image that it comes from. */
typedef struct piece {
    int32_t from_image, from[2], at[2], size[2];
} piece;

/* The images that the pieces come from, each moved so that its piece lies where it is to go. */
static pxf_status line_up(pxf_builder *b, const pxf_surface *images, const piece *pieces,
                          pxf_surface *second)
{
    pxf_pixels moved = {.surface = *images};
    moved.surface.is_list = true;
    moved.surface.image_stride = 0;
    PXF_TAKE(b->arena, moved.surface.views, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++) {
        const piece *p = &pieces[i];
        pxf_view *view = &moved.surface.views[i];
        *view = images->views[images->is_list ? p->from_image : 0];
        for (int c = 0; c < PXF_MAX_LANES; c++)
            view->address[c] +=
                (uintptr_t)(p->from_image * images->image_stride) +
                (uintptr_t)(p->from[PXF_X] - p->at[PXF_X]) * (uintptr_t)view->pixel_stride +
                (uintptr_t)(p->from[PXF_Y] - p->at[PXF_Y]) * (uintptr_t)view->row_stride[c];
    }
    return pxf_build_second(b, &moved, second);
}

static pxf_status paste(pxf_builder *b, const pxf_surface *images, double scale,
                        const piece *pieces)
{
    pxf_stage stage = {.form.kind = PXF_STAGE_PASTE};
    PXF_TRY(line_up(b, images, pieces, &stage.second));
    PXF_TRY(pxf_build_sites(b, true, &stage));
    for (int32_t i = 0; i < b->plan.count; i++)
        for (int axis = 0; axis < 2; axis++)
            pxf_site_limit(&stage.sites[i], axis, pieces[i].at[axis],
                           pieces[i].at[axis] + pieces[i].size[axis]);
    PXF_TRY(pxf_build_constant(b, scale, &stage.b));
    return pxf_build_stage(b, stage, PXF_ALL_CHANNELS);
}

enum {
    PATCH_OTHER,
    PATCH_X,
    PATCH_Y,
    PATCH_BOX
};

#define BOX(doc)                                                                         \
    {                                                                                    \
        "box", doc, PXF_PARAM_INT, EACH, 4, -PXF_MAX_SIDE, PXF_MAX_SIDE, PXF_UNSET, NULL \
    }

static const pxf_param_info patch_params[] = {
    PXF_IMAGES("other", "The images to take from, or one for all: of any size, type and layout, "
                        "and of the first's channels."),
    PXF_INT("x", EACH, -PXF_MAX_SIDE, PXF_MAX_SIDE, 0, "Where the patch's left edge goes."),
    PXF_INT("y", EACH, -PXF_MAX_SIDE, PXF_MAX_SIDE, 0, "Where its top edge goes."),
    BOX("The part of `other` to take, as x, y, width and height; by default all."),
};

static pxf_status find_patch(const pxf_argument *args, const pxf_pixels *other, int32_t image,
                             piece *p)
{
    const pxf_argument *box = &args[PATCH_BOX];
    const pxf_view *view = pxf_pixels_view(other, image);
    p->from_image = other->count > 1 ? image : 0;
    for (int axis = 0; axis < 2; axis++) {
        int32_t whole = axis ? view->height : view->width;
        p->at[axis] = pxf_int(&args[PATCH_X + axis], image);
        p->from[axis] = pxf_given(box) ? (int32_t)pxf_number(box, image, axis) : 0;
        p->size[axis] = pxf_given(box) ? (int32_t)pxf_number(box, image, 2 + axis) : whole;
        if (p->from[axis] < 0 || p->size[axis] < 0 || p->from[axis] + p->size[axis] > whole)
            return pxf_refuse("box %d leaves its %dx%d image of other", image, view->width,
                              view->height);
    }
    return PXF_OK;
}

static pxf_status lower_patch(pxf_builder *b, const pxf_argument *args)
{
    pxf_pixels *other;
    piece *pieces;
    PXF_TRY(pxf_images_from(b, &args[PATCH_OTHER], &other));
    if (other->channels != b->channels)
        return pxf_refuse("other has %d channel(s), but the image has %d", other->channels,
                          b->channels);
    PXF_TAKE(b->arena, pieces, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        PXF_TRY(find_patch(args, other, i, &pieces[i]));
    PXF_TRY(paste(b, &other->surface, (double)pxf_white(b->dtype) / pxf_white(other->surface.dtype),
                  pieces));
    return other->surface.dtype == b->dtype ? PXF_OK : pxf_build_settle(b);
}

/* Mixing within the batch. */

/* Marsaglia and Tsang's method. The logarithm keeps tiny shapes from underflowing. */
static double draw_log_gamma(const pxf_builder *b, int32_t image, uint64_t stream, double shape)
{
    double d = shape + 1 - 1.0 / 3;
    double boost = log(1 - pxf_draw(b, image, stream++, 0, 1)) / shape;
    for (;; stream += 3) {
        double normal = sqrt(-2 * log(1 - pxf_draw(b, image, stream, 0, 1))) *
                        cos(pxf_draw(b, image, stream + 1, 0, 2 * M_PI));
        double v = pow(1 + normal / sqrt(9 * d), 3);
        if (v > 0 && log(1 - pxf_draw(b, image, stream + 2, 0, 1)) <
                         normal * normal / 2 + d - d * v + d * log(v))
            return log(d * v) + boost;
    }
}

static double draw_beta(const pxf_builder *b, int32_t image, const char *purpose,
                        const pxf_argument *alpha)
{
    uint64_t key = pxf_key_of_word(purpose);
    double shape = pxf_number(alpha, image, 0);
    return 1 / (1 + exp(draw_log_gamma(b, image, pxf_mix_keys(key, 0), shape) -
                        draw_log_gamma(b, image, pxf_mix_keys(key, 1), shape)));
}

/* The pixels so far, in memory, where each image can read the others. */
static pxf_status store_batch(pxf_builder *b, pxf_surface *batch, piece **pieces)
{
    const pxf_pass *pass = b->pass;
    bool stored = pass->step.kind == PXF_STEP_NONE && pass->before.stage_count == 0 &&
                  !pass->before.padded && !pass->before.flipped;
    for (int32_t i = 0; i < pxf_build_distinct(b); i++) {
        const pxf_view *view = &pass->source.views[pass->source.is_list ? i : 0];
        stored = stored && view->width == pxf_build_size(b, i, PXF_X) &&
                 view->height == pxf_build_size(b, i, PXF_Y);
    }
    if (!stored)
        PXF_TRY(pxf_build_next_pass(b));
    *batch = b->pass->source;
    PXF_TAKE(b->arena, *pieces, b->plan.count);
    return PXF_OK;
}

static pxf_status choose_partner(pxf_builder *b, int32_t image, int32_t partner, piece *p)
{
    if (partner >= b->plan.count)
        return pxf_refuse("the partner of image %d is %d, but there are %d images", image, partner,
                          b->plan.count);
    pxf_shape own = pxf_build_shape(b, image);
    pxf_shape other = pxf_build_shape(b, partner);
    if (own.width != other.width || own.height != other.height)
        return pxf_refuse("image %d is %dx%d, but its partner %d is %dx%d; resize them first",
                          image, own.width, own.height, partner, other.width, other.height);
    *p = (piece){.from_image = partner};
    return PXF_OK;
}

enum {
    ALPHA,
    PARTNER,
    WEIGHT,
    CUTMIX_BOX
};

#define BETA_SHAPE(usual)                          \
    PXF_FLOATS("alpha", EACH, 1, 1e-6, 1e6, usual, \
               "Both shapes of the beta distribution that is drawn from.")
#define PAIR_PARAMS                                                                                \
    BETA_SHAPE(1),                                                                                 \
        PXF_INT("partner", EACH, 0, INT32_MAX, PXF_UNSET,                                          \
                "Which image of the batch to mix in; by default the one before, and the last for " \
                "the first."),                                                                     \
        PXF_FLOATS("weight", EACH, 1, 0, 1, PXF_UNSET,                                             \
                   "The image's own share, in place of a drawn one.")

static const pxf_param_info mixup_params[] = {PAIR_PARAMS};
static const pxf_param_info cutmix_params[] = {
    PAIR_PARAMS, BOX("The rectangle, as x, y, width and height, in place of a drawn one.")};

static pxf_status choose_pair(pxf_builder *b, const pxf_argument *args, int32_t image, piece *p,
                              double *weight)
{
    int32_t partner = pxf_int_or(&args[PARTNER], image, (image ? image : b->plan.count) - 1);
    *weight = pxf_given(&args[WEIGHT]) ? pxf_number(&args[WEIGHT], image, 0)
                                       : draw_beta(b, image, "weight", &args[ALPHA]);
    pxf_build_report(b, "partner", image, partner);
    return choose_partner(b, image, partner, p);
}

static pxf_status lower_mixup(pxf_builder *b, const pxf_argument *args)
{
    pxf_surface batch;
    piece *pieces;
    float *weights;
    pxf_stage stage = {.form.kind = PXF_STAGE_BLEND};
    PXF_TRY(store_batch(b, &batch, &pieces));
    PXF_TRY(pxf_build_operand(b, 1, true, &stage.a, &weights));
    for (int32_t i = 0; i < b->plan.count; i++) {
        double weight;
        PXF_TRY(choose_pair(b, args, i, &pieces[i], &weight));
        weights[i] = (float)weight;
        pxf_build_report(b, "weight", i, pxf_is_among(b->active, i) ? weight : 1);
    }
    PXF_TRY(line_up(b, &batch, pieces, &stage.second));
    PXF_TRY(pxf_build_constant(b, 1, &stage.b));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_CHANNELS));
    return pxf_build_settle(b);
}

/* Gives the share of the image that the rectangle covers. */
static double place_cut(pxf_builder *b, const pxf_argument *box, int32_t image, double weight,
                        piece *p)
{
    static const char *const keys[2][2] = {{"x", "width"}, {"y", "height"}};
    double share = 1;
    for (int axis = 0; axis < 2; axis++) {
        int32_t size = pxf_build_size(b, image, axis);
        int32_t half = (int32_t)(sqrt(1 - weight) * size / 2);
        int32_t begin = pxf_given(box) ? (int32_t)pxf_number(box, image, axis)
                                       : pxf_draw_int(b, image, axis, 0, size - 1) - half;
        int32_t length = pxf_given(box) ? (int32_t)pxf_number(box, image, 2 + axis) : 2 * half;
        p->at[axis] = p->from[axis] = pxf_clamp(begin, 0, size);
        p->size[axis] = pxf_clamp(begin + length, p->at[axis], size) - p->at[axis];
        pxf_build_report(b, keys[axis][0], image, p->at[axis]);
        pxf_build_report(b, keys[axis][1], image, p->size[axis]);
        share *= (double)p->size[axis] / size;
    }
    return share;
}

static pxf_status lower_cutmix(pxf_builder *b, const pxf_argument *args)
{
    pxf_surface batch;
    piece *pieces;
    PXF_TRY(pxf_either(&args[WEIGHT], &args[CUTMIX_BOX]));
    PXF_TRY(store_batch(b, &batch, &pieces));
    for (int32_t i = 0; i < b->plan.count; i++) {
        double weight;
        PXF_TRY(choose_pair(b, args, i, &pieces[i], &weight));
        double share = place_cut(b, &args[CUTMIX_BOX], i, weight, &pieces[i]);
        pxf_build_report(b, "weight", i, pxf_is_among(b->active, i) ? 1 - share : 1);
    }
    return paste(b, &batch, 1, pieces);
}

enum {
    RICAP_X = ALPHA + 1,
    RICAP_Y,
    RICAP_PARTNERS,
    RICAP_CORNERS,
    TILES = 4
};

static const pxf_param_info ricap_params[] = {
    BETA_SHAPE(0.3),
    PXF_INT("x", EACH, 0, PXF_MAX_SIDE, PXF_UNSET,
            "The width of the left tiles, in place of a drawn one."),
    PXF_INT("y", EACH, 0, PXF_MAX_SIDE, PXF_UNSET, "The height of the upper tiles, likewise."),
    {"partners",
     "Each tile's image. By default the first is the image itself, and the others are drawn.",
     PXF_PARAM_INT, EACH, TILES, 0, INT32_MAX, PXF_UNSET, NULL},
    {"corners", "The x and y of each tile in its image, in place of drawn ones.", PXF_PARAM_INT,
     EACH, 2 * TILES, 0, PXF_MAX_SIDE, PXF_UNSET, NULL},
};

static pxf_status place_tile(pxf_builder *b, const pxf_argument *args, int32_t image, int tile,
                             piece *p)
{
    const pxf_argument *corners = &args[RICAP_CORNERS];
    int32_t drawn = tile ? pxf_draw_int(b, image, 2 * TILES + tile, 0, b->plan.count - 1) : image;
    PXF_TRY(choose_partner(b, image,
                           pxf_given(&args[RICAP_PARTNERS])
                               ? (int32_t)pxf_number(&args[RICAP_PARTNERS], image, tile)
                               : drawn,
                           p));
    double share = 1;
    for (int axis = 0; axis < 2; axis++) {
        int32_t size = pxf_build_size(b, image, axis);
        int32_t split = (int32_t)rint(size * draw_beta(b, image, axis ? "y" : "x", &args[ALPHA]));
        split = pxf_min(pxf_int_or(&args[RICAP_X + axis], image, split), size);
        p->at[axis] = tile >> axis & 1 ? split : 0;
        p->size[axis] = tile >> axis & 1 ? size - split : split;
        int32_t room = size - p->size[axis];
        p->from[axis] = pxf_given(corners) ? (int32_t)pxf_number(corners, image, 2 * tile + axis)
                                           : pxf_draw_int(b, image, 2 * tile + axis, 0, room);
        if (p->from[axis] > room)
            return pxf_refuse("tile %d of image %d leaves its image; its %s may be at most %d",
                              tile, image, axis ? "y" : "x", room);
        share *= (double)p->size[axis] / size;
    }
    bool applies = pxf_is_among(b->active, image);
    pxf_build_report_nth(b, "partner", tile, image, applies ? p->from_image : image);
    pxf_build_report_nth(b, "weight", tile, image, applies ? share : tile == 0);
    return PXF_OK;
}

static pxf_status lower_ricap(pxf_builder *b, const pxf_argument *args)
{
    pxf_surface batch;
    piece *pieces;
    PXF_TRY(store_batch(b, &batch, &pieces));
    for (int tile = 0; tile < TILES; tile++) {
        for (int32_t i = 0; i < b->plan.count; i++)
            PXF_TRY(place_tile(b, args, i, tile, &pieces[i]));
        PXF_TRY(paste(b, &batch, 1, pieces));
    }
    for (int32_t i = 0; i < b->plan.count; i++)
        PXF_TRY(pxf_build_bent(b, i, "ricap", NULL, NULL, 0));
    return PXF_OK;
}

enum {
    MIXES = PXF_OP_MOVES_PIXELS | PXF_OP_RANDOM | PXF_OP_MIXES
};

const pxf_op_def pxf_mixing_ops[] = {
    PXF_OP("patch", patch_params, PXF_OP_MOVES_PIXELS, lower_patch,
           "Pastes a part of a second image.",
           "`out(x + i, y + j) = other(box x + i, box y + j)` within the box, scaled to the "
           "image's type as by `convert`. What falls outside the image is left out."),
    PXF_OP("mixup", mixup_params, MIXES, lower_mixup, "Mixes each image with another of its batch.",
           "`out = weight * in + (1 - weight) * partner`, with both as they are at this point of "
           "the chain. Each image draws its own `weight`. "
           "For the labels, ask for the drawn `weight` and `partner`."),
    PXF_OP(
        "cutmix", cutmix_params, MIXES | PXF_OP_MOVES_LABELS, lower_cutmix,
        "Replaces a rectangle of each image by that of another of its batch.",
        "As in torchvision, the rectangle's centre is any pixel, it reaches `floor(sqrt(1 - "
        "weight) * size / 2)` either way along each axis, and it is cut to the image. "
        "Each image draws its own. For the labels, ask for the drawn `weight`, which is the share "
        "that truly stays, and `partner`; the rectangle is `x`, `y`, `width` and `height`."),
    PXF_OP("ricap", ricap_params, MIXES | PXF_OP_MOVES_LABELS, lower_ricap,
           "Makes each image of four crops from its batch.",
           "The image is split at `(x, y)`, each the size times a draw from the beta distribution, "
           "rounded. The top left, top right, bottom left and bottom right tile "
           "are each cut from any place of their own image. For the labels, ask for the drawn "
           "`partner0` to `partner3`, and for their areas `weight0` to `weight3`."),
    {.lower = NULL},
};
