/* Passes that write 4:2:0. From bytes to bytes the CPU works in fixed point. */
#include "kernel_cases/cases.h"

static const kernel_case subsampling[] = {
    {"rgb_to_yuv", RGB, YUV(U8, NV12), LEVEL, .width = 1101, .height = 35},
    {"crop " BOXES FLIPS "rgb_to_yuv siting=center range=full", RGBA(U8), YUV(U8, I420), LEVEL},
    {"pad left=3 top=1 right=2 fill=0.5 rgb_to_yuv siting=top_left bits=10", CHW(F16, 3),
     YUV(U16, NV12), EXACT, .width = 800},
    {"yuv_to_rgb rgb_to_yuv chroma=nearest matrix=bt709", YUV(U8, NV12), YUV(U16, I420), EXACT},
};
