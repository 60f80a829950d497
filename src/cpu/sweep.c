/* Lays out a filter along a row as windows. Output i is lane i % lanes of column i / lanes. */
#include "cpu/taps.h"

/* How many of a window's sums share one output's taps. */
static int32_t sharers(int32_t outputs)
{
    return outputs > 2 ? 1 : outputs == 2 ? 2 : PXF_WINDOW_SUMS;
}

/* Each output's column and first sample, and the last output's again up to `count`. */
static void list_outputs(int32_t *starts, int32_t *columns, const pxf_tables *tables,
                         const pxf_axis_taps *taps, int32_t count)
{
    const pxf_table_key *key = &tables->key;
    int32_t i = 0;
    for (int32_t x = key->left; x < key->right; x++) {
        for (int32_t c = 0; c < key->lanes; c++, i++) {
            starts[i] = (taps->firsts[x] - tables->left) * key->lanes + c;
            columns[i] = x;
        }
    }
    for (; i < count; i++) {
        starts[i] = starts[i - 1];
        columns[i] = columns[i - 1];
    }
}

/* The outputs that share an offset. */
static int32_t outputs_per_offset(const pxf_sweep *sweep)
{
    return sweep->wide ? 4 * sweep->outputs : sweep->outputs >> sweep->halved;
}

static bool windows_fit(const pxf_across_table *across, const int32_t *starts, int32_t samples,
                        int32_t lanes)
{
    const pxf_sweep *sweep = &across->sweep;
    int32_t step_taps = sharers(sweep->outputs) * pxf_term_taps(across->kind);
    int32_t room =
        pxf_sweep_span(sweep) / pxf_sum_sample_size(across->kind) - (step_taps - 1) * lanes;
    for (int32_t i = 0, count = outputs_per_offset(sweep); i < samples; i += count) {
        int32_t least = pxf_least_of(starts + i, count);
        for (int32_t j = 0; j < count; j++)
            if (starts[i + j] - least >= room)
                return false;
    }
    return true;
}

/* One sum's bytes of a shuffle, for taps at `at` and `next`. */
static uint32_t shuffle_of(pxf_sum_kind kind, uint32_t at, uint32_t next)
{
    if (kind == PXF_SUM_FLOATS)
        return at * 0x01010101U + 0x03020100U;
    if (kind == PXF_SUM_WORDS)
        return (at | next << 16) * 0x0101U + 0x01000100U;
    return kind == PXF_SUM_SPLIT ? at | next << 8 : at | next << 16 | 0x80008000U;
}

typedef struct sweep_maker {
    const int32_t *starts, *columns; /* of each output */
    const pxf_term *terms;           /* [column][stride] */
    int32_t stride, lanes, row_size;
    int32_t *offsets;
    uint8_t *shuffles;
    pxf_term *out;
} sweep_maker;

static void place_windows(const sweep_maker *maker, const pxf_across_table *across, int32_t windows)
{
    const pxf_sweep *sweep = &across->sweep;
    int32_t count = outputs_per_offset(sweep);
    int32_t copies = sweep->wide ? 4 : 1;
    const int32_t *starts = maker->starts;
    for (int32_t k = 0; k < windows << sweep->halved; k += copies, starts += count) {
        int32_t offset = pxf_least_of(starts, count) * pxf_sum_sample_size(across->kind);
        /* A window that does not slide can start early enough to stay inside the row. */
        if (sweep->steps == 1)
            offset = pxf_max(pxf_min(offset, maker->row_size - pxf_sweep_span(sweep)), 0);
        for (int32_t j = 0; j < copies; j++)
            maker->offsets[k + j] = offset;
    }
}

/* `width` is the bytes that a sum has of a shuffle, and of the terms. */
PXF_INLINE void make_window(const sweep_maker *maker, const pxf_across_table *across,
                            int32_t window, int width)
{
    const pxf_sweep *sweep = &across->sweep;
    int32_t size = pxf_sum_sample_size(across->kind);
    int32_t parts = pxf_term_parts(across->kind);
    int32_t shared = sharers(sweep->outputs);
    int32_t tap_size = maker->lanes * size;
    int32_t span = pxf_sweep_span(sweep);
    const int32_t *offsets = maker->offsets + (window << sweep->halved);
    size_t group = (size_t)window / PXF_GROUP * sweep->steps * parts;
    uint8_t *out = (uint8_t *)maker->out + (group * PXF_GROUP + window % PXF_GROUP) * PXF_WINDOW;
    for (int32_t s = 0; s < PXF_WINDOW / width; s++) {
        int32_t share = shared > 1 ? s >> (sweep->outputs - 1) : 0;
        int32_t output = window * sweep->outputs +
                         (shared > 1 ? s & (sweep->outputs - 1) : pxf_min(s, sweep->outputs - 1));
        int second = sweep->halved && 2 * s >= sweep->outputs;
        int32_t at = maker->starts[output] * size - offsets[second] +
                     share * pxf_term_taps(across->kind) * tap_size;
        /* What falls beyond such a window has no weight. */
        int32_t base = second * span % PXF_WINDOW;
        uint32_t shuffle = shuffle_of(across->kind, base + pxf_min(at, span - size),
                                      base + pxf_min(at + tap_size, span - size));
        memcpy(maker->shuffles + (size_t)window * PXF_WINDOW + s * width, &shuffle, width);

        const pxf_term *terms =
            maker->terms + (size_t)maker->columns[output] * maker->stride + share * parts;
        for (size_t i = 0; i < (size_t)sweep->steps * parts; i++)
            memcpy(out + i * PXF_GROUP * PXF_WINDOW + s * width,
                   &terms[parts == 1 ? i * shared : i / 2 * shared * 2 + i % 2], width);
    }
}

static bool try_windows(pxf_tables *tables, const int32_t *starts, int32_t outputs, bool halved)
{
    const pxf_table_key *key = &tables->key;
    pxf_sweep *sweep = &tables->across.sweep;
    int32_t samples = (key->right - key->left) * key->lanes;
    *sweep = (pxf_sweep){.outputs = outputs, .halved = halved, .wide = key->sweeps_wide && !halved};
    if (sweep->wide && windows_fit(&tables->across, starts, samples, key->lanes))
        return true;
    sweep->wide = false;
    return windows_fit(&tables->across, starts, samples, key->lanes);
}

/* Settles how many outputs a window makes, and gives up a split sum if that is too few. */
static void fit_windows(pxf_tables *tables, const int32_t *starts)
{
    if (tables->across.kind == PXF_SUM_SPLIT) {
        for (int halved = 0; halved < 2; halved++)
            if (try_windows(tables, starts, 8, halved) || try_windows(tables, starts, 6, halved))
                return;
        tables->across.kind = PXF_SUM_BYTES;
    }
    /* One whole pixel always fits. */
    int32_t outputs = PXF_WINDOW_SUMS;
    while (!try_windows(tables, starts, outputs, false) && outputs > tables->key.lanes)
        outputs = pxf_max(outputs / 2, tables->key.lanes);
}

static void find_reach(pxf_across_table *across, int32_t windows, size_t row_size)
{
    const pxf_sweep *sweep = &across->sweep;
    size_t slide = (size_t)(sweep->steps - 1) * sweep->advance + pxf_sweep_span(sweep);
    int32_t inner = 0;
    while (inner < windows << sweep->halved && sweep->offsets[inner] + slide <= row_size)
        inner++;
    across->inner_windows = (inner >> sweep->halved) / PXF_SWEEP_UNIT * PXF_SWEEP_UNIT;
    across->tail = across->reach = row_size;
    for (int32_t k = across->inner_windows << sweep->halved; k < windows << sweep->halved; k++) {
        size_t offset = sweep->offsets[k];
        across->tail = offset < across->tail ? offset : across->tail;
        across->reach = offset + slide > across->reach ? offset + slide : across->reach;
    }
}

bool pxf_make_across_table(pxf_tables *tables, const pxf_axis_taps *taps, pxf_slab *slab,
                           pxf_slab *temporary)
{
    const pxf_table_key *key = &tables->key;
    pxf_across_table *across = &tables->across;
    pxf_sweep *sweep = &across->sweep;
    across->kind = pxf_taps_sum_kind(taps, tables->arithmetic, !tables->down_first);
    across->bits = pxf_taps_bits(taps, tables->arithmetic, across->kind);
    int32_t samples = (key->right - key->left) * key->lanes;
    int32_t padded = samples + PXF_SWEEP_UNIT * pxf_window_sums(across->kind);
    int32_t *starts = pxf_slab_take(temporary, padded * sizeof *starts);
    int32_t *columns = pxf_slab_take(temporary, padded * sizeof *columns);
    if (temporary->exhausted)
        return false;
    list_outputs(starts, columns, tables, taps, padded);
    fit_windows(tables, starts);

    pxf_sum_kind kind = across->kind;
    int32_t pixel_size = key->lanes * pxf_sum_sample_size(kind);
    int32_t step_taps = sharers(sweep->outputs) * pxf_term_taps(kind);
    size_t windows = pxf_ceil_div(samples, sweep->outputs * PXF_SWEEP_UNIT) * PXF_SWEEP_UNIT;
    sweep->steps = pxf_ceil_div(taps->max_count, step_taps);
    sweep->advance = step_taps * pixel_size;
    sweep_maker maker = {starts, columns, .lanes = key->lanes,
                         .row_size = (tables->right - tables->left) * pixel_size};
    maker.stride = sweep->steps * sharers(sweep->outputs) * pxf_term_parts(kind);
    maker.terms = pxf_taps_terms(taps, kind, across->bits, maker.stride, temporary);
    sweep->offsets = maker.offsets =
        pxf_slab_take(slab, (windows << sweep->halved) * sizeof(int32_t));
    sweep->shuffles = maker.shuffles = pxf_slab_take(slab, windows * PXF_WINDOW);
    sweep->terms = maker.out =
        pxf_slab_take(slab, windows * PXF_WINDOW * sweep->steps * pxf_term_parts(kind));
    if (slab->exhausted || !maker.terms)
        return false;
    place_windows(&maker, across, (int32_t)windows);
    for (int32_t window = 0; window < (int32_t)windows; window++) {
        if (kind == PXF_SUM_SPLIT)
            make_window(&maker, across, window, 2);
        else
            make_window(&maker, across, window, 4);
    }
    find_reach(across, (int32_t)windows, maker.row_size);
    return true;
}
