/* Which kernel runs a pass, and how its work is cut into blocks. Neither changes a result. */
#include "gpu/launch/tiles.h"

int32_t pxf_distinct_geometries(const pxf_plan *plan, const pxf_pass *pass)
{
    return pass->geometry_varies ? plan->count : 1;
}

pxf_kernel_choice pxf_choose_kernel(const pxf_plan *plan, const pxf_pass *pass)
{
    if (pass->swaps_halves)
        return (pxf_kernel_choice){.kernel = PXF_KERNEL_SWAP};
    if (pass->step.kind >= PXF_STEP_DEMOSAIC)
        return (pxf_kernel_choice){.kernel = pxf_kernel_for_own_step(pass->step.kind)};
    switch (pass->step.kind) {
    case PXF_STEP_NONE:
        if (pass->measure.rule.kind)
            return (pxf_kernel_choice){.kernel = PXF_KERNEL_MEASURE};
        return (pxf_kernel_choice){PXF_KERNEL_MAP,
                                   .aligned_rows = pxf_has_aligned_rows(plan, pass)};
    case PXF_STEP_SUBSAMPLE:
        return (pxf_kernel_choice){.kernel = PXF_KERNEL_SUBSAMPLE};
    case PXF_STEP_RESAMPLE:
        return pxf_choose_for_resize(plan, pass);
    case PXF_STEP_WARP:
        return (pxf_kernel_choice){.kernel = PXF_KERNEL_WARP};
    default:
        return (pxf_kernel_choice){.kernel = pxf_kernel_for_filter(plan, pass)};
    }
}

size_t pxf_kernel_choices(const pxf_plan *plan, const pxf_pass *pass,
                          pxf_kernel_choice choices[PXF_MOST_CHOICES])
{
    if (pass->step.kind == PXF_STEP_RESAMPLE)
        return pxf_resize_choices(pass, choices);
    choices[0] = choices[1] = pxf_choose_kernel(plan, pass);
    choices[1].aligned_rows = !choices[0].aligned_rows;
    return choices->kernel == PXF_KERNEL_MAP && pxf_may_have_aligned_rows(pass) ? 2 : 1;
}

/* The most tiles that any one image has. */
int64_t pxf_count_tiles(const pxf_launch *launch, int32_t width, int32_t height)
{
    int64_t most = 0;
    for (int32_t i = 0; i < pxf_distinct_geometries(launch->plan, launch->pass); i++) {
        const pxf_axis *frame = launch->pass->geometry[i].after;
        int64_t tiles = (int64_t)pxf_ceil_div(frame[PXF_X].size, width) *
                        pxf_ceil_div(frame[PXF_Y].size, height);
        most = tiles > most ? tiles : most;
    }
    return most;
}

int64_t pxf_planes_of(const pxf_launch *launch)
{
    return (int64_t)launch->plan->count * launch->pass->slices;
}

/* Tall tiles share their set-up and their halo among more pixels, but a small job needs many. */
void pxf_cut_into_tiles(pxf_launch *launch, int32_t width, int32_t least_rows, int32_t most_rows,
                        int64_t wanted_blocks)
{
    int32_t rows = most_rows;
    while (rows / 2 >= least_rows &&
           pxf_count_tiles(launch, width, rows) * pxf_planes_of(launch) < wanted_blocks)
        rows /= 2;
    /* Share the tallest image's rows evenly among its tiles. */
    int32_t height = (int32_t)pxf_count_tiles(launch, PXF_MAX_SIDE, 1);
    rows = pxf_max(pxf_ceil_div(height, pxf_max(pxf_ceil_div(height, rows), 1)), 1);
    launch->header.tile_rows = rows;
    launch->blocks = (uint32_t)pxf_count_tiles(launch, width, rows);
}

void pxf_choose_tiles(pxf_launch *launch, const pxf_gpu_limits *limits)
{
    switch (launch->form.kernel) {
    case PXF_KERNEL_MAP:
        pxf_tile_map(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_SWAP:
        pxf_tile_swap(launch);
        break;
    case PXF_KERNEL_SUBSAMPLE:
        pxf_tile_subsample(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_WALK:
        pxf_tile_walk(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_SEPARABLE:
        pxf_tile_separable(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_STENCIL:
        pxf_tile_stencil(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_DEMOSAIC:
    case PXF_KERNEL_BILATERAL:
    case PXF_KERNEL_JPEG:
    case PXF_KERNEL_RIDGES:
    case PXF_KERNEL_HYSTERESIS:
        pxf_tile_own_step(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_GATHER:
        pxf_tile_gather(launch);
        break;
    case PXF_KERNEL_WARP:
        pxf_tile_warp(launch, limits->multiprocessors);
        break;
    default:
        pxf_tile_measure(launch, limits->multiprocessors);
    }
}
