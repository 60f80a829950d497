/*
 * What a call through the C interface costs the host. `host_calls MODE` prints lines of a name and
 * a time in microseconds, and fails if a call does or if its output is wrong.
 */
#include <pixfuse/pixfuse.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#ifdef BENCH_NPP
#include "npp_context.h"
#endif

enum {
    ROUNDS = 15,
    CALLS = 1000
};

/* A linear resize of packed RGB, without antialiasing. */
typedef struct resize {
    pxf_context *ctx;
    pxf_batch src, dst;
    pxf_op op;
    void *pixels; /* the source, on the host */
} resize;

typedef void caller(const resize *job);

static void require(bool good, const char *reason)
{
    if (!good) {
        fprintf(stderr, "%s\n", reason);
        exit(1);
    }
}

static void check(pxf_status status)
{
    if (status != PXF_OK)
        require(false, pxf_last_error());
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static int by_value(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void print_median(const char *name, double *times, size_t count)
{
    qsort(times, count, sizeof *times, by_value);
    printf("%s %.3f\n", name, times[count / 2]);
}

static size_t bytes_of(const pxf_batch *batch)
{
    return (size_t)batch->first.width * batch->first.height * 3 * pxf_dtype_size(batch->dtype);
}

static void *data_of(const pxf_batch *batch)
{
    return batch->first.planes[0].data;
}

static pxf_batch allocate(pxf_context *ctx, int width, int height, pxf_dtype dtype)
{
    pxf_batch batch = pxf_tensor(NULL, 1, width, height, 3, dtype, PXF_HWC);
    check(pxf_alloc(ctx, &batch.first.planes[0].data, bytes_of(&batch)));
    return batch;
}

/* Allocating starts CUDA, so that is outside every timing. */
static resize set_up(pxf_device device, pxf_dtype dtype, int width, int height, int side)
{
    resize job = {.op = pxf_resize(side, side, PXF_FILTER_LINEAR)};
    pxf_set(&job.op, "antialias", pxf_all(false));
    check(pxf_context_create(&job.ctx, device));
    job.src = allocate(job.ctx, width, height, dtype);
    job.dst = allocate(job.ctx, side, side, dtype);
    job.pixels = malloc(bytes_of(&job.src));
    require(job.pixels, "out of memory");
    uint32_t noise = 1;
    for (int i = 0; i < width * height * 3; i++) {
        noise = noise * 1664525 + 1013904223;
        if (dtype == PXF_U8)
            ((uint8_t *)job.pixels)[i] = (uint8_t)(noise >> 24);
        else
            ((float *)job.pixels)[i] = (float)(noise >> 24);
    }
    check(pxf_copy(job.ctx, data_of(&job.src), job.pixels, bytes_of(&job.src), NULL));
    return job;
}

static double sample(const pxf_batch *batch, const void *pixels, int x, int y, int channel)
{
    size_t at = ((size_t)y * batch->first.width + x) * 3 + channel;
    return batch->dtype == PXF_U8 ? (double)((const uint8_t *)pixels)[at]
                                  : (double)((const float *)pixels)[at];
}

/* Shrinking keeps all four taps inside the image. */
static double answer(const resize *job, int column, int row, int channel)
{
    const pxf_batch *src = &job->src;
    double x = (column + 0.5) * src->first.width / job->dst.first.width - 0.5;
    double y = (row + 0.5) * src->first.height / job->dst.first.height - 0.5;
    double sum = 0;
    for (int j = (int)y; j <= (int)y + 1; j++)
        for (int i = (int)x; i <= (int)x + 1; i++)
            sum += (1 - fabs(x - i)) * (1 - fabs(y - j)) * sample(src, job->pixels, i, j, channel);
    return sum;
}

static void check_and_free(resize *job)
{
    int side = job->dst.first.width;
    double limit = job->dst.dtype == PXF_U8 ? 1 : 255e-4;
    void *output = malloc(bytes_of(&job->dst));
    require(output, "out of memory");
    check(pxf_copy(job->ctx, output, data_of(&job->dst), bytes_of(&job->dst), NULL));
    for (int i = 0; i < side * side * 3; i++) {
        int x = i / 3 % side, y = i / 3 / side;
        double error = sample(&job->dst, output, x, y, i % 3) - answer(job, x, y, i % 3);
        require(fabs(error) <= limit, "the output is wrong");
    }
    free(output);
    free(job->pixels);
    pxf_free(job->ctx, data_of(&job->src));
    pxf_free(job->ctx, data_of(&job->dst));
    pxf_context_destroy(job->ctx);
}

static void call_ours(const resize *job)
{
    check(pxf_run(job->ctx, &job->src, &job->dst, &job->op, 1, NULL));
}

/* The wait for the last calls is left out. */
static double time_calls(const resize *job, caller *call)
{
    double start = now();
    for (int i = 0; i < CALLS; i++)
        call(job);
    double each = (now() - start) / CALLS;
    check(pxf_synchronize(job->ctx, NULL));
    return each;
}

static double time_until_done(const resize *job)
{
    double start = now();
    call_ours(job);
    check(pxf_synchronize(job->ctx, NULL));
    return now() - start;
}

#ifdef BENCH_NPP
static NppStreamContext npp;

static void call_npp(const resize *job)
{
    int from = job->src.first.width, to = job->dst.first.width;
    NppStatus status =
        nppiResize_8u_C3R_Ctx(data_of(&job->src), from * 3, (NppiSize){from, from},
                              (NppiRect){0, 0, from, from}, data_of(&job->dst), to * 3,
                              (NppiSize){to, to}, (NppiRect){0, 0, to, to}, NPPI_INTER_LINEAR, npp);
    require(status >= 0, "nppiResize failed");
}

static caller *start_peer(void)
{
    require(describe_gpu(&npp) == cudaSuccess, "CUDA's runtime does not start");
    return call_npp;
}
#else
static caller *start_peer(void)
{
    return NULL;
}
#endif

/* The peer samples on another grid, so only this is known: its output is as bright as noise. */
static void check_peer(const resize *job, caller *peer)
{
    size_t size = bytes_of(&job->dst), sum = 0;
    uint8_t *output = calloc(size, 1);
    require(output, "out of memory");
    check(pxf_copy(job->ctx, data_of(&job->dst), output, size, NULL));
    peer(job);
    check(pxf_copy(job->ctx, output, data_of(&job->dst), size, NULL));
    for (size_t i = 0; i < size; i++)
        sum += output[i];
    free(output);
    require(sum > 120 * size && sum < 135 * size, "the peer's output is wrong");
}

/* The peer goes first in each round, so the output that is checked is ours. */
static void time_small_calls(resize job, caller *peer)
{
    double ours[ROUNDS], theirs[ROUNDS];
    if (peer)
        check_peer(&job, peer);
    for (int round = -1; round < ROUNDS; round++) {
        int slot = round < 0 ? 0 : round; /* a round to warm up, which is overwritten */
        theirs[slot] = peer ? time_calls(&job, peer) : 0;
        ours[slot] = time_calls(&job, call_ours);
    }
    check_and_free(&job);
    print_median("pixfuse", ours, ROUNDS);
    if (peer)
        print_median("NPP", theirs, ROUNDS);
}

static void time_frame(void)
{
    resize job = set_up(PXF_DEVICE_CUDA, PXF_F32, 1920, 1080, 512);
    double first = time_until_done(&job), later[CALLS];
    for (int i = 0; i < CALLS; i++)
        later[i] = time_until_done(&job);
    check_and_free(&job);
    printf("first %.3f\n", first);
    print_median("later", later, CALLS);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 2 ? argv[1] : "";
    if (strcmp(mode, "cpu") == 0) {
        time_small_calls(set_up(PXF_DEVICE_CPU, PXF_U8, 4, 4, 2), NULL);
    } else if (strcmp(mode, "gpu") == 0) {
        resize job = set_up(PXF_DEVICE_CUDA, PXF_U8, 64, 64, 32);
        time_small_calls(job, start_peer());
    } else {
        require(strcmp(mode, "frame") == 0, "usage: host_calls cpu|gpu|frame");
        time_frame();
    }
    return 0;
}
