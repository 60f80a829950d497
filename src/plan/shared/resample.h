/*
 * Which source samples make a resized one, and with what weights: pixfuse's own rules, and
 * Pillow's, OpenCV's, PyTorch's and NPP's. Where another library computes a position in float, so
 * does this, since its rounding shows in the pixels.
 */
#ifndef PXF_PLAN_SHARED_RESAMPLE_H
#define PXF_PLAN_SHARED_RESAMPLE_H

#include "plan/shared/cubic.h"
#include "plan/shared/forms.h"

/* Positions are always doubles. A GPU may ask for weights in float, where doubles are dear. */
#ifndef PXF_WEIGHT_TYPE
#define PXF_WEIGHT_TYPE double
#endif
typedef PXF_WEIGHT_TYPE pxf_weight;

typedef struct pxf_resample_span {
    double start, length;
} pxf_resample_span;

/* The part of the input that becomes the result, counting from the first pixel's corner. */
typedef struct pxf_resample_box {
    pxf_resample_span along[2];
} pxf_resample_box;

/* One axis of one image's resize. */
typedef struct pxf_scale {
    int32_t in, out;
    int32_t max_taps;
    bool tent_for_area; /* OpenCV's area filter turns into a tent if either axis grows */
    double start;       /* of the box, if there is one */
    double ratio;       /* source samples per output sample */
    double stretch;     /* how much the filter is widened */
    double reach;       /* the widened filter's radius */
} pxf_scale;

/* The samples from `first` on, all inside the source. Both ends grow with the output index. */
typedef struct pxf_taps {
    int32_t first, count;
    int32_t left, right; /* the window before it was cut at the edges; `right` is inclusive */
    double center;
} pxf_taps;

PXF_INLINE bool pxf_samples_as_pillow(pxf_resample_rule rule)
{
    return rule.match == PXF_MATCH_PILLOW || (rule.match == PXF_MATCH_TORCH && rule.antialias);
}

PXF_INLINE bool pxf_samples_as_opencv(pxf_resample_rule rule)
{
    return rule.match != PXF_MATCH_NONE && !pxf_samples_as_pillow(rule);
}

PXF_INLINE int pxf_filter_radius(pxf_resample_rule rule)
{
    if (rule.filter == PXF_FILTER_LANCZOS)
        return rule.match == PXF_MATCH_OPENCV ? 4 : 3;
    return rule.filter == PXF_FILTER_CUBIC || rule.filter == PXF_FILTER_GAUSSIAN ? 2 : 1;
}

/* NPP puts the first output on the first sample or, when enlarging, a quarter before it. */
PXF_INLINE double pxf_npp_start(pxf_resample_rule rule, double ratio)
{
    return rule.filter == PXF_FILTER_AREA ? 0 : (ratio < 1 ? 0.25 : 0.5) - ratio / 2;
}

PXF_INLINE double pxf_scale_ratio(pxf_resample_rule rule, int32_t in, int32_t out)
{
    bool corners = rule.coordinates == PXF_ALIGN_CORNERS;
    if (rule.match == PXF_MATCH_OPENCV)
        return 1 / ((double)out / in);
    if (rule.match == PXF_MATCH_TORCH && corners)
        return out > 1 ? (float)(in - 1) / (float)(out - 1) : 0;
    if (rule.match == PXF_MATCH_TORCH || rule.as_npp)
        return (float)in / (float)out;
    return corners && out > 1 ? (double)(in - 1) / (out - 1) : (double)in / out;
}

/* `span` is the box's along this axis, and is read only if the rule is boxed. */
PXF_INLINE pxf_scale pxf_scale_of(pxf_resample_rule rule, const int32_t in[2], const int32_t out[2],
                                  int axis, const pxf_resample_span *span)
{
    bool area = rule.filter == PXF_FILTER_AREA;
    pxf_scale scale;
    scale.in = in[axis];
    scale.out = out[axis];
    scale.tent_for_area =
        area && rule.match == PXF_MATCH_OPENCV && (out[0] > in[0] || out[1] > in[1]);
    scale.ratio =
        rule.boxed ? span->length / scale.out : pxf_scale_ratio(rule, scale.in, scale.out);
    scale.start = rule.boxed ? span->start : rule.as_npp ? pxf_npp_start(rule, scale.ratio) : 0;
    scale.stretch = rule.antialias ? fmax(scale.ratio, 1.0) : 1;
    scale.reach = pxf_filter_radius(rule) * scale.stretch;
    if (area && rule.match == PXF_MATCH_PILLOW) {
        scale.reach /= 2;
    } else if (area && !scale.tent_for_area) {
        scale.stretch = rule.boxed ? scale.ratio : (double)scale.in / scale.out;
        scale.reach = (scale.stretch + 1) / 2;
    }
    /* Pillow's box does not fall to zero at its ends, so rounding can bring in one more tap. */
    int32_t taps = (int32_t)ceil(2 * scale.reach) + (area && rule.match == PXF_MATCH_PILLOW);
    scale.max_taps = rule.filter == PXF_FILTER_NEAREST ? 1 : pxf_min(taps, scale.in);
    return scale;
}

/*
 * ratio / 2 with `ratio` added `count` times, rounding at each addition, as Pillow finds its
 * nearest sample. Between two powers of two the rounded increment is constant, so jump.
 */
PXF_INLINE double pxf_running_sum(double ratio, int32_t count)
{
    double sum = ratio / 2;
    while (count > 0) {
        int exponent;
        (void)frexp(sum, &exponent);
        double next = sum + ratio;
        double increment = (next + ratio) - next;
        double jumps = fmin(floor((ldexp(1.0, exponent) - next) / increment) - 1, count - 1.0);
        jumps = fmax(jumps, 0.0);
        sum = next + jumps * increment;
        count -= 1 + (int32_t)jumps;
    }
    return sum;
}

PXF_INLINE double pxf_center_in_box(pxf_resample_rule rule, pxf_scale scale, int32_t index)
{
    double first = scale.start + scale.ratio / 2 - 0.5;
    return rule.as_npp ? fmaf((float)index, (float)scale.ratio, (float)first)
                       : index * scale.ratio + first;
}

PXF_INLINE double pxf_nearest_position(pxf_resample_rule rule, pxf_scale scale, int32_t index)
{
    if (rule.match == PXF_MATCH_PILLOW)
        return pxf_running_sum(scale.ratio, index);
    if (rule.match == PXF_MATCH_OPENCV)
        return index * scale.ratio;
    if (rule.match == PXF_MATCH_TORCH)
        return (float)((index + (rule.coordinates == PXF_HALF_PIXEL ? 0.5 : 0)) * scale.ratio);
    if (rule.boxed || rule.as_npp)
        return pxf_center_in_box(rule, scale, index) + 0.5;
    /* One division of whole numbers, so that a position on a pixel's edge is found exactly. */
    if (rule.coordinates == PXF_HALF_PIXEL)
        return (2.0 * index + 1) * scale.in / (2.0 * scale.out);
    if (rule.coordinates == PXF_ASYMMETRIC)
        return (double)index * scale.in / scale.out;
    return scale.out > 1 ? (double)index * (scale.in - 1) / (scale.out - 1) + 0.5 : 0;
}

/* Where an output sample's centre falls, with source sample k at k. */
PXF_INLINE double pxf_center(pxf_resample_rule rule, pxf_scale scale, int32_t index)
{
    bool centered = rule.coordinates == PXF_HALF_PIXEL;
    if (rule.boxed || rule.as_npp)
        return pxf_center_in_box(rule, scale, index);
    if (scale.tent_for_area) {
        double left = floor(index * scale.ratio);
        float past = (float)((index + 1) - (left + 1) * ((double)scale.out / scale.in));
        return left + (past <= 0 ? 0 : past - floorf(past));
    }
    if (rule.match == PXF_MATCH_TORCH)
        return centered ? fmaf((float)scale.ratio, (float)index + 0.5F, -0.5F)
                        : (float)scale.ratio * (float)index;
    if (!centered)
        return fmin(index * scale.ratio, scale.in - 1.0);
    double center = (index + 0.5) * scale.ratio - 0.5;
    return rule.match == PXF_MATCH_OPENCV && rule.filter != PXF_FILTER_AREA ? (float)center
                                                                            : center;
}

PXF_INLINE pxf_taps pxf_taps_at(pxf_resample_rule rule, pxf_scale scale, int32_t index)
{
    pxf_taps taps = {0, 0, 0, 0, 0};
    if (rule.filter == PXF_FILTER_NEAREST) {
        taps.left = taps.right = (int32_t)pxf_nearest_position(rule, scale, index);
    } else if (rule.filter == PXF_FILTER_AREA && rule.match == PXF_MATCH_TORCH) {
        taps.left = (int32_t)((double)index * scale.in / scale.out);
        taps.right = (int32_t)ceil((index + 1.0) * scale.in / scale.out) - 1;
    } else if (pxf_samples_as_pillow(rule)) { /* here the centre of source sample k is k + 0.5 */
        taps.center = (index + 0.5) * scale.ratio;
        if (rule.match == PXF_MATCH_TORCH)
            taps.center = (float)taps.center;
        taps.left = (int32_t)(taps.center - scale.reach + 0.5);
        taps.right = (int32_t)(taps.center + scale.reach + 0.5) - 1;
    } else {
        taps.center = pxf_center(rule, scale, index);
        taps.left = (int32_t)floor(taps.center - scale.reach) + 1;
        taps.right = (int32_t)ceil(taps.center + scale.reach) - 1;
    }
    taps.first = pxf_clamp(taps.left, 0, scale.in - 1);
    taps.count = pxf_clamp(pxf_min(taps.right, scale.in - 1) - taps.first + 1, 1, scale.max_taps);
    return taps;
}

PXF_INLINE pxf_weight pxf_sinc(pxf_weight x)
{
    pxf_weight angle = x * (pxf_weight)3.14159265358979323846;
    if (x == 0)
        return 1;
#ifdef PXF_ON_GPU
    return sinpi(x) / angle;
#else
    return (pxf_weight)sin((double)angle) / angle;
#endif
}

PXF_INLINE pxf_weight pxf_cubic_filter_at(pxf_cubic_shape shape, pxf_weight x)
{
    pxf_weight sum = 0;
    PXF_UNROLL
    for (int k = 0; k < 4; k++)
        sum = x < 1 ? sum * x + (pxf_weight)shape.inner[k]
                    : sum * (x - 1) + (pxf_weight)shape.outer[k];
    return sum;
}

/* The filter at a distance `x` from its centre, in its own unit. */
PXF_INLINE pxf_weight pxf_filter_at(pxf_resample_rule rule, pxf_weight x)
{
    pxf_weight radius = (pxf_weight)pxf_filter_radius(rule);
    pxf_weight a = (pxf_weight)(pxf_samples_as_opencv(rule) ? -0.75 : -0.5);
    x = x < 0 ? -x : x;
    if (x >= radius)
        return 0;
    switch (rule.filter) {
    case PXF_FILTER_CUBIC:
        if (rule.cubic != PXF_CUBIC_CATMULL_ROM)
            return pxf_cubic_filter_at(pxf_shape_of_cubic(rule.cubic), x);
        return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : (((x - 5) * x + 8) * x - 4) * a;
    case PXF_FILTER_LANCZOS:
        return pxf_sinc(x) * pxf_sinc(x / radius);
    case PXF_FILTER_GAUSSIAN: /* it jumps at its end, where rounding must not let a tap in */
        return x < radius - (pxf_weight)2e-6 ? (pxf_weight)exp(-rule.falloff * x * x) : 0;
    default:
        return 1 - x;
    }
}

PXF_INLINE pxf_weight pxf_sample_weight(pxf_resample_rule rule, pxf_scale scale, pxf_taps taps,
                                        int32_t sample)
{
    bool area = rule.filter == PXF_FILTER_AREA && !scale.tent_for_area;
    if (rule.filter == PXF_FILTER_NEAREST || (area && rule.match == PXF_MATCH_TORCH))
        return 1;
    pxf_weight half = (pxf_weight)0.5;
    pxf_weight distance = (pxf_weight)(sample - taps.center);
    if (pxf_samples_as_pillow(rule))
        distance += half;
    if (area && rule.match != PXF_MATCH_PILLOW) { /* the overlap of two footprints */
        pxf_weight edge = (pxf_weight)scale.stretch / 2;
        return (distance + half < edge ? distance + half : edge) -
               (distance - half > -edge ? distance - half : -edge);
    }
    distance *= 1 / (pxf_weight)scale.stretch;
    return area ? (pxf_weight)(distance > -half && distance <= half)
                : pxf_filter_at(rule, distance);
}

/* Tap k's weight, still to be divided by the sum of them all, added in order. */
PXF_INLINE pxf_weight pxf_tap_weight(pxf_resample_rule rule, pxf_scale scale, pxf_taps taps,
                                     int32_t k)
{
    int32_t sample = taps.first + k;
    if (taps.count == 1)
        return 1;
    if (!rule.replicates && !pxf_samples_as_opencv(rule))
        return pxf_sample_weight(rule, scale, taps, sample);
    int32_t last = sample == scale.in - 1 ? taps.right : sample;
    pxf_weight sum = 0;
    for (int32_t moved = k == 0 ? taps.left : sample; moved <= last; moved++)
        sum += pxf_sample_weight(rule, scale, taps, moved);
    return sum;
}

/* PXF_ARITHMETIC_PILLOW: one direction, then the other, each in integers and rounded to a byte. */
enum {
    PXF_PILLOW_BITS = 22
};

/* Whether this image is filtered down and then across. Most go across first. */
PXF_INLINE bool pxf_pillow_down_first(pxf_resample_rule rule, const int32_t in[2],
                                      const int32_t out[2])
{
    if (out[PXF_Y] >= in[PXF_Y])
        return false;
    return rule.pillow13 ? in[PXF_Y] - out[PXF_Y] > 2 * (in[PXF_X] - out[PXF_X])
                         : in[PXF_Y] > 100 * in[PXF_X];
}

PXF_INLINE int32_t pxf_pillow_weight(double normalized)
{
    return (int32_t)((normalized < 0 ? -0.5 : 0.5) + normalized * (1 << PXF_PILLOW_BITS));
}

PXF_INLINE int32_t pxf_pillow_byte(int32_t sum)
{
    return pxf_clamp((sum + (1 << (PXF_PILLOW_BITS - 1))) >> PXF_PILLOW_BITS, 0, 255);
}

/* PXF_ARITHMETIC_OPENCV: two taps of 11 bits across, then pxf_opencv_byte of two such sums. */
typedef struct pxf_opencv_taps {
    int32_t index[2], weight[2];
} pxf_opencv_taps;

PXF_INLINE pxf_opencv_taps pxf_opencv_taps_at(pxf_resample_rule rule, pxf_scale scale, int axis,
                                              int32_t index)
{
    double center = pxf_center(rule, scale, index);
    int32_t left = (int32_t)floor(center);
    float past = (float)(center - left);
    if (axis == PXF_X && (left < 0 || left >= scale.in - 1))
        past = 0;
    pxf_opencv_taps taps = {
        {pxf_clamp(left, 0, scale.in - 1), pxf_clamp(left + 1, 0, scale.in - 1)},
        {(int32_t)rintf((1 - past) * 2048), (int32_t)rintf(past * 2048)}};
    return taps;
}

PXF_INLINE int32_t pxf_opencv_byte(int32_t upper, int32_t lower, const int32_t weight[2])
{
    return (((weight[0] * (upper >> 4)) >> 16) + ((weight[1] * (lower >> 4)) >> 16) + 2) >> 2;
}

#endif
