/* Conversions to, from and between the layouts of video. */
#ifndef PXF_NPP_VIDEO_H
#define PXF_NPP_VIDEO_H

#include "call.h"

typedef enum npp_layout {
    NPP_LAYOUT_NV12 = PXF_NV12,
    NPP_LAYOUT_420 = PXF_I420,
    NPP_LAYOUT_YUYV = PXF_YUYV,
    NPP_LAYOUT_UYVY = PXF_UYVY
} npp_layout;

typedef struct npp_video {
    const void *planes; /* an array of pointers */
    const int *steps;
    npp_layout layout;
} npp_video;

#define NPP_VIDEO(layout, planes, steps) (&(npp_video){planes, steps, NPP_LAYOUT_##layout})
#define NPP_PLANES(...) ((const void *[]){__VA_ARGS__})
#define NPP_STEPS(...) ((int[]){__VA_ARGS__})

/* The sets of coefficients that NPP's names stand for. */
typedef enum npp_standard {
    NPP_YUV,
    NPP_YCBCR,
    NPP_709CSC,
    NPP_709HDTV,
    NPP_JPEG,
    NPP_TWIST
} npp_standard;

typedef struct npp_coding {
    npp_standard standard;
    pxf_color order;
    const float *twist;
    int alpha; /* for a fourth channel */
} npp_coding;

#define NPP_CODING(standard, order, twist, alpha) \
    (&(npp_coding){NPP_##standard, PXF_COLOR_##order, (const float *)(twist), alpha})

NppStatus npp_from_video(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                         const npp_coding *coding);
NppStatus npp_to_video(const npp_call *call, npp_image src, const npp_video *dst, NppiSize size,
                       const npp_coding *coding);
NppStatus npp_repack_video(const npp_call *call, const npp_video *src, const npp_video *dst,
                           NppiSize size);

#endif
