/* Conversions to, from and between the layouts of video. */
#ifndef PXF_NPP_VIDEO_H
#define PXF_NPP_VIDEO_H

#include "call.h"

typedef enum npp_layout {
    NPP_LAYOUT_NV12 = PXF_NV12,
    NPP_LAYOUT_420 = PXF_I420,
    NPP_LAYOUT_YUYV = PXF_YUYV,
    NPP_LAYOUT_UYVY = PXF_UYVY,
    NPP_LAYOUT_422 /* in three planes */
} npp_layout;

typedef struct npp_video {
    const void *planes; /* an array of pointers */
    const int *steps;
    npp_layout layout;
} npp_video;

#define NPP_VIDEO(layout, planes, steps) (&(npp_video){planes, steps, NPP_LAYOUT_##layout})
#define NPP_PLANES(...) ((const void *[]){__VA_ARGS__})
#define NPP_STEPS(...) ((int[]){__VA_ARGS__})

/* The coefficients that NPP's names stand for. */
typedef enum npp_standard {
    NPP_YUV,
    NPP_YCbCr,
    NPP_709CSC,
    NPP_709HDTV,
    NPP_709HDTV_ANALOG, /* what that name means for NV12 */
    NPP_JPEG
} npp_standard;

/* `order` is RGB or BGR. `alpha` fills any fourth sample, even of AC4, as NPP does. */
NppStatus npp_from_video(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                         npp_standard standard, pxf_color order, int alpha);
/* The offsets of `twist` are added to Y, U and V before its factors apply. */
NppStatus npp_twist_video(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                          const float *twist);
NppStatus npp_to_video(const npp_call *call, npp_image src, const npp_video *dst, NppiSize size,
                       npp_standard standard, pxf_color order);

/* The chroma of an odd last row or column is left out; its luma too, unless `all_luma`. */
NppStatus npp_repack_video(const npp_call *call, const npp_video *src, const npp_video *dst,
                           NppiSize size, bool all_luma);

#endif
