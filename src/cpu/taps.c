#include "cpu/taps.h"

#include "plan/shared/resample.h"

enum {
    MAX_SPLIT_TAPS = 4
};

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

bool pxf_taps_find(pxf_axis_taps *taps, const pxf_table_key *key, int axis, pxf_slab *slab)
{
    pxf_scale scale = pxf_scale_of(key->rule, key->in, key->out, axis, &key->box.along[axis]);
    *taps = (pxf_axis_taps){.size = scale.out,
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
static void make_terms(pxf_term *terms, const pxf_axis_taps *taps, int32_t index, pxf_sum_kind kind,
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

pxf_term *pxf_taps_terms(const pxf_axis_taps *taps, pxf_sum_kind kind, int32_t bits, int32_t stride,
                         pxf_slab *slab)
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

pxf_sum_kind pxf_taps_sum_kind(const pxf_axis_taps *taps, pxf_arithmetic arithmetic,
                               bool comes_first)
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

int32_t pxf_taps_bits(const pxf_axis_taps *taps, pxf_arithmetic arithmetic, pxf_sum_kind kind)
{
    if (kind == PXF_SUM_PILLOW)
        return PXF_PILLOW_BITS;
    if (kind == PXF_SUM_SPLIT)
        return PXF_FRACTION_BITS + PXF_SPLIT_SHIFT;
    return arithmetic == PXF_ARITHMETIC_BYTES ? pxf_weight_bits(taps->largest) : 0;
}
