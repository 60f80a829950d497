/* The positions that a warp reads. */
#ifndef PXF_PLAN_SHARED_WARP_H
#define PXF_PLAN_SHARED_WARP_H

#include "plan/shared/geometry.h"

/* How a warp finds the position that it reads. Each has its numbers for an image below. */
typedef enum pxf_mapping {
    PXF_MAPPING_AFFINE,
    PXF_MAPPING_TURN, /* an affine one that only moves whole pixels */
    PXF_MAPPING_PERSPECTIVE,
    PXF_MAPPING_LENS,
    PXF_MAPPING_FISHEYE,
    PXF_MAPPING_TABLE,
    /* The numbers of these start with a pxf_stray. */
    PXF_MAPPING_WATER,
    PXF_MAPPING_JITTER,
    PXF_MAPPING_GLITCH,
    PXF_MAPPINGS
} pxf_mapping;

/*
 * An affine warp reads result pixel (x, y) at m[0] x + m[1] y + m[2] across and m[3] x + m[4] y +
 * m[5] down, in 32.32 fixed point: exact, so that neither the tiling nor a large image moves a
 * pixel.
 */
typedef struct pxf_warp_matrix {
    int64_t m[6];
} pxf_warp_matrix;

typedef struct pxf_homography {
    double m[9];
} pxf_homography;

typedef struct pxf_lens {
    pxf_homography to_ray;
    double above[3], below[3]; /* the radial polynomials, from the square's factor up */
    double tangential[2];      /* p2, then p1 */
    double focal[2], center[2];
} pxf_lens;

typedef struct pxf_fisheye {
    double center[2], per_radius[2], strength;
} pxf_fisheye;

/* A position is the table's entry times `scale`, plus `offset`, plus `own` times the pixel's. */
typedef struct pxf_table_units {
    double scale[2], offset[2], own;
} pxf_table_units;

/* Bounds on how far a position is from its pixel. */
typedef struct pxf_stray {
    int32_t least[2], most[2];
} pxf_stray;

typedef struct pxf_water {
    pxf_stray stray;
    double amplitude[2], per_wavelength[2], phase[2]; /* the phase is in turns */
} pxf_water;

typedef struct pxf_jitter {
    pxf_stray stray;
    pxf_random_key key;
} pxf_jitter;

/* Room for the numbers of any mapping but an affine one or a glitch. */
typedef union pxf_formula {
    pxf_homography homography;
    pxf_lens lens;
    pxf_fisheye fisheye;
    pxf_table_units units;
    pxf_water water;
    pxf_jitter jitter;
} pxf_formula;

/* A glitch's numbers are a pxf_stray, and then one of these for each channel. */
typedef struct pxf_shift {
    int32_t by[2];
} pxf_shift;

/* The positions whose pixels are written: in 32.32, with the first tap as the whole part. */
typedef struct pxf_clip {
    int64_t low[2], high[2];   /* `high` is exclusive */
    int64_t least[2], most[2]; /* what they are then clamped to */
} pxf_clip;

enum {
    PXF_WARP_CLAMPS = 1, /* the step's variant, unless the clamp changes no position */
    PXF_MAX_WARP_TAPS = 6
};

#define PXF_WARP_REACH 1073741824.0  /* the farthest coordinate that an affine warp can name */
#define PXF_MAPPING_REACH 67108864.0 /* and any other */

PXF_INLINE bool pxf_mapping_is_affine(int mapping)
{
    return mapping <= PXF_MAPPING_TURN;
}

PXF_INLINE const pxf_shift *pxf_shifts_of(const void *glitch)
{
    return (const pxf_shift *)((const pxf_stray *)glitch + 1);
}

PXF_CONSTANT int pxf_warp_taps(int filter)
{
    return filter == PXF_FILTER_LANCZOS  ? 6
           : filter == PXF_FILTER_CUBIC  ? 4
           : filter == PXF_FILTER_LINEAR ? 2
                                         : 1;
}

/* From a position to one whose whole part is the first tap. */
PXF_INLINE double pxf_to_first_tap(int filter)
{
    return filter == PXF_FILTER_NEAREST ? 0.5 : 1 - 0.5 * pxf_warp_taps(filter);
}

/* Of the six samples around a point that is `t` past the third. Their common sin(pi t) cancels. */
PXF_INLINE void pxf_lanczos_weights(float t, float weights[6])
{
    float sum = 0;
    PXF_UNROLL
    for (int k = 0; k < 6; k++) {
        float x = k == 2 ? fmaxf(t, 1e-12F) : t - (float)(k - 2);
#ifdef PXF_ON_GPU
        float window = sinpif(x * (1 / 3.0F));
#else
        float window = sinf(x * 1.04719755F);
#endif
        weights[k] = (k % 2 ? -window : window) / (x * x);
        sum += weights[k];
    }
    PXF_UNROLL
    for (int k = 0; k < 6; k++)
        weights[k] *= 1 / sum;
}

PXF_INLINE bool pxf_clip_holds(const pxf_clip *clip, int64_t x, int64_t y)
{
    return (x >= clip->low[PXF_X]) & (x < clip->high[PXF_X]) & (y >= clip->low[PXF_Y]) &
           (y < clip->high[PXF_Y]);
}

PXF_INLINE int64_t pxf_clamp_position(const pxf_clip *clip, int axis, int64_t position)
{
    position = position > clip->most[axis] ? clip->most[axis] : position;
    return position < clip->least[axis] ? clip->least[axis] : position;
}

typedef enum pxf_clipping {
    PXF_CLIPS_NONE, /* and clamps none */
    PXF_CLIPS_SOME, /* or it cannot be told */
    PXF_CLIPS_ALL
} pxf_clipping;

/* Of the positions whose first taps lie from `least` to `most`. */
PXF_INLINE pxf_clipping pxf_clipping_of(const pxf_clip *clip, const int32_t least[2],
                                        const int32_t most[2])
{
    bool all = false;
    bool none = true;
    for (int axis = 0; axis < 2; axis++) {
        int64_t low = least[axis] * 0x100000000LL;
        int64_t high = (most[axis] + 1LL) * 0x100000000LL;
        all = all || high <= clip->low[axis] || low >= clip->high[axis];
        none = none && low >= clip->low[axis] && high <= clip->high[axis] &&
               low >= clip->least[axis] && high <= clip->most[axis];
    }
    return all ? PXF_CLIPS_ALL : none ? PXF_CLIPS_NONE : PXF_CLIPS_SOME;
}

/* Beyond the reach it wraps, since a matrix from the device has not been checked. */
PXF_INLINE int64_t pxf_affine_position(const pxf_warp_matrix *matrix, int axis, int32_t x,
                                       int32_t y)
{
    const int64_t *m = matrix->m + 3 * axis;
    return (int64_t)((uint64_t)m[0] * (uint32_t)x +
                     ((uint64_t)m[1] * (uint32_t)y + (uint64_t)m[2]));
}

/* The inverse times the determinant, which is as good for a homography. */
PXF_INLINE pxf_homography pxf_adjugate(const pxf_homography *of)
{
    const double *m = of->m;
    pxf_homography adjugate;
    for (int k = 0; k < 9; k++) {
        int rows[2] = {(k + 1) % 3 * 3, (k + 2) % 3 * 3};
        int columns[2] = {(k / 3 + 1) % 3, (k / 3 + 2) % 3};
        adjugate.m[k] = m[rows[0] + columns[0]] * m[rows[1] + columns[1]] -
                        m[rows[0] + columns[1]] * m[rows[1] + columns[0]];
    }
    return adjugate;
}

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
