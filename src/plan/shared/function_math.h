/*
 * The arithmetic of function, table and colour stages, against the vocabulary included before it.
 */
#ifndef PXF_PLAN_SHARED_FUNCTION_MATH_H
#define PXF_PLAN_SHARED_FUNCTION_MATH_H

#include "plan/shared/forms.h"
#include "plan/shared/lane_math.h"

/* Of whole numbers, in two's complement. */
PXF_INLINE lane pxf_bitwise(int function, int dtype, lane v, lane w)
{
    const uint32_t shift = 0x4B400000U; /* the bits of PXF_WHOLE_SHIFT */
    uint32_t zero =
        dtype == PXF_U8 || dtype == PXF_U16 ? 0 : shift; /* with no sign, they may stay */
    lane_int i = int_from_bits(v + PXF_WHOLE_SHIFT) - zero;
    lane_int j = int_from_bits(w + PXF_WHOLE_SHIFT) - zero;
    lane_int bits = function == PXF_FUNCTION_AND  ? i & j
                    : function == PXF_FUNCTION_OR ? i | j
                                                  : i ^ j;
    return lane_from_bits((bits | (shift - zero)) + zero) - PXF_WHOLE_SHIFT;
}

/* 2^offset times |v|^exponent, with v's sign. Zero, infinity and NaN stay. */
PXF_INLINE lane pxf_power(lane v, lane exponent, lane offset)
{
    lane size = lane_abs(v);
    lane power = lane_quick_power(size, exponent, offset);
    return lane_signed_like(lane_select(lane_greater(size, lane_splat(3e38F)), size, power), v);
}

/* The sRGB curve and its inverse, on fractions of white. Both are straight below black. */
PXF_INLINE lane pxf_to_linear(lane v)
{
    lane base = lane_fma(v, lane_splat(1 / 1.055F), lane_splat(0.055F / 1.055F));
    return lane_select(lane_greater(v, lane_splat(0.04045F)),
                       lane_quick_exp2(lane_quick_log2(base) * 2.4F), v * (1 / 12.92F));
}

PXF_INLINE lane pxf_from_linear(lane v)
{
    lane root = lane_quick_exp2(lane_quick_log2(v) * (1 / 2.4F));
    return lane_select(lane_greater(v, lane_splat(0.0031308F)),
                       lane_fma(root, lane_splat(1.055F), lane_splat(-0.055F)), v * 12.92F);
}

/* `a` where the comparison holds, and otherwise 0. */
PXF_INLINE lane pxf_compare(int function, lane v, lane w, lane a)
{
    lane zero = lane_splat(0);
    if (function == PXF_FUNCTION_NOT_EQUAL)
        return lane_select(lane_equal(v, w), zero, a);
    return lane_select(function == PXF_FUNCTION_LESS            ? lane_greater(w, v)
                       : function == PXF_FUNCTION_LESS_EQUAL    ? lane_at_least(w, v)
                       : function == PXF_FUNCTION_EQUAL         ? lane_equal(v, w)
                       : function == PXF_FUNCTION_GREATER_EQUAL ? lane_at_least(v, w)
                                                                : lane_greater(v, w),
                       a, zero);
}

PXF_INLINE lane pxf_apply_function(int function, int dtype, lane v, lane w, lane a)
{
    lane zero = lane_splat(0);
    switch (function) {
    case PXF_FUNCTION_ADD:
        return (v + w) * a;
    case PXF_FUNCTION_SUBTRACT:
        return (v - w) * a;
    case PXF_FUNCTION_MULTIPLY:
        return v * w * a;
    case PXF_FUNCTION_DIVIDE:
        if (!pxf_is_integer(dtype))
            return v * a / w;
        return lane_select(lane_equal(w, zero), zero, lane_div_moderate(v * a, w));
    case PXF_FUNCTION_DIFFERENCE:
        return lane_abs(v - w);
    case PXF_FUNCTION_MINIMUM:
        return lane_select(lane_greater(v, w), w, v);
    case PXF_FUNCTION_MAXIMUM:
        return lane_select(lane_greater(w, v), w, v);
    case PXF_FUNCTION_AND:
    case PXF_FUNCTION_OR:
    case PXF_FUNCTION_XOR:
        return pxf_bitwise(function, dtype, v, w);
    case PXF_FUNCTION_MAGNITUDE:
        return lane_quick_sqrt(lane_fma(v, v, w * w));
    case PXF_FUNCTION_PHASE:
        return lane_angle_turns(v, w) * a;
    case PXF_FUNCTION_KEEP_ABOVE:
        return pxf_compare(PXF_FUNCTION_GREATER, v, w, v);
    case PXF_FUNCTION_KEEP_UP_TO:
        return pxf_compare(PXF_FUNCTION_LESS_EQUAL, v, w, v);
    case PXF_FUNCTION_BETWEEN:
        return lane_select(lane_at_least(a, v),
                           pxf_compare(PXF_FUNCTION_GREATER_EQUAL, v, w, lane_splat(1)), zero);
    case PXF_FUNCTION_SOLARIZE:
        return lane_select(lane_at_least(v, w), a - v, v);
    case PXF_FUNCTION_QUANTIZE:
        return lane_floor(v * a) * w;
    case PXF_FUNCTION_POWER:
        return dtype == PXF_U8 || dtype == PXF_U16 ? lane_quick_power(v, a, w) : pxf_power(v, a, w);
    case PXF_FUNCTION_TO_LINEAR:
        return pxf_to_linear(v * a) * w;
    case PXF_FUNCTION_FROM_LINEAR:
        return pxf_from_linear(v * a) * w;
    case PXF_FUNCTION_TRUNCATE:
        return lane_signed_like(lane_floor(lane_abs(v) + w), v);
    default:
        return pxf_compare(function, v, w, a);
    }
}

/* `lines` is four rows of `count`, a power of two: where each starts, a point on it, its slope. */
PXF_INLINE lane pxf_follow_lines(const float *lines, int count, lane v)
{
    lane found = lane_splat(0);
    for (int step = count / 2; step > 0; step /= 2) {
        lane tried = found + (float)step;
        found = lane_select(lane_at_least(v, lane_gather(lines, tried)), tried, found);
    }
    const float *x = lines + count;
    const float *y = x + count;
    return lane_fma(v - lane_gather(x, found), lane_gather(y + count, found),
                    lane_gather(y, found));
}

PXF_INLINE lane pxf_table_entry(int variant, const float *table, lane v, float a, float last)
{
    if (variant & PXF_TABLE_OF_LINES)
        return pxf_follow_lines(table, (int)a, v);
    return lane_gather(table, lane_round(lane_clamp(v * a, 0, last)));
}

/* Colours, as red, green and blue. */

typedef struct pxf_hexcone {
    lane sixths; /* of a turn, from -1 to 5 unless it was turned */
    lane top, chroma;
} pxf_hexcone;

PXF_INLINE pxf_hexcone pxf_to_hexcone(const lane v[3], float turned)
{
    pxf_hexcone color;
    color.top = lane_max(lane_max(v[0], v[1]), v[2]);
    color.chroma = color.top - lane_min(lane_min(v[0], v[1]), v[2]);
    lane_mask red = lane_equal(v[0], color.top);
    lane_mask green = lane_equal(v[1], color.top);
    lane lead = lane_select(red, v[1] - v[2], lane_select(green, v[2] - v[0], v[0] - v[1]));
    lane base = lane_select(red, lane_splat(turned),
                            lane_select(green, lane_splat(turned + 2), lane_splat(turned + 4)));
    color.sixths = lane_fma(lead, lane_quick_div(lane_splat(1), color.chroma + 1e-37F), base);
    return color;
}

/* `sixths` may be any angle here. */
PXF_INLINE void pxf_from_hexcone(pxf_hexcone color, lane v[3])
{
    lane turns =
        lane_fma(color.sixths, lane_splat(1.0F / 6), lane_splat(PXF_WHOLE_SHIFT)) - PXF_WHOLE_SHIFT;
    lane from_red = lane_fma(turns, lane_splat(-6), color.sixths);
    lane lacks[3] = {lane_abs(from_red) - 1.0F, 2.0F - lane_abs(from_red + 1.0F),
                     2.0F - lane_abs(from_red - 1.0F)};
    PXF_UNROLL for (int c = 0; c < 3; c++) v[c] =
        lane_fma(-color.chroma, lane_saturate(lacks[c]), color.top);
}

/* `units` are white, and white over 6. */
PXF_INLINE void pxf_to_hsv(lane v[3], const float units[2])
{
    lane zero = lane_splat(0);
    pxf_hexcone color = pxf_to_hexcone(v, 0);
    v[0] =
        lane_select(lane_greater(zero, color.sixths), color.sixths + 6.0F, color.sixths) * units[1];
    v[1] = lane_select(lane_greater(color.top, zero),
                       lane_quick_div(color.chroma * units[0], color.top), zero);
    v[2] = color.top;
}

/* The hexcone's saturation stops at 1, where the least channel reaches black. */
PXF_INLINE void pxf_scale_saturation(lane v[3], float factor)
{
    pxf_hexcone color = pxf_to_hexcone(v, 0);
    lane most = lane_quick_div(color.top, lane_max(color.chroma, lane_splat(1e-37F)));
    lane gain = lane_min(lane_max(most, lane_splat(1)), lane_splat(factor));
    PXF_UNROLL for (int c = 0; c < 3; c++) v[c] = lane_mix(color.top, v[c], gain);
}

PXF_INLINE lane pxf_weigh_colors(const lane v[3], const float weights[3])
{
    return lane_fma(v[2], lane_splat(weights[2]),
                    lane_fma(v[1], lane_splat(weights[1]), v[0] * weights[0]));
}

/* `a` is the weights of grey, a factor, and those weights times 1 less the factor. */
PXF_INLINE void pxf_mix_gray(bool whole, lane v[3], const float a[7])
{
    lane share = pxf_weigh_colors(v, a + 4);
    if (whole)
        share = lane_floor(pxf_weigh_colors(v, a)) * (1 - a[3]);
    PXF_UNROLL for (int c = 0; c < 3; c++) v[c] = lane_fma(v[c], lane_splat(a[3]), share);
}

/* `a` is three lows, three highs, and white. */
PXF_INLINE void pxf_in_range(lane v[3], const float a[7])
{
    lane result = lane_splat(a[6]);
    PXF_UNROLL for (int c = 0; c < 3; c++)
    {
        result = pxf_compare(PXF_FUNCTION_GREATER_EQUAL, v[c], lane_splat(a[c]), result);
        result = pxf_compare(PXF_FUNCTION_LESS_EQUAL, v[c], lane_splat(a[3 + c]), result);
    }
    v[0] = v[1] = v[2] = result;
}

PXF_INLINE void pxf_apply_color_function(int function, lane v[3], const float *a)
{
    if (function == PXF_FUNCTION_TURN_HUE) {
        pxf_hexcone color = pxf_to_hexcone(v, a[0]);
        pxf_from_hexcone(color, v);
    } else if (function == PXF_FUNCTION_FROM_HSV) { /* `a` is 1 over white, and 6 over white */
        pxf_hexcone color = {v[0] * a[1], v[2], v[1] * a[0] * v[2]};
        pxf_from_hexcone(color, v);
    } else if (function == PXF_FUNCTION_TO_HSV) {
        pxf_to_hsv(v, a);
    } else if (function == PXF_FUNCTION_SCALE_SATURATION) {
        pxf_scale_saturation(v, a[3]);
    } else if (function == PXF_FUNCTION_MIX_GRAY || function == PXF_FUNCTION_MIX_WHOLE_GRAY) {
        pxf_mix_gray(function == PXF_FUNCTION_MIX_WHOLE_GRAY, v, a);
    } else {
        pxf_in_range(v, a);
    }
}

#endif
