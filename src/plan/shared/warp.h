/* The positions that a warp reads. */
#ifndef PXF_PLAN_SHARED_WARP_H
#define PXF_PLAN_SHARED_WARP_H

#include "plan/shared/geometry.h"

/*
 * A warp reads result pixel (x, y) at m[0] x + m[1] y + m[2] across and m[3] x + m[4] y + m[5]
 * down, in 32.32 fixed point: exact, so that neither the tiling nor a large image moves a pixel.
 */
typedef struct pxf_warp_matrix {
    int64_t m[6];
} pxf_warp_matrix;

#define PXF_WARP_REACH 1073741824.0 /* the farthest coordinate that a warp can name */

PXF_INLINE void pxf_invert_affine(double m[6])
{
    double scale = 1 / (m[0] * m[4] - m[1] * m[3]);
    double a = m[4] * scale;
    double b = -m[1] * scale;
    double d = -m[3] * scale;
    double e = m[0] * scale;
    double c = -(a * m[2] + b * m[5]);
    m[5] = -(d * m[2] + e * m[5]);
    m[0] = a, m[1] = b, m[2] = c, m[3] = d, m[4] = e;
}

PXF_INLINE pxf_warp_matrix pxf_fix_warp(const double m[6])
{
    pxf_warp_matrix fixed;
    for (int i = 0; i < 6; i++)
        fixed.m[i] =
            (int64_t)rint(fmin(fmax(m[i], -PXF_WARP_REACH), PXF_WARP_REACH) * 4294967296.0);
    return fixed;
}

#endif
