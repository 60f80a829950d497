/* Filters. */
#include "kernel_cases/cases.h"

#define KERNEL5 "kernel=1,2,3,4,5,-6,7,8,9,10,11,12,127,14,15,16,17,-128,19,20,21,22,23,24,25 "

static const kernel_case filters[] = {
    {"convolve kernel=1,2,1,2,4,2,1,2,1 divisor=16", GRAY, GRAY, EXACT, .width = 600,
     .height = 140},
    {"convolve " KERNEL5 "divisor=200 anchor_x=0 anchor_y=4 border=constant fill=1,2,3", RGB, RGB,
     EXACT},
    {"convolve kernel=0.5,-0.25,0.1,0.2,0.3,0.15 width=2 border=reflect " FLIPS, HWC(F32, 3),
     CHW(F32, 3), FLOAT},
    {FLIPS "box_blur size=9 border=replicate", GRAY, GRAY, EXACT},
    {"box_blur width=9 height=5", RGB, RGB, EXACT},
    {"box_blur width=20 height=31 border=wrap", HWC(U8, 2), HWC(U8, 2), EXACT},
    {"gaussian_blur sigma=1.1 size=5", RGB, RGB, LEVEL},
    {"crop " BOXES "gaussian_blur size=3 neighbors=true blend other=x pad left=2 top=40",
     CHW(U16, 3), HWC(U16, 3), FLOAT},
    {"blend other=x pad left=3 top=1 border=reflect gaussian_blur size=7", GRAY, GAPPED(U8, 1),
     LEVEL},
    {"median_blur", GRAY, GRAY, EXACT},
    {"median_blur border=constant", RGB, RGB, EXACT},
    {"median_blur border=reflect", HWC(F32, 2), HWC(F32, 2), EXACT},
    {"median_blur size=5", HWC(U8, 2), HWC(U8, 2), EXACT, .width = 140, .height = 20},
    {"brightness beta=-0.5 median_blur size=11", HWC(F16, 1), HWC(F16, 1), EXACT, .width = 20,
     .height = 20},
    {"convolve " KERNEL5 "width=1 divisor=200", HWC(I16, 4), HWC(I16, 4), 1.001 / 32767},
    {"sharpness factor=each:0.1/1/1.9 " FLIPS, RGB, RGB, LEVEL},
    {"sobel size=5 scale=0.25 result_dtype=i16", GRAY, HWC(I16, 1), 1.001 / 32767},
    {"open width=5 height=2 border=reflect", RGB, CHW(U8, 3), EXACT},
    {"close width=3 height=40", HWC(U16, 2), HWC(U16, 2), EXACT, .height = 90},
    {"dilate kernel=0,1,1,1,0,0 width=3 erode width=300 height=1 anchor_x=9", GRAY, GRAY, EXACT,
     .width = 40, .height = 20},
    {"gaussian_blur size=3 resize width=40 height=30 equalize box_blur", CHW(F32, 1), CHW(F32, 1),
     2 * LEVEL},
    {"convolve kernel=each:1,2,3,4,5,6/0,0,1,0,0,0/-1,2,0,0,3,1 width=3 divisor=16 dilate "
     "kernel=each:0,1,1,0/1,0,0,0/2,1,1,1",
     RGB, RGB, EXACT, .device_values = true},
    {"median_blur width=4 height=3", GRAY, GRAY, EXACT, .width = 40, .height = 20},
};
