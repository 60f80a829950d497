/*
 * From a source to packed pixels. Memory sets the pace of these loops, so they choose among types
 * and lanes by branches that always go the same way, and not by a copy of the loop for each.
 */
#include "cpu/vector/lanes.h"
#include "cpu/vector/samples.h"

#include "plan/shared/function_math.h"

PXF_INLINE void prefetch_both(const uint8_t *out, size_t out_size, const uint8_t *in,
                              size_t in_size)
{
    prefetch(in, READ_AHEAD, in_size);
    prefetch(out, READ_AHEAD, out_size);
}

/* Rescaling. */

PXF_INLINE void decode_four(lane v[4], pxf_dtype dtype, const uint8_t *in)
{
    size_t size = VEC_FLOATS * PXF_SAMPLE_SIZE(dtype);
    prefetch(in, READ_AHEAD, 4 * size);
    foreach(k, 4) v[k] = decode_vector(dtype, v_load_part(in + k * size, size));
}

PXF_INLINE void encode_four(uint8_t *out, pxf_dtype dtype, const lane v[4])
{
    size_t vectors = encoded_at_once(dtype) / VEC_FLOATS;
    size_t size = encoded_at_once(dtype) * PXF_SAMPLE_SIZE(dtype);
    prefetch(out, READ_AHEAD, VEC_BYTES * PXF_SAMPLE_SIZE(dtype));
    foreach(k, 4) if (k * vectors < 4)
        v_store_part(out + k * size, encode_vectors(dtype, v + k * vectors), size);
}

static void rescale_vectors(uint8_t *out, const uint8_t *in, pxf_rescale how, size_t steps)
{
    for (; steps; steps--) {
        lane v[4] = {0};
#define DECODE(name, dtype)        \
    if (how.from == (dtype))       \
        decode_four(v, dtype, in); \
    else
        PXF_EACH_DTYPE(DECODE) __builtin_unreachable();
        foreach(k, 4) v[k] = lane_fma(v[k], lane_splat(how.a), lane_splat(how.b));
#define ENCODE(name, dtype)         \
    if (how.to == (dtype))          \
        encode_four(out, dtype, v); \
    else
        PXF_EACH_DTYPE(ENCODE) __builtin_unreachable();
        in += VEC_BYTES * PXF_SAMPLE_SIZE(how.from);
        out += VEC_BYTES * PXF_SAMPLE_SIZE(how.to);
    }
}

static void rescale(uint8_t *out, const uint8_t *in, const pxf_rescale *how, size_t count)
{
    size_t sizes[2] = {PXF_SAMPLE_SIZE(how->from), PXF_SAMPLE_SIZE(how->to)};
    size_t rest = count % VEC_BYTES;
    rescale_vectors(out, in, *how, count / VEC_BYTES);
    if (rest) {
        _Alignas(VEC_BYTES) uint8_t last[4 * VEC_BYTES];
        foreach(k, 4) v_store(last + k * VEC_BYTES,
                              load_nth(in + (count - rest) * sizes[0], rest * sizes[0], k));
        rescale_vectors(last, last, *how, 1);
        memcpy(out + (count - rest) * sizes[1], last, rest * sizes[1]);
    }
}

/* Reordering. A window takes a dword's worth of each lane: four pixels of bytes, one of floats. */

enum {
    MIN_TRIPLES = 8 * VEC_BYTES /* bytes of a lane, which pay for working out their shuffles */
};

typedef struct reorderer {
    vec shuffle, opaque;
    int32_t offsets[VEC_WINDOWS];
    size_t lanes_in, lanes_out;
} reorderer;

static reorderer reorderer_of(const pxf_reorder *how)
{
    int size = PXF_SAMPLE_SIZE(how->dtype);
    uint8_t shuffle[PXF_WINDOW] = {0};
    for (int i = 0, pixel = 0; pixel < 4; pixel += size)
        for (int c = 0; c < how->lanes_out; c++)
            for (int k = 0; k < size; k++)
                shuffle[i++] = how->order[c] == PXF_LANE_OPAQUE
                                   ? 0x80
                                   : (uint8_t)(pixel * how->lanes_in + how->order[c] * size + k);
    reorderer self = {v_load_windows(shuffle, &(int32_t){0}, 0), .lanes_in = how->lanes_in,
                      .lanes_out = how->lanes_out};
    self.opaque = v_keep_less_i8(v_splat32((int32_t)how->opaque), self.shuffle, v_zero());
    foreach(w, VEC_WINDOWS) self.offsets[w] = 4 * w * how->lanes_in;
    return self;
}

/* Each step reads and writes up to a vector beyond its own. */
PXF_INLINE void reorder_step(uint8_t **out, const uint8_t **in, const reorderer *self)
{
    vec v = v_shuffle(v_load_windows(*in, self->offsets, 1), self->shuffle);
    store_compact(*out, v_or(v, self->opaque), (int)self->lanes_out);
    *in += VEC_FLOATS * self->lanes_in;
    *out += VEC_FLOATS * self->lanes_out;
}

static void reorder_vectors(uint8_t *out, const uint8_t *in, const reorderer *from, size_t steps)
{
    reorderer self = *from;
    for (; steps >= 4; steps -= 4) {
        prefetch_both(out, 4 * VEC_BYTES, in, 4 * VEC_BYTES);
        foreach(k, 4) reorder_step(&out, &in, &self);
    }
    for (; steps; steps--)
        reorder_step(&out, &in, &self);
}

PXF_INLINE int place_in_window(int i, int first)
{
    return first + i;
}

#define LANE_AT(i, size) ((i) / (size) % 3)
#define LANES_OF_THREE_WINDOWS(size)                                                               \
    {                                                                                              \
        SIXTEEN_OF(LANE_AT, 0, size), SIXTEEN_OF(LANE_AT, 16, size), SIXTEEN_OF(LANE_AT, 32, size) \
    }

/* For vector `k` of three: what to take of the earlier load, and of the later. */
PXF_INLINE void find_triple_shuffles(vec shuffles[2], const pxf_reorder *how, int size, int k)
{
    typedef int8_t bytes __attribute__((vector_size(VEC_BYTES)));
    static const uint8_t lanes[3][3 * PXF_WINDOW] = {
        LANES_OF_THREE_WINDOWS(1), LANES_OF_THREE_WINDOWS(2), LANES_OF_THREE_WINDOWS(4)};
    int32_t offsets[VEC_WINDOWS];
    foreach(w, VEC_WINDOWS) offsets[w] = (k * VEC_WINDOWS + w) % 3 * PXF_WINDOW;
    int32_t moves = 0;
    foreach(c, 3) moves |= (how->order[c] - c + 2) * size << 8 * c;
    bytes from = (bytes)v_shuffle(v_splat32(moves), v_load_windows(lanes[size / 2], offsets, 1)) +
                 (bytes)V_PATTERN(place_in_window, 0);
    bytes is_late = from >= PXF_WINDOW;
    shuffles[0] = (vec)(from | is_late);
    shuffles[1] = (vec)((from - (int8_t)(4 * size)) | ~is_late);
}

/* `n` bytes of each lane, from its byte `first` on. */
PXF_INLINE void reorder_triple(size_t first, size_t n, uint8_t *out, const uint8_t *in, int size,
                               vec shuffles[3][2])
{
    foreach(k, 3)
    {
        size_t i = 3 * first + k * n;
        v_store(out + i, v_or(v_shuffle(v_load(in + i - 2 * size), shuffles[k][0]),
                              v_shuffle(v_load(in + i + 2 * size), shuffles[k][1])));
    }
}

/*
 * Three lanes to three. No byte moves by more than two samples, so two loads that far to either
 * side hold all of a vector's results, and the stores need not overlap. It starts after the first
 * pixel and within the first four steps, and gives the bytes of a lane up to where it stopped.
 */
static size_t reorder_triples(uint8_t *out, const uint8_t *in, const pxf_reorder *how, size_t end)
{
    int size = PXF_SAMPLE_SIZE(how->dtype);
    vec shuffles[3][2];
    foreach(k, 3) find_triple_shuffles(shuffles[k], how, size, k);
    /* The stores are aligned, since 43 times 3 is 1 modulo 64. */
    size_t done = VEC_BYTES - ((uintptr_t)out * 43 % VEC_BYTES & -size);
    size_t in_parts;
    IN_PARTS(2, end - size - done, in_parts, reorder_triple, out + 3 * done, in + 3 * done, size,
             shuffles);
    for (done += in_parts; done + VEC_BYTES + size <= end; done += VEC_BYTES) {
        prefetch_both(out + 3 * done, 3 * VEC_BYTES, in + 3 * done, 3 * VEC_BYTES);
        reorder_triple(done, VEC_BYTES, out, in, size, shuffles);
    }
    return done;
}

static void reorder(uint8_t *out, const uint8_t *in, const pxf_reorder *how, size_t count)
{
    reorderer self = reorderer_of(how);
    size_t size = count * PXF_SAMPLE_SIZE(how->dtype); /* of a lane */
    if (self.lanes_in == 3 && self.lanes_out == 3 && size >= MIN_TRIPLES &&
        !memchr(how->order, PXF_LANE_OPAQUE, 3)) {
        reorder_vectors(out, in, &self, 4);
        size_t done = reorder_triples(out, in, how, size);
        out += 3 * done;
        in += 3 * done;
        size -= done;
    }
    size_t steps = size / VEC_FLOATS;
    size_t spare = pxf_min(how->lanes_in, how->lanes_out) == 1 ? 3 : 1;
    steps -= steps < spare ? steps : spare;
    reorder_vectors(out, in, &self, steps);

    uint8_t last[2][5 * VEC_BYTES] = {0};
    size_t done = steps * VEC_FLOATS;
    memcpy(last[0], in + done * self.lanes_in, (size - done) * self.lanes_in);
    reorder_vectors(last[1], last[0], &self, spare + 1);
    memcpy(out + done * self.lanes_out, last[1], (size - done) * self.lanes_out);
}

/* Recolouring. Samples are unpacked within their windows, and packing puts them back. */

PXF_INLINE lane unpacked(pxf_dtype dtype, vec v, int k)
{
    if (dtype == PXF_U8)
        return lane_of_i32(v_shuffle(v, V_PATTERN(widening, 4 * k, 1)));
    if (dtype == PXF_U16)
        return lane_of_i32(k ? v_zip_high16(v, v_zero()) : v_zip_low16(v, v_zero()));
    return lane_of_bits(v);
}

PXF_INLINE void store_colors(uint8_t *out, const vec *planes, int lanes, int size)
{
    prefetch(out, READ_AHEAD, 4 * VEC_BYTES);
    if (lanes == 3)
        v_store_pixels(out, planes, 3, size);
    else
        v_store_pixels(out, planes, 4, size);
}

PXF_INLINE void recolor_step(pxf_dtype dtype, int rows, bool mixes_gray, uint8_t *out,
                             const uint8_t *in, const pxf_recolor *how)
{
    int size = PXF_SAMPLE_SIZE(dtype);
    vec planes[PXF_MAX_LANES] = {0};
    prefetch_both(out, rows == 1, in, 4 * VEC_BYTES);
    if (how->pixels.lanes_in == 3)
        v_load_pixels(planes, in, 3, size);
    else
        v_load_pixels(planes, in, 4, size);
    vec results[3][4];
    foreach(k, 4 / size)
    {
        lane v[PXF_MAX_LANES];
        foreach(c, 3) v[c] = unpacked(dtype, planes[c], k);
        if (mixes_gray)
            pxf_mix_gray(false, v, how->matrix);
        else
            pxf_matrix(rows, v, how->matrix);
        foreach(c, rows) results[c][k] = dtype == PXF_F32 ? v_bits(v[c]) : round_for_pack(v[c]);
    }
    foreach(c, rows) planes[c] = dtype == PXF_U8    ? pack_bytes(results[c])
                                 : dtype == PXF_U16 ? v_pack_u16(results[c][0], results[c][1])
                                                    : results[c][0];
    if (how->pixels.order[3] == PXF_LANE_OPAQUE)
        planes[3] = v_splat32((int32_t)how->pixels.opaque);
    if (rows == 1)
        v_store(out, planes[0]);
    else
        store_colors(out, planes, how->pixels.lanes_out, size);
}

PXF_INLINE void recolor_row(pxf_dtype dtype, int rows, bool mixes_gray, uint8_t *out,
                            const uint8_t *in, pxf_recolor how, size_t size)
{
    for (size_t i = 0; i < size; i = next_step(i, VEC_BYTES, size))
        recolor_step(dtype, rows, mixes_gray, out + i * (rows == 1 ? 1 : how.pixels.lanes_out),
                     in + i * how.pixels.lanes_in, &how);
}

PXF_INLINE void recolor_as(pxf_dtype dtype, uint8_t *out, const uint8_t *in, pxf_recolor how,
                           size_t count)
{
    size_t size = count * PXF_SAMPLE_SIZE(dtype);
    if (how.pixels.lanes_out == 1)
        recolor_row(dtype, 1, false, out, in, how, size);
    else if (how.mixes_gray)
        recolor_row(dtype, 3, true, out, in, how, size);
    else
        recolor_row(dtype, 3, false, out, in, how, size);
}

static void recolor(uint8_t *out, const uint8_t *in, const pxf_recolor *how, size_t count)
{
    if (how->pixels.dtype == PXF_U8)
        recolor_as(PXF_U8, out, in, *how, count);
    else if (how->pixels.dtype == PXF_U16)
        recolor_as(PXF_U16, out, in, *how, count);
    else
        recolor_as(PXF_F32, out, in, *how, count);
}

/* Masks. */

PXF_INLINE void mask_row(int lanes, uint8_t *out, const uint8_t *in, pxf_byte_bounds bounds,
                         size_t count)
{
    typedef uint8_t bytes __attribute__((vector_size(VEC_BYTES)));
    for (size_t i = 0; i < count; i = next_step(i, VEC_BYTES, count)) {
        vec planes[PXF_MAX_LANES];
        prefetch_both(out + i, 1, in + i * lanes, (size_t)lanes * VEC_BYTES);
        v_load_pixels(planes, in + i * lanes, lanes, 1);
        bytes inside = (bytes)v_splat8(-1);
        foreach(c, 3) inside &=
            (bytes)(((bytes)planes[c] >= bounds.low[c]) & ((bytes)planes[c] <= bounds.high[c]));
        v_store(out + i, (vec)inside);
    }
}

static void mask(uint8_t *out, const uint8_t *in, const pxf_byte_bounds *bounds, size_t count)
{
    if (bounds->lanes == 3)
        mask_row(3, out, in, *bounds, count);
    else
        mask_row(4, out, in, *bounds, count);
}

/* Video. A vector of luma has one of chroma, as in NV12. `i` counts pixels, and is even. */

PXF_INLINE vec load_packed_422(const pxf_video_row *row, ptrdiff_t i, bool chroma)
{
    bool luma_leads = row->luma < row->chroma[0][0];
    vec planes[2];
    v_load_pixels(planes, row->luma - !luma_leads + 2 * i, 2, 1);
    return luma_leads == chroma ? planes[1] : planes[0];
}

PXF_INLINE vec load_chroma(const pxf_video_row *row, int j, ptrdiff_t i)
{
    if (row->arrangement == PXF_CHROMA_INTERLEAVED)
        return v_load(row->chroma[j][0] + i);
    if (row->arrangement == PXF_CHROMA_PACKED)
        return load_packed_422(row, i, true);
    vec u = v_widen_u8_to_16(v_load_part(row->chroma[j][0] + (i >> 1), VEC_BYTES / 2));
    vec v = v_widen_u8_to_16(v_load_part(row->chroma[j][1] + (i >> 1), VEC_BYTES / 2));
    return v_or(u, v_shl16(v, 8));
}

/* The chroma that is one sample earlier, or later, than `own` at an end of the row. */
PXF_INLINE vec chroma_at_end(const pxf_video_row *row, int j, vec own, ptrdiff_t beyond,
                             ptrdiff_t pairs)
{
    uint8_t bytes[VEC_BYTES + 4];
    v_store(bytes + 2, own);
    for (int c = 0; c < 2; c++)
        bytes[c] = bytes[VEC_BYTES + 2 + c] = pxf_video_chroma(row, j, c, beyond, pairs);
    return v_load(bytes + (beyond < 0 ? 0 : 4));
}

/* [half of a window][pixel of a pair]: U and V as words, in sixteenths. */
PXF_INLINE void interpolate_chroma(vec words[2][2], const pxf_video_row *row, ptrdiff_t i,
                                   ptrdiff_t count)
{
    foreach(j, 2)
    {
        if (j && row->chroma[0][0] == row->chroma[1][0])
            break;
        vec own = load_chroma(row, j, i);
        vec around[3] = {i ? load_chroma(row, j, i - 2) : chroma_at_end(row, j, own, -1, count / 2),
                         own,
                         i + VEC_BYTES < count ? load_chroma(row, j, i + 2)
                                               : chroma_at_end(row, j, own, count / 2, count / 2)};
        foreach(p, 2) foreach(half, 2)
        {
            int16_t weights;
            memcpy(&weights, row->weights[j][p], sizeof weights);
            words[half][p] = v_add_weighed_u8(j ? words[half][p] : v_zero(), around[p],
                                              around[p + 1], half, v_splat16(weights));
        }
    }
}

/* Byte `i` of a window whose halves each have their even pixels first. */
PXF_INLINE int by_column(int i, int half)
{
    return i / half * half + i % 2 * half / 2 + i % half / 2;
}

PXF_INLINE void store_video_floats(uint8_t *out, vec results[3][4])
{
    foreach(c, 3)
    {
        vec *v = results[c];
        vec columns[4] = {v_zip_low32(v[0], v[1]), v_zip_high32(v[0], v[1]),
                          v_zip_low32(v[2], v[3]), v_zip_high32(v[2], v[3])};
        v_zip_windows4(columns);
        foreach(k, 4) v[k] = columns[k];
    }
    foreach(k, 4) v_store_pixels(out + 3 * k * VEC_BYTES,
                                 (vec[]){results[0][k], results[1][k], results[2][k]}, 3, 4);
}

PXF_INLINE void video_step(bool floats, bool repeats, uint8_t *out, const pxf_video_row *row,
                           const pxf_recolor *how, ptrdiff_t i, ptrdiff_t count)
{
    bool packed = row->arrangement == PXF_CHROMA_PACKED;
    vec luma = packed ? load_packed_422(row, i, false) : v_load(row->luma + i);
    prefetch(row->luma, (i << packed) + READ_AHEAD, 2 * VEC_BYTES);
    foreach(c, 2)
        prefetch(row->chroma[1][c], i * pxf_chroma_spacing(row->arrangement) / 2 + READ_AHEAD, 1);
    vec words[2][2];
    if (repeats) {
        vec chroma = load_chroma(row, 0, i);
        words[0][0] = words[0][1] = v_zip_low8(chroma, v_zero());
        words[1][0] = words[1][1] = v_zip_high8(chroma, v_zero());
    } else {
        interpolate_chroma(words, row, i, count);
    }
    vec results[3][4];
    foreach(k, 4)
    {
        lane v[PXF_MAX_LANES] = {
            lane_of_i32(v_shuffle(luma, V_PATTERN(widening, k / 2 * 8 + k % 2, 2))),
            lane_of_i32(v_and(words[k / 2][k % 2], v_splat32(UINT16_MAX))),
            lane_of_i32(v_shr_u32(words[k / 2][k % 2], 16))};
        pxf_matrix(3, v, how->matrix);
        foreach(c, 3) results[c][k] = floats ? v_bits(clamp_to_bytes(v[c])) : v_round(v[c]);
    }
    if (floats) {
        store_video_floats(out + 3 * i * sizeof(float), results);
        return;
    }
    vec planes[PXF_MAX_LANES] = {[3] = v_splat32((int32_t)how->pixels.opaque)};
    foreach(c, 3) planes[c] = v_shuffle(pack_bytes(results[c]), V_PATTERN(by_column, 8));
    store_colors(out + i * how->pixels.lanes_out, planes, how->pixels.lanes_out, 1);
}

PXF_INLINE void video_as(bool floats, bool repeats, uint8_t *out, pxf_video_row row,
                         pxf_recolor how, size_t count)
{
    for (size_t i = 0; i < count; i = next_step(i, VEC_BYTES, count))
        video_step(floats, repeats, out, &row, &how, (ptrdiff_t)i, (ptrdiff_t)count);
}

static void recolor_video(uint8_t *out, const pxf_video_row *row, const pxf_recolor *from,
                          size_t count)
{
    /* Chroma stays in sixteenths; scaling its factors instead changes no bit. */
    pxf_recolor how = *from;
    for (int i = 0; i < PXF_MAX_MIX_OPERAND && !row->repeats; i++)
        how.matrix[i] *= i % 4 == 1 || i % 4 == 2 ? 0.0625F : 1;
    int form = (how.pixels.dtype == PXF_F32) | row->repeats << 1;
    foreach(k, 4) if (form == k) video_as(k & 1, k & 2, out, *row, how, count);
}

void FILL_SLOTS(shortcuts)(pxf_slots *slots)
{
    slots->shortcuts = (pxf_shortcut_slots){rescale, reorder, recolor, recolor_video, mask};
}
