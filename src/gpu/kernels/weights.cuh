/*
 * The arithmetic of a resize, shared by its two kernels so that an image's pixels do not depend on
 * which of them its batch needs. Bytes are summed across in Pillow's 22-bit integers, exactly.
 */
#pragma once

#include "gpu/kernels/job.cuh"

constexpr bool AS_PILLOW = FORM.arithmetic == PXF_ARITHMETIC_PILLOW;
constexpr bool AS_OPENCV = FORM.arithmetic == PXF_ARITHMETIC_OPENCV;

#define PXF_WEIGHT_TYPE either<AS_PILLOW, double, float>::type
#include "plan/shared/resample.h"

constexpr bool INTEGERS_ACROSS =
    ON_BYTES && FORM.step == PXF_STEP_RESAMPLE && FORM.resample.filter != PXF_FILTER_NEAREST;
constexpr bool INTEGERS_DOWN = AS_PILLOW || AS_OPENCV;

typedef either<INTEGERS_ACROSS, int, float>::type across_t; /* weights and sums */
typedef either<INTEGERS_DOWN, int, float>::type down_t;

PXF_INLINE pxf_scale scale_of(const job &j, int axis)
{
    /* An index that is known only at run time would move the geometry out of the registers. */
    const pxf_geometry &g = j.geometry;
    int32_t in_sum = g.before[PXF_X].size + g.before[PXF_Y].size;
    int32_t in = g.before[PXF_X].size + axis * (g.before[PXF_Y].size - g.before[PXF_X].size);
    int32_t out = g.made[PXF_X] + axis * (g.made[PXF_Y] - g.made[PXF_X]);
    int32_t ins[2] = {in, in_sum - in};
    int32_t outs[2] = {out, g.made[PXF_X] + g.made[PXF_Y] - out};
    return pxf_scale_of(FORM.resample, ins, outs, 0,
                        &((const pxf_resample_box *)j.numbers)->along[axis]);
}

/* The bits of an across_t or a down_t. */
PXF_INLINE uint32_t weight_bits(bool across, pxf_weight normalized)
{
    if (AS_PILLOW)
        return (uint32_t)pxf_pillow_weight(normalized);
    if (INTEGERS_ACROSS && across)
        return (uint32_t)(int)rintf((float)normalized * (1 << PXF_PILLOW_BITS));
    return pxf_float_to_bits((float)normalized *
                             (INTEGERS_ACROSS ? 1.0F / (1 << PXF_PILLOW_BITS) : 1));
}

/* A few weights across are multiples of 256, so that the walk can take them as 16-bit halves. */
static constexpr bool has_short_weights(int taps)
{
    return FORM.arithmetic == PXF_ARITHMETIC_BYTES && INTEGERS_ACROSS && taps <= 6;
}

template <int TEAM> PXF_INLINE pxf_weight sum_over_team(pxf_weight part)
{
    FOR_UNROLLED (int distance = 1; distance < TEAM; distance *= 2) {
        union {
            pxf_weight number;
            uint32_t words[sizeof(pxf_weight) / 4];
        } other = {part};
        FOR_UNROLLED (uint32_t &word : other.words)
            word = from_lane(word, lane_index() ^ distance);
        part += other.number;
    }
    return part;
}

/*
 * Calls put(k, bits) for each tap of one output. TEAM neighbouring threads share the work, unless
 * the taps are few enough for a walk, whose order of addition they must keep. A thread on its own
 * needs `room` for a word a tap.
 */
template <int TEAM, class Put>
PXF_INLINE void weigh_taps(const pxf_scale &scale, const pxf_taps &taps, bool across, Put put,
                           uint32_t *room = nullptr)
{
    constexpr int MOST_WALK_TAPS = pxf_most_walk_taps(FORM.resample.filter);
    constexpr bool KEEPS = TEAM == 1 && !AS_PILLOW;
    bool shared = TEAM > 1 && scale.max_taps > MOST_WALK_TAPS;
    int member = lane_index() % TEAM;
    int first = shared || member == 0 ? member : taps.count;
    pxf_weight sum = 0;
    FOR_ROLLED (int k = first; k < taps.count; k += shared ? TEAM : 1) {
        pxf_weight weight = pxf_tap_weight(FORM.resample, scale, taps, k);
        if (KEEPS)
            room[k] = pxf_float_to_bits((float)weight);
        sum += weight;
    }
    if (shared)
        sum = sum_over_team<TEAM>(sum);
    pxf_weight inverse = 1 / sum;
    pxf_weight so_far = 0;
    int given = 0;
    FOR_ROLLED (int k = first; k < taps.count; k += shared ? TEAM : 1) {
        pxf_weight weight =
            KEEPS ? pxf_bits_to_float(room[k]) : pxf_tap_weight(FORM.resample, scale, taps, k);
        weight = AS_PILLOW ? weight / sum : weight * inverse;
        uint32_t bits = weight_bits(across, weight);
        if (across && has_short_weights(scale.max_taps)) {
            /* Rounding the running sum keeps the total at exactly 1. */
            so_far += weight;
            int due = (int)rintf((float)so_far * (1 << (PXF_PILLOW_BITS - 8))) * 256;
            bits = (uint32_t)(due - given);
            given = due;
        }
        put(k, bits);
    }
}

template <class T> constexpr bool is_integer = (T)0.5F == 0;

template <class T> PXF_INLINE T from_bits(uint32_t bits)
{
    return is_integer<T> ? (T)(int)bits : (T)pxf_bits_to_float(bits);
}

template <class T, class Sample, class Weight>
PXF_INLINE T add_tap(T sum, Sample sample, Weight weight)
{
    return is_integer<T> ? (T)(sum + sample * weight)
                         : (T)fmaf((float)sample, (float)weight, (float)sum);
}

PXF_INLINE down_t finish_across(across_t sum)
{
    return AS_PILLOW ? (down_t)pxf_pillow_byte((int)sum) : (down_t)sum;
}

PXF_INLINE float finish_down(down_t sum)
{
    return AS_PILLOW ? (float)pxf_pillow_byte((int)sum) : (float)sum;
}
