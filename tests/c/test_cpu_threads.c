/* The pool, and that no way of sharing out the work shows in a result. */
#include "test_cpu_support.h"

#include "cpu/pool.h"

#include <pthread.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/wait.h>

#ifdef __SANITIZE_THREAD__
#define SANITIZES_THREADS
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define SANITIZES_THREADS
#endif
#endif

static const char *const texts[] = {
    "resize width=257 height=190 filter=lanczos normalize mean=0.4,0.5,0.6 std=0.25",
    "resize width=701 height=555 flip vertical=1 pad top=40 bottom=9 border=reflect",
    "resize width=333 height=777 filter=nearest",
    "letterbox width=320 height=320 fill=114 antialias=0",
    "gaussian_blur sigma=1.5 median_blur size=3 box_blur size=3",
    "warp_affine width=400 height=301 matrix=0.8,0.5,-30,-0.5,0.8,90 filter=cubic",
    "brightness alpha=0.4 equalize",
};

enum {
    CHAINS = COUNT_OF(texts)
};

static pxf_batch source;
static pxf_chain *chains[CHAINS];
static pxf_batch serial[CHAINS];

static bool gives_serial_results(pxf_context *ctx, int first)
{
    bool same = true;
    for (int k = 0; k < CHAINS; k++) {
        int i = (first + k) % CHAINS;
        same &= CHECK(gives(ctx, chains[i], &source, &serial[i]), "%s", texts[i]);
    }
    return same;
}

static void any_number_of_threads(void)
{
    for (int32_t threads = 2; threads < 30; threads += threads - 1) {
        pxf_context *ctx = new_context(pxf_best_isa(), threads);
        gives_serial_results(ctx, 0);
        pxf_context_destroy(ctx);
    }
}

static void *call_in_turn(void *ctx)
{
    static atomic_int callers;
    gives_serial_results(ctx, callers++);
    return NULL;
}

static void callers_at_the_same_time(void)
{
    pxf_context *ctx = new_context(pxf_best_isa(), 3);
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        CHECK(pthread_create(&threads[i], NULL, call_in_turn, ctx) == 0, "no thread");
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    pxf_context_destroy(ctx);
}

static void run_backwards(void *user, void (*task)(void *data, size_t index), void *data,
                          size_t count)
{
    *(size_t *)user += count;
    while (count > 0)
        task(data, --count);
}

static void the_callers_pool(void)
{
    size_t tasks = 0;
    pxf_context_options options = pxf_context_defaults();
    options.threads = 5;
    options.parallel_for = run_backwards;
    options.parallel_user = &tasks;
    pxf_context *ctx = context_with(pxf_best_isa(), options);
    uint8_t pixels[2][64 * 64] = {0};
    pxf_batch from = pxf_tensor(pixels[0], 1, 64, 64, 1, PXF_U8, PXF_HWC);
    pxf_batch to = pxf_tensor(pixels[1], 1, 64, 64, 1, PXF_U8, PXF_HWC);
    CHECK_OK(pxf_run(ctx, &from, &to, NULL, 0, NULL));
    CHECK(tasks == 0, "a small call was shared out");
    gives_serial_results(ctx, 0);
    CHECK(tasks >= 5 * CHAINS, "the pool was given only %zu tasks", tasks);
    pxf_context_destroy(ctx);
}

/* No task ends before all have begun, so this hangs unless each has a thread. */
static void meet(void *barrier, size_t index)
{
    (void)index;
    pthread_barrier_wait(barrier);
}

static void gather_threads(pxf_pool *pool)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, pool->threads);
    pxf_pool_run(pool, meet, &barrier, pool->threads);
    pthread_barrier_destroy(&barrier);
}

static void a_forked_child_has_threads_again(void)
{
    if (is_emulated()) {
        skip_test("qemu-user 7.2 aborts when a forked child starts a thread");
        return;
    }
#ifdef SANITIZES_THREADS
    skip_test("ThreadSanitizer allows no threads after a fork");
    return;
#endif
    pxf_pool pool = {.threads = 4};
    pxf_context *ctx = new_context(pxf_best_isa(), 3);
    gather_threads(&pool);
    gives_serial_results(ctx, 0);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        alarm(120);
    gather_threads(&pool);
    bool same = gives_serial_results(ctx, 0);
    pxf_pool_stop(&pool);
    pxf_context_destroy(ctx);
    if (child == 0)
        _exit(!same);
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0,
          "the child's status is %d", status);
}

static void cores_follow_the_affinity_mask(void)
{
    cpu_set_t all;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    if (sched_getaffinity(0, sizeof all, &all) != 0 || pxf_usable_cores() < 2 ||
        sched_setaffinity(0, sizeof one, &one) != 0) {
        skip_test("there is no second core to give up");
        return;
    }
    CHECK(pxf_usable_cores() == 1, "%d cores", pxf_usable_cores());
    sched_setaffinity(0, sizeof all, &all);
}

static void cores_follow_the_cgroups_quota(void)
{
    /* With no text, a folder. */
    static const char *const files[][2] = {
        {"pod", NULL},
        {"pod/box", NULL},
        {"free", NULL},
        {"cpu,cpuacct", NULL},
        {"pod/cpu.max", "250000 100000\n"},
        {"pod/box/cpu.max", "800000 100000\n"},
        {"free/cpu.max", "max 100000\n"},
        {"cpu,cpuacct/cpu.cfs_quota_us", "50000\n"},
        {"cpu,cpuacct/cpu.cfs_period_us", "100000\n"},
        {"nested", "0::/pod/box\n"},
        {"unlimited", "0::/free\n"},
        {"container", "5:memory:/pod\n4:cpu,cpuacct:/docker/1f\n"},
    };
    static const struct {
        const char *membership;
        int32_t cores;
    } cases[] = {{"nested", 3}, {"unlimited", INT32_MAX}, {"container", 1}, {"missing", INT32_MAX}};
    char root[] = "cgroups-XXXXXX";
    char path[100];
    if (!CHECK(mkdtemp(root), "no folder"))
        return;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        snprintf(path, sizeof path, "%s/%s", root, files[i][0]);
        FILE *file = files[i][1] ? fopen(path, "w") : NULL;
        CHECK(file ? fputs(files[i][1], file) >= 0 && fclose(file) == 0 : mkdir(path, 0700) == 0,
              "cannot make %s", path);
    }
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        snprintf(path, sizeof path, "%s/%s", root, cases[i].membership);
        CHECK(pxf_cgroup_cores(path, root) == cases[i].cores, "%s: %d cores", path,
              pxf_cgroup_cores(path, root));
    }
    for (size_t i = COUNT_OF(files); i-- > 0;) {
        snprintf(path, sizeof path, "%s/%s", root, files[i][0]);
        remove(path);
    }
    remove(root);
}

int main(int argc, char **argv)
{
    static const test_case tests[] = {
        TEST(any_number_of_threads),
        TEST(callers_at_the_same_time),
        TEST(the_callers_pool),
        TEST(a_forked_child_has_threads_again),
        TEST(cores_follow_the_affinity_mask),
        TEST(cores_follow_the_cgroups_quota),
    };
    uint64_t seed = 1;
    source = new_tensor(3, 411, 333, 3, PXF_U8, PXF_HWC, &seed);
    pxf_context *ctx = new_context(pxf_best_isa(), 1);
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = parse(texts[i]);
        serial[i] = result_of(ctx, chains[i], &source, i % 2 ? PXF_U8 : PXF_F32, i % 3 == 0);
    }
    pxf_context_destroy(ctx);
    return run_tests(tests, COUNT_OF(tests), argc, argv);
}
