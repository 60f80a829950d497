/* Warps. */
#include "kernel_cases/cases.h"

#define TURNS "matrix=each:0.866,-0.5,20,0.5,0.866,-9/1.7,0.1,-3,0,0.6,2/-1,0,90,0,1,0.25 "
#define TILTS                                                                            \
    "matrix=each:1,0.1,5,-0.1,1,3,1e-3,2e-3,1/1,0,0,0,1,0,0.031,0,-1/0,0,0,0,0,1,0,1,0 " \
    "inverse=true "

static const kernel_case warps[] = {
    {"warp_affine " TURNS "fill=1,2,3", RGB, RGB, LEVEL},
    {"warp_affine " TURNS "width=140 height=20 border=reflect " FLIPS, HWC(F32, 1), HWC(F32, 1),
     FLOAT, .device_values = true},
    {"flip warp_affine " TURNS "filter=cubic inverse=true border=wrap pad top=3", RGBA(U8),
     CHW(U8, 4), LEVEL},
    {"yuv_to_rgb warp_affine " TURNS "filter=nearest border=replicate", YUV(U8, NV12),
     GAPPED(U8, 3), EXACT},
    {"rotate angle=each:30/100/-3 expand=true fill=9", GRAY, GRAY, LEVEL, .width = 421,
     .height = 300},
    {"rotate90 turns=each:1/2/3 probability=each:1/1/0", RGB, RGB, EXACT},
    {"warp_perspective " TILTS "filter=cubic border=reflect_101", HWC(F32, 3), HWC(F32, 3), FLOAT,
     .device_values = true},
    {"pad left=5 fill=7 lens_correction camera=200,0,150,0,190,30,0,0,1 distortion=0.3,0.1,0.01 "
     "normalize",
     CHW(U8, 3), HWC(F16, 3), LEVEL},
    {"remap map=x coordinates=relative fill=0.5", SKEWED(F16, 2), SKEWED(F16, 2), 1e-3},
    {"convert_color to=gray jitter size=each:3/8/200 convert_color to=rgba", RGB, HWC(F32, 4),
     LEVEL},
    {"glitch x=each:4,0,-4/1,2,3/0,90,0 y=-3 border=constant", RGB, RGB, EXACT},
    {"warp_affine " TURNS "border=replicate clip=0,2.5,400,290 clamp=1,3,390,290", RGB, RGB, LEVEL,
     .width = 421, .height = 300},
    {"warp_perspective " TILTS
     "filter=cubic cubic=lagrange border=replicate clip=each:3,1,90,20/0,0,9,9/0,0,1e6,9",
     HWC(F32, 1), GAPPED(F32, 1), FLOAT},
    {"water filter=lanczos", GRAY, GRAY, LEVEL},
};
