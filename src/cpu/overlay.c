#include "cpu/overlay.h"

bool pxf_overlays_suit(const pxf_stages *stages, const pxf_picture *target)
{
    for (const pxf_bound_stage *bound = stages->bound; bound < stages->bound + stages->count;
         bound++) {
        pxf_stage_form form = bound->stage->form;
        const pxf_picture *second = &bound->second;
        bool copies = form.kind == PXF_STAGE_PASTE && bound->maps->b == 1 &&
                      second->dtype == target->dtype && second->arrangement == PXF_PACKED &&
                      second->view.pixel_stride == target->view.pixel_stride;
        if (!copies && !(form.kind == PXF_STAGE_EFFECT && form.variant == PXF_EFFECT_BOXES))
            return false;
    }
    return true;
}

static void fill_pixels(uint8_t *out, const pxf_picture *target, const float *values, int32_t count)
{
    int size = PXF_SAMPLE_SIZE(target->dtype);
    for (int c = 0; c < target->lanes; c++)
        pxf_copy_strided(out + c * size, 0,
                         (uint8_t *)&(uint32_t){pxf_encode(target->dtype, values[c])}, 0, size, 1);
    size_t total = (size_t)count * target->view.pixel_stride;
    for (size_t done = target->view.pixel_stride; done < total; done *= 2)
        memcpy(out + done, out, done < total - done ? done : total - done);
}

/* Each box is its left, top, right and bottom as positions, and then its fill. */
static inline bool box_meets(const float *box, const pxf_site *site, pxf_span span,
                             int32_t range[2])
{
    int32_t y = (span.y - site->start[PXF_Y]) * site->step[PXF_Y];
    if (y < (int32_t)box[1] || y >= (int32_t)box[3])
        return false;
    int32_t left = site->start[PXF_X] - span.x +
                   (site->step[PXF_X] > 0 ? (int32_t)box[0] : 1 - (int32_t)box[2]);
    range[0] = pxf_max(left, 0);
    range[1] = pxf_min(left + (int32_t)(box[2] - box[0]), span.count);
    return range[0] < range[1];
}

static void fill_boxes(const pxf_stages *stages, const pxf_bound_stage *bound,
                       const pxf_picture *target, pxf_span span, uint8_t *out)
{
    const float *a = pxf_operand_values(&bound->stage->a, stages->unit->image);
    const float *box = pxf_operand_values(&bound->stage->list, stages->unit->image);
    for (int32_t k = 0; k < (int32_t)a[PXF_BOXES_COUNT]; k++, box += (int32_t)a[PXF_BOXES_STRIDE]) {
        int32_t range[2];
        if (box_meets(box, bound->site, span, range))
            fill_pixels(out + range[0] * target->view.pixel_stride, target,
                        box + PXF_BOX_EDGES + stages->unit->first_channel, range[1] - range[0]);
    }
}

bool pxf_overlays_hide(const pxf_stages *stages, pxf_span span, int32_t range[2])
{
    const pxf_stage *stage = stages->bound->stage;
    pxf_span part = span;
    range[0] = pxf_cut_to_window(&part, stages->bound->site);
    range[1] = range[0] + part.count;
    if (part.count == 0 || stage->form.kind == PXF_STAGE_PASTE)
        return part.count > 0;
    return pxf_operand_values(&stage->a, stages->unit->image)[PXF_BOXES_COUNT] > 0 &&
           box_meets(pxf_operand_values(&stage->list, stages->unit->image), stages->bound->site,
                     span, range);
}

void pxf_overlays_apply(const pxf_stages *stages, const pxf_picture *target, pxf_span span,
                        uint8_t *out)
{
    int64_t size = target->view.pixel_stride;
    for (const pxf_bound_stage *bound = stages->bound; bound < stages->bound + stages->count;
         bound++) {
        pxf_span part = span;
        int32_t skipped = pxf_cut_to_window(&part, bound->site);
        if (part.count > 0 && bound->stage->form.kind == PXF_STAGE_PASTE)
            memcpy(out + skipped * size, pxf_picture_at(&bound->second, 0, part.x, part.y),
                   (size_t)(part.count * size));
        else if (part.count > 0)
            fill_boxes(stages, bound, target, span, out);
    }
}
