/* Slots that do the commonest stages on the way from or to packed pixels. */
#ifndef PXF_CPU_VECTOR_FRONTS_H
#define PXF_CPU_VECTOR_FRONTS_H

#include "cpu/vector/samples.h"

PXF_INLINE vec affine_vector(vec bytes, lane a, lane b)
{
    vec results[4];
    foreach(k, 4)
    {
        lane v = lane_of_i32(v_shuffle(bytes, V_PATTERN(widening, 4 * k, 1)));
        results[k] = v_round(pxf_map_sample(PXF_STAGE_AFFINE, PXF_U8, v, a, b, v, NULL));
    }
    return pack_bytes(results);
}

PXF_INLINE void affine_step(size_t i, size_t n, uint8_t *out, const uint8_t *in, lane a, lane b)
{
    prefetch(in, i + READ_AHEAD, 1);
    v_store_part(out + i, affine_vector(v_load_part(in + i, n), a, b), n);
}

static void affine_bytes(uint8_t *out, const uint8_t *in, float a, float b, size_t count)
{
    IN_STEPS(VEC_BYTES, count, affine_step, out, in, lane_splat(a), lane_splat(b));
}

PXF_INLINE void look_up_step(size_t i, size_t n, uint8_t *out, const uint8_t *in,
                             const uint8_t *table)
{
    v_store_part(out + i, v_look_up(table, v_load_part(in + i, n)), n);
}

static void look_up_bytes(uint8_t *out, const uint8_t *in, const uint8_t table[PXF_LEVELS],
                          size_t count)
{
    IN_STEPS(VEC_BYTES, count, look_up_step, out, in, table);
}

/* A vector of each lane. Fewer pixels than that come in at the start, or backwards at the end. */
PXF_INLINE void spread_step(int lanes, bool bytes, uint8_t *const *planes, const uint8_t *pixels,
                            const pxf_spread *how, size_t i, size_t n)
{
    vec v[PXF_MAX_LANES];
    if (bytes || lanes == 1)
        prefetch(pixels, READ_AHEAD, 1);
    if (lanes == 1)
        v[0] = bytes ? v_widen_u8(v_load_part(pixels, VEC_FLOATS)) : v_load(pixels);
    else if (bytes)
        v_load_byte_pixels(v, pixels, lanes);
    else
        v_load_pixels(v, pixels, lanes, sizeof(float));
    foreach(c, lanes)
    {
        vec bits = how->backwards ? v_reverse32(v[c]) : v[c];
        lane sample = bytes ? lane_of_i32(bits) : lane_of_bits(bits);
        if (!bytes && how->clamps)
            sample = clamp_to_bytes(sample);
        prefetch(planes[c], 4 * i + WRITE_AHEAD, 1);
        store_floats(planes[c], i, n,
                     pxf_map_sample(PXF_STAGE_AFFINE, PXF_F32, sample, lane_splat(how->a[c]),
                                    lane_splat(how->b[c]), sample, NULL));
    }
}

PXF_INLINE void spread_as(int lanes, bool bytes, uint8_t *const *planes, const uint8_t *pixels,
                          pxf_spread how, size_t count)
{
    uint8_t *to[PXF_MAX_LANES];
    memcpy(to, planes, lanes * sizeof *to);
    size_t size = lanes * (bytes ? 1 : sizeof(float));
    size_t i = 0;
    for (; i + VEC_FLOATS <= count; i += VEC_FLOATS)
        spread_step(lanes, bytes, to, pixels + (how.backwards ? count - VEC_FLOATS - i : i) * size,
                    &how, i, VEC_FLOATS);
    size_t rest = count % VEC_FLOATS;
    if (rest) {
        uint8_t copy[PXF_MAX_LANES * VEC_BYTES] = {0};
        memcpy(copy + (how.backwards ? VEC_FLOATS - rest : 0) * size,
               pixels + (how.backwards ? 0 : i) * size, rest * size);
        spread_step(lanes, bytes, to, copy, &how, i, rest);
    }
}

static void spread(uint8_t *const *planes, const uint8_t *pixels, const pxf_spread *how,
                   size_t count)
{
    if (how->dtype == PXF_U8)
        WITH_LANES(spread_as, how->lanes, true, planes, pixels, *how, count);
    else
        WITH_LANES(spread_as, how->lanes, false, planes, pixels, *how, count);
}

/* A dword to a pixel: U and V, in quarters. */
PXF_INLINE vec chroma_across(bool planar, const pxf_yuv *row, int j, size_t i)
{
    const int32_t *offsets = row->chroma_offsets + i / 4;
    vec pairs = planar ? v_zip_low8(v_load_half_windows(row->chroma[j][0], offsets, 1),
                                    v_load_half_windows(row->chroma[j][1], offsets, 1))
                       : v_load_windows(row->chroma[j][0], offsets, 1);
    return v_dot_u8(v_shuffle(pairs, v_load(row->chroma_shuffles + 4 * i)),
                    v_load(row->chroma_weights + 4 * i));
}

PXF_INLINE void store_float_pixels(uint8_t *to, size_t n, const lane v[3])
{
    uint8_t copy[3 * VEC_BYTES];
    vec planes[] = {v_bits(v[0]), v_bits(v[1]), v_bits(v[2])};
    v_store_pixels(n == VEC_FLOATS ? to : copy, planes, 3, sizeof(float));
    if (n < VEC_FLOATS)
        memcpy(to, copy, 3 * sizeof(float) * n);
}

PXF_INLINE void yuv_step(size_t i, size_t n, bool planar, bool mixes, uint8_t *const *planes,
                         const pxf_yuv *row)
{
    prefetch(row->luma, row->luma_ahead + row->luma_offsets[i / 4], 1);
    foreach(c, 1 + planar)
        prefetch(row->chroma[1][c], row->chroma_ahead + row->chroma_offsets[i / 4], 1);
    vec luma = v_shuffle(v_load_windows(row->luma, row->luma_offsets + i / 4, 1),
                         v_load(row->luma_shuffles + 4 * i));
    vec chroma = chroma_across(planar, row, 0, i);
    if (mixes)
        chroma = v_add16(v_mul16(chroma, v_splat16(4 - row->quarters)),
                         v_mul16(chroma_across(planar, row, 1, i), v_splat16(row->quarters)));
    lane v[PXF_MAX_LANES] = {lane_of_i32(luma), lane_of_i32(v_and(chroma, v_splat32(UINT16_MAX))),
                             lane_of_i32(v_shr_u32(chroma, 16))};
    pxf_matrix(3, v, row->matrix);
    foreach(c, 3) v[c] = row->clamps ? clamp_to_bytes(v[c]) : v[c];
    if (row->packs)
        store_float_pixels(*planes + 3 * sizeof(float) * i, n, v);
    else
        foreach(c, 3) store_floats(planes[c], i, n, v[c]);
}

PXF_INLINE void yuv_as(bool planar, bool mixes, bool packs, uint8_t *const *planes, pxf_yuv row,
                       size_t count)
{
    uint8_t *to[3] = {0};
    foreach(c, packs ? 1 : 3) to[c] = planes[c];
    /* Chroma stays in quarters or sixteenths; scaling its factors instead changes no bit. */
    float matrix[PXF_MAX_MIX_OPERAND];
    for (int i = 0; i < PXF_MAX_MIX_OPERAND; i++)
        matrix[i] = row.matrix[i] * (i % 4 == 0 || i % 4 == 3 ? 1 : mixes ? 0.0625F : 0.25F);
    row.matrix = matrix;
    row.packs = packs;
    IN_STEPS(VEC_FLOATS, count, yuv_step, planar, mixes, to, &row);
}

static void yuv(uint8_t *const *planes, const pxf_yuv *row, size_t count)
{
    int form = (row->chroma[0][1] != NULL) | (row->quarters != 0) << 1 | row->packs << 2;
    foreach(k, 8) if (form == k) yuv_as(k & 1, k & 2, k & 4, planes, *row, count);
}

static void fill_front_slots(pxf_slots *slots)
{
    slots->affine_bytes = affine_bytes;
    slots->spread = spread;
    slots->look_up_bytes = look_up_bytes;
    slots->yuv = yuv;
}

#endif
