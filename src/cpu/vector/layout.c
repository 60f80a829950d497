/* Slots that change the samples' type or place. */
#include "cpu/vector/fronts.h"

PXF_INLINE void decode_step(size_t i, size_t n, pxf_dtype dtype, void *floats, const uint8_t *in)
{
    size_t size = PXF_SAMPLE_SIZE(dtype);
    prefetch(in, i * size + READ_AHEAD, 1);
    store_floats(floats, i, n, decode_vector(dtype, v_load_part(in + i * size, n * size)));
}

PXF_INLINE void encode_step(size_t i, size_t n, pxf_dtype dtype, uint8_t *out,
                            const uint8_t *floats)
{
    size_t size = PXF_SAMPLE_SIZE(dtype);
    lane v[4];
    foreach(k, encoded_at_once(dtype) / VEC_FLOATS) v[k] =
        lane_of_bits(load_nth(floats + 4 * i, 4 * n, k));
    v_store_part(out + i * size, encode_vectors(dtype, v), n * size);
}

#define CONVERSIONS(name, dtype)                                                      \
    static void decode_##name(void *floats, const void *samples, size_t count)        \
    {                                                                                 \
        IN_STEPS(VEC_FLOATS, count, decode_step, dtype, floats, samples);             \
    }                                                                                 \
    static void encode_##name(void *samples, const void *floats, size_t count)        \
    {                                                                                 \
        IN_STEPS(encoded_at_once(dtype), count, encode_step, dtype, samples, floats); \
    }
PXF_EACH_DTYPE(CONVERSIONS)

PXF_INLINE void split_as(int lanes, int size, uint8_t *const *planes, const uint8_t *pixels,
                         size_t count)
{
    uint8_t *to[PXF_MAX_LANES];
    memcpy(to, planes, lanes * sizeof *to);
    for (size_t i = 0; i < count * size; i = next_step(i, VEC_BYTES, count * size)) {
        vec v[PXF_MAX_LANES];
        prefetch(pixels, i * lanes + READ_AHEAD, lanes * VEC_BYTES);
        v_load_pixels(v, pixels + i * lanes, lanes, size);
        foreach(c, lanes) v_store(to[c] + i, v[c]);
    }
}

PXF_INLINE void merge_as(int lanes, int size, uint8_t *pixels, const uint8_t *const *planes,
                         size_t count)
{
    const uint8_t *from[PXF_MAX_LANES];
    memcpy(from, planes, lanes * sizeof *from);
    for (size_t i = 0; i < count * size; i = next_step(i, VEC_BYTES, count * size)) {
        vec v[PXF_MAX_LANES];
        foreach(c, lanes) v[c] = v_load(from[c] + i);
        prefetch(pixels, i * lanes + READ_AHEAD, lanes * VEC_BYTES);
        v_store_pixels(pixels + i * lanes, v, lanes, size);
    }
}

#define WITH_SIZE(f, lanes, size, ...)        \
    ((size) == 1   ? f(lanes, 1, __VA_ARGS__) \
     : (size) == 2 ? f(lanes, 2, __VA_ARGS__) \
                   : f(lanes, 4, __VA_ARGS__))
#define WITH_PIXEL(f, lanes, size, ...)                  \
    ((lanes) == 2   ? WITH_SIZE(f, 2, size, __VA_ARGS__) \
     : (lanes) == 3 ? WITH_SIZE(f, 3, size, __VA_ARGS__) \
                    : WITH_SIZE(f, 4, size, __VA_ARGS__))

static void split(uint8_t *const *planes, const uint8_t *pixels, int lanes, int size, size_t count)
{
    if (count * size < VEC_BYTES)
        pxf_split_portably(planes, pixels, lanes, size, count);
    else
        WITH_PIXEL(split_as, lanes, size, planes, pixels, count);
}

static void merge(uint8_t *pixels, const uint8_t *const *planes, int lanes, int size, size_t count)
{
    if (count * size < VEC_BYTES)
        pxf_merge_portably(pixels, planes, lanes, size, count);
    else
        WITH_PIXEL(merge_as, lanes, size, pixels, planes, count);
}

/* Byte `i` of the whole items at the end of `width` bytes, last first. */
PXF_INLINE int reversing(int i, int width, int size)
{
    return width - (i / size + 1) * size + i % size;
}

/* What lies after a row is most likely the next one. */
PXF_INLINE void prefetch_reversed(const uint8_t *out, const uint8_t *in, size_t size, size_t left)
{
    prefetch(in, 2 * size - left, 1);
    prefetch(out, READ_AHEAD, 1);
}

PXF_INLINE void reverse_as(int size, uint8_t *out, const uint8_t *in, size_t count)
{
    size_t left = count * size;
#if VEC_BYTES == 64
    for (int run = VEC_BYTES / size * size; left >= VEC_BYTES; left -= run, out += run) {
        prefetch_reversed(out, in, count * size, left);
        v_store(out, v_shuffle_wide(v_load(in + left - VEC_BYTES),
                                    BYTES_OF(reversing, VEC_BYTES, size), false));
    }
#else
    int run = PXF_WINDOW / size * size;
    const int32_t offsets[] = {-PXF_WINDOW, -PXF_WINDOW - run};
    for (; left >= (size_t)(VEC_WINDOWS - 1) * run + PXF_WINDOW; left -= VEC_WINDOWS * run) {
        prefetch_reversed(out, in, count * size, left);
        vec v = v_shuffle(v_load_windows(in + left, offsets, 1),
                          V_PATTERN(reversing, PXF_WINDOW, size));
        if (run == PXF_WINDOW)
            v_store(out, v);
        else
            v_store_windows(out, run, v);
        out += VEC_WINDOWS * run;
    }
#endif
    for (; left; left -= size, out += size)
        memcpy(out, in + left - size, size);
}

static void reverse(uint8_t *out, const uint8_t *in, int size, size_t count)
{
    /* clang-format off */
    switch (size) {
    case 1: reverse_as(1, out, in, count); break;
    case 2: reverse_as(2, out, in, count); break;
    case 3: reverse_as(3, out, in, count); break;
    case 4: reverse_as(4, out, in, count); break;
    case 6: reverse_as(6, out, in, count); break;
    case 8: reverse_as(8, out, in, count); break;
    case 12: reverse_as(12, out, in, count); break;
    default: reverse_as(16, out, in, count); break;
    }
    /* clang-format on */
}

PXF_INLINE void pick_as(int32_t copies, uint8_t *out, ptrdiff_t stride, const uint8_t *row,
                        pxf_pick at)
{
    size_t w = 0;
    for (; w + VEC_WINDOWS + (at.overlap > 0) <= (size_t)at.windows; w += VEC_WINDOWS) {
        vec v =
            v_shuffle(v_load_windows(row, at.offsets + w, 1), v_load(at.shuffles + w * PXF_WINDOW));
        for (int32_t j = 0; j < copies; j++) {
            uint8_t *to = out + j * stride + w * at.bytes;
            prefetch(to, 8 * stride, 1);
            if (at.bytes == PXF_WINDOW)
                v_store(to, v);
            else
                v_store_windows(to, at.bytes, v);
        }
    }
    for (; w < (size_t)at.windows; w++) {
        vec shuffle = v_load_part(at.shuffles + w * PXF_WINDOW, PXF_WINDOW);
        vec v = v_shuffle(v_load_part(row + at.offsets[w], PXF_WINDOW), shuffle);
        out -= w + 1 == (size_t)at.windows ? at.overlap : 0;
        for (int32_t j = 0; j < copies; j++)
            v_store_part(out + j * stride + w * at.bytes, v, PXF_WINDOW);
    }
}

static void pick(uint8_t *out, ptrdiff_t stride, int32_t copies, const uint8_t *row,
                 const pxf_pick *table)
{
    if (copies == 1)
        pick_as(1, out, stride, row, *table);
    else if (copies == 2)
        pick_as(2, out, stride, row, *table);
    else
        pick_as(copies, out, stride, row, *table);
}

#ifdef HAS_V_STREAM
static void stream(uint8_t *out, const uint8_t *in, size_t size)
{
    for (size_t i = 0; i < size; i += VEC_BYTES)
        v_stream(out + i, v_load(in + i));
    if (!size)
        v_stream_end();
}
#endif

void FILL_SLOTS(layout)(pxf_slots *slots)
{
#define FILL_CONVERSIONS(name, dtype) \
    slots->decode[dtype] = decode_##name, slots->encode[dtype] = encode_##name;
    PXF_EACH_DTYPE(FILL_CONVERSIONS)
    slots->split = split;
    slots->merge = merge;
    slots->reverse = reverse;
    slots->pick = pick;
#ifdef HAS_V_STREAM
    if (VEC_BYTES == 32) /* memory is no quicker in a wider vector */
        slots->stream = stream;
#endif
    fill_front_slots(slots);
}
