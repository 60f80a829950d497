/*
 * How little of a file a chain needs. One that starts with a crop needs only that region, and then
 * runs on it with a crop that takes all. The operation stays in the chain, since what the others
 * draw depends on the names before them.
 */
#include "binding.h"

#include <float.h>

enum {
    MOST_SHRINK = 8
};

static bool is_named(const pxf_op *op, const char *name)
{
    return strcmp(op->name, name) == 0;
}

static bool always_crops(const chain *c)
{
    if (c->length == 0 || find_value(c->ops, "probability") ||
        (c->length > 1 && find_value(c->ops + 1, "neighbors")))
        return false;
    return is_named(c->ops, "random_resized_crop") || is_named(c->ops, "random_crop") ||
           is_named(c->ops, "center_crop") || is_named(c->ops, "crop");
}

/* Whether it starts by resizing, and with no argument that counts in the source's pixels. */
static bool always_resizes(const chain *c)
{
    if (c->length == 0 || find_value(c->ops, "probability"))
        return false;
    if (is_named(c->ops, "resize"))
        return !find_value(c->ops, "scale") && !find_value(c->ops, "box");
    return is_named(c->ops, "random_resized_crop") || is_named(c->ops, "letterbox");
}

/* A crop that has a size and no place takes all of an image of that size as it is. */
static void take_all(pxf_op *crop)
{
    static const double no_area[] = {0, 0};
    static const double any_shape[] = {FLT_MIN, FLT_MAX};
    if (is_named(crop, "crop"))
        crop->arg_count = 0;
    if (is_named(crop, "random_resized_crop")) { /* no box fits, so it takes the largest */
        pxf_set(crop, "scale", pxf_list(no_area, 2));
        pxf_set(crop, "ratio", pxf_list(any_shape, 2));
    }
}

opening split_opening(chain *c, bool draft)
{
    opening first = {.crops = always_crops(c), .shrinks = draft && always_resizes(c)};
    if (first.crops || first.shrinks)
        first.op = c->ops[0];
    if (first.crops)
        take_all(c->ops);
    if (first.crops && find_value(&first.op, "match")) /* its grid may start off the corner */
        pxf_set(&first.op, "match", pxf_word("none"));
    return first;
}

pxf_status find_needs(const opening *first, const pxf_picture *header, const pxf_run_options *run,
                      pxf_read_options *read)
{
    if (!first->crops && !first->shrinks)
        return PXF_OK;
    pxf_batch whole = pxf_picture_batch(header);
    pxf_shape shape;
    pxf_transform back;
    pxf_status status = pxf_output_shapes(&whole, &first->op, 1, run, &shape, 1);
    if (status == PXF_OK)
        status = pxf_source_transforms(&whole, &first->op, 1, run, &back, 1);
    if (status != PXF_OK)
        return status;
    const double *m = back.m;
    if (first->crops)
        read->region =
            (pxf_box){(int32_t)lround(m[2]), (int32_t)lround(m[5]),
                      (int32_t)lround(m[0] * shape.width), (int32_t)lround(m[4] * shape.height)};
    if (first->shrinks)
        read->max_shrink = (int32_t)fmin(fmin(m[0], m[4]), MOST_SHRINK);
    return PXF_OK;
}
