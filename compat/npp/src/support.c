#include "support.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <search.h>

/* Memory. The driver knows its own allocations; those in host memory are kept in a tree. */

enum {
    STEP_ALIGNMENT = 512 /* as cudaMallocPitch has it */
};

static pthread_rwlock_t host_lock = PTHREAD_RWLOCK_INITIALIZER;
static void *host_allocations;

/* Places that overlap are equal, so an address finds its allocation. */
static int compare_places(const void *left, const void *right)
{
    const pxf_place *a = left;
    const pxf_place *b = right;
    return (a->low >= b->high) - (b->low >= a->high);
}

/* The caller holds the lock. */
static pxf_place *find_allocation(const void *address)
{
    pxf_place key = {.low = (uintptr_t)address, .high = (uintptr_t)address + 1};
    void *node = tfind(&key, &host_allocations, compare_places);
    return node ? *(pxf_place **)node : NULL;
}

pxf_place npp_place_of(const void *address)
{
    pxf_place place = pxf_place_of(address);
    if (place.kind != PXF_MEMORY_HOST)
        return place;
    pthread_rwlock_rdlock(&host_lock);
    const pxf_place *found = find_allocation(address);
    place = found ? *found : place;
    pthread_rwlock_unlock(&host_lock);
    return place;
}

NppStatus npp_check_bytes(const void *address, size_t size, const char *name)
{
    pxf_place place = npp_place_of(address);
    size_t room = place.high - (uintptr_t)address;
    if (place.high && size > room)
        return npp_refuse(NPP_BAD_ARGUMENT_ERROR,
                          "%s ends %zu bytes past its allocation; check the sizes and steps", name,
                          size - room);
    return NPP_SUCCESS;
}

NppStatus npp_check_offset(const void *address, int64_t offset, const char *name)
{
    pxf_place place = offset ? npp_place_of(address) : (pxf_place){0};
    if (place.high && (uintptr_t)address + (uintptr_t)offset - place.low >= place.high - place.low)
        return npp_refuse(NPP_BAD_ARGUMENT_ERROR,
                          "%s starts outside its allocation; check the sizes and steps", name);
    return NPP_SUCCESS;
}

static bool remember(void *memory, size_t size)
{
    pxf_place *place = malloc(sizeof *place);
    if (!place)
        return false;
    *place = (pxf_place){.kind = PXF_MEMORY_HOST,
                         .device = PXF_DEVICE_CPU,
                         .gpu = -1,
                         .low = (uintptr_t)memory,
                         .high = (uintptr_t)memory + size};
    pthread_rwlock_wrlock(&host_lock);
    bool added = tsearch(place, &host_allocations, compare_places) != NULL;
    pthread_rwlock_unlock(&host_lock);
    if (!added)
        free(place);
    return added; /* NOLINT(clang-analyzer-unix.Malloc): the tree has it */
}

static bool forget(void *memory)
{
    pthread_rwlock_wrlock(&host_lock);
    pxf_place *place = find_allocation(memory);
    bool is_start = place && place->low == (uintptr_t)memory;
    if (is_start) {
        tdelete(place, &host_allocations, compare_places);
        free(place);
    }
    pthread_rwlock_unlock(&host_lock);
    return is_start;
}

static NppStatus allocate(void **memory, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        return npp_refuse(NPP_NO_MEMORY_ERROR, "%zu samples are more than any memory", count);
    NPP_TRY(npp_status_of(pxf_alloc(npp_context(), memory, count * size)));
    if (!*memory || pxf_place_of(*memory).kind != PXF_MEMORY_HOST ||
        remember(*memory, count * size))
        return NPP_SUCCESS;
    pxf_free(npp_context(), *memory);
    *memory = NULL;
    return npp_refuse(NPP_NO_MEMORY_ERROR, "out of memory");
}

void *npp_allocate(size_t count, size_t size)
{
    void *memory = NULL;
    (void)npp_finish(&(npp_call){.name = "nppsMalloc"}, allocate(&memory, count, size));
    return memory;
}

static NppStatus allocate_image(void **memory, int width, int height, size_t pixel_size, int *step)
{
    if (!step)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "pStepBytes is null");
    *step = 0;
    size_t row =
        ((size_t)width * pixel_size + STEP_ALIGNMENT - 1) / STEP_ALIGNMENT * STEP_ALIGNMENT;
    if (width <= 0 || height <= 0 || row > INT_MAX)
        return npp_refuse(NPP_SIZE_ERROR,
                          "the size is %dx%d; sides must be positive, and a row "
                          "under 2 GiB",
                          width, height);
    NPP_TRY(allocate(memory, (size_t)height, row));
    *step = (int)row;
    return NPP_SUCCESS;
}

void *npp_allocate_image(int width, int height, size_t pixel_size, int *step)
{
    void *memory = NULL;
    (void)npp_finish(&(npp_call){.name = "nppiMalloc"},
                     allocate_image(&memory, width, height, pixel_size, step));
    return memory;
}

void npp_free(void *memory)
{
    if (!memory)
        return;
    if (pxf_place_of(memory).kind != PXF_MEMORY_HOST || forget(memory))
        pxf_free(npp_context(), memory);
    else
        (void)npp_finish(&(npp_call){.name = "nppiFree"},
                         npp_refuse(NPP_MEMFREE_ERROR,
                                    "%p is not an allocation, or was freed "
                                    "before",
                                    memory));
}

/* Streams and GPUs. */

_Atomic(cudaStream_t) npp_stream;

const NppLibraryVersion *npp_version(void)
{
    static const NppLibraryVersion version = {NPP_VER_MAJOR, NPP_VER_MINOR, NPP_VER_PATCH};
    return &version;
}

NppStatus npp_set_stream(cudaStream_t stream)
{
    npp_stream = stream;
    return NPP_SUCCESS;
}

/* Programs only pass these facts around, so the engine does not offer them. */
static struct {
    int (*current_context)(void **context);
    int (*current_device)(int *device);
    int (*attribute)(int *value, int attribute, int device);
    int (*name)(char *name, int size, int device);
    int (*stream_flags)(cudaStream_t stream, unsigned *flags);
} driver;

static void open_driver(void)
{
    void *library = pxf_context_device(npp_context()) == PXF_DEVICE_CUDA
                        ? dlopen("libcuda.so.1", RTLD_NOW)
                        : NULL;
    if (!library)
        return;
    *(void **)&driver.current_context = dlsym(library, "cuCtxGetCurrent");
    *(void **)&driver.current_device = dlsym(library, "cuCtxGetDevice");
    *(void **)&driver.attribute = dlsym(library, "cuDeviceGetAttribute");
    *(void **)&driver.name = dlsym(library, "cuDeviceGetName");
    *(void **)&driver.stream_flags = dlsym(library, "cuStreamGetFlags");
}

/* -1 if there is none. */
static int current_gpu(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    void *context = NULL;
    int gpu = 0;
    if (!driver.current_context)
        return -1;
    if (driver.current_context(&context) == 0 && context)
        driver.current_device(&gpu);
    return gpu;
}

static int attribute_of(int gpu, int attribute, int without_gpu)
{
    int value = without_gpu;
    if (gpu >= 0)
        driver.attribute(&value, attribute, gpu);
    return value;
}

NppStreamContext npp_describe_gpu(void)
{
    enum {
        THREADS_PER_BLOCK = 1,
        SHARED_BYTES = 8,
        MULTIPROCESSORS = 16,
        THREADS_PER_MULTIPROCESSOR = 39,
        MAJOR = 75,
        MINOR = 76
    };
    int gpu = current_gpu();
    NppStreamContext context = {
        .hStream = npp_stream,
        .nCudaDeviceId = gpu < 0 ? 0 : gpu,
        .nMultiProcessorCount = attribute_of(gpu, MULTIPROCESSORS, 1),
        .nMaxThreadsPerMultiProcessor = attribute_of(gpu, THREADS_PER_MULTIPROCESSOR, 1),
        .nMaxThreadsPerBlock = attribute_of(gpu, THREADS_PER_BLOCK, 1),
        .nSharedMemPerBlock = (size_t)attribute_of(gpu, SHARED_BYTES, 0),
        .nCudaDevAttrComputeCapabilityMajor = attribute_of(gpu, MAJOR, 0),
        .nCudaDevAttrComputeCapabilityMinor = attribute_of(gpu, MINOR, 0),
    };
    if (context.hStream && driver.stream_flags)
        driver.stream_flags(context.hStream, &context.nStreamFlags);
    return context;
}

NppStatus npp_get_stream_context(NppStreamContext *context)
{
    if (!context)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "pNppStreamContext is null");
    *context = npp_describe_gpu();
    return NPP_SUCCESS;
}

int npp_get_gpu_properties(int *threads_per_multiprocessor, int *threads_per_block,
                           int *multiprocessors)
{
    if (!threads_per_multiprocessor || !threads_per_block || !multiprocessors)
        return -1;
    NppStreamContext gpu = npp_describe_gpu();
    *threads_per_multiprocessor = gpu.nMaxThreadsPerMultiProcessor;
    *threads_per_block = gpu.nMaxThreadsPerBlock;
    *multiprocessors = gpu.nMultiProcessorCount;
    return 0;
}

const char *npp_gpu_name(void)
{
    static _Thread_local char name[256];
    int gpu = current_gpu();
    return gpu >= 0 && driver.name(name, sizeof name, gpu) == 0 ? name : "CPU";
}
