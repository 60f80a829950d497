/* The stages of one side, applied to pixels in registers. */
#pragma once

#include "gpu/kernels/access.cuh"

/* Where N neighbouring pixels are, under their frame. A run may have pixels that are not `real`. */
struct whereabouts {
    int x, y;
    span real;
    bool in_padding; /* of a constant border; only ever a single pixel */
};

static constexpr bool fill_follows(int stage, int end)
{
    return stage < end &&
           (FORM.stages[stage].form.kind == PXF_STAGE_FILL || fill_follows(stage + 1, end));
}

template <int I, int N>
PXF_INLINE void load_second(const surface &s, const whereabouts &at, pixel second[N])
{
    if constexpr (N > 1 && !format<I>::STRIDED) {
        constexpr int OVERREACH = raw_run<I, N>::OVERREACH;
        if (at.x - OVERREACH >= at.real.begin && at.x + N + OVERREACH <= at.real.end) {
            raw_run<I, N> run = load_run<I, N>(s, at.x, at.y);
            FOR_UNROLLED (int k = 0; k < N * format<I>::LANES; k++)
                second[k % N].lane[k / N] = sample_in(run, k % N, k / N);
            return;
        }
    }
    FOR_UNROLLED (int k = 0; k < N; k++) {
        int x = N > 1 ? pxf_clamp(at.x + k, at.real.begin, at.real.end - 1) : at.x;
        FOR_UNROLLED (int c = 0; c < format<I>::LANES; c++)
            second[k].lane[c] = load_sample<I>(s, x, at.y, c);
    }
}

template <int I, int END, int N>
PXF_INLINE void apply_stages(const job &j, const whereabouts &at, pixel v[N])
{
    if constexpr (I < END) {
        constexpr pxf_stage_form STAGE = FORM.stages[I].form;
        const stage_values &values = j.stages[I];
        pixel second[N] = {};
        if constexpr (STAGE.kind == PXF_STAGE_BLEND) {
            constexpr bool ENDS_AT_PADDING = fill_follows(I, END);
            if (!(ENDS_AT_PADDING && at.in_padding))
                load_second<I, N>(values.second, at, second);
        }
        FOR_UNROLLED (int k = 0; k < N; k++) {
            if constexpr (STAGE.kind >= PXF_STAGE_SWIZZLE) {
                pxf_mix_pixel(STAGE, v[k].lane, values.a);
            } else {
                FOR_UNROLLED (int c = 0; c < STAGE.rows; c++) {
                    float &sample = v[k].lane[c];
                    const float *table =
                        STAGE.kind == PXF_STAGE_LOOKUP ? values.tables + c * PXF_LEVELS : nullptr;
                    sample = STAGE.kind == PXF_STAGE_FILL && at.in_padding
                                 ? values.a[c]
                                 : pxf_map_sample(STAGE.kind, STAGE.dtype, sample, values.a[c],
                                                  values.b[c], second[k].lane[c], table);
                }
            }
        }
        apply_stages<I + 1, END, N>(j, at, v);
    }
}

template <int N> PXF_INLINE void apply_before(const job &j, const whereabouts &at, pixel v[N])
{
    apply_stages<0, STAGES_BEFORE, N>(j, at, v);
}

template <int N> PXF_INLINE void apply_after(const job &j, const whereabouts &at, pixel v[N])
{
    apply_stages<STAGES_BEFORE, STAGES, N>(j, at, v);
}
