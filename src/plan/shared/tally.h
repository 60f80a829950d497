/*
 * Into a measure's tallies, and from there to its results. The includer defines pxf_tally_add and
 * pxf_tally_raise, which are atomic where they must be.
 */
#ifndef PXF_PLAN_SHARED_TALLY_H
#define PXF_PLAN_SHARED_TALLY_H

#include "plan/shared/measure.h"

typedef union pxf_double_bits {
    double value;
    uint64_t bits;
} pxf_double_bits;

PXF_INLINE void pxf_add_float_sum(uint64_t *sum, double part)
{
    pxf_double_bits number = {part};
    int32_t exponent = (int32_t)(number.bits >> 52 & 0x7FF);
    if (exponent == 0x7FF) {
        pxf_tally_add(&sum[PXF_PLUS_INFINITIES], !(part < 0));
        pxf_tally_add(&sum[PXF_MINUS_INFINITIES], !(part > 0));
    } else if (part != 0) {
        uint64_t mantissa = (number.bits << 12 >> 12) | (uint64_t)1 << 52;
        int32_t place = exponent - 1075 - PXF_LOWEST_DIGIT;
        int32_t shift = place % PXF_DIGIT_BITS;
        uint64_t above = mantissa >> (PXF_DIGIT_BITS - shift);
        uint64_t digits[3] = {(uint32_t)(mantissa << shift), (uint32_t)above, above >> 32};
        for (int k = 0; k < 3; k++)
            pxf_tally_add(&sum[place / PXF_DIGIT_BITS + k], part < 0 ? 0 - digits[k] : digits[k]);
    }
}

/* What some pixels gave for the first or the second quantity of a range or of sums. */
PXF_INLINE void pxf_tally_part(pxf_measure_rule rule, uint64_t *tally, int quantity, double part)
{
    if (pxf_tally_for(rule.kind) == PXF_TALLY_RANGE)
        pxf_tally_raise(&tally[quantity], (uint64_t)part);
    else if (pxf_is_integer(rule.dtype))
        pxf_tally_add(&tally[quantity], (uint64_t)(int64_t)part);
    else
        pxf_add_float_sum(&tally[(int64_t)quantity * PXF_FLOAT_SUM_WORDS], part);
}

/* The finished tallies that make one result: a channel's, or those of all channels. */
typedef struct pxf_tallies {
    const volatile uint64_t *first;
    int32_t count, words;
    double pixels;
} pxf_tallies;

PXF_INLINE const volatile uint64_t *pxf_tally_at(pxf_tallies t, int32_t index)
{
    return t.first + (int64_t)index * t.words;
}

PXF_INLINE double pxf_read_sum(int dtype, const volatile uint64_t *sum)
{
    if (pxf_is_integer(dtype))
        return (double)(int64_t)*sum;
    double total = 0;
    for (int k = PXF_DIGITS - 1; k >= 0; k--)
        total = total * 0x1p32 + (double)(int64_t)sum[k];
    double infinity = pxf_bits_to_float(0x7F800000U);
    return total * 0x1p-352 + (sum[PXF_PLUS_INFINITIES] ? infinity : 0) -
           (sum[PXF_MINUS_INFINITIES] ? infinity : 0);
}

PXF_INLINE double pxf_total_of(int dtype, pxf_tallies t)
{
    double total = 0;
    for (int32_t i = 0; i < t.count; i++)
        total += pxf_read_sum(dtype, pxf_tally_at(t, i));
    return total;
}

PXF_INLINE double pxf_mean_of(int dtype, pxf_tallies t)
{
    return pxf_total_of(dtype, t) / (t.pixels * t.count);
}

PXF_INLINE double pxf_channel_variance(int dtype, const volatile uint64_t *tally, double pixels,
                                       double mean)
{
    if (!pxf_is_integer(dtype)) {
        /* Less than this is the rounding of the partial sums, as in a constant image. */
        double mean_square = pxf_read_sum(dtype, tally + PXF_FLOAT_SUM_WORDS) / pixels;
        double variance = mean_square - mean * mean;
        return variance <= 0x1p-44 * mean_square ? 0 : variance;
    }
    /* About a whole number near the mean, the sum of squares is exact and nothing cancels. */
    int64_t pivot = (int64_t)floor(mean + 0.5);
    uint64_t excess = tally[0] - (uint64_t)pivot * (uint64_t)pixels;
    uint64_t squares = tally[1] - (uint64_t)pivot * (tally[0] + excess);
    double offset = (double)(int64_t)excess / pixels;
    return (double)squares / pixels - offset * offset;
}

PXF_INLINE double pxf_deviation_of(int dtype, pxf_tallies t, double mean)
{
    double variances = 0;
    for (int32_t i = 0; i < t.count; i++) {
        double own = pxf_read_sum(dtype, pxf_tally_at(t, i)) / t.pixels;
        variances += pxf_channel_variance(dtype, pxf_tally_at(t, i), t.pixels, own) +
                     (own - mean) * (own - mean);
    }
    return sqrt(variances / t.count);
}

/* Both ends are NaN if any sample is. */
PXF_INLINE void pxf_range_of(pxf_tallies t, float range[2])
{
    uint32_t keys[2] = {0, 0};
    for (int32_t i = 0; i < t.count; i++) {
        for (int end = 0; end < 2; end++) {
            uint32_t key = (uint32_t)pxf_tally_at(t, i)[end];
            keys[end] = key > keys[end] ? key : keys[end];
        }
    }
    range[0] = pxf_float_of_key(~keys[0]);
    range[1] = pxf_float_of_key(keys[1]);
    if (!(range[0] <= range[1]))
        range[0] = range[1] = pxf_bits_to_float(0x7FC00000U);
}

/* Of a measure that ends a chain. `bin` is 0 but in a histogram. */
PXF_INLINE double pxf_result_of(pxf_measure_rule rule, pxf_tallies t, int32_t bin)
{
    float range[2];
    uint64_t count = 0;
    switch (rule.kind) {
    case PXF_MEASURE_SUM:
        return pxf_total_of(rule.dtype, t);
    case PXF_MEASURE_MEAN:
        return pxf_mean_of(rule.dtype, t);
    case PXF_MEASURE_STD:
        return pxf_deviation_of(rule.dtype, t, pxf_mean_of(rule.dtype, t));
    case PXF_MEASURE_HISTOGRAM:
        for (int32_t i = 0; i < t.count; i++)
            count += pxf_tally_at(t, i)[bin];
        return (double)count;
    default:
        pxf_range_of(t, range);
        return rule.kind == PXF_MEASURE_MIN ? range[0] : range[1];
    }
}

/* Integers saturate and round as samples do. `to` need not be aligned. */
PXF_INLINE void pxf_store_result(int dtype, char *to, double value)
{
    pxf_double_bits number = {value};
    double most = dtype == PXF_I32 ? 0x1p31 : 0x1p63;
    if (dtype <= PXF_F32)
        number.bits = pxf_encode(dtype, (float)value);
    else if (dtype != PXF_F64)
        number.bits = rint(value) >= most
                          ? (uint64_t)most - 1
                          : (uint64_t)(int64_t)(value > -most ? rint(value) : -most);
    for (int k = 0; k < PXF_SAMPLE_SIZE(dtype); k++)
        to[k] = (char)(number.bits >> 8 * k);
}

/* `to` is a channel's gain, among `results` of them. Only a contrast has a `factor`. */
PXF_INLINE void pxf_store_coefficients(const pxf_measure *m, pxf_tallies t, double factor,
                                       float *to)
{
    int64_t results = m->rule.together ? 1 : m->channels;
    double gain = factor;
    double origin;
    if (m->rule.kind == PXF_MEASURE_STRETCH) {
        float range[2];
        pxf_range_of(t, range);
        origin = range[0] == range[1] ? 0 : range[0];
        gain = range[0] == range[1] ? 1 : m->white / (range[1] - origin);
    } else {
        origin = pxf_mean_of(m->rule.dtype, t);
    }
    if (m->rule.kind == PXF_MEASURE_STANDARDIZE) {
        double deviation = pxf_deviation_of(m->rule.dtype, t, origin);
        gain = deviation == 0 ? 1 : 1 / deviation;
    }
    double kept = m->rule.kind == PXF_MEASURE_CONTRAST ? origin : 0;
    to[PXF_GAIN * results] = (float)gain;
    to[PXF_OFFSET * results] = (float)(kept - origin * (float)gain);
    to[PXF_SHIFT * results] = (float)-origin;
}

/*
 * Equalising leaves out one end of the histogram: Pillow the highest level present, and OpenCV the
 * lowest. Given counts in the order of their levels, this ends with that level's.
 */
PXF_INLINE uint32_t pxf_end_count(pxf_measure_rule rule, uint32_t so_far, uint32_t count)
{
    return count && !(rule.as_opencv && so_far) ? count : so_far;
}

/* An entry of the table that equalises a channel. `below` counts all samples under this level. */
PXF_INLINE float pxf_equalized_level(pxf_measure_rule rule, int32_t level, uint32_t below,
                                     uint32_t count, uint32_t pixels, uint32_t end_count)
{
    uint32_t rest = pixels - end_count;
    uint32_t step = rule.as_opencv ? rest : rest / (PXF_LEVELS - 1);
    if (step == 0)
        return (float)level;
    if (rule.as_opencv)
        return below ? rintf((float)(below + count - end_count) * (float)(255.0 / (float)rest)) : 0;
    uint32_t equalized = below / step + (below % step + step / 2 >= step);
    return equalized < PXF_LEVELS ? (float)equalized : PXF_LEVELS - 1;
}

#endif
