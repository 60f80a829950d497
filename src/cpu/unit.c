/* Joins a unit's step to its `after` side, and walks down the target's rows. */
#include "cpu/detail.h"
#include "cpu/measure.h"
#include "cpu/outlet.h"
#include "cpu/step.h"
#include "cpu/subsample.h"

typedef struct output {
    pxf_maker *maker;
    pxf_outlet outlet;
    pxf_request request;
    /* The step writes the real pixels straight into the target, and the side only pads. */
    bool direct;
    int32_t real[2];     /* the target's columns that are not padding */
    const bool *written; /* see pxf_warp_written */
    uint8_t *band;
    size_t band_stride;
} output;

static bool has_dense_rows(const pxf_picture *picture, int32_t width)
{
    for (int c = 0; c < picture->lanes; c++)
        if (picture->view.row_stride[c] != width * picture->view.pixel_stride)
            return false;
    return picture->arrangement < PXF_CHROMA_INTERLEAVED;
}

static bool rows_can_be_joined(const pxf_outlet *outlet)
{
    const pxf_side_run *run = &outlet->side;
    const pxf_axis *axes = run->axes;
    for (int32_t i = 0; i < run->side->stage_count; i++)
        if (run->side->stages[i].sites ||
            (run->side->stages[i].form.has_second &&
             !has_dense_rows(&run->stages.bound[i].second, axes[PXF_X].size)))
            return false;
    return !run->side->padded && axes[PXF_X].step == 1 && axes[PXF_Y].step == 1 &&
           has_dense_rows(&run->source, axes[PXF_X].size) &&
           has_dense_rows(&outlet->target, axes[PXF_X].size);
}

static bool run_without_step(const pxf_unit *unit)
{
    pxf_picture source = pxf_unit_source(unit);
    pxf_outlet outlet;
    if (!pxf_outlet_start(&outlet, unit, &unit->pass->before, unit->geometry->before, &source))
        return false;
    int32_t width = unit->geometry->before[PXF_X].size;
    int32_t joined = rows_can_be_joined(&outlet) ? pxf_max(PXF_MAX_SIDE / width, 1) : 1;
    for (int32_t y = unit->top; y < unit->bottom; y += joined)
        pxf_outlet_row(&outlet, y, 0, width * pxf_min(joined, unit->bottom - y));
    pxf_outlet_finish(&outlet);
    return true;
}

static pxf_maker *start_step(const pxf_unit *unit, pxf_request request)
{
    const pxf_step *step = &unit->pass->step;
    switch (step->kind) {
    case PXF_STEP_WARP:
        return pxf_start_warp(unit, request);
    case PXF_STEP_STENCIL:
    case PXF_STEP_MEDIAN:
        return step->stencil.keeps_edges ? pxf_start_keeping_edges(unit, request)
                                         : pxf_start_stencil(unit, request);
    case PXF_STEP_GRADIENT:
        return pxf_start_gradient(unit, request);
    case PXF_STEP_ERODE:
    case PXF_STEP_DILATE:
        return pxf_start_morphology(unit, request);
    case PXF_STEP_DEMOSAIC:
        return pxf_start_demosaic(unit, request);
    case PXF_STEP_BILATERAL:
        return pxf_start_bilateral(unit, request);
    case PXF_STEP_JPEG:
        return pxf_start_jpeg(unit, request);

    case PXF_STEP_EDGES:
        return pxf_start_edges(unit, request);
    default:
        return step->resample.filter == PXF_FILTER_NEAREST ? pxf_start_nearest(unit, request)
                                                           : pxf_start_resize(unit, request);
    }
}

static bool only_moves_lanes(const pxf_side *side)
{
    for (int32_t i = 0; i < side->stage_count; i++) {
        int kind = side->stages[i].form.kind;
        if (kind != PXF_STAGE_FILL && kind != PXF_STAGE_SWIZZLE)
            return false;
    }
    return true;
}

static pxf_request request_of(const pxf_unit *unit, const int32_t real[2])
{
    const pxf_side *after = &unit->pass->after;
    pxf_axis axis = unit->geometry->after[PXF_X];
    pxf_request request = {axis.low, axis.high,
                           unit->pass->target.dtype == PXF_U8 && only_moves_lanes(after)};
    bool folds = after->border != PXF_BORDER_CONSTANT && real[1] - real[0] < axis.size;
    if (!folds && real[0] < real[1]) {
        request.left = pxf_axis_coordinate(axis, axis.step > 0 ? real[0] : real[1] - 1);
        request.right = request.left + real[1] - real[0];
    }
    return request;
}

static bool start_output(output *out, const pxf_unit *unit)
{
    const pxf_pass *pass = unit->pass;
    const pxf_axis *axes = unit->geometry->after;
    pxf_axis_real_range(axes[PXF_X], out->real);
    out->request = request_of(unit, out->real);
    out->maker = start_step(unit, out->request);
    if (!out->maker)
        return false;

    int32_t width = out->request.right - out->request.left;
    int32_t lanes = pass->step.made_lanes ? pass->step.made_lanes : pass->step_lanes;
    pxf_picture made = pxf_packed_picture(NULL, out->maker->dtype, lanes);
    if (!pxf_outlet_start(&out->outlet, unit, &pass->after, axes, &made))
        return false;
    bool clips = pass->step.kind == PXF_STEP_WARP && pass->step.numbers.values;
    out->written = clips ? pxf_warp_written(out->maker) : NULL;
    out->direct = !out->written && out->outlet.side.route == PXF_ROUTE_COPY &&
                  !out->outlet.stream_count && axes[PXF_X].step == 1 &&
                  width == out->real[1] - out->real[0] &&
                  (width == axes[PXF_X].size || pass->after.border == PXF_BORDER_CONSTANT);
    if (out->direct)
        return true;
    out->band_stride = pxf_whole_lines(width * made.view.pixel_stride);
    out->outlet.side.source.view.row_stride[0] = (int64_t)out->band_stride;
    out->band = pxf_slab_take(unit->slab, out->maker->band * out->band_stride);
    return out->band;
}

static void write_runs(output *out, int32_t y, const bool *written, int32_t width)
{
    for (const bool *end = written; end < written + width;) {
        const bool *begin = memchr(end, true, (size_t)(written + width - end));
        if (!begin)
            return;
        end = memchr(begin, false, (size_t)(written + width - begin));
        end = end ? end : written + width;
        pxf_outlet_row(&out->outlet, y, (int32_t)(begin - written), (int32_t)(end - written));
    }
}

/* The result's `rows` rows from `row` down go to the target from `y`, in the direction `step`. */
static void write_rows(output *out, int32_t row, int32_t rows, int32_t y, int32_t step)
{
    pxf_side_run *side = &out->outlet.side;
    int32_t width = side->axes[PXF_X].size;
    if (out->direct) {
        out->maker->make(out->maker, row, rows, pxf_picture_at(&side->target, 0, out->real[0], y),
                         side->target.view.row_stride[0] * step);
        for (int32_t i = 0; i < rows && out->real[1] - out->real[0] < width; i++) {
            pxf_side_row(side, y + i * step, 0, out->real[0]);
            pxf_side_row(side, y + i * step, out->real[1], width);
        }
        return;
    }
    for (int32_t done = 0; done < rows;) {
        int32_t count = pxf_min(out->maker->band, rows - done);
        out->maker->make(out->maker, row + done, count, out->band, out->band_stride);
        pxf_picture_place(&side->source, out->band, out->request.left, row + done);
        for (int32_t i = 0; i < count; i++, done++) {
            if (out->written)
                write_runs(out, y + done * step, out->written + (size_t)i * width, width);
            else
                pxf_outlet_row(&out->outlet, y + done * step, 0, width);
        }
    }
}

static void write_padding_rows(output *out, int32_t top, int32_t bottom)
{
    const pxf_axis *axes = out->outlet.side.axes;
    pxf_border border = out->outlet.side.side->border;
    for (int32_t y = top; y < bottom; y++) {
        int32_t row = pxf_axis_coordinate(axes[PXF_Y], y);
        if (border == PXF_BORDER_CONSTANT)
            pxf_outlet_row(&out->outlet, y, 0, axes[PXF_X].size);
        else
            write_rows(out, pxf_axis_fold(axes[PXF_Y], border, row), 1, y, 1);
    }
}

static bool run_unit(const pxf_unit *unit)
{
    if (unit->pass->measure.rule.kind)
        return pxf_measure_unit(unit);
    if (unit->pass->step.kind == PXF_STEP_NONE)
        return run_without_step(unit);
    if (unit->pass->step.kind == PXF_STEP_SUBSAMPLE)
        return pxf_subsample_unit(unit);
    if (unit->pass->step.kind == PXF_STEP_RIDGES)
        return pxf_find_ridges(unit);
    if (unit->pass->step.kind == PXF_STEP_LINKS)
        return pxf_link_ridges(unit);

    output out;
    if (!start_output(&out, unit))
        return false;
    pxf_axis down = unit->geometry->after[PXF_Y];
    int32_t real[2];
    pxf_axis_real_range(down, real);
    int32_t top = pxf_clamp(real[0], unit->top, unit->bottom);
    int32_t bottom = pxf_clamp(real[1], top, unit->bottom);
    int32_t first = down.step > 0 ? top : bottom - 1;
    write_padding_rows(&out, unit->top, top);
    if (top < bottom)
        write_rows(&out, pxf_axis_coordinate(down, first), bottom - top, first, down.step);
    write_padding_rows(&out, bottom, unit->bottom);
    pxf_outlet_finish(&out.outlet);
    return true;
}

static bool is_gated(const pxf_side *side)
{
    for (int32_t i = 0; i < side->stage_count; i++)
        if (side->stages[i].gate)
            return true;
    return false;
}

static bool drop_idle_stages(const pxf_unit *unit, pxf_side *side)
{
    pxf_side all = *side;
    side->stages = pxf_slab_take(unit->slab, all.stage_count * sizeof *side->stages);
    side->stage_count = 0;
    for (int32_t i = 0; i < all.stage_count && !unit->slab->exhausted; i++)
        if (pxf_is_among(all.stages[i].gate, unit->image))
            side->stages[side->stage_count++] = all.stages[i];
    return !unit->slab->exhausted;
}

/* An image gets a pass with just its own stages, so nothing below here knows of gates. */
bool pxf_unit_run(const pxf_unit *unit)
{
    if (!pxf_is_among(unit->pass->subset, unit->image))
        return true;
    if (!is_gated(&unit->pass->before) && !is_gated(&unit->pass->after))
        return run_unit(unit);
    pxf_pass pass = *unit->pass;
    pxf_unit own = *unit;
    own.pass = &pass;
    return drop_idle_stages(unit, &pass.before) && drop_idle_stages(unit, &pass.after) &&
           run_unit(&own);
}
