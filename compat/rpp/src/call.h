/*
 * One call of an RPP operation: BEGIN checks its tensors, each STEP adds a native operation, and
 * END runs them. The first failure sticks. It leaves the call with no images, so that the rest does
 * nothing and a translation needs no checks in between.
 */
#ifndef PXF_RPP_CALL_H
#define PXF_RPP_CALL_H

#include "handle.h"

#include <math.h>

/* What an operation takes, and how its samples are to be treated. */
enum {
    PLAIN = 0,
    SHIFTS_I8 = 1,     /* it depends on where black is, so I8 is taken to U8 and back */
    CLAMPS_FLOATS = 2, /* to 0..1 */
    ON_LEVELS = SHIFTS_I8 | CLAMPS_FLOATS,
    NEEDS_COLOR = 4,
    NEEDS_U8 = 8,
    MAY_WIDEN = 16, /* from U8 to F16 or F32 */
    MAKES_GRAY = 32,
    WHOLE_IMAGES = 64, /* it has no ROIs */
    NO_TARGET = 128
};

typedef struct rpp_request {
    const char *name;
    unsigned traits;
    void *src;
    const RpptDesc *src_desc;
    void *dst;
    const RpptDesc *dst_desc;
    const RpptROI *rois;
    RpptRoiType roi_type;
    rppHandle_t handle;
    RppBackend backend;
} rpp_request;

enum {
    MOST_STEPS = 10
};

typedef struct rpp_call {
    rpp_request request;
    RppStatus status;
    pxf_context *ctx;
    pxf_run_options options;
    struct rpp_block *blocks;

    int32_t count, channels;
    double black, white;
    bool is_shifted;          /* I8 tensors, which the steps see as U8 */
    pxf_batch source, target; /* the whole tensors */
    pxf_box *regions;         /* of the source */
    pxf_box *results;         /* of the target: at its origin, and at first of the regions' sizes */

    size_t step_count;
    pxf_op steps[MOST_STEPS];
} rpp_call;

/* The arguments that operations share, and the macros that refer to them and to the call, `c`. */

#define SOURCE RppPtr_t srcPtr, RpptDescPtr srcDescPtr
#define IMAGES SOURCE, RppPtr_t dstPtr, RpptDescPtr dstDescPtr
#define IMAGE_PAIRS                                                              \
    RppPtr_t srcPtr1, RppPtr_t srcPtr2, RpptDescPtr srcDescPtr, RppPtr_t dstPtr, \
        RpptDescPtr dstDescPtr
#define ROIS RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType
#define HANDLE rppHandle_t rppHandle, RppBackend executionBackend

#define REQUEST(traits, src, dst, dst_desc, rois, roi_type)                                      \
    (&(rpp_request){__func__, traits, src, srcDescPtr, dst, dst_desc, rois, roi_type, rppHandle, \
                    executionBackend})
#define BEGIN_WITH(request) \
    rpp_call c[1];          \
    pxf_rpp_begin(c, request)
#define BEGIN_AT(traits, src, rois) \
    BEGIN_WITH(REQUEST(traits, src, dstPtr, dstDescPtr, rois, roiType))
#define BEGIN(traits) BEGIN_AT(traits, srcPtr, roiTensorPtrSrc)
#define BEGIN_WHOLE(traits) \
    BEGIN_WITH(REQUEST((traits) | WHOLE_IMAGES, srcPtr, dstPtr, dstDescPtr, NULL, XYWH))
/* Also gives `other`, the same regions of a second tensor, as an argument for a step. */
#define BEGIN_PAIR(traits, first, second)                          \
    BEGIN_AT(traits, first, roiTensorPtrSrc);                      \
    pxf_batch other_images = pxf_rpp_other(c, second, c->regions); \
    pxf_arg other = {"other", pxf_images(&other_images)}

/* STEP("brightness", {"alpha", value}, ...) */
#define STEP(name, ...)                             \
    pxf_rpp_step(c, name, (pxf_arg[]){__VA_ARGS__}, \
                 sizeof((pxf_arg[]){__VA_ARGS__}) / sizeof(pxf_arg))
#define END pxf_rpp_end(c)
#define REQUIRE(condition, status, ...) \
    ((condition) ? (void)0 : pxf_rpp_fail(c, status, __VA_ARGS__))
#define FOR_IMAGES(i) for (int32_t i = 0; (i) < c->count; (i)++)

/* Calls. */

/* Only the handle and the backend, for an operation whose pixels have no descriptors. */
void pxf_rpp_open(rpp_call *c, const rpp_request *request);
void pxf_rpp_begin(rpp_call *c, const rpp_request *request);
void pxf_rpp_fail(rpp_call *c, RppStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void pxf_rpp_check(rpp_call *c, pxf_status status);
void pxf_rpp_step(rpp_call *c, const char *name, const pxf_arg *args, size_t count);
void pxf_rpp_clamp_floats(rpp_call *c);
/* Runs the steps so far, and forgets them. */
void pxf_rpp_run(rpp_call *c, pxf_batch src, pxf_batch dst);
/* Likewise from the regions to the results, with the ending that the traits ask for. */
void pxf_rpp_run_images(rpp_call *c);
RppStatus pxf_rpp_close(rpp_call *c);
/* The last two together. */
RppStatus pxf_rpp_end(rpp_call *c);

/* Tensors. */

void pxf_rpp_read_tensors(rpp_call *c);
pxf_batch pxf_rpp_tensor(rpp_call *c, void *data, const RpptDesc *desc, const char *name,
                         RppStatus bad_dims);
/* `count` ROIs, each cut to the source. */
pxf_box *pxf_rpp_boxes(rpp_call *c, const RpptROI *rois, int32_t count, const char *name);
/* The x and y of each region's middle pixel, which RPP finds by whole division. */
double *pxf_rpp_centers(rpp_call *c);
pxf_image pxf_rpp_view(const pxf_batch *tensor, int32_t image, pxf_box box);
/* A box of each image. They must be inside the tensor, and not empty. */
pxf_batch pxf_rpp_regions(rpp_call *c, const pxf_batch *tensor, const pxf_box *boxes);
/* The same of a second source. It comes before any step. */
pxf_batch pxf_rpp_other(rpp_call *c, void *data, const pxf_box *boxes);
/* Room for images like the results of `like`, in the first slot of scratch. */
pxf_batch pxf_rpp_scratch_images(rpp_call *c, const pxf_batch *like);

/* Rectangles to copy from one place to another, in one run. Empty ones are left out. */
typedef struct rpp_tiles {
    pxf_batch from, to;
    pxf_image *sources, *targets;
} rpp_tiles;

rpp_tiles pxf_rpp_tiles(rpp_call *c, int32_t most_per_image);
void pxf_rpp_add_tile(rpp_tiles *tiles, pxf_image from, pxf_image to);

/* Arrays. The caller's may be in any memory, and no parameter is ever written. */

/* Zeros that last until the call is closed. */
void *pxf_rpp_take(rpp_call *c, size_t count, size_t size);
/* On the call's device. A call may use each slot once. */
void *pxf_rpp_scratch(rpp_call *c, int slot, size_t size);
/* A copy as doubles, for the translation to change. */
double *pxf_rpp_read(rpp_call *c, const void *array, RpptDataType type, size_t count,
                     const char *name);
/* `length` numbers for each image, each changed to `gain * number + offset`. */
pxf_value pxf_rpp_each(rpp_call *c, double *numbers, int32_t length, double gain, double offset);
pxf_arg pxf_rpp_side(rpp_call *c, const pxf_box *boxes, bool is_width);

/* The caller's array where the steps can reach it: in place, or else a copy in scratch. */
typedef struct rpp_loan {
    void *callers;
    char *data;
    size_t size;
} rpp_loan;

rpp_loan pxf_rpp_lend(rpp_call *c, int slot, void *array, size_t size, const char *name);
/* For one that the steps have written. */
void pxf_rpp_give_back(rpp_call *c, const rpp_loan *loan);

/* clang-format off */
#define TYPE_OF(array) _Generic(*(array), Rpp32f: F32, Rpp32u: U32, Rpp32s: I32, Rpp8u: U8, \
    RpptRGB: U8, RpptImagePatch: U32, RpptChannelOffsets: I32)
/* clang-format on */
#define NUMBERS(length) ((double *)pxf_rpp_take(c, (size_t)c->count * (length), sizeof(double)))
#define READ(array, length) \
    pxf_rpp_read(c, array, TYPE_OF(array), (size_t)(length)*c->count, #array)
#define EACH(numbers, length) pxf_rpp_each(c, numbers, length, 1, 0)

/* The caller's arrays as values for a step. */
#define LISTS(array, length) EACH(READ(array, length), length)
#define GIVEN(array) LISTS(array, 1)
#define SCALED(array, gain, offset) pxf_rpp_each(c, READ(array, 1), 1, gain, offset)
/* Two arguments, from a box for each image. */
#define SIZES(boxes) pxf_rpp_side(c, boxes, true), pxf_rpp_side(c, boxes, false)
/* RPP gives levels from 0 to 255, whatever the type. */
#define LEVEL (c->white == 1 ? 1 / 255.0 : 1)
#define LEVELS(array) SCALED(array, LEVEL, 0)

#endif
