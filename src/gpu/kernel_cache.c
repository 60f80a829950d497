/* The kernels that a context has loaded, by their form. */
#include "gpu/device.h"
#include "gpu/disk_cache.h"
#include "gpu/hash.h"

#include <stdlib.h>

enum {
    DISK_CACHE_BYTES = 256 << 20
};

typedef struct pxf_loaded_kernel {
    struct pxf_loaded_kernel *next;
    pxf_code code;
    void *module, *kernel;
    size_t form_size;
    uint8_t form[];
} loaded_kernel;

static void *find_loaded(const loaded_kernel *entry, const pxf_kernel_form *form, size_t size)
{
    for (; entry; entry = entry->next)
        if (entry->form_size == size && memcmp(entry->form, form, size) == 0)
            return entry->kernel;
    return NULL;
}

static int load_code(const pxf_gpu_visit *visit, loaded_kernel *entry)
{
    const pxf_driver *driver = visit->driver;
    int mode = PXF_CAPTURE_RELAXED; /* so that loading spoils nobody's capture of a graph */
    driver->exchange_capture_mode(&mode);
    int result = driver->load(&entry->module, entry->code.bytes);
    bool has_module = result == 0;
    if (result == 0)
        result = driver->find_kernel(&entry->kernel, entry->module, "pxf_kernel_main");
    if (result == 0 && driver->set_up_kernel)
        result =
            driver->set_up_kernel(entry->kernel, visit->device->handle, &visit->device->limits);
    if (result != 0 && has_module)
        driver->unload(entry->module);
    driver->exchange_capture_mode(&mode);
    return result;
}

static pxf_status load(const pxf_gpu_visit *visit, const pxf_kernel_form *form,
                       loaded_kernel *entry)
{
    pxf_gpu *gpu = visit->gpu;
    const pxf_compiler *compiler = visit->driver->compiler;
    const char *architecture = visit->device->limits.architecture;
    uint64_t name[2];
    pxf_name_code(compiler, form, architecture, name);
    if (pxf_cache_read(gpu->cache_folder, name, &entry->code)) {
        atomic_fetch_add(&gpu->counters[PXF_COUNTER_CACHE_LOADS], 1);
    } else {
        PXF_TRY(pxf_compile(compiler, form, architecture, &entry->code));
        atomic_fetch_add(&gpu->counters[PXF_COUNTER_COMPILES], 1);
        pxf_cache_write(gpu->cache_folder, name, &entry->code, DISK_CACHE_BYTES);
    }
    return pxf_driver_status(visit->driver, load_code(visit, entry), "load a kernel");
}

/* No lock is held while compiling. Threads that race for one form each add a copy, which is
 * harmless. */
pxf_status pxf_gpu_kernel(const pxf_gpu_visit *visit, const pxf_kernel_form *form, void **kernel)
{
    pxf_gpu_record_form(form);
    size_t size = pxf_form_size(form);
    loaded_kernel **bucket = &visit->device->kernels[pxf_hash(0, form, size) % PXF_KERNEL_BUCKETS];
    pthread_mutex_lock(&visit->gpu->lock);
    *kernel = find_loaded(*bucket, form, size);
    pthread_mutex_unlock(&visit->gpu->lock);
    if (*kernel)
        return PXF_OK;

    loaded_kernel *entry = calloc(1, sizeof *entry + size);
    if (!entry)
        return pxf_out_of_memory();
    pxf_status status = load(visit, form, entry);
    if (status != PXF_OK) {
        free(entry->code.bytes);
        free(entry);
        return status;
    }
    entry->form_size = size;
    memcpy(entry->form, form, size);
    *kernel = entry->kernel;
    pthread_mutex_lock(&visit->gpu->lock);
    entry->next = *bucket;
    *bucket = entry;
    pthread_mutex_unlock(&visit->gpu->lock);
    return PXF_OK;
}

void pxf_gpu_unload_kernels(const pxf_driver *driver, pxf_gpu_device *device)
{
    for (int i = 0; i < PXF_KERNEL_BUCKETS; i++) {
        while (device->kernels[i]) {
            loaded_kernel *entry = device->kernels[i];
            device->kernels[i] = entry->next;
            if (!pxf_gpu_is_lost())
                driver->unload(entry->module);
            free(entry->code.bytes);
            free(entry);
        }
    }
}
