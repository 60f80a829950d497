/* The shim's libcuda: one GPU, whose memory is the host's, and whose streams run at once. */
#include "gpu/driver.h"
#include "shim.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    INVALID_VALUE = 1,
    INVALID_IMAGE = 200,
    NO_CONTEXT = 201,
    SHARED_BYTES = 64 << 10,
    TYPE_DEVICE = 2
};

typedef struct allocation {
    struct allocation *next;
    char *memory;
    size_t size;
} allocation;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static allocation *allocations;
static _Thread_local int contexts_pushed;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DOES(name, parameters, action) \
    SHIM_API int name parameters       \
    {                                  \
        action;                        \
        return 0;                      \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
DOES(cuInit, (unsigned flags), )
DOES(cuDriverGetVersion, (int *version), *version = 13000)
DOES(cuGetErrorString, (int error, const char **text), *text = "the shim refused")
DOES(cuDeviceGetCount, (int *count), *count = 1)
DOES(cuDeviceGet, (int *device, int ordinal), *device = ordinal)
DOES(cuDeviceGetName, (char *name, int size, int device), (void)snprintf(name, size, "host shim"))
DOES(cuDevicePrimaryCtxRetain, (void **context, int device), *context = &lock)
DOES(cuDevicePrimaryCtxRelease_v2, (int device), )
DOES(cuCtxGetCurrent, (void **context), *context = contexts_pushed ? &lock : NULL)
DOES(cuCtxGetDevice, (int *device), *device = 0)
DOES(cuCtxPushCurrent_v2, (void *context), contexts_pushed++)
DOES(cuCtxPopCurrent_v2, (void **context), contexts_pushed--)
DOES(cuThreadExchangeStreamCaptureMode, (int *mode), )
DOES(cuStreamIsCapturing, (void *stream, int *status), *status = 0)
DOES(cuLibraryUnload, (void *library), )
DOES(cuLibraryGetKernel, (void **kernel, void *library, const char *name), *kernel = library)
DOES(cuKernelGetFunction, (void **function, void *kernel), *function = kernel)
DOES(cuKernelSetAttribute, (int attribute, int value, void *kernel, int device), )
DOES(cuMemPoolCreate, (void **pool, const pxf_cu_pool_options *options), *pool = &lock)
DOES(cuMemPoolDestroy, (void *pool), )
DOES(cuMemPoolSetAttribute, (void *pool, int attribute, void *value), )
DOES(cuMemcpyAsync, (uint64_t to, uint64_t from, size_t size, void *stream), memmove((void *)to, (void *)from, size))
DOES(cuStreamSynchronize, (void *stream), )
DOES(cuGetExportTable, (const void **table, const void *id), return INVALID_VALUE) /* NVRTC asks */
/* clang-format on */

SHIM_API int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    /* With one multiprocessor, small images already get the tiles that large ones get on a GPU. */
    *value = attribute == PXF_CU_MAJOR               ? 9
             : attribute == PXF_CU_MOST_SHARED_BYTES ? SHARED_BYTES
                                                     : attribute == PXF_CU_MULTIPROCESSORS;
    return 0;
}

SHIM_API int cuMemAlloc_v2(uint64_t *address, size_t size)
{
    allocation *added = malloc(sizeof *added);
    void *memory = NULL;
    if (!added || size > (size_t)1 << 36 || posix_memalign(&memory, 256, size) != 0) {
        free(added);
        return PXF_CU_OUT_OF_MEMORY;
    }
    pthread_mutex_lock(&lock);
    *added = (allocation){allocations, memset(memory, 0xFF, size), size};
    allocations = added;
    pthread_mutex_unlock(&lock);
    *address = (uintptr_t)memory;
    return 0;
}

/* The caller holds the lock. */
static allocation **find(uint64_t address)
{
    allocation **link = &allocations;
    while (*link && address - (uintptr_t)(*link)->memory >= (*link)->size)
        link = &(*link)->next;
    return link;
}

SHIM_API int cuMemFree_v2(uint64_t address)
{
    pthread_mutex_lock(&lock);
    allocation **link = find(address);
    allocation *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    if (!found)
        return INVALID_VALUE;
    free(found->memory);
    free(found);
    return 0;
}

SHIM_API int cuMemAllocFromPoolAsync(uint64_t *address, size_t size, void *pool, void *stream)
{
    return cuMemAlloc_v2(address, size);
}

SHIM_API int cuMemFreeAsync(uint64_t address, void *stream)
{
    return cuMemFree_v2(address);
}

SHIM_API int cuMemsetD32Async(uint64_t address, unsigned value, size_t count, void *stream)
{
    for (size_t i = 0; i < count; i++)
        ((unsigned *)address)[i] = value;
    return 0;
}

SHIM_API int cuPointerGetAttributes(unsigned count, const int *attributes, void **values,
                                    uint64_t address)
{
    pthread_mutex_lock(&lock);
    const allocation *found = *find(address);
    for (unsigned i = 0; found && i < count; i++) {
        if (attributes[i] == PXF_CU_POINTER_TYPE)
            *(unsigned *)values[i] = TYPE_DEVICE;
        else if (attributes[i] == PXF_CU_POINTER_START)
            *(uint64_t *)values[i] = (uintptr_t)found->memory;
        else if (attributes[i] == PXF_CU_POINTER_SIZE)
            *(size_t *)values[i] = found->size;
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

/* Code from the real NVRTC loads too, so that it can be prepared; it only cannot be launched. */
SHIM_API int cuLibraryLoadData(void **library, const void *code, void *jit_options,
                               void *jit_values, unsigned jit_count, void *options, void *values,
                               unsigned count)
{
    const shim_code *header = code;
    *library = &lock;
    if (strcmp(header->magic, SHIM_MAGIC) != 0)
        return 0;
    int file = memfd_create("kernel", MFD_CLOEXEC); /* stays open, since its number is its name */
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    void *loaded = write(file, header + 1, header->size) == (ssize_t)header->size
                       ? dlopen(path, RTLD_NOW)
                       : NULL;
    *library = loaded ? dlsym(loaded, "shim_run") : NULL;
    return *library ? 0 : INVALID_IMAGE;
}

SHIM_API int cuLaunchKernelEx(const pxf_cu_launch *how, void *kernel, void **parameters,
                              void **extra)
{
    shim_index grid = {how->grid[0], how->grid[1], how->grid[2]};
    if (!contexts_pushed)
        return NO_CONTEXT;
    if (kernel == &lock || !grid.x || grid.y - 1 >= 65535 || grid.z - 1 >= 65535 ||
        how->shared_bytes > SHARED_BYTES)
        return INVALID_VALUE;
    shim_kernel *run;
    memcpy(&run, &kernel, sizeof run);
    shim_launch(run, parameters[0], grid, how->block[1], how->shared_bytes);
    return 0;
}
