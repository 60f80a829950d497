/*
 * A warp, or a filter too large for the stencil kernel: each output reads its own taps. A warp of
 * threads takes a patch of 8 by 4, which touches few rows of the source at any angle.
 */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/output.cuh"
#include "gpu/kernels/window.cuh"
#include "plan/shared/warp.h"

constexpr int WARPS = PXF_GATHER_WARPS;
constexpr int WIDTH = PXF_GATHER_WIDTH;
constexpr int ROWS = PXF_GATHER_ROWS;

PXF_INLINE pxf_warp_matrix read_matrix(const launch &l)
{
    if (!FORM.warp.matrices.on_device)
        return *record<pxf_warp_matrix>(l, FORM.warp.matrices.column);
    double m[6];
    FOR_UNROLLED (int k = 0; k < 6; k++)
        m[k] = device_number(l, FORM.warp.matrices, k);
    if (FORM.warp.invert_matrices)
        pxf_invert_affine(m);
    return pxf_fix_warp(m);
}

/* Two neighbours of packed bytes take two or three words, in place of a load for each sample. */
constexpr bool PAIRS_IN_WORDS = RAW_BYTES && format<SOURCE>::PACKED && STEP_LANES > 1 &&
                                !FORM.before.padded && !FORM.before.flipped;

PXF_INLINE void read_pair(const job &j, int x, int y, pixel pair[2])
{
    const char *address =
        sample_address<SOURCE>(j.source, locate(j, PXF_X, x).at, locate(j, PXF_Y, y).at, 0);
    int skew = (int)((uint64_t)address % 4);
    const uint32_t *aligned = (const uint32_t *)(address - skew);
    uint32_t words[3] = {aligned[0], aligned[1], skew + 2 * STEP_LANES > 8 ? aligned[2] : 0};
    words[0] = shift_pair(words[0], words[1], 8 * skew);
    words[1] = shift_pair(words[1], words[2], 8 * skew);
    FOR_UNROLLED (int k = 0; k < 2 * STEP_LANES; k++)
        pair[k / STEP_LANES].lane[k % STEP_LANES] = sample_in<PXF_U8>(words, k);
}

PXF_INLINE pixel blend_square(const pixel square[2][2], float across, float down)
{
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] = between(between(square[0][0].lane[c], square[0][1].lane[c], across),
                            between(square[1][0].lane[c], square[1][1].lane[c], across), down);
    return v;
}

PXF_INLINE pixel sample_linear(const job &j, int x, int y, float across, float down)
{
    constexpr int SPARE =
        PAIRS_IN_WORDS ? 2 : 0; /* pixels that whole words may reach beside a pair */
    pixel square[2][2];
    if (is_inside(j, x - SPARE, y, 2 + 2 * SPARE, 2)) {
        FOR_UNROLLED (int r = 0; r < 2; r++) {
            if constexpr (PAIRS_IN_WORDS) {
                read_pair(j, x, y + r, square[r]);
            } else {
                square[r][0] = input_inside(j, x, y + r);
                square[r][1] = input_inside(j, x + 1, y + r);
            }
        }
        return blend_square(square, across, down);
    }
    if (FORM.fill.column && !is_inside(j, x + 1, y + 1, -1, -1))
        return border_fill(j);
    FOR_UNROLLED (int k = 0; k < 4; k++)
        square[k / 2][k % 2] = input_anywhere(j, x + k % 2, y + k / 2);
    return blend_square(square, across, down);
}

template <bool INSIDE>
PXF_INLINE pixel sample_cubic(const job &j, int x, int y, float across, float down)
{
    float columns[4];
    float rows[4];
    pxf_cubic_weights(across, columns);
    pxf_cubic_weights(down, rows);
    pixel v = {};
    FOR_ROLLED (int r = 0; r < 4; r++) {
        pixel row = {};
        FOR_UNROLLED (int k = 0; k < 4; k++) {
            pixel tap = INSIDE ? input_inside(j, x - 1 + k, y - 1 + r)
                               : input_anywhere(j, x - 1 + k, y - 1 + r);
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                row.lane[c] = fmaf(tap.lane[c], columns[k], row.lane[c]);
        }
        float weight = r == 0 ? rows[0] : r == 1 ? rows[1] : r == 2 ? rows[2] : rows[3];
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            v.lane[c] = fmaf(row.lane[c], weight, v.lane[c]);
    }
    return v;
}

PXF_INLINE pixel warp_pixel(const job &j, const pxf_warp_matrix &matrix, int x, int y)
{
    int whole[2];
    float fraction[2];
    FOR_UNROLLED (int axis = 0; axis < 2; axis++) {
        const int64_t *m =
            matrix.m + 3 * axis; /* unchecked if it came from the device: let it wrap */
        uint64_t at =
            (uint64_t)m[0] * (uint32_t)x + ((uint64_t)m[1] * (uint32_t)y + (uint64_t)m[2]);
        at += FORM.warp.filter == PXF_FILTER_NEAREST ? 1U << 31 : 0;
        whole[axis] = (int)(at >> 32);
        if (FORM.warp.matrices.on_device)
            whole[axis] = pxf_clamp(whole[axis], -(int)PXF_WARP_REACH, (int)PXF_WARP_REACH);
        fraction[axis] = pxf_bits_to_float((uint32_t)at >> 9 | 0x3F800000U) - 1;
    }
    if (FORM.warp.filter == PXF_FILTER_NEAREST)
        return input_anywhere(j, whole[0], whole[1]);
    if (FORM.warp.filter == PXF_FILTER_LINEAR)
        return sample_linear(j, whole[0], whole[1], fraction[0], fraction[1]);
    if (is_inside(j, whole[0] - 1, whole[1] - 1, 4, 4))
        return sample_cubic<true>(j, whole[0], whole[1], fraction[0], fraction[1]);
    return sample_cubic<false>(j, whole[0], whole[1], fraction[0], fraction[1]);
}

KERNEL(WARPS *WARP, PAIRS_IN_WORDS &&FORM.warp.filter == PXF_FILTER_LINEAR ? 5 : 0)
(BY_VALUE launch l)
{
    constexpr int PATCH_WIDTH = 8;
    constexpr int PATCH_ROWS = WARP / PATCH_WIDTH;
    constexpr int BANDS = ROWS / PATCH_ROWS;
    job j;
    read_job(l, j);
    span tile[2];
    if (!find_real_tile<WARPS>(j, WIDTH, ROWS, tile))
        return;
    pxf_warp_matrix matrix = {};
    if constexpr (FORM.step == PXF_STEP_WARP)
        matrix = read_matrix(l);

    int row = warp_index() % BANDS * PATCH_ROWS + lane_index() / PATCH_WIDTH;
    int y = pxf_axis_coordinate(j.geometry.after[PXF_Y], tile[PXF_Y].begin + row);
    int width = row < length_of(tile[PXF_Y]) ? length_of(tile[PXF_X]) : 0;
    FOR_ROLLED (int column = warp_index() / BANDS * PATCH_WIDTH + lane_index() % PATCH_WIDTH;
                column < width; column += WARPS / BANDS * PATCH_WIDTH) {
        int x = pxf_axis_coordinate(j.geometry.after[PXF_X], tile[PXF_X].begin + column);
        pixel v = finish_pixel(j, x, y,
                               FORM.step == PXF_STEP_WARP ? warp_pixel(j, matrix, x, y)
                                                          : filter_pixel(l, j, x, y));
        if (format<TARGET>::STRIDED)
            store_pixel(j, tile[PXF_X].begin + column, tile[PXF_Y].begin + row, v);
        else
            put_pixel(row_buffer_at<WIDTH>(row), column, v);
    }
    if (format<TARGET>::STRIDED)
        return;
    sync_block();
    FOR_ROLLED (row = warp_index(); row < length_of(tile[PXF_Y]); row += WARPS)
        flush_row(j, row_buffer_at<WIDTH>(row), tile[PXF_X], tile[PXF_Y].begin + row);
}
