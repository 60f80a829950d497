/* Launches of resizes. */
#include "gpu/launch/tiles.h"
#include "plan/shared/resample.h"

/* The taps of a resize along each axis, with the one that is filtered first in front. */
static bool find_reach(const pxf_pass *pass, int32_t image, pxf_separable_axis reach[2])
{
    const pxf_step *step = &pass->step;
    const pxf_geometry *geometry = &pass->geometry[image];
    const pxf_resample_box *box =
        step->resample.boxed ? (const void *)pxf_operand_values(&step->numbers, image) : NULL;
    int32_t in[2] = {geometry->before[PXF_X].size, geometry->before[PXF_Y].size};
    bool swapped = step->arithmetic == PXF_ARITHMETIC_PILLOW &&
                   pxf_pillow_down_first(step->resample, in, geometry->made);
    for (int axis = 0; axis < 2; axis++) {
        pxf_scale scale =
            pxf_scale_of(step->resample, in, geometry->made, axis, box ? &box->along[axis] : NULL);
        reach[axis ^ swapped] = step->kind == PXF_STEP_STENCIL
                                    ? (pxf_separable_axis){step->stencil.size[axis], 1}
                                    : (pxf_separable_axis){scale.max_taps, (float)scale.ratio};
    }
    return swapped;
}

size_t pxf_resize_choices(const pxf_pass *pass, pxf_kernel_choice choices[PXF_MOST_CHOICES])
{
    pxf_resample_rule rule = pass->step.resample;
    int32_t taps = rule.filter == PXF_FILTER_NEAREST ? 1 : 2 * pxf_filter_radius(rule);
    bool taps_grow = rule.antialias || rule.filter == PXF_FILTER_AREA;
    size_t count = 0;
    if (!taps_grow || !pass->device_crop.boxes.values) {
        choices[count++] = (pxf_kernel_choice){PXF_KERNEL_WALK, .taps = taps};
        if (taps_grow && taps == 2)
            choices[count++] = (pxf_kernel_choice){PXF_KERNEL_WALK, .taps = 4};
        if (taps_grow && taps <= 4) /* for shrinking a little */
            choices[count++] =
                (pxf_kernel_choice){PXF_KERNEL_WALK, .taps = pxf_most_walk_taps(rule.filter)};
    }
    if (taps_grow)
        choices[count++] = (pxf_kernel_choice){.kernel = PXF_KERNEL_SEPARABLE};
    return count;
}

pxf_kernel_choice pxf_choose_for_resize(const pxf_plan *plan, const pxf_pass *pass)
{
    pxf_kernel_choice choices[PXF_MOST_CHOICES];
    size_t last = pxf_resize_choices(pass, choices) - 1;
    size_t chosen = 0;
    for (int32_t i = 0; i < pxf_distinct_geometries(plan, pass) && chosen < last; i++) {
        pxf_separable_axis reach[2];
        bool swapped = find_reach(pass, i, reach);
        while (chosen < last &&
               (swapped || pxf_max(reach[0].taps, reach[1].taps) > choices[chosen].taps))
            chosen++;
    }
    return choices[chosen];
}

static bool resizes_bytes(const pxf_pass *pass)
{
    return pass->step.kind == PXF_STEP_RESAMPLE && pass->step.arithmetic != PXF_ARITHMETIC_FLOAT &&
           pass->step.resample.filter != PXF_FILTER_NEAREST;
}

static void choose_how_taps_are_read(const pxf_launch *launch, pxf_walk_form *walk)
{
    const pxf_pass *pass = launch->pass;
    bool in_words = resizes_bytes(pass) && pass->before.stage_count == 0 &&
                    pass->source.arrangement <= PXF_PLANAR;
    bool adjacent = (in_words || !pass->before.flipped) && !pass->before.padded &&
                    !pxf_side_is_placed(&pass->before);
    for (int32_t i = 0; i < pxf_view_count(&pass->source, launch->plan->count); i++)
        adjacent = adjacent && pass->source.views[i].width >= walk->taps;
    walk->adjacent_taps = adjacent;
    walk->in_words = adjacent && in_words;
}

/* Tiles whose weights and halo take about as long as `set_up_rows` more rows would. */
typedef struct long_tiles {
    int32_t width, most_rows, set_up_rows;
    int64_t at_once; /* on the whole GPU */
} long_tiles;

/* Where blocks are few and long, their height decides how full the last wave of them is. */
static void cut_into_full_waves(pxf_launch *launch, long_tiles tiles)
{
    int32_t height = (int32_t)pxf_count_tiles(launch, PXF_MAX_SIDE, 1);
    int64_t strips = pxf_count_tiles(launch, tiles.width, PXF_MAX_SIDE) * pxf_planes_of(launch);
    int32_t best = 0;
    int64_t least = INT64_MAX;
    for (int32_t most = tiles.most_rows; most >= 8; most -= most / 5) {
        int32_t count = pxf_ceil_div(height, most);
        int32_t rows = pxf_ceil_div(height, count);
        int64_t cost = ((strips * count - 1) / tiles.at_once + 1) * (rows + tiles.set_up_rows);
        best = cost < least ? rows : best;
        least = cost < least ? cost : least;
    }
    pxf_cut_into_tiles(launch, tiles.width, best, best, 0);
}

/*
 * Tall tiles pay for their weights less often, but short ones read memory in better order. So the
 * more work a row of the source gives, the taller they are. Boxes on the device could be any size.
 */
static void cut_walk(pxf_launch *launch, int32_t width, int64_t multiprocessors)
{
    const pxf_pass *pass = launch->pass;
    const pxf_geometry *first = pass->geometry;
    int32_t taps = launch->form.walk.taps;
    double growth = pass->device_crop.boxes.values
                        ? 0.7
                        : (double)first->made[PXF_Y] / first->before[PXF_Y].size;
    int32_t blocks = pxf_walk_blocks(launch->form.walk, launch->form.run * taps * pass->step_lanes,
                                     pass->before.stage_count, pass->after.stage_count);
    if (taps > 2 && growth > 1 && blocks && !pass->geometry_varies) {
        cut_into_full_waves(launch, (long_tiles){width, 288, 20, blocks * multiprocessors});
        return;
    }
    int32_t source_rows = taps > 2 || pass->before.stage_count ? 108 : growth > 1 ? 56 : 48;
    int32_t rows = taps == 1 ? 32 : pxf_nearest_within(source_rows * growth, 16, 128);
    pxf_cut_into_tiles(launch, width, PXF_WALK_WARPS, rows, 8 * multiprocessors);
}

void pxf_tile_walk(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t taps = launch->form.walk.taps;
    bool narrow = pxf_count_tiles(launch, 2 * PXF_WARP_SIZE, PXF_MAX_SIDE) == 1;
    choose_how_taps_are_read(launch, &launch->form.walk);
    int32_t run = taps > 6 ? 1 : taps > 4 || narrow ? 2 : 4;
    bool is_light = launch->form.walk.in_words && launch->pass->step_lanes == 1 && !narrow;
    launch->form.run = (uint8_t)(is_light ? 2 * run : run);
    int32_t width = launch->form.run * PXF_WARP_SIZE;
    launch->warps = PXF_WALK_WARPS;
    cut_walk(launch, width, multiprocessors);
    launch->header.shared_bytes =
        PXF_WALK_WARPS * pxf_row_buffer_bytes(launch->form.target, width) +
        (width + launch->header.tile_rows) * pxf_walk_taps_bytes(taps);
}

/*
 * An image gets the usual room or, if its smallest layout needs more, the most. So whether it has a
 * layout at all does not depend on its batch. The size of a box on the device could be any.
 */
static int32_t separable_words(const pxf_launch *launch, int32_t image, int32_t buffer_bytes)
{
    const pxf_pass *pass = launch->pass;
    pxf_separable_axis reach[2];
    bool swapped = find_reach(pass, image, reach);
    int32_t rows = swapped ? PXF_SEPARABLE_WIDTH : launch->header.tile_rows;
    int32_t usual = (PXF_USUAL_SHARED_BYTES - buffer_bytes) / 4;
    pxf_separable_input input = {pass->step.arithmetic, resizes_bytes(pass), pass->step_lanes};
    int32_t words =
        pxf_fit_separable(input, reach[0], reach[1], PXF_SEPARABLE_WIDTH, rows, usual).words;
    if (words > usual)
        return (PXF_MOST_SHARED_BYTES - buffer_bytes) / 4;
    return pass->device_crop.boxes.values ? usual : words;
}

void pxf_tile_separable(pxf_launch *launch, int64_t multiprocessors)
{
    int32_t buffer_bytes =
        PXF_SEPARABLE_WARPS * pxf_row_buffer_bytes(launch->form.target, PXF_WARP_SIZE);
    launch->warps = PXF_SEPARABLE_WARPS;
    int32_t each = pxf_separable_blocks(resizes_bytes(launch->pass), launch->pass->step_lanes);
    cut_into_full_waves(launch, (long_tiles){PXF_SEPARABLE_WIDTH, 128, 8, each * multiprocessors});
    int32_t words = 0;
    for (int32_t i = 0; i < pxf_distinct_geometries(launch->plan, launch->pass); i++)
        words = pxf_max(words, separable_words(launch, i, buffer_bytes));
    launch->header.shared_bytes = buffer_bytes + 4 * words;
}
