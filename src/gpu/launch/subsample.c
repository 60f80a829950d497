/* Launches of the step that writes 4:2:0. */
#include "gpu/launch/tiles.h"

void pxf_tile_subsample(pxf_launch *launch, int64_t multiprocessors)
{
    pxf_kernel_form *form = &launch->form;
    form->run = 8; /* longer runs take so many registers that too few warps fit */
    int32_t width = form->run * PXF_WARP_SIZE;
    int32_t rows = 2 * PXF_SUBSAMPLE_WARPS;
    if (pxf_count_tiles(launch, width, rows) * pxf_planes_of(launch) >= 64 * multiprocessors)
        rows *= 2;
    launch->warps = PXF_SUBSAMPLE_WARPS;
    launch->header.tile_rows = rows;
    launch->header.shared_bytes =
        PXF_SUBSAMPLE_WARPS * pxf_subsample_buffer_bytes(form->target, form->run);
    launch->blocks = (uint32_t)pxf_count_tiles(launch, width, rows);
}

void pxf_describe_subsample(pxf_launch *launch, const pxf_subsample *subsample)
{
    launch->form.subsample =
        (pxf_subsample_form){subsample->rule, pxf_add_operand(launch, &subsample->matrix, true)};
}
