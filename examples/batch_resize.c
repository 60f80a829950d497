/* Images of different sizes, resized into one tensor by one call. */
#include "example.h"

enum {
    COUNT = 3,
    MAX_SIDE = 640,
    SIDE = 224,
    DARK = 40,
    LIGHT = 200
};

static const int32_t sizes[COUNT][2] = {{640, 480}, {100, 150}, {334, 500}};
static uint8_t canvas[MAX_SIDE * MAX_SIDE * 3];
static uint8_t tensor[COUNT][SIDE][SIDE][3];

/* Dark on the left, light on the right. */
static pxf_image make_image(pxf_context *ctx, int32_t width, int32_t height)
{
    size_t size = (size_t)width * height * 3;
    for (size_t i = 0; i < size; i++)
        canvas[i] = (int32_t)(i / 3 % width) < width / 2 ? DARK : LIGHT;
    return pxf_image_at(on_device(ctx, canvas, size), width, height, 0);
}

/* The edge must have come to the middle. The filter reaches a few pixels from it. */
static int count_wrong(int i)
{
    int wrong = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE / 2 - 4; x++)
            for (int c = 0; c < 3; c++)
                wrong += (tensor[i][y][x][c] != DARK) + (tensor[i][y][SIDE - 1 - x][c] != LIGHT);
    return wrong;
}

int main(void)
{
    pxf_context *ctx = NULL;
    check(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    pxf_image images[COUNT];
    for (int i = 0; i < COUNT; i++)
        images[i] = make_image(ctx, sizes[i][0], sizes[i][1]);
    void *out = on_device(ctx, NULL, sizeof tensor);

    pxf_batch src = pxf_image_list(images, COUNT, 3, PXF_U8, PXF_HWC);
    pxf_batch dst = pxf_tensor(out, COUNT, SIDE, SIDE, 3, PXF_U8, PXF_HWC);
    pxf_op resize = pxf_resize(SIDE, SIDE, PXF_FILTER_CUBIC);
    check(pxf_run(ctx, &src, &dst, &resize, 1, NULL));
    check(pxf_copy(ctx, tensor, out, sizeof tensor, NULL));

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        wrong += count_wrong(i);
        pxf_free(ctx, images[i].planes[0].data);
    }
    pxf_free(ctx, out);
    return finish(ctx, wrong);
}
