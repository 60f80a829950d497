/*
 * Ranges, sums and bins. A step is a vector for each lane. Integers have their top bit flipped
 * where that gives them the sign that the instructions take, and the bias is undone at the end.
 */
#include "cpu/vector/vocabulary.h"

#include "cpu/x86/doubles.h"

enum {
    SUM_VECTORS = PXF_PARTIAL_SUMS * sizeof(double) / VEC_BYTES,
    MOST_STEP = PXF_MAX_LANES * VEC_BYTES,
    STEPS_IN_16_BITS = 256
};

/* Whole steps, and one more in `last` if there are pixels left. */
typedef struct steps {
    const uint8_t *pixels, *last;
    size_t count;
    int32_t bias;
    uint8_t padded[MOST_STEP];
} steps;

PXF_INLINE vec splat_samples(int size, int32_t value)
{
    return size == 1 ? v_splat8(value) : v_splat16(value);
}

PXF_INLINE const uint8_t *step_at(const steps *s, size_t i, int lanes)
{
    const uint8_t *step = s->pixels + i * lanes * VEC_BYTES;
    prefetch(step, READ_AHEAD, (size_t)lanes * VEC_BYTES);
    return i < s->count ? step : s->last;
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
PXF_INLINE void find_ranges(int lanes, int size, double (*parts)[2], const steps *s)
{
    vec least[2][PXF_MAX_LANES];
    foreach(k, lanes)
    {
        least[0][k] = keys_of(size, v_load(s->last + k * VEC_BYTES), s->bias);
        least[1][k] = ~least[0][k];
    }
    for (size_t i = 0; i < s->count; i++) {
        const uint8_t *step = step_at(s, i, lanes);
        foreach(k, lanes)
        {
            vec keys = keys_of(size, v_load(step + k * VEC_BYTES), s->bias);
            least[0][k] = lesser(size, least[0][k], keys);
            least[1][k] = lesser(size, least[1][k], ~keys);
        }
    }
    vec found[2][PXF_MAX_LANES];
    foreach(k, 2 * lanes) found[k % 2][k / 2] = least[k % 2][k / 2];
    finish_ranges(parts, found, lanes, size, s->bias);
}

/* The sums of one lane. Squares of 16 bits are added in two halves. */
typedef struct sums {
    vec whole, squares[2];
    doubles floats[2][SUM_VECTORS];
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
PXF_INLINE void add_floats(bool squares, sums *to, vec v)
{
    foreach(half, 2)
    {
        doubles wide = doubles_of(lane_of_bits(v), half);
        int k = half % SUM_VECTORS;
        to->floats[0][k] += wide;
        if (squares)
            to->floats[1][k] = doubles_fma(wide, wide, to->floats[1][k]);
    }
}

PXF_INLINE void add_step(bool squares, int size, sums *to, const uint8_t *step, int lanes,
                         int32_t bias)
{
    vec planes[PXF_MAX_LANES];
    load_lanes(lanes, planes, step, size);
    foreach(c, lanes)
    {
        if (size == 4)
            add_floats(squares, &to[c], planes[c]);
        else
            add_integers(squares, size, &to[c], v_xor(planes[c], splat_samples(size, bias)));
    }
}

/* Many steps of bytes add up, place by place, to a step of low bytes and one of high bytes. */
PXF_INLINE void add_byte_steps(sums *to, const steps *s, size_t first, size_t end, int lanes)
{
    vec pairs[PXF_MAX_LANES];
    vec odd[PXF_MAX_LANES];
    foreach(k, lanes) pairs[k] = odd[k] = v_zero();
    for (size_t i = first; i < end; i++) {
        const uint8_t *step = step_at(s, i, lanes);
        foreach(k, lanes)
        {
            vec v = v_xor(v_load(step + k * VEC_BYTES), v_splat8(s->bias));
            pairs[k] = v_add16(pairs[k], v);
            odd[k] = v_add16(odd[k], v_shr_u16(v, 8));
        }
    }
    vec low[PXF_MAX_LANES];
    vec high[PXF_MAX_LANES];
    foreach(k, lanes)
    {
        vec even = v_sub16(pairs[k], v_shl16(odd[k], 8));
        low[k] = v_or(v_and(even, v_splat16(0xFF)), v_shl16(odd[k], 8));
        high[k] = v_or(v_shr_u16(even, 8), v_and_not(odd[k], v_splat16(0xFF)));
    }
    sort_into_lanes(low, lanes, 1);
    sort_into_lanes(high, lanes, 1);
    foreach(c, lanes) to[c].whole =
        v_add32(to[c].whole, v_add32(sum_of_bytes(low[c]), v_shl32(sum_of_bytes(high[c]), 8)));
}

PXF_INLINE int64_t total_of(vec v)
{
    int32_t words[VEC_FLOATS];
    int64_t total = 0;
    v_store(words, v);
    for (int i = 0; i < VEC_FLOATS; i++)
        total += words[i];
    return total;
}

static __attribute__((noinline)) void finish_sums(bool squares, int size, double parts[2], sums of,
                                                  const steps *s)
{
    if (size == 4) {
        double partial[2][PXF_PARTIAL_SUMS];
        memcpy(partial, of.floats, sizeof partial);
        foreach(quantity, 2) parts[quantity] = pxf_add_partial_sums(partial[quantity]);
        return;
    }
    int64_t samples = (int64_t)(s->count + (s->last != NULL)) * (VEC_BYTES / size);
    int64_t biased = total_of(of.whole);
    int64_t sum = biased - s->bias * samples;
    int64_t biased_squares = total_of(of.squares[0]) + total_of(of.squares[1]) * 65536;
    parts[0] = (double)sum;
    parts[1] = squares ? (double)(biased_squares - s->bias * (biased + sum)) : 0;
}

PXF_INLINE void find_sums(int lanes, bool squares, int size, double (*parts)[2], const steps *s)
{
    sums found[PXF_MAX_LANES];
    foreach(c, lanes) found[c] = (sums){0};
    size_t count = s->count + (s->last != NULL);
    if (size == 1 && !squares) {
        for (size_t i = 0; i < count; i += STEPS_IN_16_BITS)
            add_byte_steps(found, s, i, count - i < STEPS_IN_16_BITS ? count : i + STEPS_IN_16_BITS,
                           lanes);
    } else {
        for (size_t i = 0; i < count; i++)
            add_step(squares, size, found, step_at(s, i, lanes), lanes, s->bias);
    }
    foreach(c, lanes) finish_sums(squares, size, parts[c], found[c], s);
}

/* The last step gets pixels that change nothing: zeros for sums, and repeats for a range. */
static void cut_into_steps(steps *s, const pxf_stretch *stretch, bool is_range)
{
    size_t step = (size_t)stretch->lanes * VEC_BYTES;
    size_t size = stretch->count * stretch->lanes * PXF_SAMPLE_SIZE(stretch->dtype);
    s->pixels = stretch->pixels;
    s->count = size / step;
    s->last = is_range && s->count ? s->pixels + size - step : size % step ? s->padded : NULL;
    if (s->last != s->padded)
        return;
    memset(s->padded, 0, sizeof s->padded);
    memcpy(s->padded, s->pixels + s->count * step, size % step);
    for (; is_range && size < step; size *= 2)
        memcpy(s->padded + size, s->padded, size < step - size ? size : step - size);
}

PXF_INLINE void gather_sized(int size, double (*parts)[2], int kind, int lanes, const steps *s)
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
    doubles places[2];
    foreach(half, 2)
    {
        doubles value = doubles_of(load_floats(floats, i, n), half);
        mask outside = ~((value >= m.low) & (value <= m.high));
        places[half] = (doubles)((mask)((value - m.low) * m.density) | outside); /* NaN there */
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
