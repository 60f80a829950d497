/*
 * Canny's first step. Each thread takes a run of columns, and walks down a row of cells at a time.
 * The block then links the cells of its own tile in shared memory, which leaves only the seams.
 */
#include "gpu/kernels/forest.cuh"
#include "gpu/kernels/halo.cuh"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/canny.h"

constexpr int TAPS = FORM.variant & PXF_CANNY_WIDE ? 5 : 3;
constexpr int REACH = TAPS / 2 + 1;
constexpr int COLUMNS = RUN + 2;
constexpr int CELLS = RUN / 2;
constexpr int WIDTH = CELLS * WARP;
constexpr int PITCH = pxf_cell_pitch(WIDTH);

/* The tile's cells. An index is y * PITCH + x, and the spare columns and rows around have no
 * ridges. */
struct local_cells {
    uint32_t *cells;
    uint16_t *doubts; /* this warp's, by index */
    uint8_t *kinds;   /* each cell's ridges, plus RIDGES + 1 if it started in doubt */
};

PXF_INLINE local_cells place_cells(int rows)
{
    uint32_t *cells = (uint32_t *)shared_memory();
    uint16_t *doubts = (uint16_t *)(cells + rows * PITCH);
    uint32_t *kinds = (uint32_t *)(doubts + rows * WIDTH);
    FOR_ROLLED (int i = thread_index(); i < (rows + 3) * PITCH / 4; i += WARPS * WARP)
        kinds[i] = 0;
    return {cells, doubts + warp_index() * (rows / WARPS * WIDTH), (uint8_t *)kinds + 2 * PITCH};
}

/* Two rows, from the tile's rows that start at `top`. */
PXF_INLINE void find_gradients(const tile &t, int top, pxf_gradient out[2][COLUMNS])
{
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
        float slopes[COLUMNS][TAPS + 1];
        float smooths[COLUMNS][TAPS + 1];
        FOR_UNROLLED (int y = 0; y <= TAPS; y++) {
            float samples[RUN + 2 * REACH];
            read_around_run<REACH>(t, top + y, c, samples);
            FOR_UNROLLED (int x = 0; x < COLUMNS; x++) {
                slopes[x][y] = pxf_sobel_slope(TAPS, samples + x);
                smooths[x][y] = pxf_sobel_smooth(FORM.variant, samples + x);
            }
        }
        FOR_UNROLLED (int k = 0; k < 2 * COLUMNS; k++) {
            pxf_gradient own =
                pxf_gradient_of(FORM.variant, slopes[k / 2] + k % 2, smooths[k / 2] + k % 2);
            out[k % 2][k / 2] = c == 0 ? own : pxf_stronger(FORM.variant, out[k % 2][k / 2], own);
        }
    }
}

/* Beyond the image, strengths are 0. The first gradient is at (x, y). */
PXF_INLINE void clip_gradients(const job &j, int x, int y, pxf_gradient rows[2][COLUMNS])
{
    if (is_inside(j, x, y, COLUMNS, 2))
        return;
    FOR_UNROLLED (int k = 0; k < 2 * COLUMNS; k++)
        if (!is_inside(j, x + k / 2, y + k % 2, 1, 1))
            rows[k % 2][k / 2].strength = 0;
}

/* Of cell `k` of the middle two rows. */
PXF_INLINE uint32_t kind_of(const pxf_gradient rows[4][COLUMNS], int k, const float thresholds[2])
{
    float around[4][4];
    FOR_UNROLLED (int i = 0; i < 16; i++)
        around[i / 4][i % 4] = rows[i / 4][2 * k + i % 4].strength;
    uint32_t ridges = 0;
    float strongest = 0;
    FOR_UNROLLED (int bit = 0; bit < 4; bit++) {
        int x = bit % 2;
        int y = bit / 2;
        const pxf_gradient &own = rows[y + 1][2 * k + x + 1];
        float ridge = pxf_ridge(FORM.variant, own.dx, own.dy, around[y] + x, around[y + 1] + x,
                                around[y + 2] + x);
        ridges |= ridge > thresholds[0] ? 1 << bit : 0;
        strongest = pxf_max_float(strongest, ridge);
    }
    return ridges == 0 || strongest > thresholds[1] ? ridges : ridges + RIDGES + 1;
}

/* Writes a run of cells, and gives a bit for each that is in doubt and so will be written again. */
PXF_INLINE uint32_t make_cells(const pxf_gradient rows[4][COLUMNS], const float thresholds[2],
                               const local_cells &local, int index, uint32_t *out)
{
    uint32_t kinds[CELLS];
    uint32_t doubted = 0;
    FOR_UNROLLED (int k = 0; k < CELLS; k++) {
        kinds[k] = kind_of(rows, k, thresholds);
        local.kinds[index + k] = (uint8_t)kinds[k];
        doubted |= kinds[k] >> RIDGE_BITS << k;
    }
    store_chunk<CELLS>((char *)out, kinds);
    return doubted;
}

/* Its index, from the exponent of a float. */
PXF_INLINE int lowest_bit(uint32_t bits)
{
    return (int)(pxf_float_to_bits((float)(bits & -bits)) >> 23) - 127;
}

/* For a whole warp: lists the cells that its threads doubt, so that they can share them evenly. */
PXF_INLINE int list_doubts(const local_cells &local, uint32_t doubted, int first_index)
{
    int end = 0;
    FOR_ROLLED (uint32_t bits = doubted; bits != 0; bits &= bits - 1)
        end++;
    FOR_UNROLLED (int distance = 1; distance < WARP; distance *= 2) {
        int before = (int)from_lane(end, lane_index() - distance);
        end += lane_index() >= distance ? before : 0;
    }
    int count = (int)from_lane(end, WARP - 1);
    FOR_ROLLED (; doubted != 0; doubted &= doubted - 1) {
        int bit = lowest_bit(doubted);
        int index = first_index + bit / CELLS * PITCH + bit % CELLS;
        local.doubts[--end] = (uint16_t)index;
    }
    return count;
}

/* The number of neighbour `k` of the four that come before a cell, or of the edges for -1. */
PXF_INLINE uint32_t partner_of(int index, int k)
{
    return k < 0 ? 0 : k < 3 ? index - PITCH + k : index;
}

/*
 * A cell is to join the edges that it touches, and the earlier cells in doubt. The first becomes
 * its parent, which needs no atomics and is all that most need. The others take the place of its
 * ridges.
 */
PXF_INLINE void plant_cell(const local_cells &local, int index)
{
    uint32_t kind = local.kinds[index];
    uint32_t partners = 0;
    FOR_UNROLLED (int k = 0; k < 9; k++) {
        uint32_t other = local.kinds[index + (k / 3 - 1) * PITCH + k % 3 - 1];
        uint32_t bit = !is_in_doubt(other) ? 1 : k < 4 ? 2 << k : 0;
        partners |= k != 4 && touches(kind, other, k % 3 - 1, k / 3 - 1) ? bit : 0;
    }
    uint32_t parent = partners ? partner_of(index, lowest_bit(partners) - 1) : index + 1;
    local.cells[index] = parent << RIDGE_BITS | (partners & partners - 1) >> 1;
}

PXF_INLINE void link_cell(const local_cells &local, int index)
{
    forest<true> trees = {local.cells};
    uint32_t cell = trees.read(index + 1);
    uint32_t own = cell >> RIDGE_BITS;
    FOR_ROLLED (uint32_t partners = cell & RIDGES; partners != 0; partners &= partners - 1)
        own = trees.join(own, partner_of(index, lowest_bit(partners)));
}

/* Once nothing is written any more. */
PXF_INLINE uint32_t final_root(const local_cells &local, uint32_t number)
{
    FOR_ROLLED (uint32_t child = 0; number != 0 && number != child;) {
        child = number;
        number = local.cells[child - 1] >> RIDGE_BITS;
    }
    return number;
}

/* For the whole block. `first` is the index of the tile's first cell among the image's. */
PXF_INLINE void link_tile(const job &j, const local_cells &local, int count, int first)
{
    sync_block();
    FOR_ROLLED (int i = lane_index(); i < count; i += WARP)
        plant_cell(local, local.doubts[i]);
    sync_block();
    FOR_ROLLED (int i = lane_index(); i < count; i += WARP)
        link_cell(local, local.doubts[i]);
    sync_block();
    auto in_image = [&](uint32_t index) {
        return first + index / PITCH * j.target.width + index % PITCH;
    };
    FOR_ROLLED (int i = lane_index(); i < count; i += WARP) {
        uint32_t index = local.doubts[i];
        uint32_t root = final_root(local, index + 1);
        ((uint32_t *)j.target.plane[0])[in_image(index)] =
            (root ? in_image(root - 1) + 1 : 0) << RIDGE_BITS | (local.kinds[index] & RIDGES);
    }
}

KERNEL(WARPS *WARP, 0)(LAUNCH l)
{
    job j;
    read_job(l, j);
    span cells[2];
    if (!find_tile(j, WIDTH, l.header.tile_rows, cells))
        return;
    int top = cells[PXF_Y].begin;
    local_cells local = place_cells(l.header.tile_rows);
    tile t = load_with_halo(j, {2 * cells[PXF_X].begin, 2 * cells[PXF_X].end},
                            {2 * top, 2 * cells[PXF_Y].end}, REACH,
                            pxf_local_cells_bytes(WIDTH, l.header.tile_rows));
    span own = share_of(cells[PXF_Y]);
    float thresholds[2];
    read_operand<2>(l, FORM.numbers, thresholds);
    int x = cells[PXF_X].begin + CELLS * lane_index();
    uint32_t doubted = 0;
    pxf_gradient rows[4][COLUMNS] = {};
    FOR_ROLLED (int y = own.begin - 1; y < own.end && x < cells[PXF_X].end; y++) {
        find_gradients(t, 2 * (y + 1 - top), rows + 2);
        clip_gradients(j, 2 * x - 1, 2 * y + 1, rows + 2);
        if (y >= own.begin)
            doubted |= make_cells(rows, thresholds, local, (y - top) * PITCH + CELLS * lane_index(),
                                  (uint32_t *)sample_address<TARGET>(j.target, x, y, 0))
                       << (y - own.begin) * CELLS;
        FOR_UNROLLED (int k = 0; k < 2 * COLUMNS; k++)
            rows[k % 2][k / 2] = rows[k % 2 + 2][k / 2];
    }
    int count = list_doubts(local, doubted, (own.begin - top) * PITCH + CELLS * lane_index());
    link_tile(j, local, count, top * j.target.width + cells[PXF_X].begin);
}
