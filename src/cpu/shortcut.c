#include "cpu/shortcut.h"

#include "cpu/front.h"

/* The next stage that does anything to real pixels, but for what storing a type would do too. */
static const pxf_stage *next_stage(const pxf_side *side, int32_t *index, int stored)
{
    while (*index < side->stage_count) {
        const pxf_stage *stage = &side->stages[(*index)++];
        int kind = stage->form.kind;
        bool settles =
            (kind == PXF_STAGE_CLAMP || kind == PXF_STAGE_ROUND) && stage->form.dtype == stored;
        if (kind != PXF_STAGE_FILL && !settles)
            return stage;
    }
    return NULL;
}

/* Takes the swizzles from `stage` on as one. Fails if there is any other stage. */
static bool find_order(pxf_reorder *pixels, const pxf_unit *unit, const pxf_side *side,
                       const pxf_stage *stage, int32_t index)
{
    for (int opaques = 0; stage; stage = next_stage(side, &index, pixels->dtype)) {
        if (stage->form.kind != PXF_STAGE_SWIZZLE)
            return false;
        uint8_t before[PXF_MAX_LANES + 1] = {[PXF_LANE_OPAQUE] = PXF_LANE_OPAQUE};
        memcpy(before, pixels->order, PXF_MAX_LANES);
        for (int c = 0; c < stage->form.rows; c++)
            pixels->order[c] = before[stage->form.order[c]];
        if (!memchr(stage->form.order, PXF_LANE_OPAQUE, stage->form.rows))
            continue;
        if (opaques++)
            return false;
        int size = PXF_SAMPLE_SIZE(pixels->dtype);
        pixels->opaque = pxf_encode(pixels->dtype, pxf_operand_at(&stage->a, unit->image, 0)) *
                         (size == 1   ? 0x01010101U
                          : size == 2 ? 0x00010001U
                                      : 1);
    }
    return true;
}

static bool can_recolor(pxf_dtype dtype)
{
    return dtype == PXF_U8 || dtype == PXF_U16 || dtype == PXF_F32;
}

/* Puts the matrix's rows in the order of the lanes that they end in. */
static bool find_matrix(pxf_recolor *recolor, const pxf_stage *stage, int32_t image)
{
    const pxf_reorder *pixels = &recolor->pixels;
    const float *matrix = pxf_operand_values(&stage->a, image);
    for (int c = 0; c < pxf_min(pixels->lanes_out, 3); c++) {
        if (pixels->order[c] >= stage->form.rows)
            return false;
        memcpy(recolor->matrix + 4 * c, matrix + 4 * pixels->order[c], 4 * sizeof *matrix);
    }
    return pixels->lanes_out != 2 && (pixels->lanes_out < 4 || pixels->order[3] >= 3) &&
           can_recolor(pixels->dtype);
}

static bool find_gray_mix(pxf_recolor *recolor, const pxf_stage *stage, int32_t image)
{
    memcpy(recolor->matrix, pxf_operand_values(&stage->a, image),
           PXF_COLOR_OPERAND * sizeof(float));
    recolor->mixes_gray = true;
    return recolor->pixels.lanes_in == recolor->pixels.lanes_out &&
           can_recolor(recolor->pixels.dtype);
}

static bool suits_video(const pxf_recolor *recolor)
{
    int32_t lanes = recolor->pixels.lanes_out;
    bool suits = lanes == 3 || (lanes == 4 && recolor->pixels.dtype == PXF_U8);
    for (int i = 0; i < PXF_MAX_MIX_OPERAND && suits; i++)
        suits = fabsf(recolor->matrix[i]) < 0x1p20F;
    return suits;
}

/* For a side whose first stage is `matrix`, with the others from `index` on. */
static pxf_shortcut_kind choose_recoloring(pxf_recolor *recolor, const pxf_unit *unit,
                                           const pxf_side *side, const pxf_picture *source,
                                           const pxf_stage *matrix, int32_t index)
{
    pxf_dtype result = recolor->pixels.dtype;
    bool video = source->arrangement != PXF_PACKED;
    const pxf_stage *next = next_stage(side, &index, result);
    if (video && result == PXF_F32 && next && pxf_stage_clamps_to_bytes(next)) {
        result = PXF_U8;
        next = next_stage(side, &index, PXF_F32);
    }
    if (source->dtype != result || !find_order(&recolor->pixels, unit, side, next, index) ||
        !find_matrix(recolor, matrix, unit->image))
        return PXF_SHORTCUT_NONE;
    if (!video)
        return PXF_SHORTCUT_RECOLOR;
    return result == PXF_U8 && suits_video(recolor) ? PXF_SHORTCUT_VIDEO : PXF_SHORTCUT_NONE;
}

/* Whole numbers times zero add nothing, so a diagonal matrix gives an affine stage's very bits. */
static bool find_diagonal(pxf_recolor *recolor, const pxf_unit *unit, const pxf_stage *affine)
{
    pxf_dtype dtype = recolor->pixels.dtype;
    if (affine->form.rows != 3 || (dtype != PXF_U8 && dtype != PXF_U16))
        return false;
    memset(recolor->matrix, 0, sizeof recolor->matrix);
    for (int c = 0; c < 3; c++) {
        int32_t channel = unit->first_channel + c;
        recolor->matrix[4 * c + c] = pxf_operand_at(&affine->a, unit->image, channel);
        recolor->matrix[4 * c + 3] = pxf_operand_at(&affine->b, unit->image, channel);
    }
    return true;
}

static bool recolors_alone(pxf_recolor *recolor, const pxf_unit *unit, const pxf_stage *stage)
{
    if (stage->form.kind == PXF_STAGE_AFFINE)
        return find_diagonal(recolor, unit, stage);
    return stage->form.kind == PXF_STAGE_COLOR && stage->form.variant == PXF_FUNCTION_MIX_GRAY &&
           find_gray_mix(recolor, stage, unit->image);
}

/* For a side whose first stage is `range`. Bounds that no byte lies in are left to the stage. */
static bool find_bounds(pxf_shortcut *self, const pxf_unit *unit, const pxf_side *side,
                        const pxf_stage *range, int32_t index)
{
    pxf_reorder *pixels = &self->recolor.pixels;
    const float *a = pxf_operand_values(&range->a, unit->image);
    const pxf_stage *next = next_stage(side, &index, PXF_U8);
    if (pixels->dtype != PXF_U8 || pixels->lanes_out != 1 || a[6] != UINT8_MAX ||
        !find_order(pixels, unit, side, next, index) || pixels->order[0] >= 3)
        return false;
    self->bounds.lanes = pixels->lanes_in;
    for (int c = 0; c < 3; c++) {
        if (!(a[c] <= UINT8_MAX && a[3 + c] >= 0))
            return false;
        self->bounds.low[c] = (uint8_t)ceilf(fmaxf(a[c], 0));
        self->bounds.high[c] = (uint8_t)fminf(a[3 + c], UINT8_MAX);
    }
    return true;
}

static pxf_shortcut_kind choose(pxf_shortcut *self, const pxf_unit *unit, const pxf_side *side,
                                const pxf_picture *source, const pxf_picture *target)
{
    bool packed = source->arrangement == PXF_PACKED;
    int32_t index = 0;
    const pxf_stage *first = next_stage(side, &index, PXF_DTYPES);
    if (!first || (!packed && source->arrangement < PXF_CHROMA_INTERLEAVED))
        return PXF_SHORTCUT_NONE;
    if (first->form.kind == PXF_STAGE_AFFINE && packed && pxf_stage_treats_lanes_alike(first)) {
        self->rescale = (pxf_rescale){source->dtype, target->dtype,
                                      pxf_operand_at(&first->a, unit->image, unit->first_channel),
                                      pxf_operand_at(&first->b, unit->image, unit->first_channel)};
        return next_stage(side, &index, target->dtype) ? PXF_SHORTCUT_NONE : PXF_SHORTCUT_RESCALE;
    }
    /* The others' steps overlap. */
    if (source->view.address[0] == target->view.address[0])
        return PXF_SHORTCUT_NONE;
    pxf_reorder *pixels = &self->recolor.pixels;
    *pixels = (pxf_reorder){target->dtype, source->lanes, target->lanes, {0, 1, 2, 3}, 0};
    self->recolor.mixes_gray = false;
    if (first->form.kind == PXF_STAGE_MATRIX)
        return choose_recoloring(&self->recolor, unit, side, source, first, index);
    if (!packed || source->dtype != target->dtype)
        return PXF_SHORTCUT_NONE;
    if (first->form.kind == PXF_STAGE_SWIZZLE)
        return find_order(pixels, unit, side, first, index) ? PXF_SHORTCUT_REORDER
                                                            : PXF_SHORTCUT_NONE;
    if (first->form.kind == PXF_STAGE_COLOR && first->form.variant == PXF_FUNCTION_IN_RANGE)
        return find_bounds(self, unit, side, first, index) ? PXF_SHORTCUT_MASK : PXF_SHORTCUT_NONE;
    return !next_stage(side, &index, target->dtype) && recolors_alone(&self->recolor, unit, first)
               ? PXF_SHORTCUT_RECOLOR
               : PXF_SHORTCUT_NONE;
}

void pxf_shortcut_start(pxf_shortcut *self, const pxf_unit *unit, const pxf_side *side,
                        const pxf_picture *source, const pxf_picture *target)
{
    self->kind = target->arrangement == PXF_PACKED ? choose(self, unit, side, source, target)
                                                   : PXF_SHORTCUT_NONE;
}

static pxf_video_row video_row(const pxf_picture *source, pxf_span span)
{
    const pxf_view *view = &source->view;
    pxf_chroma_taps down =
        pxf_chroma_rows_at(source->arrangement, source->siting, span.y, view->height);
    if (down.quarters == 0 || down.first == down.second)
        down = (pxf_chroma_taps){down.first, down.first, 0};
    pxf_video_row row = {source->arrangement, pxf_picture_at(source, 0, span.x, span.y),
                         .repeats = source->siting == PXF_SITING_REPEAT, .has_earlier = span.x > 0,
                         .has_later = span.x + span.count < view->width};
    for (int j = 0; j < 2; j++) {
        for (int k = 0; k < 2; k++) {
            row.chroma[j][k] =
                pxf_picture_chroma(source, 1 + k, span.x / 2, j ? down.second : down.first);
            /* Pixel k of the second pair lies between the chroma samples k and k + 1. */
            pxf_chroma_taps across = pxf_chroma_taps_at(source->siting, PXF_X, 2 + k, 6);
            int32_t later = 4 * (across.first - k) + across.quarters;
            int32_t share = j ? down.quarters : 4 - down.quarters;
            row.weights[j][k][0] = (int8_t)((4 - later) * share);
            row.weights[j][k][1] = (int8_t)(later * share);
        }
    }
    return row;
}

int32_t pxf_shortcut_run(const pxf_shortcut *self, const pxf_slots *slots,
                         const pxf_picture *source, pxf_span span, uint8_t *out)
{
    if (span.step != 1 || span.count < PXF_MIN_RECOLORED)
        return 0;
    const uint8_t *in = pxf_picture_at(source, 0, span.x, span.y);
    if (self->kind == PXF_SHORTCUT_RESCALE) {
        slots->shortcuts.rescale(out, in, &self->rescale, (size_t)span.count * source->lanes);
    } else if (self->kind == PXF_SHORTCUT_REORDER && source->lanes == 1 &&
               self->recolor.pixels.lanes_out == 3 &&
               !memchr(self->recolor.pixels.order, PXF_LANE_OPAQUE, 3)) {
        /* Grey fills whole vectors this way. */
        slots->merge(out, (const uint8_t *[]){in, in, in}, 3, PXF_SAMPLE_SIZE(source->dtype),
                     span.count);
    } else if (self->kind == PXF_SHORTCUT_REORDER) {
        slots->shortcuts.reorder(out, in, &self->recolor.pixels, span.count);
    } else if (self->kind == PXF_SHORTCUT_RECOLOR) {
        slots->shortcuts.recolor(out, in, &self->recolor, span.count);
    } else if (self->kind == PXF_SHORTCUT_MASK) {
        slots->shortcuts.mask(out, in, &self->bounds, span.count);
    } else if (span.x % 2 == 0) {
        span.count &= ~1;
        pxf_video_row row = video_row(source, span);
        slots->shortcuts.recolor_video(out, &row, &self->recolor, span.count);
    } else {
        return 0;
    }
    return span.count;
}
