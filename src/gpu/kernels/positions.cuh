/* Where each pixel of a warp reads, and the box that a tile's taps lie in. */
#pragma once

#include "gpu/kernels/interpolate.cuh"
#include "plan/shared/real_scalar.h"

#include "plan/shared/jitter.h"
#include "plan/shared/mappings.h"

constexpr int MAPPING = FORM.warp.mapping;
constexpr bool AFFINE = MAPPING <= PXF_MAPPING_TURN;
constexpr bool STRAYS = MAPPING >= PXF_MAPPING_WATER; /* within known bounds */
/* Without either, the box is a guess, and each pixel looks whether its taps are there. */
constexpr bool BOX_IS_SURE = AFFINE && !FORM.warp.numbers.on_device;

struct table_plane {
    const char *first;
    int64_t row_stride, pixel_stride;
};

struct mapper {
    const void *numbers;
    pxf_warp_matrix matrix;
    pxf_homography homography;
    table_plane tables[2];
};

PXF_INLINE table_plane read_table(const launch &l, pxf_surface_form form)
{
    const pxf_plane_record *plane = record<pxf_plane_record>(l, form.column);
    const pxf_surface_record *rest = (const pxf_surface_record *)(plane + 1);
    return {global_memory(plane->address + image_index(l) * rest->image_stride), plane->row_stride,
            rest->pixel_stride};
}

PXF_INLINE void read_device_matrix(const launch &l, mapper &m)
{
    FOR_UNROLLED (int k = 0; k < (AFFINE ? 6 : 9); k++)
        m.homography.m[k] = device_number(l, FORM.warp.numbers, k);
    if (FORM.warp.inverts && AFFINE)
        pxf_invert_affine(m.homography.m);
    else if (FORM.warp.inverts)
        m.homography = pxf_adjugate(&m.homography);
    if (AFFINE)
        m.matrix = pxf_fix_warp(m.homography.m);
}

PXF_INLINE void read_mapper(const launch &l, mapper &m)
{
    m.numbers = record<char>(l, FORM.warp.numbers.column);
    if (FORM.warp.numbers.on_device)
        read_device_matrix(l, m);
    else if (AFFINE)
        m.matrix = *(const pxf_warp_matrix *)m.numbers;
    if (MAPPING == PXF_MAPPING_TABLE) {
        m.tables[PXF_X] = read_table(l, FORM.warp.tables[PXF_X]);
        m.tables[PXF_Y] = read_table(l, FORM.warp.tables[PXF_Y]);
    }
}

PXF_INLINE float table_entry(table_plane table, int x, int y)
{
    const char *address = table.first + y * table.row_stride + x * table.pixel_stride;
    if (FORM.warp.tables[PXF_X].aligned && FORM.warp.tables[PXF_Y].aligned)
        return *(const float *)address;
    float entry;
    memcpy(&entry, address, sizeof entry);
    return entry;
}

PXF_INLINE spot spot_of(const uint64_t position[2])
{
    spot at;
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        at.whole[axis] = (int)(position[axis] >> 32);
        at.fraction[axis] = (uint32_t)position[axis];
        if (AFFINE && !BOX_IS_SURE)
            at.whole[axis] = pxf_clamp(at.whole[axis], -(1 << 29), 1 << 29);
    }
    return at;
}

/* In 32.32, with the first tap as the whole part. If NEAR, it is right only within that reach. */
template <bool NEAR = false>
PXF_INLINE void find_position(const mapper &m, int x, int y, uint64_t position[2])
{
    const double shift = pxf_to_first_tap(FILTER);
    real p[2] = {(real)x, (real)y};
    if (MAPPING == PXF_MAPPING_TABLE) {
        real entry[2] = {table_entry(m.tables[PXF_X], x, y), table_entry(m.tables[PXF_Y], x, y)};
        pxf_apply_entry((const pxf_table_units *)m.numbers, entry, p);
    } else if (!AFFINE) {
        pxf_map_point(MAPPING, FORM.warp.numbers.on_device ? &m.homography : m.numbers, p);
    }
    FOR_UNROLLED (int axis = 0; axis < 2; axis++)
        position[axis] = AFFINE ? pxf_affine_position(&m.matrix, axis, x, y) +
                                      (uint64_t)(int64_t)(shift * 4294967296.0)
                         : NEAR ? pxf_fix_near_position(p[axis], shift) - PXF_NEAR_ZERO
                                : pxf_fix_position(p[axis], shift);
}

template <bool NEAR = false> PXF_INLINE spot find_spot(const mapper &m, int x, int y)
{
    if (MAPPING == PXF_MAPPING_JITTER) {
        lane_int p[] = {(uint32_t)x, (uint32_t)y};
        pxf_jitter_point((const pxf_jitter *)m.numbers, p);
        return {{(int)p[PXF_X], (int)p[PXF_Y]}};
    }
    uint64_t position[2];
    find_position<NEAR>(m, x, y, position);
    return spot_of(position);
}

/* For the whole block. Its first threads each try one pixel: the corners, and those between. */
PXF_INLINE void probe_tile(const mapper &m, const span tile[2], span firsts[2])
{
    constexpr int ACROSS = AFFINE ? 2 : 3;
    constexpr int MARGIN = AFFINE ? 0 : 1;
    chunk<2> *probes = (chunk<2> *)(shared_memory() + TEXELS_OFFSET - PXF_PROBE_BYTES);
    int i = thread_index();
    if (i < ACROSS * ACROSS) {
        spot at = find_spot(
            m, tile[PXF_X].begin + (length_of(tile[PXF_X]) - 1) * (i % ACROSS) / (ACROSS - 1),
            tile[PXF_Y].begin + (length_of(tile[PXF_Y]) - 1) * (i / ACROSS) / (ACROSS - 1));
        probes[i] = {{(uint32_t)at.whole[PXF_X], (uint32_t)at.whole[PXF_Y]}};
    }
    sync_block();
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        int low = (int)probes[0].word[axis];
        int high = low;
        FOR_UNROLLED (int k = 1; k < ACROSS * ACROSS; k++) {
            low = pxf_min(low, (int)probes[k].word[axis]);
            high = pxf_max(high, (int)probes[k].word[axis]);
        }
        firsts[axis] = {low - MARGIN, high + 1 + MARGIN};
    }
}

/* The taps of a tile, which is given in the coordinates of the step's result. */
PXF_INLINE void find_taps(const mapper &m, const span tile[2], span taps[2])
{
    if constexpr (STRAYS) {
        const pxf_stray *stray = (const pxf_stray *)m.numbers;
        FOR_UNROLLED (int axis = 0; axis < 2; axis++)
            taps[axis] = {tile[axis].begin + stray->least[axis] - (TAPS - 1) / 2,
                          tile[axis].end + stray->most[axis]};
    } else {
        probe_tile(m, tile, taps);
    }
    FOR_UNROLLED (int axis = 0; axis < 2; axis++)
        taps[axis].end += TAPS - 1;
}
