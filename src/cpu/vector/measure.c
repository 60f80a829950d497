/* Ranges and sums. Pixels are sorted into a vector for each lane as they are loaded. */
#include "cpu/vector/vocabulary.h"

#include "cpu/x86/doubles.h"

enum {
    SUM_VECTORS = PXF_PARTIAL_SUMS * sizeof(double) / VEC_BYTES
};

/* The two quantities of one lane: the lowest and highest, or the sum and the sum of squares. */
typedef struct running {
    vec whole[2];
    doubles sums[2][SUM_VECTORS];
} running;

/* The signed twin of pxf_key_of. */
PXF_INLINE vec signed_keys(vec bits)
{
    return v_xor(bits, v_shr_u32(v_shr_i32(bits, v_splat32(31)), 1));
}

PXF_INLINE void add_bytes(int kind, running *r, vec v)
{
    if (kind == PXF_TALLY_RANGE) {
        r->whole[0] = v_min_u8(r->whole[0], v);
        r->whole[1] = v_max_u8(r->whole[1], v);
        return;
    }
    r->whole[0] = v_add32(r->whole[0], v_dot_i16(v_dot_u8(v, v_splat8(1)), v_splat16(1)));
    if (kind == PXF_TALLY_SQUARES) {
        vec even = v_and(v, v_splat16(0xFF));
        vec odd = v_shr_u16(v, 8);
        r->whole[1] = v_add32(r->whole[1], v_add_dot_i16(v_dot_i16(even, even), odd, odd));
    }
}

/* A float's square is exact in a double, so fusing it into the sum changes nothing. */
PXF_INLINE void add_floats(int kind, running *r, vec v)
{
    if (kind == PXF_TALLY_RANGE) {
        r->whole[0] = v_min_i32(r->whole[0], signed_keys(v));
        r->whole[1] = v_max_i32(r->whole[1], signed_keys(v));
        return;
    }
    foreach(half, 2)
    {
        doubles wide = doubles_of(lane_of_bits(v), half);
        int k = half % SUM_VECTORS;
        r->sums[0][k] += wide;
        if (kind == PXF_TALLY_SQUARES)
            r->sums[1][k] = doubles_fma(wide, wide, r->sums[1][k]);
    }
}

PXF_INLINE void add_pixels(int kind, int dtype, running *r, const uint8_t *from, int lanes)
{
    vec planes[PXF_MAX_LANES];
    if (lanes == 1)
        planes[0] = v_load(from);
    else
        v_load_pixels(planes, from, lanes, PXF_SAMPLE_SIZE(dtype));
    foreach(c, lanes)
    {
        if (dtype == PXF_U8)
            add_bytes(kind, &r[c], planes[c]);
        else
            add_floats(kind, &r[c], planes[c]);
    }
}

/* Fills a short step with pixels that change nothing: black for sums, and repeats for a range. */
static void pad_step(uint8_t *step, const uint8_t *from, size_t size, int lanes, bool repeats)
{
    size_t whole = (size_t)lanes * VEC_BYTES;
    memset(step, 0, whole);
    memcpy(step, from, size);
    for (; repeats && size < whole; size *= 2)
        memcpy(step + size, step, size < whole - size ? size : whole - size);
}

static void finish_byte_range(double parts[2], vec lowest, vec highest)
{
    uint8_t bytes[2][VEC_BYTES];
    v_store(bytes[0], lowest);
    v_store(bytes[1], highest);
    uint8_t low = UINT8_MAX;
    uint8_t high = 0;
    for (int i = 0; i < VEC_BYTES; i++) {
        low = bytes[0][i] < low ? bytes[0][i] : low;
        high = bytes[1][i] > high ? bytes[1][i] : high;
    }
    parts[0] = ~pxf_key_of(low);
    parts[1] = pxf_key_of(high);
}

static void finish_float_range(double parts[2], vec lowest, vec highest)
{
    int32_t keys[2][VEC_FLOATS];
    v_store(keys[0], lowest);
    v_store(keys[1], highest);
    int32_t low = INT32_MAX;
    int32_t high = INT32_MIN;
    for (int i = 0; i < VEC_FLOATS; i++) {
        low = pxf_min(low, keys[0][i]);
        high = pxf_max(high, keys[1][i]);
    }
    parts[0] = (uint32_t)low ^ 0x7FFFFFFFU;
    parts[1] = (uint32_t)high ^ 0x80000000U;
}

PXF_INLINE double finish_sum(int dtype, const running *r, int quantity)
{
    double sums[PXF_PARTIAL_SUMS];
    uint32_t whole[VEC_FLOATS];
    if (dtype != PXF_U8) {
        memcpy(sums, r->sums[quantity], sizeof sums);
        return pxf_add_partial_sums(sums);
    }
    v_store(whole, r->whole[quantity]);
    uint32_t total = 0;
    for (int i = 0; i < VEC_FLOATS; i++)
        total += whole[i];
    return total;
}

PXF_INLINE running start(int kind, int dtype)
{
    running r = {0};
    if (kind == PXF_TALLY_RANGE) {
        r.whole[0] = v_splat32(dtype == PXF_U8 ? -1 : INT32_MAX);
        r.whole[1] = v_splat32(dtype == PXF_U8 ? 0 : INT32_MIN);
    }
    return r;
}

PXF_INLINE void measure_lanes(int lanes, int kind, int dtype, double (*parts)[2],
                              const uint8_t *pixels, size_t count)
{
    size_t step = (size_t)lanes * VEC_BYTES;
    size_t size = count * lanes * PXF_SAMPLE_SIZE(dtype);
    uint8_t padded[PXF_MAX_LANES * VEC_BYTES];
    const uint8_t *last = kind == PXF_TALLY_RANGE && size >= step ? pixels + size - step : padded;
    if (size % step && last == padded)
        pad_step(padded, pixels + size / step * step, size % step, lanes, kind == PXF_TALLY_RANGE);
    running r[PXF_MAX_LANES];
    foreach(c, lanes) r[c] = start(kind, dtype);
    for (size_t i = 0; i + step <= size; i += step) {
        prefetch(pixels, i + READ_AHEAD, step);
        add_pixels(kind, dtype, r, pixels + i, lanes);
    }
    if (size % step)
        add_pixels(kind, dtype, r, last, lanes);
    foreach(c, lanes)
    {
        if (kind == PXF_TALLY_RANGE)
            (dtype == PXF_U8 ? finish_byte_range : finish_float_range)(parts[c], r[c].whole[0],
                                                                       r[c].whole[1]);
        else
            foreach(quantity, 2) parts[c][quantity] = finish_sum(dtype, &r[c], quantity);
    }
}

PXF_INLINE void measure(int kind, int dtype, double (*parts)[2], const uint8_t *pixels, int lanes,
                        size_t count)
{
    WITH_LANES(measure_lanes, lanes, kind, dtype, parts, pixels, count);
}

PXF_EACH_MEASURE_SLOT(PXF_DEFINE_MEASURE_SLOT)

void FILL_SLOTS(measure)(pxf_slots *slots)
{
    PXF_EACH_MEASURE_SLOT(PXF_SET_MEASURE_SLOT)
}
