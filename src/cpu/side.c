#include "cpu/side.h"

#include "cpu/overlay.h"

#include <stdlib.h>

enum {
    LOAD_BANKS = 0, /* two */
    STORE_BANK = 2,
    PADDING_BANK,
    BANKS,
    SHORT_COPY = 256, /* bytes */
    LONG_COPY = 1 << 16,
    FAR_ROWS = 3072,         /* bytes: nearer than this, the next row comes too soon to prefetch */
    MIN_HOLE = 2048,         /* bytes that are worth cutting a copy in two for */
    MAX_MARGIN = 32,         /* pixels that are copied one by one */
    MIN_MAPPED_PIXELS = 2048 /* that pay for working out byte maps */
};

bool pxf_side_is_plain(const pxf_side *side)
{
    return side->stage_count == 0 ||
           (side->stage_count == 1 && side->stages[0].form.kind == PXF_STAGE_FILL);
}

void pxf_axis_real_range(pxf_axis axis, int32_t range[2])
{
    int32_t first = axis.step > 0 ? axis.low - axis.start : axis.start - (axis.high - 1);
    range[0] = pxf_clamp(first, 0, axis.size);
    range[1] = pxf_clamp(first + axis.high - axis.low, range[0], axis.size);
}

pxf_span pxf_folded_run(pxf_border border, int32_t index, int32_t step, int32_t size, int32_t most)
{
    int32_t x = pxf_border_index(border, index, size);
    if (border == PXF_BORDER_REPLICATE || size == 1)
        return (pxf_span){x, 0, 0, most};
    int32_t next = pxf_border_index(border, index + step, size) - x;
    int32_t count = next == 1 ? size - x : next == -1 ? x + 1 : 1;
    return (pxf_span){x, 0, next < 0 ? -1 : 1, pxf_min(count, most)};
}

/* Spans. */

/* A lane must not be overwritten while another still has to be read from it. */
static void detach(pxf_block *block, pxf_bank *bank)
{
    for (int c = 0; c < block->lanes; c++) {
        memmove(bank->planes[c], block->planes[c],
                (size_t)block->count * PXF_SAMPLE_SIZE(block->dtype));
        block->planes[c] = bank->planes[c];
    }
}

static void map_bytes(const pxf_side_run *run, pxf_block *block)
{
    for (int c = 0; c < block->lanes; c++) {
        uint8_t *plane = run->banks[LOAD_BANKS].planes[c];
        pxf_byte_map_apply(&run->byte_maps[c], run->unit->slots, plane, block->planes[c],
                           block->count);
        block->planes[c] = plane;
    }
}

static void run_blocks(const pxf_side_run *run, const pxf_picture *source,
                       const pxf_picture *target, pxf_span span, int32_t x, int32_t y)
{
    const pxf_slots *slots = run->unit->slots;
    bool straight_out = target->dtype == PXF_F32 && pxf_picture_has_planes(target);
    bool has_front = !run->byte_maps && pxf_front_takes(&run->front, span);
    bool front_has_all = has_front && run->front.stages == run->side->stage_count;
    if (front_has_all && target->dtype == PXF_F32 && target->arrangement == PXF_PACKED &&
        pxf_front_pack(&run->front, slots, pxf_picture_at(target, 0, x, y), source, span))
        return;
    bool front_is_all = front_has_all && straight_out;
    /* A spread that does everything needs no bank, and so no blocks. */
    int32_t most = front_is_all && run->front.kind == PXF_FRONT_SPREAD ? span.count : PXF_BLOCK;
    for (int32_t end = x + span.count; x < end; x += span.count, span.x += span.count * span.step) {
        span.count = pxf_min(end - x, most);
        uint8_t *final[PXF_MAX_LANES];
        for (int c = 0; straight_out && c < target->lanes; c++)
            final[c] = pxf_picture_at(target, c, x, y);
        pxf_block block;
        if (has_front)
            pxf_front_load(&run->front, slots, &block, source, span, run->banks + LOAD_BANKS,
                           front_is_all ? final : NULL);
        else
            pxf_block_load(slots, &block, source, span, run->banks + LOAD_BANKS);
        if (run->in_place && source->arrangement == PXF_PLANAR)
            detach(&block, run->banks + LOAD_BANKS);
        if (run->byte_maps)
            map_bytes(run, &block);
        else
            pxf_stages_run(&run->stages, has_front ? run->front.stages : 0, &block, span,
                           straight_out ? final : NULL);
        pxf_block_store(slots, &block, target, x, y, run->banks + STORE_BANK);
    }
}

/*
 * The C library copies backwards where two addresses alias in the cache. Row after row, that
 * defeats the processor's prefetching.
 */
static void copy_row(const pxf_side_run *run, uint8_t *out, const uint8_t *in, size_t size)
{
    ptrdiff_t stride = run->source.view.row_stride[0];
    if (size >= SHORT_COPY && size <= LONG_COPY)
        run->unit->slots->stages.copy_bytes(out, in, llabs(stride) < FAR_ROWS ? FAR_ROWS : stride,
                                            size);
    else
        memcpy(out, in, size);
}

static void copy_span(const pxf_side_run *run, pxf_span span, int32_t x, int32_t y)
{
    const uint8_t *in = pxf_picture_at(&run->source, 0, span.x, span.y);
    uint8_t *out = pxf_picture_at(&run->target, 0, x, y);
    int size = run->source.lanes * PXF_SAMPLE_SIZE(run->source.dtype);
    if (span.step != 1)
        pxf_gather(run->unit->slots, out, in, size * span.step, size, span.count);
    else if (out != in)
        copy_row(run, out, in, (size_t)span.count * size);
}

static void copy_around(const pxf_side_run *run, pxf_span span, int32_t x, int32_t y, int32_t begin,
                        int32_t end)
{
    copy_span(run, (pxf_span){span.x, span.y, 1, begin}, x, y);
    copy_span(run, (pxf_span){span.x + end, span.y, 1, span.count - end}, x + end, y);
}

static void run_overlays(const pxf_side_run *run, pxf_span span, int32_t x, int32_t y)
{
    int32_t hidden[2];
    int64_t size = run->target.view.pixel_stride;
    if (span.count * size >= MIN_HOLE && pxf_overlays_hide(&run->stages, span, hidden) &&
        (hidden[1] - hidden[0]) * size >= MIN_HOLE)
        copy_around(run, span, x, y, hidden[0], hidden[1]);
    else
        copy_span(run, span, x, y);
    pxf_overlays_apply(&run->stages, &run->target, span, pxf_picture_at(&run->target, 0, x, y));
}

static void run_window(const pxf_side_run *run, pxf_span span, int32_t x, int32_t y)
{
    bool meets = span.y >= run->window[PXF_Y][0] && span.y < run->window[PXF_Y][1];
    int32_t begin = meets ? pxf_clamp(run->window[PXF_X][0] - span.x, 0, span.count) : span.count;
    int32_t end = pxf_clamp(run->window[PXF_X][1] - span.x, begin, span.count);
    copy_around(run, span, x, y, begin, end);
    run_blocks(run, &run->source, &run->target, (pxf_span){span.x + begin, span.y, 1, end - begin},
               x + begin, y);
}

static void combine(const pxf_side_run *run, pxf_span span, uint8_t *out, const uint8_t *in)
{
    const pxf_stage_slots *slots = &run->unit->slots->stages;
    size_t samples = (size_t)span.count * run->source.lanes;
    pxf_map map = *run->stages.bound->maps;
    map.second = pxf_picture_at(&run->stages.bound->second, 0, span.x, span.y);
    if (run->source.dtype == PXF_U8)
        slots->combine_bytes(out, in, &map, samples);
    else
        slots->map(out, in, &map, samples);
}

static void scale_bytes(const pxf_slots *slots, uint8_t *out, const uint8_t *in, const pxf_map *by,
                        size_t count)
{
    static const pxf_byte_rule inversion = {.keep = {UINT8_MAX, UINT8_MAX},
                                            .flip = {UINT8_MAX, UINT8_MAX}};
    if (by->a == -1 && by->b == UINT8_MAX)
        slots->stages.rule_bytes(out, in, inversion, count);
    else
        slots->affine_bytes(out, in, by->a, by->b, count);
}

static void run_span(const pxf_side_run *run, pxf_span span, int32_t x, int32_t y)
{
    const pxf_slots *slots = run->unit->slots;
    const pxf_picture *source = &run->source;
    const pxf_picture *target = &run->target;
    if (run->shortcut.kind) {
        int32_t done =
            pxf_shortcut_run(&run->shortcut, slots, source, span, pxf_picture_at(target, 0, x, y));
        span = (pxf_span){span.x + done, span.y, span.step, span.count - done};
        x += done;
        if (span.count == 0)
            return;
    }
    if (run->route == PXF_ROUTE_PIXELS || (span.step != 1 && run->route != PXF_ROUTE_COPY)) {
        run_blocks(run, source, target, span, x, y);
        return;
    }
    const uint8_t *in = pxf_picture_at(source, 0, span.x, span.y);
    uint8_t *out = pxf_picture_at(target, 0, x, y);
    int32_t samples = span.count * source->lanes;
    if (run->route == PXF_ROUTE_COPY) {
        copy_span(run, span, x, y);
    } else if (run->route == PXF_ROUTE_OVERLAY) {
        run_overlays(run, span, x, y);
    } else if (run->route == PXF_ROUTE_WINDOW) {
        run_window(run, span, x, y);
    } else if (run->route == PXF_ROUTE_AFFINE_LANES) {
        slots->stages.affine_pixels(out, in, source->lanes, run->affine, samples);
    } else if (run->route == PXF_ROUTE_BYTE_MAP) {
        pxf_byte_map_apply(run->byte_maps, slots, out, in, samples);
    } else if (run->route == PXF_ROUTE_COMBINE) {
        combine(run, span, out, in);
    } else if (run->route == PXF_ROUTE_CONVERT && target->dtype == PXF_F32) {
        slots->decode[source->dtype](out, in, samples);
    } else if (run->route == PXF_ROUTE_CONVERT) {
        slots->encode[target->dtype](out, in, samples);
    } else if (run->route == PXF_ROUTE_AFFINE) {
        scale_bytes(slots, out, in, run->stages.bound->maps, samples);
    } else {
        pxf_picture from = pxf_packed_picture(in, source->dtype, 1);
        pxf_picture to = pxf_packed_picture(out, target->dtype, 1);
        run_blocks(run, &from, &to, (pxf_span){0, 0, 1, samples}, 0, 0);
    }
}

static pxf_block make_padding(const pxf_side_run *run, pxf_span span)
{
    const pxf_bound_stage *fill = &run->stages.bound[run->fill];
    pxf_block block = {.dtype = PXF_F32, .lanes = fill->stage->form.lanes, .count = span.count};
    for (int c = 0; c < block.lanes; c++) {
        pxf_fill_plane(run->banks[LOAD_BANKS].planes[c], PXF_F32, fill->maps[c].a, span.count);
        block.planes[c] = run->banks[LOAD_BANKS].planes[c];
    }
    pxf_stages_run(&run->stages, run->fill, &block, span, NULL);
    return block;
}

static void fill_positions(const pxf_side_run *run, int32_t y, int32_t left, int32_t right)
{
    const pxf_axis *axes = run->axes;
    for (int32_t x = left; x < right; x += PXF_BLOCK) {
        pxf_span span = {pxf_axis_coordinate(axes[PXF_X], x), pxf_axis_coordinate(axes[PXF_Y], y),
                         axes[PXF_X].step, pxf_min(right - x, PXF_BLOCK)};
        if (run->packed_padding) {
            memcpy(pxf_picture_at(&run->target, 0, x, y), run->packed_padding,
                   span.count * run->target.view.pixel_stride);
            continue;
        }
        pxf_block block = run->padding.count ? run->padding : make_padding(run, span);
        block.count = span.count;
        pxf_block_store(run->unit->slots, &block, &run->target, x, y, run->banks + STORE_BANK);
    }
}

static void pad_positions(const pxf_side_run *run, int32_t row, int32_t y, int32_t left,
                          int32_t right)
{
    if (run->side->border == PXF_BORDER_CONSTANT) {
        fill_positions(run, y, left, right);
        return;
    }
    pxf_axis axis = run->axes[PXF_X];
    while (left < right) {
        pxf_span span =
            pxf_folded_run(run->side->border, pxf_axis_coordinate(axis, left) - axis.low, axis.step,
                           axis.high - axis.low, right - left);
        span.x += axis.low;
        span.y = row;
        run_span(run, span, left, y);
        left += span.count;
    }
}

/* With short rows, finding the padding afresh for each would cost more than copying it. */
static void copy_with_margins(const pxf_side_run *run, int32_t row, int32_t y)
{
    int size = (int)run->target.view.pixel_stride;
    const uint8_t *in = pxf_picture_at(&run->source, 0, 0, row);
    uint8_t *out = pxf_picture_at(&run->target, 0, 0, y);
    const int32_t *real = run->real;
    copy_row(run, out + real[0] * size, in + pxf_axis_coordinate(run->axes[PXF_X], real[0]) * size,
             (size_t)(real[1] - real[0]) * size);
    for (int k = 0; k < 2; k++, out += real[1] * size) {
        pxf_span margin = run->margins[k];
        if (run->packed_padding)
            memcpy(out, run->packed_padding, (size_t)margin.count * size);
        else
            pxf_copy_strided(out, size, in + margin.x * size, margin.step * size, size,
                             margin.count);
    }
}

void pxf_side_row(const pxf_side_run *run, int32_t y, int32_t left, int32_t right)
{
    const pxf_axis *axes = run->axes;
    int32_t row = pxf_axis_coordinate(axes[PXF_Y], y);
    if (run->side->padded) {
        if (run->side->border == PXF_BORDER_CONSTANT && !pxf_axis_holds(axes[PXF_Y], row)) {
            fill_positions(run, y, left, right);
            return;
        }
        const int32_t *real = run->real;
        row = pxf_axis_fold(axes[PXF_Y], run->side->border, row);
        if (run->has_margins && right - left == axes[PXF_X].size) {
            copy_with_margins(run, row, y);
            return;
        }
        pad_positions(run, row, y, left, pxf_min(real[0], right));
        pad_positions(run, row, y, pxf_max(real[1], left), right);
        left = pxf_max(left, real[0]);
        right = pxf_min(right, real[1]);
    }
    pxf_span span = {pxf_axis_coordinate(axes[PXF_X], left), row, axes[PXF_X].step, right - left};
    if (span.count > 0)
        run_span(run, span, left, y);
}

/* Setting up. */

/* False if a stage may change any pixel. */
static bool find_window(pxf_side_run *run)
{
    memcpy(run->window, (int32_t[2][2]){{PXF_MAX_SIDE, 0}, {PXF_MAX_SIDE, 0}}, sizeof run->window);
    for (int32_t i = 0; i < run->stages.count; i++) {
        const pxf_site *site = run->stages.bound[i].site;
        for (int axis = 0; site && axis < 2; axis++) {
            run->window[axis][0] = pxf_min(run->window[axis][0], site->window[axis][0]);
            run->window[axis][1] = pxf_max(run->window[axis][1], site->window[axis][1]);
        }
        if (!site)
            return false;
    }
    return true;
}

static bool treats_lanes_alike(const pxf_side *side)
{
    for (int32_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].form.kind != PXF_STAGE_FILL &&
            !pxf_stage_treats_lanes_alike(&side->stages[i]))
            return false;
    return true;
}

/* Whether the side is one affine stage that the slots for bytes can take; it notes the numbers. */
static bool find_affine(pxf_side_run *run)
{
    const pxf_bound_stage *bound = run->stages.bound;
    int32_t lanes = run->source.lanes;
    if (run->source.dtype != PXF_U8 || run->stages.count != 1 ||
        bound->stage->form.kind != PXF_STAGE_AFFINE)
        return false;
    for (int c = 0; c < lanes; c++) {
        run->affine[c] = c < bound->stage->form.rows ? bound->maps[c].a : 1;
        run->affine[lanes + c] = c < bound->stage->form.rows ? bound->maps[c].b : 0;
        if (!(fabsf(run->affine[c]) * UINT8_MAX + fabsf(run->affine[lanes + c]) < 0x1p30F))
            return false;
    }
    return true;
}

static bool combines(const pxf_side_run *run)
{
    const pxf_bound_stage *bound = run->stages.bound;
    const pxf_picture *source = &run->source;
    return run->stages.count == 1 && bound->stage->form.has_second &&
           (source->dtype == PXF_U8 || source->dtype == PXF_F32) &&
           bound->second.dtype == source->dtype && bound->second.arrangement == PXF_PACKED &&
           bound->second.view.pixel_stride == source->view.pixel_stride;
}

static pxf_route choose_route(pxf_side_run *run)
{
    const pxf_side *side = run->side;
    pxf_dtype from = run->source.dtype;
    pxf_dtype to = run->target.dtype;
    if (run->source.arrangement != PXF_PACKED || run->target.arrangement != PXF_PACKED)
        return PXF_ROUTE_PIXELS;
    if (pxf_side_is_plain(side) && (from == to || from == PXF_F32 || to == PXF_F32))
        return from == to ? PXF_ROUTE_COPY : PXF_ROUTE_CONVERT;
    if (from == to && pxf_overlays_suit(&run->stages, &run->target))
        return PXF_ROUTE_OVERLAY;
    if (from == to && find_affine(run))
        return run->source.lanes == 1 || treats_lanes_alike(side) ? PXF_ROUTE_AFFINE
                                                                  : PXF_ROUTE_AFFINE_LANES;
    if (!treats_lanes_alike(side))
        return from == to && find_window(run) ? PXF_ROUTE_WINDOW : PXF_ROUTE_PIXELS;
    if (from == to && combines(run))
        return PXF_ROUTE_COMBINE;
    return pxf_side_is_placed(side) ? PXF_ROUTE_PIXELS : PXF_ROUTE_SAMPLES;
}

static void try_byte_maps(pxf_side_run *run)
{
    const pxf_unit *unit = run->unit;
    if (run->route < PXF_ROUTE_SAMPLES || run->source.dtype != PXF_U8 ||
        run->target.dtype != PXF_U8 || run->source.arrangement >= PXF_CHROMA_INTERLEAVED ||
        pxf_side_is_plain(run->side) || !pxf_byte_maps_suit(run->side) ||
        (int64_t)run->axes[PXF_X].size * (unit->bottom - unit->top) < MIN_MAPPED_PIXELS)
        return;
    run->byte_maps = pxf_byte_maps_make(&run->stages, run->source.lanes);
    bool is_one_plane = run->source.lanes == 1 && run->source.arrangement == PXF_PACKED &&
                        run->target.arrangement == PXF_PACKED;
    if (run->route == PXF_ROUTE_SAMPLES || is_one_plane)
        run->route = PXF_ROUTE_BYTE_MAP;
}

/* Unless a stage after the fill minds where it is, the padding's pixels are all alike and can be
 * made once. */
static void prepare_padding(pxf_side_run *run)
{
    for (int32_t i = run->fill; i < run->side->stage_count; i++)
        if (pxf_stage_is_placed(run->side->stages[i].form))
            return;
    pxf_span span = {0, 0, 1, pxf_min(run->axes[PXF_X].size, PXF_BLOCK)};
    run->padding = make_padding(run, span);
    pxf_block_convert(run->unit->slots, &run->padding, run->target.dtype,
                      run->banks + PADDING_BANK);
    detach(&run->padding, run->banks + PADDING_BANK);
    if (run->target.arrangement != PXF_PACKED)
        return;
    void *pixels = pxf_slab_take(run->unit->slab, sizeof(pxf_bank));
    pxf_picture line = pxf_packed_picture(pixels, run->target.dtype, run->target.lanes);
    if (pixels)
        pxf_block_store(run->unit->slots, &run->padding, &line, 0, 0, run->banks + STORE_BANK);
    run->packed_padding = pixels;
}

static bool find_margins(pxf_side_run *run)
{
    pxf_axis axis = run->axes[PXF_X];
    if (!run->side->padded || run->route != PXF_ROUTE_COPY || axis.step < 0 ||
        run->real[0] == run->real[1])
        return false;
    for (int k = 0; k < 2; k++) {
        int32_t count = k ? axis.size - run->real[1] : run->real[0];
        pxf_span *margin = &run->margins[k];
        *margin = (pxf_span){.count = count};
        if (run->side->border != PXF_BORDER_CONSTANT)
            *margin = pxf_folded_run(run->side->border,
                                     pxf_axis_coordinate(axis, k * run->real[1]) - axis.low, 1,
                                     axis.high - axis.low, count);
        margin->x += axis.low;
        if (margin->count < count || count > MAX_MARGIN)
            return false;
    }
    return true;
}

bool pxf_side_start(pxf_side_run *run, const pxf_unit *unit, const pxf_side *side,
                    const pxf_axis axes[2], const pxf_picture *source, const pxf_picture *target,
                    const pxf_columns *columns)
{
    run->unit = unit;
    run->side = side;
    run->axes[PXF_X] = columns ? pxf_whole_axis(columns->count) : axes[PXF_X];
    run->axes[PXF_Y] = axes[PXF_Y];
    pxf_axis_real_range(run->axes[PXF_X], run->real);
    run->source = *source;
    run->target = *target;
    run->in_place = source->view.address[0] == target->view.address[0];
    run->fill = -1;
    run->padding.count = 0;
    run->packed_padding = NULL;
    run->byte_maps = NULL;
    run->banks = pxf_slab_take(unit->slab, BANKS * sizeof *run->banks);
    if (!pxf_stages_start(&run->stages, unit, side, target->dtype) ||
        !pxf_front_start(&run->front, unit, side, axes[PXF_X], source, columns))
        return false;
    for (int32_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].form.kind == PXF_STAGE_FILL)
            run->fill = i;
    run->route = choose_route(run);
    run->shortcut.kind = PXF_SHORTCUT_NONE;
    if (run->route >= PXF_ROUTE_SAMPLES && !columns)
        pxf_shortcut_start(&run->shortcut, unit, side, source, target);
    if (!run->shortcut.kind)
        try_byte_maps(run);
    if (run->fill >= 0)
        prepare_padding(run);
    run->has_margins = find_margins(run);
    return !unit->slab->exhausted;
}
