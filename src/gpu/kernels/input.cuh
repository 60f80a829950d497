/* The step's input: the source, seen through its frame and the stages before the step. */
#pragma once

#include "gpu/kernels/chroma.cuh"
#include "gpu/kernels/stages.cuh"

constexpr bool SUBSAMPLED = format<SOURCE>::SUBSAMPLED;
constexpr int WHOLE_LANES =
    SUBSAMPLED ? 1 : format<SOURCE>::LANES; /* with a sample for each pixel */
/* The source's bytes are the input as they stand. */
constexpr bool RAW_BYTES = ON_BYTES && STAGES_BEFORE == 0;

/* A coordinate of the source: `at`, plus an offset that is known when compiling. */
struct place {
    int at;
    bool in_padding;
    int beyond;
};

PXF_INLINE place locate(const job &j, int axis, int position)
{
    pxf_axis frame = j.geometry.before[axis];
    int coordinate = pxf_axis_coordinate(frame, position);
    if (!FORM.before.padded)
        return {coordinate, false};
    if (FORM.before.border == PXF_BORDER_CONSTANT)
        return {coordinate, !pxf_axis_holds(frame, coordinate)};
    return {pxf_axis_fold(frame, FORM.before.border, coordinate), false};
}

/* A pixel's samples as they were loaded. Asking and taking are apart, so that several can be on
 * their way. */
struct asked_pixel {
    uint32_t bits[WHOLE_LANES];
    asked_chroma chroma[2];
};

constexpr int ASKED_PIXEL_WORDS = WHOLE_LANES + SUBSAMPLED * 2 * CHROMA_COLUMNS * CHROMA_ROWS;

PXF_INLINE asked_pixel ask_for_pixel(const surface &s, place x, place y)
{
    asked_pixel asked = {};
    if (x.in_padding || y.in_padding)
        return asked;
    FOR_UNROLLED (int c = 0; c < WHOLE_LANES; c++)
        asked.bits[c] = load_bits<SOURCE>(s, x.at, y.at, c, x.beyond);
    FOR_UNROLLED (int c = 0; c < 2 && SUBSAMPLED; c++)
        ask_for_chroma(s, x.at + x.beyond, y.at, 1 + c, asked.chroma[c]);
    return asked;
}

PXF_INLINE pixel take_pixel(const job &j, const asked_pixel &asked, place x, place y)
{
    pixel v = {};
    whereabouts at = {x.at + x.beyond, y.at, {}, x.in_padding || y.in_padding};
    FOR_UNROLLED (int c = 0; c < format<SOURCE>::LANES; c++)
        v.lane[c] = SUBSAMPLED && c > 0 ? take_chroma(j.source, asked.chroma[c - 1], at.x, at.y)
                                        : decode_sample<SOURCE>(asked.bits[c]);
    apply_before<1>(j, at, &v);
    return v;
}

PXF_INLINE pixel input_at(const job &j, place x, place y)
{
    return take_pixel(j, ask_for_pixel(j.source, x, y), x, y);
}

PXF_INLINE pixel input_inside(const job &j, int x, int y)
{
    return input_at(j, locate(j, PXF_X, x), locate(j, PXF_Y, y));
}

PXF_INLINE bool is_inside(const job &j, int x, int y, int width, int height)
{
    return x >= 0 && y >= 0 && x + width <= j.geometry.before[PXF_X].size &&
           y + height <= j.geometry.before[PXF_Y].size;
}

PXF_INLINE bool is_border_fill(const job &j, int axis, int position)
{
    return FORM.fill.column && (uint32_t)position >= (uint32_t)j.geometry.before[axis].size;
}

PXF_INLINE int fold_position(const job &j, int axis, int position)
{
    return pxf_border_index(FORM.border, position, j.geometry.before[axis].size);
}

PXF_INLINE pixel border_fill(const job &j)
{
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] = j.fill[c];
    return v;
}

/* At any position, with the step's border beyond the input's edges. */
PXF_INLINE pixel input_anywhere(const job &j, int x, int y)
{
    if (is_border_fill(j, PXF_X, x) || is_border_fill(j, PXF_Y, y))
        return border_fill(j);
    return input_inside(j, fold_position(j, PXF_X, x), fold_position(j, PXF_Y, y));
}

/*
 * The columns of a source row within which runs may be read. Their wide aligned loads also touch
 * bytes beside them, which is harmless between the first and last rows, whatever lies there.
 */
template <int N> PXF_INLINE span columns_for_runs(const surface &s, int y)
{
    constexpr int OVERREACH = raw_run<SOURCE, N>::OVERREACH;
    bool inner_row = y > 0 && y < s.height - 1 && s.width >= N + OVERREACH;
    return inner_row ? span{-N, s.width + N} : span{OVERREACH, s.width - OVERREACH};
}

PXF_INLINE bool runs_can_start_at(int column)
{
    return !format<SOURCE>::STRIDED && !(SUBSAMPLED && column % 2 != 0);
}

/*
 * The N pixels of the run at the source's (x, y), in the order of their positions. A run that has
 * only been asked for is taken once its chroma is on the way too.
 */
template <int N, class Run>
PXF_INLINE void input_run(const job &j, const Run &asked, int x, int y, pixel v[N])
{
    pxf_axis frame = j.geometry.before[PXF_X];
    FOR_UNROLLED (int k = 0; k < N; k++)
        v[k] = {};
    if constexpr (SUBSAMPLED) {
        read_subsampled_run<N>(j.source, asked, x, y, v);
    } else {
        raw_run<SOURCE, N> run = take_run(asked);
        FOR_UNROLLED (int k = 0; k < N * WHOLE_LANES; k++)
            v[k / WHOLE_LANES].lane[k % WHOLE_LANES] =
                sample_in(run, k / WHOLE_LANES, k % WHOLE_LANES);
    }
    apply_before<N>(j, {x, y, coordinates_of(frame, real_positions(FORM.before, frame)), false}, v);
    if (frame.step < 0) {
        FOR_UNROLLED (int k = 0; k < N / 2; k++) {
            pixel first = v[k];
            v[k] = v[N - 1 - k];
            v[N - 1 - k] = first;
        }
    }
}

/* The source's columns that some positions show, leaving out padding. */
PXF_INLINE span real_columns(const job &j, span positions)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    return coordinates_of(frame, intersection(positions, real_positions(FORM.before, frame)));
}

/* Asks early for some columns, at least one, of a row. `threads` take turns at its cache lines. */
PXF_INLINE void prefetch_source(const surface &s, span columns, int y, int thread, int threads)
{
    typedef format<SOURCE> F;
    constexpr int LINE_PIXELS = 128 / sample_step<SOURCE>(0);
    constexpr int PLANES = F::STRIDED              ? 0
                           : IN_GROUPS<SOURCE>     ? 1
                           : F::INTERLEAVED_CHROMA ? 2
                                                   : F::PLANES;
    FOR_ROLLED (int x = columns.begin + thread * LINE_PIXELS; x < columns.end + LINE_PIXELS - 1;
                x += threads * LINE_PIXELS) {
        FOR_UNROLLED (int p = 0; p < PLANES; p++) {
            int halved = SUBSAMPLED && p > 0;
            prefetch(
                sample_address<SOURCE>(s, pxf_min(x, columns.end - 1) >> halved, y >> halved, p));
        }
    }
}

/* The same for what is real of some positions. */
PXF_INLINE void prefetch_input(const job &j, span positions, int row, int thread, int threads)
{
    pxf_axis frame = j.geometry.before[PXF_Y];
    span columns = real_columns(j, positions);
    if (length_of(columns) > 0 && holds(real_positions(FORM.before, frame), row))
        prefetch_source(j.source, columns, pxf_axis_coordinate(frame, row), thread, threads);
}
