/* The words for the public enumerations. Each list ends with null. */
#ifndef PXF_CORE_NAMES_H
#define PXF_CORE_NAMES_H

#include <pixfuse/catalog.h>

extern const char *const pxf_dtype_names[];
extern const char *const pxf_layout_names[];
extern const char *const pxf_color_names[];
extern const char *const pxf_filter_names[];
extern const char *const pxf_cubic_names[];
extern const char *const pxf_border_names[];
extern const char *const pxf_match_names[];

/* 0 for PXF_COLOR_ANY. */
int32_t pxf_color_channels(pxf_color color);

static inline bool pxf_color_has_alpha(pxf_color color)
{
    return color == PXF_COLOR_GRAY_ALPHA || color == PXF_COLOR_RGBA || color == PXF_COLOR_BGRA;
}

#endif
