#include "cpu/tables.h"

#include "cpu/taps.h"

static bool make_down_table(pxf_tables *tables, const pxf_axis_taps *taps, pxf_slab *slab)
{
    pxf_down_table *down = &tables->down;
    down->kind = pxf_taps_sum_kind(taps, tables->arithmetic, tables->down_first);
    down->bits = pxf_taps_bits(taps, tables->arithmetic, down->kind);
    down->max_count = taps->max_count;
    down->stride =
        pxf_ceil_div(taps->max_count, pxf_term_taps(down->kind)) * pxf_term_parts(down->kind);
    down->terms = pxf_taps_terms(taps, down->kind, down->bits, down->stride, slab);
    down->firsts = pxf_slab_take(slab, taps->size * sizeof(int32_t));
    down->counts = pxf_slab_take(slab, taps->size * sizeof(int32_t));
    if (slab->exhausted)
        return false;
    memcpy(down->firsts, taps->firsts, taps->size * sizeof(int32_t));
    memcpy(down->counts, taps->counts, taps->size * sizeof(int32_t));
    return true;
}

/* Rough cycles for 32 samples of one direction. */
static double cost_of(const pxf_axis_taps *taps, int axis, pxf_arithmetic arithmetic,
                      bool comes_first, double ratio)
{
    pxf_sum_kind kind = pxf_taps_sum_kind(taps, arithmetic, comes_first);
    int32_t terms = pxf_ceil_div(taps->max_count, pxf_term_taps(kind));
    if (axis == PXF_Y)
        return kind == PXF_SUM_SPLIT ? 1.5 + 2.5 * terms
                                     : 4 + (kind == PXF_SUM_BYTES ? 3.5 : 3) * terms;
    if (kind == PXF_SUM_SPLIT)
        return 1 + (ratio <= 1 ? 5.0 : ratio <= 3.3 ? 7.0 : 11.0) * terms;
    return 6 + (kind == PXF_SUM_BYTES && ratio <= 3 ? 8.0 : 10.0) * terms;
}

/*
 * The order shows in the last bits, so it depends on the sizes and the filter alone: not on the
 * channels, the layout or the columns that are wanted.
 */
static bool is_quicker_down_first(const pxf_tables *tables, const pxf_axis_taps taps[2])
{
    const int32_t *in = tables->key.in;
    const int32_t *out = tables->key.out;
    double ratio = (double)in[PXF_X] / out[PXF_X];
    double costs[2][2]; /* [axis][comes first] */
    for (int axis = 0; axis < 2; axis++)
        for (int first = 0; first < 2; first++)
            costs[axis][first] = cost_of(&taps[axis], axis, tables->arithmetic, first, ratio);
    double rows_read = fmin(in[PXF_Y], (double)out[PXF_Y] * taps[PXF_Y].max_count);
    return out[PXF_Y] * (in[PXF_X] * costs[PXF_Y][true] + out[PXF_X] * costs[PXF_X][false]) <
           out[PXF_X] * (rows_read * costs[PXF_X][true] + out[PXF_Y] * costs[PXF_Y][false]);
}

/* Lists the columns that have a weight, and renumbers the taps to match. */
static bool pick_columns(pxf_tables *tables, pxf_axis_taps *taps, pxf_slab *slab)
{
    const pxf_table_key *key = &tables->key;
    int32_t *positions = pxf_slab_take(slab, (size_t)(key->right - key->left) *
                                                 (taps->max_count + 3) * sizeof *positions);
    if (!positions)
        return false;
    int32_t count = 0;
    for (int32_t x = key->left; x < key->right; x++) {
        int32_t first = taps->firsts[x];
        int32_t next = count ? positions[count - 1] + 1 : first;
        if (first > next) {
            int32_t begun = count % 4;
            bool too_far =
                begun && first + 3 - begun - positions[count - begun] > PXF_MAX_COLUMN_SPAN;
            for (; too_far && count % 4; count++)
                positions[count] = next - 1;
            next = first;
        }
        taps->firsts[x] = count - (next - first);
        for (; next < first + taps->counts[x]; next++)
            positions[count++] = next;
    }
    tables->picked = (pxf_columns){positions, count};
    return true;
}

static bool keeps_columns(const pxf_tables *tables, const pxf_axis_taps *taps)
{
    const pxf_table_key *key = &tables->key;
    bool keeps = tables->arithmetic == PXF_ARITHMETIC_FLOAT && taps->max_count == 1;
    for (int32_t x = key->left; keeps && x < key->right; x++)
        keeps = taps->firsts[x] - tables->left == x - key->left &&
                taps->weights[(size_t)x * taps->stride] == 1;
    return keeps;
}

static bool make_filter_tables(pxf_tables *tables, pxf_slab *slab, pxf_slab *temporary)
{
    const pxf_table_key *key = &tables->key;
    pxf_axis_taps taps[2];
    if (!pxf_taps_find(&taps[PXF_X], key, PXF_X, temporary) ||
        !pxf_taps_find(&taps[PXF_Y], key, PXF_Y, temporary))
        return false;
    tables->arithmetic = key->arithmetic;
    tables->down_first = key->arithmetic == PXF_ARITHMETIC_PILLOW &&
                         pxf_pillow_down_first(key->rule, key->in, key->out);
    if (key->arithmetic <= PXF_ARITHMETIC_BYTES) {
        if (pxf_max(taps[PXF_X].max_count, taps[PXF_Y].max_count) > PXF_MAX_FIXED_TAPS)
            tables->arithmetic = PXF_ARITHMETIC_FLOAT;
        tables->down_first = is_quicker_down_first(tables, taps);
    }
    bool sparse =
        (int64_t)key->out[PXF_X] * (4 * taps[PXF_X].max_count + 1) < 4 * (int64_t)key->in[PXF_X];
    if (sparse && key->can_skip_columns && !pick_columns(tables, &taps[PXF_X], slab))
        return false;
    tables->left = INT32_MAX;
    for (int32_t x = key->left; x < key->right; x++) {
        tables->left = pxf_min(tables->left, taps[PXF_X].firsts[x]);
        tables->right = pxf_max(tables->right, taps[PXF_X].firsts[x] + taps[PXF_X].counts[x]);
    }
    tables->only_down = keeps_columns(tables, &taps[PXF_X]);
    tables->down_first |= tables->only_down;
    return make_down_table(tables, &taps[PXF_Y], slab) &&
           pxf_make_across_table(tables, &taps[PXF_X], slab, temporary);
}

/* The nearest filter. */

static int32_t *find_nearest(const pxf_table_key *key, int axis, int32_t first, int32_t end,
                             pxf_slab *slab)
{
    pxf_scale scale = pxf_scale_of(key->rule, key->in, key->out, axis, &key->box.along[axis]);
    int32_t *indices = pxf_slab_take(slab, (end - first) * sizeof *indices);
    for (int32_t i = first; indices && i < end; i++)
        indices[i - first] = pxf_taps_at(key->rule, scale, i).first;
    return indices;
}

/* Fails if a window's bytes are too far apart in the row. */
static bool make_pick(pxf_tables *tables, int32_t bytes, int32_t *offsets, uint8_t *shuffles)
{
    int32_t pixel_size = tables->key.pixel_size;
    int32_t size = (tables->key.right - tables->key.left) * pixel_size;
    int32_t last_offset = (tables->right - tables->left) * pixel_size - PXF_WINDOW;
    int32_t overlap = bytes == PXF_WINDOW ? -size & (PXF_WINDOW - 1) : 0;
    int32_t windows = (size + overlap - PXF_WINDOW) / bytes + 1;
    for (int32_t window = 0; window < windows; window++) {
        int32_t from[PXF_WINDOW];
        for (int32_t i = 0; i < PXF_WINDOW; i++) {
            int32_t at = pxf_min(window * bytes, size - PXF_WINDOW) + pxf_min(i, bytes - 1);
            from[i] =
                (tables->columns[at / pixel_size] - tables->left) * pixel_size + at % pixel_size;
        }
        offsets[window] = pxf_min(pxf_least_of(from, PXF_WINDOW), last_offset);
        for (int32_t i = 0; i < PXF_WINDOW; i++) {
            if (from[i] - offsets[window] >= PXF_WINDOW)
                return false;
            shuffles[(size_t)window * PXF_WINDOW + i] = (uint8_t)(from[i] - offsets[window]);
        }
    }
    tables->pick = (pxf_pick){offsets, shuffles, bytes, windows, overlap};
    tables->picked_pixels = (windows * bytes - overlap) / pixel_size;
    return true;
}

static bool make_nearest_tables(pxf_tables *tables, pxf_slab *slab)
{
    const pxf_table_key *key = &tables->key;
    int32_t width = key->right - key->left;
    tables->down.firsts = find_nearest(key, PXF_Y, 0, key->out[PXF_Y], slab);
    tables->columns = find_nearest(key, PXF_X, key->left, key->right, slab);
    int32_t *offsets = pxf_slab_take(slab, width * sizeof *offsets);
    uint8_t *shuffles = pxf_slab_take(slab, (size_t)width * PXF_WINDOW);
    if (slab->exhausted)
        return false;
    tables->left = tables->columns[0];
    tables->right = tables->columns[width - 1] + 1;
    int32_t size = key->pixel_size;
    if (pxf_min(width, tables->right - tables->left) * size < PXF_WINDOW ||
        make_pick(tables, PXF_WINDOW, offsets, shuffles))
        return true;
    /* A window is worth its table if it replaces two moves. */
    int32_t pixels = PXF_WINDOW / size;
    while (pixels * size >= 2 * (size & -size) &&
           !make_pick(tables, pixels * size, offsets, shuffles))
        pixels--;
    return true;
}

pxf_table_key pxf_table_key_of(const pxf_unit *unit, int32_t left, int32_t right)
{
    const pxf_geometry *geometry = unit->geometry;
    const pxf_step *step = &unit->pass->step;
    pxf_resample_box box = {0};
    if (step->resample.boxed)
        memcpy(&box, pxf_operand_values(&step->numbers, unit->image), sizeof box);
    return (pxf_table_key){
        .box = box,
        .rule = step->resample,
        .arithmetic = (uint8_t)step->arithmetic,
        .in = {geometry->before[PXF_X].size, geometry->before[PXF_Y].size},
        .out = {geometry->made[PXF_X], geometry->made[PXF_Y]},
        .left = left,
        .right = right,
        .sweeps_wide = unit->slots->sweeps_wide,
        .can_skip_columns = pxf_front_can_skip_columns(unit),
        .lanes = (uint8_t)unit->pass->step_lanes,
    };
}

const pxf_tables *pxf_tables_for(pxf_table_cache *cache, const pxf_table_key *key,
                                 pxf_slab *temporary)
{
    for (int i = 0; i < PXF_CACHED_TABLES; i++)
        if (memcmp((const char *)&cache->tables[i].key, (const char *)key, sizeof *key) == 0)
            return &cache->tables[i];

    pxf_tables *tables = &cache->tables[cache->oldest];
    pxf_slab *slab = &cache->slabs[cache->oldest];
    cache->oldest = (cache->oldest + 1) % PXF_CACHED_TABLES;
    pxf_slab_reset(slab);
    *tables = (pxf_tables){.key = *key};
    if (key->rule.filter == PXF_FILTER_NEAREST ? make_nearest_tables(tables, slab)
                                               : make_filter_tables(tables, slab, temporary))
        return tables;
    *tables = (pxf_tables){0};
    return NULL;
}

void pxf_table_cache_free(pxf_table_cache *cache)
{
    for (int i = 0; i < PXF_CACHED_TABLES; i++)
        pxf_slab_free(&cache->slabs[i]);
}
