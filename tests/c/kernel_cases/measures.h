/* Passes that measure. */
#include "kernel_cases/cases.h"

static const kernel_case measures[] = {
    {"brightness alpha=0.4 equalize", RGBA(U8), RGBA(U8), EXACT},
    {"equalize method=opencv", CHW(F32, 2), CHW(U16, 2), EXACT},
    {"autocontrast", RGB, RGB, EXACT, false, 4300, 9},
    {FLIPS "contrast factor=each:0.5/1.7/0", RGB, RGB, EXACT, true},
    {"pad left=3 top=2 fill=0.5 standardize per_channel=false", HWC(F16, 6), CHW(F32, 6), FLOAT},
    {"crop " BOXES "std", RGB, HWC(F32, 3), EXACT, true},
    {"histogram bins=50 low=7 high=200", RGB, CHW(U16, 3), EXACT},
    {"histogram bins=700 per_channel=false", HWC(I16, 3), HWC(U16, 1), EXACT},
    {"yuv_to_rgb equalize luma=true probability=each:1/0/1", YUV(U8, NV12), RGB, LEVEL},
    {"min", SKEWED(F32, 5), HWC(F32, 5), EXACT},
};
