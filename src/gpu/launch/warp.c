/* Launches of warps. */
#include "gpu/launch/tiles.h"

void pxf_tile_gather(pxf_launch *launch)
{
    launch->warps = PXF_GATHER_WARPS;
    launch->blocks = (uint32_t)pxf_count_tiles(launch, PXF_GATHER_WIDTH, PXF_GATHER_ROWS);
    launch->header.shared_bytes =
        PXF_GATHER_ROWS * pxf_row_buffer_bytes(launch->form.target, PXF_GATHER_WIDTH);
}

/* The shared memory for a box of texels: rows of an odd number of runs, which start anywhere. */
static double box_bytes(double width, double height, int32_t texel_bytes)
{
    return (width + 3 * pxf_texel_run(texel_bytes)) * height * texel_bytes;
}

/* How far apart the positions of a tile are along one axis: a guess, unless the host can tell. */
static double spread(const pxf_warp *warp, int32_t image, int axis, const int32_t tile[2])
{
    if (warp->mapping >= PXF_MAPPING_WATER) {
        const pxf_stray *stray = pxf_warp_numbers(warp, image);
        return (double)tile[axis] + stray->most[axis] - stray->least[axis];
    }
    if (!pxf_mapping_is_affine(warp->mapping) || warp->numbers.on_device)
        return tile[axis] + 0.42 * tile[!axis];
    const int64_t *m = ((const pxf_warp_matrix *)pxf_warp_numbers(warp, image))->m + 3 * axis;
    return (fabs((double)m[0]) * (tile[PXF_X] - 1) + fabs((double)m[1]) * (tile[PXF_Y] - 1)) *
               0x1p-32 +
           1;
}

static double largest_box(const pxf_launch *launch, const int32_t tile[2], int32_t texel_bytes)
{
    const pxf_warp *warp = &launch->pass->step.warp;
    int taps = pxf_warp_taps(warp->filter);
    double most = 0;
    for (int32_t i = 0; i < (warp->numbers.stride ? launch->plan->count : 1); i++)
        most = fmax(most, box_bytes(spread(warp, i, PXF_X, tile) + taps,
                                    spread(warp, i, PXF_Y, tile) + taps, texel_bytes));
    return most;
}

/* A tile whose box does not fit reads the source directly, with the same result. */
void pxf_tile_warp(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_kernel_form *form = &launch->form;
    int32_t texel_bytes = pxf_texel_bytes(form->arithmetic, form->step_lanes);
    int32_t side = pxf_warp_tile_side(texel_bytes, form->target);
    int32_t offset = pxf_texels_offset(form->target, side);
    int32_t room = pxf_max(PXF_USUAL_SHARED_BYTES - offset, 0);
    int32_t tile[2] = {side, side};
    while (
        tile[PXF_Y] > PXF_WARP_WARPS * PXF_BAND_ROWS &&
        (largest_box(launch, tile, texel_bytes) > room ||
         pxf_count_tiles(launch, side, tile[PXF_Y]) * pxf_planes_of(launch) < 4 * multiprocessors))
        tile[PXF_Y] /= 2;
    /* In a tiny job, warps that have no band still help to copy the box. */
    while (tile[PXF_Y] > PXF_BAND_ROWS &&
           pxf_count_tiles(launch, side, tile[PXF_Y]) * pxf_planes_of(launch) < multiprocessors / 2)
        tile[PXF_Y] /= 2;
    double box = largest_box(launch, tile, texel_bytes);
    launch->warps = PXF_WARP_WARPS;
    launch->blocks = (uint32_t)pxf_count_tiles(launch, side, tile[PXF_Y]);
    launch->header.tile_rows = tile[PXF_Y];
    /* Where one image of many needs too much, the others may not. */
    bool wanted = box <= room || launch->pass->step.warp.numbers.stride;
    launch->header.shared_bytes = offset + (wanted ? (int32_t)fmin(box, room) : 0);
}

void pxf_describe_warp(pxf_launch *launch, const pxf_warp *warp)
{
    pxf_warp_form *form = &launch->form.warp;
    form->mapping = (uint8_t)warp->mapping;
    form->filter = (uint8_t)warp->filter;
    form->cubic = (uint8_t)warp->cubic;
    form->inverts = warp->inverts;
    form->numbers = pxf_add_operand(launch, &warp->numbers, false);
    for (int axis = 0; warp->mapping == PXF_MAPPING_TABLE && axis < 2; axis++) {
        form->tables[axis] = pxf_form_of_surface(launch, &warp->tables[axis], 1);
        pxf_add_surface_column(launch, &warp->tables[axis], &form->tables[axis]);
    }
}
