/* A maker's driver behind one table. cuda.c and hip.c each fill one at run time. */
#ifndef PXF_GPU_DRIVER_H
#define PXF_GPU_DRIVER_H

#include "gpu/compiler.h"

#include <pixfuse/pixfuse.h>

/* The calls, numbers and structs that CUDA and HIP have alike. */
#define PXF_DRIVER_CALLS(PAIR)                                                               \
    PAIR(version, cuDriverGetVersion, hipRuntimeGetVersion, (int *version))                  \
    PAIR(init, cuInit, hipInit, (unsigned flags))                                            \
    PAIR(device_count, cuDeviceGetCount, hipGetDeviceCount, (int *count))                    \
    PAIR(device_at, cuDeviceGet, hipDeviceGet, (int *device, int ordinal))                   \
    PAIR(device_name, cuDeviceGetName, hipDeviceGetName, (char *name, int size, int device)) \
    PAIR(device_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute,                      \
         (int *value, int attribute, int device))                                            \
    PAIR(exchange_capture_mode, cuThreadExchangeStreamCaptureMode,                           \
         hipThreadExchangeStreamCaptureMode, (int *mode))                                    \
    PAIR(unload, cuLibraryUnload, hipModuleUnload, (void *module))                           \
    PAIR(find_kernel, cuLibraryGetKernel, hipModuleGetFunction,                              \
         (void **kernel, void *module, const char *name))                                    \
    PAIR(alloc, cuMemAlloc_v2, hipMalloc, (void **memory, size_t size))                      \
    PAIR(free, cuMemFree_v2, hipFree, (void *memory))                                        \
    PAIR(create_pool, cuMemPoolCreate, hipMemPoolCreate,                                     \
         (void **pool, const pxf_pool_options *options))                                     \
    PAIR(destroy_pool, cuMemPoolDestroy, hipMemPoolDestroy, (void *pool))                    \
    PAIR(set_pool_attribute, cuMemPoolSetAttribute, hipMemPoolSetAttribute,                  \
         (void *pool, int attribute, void *value))                                           \
    PAIR(alloc_in_stream, cuMemAllocFromPoolAsync, hipMallocFromPoolAsync,                   \
         (void **memory, size_t size, void *pool, void *stream))                             \
    PAIR(free_in_stream, cuMemFreeAsync, hipFreeAsync, (void *memory, void *stream))         \
    PAIR(fill_words, cuMemsetD32Async, hipMemsetD32Async,                                    \
         (void *memory, int value, size_t count, void *stream))                              \
    PAIR(synchronize, cuStreamSynchronize, hipStreamSynchronize, (void *stream))

enum {
    PXF_DRIVER_OUT_OF_MEMORY = 2,
    PXF_POOL_PINNED = 1,
    PXF_POOL_ON_DEVICE = 1,
    PXF_POOL_KEEPS_BYTES = 4,
    PXF_CAPTURE_RELAXED = 2
};

typedef struct pxf_pool_options {
    int allocation_type, handle_types, location_type, location;
    void *security;
    unsigned char reserved[64];
} pxf_pool_options;

typedef struct pxf_gpu_limits {
    char architecture[16]; /* sm_90, gfx90a */
    const char *needed;    /* null, or what pixfuse needs in place of this GPU */
    int multiprocessors, shared_bytes;
    uint8_t largest_table_class;
    bool launches_early; /* see wait_for_earlier_kernels */
} pxf_gpu_limits;

typedef struct pxf_grid {
    unsigned blocks[3], threads[3], shared_bytes;
    void *stream;
} pxf_grid;

/* What gives an int gives 0, or an error's number. */
typedef struct pxf_driver {
    PXF_DRIVER_CALLS(PXF_DECLARE_PAIR)
    pxf_device device;
    const char *title;
    pxf_compiler *compiler;

    /* These two neither load nor start anything. Memory that is not this maker's is the host's. */
    bool (*is_loaded)(void);
    pxf_place (*locate)(uintptr_t address);
    /* Whether the machine may have such a GPU, where that is much quicker than to open it. */
    bool (*is_likely)(void);
    /* Fills the calls and starts the driver, or says what is missing. The rest need it done. */
    pxf_status (*open)(void);

    void (*print_version)(pxf_text *text);
    const char *(*take_error)(int error);
    void (*read_limits)(int device, pxf_gpu_limits *limits);
    /* The calling thread's, or -1. */
    int (*current_device)(void);
    /* A context on the device, to be entered. HIP has none, and so leaves these two null. */
    int (*retain)(void **context, int device);
    void (*release)(int device);
    int (*enter)(void *context, int device);
    void (*leave)(int earlier_device);

    /* The code must outlive the module. */
    int (*load)(void **module, const void *code);
    /* May be null. */
    int (*set_up_kernel)(void *kernel, int device, const pxf_gpu_limits *limits);
    int (*launch)(void *kernel, const pxf_grid *grid, const pxf_gpu_limits *limits,
                  void **parameters);
    int (*copy)(void *to, const void *from, size_t size, void *stream);
} pxf_driver;

extern pxf_driver pxf_cuda, pxf_hip;

/*
 * Starts a driver and finds its compiler, once in a process, or says why it cannot. For
 * PXF_DEVICE_AUTO that is the first that works, starting with the one that the program has loaded.
 */
pxf_status pxf_start_driver(pxf_device device, const pxf_driver **driver);

/* PXF_OK for a `result` of 0; otherwise a message on what was being done. */
pxf_status pxf_driver_status(const pxf_driver *driver, int result, const char *doing);

#endif
