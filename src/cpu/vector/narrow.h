/* Sums that stay in 16 bits, and so take twice as many samples to an instruction. */
#ifndef PXF_CPU_VECTOR_NARROW_H
#define PXF_CPU_VECTOR_NARROW_H

#include "cpu/vector/sums.h"

PXF_INLINE vec join_split(vec low, vec high)
{
    return v_add16(high, v_mul_round_i16(low, v_splat16(1 << (15 - PXF_SPLIT_SHIFT))));
}

/* Two vectors of words that came from unpacking one of bytes. */
PXF_INLINE void store_unpacked_words(uint8_t *out, size_t i, size_t n, vec words[2])
{
    v_zip_windows2(words);
    store_nth(out + 2 * i, 2 * n, 0, words[0]);
    store_nth(out + 2 * i, 2 * n, 1, words[1]);
}

PXF_INLINE void narrow_step(size_t i, size_t n, pxf_sum_kind kind, uint8_t *out, const pxf_fir *fir,
                            int32_t terms)
{
    int parts = pxf_term_parts(kind);
    vec start = kind == PXF_SUM_SMALL ? v_splat16(fir->finish.bias) : v_zero();
    vec sums[2][2] = {{start, start}, {start, start}};
    prefetch(fir->ahead, i, VEC_BYTES);
    for (int32_t term = 0; term < terms; term++) {
        vec a = v_load_part(fir->rows[2 * term] + i, n);
        vec b = v_load_part(fir->rows[2 * term + 1] + i, n);
        foreach(part, parts)
        {
            vec weights = splat_term(fir->terms + term * parts + part);
            foreach(half, 2) sums[part][half] =
                v_add_weighed_u8(sums[part][half], a, b, half, weights);
        }
    }
    if (kind == PXF_SUM_SPLIT) {
        sums[0][0] = join_split(sums[0][0], sums[1][0]);
        sums[0][1] = join_split(sums[0][1], sums[1][1]);
    }
    if (kind == PXF_SUM_SPLIT || fir->finish.kind == PXF_SHIFT_TO_WORD)
        store_unpacked_words(out, i, n, sums[0]);
    else
        store_scaled_words(out, i, n, sums[0], FROM_BYTES, fir->finish);
}

PXF_INLINE void narrow_as(int32_t terms, pxf_sum_kind kind, uint8_t *out, const pxf_fir *fir,
                          size_t count)
{
    local_fir local;
    localize(&local, fir, 2 * terms, terms * pxf_term_parts(kind));
    IN_OVERLAPPING_STEPS(count, out, pxf_finish_size(fir->finish.kind), narrow_step, kind, out,
                         &local.fir, terms);
}

static void fir_split(void *out, const pxf_fir *fir, size_t count)
{
    WITH_FEW(narrow_as, fir->taps / 2, count, PXF_SUM_SPLIT, out, fir);
}

static void fir_small(void *out, const pxf_fir *fir, size_t count)
{
    WITH_FEW(narrow_as, fir->taps / 2, count, PXF_SUM_SMALL, out, fir);
}

PXF_INLINE vec split_words(const uint8_t *row, const pxf_sweep *at, int k)
{
    vec parts[2] = {v_zero(), v_zero()};
    foreach(step, at->steps)
    {
        const pxf_term *terms = at->terms + 2 * step * GROUP_TERMS + k * VEC_FLOATS;
        vec pairs = swept_samples(PXF_SUM_SPLIT, row + step * at->advance, at, k);
        parts[0] = v_add16(parts[0], v_dot_u8(pairs, v_load(terms)));
        parts[1] = v_add16(parts[1], v_dot_u8(pairs, v_load(terms + GROUP_TERMS)));
    }
    return join_split(parts[0], parts[1]);
}

/* Once for each line that a group may cover. */
PXF_INLINE void prefetch_group(const uint8_t *row, const pxf_sweep *at)
{
    int lines = !at->halved ? 2 : at->outputs == 8 ? 4 : 8;
    foreach(k, lines) prefetch(row, at->offsets[(k * PXF_GROUP << at->halved) / lines], 1);
}

/* Twin rows share the loads of the tables, which outnumber those of the samples. */
PXF_INLINE void sweep_split_as(int twins, int32_t steps, bool halved, int32_t outputs, uint8_t *out,
                               const uint8_t *row, pxf_sweep at, size_t count)
{
    at.steps = steps;
    at.halved = halved;
    at.outputs = outputs;
    at.wide &= VEC_BYTES == PXF_WIDE_WINDOW && !halved;
    const uint8_t *rows[] = {row, row + at.twin.row};
    uint8_t *outs[] = {out, out + at.twin.out};
    size_t piece = 2 * outputs * VEC_WINDOWS;
    for (size_t i = 0; i < 2 * count; i += GROUP_VECTORS * piece) {
        if (halved || at.ahead)
            foreach(j, twins) prefetch_group((const uint8_t *)((uintptr_t)rows[j] + at.ahead), &at);
        foreach(k, GROUP_VECTORS)
        {
            vec words[2];
            foreach(j, twins) words[j] = split_words(rows[j], &at, k);
            foreach(j, twins) store_compact(outs[j] + i + k * piece, words[j], outputs / 2);
        }
        pxf_sweep_skip(&at, PXF_SUM_SPLIT, PXF_GROUP);
    }
}

PXF_INLINE void sweep_split_in(int twins, int32_t steps, uint8_t *out, const uint8_t *row,
                               const pxf_sweep *sweep, size_t count)
{
    foreach(halved, 2)
        foreach(full, 2) if (sweep->halved == halved && sweep->outputs == 6 + 2 * full)
            sweep_split_as(twins, steps, halved, 6 + 2 * full, out, row, *sweep, count);
}

static void sweep_split(void *out, const uint8_t *row, const pxf_sweep *sweep, size_t count)
{
    foreach(twin, 2)
        foreach(more, 2) if ((sweep->twin.out != 0) == twin && sweep->steps == 1 + more)
            sweep_split_in(1 + twin, 1 + more, out, row, sweep, count);
}

PXF_INLINE void slide_step(size_t i, size_t n, uint8_t *words, const pxf_fir *fir)
{
    prefetch(fir->ahead, i, 1);
    vec added = v_widen_u8_to_16(v_load_part(fir->rows[0] + i, n));
    vec taken = v_widen_u8_to_16(v_load_part(fir->rows[1] + i, n));
    v_store_part(words + 2 * i, v_add16(v_load_part(words + 2 * i, 2 * n), v_sub16(added, taken)),
                 2 * n);
}

static void slide_words(void *out, const pxf_fir *fir, size_t count)
{
    local_fir local;
    localize(&local, fir, 2, 0);
    IN_STEPS(VEC_BYTES / 2, count, slide_step, out, &local.fir);
}

PXF_INLINE void mean_step(size_t i, size_t n, uint8_t *out, const pxf_fir *fir, int32_t taps,
                          vec factor)
{
    vec sums[2] = {v_splat16(fir->finish.bias), v_splat16(fir->finish.bias)};
    for (int32_t k = 0; k < taps; k++) {
        sums[0] = v_add16(sums[0], load_nth(fir->rows[k] + 2 * i, 2 * n, 0));
        sums[1] = v_add16(sums[1], load_nth(fir->rows[k] + 2 * i, 2 * n, 1));
    }
    vec low = v_shr_u16(v_mul_high_u16(sums[0], factor), fir->finish.shift);
    vec high = v_shr_u16(v_mul_high_u16(sums[1], factor), fir->finish.shift);
    v_store_part(out + i, v_order_pack(v_pack_u8(low, high)), n);
}

PXF_INLINE void mean_as(int32_t half, uint8_t *out, const pxf_fir *fir, size_t count)
{
    local_fir local;
    localize(&local, fir, 2 * half + 1, 0);
    vec factor = v_splat16(fir->terms->pair[0]);
    IN_OVERLAPPING_STEPS(count, out, 1, mean_step, out, &local.fir, 2 * half + 1, factor);
}

static void mean_words(void *out, const pxf_fir *fir, size_t count)
{
    WITH_FEW(mean_as, fir->taps / 2, count, out, fir);
}

static void fill_narrow_slots(pxf_slots *slots)
{
    slots->fir[PXF_SUM_SPLIT] = fir_split;
    slots->fir[PXF_SUM_SMALL] = fir_small;
    slots->sweep[PXF_SUM_SPLIT] = sweep_split;
    slots->slide_words = slide_words;
    slots->mean_words = mean_words;
}

#endif
