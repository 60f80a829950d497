/* Launches of warps. */
#include "gpu/launch/tiles.h"

void pxf_tile_gather(pxf_launch *launch)
{
    launch->warps = PXF_GATHER_WARPS;
    launch->blocks = (uint32_t)pxf_count_tiles(launch, PXF_GATHER_WIDTH, PXF_GATHER_ROWS);
    launch->header.shared_bytes =
        PXF_GATHER_ROWS * pxf_row_buffer_bytes(launch->form.target, PXF_GATHER_WIDTH);
}

void pxf_describe_warp(pxf_launch *launch, const pxf_warp *warp)
{
    pxf_kernel_form *form = &launch->form;
    form->warp.filter = (uint8_t)warp->filter;
    form->warp.invert_matrices = warp->invert_device_matrices;
    form->warp.matrices = pxf_add_operand(launch, &warp->device_matrices, true);
    if (warp->matrices)
        form->warp.matrices.column =
            pxf_add_column(launch, PXF_COLUMN_BYTES, launch->pass->geometry_varies,
                           sizeof *warp->matrices, warp->matrices);
}
