#include "gpu/driver.h"

#include "gpu/gpu.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

static const char driver_name[] = "libcuda.so.1";

static pxf_driver started_driver;
static char what_is_missing[256];

const char *pxf_find_symbols(void *library, const char *const *names, size_t count, void *table)
{
    for (size_t i = 0; i < count; i++) {
        void *symbol = dlsym(library, names[i]);
        if (!symbol)
            return names[i];
        memcpy((char *)table + i * sizeof symbol, &symbol, sizeof symbol);
    }
    return NULL;
}

pxf_status pxf_driver_status(const pxf_driver *driver, int result, const char *doing)
{
    if (result == 0)
        return PXF_OK;
    const char *text = NULL;
    driver->error_text(result, &text);
    return pxf_set_error(result == PXF_CU_OUT_OF_MEMORY ? PXF_ERROR_MEMORY : PXF_ERROR_DEVICE,
                         "CUDA failed to %s: %s (error %d)", doing, text ? text : "unknown error",
                         result);
}

static pxf_status open_driver(pxf_driver *driver)
{
    static const char *const symbols[] = {PXF_DRIVER_CALLS(PXF_SYMBOL_OF_CALL)};
    void *library = dlopen(driver_name, RTLD_NOW);
    if (!library)
        return pxf_fail(PXF_ERROR_NO_DEVICE, "the NVIDIA driver (%s) is not installed",
                        driver_name);
    const char *lacking =
        pxf_find_symbols(library, symbols, sizeof symbols / sizeof *symbols, driver);
    int version = 0;
    if (driver->version)
        driver->version(&version);
    if (lacking && version >= PXF_OLDEST_CUDA)
        return pxf_fail(PXF_ERROR_NO_DEVICE, "the NVIDIA driver (%s) has no %s", driver_name,
                        lacking);
    if (version < PXF_OLDEST_CUDA)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "the NVIDIA driver is for CUDA %d.%d; update it to one for 12.1 or later",
                        version / 1000, version % 1000 / 10);
    return pxf_driver_status(driver, driver->init(0), "start");
}

static void start_once(void)
{
    if (open_driver(&started_driver) != PXF_OK)
        (void)snprintf(what_is_missing, sizeof what_is_missing, "%s", pxf_last_error());
}

pxf_status pxf_start_driver(const pxf_driver **driver)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
    *driver = &started_driver;
    return what_is_missing[0] ? pxf_fail(PXF_ERROR_NO_DEVICE, "no usable GPU: %s", what_is_missing)
                              : PXF_OK;
}

typedef int pointer_query(unsigned count, const int *attributes, void **values, uint64_t address);

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count)
{
    (void)size;
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

/* Looking for a library that is not loaded is slow, so look again only when some library has been.
 */
static pointer_query *query_of_loaded_driver(void)
{
    static _Atomic(pointer_query *) found;
    static atomic_ullong loads_when_missing;
    pointer_query *query = atomic_load(&found);
    if (query)
        return query;
    unsigned long long loads = 0;
    dl_iterate_phdr(read_load_count, &loads);
    if (loads == atomic_load(&loads_when_missing))
        return NULL;
    void *library = dlopen(driver_name, RTLD_NOW | RTLD_NOLOAD);
    if (library &&
        !pxf_find_symbols(library, (const char *[]){"cuPointerGetAttributes"}, 1, &query))
        atomic_store(&found, query);
    else
        atomic_store(&loads_when_missing, loads);
    return query;
}

pxf_place pxf_locate(uintptr_t address)
{
    static const int attributes[] = {PXF_CU_POINTER_TYPE, PXF_CU_POINTER_IS_MANAGED,
                                     PXF_CU_POINTER_DEVICE, PXF_CU_POINTER_START,
                                     PXF_CU_POINTER_SIZE};
    pointer_query *query = query_of_loaded_driver();
    if (!query)
        return (pxf_place){.kind = PXF_MEMORY_HOST, .high = UINTPTR_MAX};
    unsigned type = 0;
    unsigned managed = 0;
    int device = 0;
    uint64_t start = 0;
    size_t size = 0;
    void *values[] = {&type, &managed, &device, &start, &size};
    if (query(sizeof values / sizeof *values, attributes, values, address) != 0 || type == 0)
        return (pxf_place){.kind = PXF_MEMORY_HOST};
    pxf_memory_kind kind = managed                    ? PXF_MEMORY_MANAGED
                           : type == PXF_CU_TYPE_HOST ? PXF_MEMORY_PINNED
                                                      : PXF_MEMORY_DEVICE;
    return (pxf_place){kind, device, start, start + size};
}
