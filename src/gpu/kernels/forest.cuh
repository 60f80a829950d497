/*
 * Canny's hysteresis as a union-find. A cell has a bit for each ridge among its 2 by 2 pixels,
 * which all touch, and above those bits the number of its parent. Cells count from 1, and 0 is the
 * root of all that are known to be edges. Any number of threads may join trees at once: a parent
 * has a lower number than its child, only a root is ever given one, atomically, and whatever parent
 * a cell once had stays its ancestor, so a stale read does no harm.
 */
#pragma once

#include "gpu/kernels/job.cuh"

constexpr int RIDGE_BITS = 4;
constexpr uint32_t RIDGES = (1 << RIDGE_BITS) - 1;

/* It has ridges, and is not known to be an edge. */
PXF_INLINE bool is_in_doubt(uint32_t cell)
{
    return cell > RIDGES;
}

/* The pixels of a cell that lie towards a neighbour. */
PXF_INLINE uint32_t side_towards(int dx, int dy)
{
    return (dx < 0 ? 0x5U : dx > 0 ? 0xAU : 0xFU) & (dy < 0 ? 0x3U : dy > 0 ? 0xCU : 0xFU);
}

PXF_INLINE bool touches(uint32_t cell, uint32_t neighbor, int dx, int dy)
{
    return ((cell & side_towards(dx, dy)) != 0) & ((neighbor & side_towards(-dx, -dy)) != 0);
}

/* In shared memory, where atomics are cheap, nothing else is used, so that racecheck can judge. */
template <bool SHARED> struct forest {
    uint32_t *cells;

    __device__ uint32_t read(uint32_t number) const
    {
        return SHARED ? swap_if_equal(cells + number - 1, ~0U, ~0U) : cells[number - 1];
    }

    /* Gives the parent that the cell had. */
    __device__ uint32_t adopt(uint32_t number, uint32_t cell, uint32_t parent) const
    {
        return swap_if_equal(cells + number - 1, cell, parent << RIDGE_BITS | (cell & RIDGES)) >>
               RIDGE_BITS;
    }

    /* Halves the path on its way. Unless the root is 0, `cell` is left as the root's. */
    __device__ uint32_t root_of(uint32_t number, uint32_t &cell) const
    {
        FOR_ROLLED (; number != 0;) {
            uint32_t child = cell = read(number);
            uint32_t parent = child >> RIDGE_BITS;
            if (parent == number || parent == 0)
                return parent;
            cell = read(parent);
            if (cell >> RIDGE_BITS == parent)
                return parent;
            adopt(number, child, cell >> RIDGE_BITS);
            number = cell >> RIDGE_BITS;
        }
        return 0;
    }

    __device__ uint32_t root_of(uint32_t number) const
    {
        uint32_t cell;
        return root_of(number, cell);
    }

    /* Gives an ancestor of both. */
    __device__ uint32_t join(uint32_t first, uint32_t second) const
    {
        FOR_ROLLED (; first != second;) {
            uint32_t roots[2] = {};
            first = root_of(first, roots[0]);
            second = root_of(second, roots[1]);
            if (first == second)
                break;
            uint32_t child = first > second ? first : second;
            uint32_t cell = first > second ? roots[0] : roots[1];
            first = first > second ? second : first;
            second = adopt(child, cell, first);
            if (second == child)
                break;
        }
        return first;
    }
};
