/* The shim's libcuda, for GPUs like the H100. */
#include "gpu/cuda.h"
#include "machine.h"

#include <stdlib.h>

enum {
    NO_CONTEXT = 201,
    TYPE_DEVICE = 2,
    MOST_PARAMETER_BYTES = 32764
};

static int contexts[GPUS];
_Thread_local int current_gpu = -1;
static _Thread_local int gpu_below = -1;

/* clang-format off */
DOES(cuGetErrorString, (int error, const char **text), *text = "the shim refused")
DOES(cuDevicePrimaryCtxRetain, (int **context, int device), *context = contexts + device)
DOES(cuDevicePrimaryCtxRelease_v2, (int device), )
DOES(cuCtxGetCurrent, (void **context), *context = current_gpu < 0 ? NULL : contexts + current_gpu)
DOES(cuCtxGetDevice, (int *device), *device = current_gpu)
DOES(cuCtxPushCurrent_v2, (const int *context), gpu_below = current_gpu; current_gpu = (int)(context - contexts))
DOES(cuCtxPopCurrent_v2, (void **context), current_gpu = gpu_below; gpu_below = -1)
DOES(cuStreamIsCapturing, (void *stream, int *status), *status = 0)
DOES(cuKernelGetFunction, (void **function, void *kernel), *function = kernel)
DOES(cuKernelSetAttribute, (int attribute, int value, void *kernel, int device), )
DOES(cuMemcpyAsync, (void *to, const void *from, size_t size, void *stream), memmove(to, from, size))
DOES(cuGetExportTable, (const void **table, const void *id), return INVALID_VALUE) /* NVRTC asks */
/* clang-format on */

int shim_version(int *version)
{
    const char *chosen = getenv("SHIM_CUDA_VERSION");
    *version = chosen ? (int)strtol(chosen, NULL, 10) : 13000;
    return 0;
}

int shim_device_attribute(int *value, int attribute, int device)
{
    const char *chosen = getenv("SHIM_SM");
    int architecture = chosen ? (int)strtol(chosen, NULL, 10) : 90;
    *value = attribute == PXF_CU_MAJOR               ? architecture / 10
             : attribute == PXF_CU_MINOR             ? architecture % 10
             : attribute == PXF_CU_MOST_SHARED_BYTES ? SHARED_BYTES
             : attribute == PXF_CU_MULTIPROCESSORS   ? MULTIPROCESSORS
                                                     : 0;
    return 0;
}

SHIM_API int cuPointerGetAttributes(unsigned count, const int *attributes, void **values,
                                    const void *address)
{
    if (!is_started())
        return NOT_STARTED;
    pxf_place found = find_allocation(address);
    for (unsigned i = 0; found.high && i < count; i++) {
        if (attributes[i] == PXF_CU_POINTER_TYPE)
            *(unsigned *)values[i] = TYPE_DEVICE;
        else if (attributes[i] == PXF_CU_POINTER_DEVICE)
            *(int *)values[i] = found.gpu;
        else if (attributes[i] == PXF_CU_POINTER_START)
            *(uint64_t *)values[i] = found.low;
        else if (attributes[i] == PXF_CU_POINTER_SIZE)
            *(size_t *)values[i] = found.high - found.low;
    }
    return 0;
}

SHIM_API int cuLibraryLoadData(void **library, const void *code, void *jit_options,
                               void *jit_values, unsigned jit_count, void *options, void *values,
                               unsigned count)
{
    return load_code(library, code);
}

SHIM_API int cuLaunchKernelEx(const pxf_cu_launch *how, void *kernel, void **parameters,
                              void **extra)
{
    return current_gpu < 0
               ? NO_CONTEXT
               : launch_kernel(kernel, &how->grid, SHIM_WARP, MOST_PARAMETER_BYTES, parameters[0]);
}
