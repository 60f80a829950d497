/* What the operations over a pixel's neighbourhood share. */
#ifndef PXF_OPS_FILTER_H
#define PXF_OPS_FILTER_H

#include "ops/op.h"

enum {
    PXF_MAX_KERNEL = 4095
};

#define PXF_KERNEL_SIDE(name, flags, doc) PXF_INT(name, flags, 1, PXF_MAX_KERNEL, PXF_UNSET, doc)
#define PXF_KERNEL_ANCHOR(name, doc) PXF_INT(name, 0, 0, PXF_MAX_KERNEL - 1, PXF_UNSET, doc)

/* A filter's parameters end with these three. */
#define PXF_EDGE_PARAMS(border)                                                                   \
    PXF_BORDER(border), PXF_FILL,                                                                 \
        PXF_BOOL("neighbors", 0, false,                                                           \
                 "Read the real pixels around the region of the crop just before. `border` then " \
                 "holds at the whole image's edges.")

/* Adds the step, with the border that those arguments give. */
pxf_status pxf_filter_step(pxf_builder *b, pxf_step_kind kind, const pxf_stencil *stencil,
                           const pxf_argument *edge_args);
/* The same for a weighted sum that is not separable, and then settles. It sets `whole`. */
pxf_status pxf_filter_grid(pxf_builder *b, pxf_stencil *stencil, const pxf_argument *edge_args);

#define PXF_RESULT_DTYPE                                                                           \
    PXF_CHOICE("result_dtype", 0, pxf_dtype_names, PXF_UNSET,                                      \
               "The type that holds the result, which stays in the input's units; by default the " \
               "input's. `i16` or `f32` keeps the negative results of u8 pixels.")
/* Ends a filter that has that parameter. */
pxf_status pxf_settle_as(pxf_builder *b, const pxf_argument *result_dtype);

/* From the arguments kernel, width and height. */
pxf_status pxf_kernel_size(const pxf_argument *args, int32_t size[2]);
/* From the arguments anchor_x and anchor_y, or the middle. */
pxf_status pxf_kernel_anchor(const pxf_argument *args, const int32_t size[2], int32_t anchor[2]);

/* Turns a stencil that is not separable half round about its anchor. */
pxf_status pxf_mirror_kernel(pxf_builder *b, pxf_stencil *stencil);
pxf_status pxf_check_is_odd(const pxf_argument *size);

#endif
