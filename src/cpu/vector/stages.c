/* Slots that run stages. The arithmetic is stage_math.h's; here each kind gets its own loop. */
#include "cpu/vector/lanes.h"

#include "cpu/slots/stage_lanes.h"

/* `i` and `n` count bytes. */
PXF_INLINE void map_vector(size_t i, size_t n, const pxf_map *stage, uint8_t *out,
                           const uint8_t *in)
{
    lane v = lane_of_bits(v_load_part(in + i, n));
    lane w = stage->second ? lane_of_bits(v_load_part((const uint8_t *)stage->second + i, n)) : v;
    v_store_part(out + i, v_bits(map_lane(stage, v, w)), n);
}

PXF_INLINE void map_step(size_t i, size_t n, size_t done, const pxf_map *stage, void *out,
                         const void *in)
{
    i = done + 4 * i;
    if (stage->second) { /* two streams from memory outrun the processor's own prefetching */
        prefetch(in, i + READ_AHEAD, 1);
        prefetch(stage->second, i + READ_AHEAD, 1);
        prefetch(out, i + WRITE_AHEAD, 1);
    }
    map_vector(i, 4 * n, stage, out, in);
}

PXF_INLINE void map_as(int kind, int dtype, pxf_map stage, void *out, const void *in, size_t count)
{
    stage.kind = kind;
    stage.dtype = dtype;
    if (kind != PXF_STAGE_BLEND && kind != PXF_STAGE_FUNCTION)
        stage.second = NULL;
    size_t done = 0;
    if (stage.second && (kind == PXF_STAGE_BLEND || stage.variant <= PXF_FUNCTION_GREATER))
        IN_PARTS(2, 4 * count, done, map_vector, &stage, out, in);
    IN_STEPS(VEC_FLOATS, count - done / 4, map_step, done, &stage, out, in);
}

PXF_INLINE void map_function_as(int function, void *out, const void *in, pxf_map stage,
                                size_t count)
{
    stage.variant = function;
    map_as(PXF_STAGE_FUNCTION, stage.dtype, stage, out, in, count);
}

static void map_function(void *out, const void *in, pxf_map stage, size_t count)
{
#define MAP_FUNCTION(name)                                           \
    case PXF_FUNCTION_##name:                                        \
        map_function_as(PXF_FUNCTION_##name, out, in, stage, count); \
        break;
    switch (stage.variant) {
        PXF_EACH_FUNCTION(MAP_FUNCTION)
    default:
        break;
    }
}

static void map(void *out, const void *in, const pxf_map *stage, size_t count)
{
    int kind = stage->kind;
    if (kind == PXF_STAGE_AFFINE)
        map_as(PXF_STAGE_AFFINE, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_FUNCTION)
        map_function(out, in, *stage, count);
    else if (kind == PXF_STAGE_TABLE)
        map_as(PXF_STAGE_TABLE, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_BLEND)
        map_as(PXF_STAGE_BLEND, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_LOOKUP)
        map_as(PXF_STAGE_LOOKUP, PXF_F32, *stage, out, in, count);
    else if (kind == PXF_STAGE_ROUND)
        map_as(PXF_STAGE_ROUND, stage->dtype, *stage, out, in, count);
    else if (stage->dtype == PXF_U8)
        map_as(PXF_STAGE_CLAMP, PXF_U8, *stage, out, in, count);
    else
        map_as(PXF_STAGE_CLAMP, stage->dtype, *stage, out, in, count);
}

PXF_INLINE void mix_step(size_t i, size_t n, pxf_stage_form form, uint8_t *const *out,
                         const uint8_t *const *in, const float *a)
{
    lane v[PXF_MAX_LANES];
    foreach(c, form.lanes) v[c] = load_floats(in[c], i, n);
    mix_lanes(form, v, a);
    foreach(c, pxf_mixed_lanes(form)) store_floats(out[c], i, n, v[c]);
}

/* The copies let the compiler keep in registers what a store might otherwise have changed. */
PXF_INLINE void mix_as(pxf_stage_form form, uint8_t *const *out, const uint8_t *const *in,
                       const float *a, size_t count)
{
    uint8_t *to[PXF_MAX_LANES];
    const uint8_t *from[PXF_MAX_LANES];
    float numbers[PXF_MAX_MIX_OPERAND];
    memcpy(to, out, pxf_mixed_lanes(form) * sizeof *to);
    memcpy(from, in, form.lanes * sizeof *from);
    memcpy(numbers, a,
           (form.kind == PXF_STAGE_MATRIX  ? 4 * form.rows
            : form.kind == PXF_STAGE_COLOR ? PXF_COLOR_OPERAND
                                           : 1) *
               sizeof *a);
    IN_STEPS(VEC_FLOATS, count, mix_step, form, to, from, numbers);
}

static void mix(uint8_t *const *out, const uint8_t *const *in, pxf_stage_form form, const float *a,
                size_t count)
{
#define MIX_AS(kind_, lanes_, rows_) \
    mix_as((pxf_stage_form){.kind = (kind_), .lanes = (lanes_), .rows = (rows_)}, out, in, a, count)
#define MIX_COLOR(name)                                                                          \
    if (form.variant == PXF_FUNCTION_##name)                                                     \
        mix_as((pxf_stage_form){PXF_STAGE_COLOR, 3, .variant = PXF_FUNCTION_##name}, out, in, a, \
               count);
    if (form.kind == PXF_STAGE_COLOR) {
        PXF_EACH_COLOR_FUNCTION(MIX_COLOR)
        return;
    }
    if (form.kind == PXF_STAGE_MATRIX)
        form.rows == 3   ? MIX_AS(PXF_STAGE_MATRIX, 3, 3)
        : form.rows == 2 ? MIX_AS(PXF_STAGE_MATRIX, 3, 2)
                         : MIX_AS(PXF_STAGE_MATRIX, 3, 1);
    else if (form.kind == PXF_STAGE_PREMULTIPLY)
        form.lanes == 4 ? MIX_AS(PXF_STAGE_PREMULTIPLY, 4, 0) : MIX_AS(PXF_STAGE_PREMULTIPLY, 2, 0);
    else if (form.kind == PXF_STAGE_UNPREMULTIPLY)
        form.lanes == 4 ? MIX_AS(PXF_STAGE_UNPREMULTIPLY, 4, 0)
                        : MIX_AS(PXF_STAGE_UNPREMULTIPLY, 2, 0);
    else
        form.lanes == 4 ? MIX_AS(PXF_STAGE_UNPREMULTIPLY_DOWN, 4, 0)
                        : MIX_AS(PXF_STAGE_UNPREMULTIPLY_DOWN, 2, 0);
#undef MIX_AS
}

/* Bytes. */

typedef uint8_t bytes __attribute__((vector_size(VEC_BYTES)));

PXF_INLINE void prefetch_ends(uint8_t *out, const uint8_t *in, size_t i, size_t size)
{
    prefetch(in, i + READ_AHEAD, size);
    prefetch(out, i + WRITE_AHEAD, size);
}

/* What a function gives when nothing is scaled, and a comparison gives white. */
PXF_INLINE bytes plain_function(int function, bytes v, bytes w)
{
    bytes least = (bytes)v_min_u8((vec)v, (vec)w);
    bytes most = (bytes)v_max_u8((vec)v, (vec)w);
    /* clang-format off */
    switch (function) {
    case PXF_FUNCTION_ADD:           return v + (bytes)v_min_u8((vec)~v, (vec)w);
    case PXF_FUNCTION_SUBTRACT:      return v - least;
    case PXF_FUNCTION_DIFFERENCE:    return most - least;
    case PXF_FUNCTION_MINIMUM:       return least;
    case PXF_FUNCTION_MAXIMUM:       return most;
    case PXF_FUNCTION_AND:           return v & w;
    case PXF_FUNCTION_OR:            return v | w;
    case PXF_FUNCTION_XOR:           return v ^ w;
    case PXF_FUNCTION_LESS:          return (bytes)(v < w);
    case PXF_FUNCTION_LESS_EQUAL:    return (bytes)(v <= w);
    case PXF_FUNCTION_EQUAL:         return (bytes)(v == w);
    case PXF_FUNCTION_NOT_EQUAL:     return (bytes)(v != w);
    case PXF_FUNCTION_GREATER_EQUAL: return (bytes)(v >= w);
    default:                         return (bytes)(v > w);
    }
    /* clang-format on */
}

PXF_INLINE bool has_plain_form(int function)
{
    return function <= PXF_FUNCTION_GREATER && function != PXF_FUNCTION_MULTIPLY &&
           function != PXF_FUNCTION_DIVIDE && function != PXF_FUNCTION_MAGNITUDE &&
           function != PXF_FUNCTION_PHASE;
}

PXF_INLINE vec combine_in_floats(const pxf_map *stage, vec v, vec w)
{
    vec results[4];
    foreach(k, 4)
    {
        vec widen = V_PATTERN(widening, 4 * k, 1);
        results[k] = round_for_pack(
            map_lane(stage, lane_of_i32(v_shuffle(v, widen)), lane_of_i32(v_shuffle(w, widen))));
    }
    return pack_bytes(results);
}

PXF_INLINE void combine_step(size_t i, size_t n, bool plain, const pxf_map *stage, uint8_t *out,
                             const uint8_t *in)
{
    vec v = v_load_part(in + i, n);
    vec w = v_load_part((const uint8_t *)stage->second + i, n);
    v_store_part(out + i,
                 plain ? (vec)plain_function(stage->variant, (bytes)v, (bytes)w)
                       : combine_in_floats(stage, v, w),
                 n);
}

PXF_INLINE void combine_as(bool plain, int kind, int function, uint8_t *out, const uint8_t *in,
                           pxf_map stage, size_t count)
{
    stage.kind = kind;
    stage.dtype = PXF_U8;
    stage.variant = function;
    if (!stage.second)
        __builtin_unreachable();
    size_t i = 0;
    if (plain)
        IN_PARTS(2, count, i, combine_step, true, &stage, out, in);
    for (; i < count; i += VEC_BYTES) {
        size_t n =
            __builtin_expect(i + VEC_BYTES <= count, 1) ? VEC_BYTES : (count - i) % VEC_BYTES;
        prefetch_ends(out, in, i, 1);
        prefetch(stage.second, i + READ_AHEAD, 1);
        combine_step(i, n, plain, &stage, out, in);
    }
}

PXF_INLINE void combine_function(int function, uint8_t *out, const uint8_t *in,
                                 const pxf_map *stage, size_t count)
{
    float unit = function >= PXF_FUNCTION_LESS ? UINT8_MAX : 1;
    if (has_plain_form(function) && stage->a == unit && stage->b == 1)
        combine_as(true, PXF_STAGE_FUNCTION, function, out, in, *stage, count);
    else if (function <= PXF_FUNCTION_GREATER) /* the rest take no second image */
        combine_as(false, PXF_STAGE_FUNCTION, function, out, in, *stage, count);
}

static void combine_bytes(uint8_t *out, const uint8_t *in, const pxf_map *stage, size_t count)
{
#define COMBINE(name)                          \
    if (stage->variant == PXF_FUNCTION_##name) \
        combine_function(PXF_FUNCTION_##name, out, in, stage, count);
    if (stage->kind == PXF_STAGE_BLEND) {
        combine_as(false, PXF_STAGE_BLEND, 0, out, in, *stage, count);
        return;
    }
    PXF_EACH_FUNCTION(COMBINE)
}

PXF_INLINE void rule_step(size_t i, size_t n, uint8_t *out, const uint8_t *in, pxf_byte_rule rule)
{
    bytes v = (bytes)v_load_part(in + i, n);
    bytes upper = (bytes)(v >= rule.split);
    bytes keep = (upper & (uint8_t)(rule.keep[0] ^ rule.keep[1])) ^ rule.keep[0];
    bytes flip = (upper & (uint8_t)(rule.flip[0] ^ rule.flip[1])) ^ rule.flip[0];
    v_store_part(out + i, (vec)((v & keep) ^ flip), n);
}

PXF_INLINE void rule_as(uint8_t *out, const uint8_t *in, pxf_byte_rule rule, size_t count)
{
    size_t i;
    IN_PARTS(4, count, i, rule_step, out, in, rule);
    for (; i + STRIDE <= count; i += STRIDE) {
        prefetch_ends(out, in, i, STRIDE);
        foreach(k, STRIDE_VECTORS) rule_step(i + k * VEC_BYTES, VEC_BYTES, out, in, rule);
    }
    prefetch_ends(out, in, i, STRIDE);
    IN_STEPS(VEC_BYTES, count - i, rule_step, out + i, in + i, rule);
}

static void rule_bytes(uint8_t *out, const uint8_t *in, pxf_byte_rule rule, size_t count)
{
    if (rule.split == 0) /* a rule in one piece needs no comparison */
        rule_as(out, in, (pxf_byte_rule){.keep[1] = rule.keep[1], .flip[1] = rule.flip[1]}, count);
    else
        rule_as(out, in, rule, count);
}

/* `a[p]` and `b[p]` suit the first four bytes of each window, where the vector starts at lane p. */
PXF_INLINE void affine_step(size_t i, size_t n, int lanes, uint8_t *out, const uint8_t *in,
                            const lane *a, const lane *b)
{
    foreach(j, lanes)
    {
        vec v = load_nth(in + i, n, j);
        vec results[4];
        prefetch(in, i + j * VEC_BYTES + READ_AHEAD, 1);
        foreach(k, 4)
        {
            int first = (j * VEC_BYTES + 4 * k) % lanes;
            results[k] = v_round(lane_fma(lane_of_i32(v_shuffle(v, V_PATTERN(widening, 4 * k, 1))),
                                          a[first], b[first]));
        }
        store_nth(out + i, n, j, pack_bytes(results));
    }
}

PXF_INLINE void affine_as(int period, int lanes, uint8_t *out, const uint8_t *in,
                          const float *numbers, size_t count)
{
    lane a[3];
    lane b[3];
    foreach(p, period) foreach(e, VEC_FLOATS)
    {
        int c = (p + e / 4 * PXF_WINDOW + e % 4) % lanes;
        a[p][e] = numbers[c];
        b[p][e] = numbers[lanes + c];
    }
    IN_STEPS((size_t)period * VEC_BYTES, count, affine_step, period, out, in, a, b);
}

static void affine_pixels(uint8_t *out, const uint8_t *in, int lanes, const float *numbers,
                          size_t count)
{
    if (lanes == 3)
        affine_as(3, 3, out, in, numbers, count);
    else
        affine_as(1, lanes == 2 ? 2 : 4, out, in, numbers, count);
}

PXF_INLINE void copy_step(size_t i, size_t n, uint8_t *out, const uint8_t *in)
{
    v_store_part(out + i, v_load_part(in + i, n), n);
}

PXF_INLINE void copy_stride(size_t i, uint8_t *out, const uint8_t *in, ptrdiff_t ahead)
{
    if (ahead) {
        prefetch(in, i + (size_t)ahead, STRIDE);
        prefetch(out, i + WRITE_AHEAD, STRIDE);
    }
    foreach(k, STRIDE_VECTORS) copy_step(i + k * VEC_BYTES, VEC_BYTES, out, in);
}

/* The first and the last stride overlap the others, whose stores then cross no lines. */
static void copy_bytes(uint8_t *out, const uint8_t *in, ptrdiff_t ahead, size_t count)
{
    if (count < STRIDE) {
        IN_STEPS(VEC_BYTES, count, copy_step, out, in);
        return;
    }
    if ((size_t)ahead < count + STRIDE && prefetches_best_unaided())
        ahead = 0; /* the rows make one stream */
    copy_stride(0, out, in, ahead);
    for (size_t i = STRIDE - (uintptr_t)out % VEC_BYTES; i + STRIDE < count; i += STRIDE)
        copy_stride(i, out, in, ahead);
    copy_stride(count - STRIDE, out, in, ahead);
}

void FILL_SLOTS(stages)(pxf_slots *slots)
{
    slots->stages.map = map;
    slots->stages.mix = mix;
    slots->stages.combine_bytes = combine_bytes;
    slots->stages.rule_bytes = rule_bytes;
    slots->stages.affine_pixels = affine_pixels;
    slots->stages.copy_bytes = copy_bytes;
}
