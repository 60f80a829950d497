#include "gpu/device.h"

#include "gpu/compiler.h"
#include "gpu/disk_cache.h"

#include <stdlib.h>

enum {
    OLDEST_ARCHITECTURE = 72 /* the first with cvt.pack */
};

pxf_status pxf_gpu_create(pxf_gpu **gpu, const pxf_context_options *options)
{
    *gpu = calloc(1, sizeof **gpu);
    if (!*gpu)
        return pxf_out_of_memory();
    (*gpu)->only_gpu = options->gpu;
    (*gpu)->cache_folder = pxf_cache_folder(options->cache_dir);
    pthread_mutex_init(&(*gpu)->lock, NULL);
    return PXF_OK;
}

void pxf_gpu_destroy(pxf_gpu *gpu)
{
    for (int i = 0; i < gpu->device_count; i++) {
        pxf_gpu_device *device = &gpu->devices[i];
        pxf_gpu_unload_kernels(gpu->driver, device);
        if (device->pool)
            gpu->driver->destroy_pool(device->pool);
        if (device->primary_context)
            gpu->driver->release_primary(device->handle);
    }
    pthread_mutex_destroy(&gpu->lock);
    free(gpu->replays);
    free(gpu->devices);
    free(gpu->cache_folder);
    free(gpu);
}

static void read_device(const pxf_driver *driver, int ordinal, pxf_gpu_device *device)
{
    int major = 0;
    int minor = 0;
    driver->device_at(&device->handle, ordinal);
    driver->device_attribute(&major, PXF_CU_MAJOR, device->handle);
    driver->device_attribute(&minor, PXF_CU_MINOR, device->handle);
    driver->device_attribute(&device->limits.multiprocessors, PXF_CU_MULTIPROCESSORS,
                             device->handle);
    driver->device_attribute(&device->limits.shared_bytes, PXF_CU_MOST_SHARED_BYTES,
                             device->handle);
    device->limits.architecture = 10 * major + minor;
}

static pxf_status start(pxf_gpu *gpu)
{
    PXF_TRY(pxf_start_driver(&gpu->driver));
    const pxf_driver *driver = gpu->driver;
    int count = 0;
    int version = 0;
    driver->device_count(&count);
    driver->version(&version);
    if (pxf_max(gpu->only_gpu, 0) >= count)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "no usable GPU: there is no GPU %d among the %d that CUDA sees",
                        pxf_max(gpu->only_gpu, 0), count);
    PXF_TRY(pxf_start_compiler(version));
    gpu->devices = calloc((size_t)count, sizeof *gpu->devices);
    if (!gpu->devices)
        return pxf_out_of_memory();
    gpu->device_count = count;
    for (int i = 0; i < count; i++)
        read_device(driver, i, &gpu->devices[i]);
    atomic_store(&gpu->started, true);
    return PXF_OK;
}

static pxf_status start_once(pxf_gpu *gpu)
{
    if (atomic_load(&gpu->started))
        return PXF_OK;
    pthread_mutex_lock(&gpu->lock);
    pxf_status status = atomic_load(&gpu->started) ? PXF_OK : start(gpu);
    pthread_mutex_unlock(&gpu->lock);
    return status;
}

static pxf_status check_age(const pxf_gpu *gpu, int ordinal)
{
    int architecture = gpu->devices[ordinal].limits.architecture;
    if (architecture < OLDEST_ARCHITECTURE)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "no usable GPU: GPU %d is sm_%d, and pixfuse needs sm_%d or later", ordinal,
                        architecture, OLDEST_ARCHITECTURE);
    return PXF_OK;
}

pxf_status pxf_gpu_require(pxf_gpu *gpu)
{
    PXF_TRY(start_once(gpu));
    return check_age(gpu, pxf_max(gpu->only_gpu, 0));
}

void pxf_gpu_describe(pxf_gpu *gpu, pxf_text *text)
{
    if (start_once(gpu) != PXF_OK) {
        pxf_print(text, "cuda: %s\n", pxf_last_error());
        return;
    }
    int version = 0;
    gpu->driver->version(&version);
    pxf_print(text, "cuda: driver for %d.%d\n", version / 1000, version % 1000 / 10);
    pxf_describe_compiler(text);
    for (int i = 0; i < gpu->device_count; i++) {
        char name[128] = "";
        const pxf_gpu_device *device = &gpu->devices[i];
        gpu->driver->device_name(name, sizeof name, device->handle);
        pxf_print(text, "gpu %d: %s, sm_%d, %d multiprocessors\n", i, name,
                  device->limits.architecture, device->limits.multiprocessors);
    }
    pxf_print(text, "kernel cache: %s\n", gpu->cache_folder ? gpu->cache_folder : "none");
}

uint64_t pxf_gpu_count(const pxf_gpu *gpu, pxf_counter counter)
{
    return atomic_load(&gpu->counters[counter]);
}

static int32_t current_ordinal(const pxf_gpu *gpu)
{
    /* Asking for the device of no context is an error, which tools such as compute-sanitizer
     * report. */
    void *context = NULL;
    int handle;
    if (gpu->driver->current_context(&context) == 0 && context &&
        gpu->driver->current_device(&handle) == 0)
        for (int i = 0; i < gpu->device_count; i++)
            if (gpu->devices[i].handle == handle)
                return i;
    return -1;
}

static pxf_status push_primary_context(pxf_gpu_visit *visit)
{
    pxf_gpu_device *device = visit->device;
    pthread_mutex_lock(&visit->gpu->lock);
    int result = device->primary_context
                     ? 0
                     : visit->driver->retain_primary(&device->primary_context, device->handle);
    void *context = device->primary_context;
    pthread_mutex_unlock(&visit->gpu->lock);
    if (result == 0)
        result = visit->driver->push_context(context);
    visit->pushed_context = result == 0;
    return pxf_driver_status(visit->driver, result, "open the GPU");
}

pxf_status pxf_gpu_enter(pxf_gpu *gpu, int32_t ordinal, void *stream, pxf_gpu_visit *visit)
{
    PXF_TRY(start_once(gpu));
    int32_t current = current_ordinal(gpu);
    if (ordinal < 0)
        ordinal = gpu->only_gpu >= 0 ? gpu->only_gpu : pxf_max(current, 0);
    PXF_TRY(check_age(gpu, ordinal));
    *visit = (pxf_gpu_visit){gpu, gpu->driver, &gpu->devices[ordinal], false, stream};
    return ordinal == current ? PXF_OK : push_primary_context(visit);
}

pxf_status pxf_gpu_leave(const pxf_gpu_visit *visit, pxf_status status)
{
    void *context;
    if (visit->pushed_context)
        visit->driver->pop_context(&context);
    return status;
}

static int make_pool(const pxf_gpu_visit *visit)
{
    /* A pool of our own, so that the caller's default one keeps its settings. */
    pxf_cu_pool_options options = {.allocation_type = 1,
                                   .location_type = 1,
                                   .location = (int)(visit->device - visit->gpu->devices)};
    uint64_t kept_bytes = UINT64_C(1) << 30;
    int result = visit->driver->create_pool(&visit->device->pool, &options);
    if (result == 0)
        result = visit->driver->set_pool_attribute(visit->device->pool, PXF_CU_POOL_KEEPS_BYTES,
                                                   &kept_bytes);
    return result;
}

pxf_status pxf_gpu_borrow(const pxf_gpu_visit *visit, size_t size, uint64_t *address)
{
    int mode = PXF_CU_CAPTURE_RELAXED;
    visit->driver->exchange_capture_mode(&mode);
    pthread_mutex_lock(&visit->gpu->lock);
    int result = visit->device->pool ? 0 : make_pool(visit);
    void *pool = visit->device->pool;
    pthread_mutex_unlock(&visit->gpu->lock);
    if (result == 0)
        result = visit->driver->alloc_in_stream(address, size, pool, visit->stream);
    visit->driver->exchange_capture_mode(&mode);
    return pxf_driver_status(visit->driver, result, "allocate scratch memory");
}

void pxf_gpu_give_back(const pxf_gpu_visit *visit, uint64_t address)
{
    int mode = PXF_CU_CAPTURE_RELAXED;
    visit->driver->exchange_capture_mode(&mode);
    visit->driver->free_in_stream(address, visit->stream);
    visit->driver->exchange_capture_mode(&mode);
}

pxf_status pxf_gpu_alloc(pxf_gpu *gpu, void **memory, size_t size)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, -1, NULL, &visit));
    uint64_t address = 0;
    int result = visit.driver->alloc(&address, size);
    *memory = (void *)(uintptr_t)address;
    return pxf_gpu_leave(&visit, pxf_driver_status(visit.driver, result, "allocate memory"));
}

void pxf_gpu_free(pxf_gpu *gpu, void *memory)
{
    pxf_gpu_visit visit;
    if (pxf_gpu_enter(gpu, -1, NULL, &visit) != PXF_OK)
        return;
    visit.driver->free((uintptr_t)memory);
    (void)pxf_gpu_leave(&visit, PXF_OK);
}

pxf_status pxf_gpu_copy(pxf_gpu *gpu, void *to, const void *from, size_t size, void *stream)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, -1, stream, &visit));
    int result = visit.driver->copy((uintptr_t)to, (uintptr_t)from, size, stream);
    if (result == 0)
        result = visit.driver->synchronize(stream);
    return pxf_gpu_leave(&visit, pxf_driver_status(visit.driver, result, "copy"));
}

pxf_status pxf_gpu_synchronize(pxf_gpu *gpu, void *stream)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, -1, stream, &visit));
    int result = visit.driver->synchronize(stream);
    return pxf_gpu_leave(&visit,
                         pxf_driver_status(visit.driver, result, "finish the stream's work"));
}
