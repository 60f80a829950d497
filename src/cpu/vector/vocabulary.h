/*
 * The slots in this folder are written once, for any width of vector. Each file is built once for
 * each instruction set, whose header defines the words below. A `vec` holds integers, a `lane`
 * floats and a `real` doubles, VEC_BYTES of them, in windows of 16 bytes. Besides plain arithmetic
 * and the words of lane_scalar.h and real_scalar.h:
 *
 * Memory
 *   v_load_part, v_store_part     the first `size` bytes alone; a load gives zeros for the rest
 *   v_load_windows                window w from base + offsets[w * stride]
 *   v_load_half_windows           likewise, but only each window's first 8 bytes
 *   v_store_windows               window w to `to` + w * stride, in order
 *   v_load_pixels, v_store_pixels a vector for each lane, from or to packed pixels
 *   v_load_byte_pixels            likewise, but only VEC_FLOATS pixels, and each byte to a dword
 *   prefetches_best_unaided       whether prefetch instructions slow a plain, long stream down
 *   v_stream, where HAS_V_STREAM  aligned, past the caches; other threads see it after v_stream_end
 *
 * Within each window
 *   V_PATTERN                     every window alike, with byte i as f(i, ...)
 *   v_shuffle                     a byte for each index below 16; zero where its top bit is set
 *   v_zip_low, v_zip_high         interleaves the low or the high halves
 *   v_blend64                     the low half of `a` and the high half of `b`
 *   v_pack                        narrows two vectors of signed numbers, and saturates
 *   v_swap32, v_swap64            dword i trades places with dword i ^ 1, or i ^ 2
 *   V_EVERY_OTHER                 every other dword of `a` and then of `b`, from the one each names
 *
 * Across windows
 *   v_order_pack                  puts what packing two vectors gave in their order
 *   v_order_double_pack           likewise for four vectors and two rounds of packing
 *   v_zip_windows2 and 4          the first window of each vector, then the second of each, ...
 *   v_previous16                  each word's predecessor; for the first, the last of `before`
 *   v_compact                     the first `dwords` of each window, side by side, and then rubbish
 *   v_shuffle_wide, BYTES_OF      with 64 bytes only: a shuffle and a pattern of the whole vector
 *   v_look_up                     each byte's entry in a table of 256
 *   v_widen                       the first samples, each to 32 bits
 *   real_of_floats, real_of_i32   the first or the second half of a vector's numbers
 *   lane_mask_bits                a bit for each lane, with the first lowest
 *
 * Arithmetic
 *   v_mul_high, v_mul_round_i16   a * b >> 16; and a * b >> 15, rounded
 *   v_dot_u8                      sums of two neighbouring products, u8 by i8, which fit an i16
 *   v_dot_i16, v_add_dot_i16      likewise, i16 by i16 to an i32
 *   v_add_weighed_u8              adds a half of `a` and of `b`, times a repeated pair of i8
 *   v_add_weighed                 likewise to dwords, of a quarter of two rows of bytes or a half
 *                                 of two of words, times a pair of i16; a null sum is zero
 *   v_mean_u16                    (a + b + 1) / 2
 *   v_count_less, v_keep_less     n + 1 where a < b; v where a < b, and 0 elsewhere
 *   v_other, where HAS_V_OTHER    of a and b, the one that c is not, in one instruction
 *   v_round                       half to even, of numbers below 2^31; NaN gives 0 or less
 *   round_for_pack                likewise of any number, for a pack to an unsigned type
 *   round_for_signed_pack         for any pack: NaN gives its type's least value
 *   v_truncate                    two vectors of doubles that fit an i32; NaN gives the least
 *   v_settled                     keeps GCC from regrouping a sum's terms, which makes it spill
 */
#ifndef PXF_CPU_VECTOR_VOCABULARY_H
#define PXF_CPU_VECTOR_VOCABULARY_H

#if defined(__aarch64__)
#include "cpu/arm/neon.h"
#elif defined(__AVX512F__)
#include "cpu/x86/avx512.h"
#else
#include "cpu/x86/avx2.h"
#endif

enum {
    VEC_FLOATS = VEC_BYTES / 4,
    VEC_WINDOWS = VEC_BYTES / PXF_WINDOW,
    VEC_HALF_LINES = (VEC_BYTES + 31) / 32,
    /* In bytes. While a block is in its stages, nothing else asks for the source. */
    READ_AHEAD = 3072,
    WRITE_AHEAD = 1024,
    LONG_STREAM = 1 << 18,
    /* The lightest loops take strides of two lines, or counting and prefetching would outweigh
     * them. */
    STRIDE = 128,
    STRIDE_VECTORS = STRIDE / VEC_BYTES
};

/* Runs `body(i, n, ...)` on whole steps, and once more on what is left. It can work in place. */
#define IN_STEPS(step, count, body, ...)                  \
    do {                                                  \
        size_t i_ = 0;                                    \
        for (; i_ + (step) <= (count); i_ += (step))      \
            body(i_, step, __VA_ARGS__);                  \
        if (i_ < (count))                                 \
            body(i_, ((count)-i_) % (step), __VA_ARGS__); \
    } while (0)

/*
 * AMD's processors bring a long stream fastest with no prefetch instructions, and the older ones as
 * several parts side by side. There, this runs `body(i, VEC_BYTES, ...)` on nearly all of `count`
 * bytes, and sets `done` to how many. Elsewhere that is 0.
 */
#define IN_PARTS(parts, count, done, body, ...)                                          \
    do {                                                                                 \
        const int parts_ = VEC_BYTES < 64 ? (parts) : 1;                                 \
        size_t part_ = part_of_stream(count, parts_);                                    \
        for (size_t i_ = 0; i_ < part_; i_ += STRIDE)                                    \
            foreach(k_, parts_ *STRIDE_VECTORS)                                          \
                body(i_ + k_ / STRIDE_VECTORS * part_ + k_ % STRIDE_VECTORS * VEC_BYTES, \
                     VEC_BYTES, __VA_ARGS__);                                            \
        (done) = parts_ * part_;                                                         \
    } while (0)

PXF_INLINE size_t part_of_stream(size_t count, size_t parts)
{
    return count >= LONG_STREAM && prefetches_best_unaided() ? count / parts / STRIDE * STRIDE : 0;
}

/* Steps through `count`, which is at least one step. The last step overlaps the one before it. */
PXF_INLINE size_t next_step(size_t i, size_t step, size_t count)
{
    if (__builtin_expect(i + 2 * step <= count, 1))
        return i + step;
    return i + step == count ? count : count - step;
}

/*
 * Runs `body(i, n, ...)` on VEC_BYTES samples at a time wherever there are as many; not in place.
 * In a long row the first step is cut short, so that the stores to `out` cross no cache lines.
 */
#define IN_OVERLAPPING_STEPS(count, out, size, body, ...)          \
    do {                                                           \
        if ((count) < VEC_BYTES)                                   \
            body(0, count, __VA_ARGS__);                           \
        else                                                       \
            IN_LONG_STEPS(1, count, out, size, body, __VA_ARGS__); \
    } while (0)

/* Likewise, where `body` does `vectors` times VEC_BYTES samples and there are at least as many. */
#define IN_LONG_STEPS(vectors, count, out, size, body, ...)              \
    do {                                                                 \
        size_t step_ = (size_t)(vectors)*VEC_BYTES;                      \
        size_t last_ = (count)-step_;                                    \
        size_t next_ = step_ - VEC_BYTES + first_step(out, size, count); \
        for (size_t i_ = 0;; next_ += step_) {                           \
            body(i_, VEC_BYTES, __VA_ARGS__);                            \
            if (i_ == last_)                                             \
                break;                                                   \
            i_ = next_ < last_ ? next_ : last_;                          \
        }                                                                \
    } while (0)

PXF_INLINE size_t first_step(const void *out, size_t size, size_t count)
{
    return VEC_BYTES - (count < 16 * VEC_BYTES ? 0 : (uintptr_t)out % VEC_BYTES / size);
}

/* How much of `size` bytes falls in vector number `k`. */
PXF_INLINE size_t part_size(size_t size, int k)
{
    size_t before = (size_t)k * VEC_BYTES;
    return size <= before ? 0 : size - before < VEC_BYTES ? size - before : VEC_BYTES;
}

/* Vector number `k` of `size` bytes, which may end in it or before it. */
PXF_INLINE vec load_nth(const uint8_t *from, size_t size, int k)
{
    return part_size(size, k) ? v_load_part(from + k * VEC_BYTES, part_size(size, k)) : v_zero();
}

PXF_INLINE void store_nth(uint8_t *to, size_t size, int k, vec v)
{
    if (part_size(size, k))
        v_store_part(to + k * VEC_BYTES, v, part_size(size, k));
}

/*
 * The first `dwords` of each window, side by side, and then up to a vector of rubbish. Two stores
 * cost less than a permutation across windows, but four cost more.
 */
PXF_INLINE void store_compact(uint8_t *to, vec v, int dwords)
{
    if (VEC_WINDOWS <= 2 && !(__builtin_constant_p(dwords) && dwords == 4))
        v_store_windows(to, 4 * (ptrdiff_t)dwords, v);
    else
        v_store(to, dwords == 4 ? v : v_compact(v, dwords));
}

PXF_INLINE void prefetch(const uint8_t *row, size_t offset, size_t size)
{
    for (size_t done = 0; done < size; done += 64)
        __builtin_prefetch((const void *)((uintptr_t)row + offset + done));
}

PXF_INLINE lane load_floats(const void *floats, size_t i, size_t count)
{
    return lane_of_bits(v_load_part((const uint8_t *)floats + 4 * i, 4 * count));
}

PXF_INLINE void store_floats(void *floats, size_t i, size_t count, lane v)
{
    v_store_part((uint8_t *)floats + 4 * i, v_bits(v), 4 * count);
}

/* Each window as a matrix of 4 by 4 dwords. */
PXF_INLINE void v_transpose(vec v[4])
{
    vec low[2] = {v_zip_low32(v[0], v[1]), v_zip_low32(v[2], v[3])};
    vec high[2] = {v_zip_high32(v[0], v[1]), v_zip_high32(v[2], v[3])};
    v[0] = v_zip_low64(low[0], low[1]);
    v[1] = v_zip_high64(low[0], low[1]);
    v[2] = v_zip_low64(high[0], high[1]);
    v[3] = v_zip_high64(high[0], high[1]);
}

/* A bfloat16 in the low half of each dword. */
PXF_INLINE vec v_bf16(lane a)
{
    vec odd = v_and(v_shr_u32(v_bits(a), 16), v_splat32(1));
    vec rounded = v_shr_u32(v_add32(v_add32(v_bits(a), v_splat32(0x7FFF)), odd), 16);
    return v_bits(
        lane_select(lane_differs(a, a), lane_of_bits(v_splat32(0x7FFF)), lane_of_bits(rounded)));
}

PXF_INLINE lane lane_round_bf16(lane a)
{
    return lane_of_bits(v_shl32(v_bf16(a), 16));
}

PXF_INLINE lane lane_round_f16(lane a)
{
    return lane_of_f16(v_f16(a));
}

/* Floats as i32 that are in the same order. Its own inverse. */
PXF_INLINE vec v_float_order(vec v)
{
    return v_xor(v, v_shr_u32(v_shr_i32(v, v_splat32(31)), 1));
}

/* Calls f(lanes, ...) with a constant. */
#define WITH_LANES(f, lanes, ...)       \
    ((lanes) == 1   ? f(1, __VA_ARGS__) \
     : (lanes) == 2 ? f(2, __VA_ARGS__) \
     : (lanes) == 3 ? f(3, __VA_ARGS__) \
                    : f(4, __VA_ARGS__))

/* Four vectors of i32 as bytes, window by window. */
PXF_INLINE vec pack_bytes(const vec v[4])
{
    return v_pack_u8(v_pack_i16(v[0], v[1]), v_pack_i16(v[2], v[3]));
}

#include "plan/shared/stage_math.h"

#endif
