/* Effects. Those that use none of the quick functions give the very same bits. */
#include "kernel_cases/cases.h"

static const kernel_case effects[] = {
    {"crop " BOXES FLIPS "erase boxes=3,2,20,9,-4,6,15,500 fill=1,2,3,4,5,6 coarse_dropout "
     "salt_and_pepper gridmask angle=each:0/25/-70 ratio=0.3 " FLIPS,
     RGB, RGB, EXACT},
    {"shot_noise photons=each:3/40/100000", GRAY, HWC(F32, 1), EXACT},
    {"gaussian_noise mean=0.1 random_erase noise=0.2 probability=each:1/0/1", CHW(U16, 6),
     CHW(F32, 6), FLOAT},
    {"gaussian_noise kind=signal vignette radial_blend other=x pad left=5 top=1 fog", RGBA(U8),
     RGBA(F32), FLOAT},
    {"snow_cover lift_shadows=each:0/1/0 resize width=90 height=40 filter=nearest rain spatter",
     RGB, CHW(U8, 3), LEVEL},
};
