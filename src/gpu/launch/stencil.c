/* Launches of filters. */
#include "gpu/launch/tiles.h"

enum {
    MOST_SUMMED_SIDE = 33,
    MOST_MERGED_SIDE = 9,
    MOST_SMALL_BOX = 9,
    MOST_SHORT_RECTANGLE = 15, /* beyond that height, holding rows beats comparing each so often */
    MOST_REGISTERS = 112,      /* in which a thread keeps unfinished outputs */
    MOST_TERMS = 4096,         /* in one turn of its loop, which is unrolled */
    MOST_ASKED_BYTES = 128,    /* that a thread has on their way */
    MOST_BAND = 8,
    MOST_HELD_BYTES = 16 << 10
};

static bool weights_fit_bytes(const pxf_plan *plan, const pxf_operand *weights)
{
    const float *values = weights->values;
    for (int64_t i = 0; i < (int64_t)weights->length * (weights->stride ? plan->count : 1); i++)
        if (values[i] < INT8_MIN || values[i] > INT8_MAX)
            return false;
    return true;
}

static pxf_stencil_method sum_method(const pxf_plan *plan, const pxf_step *step)
{
    const pxf_stencil *stencil = &step->stencil;
    bool integers = step->arithmetic == PXF_ARITHMETIC_BYTES && stencil->whole;
    if (stencil->separable)
        return integers && stencil->all_ones ? PXF_STENCIL_RUNNING_BOX : PXF_STENCIL_SEPARABLE;
    return integers && weights_fit_bytes(plan, &stencil->weights) ? PXF_STENCIL_BYTE_WEIGHTS
                                                                  : PXF_STENCIL_FLOATS;
}

static int32_t stencil_run(const pxf_pass *pass)
{
    int32_t height = pass->step.stencil.size[PXF_Y];
    bool is_small_box = pass->step.kind == PXF_STEP_STENCIL && pass->step.stencil.all_ones &&
                        pass->step.stencil.separable && pass->step.stencil.whole &&
                        pxf_max(height, pass->step.stencil.size[PXF_X]) <= MOST_SMALL_BOX;
    if (pass->step.arithmetic == PXF_ARITHMETIC_FLOAT || pass->step_lanes > (is_small_box ? 3 : 1))
        return 4;
    return pass->step.kind >= PXF_STEP_ERODE || pass->step.stencil.all_ones || height <= 13 ? 8 : 4;
}

/* The registers that a row of a thread's results takes. Bytes are compared two at a time. */
static int32_t row_registers(const pxf_pass *pass)
{
    bool paired =
        pass->step.kind >= PXF_STEP_ERODE && pass->step.arithmetic != PXF_ARITHMETIC_FLOAT;
    return stencil_run(pass) * pass->step_lanes / (paired ? 2 : 1);
}

static pxf_stencil_method stencil_method(const pxf_plan *plan, const pxf_pass *pass)
{
    const pxf_stencil *stencil = &pass->step.stencil;
    int32_t height = stencil->size[PXF_Y];
    switch (pass->step.kind) {
    case PXF_STEP_STENCIL:
        return sum_method(plan, &pass->step);
    case PXF_STEP_GRADIENT:
        return PXF_STENCIL_GRADIENT;
    case PXF_STEP_MEDIAN:
        return height == 3 && stencil->size[PXF_X] == 3 ? PXF_STENCIL_MEDIAN3
                                                        : PXF_STENCIL_MERGED_MEDIAN;
    default:
        if (stencil->weights.values)
            return PXF_STENCIL_ELEMENT_EXTREME;
        return height <= MOST_SHORT_RECTANGLE && height * row_registers(pass) <= MOST_REGISTERS
                   ? PXF_STENCIL_RECTANGLE_EXTREME
                   : PXF_STENCIL_TALL_EXTREME;
    }
}

static bool suits_stencil_kernel(const pxf_plan *plan, const pxf_pass *pass)
{
    const int32_t *size = pass->step.stencil.size;
    int32_t side = pxf_max(size[PXF_X], size[PXF_Y]);
    int32_t registers = size[PXF_Y] * row_registers(pass);
    switch (stencil_method(plan, pass)) {
    case PXF_STENCIL_GRADIENT:
    case PXF_STENCIL_MEDIAN3:
        return true;
    case PXF_STENCIL_MERGED_MEDIAN:
        return side > 1 && side <= MOST_MERGED_SIDE && side % 2 && size[PXF_X] == size[PXF_Y];
    case PXF_STENCIL_RUNNING_BOX:
        return side <= MOST_SUMMED_SIDE;
    case PXF_STENCIL_RECTANGLE_EXTREME:
    case PXF_STENCIL_TALL_EXTREME:
        return size[PXF_X] <= UINT8_MAX;
    default:
        return side <= MOST_SUMMED_SIDE && registers <= MOST_REGISTERS &&
               registers * size[PXF_X] <= MOST_TERMS;
    }
}

pxf_kernel pxf_kernel_for_filter(const pxf_plan *plan, const pxf_pass *pass)
{
    if (suits_stencil_kernel(plan, pass))
        return PXF_KERNEL_STENCIL;
    return pass->step.stencil.separable ? PXF_KERNEL_SEPARABLE : PXF_KERNEL_GATHER;
}

static pxf_stencil_layout layout_of(const pxf_kernel_form *form)
{
    return pxf_lay_out_stencil(form->stencil, form->arithmetic, form->step_lanes, form->run,
                               form->target);
}

/* The band that leaves the fewest threads idle while it is loaded. Rows are stored in twos. */
static uint8_t choose_band(const pxf_launch *launch, int32_t row_runs)
{
    const pxf_kernel_form *form = &launch->form;
    int32_t run_bytes = PXF_RUN_CELLS * pxf_cell_pixels(form->arithmetic) * form->source.lanes *
                        PXF_SAMPLE_SIZE(form->source.dtype);
    int32_t most_asks = launch->pass->before.stage_count ? 2 : MOST_ASKED_BYTES / (run_bytes + 16);
    int32_t best = 1;
    int32_t best_asks = pxf_ceil_div(row_runs, PXF_WARP_SIZE);
    for (int32_t band = 2; band <= MOST_BAND; band += 2) {
        int32_t asks = pxf_ceil_div(row_runs, PXF_WARP_SIZE / band);
        if (asks <= pxf_max(most_asks, best_asks) && band * best_asks >= best * asks) {
            best = band;
            best_asks = asks;
        }
    }
    return (uint8_t)best;
}

/*
 * A tile reads rows before its first output, so it should be tall where a row is much work. Where
 * memory is the limit it should be short: neighbours drift apart, and then write their common
 * lines at different times.
 */
static int32_t tile_rows(const pxf_stencil_form *form)
{
    int32_t halo = form->size[PXF_Y] - 1;
    bool light = form->method == PXF_STENCIL_RUNNING_BOX ||
                 form->method == PXF_STENCIL_RECTANGLE_EXTREME ||
                 (form->method == PXF_STENCIL_BYTE_WEIGHTS && halo < 3);
    int32_t rows = light ? 12 + 3 * halo : 12 + 10 * halo;
    if (form->method == PXF_STENCIL_RUNNING_BOX)
        rows = pxf_max(rows, 9 * halo - 24);
    return pxf_round_up(pxf_min(rows, 128), form->band) - halo;
}

/* A band costs the same however few of its rows are wanted. A tiny job takes the fewest. */
static void cut_into_whole_bands(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_stencil_form *form = &launch->form.stencil;
    int32_t halo = form->size[PXF_Y] - 1;
    bool is_tiny = launch->blocks * pxf_planes_of(launch) < multiprocessors;
    int32_t rows = pxf_round_up(halo + (is_tiny ? 1 : launch->header.tile_rows), form->band) - halo;
    pxf_cut_into_tiles(launch, launch->form.run * PXF_WARP_SIZE, rows, rows, 0);
}

void pxf_tile_stencil(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_pass *pass = launch->pass;
    const pxf_stencil *stencil = &pass->step.stencil;
    pxf_kernel_form *form = &launch->form;
    pxf_stencil_method method = stencil_method(launch->plan, pass);
    bool holds_rows = method == PXF_STENCIL_TALL_EXTREME;
    int32_t height = stencil->size[PXF_Y];
    form->run = (uint8_t)stencil_run(pass);
    form->stencil = (pxf_stencil_form){
        .method = (uint8_t)method,
        .size = {(uint8_t)stencil->size[PXF_X], (uint8_t)(holds_rows ? 1 : height)},
        .anchor_x = (uint8_t)stencil->anchor[PXF_X],
        .keeps_edges = stencil->keeps_edges,
        .band = 1};
    form->stencil.band = choose_band(launch, layout_of(form).row_runs);

    int32_t held_row = holds_rows ? 4 * PXF_WARP_SIZE * row_registers(pass) : 0;
    int32_t rows =
        holds_rows ? pxf_min(height, MOST_HELD_BYTES / held_row) : tile_rows(&form->stencil);
    launch->warps = 1;
    pxf_cut_into_tiles(launch, form->run * PXF_WARP_SIZE, pxf_max(height / 2, 4), rows,
                       24 * multiprocessors);
    if (!holds_rows)
        cut_into_whole_bands(launch, multiprocessors);
    launch->header.shared_bytes = layout_of(form).held_offset + held_row * launch->header.tile_rows;
    if (stencil->weights.on_device)
        launch->header.shared_bytes += stencil->weights.length * (int32_t)sizeof(float);
}

void pxf_describe_stencil(pxf_launch *launch, const pxf_stencil *stencil)
{
    pxf_stencil_form *form = &launch->form.stencil;
    memcpy(launch->header.stencil.size, stencil->size, sizeof stencil->size);
    memcpy(launch->header.stencil.anchor, stencil->anchor, sizeof stencil->anchor);
    form->scale = pxf_add_operand(launch, &stencil->scale, true);
    form->mirrored = stencil->mirrored;
    if (stencil->weights.on_device) {
        form->device_weights = pxf_add_operand(launch, &stencil->weights, false);
    } else if (form->method == PXF_STENCIL_BYTE_WEIGHTS) {
        size_t size = (size_t)pxf_round_up(stencil->size[PXF_X], 4) * stencil->size[PXF_Y];
        form->weights_column =
            pxf_add_column(launch, PXF_COLUMN_BYTE_WEIGHTS, stencil->weights.stride, size, stencil);
    } else if (form->method != PXF_STENCIL_RUNNING_BOX) {
        form->weights_column = pxf_add_operand(launch, &stencil->weights, false).column;
    }
}
