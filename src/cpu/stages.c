#include "cpu/stages.h"

enum {
    SECOND_BANKS = 0, /* three, for a second image */
    /* A swizzle only moves pointers and a lookup may leave bytes, so a fresh bank follows each. */
    STAGE_BANKS = 3
};

void pxf_fill_plane(uint8_t *plane, pxf_dtype dtype, float value, int32_t count)
{
    uint32_t bits = pxf_encode(dtype, value);
    int size = PXF_SAMPLE_SIZE(dtype);
    bits *= size == 1 ? 0x01010101U : size == 2 ? 0x00010001U : 1;
    for (int32_t i = 0; i < count * size; i += sizeof bits)
        memcpy(plane + i, &bits, sizeof bits);
}

static void swizzle(const pxf_stages *stages, const pxf_stage *stage, pxf_block *block,
                    pxf_bank *bank)
{
    pxf_block from = *block;
    block->lanes = stage->form.rows;
    for (int c = 0; c < block->lanes; c++) {
        bool opaque = stage->form.order[c] == PXF_LANE_OPAQUE;
        if (opaque)
            pxf_fill_plane(bank->planes[c], block->dtype,
                           pxf_operand_at(&stage->a, stages->unit->image, 0), block->count);
        block->planes[c] = opaque ? bank->planes[c] : from.planes[stage->form.order[c]];
    }
}

static void look_up_bytes(const pxf_stages *stages, const pxf_bound_stage *bound, pxf_block *block,
                          pxf_bank *bank)
{
    for (int c = 0; c < bound->stage->form.rows; c++) {
        stages->unit->slots->look_up_bytes(bank->planes[c], block->planes[c], bound->byte_tables[c],
                                           block->count);
        block->planes[c] = bank->planes[c];
    }
}

static pxf_block load_second(const pxf_stages *stages, const pxf_bound_stage *bound, pxf_span span)
{
    pxf_block second;
    pxf_block_load(stages->unit->slots, &second, &bound->second, span,
                   stages->banks + SECOND_BANKS);
    pxf_block_convert(stages->unit->slots, &second, PXF_F32, stages->banks + SECOND_BANKS + 2);
    return second;
}

int32_t pxf_cut_to_window(pxf_span *span, const pxf_site *site)
{
    const int32_t *columns = site->window[PXF_X];
    int32_t skipped = span->step < 0 ? span->x - (columns[1] - 1) : columns[0] - span->x;
    int32_t end = pxf_clamp(skipped + columns[1] - columns[0], 0, span->count);
    if (span->step == 0)
        end = end > 0 && skipped <= 0 ? span->count : 0;
    if (span->y < site->window[PXF_Y][0] || span->y >= site->window[PXF_Y][1])
        end = 0;
    skipped = pxf_clamp(skipped, 0, end);
    span->x += span->step * skipped;
    span->count = end - skipped;
    return skipped;
}

static void run_effect(const pxf_stages *stages, const pxf_bound_stage *bound, pxf_span span,
                       uint8_t *const *out, const uint8_t *const *in, const pxf_block *second)
{
    const pxf_stage *stage = bound->stage;
    const pxf_site *site = bound->site;
    int32_t image = stages->unit->image;
    float b[PXF_MAX_LANES];
    for (int c = 0; c < stage->form.rows; c++)
        b[c] = bound->maps[c].b;
    pxf_effect_run run = {stage->form,
                          {stage->a.values ? pxf_operand_values(&stage->a, image) : NULL, b,
                           stage->list.values ? pxf_operand_values(&stage->list, image) : NULL,
                           site->key,

                           stages->unit->first_channel},
                          (span.x - site->start[PXF_X]) * site->step[PXF_X],
                          (span.y - site->start[PXF_Y]) * site->step[PXF_Y],
                          span.step * site->step[PXF_X],
                          second->planes};
    stages->unit->slots->stages.effect(out, in, &run, span.count);
}

static void run_at_site(const pxf_stages *stages, const pxf_bound_stage *bound, pxf_block *block,
                        pxf_span span, uint8_t *const *out)
{
    pxf_stage_form form = bound->stage->form;
    size_t skipped = pxf_cut_to_window(&span, bound->site) * sizeof(float);
    if (span.count == 0)
        return;
    uint8_t *to[PXF_MAX_LANES];
    const uint8_t *from[PXF_MAX_LANES];
    for (int c = 0; c < form.rows; c++) {
        if (span.count < block->count)
            memmove(out[c], block->planes[c], block->count * sizeof(float));
        to[c] = out[c] + skipped;
        from[c] = block->planes[c] + skipped;
        block->planes[c] = out[c];
    }
    pxf_block second = form.has_second ? load_second(stages, bound, span) : *block;
    if (form.kind == PXF_STAGE_EFFECT)
        run_effect(stages, bound, span, to, from, &second);
    for (int c = 0; form.kind == PXF_STAGE_PASTE && c < form.rows; c++) {
        pxf_map scaling = {PXF_STAGE_AFFINE, .a = bound->maps[c].b, .b = -0.0F};
        stages->unit->slots->stages.map(to[c], second.planes[c], &scaling, span.count);
    }
}

static void compute(const pxf_stages *stages, const pxf_bound_stage *bound, pxf_block *block,
                    pxf_span span, uint8_t *const *out)
{
    const pxf_stage_slots *slots = &stages->unit->slots->stages;
    pxf_stage_form form = bound->stage->form;
    if (pxf_stage_mixes_lanes(form.kind)) {
        slots->mix(out, block->planes, form,
                   pxf_operand_values(&bound->stage->a, stages->unit->image), block->count);
        for (int c = 0; c < pxf_mixed_lanes(form); c++)
            block->planes[c] = out[c];
        return;
    }
    if (bound->site) {
        run_at_site(stages, bound, block, span, out);
        return;
    }
    pxf_block second = form.has_second ? load_second(stages, bound, span) : (pxf_block){0};
    for (int c = 0; c < pxf_min(form.rows, block->lanes); c++) {
        pxf_map map = bound->maps[c];
        map.second = second.planes[c];
        slots->map(out[c], block->planes[c], &map, block->count);
        block->planes[c] = out[c];
    }
}

static bool has_form(const pxf_stages *stages, int32_t i, int kind, int32_t lanes)
{
    return i < stages->count && stages->bound[i].stage->form.kind == kind &&
           stages->bound[i].stage->form.rows == lanes;
}

/* Whether stage `i` and the next make levels for a lookup, which is quicker on bytes. */
static bool makes_levels(const pxf_stages *stages, int32_t i, int32_t lanes)
{
    const pxf_bound_stage *bound = stages->bound + i;
    return has_form(stages, i, PXF_STAGE_CLAMP, lanes) && bound[0].stage->form.dtype == PXF_U8 &&
           has_form(stages, i + 1, PXF_STAGE_ROUND, lanes) &&
           bound[1].stage->form.dtype == PXF_U8 && i + 2 < stages->count &&
           bound[2].stage->form.kind == PXF_STAGE_LOOKUP;
}

/* Does the stages from `i` on that an affine map and a change of type can, and counts them. */
static int32_t rescale(const pxf_stages *stages, int32_t i, pxf_block *block, uint8_t *const *out)
{
    bool scales = has_form(stages, i, PXF_STAGE_AFFINE, block->lanes);
    bool to_levels = makes_levels(stages, i + scales, block->lanes);
    if (!to_levels && (!scales || block->dtype == PXF_F32))
        return 0;
    pxf_dtype to = to_levels ? PXF_U8 : i == stages->count - 1 ? stages->result : PXF_F32;
    for (int c = 0; c < block->lanes; c++) {
        const pxf_map *map = &stages->bound[i].maps[c];
        pxf_rescale how = {block->dtype, to, scales ? map->a : 1, scales ? map->b : 0};
        stages->unit->slots->shortcuts.rescale(out[c], block->planes[c], &how, block->count);
        block->planes[c] = out[c];
    }
    block->dtype = to;
    return scales + 2 * to_levels;
}

void pxf_stages_run(const pxf_stages *stages, int32_t first, pxf_block *block, pxf_span span,
                    uint8_t *const *final)
{
    pxf_bank *bank = stages->banks + STAGE_BANKS;
    for (int32_t i = first; i < stages->count; i++) {
        const pxf_bound_stage *bound = &stages->bound[i];
        int kind = bound->stage->form.kind;
        if (kind == PXF_STAGE_FILL)
            continue;
        if (kind == PXF_STAGE_LOOKUP && block->dtype == PXF_U8) {
            look_up_bytes(stages, bound, block, bank++);
            continue;
        }
        if (kind == PXF_STAGE_SWIZZLE && block->dtype == stages->result && i == stages->count - 1) {
            swizzle(stages, bound->stage, block, ++bank);
            continue;
        }
        uint8_t *planes[] = {bank->planes[0], bank->planes[1], bank->planes[2], bank->planes[3]};
        uint8_t *const *out = final && i == stages->count - 1 ? final : planes;
        int32_t rescaled = rescale(stages, i, block, out);
        if (rescaled) {
            i += rescaled - 1;
            continue;
        }
        pxf_block_convert(stages->unit->slots, block, PXF_F32, bank);
        if (kind == PXF_STAGE_SWIZZLE) {
            swizzle(stages, bound->stage, block, ++bank);
            continue;
        }
        compute(stages, bound, block, span, out);
    }
    if (block->dtype != stages->result)
        pxf_block_convert(stages->unit->slots, block, PXF_F32, bank);
}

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
                                   .variant = form.variant,
                                   .a = pxf_operand_at(&stage->a, unit->image, channel),
                                   .b = pxf_operand_at(&stage->b, unit->image, channel)};
        if (form.kind == PXF_STAGE_TABLE)
            bound->maps[c].table =
                pxf_operand_values(&stage->list, unit->image) +
                (form.variant & PXF_TABLE_PER_CHANNEL ? channel * ((int32_t)bound->maps[c].b + 1)
                                                      : 0);
    }
    bound->site = stage->sites ? &stage->sites[stage->sites_vary ? unit->image : 0] : NULL;
    if (form.kind == PXF_STAGE_LOOKUP)
        bind_tables(bound, unit);
    if (form.has_second)
        bound->second = pxf_surface_picture(unit->plan, &stage->second, unit->image,
                                            unit->first_channel, form.lanes);
}

bool pxf_stages_start(pxf_stages *stages, const pxf_unit *unit, const pxf_side *side,
                      pxf_dtype result)
{
    int32_t banks = STAGE_BANKS + 1;
    for (int32_t i = 0; i < side->stage_count; i++)
        banks += side->stages[i].form.kind == PXF_STAGE_SWIZZLE ||
                 side->stages[i].form.kind == PXF_STAGE_LOOKUP;
    *stages = (pxf_stages){unit, side->stage_count, .result = result};
    stages->bound = pxf_slab_take(unit->slab, side->stage_count * sizeof *stages->bound);
    stages->banks = pxf_slab_take(unit->slab, banks * sizeof *stages->banks);
    for (int32_t i = 0; i < side->stage_count && !unit->slab->exhausted; i++)
        bind_stage(&stages->bound[i], &side->stages[i], unit);
    return !unit->slab->exhausted;
}
