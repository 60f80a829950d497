/* Both C11 and C++17. Mirrors three pixels, and passes them through a file. */
#include <pixfuse/io.h>

#include <stdio.h>

int main(void)
{
    const uint8_t in[] = {1, 2, 3};
    const bool mirrored[] = {true};
    uint8_t out[3];
    pxf_batch src = pxf_tensor(in, 1, 3, 1, 1, PXF_U8, PXF_HWC);
    pxf_batch dst = pxf_tensor(out, 1, 3, 1, 1, PXF_U8, PXF_HWC);
    pxf_op flip = pxf_flip(pxf_each(mirrored), pxf_all(false));

    pxf_context *ctx = NULL;
    pxf_picture *picture = NULL;
    if (pxf_context_create(&ctx, PXF_DEVICE_CPU) != PXF_OK ||
        pxf_run(ctx, &src, &dst, &flip, 1, NULL) != PXF_OK ||
        pxf_write("out.png", &dst, NULL) != PXF_OK ||
        pxf_read(&picture, "out.png", NULL) != PXF_OK) {
        fprintf(stderr, "%s\n", pxf_last_error());
        return 1;
    }
    const uint8_t *pixels = (const uint8_t *)picture->data;
    printf("%d %d %d\n", pixels[0], pixels[1], pixels[2]);
    pxf_picture_destroy(picture);
    pxf_context_destroy(ctx);
    return 0;
}
