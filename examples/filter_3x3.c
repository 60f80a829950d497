/* A 3x3 smoothing filter, with integer weights and a divisor. */
#include "example.h"

enum {
    WIDTH = 100,
    HEIGHT = 60,
    DIVISOR = 16
};

static const int32_t kernel[9] = {1, 2, 1, 2, 4, 2, 1, 2, 1};
static uint8_t image[HEIGHT][WIDTH];
static uint8_t smooth[HEIGHT][WIDTH];

static int clamp(int i, int size)
{
    return i < 0 ? 0 : i < size ? i : size - 1;
}

static bool is_wrong(int x, int y)
{
    int sum = 0;
    for (int k = 0; k < 9; k++)
        sum += kernel[k] * image[clamp(y + k / 3 - 1, HEIGHT)][clamp(x + k % 3 - 1, WIDTH)];
    return abs(smooth[y][x] * DIVISOR - sum) > DIVISOR / 2;
}

int main(void)
{
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        image[i / WIDTH][i % WIDTH] = (uint8_t)(i * i % 251);

    pxf_context *ctx = NULL;
    check(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    void *in = on_device(ctx, image, sizeof image);
    void *out = on_device(ctx, NULL, sizeof smooth);

    pxf_batch src = pxf_tensor(in, 1, WIDTH, HEIGHT, 1, PXF_U8, PXF_HWC);
    pxf_batch dst = pxf_tensor(out, 1, WIDTH, HEIGHT, 1, PXF_U8, PXF_HWC);
    pxf_op filter = pxf_convolve(pxf_list(kernel, 9), 3, 3, DIVISOR);
    pxf_set(&filter, "border", pxf_all(PXF_BORDER_REPLICATE));
    check(pxf_run(ctx, &src, &dst, &filter, 1, NULL));
    check(pxf_copy(ctx, smooth, out, sizeof smooth, NULL));

    int wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        wrong += is_wrong(i % WIDTH, i / WIDTH);
    pxf_free(ctx, in);
    pxf_free(ctx, out);
    return finish(ctx, wrong);
}
