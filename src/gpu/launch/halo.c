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
    return 4 * (rows + 2 * reach) *
           pxf_halo_row_words(form->arithmetic, form->step_lanes, form->run, reach);
}

static void tile_with_halo(pxf_launch *launch, int32_t run, int32_t reach, int32_t rows,
                           int64_t multiprocessors)
{
    launch->form.run = (uint8_t)run;
    int32_t buffers = row_buffers_bytes(launch);
    while (rows > 2 * PXF_HALO_WARPS &&
           buffers + halo_bytes(launch, rows, reach) > PXF_USUAL_SHARED_BYTES)
        rows /= 2;
    pxf_cut_into_tiles(launch, run * PXF_WARP_SIZE, 2 * PXF_HALO_WARPS, rows, 8 * multiprocessors);
    launch->header.shared_bytes = buffers + halo_bytes(launch, launch->header.tile_rows, reach);
}

/* Tiles whose rows are a multiple of `unit`, and at most `rows`, which is one too. */
static void cut_in_units(pxf_launch *launch, int32_t width, int32_t unit, int32_t rows,
                         int64_t wanted_blocks)
{
    pxf_cut_into_tiles(launch, width, unit, rows, wanted_blocks);
    launch->header.tile_rows = pxf_round_up(launch->header.tile_rows, unit);
    launch->blocks = (uint32_t)pxf_count_tiles(launch, width, launch->header.tile_rows);
}

static void tile_bilateral(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t radius = launch->pass->step.stencil.size[PXF_X] / 2;
    launch->form.arithmetic = PXF_ARITHMETIC_FLOAT; /* each sample is read many times */
    tile_with_halo(launch, PXF_BILATERAL_RUN, radius, 32, multiprocessors);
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
    cut_in_units(launch, width, 16, 128, 2 * multiprocessors);
    int32_t luma = (launch->header.tile_rows + PXF_JPEG_HALO) * PXF_JPEG_PITCH;
    launch->header.shared_bytes = row_buffers_bytes(launch) + PXF_JPEG_STEP_BYTES + luma + luma / 2;
}

static int32_t ridges_bytes(const pxf_launch *launch, int32_t rows)
{
    return pxf_local_cells_bytes(launch->form.run / 2 * PXF_WARP_SIZE, rows) +
           halo_bytes(launch, 2 * rows, pxf_sobel_size(launch->form.variant) / 2 + 1);
}

/* A thread has a bit for each of its cells, so a tile has at most 32 rows. */
static void tile_ridges(pxf_launch *launch, int32_t run, int64_t multiprocessors)
{
    launch->form.run = (uint8_t)run;
    int32_t rows = 32;
    while (rows > PXF_SEAM_HEIGHT && ridges_bytes(launch, rows) > PXF_USUAL_SHARED_BYTES)
        rows -= PXF_SEAM_HEIGHT;
    cut_in_units(launch, run / 2 * PXF_WARP_SIZE, PXF_SEAM_HEIGHT, rows, 4 * multiprocessors);
    launch->header.shared_bytes = ridges_bytes(launch, launch->header.tile_rows);
}

static void tile_links(pxf_launch *launch)
{
    launch->warps = PXF_LINK_WARPS;
    launch->form.run = PXF_LINK_WARPS - 1;
    cut_in_units(launch, launch->form.run * PXF_WARP_SIZE, PXF_SEAM_HEIGHT, PXF_SEAM_HEIGHT, 0);
}

static void tile_edges(pxf_launch *launch, int64_t multiprocessors)
{
    launch->form.run = 8;
    cut_in_units(launch, 8 * PXF_WARP_SIZE, 2 * PXF_HALO_WARPS, 32, 64 * multiprocessors);
    launch->header.shared_bytes = row_buffers_bytes(launch);
}

void pxf_tile_own_step(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_step *step = &launch->pass->step;
    int32_t run = step->arithmetic != PXF_ARITHMETIC_FLOAT && launch->pass->step_lanes == 1 ? 8 : 4;
    launch->warps = PXF_HALO_WARPS;
    if (step->kind == PXF_STEP_DEMOSAIC)
        tile_with_halo(launch, run, 1 + step->variant, 46 - 2 * step->variant, multiprocessors);
    else if (step->kind == PXF_STEP_BILATERAL)
        tile_bilateral(launch, multiprocessors);
    else if (step->kind == PXF_STEP_JPEG)
        tile_jpeg(launch, multiprocessors);
    else if (step->kind == PXF_STEP_RIDGES)
        tile_ridges(launch, run, multiprocessors);
    else if (step->kind == PXF_STEP_LINKS)
        tile_links(launch);
    else
        tile_edges(launch, multiprocessors);
}
