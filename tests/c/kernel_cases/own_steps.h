/* Demosaicing, the bilateral filter, JPEG and Canny. */
#include "kernel_cases/cases.h"

static const kernel_case own_steps[] = {
    {"demosaic pattern=gbrg crop " BOXES FLIPS, GRAY, RGB, EXACT},
    {"demosaic pattern=bggr method=directed", GRAY, RGB, EXACT},
    {FLIPS "demosaic pattern=grbg pad left=3 top=1", HWC(U16, 1), CHW(F32, 3), FLOAT},
    {"bilateral_blur size=each:5/9/3 sigma_space=2 sigma_level=90 " FLIPS, RGB, RGB, LEVEL,
     .width = 150, .height = 40},
    {"bilateral_blur size=each:1/1/41 sigma_space=9 sigma_level=0.2 window=square per_channel=true "
     "border=constant",
     HWC(F32, 4), CHW(F32, 4), FLOAT, .width = 70, .height = 9},
    {"jpeg_distortion quality=each:20/90/50 crop " BOXES FLIPS, RGB, RGB, EXACT},
    {FLIPS "jpeg_distortion chroma=nearest", RGBA(U16), RGBA(U16), EXACT},
    {"canny low=each:200/0/90 high=each:800/500/90", GRAY, GRAY, EXACT},
    {"canny low=300 high=300", GRAY, GRAY, EXACT},
    {"canny low=300 high=500 norm=l2 match=npp", RGB, GRAY, EXACT},
    {"canny low=3000 high=6500 size=5 norm=l2 crop " BOXES FLIPS, RGB, HWC(F16, 1), EXACT},
};
