/*
 * A GPU with no memory left, no compiler and a fork; and what only the shim can arrange: a second
 * GPU, a second maker and the wrong versions. Each test has a process of its own, since a driver
 * starts only once.
 */
#include "support/twins.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void in_child(void (*run)(void))
{
    pid_t child = fork();
    if (child == 0)
        _exit(run_tests(&(test_case){"its child", run}, 1, 0, NULL));
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the child failed");
}

/* Two passes of one kernel, with scratch between them. */
static pxf_status add_two_to(pxf_context *ctx, const pxf_batch *image)
{
    pxf_op op = pxf_brightness(pxf_all(1), pxf_all(2));
    pxf_run_options options = pxf_run_defaults();
    options.flags = PXF_RUN_COPY_SOURCE;
    return pxf_run_with(ctx, image, image, &op, 1, &options);
}

static pxf_status add_two(pxf_context *ctx, void *byte)
{
    pxf_batch dot = pxf_tensor(byte, 1, 1, 1, 1, PXF_U8, PXF_HWC);
    return add_two_to(ctx, &dot);
}

static int value_of(pxf_context *ctx, const void *byte)
{
    uint8_t value = 0;
    CHECK_OK(pxf_copy(ctx, &value, byte, 1, NULL));
    return value;
}

static void run_out_of_memory_at_each_step(void)
{
    pxf_context_destroy(open_gpu(NULL));
    void (*fail_after)(int successes);
    int (*things_held)(void);
    *(void **)&fail_after = dlsym(driver_library(), "shim_fail_after");
    *(void **)&things_held = dlsym(driver_library(), "shim_things_held");
    int failures = 0;
    for (bool failed = true; failed; failures += failed) {
        pxf_context *gpu = open_gpu(NULL);
        void *byte = upload(gpu, &(uint8_t){5}, 1);
        fail_after(failures);
        pxf_status status = add_two(gpu, byte);
        failed = status != PXF_OK;
        CHECK(!failed || (status == PXF_ERROR_MEMORY && value_of(gpu, byte) == 5), "%s",
              pxf_last_error());
        CHECK((!failed || add_two(gpu, byte) == PXF_OK) && value_of(gpu, byte) == 7,
              "the context stopped working");
        pxf_free(gpu, byte);
        fail_after(0);
        CHECK(pxf_alloc(gpu, &byte, 1) == PXF_ERROR_MEMORY && !byte, "pxf_alloc did not fail");
        pxf_context_destroy(gpu);
        CHECK(things_held() == 0, "failure %d left something on the GPU", failures);
    }
    CHECK(failures == 4, "two kernels, the pool and the scratch make 4 failures, not %d", failures);
}

/* Takes ever smaller blocks until none is left. Gives how many they are. */
static size_t take_all_memory(pxf_context *gpu, void **blocks, size_t most)
{
    size_t count = 0;
    for (size_t size = (size_t)1 << 36; size >= 1 << 20 && count < most;) {
        pxf_status status = pxf_alloc(gpu, &blocks[count], size);
        CHECK(status == PXF_OK || status == PXF_ERROR_MEMORY, "%s", pxf_last_error());
        count += status == PXF_OK;
        size /= status == PXF_OK ? 1 : 2;
    }
    return count;
}

static void run_on_a_full_gpu(void)
{
    enum {
        SIDE = 8192
    };
    pxf_context *gpu = open_gpu(NULL);
    void *pixels;
    if (!CHECK_OK(pxf_alloc(gpu, &pixels, (size_t)SIDE * SIDE)) ||
        !CHECK_OK(pxf_copy(gpu, pixels, &(uint8_t){5}, 1, NULL)))
        return;
    pxf_batch image = pxf_tensor(pixels, 1, SIDE, SIDE, 1, PXF_U8, PXF_HWC);
    void *blocks[256];
    size_t count = take_all_memory(gpu, blocks, COUNT_OF(blocks));
    pxf_status status = add_two_to(gpu, &image);
    CHECK(status == PXF_ERROR_MEMORY && value_of(gpu, pixels) == 5, "status %d: %s", status,
          pxf_last_error());
    while (count)
        pxf_free(gpu, blocks[--count]);
    CHECK(add_two_to(gpu, &image) == PXF_OK && value_of(gpu, pixels) == 7,
          "the context stopped working");
}

static void run_on_the_second_gpu(void)
{
    pxf_context_options options = pxf_context_defaults();
    pxf_context *any = open_gpu(&options);
    options.gpu = 0;
    pxf_context *first = open_gpu(&options);
    options.gpu = 1;
    pxf_context *second = open_gpu(&options);
    void *byte = upload(second, &(uint8_t){5}, 1);
    pxf_place place = pxf_place_of(byte);
    CHECK(place.gpu == 1 && place.device == device_of_gpu(), "it is on GPU %d", place.gpu);
    CHECK(add_two(any, byte) == PXF_OK && value_of(any, byte) == 7, "a call follows its pixels");
    CHECK_REFUSED(add_two(first, byte), "is on GPU 1, but the call runs on GPU 0");
    byte = upload(any, &(uint8_t){5}, 1);
    CHECK(pxf_place_of(byte).gpu == 0, "the thread was left on the second GPU");
    CHECK(add_two(any, byte) == PXF_OK && value_of(any, byte) == 7, "each GPU has its kernels");
    options.device = device_of_gpu();
    options.gpu = 2;
    CHECK_REFUSED(pxf_context_create_with(&any, &options), "no GPU 2 among the 2");
}

static void check_cpu_takes_over(void)
{
    pxf_context *ctx;
    uint8_t byte = 5;
    CHECK_OK(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    CHECK(pxf_context_device(ctx) == PXF_DEVICE_CPU, "it has a GPU");
    CHECK(add_two(ctx, &byte) == PXF_OK && byte == 7, "the CPU does not work");
    pxf_context_destroy(ctx);
}

static void lack_a_compiler(void)
{
    pxf_context *ctx;
    setenv("PIXFUSE_NVRTC", "/dev/null/none", 1);
    setenv("PIXFUSE_HIPRTC", "libm.so.6", 1);
    CHECK_REFUSED(pxf_context_create(&ctx, device_of_gpu()), "RTC names ");
    check_cpu_takes_over();
}

static void have_the_wrong_versions(void)
{
    pxf_context *ctx;
    setenv("SHIM_NVRTC_MAJOR", "14", 1);
    setenv("SHIM_GFX", "gfx803", 1);
    CHECK_REFUSED(pxf_context_create(&ctx, device_of_gpu()),
                  device_of_gpu() == PXF_DEVICE_HIP ? "is gfx803, and pixfuse needs gfx900"
                                                    : "no NVRTC from 12.1 to 13.x");
    check_cpu_takes_over();
}

static void have_an_old_driver(void)
{
    pxf_context *ctx;
    setenv("SHIM_CUDA_VERSION", "11080", 1);
    CHECK_REFUSED(pxf_context_create(&ctx, PXF_DEVICE_CUDA), "is for CUDA 11.8; update it");
    CHECK_OK(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    CHECK(pxf_context_device(ctx) == PXF_DEVICE_HIP, "it did not take the other maker's GPU");
}

static pxf_context *parents_gpu;
static void *parents_byte;

static void be_forked_late(void)
{
    pxf_context *ctx;
    void *memory;
    CHECK_REFUSED(add_two(parents_gpu, parents_byte), "was forked after");
    CHECK_REFUSED(pxf_alloc(parents_gpu, &memory, 1), "was forked after");
    CHECK_REFUSED(pxf_context_create(&ctx, device_of_gpu()), "was forked after");
    pxf_free(parents_gpu, parents_byte);
    pxf_context_destroy(parents_gpu);
    check_cpu_takes_over();
}

static void fork_after_using_the_gpu(void)
{
    parents_gpu = open_gpu(NULL);
    parents_byte = upload(parents_gpu, &(uint8_t){5}, 1);
    CHECK_OK(add_two(parents_gpu, parents_byte));
    in_child(be_forked_late);
    CHECK(add_two(parents_gpu, parents_byte) == PXF_OK && value_of(parents_gpu, parents_byte) == 9,
          "the parent stopped working");
}

/* As a framework's data loader does. The program has loaded its driver, but has not started it. */
static void fork_after_using_the_cpu(void)
{
    pxf_context *ctx;
    uint8_t byte = 5;
    const char *hip = getenv("PIXFUSE_HIP") ? getenv("PIXFUSE_HIP") : "libamdhip64.so";
    CHECK(dlopen(device_of_gpu() == PXF_DEVICE_HIP ? hip : "libcuda.so.1", RTLD_NOW), "%s",
          dlerror());
    CHECK_OK(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    CHECK(add_two(ctx, &byte) == PXF_OK && byte == 7, "the CPU does not work");
    in_child(fork_after_using_the_gpu);
    CHECK(pxf_context_device(ctx) == device_of_gpu(), "the loaded driver does not come first");
}

static void mix_the_makers(void)
{
    pxf_context *cuda;
    pxf_context *hip;
    if (!CHECK_OK(pxf_context_create(&hip, PXF_DEVICE_HIP)) ||
        !CHECK_OK(pxf_context_create(&cuda, PXF_DEVICE_CUDA)))
        return;
    CHECK_REFUSED(add_two(cuda, upload(hip, "", 1)),
                  "of the device hip, but the context's is cuda");
    CHECK_REFUSED(add_two(hip, upload(cuda, "", 1)),
                  "of the device cuda, but the context's is hip");
    int (*last_error)(void);
    *(void **)&last_error = dlsym(dlopen(getenv("PIXFUSE_HIP"), RTLD_NOW), "hipGetLastError");
    CHECK(pxf_place_of(&cuda).device == PXF_DEVICE_CPU && last_error() == 0,
          "a question left an error for the program to find");
}

enum {
    ON_SHIM = 1,
    ON_REAL = 2
};

/* A real GPU is filled only on request, since other programs may be using it. */
static void run_where(int where, void (*run)(void))
{
    int here = kind_of_gpu() == GPU_SHIM ? ON_SHIM : getenv("PIXFUSE_REQUIRE_GPU") ? ON_REAL : 0;
    if (where & here)
        in_child(run);
    else
        skip_test(where == ON_SHIM ? "it needs the shim"
                                   : "it needs a GPU, and PIXFUSE_REQUIRE_GPU");
}

/* clang-format off */
#define EACH_TEST(f) \
    f(run_out_of_memory_at_each_step, ON_SHIM) \
    f(run_on_a_full_gpu, ON_REAL) \
    f(run_on_the_second_gpu, ON_SHIM) \
    f(lack_a_compiler, ON_SHIM | ON_REAL) \
    f(have_the_wrong_versions, ON_SHIM) \
    f(have_an_old_driver, ON_SHIM) \
    f(fork_after_using_the_cpu, ON_SHIM | ON_REAL) \
    f(mix_the_makers, ON_SHIM)
/* clang-format on */

#define DEFINE_TEST(run, where)  \
    static void test_##run(void) \
    {                            \
        run_where(where, run);   \
    }
#define LIST_TEST(run, where) TEST(test_##run),

EACH_TEST(DEFINE_TEST)

int main(int argc, char **argv)
{
    const test_case tests[] = {EACH_TEST(LIST_TEST)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
