/* Weighted sums of rows and along a row. Both make four vectors of sums at a time. */
#ifndef PXF_CPU_VECTOR_SUMS_H
#define PXF_CPU_VECTOR_SUMS_H

#include "cpu/vector/finish.h"

/* Calls f(finish kind, ...) with a constant: one of those that the kind of sum can have. */
#define WITH_FINISH(sum, finish, f, ...)                                                           \
    ((sum) == PXF_SUM_PILLOW                                   ? f(PXF_SHIFT_TO_BYTE, __VA_ARGS__) \
     : (sum) == PXF_SUM_BYTES && (finish) == PXF_SHIFT_TO_WORD ? f(PXF_SHIFT_TO_WORD, __VA_ARGS__) \
     : (finish) == PXF_SCALE_TO_BYTE                           ? f(PXF_SCALE_TO_BYTE, __VA_ARGS__) \
                                                               : f(PXF_SCALE_TO_FLOAT, __VA_ARGS__))

/* Calls f(n, ..., count), with a constant where n is small and the row is not. */
#define WITH_FEW(f, n, count, ...)                             \
    ((count) < VEC_BYTES || (n) > 3 ? f(n, __VA_ARGS__, count) \
     : (n) == 1                     ? f(1, __VA_ARGS__, count) \
     : (n) == 2                     ? f(2, __VA_ARGS__, count) \
                                    : f(3, __VA_ARGS__, count))

/* A copy that stores cannot change, so that a few taps stay in registers. */
typedef struct local_fir {
    pxf_fir fir;
    const uint8_t *rows[8];
    pxf_term terms[6];
} local_fir;

PXF_INLINE void localize(local_fir *local, const pxf_fir *fir, int32_t rows, int32_t terms)
{
    local->fir = *fir;
    /* Fetching a row that is read anyway is quicker than asking in the loop. */
    local->fir.ahead = fir->ahead ? fir->ahead : fir->rows[0];
    if (!__builtin_constant_p(rows))
        return;
    foreach(k, rows) local->rows[k] = fir->rows[k];
    foreach(k, terms) local->terms[k] = fir->terms[k];
    local->fir.rows = local->rows;
    local->fir.terms = local->terms;
}

PXF_INLINE vec add_products(pxf_sum_kind kind, bool first, vec sum, vec samples, vec weights)
{
    if (kind == PXF_SUM_FLOATS)
        return v_settled(v_bits(lane_fma(lane_of_bits(samples), lane_of_bits(weights),
                                         first ? lane_splat(0) : lane_of_bits(sum))));
    return v_settled(first ? v_dot_i16(samples, weights) : v_add_dot_i16(sum, samples, weights));
}

/* Sums of rows. */

enum {
    LONG_STEP = 2 /* vectors, where many rows' addresses and weights are loaded for each step */
};

/* A term has one row of floats, or two of integers. Its samples start at number `i`. */
PXF_INLINE void add_term(vec sums[2][4], pxf_sum_kind kind, bool first, const pxf_fir *fir,
                         int32_t term, size_t i, size_t n)
{
    int size = pxf_sum_sample_size(kind);
    const uint8_t **rows = fir->rows + term * pxf_term_taps(kind);
    vec samples[4][2];
    foreach(k, size) foreach(j, pxf_term_taps(kind)) samples[k][j] =
        load_nth(rows[j] + i * size, n * size, k);
    foreach(part, pxf_term_parts(kind))
    {
        vec weights = splat_term(fir->terms + term * pxf_term_parts(kind) + part);
        foreach(k, 4)
        {
            const vec *own = samples[k * size / 4];
            sums[part][k] = kind == PXF_SUM_FLOATS
                                ? add_products(kind, first, sums[part][k], *own, weights)
                                : v_settled(v_add_weighed(first ? NULL : &sums[part][k], own, size,
                                                          k % (4 / size), weights));
        }
    }
}

PXF_INLINE vec join_parts(vec low, vec high)
{
    return v_add32(low, v_shl32(high, PXF_PILLOW_SHIFT));
}

/* The processor's own prefetcher loses track of many rows. Steps under a line take turns. */
PXF_INLINE void prefetch_pair(const uint8_t *const *rows, size_t i, size_t step)
{
    if (step < 64)
        prefetch(rows[i / 32 % 2], i + 192, 1);
    else
        foreach(k, 2) prefetch(rows[k], i + 192, step);
}

/* `vectors` vectors of `n` samples each. */
PXF_INLINE void fir_step(size_t i, size_t n, int vectors, pxf_finish_kind finish, pxf_sum_kind kind,
                         uint8_t *out, const pxf_fir *fir, int32_t terms, const finisher *f)
{
    vec sums[LONG_STEP][2][4] = {0};
    prefetch(fir->ahead, i * pxf_sum_sample_size(kind),
             vectors * VEC_BYTES * pxf_sum_sample_size(kind));
    foreach(v, vectors) add_term(sums[v], kind, true, fir, 0, i + v * n, n);
    for (int32_t term = 1; term < terms; term++) {
        if (pxf_sum_sample_size(kind) == 1 && !__builtin_constant_p(terms))
            prefetch_pair(fir->rows + 2 * term, i, vectors * VEC_BYTES);
        foreach(v, vectors) add_term(sums[v], kind, false, fir, term, i + v * n, n);
    }
    size_t size = pxf_finish_size(finish);
    foreach(v, vectors)
    {
        vec *own = sums[v][0];
        foreach(k, kind == PXF_SUM_PILLOW ? 4 : 0) own[k] = join_parts(own[k], sums[v][1][k]);
        finish_sums(own, kind == PXF_SUM_FLOATS, 4 / pxf_sum_sample_size(kind), finish, f);
        foreach(k, size) store_nth(out + (i + v * n) * size, n * size, k, own[k]);
    }
}

PXF_INLINE void fir_of(int32_t terms, pxf_finish_kind finish, pxf_sum_kind kind, uint8_t *out,
                       const pxf_fir *fir, size_t count)
{
    local_fir local;
    localize(&local, fir, terms * pxf_term_taps(kind), terms * pxf_term_parts(kind));
    finisher f = finisher_of(fir->finish);
    size_t size = pxf_finish_size(finish);
    if (kind != PXF_SUM_PILLOW && !__builtin_constant_p(terms) && count >= LONG_STEP * VEC_BYTES)
        IN_LONG_STEPS(LONG_STEP, count, out, size, fir_step, LONG_STEP, finish, kind, out,
                      &local.fir, terms, &f);
    else
        IN_OVERLAPPING_STEPS(count, out, size, fir_step, 1, finish, kind, out, &local.fir, terms,
                             &f);
}

PXF_INLINE void fir_as(pxf_finish_kind finish, pxf_sum_kind kind, uint8_t *out, const pxf_fir *fir,
                       size_t count)
{
    WITH_FEW(fir_of, fir->taps / pxf_term_taps(kind), count, finish, kind, out, fir);
}

PXF_INLINE void opencv_step(size_t i, size_t n, uint8_t *out, const uint8_t *const *rows,
                            const vec *weights)
{
    vec words[2];
    foreach(k, 2)
    {
        vec upper = v_mul_high_i16(load_nth(rows[0] + 2 * i, 2 * n, k), weights[0]);
        vec lower = v_mul_high_i16(load_nth(rows[1] + 2 * i, 2 * n, k), weights[1]);
        words[k] = v_mul_round_i16(v_add16(upper, lower), v_splat16(1 << 13));
    }
    v_store_part(out + i, v_order_pack(v_pack_u8(words[0], words[1])), n);
}

static void opencv_down(void *out, const pxf_fir *fir, size_t count)
{
    const uint8_t *rows[] = {fir->rows[0], fir->rows[1]};
    vec weights[] = {v_splat16(fir->terms->pair[0]), v_splat16(fir->terms->pair[1])};
    IN_STEPS(VEC_BYTES, count, opencv_step, out, rows, weights);
}

/* Sweeps. */

enum {
    GROUP_VECTORS = PXF_GROUP / VEC_WINDOWS,
    SWEPT_VECTORS = GROUP_VECTORS < 4 ? 4 : GROUP_VECTORS, /* whole groups, and whole fours */
    GROUP_TERMS = PXF_GROUP * PXF_WINDOW_SUMS
};

PXF_INLINE vec swept_samples(pxf_sum_kind kind, const uint8_t *row, const pxf_sweep *at, int k)
{
    const int32_t *offsets = at->offsets + k * VEC_WINDOWS;
    vec shuffle = v_load(at->shuffles + k * VEC_BYTES);
    if (kind == PXF_SUM_SPLIT && at->halved) {
        offsets += k * VEC_WINDOWS;
        if (pxf_sweep_span(at) == PXF_WINDOW)
            return v_blend64(v_shuffle(v_load_windows(row, offsets, 2), shuffle),
                             v_shuffle(v_load_windows(row, offsets + 1, 2), shuffle));
        return v_shuffle(v_zip_low64(v_load_half_windows(row, offsets, 2),
                                     v_load_half_windows(row, offsets + 1, 2)),
                         shuffle);
    }
#if VEC_BYTES == 64
    if (at->wide)
        return v_shuffle_wide(v_load(row + *offsets), shuffle,
                              kind == PXF_SUM_BYTES || kind == PXF_SUM_PILLOW);
#endif
    return v_shuffle(v_load_windows(row, offsets, 1), shuffle);
}

/* By row, the sums of each part of a term: Pillow's low and high, or else just one. */
typedef vec swept_sums[2][2];

/* One step of `vectors` vectors, whose first window `at` begins with, of one row or of twins. */
PXF_INLINE void add_step(swept_sums *sums, int vectors, int rows, pxf_sum_kind kind, bool first,
                         const uint8_t *row, const pxf_sweep *at, int32_t step)
{
    const pxf_term *terms = at->terms + (size_t)step * pxf_term_parts(kind) * GROUP_TERMS;
    row += (size_t)step * at->advance;
    const uint8_t *twin = row + at->twin.row;
    __asm__("" : "+r"(row)); /* or GCC keeps a pointer for each window, and runs out of registers */
    __asm__("" : "+r"(twin));
    foreach(k, vectors) foreach(j, rows)
    {
        vec samples = swept_samples(kind, j ? twin : row, at, k);
        foreach(part, pxf_term_parts(kind))
        {
            vec weights = v_load(terms + part * GROUP_TERMS + k * VEC_FLOATS);
            if (kind == PXF_SUM_FLOATS)
                samples = v_bits(lane_keep(lane_differs(lane_of_bits(weights), lane_splat(0)),
                                           lane_of_bits(samples)));
            sums[k][j][part] = add_products(kind, first, sums[k][j][part], samples, weights);
        }
    }
}

PXF_INLINE void skip_vectors(pxf_sweep *at, int vectors)
{
    at->offsets += vectors * VEC_WINDOWS;
    at->shuffles += vectors * VEC_BYTES;
    at->terms += vectors * VEC_FLOATS;
}

PXF_INLINE vec join_sharers(vec sums, int32_t outputs)
{
    if (outputs <= 2)
        sums = v_add32(sums, v_swap64(sums));
    return outputs == 1 ? v_add32(sums, v_swap32(sums)) : sums;
}

/* Pillow's twins have four sums to a vector, so the registers hold only two vectors' worth. */
PXF_INLINE void sweep_integer_group(vec *sums, vec *twins, pxf_sum_kind kind, const uint8_t *row,
                                    pxf_sweep at)
{
    int rows = twins ? 2 : 1;
    int vectors = twins && kind == PXF_SUM_PILLOW ? 2 : GROUP_VECTORS;
    foreach(turn, GROUP_VECTORS / vectors)
    {
        swept_sums found[GROUP_VECTORS] = {0};
        add_step(found, vectors, rows, kind, true, row, &at, 0);
        for (int32_t step = 1; step < at.steps; step++)
            add_step(found, vectors, rows, kind, false, row, &at, step);
        foreach(k, vectors) foreach(j, rows)
        {
            const vec *parts = found[k][j];
            vec sum = kind == PXF_SUM_PILLOW ? join_parts(parts[0], parts[1]) : parts[0];
            (j ? twins : sums)[turn * vectors + k] = join_sharers(sum, at.outputs);
        }
        skip_vectors(&at, vectors);
    }
}

PXF_INLINE vec add_floats(vec a, vec b)
{
    return v_bits(lane_add(lane_of_bits(a), lane_of_bits(b)));
}

/* Two vectors. Of the four partial sums, `ways` are vectors and the rest lie within a window. */
PXF_INLINE void sweep_float_pair(vec *sums, int ways, const uint8_t *row, const pxf_sweep *at)
{
    swept_sums found[4][2] = {0};
    for (int32_t step = 0; step < at->steps; step += ways) {
        foreach(way, ways) if (way == 0 || step + way < at->steps)
            add_step(found[way], 2, 1, PXF_SUM_FLOATS, false, row, at, step + way);
    }
    foreach(k, 2)
    {
        vec parts[4];
        foreach(way, 4) parts[way] = found[way][k][0][0];
        vec half = add_floats(parts[0], ways == 1 ? v_swap64(parts[0]) : parts[ways / 2]);
        sums[k] = add_floats(half, ways == 1   ? v_swap32(half)
                                   : ways == 2 ? v_swap64(half)
                                               : add_floats(parts[1], parts[3]));
    }
}

PXF_INLINE void sweep_float_group(vec *sums, const uint8_t *row, pxf_sweep at)
{
    foreach(pair, GROUP_VECTORS / 2)
    {
        if (at.outputs > 2)
            sweep_float_pair(sums + 2 * pair, 4, row, &at);
        else if (at.outputs == 2)
            sweep_float_pair(sums + 2 * pair, 2, row, &at);
        else
            sweep_float_pair(sums + 2 * pair, 1, row, &at);
        skip_vectors(&at, 2);
    }
}

/* Byte `i` of a window of results, without those of the sums that make no output. */
PXF_INLINE int dropping(int i, int outputs, int size)
{
    return i / (outputs * size) * PXF_WINDOW_SUMS * size + i % (outputs * size);
}

/*
 * A sweep stores whole vectors, of which only the start may be results. Near the row's end it
 * goes on in a buffer, unless the row has slack.
 */
typedef struct row_end {
    uint8_t *out;
    size_t size;
    _Alignas(VEC_BYTES) uint8_t buffer[2 * SWEPT_VECTORS * VEC_BYTES];
} row_end;

/* Where the next `vectors` go, when `left` bytes of results are still to come at `out`. */
PXF_INLINE uint8_t *room_for(row_end *end, uint8_t *out, ptrdiff_t left, int vectors)
{
    if (__builtin_expect(left >= vectors * VEC_BYTES, 1) || end->size)
        return out;
    end->out = out;
    end->size = left;
    return end->buffer;
}

PXF_INLINE void finish_row(const row_end *end)
{
    if (end->size)
        memcpy(end->out, end->buffer, end->size);
}

/* Moves the sweep on by SWEPT_VECTORS. */
PXF_INLINE void sweep_groups(vec sums[2][SWEPT_VECTORS], int rows, pxf_sum_kind kind,
                             const uint8_t *row, pxf_sweep *at)
{
    foreach(group, SWEPT_VECTORS / GROUP_VECTORS)
    {
        int first = group * GROUP_VECTORS;
        if (kind != PXF_SUM_WORDS && at->ahead)
            foreach(j, rows) foreach(k, PXF_GROUP / 4)
                prefetch(row + j * at->twin.row, at->ahead + at->offsets[4 * k], 2 * 64);
        if (kind == PXF_SUM_FLOATS)
            sweep_float_group(sums[0] + first, row, *at);
        else
            sweep_integer_group(sums[0] + first, rows > 1 ? sums[1] + first : NULL, kind, row, *at);
        pxf_sweep_skip(at, kind, PXF_GROUP);
    }
}

PXF_INLINE void sweep_rows(int rows, pxf_finish_kind finish, pxf_sum_kind kind, uint8_t *out,
                           const uint8_t *row, pxf_sweep at, size_t count)
{
    finisher f = finisher_of(at.finish);
    int size = pxf_finish_size(finish);
    int stores = size * SWEPT_VECTORS / 4;
    size_t piece = (size_t)at.outputs * VEC_FLOATS; /* the bytes of results in a vector */
    vec drop = at.outputs == 3   ? V_PATTERN(dropping, 3, size)
               : at.outputs == 2 ? V_PATTERN(dropping, 2, size)
                                 : V_PATTERN(dropping, 1, size);
    row_end end;
    end.size = 0;
    for (ptrdiff_t left = count * size; left > 0; left -= stores * piece, out += stores * piece) {
        if (finish != PXF_SHIFT_TO_WORD && rows == 1)
            out = room_for(&end, out, left, stores);
        vec sums[2][SWEPT_VECTORS] = {0};
        sweep_groups(sums, rows, kind, row, &at);
        foreach(j, rows) foreach(four, SWEPT_VECTORS / 4)
            finish_sums(sums[j] + 4 * four, kind == PXF_SUM_FLOATS, IN_ORDER, finish, &f);
        foreach(j, rows) foreach(k, stores)
        {
            vec v = sums[j][k / size * 4 + k % size];
            if (at.outputs < PXF_WINDOW_SUMS)
                v = v_compact(size < 4 ? v_shuffle(v, drop) : v, at.outputs);
            v_store(out + j * at.twin.out + k * piece, v);
        }
    }
    finish_row(&end);
}

PXF_INLINE void sweep_as(pxf_finish_kind finish, pxf_sum_kind kind, uint8_t *out,
                         const uint8_t *row, pxf_sweep at, size_t count)
{
    if (pxf_may_sweep_twins(kind, finish) && at.twin.out)
        sweep_rows(2, finish, kind, out, row, at, count);
    else
        sweep_rows(1, finish, kind, out, row, at, count);
}

/*
 * Two taps need no inner loop: with a sum to each output, as in most enlargements, or with two
 * floats to each, as in a plane that shrinks.
 */
PXF_INLINE void sweep_any(pxf_finish_kind finish, pxf_sum_kind kind, uint8_t *out,
                          const uint8_t *row, pxf_sweep at, size_t count)
{
    int32_t steps = 2 / pxf_term_taps(kind);
    at.halved = false;
    if (at.steps == steps && at.outputs > 2) {
        at.steps = steps;
        sweep_as(finish, kind, out, row, at, count);
    } else if (kind == PXF_SUM_FLOATS && at.steps == 1 && at.outputs == 2) {
        at.steps = 1;
        at.outputs = 2;
        sweep_as(finish, kind, out, row, at, count);
    } else {
        sweep_as(finish, kind, out, row, at, count);
    }
}

#define SUMS(name, sum)                                                                           \
    static void fir_##name(void *out, const pxf_fir *fir, size_t count)                           \
    {                                                                                             \
        WITH_FINISH(sum, fir->finish.kind, fir_as, sum, out, fir, count);                         \
    }                                                                                             \
    static void sweep_##name(void *out, const uint8_t *row, const pxf_sweep *sweep, size_t count) \
    {                                                                                             \
        WITH_FINISH(sum, sweep->finish.kind, sweep_any, sum, out, row, *sweep, count);            \
    }
PXF_EACH_WIDE_SUM(SUMS)

static void fill_sum_slots(pxf_slots *slots)
{
#define FILL_SUMS(name, sum) slots->fir[sum] = fir_##name, slots->sweep[sum] = sweep_##name;
    PXF_EACH_WIDE_SUM(FILL_SUMS)
    slots->opencv_down = opencv_down;
    slots->sweeps_wide = VEC_BYTES == PXF_WIDE_WINDOW;
}

#endif
