/* Passes with no step. */
#include "kernel_cases/cases.h"

static const kernel_case without_step[] = {
    {"brightness alpha=1.75 beta=each:50/-20/0.5", RGB, RGB, EXACT, .width = 1100, .height = 9},
    {"brightness alpha=each:1,2,0.5/0.1,1,3/2,2,2 beta=each:1/2/3", RGB, RGB, EXACT,
     .device_values = true},
    {"crop " BOXES FLIPS "normalize mean=0.4,0.5,0.6 std=0.25", RGB, CHW(F32, 3), EXACT},
    {"crop box=16,1,256,9 outside=clip " FLIPS "add other=x hue angle=180", CHW(U8, 3), RGB, LEVEL},
    {"convert_color from=bgr to=rgba", CHW(F16, 3), HWC(U16, 4), EXACT},
    {"convert_color to=gray pad left=3 top=2 right=300 fill=9 brightness beta=3", HWC(I16, 3),
     HWC(I8, 1), EXACT},
    {"pad left=70 top=50 right=3 border=reflect_101 " FLIPS, HWC(U8, 2), CHW(BF16, 2), EXACT},
    {"blend other=x alpha=each:0.2/0.5/1 " FLIPS, RGB, RGB, EXACT},
    {"blend other=x pad left=9 bottom=2 fill=0.5 blend other=x", SKEWED(F32, 3), SKEWED(F16, 3),
     EXACT},
    {"normalize mean=0,0.1,0.2,0.3,0.4,0.5", HWC(U16, 6), CHW(F32, 6), EXACT},
    {"brightness alpha=1,2,3,4,5", CHW(U8, 5), CHW(U8, 5), EXACT},
    {"brightness alpha=0.5", GAPPED(U8, 3), GAPPED(I16, 3), EXACT},
    {"yuv_to_rgb matrix=bt709", YUV(U8, NV12), RGB, EXACT},
    {"yuv_to_rgb siting=center crop " BOXES FLIPS, YUV(U8, I420), CHW(F16, 3), EXACT},
    {"yuv_to_rgb chroma=nearest range=full", YUV(U16, NV12), HWC(F32, 3), EXACT},
    {"crop " BOXES "subtract other=x scale=1.5 " FLIPS
     "bitwise_xor value=1,2,3 compare other=x test=less",
     RGB, RGB, EXACT},
    {"gamma gamma=each:0.5/1/2 hue angle=uniform:-90,90 probability=each:1/0/1 magnitude other=x",
     RGB, CHW(F32, 3), FLOAT},
    {"lookup table=9,1,2,3,4,5,200,7,8,255 width=5 posterize bits=7 solarize", HWC(U8, 2),
     HWC(U8, 2), EXACT},
    {"lookup table=9,1,2,3,4,5,200,7,8,255,0,3 width=4 probability=each:1/0/1", RGB, RGB, EXACT,
     .width = 1100, .height = 9},
    {"crop " BOXES "lookup table=9,1,200,3,4,5 width=2", CHW(U8, 3), CHW(U8, 3), EXACT},
    {"lookup table=9,200,5,0,77,255 levels=3,90,250,0,1,128 width=3 outside=keep convert "
     "round=zero "
     "permute_channels order=1,-1,0 fill=7",
     HWC(U8, 2), RGB, EXACT},
    {"flip patch other=x x=7 y=2 erase boxes=3,2,20,9", RGB, RGB, EXACT},
    {"flip patch other=x x=each:17/-3/0 y=1 pad left=5 border=reflect", RGB, RGB, EXACT},
    {"random_flip median_blur probability=each:0/1/0 saturation factor=0.3 method=torchvision", RGB,
     RGB, EXACT},
    {"random_resized_crop width=40 height=9 filter=nearest ricap mixup", RGB, CHW(F32, 3), EXACT},
    {"yuv_to_rgb", YUV(U8, YUYV), RGB, EXACT},
    {"yuv_to_rgb siting=center crop " BOXES FLIPS, YUV(U16, UYVY), CHW(F16, 3), EXACT},
};
