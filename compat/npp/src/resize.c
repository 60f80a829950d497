/*
 * The three kinds of resize differ only in where they put their samples, and in which they write.
 */
#include "geometry.h"

#include <math.h>

enum {
    REACH = 4 /* of any filter but super, past the last position */
};

/* Of a footprint, by which one in floats may miss an edge that it should meet. */
#define SLACK 1e-3

/* Along one axis, output i reads the position first + i ratio, which NPP works out in float. */
typedef struct grid {
    float first, ratio;
    npp_span seen;  /* the source's pixels whose edges are replicated; positions count from these */
    int64_t origin; /* the destination's pixel of output 0 */
    npp_span written; /* outputs */
} grid;

/* The first output below `count` whose position is at least `limit`; or `count`. */
static int64_t first_at(const grid *g, int64_t count, double limit)
{
    int64_t low = 0;
    if (count <= 0 || fmaf((float)(count - 1), g->ratio, g->first) < limit)
        return count;
    while (low < count) {
        int64_t middle = (low + count) / 2;
        if (fmaf((float)middle, g->ratio, g->first) >= limit)
            count = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* From the start of an output's footprint to its position. */
static float half_footprint(const grid *g)
{
    return g->ratio / 2 - 0.5F;
}

/* One image's arguments for the engine. */
typedef struct job {
    double box[4];
    int32_t size[2], padding[2][2];
    pxf_box crop;
} job;

/* Super counts what lies beyond the source as black. */
static int32_t padding_for(const grid *g, double beyond, int mode)
{
    bool pads = mode == NPPI_INTER_SUPER && beyond > SLACK * g->ratio;
    return pads ? (int32_t)fmin(ceil(beyond), PXF_MAX_SIDE) : 0;
}

static job job_of(const grid grids[2], int mode)
{
    job j;
    for (int axis = 0; axis < 2; axis++) {
        const grid *g = &grids[axis];
        double start = (double)g->first - (double)g->ratio / 2 + 0.5;
        j.size[axis] = (int32_t)g->written.end;
        j.box[2 + axis] = (double)g->ratio * j.size[axis];
        j.padding[axis][0] = padding_for(g, -start - (double)g->written.begin * g->ratio, mode);
        j.padding[axis][1] = padding_for(g, start + j.box[2 + axis] - npp_length_of(g->seen), mode);
        j.box[axis] = start + j.padding[axis][0];
    }
    j.crop = (pxf_box){(int32_t)grids[NPP_X].written.begin, (int32_t)grids[NPP_Y].written.begin,
                       npp_length_of(grids[NPP_X].written), npp_length_of(grids[NPP_Y].written)};
    return j;
}

/* What is seen of the source, and what is written of the destination. */
static NppStatus take_parts(pxf_batch parts[2], const npp_call *call, npp_image src, npp_image dst,
                            const grid grids[2])
{
    npp_span seen[2];
    npp_span written[2];
    for (int axis = 0; axis < 2; axis++) {
        const grid *g = &grids[axis];
        seen[axis] = g->seen;
        written[axis] = (npp_span){g->origin + g->written.begin, g->origin + g->written.end};
    }
    NPP_TRY(npp_take_part(&parts[0], npp_with_alpha(call->src), src, seen, "the source"));
    return npp_take_part(&parts[1], call->dst, dst, written, "the destination");
}

/* A field of the jobs. One image's is a plain value, which lets the engine remember the call. */
static pxf_value field(const void *first, int32_t count, pxf_element element, int32_t length)
{
    if (count == 1 && length == 1)
        return pxf_all(*(const int32_t *)first);
    pxf_value value =
        pxf_array(count == 1 ? PXF_VALUE_LIST : PXF_VALUE_EACH, first, element, length);
    value.stride = count == 1 ? 0 : (int32_t)sizeof(job);
    return value;
}

/* -1 if a resize has none for the mode. */
static int filter_of(int mode)
{
    return mode == NPPI_INTER_NN        ? PXF_FILTER_NEAREST
           : mode == NPPI_INTER_LINEAR  ? PXF_FILTER_LINEAR
           : mode == NPPI_INTER_CUBIC   ? PXF_FILTER_CUBIC
           : mode == NPPI_INTER_SUPER   ? PXF_FILTER_AREA
           : mode == NPPI_INTER_LANCZOS ? PXF_FILTER_LANCZOS
                                        : -1;
}

static NppStatus check_mode(int mode)
{
    if (filter_of(mode) < 0)
        return npp_refuse(NPP_INTERPOLATION_ERROR,
                          "the interpolation is %d; it must be NN, LINEAR, CUBIC, SUPER or LANCZOS",
                          mode);
    return NPP_SUCCESS;
}

static NppStatus run_jobs(const npp_call *call, const pxf_batch *src, const pxf_batch *dst,
                          const job *jobs, int mode)
{
    int32_t count = dst->count;
    bool pads = false;
    bool crops = false;
    for (const job *j = jobs; j < jobs + count; j++) {
        pads = pads || memcmp(j->padding, (int32_t[4]){0}, sizeof j->padding) != 0;
        crops = crops || j->crop.x || j->crop.y;
    }
    npp_chain chain;
    npp_start_chain(&chain, call->src);
    pxf_op *pad = pads ? npp_add(&chain, "pad") : NULL;
    pxf_op *resize = npp_add(&chain, "resize");
    for (int axis = 0; axis < 2; axis++) {
        for (int side = 0; pad && side < 2; side++)
            npp_put(pad, npp_side_name(axis, side),
                    field(&jobs->padding[axis][side], count, PXF_ELEMENT_I32, 1));
        npp_put(resize, axis == NPP_X ? "width" : "height",
                field(&jobs->size[axis], count, PXF_ELEMENT_I32, 1));
    }
    npp_give(resize, "filter", filter_of(mode));
    npp_choose(resize, "match", "npp");
    npp_put(resize, "box", field(jobs->box, count, PXF_ELEMENT_F64, 4));
    if (crops)
        npp_put(npp_add(&chain, "crop"), "box", field(&jobs->crop, count, PXF_ELEMENT_I32, 4));
    return npp_run(call, src, dst, &chain);
}

static NppStatus run_one(const npp_call *call, npp_image src, npp_image dst, const grid grids[2],
                         int mode)
{
    pxf_batch parts[2];
    NPP_TRY(take_parts(parts, call, src, dst, grids));
    job j = job_of(grids, mode);
    return run_jobs(call, &parts[0], &parts[1], &j, mode);
}

/*
 * nppiResize sees nothing before its region. The batch calls do, and always start a quarter early.
 */
static grid grid_between(const npp_region *src, const npp_region *dst, int axis, int mode,
                         bool in_batch)
{
    npp_span from = npp_span_of(src->roi, axis);
    npp_span to = npp_span_of(dst->roi, axis);
    int64_t size = npp_side_of(src->size, axis);
    grid g = {.ratio = (float)npp_length_of(from) / (float)npp_length_of(to), .origin = to.begin};
    bool is_super = mode == NPPI_INTER_SUPER;
    g.seen = npp_within(
        (npp_span){in_batch && !is_super ? 0 : from.begin, from.end + (is_super ? 0 : REACH)},
        size);
    g.first = (float)(from.begin - g.seen.begin) + (is_super                  ? half_footprint(&g)
                                                    : in_batch || g.ratio < 1 ? -0.25F
                                                                              : 0);
    double end =
        (double)(size - g.seen.begin) + (is_super ? half_footprint(&g) - SLACK * g.ratio : 0);
    int64_t room = npp_side_of(dst->size, axis) - to.begin;
    g.written.begin = to.begin < 0 ? -to.begin : 0;
    g.written.end = first_at(&g, npp_clamp(room, 0, npp_length_of(to)), end);
    return g;
}

static bool is_empty(const npp_region *region)
{
    return region->size.width <= 0 || region->size.height <= 0 ||
           !npp_length_of(npp_real_span(region, NPP_X)) ||
           !npp_length_of(npp_real_span(region, NPP_Y));
}

static NppStatus check_regions(const npp_region *src, const npp_region *dst)
{
    if (is_empty(src) || is_empty(dst))
        return npp_refuse(NPP_RESIZE_NO_OPERATION_ERROR,
                          "the %s's region has no pixel inside its image",
                          is_empty(src) ? "source" : "destination");
    return NPP_SUCCESS;
}

NppStatus npp_resize(const npp_call *call, const npp_region *src, const npp_region *dst, int mode)
{
    NPP_TRY(check_regions(src, dst));
    NPP_TRY(check_mode(mode));
    grid grids[] = {grid_between(src, dst, NPP_X, mode, false),
                    grid_between(src, dst, NPP_Y, mode, false)};
    return run_one(call, src->image, dst->image, grids, mode);
}

/* NPP starts to write up to three quarters of a pixel before the region. */
static grid grid_by(const npp_region *src, npp_span to, int axis, double factor, double shift,
                    int mode)
{
    npp_span from = npp_real_span(src, axis);
    bool is_super = mode == NPPI_INTER_SUPER;
    double ratio = (float)(1 / factor);
    grid g = {
        (float)-(shift * ratio + (1 - ratio) / 2), (float)ratio,
        npp_within((npp_span){0, from.end + (is_super ? 0 : REACH)}, npp_side_of(src->size, axis)),
        .origin = 0};
    double half = half_footprint(&g);
    double begin = (double)from.begin + (is_super     ? half - 0.58
                                         : factor < 1 ? -0.5 - SLACK
                                                      : -0.75);
    int64_t count = npp_clamp(to.end, 0, PXF_MAX_SIDE);
    /* A footprint that should start just at the end may start a few bits before it. */
    double end = is_super ? (double)from.end * (1 - 0x1p-21) + half : (double)from.end;
    g.written = (npp_span){npp_clamp(first_at(&g, count, begin), to.begin, INT32_MAX),
                           first_at(&g, count, end)};
    return g;
}

NppStatus npp_resize_by(const npp_call *call, const npp_region *src, npp_image dst, NppiRect roi,
                        double factor_x, double factor_y, double shift_x, double shift_y, int mode)
{
    NppStatus status = npp_check_source(call, src, NPP_WRONG_INTERSECTION_ROI_WARNING);
    if (status != NPP_SUCCESS)
        return status;
    if (roi.x < 0 || roi.y < 0 || roi.width < 0 || roi.height < 0)
        return npp_refuse(NPP_SIZE_ERROR, "the destination's region has a negative number");
    if (!(factor_x > 0 && factor_y > 0 && isfinite(factor_x + factor_y + shift_x + shift_y)))
        return npp_refuse(NPP_RESIZE_FACTOR_ERROR,
                          "the factors are %g and %g; they must be positive, and the shifts finite",
                          factor_x, factor_y);
    NPP_TRY(check_mode(mode));
    grid grids[] = {grid_by(src, npp_span_of(roi, NPP_X), NPP_X, factor_x, shift_x, mode),
                    grid_by(src, npp_span_of(roi, NPP_Y), NPP_Y, factor_y, shift_y, mode)};
    return run_one(call, src->image, dst, grids, mode);
}

/* Batches. Their lists are brought to the host, where each image can be checked. */

typedef struct batch {
    int32_t count; /* of the images that have a pixel to write */
    pxf_image *sources, *targets;
    job *jobs;
    char *lists; /* room for the caller's */
} batch;

static NppStatus start_batch(batch *b, unsigned count, size_t list_bytes, int mode)
{
    *b = (batch){0};
    if (count == 0 || count > INT32_MAX)
        return npp_refuse(count ? NPP_SIZE_ERROR : NPP_BAD_ARGUMENT_ERROR, "the batch's size is %u",
                          count);
    NPP_TRY(check_mode(mode));
    b->sources = calloc(count, 2 * sizeof(pxf_image) + sizeof(job) + list_bytes);
    if (!b->sources)
        return npp_refuse(NPP_NO_MEMORY_ERROR, "out of memory");
    b->targets = b->sources + count;
    b->jobs = (job *)(b->targets + count);
    b->lists = (char *)(b->jobs + count);
    return NPP_SUCCESS;
}

static NppStatus add_image(const npp_call *call, batch *b, const npp_region *src,
                           const npp_region *dst, int mode)
{
    if (is_empty(src) || is_empty(dst))
        return NPP_SUCCESS;
    grid grids[] = {grid_between(src, dst, NPP_X, mode, true),
                    grid_between(src, dst, NPP_Y, mode, true)};
    if (!npp_length_of(grids[NPP_X].written) || !npp_length_of(grids[NPP_Y].written))
        return NPP_SUCCESS;
    pxf_batch parts[2];
    NPP_TRY(take_parts(parts, call, src->image, dst->image, grids));
    b->sources[b->count] = parts[0].first;
    b->targets[b->count] = parts[1].first;
    b->jobs[b->count++] = job_of(grids, mode);
    return NPP_SUCCESS;
}

static NppStatus finish_batch(const npp_call *call, batch *b, NppStatus status, int mode)
{
    npp_form from = npp_with_alpha(call->src);
    pxf_batch src = pxf_image_list(b->sources, b->count, from.channels, from.dtype, PXF_HWC);
    pxf_batch dst =
        pxf_image_list(b->targets, b->count, call->dst.channels, call->dst.dtype, PXF_HWC);
    if (status == NPP_SUCCESS && b->count)
        status = run_jobs(call, &src, &dst, b->jobs, mode);
    free(b->sources);
    return status;
}

NppStatus npp_resize_batch(const npp_call *call, const NppiResizeBatchCXR *list, unsigned count,
                           NppiSize src_size, NppiRect src_roi, NppiSize dst_size, NppiRect dst_roi,
                           int mode)
{
    npp_region src = {.size = src_size, .roi = src_roi};
    npp_region dst = {.size = dst_size, .roi = dst_roi};
    batch b;
    NPP_TRY(check_regions(&src, &dst));
    NPP_TRY(start_batch(&b, count, sizeof *list, mode));
    NppStatus status = npp_fetch(call, b.lists, list, count * sizeof *list, "pBatchList");
    list = (const NppiResizeBatchCXR *)b.lists;
    for (unsigned i = 0; status == NPP_SUCCESS && i < count; i++) {
        src.image = NPP_IMAGE(list[i].pSrc, list[i].nSrcStep);
        dst.image = NPP_IMAGE(list[i].pDst, list[i].nDstStep);
        status = add_image(call, &b, &src, &dst, mode);
    }
    return finish_batch(call, &b, status, mode);
}

static npp_region region_of(NppiImageDescriptor image, NppiRect roi)
{
    return (npp_region){{image.pData, image.nStep}, image.oSize, roi};
}

NppStatus npp_resize_each(const npp_call *call, const NppiImageDescriptor *sources,
                          const NppiImageDescriptor *destinations,
                          const NppiResizeBatchROI_Advanced *rois, unsigned count, int most_width,
                          int most_height, int mode)
{
    (void)most_width; /* NPP sizes its launch by these */
    (void)most_height;
    batch b;
    NPP_TRY(start_batch(&b, count, 2 * sizeof *sources + sizeof *rois, mode));
    NppiImageDescriptor *from = (NppiImageDescriptor *)b.lists;
    NppiImageDescriptor *to = from + count;
    NppiResizeBatchROI_Advanced *regions = (NppiResizeBatchROI_Advanced *)(to + count);
    NppStatus status = npp_fetch(call, from, sources, count * sizeof *from, "pBatchSrc");
    if (status == NPP_SUCCESS)
        status = npp_fetch(call, to, destinations, count * sizeof *to, "pBatchDst");
    if (status == NPP_SUCCESS)
        status = npp_fetch(call, regions, rois, count * sizeof *regions, "pBatchROI");
    for (unsigned i = 0; status == NPP_SUCCESS && i < count; i++) {
        npp_region src = region_of(from[i], regions[i].oSrcRectROI);
        npp_region dst = region_of(to[i], regions[i].oDstRectROI);
        status = add_image(call, &b, &src, &dst, mode);
    }
    return finish_batch(call, &b, status, mode);
}
