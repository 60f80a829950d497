/* Where a pass finds its pixels and its numbers. */
#ifndef PXF_PLAN_SURFACE_H
#define PXF_PLAN_SURFACE_H

#include "plan/shared/forms.h"

#include <stddef.h>

/*
 * The sample of lane c at (x, y) is at address[c] + y * row_stride[c] + x * pixel_stride. In 4:2:0
 * the chroma lanes have half the size, and twice the pixel stride if interleaved. In 4:2:2 they
 * have half the width and twice the pixel stride, which is two samples. Addresses are integers
 * because they may be a device's, or offsets into scratch. None need be aligned.
 */
typedef struct pxf_view {
    uintptr_t address[PXF_MAX_LANES];
    int64_t row_stride[PXF_MAX_LANES];
    int64_t pixel_stride;
    int64_t channel_stride; /* 0 where the channels are not evenly spaced */
    int32_t width, height;
} pxf_view;

typedef struct pxf_surface {
    pxf_dtype dtype;
    pxf_arrangement arrangement;
    bool is_list;    /* a view for each image; otherwise one, repeated at image_stride */
    bool in_scratch; /* the addresses count from the start of the scratch memory */
    int64_t image_stride;
    pxf_view *views;
} pxf_surface;

/* Numbers that a stage or a step reads. An executor on the host never meets one on the device. */
typedef struct pxf_operand {
    const void *values; /* floats on the host, `element`s on the device; null if unused */
    int32_t length;     /* of one image's value; in a sample stage, 1 or the number of channels */
    int32_t stride;     /* bytes from one image's value to the next; 0 if they share one */
    bool on_device;
    uint8_t element;
    bool measured; /* floats that an earlier pass leaves in scratch; `on_device` on either device */
} pxf_operand;

static inline const float *pxf_operand_values(const pxf_operand *operand, int32_t image)
{
    return (const float *)((const char *)operand->values + (ptrdiff_t)image * operand->stride);
}

/* A sample stage's or a fill's number for one channel. */
static inline float pxf_operand_at(const pxf_operand *operand, int32_t image, int32_t channel)
{
    return operand->values ? pxf_operand_values(operand, image)[operand->length > 1 ? channel : 0]
                           : 0;
}

/* How many views a surface of `count` images has. */
static inline int32_t pxf_view_count(const pxf_surface *surface, int32_t count)
{
    return surface->is_list ? count : 1;
}

#endif
