/* The words that mappings.h needs, with one double to a `real`: the model for vectors of them. */
#ifndef PXF_PLAN_SHARED_REAL_SCALAR_H
#define PXF_PLAN_SHARED_REAL_SCALAR_H

#include "plan/shared/dialect.h"

typedef double real;
typedef uint64_t real_bits;

/* clang-format off */
PXF_INLINE real real_splat(double value) { return value; }
PXF_INLINE real real_fma(real a, real b, real c) { return fma(a, b, c); }
#ifndef PXF_HAS_RECIPROCAL
PXF_INLINE real real_reciprocal(real a) { return 1 / a; }
#endif
PXF_INLINE real real_sqrt(real a) { return sqrt(a); }
/* Each gives `bound` for NaN. */
PXF_INLINE real real_at_least(real a, double bound) { return a > bound ? a : bound; }
PXF_INLINE real real_at_most(real a, double bound) { return a < bound ? a : bound; }
/* clang-format on */

PXF_INLINE real_bits bits_of_real(real a)
{
    real_bits bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}

#endif
