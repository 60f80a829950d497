/* The cubics that interpolate between four samples. */
#ifndef PXF_PLAN_SHARED_CUBIC_H
#define PXF_PLAN_SHARED_CUBIC_H

#include "plan/shared/dialect.h"

typedef enum pxf_cubic {
    PXF_CUBIC_CATMULL_ROM,
    PXF_CUBIC_LAGRANGE,
    PXF_CUBIC_B_SPLINE,
    PXF_CUBIC_B05C03
} pxf_cubic;

/* A sample's weight by its distance `x`. The factors go from that of the cube down. */
typedef struct pxf_cubic_shape {
    double inner[4]; /* of x, up to 1 */
    double outer[4]; /* of x - 1, up to 1 */
} pxf_cubic_shape;

/* All but Lagrange's are Mitchell and Netravali's, of some B and C. */
PXF_INLINE pxf_cubic_shape pxf_shape_of_cubic(int cubic)
{
    double b = cubic == PXF_CUBIC_B_SPLINE ? 1 : cubic == PXF_CUBIC_B05C03 ? 0.5 : 0;
    double c = cubic == PXF_CUBIC_B_SPLINE ? 0 : cubic == PXF_CUBIC_B05C03 ? 0.3 : 0.5;
    pxf_cubic_shape spline = {{2 - 1.5 * b - c, 2 * b + c - 3, 0, 1 - b / 3},
                              {-b / 6 - c, b / 2 + 2 * c, -b / 2 - c, b / 6}};
    pxf_cubic_shape lagrange = {{0.5, -1, -0.5, 1}, {-1.0 / 6, 0.5, -1.0 / 3, 0}};
    return cubic == PXF_CUBIC_LAGRANGE ? lagrange : spline;
}

#endif
