/* The arithmetic of every stage, written once against the lane vocabulary included before it. */
#ifndef PXF_PLAN_SHARED_STAGE_MATH_H
#define PXF_PLAN_SHARED_STAGE_MATH_H

#include "plan/shared/cubic.h"
#include "plan/shared/forms.h"
#include "plan/shared/sample.h"

PXF_INLINE lane pxf_round_to(int dtype, lane v)
{
    if (dtype == PXF_F16)
        return lane_round_f16(v);
    if (dtype == PXF_BF16)
        return lane_round_bf16(v);
    lane shift = lane_splat(12582912.0F); /* 1.5 * 2^23, where floats are whole numbers */
    return lane_sub(lane_add(v, shift), shift);
}

/* A stage that takes each sample on its own. Filling is the executor's, which knows positions. */
PXF_INLINE lane pxf_map_sample(int kind, int dtype, lane v, lane a, lane b, lane second,
                               const float *table)
{
    switch (kind) {
    case PXF_STAGE_AFFINE:
        return lane_fma(v, a, b);
    case PXF_STAGE_CLAMP:
        return lane_min(lane_max(v, lane_splat(pxf_lowest(dtype))), lane_splat(pxf_white(dtype)));
    case PXF_STAGE_ROUND:
        return pxf_round_to(dtype, v);
    case PXF_STAGE_BLEND:
        return lane_fma(v, a, lane_mul(lane_mul(second, b), lane_sub(lane_splat(1), a)));
    case PXF_STAGE_LOOKUP:
        return lane_gather(table, v);
    default:
        return v;
    }
}

PXF_INLINE void pxf_swizzle(pxf_stage_form form, lane v[PXF_MAX_LANES], const float *a)
{
    lane from[PXF_MAX_LANES + 1] = {v[0], v[1], v[2], v[3], lane_splat(a[0])};
    for (int c = 0; c < form.rows; c++)
        v[c] = from[form.order[c]];
}

PXF_INLINE void pxf_matrix(int rows, lane v[PXF_MAX_LANES], const float *a)
{
    lane from[3] = {v[0], v[1], v[2]};
    for (int c = 0; c < rows; c++, a += 4) {
        lane sum = lane_fma(from[0], lane_splat(a[0]), lane_splat(a[3]));
        sum = lane_fma(from[1], lane_splat(a[1]), sum);
        v[c] = lane_fma(from[2], lane_splat(a[2]), sum);
    }
}

PXF_INLINE void pxf_apply_alpha(int kind, int colors, lane v[PXF_MAX_LANES], float white)
{
    lane alpha = v[colors];
    lane_mask visible = lane_greater(alpha, lane_splat(0));
    for (int c = 0; c < colors && white != 0; c++) {
        if (kind == PXF_STAGE_PREMULTIPLY) {
            v[c] = lane_mul(lane_mul(v[c], alpha), lane_splat(1 / white));
            continue;
        }
        lane straight = lane_div(lane_mul(v[c], lane_splat(white)), alpha);
        v[c] = kind == PXF_STAGE_UNPREMULTIPLY ? lane_select(visible, straight, lane_splat(0))
                                               : lane_select(visible, lane_floor(straight), v[c]);
    }
}

/* A stage that takes a pixel's lanes together. */
PXF_INLINE void pxf_mix_pixel(pxf_stage_form form, lane v[PXF_MAX_LANES], const float *a)
{
    if (form.kind == PXF_STAGE_SWIZZLE)
        pxf_swizzle(form, v, a);
    else if (form.kind == PXF_STAGE_MATRIX)
        pxf_matrix(form.rows, v, a);
    else
        pxf_apply_alpha(form.kind, form.lanes - 1, v, a[0]);
}

PXF_INLINE lane pxf_cubic_at(const double factors[4], lane x)
{
    lane sum = lane_fma(x, lane_splat((float)factors[0]), lane_splat((float)factors[1]));
    return lane_fma(lane_fma(sum, x, lane_splat((float)factors[2])), x,
                    lane_splat((float)factors[3]));
}

PXF_INLINE void pxf_weights_of_shape(pxf_cubic_shape shape, lane t, lane weights[4])
{
    lane rest = lane_sub(lane_splat(1), t);
    weights[0] = pxf_cubic_at(shape.outer, t);
    weights[1] = pxf_cubic_at(shape.inner, t);
    weights[2] = pxf_cubic_at(shape.inner, rest);
    weights[3] = pxf_cubic_at(shape.outer, rest);
}

/* The weights of the four samples around a point that is `t` past the second. */
PXF_INLINE void pxf_cubic_weights(int cubic, lane t, lane weights[4])
{
    if (cubic != PXF_CUBIC_CATMULL_ROM) {
        pxf_weights_of_shape(pxf_shape_of_cubic(cubic), t, weights);
        return;
    }
    lane square = lane_mul(t, t);
    lane half = lane_splat(0.5F);
    lane minus_half = lane_splat(-0.5F);
    weights[0] = lane_mul(lane_fma(lane_fma(t, minus_half, lane_splat(1)), t, minus_half), t);
    weights[1] = lane_fma(lane_fma(t, lane_splat(1.5F), lane_splat(-2.5F)), square, lane_splat(1));
    weights[2] = lane_mul(lane_fma(lane_fma(t, lane_splat(-1.5F), lane_splat(2)), t, half), t);
    weights[3] = lane_mul(lane_fma(t, half, minus_half), square);
}

#endif
