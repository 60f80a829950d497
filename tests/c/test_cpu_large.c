/* Images whose offsets do not fit 32 bits. They take gigabytes, so are run only on request. */
#include "test_cpu_support.h"

static bool is_wanted(void)
{
    const char *wanted = getenv("PIXFUSE_TEST_LARGE");
    if (wanted && strcmp(wanted, "1") == 0)
        return true;
    skip_test("set PIXFUSE_TEST_LARGE=1");
    return false;
}

static bool is_all(const uint8_t *bytes, size_t size, uint8_t value)
{
    return *bytes == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* The source's pages stay the kernel's one page of zeros, so only a target costs memory. */
static void the_last_row_of_30000_arrives(void)
{
    static const struct {
        const char *text;
        uint8_t last_row;
    } cases[] = {
        {"brightness alpha=0.5", 120},
        {"resize width=300 height=7500 filter=area", 60},
        {"resize width=300 height=30000 filter=nearest", 240},
        {"crop x=29000 y=0 box_blur size=3 border=replicate", 160},
        {"warp_affine width=99 height=30000 matrix=1,0,-29000,0,1,0", 240},
    };
    if (!is_wanted())
        return;
    const size_t row_size = 3 * 30000;
    pxf_context *ctx = new_context(pxf_best_isa(), 0);
    pxf_batch src = new_tensor(1, 30000, 30000, 3, PXF_U8, PXF_HWC, NULL);
    memset(pixels_of(&src) + tensor_size(&src) - row_size, 240, row_size);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pxf_chain *chain = parse(cases[i].text);
        pxf_batch dst = result_of(ctx, chain, &src, PXF_U8, PXF_HWC);
        size_t row = 3 * (size_t)dst.first.width;
        CHECK(is_all(pixels_of(&dst) + tensor_size(&dst) - row, row, cases[i].last_row) &&
                  is_all(pixels_of(&dst), tensor_size(&dst) - 2 * row, 0),
              "%s", cases[i].text);
        free(pixels_of(&dst));
        pxf_chain_destroy(chain);
    }
    free(pixels_of(&src));
    pxf_context_destroy(ctx);
}

static void a_warp_33000_wide_is_exact(void)
{
    if (!is_wanted())
        return;
    uint64_t seed = 1;
    pxf_context *ctx = new_context(pxf_best_isa(), 0);
    pxf_batch src = new_tensor(1, 33000, 3000, 1, PXF_U8, PXF_HWC, &seed);
    pxf_chain *flip = parse("flip horizontal=1 vertical=1");
    pxf_chain *turn = parse("warp_affine width=33000 height=3000 matrix=-1,0,32999,0,-1,2999");
    pxf_batch expected = result_of(ctx, flip, &src, PXF_U8, PXF_HWC);
    CHECK(gives(ctx, turn, &src, &expected), "half a turn differs from two flips");
    free(pixels_of(&src));
    free(pixels_of(&expected));
    pxf_chain_destroy(flip);
    pxf_chain_destroy(turn);
    pxf_context_destroy(ctx);
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(the_last_row_of_30000_arrives),
                                      TEST(a_warp_33000_wide_is_exact)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
