/* Samples, pixels and runs of pixels, to and from memory. Types and layouts end here. */
#pragma once

#include "gpu/kernels/job.cuh"

/* The warp's index, in a way that tells the compiler that a branch on it cannot part the warp. */
PXF_INLINE int uniform_warp_index()
{
    return (int)from_lane(warp_index(), 0);
}

template <int WORDS> struct alignas(4 * WORDS) chunk {
    uint32_t word[WORDS];
};

/* The widest access, in words, that a run of `words` can be made of. */
static constexpr int granule_of(int words)
{
    return words % 4 == 0 ? 4 : words % 2 == 0 ? 2 : 1;
}

/* BROAD is for global memory, where other warps will soon read what lies beside the chunk. */
template <int GRANULE, bool BROAD = false>
PXF_INLINE void load_chunk(const char *address, uint32_t *words)
{
#ifdef PXF_HAS_BROAD_LOADS
    if (BROAD)
        return load_broadly<GRANULE>(address, words);
#endif
    chunk<GRANULE> loaded = *(const chunk<GRANULE> *)address;
    FOR_UNROLLED (int k = 0; k < GRANULE; k++)
        words[k] = loaded.word[k];
}

template <int GRANULE> PXF_INLINE void store_chunk(char *address, const uint32_t *words)
{
    chunk<GRANULE> stored;
    FOR_UNROLLED (int k = 0; k < GRANULE; k++)
        stored.word[k] = words[k];
    *(chunk<GRANULE> *)address = stored;
}

/*
 * WORDS words from any address, read in aligned chunks. Asking and taking are apart, so that a
 * thread can have several on their way.
 */
template <int WORDS> struct skewed_words {
    static constexpr int GRANULE = granule_of(WORDS);
    uint32_t wide[WORDS + GRANULE];
    int skew;
};

/* Reads one more granule if `skew` is not 0. */
template <bool BROAD = false, int WORDS>
PXF_INLINE void ask_for_words(const char *aligned, int skew, skewed_words<WORDS> &asked)
{
    constexpr int GRANULE = granule_of(WORDS);
    asked = {{}, skew};
    FOR_UNROLLED (int k = 0; k < WORDS; k += GRANULE)
        load_chunk<GRANULE, BROAD>(aligned + 4 * k, asked.wide + k);
    if (skew != 0)
        load_chunk<GRANULE, BROAD>(aligned + 4 * WORDS, asked.wide + WORDS);
}

template <int WORDS> PXF_INLINE void take_words(skewed_words<WORDS> asked, uint32_t words[WORDS])
{
    constexpr int GRANULE = granule_of(WORDS);
    uint32_t *wide = asked.wide;
    if (asked.skew != 0) {
        FOR_UNROLLED (int k = 0; k < (GRANULE > 2 ? WORDS + 2 : 0); k++)
            wide[k] = asked.skew & 8 ? wide[k + 2] : wide[k];
        FOR_UNROLLED (int k = 0; k < (GRANULE > 1 ? WORDS + 1 : 0); k++)
            wide[k] = asked.skew & 4 ? wide[k + 1] : wide[k];
        FOR_UNROLLED (int k = 0; k < WORDS; k++)
            wide[k] = shift_pair(wide[k], wide[k + 1], 8 * asked.skew);
    }
    FOR_UNROLLED (int k = 0; k < WORDS; k++)
        words[k] = wide[k];
}

/* 4:2:2: a row is made of groups of four samples, two of luma and one of each chroma. */
template <int S> constexpr bool IN_GROUPS = format<S>::FORM_OF.arrangement == PXF_CHROMA_PACKED;

/* From one sample of a lane to the next in its row. */
template <int S> static constexpr int sample_step(int lane)
{
    typedef format<S> F;
    int samples = IN_GROUPS<S> ? (lane > 0 ? 4 : 2) : F::INTERLEAVED_CHROMA && lane > 0 ? 2 : 1;
    return samples * F::PIXEL_BYTES;
}

/* A `beyond` that is known when compiling costs nothing: it adds that many pixels to x. */
template <int S>
PXF_INLINE char *sample_address(const surface &s, int x, int y, int lane, int beyond = 0)
{
    typedef format<S> F;
    int plane = F::PACKED ? 0 : F::INTERLEAVED_CHROMA ? pxf_min(lane, 1) : lane;
    char *row = F::FAR_ROWS ? s.plane[plane] + y * s.row_stride[plane]
                            : advance(s.plane[plane], y, (int)s.row_stride[plane]);
    if (F::STRIDED)
        return row + (x + beyond) * s.pixel_stride;
    int pixel_bytes = sample_step<S>(lane);
    return advance(row, x, pixel_bytes) + (beyond * pixel_bytes + (lane - plane) * F::SIZE);
}

template <int SIZE>
using bits_of_size =
    typename either<SIZE == 1, uint8_t, typename either<SIZE == 2, uint16_t, uint32_t>::type>::type;

template <int S>
PXF_INLINE uint32_t load_bits(const surface &s, int x, int y, int lane, int beyond = 0)
{
    const char *address = sample_address<S>(s, x, y, lane, beyond);
    if (format<S>::ALIGNED)
        return *(const bits_of_size<format<S>::SIZE> *)address;
    uint32_t bits = 0;
    FOR_UNROLLED (int k = 0; k < format<S>::SIZE; k++)
        bits |= (uint32_t)(uint8_t)address[k] << 8 * k;
    return bits;
}

/*
 * Under the bits of 2^23 a small whole number is a float already, which is faster than converting.
 */
constexpr uint32_t TWO_TO_23_BITS = 0x4B000000;

PXF_INLINE float small_to_float(uint32_t number)
{
    return pxf_bits_to_float(number | TWO_TO_23_BITS) - 8388608.0F;
}

PXF_INLINE uint32_t float_to_small(float whole_number)
{
    return pxf_float_to_bits(whole_number + 8388608.0F) - TWO_TO_23_BITS;
}

template <int S> PXF_INLINE float decode_sample(uint32_t bits)
{
    constexpr int DTYPE = format<S>::DTYPE;
    return DTYPE == PXF_U8 || DTYPE == PXF_U16 ? small_to_float(bits) : pxf_decode(DTYPE, bits);
}

template <int S>
PXF_INLINE float load_sample(const surface &s, int x, int y, int lane, int beyond = 0)
{
    return decode_sample<S>(load_bits<S>(s, x, y, lane, beyond));
}

/* Sample `index` of a run of words. */
template <int DTYPE> PXF_INLINE float sample_in(const uint32_t *words, int index)
{
    constexpr int SIZE = PXF_SAMPLE_SIZE(DTYPE);
    uint32_t word = words[index * SIZE / 4];
    int byte = index * SIZE % 4;
    if (DTYPE == PXF_U8 || DTYPE == PXF_U16) {
        uint32_t selector = SIZE == 1 ? 0x7440 + byte : 0x7410 + 0x11 * byte;
        return pxf_bits_to_float(pick_bytes(word, TWO_TO_23_BITS, selector)) - 8388608.0F;
    }
    return pxf_decode(DTYPE, word >> 8 * byte & 0xFFFFFFFFU >> (32 - 8 * SIZE));
}

/* The bytes `first`, `first + stride` and so on of a run of words, as one word. */
PXF_INLINE uint32_t gather_bytes(const uint32_t *words, int first, int stride)
{
    int at[4] = {first, first + stride, first + 2 * stride, first + 3 * stride};
    if (stride == 1 && first % 4 == 0)
        return words[first / 4];
    int low = at[0] / 4;
    uint32_t selector = 0;
    FOR_UNROLLED (int k = 0; k < 4; k++)
        selector |= (at[k] - 4 * low) % 8 << 4 * k;
    uint32_t word = pick_bytes(words[low], words[pxf_min(low + 1, at[3] / 4)], selector);
    FOR_UNROLLED (int source = low + 2; source <= at[3] / 4; source++) {
        selector = 0;
        FOR_UNROLLED (int k = 0; k < 4; k++)
            selector |= (at[k] / 4 == source ? 4 + at[k] % 4 : k) << 4 * k;
        word = pick_bytes(word, words[source], selector);
    }
    return word;
}

/* N neighbouring pixels as they lie in memory. Of 4:2:0, the luma alone. */
template <int S, int N> struct raw_run {
    static constexpr int PLANES = format<S>::SUBSAMPLED ? 1 : format<S>::PLANES;
    static constexpr int WORDS = N * sample_step<S>(0) / 4;
    /* How many pixels beyond the run, on either side, its aligned accesses may touch. */
    static constexpr int OVERREACH = (4 * granule_of(WORDS) - 2) / sample_step<S>(0) + 1;
    uint32_t words[PLANES][WORDS];
};

template <int S, int N> struct asked_run {
    skewed_words<raw_run<S, N>::WORDS> planes[raw_run<S, N>::PLANES];
};

template <int S> PXF_INLINE bool chroma_comes_first(const surface &s)
{
    return IN_GROUPS<S> && s.plane[1] < s.plane[0];
}

template <int WORDS>
PXF_INLINE void ask_for_words_at(const char *address, skewed_words<WORDS> &asked,
                                 int beyond_bytes = 0)
{
    /* These read short pieces of many rows. Resizes are slower with broad loads. */
    constexpr bool BROAD = FORM.kernel == PXF_KERNEL_STENCIL || FORM.kernel == PXF_KERNEL_WARP;
    int skew = (int)((uint64_t)address % (4 * granule_of(WORDS)));
    ask_for_words<BROAD>(address - skew + beyond_bytes, skew, asked);
}

/* `beyond` is a number of pixels that makes whole runs. */
template <int S, int N>
PXF_INLINE void ask_for_run(const surface &s, int x, int y, asked_run<S, N> &asked, int beyond = 0)
{
    FOR_UNROLLED (int p = 0; p < raw_run<S, N>::PLANES; p++) {
        const char *address =
            sample_address<S>(s, x, y, p) - (chroma_comes_first<S>(s) ? format<S>::SIZE : 0);
        ask_for_words_at(address, asked.planes[p], beyond * sample_step<S>(0));
    }
}

template <int S, int N> PXF_INLINE raw_run<S, N> take_run(const asked_run<S, N> &asked)
{
    raw_run<S, N> run;
    FOR_UNROLLED (int p = 0; p < run.PLANES; p++)
        take_words(asked.planes[p], run.words[p]);
    return run;
}

template <int S, int N> PXF_INLINE raw_run<S, N> take_run(const raw_run<S, N> &taken)
{
    return taken;
}

template <int S, int N> PXF_INLINE raw_run<S, N> load_run(const surface &s, int x, int y)
{
    asked_run<S, N> asked;
    ask_for_run(s, x, y, asked);
    return take_run(asked);
}

template <int S, int N> PXF_INLINE raw_run<S, N> load_aligned_run(const surface &s, int x, int y)
{
    raw_run<S, N> run;
    constexpr int GRANULE = granule_of(run.WORDS);
    FOR_UNROLLED (int p = 0; p < run.PLANES; p++) {
        FOR_UNROLLED (int k = 0; k < run.WORDS; k += GRANULE)
            load_chunk<GRANULE>(sample_address<S>(s, x, y, p) + 4 * k, run.words[p] + k);
    }
    return run;
}

template <int S, int N> PXF_INLINE float sample_in(const raw_run<S, N> &run, int index, int lane)
{
    typedef format<S> F;
    return F::PACKED ? sample_in<F::DTYPE>(run.words[0], index * F::LANES + lane)
                     : sample_in<F::DTYPE>(run.words[lane], index);
}

/* Only the sample's own bytes of the result count. */
PXF_INLINE uint32_t encode_sample(float value)
{
    constexpr int DTYPE = format<TARGET>::DTYPE;
    return DTYPE == PXF_U8 ? encode_two_bytes(value, value, 0) : pxf_encode(DTYPE, value);
}

/* Word `index` of a plane of the target that holds the pixels `v`. */
PXF_INLINE uint32_t encode_word(const pixel *v, int plane, int index)
{
    typedef format<TARGET> F;
    constexpr int COUNT = 4 / F::SIZE;
    float samples[4];
    FOR_UNROLLED (int k = 0; k < COUNT; k++) {
        int at = index * COUNT + k;
        samples[k] = F::PACKED ? v[at / F::LANES].lane[at % F::LANES] : v[at].lane[plane];
    }
    if (F::DTYPE == PXF_U8)
        return encode_two_bytes(samples[0], samples[1],
                                encode_two_bytes(samples[2], samples[3], 0));
    uint32_t word = 0;
    FOR_UNROLLED (int k = 0; k < COUNT; k++)
        word |= pxf_encode(F::DTYPE, samples[k]) << 8 * F::SIZE * k;
    return word;
}

PXF_INLINE void store_pixel(const job &j, int x, int y, const pixel &v)
{
    typedef format<TARGET> F;
    FOR_UNROLLED (int c = 0; c < F::LANES; c++) {
        char *address = sample_address<TARGET>(j.target, x, y, c);
        uint32_t bits = encode_sample(v.lane[c]);
        if (F::ALIGNED) {
            *(bits_of_size<F::SIZE> *)address = (bits_of_size<F::SIZE>)bits;
        } else {
            FOR_UNROLLED (int k = 0; k < F::SIZE; k++)
                address[k] = (char)(bits >> 8 * k);
        }
    }
}
