/*
 * A stand-in for CUDA on machines with no GPU. Its compiler builds the kernels' own source for the
 * host, and its driver runs each thread of a block as a fibre, so that the sanitizers see every
 * index and barrier. It is a test aid, and no substitute for a run on a GPU.
 */
#ifndef PXF_TESTS_SHIM_H
#define PXF_TESTS_SHIM_H

#include <stddef.h>

#define SHIM_API __attribute__((visibility("default")))

enum {
    SHIM_MOST_WARPS = 8
};

typedef struct shim_index {
    unsigned x, y, z;
} shim_index;

/* What the thread that is running sees. */
typedef struct shim_thread {
    shim_index thread, block;
    char *shared;
    void (*wait)(int for_whole_block);
} shim_thread;

typedef void shim_kernel(const shim_thread *thread, const void *parameters);

/* The shim's machine code is this, and then a shared library that exports `shim_run`. */
typedef struct shim_code {
    char magic[8];
    size_t size;
} shim_code;

#define SHIM_MAGIC "pxfshim"

void shim_launch(shim_kernel *kernel, const void *parameters, shim_index grid, unsigned warps,
                 size_t shared_bytes);

#endif
