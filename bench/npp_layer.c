/*
 * libpixfuse_npp beside NPP: the same calls on the same memory, taking turns in one process.
 *
 *     npp_layer REPEATS OURS THEIRS...    the paths of the libraries; 0 repeats only compiles
 *
 * A figure is the median time of a call in a queue of them, so it is the host's cost or the GPU's,
 * whichever is greater. Each line is a row's label, the size, and our and NPP's microseconds.
 */
#ifdef BENCH_NPP
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <npp.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    MOST_REPEATS = 99,
    MARGIN = 16,            /* rows before and after each image, which filters may read */
    TURNS = 4,              /* sets of images, so that no 4K call finds its own in the cache */
    IMAGE_BYTES = 160 << 20 /* 4K of four floats, with margins */
};

/* What the rows of npp_rows/ may use. */
static NppiSize size, half_size;
static NppiRect whole, half;
static void *src, *other, *dst; /* the sources are random bytes that make floats from 0.5 to 2 */
static void *extra[3];          /* further destinations */
static float *maps[2];          /* x and y of a lens that bulges */
static void *scratch;           /* 160 MB */

/* The step of `size` for pixels of so many bytes, as nppiMalloc gives it. */
#define STEP(pixel_bytes) ((size.width * (pixel_bytes) + 511) / 512 * 512)
#define SRC(pixel_bytes) src, STEP(pixel_bytes)
#define OTHER(pixel_bytes) other, STEP(pixel_bytes)
#define DST(pixel_bytes) dst, STEP(pixel_bytes)
/* A copy of an array on the GPU, made once for each row and size. */
#define ON_GPU(...) on_gpu(__COUNTER__, (__VA_ARGS__), sizeof(__VA_ARGS__))

static char *images[TURNS][6];
static NppStreamContext stream;
static int repeats;
static void *libraries[32];
static struct {
    void *memory;
    bool is_filled;
} tables[256];

static void *on_gpu(int number, const void *table, size_t bytes)
{
    if (!tables[number].memory)
        cudaMalloc(&tables[number].memory, bytes);
    if (!tables[number].is_filled)
        cudaMemcpy(tables[number].memory, table, bytes, cudaMemcpyHostToDevice);
    tables[number].is_filled = true;
    return tables[number].memory;
}

static void take_turn(int turn)
{
    void **pointers[] = {&src, &other, &dst, &extra[0], &extra[1], &extra[2]};
    for (int i = 0; i < 6; i++)
        *pointers[i] = images[size.width > 1000 ? turn % TURNS : 0][i] + MARGIN * STEP(16) + 512;
}

typedef NppStatus row_call(void *function);

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

/* Negative if a call failed. */
static double time_calls(row_call *call, void *function, int count)
{
    double start = now();
    for (int i = 0; i < count; i++) {
        take_turn(i);
        if (!function || call(function) < NPP_SUCCESS)
            return -1;
    }
    return cudaDeviceSynchronize() == cudaSuccess ? (now() - start) / count : -1;
}

static int by_time(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_row(const char *label, const char *symbol, row_call *call)
{
    void *functions[2] = {dlsym(libraries[0], symbol), NULL};
    for (int i = 1; libraries[i] && !functions[1]; i++)
        functions[1] = dlsym(libraries[i], symbol);
    double times[2][MOST_REPEATS + 1];
    for (int i = 0; i <= repeats; i++) /* the first warms up */
        for (int side = 0; side < 2; side++)
            times[side][i] = time_calls(call, functions[side],
                                        !i                  ? TURNS
                                        : size.width > 1000 ? 12
                                                            : 200);
    for (int side = 0; side < 2; side++)
        qsort(times[side] + 1, (size_t)repeats, sizeof(double), by_time);
    int middle = (repeats + 1) / 2;
    printf("%s\t%dx%d\t%.2f\t%.2f\n", label, size.width, size.height, times[0][middle],
           times[1][middle]);
    (void)fflush(stdout);
}

/* A row is ROW(name, arguments) or NOTED_ROW(name, "note", arguments), without nppi and _Ctx. */
#define ROW(name, ...) NOTED_ROW(name, "", __VA_ARGS__)
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b
#define NOTED_ROW(name, note, ...) NUMBERED_ROW(JOIN(row_, __COUNTER__), name, note, __VA_ARGS__)
#define NUMBERED_ROW(row, name, note, ...)                                                \
    static NppStatus row(void *function)                                                  \
    {                                                                                     \
        return ((__typeof__(nppi##name##_Ctx) *)function)(__VA_ARGS__, stream);           \
    }                                                                                     \
    __attribute__((constructor)) static void JOIN(add_, row)(void)                        \
    {                                                                                     \
        rows[row_count++] = (struct row_entry){#name " " note, "nppi" #name "_Ctx", row}; \
    }

static struct row_entry {
    const char *label, *symbol;
    row_call *call;
} rows[256];
static int row_count;

#include "npp_rows/pixels.h"

#include "npp_rows/geometry.h"

static bool make_images(void)
{
    unsigned *words = malloc(IMAGE_BYTES);
    bool made = words && cudaMalloc(&scratch, IMAGE_BYTES) == cudaSuccess &&
                cudaMalloc((void **)&maps[0], IMAGE_BYTES) == cudaSuccess &&
                cudaMalloc((void **)&maps[1], IMAGE_BYTES) == cudaSuccess;
    unsigned state = 1;
    for (size_t i = 0; made && i < IMAGE_BYTES / sizeof *words; i++)
        words[i] = 0x3F000000U | (state = state * 1664525U + 1013904223U) >> 8;
    for (int i = 0; made && i < 6 * TURNS; i++) {
        char **image = &images[i / 6][i % 6];
        made = cudaMalloc((void **)image, IMAGE_BYTES) == cudaSuccess &&
               cudaMemcpy(*image, words, IMAGE_BYTES, cudaMemcpyHostToDevice) == cudaSuccess;
    }
    free(words);
    return made;
}

static void fill_maps(void)
{
    static float row[2][4096];
    for (int y = 0; y < size.height; y++) {
        for (int x = 0; x < size.width; x++) {
            float u = (float)x / (float)size.width - 0.5F;
            float v = (float)y / (float)size.height - 0.5F;
            float bulge = 0.9F + 0.2F * (u * u + v * v);
            row[0][x] = (0.5F + u * bulge) * (float)size.width;
            row[1][x] = (0.5F + v * bulge) * (float)size.height;
        }
        for (int axis = 0; axis < 2; axis++)
            cudaMemcpy((char *)maps[axis] + (size_t)y * STEP(4), row[axis], STEP(4),
                       cudaMemcpyHostToDevice);
    }
}

static void time_rows(int width, int height, const char *only)
{
    size = (NppiSize){width, height};
    half_size = (NppiSize){width / 2, height / 2};
    whole = (NppiRect){0, 0, width, height};
    half = (NppiRect){0, 0, width / 2, height / 2};
    fill_maps();
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++)
        tables[i].is_filled = false;
    for (int i = 0; i < row_count; i++)
        if (!only || strstr(rows[i].label, only))
            time_row(rows[i].label, rows[i].symbol, rows[i].call);
}

static int fail(const char *reason)
{
    (void)fprintf(stderr, "npp_layer: %s\n", reason);
    return 1;
}

int main(int count, char **arguments)
{
    repeats = count > 3 ? (int)strtol(arguments[1], NULL, 10) : -1;
    if (repeats < 0 || repeats > MOST_REPEATS || count > 32)
        return fail("give the repeats, our library, and NPP's libraries");
    /* NPP's libraries call each other, and must not find our functions of the same names. */
    for (int i = 2; i < count; i++)
        if (!(libraries[i - 2] = dlopen(arguments[i], RTLD_NOW | RTLD_LOCAL)))
            return fail(dlerror());
    if (!make_images())
        return fail("it needs a GPU with 5 GB free");
    ((__typeof__(nppGetStreamContext) *)dlsym(libraries[0], "nppGetStreamContext"))(&stream);
    if (cudaStreamCreate(&stream.hStream) != cudaSuccess)
        return fail("cannot make a stream");
    time_rows(64, 64, getenv("BENCH_ROWS"));
    time_rows(3840, 2160, getenv("BENCH_ROWS"));
    return 0;
}
#endif
