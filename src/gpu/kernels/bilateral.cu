/*
 * The bilateral filter, on a tile of floats, or on the source where no tile would fit. A thread
 * takes two rows of two columns, which share the work of stepping through a window of any size.
 */
#include "gpu/kernels/halo.cuh"
#include "gpu/kernels/result.cuh"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/bilateral.h"

constexpr int ROWS = 2;
constexpr int GROUP = FORM.variant & PXF_BILATERAL_PER_CHANNEL ? 1 : STEP_LANES;
constexpr bool TILED = !(FORM.variant & PXF_BILATERAL_UNTILED);

/* One output at work. */
struct mean {
    int x, y;
    const float *in_tile;
    pixel middle, sums;
    float totals[STEP_LANES / GROUP];

    __device__ pixel tap(const job &j, const tile &t, int dx, int dy) const
    {
        if (!TILED)
            return input_anywhere(j, x + dx, y + dy);
        pixel v = {};
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            v.lane[c] = in_tile[dy * t.row_words + dx * STEP_LANES + c];
        return v;
    }

    __device__ void add(pixel v, float level_factor, float space)
    {
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            v.lane[c] -= middle.lane[c];
        FOR_UNROLLED (int first = 0; first < STEP_LANES; first += GROUP) {
            float weight =
                lane_quick_exp2(pxf_bilateral_power(GROUP, v.lane + first, level_factor, space));
            totals[first / GROUP] += weight;
            FOR_UNROLLED (int c = first; c < first + GROUP; c++)
                sums.lane[c] = fmaf(v.lane[c], weight, sums.lane[c]);
        }
    }

    __device__ pixel result() const
    {
        pixel v = {};
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            v.lane[c] = fmaf(sums.lane[c], 1 / totals[c / GROUP], middle.lane[c]);
        return v;
    }
};

PXF_INLINE void add_window(const job &j, const tile &t, const float *numbers,
                           mean means[ROWS * RUN])
{
    int radius = (int)numbers[PXF_BILATERAL_RADIUS];
    FOR_ROLLED (int dy = -radius; dy <= radius; dy++) {
        int reach = pxf_bilateral_reach(FORM.variant, radius, dy);
        FOR_ROLLED (int dx = -reach; dx <= reach; dx++) {
            float space = (float)(dx * dx + dy * dy) * numbers[PXF_BILATERAL_SPACE_FACTOR];
            FOR_UNROLLED (int k = 0; k < ROWS * RUN; k++)
                means[k].add(means[k].tap(j, t, dx, dy), numbers[PXF_BILATERAL_LEVEL_FACTOR],
                             space);
        }
    }
}

KERNEL(WARPS *WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    result_tile r;
    if (!find_result_tile<WARPS, RUN>(l, j, r))
        return;
    float numbers[PXF_BILATERAL_NUMBERS];
    read_operand<PXF_BILATERAL_NUMBERS>(l, FORM.numbers, numbers);
    int radius = (int)numbers[PXF_BILATERAL_RADIUS];
    tile t = TILED ? load_with_halo(j, r.columns, r.rows, radius) : tile{};
    FOR_ROLLED (int y = r.rows.begin + ROWS * warp_index(); y < r.rows.end; y += ROWS * WARPS) {
        mean means[ROWS * RUN];
        FOR_UNROLLED (int k = 0; k < ROWS * RUN; k++) {
            mean &m = means[k];
            m = {spread_column(j, r, k % RUN), pxf_min(y + k / RUN, r.rows.end - 1)};
            if (TILED)
                m.in_tile = (const float *)t.words + (m.y - r.rows.begin + radius) * t.row_words +
                            (m.x - t.left) * STEP_LANES;
            m.middle = m.tap(j, t, 0, 0);
        }
        add_window(j, t, numbers, means);
        FOR_UNROLLED (int row = 0; row < ROWS; row++) {
            pixel v[RUN];
            FOR_UNROLLED (int k = 0; k < RUN; k++)
                v[k] = means[row * RUN + k].result();
            if (y + row < r.rows.end)
                finish_spread<RUN>(j, r, y + row, v);
        }
    }
}
