#include "cpu/byte_map.h"

bool pxf_byte_maps_suit(const pxf_side *side)
{
    for (int32_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].form.kind >= PXF_STAGE_PASTE || side->stages[i].form.has_second)
            return false;
    return true;
}

/* Follows the table from `level` for as long as each bit is constant, kept or flipped. */
static int fit_piece(const uint8_t *table, int level, uint8_t *keep, uint8_t *flip)
{
    uint8_t zero = UINT8_MAX, one = UINT8_MAX, same = UINT8_MAX, opposite = UINT8_MAX;
    for (; level < PXF_LEVELS; level++) {
        uint8_t entry = table[level];
        uint8_t changed = entry ^ level;
        if ((uint8_t)((zero & ~entry) | (one & entry) | (same & ~changed) | (opposite & changed)) !=
            UINT8_MAX)
            break;
        zero &= ~entry;
        one &= entry;
        same &= ~changed;
        opposite &= changed;
    }
    *keep = ~(zero | one);
    *flip = (*keep & ~same) | (one & ~zero);
    return level;
}

static void find_rule(pxf_byte_map *map)
{
    pxf_byte_rule *rule = &map->rule;
    int split = fit_piece(map->table, 0, &rule->keep[0], &rule->flip[0]) % PXF_LEVELS;
    rule->split = (uint8_t)split;
    map->has_rule = fit_piece(map->table, split, &rule->keep[1], &rule->flip[1]) == PXF_LEVELS;
}

pxf_byte_map *pxf_byte_maps_make(const pxf_stages *stages, int32_t lanes)
{
    _Static_assert((int)PXF_LEVELS <= (int)PXF_BLOCK, "a block holds every level");
    pxf_byte_map *maps = pxf_slab_take(stages->unit->slab, lanes * sizeof *maps);
    if (!maps)
        return NULL;
    uint8_t levels[PXF_LEVELS];
    for (int i = 0; i < PXF_LEVELS; i++)
        levels[i] = (uint8_t)i;
    pxf_block block = {{levels, levels, levels, levels}, PXF_U8, lanes, PXF_LEVELS};
    pxf_stages_run(stages, 0, &block, (pxf_span){0, 0, 1, PXF_LEVELS}, NULL);
    for (int c = 0; c < lanes; c++) {
        if (block.dtype == PXF_U8)
            memcpy(maps[c].table, block.planes[c], PXF_LEVELS);
        else
            stages->unit->slots->encode[PXF_U8](maps[c].table, block.planes[c], PXF_LEVELS);
        find_rule(&maps[c]);
    }
    return maps;
}
