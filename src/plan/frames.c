/* The builder's geometry: crops, flips and pads only change the open pass's frame. */
#include "plan/builder.h"

pxf_status pxf_build_vary(pxf_builder *b)
{
    pxf_pass *pass = b->pass;
    if (pass->geometry_varies || b->plan.count == 1)
        return PXF_OK;
    const pxf_geometry *shared = pass->geometry;
    PXF_TAKE(b->arena, pass->geometry, b->plan.count);
    for (int32_t i = 0; i < b->plan.count; i++)
        pass->geometry[i] = *shared;
    pass->geometry_varies = true;
    return PXF_OK;
}

void pxf_build_moved(pxf_builder *b, int32_t image, const double m[6])
{
    for (int row = 0; b->transforms && pxf_is_among(b->active, image) && row < 6; row += 3) {
        double *t = &b->transforms[image].m[row];
        double x = t[0];
        double y = t[1];
        t[0] = x * m[0] + y * m[3];
        t[1] = x * m[1] + y * m[4];
        t[2] += x * m[2] + y * m[5];
    }
}

pxf_status pxf_build_bent(pxf_builder *b, int32_t image, const char *op,
                          pxf_bend_function *to_source, const double *numbers, size_t count)
{
    if (!b->transforms || !pxf_is_among(b->active, image))
        return PXF_OK;
    double *kept;
    pxf_bend *bend;
    PXF_TAKE(b->arena, kept, count);
    PXF_TAKE(b->arena, bend, 1);
    for (size_t i = 0; i < count; i++)
        kept[i] = numbers[i];
    *bend = (pxf_bend){b->bends[image],
                       b->transforms[image],
                       op,
                       to_source,
                       kept,
                       {pxf_build_size(b, image, PXF_X), pxf_build_size(b, image, PXF_Y)}};
    b->bends[image] = bend;
    b->transforms[image] = (pxf_transform){{1, 0, 0, 0, 1, 0}};
    return PXF_OK;
}

void pxf_build_scaled(pxf_builder *b, int32_t image, int axis, double scale, double offset)
{
    if (axis == PXF_X)
        pxf_build_moved(b, image, (double[]){scale, 0, offset, 0, 1, 0});
    else
        pxf_build_moved(b, image, (double[]){1, 0, 0, 0, scale, offset});
}

void pxf_build_window(pxf_builder *b, int32_t image, int axis, int32_t offset, int32_t size)
{
    if (!pxf_is_among(b->active, image))
        return;
    pxf_axis *frame = &pxf_build_frame(b, image)[axis];
    frame->start += frame->step * offset;
    frame->size = size;
    if (!pxf_build_side(b)->padded) {
        frame->low = frame->step > 0 ? frame->start : frame->start - size + 1;
        frame->high = frame->low + size;
    }
    pxf_build_scaled(b, image, axis, 1, offset);
}

void pxf_build_flip(pxf_builder *b, int32_t image, int axis)
{
    if (!pxf_is_among(b->active, image))
        return;
    pxf_axis *frame = &pxf_build_frame(b, image)[axis];
    frame->start = pxf_axis_coordinate(*frame, frame->size - 1);
    frame->step = -frame->step;
    pxf_build_scaled(b, image, axis, -1, frame->size);
}

pxf_status pxf_build_padding(pxf_builder *b, pxf_border border, pxf_operand fill)
{
    /* Steps make each of their results once, so only a source can be shown twice. */
    if (pxf_build_side(b)->padded ||
        (border != PXF_BORDER_CONSTANT && b->pass->step.kind != PXF_STEP_NONE))
        PXF_TRY(pxf_build_next_pass(b));
    pxf_side *side = pxf_build_side(b);
    side->padded = true;
    side->border = border;
    if (border != PXF_BORDER_CONSTANT)
        return PXF_OK;
    return pxf_build_stage(b, (pxf_stage){.form.kind = PXF_STAGE_FILL, .a = fill},
                           PXF_ALL_CHANNELS);
}

pxf_status pxf_build_made(pxf_builder *b, int32_t image, const int32_t size[2])
{
    if (!pxf_is_among(b->active, image))
        return PXF_OK;
    if (size[PXF_X] > PXF_MAX_SIDE || size[PXF_Y] > PXF_MAX_SIDE)
        return pxf_refuse("image %d would have a side longer than %d", image, PXF_MAX_SIDE);
    pxf_geometry *geometry = &b->pass->geometry[image];
    for (int axis = 0; axis < 2; axis++) {
        geometry->made[axis] = size[axis];
        geometry->after[axis] = pxf_whole_axis(size[axis]);
    }
    return PXF_OK;
}

pxf_status pxf_build_room_for_places(pxf_builder *b)
{
    /* Under these, a position's coordinate is not its own or not known here. */
    const pxf_side *side = pxf_build_side(b);
    if ((side->padded && side->border != PXF_BORDER_CONSTANT) || b->pass->device_crop.fit)
        PXF_TRY(pxf_build_next_pass(b));
    return PXF_OK;
}

void pxf_site_limit(pxf_site *site, int axis, int32_t begin, int32_t end)
{
    begin = pxf_clamp(begin, 0, site->size[axis]);
    end = pxf_clamp(end, begin, site->size[axis]);
    site->window[axis][0] =
        site->step[axis] > 0 ? site->start[axis] + begin : site->start[axis] - end + 1;
    site->window[axis][1] = site->window[axis][0] + end - begin;
}

pxf_status pxf_build_sites(pxf_builder *b, bool each, pxf_stage *stage)
{
    PXF_TRY(pxf_build_room_for_places(b));
    stage->sites_vary = b->plan.count > 1 && (each || b->pass->geometry_varies);
    PXF_TAKE(b->arena, stage->sites, stage->sites_vary ? b->plan.count : 1);
    for (int32_t i = 0; i < (stage->sites_vary ? b->plan.count : 1); i++) {
        pxf_site *site = &stage->sites[i];
        for (int axis = 0; axis < 2; axis++) {
            pxf_axis frame = pxf_build_frame(b, i)[axis];
            site->start[axis] = frame.start;
            site->step[axis] = frame.step;
            site->size[axis] = frame.size;
            pxf_site_limit(site, axis, 0, frame.size);
        }
        uint64_t key = pxf_draw_bits(b, i, pxf_key_of_word("pixels"));
        site->key = (pxf_random_key){{(uint32_t)key, (uint32_t)(key >> 32)}};
    }
    return PXF_OK;
}

pxf_status pxf_build_second(pxf_builder *b, const pxf_pixels *pixels, pxf_surface *second)
{
    PXF_TRY(pxf_build_room_for_places(b));
    *second = pixels->surface;
    second->is_list = second->is_list || b->pass->geometry_varies;
    int32_t views = pxf_view_count(second, b->plan.count);
    PXF_TAKE(b->arena, second->views, views);
    for (int32_t i = 0; i < views; i++) {
        const pxf_axis *frame = pxf_build_frame(b, i);
        pxf_view *view = &second->views[i];
        *view = *pxf_pixels_view(pixels, i);
        view->pixel_stride *= frame[PXF_X].step;
        for (int c = 0; c < PXF_MAX_LANES; c++) {
            view->row_stride[c] *= frame[PXF_Y].step;
            view->address[c] -= (uintptr_t)frame[PXF_X].start * (uintptr_t)view->pixel_stride +
                                (uintptr_t)frame[PXF_Y].start * (uintptr_t)view->row_stride[c];
        }
    }
    return PXF_OK;
}
