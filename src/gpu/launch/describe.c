/* Splits a pass into its structure, which is the kernel's form, and its values, the table's
 * columns. */
#include "gpu/launch/tiles.h"

enum {
    MOST_GRID_IMAGES = 65535
};

uint8_t pxf_add_column(pxf_launch *launch, pxf_column_kind kind, bool varies, size_t size,
                       const void *data)
{
    launch->columns[launch->column_count] = (pxf_column){kind, varies, (int32_t)size, data};
    return (uint8_t)launch->column_count++;
}

static bool is_aligned(const pxf_surface *surface, int32_t count, int32_t lanes)
{
    uint64_t bits = (uint64_t)surface->image_stride;
    for (int32_t i = 0; i < pxf_view_count(surface, count) && PXF_SAMPLE_SIZE(surface->dtype) > 1;
         i++) {
        const pxf_view *view = &surface->views[i];
        bits |= (uint64_t)view->pixel_stride | (uint64_t)view->channel_stride;
        for (int c = 0; c < lanes; c++)
            bits |= view->address[c] | (uint64_t)view->row_stride[c];
    }
    return bits % PXF_SAMPLE_SIZE(surface->dtype) == 0;
}

static bool has_far_rows(const pxf_surface *surface, int32_t count, int32_t lanes)
{
    for (int32_t i = 0; i < pxf_view_count(surface, count); i++)
        for (int c = 0; c < lanes; c++)
            if (surface->views[i].row_stride[c] != (int32_t)surface->views[i].row_stride[c])
                return true;
    return false;
}

pxf_surface_form pxf_form_of_surface(const pxf_launch *launch, const pxf_surface *surface,
                                     int32_t lanes)
{
    return (pxf_surface_form){0,
                              (uint8_t)surface->dtype,
                              (uint8_t)surface->arrangement,
                              (uint8_t)lanes,
                              is_aligned(surface, launch->plan->count, lanes),
                              has_far_rows(surface, launch->plan->count, lanes)};
}

void pxf_add_surface_column(pxf_launch *launch, const pxf_surface *surface, pxf_surface_form *form)
{
    size_t size = pxf_planes(*form) * sizeof(pxf_plane_record) + sizeof(pxf_surface_record);
    form->column = pxf_add_column(launch, PXF_COLUMN_SURFACE, surface->is_list, size, surface);
}

pxf_operand_form pxf_add_operand(pxf_launch *launch, const pxf_operand *operand, bool is_list)
{
    if (!operand->values)
        return (pxf_operand_form){0};
    uint8_t column = operand->on_device
                         ? pxf_add_column(launch, PXF_COLUMN_DEVICE_ARRAY, false,
                                          sizeof(pxf_device_record), operand)
                         : pxf_add_column(launch, PXF_COLUMN_BYTES, operand->stride,
                                          operand->length * sizeof(float), operand->values);
    return (pxf_operand_form){column,
                              (uint8_t)(is_list || operand->length == 1 ? operand->length : 0),
                              operand->on_device, operand->element};
}

static pxf_side_form add_side(pxf_launch *launch, const pxf_side *side, pxf_kernel_stage *forms)
{
    for (int32_t i = 0; i < side->stage_count; i++) {
        const pxf_stage *stage = &side->stages[i];
        pxf_kernel_stage *form = &forms[i];
        *form = (pxf_kernel_stage){.form = stage->form};
        form->a = pxf_add_operand(launch, &stage->a, stage->form.kind >= PXF_STAGE_PASTE);
        form->b = pxf_add_operand(launch, &stage->b, false);
        form->list_column = pxf_add_operand(launch, &stage->list, false).column;
        if (stage->sites)
            form->site_column = pxf_add_column(launch, PXF_COLUMN_BYTES, stage->sites_vary,
                                               sizeof(pxf_site), stage->sites);
        if (stage->gate)
            form->gate_column =
                i > 0 && stage[-1].gate == stage->gate
                    ? form[-1].gate_column
                    : pxf_add_column(launch, PXF_COLUMN_BYTES, true, sizeof(bool), stage->gate);
        if (stage->form.has_second) {
            form->second = pxf_form_of_surface(launch, &stage->second, stage->form.lanes);
            pxf_add_surface_column(launch, &stage->second, &form->second);
        }
        if (stage->form.kind == PXF_STAGE_LOOKUP)
            form->tables_column =
                pxf_add_column(launch, PXF_COLUMN_TABLES, false, sizeof(uint64_t), &stage->tables);
    }
    return (pxf_side_form){side->padded, side->flipped, (uint8_t)side->border,
                           (uint8_t)side->stage_count};
}

static void add_step(pxf_launch *launch, const pxf_step *step)
{
    pxf_kernel_form *form = &launch->form;
    form->border = (uint8_t)step->border;
    form->fill = pxf_add_operand(launch, &step->fill, false);
    if (step->kind == PXF_STEP_SUBSAMPLE)
        pxf_describe_subsample(launch, &step->subsample);
    form->numbers = pxf_add_operand(launch, &step->numbers, true);
    if (step->kind == PXF_STEP_WARP)
        pxf_describe_warp(launch, &step->warp);
    if (step->kind >= PXF_STEP_STENCIL && step->kind < PXF_STEP_DEMOSAIC)
        pxf_describe_stencil(launch, &step->stencil);
}

static void add_columns(pxf_launch *launch)
{
    const pxf_pass *pass = launch->pass;
    pxf_kernel_form *form = &launch->form;
    size_t windows = (size_t)(pass->before.padded + pass->after.padded) * 4 * sizeof(int32_t);
    pxf_add_column(launch, PXF_COLUMN_GEOMETRY, pass->geometry_varies,
                   sizeof(pxf_geometry_record) + windows, NULL);
    if (pass->subset)
        form->images_column =
            pxf_add_column(launch, PXF_COLUMN_IMAGE_NUMBER, true, sizeof(int32_t), NULL);
    pxf_add_surface_column(launch, &pass->source, &form->source);
    if (pass->measure.rule.kind)
        pxf_describe_measure(launch);
    else
        pxf_add_surface_column(launch, &pass->target, &form->target);
    form->before = add_side(launch, &pass->before, form->stages);
    form->after = add_side(launch, &pass->after, form->stages + pass->before.stage_count);
    form->boxes = pxf_add_operand(launch, &pass->device_crop.boxes, true);
    add_step(launch, &pass->step);
}

/* The smallest table that holds the batch; else several launches; else a table in memory. */
static void choose_table_size(pxf_launch *launch, const pxf_gpu_limits *limits)
{
    size_t shared = pxf_table_size(launch, 0);
    size_t each = pxf_table_size(launch, 1) - shared;
    size_t largest = (size_t)pxf_table_bytes(limits->largest_table_class);
    int32_t images = pxf_min(launch->plan->count, MOST_GRID_IMAGES);
    if (shared + each > largest) {
        launch->form.table_size_class = PXF_TABLE_IN_MEMORY;
        launch->most_images =
            each ? pxf_min(images, 16) : images; /* which keeps offsets in 32 bits */
        return;
    }
    if (shared + each * (size_t)images > largest)
        images = (int32_t)((largest - shared) / each);
    launch->most_images =
        pxf_ceil_div(launch->plan->count, pxf_ceil_div(launch->plan->count, images));
    while (shared + each * (size_t)launch->most_images >
           (size_t)pxf_table_bytes(launch->form.table_size_class))
        launch->form.table_size_class++;
}

void pxf_describe_launch(const pxf_plan *plan, const pxf_pass *pass, pxf_kernel_choice choice,
                         const pxf_gpu_limits *limits, pxf_launch *launch)
{
    launch->plan = plan;
    launch->pass = pass;
    launch->header = (pxf_launch_header){.channels = pass->slices * pass->source_lanes};
    launch->column_count = 0;
    pxf_kernel_form *form = &launch->form;
    memset(form, 0, offsetof(pxf_kernel_form, stages));
    form->kernel = (uint8_t)choice.kernel;
    form->walk.taps = (uint8_t)choice.taps;
    form->aligned_rows = choice.aligned_rows;
    form->sliced = pass->slices > 1;
    form->source = pxf_form_of_surface(launch, &pass->source, pass->source_lanes);
    if (!pass->measure.rule.kind)
        form->target = pxf_form_of_surface(launch, &pass->target, pass->target_lanes);
    form->siting = (uint8_t)pass->siting;
    form->box_corners = pass->device_crop.corners;
    form->fit = pass->device_crop.fit;
    form->fit_enlarges = pass->device_crop.fit_enlarges;
    form->fit_centers = pass->device_crop.fit_centers;
    form->step = (uint8_t)pass->step.kind;
    form->arithmetic = (uint8_t)pass->step.arithmetic;
    form->step_lanes = (uint8_t)pass->step_lanes;
    form->variant = (uint8_t)pass->step.variant;
    form->resample = pass->step.resample;
    pxf_choose_tiles(launch, limits);
    add_columns(launch);
    choose_table_size(launch, limits);
}
