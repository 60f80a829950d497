/*
 * Ranges, sums and bins. A step is a run of each lane. Integers have their top bit flipped
 * where that gives them the sign that the instructions take, and the bias is undone at the end.
 */
#include "cpu/vector/vocabulary.h"

enum {
    /*
     * A run reaches every partial sum, and the longest row has no more of them than 16 bits hold.
     */
    RUN_VECTORS = VEC_BYTES < 32 ? 32 / VEC_BYTES : 1,
    RUN_BYTES = RUN_VECTORS * VEC_BYTES,
    SUM_VECTORS = PXF_PARTIAL_SUMS * sizeof(double) / VEC_BYTES,
    MOST_STEP = PXF_MAX_LANES * RUN_BYTES,
    STEPS_IN_16_BITS = 256
};

/*
 * A row is `whole` steps, and a last one for the `rest` of its bytes. That one overlaps the step
 * before it if it can, and then a sum keeps only its end. Otherwise it is a padded copy.
 */
typedef struct steps {
    pxf_stretch stretch;
    size_t whole, rest;
    bool overlaps, is_range;
    int32_t bias;
    uint8_t kept[MOST_STEP], kept_of_lane[RUN_BYTES], padded[MOST_STEP];
} steps;

/* A range is padded with repeats. */
static __attribute__((noinline)) const uint8_t *pad_step(steps *s, const uint8_t *rest)
{
    size_t step = (size_t)s->stretch.lanes * RUN_BYTES;
    memcpy(s->padded, rest, s->rest);
    for (size_t size = s->rest; s->is_range && size < step; size *= 2)
        memcpy(s->padded + size, s->padded, size < step - size ? size : step - size);
    return s->padded;
}

/* Runs `body(step, is_last, s, lanes, ...)`. */
#define FOR_EACH_STEP(s, top, bottom, lanes, body, ...)                                      \
    for (size_t y_ = (top), step_ = (size_t)(lanes)*RUN_BYTES; y_ < (bottom); y_++) {        \
        const uint8_t *at_ = (s)->stretch.pixels + (ptrdiff_t)y_ * (s)->stretch.row_stride;  \
        for (size_t left_ = (s)->whole; left_ > 0; left_--, at_ += step_) {                  \
            prefetch(at_, READ_AHEAD, step_);                                                \
            body(at_, false, s, lanes, __VA_ARGS__);                                         \
        }                                                                                    \
        if ((s)->rest)                                                                       \
            body((s)->overlaps ? at_ + (s)->rest - step_ : pad_step(s, at_), true, s, lanes, \
                 __VA_ARGS__);                                                               \
    }

PXF_INLINE vec splat_samples(int size, int32_t value)
{
    return size == 1 ? v_splat8(value) : v_splat16(value);
}

PXF_INLINE void load_lanes(int lanes, vec *planes, const uint8_t *from, int size)
{
    if (lanes == 1)
        planes[0] = v_load(from);
    else
        v_load_pixels(planes, from, lanes, size);
}

/* For the ends of loops, which need no copy of their own. */
static __attribute__((noinline)) void sort_into_lanes(vec *v, int lanes, int size)
{
    uint8_t step[MOST_STEP];
    for (int k = 0; k < lanes; k++)
        v_store(step + k * VEC_BYTES, v[k]);
    size == 1   ? WITH_LANES(load_lanes, lanes, v, step, 1)
    : size == 2 ? WITH_LANES(load_lanes, lanes, v, step, 2)
                : WITH_LANES(load_lanes, lanes, v, step, 4);
}

/* Ranges are kept for each place in a step, and sorted into lanes at the end. */

/* Unsigned for integers; for floats, the signed twin of pxf_key_of. */
PXF_INLINE vec keys_of(int size, vec v, int32_t bias)
{
    return v_xor(v,
                 size == 4 ? v_shr_u32(v_shr_i32(v, v_splat32(31)), 1) : splat_samples(size, bias));
}

PXF_INLINE vec lesser(int size, vec a, vec b)
{
    return size == 1 ? v_min_u8(a, b) : size == 2 ? v_min_u16(a, b) : v_min_i32(a, b);
}

/* The least of a vector's keys, as an unsigned number. */
PXF_INLINE uint32_t least_of(int size, vec v)
{
    int32_t words[VEC_FLOATS];
    v = lesser(size, v, v_swap64(v));
    v = lesser(size, v, v_swap32(v));
    for (int bits = 16; bits >= 8 * size; bits /= 2)
        v = lesser(size, v, v_shr_u32(v, bits));
    v_store(words, size == 4 ? v : v_and(v, v_splat32(size == 1 ? UINT8_MAX : UINT16_MAX)));
    for (int w = 1; w < VEC_WINDOWS; w++)
        words[0] = pxf_min(words[0], words[w * PXF_WINDOW / 4]);
    return (uint32_t)words[0] ^ (size == 4 ? 0x80000000U : 0);
}

static __attribute__((noinline)) void finish_ranges(double (*parts)[2], vec least[2][PXF_MAX_LANES],
                                                    int lanes, int size, int32_t bias)
{
    for (int end = 0; end < 2; end++) {
        sort_into_lanes(least[end], lanes, size);
        for (int c = 0; c < lanes; c++) {
            uint32_t key =
                least_of(size, least[end][c]) ^ (end ? UINT32_MAX >> (32 - 8 * size) : 0);
            key = size == 4 ? key : pxf_key_of((float)((int32_t)key - bias));
            parts[c][end] = end ? key : ~key;
        }
    }
}

/* The greatest key is found as the least complement. */
PXF_INLINE void widen_ranges(const uint8_t *step, bool is_last, const steps *s, int lanes, int size,
                             vec least[2][PXF_MAX_LANES])
{
    (void)is_last;
    foreach(part, RUN_VECTORS) foreach(k, lanes)
    {
        vec keys = keys_of(size, v_load(step + (part * lanes + k) * VEC_BYTES), s->bias);
        least[0][k] = lesser(size, least[0][k], keys);
        least[1][k] = lesser(size, least[1][k], ~keys);
    }
}

PXF_INLINE void find_ranges(int lanes, int size, double (*parts)[2], steps *s)
{
    vec least[2][PXF_MAX_LANES];
    foreach(k, lanes) least[0][k] = least[1][k] = v_splat32(size == 4 ? INT32_MAX : -1);
    FOR_EACH_STEP(s, 0, s->stretch.rows, lanes, widen_ranges, size, least)
    vec found[2][PXF_MAX_LANES]; /* a copy, so that the others can stay in registers */
    foreach(k, 2 * lanes) found[k % 2][k / 2] = least[k % 2][k / 2];
    finish_ranges(parts, found, lanes, size, s->bias);
}

/* The sums of one lane. Squares of 16 bits are added in two halves. */
typedef struct sums {
    vec whole, squares[2];
    real floats[2][SUM_VECTORS];
} sums;

PXF_INLINE vec sum_of_bytes(vec v)
{
    return v_dot_i16(v_dot_u8(v, v_splat8(1)), v_splat16(1));
}

PXF_INLINE void add_integers(bool squares, int size, sums *to, vec v)
{
    to->whole = v_add32(to->whole, size == 1 ? sum_of_bytes(v) : v_dot_i16(v, v_splat16(1)));
    if (squares && size == 1) {
        vec even = v_and(v, v_splat16(0xFF));
        vec odd = v_shr_u16(v, 8);
        to->squares[0] = v_add32(to->squares[0], v_add_dot_i16(v_dot_i16(even, even), odd, odd));
    } else if (squares) {
        vec pairs = v_dot_i16(v, v);
        to->squares[0] = v_add32(to->squares[0], v_and(pairs, v_splat32(0xFFFF)));
        to->squares[1] = v_add32(to->squares[1], v_shr_u32(pairs, 16));
    }
}

/* A float's square is exact in a double, so fusing it into the sum changes nothing. */
PXF_INLINE void add_floats(bool squares, sums *to, int part, vec v)
{
    foreach(half, 2)
    {
        real wide = real_of_floats(v, half);
        int k = (2 * part + half) % SUM_VECTORS;
        to->floats[0][k] += wide;
        if (squares)
            to->floats[1][k] = real_fma(wide, wide, to->floats[1][k]);
    }
}

PXF_INLINE void add_step(const uint8_t *step, bool is_last, const steps *s, int lanes, bool squares,
                         int size, sums *to)
{
    foreach(part, RUN_VECTORS)
    {
        vec planes[PXF_MAX_LANES];
        load_lanes(lanes, planes, step + part * lanes * VEC_BYTES, size);
        foreach(c, lanes)
        {
            vec v = size == 4 ? planes[c] : v_xor(planes[c], splat_samples(size, s->bias));
            v = is_last ? v_and(v, v_load(s->kept_of_lane + part * VEC_BYTES)) : v;
            if (size == 4)
                add_floats(squares, &to[c], part, v);
            else
                add_integers(squares, size, &to[c], v);
        }
    }
}

PXF_INLINE void add_bytes(const uint8_t *step, bool is_last, const steps *s, int lanes, vec *pairs,
                          vec *odd)
{
    foreach(k, RUN_VECTORS * lanes)
    {
        vec v = v_settled(v_load(step + k * VEC_BYTES));
        v = is_last ? v_and(v, v_load(s->kept + k * VEC_BYTES)) : v;
        pairs[k] = v_settled(v_add16(pairs[k], v));
        odd[k] = v_settled(v_add16(odd[k], v_shr_u16(v, 8)));
    }
}

/* The sums come to low bytes and high bytes, which are all that must be sorted into lanes. */
PXF_INLINE void add_places(int lanes, sums *to, const vec *pairs, const vec *odd)
{
    vec low[PXF_MAX_LANES];
    vec high[PXF_MAX_LANES];
    vec places[2][PXF_MAX_LANES];
    foreach(k, lanes)
    {
        vec even = v_sub16(pairs[k], v_shl16(odd[k], 8));
        places[0][k] = v_or(v_and(even, v_splat16(0xFF)), v_shl16(odd[k], 8));
        places[1][k] = v_or(v_shr_u16(even, 8), v_and_not(odd[k], v_splat16(0xFF)));
    }
    load_lanes(lanes, low, (const uint8_t *)places[0], 1);
    load_lanes(lanes, high, (const uint8_t *)places[1], 1);
    foreach(c, lanes) to[c].whole =
        v_add32(to[c].whole, v_add32(sum_of_bytes(low[c]), v_shl32(sum_of_bytes(high[c]), 8)));
}

/* Plain sums of u8 are kept for each place in a step, in 16 bits. */
PXF_INLINE void add_rows_of_bytes(steps *s, size_t top, size_t bottom, int lanes, sums *to)
{
    vec pairs[RUN_VECTORS * PXF_MAX_LANES];
    vec odd[RUN_VECTORS * PXF_MAX_LANES];
    foreach(k, RUN_VECTORS * lanes) pairs[k] = odd[k] = v_zero();
    FOR_EACH_STEP(s, top, bottom, lanes, add_bytes, pairs, odd)
    foreach(part, RUN_VECTORS) add_places(lanes, to, pairs + part * lanes, odd + part * lanes);
}

static __attribute__((noinline)) int64_t total_of(vec v)
{
    int32_t words[VEC_FLOATS];
    int64_t total = 0;
    v_store(words, v);
    for (int i = 0; i < VEC_FLOATS; i++)
        total += words[i];
    return total;
}

PXF_INLINE void finish_integers(bool squares, int size, double parts[2], const sums *of,
                                const steps *s)
{
    int64_t biased = total_of(of->whole);
    int64_t sum = biased - s->bias * (int64_t)(s->stretch.count * s->stretch.rows);
    parts[0] = (double)sum;
    parts[1] = 0;
    if (squares)
        parts[1] =
            (double)(total_of(of->squares[0]) + (size == 2 ? total_of(of->squares[1]) * 65536 : 0) -
                     s->bias * (biased + sum));
}

static __attribute__((noinline)) double total_of_reals(const real parts[SUM_VECTORS])
{
    double partial[PXF_PARTIAL_SUMS];
    memcpy(partial, parts, sizeof partial);
    return pxf_add_partial_sums(partial);
}

PXF_INLINE void finish_sums(bool squares, int size, double parts[2], const sums *of, const steps *s)
{
    if (size != 4)
        finish_integers(squares, size, parts, of, s);
    foreach(k, size == 4 ? 2 : 0)
    {
        real copy[SUM_VECTORS]; /* so that the sums can stay in registers */
        foreach(j, SUM_VECTORS) copy[j] = of->floats[k][j];
        parts[k] = total_of_reals(copy);
    }
}

PXF_INLINE void find_sums(int lanes, bool squares, int size, double (*parts)[2], steps *s)
{
    sums found[PXF_MAX_LANES];
    foreach(c, lanes) /* field by field, or GCC keeps them in memory */
    {
        found[c].whole = found[c].squares[0] = found[c].squares[1] = v_zero();
        foreach(k, 2 * SUM_VECTORS) found[c].floats[k % 2][k / 2] = (real){0};
    }
    size_t rows = s->stretch.rows;
    if (size == 1 && !squares && !s->bias) {
        size_t most = STEPS_IN_16_BITS / (s->whole + (s->rest > 0));
        for (size_t y = 0; y < rows; y += most)
            add_rows_of_bytes(s, y, y + most < rows ? y + most : rows, lanes, found);
    } else {
        FOR_EACH_STEP(s, 0, rows, lanes, add_step, squares, size, found)
    }
    foreach(c, lanes) finish_sums(squares, size, parts[c], &found[c], s);
}

static void mark_kept(uint8_t *mask, size_t size, size_t kept, bool at_end)
{
    memset(mask + (at_end ? size - kept : 0), UINT8_MAX, kept);
}

/* Floats that are summed must keep their places, so their last step does not overlap. */
static void cut_into_steps(steps *s, const pxf_stretch *stretch, bool is_range)
{
    size_t step = (size_t)stretch->lanes * RUN_BYTES;
    size_t size = stretch->count * stretch->lanes * PXF_SAMPLE_SIZE(stretch->dtype);
    *s = (steps){
        .stretch = *stretch, .whole = size / step, .rest = size % step, .is_range = is_range};
    s->overlaps = s->whole > 0 && (is_range || stretch->dtype != PXF_F32);
    mark_kept(s->kept, step, s->rest, s->overlaps);
    mark_kept(s->kept_of_lane, RUN_BYTES, s->rest / stretch->lanes, s->overlaps);
}

PXF_INLINE void gather_sized(int size, double (*parts)[2], int kind, int lanes, steps *s)
{
    if (kind == PXF_TALLY_RANGE)
        WITH_LANES(find_ranges, lanes, size, parts, s);
    else if (kind == PXF_TALLY_SUM)
        WITH_LANES(find_sums, lanes, false, size, parts, s);
    else
        WITH_LANES(find_sums, lanes, true, size, parts, s);
}

static void gather(double (*parts)[2], pxf_tally_kind kind, const pxf_stretch *stretch)
{
    int size = PXF_SAMPLE_SIZE(stretch->dtype);
    steps s;
    cut_into_steps(&s, stretch, kind == PXF_TALLY_RANGE);
    s.bias =
        (int32_t)-pxf_lowest(stretch->dtype) - (size == 2 && kind != PXF_TALLY_RANGE ? 32768 : 0);
    if (size == 1)
        gather_sized(1, parts, kind, stretch->lanes, &s);
    else if (size == 2)
        gather_sized(2, parts, kind, stretch->lanes, &s);
    else
        gather_sized(4, parts, kind, stretch->lanes, &s);
}

PXF_INLINE void bin_step(size_t i, size_t n, void *bins, const void *floats, pxf_measure m)
{
    typedef int64_t mask __attribute__((vector_size(VEC_BYTES)));
    vec samples = v_bits(load_floats(floats, i, n));
    real places[2];
    foreach(half, 2)
    {
        real value = real_of_floats(samples, half);
        mask outside = ~((value >= m.low) & (value <= m.high));
        places[half] = (real)((mask)((value - m.low) * m.density) | outside); /* NaN there */
    }
    vec found = v_min_i32(v_truncate(places[0], places[1]), v_splat32(m.bins - 1));
    vec none = v_keep_less_i32(v_splat32(m.bins), found, v_zero());
    store_floats(bins, i, n, lane_of_bits(v_max_i32(found, none)));
}

static void bin(void *bins, const void *floats, const pxf_measure *measure, size_t count)
{
    pxf_measure m = *measure;
    IN_STEPS(VEC_FLOATS, count, bin_step, bins, floats, m);
}

void FILL_SLOTS(measure)(pxf_slots *slots)
{
    slots->measure = (pxf_measure_slots){gather, bin};
}
