/*
 * A covering set of the GPU's kernels against the CPU, on batches of mixed sizes at every
 * alignment. The Python tests judge both devices by references that share no code with them.
 */
#include "support/twins.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* most cases need no more */

/* clang-format off */
#define HWC(type, count) {PXF_##type, PXF_HWC, count, PXF_COLOR_ANY, 0, false}
#define CHW(type, count) {PXF_##type, PXF_CHW, count, PXF_COLOR_ANY, 0, false}
#define YUV(type, layout) {PXF_##type, PXF_##layout, 3, PXF_COLOR_ANY, 0, false}
#define RGBA(type) {PXF_##type, PXF_HWC, 4, PXF_COLOR_RGBA, 0, false}
#define GAPPED(type, count) {PXF_##type, PXF_HWC, count, PXF_COLOR_ANY, 1, false}
#define SKEWED(type, count) {PXF_##type, PXF_HWC, count, PXF_COLOR_ANY, 0, true}
/* clang-format on */
#define RGB HWC(U8, 3)
#define GRAY HWC(U8, 1)

/* Tolerances, as fractions of the target's white. Each device may be 1/16 of a level off on bytes.
 */
#define EXACT 0.0
#define LEVEL (1.001 / 255)
#define FRACTION (1.0 / 8 / 255)
#define FLOAT 2e-5

#define BOXES "box=each:3,5,200,31/-4,-4,40,500/17,2,0,9 outside=clip "
#define FLIPS "flip horizontal=each:1/0/1 vertical=each:0/1/1 "
#define TURNS "matrix=each:0.866,-0.5,20,0.5,0.866,-9/1.7,0.1,-3,0,0.6,2/-1,0,90,0,1,0.25 "
#define KERNEL5 "kernel=1,2,3,4,5,-6,7,8,9,10,11,12,127,14,15,16,17,-128,19,20,21,22,23,24,25 "

typedef struct kernel_case {
    const char *chain;
    pixel_format from, to;
    double tolerance;
    bool device_values;
    int32_t width, height; /* of the first source, if it must be large */
    int32_t least_width;   /* of the others */
} kernel_case;

static const kernel_case without_step[] = {
    {"brightness alpha=1.75 beta=each:50/-20/0.5", RGB, RGB, EXACT, .width = 1100, .height = 9},
    {"brightness alpha=each:1,2,0.5/0.1,1,3/2,2,2 beta=each:1/2/3", RGB, RGB, EXACT,
     .device_values = true},
    {"crop " BOXES FLIPS "normalize mean=0.4,0.5,0.6 std=0.25", RGB, CHW(F32, 3), EXACT},
    {"convert_color from=bgr to=rgba", CHW(F16, 3), HWC(U16, 4), EXACT},
    {"convert_color to=gray pad left=3 top=2 right=300 fill=9 brightness beta=3", HWC(I16, 3),
     HWC(I8, 1), EXACT},
    {"pad left=70 top=50 right=3 border=reflect_101 " FLIPS, HWC(U8, 2), CHW(BF16, 2), EXACT},
    {"blend other=x alpha=each:0.2/0.5/1 " FLIPS, RGB, RGB, EXACT},
    {"blend other=x pad left=9 bottom=2 fill=0.5 blend other=x", SKEWED(F32, 3), SKEWED(F16, 3),
     EXACT},
    {"normalize mean=0,0.1,0.2,0.3,0.4,0.5", HWC(U16, 6), CHW(F32, 6), EXACT},
    {"brightness alpha=1,2,3,4,5", CHW(U8, 5), CHW(U8, 5), EXACT},
    {"brightness alpha=0.5", GAPPED(U8, 3), GAPPED(I16, 3), EXACT},
    {"yuv_to_rgb matrix=bt709", YUV(U8, NV12), RGB, EXACT},
    {"yuv_to_rgb siting=center crop " BOXES FLIPS, YUV(U8, I420), CHW(F16, 3), EXACT},
    {"yuv_to_rgb chroma=nearest range=full", YUV(U16, NV12), HWC(F32, 3), EXACT},
    {"brightness alpha=0.4 equalize", RGBA(U8), RGBA(U8), EXACT},
    {"equalize", CHW(F32, 2), CHW(U16, 2), EXACT},
};

static const kernel_case few_taps[] = {
    {"resize width=150 height=70 antialias=false", RGB, RGB, LEVEL},
    {"resize width=400 height=150 filter=cubic", RGB, HWC(F32, 3), FRACTION},
    {FLIPS "resize width=77 height=31 filter=lanczos antialias=false " FLIPS, HWC(F32, 4),
     CHW(F32, 4), FLOAT},
    {"resize width=131 height=66 filter=nearest match=pillow", CHW(F32, 5), CHW(F32, 5), EXACT},
    {"crop box=each:280,5,21,31/0,0,90,40/0,0,9,9 outside=clip resize width=33 height=14 flip", RGB,
     CHW(F32, 3), FRACTION, .width = 300, .least_width = 10},
    {"resize width=130 height=30 filter=cubic match=pillow", GRAY, GRAY, EXACT, .least_width = 10},
    {"resize width=333 height=41 match=opencv", RGB, RGB, EXACT, .least_width = 2},
    {"resize width=333 height=41 filter=lanczos", HWC(F16, 2), HWC(F32, 2), FLOAT,
     .least_width = 6},
    {"resize width=97 height=90 match=opencv", GRAY, GRAY, EXACT},
    {"resize width=400 height=99 filter=cubic match=pillow", RGBA(U8), RGBA(U8), EXACT},
    {"convert_color from=bgr to=rgb letterbox width=160 height=96 match=opencv fill=114 normalize",
     RGB, CHW(F32, 3), EXACT},
    {"yuv_to_rgb letterbox width=64 height=64 antialias=false fill=1,2,3 flip", YUV(U8, NV12), RGB,
     LEVEL},
    {"crop " BOXES FLIPS "resize width=64 height=128 antialias=false", RGB, CHW(U8, 3), LEVEL,
     .device_values = true},
    {"pad left=5 top=9 border=wrap resize width=50 height=50 match=torch filter=cubic", HWC(F32, 2),
     GAPPED(F32, 2), FLOAT},
};

static const kernel_case many_taps[] = {
    {"resize width=45 height=20 filter=cubic", RGB, HWC(F32, 3), FRACTION, .width = 700,
     .height = 150},
    {"resize width=40 height=33 filter=lanczos match=pillow", RGB, RGB, EXACT},
    {"resize width=90 height=7 filter=cubic match=pillow13 " FLIPS, RGB, CHW(U8, 3), EXACT},
    {"resize width=2 height=1 filter=cubic match=pillow", GRAY, GRAY, EXACT, .width = 2100,
     .height = 5},
    {"resize width=1 height=2 filter=lanczos", HWC(F32, 3), HWC(F32, 3), FLOAT, .width = 400,
     .height = 300},
    {"crop " BOXES FLIPS "resize width=33 height=40 normalize", RGB, CHW(F32, 3), FRACTION},
    {"resize shorter=24 filter=area center_crop width=20 height=22 " FLIPS, CHW(U8, 3), RGB, LEVEL},
    {"resize width=37 height=21 filter=gaussian", RGBA(U16), RGBA(U16), FLOAT},
    {"crop " BOXES "letterbox width=48 height=40 fill=7 " FLIPS, RGB, RGB, LEVEL,
     .device_values = true},
    {"yuv_to_rgb siting=top_left resize width=30 height=30 match=pillow", YUV(U8, I420), RGB,
     EXACT},
    {"pad left=20 bottom=9 fill=0.5 resize width=30 height=17 match=torch antialias=true",
     HWC(F32, 1), HWC(F32, 1), FLOAT},
    {"gaussian_blur sigma=each:4/0.5/2.5 border=wrap", RGB, RGB, LEVEL},
    {"box_blur width=41 height=3 border=constant fill=0.25", HWC(F32, 2), HWC(F32, 2), FLOAT},
};

static const kernel_case filters[] = {
    {"convolve kernel=1,2,1,2,4,2,1,2,1 divisor=16", GRAY, GRAY, EXACT, .width = 600,
     .height = 140},
    {"convolve " KERNEL5 "divisor=200 anchor_x=0 anchor_y=4 border=constant fill=1,2,3", RGB, RGB,
     EXACT},
    {"convolve kernel=0.5,-0.25,0.1,0.2,0.3,0.15 width=2 border=reflect " FLIPS, HWC(F32, 3),
     CHW(F32, 3), FLOAT},
    {FLIPS "box_blur size=9 border=replicate", GRAY, GRAY, EXACT},
    {"box_blur width=20 height=31 border=wrap", HWC(U8, 2), HWC(U8, 2), EXACT},
    {"gaussian_blur sigma=1.1 size=5", RGB, RGB, LEVEL},
    {"crop " BOXES "gaussian_blur size=3 neighbors=true blend other=x pad left=2 top=40",
     CHW(U16, 3), HWC(U16, 3), FLOAT},
    {"blend other=x pad left=3 top=1 border=reflect gaussian_blur size=7", GRAY, GAPPED(U8, 1),
     LEVEL},
    {"median_blur", GRAY, GRAY, EXACT},
    {"median_blur border=constant", RGB, RGB, EXACT},
    {"median_blur border=reflect", HWC(F32, 2), HWC(F32, 2), EXACT},
    {"median_blur size=5", HWC(U8, 2), HWC(U8, 2), EXACT, .width = 140, .height = 20},
    {"brightness beta=-0.5 median_blur size=5", HWC(F16, 1), HWC(F16, 1), EXACT, .width = 20,
     .height = 20},
    {"convolve " KERNEL5 "width=1 divisor=200", HWC(I16, 4), HWC(I16, 4), 1.001 / 32767},
    {"gaussian_blur size=3 resize width=40 height=30 equalize box_blur", CHW(F32, 1), CHW(F32, 1),
     2 * LEVEL},
};

static const kernel_case warps[] = {
    {"warp_affine " TURNS "fill=1,2,3", RGB, RGB, LEVEL},
    {"warp_affine " TURNS "width=140 height=20 border=reflect " FLIPS, HWC(F32, 1), HWC(F32, 1),
     FLOAT, .device_values = true},
    {"flip warp_affine " TURNS "filter=cubic inverse=true border=wrap pad top=3", RGBA(U8),
     CHW(U8, 4), LEVEL},
    {"yuv_to_rgb warp_affine " TURNS "filter=nearest border=replicate", YUV(U8, NV12),
     GAPPED(U8, 3), EXACT},
};

typedef struct trial {
    const kernel_case *test;
    pxf_context *gpu, *cpu;
    uint64_t seed;
    bool tidy;
    twins src, dst, seconds[2];
    void *arrays[2];
    size_t second_count, array_count;
    pxf_op host_ops[8], device_ops[8];
} trial;

static void choose_sizes(trial *t, pxf_shape shapes[MAX_TWINS])
{
    const kernel_case *test = t->test;
    int32_t width = test->width ? test->width : t->tidy ? 288 : 301;
    int32_t height = test->height ? test->height : 67;
    shapes[0] = (pxf_shape){.width = width, .height = height};
    shapes[1] = (pxf_shape){.width = test->least_width + random_between(&t->seed, 1, 67),
                            .height = random_between(&t->seed, 1, 40)};
    shapes[2] = (pxf_shape){.width = test->least_width + random_between(&t->seed, 1, 5),
                            .height = random_between(&t->seed, 1, 5)};
}

static void bind_arg(trial *t, size_t op, size_t index)
{
    pxf_arg *on_host = &t->host_ops[op].args[index];
    pxf_value *on_device = &t->device_ops[op].args[index].value;
    if (strcmp(on_host->key, "other") == 0) {
        pxf_shape shapes[MAX_TWINS];
        twins *second = &t->seconds[t->second_count++];
        CHECK_OK(pxf_output_shapes(&t->src.on_host, t->host_ops, op, shapes, MAX_TWINS));
        pixel_format format = {PXF_U8, t->src.on_host.layout, shapes[0].channels, PXF_COLOR_ANY, 0,
                               false};
        make_twins(second, t->gpu, format, shapes, MAX_TWINS, t->tidy, &t->seed);
        on_host->value = pxf_images(&second->on_host);
        *on_device = pxf_images(&second->on_device);
    } else if (t->test->device_values && on_device->kind == PXF_VALUE_EACH &&
               strcmp(t->host_ops[op].name, "flip") != 0) {
        void *array =
            upload(t->gpu, on_device->as.array, sizeof(double) * MAX_TWINS * on_device->length);
        on_device->as.array = t->arrays[t->array_count++] = array;
    }
}

static void compare_devices(trial *t, size_t op_count)
{
    const kernel_case *test = t->test;
    if (kind_of_gpu() == GPU_COMPILE_ONLY) {
        CHECK(pxf_prepare(t->gpu, &t->src.on_device, &t->dst.on_device, t->device_ops, op_count,
                          NULL, NULL) == PXF_OK,
              "%s: %s", test->chain, pxf_last_error());
        return;
    }
    if (!CHECK(pxf_run(t->gpu, &t->src.on_device, &t->dst.on_device, t->device_ops, op_count,
                       NULL) == PXF_OK &&
                   pxf_run(t->cpu, &t->src.on_host, &t->dst.on_host, t->host_ops, op_count, NULL) ==
                       PXF_OK,
               "%s: %s", test->chain, pxf_last_error()))
        return;
    double difference = twins_differ_by(&t->dst);
    CHECK(difference <= test->tolerance, "%s: the devices differ by %g of white on %s rows",
          test->chain, difference, t->tidy ? "tidy" : "ragged");
    CHECK(twins_differ_by(&t->src) == 0, "%s: the source was changed", test->chain);
}

static void run_trial(trial *t, pxf_chain *chain)
{
    size_t op_count = pxf_chain_length(chain);
    pxf_shape shapes[MAX_TWINS];
    choose_sizes(t, shapes);
    make_twins(&t->src, t->gpu, t->test->from, shapes, MAX_TWINS, t->tidy, &t->seed);
    for (size_t op = 0; op < op_count; op++) {
        t->host_ops[op] = t->device_ops[op] = pxf_chain_ops(chain)[op];
        for (size_t index = 0; index < t->host_ops[op].arg_count; index++)
            bind_arg(t, op, index);
    }
    if (CHECK_OK(pxf_output_shapes(&t->src.on_host, t->host_ops, op_count, shapes, MAX_TWINS))) {
        make_twins(&t->dst, t->gpu, t->test->to, shapes, MAX_TWINS, t->tidy, &t->seed);
        compare_devices(t, op_count);
        free_twins(&t->dst);
    }
    free_twins(&t->src);
    while (t->second_count)
        free_twins(&t->seconds[--t->second_count]);
    while (t->array_count)
        pxf_free(t->gpu, t->arrays[--t->array_count]);
}

/* PIXFUSE_TEST_PART=2/8 runs the third eighth of the cases, once each: for slow tools. */
static size_t part, parts = 1, cases_before;

/* Compiling takes most of the time, so threads share out the cases. */
typedef struct queue {
    const kernel_case *cases;
    size_t count;
    atomic_size_t next;
    pxf_context *gpu, *cpu;
} queue;

static void *take_cases(void *shared)
{
    queue *q = shared;
    int trials = parts > 1 || kind_of_gpu() == GPU_COMPILE_ONLY ? 1
                 : kind_of_gpu() == GPU_SHIM                    ? 2
                                                                : 8;
    for (size_t i = q->next++; i < q->count; i = q->next++) {
        pxf_chain *chain;
        if ((cases_before + i) % parts != part ||
            !CHECK_OK(pxf_chain_parse(&chain, q->cases[i].chain)))
            continue;
        for (int k = 0; k < trials; k++)
            run_trial(&(trial){&q->cases[i], q->gpu, q->cpu, .seed = 100 * i + k, .tidy = k == 1},
                      chain);
        pxf_chain_destroy(chain);
    }
    return NULL;
}

static void run_cases(const kernel_case *cases, size_t count)
{
    queue q = {cases, count, 0, open_gpu(NULL), NULL};
    if (!q.gpu || !CHECK_OK(pxf_context_create(&q.cpu, PXF_DEVICE_CPU)))
        return;
    pthread_t threads[15];
    long helpers = 0;
    while (helpers < sysconf(_SC_NPROCESSORS_ONLN) - 1 && helpers < (long)COUNT_OF(threads) &&
           pthread_create(&threads[helpers], NULL, take_cases, &q) == 0)
        helpers++;
    take_cases(&q);
    while (helpers > 0)
        pthread_join(threads[--helpers], NULL);
    cases_before += count;
    pxf_context_destroy(q.gpu);
    pxf_context_destroy(q.cpu);
}

#define TEST_OF_CASES(cases)               \
    static void test_##cases(void)         \
    {                                      \
        run_cases(cases, COUNT_OF(cases)); \
    }

TEST_OF_CASES(without_step)
TEST_OF_CASES(few_taps)
TEST_OF_CASES(many_taps)
TEST_OF_CASES(filters)
TEST_OF_CASES(warps)

int main(int argc, char **argv)
{
    char *chosen = getenv("PIXFUSE_TEST_PART");
    if (chosen && strchr(chosen, '/')) {
        part = strtoul(chosen, &chosen, 10);
        parts = strtoul(chosen + 1, NULL, 10);
    }
    if (part >= parts)
        return 1;
    const test_case tests[] = {TEST(test_without_step), TEST(test_few_taps), TEST(test_many_taps),
                               TEST(test_filters), TEST(test_warps)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
