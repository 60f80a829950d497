/* The step's input: the source, seen through its frame and the stages before the step. */
#pragma once

#include "gpu/kernels/stages.cuh"

constexpr bool SUBSAMPLED = format<SOURCE>::SUBSAMPLED;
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

PXF_INLINE float between(float first, float second, float fraction)
{
    return fmaf(second - first, fraction, first);
}

PXF_INLINE float chroma_column(const surface &s, int x, pxf_chroma_taps rows, int lane)
{
    float upper = load_sample<SOURCE>(s, x, rows.first, lane);
    if (FORM.siting == PXF_SITING_REPEAT)
        return upper;
    return between(upper, load_sample<SOURCE>(s, x, rows.second, lane),
                   0.25F * (float)rows.quarters);
}

PXF_INLINE void load_source_pixel(const surface &s, place x, int y, pixel &v)
{
    FOR_UNROLLED (int c = 0; c < (SUBSAMPLED ? 1 : format<SOURCE>::LANES); c++)
        v.lane[c] = load_sample<SOURCE>(s, x.at, y, c, x.beyond);
    if constexpr (SUBSAMPLED) {
        pxf_chroma_taps columns = pxf_chroma_taps_at(FORM.siting, PXF_X, x.at + x.beyond, s.width);
        pxf_chroma_taps rows = pxf_chroma_taps_at(FORM.siting, PXF_Y, y, s.height);
        FOR_UNROLLED (int c = 1; c < 3; c++) {
            v.lane[c] = chroma_column(s, columns.first, rows, c);
            if (FORM.siting != PXF_SITING_REPEAT)
                v.lane[c] = between(v.lane[c], chroma_column(s, columns.second, rows, c),
                                    0.25F * (float)columns.quarters);
        }
    }
}

PXF_INLINE pixel input_at(const job &j, place x, place y)
{
    pixel v = {};
    whereabouts at = {x.at + x.beyond, y.at, {}, x.in_padding || y.in_padding};
    if (!at.in_padding)
        load_source_pixel(j.source, x, y.at, v);
    apply_before<1>(j, at, &v);
    return v;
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

/* The chroma of N pixels from an even column on. */
template <int N> PXF_INLINE void add_chroma(const surface &s, int x, int y, pixel v[N])
{
    pxf_chroma_taps rows = pxf_chroma_taps_at(FORM.siting, PXF_Y, y, s.height);
    FOR_UNROLLED (int c = 1; c < 3; c++) {
        float columns[N / 2 + 2];
        FOR_UNROLLED (int k = 0; k < N / 2 + 2; k++)
            columns[k] =
                chroma_column(s, pxf_clamp((x >> 1) - 1 + k, 0, (s.width - 1) >> 1), rows, c);
        FOR_UNROLLED (int k = 0; k < N; k++) {
            pxf_chroma_taps taps = pxf_chroma_taps_at(FORM.siting, PXF_X, k + 2, 2 * N + 4);
            v[k].lane[c] = taps.quarters ? between(columns[taps.first], columns[taps.second],
                                                   0.25F * (float)taps.quarters)
                                         : columns[taps.first];
        }
    }
}

/* The N pixels of the run at the source's (x, y), in the order of their positions. */
template <int N>
PXF_INLINE void input_run(const job &j, const raw_run<SOURCE, N> &run, int x, int y, pixel v[N])
{
    pxf_axis frame = j.geometry.before[PXF_X];

    FOR_UNROLLED (int k = 0; k < N; k++) {
        v[k] = {};
        FOR_UNROLLED (int c = 0; c < (SUBSAMPLED ? 1 : format<SOURCE>::LANES); c++)
            v[k].lane[c] = sample_in(run, k, c);
    }
    if constexpr (SUBSAMPLED)
        add_chroma<N>(j.source, x, y, v);
    apply_before<N>(j, {x, y, coordinates_of(frame, real_positions(FORM.before, frame)), false}, v);
    if (frame.step < 0) {
        FOR_UNROLLED (int k = 0; k < N / 2; k++) {
            pixel first = v[k];
            v[k] = v[N - 1 - k];
            v[N - 1 - k] = first;
        }
    }
}

/* Asks early for what is real of some columns of a row. `threads` take turns at its cache lines. */
PXF_INLINE void prefetch_input(const job &j, span positions, int row, int thread, int threads)
{
    constexpr int LINE_PIXELS = 128 / format<SOURCE>::PIXEL_BYTES;
    const pxf_axis *frame = j.geometry.before;
    positions = intersection(positions, real_positions(FORM.before, frame[PXF_X]));
    if (format<SOURCE>::STRIDED || length_of(positions) <= 0 ||
        !holds(real_positions(FORM.before, frame[PXF_Y]), row))
        return;
    span columns = coordinates_of(frame[PXF_X], positions);
    int y = pxf_axis_coordinate(frame[PXF_Y], row);
    FOR_ROLLED (int x = columns.begin + thread * LINE_PIXELS; x < columns.end + LINE_PIXELS - 1;
                x += threads * LINE_PIXELS) {
        FOR_UNROLLED (int p = 0; p < raw_run<SOURCE, 4>::PLANES; p++)
            prefetch(sample_address<SOURCE>(j.source, pxf_min(x, columns.end - 1), y, p));
    }
}
