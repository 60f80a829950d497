/* A fused chain needs nothing the size of an image, and memory grows no faster than the work. */
#include "test_cpu_support.h"

#include <sys/wait.h>

enum {
    WIDTH = 1000,
    HEIGHT = 500,
    SLACK = 3 << 20 /* bytes: rows, tables, and the code that is paged in */
};

static const char *const fused[] = {
    "crop x=3 y=5 flip resize width=700 height=900 filter=cubic normalize mean=0.4 std=0.2",
    "brightness alpha=1.2 gaussian_blur size=5 sigma=1 convert_color to=bgr pad left=9",
    "convert_color to=gray median_blur size=3 flip",
    "warp_affine matrix=0.8,0.5,-30,-0.5,0.8,90 brightness alpha=0.5",
};

/* In a process of its own, whose peak is then this call's. The pixels are in memory beforehand. */
static bool stays_within(pxf_chain *chain, int32_t count, int32_t height, long limit)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        pxf_context *ctx = new_context(pxf_best_isa(), 1);
        pxf_batch src = new_tensor(count, WIDTH, height, 3, PXF_U8, PXF_HWC, NULL);
        pxf_shape shapes[10];
        CHECK_OK(pxf_output_shapes(&src, pxf_chain_ops(chain), pxf_chain_length(chain), NULL,
                                   shapes, count));
        pxf_batch dst = new_tensor(count, shapes->width, shapes->height, shapes->channels,
                                   shapes->dtype, PXF_HWC, NULL);
        memset(pixels_of(&src), 1, tensor_size(&src));
        memset(pixels_of(&dst), 1, tensor_size(&dst));
        long before = peak_bytes();
        bool ran = run_chain(ctx, chain, &src, &dst);
        _exit(ran && peak_bytes() - before <= limit ? 0 : 1);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void check_growth(const char *text, long per_image)
{
    if (!can_measure_memory())
        return;
    pxf_chain *chain = parse(text);
    long limit = 10 * per_image + SLACK;
    CHECK(stays_within(chain, 10, HEIGHT, limit), "%s, on ten images", text);
    CHECK(stays_within(chain, 1, 10 * HEIGHT, limit), "%s, on ten times the pixels", text);
    pxf_chain_destroy(chain);
}

/* The limit is a fifth of the source, and the same for either size. */
static void a_fused_chain_holds_no_image(void)
{
    for (size_t i = 0; i < COUNT_OF(fused); i++)
        check_growth(fused[i], 0);
}

static void two_passes_hold_one_image_for_each(void)
{
    check_growth("box_blur size=3 median_blur size=3", 3L * WIDTH * HEIGHT);
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(a_fused_chain_holds_no_image),
                                      TEST(two_passes_hold_one_image_for_each)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
