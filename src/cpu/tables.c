#include "cpu/tables.h"

#include "plan/shared/resample.h"

enum {
    MAX_SPLIT_TAPS = 4
};

/* One axis's weights, with no zeros at either end of an output's taps. */
typedef struct axis_taps {
    int32_t size, stride, max_count;
    int32_t *firsts, *counts;
    double *weights; /* [output][stride] */
    double largest;
    bool pairs; /* OpenCV's have two weights even where both are for one sample */
} axis_taps;

int32_t pxf_weight_bits(double largest)
{
    int32_t bits = 16;
    while (bits > 0 && largest * (1 << bits) > INT16_MAX - 1)
        bits--;
    return bits;
}

static pxf_taps weigh_as_opencv(double *weights, const pxf_table_key *key, pxf_scale scale,
                                int axis, int32_t index)
{
    pxf_opencv_taps taps = pxf_opencv_taps_at(key->rule, scale, axis, index);
    weights[0] = taps.weight[0];
    weights[1] = taps.weight[1];
    return (pxf_taps){.first = taps.index[0], .count = 1 + taps.index[1] - taps.index[0]};
}

static pxf_taps weigh(double *weights, pxf_resample_rule rule, pxf_scale scale, int32_t index)
{
    pxf_taps taps = pxf_taps_at(rule, scale, index);
    double sum = 0;
    for (int32_t k = 0; k < taps.count; k++) {
        weights[k] = pxf_tap_weight(rule, scale, taps, k);
        sum += weights[k];
    }
    for (int32_t k = 0; k < taps.count && sum != 0; k++)
        weights[k] /= sum;

    /* What is left of a zero of the filter after rounding errors is no weight either. */
    const double nothing = 1e-12;
    int32_t skipped = 0;
    while (taps.count > 1 && fabs(weights[taps.count - 1]) < nothing)
        taps.count--;
    while (skipped < taps.count - 1 && fabs(weights[skipped]) < nothing)
        skipped++;
    taps.first += skipped;
    taps.count -= skipped;
    if (skipped)
        memmove(weights, weights + skipped, taps.count * sizeof *weights);
    return taps;
}

static bool find_taps(axis_taps *taps, const pxf_table_key *key, int axis, pxf_slab *slab)
{
    pxf_scale scale = pxf_scale_of(key->rule, key->in, key->out, axis);
    *taps = (axis_taps){.size = scale.out,
                        .stride = pxf_max(scale.max_taps, 2),
                        .pairs = key->arithmetic == PXF_ARITHMETIC_OPENCV};
    taps->firsts = pxf_slab_take(slab, scale.out * sizeof(int32_t));
    taps->counts = pxf_slab_take(slab, scale.out * sizeof(int32_t));
    taps->weights = pxf_slab_take(slab, (size_t)scale.out * taps->stride * sizeof(double));
    if (slab->exhausted)
        return false;
    for (int32_t i = 0; i < scale.out; i++) {
        double *weights = taps->weights + (size_t)i * taps->stride;
        pxf_taps found = taps->pairs ? weigh_as_opencv(weights, key, scale, axis, i)
                                     : weigh(weights, key->rule, scale, i);
        taps->firsts[i] = found.first;
        taps->counts[i] = found.count;
        taps->max_count = pxf_max(taps->max_count, found.count);
        for (int32_t k = 0; k < found.count; k++)
            taps->largest = fabs(weights[k]) > taps->largest ? fabs(weights[k]) : taps->largest;
    }
    return true;
}

/* Of four taps at most. The low parts add up to nothing, so that their sum fits a word. */
static void split_weights(pxf_term *terms, const int32_t *weights, int32_t count)
{
    const int32_t unit = 1 << PXF_SPLIT_SHIFT;
    int32_t lows[MAX_SPLIT_TAPS];
    int32_t excess = 0;
    for (int32_t k = 0; k < count; k++) {
        lows[k] = weights[k] & (unit - 1);
        excess += lows[k];
    }
    for (; excess > 0; excess -= unit) {
        int32_t largest = 0;
        for (int32_t k = 1; k < count; k++)
            largest = lows[k] > lows[largest] ? k : largest;
        lows[largest] -= unit;
    }
    for (int32_t k = 0; k < count; k++) {
        int8_t *low = &terms[k & ~1].small[k % 2];
        int8_t *high = &terms[k | 1].small[k % 2];
        low[0] = low[2] = (int8_t)lows[k];
        high[0] = high[2] = (int8_t)((weights[k] - lows[k]) / unit);
    }
}

/* One output's terms, in the order of a pxf_fir's. They are zero to begin with. */
static void make_terms(pxf_term *terms, const axis_taps *taps, int32_t index, pxf_sum_kind kind,
                       int32_t bits)
{
    const double *weights = taps->weights + (size_t)index * taps->stride;
    int32_t count = taps->pairs ? 2 : taps->counts[index];
    int32_t fixed[MAX_SPLIT_TAPS] = {0};
    double total = 0;
    int32_t fixed_total = 0;
    for (int32_t k = 0; k < count; k++) {
        if (kind == PXF_SUM_FLOATS) {
            terms[k].real = (float)weights[k];
        } else if (kind == PXF_SUM_PILLOW) {
            int32_t weight = pxf_pillow_weight(weights[k]);
            terms[k & ~1].pair[k % 2] = (int16_t)(weight & ((1 << PXF_PILLOW_SHIFT) - 1));
            terms[k | 1].pair[k % 2] = (int16_t)(weight >> PXF_PILLOW_SHIFT);
        } else if (kind == PXF_SUM_SPLIT) {
            fixed[k] = pxf_next_fixed_weight(weights[k], bits, &total, &fixed_total);
        } else {
            terms[k / 2].pair[k % 2] =
                (int16_t)pxf_next_fixed_weight(weights[k], bits, &total, &fixed_total);
        }
    }
    if (kind == PXF_SUM_SPLIT)
        split_weights(terms, fixed, count);
}

/* The terms of all outputs, `stride` apart. */
static pxf_term *make_all_terms(const axis_taps *taps, pxf_sum_kind kind, int32_t bits,
                                int32_t stride, pxf_slab *slab)
{
    size_t size = (size_t)taps->size * stride * sizeof(pxf_term);
    pxf_term *terms = pxf_slab_take(slab, size);
    if (!terms)
        return NULL;
    memset(terms, 0, size);
    for (int32_t i = 0; i < taps->size; i++)
        make_terms(terms + (size_t)i * stride, taps, i, kind, bits);
    return terms;
}

static pxf_sum_kind sum_kind(const axis_taps *taps, pxf_arithmetic arithmetic, bool comes_first)
{
    if (arithmetic == PXF_ARITHMETIC_FLOAT)
        return PXF_SUM_FLOATS;
    if (arithmetic == PXF_ARITHMETIC_PILLOW)
        return PXF_SUM_PILLOW;
    if (!comes_first)
        return PXF_SUM_WORDS;
    return arithmetic == PXF_ARITHMETIC_BYTES && taps->max_count <= MAX_SPLIT_TAPS &&
                   taps->largest < 1.25
               ? PXF_SUM_SPLIT
               : PXF_SUM_BYTES;
}

static int32_t bits_of(const axis_taps *taps, pxf_arithmetic arithmetic, pxf_sum_kind kind)
{
    if (kind == PXF_SUM_PILLOW)
        return PXF_PILLOW_BITS;
    if (kind == PXF_SUM_SPLIT)
        return PXF_FRACTION_BITS + PXF_SPLIT_SHIFT;
    return arithmetic == PXF_ARITHMETIC_BYTES ? pxf_weight_bits(taps->largest) : 0;
}

static bool make_down_table(pxf_tables *tables, const axis_taps *taps, pxf_slab *slab)
{
    pxf_down_table *down = &tables->down;
    down->kind = sum_kind(taps, tables->arithmetic, tables->down_first);
    down->bits = bits_of(taps, tables->arithmetic, down->kind);
    down->max_count = taps->max_count;
    down->stride =
        pxf_ceil_div(taps->max_count, pxf_term_taps(down->kind)) * pxf_term_parts(down->kind);
    down->terms = make_all_terms(taps, down->kind, down->bits, down->stride, slab);
    down->firsts = pxf_slab_take(slab, taps->size * sizeof(int32_t));
    down->counts = pxf_slab_take(slab, taps->size * sizeof(int32_t));
    if (slab->exhausted)
        return false;
    memcpy(down->firsts, taps->firsts, taps->size * sizeof(int32_t));
    memcpy(down->counts, taps->counts, taps->size * sizeof(int32_t));
    return true;
}

/* Sweeps. Output i of a row is lane i % lanes of column left + i / lanes. */

/* How many of a window's sums share one output's taps. */
static int32_t sharers(int32_t outputs)
{
    return outputs > 2 ? 1 : PXF_WINDOW_SUMS / outputs;
}

/* Each output's column and first sample, and the last output's again up to `count`. */
static void list_outputs(int32_t *starts, int32_t *columns, const pxf_tables *tables,
                         const axis_taps *taps, int32_t count)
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

static int32_t least_of(const int32_t *values, int32_t count)
{
    int32_t least = values[0];
    for (int32_t i = 1; i < count; i++)
        least = pxf_min(least, values[i]);
    return least;
}

static bool windows_fit(const int32_t *starts, int32_t samples, int32_t outputs, int32_t lanes,
                        pxf_sum_kind kind)
{
    int32_t step_taps = sharers(outputs) * pxf_term_taps(kind);
    int32_t room = PXF_WINDOW / pxf_sum_sample_size(kind) - (step_taps - 1) * lanes;
    for (int32_t i = 0; i < samples; i += outputs) {
        int32_t least = least_of(starts + i, outputs);
        for (int32_t j = 0; j < outputs; j++)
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

/* `width` is the bytes that a sum has of a shuffle, and of the terms. */
PXF_INLINE void make_window(const sweep_maker *maker, const pxf_across_table *across,
                            int32_t window, int width)
{
    const pxf_sweep *sweep = &across->sweep;
    int32_t size = pxf_sum_sample_size(across->kind);
    int32_t parts = pxf_term_parts(across->kind);
    int32_t shared = sharers(sweep->outputs);
    int32_t tap_size = maker->lanes * size;
    int32_t offset = least_of(maker->starts + window * sweep->outputs, sweep->outputs) * size;
    /* A window that does not slide can start early enough to stay inside the row. */
    if (sweep->steps == 1)
        offset = pxf_max(pxf_min(offset, maker->row_size - PXF_WINDOW), 0);
    maker->offsets[window] = offset;

    size_t group = (size_t)window / PXF_GROUP * sweep->steps * parts;
    uint8_t *out = (uint8_t *)maker->out + (group * PXF_GROUP + window % PXF_GROUP) * PXF_WINDOW;
    for (int32_t s = 0; s < PXF_WINDOW / width; s++) {
        int32_t share = shared > 1 ? s >> (sweep->outputs - 1) : 0;
        int32_t output = window * sweep->outputs +
                         (shared > 1 ? s & (sweep->outputs - 1) : pxf_min(s, sweep->outputs - 1));
        int32_t at =
            maker->starts[output] * size - offset + share * pxf_term_taps(across->kind) * tap_size;
        /* What falls beyond such a window has no weight. */
        uint32_t shuffle = shuffle_of(across->kind, pxf_min(at, PXF_WINDOW - size),
                                      pxf_min(at + tap_size, PXF_WINDOW - size));
        memcpy(maker->shuffles + (size_t)window * PXF_WINDOW + s * width, &shuffle, width);

        const pxf_term *terms =
            maker->terms + (size_t)maker->columns[output] * maker->stride + share * parts;
        for (size_t i = 0; i < (size_t)sweep->steps * parts; i++)
            memcpy(out + i * PXF_GROUP * PXF_WINDOW + s * width,
                   &terms[parts == 1 ? i * shared : i / 2 * shared * 2 + i % 2], width);
    }
}

/* Settles how many outputs a window makes, and gives up a split sum if that is too few. */
static void fit_windows(pxf_across_table *across, const int32_t *starts, int32_t samples,
                        int32_t lanes)
{
    int32_t *outputs = &across->sweep.outputs;
    for (*outputs = 8; across->kind == PXF_SUM_SPLIT && *outputs >= 6; *outputs -= 2)
        if (windows_fit(starts, samples, *outputs, lanes, PXF_SUM_SPLIT))
            return;
    if (across->kind == PXF_SUM_SPLIT)
        across->kind = PXF_SUM_BYTES;
    /* One whole pixel always fits. */
    *outputs = PXF_WINDOW_SUMS;
    while (*outputs > lanes && !windows_fit(starts, samples, *outputs, lanes, across->kind))
        *outputs = pxf_max(*outputs / 2, lanes);
}

/* Where four windows can start as one; negative if they lie too far apart. */
static int32_t wide_offset(const sweep_maker *maker, const pxf_sweep *sweep, int32_t window)
{
    int32_t offset = least_of(maker->offsets + window, 4);
    for (int k = 0; k < 4; k++)
        if (maker->offsets[window + k] - offset > PXF_WIDE_WINDOW - PXF_WINDOW)
            return -1;
    return sweep->steps == 1 ? pxf_min(offset, maker->row_size - PXF_WIDE_WINDOW) : offset;
}

static bool widen_windows(const sweep_maker *maker, const pxf_sweep *sweep, int32_t windows)
{
    for (int32_t window = 0; window < windows; window += 4)
        if (wide_offset(maker, sweep, window) < 0)
            return false;
    for (int32_t first = 0; first < windows; first += 4) {
        int32_t offset = wide_offset(maker, sweep, first);
        for (size_t window = first; window < (size_t)first + 4; window++) {
            uint8_t further = (uint8_t)(maker->offsets[window] - offset);
            uint8_t *shuffle = maker->shuffles + window * PXF_WINDOW;
            for (int i = 0; i < PXF_WINDOW; i++)
                shuffle[i] += further;
            maker->offsets[window] = offset;
        }
    }
    return true;
}

static void find_reach(pxf_across_table *across, int32_t windows, size_t row_size)
{
    const pxf_sweep *sweep = &across->sweep;
    size_t slide =
        (size_t)(sweep->steps - 1) * sweep->advance + (sweep->wide ? PXF_WIDE_WINDOW : PXF_WINDOW);
    int32_t inner = 0;
    while (inner < windows && sweep->offsets[inner] + slide <= row_size)
        inner++;
    across->inner_windows = inner - inner % PXF_SWEEP_UNIT;
    across->tail = across->reach = row_size;
    for (int32_t window = across->inner_windows; window < windows; window++) {
        size_t offset = sweep->offsets[window];
        across->tail = offset < across->tail ? offset : across->tail;
        across->reach = offset + slide > across->reach ? offset + slide : across->reach;
    }
}

static bool make_across_table(pxf_tables *tables, const axis_taps *taps, pxf_slab *slab,
                              pxf_slab *temporary)
{
    const pxf_table_key *key = &tables->key;
    pxf_across_table *across = &tables->across;
    pxf_sweep *sweep = &across->sweep;
    across->kind = sum_kind(taps, tables->arithmetic, !tables->down_first);
    across->bits = bits_of(taps, tables->arithmetic, across->kind);
    int32_t samples = (key->right - key->left) * key->lanes;
    int32_t padded = samples + PXF_SWEEP_UNIT * pxf_window_sums(across->kind);
    int32_t *starts = pxf_slab_take(temporary, padded * sizeof *starts);
    int32_t *columns = pxf_slab_take(temporary, padded * sizeof *columns);
    if (temporary->exhausted)
        return false;
    list_outputs(starts, columns, tables, taps, padded);
    fit_windows(across, starts, samples, key->lanes);

    pxf_sum_kind kind = across->kind;
    int32_t pixel_size = key->lanes * pxf_sum_sample_size(kind);
    int32_t step_taps = sharers(sweep->outputs) * pxf_term_taps(kind);
    size_t windows = pxf_ceil_div(samples, sweep->outputs * PXF_SWEEP_UNIT) * PXF_SWEEP_UNIT;
    sweep->steps = pxf_ceil_div(taps->max_count, step_taps);
    sweep->advance = step_taps * pixel_size;
    sweep_maker maker = {starts, columns, .lanes = key->lanes,
                         .row_size = (tables->right - tables->left) * pixel_size};
    maker.stride = sweep->steps * sharers(sweep->outputs) * pxf_term_parts(kind);
    maker.terms = make_all_terms(taps, kind, across->bits, maker.stride, temporary);
    sweep->offsets = maker.offsets = pxf_slab_take(slab, windows * sizeof(int32_t));
    sweep->shuffles = maker.shuffles = pxf_slab_take(slab, windows * PXF_WINDOW);
    sweep->terms = maker.out =
        pxf_slab_take(slab, windows * PXF_WINDOW * sweep->steps * pxf_term_parts(kind));
    if (slab->exhausted || !maker.terms)
        return false;
    for (int32_t window = 0; window < (int32_t)windows; window++) {
        if (kind == PXF_SUM_SPLIT)
            make_window(&maker, across, window, 2);
        else
            make_window(&maker, across, window, 4);
    }
    sweep->wide = key->sweeps_wide && widen_windows(&maker, sweep, (int32_t)windows);
    find_reach(across, (int32_t)windows, maker.row_size);
    return true;
}

/* Rough cycles for 32 samples of one direction. */
static double cost_of(const axis_taps *taps, int axis, pxf_arithmetic arithmetic, bool comes_first,
                      double ratio)
{
    pxf_sum_kind kind = sum_kind(taps, arithmetic, comes_first);
    int32_t terms = pxf_ceil_div(taps->max_count, pxf_term_taps(kind));
    if (axis == PXF_Y)
        return kind == PXF_SUM_SPLIT ? 1.5 + 2.5 * terms
                                     : 4 + (kind == PXF_SUM_BYTES ? 3.5 : 3) * terms;
    if (kind == PXF_SUM_SPLIT && ratio <= 3)
        return 1 + (ratio <= 1 ? 5.0 : 7.0) * terms;
    return 6 + (kind == PXF_SUM_BYTES && ratio <= 3 ? 8.0 : 10.0) * terms;
}

/*
 * The order shows in the last bits, so it depends on the sizes and the filter alone: not on the
 * channels, the layout or the columns that are wanted.
 */
static bool is_quicker_down_first(const pxf_tables *tables, const axis_taps taps[2])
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
static bool pick_columns(pxf_tables *tables, axis_taps *taps, pxf_slab *slab)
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

static bool make_filter_tables(pxf_tables *tables, pxf_slab *slab, pxf_slab *temporary)
{
    const pxf_table_key *key = &tables->key;
    axis_taps taps[2];
    if (!find_taps(&taps[PXF_X], key, PXF_X, temporary) ||
        !find_taps(&taps[PXF_Y], key, PXF_Y, temporary))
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
    return make_down_table(tables, &taps[PXF_Y], slab) &&
           make_across_table(tables, &taps[PXF_X], slab, temporary);
}

/* The nearest filter. */

static int32_t *find_nearest(const pxf_table_key *key, int axis, int32_t first, int32_t end,
                             pxf_slab *slab)
{
    pxf_scale scale = pxf_scale_of(key->rule, key->in, key->out, axis);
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
    int32_t windows = (size - PXF_WINDOW) / bytes + 1;
    for (int32_t window = 0; window < windows; window++) {
        int32_t from[PXF_WINDOW];
        for (int32_t i = 0; i < PXF_WINDOW; i++) {
            int32_t at = window * bytes + pxf_min(i, bytes - 1);
            from[i] =
                (tables->columns[at / pixel_size] - tables->left) * pixel_size + at % pixel_size;
        }
        offsets[window] = pxf_min(least_of(from, PXF_WINDOW), last_offset);
        for (int32_t i = 0; i < PXF_WINDOW; i++) {
            if (from[i] - offsets[window] >= PXF_WINDOW)
                return false;
            shuffles[(size_t)window * PXF_WINDOW + i] = (uint8_t)(from[i] - offsets[window]);
        }
    }
    tables->pick = (pxf_pick){offsets, shuffles, bytes, windows};
    tables->picked_pixels = windows * bytes / pixel_size;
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

const pxf_tables *pxf_tables_for(pxf_table_cache *cache, const pxf_table_key *key,
                                 pxf_slab *temporary)
{
    for (int i = 0; i < PXF_CACHED_TABLES; i++)
        if (memcmp(&cache->tables[i].key, key, sizeof *key) == 0)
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
