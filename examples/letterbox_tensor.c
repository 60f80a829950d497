/* A camera's BGR frame becomes a detector's planar RGB floats, and a point is mapped back. */
#include "example.h"

#include <math.h>

enum {
    WIDTH = 1280,
    HEIGHT = 720,
    SIDE = 640,
    BAR = 140, /* (640 - 360) / 2 */
    FILL = 114
};

static const uint8_t orange[3] = {255, 128, 0};
static uint8_t frame[HEIGHT][WIDTH][3];
static float tensor[3][SIDE][SIDE];

static int count_wrong(void)
{
    int wrong = 0;
    for (int c = 0; c < 3; c++) {
        for (int y = 0; y < SIDE; y++) {
            float expected = (y < BAR || y >= SIDE - BAR ? FILL : orange[c]) / 255.0f;
            for (int x = 0; x < SIDE; x++)
                wrong += fabsf(tensor[c][y][x] - expected) > 1e-5f;
        }
    }
    return wrong;
}

int main(void)
{
    for (size_t i = 0; i < sizeof frame; i++)
        ((uint8_t *)frame)[i] = orange[2 - i % 3];

    pxf_context *ctx = NULL;
    check(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    void *in = on_device(ctx, frame, sizeof frame);
    void *out = on_device(ctx, NULL, sizeof tensor);

    /* The two batches say it all: the swap, the division by 255 and the planes need no op. */
    pxf_batch src = pxf_tensor(in, 1, WIDTH, HEIGHT, 3, PXF_U8, PXF_HWC);
    pxf_batch dst = pxf_tensor(out, 1, SIDE, SIDE, 3, PXF_F32, PXF_CHW);
    src.color = PXF_COLOR_BGR;
    dst.color = PXF_COLOR_RGB;
    pxf_op letterbox = pxf_letterbox(SIDE, SIDE, pxf_all(FILL));
    check(pxf_run(ctx, &src, &dst, &letterbox, 1, NULL));
    check(pxf_copy(ctx, tensor, out, sizeof tensor, NULL));

    pxf_transform back;
    check(pxf_source_transforms(&src, &letterbox, 1, NULL, &back, 1));
    double x = back.m[0] * 100 + back.m[1] * 200 + back.m[2];
    double y = back.m[3] * 100 + back.m[4] * 200 + back.m[5];
    printf("(100, 200) in the tensor is (%g, %g) in the frame\n", x, y);

    pxf_free(ctx, in);
    pxf_free(ctx, out);
    return finish(ctx, count_wrong() + (hypot(x - 200, y - 120) > 1e-9));
}
