/* The forest of cells that canny.h describes. Any number of threads may join trees at once: a
 * parent has a lower number than its child, only a root is ever given one, by swap_if_equal, and
 * whatever parent a cell once had stays its ancestor, so a stale read does no harm. The includer
 * defines that, read_cell and write_cell. */
#ifndef PXF_PLAN_SHARED_CANNY_FOREST_H
#define PXF_PLAN_SHARED_CANNY_FOREST_H

#include "plan/shared/canny.h"

/* Halves the path on its way. */
PXF_INLINE uint32_t pxf_root_of(uint32_t *cells, uint32_t number)
{
    while (number != 0) {
        uint32_t cell = read_cell(cells + number - 1);
        uint32_t parent = cell >> PXF_CELL_BITS;
        if (parent == number || parent == 0)
            return parent;
        uint32_t above = read_cell(cells + parent - 1) >> PXF_CELL_BITS;
        if (above == parent)
            return parent;
        write_cell(cells + number - 1, above << PXF_CELL_BITS | (cell & PXF_CELL_RIDGES));
        number = above;
    }
    return 0;
}

/* Gives an ancestor of both. */
PXF_INLINE uint32_t pxf_join_trees(uint32_t *cells, uint32_t first, uint32_t second)
{
    while (first != second) {
        first = pxf_root_of(cells, first);
        second = pxf_root_of(cells, second);
        if (first == second)
            break;
        uint32_t child = first > second ? first : second;
        first = first > second ? second : first;
        uint32_t ridges = read_cell(cells + child - 1) & PXF_CELL_RIDGES;
        second = swap_if_equal(cells + child - 1, child << PXF_CELL_BITS | ridges,
                               first << PXF_CELL_BITS | ridges) >>
                 PXF_CELL_BITS;
        if (second == child)
            break;
    }
    return first;
}

/* Its index, from the exponent of a float. */
PXF_INLINE int pxf_lowest_bit(uint32_t bits)
{
    return (int)(pxf_float_to_bits((float)(int32_t)(bits & -bits)) >> 23) - 127;
}

/* The pixels of a cell that touch its neighbour in some direction. */
PXF_INLINE uint32_t pxf_cell_side(int dx, int dy)
{
    return (dx < 0 ? 0x5U : dx > 0 ? 0xAU : 0xFU) & (dy < 0 ? 0x3U : dy > 0 ? 0xCU : 0xFU);
}

PXF_INLINE bool pxf_cell_is_in_doubt(uint32_t cell)
{
    return cell > PXF_CELL_RIDGES;
}

/* Joins a cell that is in doubt to all that it touches. Once it is an edge, they will come to it.
 */
PXF_INLINE void pxf_link_cell(uint32_t *cells, int32_t width, int32_t height, int32_t x, int32_t y,
                              uint32_t cell)
{
    uint32_t own = cell >> PXF_CELL_BITS;
    uint32_t touched = 0;
    bool touches_edge = false;
    uint32_t *middle = cells + (y * width + x);
    FOR_UNROLLED (int k = 0; k < 9; k++) {
        int dx = k % 3 - 1;
        int dy = k / 3 - 1;
        bool exists = (uint32_t)(x + dx) < (uint32_t)width && (uint32_t)(y + dy) < (uint32_t)height;
        uint32_t other = k != 4 && exists ? read_cell(middle + (dy * width + dx)) : 0;
        bool touches =
            ((cell & pxf_cell_side(dx, dy)) != 0) & ((other & pxf_cell_side(-dx, -dy)) != 0);
        touched |= (uint32_t)touches << k;
        touches_edge |= touches & !pxf_cell_is_in_doubt(other);
    }
    if (touches_edge)
        own = pxf_join_trees(cells, own, 0);
    for (; touched != 0 && own != 0; touched &= touched - 1) {
        int k = pxf_lowest_bit(touched);
        own = pxf_join_trees(
            cells, own, read_cell(middle + ((k / 3 - 1) * width + k % 3 - 1)) >> PXF_CELL_BITS);
    }
}

/* Once all are linked: the pixels of a cell that are edges. */
PXF_INLINE uint32_t pxf_edges_of(uint32_t *cells, uint32_t cell)
{
    if (!pxf_cell_is_in_doubt(cell))
        return cell;
    return pxf_root_of(cells, cell >> PXF_CELL_BITS) == 0 ? cell & PXF_CELL_RIDGES : 0;
}

#endif
