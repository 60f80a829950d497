/* The stencil kernel's methods that only compare: medians, erosion and dilation. */
#pragma once

#include "gpu/kernels/stencil_window.cuh"

/* A float; or the bytes of pixels x and x + ITEMS, each repeated to fill half of a word. */
typedef either<ON_BYTES, uint32_t, float>::type item;
constexpr int ITEMS = ON_BYTES ? RUN / 2 : RUN;

/* clang-format off */
PXF_INLINE uint32_t lesser(uint32_t a, uint32_t b) { return min_halves(a, b); }
PXF_INLINE uint32_t greater(uint32_t a, uint32_t b) { return max_halves(a, b); }
PXF_INLINE float lesser(float a, float b) { return fminf(a, b); }
PXF_INLINE float greater(float a, float b) { return fmaxf(a, b); }
PXF_INLINE item least(item a, item b, item c) { return lesser(lesser(a, b), c); }
PXF_INLINE item most(item a, item b, item c) { return greater(greater(a, b), c); }
/* clang-format on */

/* Newer GPUs compare three integers at once, as they add three. */
PXF_INLINE item middle(item a, item b, item c)
{
    return ON_BYTES ? a + b + c - least(a, b, c) - most(a, b, c)
                    : greater(lesser(a, b), lesser(greater(a, b), c));
}

PXF_INLINE item item_at(const window &w, int x)
{
    if constexpr (ON_BYTES) {
        int first = w.LEAD + x;
        int second = first + ITEMS;
        return pick_bytes(w.cells[first / 4], w.cells[second / 4],
                          0x0011 * (first % 4) + 0x1100 * (4 + second % 4));
    } else {
        return w.sample(x);
    }
}

/* With each row's three sorted, the median of nine is that of three. */
struct median_of_nine {
    typedef item result;
    struct three {
        item low, middle, high;
    } above[2][ITEMS];

    PXF_METHOD void take(const arrival &row, int lane, item out[ITEMS])
    {
        window w = row.above(0, lane);
        FOR_UNROLLED (int x = 0; x < ITEMS; x++) {
            item v[3] = {item_at(w, x), item_at(w, x + 1), item_at(w, x + 2)};
            three a = above[0][x];
            three b = above[1][x];
            three c = {least(v[0], v[1], v[2]), middle(v[0], v[1], v[2]), most(v[0], v[1], v[2])};
            out[x] = middle(most(a.low, b.low, c.low), middle(a.middle, b.middle, c.middle),
                            least(a.high, b.high, c.high));
            above[0][x] = b;
            above[1][x] = c;
        }
    }
};

template <int N> struct sorted {
    item at[N > 0 ? N : 1];
};

template <int FIRST, int N> PXF_INLINE sorted<(N + 1 - FIRST) / 2> every_other(const sorted<N> &all)
{
    sorted<(N + 1 - FIRST) / 2> some = {};
    FOR_UNROLLED (int k = FIRST; k < N; k += 2)
        some.at[k / 2] = all.at[k];
    return some;
}

/* Batcher's odd-even merge. The compiler drops the comparisons that no result needs. */
template <int A, int B> PXF_INLINE sorted<A + B> merge(const sorted<A> &a, const sorted<B> &b)
{
    if constexpr (B == 0) {
        return a;
    } else if constexpr (A == 0) {
        return b;
    } else if constexpr (A + B == 2) {
        return {{lesser(a.at[0], b.at[0]), greater(a.at[0], b.at[0])}};
    } else {
        constexpr int ODDS = A / 2 + B / 2;
        constexpr int EVENS = A + B - ODDS;
        sorted<EVENS> evens = merge(every_other<0>(a), every_other<0>(b));
        sorted<ODDS> odds = merge(every_other<1>(a), every_other<1>(b));
        sorted<A + B> all;
        all.at[0] = evens.at[0];
        all.at[A + B - 1] = EVENS == ODDS ? odds.at[ODDS - 1] : evens.at[EVENS - 1];
        FOR_UNROLLED (int k = 0; k < (A + B - 1) / 2; k++) {
            all.at[2 * k + 1] = lesser(odds.at[k], evens.at[k + 1]);
            all.at[2 * k + 2] = greater(odds.at[k], evens.at[k + 1]);
        }
        return all;
    }
}

template <int N> PXF_INLINE sorted<N> sort(const item *v)
{
    if constexpr (N == 1)
        return {{v[0]}};
    else if constexpr (N == 3)
        return {{least(v[0], v[1], v[2]), middle(v[0], v[1], v[2]), most(v[0], v[1], v[2])}};
    else
        return merge(sort<(N > 3 ? 3 : 1)>(v), sort<(N > 3 ? N - 3 : 1)>(v + (N > 3 ? 3 : 1)));
}

template <int COUNT, int N> PXF_INLINE sorted<COUNT * N> merge_all(const sorted<N> *lists)
{
    if constexpr (COUNT == 1)
        return lists[0];
    else
        return merge(merge_all<COUNT / 2>(lists), merge_all<COUNT - COUNT / 2>(lists + COUNT / 2));
}

/*
 * Each column is sorted once. Two neighbouring outputs have all but one column in common, and of
 * those merged, only the middle SIDE + 1 can be a median.
 */
template <int SIDE> struct median_by_merging {
    typedef item result;

    static PXF_METHOD item median(const sorted<SIDE *(SIDE - 1)> &common, const sorted<SIDE> &own)
    {
        constexpr int RANK = SIDE * SIDE / 2;
        item found = common.at[RANK];
        FOR_UNROLLED (int k = 0; k < SIDE; k++)
            found = lesser(found, greater(own.at[k], common.at[RANK - 1 - k]));
        return found;
    }

    static PXF_METHOD void take(const arrival &row, int lane, item out[ITEMS])
    {
        item samples[ITEMS + SIDE - 1][SIDE];
        FOR_UNROLLED (int k = 0; k < SIDE; k++) {
            window w = row.above(k, lane);
            FOR_UNROLLED (int x = 0; x < ITEMS + SIDE - 1; x++)
                samples[x][k] = item_at(w, x);
        }
        sorted<SIDE> columns[ITEMS + SIDE - 1];
        sorted<2 * SIDE> pairs[(ITEMS + SIDE - 3) / 2];
        FOR_UNROLLED (int x = 0; x < ITEMS + SIDE - 1; x++)
            columns[x] = sort<SIDE>(samples[x]);
        FOR_UNROLLED (int k = 0; k < (ITEMS + SIDE - 3) / 2; k++)
            pairs[k] = merge(columns[2 * k + 1], columns[2 * k + 2]);
        FOR_UNROLLED (int x = 0; x < ITEMS; x += 2) {
            sorted<SIDE *(SIDE - 1)> common = merge_all<SIDE / 2>(pairs + x / 2);
            out[x] = median(common, columns[x]);
            out[x + 1] = median(common, columns[x + SIDE]);
        }
    }
};

constexpr bool ERODES = FORM.step == PXF_STEP_ERODE;

PXF_INLINE item extreme(item a, item b)
{
    return ERODES ? lesser(a, b) : greater(a, b);
}

/* What any item replaces. */
PXF_INLINE item no_extreme()
{
    if constexpr (ON_BYTES)
        return ERODES ? 0xFFFFFFFFU : 0;
    else
        return pxf_bits_to_float(ERODES ? 0x7F800000U : 0xFF800000U);
}

/* Over the kernel's width. Items that all of the run's outputs cover are compared just once. */
PXF_INLINE void extremes_across(const window &w, item out[ITEMS])
{
    constexpr int FIRST_SHARED = KERNEL_WIDTH > ITEMS ? ITEMS - 1 : KERNEL_WIDTH - 1;
    item leftwards = item_at(w, FIRST_SHARED);
    FOR_UNROLLED (int k = FIRST_SHARED + 1; k < KERNEL_WIDTH; k++)
        leftwards = extreme(leftwards, item_at(w, k));
    FOR_UNROLLED (int x = ITEMS - 1; x >= 0; x--) {
        if (x < FIRST_SHARED)
            leftwards = extreme(leftwards, item_at(w, x));
        int next = x > FIRST_SHARED ? x : KERNEL_WIDTH;
        item rightwards = item_at(w, next);
        FOR_UNROLLED (int k = 1; k < ITEMS; k++)
            if (next + k < x + KERNEL_WIDTH)
                rightwards = extreme(rightwards, item_at(w, next + k));
        out[x] = x == 0             ? leftwards
                 : x > FIRST_SHARED ? rightwards
                                    : extreme(leftwards, rightwards);
    }
}

/* so_far[k] belongs to the output that waits for k more rows. */
struct rectangle_extreme {
    typedef item result;
    item so_far[KERNEL_HEIGHT][ITEMS];

    PXF_METHOD void take(const arrival &row, int lane, item out[ITEMS])
    {
        item line[ITEMS];
        extremes_across(row.above(0, lane), line);
        FOR_UNROLLED (int k = 1; k < KERNEL_HEIGHT; k++) {
            FOR_UNROLLED (int x = 0; x < ITEMS; x++)
                so_far[k - 1][x] = extreme(so_far[k][x], line[x]);
        }
        FOR_UNROLLED (int x = 0; x < ITEMS; x++) {
            so_far[KERNEL_HEIGHT - 1][x] = line[x];
            out[x] = so_far[0][x];
        }
    }
};

/*
 * Van Herk's method, for a rectangle at least as tall as the tile: an output is the extreme of the
 * tile's rows from its own on, and of all that have come since those.
 */
struct tall_extreme {
    typedef item result;
    item since[ITEMS];

    static PXF_METHOD item &held(int row, int lane, int x)
    {
        item *all = (item *)(shared_memory() + LAYOUT.held_offset);
        return all[((row * STEP_LANES + lane) * ITEMS + x) * WARP + lane_index()];
    }

    PXF_METHOD void accumulate_upwards(int rows, int lane)
    {
        FOR_ROLLED (int r = rows - 1; r >= 0; r--) {
            FOR_UNROLLED (int x = 0; x < ITEMS; x++)
                held(r, lane, x) = since[x] = extreme(since[x], held(r, lane, x));
        }
    }

    PXF_METHOD void take(const arrival &row, int lane, item out[ITEMS])
    {
        item line[ITEMS];
        extremes_across(row.above(0, lane), line);
        if (row.index < row.outputs) {
            FOR_UNROLLED (int x = 0; x < ITEMS; x++)
                held(row.index, lane, x) = since[x] = line[x];
            if (row.index == row.outputs - 1)
                accumulate_upwards(row.outputs, lane);
        }
        FOR_UNROLLED (int x = 0; x < ITEMS; x++)
            since[x] = row.index < row.outputs ? line[x] : extreme(since[x], line[x]);
        if (row.index < row.height - 1)
            return;
        FOR_UNROLLED (int x = 0; x < ITEMS; x++)
            out[x] = extreme(since[x], held(row.index - (row.height - 1), lane, x));
    }
};

/* Over the places whose weight is not 0. */
struct element_extreme {
    typedef item result;
    item so_far[KERNEL_HEIGHT][ITEMS];

    PXF_METHOD void take(const arrival &row, int lane, item out[ITEMS])
    {
        window w = row.above(0, lane);
        FOR_UNROLLED (int k = KERNEL_HEIGHT - 1; k >= 0; k--) {
            FOR_UNROLLED (int x = 0; x < ITEMS; x++)
                so_far[k][x] = k > 0 ? so_far[k - 1][x] : no_extreme();
            FOR_UNROLLED (int i = 0; i < KERNEL_WIDTH; i++) {
                if (((const uint32_t *)row.weights)[k * KERNEL_WIDTH + i] == 0)
                    continue;
                FOR_UNROLLED (int x = 0; x < ITEMS; x++)
                    so_far[k][x] = extreme(so_far[k][x], item_at(w, x + i));
            }
        }
        FOR_UNROLLED (int x = 0; x < ITEMS; x++)
            out[x] = so_far[KERNEL_HEIGHT - 1][x];
    }
};
