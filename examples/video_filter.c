/*
 * Puts raw I420 video through any chain, from standard input to standard output:
 *
 *   ffmpeg -i in.mp4 -f rawvideo -pix_fmt yuv420p - |
 *       video_filter 1920 1080 "resize width=1280 sharpen gaussian_noise sigma=4" |
 *       ffmpeg -f rawvideo -pix_fmt yuv420p -s 1280x720 -i - out.mp4
 */
#include "example.h"

/* A frame on the context's device, and room for it on the host. */
typedef struct frame {
    pxf_batch batch;
    void *host, *device;
    size_t size;
} frame;

static frame make_frame(pxf_context *ctx, const pxf_shape *shape)
{
    frame made = {.size = pxf_shape_size(shape)};
    made.device = on_device(ctx, NULL, made.size);
    made.batch = pxf_tensor_of(made.device, 1, shape);
    made.host = malloc(made.size);
    check(made.host ? PXF_OK : pxf_set_error(PXF_ERROR_MEMORY, "out of memory"));
    return made;
}

static void free_frame(pxf_context *ctx, const frame *old)
{
    pxf_free(ctx, old->device);
    free(old->host);
}

static pxf_chain *chain_on_rgb(const char *text)
{
    char whole[4096];
    pxf_chain *chain = NULL;
    int length =
        snprintf(whole, sizeof whole, "yuv_to_rgb matrix=bt709 %s rgb_to_yuv matrix=bt709", text);
    check(length < (int)sizeof whole ? pxf_chain_parse(&chain, whole)
                                     : pxf_set_error(PXF_ERROR_ARGUMENT, "the chain is too long"));
    return chain;
}

static void filter(pxf_context *ctx, pxf_chain *chain, const frame *in, const frame *out)
{
    pxf_run_options options = pxf_run_defaults();
    size_t got;
    while ((got = fread(in->host, 1, in->size, stdin)) == in->size) {
        check(pxf_copy(ctx, in->device, in->host, in->size, NULL));
        check(pxf_run_with(ctx, &in->batch, &out->batch, pxf_chain_ops(chain),
                           pxf_chain_length(chain), &options));
        check(pxf_copy(ctx, out->host, out->device, out->size, NULL));
        if (fwrite(out->host, out->size, 1, stdout) != 1 || fflush(stdout) != 0)
            check(pxf_set_error(PXF_ERROR_FILE, "cannot write a frame"));
        options.first_sample++; /* each frame draws noise of its own */
    }
    if (got > 0)
        check(pxf_set_error(PXF_ERROR_FILE, "the last frame has %zu of %zu bytes", got, in->size));
}

int main(int argc, char **argv)
{
    if (argc != 4)
        check(pxf_set_error(PXF_ERROR_ARGUMENT, "Usage: video_filter WIDTH HEIGHT CHAIN"));
    pxf_chain *chain = chain_on_rgb(argv[3]);
    pxf_shape from = {(int32_t)strtol(argv[1], NULL, 10),
                      (int32_t)strtol(argv[2], NULL, 10),
                      3,
                      PXF_U8,
                      PXF_I420,
                      PXF_COLOR_ANY};

    /* A question needs no pixels, and finds any mistake in the size or the chain. */
    pxf_shape to;
    pxf_batch blank = pxf_tensor_of(NULL, 1, &from);
    check(pxf_output_shapes(&blank, pxf_chain_ops(chain), pxf_chain_length(chain), NULL, &to, 1));
    to.layout = PXF_I420;
    to.dtype = PXF_U8;

    pxf_context *ctx = NULL;
    check(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    frame in = make_frame(ctx, &from);
    frame out = make_frame(ctx, &to);
    filter(ctx, chain, &in, &out);

    free_frame(ctx, &in);
    free_frame(ctx, &out);
    pxf_chain_destroy(chain);
    pxf_context_destroy(ctx);
    return EXIT_SUCCESS;
}
