/*
 * A plan is what the executors run: passes over memory, each of the form
 *
 *     source -> frame, stages -> step -> frame, stages -> target or measure
 *
 * It is checked already, lives for one call, and knows nothing of operations. Where no pixel moves,
 * a pass's target may be the very memory that it reads; otherwise the two are apart.
 */
#ifndef PXF_PLAN_PLAN_H
#define PXF_PLAN_PLAN_H

#include "plan/shared/geometry.h"
#include "plan/shared/measure.h"
#include "plan/stencil.h"
#include "plan/subsample.h"
#include "plan/warp.h"

typedef struct pxf_stage {
    pxf_stage_form form;
    pxf_operand a, b;
    pxf_operand list;   /* of a table or an effect; on the host */
    pxf_surface second; /* if the form has one; it is read at the coordinates under the frame */
    pxf_site *sites;    /* of a paste or an effect: one for each image if they vary */
    bool sites_vary;
    const bool *gate; /* for each image, whether the stage applies; null for all */
    size_t tables;    /* of a lookup: where in scratch its floats [image][channel][level] are */
} pxf_stage;

/*
 * A frame's rule and the stages that go with it. In the padding of a constant border, a pixel
 * starts at the side's one fill stage, at its own coordinates; under another rule it is read from
 * the coordinates that pxf_axis_fold gives. After a step, a border is always constant.
 */
typedef struct pxf_side {
    bool padded;
    bool flipped; /* whether any image may have a step of -1 */
    pxf_border border;
    int32_t stage_count;
    pxf_stage *stages;
} pxf_side;

/* The one part of a pass that reads a pixel's neighbours. A median has a stencil's size alone. */
typedef struct pxf_step {
    pxf_step_kind kind;
    pxf_arithmetic arithmetic;
    pxf_resample_rule resample; /* see also pxf_pillow_down_first */
    pxf_subsample subsample;
    pxf_warp warp;
    pxf_stencil stencil;
    pxf_border border; /* around the input of a warp, a stencil or a median */
    pxf_operand fill;  /* of a constant border */
    /* From PXF_STEP_DEMOSAIC on. Their stencil's size only tells their cost or their reach. */
    int32_t variant;
    pxf_operand numbers;
    int32_t made_lanes; /* of a step that takes a pixel's lanes together; otherwise 0 */
} pxf_step;

/* Boxes in device memory, which the kernel applies to `before`. A letterbox then fits each. */
typedef struct pxf_device_crop {
    pxf_operand boxes;
    bool corners; /* left, top, right, bottom instead of x, y, width, height */
    bool fit, fit_enlarges, fit_centers;
} pxf_device_crop;

typedef struct pxf_pass {
    struct pxf_pass *next;
    pxf_surface source;
    pxf_siting siting;
    pxf_side before; /* has all of the stages where there is no step */
    pxf_step step;
    pxf_side after;
    pxf_surface target;
    /* With a kind, the pass has no step, and its pixels are measured instead of stored. */
    pxf_measure measure;
    pxf_operand measure_factor; /* of a contrast */
    /*
     * Channels that nothing mixes may be taken in slices, each an image of its own: lane c of
     * slice s is channel s * source_lanes + c. With one slice, the three counts may differ.
     */
    int32_t slices, source_lanes, step_lanes, target_lanes;
    const bool *subset;   /* for each image, whether the pass takes it; null for all */
    bool geometry_varies; /* a geometry for each image, or one for all */
    pxf_geometry *geometry;
    pxf_device_crop device_crop;
    bool swaps_halves; /* it flips its target in place; only a GPU's executor makes such a pass */
} pxf_pass;

typedef struct pxf_plan {
    int32_t count; /* of images */
    pxf_pass *passes;
    size_t scratch_size;
    uintptr_t scratch; /* set before the run; aligned to PXF_SCRATCH_ALIGNMENT */
} pxf_plan;

enum {
    PXF_SCRATCH_ALIGNMENT = 256
};

/* Once `scratch` is set, turns the offsets of measures and of their operands into addresses. */
void pxf_place_measures(pxf_plan *plan);

static inline const pxf_geometry *pxf_pass_geometry(const pxf_pass *pass, int32_t image)
{
    return &pass->geometry[pass->geometry_varies ? image : 0];
}

/* Whether a stage could take a packed row as one long channel. */
static inline bool pxf_stage_treats_lanes_alike(const pxf_stage *stage)
{
    pxf_stage_form form = stage->form;
    return form.kind < PXF_STAGE_PASTE && form.kind != PXF_STAGE_LOOKUP &&
           form.rows == form.lanes && !(form.kind == PXF_STAGE_TABLE && form.variant) &&
           stage->a.length <= 1 && stage->b.length <= 1;
}

static inline bool pxf_side_is_placed(const pxf_side *side)
{
    for (int32_t i = 0; i < side->stage_count; i++)
        if (pxf_stage_is_placed(side->stages[i].form))
            return true;
    return false;
}

static inline bool pxf_is_among(const bool *subset, int32_t image)
{
    return !subset || subset[image];
}

/* One image of a surface, with `first_channel` as its lane 0. */
static inline pxf_view pxf_surface_view(const pxf_plan *plan, const pxf_surface *surface,
                                        int32_t image, int32_t first_channel)
{
    pxf_view view = surface->views[surface->is_list ? image : 0];
    int64_t offset = image * surface->image_stride + first_channel * view.channel_stride;
    for (int c = 0; c < PXF_MAX_LANES; c++)
        view.address[c] += (uintptr_t)offset + (surface->in_scratch ? plan->scratch : 0);
    return view;
}

#endif
