/* A million calls of changing sizes take no more memory or kernels than the first few. */
#include "support/twins.h"

#include <dlfcn.h>

enum {
    CALLS = 1000000,
    FIRST_CALLS = 20000,
    SIDE = 24,
    BYTES = 2 * SIDE * SIDE * 3,
    HOST_SLACK = 1 << 20, /* about a byte for each call */
    GPU_SLACK = 16 << 20
};

/* One call in eight has two passes, and so takes scratch. */
static pxf_status call_once(pxf_context *ctx, const void *from, void *to, uint64_t *seed)
{
    int32_t sides[4];
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        sides[i] = random_between(seed, 4, SIDE);
    int32_t count = random_between(seed, 1, 2);
    pxf_batch src = pxf_tensor(from, count, sides[0], sides[1], 3, PXF_U8, PXF_HWC);
    pxf_batch dst = pxf_tensor(to, count, sides[2], sides[3], 3, PXF_U8, PXF_CHW);
    pxf_op ops[] = {pxf_brightness(pxf_uniform(0.5, 2), pxf_all(9)),
                    pxf_resize(sides[2], sides[3], PXF_FILTER_LINEAR), pxf_box_blur(3, 3)};
    return pxf_run(ctx, &src, &dst, ops, next_random(seed) % 8 ? 2 : 3, NULL);
}

static long free_gpu_bytes(pxf_context *ctx)
{
    if (pxf_context_device(ctx) != PXF_DEVICE_CUDA)
        return 0;
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    void *primary = NULL;
    size_t free_bytes = 0;
    size_t total = 0;
    int (*retain)(void **, int) = dlsym(driver, "cuDevicePrimaryCtxRetain");
    int (*make_current)(void *) = dlsym(driver, "cuCtxSetCurrent");
    int (*ask)(size_t *, size_t *) = dlsym(driver, "cuMemGetInfo_v2");
    CHECK(retain(&primary, 0) == 0 && make_current(primary) == 0 && ask(&free_bytes, &total) == 0,
          "the driver does not tell its free memory");
    return (long)free_bytes;
}

typedef struct usage {
    long host, gpu, kernels;
} usage;

static usage usage_after(pxf_context *ctx, char *pixels, int calls, uint64_t *seed)
{
    while (calls-- > 0 && CHECK_OK(call_once(ctx, pixels, pixels + BYTES, seed)))
        continue;
    CHECK_OK(pxf_synchronize(ctx, NULL));
    uint64_t kernels = pxf_context_count(ctx, PXF_COUNTER_COMPILES) +
                       pxf_context_count(ctx, PXF_COUNTER_CACHE_LOADS);
    return (usage){peak_bytes(), -free_gpu_bytes(ctx), (long)kernels};
}

/* Destroys the context. */
static void stays_flat(pxf_context *ctx)
{
    void *pixels = NULL;
    uint64_t seed = 1;
    if (can_measure_memory() && CHECK_OK(pxf_alloc(ctx, &pixels, 2 * (size_t)BYTES))) {
        usage early = usage_after(ctx, pixels, FIRST_CALLS, &seed);
        usage late = usage_after(ctx, pixels, CALLS, &seed);
        CHECK(late.host - early.host <= HOST_SLACK, "%ld more bytes", late.host - early.host);
        CHECK(late.gpu - early.gpu <= GPU_SLACK, "%ld more bytes on the GPU", late.gpu - early.gpu);
        CHECK(late.kernels == early.kernels, "%ld more kernels", late.kernels - early.kernels);
    }
    pxf_free(ctx, pixels);
    pxf_context_destroy(ctx);
}

static void on_the_cpu(void)
{
    pxf_context *cpu;
    if (CHECK_OK(pxf_context_create(&cpu, PXF_DEVICE_CPU)))
        stays_flat(cpu);
}

static void on_a_gpu(void)
{
    pxf_context *gpu = open_gpu(NULL);
    if (gpu)
        stays_flat(gpu);
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {TEST(on_the_cpu), TEST(on_a_gpu)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
