/* Points and boxes that follow a picture through a chain's geometry, either way. */
#include "api/call.h"
#include "plan/shared/warp.h"

enum {
    NEWTON_STEPS = 50,
    EDGE_POINTS = 32 /* on each side of a box whose sides may bend */
};

static pxf_status track(pxf_call *c, const pxf_batch *src, const pxf_op *ops, size_t op_count,
                        const pxf_run_options *options, int32_t count)
{
    PXF_TRY(pxf_call_begin(c, src, options));
    c->tracks_points = true;
    return pxf_call_lower(c, ops, op_count, count);
}

static pxf_status copy_transforms(const pxf_builder *b, pxf_transform *transforms, int32_t count)
{
    for (int32_t i = 0; i < b->plan.count; i++)
        if (b->bends[i])
            return pxf_refuse("%s is not affine, so there is no such transform; map points instead",
                              b->bends[i]->op);
    for (int32_t i = 0; i < count; i++)
        transforms[i] = b->transforms[i];
    return PXF_OK;
}

pxf_status pxf_source_transforms(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                                 const pxf_run_options *options, pxf_transform *transforms,
                                 int32_t count)
{
    if (!transforms && count)
        return pxf_refuse("transforms is null");
    pxf_call c;
    pxf_status status = track(&c, src, ops, op_count, options, count);
    return pxf_call_end(&c,
                        status == PXF_OK ? copy_transforms(&c.builder, transforms, count) : status);
}

static void transform_point(pxf_transform t, bool inverse, double point[2])
{
    if (inverse)
        pxf_invert_affine(t.m);
    double x = point[PXF_X];
    point[PXF_X] = t.m[0] * x + t.m[1] * point[PXF_Y] + t.m[2];
    point[PXF_Y] = t.m[3] * x + t.m[4] * point[PXF_Y] + t.m[5];
}

/* A bend counts from pixel centres, and labels from corners. A point with no source becomes NaN. */
static void bend_back(const pxf_bend *bend, const double from[2], double to[2])
{
    double point[2] = {from[PXF_X] - 0.5, from[PXF_Y] - 0.5};
    bool found = bend->to_source(bend->numbers, point);
    for (int axis = 0; axis < 2; axis++)
        to[axis] = found ? point[axis] + 0.5 : NAN;
}

static double miss_of(const pxf_bend *bend, const double guess[2], const double source[2])
{
    double reached[2];
    bend_back(bend, guess, reached);
    return hypot(reached[PXF_X] - source[PXF_X], reached[PXF_Y] - source[PXF_Y]);
}

/* One step of Newton's method, shortened until it helps. False if it does not. */
static bool improve(const pxf_bend *bend, const double source[2], double guess[2])
{
    const double nudge = 1e-4;
    double at[3][2];
    for (int k = 0; k < 3; k++)
        bend_back(bend,
                  (double[]){guess[PXF_X] + nudge * (k == 1), guess[PXF_Y] + nudge * (k == 2)},
                  at[k]);
    pxf_transform slope = {{(at[1][0] - at[0][0]) / nudge, (at[2][0] - at[0][0]) / nudge, at[0][0],
                            (at[1][1] - at[0][1]) / nudge, (at[2][1] - at[0][1]) / nudge,
                            at[0][1]}};
    double step[2] = {source[PXF_X], source[PXF_Y]};
    transform_point(slope, true, step);
    double miss = miss_of(bend, guess, source);
    for (int halvings = 0; halvings < 20; halvings++) {
        double next[2] = {guess[PXF_X] + ldexp(step[PXF_X], -halvings),
                          guess[PXF_Y] + ldexp(step[PXF_Y], -halvings)};
        if (miss_of(bend, next, source) < miss) {
            memcpy(guess, next, sizeof next);
            return true;
        }
    }
    return false;
}

/* From the point itself, which suits a gentle bend; failing that, from the output's middle. */
static void bend_forward(const pxf_bend *bend, double point[2])
{
    double source[2] = {point[PXF_X], point[PXF_Y]};
    for (int start = 0; start < 2; start++) {
        for (int steps = 0; steps < NEWTON_STEPS && miss_of(bend, point, source) > 1e-9; steps++)
            if (!improve(bend, source, point))
                break;
        if (miss_of(bend, point, source) < 1e-4)
            return;
        for (int axis = 0; axis < 2; axis++)
            point[axis] = start ? NAN : bend->size[axis] / 2.0;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): once for each bend of the chain */
static void follow(pxf_transform after, const pxf_bend *bend, pxf_direction direction,
                   double point[2])
{
    if (direction == PXF_TO_SOURCE)
        transform_point(after, false, point);
    if (bend && direction == PXF_TO_SOURCE)
        bend_back(bend, point, point);
    if (bend)
        follow(bend->transform, bend->earlier, direction, point);
    if (bend && direction == PXF_TO_OUTPUT)
        bend_forward(bend, point);
    if (direction == PXF_TO_OUTPUT)
        transform_point(after, true, point);
}

/* The bounds of its outline, cut to the image that it arrives in. */
static void follow_box(const pxf_call *c, int32_t image, pxf_direction direction, double box[4])
{
    const pxf_builder *b = &c->builder;
    int32_t pieces = b->bends[image] ? EDGE_POINTS : 1;
    double bounds[4] = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int32_t k = 0; k < 4 * (pieces + 1); k++) {
        int along = k % 2;
        int32_t piece = k / 4;
        double point[2];
        point[along] = box[along] + (box[2 + along] - box[along]) * piece / pieces;
        point[!along] = box[(k & 2) + !along];
        follow(b->transforms[image], b->bends[image], direction, point);
        for (int side = 0; side < 4; side++)
            bounds[side] = (side < 2 ? fmin : fmax)(bounds[side], point[side % 2]);
    }
    const pxf_view *source = pxf_pixels_view(&c->src, image);
    for (int side = 0; side < 4; side++) {
        int32_t size = direction == PXF_TO_OUTPUT ? pxf_build_size(b, image, side % 2)
                       : side % 2                 ? source->height
                                                  : source->width;
        box[side] = bounds[0] <= bounds[2] ? fmin(fmax(bounds[side], 0), size) : 0;
    }
}

static pxf_status check_labels(const pxf_builder *b, const pxf_labels *labels,
                               pxf_direction direction)
{
    if (direction != PXF_TO_OUTPUT && direction != PXF_TO_SOURCE)
        return pxf_refuse("direction %d is no pxf_direction", (int)direction);
    if (labels->kind != PXF_LABEL_POINTS && labels->kind != PXF_LABEL_BOXES)
        return pxf_refuse("labels: kind %d is no pxf_label_kind", (int)labels->kind);
    if (!labels->numbers && labels->count)
        return pxf_refuse("labels: numbers is null");
    for (size_t k = 0; k < labels->count; k++) {
        int32_t image = labels->images ? labels->images[k] : 0;
        if (image < 0 || image >= b->plan.count)
            return pxf_refuse("label %zu is of image %d, but there are %d", k, image,
                              b->plan.count);
        for (const pxf_bend *bend = b->bends[image]; bend; bend = bend->earlier)
            if (!bend->to_source)
                return pxf_refuse("points and boxes cannot follow %s; a mask can", bend->op);
    }
    return PXF_OK;
}

static pxf_status follow_labels(const pxf_call *c, const pxf_labels *callers,
                                pxf_direction direction)
{
    const pxf_builder *b = &c->builder;
    pxf_labels labels;
    PXF_TRY(pxf_read_sized(&labels, sizeof labels, callers, "labels", "pxf_labels_of"));
    PXF_TRY(check_labels(b, &labels, direction));
    for (size_t k = 0; k < labels.count; k++) {
        int32_t image = labels.images ? labels.images[k] : 0;
        if (labels.kind == PXF_LABEL_BOXES)
            follow_box(c, image, direction, labels.numbers + 4 * k);
        else
            follow(b->transforms[image], b->bends[image], direction, labels.numbers + 2 * k);
    }
    return PXF_OK;
}

pxf_status pxf_map_labels(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                          const pxf_run_options *options, int32_t count, const pxf_labels *labels,
                          pxf_direction direction)
{
    pxf_call c;
    pxf_status status = track(&c, src, ops, op_count, options, count);
    return pxf_call_end(&c, status == PXF_OK ? follow_labels(&c, labels, direction) : status);
}
