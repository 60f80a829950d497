/*
 * What operations lower themselves with. The builder keeps one pass open, and starts another only
 * when what is added cannot join it. Between passes, pixels are stored in their current type.
 */
#ifndef PXF_PLAN_BUILDER_H
#define PXF_PLAN_BUILDER_H

#include "plan/pixels.h"

#include <pixfuse/pixfuse.h>

/* A parameter that the kernel will read from the caller's memory. */
typedef struct pxf_device_array {
    const char *op, *key;
    uintptr_t low, high;
    struct pxf_device_array *next;
} pxf_device_array;

/* From a point of an output to its source, counting from pixel centres; false if it has none. */
typedef bool pxf_bend_function(const double *numbers, double point[2]);

/* A move of an image's pixels that is not affine. */
typedef struct pxf_bend {
    struct pxf_bend *earlier;
    pxf_transform transform; /* from its input back to the earlier bend, or to the source */
    const char *op;
    pxf_bend_function *to_source; /* null if the host cannot know it */
    const double *numbers;
    int32_t size[2]; /* of its output */
} pxf_bend;

/* What a caller wants to know of an operation's draws. */
typedef struct pxf_question {
    size_t op;
    const char *key;
    double *answers;
    bool is_open, is_answered; /* open while that operation is being lowered */
} pxf_question;

typedef struct pxf_builder {
    pxf_arena *arena;
    pxf_plan plan;
    const pxf_run_options *options;
    const pxf_pixels *target; /* null if the call has none */
    bool strict;
    bool masks;                /* the pixels are labels, which move but never change or mix */
    pxf_transform *transforms; /* for each image, back to its last bend; null unless asked for */
    pxf_bend **bends;          /* with the transforms: each image's last one, or null */
    pxf_question *question;    /* or null */

    /* The operation that is being lowered. */
    uint64_t key;       /* of its random numbers */
    const bool *active; /* for each image, whether it applies; null for all */

    /* The pixels so far. */
    pxf_dtype dtype;
    pxf_layout layout;
    pxf_color color;
    int32_t channels;
    bool layout_is_named;
    bool exact;          /* they are values of `dtype`, with no fraction that it would drop */
    bool size_on_device; /* boxes in device memory have cropped them, and nothing resized them */

    pxf_pass *pass;
    pxf_pass **link;            /* where the next finished pass goes */
    size_t live_low, live_high; /* the scratch memory that the open pass reads */

    /* For the checks that follow lowering. */
    pxf_pixels *source;
    pxf_device_array *device_arrays;
    const char *op_that_moves_pixels;
} pxf_builder;

/* Passes. The caller sets the builder's first group of fields, and zeroes the rest. */

pxf_status pxf_build_start(pxf_builder *b, pxf_pixels *source);
pxf_status pxf_build_next_pass(pxf_builder *b);
pxf_status pxf_build_finish(pxf_builder *b, const pxf_surface *target);
/* As if to a dense target of the pixels' own type and layout. Such a plan is only to look at. */
pxf_status pxf_build_finish_unstored(pxf_builder *b);
pxf_shape pxf_build_shape(const pxf_builder *b, int32_t image);

/* Ends the pass if it has its step already. Stages added next precede the step to come. */
pxf_status pxf_build_room_for_step(pxf_builder *b);
/* After that: the step, of the input's size until pxf_build_made says otherwise. */
pxf_step *pxf_build_step(pxf_builder *b, pxf_step_kind kind);

/* Where the open pass's step is only for some images, adds the pass that the others take. */
pxf_status pxf_build_bypass(pxf_builder *b);

/* Random numbers. Each depends on the seed, the sample, the operation and `stream` alone. */

uint64_t pxf_mix_keys(uint64_t key, uint64_t more);
uint64_t pxf_key_of_word(const char *word);
uint64_t pxf_draw_bits(const pxf_builder *b, int32_t image, uint64_t stream);
/* From `low` up to `high`. */
double pxf_draw(const pxf_builder *b, int32_t image, uint64_t stream, double low, double high);
/* From `low` to `high`, both included. */
int32_t pxf_draw_int(const pxf_builder *b, int32_t image, uint64_t stream, int32_t low,
                     int32_t high);
/* Offers a number that was drawn or worked out to pxf_drawn_values. */
void pxf_build_report(pxf_builder *b, const char *key, int32_t image, double value);
/* Likewise, under `key` followed by the number `n`. */
void pxf_build_report_nth(pxf_builder *b, const char *key, int n, int32_t image, double value);

/*
 * Geometry. An operation sets it for each image below pxf_build_distinct. These calls pass over an
 * image that the operation does not apply to.
 */

static inline int32_t pxf_build_distinct(const pxf_builder *b)
{
    return b->pass->geometry_varies ? b->plan.count : 1;
}

static inline pxf_side *pxf_build_side(const pxf_builder *b)
{
    return b->pass->step.kind == PXF_STEP_NONE ? &b->pass->before : &b->pass->after;
}

static inline pxf_axis *pxf_build_frame(const pxf_builder *b, int32_t image)
{
    pxf_geometry *geometry = &b->pass->geometry[b->pass->geometry_varies ? image : 0];
    return b->pass->step.kind == PXF_STEP_NONE ? geometry->before : geometry->after;
}

static inline int32_t pxf_build_size(const pxf_builder *b, int32_t image, int axis)
{
    return pxf_build_frame(b, image)[axis].size;
}

/* Gives each image a geometry of its own from here on. */
pxf_status pxf_build_vary(pxf_builder *b);
/* Crops; or, after pxf_build_padding, pads. */
void pxf_build_window(pxf_builder *b, int32_t image, int axis, int32_t offset, int32_t size);
void pxf_build_flip(pxf_builder *b, int32_t image, int axis);
pxf_status pxf_build_padding(pxf_builder *b, pxf_border border, pxf_operand fill);
pxf_status pxf_build_made(pxf_builder *b, int32_t image, const int32_t size[2]);
/* Records that the new (x, y) is the old (m[0] x + m[1] y + m[2], m[3] x + m[4] y + m[5]). */
void pxf_build_moved(pxf_builder *b, int32_t image, const double m[6]);
void pxf_build_scaled(pxf_builder *b, int32_t image, int axis, double scale, double offset);
/* Records a move that is not affine. The `count` numbers are copied. */
pxf_status pxf_build_bent(pxf_builder *b, int32_t image, const char *op,
                          pxf_bend_function *to_source, const double *numbers, size_t count);

/* Stages. */

typedef enum pxf_reach {
    PXF_ALL_CHANNELS,
    PXF_ALL_BUT_ALPHA
} pxf_reach;

/* Ends the pass if it may not have room for one more operation's stages. */
pxf_status pxf_build_room_for_stages(pxf_builder *b);
/* Fills in the form's `lanes`, and the `rows` of a stage that takes each sample on its own. */
pxf_status pxf_build_stage(pxf_builder *b, pxf_stage stage, pxf_reach reach);
/* An operand of `length` floats, for each image or for all, that `*values` is there to fill. */
pxf_status pxf_build_operand(pxf_builder *b, int32_t length, bool each, pxf_operand *operand,
                             float **values);
pxf_status pxf_build_constant(pxf_builder *b, double value, pxf_operand *operand);
pxf_status pxf_build_scale(pxf_builder *b, double factor, pxf_reach reach);
/* After arithmetic: clamps to an integer type's range and, in strict mode, rounds. */
pxf_status pxf_build_settle(pxf_builder *b);
/* Likewise, for arithmetic that cannot leave the range. */
pxf_status pxf_build_settle_in_range(pxf_builder *b);
pxf_status pxf_build_round(pxf_builder *b);
/* Changes the type; `scaled` takes white to white. */
pxf_status pxf_build_convert(pxf_builder *b, pxf_dtype dtype, bool scaled);
/* Scales, clamps and rounds to whole numbers below PXF_LEVELS. The builder's type stays. */
pxf_status pxf_build_levels(pxf_builder *b, pxf_reach reach);
/*
 * A surface that is read at the coordinates under the frame, and shows `pixels` at its positions.
 */
pxf_status pxf_build_second(pxf_builder *b, const pxf_pixels *pixels, pxf_surface *second);
/* Before the stage's other parts: ends the pass if it cannot tell a stage where its pixels are. */
pxf_status pxf_build_room_for_places(pxf_builder *b);
/*
 * Gives a stage sites whose windows are the whole image: one for each image if `each`, with keys.
 */
pxf_status pxf_build_sites(pxf_builder *b, bool each, pxf_stage *stage);
/*
 * Narrows a site's window to the positions from `begin` up to `end`, as far as the image has them.
 */
void pxf_site_limit(pxf_site *site, int axis, int32_t begin, int32_t end);

#endif
