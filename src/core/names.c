#include "core/names.h"

const char *const pxf_dtype_names[] = {"u8", "i8", "u16", "i16", "f16", "bf16", "f32", NULL};
const char *const pxf_layout_names[] = {"hwc", "chw", "nv12", "i420", "yuyv", "uyvy", NULL};
const char *const pxf_color_names[] = {"any", "gray", "gray_alpha", "rgb",
                                       "bgr", "rgba", "bgra",       NULL};
const char *const pxf_filter_names[] = {"nearest", "linear",   "cubic", "lanczos",
                                        "area",    "gaussian", NULL};
const char *const pxf_cubic_names[] = {"catmull_rom", "lagrange", "b_spline", "b05c03", NULL};
const char *const pxf_border_names[] = {"constant",    "replicate", "reflect",
                                        "reflect_101", "wrap",      NULL};
const char *const pxf_match_names[] = {"none",     "pillow", "opencv", "torch",
                                       "pillow13", "npp",    NULL};

const char *pxf_dtype_name(pxf_dtype dtype)
{
    static const char *const of_results[] = {"i32", "i64", "f64"};
    if ((unsigned)dtype > PXF_F64)
        return NULL;
    return dtype <= PXF_F32 ? pxf_dtype_names[dtype] : of_results[dtype - PXF_I32];
}

const char *pxf_layout_name(pxf_layout layout)
{
    return (unsigned)layout <= PXF_UYVY ? pxf_layout_names[layout] : NULL;
}

const char *pxf_color_name(pxf_color color)
{
    return (unsigned)color <= PXF_COLOR_BGRA ? pxf_color_names[color] : NULL;
}

int32_t pxf_color_channels(pxf_color color)
{
    static const int32_t channels[] = {0, 1, 2, 3, 3, 4, 4};
    return channels[color];
}
