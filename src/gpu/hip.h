/* Our declarations of what HIP has, and CUDA lacks. They hold from HIP 5.2 on. */
#ifndef PXF_GPU_HIP_H
#define PXF_GPU_HIP_H

#include "gpu/driver.h"

enum {
    PXF_OLDEST_HIP = 50200000, /* the first with pools of memory */

    PXF_HIP_MULTIPROCESSORS = 63,
    PXF_HIP_MOST_SHARED_BYTES = 74,
    PXF_HIP_COPY_ANYWHERE = 4
};

/* The numbers of `type` changed with HIP 6, so it is never read. */
typedef struct pxf_hip_pointer {
    int type, device;
    void *on_device, *on_host;
    int is_managed;
    unsigned flags;
} pxf_hip_pointer;

/* HIP 6 has a larger struct, but gave its call another symbol. */
typedef struct pxf_hip_properties {
    _Alignas(8) char before[396];
    char architecture[256]; /* gfx90a:sramecc+:xnack- */
    char after[140];
} pxf_hip_properties;

#define PXF_HIP_CALLS(CALL)                                                                     \
    CALL(clear_error, hipGetLastError, (void))                                                  \
    CALL(properties, hipGetDeviceProperties, (pxf_hip_properties * properties, int device))     \
    CALL(current_device, hipGetDevice, (int *device))                                           \
    CALL(set_device, hipSetDevice, (int device))                                                \
    CALL(pointer, hipPointerGetAttributes, (pxf_hip_pointer * attributes, const void *address)) \
    CALL(range, hipMemGetAddressRange, (void **start, size_t *size, void *address))             \
    CALL(load, hipModuleLoadData, (void **module, const void *code))                            \
    CALL(launch, hipModuleLaunchKernel,                                                         \
         (void *kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,                \
          unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes,    \
          void *stream, void **parameters, void **extra))                                       \
    CALL(copy, hipMemcpyAsync, (void *to, const void *from, size_t size, int kind, void *stream))

/* The one call that gives no error's number. */
typedef const char *pxf_hip_error_text(int error);

#endif
