/* The shim's libamdhip64, for GPUs of the architecture SHIM_GFX, or else like the MI200. */
#include "gpu/hip.h"
#include "machine.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    HSA_NOT_STARTED = 0x100B,
    MOST_PARAMETER_BYTES = 4096
};

_Thread_local int current_gpu;
static _Thread_local int last_error;

static const char *architecture(void)
{
    const char *chosen = getenv("SHIM_GFX");
    return chosen ? chosen : "gfx90a:sramecc+:xnack-";
}

/* clang-format off */
DOES(shim_version, (int *version), *version = PXF_OLDEST_HIP)
DOES(hipGetDevice, (int *device), *device = current_gpu)
DOES(hipSetDevice, (int device), current_gpu = device)
DOES(hipMemcpyAsync, (void *to, const void *from, size_t size, int kind, void *stream), memmove(to, from, size))
DOES(hipModuleLoadData, (void **module, const void *code), return load_code(module, code))
DOES(hsa_system_get_info, (int attribute, void *value), return is_started() ? 0 : HSA_NOT_STARTED)
/* clang-format on */

SHIM_API const char *hipGetErrorString(int error)
{
    return "the shim refused";
}

SHIM_API int hipGetLastError(void)
{
    int error = last_error;
    last_error = 0;
    return error;
}

int shim_device_attribute(int *value, int attribute, int device)
{
    *value = attribute == PXF_HIP_MOST_SHARED_BYTES ? SHARED_BYTES
             : attribute == PXF_HIP_MULTIPROCESSORS ? MULTIPROCESSORS
                                                    : 0;
    return 0;
}

SHIM_API int hipGetDeviceProperties(pxf_hip_properties *properties, int device)
{
    (void)snprintf(properties->architecture, sizeof properties->architecture, "%s", architecture());
    return 0;
}

/* As in HIP 5, asking starts the runtime, and an ordinary address is an error. */
SHIM_API int hipPointerGetAttributes(pxf_hip_pointer *attributes, void *address)
{
    shim_init(0);
    pxf_place found = find_allocation(address);
    *attributes = (pxf_hip_pointer){.device = found.gpu, .on_device = found.high ? address : NULL};
    return found.high ? 0 : (last_error = INVALID_VALUE);
}

SHIM_API int hipMemGetAddressRange(void **start, size_t *size, void *address)
{
    pxf_place found = find_allocation(address);
    *start = (void *)found.low;
    *size = found.high - found.low;
    return found.high ? 0 : (last_error = INVALID_VALUE);
}

SHIM_API int hipModuleLaunchKernel(void *kernel, unsigned blocks_x, unsigned blocks_y,
                                   unsigned blocks_z, unsigned threads_x, unsigned threads_y,
                                   unsigned threads_z, unsigned shared_bytes, void *stream,
                                   void **parameters, void **extra)
{
    pxf_grid grid = {
        {blocks_x, blocks_y, blocks_z}, {threads_x, threads_y, threads_z}, shared_bytes, stream};
    unsigned width = strncmp(architecture(), "gfx9", 4) == 0 ? 64 : 32;
    return launch_kernel(kernel, &grid, width, MOST_PARAMETER_BYTES, parameters[0]);
}
