/* Launches of filters. */
#include "gpu/launch/tiles.h"

enum {
    MOST_STENCIL_SIDE = 33,
    MOST_STENCIL_SUMS = 112,  /* that a thread keeps in registers */
    MOST_STENCIL_TERMS = 4096 /* in one turn of its loop, which is unrolled */
};

static bool weights_fit_bytes(const pxf_plan *plan, const pxf_operand *weights)
{
    const float *values = weights->values;
    for (int64_t i = 0; i < (int64_t)weights->length * (weights->stride ? plan->count : 1); i++)
        if (values[i] < INT8_MIN || values[i] > INT8_MAX)
            return false;
    return true;
}

static pxf_stencil_method stencil_method(const pxf_plan *plan, const pxf_step *step)
{
    const pxf_stencil *stencil = &step->stencil;
    bool integers = step->arithmetic == PXF_ARITHMETIC_BYTES && stencil->whole;
    if (step->kind == PXF_STEP_MEDIAN)
        return PXF_STENCIL_MEDIAN3;
    if (stencil->separable)
        return integers && stencil->all_ones ? PXF_STENCIL_RUNNING_BOX : PXF_STENCIL_SEPARABLE;
    return integers && weights_fit_bytes(plan, &stencil->weights) ? PXF_STENCIL_BYTE_WEIGHTS
                                                                  : PXF_STENCIL_FLOATS;
}

static int32_t stencil_run(const pxf_pass *pass)
{
    if (pass->step.arithmetic == PXF_ARITHMETIC_FLOAT || pass->step_lanes > 1 ||
        pass->step.stencil.size[PXF_Y] > 9)
        return 4;
    return 8;
}

static int32_t stencil_shared_bytes(const pxf_pass *pass, int32_t rows)
{
    const pxf_stencil *stencil = &pass->step.stencil;
    pxf_surface_form target = {0,
                               (uint8_t)pass->target.dtype,
                               (uint8_t)pass->target.arrangement,
                               (uint8_t)pass->target_lanes,
                               true,
                               false};
    int32_t row_words =
        pxf_stencil_row_words(pass->step.arithmetic, pass->step_lanes, stencil_run(pass),
                              stencil->size[PXF_X], stencil->anchor[PXF_X]);
    return PXF_STENCIL_WARPS * pxf_row_buffer_bytes(target, stencil_run(pass) * PXF_WARP_SIZE) +
           4 * row_words * (rows + stencil->size[PXF_Y] - 1);
}

static bool suits_stencil_kernel(const pxf_plan *plan, const pxf_pass *pass)
{
    const int32_t *size = pass->step.stencil.size;
    if (pass->step.kind == PXF_STEP_MEDIAN)
        return size[PXF_X] == 3;
    if (pxf_max(size[PXF_X], size[PXF_Y]) > MOST_STENCIL_SIDE ||
        stencil_shared_bytes(pass, PXF_STENCIL_WARPS) > PXF_USUAL_SHARED_BYTES)
        return false;
    int32_t sums = size[PXF_Y] * stencil_run(pass) * pass->step_lanes;
    return stencil_method(plan, &pass->step) == PXF_STENCIL_RUNNING_BOX ||
           (sums <= MOST_STENCIL_SUMS && sums * size[PXF_X] <= MOST_STENCIL_TERMS);
}

pxf_kernel pxf_kernel_for_filter(const pxf_plan *plan, const pxf_pass *pass)
{
    if (suits_stencil_kernel(plan, pass))
        return PXF_KERNEL_STENCIL;
    return pass->step.stencil.separable ? PXF_KERNEL_SEPARABLE : PXF_KERNEL_GATHER;
}

void pxf_tile_stencil(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_pass *pass = launch->pass;
    pxf_kernel_form *form = &launch->form;
    form->run = (uint8_t)stencil_run(pass);
    form->stencil.method = (uint8_t)stencil_method(launch->plan, &pass->step);
    for (int axis = 0; axis < 2; axis++) {
        form->stencil.size[axis] = (uint8_t)pass->step.stencil.size[axis];
        form->stencil.anchor[axis] = (uint8_t)pass->step.stencil.anchor[axis];
    }
    /* The block loads 16 rows at a time, and the taller the kernel, the more of them are halo. */
    int32_t halo = pass->step.stencil.size[PXF_Y] - 1;
    int32_t rows = pxf_min(pxf_round_up(24 + 9 * halo, 16) - halo, 128);
    while (rows > PXF_STENCIL_WARPS && stencil_shared_bytes(pass, rows) > PXF_USUAL_SHARED_BYTES)
        rows -= PXF_STENCIL_WARPS;
    launch->warps = PXF_STENCIL_WARPS;
    pxf_cut_into_tiles(launch, stencil_run(pass) * PXF_WARP_SIZE, 2 * PXF_STENCIL_WARPS, rows,
                       8 * multiprocessors);
    launch->header.shared_bytes = stencil_shared_bytes(pass, launch->header.tile_rows);
}

void pxf_describe_stencil(pxf_launch *launch, const pxf_stencil *stencil)
{
    pxf_kernel_form *form = &launch->form;
    memcpy(launch->header.stencil_size, stencil->size, sizeof stencil->size);
    memcpy(launch->header.stencil_anchor, stencil->anchor, sizeof stencil->anchor);
    /* A Gaussian's weights are scaled already. */
    if (!stencil->separable || stencil->whole || stencil->scale.stride ||
        pxf_operand_at(&stencil->scale, 0, 0) != 1)
        form->stencil.scale = pxf_add_operand(launch, &stencil->scale, true);
    if (form->stencil.method == PXF_STENCIL_BYTE_WEIGHTS) {
        size_t size = (size_t)pxf_round_up(stencil->size[PXF_X], 4) * stencil->size[PXF_Y];
        form->stencil.weights_column =
            pxf_add_column(launch, PXF_COLUMN_BYTE_WEIGHTS, stencil->weights.stride, size, stencil);
    } else if (form->stencil.method != PXF_STENCIL_RUNNING_BOX) {
        form->stencil.weights_column = pxf_add_operand(launch, &stencil->weights, false).column;
    }
}
