/* The part of the step's result that a block makes, and its way to the target. */
#pragma once

#include "gpu/kernels/output.cuh"

struct result_tile {
    span columns, rows; /* of the result */
    span positions;     /* the target's columns that show them */
};

/* False if the block has nothing to make. */
template <int WARPS, int RUN>
PXF_INLINE bool find_result_tile(const launch &l, const job &j, result_tile &r)
{
    span positions[2];
    if (!find_real_tile<WARPS>(j, RUN * WARP, l.header.tile_rows, positions))
        return false;
    r = {coordinates_of(j.geometry.after[PXF_X], positions[PXF_X]),
         coordinates_of(j.geometry.after[PXF_Y], positions[PXF_Y]), positions[PXF_X]};
    return true;
}

/* For a whole warp, in which each thread has a run of row `y`. */
template <int RUN>
PXF_INLINE void finish_runs(const job &j, const result_tile &r, int y, pixel v[RUN])
{
    apply_after<RUN>(j, {r.columns.begin + RUN * lane_index(), y, r.columns, false}, v);
    store_runs<RUN>(j, r.positions, position_of(j, PXF_Y, y), v, j.geometry.after[PXF_X].step < 0);
}

/*
 * The column of a thread's pixel `k`, where its pixels are a warp apart. The last one is repeated.
 */
PXF_INLINE int spread_column(const job &j, const result_tile &r, int k)
{
    int position = pxf_min(r.positions.begin + lane_index() + k * WARP, r.positions.end - 1);
    return pxf_axis_coordinate(j.geometry.after[PXF_X], position);
}

template <int RUN>
PXF_INLINE void finish_spread(const job &j, const result_tile &r, int y, pixel v[RUN])
{
    FOR_UNROLLED (int k = 0; k < RUN; k++)
        v[k] = finish_pixel(j, spread_column(j, r, k), y, v[k]);
    store_columns<RUN>(j, r.positions, position_of(j, PXF_Y, y), v);
}
