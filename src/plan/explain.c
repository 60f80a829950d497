#include "plan/explain.h"

#include "core/names.h"
#include "plan/shared/effects.h"

enum {
    MAX_SHOWN = 12
};

static void print_operand(pxf_text *text, const char *name, const pxf_operand *operand)
{
    if (!operand->values)
        return;
    pxf_print(text, " %s=", name);
    if (operand->on_device) {
        pxf_print(text, operand->measured ? "<measured>" : "<device>");
        return;
    }
    for (int32_t i = 0; i < pxf_min(operand->length, MAX_SHOWN); i++)
        pxf_print(text, "%s%g", i ? "," : "", pxf_operand_values(operand, 0)[i] + 0.0F);
    pxf_print(text, "%s%s", operand->length > MAX_SHOWN ? ",..." : "",
              operand->stride ? "/..." : "");
}

static void print_variant(pxf_text *text, pxf_stage_form form)
{
#define QUOTE(name) #name,
    static const char *const functions[] = {PXF_EACH_FUNCTION(QUOTE)};
    static const char *const color_functions[] = {PXF_EACH_COLOR_FUNCTION(QUOTE)};
    static const char *const effects[] = {PXF_EACH_EFFECT(QUOTE)};
    const char *name = form.kind == PXF_STAGE_FUNCTION ? functions[form.variant]
                       : form.kind == PXF_STAGE_COLOR  ? color_functions[form.variant]
                       : form.kind == PXF_STAGE_EFFECT ? effects[form.variant]
                                                       : "";
    for (const char *letter = name; *letter; letter++)
        pxf_print(text, "%s%c", letter == name ? " " : "", *letter == '_' ? ' ' : *letter | 0x20);
}

static void print_stage(pxf_text *text, const pxf_stage *stage)
{
    static const char *const names[PXF_STAGE_KINDS] = {
        "affine",  "clamp",    "round",       "blend",         "lookup",
        "fill",    "function", "table",       "paste",         "effect",
        "swizzle", "matrix",   "premultiply", "unpremultiply", "unpremultiply, rounding down",
        "color"};
    pxf_stage_form form = stage->form;
    pxf_print(text, "  %s", names[form.kind]);
    print_variant(text, form);
    if (form.kind == PXF_STAGE_CLAMP || form.kind == PXF_STAGE_ROUND)
        pxf_print(text, " to %s", pxf_dtype_names[form.dtype]);
    if (form.kind == PXF_STAGE_SWIZZLE) {
        for (int c = 0; c < form.rows; c++)
            pxf_print(text, "%c%c", c ? ',' : ' ', "0123A"[form.order[c]]);
    } else {
        print_operand(text, "a", &stage->a);
        print_operand(text, "b", &stage->b);
    }
    pxf_print(text, "%s%s\n",
              !pxf_stage_mixes_lanes(form.kind) && form.rows < form.lanes ? ", not alpha" : "",
              stage->gate ? ", for some images" : "");
}

static void print_side(pxf_text *text, const pxf_side *side, const pxf_axis frame[2], int32_t width,
                       int32_t height)
{
    pxf_axis x = frame[PXF_X];
    pxf_axis y = frame[PXF_Y];
    if (side->padded || side->flipped || x.size != width || y.size != height) {
        pxf_print(text, "  frame %dx%d from (%d, %d)", x.size, y.size, x.start, y.start);
        pxf_print(text, "%s%s", x.step < 0 ? ", leftwards" : "", y.step < 0 ? ", upwards" : "");
        pxf_print(text, "%s%s\n", side->padded ? ", border " : "",
                  side->padded ? pxf_border_names[side->border] : "");
    }
    for (int32_t i = 0; i < side->stage_count; i++)
        print_stage(text, &side->stages[i]);
}

static void print_step(pxf_text *text, const pxf_step *step, const int32_t made[2])
{
    static const char *const arithmetic[] = {"floats", "bytes", "bytes as Pillow",
                                             "bytes as OpenCV"};
    static const char *const filters[] = {[PXF_STEP_STENCIL] = "stencil",
                                          [PXF_STEP_GRADIENT] = "gradient",
                                          [PXF_STEP_MEDIAN] = "median",
                                          [PXF_STEP_ERODE] = "erode",
                                          [PXF_STEP_DILATE] = "dilate"};
    const pxf_stencil *stencil = &step->stencil;
    if (step->kind == PXF_STEP_NONE)
        return;
    if (step->kind == PXF_STEP_SUBSAMPLE) {
        pxf_print(text, "  luma and subsampled chroma");
        print_operand(text, "matrix", &step->subsample.matrix);
        pxf_print(text, "\n");
        return;
    }
    if (step->kind >= PXF_STEP_DEMOSAIC) {
        static const char *const names[] = {"demosaic",    "bilateral",   "jpeg",
                                            "find ridges", "link ridges", "draw edges"};
        pxf_print(text, "  %s", names[step->kind - PXF_STEP_DEMOSAIC]);
        print_operand(text, "numbers", &step->numbers);
        pxf_print(text, "\n");
        return;
    }
    if (step->kind == PXF_STEP_RESAMPLE)
        pxf_print(text, "  resample to %dx%d, %s%s", made[PXF_X], made[PXF_Y],
                  pxf_filter_names[step->resample.filter],
                  step->resample.antialias ? ", antialiased" : "");
    else if (step->kind == PXF_STEP_WARP)
        pxf_print(text, "  warp to %dx%d, %s", made[PXF_X], made[PXF_Y],
                  pxf_filter_names[step->warp.filter]);
    else
        pxf_print(text, "  %s %dx%d%s", filters[step->kind], stencil->size[PXF_X],
                  stencil->size[PXF_Y], stencil->separable ? ", separable" : "");
    if (step->kind != PXF_STEP_RESAMPLE)
        pxf_print(text, ", border %s", pxf_border_names[step->border]);
    pxf_print(text, ", on %s\n", arithmetic[step->arithmetic]);
}

static void print_surface(pxf_text *text, const char *verb, const pxf_surface *surface,
                          int32_t lanes)
{
    static const char *const arrangements[] = {"packed", "planar", "strided",
                                               "nv12",   "i420",   "4:2:2"};
    pxf_print(text, "  %s %dx%dx%d %s %s%s\n", verb, surface->views->width, surface->views->height,
              lanes, pxf_dtype_names[surface->dtype], arrangements[surface->arrangement],
              surface->in_scratch ? ", in scratch" : "");
}

static void print_measure(pxf_text *text, pxf_measure_rule rule)
{
    static const char *const names[PXF_MEASURE_KINDS] = {"",
                                                         "sum",
                                                         "mean",
                                                         "deviation",
                                                         "minimum",
                                                         "maximum",
                                                         "histogram",
                                                         "histogram, for a lookup table",
                                                         "mean, for a contrast",
                                                         "range, to stretch it",
                                                         "mean and deviation, to standardise"};
    pxf_print(text, "  measure %s%s: the %s\n", pxf_dtype_names[rule.dtype],
              rule.together ? ", channels together" : "", names[rule.kind]);
}

static void print_pass(pxf_text *text, const pxf_pass *pass)
{
    const pxf_geometry *geometry = pass->geometry;
    const pxf_view *source = pass->source.views;
    print_surface(text, "load", &pass->source, pass->source_lanes);
    print_operand(text, " crop boxes", &pass->device_crop.boxes);
    pxf_print(text, "%s", pass->device_crop.boxes.values ? "\n" : "");
    print_side(text, &pass->before, geometry->before, source->width, source->height);
    print_step(text, &pass->step, geometry->made);
    print_side(text, &pass->after, geometry->after, geometry->made[PXF_X], geometry->made[PXF_Y]);
    if (pass->measure.rule.kind)
        print_measure(text, pass->measure.rule);
    else
        print_surface(text, "store", &pass->target, pass->target_lanes);
}

void pxf_print_plan(pxf_text *text, const pxf_plan *plan)
{
    int number = 0;
    for (const pxf_pass *pass = plan->passes; pass; pass = pass->next) {
        pxf_print(text, "pass %d", ++number);
        if (pass->subset)
            pxf_print(text, ", for some images");
        if (pass->slices > 1)
            pxf_print(text, ", in %d slices of the channels", pass->slices);
        pxf_print(text, "%s\n", pass->geometry_varies ? " (sizes are the first image's)" : "");
        print_pass(text, pass);
    }
    pxf_print(text, "scratch: %zu bytes\n", plan->scratch_size);
}
