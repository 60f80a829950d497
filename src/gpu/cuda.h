/* Our declarations of what CUDA's driver and NVRTC have, and HIP lacks. */
#ifndef PXF_GPU_CUDA_H
#define PXF_GPU_CUDA_H

#include "gpu/driver.h"

enum {
    PXF_OLDEST_CUDA = 12010, /* the first to pass 32 KB of parameters */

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
    PXF_CU_LAUNCH_EARLY = 6 /* programmatic stream serialisation */
};

typedef struct pxf_cu_launch_attribute {
    int id, padding;
    _Alignas(8) int value[16];
} pxf_cu_launch_attribute;

typedef struct pxf_cu_launch {
    pxf_grid grid;
    const pxf_cu_launch_attribute *attributes;
    unsigned attribute_count;
} pxf_cu_launch;

#define PXF_CUDA_CALLS(CALL)                                                        \
    CALL(error_text, cuGetErrorString, (int error, const char **text))              \
    CALL(retain_primary, cuDevicePrimaryCtxRetain, (void **context, int device))    \
    CALL(release_primary, cuDevicePrimaryCtxRelease_v2, (int device))               \
    CALL(current_context, cuCtxGetCurrent, (void **context))                        \
    CALL(current_device, cuCtxGetDevice, (int *device))                             \
    CALL(push_context, cuCtxPushCurrent_v2, (void *context))                        \
    CALL(pop_context, cuCtxPopCurrent_v2, (void **context))                         \
    CALL(is_capturing, cuStreamIsCapturing, (void *stream, int *status))            \
    CALL(load_library, cuLibraryLoadData,                                           \
         (void **library, const void *code, void *jit_options, void *jit_values,    \
          unsigned jit_count, void *options, void *values, unsigned count))         \
    CALL(kernel_function, cuKernelGetFunction, (void **function, void *kernel))     \
    CALL(set_kernel_attribute, cuKernelSetAttribute,                                \
         (int attribute, int value, void *kernel, int device))                      \
    CALL(launch, cuLaunchKernelEx,                                                  \
         (const pxf_cu_launch *how, void *kernel, void **parameters, void **extra)) \
    CALL(copy, cuMemcpyAsync, (void *to, const void *from, size_t size, void *stream))

#define PXF_NVRTC_CALLS(CALL)                                         \
    CALL(architecture_count, nvrtcGetNumSupportedArchs, (int *count)) \
    CALL(architectures, nvrtcGetSupportedArchs, (int *architectures)) \
    CALL(ptx_size, nvrtcGetPTXSize, (void *program, size_t *size))    \
    CALL(ptx, nvrtcGetPTX, (void *program, char *ptx))

extern pxf_compiler pxf_nvrtc;

#endif
