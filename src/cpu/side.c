#include "cpu/side.h"

enum {
    LOAD_BANKS = 0,   /* two */
    SECOND_BANKS = 2, /* three, for a blend's other image; then the store's */
    PADDING_BANK = 5,
    /* A swizzle only moves pointers and a lookup may leave bytes, so a fresh bank follows each. */
    STAGE_BANKS = 6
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

/* Stages on a block. */

static void fill_plane(uint8_t *plane, pxf_dtype dtype, float value, int32_t count)
{
    uint32_t bits = pxf_encode(dtype, value);
    int size = PXF_SAMPLE_SIZE(dtype);
    bits *= size == 1 ? 0x01010101U : size == 2 ? 0x00010001U : 1;
    for (int32_t i = 0; i < count * size; i += sizeof bits)
        memcpy(plane + i, &bits, sizeof bits);
}

static void swizzle(const pxf_side_run *run, const pxf_stage *stage, pxf_block *block,
                    pxf_bank *bank)
{
    pxf_block from = *block;
    block->lanes = stage->form.rows;
    for (int c = 0; c < block->lanes; c++) {
        bool opaque = stage->form.order[c] == PXF_LANE_OPAQUE;
        if (opaque)
            fill_plane(bank->planes[c], block->dtype,
                       pxf_operand_at(&stage->a, run->unit->image, 0), block->count);
        block->planes[c] = opaque ? bank->planes[c] : from.planes[stage->form.order[c]];
    }
}

static void look_up_bytes(const pxf_side_run *run, const pxf_bound_stage *bound, pxf_block *block,
                          pxf_bank *bank)
{
    for (int c = 0; c < bound->stage->form.rows; c++) {
        run->unit->slots->look_up_bytes(bank->planes[c], block->planes[c], bound->byte_tables[c],
                                        block->count);
        block->planes[c] = bank->planes[c];
    }
}

static void compute(const pxf_side_run *run, const pxf_bound_stage *bound, pxf_block *block,
                    pxf_span span, uint8_t *const *out)
{
    const pxf_slots *slots = run->unit->slots;
    pxf_stage_form form = bound->stage->form;
    if (pxf_stage_mixes_lanes(form.kind)) {
        slots->stages.mix(out, block->planes, form,
                          pxf_operand_values(&bound->stage->a, run->unit->image), block->count);
        for (int c = 0; c < pxf_mixed_lanes(form); c++)
            block->planes[c] = out[c];
        return;
    }
    pxf_block second;
    if (form.kind == PXF_STAGE_BLEND) {
        pxf_block_load(slots, &second, &bound->second, span, run->banks + SECOND_BANKS);
        pxf_block_convert(slots, &second, PXF_F32, run->banks + SECOND_BANKS + 2);
    }
    for (int c = 0; c < pxf_min(form.rows, block->lanes); c++) {
        pxf_map map = bound->maps[c];
        if (form.kind == PXF_STAGE_BLEND)
            map.second = second.planes[c];
        slots->stages.map(out[c], block->planes[c], &map, block->count);
        block->planes[c] = out[c];
    }
}

/* The stages from `first` on. The last one writes to `final`, if there is one. */
static void run_stages(const pxf_side_run *run, int32_t first, pxf_block *block, pxf_span span,
                       uint8_t *const *final)
{
    pxf_bank *bank = run->banks + STAGE_BANKS;
    for (int32_t i = first; i < run->side->stage_count; i++) {
        const pxf_bound_stage *bound = &run->stages[i];
        int kind = bound->stage->form.kind;
        if (kind == PXF_STAGE_FILL)
            continue;
        if (kind == PXF_STAGE_LOOKUP && block->dtype == PXF_U8) {
            look_up_bytes(run, bound, block, bank++);
            continue;
        }
        if (kind == PXF_STAGE_SWIZZLE && block->dtype == run->target.dtype &&
            i == run->side->stage_count - 1) {
            swizzle(run, bound->stage, block, ++bank);
            continue;
        }
        pxf_block_convert(run->unit->slots, block, PXF_F32, bank);
        if (kind == PXF_STAGE_SWIZZLE) {
            swizzle(run, bound->stage, block, ++bank);
            continue;
        }
        uint8_t *planes[] = {bank->planes[0], bank->planes[1], bank->planes[2], bank->planes[3]};
        compute(run, bound, block, span, final && i == run->side->stage_count - 1 ? final : planes);
    }
    if (block->dtype != run->target.dtype)
        pxf_block_convert(run->unit->slots, block, PXF_F32, bank);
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

static void run_blocks(const pxf_side_run *run, const pxf_picture *source,
                       const pxf_picture *target, pxf_span span, int32_t x, int32_t y)
{
    const pxf_slots *slots = run->unit->slots;
    bool straight_out = target->dtype == PXF_F32 && pxf_picture_has_planes(target);
    bool has_front = pxf_front_takes(&run->front, span);
    bool front_is_all = has_front && straight_out && run->front.stages == run->side->stage_count;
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
        run_stages(run, has_front ? run->front.stages : 0, &block, span,
                   straight_out ? final : NULL);
        pxf_block_store(slots, &block, target, x, y, run->banks + SECOND_BANKS);
    }
}

static void run_span(const pxf_side_run *run, pxf_span span, int32_t x, int32_t y)
{
    const pxf_slots *slots = run->unit->slots;
    const pxf_picture *source = &run->source;
    const pxf_picture *target = &run->target;
    if (run->route == PXF_ROUTE_PIXELS || (span.step != 1 && run->route != PXF_ROUTE_COPY)) {
        run_blocks(run, source, target, span, x, y);
        return;
    }
    const uint8_t *in = pxf_picture_at(source, 0, span.x, span.y);
    uint8_t *out = pxf_picture_at(target, 0, x, y);
    int32_t samples = span.count * source->lanes;
    if (run->route == PXF_ROUTE_COPY) {
        int size = source->lanes * PXF_SAMPLE_SIZE(source->dtype);
        if (out != in || span.step != 1)
            pxf_gather(slots, out, in, size * span.step, size, span.count);
    } else if (run->route == PXF_ROUTE_CONVERT && target->dtype == PXF_F32) {
        slots->decode[source->dtype](out, in, samples);
    } else if (run->route == PXF_ROUTE_CONVERT) {
        slots->encode[target->dtype](out, in, samples);
    } else if (run->route == PXF_ROUTE_AFFINE) {
        slots->affine_bytes(out, in, run->stages->maps->a, run->stages->maps->b, samples);
    } else {
        pxf_picture from = pxf_packed_picture(in, source->dtype, 1);
        pxf_picture to = pxf_packed_picture(out, target->dtype, 1);
        run_blocks(run, &from, &to, (pxf_span){0, 0, 1, samples}, 0, 0);
    }
}

static pxf_block make_padding(const pxf_side_run *run, pxf_span span)
{
    const pxf_bound_stage *fill = &run->stages[run->fill];
    pxf_block block = {.dtype = PXF_F32, .lanes = fill->stage->form.lanes, .count = span.count};
    for (int c = 0; c < block.lanes; c++) {
        fill_plane(run->banks[LOAD_BANKS].planes[c], PXF_F32, fill->maps[c].a, span.count);
        block.planes[c] = run->banks[LOAD_BANKS].planes[c];
    }
    run_stages(run, run->fill, &block, span, NULL);
    return block;
}

static void fill_positions(const pxf_side_run *run, int32_t y, int32_t left, int32_t right)
{
    const pxf_axis *axes = run->axes;
    for (int32_t x = left; x < right; x += PXF_BLOCK) {
        pxf_span span = {pxf_axis_coordinate(axes[PXF_X], x), pxf_axis_coordinate(axes[PXF_Y], y),
                         axes[PXF_X].step, pxf_min(right - x, PXF_BLOCK)};
        pxf_block block = run->padding.count ? run->padding : make_padding(run, span);
        block.count = span.count;
        pxf_block_store(run->unit->slots, &block, &run->target, x, y, run->banks + SECOND_BANKS);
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

static void bind_tables(pxf_bound_stage *bound, const pxf_unit *unit)
{
    pxf_stage_form form = bound->stage->form;
    bound->byte_tables = pxf_slab_take(unit->slab, form.rows * sizeof *bound->byte_tables);
    for (int c = 0; bound->byte_tables && c < form.rows; c++) {
        bound->maps[c].table = pxf_unit_levels(unit, bound->stage->tables, form.lanes, c);
        unit->slots->encode[PXF_U8](bound->byte_tables[c], bound->maps[c].table, PXF_LEVELS);
    }
}

static void bind_stage(pxf_bound_stage *bound, const pxf_stage *stage, const pxf_unit *unit)
{
    pxf_stage_form form = stage->form;
    bound->stage = stage;
    for (int c = 0; c < form.rows && !pxf_stage_mixes_lanes(form.kind); c++) {
        int32_t channel = unit->first_channel + c;
        bound->maps[c] = (pxf_map){.kind = form.kind,
                                   .dtype = form.dtype,
                                   .a = pxf_operand_at(&stage->a, unit->image, channel),
                                   .b = pxf_operand_at(&stage->b, unit->image, channel)};
    }
    if (form.kind == PXF_STAGE_LOOKUP)
        bind_tables(bound, unit);
    if (form.kind == PXF_STAGE_BLEND)
        bound->second = pxf_surface_picture(unit->plan, &stage->second, unit->image,
                                            unit->first_channel, form.lanes);
}

static bool treats_lanes_alike(const pxf_stage *stage)
{
    return stage->form.kind == PXF_STAGE_FILL ||
           (stage->form.kind <= PXF_STAGE_ROUND && stage->form.rows == stage->form.lanes &&
            (stage->form.lanes == 1 || (stage->a.length <= 1 && stage->b.length <= 1)));
}

static pxf_route choose_route(const pxf_side_run *run)
{
    const pxf_side *side = run->side;
    pxf_dtype from = run->source.dtype;
    pxf_dtype to = run->target.dtype;
    if (run->source.arrangement != PXF_PACKED || run->target.arrangement != PXF_PACKED)
        return PXF_ROUTE_PIXELS;
    for (int32_t i = 0; i < side->stage_count; i++)
        if (!treats_lanes_alike(&side->stages[i]))
            return PXF_ROUTE_PIXELS;
    if (pxf_side_is_plain(side) && from == to)
        return PXF_ROUTE_COPY;
    if (pxf_side_is_plain(side) && (from == PXF_F32 || to == PXF_F32))
        return PXF_ROUTE_CONVERT;
    const pxf_map *map = run->stages->maps;
    if (from == PXF_U8 && to == PXF_U8 && side->stage_count == 1 && map->kind == PXF_STAGE_AFFINE &&
        fabsf(map->a) * UINT8_MAX + fabsf(map->b) < 0x1p30F)
        return PXF_ROUTE_AFFINE;
    return PXF_ROUTE_SAMPLES;
}

/* Unless a blend follows the fill, the padding's pixels are all alike and can be made once. */
static void prepare_padding(pxf_side_run *run)
{
    for (int32_t i = run->fill; i < run->side->stage_count; i++)
        if (run->side->stages[i].form.kind == PXF_STAGE_BLEND)
            return;
    pxf_span span = {0, 0, 1, pxf_min(run->axes[PXF_X].size, PXF_BLOCK)};
    run->padding = make_padding(run, span);
    pxf_block_convert(run->unit->slots, &run->padding, run->target.dtype,
                      run->banks + PADDING_BANK);
    detach(&run->padding, run->banks + PADDING_BANK);
}

bool pxf_side_start(pxf_side_run *run, const pxf_unit *unit, const pxf_side *side,
                    const pxf_axis axes[2], const pxf_picture *source, const pxf_picture *target,
                    const pxf_columns *columns)
{
    int32_t banks = STAGE_BANKS + 1;
    for (int32_t i = 0; i < side->stage_count; i++)
        banks += side->stages[i].form.kind == PXF_STAGE_SWIZZLE ||
                 side->stages[i].form.kind == PXF_STAGE_LOOKUP;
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
    run->stages = pxf_slab_take(unit->slab, side->stage_count * sizeof *run->stages);
    run->banks = pxf_slab_take(unit->slab, banks * sizeof *run->banks);
    if (unit->slab->exhausted ||
        !pxf_front_start(&run->front, unit, side, axes[PXF_X], source, columns))
        return false;
    for (int32_t i = 0; i < side->stage_count; i++) {
        bind_stage(&run->stages[i], &side->stages[i], unit);
        if (side->stages[i].form.kind == PXF_STAGE_FILL)
            run->fill = i;
    }
    if (unit->slab->exhausted)
        return false;
    run->route = choose_route(run);
    if (run->fill >= 0)
        prepare_padding(run);
    return true;
}
