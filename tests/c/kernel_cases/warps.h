/* Warps. */
#include "kernel_cases/cases.h"

#define TURNS "matrix=each:0.866,-0.5,20,0.5,0.866,-9/1.7,0.1,-3,0,0.6,2/-1,0,90,0,1,0.25 "

static const kernel_case warps[] = {
    {"warp_affine " TURNS "fill=1,2,3", RGB, RGB, LEVEL},
    {"warp_affine " TURNS "width=140 height=20 border=reflect " FLIPS, HWC(F32, 1), HWC(F32, 1),
     FLOAT, .device_values = true},
    {"flip warp_affine " TURNS "filter=cubic inverse=true border=wrap pad top=3", RGBA(U8),
     CHW(U8, 4), LEVEL},
    {"yuv_to_rgb warp_affine " TURNS "filter=nearest border=replicate", YUV(U8, NV12),
     GAPPED(U8, 3), EXACT},
};
