/*
 * A stand-in for CUDA and for HIP on machines with no GPU. Its compiler builds the kernels' own
 * source for the host, and its driver runs each thread of a block as a fibre, so that the
 * sanitizers see every index and barrier. It is a test aid, and no substitute for a run on a GPU.
 */
#ifndef PXF_TESTS_SHIM_H
#define PXF_TESTS_SHIM_H

#include <stddef.h>

#define SHIM_API __attribute__((visibility("default")))

enum {
    SHIM_WARP = 32,
    SHIM_MOST_THREADS = 256
};

typedef struct shim_index {
    unsigned x, y, z;
} shim_index;

/* What the thread that is running sees. */
typedef struct shim_thread {
    shim_index thread, block;
    unsigned width; /* of a wavefront: one warp, or two */
    char *shared;
    void (*wait_for_warp)(void);
    void (*wait_for_block)(size_t site); /* which tells one barrier from another */
} shim_thread;

typedef void shim_kernel(const shim_thread *thread, const void *parameters);

typedef struct shim_export {
    shim_kernel *run;
    size_t parameter_bytes;
    unsigned most_threads;
} shim_export;

/* The shim's machine code is this, and then a shared library that has `shim_exported`. */
typedef struct shim_code {
    char magic[8];
    size_t size;
} shim_code;

#define SHIM_MAGIC "pxfshim"

/* For tests, in either driver. One allocation, pool or module fails for want of memory; none for
 * -1. */
SHIM_API void shim_fail_after(int successes);
SHIM_API int shim_things_held(void);

#endif
