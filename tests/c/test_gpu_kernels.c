/*
 * A covering set of the GPU's kernels against the CPU, on batches of mixed sizes at every
 * alignment. The Python tests judge both devices by references that share no code with them.
 */
#include "kernel_cases/effects.h"
#include "kernel_cases/filters.h"
#include "kernel_cases/measures.h"
#include "kernel_cases/own_steps.h"
#include "kernel_cases/resizes.h"
#include "kernel_cases/stages.h"
#include "kernel_cases/subsampling.h"
#include "kernel_cases/warps.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct trial {
    const kernel_case *test;
    pxf_context *gpu, *cpu;
    uint64_t seed;
    bool tidy;
    bool uniform; /* tidy, and all of one size whose rows are aligned */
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
    for (int i = 0; t->uniform && i < MAX_TWINS; i++)
        shapes[i] =
            (pxf_shape){.width = (width + 15) / 16 * 16, .height = height < 20 ? height : 20};
}

static void bind_arg(trial *t, size_t op, size_t index)
{
    pxf_arg *on_host = &t->host_ops[op].args[index];
    pxf_value *on_device = &t->device_ops[op].args[index].value;
    bool is_map = strcmp(on_host->key, "map") == 0;
    if (is_map || strcmp(on_host->key, "other") == 0) {
        pxf_shape shapes[MAX_TWINS];
        twins *second = &t->seconds[t->second_count++];
        CHECK_OK(pxf_output_shapes(&t->src.on_host, t->host_ops, op, NULL, shapes, MAX_TWINS));
        pixel_format format = {PXF_U8, t->src.on_host.layout, shapes[0].channels, PXF_COLOR_ANY, 0,
                               false};
        if (is_map)
            format = (pixel_format){PXF_F32, PXF_HWC, 2, .skewed = t->test->from.skewed};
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
          test->chain, difference,
          t->uniform ? "uniform"
          : t->tidy  ? "tidy"
                     : "ragged");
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
    if (CHECK_OK(
            pxf_output_shapes(&t->src.on_host, t->host_ops, op_count, NULL, shapes, MAX_TWINS))) {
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

/* PIXFUSE_TEST_PART=2/8 runs the third eighth of the cases, once each and on one thread: for slow
 * tools. */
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
        /* Only passes with no step have kernels for such a batch. */
        if (kind_of_gpu() != GPU_COMPILE_ONLY && (q->cases == without_step || q->cases == effects))
            run_trial(
                &(trial){&q->cases[i], q->gpu, q->cpu, .seed = i, .tidy = true, .uniform = true},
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
    while (parts == 1 && helpers < sysconf(_SC_NPROCESSORS_ONLN) - 1 &&
           helpers < (long)COUNT_OF(threads) &&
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

/* clang-format off */
#define EACH_LIST(f) \
    f(without_step) \
    f(effects) \
    f(subsampling) \
    f(few_taps) \
    f(many_taps) \
    f(filters) \
    f(warps) \
    f(own_steps) \
    f(measures)
/* clang-format on */
#define LIST_TEST(cases) TEST(test_##cases),

EACH_LIST(TEST_OF_CASES)

int main(int argc, char **argv)
{
    char *chosen = getenv("PIXFUSE_TEST_PART");
    if (chosen && strchr(chosen, '/')) {
        part = strtoul(chosen, &chosen, 10);
        parts = strtoul(chosen + 1, NULL, 10);
    }
    if (part >= parts)
        return 1;
    const test_case tests[] = {EACH_LIST(LIST_TEST)};
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
