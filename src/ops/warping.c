#include "ops/warping.h"

#include "plan/shared/real_scalar.h"

#include "plan/shared/mappings.h"

static pxf_status read_edges(pxf_builder *b, const pxf_warping *how, pxf_step *step)
{
    step->border = how->border ? (pxf_border)pxf_int(how->border, 0) : PXF_BORDER_CONSTANT;
    if (how->border)
        return pxf_border_fill_from(b, how->border, how->fill, &step->fill);
    if (how->fill)
        return pxf_fill_from(b, how->fill, &step->fill);
    step->border = PXF_BORDER_REPLICATE;
    return PXF_OK;
}

static void read_bounds(const pxf_argument *arg, int32_t image, pxf_filter filter, int64_t low[2],
                        int64_t high[2])
{
    for (int k = 0; k < 4; k++)
        (k < 2 ? low : high)[k % 2] = (int64_t)ceil(pxf_number(arg, image, k) * 0x1p32) +
                                      (int64_t)(pxf_to_first_tap(filter) * 0x1p32);
}

static pxf_status read_clip(pxf_builder *b, const pxf_argument *clip, pxf_step *step)
{
    const pxf_argument *clamp = pxf_given(clip + 1) ? clip + 1 : clip;
    if (!pxf_given(clip))
        return clamp == clip ? PXF_OK : pxf_refuse("clamp needs clip");
    step->variant = clamp == clip ? 0 : PXF_WARP_CLAMPS;
    float *numbers;
    PXF_TRY(pxf_build_operand(b, sizeof(pxf_clip) / sizeof(float), clip->each || clamp->each,
                              &step->numbers, &numbers));
    pxf_clip *clips = (void *)numbers;
    for (int32_t i = 0; i < pxf_values_in(b, &step->numbers); i++) {
        read_bounds(clip, i, step->warp.filter, clips[i].low, clips[i].high);
        read_bounds(clamp, i, step->warp.filter, clips[i].least, clips[i].most);
    }
    return PXF_OK;
}

pxf_status pxf_lower_warp(pxf_builder *b, const pxf_argument *args, pxf_warping how)
{
    PXF_TRY(pxf_build_room_for_step(b));
    pxf_step *step = pxf_build_step(b, PXF_STEP_WARP);
    pxf_warp *warp = &step->warp;
    warp->mapping = how.mapping;
    warp->filter = how.filter ? (pxf_filter)pxf_int(how.filter, 0) : PXF_FILTER_NEAREST;
    warp->cubic = how.cubic ? (pxf_cubic)pxf_int(how.cubic, 0) : PXF_CUBIC_CATMULL_ROM;
    if (warp->filter == PXF_FILTER_LANCZOS)
        step->arithmetic = PXF_ARITHMETIC_FLOAT;
    PXF_TRY(read_edges(b, &how, step));
    if (how.clip)
        PXF_TRY(read_clip(b, how.clip, step));
    float *numbers;
    bool each = pxf_build_distinct(b) > 1 || how.mapping == PXF_MAPPING_JITTER;
    PXF_TRY(
        pxf_build_operand(b, (int32_t)(how.size / sizeof(float)), each, &warp->numbers, &numbers));
    for (int32_t i = 0; i < (each ? b->plan.count : 1); i++)
        PXF_TRY(how.read(b, args, i, (char *)numbers + (size_t)i * how.size));
    return warp->filter == PXF_FILTER_NEAREST ? PXF_OK : pxf_build_settle(b);
}

pxf_status pxf_resize_warp(pxf_builder *b, const pxf_argument *size, int32_t image)
{
    int32_t sides[2];
    for (int axis = 0; axis < 2; axis++)
        sides[axis] = pxf_int_or(&size[axis], image, pxf_build_size(b, image, axis));
    return pxf_build_made(b, image, sides);
}

pxf_homography pxf_homography_of(const pxf_argument *arg, int32_t image)
{
    pxf_homography given = {{0}};
    for (int k = 0; k < arg->length; k++)
        given.m[k] = pxf_number(arg, image, k);
    return given;
}

pxf_status pxf_invert_homography(const pxf_argument *arg, int32_t image, pxf_homography *inverse)
{
    pxf_homography given = pxf_homography_of(arg, image);
    *inverse = pxf_adjugate(&given);
    if (given.m[0] * inverse->m[0] + given.m[1] * inverse->m[3] + given.m[2] * inverse->m[6] == 0)
        return pxf_refuse("%s is singular for image %d; it must have an inverse", arg->param->name,
                          image);
    return PXF_OK;
}

void pxf_find_center(const pxf_builder *b, const pxf_argument *arg, int32_t image, double center[2])
{
    for (int axis = 0; axis < 2; axis++)
        center[axis] = arg && pxf_given(arg) ? pxf_number(arg, image, axis)
                                             : pxf_build_size(b, image, axis) / 2.0;
}

/* The first number is the mapping, and the rest are its struct. */
static bool bend_to_source(const double *numbers, double point[2])
{
    pxf_map_point((int)numbers[0], numbers + 1, point);
    return isfinite(point[PXF_X]) && isfinite(point[PXF_Y]);
}

pxf_status pxf_bend_labels(pxf_builder *b, int32_t image, const char *op, const void *numbers)
{
    const pxf_warp *warp = &b->pass->step.warp;
    double all[1 + sizeof(pxf_formula) / sizeof(double)] = {warp->mapping};
    memcpy(all + 1, numbers, (size_t)warp->numbers.length * sizeof(float));
    return pxf_build_bent(b, image, op, warp->mapping == PXF_MAPPING_TABLE ? NULL : bend_to_source,
                          all, PXF_COUNT_OF(all));
}
