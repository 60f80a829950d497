#include "cpu/front.h"

/* Packed pixels. */

static bool permutes(pxf_stage_form form)
{
    unsigned seen = 0;
    for (int c = 0; c < form.rows; c++)
        seen |= 1U << form.order[c];
    return form.kind == PXF_STAGE_SWIZZLE && form.rows == form.lanes &&
           seen == (1U << form.lanes) - 1;
}

/* Whether the pixels would be made floats anyway, and not just moved or looked up. */
static bool computes(const pxf_side *side)
{
    for (int32_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].form.kind != PXF_STAGE_FILL &&
            side->stages[i].form.kind != PXF_STAGE_SWIZZLE)
            return side->stages[i].form.kind != PXF_STAGE_LOOKUP;
    return false;
}

static void start_spread(pxf_front *front, const pxf_unit *unit, const pxf_side *side,
                         const pxf_picture *source)
{
    pxf_spread *spread = &front->spread;
    /* Adding -0 changes no number, not even -0. */
    *spread = (pxf_spread){source->dtype, source->lanes, .a = {1, 1, 1, 1},
                           .b = {-0.0F, -0.0F, -0.0F, -0.0F}};
    uint8_t sources[PXF_MAX_LANES] = {0, 1, 2, 3};
    bool scales = false;
    for (; front->stages < side->stage_count; front->stages++) {
        const pxf_stage *stage = &side->stages[front->stages];
        pxf_stage_form form = stage->form;
        if (permutes(form)) {
            uint8_t before[PXF_MAX_LANES];
            memcpy(before, sources, sizeof before);
            for (int c = 0; c < form.rows; c++)
                sources[c] = before[form.order[c]];
        } else if (pxf_stage_clamps_to_bytes(stage) && !scales) {
            spread->clamps = true;
        } else if (form.kind == PXF_STAGE_AFFINE && !scales) {
            scales = true;
            for (int c = 0; c < form.rows; c++) {
                spread->a[sources[c]] =
                    pxf_operand_at(&stage->a, unit->image, unit->first_channel + c);
                spread->b[sources[c]] =
                    pxf_operand_at(&stage->b, unit->image, unit->first_channel + c);
            }
        } else if (form.kind != PXF_STAGE_FILL) {
            break;
        }
    }
    for (int c = 0; c < source->lanes; c++)
        front->lanes[sources[c]] = (uint8_t)c;
    if (scales || spread->clamps || source->dtype == PXF_U8)
        front->kind = PXF_FRONT_SPREAD;
}

/* Subsampled bytes. 4:2:2 is unpacked first, and then read as NV12 is. */

static bool suits_yuv(const pxf_side *side, const pxf_picture *source)
{
    return source->arrangement >= PXF_CHROMA_INTERLEAVED && source->dtype == PXF_U8 &&
           source->view.width >= PXF_WINDOW && side->stage_count > 0 &&
           side->stages->form.kind == PXF_STAGE_MATRIX && side->stages->form.rows == 3;
}

bool pxf_front_can_skip_columns(const pxf_unit *unit)
{
    const pxf_side *side = &unit->pass->before;
    if (unit->pass->source.arrangement < PXF_CHROMA_INTERLEAVED || side->padded ||
        pxf_side_is_placed(side))
        return false;
    pxf_picture source = pxf_unit_source(unit);
    return suits_yuv(side, &source);
}

typedef struct yuv_tables {
    int32_t *luma_offsets, *chroma_offsets;
    uint32_t *luma_shuffles, *chroma_shuffles, *chroma_weights;
} yuv_tables;

/* The columns rise or fall. A window at the row's end starts early, so as to stay inside it. */
static void make_yuv_window(yuv_tables tables, int32_t window, const int32_t columns[4],
                            const pxf_picture *source)
{
    int32_t width = source->view.width;
    int32_t left = pxf_min(columns[0], columns[3]);
    int32_t luma = pxf_min(left, width - PXF_WINDOW);
    int32_t chroma = pxf_min(pxf_chroma_taps_at(source->siting, PXF_X, left, width).first,
                             (width + 1) / 2 - PXF_WINDOW / 2);
    tables.luma_offsets[window] = luma;
    tables.chroma_offsets[window] = source->arrangement == PXF_CHROMA_PLANAR ? chroma : 2 * chroma;
    for (int32_t k = 0, i = 4 * window; k < 4; k++, i++) {
        pxf_chroma_taps taps = pxf_chroma_taps_at(source->siting, PXF_X, columns[k], width);
        uint32_t pair = 2 * (taps.first - chroma) | 2 * (taps.second - chroma) << 8;
        tables.luma_shuffles[i] = 0x80808000U | (columns[k] - luma);
        tables.chroma_shuffles[i] = pair * 0x00010001U + 0x01010000U;
        tables.chroma_weights[i] = ((4 - taps.quarters) | taps.quarters << 8) * 0x00010001U;
    }
}

static bool start_yuv(pxf_front *front, const pxf_unit *unit, const pxf_side *side, pxf_axis axis,
                      const pxf_picture *source, const pxf_columns *columns)
{
    int32_t count = columns ? columns->count : axis.high - axis.low;
    int32_t first = axis.step > 0 ? axis.low : axis.high - 1;
    size_t windows = (count + PXF_YUV_UNIT) / 4 + 1;
    yuv_tables tables = {pxf_slab_take(unit->slab, windows * sizeof(int32_t)),
                         pxf_slab_take(unit->slab, windows * sizeof(int32_t)),
                         pxf_slab_take(unit->slab, windows * PXF_WINDOW),
                         pxf_slab_take(unit->slab, windows * PXF_WINDOW),
                         pxf_slab_take(unit->slab, windows * PXF_WINDOW)};
    for (int k = 0; k < 2 && source->arrangement == PXF_CHROMA_PACKED; k++)
        front->unpacked[k] = pxf_slab_take(unit->slab, source->view.width + 1);
    if (unit->slab->exhausted)
        return false;
    for (int32_t window = 0; window < (int32_t)windows; window++) {
        int32_t at[4];
        for (int k = 0; k < 4; k++) {
            int32_t i = pxf_min(4 * window + k, count - 1);
            at[k] =
                columns ? pxf_axis_coordinate(axis, columns->positions[i]) : first + axis.step * i;
        }
        make_yuv_window(tables, window, at, source);
    }
    front->kind = PXF_FRONT_YUV;
    front->start = columns ? 0 : first;
    front->step = columns ? 1 : axis.step;
    front->yuv =
        (pxf_yuv){.luma_offsets = tables.luma_offsets,
                  .chroma_offsets = tables.chroma_offsets,
                  .luma_shuffles = (const uint8_t *)tables.luma_shuffles,
                  .chroma_shuffles = (const uint8_t *)tables.chroma_shuffles,
                  .chroma_weights = (const uint8_t *)tables.chroma_weights,
                  .matrix = pxf_operand_values(&side->stages->a, unit->image),
                  .clamps = side->stage_count > 1 && pxf_stage_clamps_to_bytes(&side->stages[1])};
    front->stages = 1 + front->yuv.clamps;
    /* A resize that skips columns most likely skips rows too. */
    const pxf_geometry *geometry = unit->geometry;
    int32_t rows = columns ? pxf_max(geometry->before[PXF_Y].size / geometry->made[PXF_Y], 1) : 1;
    front->yuv.luma_ahead = rows * source->view.row_stride[0];
    front->yuv.chroma_ahead = (rows + 1) / 2 * source->view.row_stride[1];
    return true;
}

bool pxf_front_start(pxf_front *front, const pxf_unit *unit, const pxf_side *side, pxf_axis axis,
                     const pxf_picture *source, const pxf_columns *columns)
{
    front->kind = PXF_FRONT_NONE;
    front->stages = 0;
    if (suits_yuv(side, source))
        return start_yuv(front, unit, side, axis, source, columns);
    if (source->arrangement == PXF_PACKED &&
        (source->dtype == PXF_U8 || source->dtype == PXF_F32) && computes(side))
        start_spread(front, unit, side, source);
    return true;
}

/* Unpacks what lies under the row's windows, up to number `last`, and points the row at that. */
static void unpack_windows(const pxf_front *front, const pxf_slots *slots, pxf_yuv *row,
                           const pxf_picture *source, int32_t y, int32_t last)
{
    const int32_t ends[] = {row->luma_offsets[0], row->luma_offsets[last], row->chroma_offsets[0],
                            row->chroma_offsets[last]};
    int32_t left = pxf_min(pxf_min(ends[0], ends[1]), pxf_min(ends[2], ends[3])) & ~1;
    int32_t right = pxf_max(pxf_max(ends[0], ends[1]), pxf_max(ends[2], ends[3])) + PXF_WINDOW;
    row->luma_ahead = row->chroma_ahead = 0;
    pxf_unpack_422(slots, front->unpacked[0] + left, front->unpacked[1] + left, source, left, y,
                   right - left);
    row->luma = front->unpacked[0];
    row->chroma[0][0] = row->chroma[1][0] = front->unpacked[1];
}

static int32_t yuv_index(const pxf_front *front, pxf_span span)
{
    return (span.x - front->start) * front->step;
}

/* It starts with the window that holds the span's first pixel. */
static pxf_yuv yuv_row(const pxf_front *front, const pxf_slots *slots, const pxf_picture *source,
                       pxf_span span)
{
    int32_t index = yuv_index(front, span);
    pxf_chroma_taps down =
        pxf_chroma_rows_at(source->arrangement, source->siting, span.y, source->view.height);
    pxf_yuv row = front->yuv;
    row.luma = pxf_picture_at(source, 0, 0, span.y);
    row.quarters = down.quarters;
    for (int j = 0; j < 2; j++)
        for (int c = 0; c < (source->arrangement == PXF_CHROMA_PLANAR ? 2 : 1); c++)
            row.chroma[j][c] = pxf_picture_at(source, 1 + c, 0, j ? down.second : down.first);
    row.luma_offsets += index / 4;
    row.chroma_offsets += index / 4;
    row.luma_shuffles += index / 4 * PXF_WINDOW;
    row.chroma_shuffles += index / 4 * PXF_WINDOW;
    row.chroma_weights += index / 4 * PXF_WINDOW;
    if (source->arrangement == PXF_CHROMA_PACKED)
        unpack_windows(front, slots, &row, source, span.y, (index % 4 + span.count - 1) / 4);
    return row;
}

static void load_yuv(const pxf_front *front, const pxf_slots *slots, pxf_block *block,
                     const pxf_picture *source, pxf_span span, pxf_bank *bank,
                     uint8_t *const *final)
{
    int32_t skew = yuv_index(front, span) % 4;
    pxf_yuv row = yuv_row(front, slots, source, span);
    uint8_t *planes[3];
    for (int c = 0; c < 3; c++) {
        planes[c] = final && !skew ? final[c] : bank->planes[c];
        block->planes[c] = planes[c] + skew * sizeof(float);
    }
    slots->yuv(planes, &row, skew + span.count);
}

bool pxf_front_pack(const pxf_front *front, const pxf_slots *slots, uint8_t *out,
                    const pxf_picture *source, pxf_span span)
{
    if (front->kind != PXF_FRONT_YUV || yuv_index(front, span) % 4)
        return false;
    pxf_yuv row = yuv_row(front, slots, source, span);
    row.packs = true;
    slots->yuv(&out, &row, span.count);
    return true;
}

void pxf_front_load(const pxf_front *front, const pxf_slots *slots, pxf_block *block,
                    const pxf_picture *source, pxf_span span, pxf_bank *bank, uint8_t *const *final)
{
    block->dtype = PXF_F32;
    block->lanes = source->lanes;
    block->count = span.count;
    if (front->kind == PXF_FRONT_YUV) {
        load_yuv(front, slots, block, source, span, bank, final);
        return;
    }
    pxf_spread spread = front->spread;
    spread.lanes = source->lanes;
    spread.backwards = span.step < 0;
    uint8_t *planes[PXF_MAX_LANES];
    for (int c = 0; c < source->lanes; c++) {
        int lane = front->lanes[c];
        block->planes[lane] = planes[c] = final ? final[lane] : bank->planes[lane];
    }
    int32_t left = spread.backwards ? span.x - span.count + 1 : span.x;
    slots->spread(planes, pxf_picture_at(source, 0, left, span.y), &spread, span.count);
}
