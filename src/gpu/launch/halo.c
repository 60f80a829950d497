/* Launches of demosaicing, the bilateral filter, JPEG and Canny's steps. */
#include "gpu/launch/tiles.h"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/canny.h"

pxf_kernel pxf_kernel_for_own_step(pxf_step_kind kind)
{
    static const pxf_kernel kernels[] = {PXF_KERNEL_DEMOSAIC,   PXF_KERNEL_BILATERAL,
                                         PXF_KERNEL_JPEG,       PXF_KERNEL_RIDGES,
                                         PXF_KERNEL_HYSTERESIS, PXF_KERNEL_HYSTERESIS};
    return kernels[kind - PXF_STEP_DEMOSAIC];
}

static int32_t row_buffers_bytes(const pxf_launch *launch)
{
    const pxf_kernel_form *form = &launch->form;
    return (int32_t)launch->warps * pxf_row_buffer_bytes(form->target, form->run * PXF_WARP_SIZE);
}

static int32_t halo_bytes(const pxf_launch *launch, int32_t rows, int32_t reach)
{
    const pxf_kernel_form *form = &launch->form;
    return row_buffers_bytes(launch) +
           4 * (rows + 2 * reach) *
               pxf_halo_row_words(form->arithmetic, form->step_lanes, form->run, reach);
}

/* Each of the result's pixels is made of `scale` by `scale` of the input's. */
static void tile_with_halo(pxf_launch *launch, int32_t run, int32_t scale, int32_t reach,
                           int32_t rows, int64_t multiprocessors)
{
    launch->form.run = (uint8_t)run;
    while (rows > 2 * PXF_HALO_WARPS &&
           halo_bytes(launch, rows * scale, reach) > PXF_USUAL_SHARED_BYTES)
        rows /= 2;
    pxf_cut_into_tiles(launch, run * PXF_WARP_SIZE / scale, 2 * PXF_HALO_WARPS, rows,
                       8 * multiprocessors);
    launch->header.shared_bytes = halo_bytes(launch, launch->header.tile_rows * scale, reach);
}

static void tile_bilateral(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t radius = launch->pass->step.stencil.size[PXF_X] / 2;
    launch->form.arithmetic = PXF_ARITHMETIC_FLOAT; /* each sample is read many times */
    tile_with_halo(launch, PXF_BILATERAL_RUN, 1, radius, 32, multiprocessors);
    if (launch->header.shared_bytes <= PXF_MOST_SHARED_BYTES)
        return;
    launch->form.variant |= PXF_BILATERAL_UNTILED;
    launch->header.shared_bytes = row_buffers_bytes(launch);
}

static void tile_jpeg(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t width = PXF_JPEG_RUN * PXF_WARP_SIZE;
    launch->warps = PXF_JPEG_WARPS;
    launch->form.run = PXF_JPEG_RUN;
    pxf_cut_into_tiles(launch, width, 32, 128, 2 * multiprocessors);
    launch->header.tile_rows = pxf_round_up(launch->header.tile_rows, 16);
    launch->blocks = (uint32_t)pxf_count_tiles(launch, width, launch->header.tile_rows);
    int32_t luma = (launch->header.tile_rows + PXF_JPEG_HALO) * PXF_JPEG_PITCH;
    launch->header.shared_bytes = row_buffers_bytes(launch) + PXF_JPEG_STEP_BYTES + luma + luma / 2;
}

static void tile_hysteresis(pxf_launch *launch, int32_t run, int64_t multiprocessors)
{
    launch->form.run = (uint8_t)run;
    pxf_cut_into_tiles(launch, run * PXF_WARP_SIZE, PXF_HALO_WARPS, 32, 64 * multiprocessors);
    launch->header.shared_bytes = row_buffers_bytes(launch);
}

void pxf_tile_own_step(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_step *step = &launch->pass->step;
    int32_t run = step->arithmetic != PXF_ARITHMETIC_FLOAT && launch->pass->step_lanes == 1 ? 8 : 4;
    launch->warps = PXF_HALO_WARPS;
    if (step->kind == PXF_STEP_DEMOSAIC)
        tile_with_halo(launch, run, 1, 1, 46, multiprocessors);
    else if (step->kind == PXF_STEP_BILATERAL)
        tile_bilateral(launch, multiprocessors);
    else if (step->kind == PXF_STEP_JPEG)
        tile_jpeg(launch, multiprocessors);
    else if (step->kind == PXF_STEP_RIDGES)
        tile_with_halo(launch, run, 2, pxf_sobel_size(step->variant) / 2 + 1, 44, multiprocessors);
    else
        tile_hysteresis(launch, (step->kind == PXF_STEP_LINKS ? 1 : 2) * PXF_CELL_RUN,
                        multiprocessors);
}
