/*
 * From a pixel of a warp's result to the position that it reads, written once against the `real`
 * included before it. Floats would not do: at x = 2000 they are 1/8000 of a pixel apart, and that
 * is eight levels of u16.
 */
#ifndef PXF_PLAN_SHARED_MAPPINGS_H
#define PXF_PLAN_SHARED_MAPPINGS_H

#include "plan/shared/warp.h"

PXF_INLINE void pxf_project(const pxf_homography *by, real p[2])
{
    const double *m = by->m;
    real x = p[PXF_X];
    real y = p[PXF_Y];
    real nearness = 1.0 / (m[6] * x + (m[7] * y + m[8]));
    p[PXF_X] = (m[0] * x + (m[1] * y + m[2])) * nearness;
    p[PXF_Y] = (m[3] * x + (m[4] * y + m[5])) * nearness;
}

PXF_INLINE real pxf_radial_factor(const double k[3], real square)
{
    return ((k[2] * square + k[1]) * square + k[0]) * square + 1.0;
}

PXF_INLINE void pxf_distort(const pxf_lens *lens, real p[2])
{
    pxf_project(&lens->to_ray, p);
    real square = p[PXF_X] * p[PXF_X] + p[PXF_Y] * p[PXF_Y];
    real gain = pxf_radial_factor(lens->above, square) / pxf_radial_factor(lens->below, square) +
                2.0 * (lens->tangential[PXF_X] * p[PXF_X] + lens->tangential[PXF_Y] * p[PXF_Y]);
    for (int axis = 0; axis < 2; axis++)
        p[axis] = (p[axis] * gain + lens->tangential[axis] * square) * lens->focal[axis] +
                  lens->center[axis];
}

/* Outside the ellipse the root gives NaN. */
PXF_INLINE void pxf_bulge(const pxf_fisheye *eye, real p[2])
{
    real x = (p[PXF_X] - eye->center[PXF_X]) * eye->per_radius[PXF_X];
    real y = (p[PXF_Y] - eye->center[PXF_Y]) * eye->per_radius[PXF_Y];
    real square = x * x + y * y;
    real sphere = real_sqrt(square) / (1.0 + real_sqrt(1.0 - square));
    real gain = (sphere - 1.0) * eye->strength + 1.0;
    for (int axis = 0; axis < 2; axis++)
        p[axis] = (p[axis] - eye->center[axis]) * gain + eye->center[axis];
}

/* To 1e-9, by the series for a third of the angle. */
PXF_INLINE real pxf_sine_of_turns(real turns)
{
    const double whole = 6755399441055744.0; /* 1.5 * 2^52, where doubles are whole numbers */
    real angle = (turns - ((turns + whole) - whole)) * 2.0943951023931957;
    real square = angle * angle;
    real sum = (square * (-1.0 / 39916800) + 1.0 / 362880) * square - 1.0 / 5040;
    real third = (((sum * square + 1.0 / 120) * square - 1.0 / 6) * square + 1.0) * angle;
    return (3.0 - 4.0 * third * third) * third;
}

PXF_INLINE void pxf_ripple(const pxf_water *water, real p[2])
{
    real other[2] = {p[PXF_Y], p[PXF_X]};
    for (int axis = 0; axis < 2; axis++)
        p[axis] +=
            water->amplitude[axis] *
            pxf_sine_of_turns(other[axis] * water->per_wavelength[axis] + water->phase[axis]);
}

PXF_INLINE void pxf_apply_entry(const pxf_table_units *units, const real entry[2], real p[2])
{
    for (int axis = 0; axis < 2; axis++)
        p[axis] = entry[axis] * units->scale[axis] + (p[axis] * units->own + units->offset[axis]);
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

/* In 32.32, of which 24 bits of fraction count. NaN is as far back as the reach goes. */
PXF_INLINE real_bits pxf_fix_position(real position)
{
    const double shift = 402653184.0; /* 1.5 * 2^28 */
    real near = real_at_most(real_at_least(position, -PXF_MAPPING_REACH), PXF_MAPPING_REACH);
    return (bits_of_real(near + shift) - 0x41B8000000000000ULL) << 8;
}

#endif
