/* A region of each image in a batch, brightened by that image's own gain and offset. */
#include "example.h"

#include <math.h>

enum {
    COUNT = 3,
    WIDTH = 64,
    HEIGHT = 48,
    SIDE = 20
};

static uint8_t images[COUNT][HEIGHT][WIDTH][3];
static uint8_t regions[COUNT][SIDE][SIDE][3];

static const pxf_box boxes[COUNT] = {{0, 0, SIDE, SIDE}, {30, 5, SIDE, SIDE}, {44, 28, SIDE, SIDE}};
static const float alpha[COUNT] = {0.5f, 1, 1.75f};
static const float beta[COUNT] = {0, -20, 50};

static int count_wrong(int i)
{
    int wrong = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            for (int c = 0; c < 3; c++) {
                float exact = alpha[i] * images[i][boxes[i].y + y][boxes[i].x + x][c] + beta[i];
                wrong += fabsf(regions[i][y][x][c] - fminf(fmaxf(exact, 0), 255)) > 0.5f;
            }
        }
    }
    return wrong;
}

int main(void)
{
    for (size_t i = 0; i < sizeof images; i++)
        ((uint8_t *)images)[i] = (uint8_t)(i * 7 % 251);

    pxf_context *ctx = NULL;
    check(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    void *in = on_device(ctx, images, sizeof images);
    void *out = on_device(ctx, NULL, sizeof regions);

    pxf_batch src = pxf_tensor(in, COUNT, WIDTH, HEIGHT, 3, PXF_U8, PXF_HWC);
    pxf_batch dst = pxf_tensor(out, COUNT, SIDE, SIDE, 3, PXF_U8, PXF_HWC);
    pxf_op ops[] = {
        pxf_crop(pxf_each(boxes)),
        pxf_brightness(pxf_each(alpha), pxf_each(beta)),
    };
    check(pxf_run(ctx, &src, &dst, ops, 2, NULL));
    check(pxf_copy(ctx, regions, out, sizeof regions, NULL));

    pxf_free(ctx, in);
    pxf_free(ctx, out);
    return finish(ctx, count_wrong(0) + count_wrong(1) + count_wrong(2));
}
