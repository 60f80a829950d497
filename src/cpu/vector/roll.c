/*
 * Rolling filters. A step goes down one vector's width of the call's rows. It takes each row in,
 * as a few vectors that stay in registers, and gives results two rows at a time.
 */
#include "cpu/vector/finish.h"
#include "cpu/vector/samples.h"

enum {
    MAX_DEPTH = PXF_MAX_ROLLED_MEDIAN
};

typedef vec held_row[MAX_DEPTH];

/* Means. A word holds two bytes. The words' sum wraps, but less the odd bytes' it is the even's. */

PXF_INLINE void take_for_mean(held_row row, const vec *taps, int side)
{
    row[0] = taps[0];
    row[1] = v_shr_u16(taps[0], 8);
    foreach(k, side - 1)
    {
        row[0] = v_add16(row[0], taps[k + 1]);
        row[1] = v_add16(row[1], v_shr_u16(taps[k + 1], 8));
    }
    foreach(k, 2) row[k] = v_settled(row[k]);
}

/* Exact for an odd area of up to 49. */
PXF_INLINE vec divide_words(vec sums, int area)
{
    int shift = 31 - __builtin_clz(area);
    return v_shr_u16(v_mul_high_u16(sums, v_splat16((1 << (16 + shift)) / area + 1)), shift);
}

PXF_INLINE void give_means(vec means[2], held_row *rows, int side)
{
    int half = side * side / 2;
    vec shared[2] = {v_splat16(half * 0x0101), v_splat16(half)};
    foreach(j, side - 1) foreach(k, 2) shared[k] = v_settled(v_add16(shared[k], rows[j + 1][k]));
    foreach(j, 2)
    {
        vec odds = v_add16(shared[1], rows[j * side][1]);
        vec evens = v_sub16(v_add16(shared[0], rows[j * side][0]), v_shl16(odds, 8));
        means[j] =
            v_or(divide_words(evens, side * side), v_shl16(divide_words(odds, side * side), 8));
    }
}

/* Extremes. */

PXF_INLINE vec extreme_of(pxf_roll_kind kind, const vec *taps, int stride, int count)
{
    vec found = taps[0];
    foreach(k, count - 1) found = kind == PXF_ROLL_MOST ? v_max_u8(found, taps[(k + 1) * stride])
                                                        : v_min_u8(found, taps[(k + 1) * stride]);
    return found;
}

PXF_INLINE void give_extremes(pxf_roll_kind kind, vec extremes[2], held_row *rows, int side)
{
    vec shared = extreme_of(kind, rows[1], MAX_DEPTH, side - 1);
    foreach(j, 2) extremes[j] = extreme_of(kind, (vec[]){shared, rows[j * side][0]}, 1, 2);
}

/* Weighted sums of bytes, as the two vectors of words that unpacking gives. */

PXF_INLINE vec add_excess(vec sum, vec mean, vec middle, int16_t weight)
{
    return v_add16(sum, v_mul_round_i16(v_sub16(mean, middle), v_splat16(weight)));
}

PXF_INLINE void take_for_smooth(held_row row, const vec *taps, int side, const pxf_term *terms)
{
    foreach(half, 2)
    {
        vec middle = row[half] =
            v_shr_u16(v_zip8(v_zero(), taps[side / 2], half), 8 - PXF_SMOOTH_FRACTION);
        foreach(k, side / 2)
        {
            vec mean = v_add_weighed_u8(v_zero(), taps[k], taps[side - 1 - k], half,
                                        v_splat8(1 << (PXF_SMOOTH_FRACTION - 1)));
            row[half] = add_excess(row[half], mean, middle, terms[k].pair[PXF_X]);
        }
        row[half] = v_settled(row[half]);
    }
}

/* Half to even: a low byte from 1 to 127 loses one, so its half rounds down. No high byte does. */
PXF_INLINE vec round_off_fraction(vec words)
{
    _Static_assert(PXF_SMOOTH_FRACTION == 7, "the low byte's sign is the whole part's last bit");
    typedef int8_t bytes __attribute__((vector_size(VEC_BYTES)));
    bytes lowered = (bytes)words + ((bytes)words > (bytes)v_splat16(INT8_MAX << 8));
    return v_mul_round_i16((vec)lowered, v_splat16(1 << (15 - PXF_SMOOTH_FRACTION)));
}

PXF_INLINE void give_smooth(uint8_t *out, size_t i, held_row *rows, int side, const pxf_term *terms,
                            pxf_finish_kind finish)
{
    vec sums[2];
    foreach(half, 2)
    {
        vec middle = sums[half] = rows[side / 2][half];
        foreach(k, side / 2) sums[half] =
            add_excess(sums[half], v_mean_u16(rows[k][half], rows[side - 1 - k][half]), middle,
                       terms[k].pair[PXF_Y]);
    }
    if (finish == PXF_SCALE_TO_BYTE) {
        v_store(out + i, v_pack_u8(round_off_fraction(sums[0]), round_off_fraction(sums[1])));
        return;
    }
    pxf_finish to_float = {PXF_SCALE_TO_FLOAT, 1.0F / (1 << PXF_SMOOTH_FRACTION), 0, 0};
    store_scaled_words(out, i, VEC_BYTES, sums, FROM_BYTES, to_float);
}

/* Here what is held is the sums so far of the results to come, and a row adds to all of them. */
PXF_INLINE void take_for_small(held_row *sums, const vec *taps, int side, const pxf_term *terms,
                               int32_t bias)
{
    int pairs = (side + 1) / 2;
    foreach(half, 2) sums[side - 1][half] = v_splat16(bias);
    foreach(k, pairs) foreach(j, side)
    {
        vec weights = splat_term(terms + (side - 1 - j) * pairs + k);
        vec second = taps[pxf_min(2 * k + 1, side - 1)];
        foreach(half, 2) sums[j][half] =
            v_settled(v_add_weighed_u8(sums[j][half], taps[2 * k], second, half, weights));
    }
}

/* Floats. */

PXF_INLINE lane sum_floats(const vec *taps, int stride, int side, const pxf_term *terms)
{
    lane sum = lane_splat(0);
    foreach(k, side) sum = lane_fma(lane_of_bits(taps[k * stride]), lane_splat(terms[k].real), sum);
    return sum;
}

PXF_INLINE void take_for_floats(pxf_dtype dtype, held_row row, const uint8_t *samples,
                                const pxf_roll *roll)
{
    size_t size = VEC_FLOATS * PXF_SAMPLE_SIZE(dtype);
    foreach(half, VEC_BYTES / size)
    {
        vec taps[PXF_MAX_ROLL_SIDE];
        foreach(k, roll->side) taps[k] = v_bits(decode_vector(
            dtype, v_load_part(samples + (ptrdiff_t)k * roll->spacing + half * size, size)));
        row[half] = v_bits(sum_floats(taps, 1, roll->side, roll->terms));
    }
}

PXF_INLINE void give_floats(pxf_dtype dtype, uint8_t *out, held_row *rows, const pxf_roll *roll)
{
    lane sums[2];
    foreach(half, 4 / PXF_SAMPLE_SIZE(dtype)) sums[half] =
        lane_mul(sum_floats(*rows + half, MAX_DEPTH, roll->side, roll->terms + roll->side),
                 lane_splat(roll->finish.scale));
    size_t size = encoded_at_once(dtype) * PXF_SAMPLE_SIZE(dtype);
    foreach(k, VEC_BYTES / size)
        v_store_part(out + k * size, encode_vectors(dtype, sums + k), size);
}

/* Medians, of integers that are in the samples' order. */

/* Its own inverse. */
PXF_INLINE vec order_key(pxf_roll_kind kind, vec v)
{
    if (kind == PXF_ROLL_MEDIAN_HALVES)
        return v_xor(v, v_shr_u16(v_shr_i16(v, 15), 1));
    return kind == PXF_ROLL_MEDIAN_F32 ? v_float_order(v) : v;
}

PXF_INLINE vec least(pxf_roll_kind kind, vec a, vec b)
{
    return kind == PXF_ROLL_MEDIAN_U8    ? v_min_u8(a, b)
           : kind == PXF_ROLL_MEDIAN_U16 ? v_min_u16(a, b)
           : kind == PXF_ROLL_MEDIAN_F32 ? v_min_i32(a, b)
                                         : v_min_i16(a, b);
}

PXF_INLINE vec most(pxf_roll_kind kind, vec a, vec b)
{
    return kind == PXF_ROLL_MEDIAN_U8    ? v_max_u8(a, b)
           : kind == PXF_ROLL_MEDIAN_U16 ? v_max_u16(a, b)
           : kind == PXF_ROLL_MEDIAN_F32 ? v_max_i32(a, b)
                                         : v_max_i16(a, b);
}

PXF_INLINE void sort2(pxf_roll_kind kind, vec *low, vec *high)
{
    vec a = *low;
    *low = least(kind, a, *high);
#ifdef HAS_V_OTHER
    /* Intel compares wide vectors on one port, and does logic on two. */
    *high = v_other(a, *high, *low);
#else
    *high = most(kind, a, *high);
#endif
}

PXF_INLINE void take_for_median(pxf_roll_kind kind, held_row row, const vec *taps, int side)
{
    /* The first three exchanges sort three, and all nine sort five. */
    static const uint8_t network[9][2] = {{0, 1}, {0, 2}, {1, 2}, {3, 4}, {0, 3},
                                          {1, 4}, {1, 3}, {2, 4}, {2, 3}};
    foreach(k, side) row[k] = order_key(kind, taps[k]);
    foreach(k, side == 3 ? 3 : 9) sort2(kind, &row[network[k][0]], &row[network[k][1]]);
}

/* Batcher's odd-even merge of two sorted lists, as if infinities filled each out to 16. */
PXF_INLINE void merge(pxf_roll_kind kind, vec *v, int length)
{
    foreach(level, 5) foreach(half, 2) foreach(k, length)
    {
        int gap = 16 >> level;
        int low = half * length + k;
        if ((low + 16 - length) / gap % 2 == (level > 0) && low + gap < 2 * length)
            sort2(kind, &v[low], &v[low + gap]);
    }
}

/* The rows that two windows share are merged once. The compiler drops the ranks that go unused. */
PXF_INLINE void give_medians(pxf_roll_kind kind, vec medians[2], held_row *rows, int side)
{
    vec shared[MAX_DEPTH * (MAX_DEPTH - 1)];
    foreach(j, side - 1) foreach(k, side) shared[j * side + k] = rows[j + 1][k];
    foreach(j, side / 2) merge(kind, shared + 2 * j * side, side);
    if (side == 5)
        merge(kind, shared, 2 * side);
    int middle = side * side / 2;
    foreach(j, 2)
    {
        vec median = shared[middle];
        foreach(k, side) median =
            least(kind, median, most(kind, shared[middle - 1 - k], rows[j * side][k]));
        medians[j] = order_key(kind, median);
    }
}

/* The steps. `rows` begins with the first row of the window that the new row ends. */

PXF_INLINE void take(pxf_roll_kind kind, held_row *rows, const uint8_t *row, const pxf_roll *roll)
{
    int side = roll->side;
    vec taps[PXF_MAX_ROLL_SIDE];
    foreach(k, side) taps[k] = v_settled(v_load(row + (ptrdiff_t)k * roll->spacing));
    if (kind == PXF_ROLL_MEAN)
        take_for_mean(rows[side - 1], taps, side);
    else if (pxf_roll_is_extreme(kind))
        rows[side - 1][0] = extreme_of(kind, taps, 1, side);
    else if (kind == PXF_ROLL_SMOOTH)
        take_for_smooth(rows[side - 1], taps, side, roll->terms);
    else if (kind == PXF_ROLL_SMALL)
        take_for_small(rows, taps, side, roll->terms, roll->finish.bias);
    else if (pxf_roll_sums_floats(kind))
        take_for_floats(pxf_roll_dtype(kind), rows[side - 1], row, roll);
    else
        take_for_median(kind, rows[side - 1], taps, side);
}

PXF_INLINE void give_two(pxf_roll_kind kind, uint8_t *const *outs, size_t i, held_row *rows,
                         const pxf_roll *roll)
{
    int side = roll->side;
    vec results[2];
    if (kind == PXF_ROLL_MEAN)
        give_means(results, rows, side);
    else if (pxf_roll_is_extreme(kind))
        give_extremes(kind, results, rows, side);
    else if (pxf_roll_is_median(kind))
        give_medians(kind, results, rows, side);
    foreach(j, 2)
    {
        if (kind == PXF_ROLL_SMOOTH)
            give_smooth(outs[j], i, rows + j, side, roll->terms, roll->finish.kind);
        else if (kind == PXF_ROLL_SMALL)
            store_scaled_words(outs[j], i, VEC_BYTES, rows[j], FROM_BYTES, roll->finish);
        else if (pxf_roll_sums_floats(kind))
            give_floats(pxf_roll_dtype(kind), outs[j] + i, rows + j, roll);
        else
            v_store(outs[j] + i, results[j]);
    }
}

PXF_INLINE void roll_step(pxf_roll_kind kind, const pxf_roll *roll, const pxf_roll *local,
                          vec *carry, size_t i)
{
    int depth = pxf_roll_depth(kind, local->side);
    held_row held[PXF_MAX_ROLL_SIDE - 1 + PXF_ROLL_ROWS];
    foreach(j, local->side - 1) foreach(k, depth) held[j][k] = carry[j * depth + k];
    foreach(j, PXF_ROLL_ROWS)
    {
        /* Half a line's step fetches for the rows and for the outs by turns. */
        foreach(k, VEC_HALF_LINES) prefetch(roll->ahead[(i / 32 + k) % 2][j], i, 1);
        take(kind, held + j, roll->rows[j] + i, local);
        if (j % 2)
            give_two(kind, roll->outs + j - 1, i, held + j - 1, local);
    }
    foreach(j, local->side - 1) foreach(k, depth) carry[j * depth + k] = held[PXF_ROLL_ROWS + j][k];
}

PXF_INLINE void roll_to(pxf_finish_kind finish, pxf_roll_kind kind, int side, const pxf_roll *roll,
                        size_t size)
{
    /* A copy that stores cannot change, so that its numbers are made vectors only once. */
    pxf_roll local = {.side = side, .spacing = roll->spacing, .finish = roll->finish};
    local.finish.kind = finish;
    memcpy(local.terms, roll->terms, sizeof local.terms);
    vec *carry = (vec *)roll->carry;
    for (size_t i = 0; i < size; i = next_step(i, VEC_BYTES, size)) {
        roll_step(kind, roll, &local, carry, i);
        carry += (side - 1) * pxf_roll_depth(kind, side);
    }
}

/* With a choice of finish in the loop, GCC would make each one's constants afresh for every row. */
PXF_INLINE void roll_as(pxf_roll_kind kind, int side, const pxf_roll *roll, size_t size)
{
    if ((kind == PXF_ROLL_SMOOTH || kind == PXF_ROLL_SMALL) &&
        roll->finish.kind == PXF_SCALE_TO_BYTE)
        roll_to(PXF_SCALE_TO_BYTE, kind, side, roll, size);
    else
        roll_to(PXF_SCALE_TO_FLOAT, kind, side, roll, size);
}

#define ROLL(name, kind)                                       \
    static void roll_##name(const pxf_roll *roll, size_t size) \
    {                                                          \
        if (roll->side == 3)                                   \
            roll_as(kind, 3, roll, size);                      \
        else if (roll->side == 5 || pxf_roll_is_median(kind))  \
            roll_as(kind, 5, roll, size);                      \
        else                                                   \
            roll_as(kind, 7, roll, size);                      \
    }
PXF_EACH_ROLL(ROLL)

void FILL_SLOTS(roll)(pxf_slots *slots)
{
#define FILL_ROLL(name, kind) slots->roll[kind] = roll_##name;
    PXF_EACH_ROLL(FILL_ROLL)
}
