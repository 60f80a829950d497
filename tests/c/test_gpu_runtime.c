/* What surrounds the GPU's kernels: pointers, parameters, streams, graphs and scratch. */
#include "gpu/driver.h"
#include "support/twins.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    SIDE = 16,
    AREA = SIDE * SIDE
};

static pxf_batch gray(const void *data, int32_t count, int32_t width, int32_t height)
{
    return pxf_tensor(data, count, width, height, 1, PXF_U8, PXF_HWC);
}

static void *filled(pxf_context *gpu, int value, size_t size)
{
    void *bytes = malloc(size);
    if (!bytes)
        exit(1);
    void *copy = upload(gpu, memset(bytes, value, size), size);
    free(bytes);
    return copy;
}

static int byte_at(pxf_context *gpu, const void *memory, size_t index, void *stream)
{
    uint8_t byte = 0;
    CHECK_OK(pxf_copy(gpu, &byte, (const char *)memory + index, 1, stream));
    return byte;
}

/* Adds `beta` to an image of 10s, and checks the result. */
static void check_brightens(pxf_context *gpu, int beta, void *stream)
{
    void *pixels = filled(gpu, 10, AREA);
    pxf_batch image = gray(pixels, 1, SIDE, SIDE);
    pxf_op op = pxf_brightness(pxf_all(1), pxf_all(beta));
    CHECK_OK(pxf_run(gpu, &image, &image, &op, 1, stream));
    CHECK(byte_at(gpu, pixels, AREA - 1, stream) == 10 + beta, "10 + %d is wrong", beta);
    pxf_free(gpu, pixels);
}

static void test_memory_on_the_wrong_device_is_refused(void)
{
    pxf_context *gpu = open_gpu(NULL);
    pxf_context *cpu = NULL;
    pxf_context *either = NULL;
    if (!gpu || !CHECK_OK(pxf_context_create(&cpu, PXF_DEVICE_CPU)) ||
        !CHECK_OK(pxf_context_create(&either, PXF_DEVICE_AUTO)))
        return;
    uint8_t bytes[AREA] = {0};
    void *memory = filled(gpu, 0, AREA);
    pxf_batch on_host = gray(bytes, 1, SIDE, SIDE);
    pxf_batch on_device = gray(memory, 1, SIDE, SIDE);
    pxf_batch too_long = gray(memory, 1, SIDE, SIDE + 1);
    pxf_op op = pxf_brightness(pxf_all(1), pxf_all(9));
    CHECK_REFUSED(pxf_run(gpu, &on_host, &on_device, &op, 1, NULL), "src: pointer");
    CHECK_REFUSED(pxf_run(gpu, &on_device, &on_host, &op, 1, NULL), "is host memory");
    CHECK_REFUSED(pxf_run(cpu, &on_host, &on_device, &op, 1, NULL), "is GPU memory");
    CHECK_REFUSED(pxf_run(either, &on_device, &on_host, &op, 1, NULL), "dst: pointer");
    CHECK_REFUSED(pxf_run(gpu, &too_long, &too_long, &op, 1, NULL),
                  "16 bytes past their allocation");
    pxf_op device_gain = pxf_brightness(pxf_each((float *)memory), pxf_all(9));
    CHECK_REFUSED(pxf_run(cpu, &on_host, &on_host, &device_gain, 1, NULL), "alpha is GPU memory");
    pxf_op device_sigma = pxf_gaussian_blur(pxf_each((float *)memory));
    CHECK_REFUSED(pxf_run(gpu, &on_device, &on_device, &device_sigma, 1, NULL),
                  "needed on the host");
    CHECK(bytes[0] == 0 && byte_at(gpu, memory, 0, NULL) == 0, "a refused call wrote");

    CHECK_OK(pxf_run(either, &on_host, &on_host, &op, 1, NULL));
    CHECK_OK(pxf_run(either, &on_device, &on_device, &op, 1, NULL));
    CHECK(bytes[0] == 9 && byte_at(gpu, memory, 0, NULL) == 9,
          "each call runs where its pixels are");
    check_brightens(gpu, 1, NULL);
    pxf_free(gpu, memory);
    pxf_context_destroy(gpu);
    pxf_context_destroy(cpu);
    pxf_context_destroy(either);
}

static void test_a_repeated_call_sees_what_has_changed(void)
{
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    void *pixels = filled(gpu, 0, AREA);
    pxf_batch image = gray(pixels, 1, SIDE, SIDE);
    float beta[1] = {1};
    char key[] = "beta";
    pxf_op op = pxf_op_named("brightness");
    pxf_set(&op, key, pxf_list(beta, 1));
    for (int i = 0; i < 8; i++) {
        beta[0] = i < 4 ? 1 : 10;
        CHECK_OK(pxf_run(gpu, &image, &image, &op, 1, NULL));
    }
    CHECK(byte_at(gpu, pixels, AREA - 1, NULL) == 44, "a value was stale, or a call was lost");
    CHECK(pxf_context_count(gpu, PXF_COUNTER_LAUNCHES) == 8, "each call is one launch");
    key[0] = 'z';
    CHECK_REFUSED(pxf_run(gpu, &image, &image, &op, 1, NULL), "zeta");
    key[0] = 'b';
    pxf_free(gpu, pixels);
    CHECK_REFUSED(pxf_run(gpu, &image, &image, &op, 1, NULL), "src: pointer");
    pxf_context_destroy(gpu);
}

static void test_a_repeated_call_sees_its_second_image(void)
{
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    void *pixels = filled(gpu, 0, AREA);
    void *addends[] = {filled(gpu, 1, AREA), filled(gpu, 10, AREA)};
    pxf_batch image = gray(pixels, 1, SIDE, SIDE);
    pxf_batch other;
    pxf_op op = pxf_op_named("add");
    pxf_set(&op, "other", pxf_images(&other));
    for (int i = 0; i < 8; i++) {
        other = gray(addends[i / 4], 1, SIDE, SIDE);
        CHECK_OK(pxf_run(gpu, &image, &image, &op, 1, NULL));
    }
    CHECK(byte_at(gpu, pixels, AREA - 1, NULL) == 44, "the second image was stale");
    pxf_free(gpu, addends[1]);
    CHECK_REFUSED(pxf_run(gpu, &image, &image, &op, 1, NULL), "other: pointer");
    pxf_free(gpu, addends[0]);
    pxf_free(gpu, pixels);
    pxf_context_destroy(gpu);
}

static void test_a_repeated_call_sees_its_lists(void)
{
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    void *pixels[] = {filled(gpu, 0, AREA), filled(gpu, 0, AREA), filled(gpu, 0, AREA)};
    pxf_image images[] = {pxf_image_at(pixels[0], SIDE, SIDE, 0),
                          pxf_image_at(pixels[1], SIDE, SIDE, 0)};
    pxf_batch list = pxf_image_list(images, 2, 1, PXF_U8, PXF_HWC);
    float beta[] = {1, 1};
    pxf_op op = pxf_op_with("brightness", "beta", pxf_each_list(beta, 1));
    for (int i = 0; i < 9; i++) {
        beta[1] = i < 3 ? 1 : 10;
        images[1].planes[0].data = pixels[i < 6 ? 1 : 2];
        CHECK_OK(pxf_run(gpu, &list, &list, &op, 1, NULL));
    }
    const int expected[] = {9, 33, 30};
    for (int i = 0; i < 3; i++)
        CHECK(byte_at(gpu, pixels[i], AREA - 1, NULL) == expected[i], "image %d is stale", i);
    pxf_free(gpu, pixels[2]);
    CHECK_REFUSED(pxf_run(gpu, &list, &list, &op, 1, NULL), "src: image 1: pointer");
    pxf_free(gpu, pixels[0]);
    pxf_free(gpu, pixels[1]);
    pxf_context_destroy(gpu);
}

static void check_flips_in_place(pxf_context *gpu, pxf_context *cpu, pixel_format format,
                                 pxf_shape shape, uint64_t *seed)
{
    pxf_run_options options = pxf_run_defaults();
    options.flags = PXF_RUN_COPY_SOURCE;
    twins t;
    make_twins(&t, gpu, format, &shape, 1, false, seed);
    t.on_host.images = t.on_device.images = NULL;
    t.on_host.first = t.host_images[0];
    t.on_device.first = t.device_images[0];
    for (int axes = 1; axes < 4; axes++) {
        pxf_op flip = pxf_flip(pxf_all(axes & 1), pxf_all(axes >> 1));
        uint64_t launches = pxf_context_count(gpu, PXF_COUNTER_LAUNCHES);
        CHECK_OK(pxf_run_with(gpu, &t.on_device, &t.on_device, &flip, 1, &options));
        CHECK_OK(pxf_run_with(cpu, &t.on_host, &t.on_host, &flip, 1, &options));
        CHECK(pxf_context_count(gpu, PXF_COUNTER_LAUNCHES) == launches + 1, "it made a copy");
        CHECK(twins_differ_by(&t) == 0, "%dx%d, axes %d", shape.width, shape.height, axes);
    }
    free_twins(&t);
}

static void test_a_flip_in_place_is_one_launch(void)
{
    const pixel_format formats[] = {{.dtype = PXF_U8, .layout = PXF_HWC, .channels = 3},
                                    {.dtype = PXF_F32, .layout = PXF_CHW, .channels = 2},
                                    {.dtype = PXF_U16, .layout = PXF_HWC, .channels = 3, .gap = 1}};
    const int32_t sizes[][2] = {{1, 1}, {2, 2}, {3, 5}, {256, 4}, {257, 3}, {700, 6}};
    pxf_context *gpu = open_gpu(NULL);
    pxf_context *cpu;
    if (!gpu || !CHECK_OK(pxf_context_create(&cpu, PXF_DEVICE_CPU)))
        return;
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        for (size_t k = 0; k < COUNT_OF(sizes); k++)
            check_flips_in_place(gpu, cpu, formats[i],
                                 (pxf_shape){.width = sizes[k][0], .height = sizes[k][1]}, &seed);
    pxf_context_destroy(cpu);
    pxf_context_destroy(gpu);
}

static void test_a_long_batch_keeps_the_values_of_the_call(void)
{
    enum {
        COUNT = 4500 /* more than one launch's table holds */
    };
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    float beta[COUNT];
    uint8_t result[COUNT];
    void *pixels = filled(gpu, 1, COUNT);
    pxf_batch batch = gray(pixels, COUNT, 1, 1);
    pxf_op op = pxf_brightness(pxf_all(1), pxf_each(beta));
    for (int i = 0; i < COUNT; i++)
        beta[i] = (float)(i % 251);
    CHECK_OK(pxf_run(gpu, &batch, &batch, &op, 1, NULL));
    memset(beta, 0, sizeof beta);
    CHECK_OK(pxf_copy(gpu, result, pixels, COUNT, NULL));
    for (int i = 0; i < COUNT; i++)
        CHECK(result[i] == 1 + i % 251, "image %d is %d", i, result[i]);
    uint64_t launches = pxf_context_count(gpu, PXF_COUNTER_LAUNCHES);
    CHECK(launches == (device_of_gpu() == PXF_DEVICE_HIP ? 10 : 2), "it took %d launches",
          (int)launches);
    pxf_free(gpu, pixels);
    pxf_context_destroy(gpu);
}

static void test_a_kernel_too_large_to_pass_by_value(void)
{
    enum {
        WIDTH = 101,
        WEIGHTS = WIDTH * WIDTH
    };
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    static float weights[WEIGHTS];
    weights[WEIGHTS / 2] = 2;
    weights[WEIGHTS - 1] = 1;
    void *source = upload(gpu, (uint8_t[]){5, 20, 30, 40}, 4);
    void *target = filled(gpu, 0, 4);
    pxf_batch src = gray(source, 1, 2, 2);
    pxf_batch dst = gray(target, 1, 2, 2);
    pxf_op op = pxf_with(pxf_convolve(pxf_list(weights, WEIGHTS), WIDTH, WIDTH, 1), "border",
                         pxf_word("replicate"));
    CHECK_OK(pxf_run(gpu, &src, &dst, &op, 1, NULL));
    CHECK(byte_at(gpu, target, 3, NULL) == 2 * 40 + 5, "twice the pixel, and the far corner");
    pxf_free(gpu, source);
    pxf_free(gpu, target);
    pxf_context_destroy(gpu);
}

static uint64_t kernels_loaded(const pxf_context *gpu)
{
    return pxf_context_count(gpu, PXF_COUNTER_COMPILES) +
           pxf_context_count(gpu, PXF_COUNTER_CACHE_LOADS);
}

static void test_no_size_needs_a_kernel_once_prepared(void)
{
    enum {
        FRAME = 200
    };
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    pxf_batch src = gray(NULL, 1, FRAME, FRAME);
    pxf_batch dst = gray(NULL, 1, SIDE, SIDE);
    pxf_box box = {0, 0, 9, 9};
    pxf_op ops[] = {pxf_crop(pxf_each(&box)), pxf_resize(SIDE, SIDE, PXF_FILTER_CUBIC)};
    CHECK_OK(pxf_prepare(gpu, &src, &dst, ops, 2, NULL, NULL));
    uint64_t prepared = kernels_loaded(gpu);
    void *source = src.first.planes[0].data = filled(gpu, 7, (size_t)FRAME * FRAME);
    void *target = dst.first.planes[0].data = filled(gpu, 0, AREA);
    uint64_t seed = 1;
    for (int i = 0; i < (kind_of_gpu() == GPU_REAL ? 100000 : 30); i++) {
        int32_t most = i % 2 ? SIDE : FRAME;
        box = (pxf_box){0, 0, random_between(&seed, 1, most), random_between(&seed, 1, most)};
        CHECK_OK(pxf_run(gpu, &src, &dst, ops, 2, NULL));
    }
    CHECK(prepared > 0 && kernels_loaded(gpu) == prepared, "a run loaded a kernel");
    CHECK(byte_at(gpu, target, AREA - 1, NULL) == 7, "a constant stays");
    pxf_free(gpu, source);
    pxf_free(gpu, target);
    pxf_context_destroy(gpu);
}

/* Cubic and 4 taps: alone, the small image takes one kernel; beside a large one, the other. */
static void check_place_in_batch(pxf_context *gpu, pxf_dtype dtype)
{
    uint64_t seed = 2;
    pxf_shape sizes[] = {{.width = 23, .height = 11}, {.width = 150, .height = 90}};
    pxf_shape results[] = {{.width = 50, .height = 37}, {.width = 50, .height = 37}};
    twins src;
    twins dst;
    make_twins(&src, gpu, (pixel_format){.dtype = dtype, .channels = 1}, sizes, 2, true, &seed);
    make_twins(&dst, gpu, (pixel_format){.dtype = PXF_F32, .channels = 1}, results, 2, true, &seed);
    pxf_op op = pxf_resize(50, 37, PXF_FILTER_CUBIC);
    CHECK_OK(pxf_run(gpu, &src.on_device, &dst.on_device, &op, 1, NULL));
    for (int i = 0; i < 2; i++)
        CHECK_OK(pxf_copy(gpu, dst.host[i], dst.device[i], dst.size[i], NULL));
    src.on_device.count = dst.on_device.count = 1;
    CHECK_OK(pxf_run(gpu, &src.on_device, &dst.on_device, &op, 1, NULL));
    CHECK(twins_differ_by(&dst) == 0, "an image of %s depends on its batch", pxf_dtype_name(dtype));
    free_twins(&src);
    free_twins(&dst);
}

static void test_an_image_does_not_depend_on_its_batch(void)
{
    pxf_context *gpu = open_gpu(NULL);
    if (!gpu)
        return;
    check_place_in_batch(gpu, PXF_U8);
    check_place_in_batch(gpu, PXF_F32);
    pxf_context_destroy(gpu);
}

/* The driver's calls that only the tests make. */
#define TEST_CALLS(PAIR)                                                                           \
    PAIR(create_stream, cuStreamCreate, hipStreamCreateWithFlags, (void **stream, unsigned flags)) \
    PAIR(destroy_stream, cuStreamDestroy_v2, hipStreamDestroy, (void *stream))                     \
    PAIR(begin_capture, cuStreamBeginCapture_v2, hipStreamBeginCapture, (void *stream, int mode))  \
    PAIR(end_capture, cuStreamEndCapture, hipStreamEndCapture, (void *stream, void **graph))       \
    PAIR(instantiate, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags,                   \
         (void **runnable, void *graph, unsigned long long flags))                                 \
    PAIR(launch_graph, cuGraphLaunch, hipGraphLaunch, (void *runnable, void *stream))              \
    PAIR(destroy_runnable, cuGraphExecDestroy, hipGraphExecDestroy, (void *runnable))              \
    PAIR(destroy_graph, cuGraphDestroy, hipGraphDestroy, (void *graph))

static struct {
    TEST_CALLS(PXF_DECLARE_PAIR)
} calls;

static pxf_context *open_real_gpu(void)
{
    static const char *const of_cuda[] = {TEST_CALLS(PXF_CUDA_SYMBOL) NULL};
    static const char *const of_hip[] = {TEST_CALLS(PXF_HIP_SYMBOL) NULL};
    if (kind_of_gpu() != GPU_REAL) {
        skip_test("it needs a real GPU");
        return NULL;
    }
    pxf_context *gpu = open_gpu(NULL);
    const char *const *symbols = device_of_gpu() == PXF_DEVICE_HIP ? of_hip : of_cuda;
    if (gpu && !CHECK(!pxf_find_symbols(driver_library(), symbols, &calls), "an old driver"))
        exit(1);
    return gpu;
}

static void *new_stream(void)
{
    const pxf_driver *driver;
    void *context = NULL;
    void *stream = NULL;
    CHECK(pxf_start_driver(device_of_gpu(), &driver) == PXF_OK &&
              (!driver->retain || driver->retain(&context, 0) == 0) &&
              driver->enter(context, 0) == 0 && calls.create_stream(&stream, 1) == 0,
          "no stream");
    return stream;
}

/* Adds its own number to its own image many times, through two passes and the context's scratch. */
typedef struct worker {
    pthread_t thread;
    pxf_context *gpu;
    int number;
    void *pixels[2];
} worker;

enum {
    ROUNDS = 24
};

static void *work(void *argument)
{
    const worker *w = argument;
    void *stream = new_stream();
    pxf_op ops[] = {pxf_box_blur(3, 3), pxf_brightness(pxf_all(1), pxf_all(w->number)),
                    pxf_median_blur(3)};
    for (int round = 0; round < ROUNDS; round++) {
        pxf_batch src = gray(w->pixels[round % 2], 1, SIDE, SIDE);
        pxf_batch dst = gray(w->pixels[!(round % 2)], 1, SIDE, SIDE);
        CHECK_OK(pxf_run(w->gpu, &src, &dst, ops, COUNT_OF(ops), stream));
    }
    calls.destroy_stream(stream);
    return NULL;
}

static void start_worker(worker *w, pxf_context *gpu, int number)
{
    *w = (worker){
        .gpu = gpu, .number = number, .pixels = {filled(gpu, 0, AREA), filled(gpu, 0, AREA)}};
    if (pthread_create(&w->thread, NULL, work, w) != 0)
        exit(1);
}

static void check_worker(worker *w)
{
    pxf_free(w->gpu, w->pixels[1]); /* which waits for every stream */
    CHECK(byte_at(w->gpu, w->pixels[0], AREA / 2, NULL) == ROUNDS * w->number, "worker %d is wrong",
          w->number);
    pxf_free(w->gpu, w->pixels[0]);
}

static void test_eight_threads_on_eight_streams(void)
{
    pxf_context *gpu = open_real_gpu();
    if (!gpu)
        return;
    worker workers[8];
    for (int i = 0; i < 8; i++)
        start_worker(&workers[i], gpu, i + 1);
    for (int i = 0; i < 8; i++)
        pthread_join(workers[i].thread, NULL);
    for (int i = 0; i < 8; i++)
        check_worker(&workers[i]);
    pxf_context_destroy(gpu);
}

/* The other thread compiles, allocates and runs while this one captures in the strictest mode. */
static void *capture(pxf_context *gpu, const pxf_batch *src, const pxf_batch *dst,
                     const pxf_op *ops, size_t op_count, void *stream)
{
    worker other = {
        .gpu = gpu, .number = 3, .pixels = {filled(gpu, 0, AREA), filled(gpu, 0, AREA)}};
    void *graph = NULL;
    void *runnable = NULL;
    CHECK(calls.begin_capture(stream, 0) == 0, "no capture");
    if (pthread_create(&other.thread, NULL, work, &other) != 0)
        exit(1);
    CHECK_OK(pxf_run(gpu, src, dst, ops, op_count, stream));
    pthread_join(other.thread, NULL);
    CHECK(calls.end_capture(stream, &graph) == 0 && calls.instantiate(&runnable, graph, 0) == 0,
          "the capture was spoilt");
    calls.destroy_graph(graph);
    check_worker(&other);
    return runnable;
}

/* Each launch first reads the rows that the one before it writes last. */
static void test_a_kernel_sees_all_that_the_last_one_wrote(void)
{
    enum {
        LONG = 2048,
        TURNS = 250
    };
    static uint8_t result[LONG * LONG];
    pxf_context *gpu = open_real_gpu();
    if (!gpu)
        return;
    void *pixels[] = {filled(gpu, 0, sizeof result), filled(gpu, 0, sizeof result)};
    pxf_batch images[] = {gray(pixels[0], 1, LONG, LONG), gray(pixels[1], 1, LONG, LONG)};
    pxf_op ops[] = {pxf_op_named("flip"), pxf_brightness(pxf_all(1), pxf_all(1))};
    pxf_set(ops, "vertical", pxf_all(true));
    for (int i = 0; i < TURNS; i++)
        CHECK_OK(pxf_run(gpu, &images[i % 2], &images[1 - i % 2], ops, COUNT_OF(ops), NULL));
    CHECK_OK(pxf_copy(gpu, result, pixels[TURNS % 2], sizeof result, NULL));
    CHECK(result[0] == TURNS && memcmp(result, result + 1, sizeof result - 1) == 0,
          "a launch overtook another");
    pxf_free(gpu, pixels[0]);
    pxf_free(gpu, pixels[1]);
    pxf_context_destroy(gpu);
}

static void test_a_graph_replays_with_new_pixels_and_boxes(void)
{
    pxf_context *gpu = open_real_gpu();
    if (!gpu)
        return;
    void *stream = new_stream();
    void *source = filled(gpu, 0, AREA);
    void *target = filled(gpu, 0, AREA);
    pxf_box *box = filled(gpu, 0, sizeof *box);
    float beta = 5;
    pxf_batch src = gray(source, 1, SIDE, SIDE);
    pxf_batch dst = gray(target, 1, 4, 4);
    pxf_op ops[] = {pxf_crop(pxf_each(box)), pxf_resize(4, 4, PXF_FILTER_LINEAR),
                    pxf_box_blur(3, 3), pxf_brightness(pxf_all(1), pxf_each(&beta))};
    void *runnable = capture(gpu, &src, &dst, ops, COUNT_OF(ops), stream);
    beta = 99;
    for (int32_t row = 0; row < SIDE && runnable; row += 5) {
        uint8_t pixels[AREA];
        for (int i = 0; i < AREA; i++)
            pixels[i] = (uint8_t)(row + i / SIDE * 10);
        CHECK_OK(pxf_copy(gpu, source, pixels, AREA, stream));
        CHECK_OK(pxf_copy(gpu, box, &(pxf_box){2, row, 11, 1}, sizeof *box, stream));
        CHECK(calls.launch_graph(runnable, stream) == 0, "no replay");
        CHECK(byte_at(gpu, target, 15, stream) == 11 * row + 5, "the replay for row %d is wrong",
              row);
    }
    calls.destroy_runnable(runnable);
    calls.destroy_stream(stream);
    pxf_free(gpu, source);
    pxf_free(gpu, target);
    pxf_free(gpu, box);
    pxf_context_destroy(gpu);
}

/* An image of 2.7 GB, all 0 but for its last row, goes through each kernel. */
static void test_images_past_two_gigabytes(void)
{
    enum {
        LONG = 30000,
        ROW = 3 * LONG
    };
    static const char *const chains[] = {
        "brightness", "resize width=30000 height=30000", "convolve kernel=0,0,0,0,1,0,0,0,0",
        "warp_affine matrix=1,0,0,0,1,0", "resize width=14000 height=30000 filter=area"};
    pxf_context *gpu = open_real_gpu();
    if (!gpu)
        return;
    void *source = NULL;
    void *target = NULL;
    void *black = filled(gpu, 0, 3);
    void *mark = filled(gpu, 200, ROW);
    CHECK_OK(pxf_alloc(gpu, &source, (size_t)ROW * LONG));
    CHECK_OK(pxf_alloc(gpu, &target, (size_t)ROW * LONG));
    pxf_batch dot = pxf_tensor(black, 1, 1, 1, 3, PXF_U8, PXF_HWC);
    pxf_batch src = pxf_tensor(source, 1, LONG, LONG, 3, PXF_U8, PXF_HWC);
    pxf_op spread = pxf_resize(LONG, LONG, PXF_FILTER_NEAREST);
    CHECK_OK(pxf_run(gpu, &dot, &src, &spread, 1, NULL));
    CHECK_OK(pxf_copy(gpu, (char *)source + (size_t)ROW * (LONG - 1), mark, ROW, NULL));
    for (size_t i = 0; i < COUNT_OF(chains); i++) {
        pxf_chain *chain;
        pxf_shape shape = {0};
        pxf_batch whole = pxf_tensor(target, 1, LONG, LONG, 3, PXF_U8, PXF_HWC);
        CHECK_OK(pxf_run(gpu, &dot, &whole, &spread, 1, NULL));
        CHECK_OK(pxf_chain_parse(&chain, chains[i]));
        CHECK_OK(pxf_output_shapes(&src, pxf_chain_ops(chain), 1, NULL, &shape, 1));
        pxf_batch dst = pxf_tensor(target, 1, shape.width, LONG, 3, PXF_U8, PXF_HWC);
        dst.first.planes[0].row_stride = ROW;
        CHECK_OK(pxf_run(gpu, &src, &dst, pxf_chain_ops(chain), 1, NULL));
        size_t last = (size_t)ROW * (LONG - 1) + 3 * (size_t)shape.width - 1;
        CHECK(byte_at(gpu, target, last, NULL) == 200 &&
                  byte_at(gpu, target, last - ROW, NULL) == 0,
              "%s lost the mark", chains[i]);
        pxf_chain_destroy(chain);
    }
    void *all[] = {source, target, black, mark};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        pxf_free(gpu, all[i]);
    pxf_context_destroy(gpu);
}

int main(int argc, char **argv)
{
    const test_case tests[] = {
        TEST(test_memory_on_the_wrong_device_is_refused),
        TEST(test_a_repeated_call_sees_what_has_changed),
        TEST(test_a_repeated_call_sees_its_second_image),
        TEST(test_a_repeated_call_sees_its_lists),
        TEST(test_a_flip_in_place_is_one_launch),
        TEST(test_a_long_batch_keeps_the_values_of_the_call),
        TEST(test_a_kernel_too_large_to_pass_by_value),
        TEST(test_no_size_needs_a_kernel_once_prepared),
        TEST(test_an_image_does_not_depend_on_its_batch),
        TEST(test_eight_threads_on_eight_streams),
        TEST(test_a_kernel_sees_all_that_the_last_one_wrote),
        TEST(test_a_graph_replays_with_new_pixels_and_boxes),
        TEST(test_images_past_two_gigabytes),
    };
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
