/* Which kernel runs a pass, and how its work is cut into blocks. Neither changes a result. */
#include "gpu/launch.h"
#include "plan/shared/resample.h"

enum {
    /* Shared memory for one block: what leaves room for several, and what every GPU can give. */
    USUAL_SHARED_BYTES = 56 << 10,
    MOST_SHARED_BYTES = 64 << 10,
    MOST_STENCIL_SIDE = 33,
    MOST_STENCIL_SUMS = 112,  /* that a thread keeps in registers */
    MOST_STENCIL_TERMS = 4096 /* in one turn of its loop, which is unrolled */
};

static int32_t distinct_geometries(const pxf_plan *plan, const pxf_pass *pass)
{
    return pass->geometry_varies ? plan->count : 1;
}

/* The taps of a resize along each axis, with the one that is filtered first in front. */
static bool find_reach(const pxf_pass *pass, const pxf_geometry *geometry,
                       pxf_separable_axis reach[2])
{
    const pxf_step *step = &pass->step;
    int32_t in[2] = {geometry->before[PXF_X].size, geometry->before[PXF_Y].size};
    bool swapped = step->arithmetic == PXF_ARITHMETIC_PILLOW &&
                   pxf_pillow_down_first(step->resample, in, geometry->made);
    for (int axis = 0; axis < 2; axis++) {
        pxf_scale scale = pxf_scale_of(step->resample, in, geometry->made, axis);
        reach[axis ^ swapped] = step->kind == PXF_STEP_STENCIL
                                    ? (pxf_separable_axis){step->stencil.size[axis], 1}
                                    : (pxf_separable_axis){scale.max_taps, (float)scale.ratio};
    }
    return swapped;
}

size_t pxf_kernel_choices(const pxf_pass *pass, pxf_kernel_choice choices[PXF_MOST_CHOICES])
{
    pxf_resample_rule rule = pass->step.resample;
    int32_t taps = rule.filter == PXF_FILTER_NEAREST ? 1 : 2 * pxf_filter_radius(rule);
    bool taps_grow = rule.antialias || rule.filter == PXF_FILTER_AREA;
    size_t count = 0;
    if (!taps_grow || !pass->device_crop.boxes.values) {
        choices[count++] = (pxf_kernel_choice){PXF_KERNEL_WALK, taps};
        if (taps_grow && taps <= 4) /* for shrinking a little */
            choices[count++] = (pxf_kernel_choice){PXF_KERNEL_WALK, 2 * taps + 2};
    }
    if (taps_grow)
        choices[count++] = (pxf_kernel_choice){PXF_KERNEL_SEPARABLE, 0};
    return count;
}

static pxf_kernel_choice choose_for_resize(const pxf_plan *plan, const pxf_pass *pass)
{
    pxf_kernel_choice choices[PXF_MOST_CHOICES];
    size_t last = pxf_kernel_choices(pass, choices) - 1;
    size_t chosen = 0;
    for (int32_t i = 0; i < distinct_geometries(plan, pass) && chosen < last; i++) {
        pxf_separable_axis reach[2];
        bool swapped = find_reach(pass, &pass->geometry[i], reach);
        while (chosen < last &&
               (swapped || pxf_max(reach[0].taps, reach[1].taps) > choices[chosen].taps))
            chosen++;
    }
    return choices[chosen];
}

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
        stencil_shared_bytes(pass, PXF_STENCIL_WARPS) > USUAL_SHARED_BYTES)
        return false;
    int32_t sums = size[PXF_Y] * stencil_run(pass) * pass->step_lanes;
    return stencil_method(plan, &pass->step) == PXF_STENCIL_RUNNING_BOX ||
           (sums <= MOST_STENCIL_SUMS && sums * size[PXF_X] <= MOST_STENCIL_TERMS);
}

static pxf_kernel kernel_for_filter(const pxf_plan *plan, const pxf_pass *pass)
{
    if (suits_stencil_kernel(plan, pass))
        return PXF_KERNEL_STENCIL;
    return pass->step.stencil.separable ? PXF_KERNEL_SEPARABLE : PXF_KERNEL_GATHER;
}

pxf_kernel_choice pxf_choose_kernel(const pxf_plan *plan, const pxf_pass *pass)
{
    switch (pass->step.kind) {
    case PXF_STEP_NONE:
        return (pxf_kernel_choice){pass->equalizes ? PXF_KERNEL_HISTOGRAM : PXF_KERNEL_MAP, 0};
    case PXF_STEP_RESAMPLE:
        return choose_for_resize(plan, pass);
    case PXF_STEP_WARP:
        return (pxf_kernel_choice){PXF_KERNEL_GATHER, 0};
    default:
        return (pxf_kernel_choice){kernel_for_filter(plan, pass), 0};
    }
}

/* The most tiles that any one image has. */
static int64_t count_tiles(const pxf_launch *launch, int32_t width, int32_t height)
{
    int64_t most = 0;
    for (int32_t i = 0; i < distinct_geometries(launch->plan, launch->pass); i++) {
        const pxf_axis *frame = launch->pass->geometry[i].after;
        int64_t tiles = (int64_t)pxf_ceil_div(frame[PXF_X].size, width) *
                        pxf_ceil_div(frame[PXF_Y].size, height);
        most = tiles > most ? tiles : most;
    }
    return most;
}

static int64_t planes_of(const pxf_launch *launch)
{
    return (int64_t)launch->plan->count * launch->pass->slices;
}

/* Tall tiles share their set-up and their halo among more pixels, but a small job needs many. */
static void cut_into_tiles(pxf_launch *launch, int32_t width, int32_t least_rows, int32_t most_rows,
                           int64_t wanted_blocks)
{
    int32_t rows = most_rows;
    while (rows / 2 >= least_rows &&
           count_tiles(launch, width, rows) * planes_of(launch) < wanted_blocks)
        rows /= 2;
    /* Share the tallest image's rows evenly among its tiles. */
    int32_t height = (int32_t)count_tiles(launch, PXF_MAX_SIDE, 1);
    rows = pxf_max(pxf_ceil_div(height, pxf_max(pxf_ceil_div(height, rows), 1)), 1);
    launch->header.tile_rows = rows;
    launch->blocks = (uint32_t)count_tiles(launch, width, rows);
}

static void tile_map(pxf_launch *launch, int64_t multiprocessors)
{
    pxf_kernel_form *form = &launch->form;
    int32_t run =
        16 / pxf_max(PXF_SAMPLE_SIZE(form->source.dtype), PXF_SAMPLE_SIZE(form->target.dtype));
    bool many_samples = (form->source.lanes > 1 || form->target.lanes > 1) &&
                        form->source.arrangement < PXF_CHROMA_INTERLEAVED;
    form->run = (uint8_t)(many_samples ? pxf_min(run, 8) : run);
    int32_t width = form->run * PXF_WARP_SIZE;
    int64_t segments = count_tiles(launch, width, 1);
    int32_t each = segments * planes_of(launch) < 256 * multiprocessors ? 1 : 2;
    launch->warps = PXF_MAP_WARPS;
    launch->header.tile_rows = each;
    launch->header.shared_bytes = PXF_MAP_WARPS * pxf_row_buffer_bytes(launch->form.target, width);
    launch->blocks = (uint32_t)((segments - 1) / (each * PXF_MAP_WARPS) + 1);
}

static bool has_adjacent_taps(const pxf_launch *launch)
{
    const pxf_pass *pass = launch->pass;
    bool adjacent = !pass->before.flipped && !pass->before.padded;
    for (int32_t i = 0; i < pass->before.stage_count; i++) /* a second image ends with the region */
        adjacent = adjacent && pass->before.stages[i].form.kind != PXF_STAGE_BLEND;
    for (int32_t i = 0; i < pxf_view_count(&pass->source, launch->plan->count); i++)
        adjacent = adjacent && pass->source.views[i].width >= launch->form.walk_taps;
    return adjacent;
}

static void tile_walk(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t taps = launch->form.walk_taps;
    bool narrow = count_tiles(launch, 2 * PXF_WARP_SIZE, PXF_MAX_SIDE) == 1;
    launch->form.run = taps > 6 ? 1 : taps > 4 || narrow ? 2 : 4;
    /* A tile prefetches all of its source rows, which must stay in the cache until their use. */
    const pxf_geometry *first = launch->pass->geometry;
    double growth = (double)first->made[PXF_Y] / first->before[PXF_Y].size;
    int32_t rows = taps == 1 ? 32 : pxf_nearest_within(48 * growth, 16, 128);
    int32_t width = launch->form.run * PXF_WARP_SIZE;
    launch->form.adjacent_taps = has_adjacent_taps(launch);
    launch->warps = PXF_WALK_WARPS;
    cut_into_tiles(launch, width, PXF_WALK_WARPS, rows, 12 * multiprocessors);
    launch->header.shared_bytes =
        PXF_WALK_WARPS * pxf_row_buffer_bytes(launch->form.target, width) +
        (width + launch->header.tile_rows) * pxf_walk_taps_bytes(taps);
}

/*
 * An image gets the usual room or, if its smallest layout needs more, the most. So whether it has a
 * layout at all does not depend on its batch. The size of a box on the device could be any.
 */
static int32_t separable_words(const pxf_launch *launch, const pxf_geometry *geometry,
                               int32_t buffer_bytes)
{
    const pxf_pass *pass = launch->pass;
    pxf_separable_axis reach[2];
    bool swapped = find_reach(pass, geometry, reach);
    int32_t rows = swapped ? PXF_SEPARABLE_WIDTH : launch->header.tile_rows;
    int32_t usual = (USUAL_SHARED_BYTES - buffer_bytes) / 4;
    int32_t words = pxf_fit_separable(pass->step.arithmetic, pass->step_lanes, reach[0], reach[1],
                                      PXF_SEPARABLE_WIDTH, rows, usual)
                        .words;
    if (words > usual)
        return (MOST_SHARED_BYTES - buffer_bytes) / 4;
    return pass->device_crop.boxes.values ? usual : words;
}

static void tile_separable(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t buffer_bytes =
        PXF_SEPARABLE_WARPS * pxf_row_buffer_bytes(launch->form.target, PXF_WARP_SIZE);
    launch->warps = PXF_SEPARABLE_WARPS;
    cut_into_tiles(launch, PXF_SEPARABLE_WIDTH, PXF_SEPARABLE_WARPS, 128, 6 * multiprocessors);
    int32_t words = 0;
    for (int32_t i = 0; i < distinct_geometries(launch->plan, launch->pass); i++)
        words = pxf_max(words, separable_words(launch, &launch->pass->geometry[i], buffer_bytes));
    launch->header.shared_bytes = buffer_bytes + 4 * words;
}

static void tile_stencil(pxf_launch *launch, int64_t multiprocessors)
{
    const pxf_pass *pass = launch->pass;
    pxf_kernel_form *form = &launch->form;
    form->run = (uint8_t)stencil_run(pass);
    form->stencil_method = (uint8_t)stencil_method(launch->plan, &pass->step);
    for (int axis = 0; axis < 2; axis++) {
        form->stencil_size[axis] = (uint8_t)pass->step.stencil.size[axis];
        form->stencil_anchor[axis] = (uint8_t)pass->step.stencil.anchor[axis];
    }
    /* The block loads 16 rows at a time, and the taller the kernel, the more of them are halo. */
    int32_t halo = pass->step.stencil.size[PXF_Y] - 1;
    int32_t rows = pxf_min(pxf_round_up(24 + 9 * halo, 16) - halo, 128);
    while (rows > PXF_STENCIL_WARPS && stencil_shared_bytes(pass, rows) > USUAL_SHARED_BYTES)
        rows -= PXF_STENCIL_WARPS;
    launch->warps = PXF_STENCIL_WARPS;
    cut_into_tiles(launch, stencil_run(pass) * PXF_WARP_SIZE, 2 * PXF_STENCIL_WARPS, rows,
                   8 * multiprocessors);
    launch->header.shared_bytes = stencil_shared_bytes(pass, launch->header.tile_rows);
}

void pxf_choose_tiles(pxf_launch *launch, const pxf_gpu_limits *limits)
{
    switch (launch->form.kernel) {
    case PXF_KERNEL_MAP:
        tile_map(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_WALK:
        tile_walk(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_SEPARABLE:
        tile_separable(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_STENCIL:
        tile_stencil(launch, limits->multiprocessors);
        break;
    case PXF_KERNEL_GATHER:
        launch->warps = PXF_GATHER_WARPS;
        launch->blocks = (uint32_t)count_tiles(launch, PXF_GATHER_WIDTH, PXF_GATHER_ROWS);
        launch->header.shared_bytes =
            PXF_GATHER_ROWS * pxf_row_buffer_bytes(launch->form.target, PXF_GATHER_WIDTH);
        break;
    default:
        launch->warps = PXF_HISTOGRAM_WARPS;
        cut_into_tiles(launch, PXF_HISTOGRAM_WIDTH, PXF_HISTOGRAM_WARPS, 256,
                       16 * (int64_t)limits->multiprocessors);
        launch->header.shared_bytes =
            launch->pass->step_lanes * PXF_LEVELS * (int32_t)sizeof(uint32_t);
    }
}
