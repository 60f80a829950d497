/* The named choices. This file includes nothing, because the GPU's kernels read it too. */
#ifndef PIXFUSE_ENUMS_H
#define PIXFUSE_ENUMS_H

/* Black is 0 in every type. White is an integer type's largest value, and 1 in a float type. */
typedef enum pxf_dtype {
    PXF_U8,
    PXF_I8,
    PXF_U16,
    PXF_I16,
    PXF_F16,
    PXF_BF16,
    PXF_F32,
    /* No image has these: they are for the results of measurements, such as `sum`. */
    PXF_I32,
    PXF_I64,
    PXF_F64
} pxf_dtype;

typedef enum pxf_layout {
    PXF_HWC,  /* packed: a pixel's channels side by side */
    PXF_CHW,  /* planar: a plane for each channel */
    PXF_NV12, /* Y, then U and V interleaved at half the size, rounded up; in u16, P010 */
    PXF_I420, /* Y, then U, then V at half the size, rounded up */
    PXF_YUYV, /* Y U Y V for each two pixels, and for an odd last one; sources only */
    PXF_UYVY  /* U Y V Y likewise */
} pxf_layout;

/* What the channels mean. Only a batch that declares an alpha channel has it treated as one. */
typedef enum pxf_color {
    PXF_COLOR_ANY,
    PXF_COLOR_GRAY,
    PXF_COLOR_GRAY_ALPHA,
    PXF_COLOR_RGB,
    PXF_COLOR_BGR,
    PXF_COLOR_RGBA,
    PXF_COLOR_BGRA
} pxf_color;

typedef enum pxf_element {
    PXF_ELEMENT_F32,
    PXF_ELEMENT_F64,
    PXF_ELEMENT_I32,
    PXF_ELEMENT_I64,
    PXF_ELEMENT_U8
} pxf_element;

typedef enum pxf_filter {
    PXF_FILTER_NEAREST,
    PXF_FILTER_LINEAR,
    PXF_FILTER_CUBIC,
    PXF_FILTER_LANCZOS,
    PXF_FILTER_AREA,
    PXF_FILTER_GAUSSIAN
} pxf_filter;

typedef enum pxf_border {
    PXF_BORDER_CONSTANT,    /* ff|abcd|ff, where f is the `fill` argument */
    PXF_BORDER_REPLICATE,   /* aa|abcd|dd */
    PXF_BORDER_REFLECT,     /* ba|abcd|dc */
    PXF_BORDER_REFLECT_101, /* cb|abcd|cb */
    PXF_BORDER_WRAP         /* cd|abcd|ab */
} pxf_border;

typedef enum pxf_yuv_matrix {
    PXF_YUV_BT601,
    PXF_YUV_BT709,
    PXF_YUV_BT2020,
    PXF_YUV_SMPTE240M,
    PXF_YUV_FCC
} pxf_yuv_matrix;

typedef enum pxf_yuv_range {
    PXF_YUV_LIMITED,
    PXF_YUV_FULL
} pxf_yuv_range;

#endif
