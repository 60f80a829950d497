/* The chroma of a 4:2:0 or 4:2:2 source, brought to full size. */
#pragma once

#include "gpu/kernels/access.cuh"

/* The samples that one pixel's chroma is made of. */
constexpr int CHROMA_COLUMNS = FORM.siting == PXF_SITING_REPEAT ? 1 : 2;
constexpr int CHROMA_ROWS = IN_GROUPS<SOURCE> ? 1 : CHROMA_COLUMNS;

PXF_INLINE float between(float first, float second, float fraction)
{
    return fmaf(second - first, fraction, first);
}

PXF_INLINE pxf_chroma_taps chroma_columns(const surface &s, int x)
{
    return pxf_chroma_taps_at(FORM.siting, PXF_X, x, s.width);
}

PXF_INLINE pxf_chroma_taps chroma_rows(const surface &s, int y)
{
    return pxf_chroma_rows_at(FORM.source.arrangement, FORM.siting, y, s.height);
}

template <int COUNT> PXF_INLINE float mix_chroma(const float samples[COUNT], pxf_chroma_taps taps)
{
    return COUNT == 1 ? samples[0]
                      : between(samples[0], samples[COUNT - 1], 0.25F * (float)taps.quarters);
}

struct asked_chroma {
    uint32_t bits[CHROMA_COLUMNS][CHROMA_ROWS];
};

PXF_INLINE void ask_for_chroma(const surface &s, int x, int y, int lane, asked_chroma &asked)
{
    pxf_chroma_taps columns = chroma_columns(s, x);
    pxf_chroma_taps rows = chroma_rows(s, y);
    FOR_UNROLLED (int k = 0; k < CHROMA_COLUMNS; k++) {
        FOR_UNROLLED (int r = 0; r < CHROMA_ROWS; r++)
            asked.bits[k][r] = load_bits<SOURCE>(s, k ? columns.second : columns.first,
                                                 r ? rows.second : rows.first, lane);
    }
}

PXF_INLINE float take_chroma(const surface &s, const asked_chroma &asked, int x, int y)
{
    float columns[CHROMA_COLUMNS];
    FOR_UNROLLED (int k = 0; k < CHROMA_COLUMNS; k++) {
        float rows[CHROMA_ROWS];
        FOR_UNROLLED (int r = 0; r < CHROMA_ROWS; r++)
            rows[r] = decode_sample<SOURCE>(asked.bits[k][r]);
        columns[k] = mix_chroma<CHROMA_ROWS>(rows, chroma_rows(s, y));
    }
    return mix_chroma<CHROMA_COLUMNS>(columns, chroma_columns(s, x));
}

/* The samples under a run of N pixels, with one more on either side: [lane - 1][column][row]. */
template <int N> using chroma_of_run = float[2][N / 2 + 2][CHROMA_ROWS];

/* Some of those columns, a sample at a time. Any beyond the source repeat its edge. */
template <int N, int FIRST, int END>
PXF_INLINE void load_chroma_columns(const surface &s, int x, pxf_chroma_taps rows,
                                    chroma_of_run<N> &chroma)
{
    FOR_UNROLLED (int k = FIRST; k < END; k++) {
        int column = pxf_clamp((x >> 1) - 1 + k, 0, (s.width - 1) >> 1);
        FOR_UNROLLED (int i = 0; i < 2 * CHROMA_ROWS; i++)
            chroma[i % 2][k][i / 2] =
                load_sample<SOURCE>(s, column, i / 2 ? rows.second : rows.first, 1 + i % 2);
    }
}

/* All but the outer two, from their planes, in wide loads if those are safe. */
template <int N>
PXF_INLINE void load_chroma_planes(const surface &s, int x, pxf_chroma_taps rows,
                                   chroma_of_run<N> &chroma)
{
    typedef format<SOURCE> F;
    constexpr int TOGETHER = F::INTERLEAVED_CHROMA ? 2 : 1;
    constexpr int WORDS = (N / 2 * sample_step<SOURCE>(1) + 3) / 4;
    int last_row = CHROMA_ROWS == 1 ? rows.first : rows.second;
    if (x < 0 || x + N > s.width || s.width < 2 * N || rows.first == 0 ||
        last_row == (s.height - 1) >> 1) {
        load_chroma_columns<N, 1, N / 2 + 1>(s, x, rows, chroma);
        return;
    }
    skewed_words<WORDS> asked[CHROMA_ROWS * 2 / TOGETHER];
    FOR_UNROLLED (int i = 0; i < 2 * CHROMA_ROWS; i += TOGETHER)
        ask_for_words_at(
            sample_address<SOURCE>(s, x >> 1, i / 2 ? rows.second : rows.first, 1 + i % 2),
            asked[i / TOGETHER]);
    FOR_UNROLLED (int i = 0; i < 2 * CHROMA_ROWS; i += TOGETHER) {
        uint32_t words[WORDS];
        take_words(asked[i / TOGETHER], words);
        FOR_UNROLLED (int k = 0; k < N / 2 * TOGETHER; k++)
            chroma[i % 2 + k % TOGETHER][1 + k / TOGETHER][i / 2] = sample_in<F::DTYPE>(words, k);
    }
}

/* A run of 4:2:2 as YUYV, whichever order it lies in. */
template <int N>
PXF_INLINE void put_luma_first(const surface &s, const uint32_t *words, uint32_t *ordered)
{
    constexpr int SIZE = format<SOURCE>::SIZE;
    uint32_t selector = !chroma_comes_first<SOURCE>(s) ? 0x3210
                        : SIZE == 1                    ? 0x2301
                        : SIZE == 2                    ? 0x1032
                                                       : 0x7654;
    FOR_UNROLLED (int k = 0; k < raw_run<SOURCE, N>::WORDS; k++)
        ordered[k] = pick_bytes(words[k], words[SIZE == 4 ? k ^ 1 : k], selector);
}

/* The three lanes of a run that starts at an even column. */
template <int N, class Run>
PXF_INLINE void read_subsampled_run(const surface &s, const Run &asked, int x, int y, pixel v[N])
{
    constexpr int DTYPE = format<SOURCE>::DTYPE;
    pxf_chroma_taps rows = chroma_rows(s, y);
    chroma_of_run<N> chroma;
    load_chroma_columns<N, 0, 1>(s, x, rows, chroma);
    load_chroma_columns<N, N / 2 + 1, N / 2 + 2>(s, x, rows, chroma);
    if constexpr (!IN_GROUPS<SOURCE>)
        load_chroma_planes<N>(s, x, rows, chroma);
    raw_run<SOURCE, N> run = take_run(asked);
    uint32_t groups[run.WORDS];
    if constexpr (IN_GROUPS<SOURCE>) {
        put_luma_first<N>(s, run.words[0], groups);
        FOR_UNROLLED (int k = 0; k < N; k++)
            chroma[k % 2][1 + k / 2][0] = sample_in<DTYPE>(groups, 2 * k + 1);
        if (CHROMA_COLUMNS > 1 && (x < 0 || x + N > s.width))
            load_chroma_columns<N, 1, N / 2 + 1>(s, x, rows, chroma);
    }
    FOR_UNROLLED (int k = 0; k < N; k++) {
        v[k].lane[0] = IN_GROUPS<SOURCE> ? sample_in<DTYPE>(groups, 2 * k) : sample_in(run, k, 0);
        pxf_chroma_taps taps = pxf_chroma_taps_at(FORM.siting, PXF_X, k + 2, 2 * N + 4);
        FOR_UNROLLED (int c = 0; c < 2; c++) {
            float columns[2] = {mix_chroma<CHROMA_ROWS>(chroma[c][taps.first], rows),
                                mix_chroma<CHROMA_ROWS>(chroma[c][taps.second], rows)};
            v[k].lane[1 + c] = taps.quarters ? mix_chroma<2>(columns, taps) : columns[0];
        }
    }
}
