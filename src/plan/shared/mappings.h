/*
 * From a pixel of a warp's result to the position that it reads, written once against the `real`
 * included before it. Floats would not do: at x = 2000 they are 1/8000 of a pixel apart, and that
 * is eight levels of u16.
 */
#ifndef PXF_PLAN_SHARED_MAPPINGS_H
#define PXF_PLAN_SHARED_MAPPINGS_H

#include "plan/shared/warp.h"

PXF_INLINE real pxf_line(real x, double slope, double offset)
{
    return real_fma(x, real_splat(slope), real_splat(offset));
}

PXF_INLINE void pxf_project(const pxf_homography *by, real p[2])
{
    real rows[3];
    PXF_UNROLL
    for (int k = 0; k < 3; k++)
        rows[k] = real_fma(p[PXF_X], real_splat(by->m[3 * k]),
                           pxf_line(p[PXF_Y], by->m[3 * k + 1], by->m[3 * k + 2]));
    real nearness = real_reciprocal(rows[2]);
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        p[axis] = rows[axis] * nearness;
}

PXF_INLINE real pxf_radial_factor(const double k[3], real square)
{
    return real_fma(real_fma(pxf_line(square, k[2], k[1]), square, real_splat(k[0])), square,
                    real_splat(1));
}

PXF_INLINE void pxf_distort(const pxf_lens *lens, real p[2])
{
    pxf_project(&lens->to_ray, p);
    real square = real_fma(p[PXF_X], p[PXF_X], p[PXF_Y] * p[PXF_Y]);
    real gain = pxf_radial_factor(lens->above, square) *
                real_reciprocal(pxf_radial_factor(lens->below, square));
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        gain = real_fma(p[axis], real_splat(2 * lens->tangential[axis]), gain);
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        p[axis] = pxf_line(real_fma(p[axis], gain, square * lens->tangential[axis]),
                           lens->focal[axis], lens->center[axis]);
}

/* Outside the ellipse the root gives NaN. */
PXF_INLINE void pxf_bulge(const pxf_fisheye *eye, real p[2])
{
    real x = (p[PXF_X] - eye->center[PXF_X]) * eye->per_radius[PXF_X];
    real y = (p[PXF_Y] - eye->center[PXF_Y]) * eye->per_radius[PXF_Y];
    real square = real_fma(x, x, y * y);
    real sphere = real_sqrt(square) * real_reciprocal(1.0 + real_sqrt(1.0 - square));
    real gain = pxf_line(sphere, eye->strength, 1 - eye->strength);
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        p[axis] = real_fma(p[axis] - eye->center[axis], gain, real_splat(eye->center[axis]));
}

#define PXF_WHOLE_DOUBLES 6755399441055744.0 /* 1.5 * 2^52, where doubles are whole numbers */

/* To 1e-9, by the series for a third of the angle; so it is never more than 1. */
PXF_INLINE real pxf_sine_of_turns(real turns)
{
    const double series[] = {1.0 / 362880, -1.0 / 5040, 1.0 / 120, -1.0 / 6, 1};
    real angle = (turns - ((turns + PXF_WHOLE_DOUBLES) - PXF_WHOLE_DOUBLES)) * 2.0943951023931957;
    real sum = real_splat(-1.0 / 39916800);
    PXF_UNROLL
    for (int k = 0; k < 5; k++)
        sum = real_fma(sum, angle * angle, real_splat(series[k]));
    real third = sum * angle;
    return pxf_line(third * third, -4, 3) * third;
}

PXF_INLINE void pxf_ripple(const pxf_water *water, real p[2])
{
    real waves[2];
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        waves[axis] =
            pxf_sine_of_turns(pxf_line(p[!axis], water->per_wavelength[axis], water->phase[axis]));
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        p[axis] = real_fma(waves[axis], real_splat(water->amplitude[axis]), p[axis]);
}

PXF_INLINE void pxf_apply_entry(const pxf_table_units *units, const real entry[2], real p[2])
{
    PXF_UNROLL
    for (int axis = 0; axis < 2; axis++)
        p[axis] = real_fma(entry[axis], real_splat(units->scale[axis]),
                           pxf_line(p[axis], units->own, units->offset[axis]));
}

/* For the mappings that are a formula alone. */
PXF_INLINE void pxf_map_point(int mapping, const void *numbers, real p[2])
{
    if (mapping == PXF_MAPPING_PERSPECTIVE)
        pxf_project((const pxf_homography *)numbers, p);
    else if (mapping == PXF_MAPPING_LENS)
        pxf_distort((const pxf_lens *)numbers, p);
    else if (mapping == PXF_MAPPING_FISHEYE)
        pxf_bulge((const pxf_fisheye *)numbers, p);
    else
        pxf_ripple((const pxf_water *)numbers, p);
}

/*
 * Under the bits of 1.5 * 2^20, a position is in 32.32 already. Such a number less PXF_NEAR_ZERO
 * has a whole part within PXF_NEAR_REACH exactly if it is right. That part is the first tap.
 */
#define PXF_NEAR_ZERO 0x4138000000000000ULL
#define PXF_NEAR_REACH 0x80000

PXF_INLINE real_bits pxf_fix_near_position(real position, double to_first_tap)
{
    return bits_of_real(position + (1572864.0 + to_first_tap));
}

/* The same, less that zero, of any number. NaN is as far back as the reach goes. */
PXF_INLINE real_bits pxf_fix_position(real position, double to_first_tap)
{
    real within = real_at_most(real_at_least(position, -PXF_MAPPING_REACH), PXF_MAPPING_REACH);
    real whole = within + PXF_WHOLE_DOUBLES;
    return (bits_of_real(whole) << 32) +
           (pxf_fix_near_position(within - (whole - PXF_WHOLE_DOUBLES), to_first_tap) -
            PXF_NEAR_ZERO);
}

#endif
