/* The GPU's driver, opened at run time. These declarations follow CUDA's driver API. */
#ifndef PXF_GPU_DRIVER_H
#define PXF_GPU_DRIVER_H

#include "core/error.h"

enum {
    PXF_OLDEST_CUDA = 12010, /* the first to pass 32 KB of parameters */

    PXF_CU_OUT_OF_MEMORY = 2,
    PXF_CU_MULTIPROCESSORS = 16,
    PXF_CU_MAJOR = 75,
    PXF_CU_MINOR = 76,
    PXF_CU_MOST_SHARED_BYTES = 97,
    PXF_CU_KERNEL_SHARED_BYTES = 8,
    PXF_CU_POINTER_TYPE = 2,
    PXF_CU_POINTER_IS_MANAGED = 8,
    PXF_CU_POINTER_DEVICE = 9,
    PXF_CU_POINTER_START = 11,
    PXF_CU_POINTER_SIZE = 12,
    PXF_CU_TYPE_HOST = 1,
    PXF_CU_POOL_KEEPS_BYTES = 4,
    PXF_CU_CAPTURE_RELAXED = 2,
    PXF_CU_LAUNCH_EARLY = 6 /* programmatic stream serialisation */
};

typedef struct pxf_cu_pool_options {
    int allocation_type, handle_types, location_type, location;
    void *security;
    unsigned char reserved[64];
} pxf_cu_pool_options;

typedef struct pxf_cu_launch_attribute {
    int id, padding;
    _Alignas(8) int value[16];
} pxf_cu_launch_attribute;

typedef struct pxf_cu_launch {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    const pxf_cu_launch_attribute *attributes;
    unsigned attribute_count;
} pxf_cu_launch;

/* Each gives 0, or an error's number. */
#define PXF_DRIVER_CALLS(CALL)                                                                  \
    CALL(init, "cuInit", (unsigned flags))                                                      \
    CALL(version, "cuDriverGetVersion", (int *version))                                         \
    CALL(error_text, "cuGetErrorString", (int error, const char **text))                        \
    CALL(device_count, "cuDeviceGetCount", (int *count))                                        \
    CALL(device_at, "cuDeviceGet", (int *device, int ordinal))                                  \
    CALL(device_name, "cuDeviceGetName", (char *name, int size, int device))                    \
    CALL(device_attribute, "cuDeviceGetAttribute", (int *value, int attribute, int device))     \
    CALL(retain_primary, "cuDevicePrimaryCtxRetain", (void **context, int device))              \
    CALL(release_primary, "cuDevicePrimaryCtxRelease_v2", (int device))                         \
    CALL(current_context, "cuCtxGetCurrent", (void **context))                                  \
    CALL(current_device, "cuCtxGetDevice", (int *device))                                       \
    CALL(push_context, "cuCtxPushCurrent_v2", (void *context))                                  \
    CALL(pop_context, "cuCtxPopCurrent_v2", (void **context))                                   \
    CALL(exchange_capture_mode, "cuThreadExchangeStreamCaptureMode", (int *mode))               \
    CALL(is_capturing, "cuStreamIsCapturing", (void *stream, int *status))                      \
    CALL(pointer_attributes, "cuPointerGetAttributes",                                          \
         (unsigned count, const int *attributes, void **values, uint64_t address))              \
    CALL(load_library, "cuLibraryLoadData",                                                     \
         (void **library, const void *code, void *jit_options, void *jit_values,                \
          unsigned jit_count, void *options, void *values, unsigned count))                     \
    CALL(unload_library, "cuLibraryUnload", (void *library))                                    \
    CALL(find_kernel, "cuLibraryGetKernel", (void **kernel, void *library, const char *name))   \
    CALL(kernel_function, "cuKernelGetFunction", (void **function, void *kernel))               \
    CALL(set_kernel_attribute, "cuKernelSetAttribute",                                          \
         (int attribute, int value, void *kernel, int device))                                  \
    CALL(launch, "cuLaunchKernelEx",                                                            \
         (const pxf_cu_launch *how, void *kernel, void **parameters, void **extra))             \
    CALL(alloc, "cuMemAlloc_v2", (uint64_t * address, size_t size))                             \
    CALL(free, "cuMemFree_v2", (uint64_t address))                                              \
    CALL(create_pool, "cuMemPoolCreate", (void **pool, const pxf_cu_pool_options *options))     \
    CALL(destroy_pool, "cuMemPoolDestroy", (void *pool))                                        \
    CALL(set_pool_attribute, "cuMemPoolSetAttribute", (void *pool, int attribute, void *value)) \
    CALL(alloc_in_stream, "cuMemAllocFromPoolAsync",                                            \
         (uint64_t * address, size_t size, void *pool, void *stream))                           \
    CALL(free_in_stream, "cuMemFreeAsync", (uint64_t address, void *stream))                    \
    CALL(copy, "cuMemcpyAsync", (uint64_t to, uint64_t from, size_t size, void *stream))        \
    CALL(fill_words, "cuMemsetD32Async",                                                        \
         (uint64_t address, unsigned value, size_t count, void *stream))                        \
    CALL(synchronize, "cuStreamSynchronize", (void *stream))

/* NOLINTNEXTLINE(bugprone-macro-parentheses): they are a declarator and a list of parameters */
#define PXF_DECLARE_CALL(name, symbol, parameters) int(*name) parameters;

typedef struct pxf_driver {
    PXF_DRIVER_CALLS(PXF_DECLARE_CALL)
} pxf_driver;

/* Loads and starts the driver, once in a process, or says why it cannot. */
pxf_status pxf_start_driver(const pxf_driver **driver);

/* PXF_OK for a `result` of 0; otherwise a message on what was being done. */
pxf_status pxf_driver_status(const pxf_driver *driver, int result, const char *doing);

/* Fills a table of `count` functions from a library; gives the first name that it lacks, or null.
 */
const char *pxf_find_symbols(void *library, const char *const *names, size_t count, void *table);

#define PXF_SYMBOL_OF_CALL(name, symbol, parameters) symbol,

#endif
