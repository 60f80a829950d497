#include "gpu/device.h"

#include "gpu/disk_cache.h"

#include <stdlib.h>

pxf_status pxf_gpu_create(pxf_gpu **gpu, const pxf_context_options *options)
{
    *gpu = calloc(1, sizeof **gpu);
    if (!*gpu)
        return pxf_out_of_memory();
    (*gpu)->wanted = options->device;
    (*gpu)->only_gpu = options->gpu;
    (*gpu)->cache_folder = pxf_cache_folder(options->cache_dir);
    pthread_mutex_init(&(*gpu)->lock, NULL);
    return PXF_OK;
}

/* In a forked child, what the driver holds is the parent's. */
static void close_device(const pxf_driver *driver, pxf_gpu_device *device)
{
    pxf_gpu_unload_kernels(driver, device);
    if (device->pool && !pxf_gpu_is_lost())
        driver->destroy_pool(device->pool);
    if (device->primary_context && !pxf_gpu_is_lost())
        driver->release(device->handle);
}

void pxf_gpu_destroy(pxf_gpu *gpu)
{
    for (int i = 0; i < gpu->device_count; i++)
        close_device(gpu->driver, &gpu->devices[i]);
    pthread_mutex_destroy(&gpu->lock);
    free(gpu->replays);
    free(gpu->devices);
    free(gpu->cache_folder);
    free(gpu);
}

static pxf_status start(pxf_gpu *gpu)
{
    PXF_TRY(pxf_start_driver(gpu->wanted, &gpu->driver));
    const pxf_driver *driver = gpu->driver;
    int count = 0;
    driver->device_count(&count);
    if (pxf_max(gpu->only_gpu, 0) >= count)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "no usable GPU: there is no GPU %d among the %d that %s sees",
                        pxf_max(gpu->only_gpu, 0), count, driver->title);
    gpu->devices = calloc((size_t)count, sizeof *gpu->devices);
    if (!gpu->devices)
        return pxf_out_of_memory();
    gpu->device_count = count;
    for (int i = 0; i < count; i++) {
        driver->device_at(&gpu->devices[i].handle, i);
        driver->read_limits(gpu->devices[i].handle, &gpu->devices[i].limits);
    }
    atomic_store(&gpu->started, true);
    return PXF_OK;
}

static pxf_status start_once(pxf_gpu *gpu)
{
    if (atomic_load(&gpu->started))
        return PXF_OK;
    PXF_TRY(pxf_gpu_check_process());
    pthread_mutex_lock(&gpu->lock);
    pxf_status status = atomic_load(&gpu->started) ? PXF_OK : start(gpu);
    pthread_mutex_unlock(&gpu->lock);
    return status;
}

static pxf_status check_age(const pxf_gpu *gpu, int ordinal)
{
    const pxf_gpu_limits *limits = &gpu->devices[ordinal].limits;
    if (limits->needed)
        return pxf_fail(PXF_ERROR_NO_DEVICE, "no usable GPU: GPU %d is %s, and pixfuse needs %s",
                        ordinal, limits->architecture, limits->needed);
    return PXF_OK;
}

pxf_status pxf_gpu_require(pxf_gpu *gpu)
{
    PXF_TRY(start_once(gpu));
    return check_age(gpu, pxf_max(gpu->only_gpu, 0));
}

pxf_device pxf_gpu_maker(pxf_gpu *gpu)
{
    return start_once(gpu) == PXF_OK ? gpu->driver->device : PXF_DEVICE_CPU;
}

void pxf_gpu_describe(pxf_gpu *gpu, pxf_text *text)
{
    if (start_once(gpu) != PXF_OK) {
        pxf_print(text, "gpu: %s\n", pxf_last_error());
        return;
    }
    pxf_print(text, "%s: ", pxf_device_name(gpu->driver->device));
    gpu->driver->print_version(text);
    pxf_print(text, "\n%s\n", gpu->driver->compiler->identity);
    for (int i = 0; i < gpu->device_count; i++) {
        char name[128] = "";
        const pxf_gpu_device *device = &gpu->devices[i];
        gpu->driver->device_name(name, sizeof name, device->handle);
        pxf_print(text, "gpu %d: %s, %s, %d multiprocessors\n", i, name,
                  device->limits.architecture, device->limits.multiprocessors);
    }
    pxf_print(text, "kernel cache: %s\n", gpu->cache_folder ? gpu->cache_folder : "none");
}

uint64_t pxf_gpu_count(const pxf_gpu *gpu, pxf_counter counter)
{
    return atomic_load(&gpu->counters[counter]);
}

/* The first, if the thread has none. */
static int32_t ordinal_of(const pxf_gpu *gpu, int handle)
{
    for (int i = 0; i < gpu->device_count; i++)
        if (gpu->devices[i].handle == handle)
            return i;
    return 0;
}

static int retain_context(const pxf_gpu_visit *visit, void **context)
{
    pxf_gpu_device *device = visit->device;
    pthread_mutex_lock(&visit->gpu->lock);
    *context = device->primary_context;
    int result = *context ? 0 : visit->driver->retain(context, device->handle);
    if (result == 0)
        device->primary_context = *context;
    pthread_mutex_unlock(&visit->gpu->lock);
    return result;
}

pxf_status pxf_gpu_enter(pxf_gpu *gpu, int32_t ordinal, void *stream, pxf_gpu_visit *visit)
{
    PXF_TRY(pxf_gpu_check_process());
    PXF_TRY(start_once(gpu));
    const pxf_driver *driver = gpu->driver;
    int current = driver->current_device();
    if (ordinal < 0)
        ordinal = gpu->only_gpu >= 0 ? gpu->only_gpu : ordinal_of(gpu, current);
    PXF_TRY(check_age(gpu, ordinal));
    *visit = (pxf_gpu_visit){gpu, driver, &gpu->devices[ordinal], stream, current};
    if (visit->device->handle == current)
        return PXF_OK;
    void *context = NULL;
    int result = driver->retain ? retain_context(visit, &context) : 0;
    if (result == 0)
        result = driver->enter(context, visit->device->handle);
    return pxf_driver_status(driver, result, "open the GPU");
}

pxf_status pxf_gpu_leave(const pxf_gpu_visit *visit, pxf_status status)
{
    if (visit->device->handle != visit->earlier_device)
        visit->driver->leave(visit->earlier_device);
    return status;
}

static int make_pool(const pxf_gpu_visit *visit)
{
    /* A pool of our own, so that the caller's default one keeps its settings. */
    pxf_pool_options options = {.allocation_type = PXF_POOL_PINNED,
                                .location_type = PXF_POOL_ON_DEVICE,
                                .location = (int)(visit->device - visit->gpu->devices)};
    uint64_t kept_bytes = UINT64_C(1) << 30;
    void *pool;
    int result = visit->driver->create_pool(&pool, &options);
    if (result != 0)
        return result;
    visit->device->pool = pool;
    return visit->driver->set_pool_attribute(pool, PXF_POOL_KEEPS_BYTES, &kept_bytes);
}

pxf_status pxf_gpu_borrow(const pxf_gpu_visit *visit, size_t size, uint64_t *address)
{
    int mode = PXF_CAPTURE_RELAXED;
    visit->driver->exchange_capture_mode(&mode);
    pthread_mutex_lock(&visit->gpu->lock);
    int result = visit->device->pool ? 0 : make_pool(visit);
    void *pool = visit->device->pool;
    pthread_mutex_unlock(&visit->gpu->lock);
    void *memory = NULL;
    if (result == 0)
        result = visit->driver->alloc_in_stream(&memory, size, pool, visit->stream);
    *address = (uintptr_t)memory;
    visit->driver->exchange_capture_mode(&mode);
    return pxf_driver_status(visit->driver, result, "allocate scratch memory");
}

void pxf_gpu_give_back(const pxf_gpu_visit *visit, uint64_t address)
{
    int mode = PXF_CAPTURE_RELAXED;
    visit->driver->exchange_capture_mode(&mode);
    visit->driver->free_in_stream((void *)address, visit->stream);
    visit->driver->exchange_capture_mode(&mode);
}

pxf_status pxf_gpu_alloc(pxf_gpu *gpu, void **memory, size_t size)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, -1, NULL, &visit));
    void *made = NULL;
    int result = visit.driver->alloc(&made, size);
    *memory = result == 0 ? made : NULL;
    return pxf_gpu_leave(&visit, pxf_driver_status(visit.driver, result, "allocate memory"));
}

void pxf_gpu_free(pxf_gpu *gpu, void *memory)
{
    pxf_gpu_visit visit;
    if (pxf_gpu_enter(gpu, -1, NULL, &visit) != PXF_OK)
        return;
    visit.driver->free(memory);
    (void)pxf_gpu_leave(&visit, PXF_OK);
}

pxf_status pxf_gpu_copy(pxf_gpu *gpu, void *to, const void *from, size_t size, void *stream)
{
    pxf_gpu_visit visit;
    PXF_TRY(pxf_gpu_enter(gpu, -1, stream, &visit));
    int result = visit.driver->copy(to, from, size, stream);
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
