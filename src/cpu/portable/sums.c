/* The weighted sums in plain C: the definition that the vector code must match bit for bit. */
#include "cpu/portable/samples.h"

#include "plan/shared/resample.h"

PXF_INLINE int32_t get_word(const uint8_t *words, size_t index)
{
    int16_t word;
    memcpy(&word, words + 2 * index, sizeof word);
    return word;
}

PXF_INLINE void finish_float(void *out, size_t index, float sum, const pxf_finish *finish)
{
    if (finish->kind == PXF_SCALE_TO_FLOAT)
        put(PXF_F32, out, index, sum * finish->scale);
    else
        put(PXF_U8, out, index, sum * finish->scale);
}

PXF_INLINE void finish_integer(void *out, size_t index, int32_t sum, const pxf_finish *finish)
{
    if (finish->kind <= PXF_SCALE_TO_BYTE) {
        finish_float(out, index, (float)sum, finish);
        return;
    }
    int32_t shifted = (sum + finish->bias) >> finish->shift;
    int16_t word = (int16_t)pxf_clamp(shifted, INT16_MIN, INT16_MAX);
    if (finish->kind == PXF_SHIFT_TO_WORD)
        memcpy((char *)out + index * sizeof word, &word, sizeof word);
    else
        ((uint8_t *)out)[index] = (uint8_t)pxf_clamp(shifted, 0, UINT8_MAX);
}

/* A term's weight number `which`. The second part, if any, is `apart` terms on. */
PXF_INLINE int32_t weight_of(pxf_sum_kind kind, const pxf_term *term, int which, int apart)
{
    switch (kind) {
    case PXF_SUM_PILLOW:
        return term->pair[which] + term[apart].pair[which] * (1 << PXF_PILLOW_SHIFT);
    case PXF_SUM_SPLIT:
        return term->small[which] + term[apart].small[which] * (1 << PXF_SPLIT_SHIFT);
    case PXF_SUM_SMALL:
        return term->small[which];
    default:
        return term->pair[which];
    }
}

PXF_INLINE void fir_integers(pxf_sum_kind kind, void *out, const pxf_fir *fir, size_t count)
{
    /* Tap by tap over a short run, which a compiler can vectorise. */
    enum {
        RUN = 128
    };
    for (size_t start = 0; start < count; start += RUN) {
        size_t run = count - start < RUN ? count - start : RUN;
        int32_t sums[RUN] = {0};
        for (int32_t k = 0; k < fir->taps; k++) {
            int32_t weight = weight_of(kind, fir->terms + k / 2 * pxf_term_parts(kind), k % 2, 1);
            const uint8_t *row = fir->rows[k] + start * pxf_sum_sample_size(kind);
            for (size_t i = 0; i < run; i++)
                sums[i] += weight * (kind == PXF_SUM_WORDS ? get_word(row, i) : row[i]);
        }
        for (size_t i = 0; i < run; i++)
            finish_integer(out, start + i, sums[i], &fir->finish);
    }
}

static void fir_floats(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float sum = 0;
        for (int32_t k = 0; k < fir->taps; k++)
            sum = fmaf(get(PXF_F32, fir->rows[k], i), fir->terms[k].real, sum);
        finish_float(out, i, sum, &fir->finish);
    }
}

static const pxf_term *window_terms(pxf_sum_kind kind, const pxf_sweep *sweep, size_t window)
{
    size_t group = window / PXF_GROUP * sweep->steps * pxf_term_parts(kind);
    return sweep->terms + (group * PXF_GROUP + window % PXF_GROUP) * PXF_WINDOW_SUMS;
}

PXF_INLINE void sweep_integers(pxf_sum_kind kind, void *out, const uint8_t *row,
                               const pxf_sweep *sweep, size_t count)
{
    int apart = PXF_GROUP * PXF_WINDOW_SUMS;
    int stride = sweep->outputs > 2 ? PXF_WINDOW_SUMS : sweep->outputs;
    for (size_t i = 0, window = 0; i < count; window++) {
        for (int output = 0; output < sweep->outputs && i < count; output++, i++) {
            const uint8_t *shuffle = sweep->shuffles + window * PXF_WINDOW;
            const pxf_term *terms = window_terms(kind, sweep, window);
            int32_t sum = 0;
            for (int32_t step = 0; step < sweep->steps; step++) {
                const uint8_t *from = row + sweep->offsets[window] + step * sweep->advance;
                for (int s = output; s < PXF_WINDOW_SUMS; s += stride) {
                    for (int which = 0; which < 2; which++) {
                        const uint8_t *sample = from + shuffle[4 * s + 2 * which];
                        sum += weight_of(kind, terms + s, which, apart) *
                               (kind == PXF_SUM_WORDS ? get_word(sample, 0) : *sample);
                    }
                }
                terms += apart * pxf_term_parts(kind);
            }
            finish_integer(out, i, sum, &sweep->finish);
        }
    }
}

static void sweep_split_sums(void *out, const uint8_t *row, const pxf_sweep *sweep, size_t count)
{
    int apart = PXF_GROUP * PXF_WINDOW_SUMS;
    for (size_t i = 0, window = 0; i < count; window++) {
        for (int s = 0; s < sweep->outputs && i < count; s++, i++) {
            const uint8_t *shuffle = sweep->shuffles + window * PXF_WINDOW + 2 * s;
            const pxf_term *term = window_terms(PXF_SUM_SPLIT, sweep, window) + s / 2;
            int second = sweep->halved && 2 * s >= sweep->outputs;
            int32_t offset = sweep->offsets[(window << sweep->halved) + second] -
                             second * pxf_sweep_span(sweep) % PXF_WINDOW;
            int32_t sum = 0;
            for (int32_t step = 0; step < sweep->steps; step++, term += 2 * apart)
                for (int which = 0; which < 2; which++)
                    sum += weight_of(PXF_SUM_SPLIT, term, s % 2 * 2 + which, apart) *
                           row[offset + step * sweep->advance + shuffle[which]];
            finish_integer(out, i, sum, &sweep->finish);
        }
    }
}

PXF_INLINE void sweep_twins(pxf_sum_kind kind, uint8_t *out, const uint8_t *row,
                            const pxf_sweep *sweep, size_t count)
{
    bool twins = pxf_may_sweep_twins(kind, sweep->finish.kind) && sweep->twin.out;
    for (int j = 0; j <= twins; j++) {
        if (kind == PXF_SUM_SPLIT)
            sweep_split_sums(out + j * sweep->twin.out, row + j * sweep->twin.row, sweep, count);
        else
            sweep_integers(kind, out + j * sweep->twin.out, row + j * sweep->twin.row, sweep,
                           count);
    }
}

/*
 * Tap k goes into partial sum k modulo 4, so the result is the same however many outputs share a
 * window. A tap of no weight is skipped: it may be a NaN that lies outside the filter.
 */
static void sweep_floats(void *out, const uint8_t *row, const pxf_sweep *sweep, size_t count)
{
    int stride = sweep->outputs > 2 ? PXF_WINDOW_SUMS : sweep->outputs;
    for (size_t i = 0, window = 0; i < count; window++) {
        for (int output = 0; output < sweep->outputs && i < count; output++, i++) {
            const uint8_t *shuffle = sweep->shuffles + window * PXF_WINDOW;
            const pxf_term *terms = window_terms(PXF_SUM_FLOATS, sweep, window);
            float parts[4] = {0};
            for (int32_t step = 0, k = 0; step < sweep->steps; step++) {
                const uint8_t *from = row + sweep->offsets[window] + step * sweep->advance;
                for (int s = output; s < PXF_WINDOW_SUMS; s += stride, k++) {
                    float sample = terms[s].real != 0 ? get(PXF_F32, from + shuffle[4 * s], 0) : 0;
                    parts[k % 4] = fmaf(sample, terms[s].real, parts[k % 4]);
                }
                terms += PXF_GROUP * PXF_WINDOW_SUMS;
            }
            finish_float(out, i, (parts[0] + parts[2]) + (parts[1] + parts[3]), &sweep->finish);
        }
    }
}

#define INTEGER_SUMS(name, kind)                                                                  \
    static void fir_##name(void *out, const pxf_fir *fir, size_t count)                           \
    {                                                                                             \
        fir_integers(kind, out, fir, count);                                                      \
    }                                                                                             \
    static void sweep_##name(void *out, const uint8_t *row, const pxf_sweep *sweep, size_t count) \
    {                                                                                             \
        sweep_twins(kind, out, row, sweep, count);                                                \
    }

INTEGER_SUMS(bytes, PXF_SUM_BYTES)
INTEGER_SUMS(words, PXF_SUM_WORDS)
INTEGER_SUMS(pillow, PXF_SUM_PILLOW)
INTEGER_SUMS(split, PXF_SUM_SPLIT)

static void fir_small(void *out, const pxf_fir *fir, size_t count)
{
    fir_integers(PXF_SUM_SMALL, out, fir, count);
}

static void slide_words(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int16_t word = (int16_t)(get_word(out, i) + fir->rows[0][i] - fir->rows[1][i]);
        memcpy((uint8_t *)out + i * sizeof word, &word, sizeof word);
    }
}

static void mean_words(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t sum = fir->finish.bias;
        for (int32_t k = 0; k < fir->taps; k++)
            sum += get_word(fir->rows[k], i);
        ((uint8_t *)out)[i] = sum * (uint16_t)fir->terms->pair[0] >> (16 + fir->finish.shift);
    }
}

static void opencv_down(void *out, const pxf_fir *fir, size_t count)
{
    int32_t weights[2] = {fir->terms->pair[0], fir->terms->pair[1]};
    for (size_t i = 0; i < count; i++)
        ((uint8_t *)out)[i] = (uint8_t)pxf_opencv_byte(get_word(fir->rows[0], i) * 16,
                                                       get_word(fir->rows[1], i) * 16, weights);
}

void pxf_fill_sums_c(pxf_slots *slots)
{
#define FILL_SUMS(name, sum) slots->fir[sum] = fir_##name, slots->sweep[sum] = sweep_##name;
    PXF_EACH_WIDE_SUM(FILL_SUMS)
    FILL_SUMS(split, PXF_SUM_SPLIT)
    slots->fir[PXF_SUM_SMALL] = fir_small;
    slots->opencv_down = opencv_down;
    slots->slide_words = slide_words;
    slots->mean_words = mean_words;
}
