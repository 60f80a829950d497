/* The slots that make 4:2:0. A step takes VEC_BYTES columns. */
#include "cpu/vector/vocabulary.h"

#include "plan/shared/subsample_math.h"

/* The first `count` of four vectors of results, which round_for_pack has made. */
PXF_INLINE void store_results(uint8_t *out, size_t i, size_t count, const pxf_row_pair *pair,
                              const vec whole[4])
{
    if (pair->result == PXF_U8) {
        v_store_part(out + i, v_order_double_pack(pack_bytes(whole)), count);
        return;
    }
    foreach(k, 2)
    {
        vec words = v_order_pack(v_pack_u16(whole[2 * k], whole[2 * k + 1]));
        words = v_min_u16(words, v_splat16((1 << pair->rule.bits) - 1));
        store_nth(out + 2 * i, 2 * count, k, v_shl16(words, pair->rule.shift));
    }
}

PXF_INLINE void step_down(size_t i, uint8_t *const luma[2], const pxf_row_pair *pair, int lanes)
{
    vec whole[2][4];
    foreach(k, 4)
    {
        size_t at = i + k * VEC_FLOATS;
        lane colors[3][3] = {0};
        lane chroma[2];
        foreach(row, 3) if (row >= pxf_first_row_read(pair->rule.siting))
        {
            vec v[PXF_MAX_LANES];
            v_load_pixels(v, pair->pixels[row] + at * lanes * sizeof(float), lanes, sizeof(float));
            foreach(c, 3) colors[row][c] = lane_of_bits(v[c]);
        }
        pxf_column_chroma(pair->rule.siting, colors[0], colors[1], colors[2], pair->matrix, chroma);
        foreach(j, 2)
        {
            whole[j][k] = round_for_pack(pxf_luma_of(colors[1 + j], pair->matrix));
            store_floats(pair->columns[j], at, VEC_FLOATS, chroma[j]);
        }
    }
    foreach(j, 2) store_results(luma[j], i, VEC_BYTES, pair, whole[j]);
}

static __attribute__((noinline)) void down_in_steps(uint8_t *const luma[2], pxf_row_pair pair,
                                                    size_t count)
{
    for (size_t i = 0; i < count; i = next_step(i, VEC_BYTES, count))
        pair.lanes == 3 ? step_down(i, luma, &pair, 3) : step_down(i, luma, &pair, 4);
}

/* Less than a step goes through buffers that hold a whole one. */
static void down(uint8_t *const luma[2], const pxf_row_pair *pair, size_t count)
{
    if (count >= VEC_BYTES) {
        down_in_steps(luma, *pair, count);
        return;
    }
    uint8_t pixels[3][VEC_BYTES * PXF_MAX_LANES * sizeof(float)] = {{0}};
    uint8_t results[2][VEC_BYTES * sizeof(uint16_t)];
    pxf_row_pair padded = *pair;
    for (int row = pxf_first_row_read(pair->rule.siting); row < 3; row++)
        padded.pixels[row] =
            memcpy(pixels[row], pair->pixels[row], count * pair->lanes * sizeof(float));
    down_in_steps((uint8_t *[]){results[0], results[1]}, padded, VEC_BYTES);
    for (int row = 0; row < 2; row++)
        memcpy(luma[row], results[row], count * PXF_SAMPLE_SIZE(pair->result));
}

PXF_INLINE lane sum_across(const float *first, int siting)
{
    return pxf_chroma_sum(siting, PXF_X, load_floats(first - 1, 0, VEC_FLOATS),
                          load_floats(first, 0, VEC_FLOATS), load_floats(first + 1, 0, VEC_FLOATS));
}

/* Every column is summed, and V one place further on, so that a choice interleaves the two. */
PXF_INLINE void step_across(size_t i, size_t count, uint8_t *chroma, const pxf_row_pair *pair)
{
    lane_mask odd = lane_greater(lane_of_i32(v_and(v_indices(), v_splat32(1))), lane_splat(0));
    vec whole[4];
    foreach(k, 4)
    {
        lane u = sum_across(pair->columns[0] + i + k * VEC_FLOATS, pair->rule.siting);
        lane v = sum_across(pair->columns[1] + i + k * VEC_FLOATS - 1, pair->rule.siting);
        whole[k] = round_for_pack(lane_select(odd, v, u));
    }
    store_results(chroma, i, count, pair, whole);
}

static void across(uint8_t *chroma, const pxf_row_pair *given, size_t count)
{
    pxf_row_pair pair = *given;
    IN_STEPS(VEC_BYTES, count, step_across, chroma, &pair);
}

/* Bytes. A word of a plane holds a pair of columns. */

typedef struct byte_factors {
    vec luma[3], luma_offset, chroma[2][3];
    vec pair_taps[3], back_taps[3]; /* by row; the second are for the next pair's sake */
} byte_factors;

PXF_INLINE byte_factors factors_of(const pxf_byte_rows *rows)
{
    byte_factors f;
    f.luma_offset = v_splat16(rows->luma_offset);
    foreach(i, 3)
    {
        f.luma[i] = v_splat16(rows->luma_factors[i]);
        foreach(k, 2) f.chroma[k][i] = v_splat16(rows->chroma_factors[k][i]);
        f.pair_taps[i] = v_splat16((uint8_t)rows->taps[i][1] | (uint8_t)rows->taps[i][2] << 8);
        f.back_taps[i] = v_splat16((uint8_t)rows->taps[i][0] << 8);
    }
    return f;
}

PXF_INLINE vec byte_luma(const byte_factors *f, const vec planes[3])
{
    vec high = v_splat16(0xFF00);
    vec even = f->luma_offset;
    vec odd = f->luma_offset;
    foreach(c, 3)
    {
        even = v_add16(even, v_mul_high_u16(v_shl16(planes[c], 8), f->luma[c]));
        odd = v_add16(odd, v_mul_high_u16(v_and(planes[c], high), f->luma[c]));
    }
    return v_or(v_shr_u16(even, 8), v_and(odd, high));
}

PXF_INLINE int interleaving(int i, int half)
{
    return i / 2 + i % 2 * half;
}

PXF_INLINE void store_byte_chroma(uint8_t *const to[2], size_t i, const byte_factors *f,
                                  const vec sums[3])
{
    vec chroma[2];
    foreach(k, 2)
    {
        chroma[k] = v_splat16(PXF_CHROMA_OFFSET);
        foreach(c, 3) chroma[k] = v_add16(chroma[k], v_mul_round_i16(sums[c], f->chroma[k][c]));
        chroma[k] = v_shr_u16(chroma[k], PXF_CHROMA_BITS);
    }
    if (!to[1]) {
        v_store(to[0] + i, v_shuffle(v_pack_u8(chroma[0], chroma[1]),
                                     V_PATTERN(interleaving, PXF_WINDOW / 2)));
        return;
    }
    foreach(k, 2)
        v_store_part(to[k] + i / 2, v_order_pack(v_pack_u8(chroma[k], chroma[k])), VEC_BYTES / 2);
}

/* The last word of each of `carry` is what the column before the step adds to its first pair. */
PXF_INLINE void step_bytes(size_t i, const pxf_byte_rows *rows, const byte_factors *f, vec carry[3],
                           int lanes, int siting)
{
    vec sums[3] = {v_zero(), v_zero(), v_zero()};
    vec back[3] = {v_zero(), v_zero(), v_zero()};
    foreach(row, 3) if (row >= pxf_first_row_read(siting))
    {
        vec planes[PXF_MAX_LANES];
        if (row > 0)
            prefetch(rows->pixels[row], i * lanes + READ_AHEAD / 2, VEC_BYTES * lanes);
        v_load_pixels(planes, rows->pixels[row] + i * lanes, lanes, 1);
        foreach(c, 3)
        {
            sums[c] = v_add16(sums[c], v_dot_u8(planes[c], f->pair_taps[row]));
            back[c] = v_add16(back[c], v_dot_u8(planes[c], f->back_taps[row]));
        }
        if (row > 0)
            v_store(rows->luma[row - 1] + i, byte_luma(f, planes));
    }
    foreach(c, 3) if (pxf_chroma_reaches_back(siting, PXF_X))
    {
        sums[c] = v_add16(sums[c], v_previous16(carry[c], back[c]));
        carry[c] = back[c];
    }
    store_byte_chroma(rows->chroma, i, f, sums);
}

PXF_INLINE void run_bytes(int lanes, pxf_byte_rows rows, size_t count, vec *kept, int siting)
{
    byte_factors f = factors_of(&rows);
    vec carry[] = {kept[0], kept[1], kept[2]};
    for (size_t i = 0; i < count; i += VEC_BYTES)
        step_bytes(i, &rows, &f, carry, lanes, siting);
    foreach(c, 3) kept[c] = carry[c];
}

/* A siting only says which taps are zero, so that of the centre serves for one pixel too. */
PXF_INLINE void run_bytes_with(int lanes, const pxf_byte_rows *rows, size_t count, vec carry[3])
{
    if (rows->siting == PXF_SITING_LEFT)
        run_bytes(lanes, *rows, count, carry, PXF_SITING_LEFT);
    else if (rows->siting == PXF_SITING_TOP_LEFT)
        run_bytes(lanes, *rows, count, carry, PXF_SITING_TOP_LEFT);
    else
        run_bytes(lanes, *rows, count, carry, PXF_SITING_CENTER);
}

static __attribute__((noinline)) void bytes_in_steps(const pxf_byte_rows *rows, size_t count,
                                                     vec carry[3])
{
    rows->lanes == 3 ? run_bytes_with(3, rows, count, carry)
                     : run_bytes_with(4, rows, count, carry);
}

/* The `count` columns from `first`, fewer than a step, with the last repeated. */
static void last_bytes(const pxf_byte_rows *rows, size_t first, size_t count, vec carry[3])
{
    uint8_t pixels[3][VEC_BYTES * PXF_MAX_LANES] = {{0}};
    uint8_t results[4][VEC_BYTES];
    size_t lanes = rows->lanes;
    pxf_byte_rows padded = *rows;
    for (int row = pxf_first_row_read(rows->siting); row < 3; row++) {
        padded.pixels[row] = memcpy(pixels[row], rows->pixels[row] + first * lanes, count * lanes);
        memcpy(pixels[row] + count * lanes, pixels[row] + (count - 1) * lanes, 3);
    }
    for (int k = 0; k < 2; k++) {
        padded.luma[k] = results[k];
        padded.chroma[k] = rows->chroma[k] ? results[2 + k] : NULL;
    }
    bytes_in_steps(&padded, VEC_BYTES, carry);
    size_t spread = rows->chroma[1] ? 1 : 2;
    for (int k = 0; k < 2; k++) {
        memcpy(rows->luma[k] + first, results[k], count);
        if (rows->chroma[k])
            memcpy(rows->chroma[k] + first / 2 * spread, results[2 + k], (count + 1) / 2 * spread);
    }
}

static void bytes(const pxf_byte_rows *rows, size_t width)
{
    vec carry[3];
    for (int c = 0; c < 3; c++) {
        int32_t sum = 0;
        for (int row = pxf_first_row_read(rows->siting); row < 3; row++)
            sum += rows->taps[row][0] * rows->pixels[row][c];
        carry[c] = v_splat16(sum);
    }
    size_t rest = width % VEC_BYTES;
    bytes_in_steps(rows, width - rest, carry);
    if (rest)
        last_bytes(rows, width - rest, rest, carry);
}

void FILL_SLOTS(subsample)(pxf_slots *slots)
{
    slots->subsample = (pxf_subsample_slots){down, across, bytes};
}
