/* The arithmetic of subsampling, written once against the lane vocabulary included before it. */
#ifndef PXF_PLAN_SHARED_SUBSAMPLE_MATH_H
#define PXF_PLAN_SHARED_SUBSAMPLE_MATH_H

#include "plan/shared/stage_math.h"
#include "plan/shared/subsample.h"

/* Along one axis, of a pair of pixels and the one before it. */
PXF_INLINE lane pxf_chroma_sum(int siting, int axis, lane before, lane first, lane second)
{
    if (pxf_chroma_reaches_back(siting, axis))
        return lane_fma(first, lane_splat(2), lane_add(before, second));
    return siting == PXF_SITING_REPEAT ? first : lane_add(first, second);
}

PXF_INLINE lane pxf_luma_of(const lane color[3], const float *matrix)
{
    lane v[PXF_MAX_LANES] = {color[0], color[1], color[2]};
    pxf_matrix(1, v, matrix);
    return v[0];
}

/* One column's share of U and V, from its pixels in a pair of rows and the row above them. */
PXF_INLINE void pxf_column_chroma(int siting, const lane above[3], const lane upper[3],
                                  const lane lower[3], const float *matrix, lane chroma[2])
{
    lane v[PXF_MAX_LANES] = {pxf_chroma_sum(siting, PXF_Y, above[0], upper[0], lower[0]),
                             pxf_chroma_sum(siting, PXF_Y, above[1], upper[1], lower[1]),
                             pxf_chroma_sum(siting, PXF_Y, above[2], upper[2], lower[2])};
    pxf_matrix(2, v, matrix + 4);
    chroma[0] = v[0];
    chroma[1] = v[1];
}

#endif
