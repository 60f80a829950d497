/* The stages of one side, applied to pixels in registers. */
#pragma once

#include "gpu/kernels/access.cuh"

/* Where N neighbouring pixels are, under their frame. A run may have pixels that are not `real`. */
struct whereabouts {
    int x, y;
    span real;
    bool in_padding; /* of a constant border; only ever a single pixel */
};

/* Only floats from memory and a division of floats bring one, short of absurd parameters. */
static constexpr bool may_be_nan(int stage)
{
    bool found = FORM.source.dtype > PXF_I16;
    for (int i = 0; i < stage; i++) {
        pxf_kernel_stage earlier = FORM.stages[i];
        found = found || earlier.second.dtype > PXF_I16 || earlier.a.on_device ||
                earlier.b.on_device ||
                (earlier.form.kind == PXF_STAGE_FUNCTION && earlier.form.dtype > PXF_I16);
    }
    return found;
}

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
        constexpr bool ALIGNED = FORM.aligned_rows && FORM.stages[I].form.kind != PXF_STAGE_PASTE;
        if (ALIGNED || (at.x - OVERREACH >= at.real.begin && at.x + N + OVERREACH <= at.real.end)) {
            raw_run<I, N> run =
                ALIGNED ? load_aligned_run<I, N>(s, at.x, at.y) : load_run<I, N>(s, at.x, at.y);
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

PXF_INLINE span window_of(const stage_values &values, int axis)
{
    return {values.site.window[axis][0], values.site.window[axis][1]};
}

template <int N> PXF_INLINE bool meets_window(const stage_values &values, const whereabouts &at)
{
    return holds(window_of(values, PXF_Y), at.y) &&
           length_of(intersection(window_of(values, PXF_X), {at.x, at.x + N})) > 0;
}

template <int I, int N>
PXF_INLINE void paste(const stage_values &values, whereabouts at, pixel v[N])
{
    span columns = window_of(values, PXF_X);
    pixel second[N];
    at.real = columns;
    load_second<I, N>(values.second, at, second);
    FOR_UNROLLED (int k = 0; k < N; k++) {
        FOR_UNROLLED (int c = 0; c < format<I>::LANES; c++)
            if (holds(columns, at.x + k))
                v[k].lane[c] = second[k].lane[c] * values.b[c];
    }
}

template <int I, int N>
PXF_INLINE void apply_effect(const stage_values &values, const whereabouts &at, pixel v[N])
{
    constexpr pxf_stage_form STAGE = FORM.stages[I].form;
    const pxf_site &site = values.site;
    pixel second[N] = {};
    if constexpr (STAGE.has_second)
        load_second<I, N>(values.second, at, second);
    int x = (at.x - site.start[PXF_X]) * site.step[PXF_X];
    pxf_spot spots[N];
    FOR_UNROLLED (int k = 0; k < N; k++) {
        spots[k].x = k ? fmaf((float)site.step[PXF_X], (float)k, (float)x) : (float)x;
        spots[k].column = x + k * site.step[PXF_X];
        FOR_UNROLLED (int c = 0; c < STAGE.rows; c++) {
            spots[k].v[c] = v[k].lane[c];
            spots[k].second[c] = second[k].lane[c];
        }
    }
    pxf_effect effect = {values.a, values.b, values.list, site.key, first_channel()};
    pxf_spot_row row = {STAGE.rows, (at.y - site.start[PXF_Y]) * site.step[PXF_Y]};
    pxf_apply_effect(STAGE.variant, &effect, row, spots, N);
    FOR_UNROLLED (int k = 0; k < N * STAGE.rows; k++)
        v[k % N].lane[k / N] = spots[k % N].v[k / N];
}

template <int I>
PXF_INLINE float map_sample(const stage_values &values, int c, float v, float second,
                            bool in_padding)
{
    constexpr pxf_stage_form STAGE = FORM.stages[I].form;
    float a = values.a[c];
    float b = values.b[c];
#ifdef PXF_HAS_QUICK_CLAMP
    if constexpr (STAGE.kind == PXF_STAGE_CLAMP &&
                  (STAGE.dtype == PXF_U8 || STAGE.dtype == PXF_U16) && !may_be_nan(I))
        return pxf_quick_clamp(v, pxf_white(STAGE.dtype));
#endif
    if constexpr (STAGE.kind == PXF_STAGE_FILL)
        return in_padding ? a : v;
    else if constexpr (STAGE.kind == PXF_STAGE_FUNCTION)
        return pxf_apply_function(STAGE.variant, STAGE.dtype, v, STAGE.has_second ? second * b : b,
                                  a);
    else if constexpr (STAGE.kind == PXF_STAGE_TABLE)
        return pxf_table_entry(STAGE.variant,
                               values.list + (STAGE.variant & PXF_TABLE_PER_CHANNEL
                                                  ? (first_channel() + c) * ((int)b + 1)
                                                  : 0),
                               v, a, b);
    else
        return pxf_map_sample(STAGE.kind, STAGE.dtype, v, a, b, second,
                              STAGE.kind == PXF_STAGE_LOOKUP ? values.tables + c * PXF_LEVELS
                                                             : nullptr);
}

template <int I, int N>
PXF_INLINE void apply_stage(const stage_values &values, const whereabouts &at, pixel v[N])
{
    constexpr pxf_stage_form STAGE = FORM.stages[I].form;
    pixel second[N] = {};
    if constexpr (STAGE.has_second)
        load_second<I, N>(values.second, at, second);
    FOR_UNROLLED (int k = 0; k < N; k++) {
        if constexpr (STAGE.kind == PXF_STAGE_COLOR) {
            pxf_apply_color_function(STAGE.variant, v[k].lane, values.a);
        } else if constexpr (STAGE.kind >= PXF_STAGE_SWIZZLE) {
            pxf_mix_pixel(STAGE, v[k].lane, values.a);
        } else {
            FOR_UNROLLED (int c = 0; c < STAGE.rows; c++)
                v[k].lane[c] =
                    map_sample<I>(values, c, v[k].lane[c], second[k].lane[c], at.in_padding);
        }
    }
}

template <int I, int END, int N>
PXF_INLINE void apply_stages(const job &j, const whereabouts &at, pixel v[N])
{
    if constexpr (I < END) {
        constexpr pxf_stage_form STAGE = FORM.stages[I].form;
        /* Padding has no second image until its fill. */
        constexpr bool ENDS_AT_PADDING = STAGE.has_second && fill_follows(I, END);
        if (j.stages[I].applies && !(ENDS_AT_PADDING && at.in_padding) &&
            (!pxf_stage_has_site(STAGE.kind) || meets_window<N>(j.stages[I], at))) {
            if constexpr (STAGE.kind == PXF_STAGE_PASTE)
                paste<I, N>(j.stages[I], at, v);
            else if constexpr (STAGE.kind == PXF_STAGE_EFFECT)
                apply_effect<I, N>(j.stages[I], at, v);
            else
                apply_stage<I, N>(j.stages[I], at, v);
        }
        apply_stages<I + 1, END, N>(j, at, v);
    }
}

/* So that a second image's pixel is on its way while the first's is waited for. */
template <int I = 0> PXF_INLINE void prefetch_seconds(const job &j, int x, int y)
{
    if constexpr (I < STAGES_BEFORE) {
        if constexpr (FORM.stages[I].form.has_second && !FORM.before.padded) {
            bool is_read = !FORM.stages[I].site_column || meets_window<1>(j.stages[I], {x, y});
            FOR_UNROLLED (int p = 0; p < format<I>::PLANES; p++)
                if (is_read)
                    prefetch(sample_address<I>(j.stages[I].second, x, y, p));
        }
        prefetch_seconds<I + 1>(j, x, y);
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
