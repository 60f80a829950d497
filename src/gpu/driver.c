#include "gpu/driver.h"

#include "gpu/gpu.h"

#include <pthread.h>
#include <stdio.h>

typedef struct maker {
    const pxf_driver *driver;
    bool tried, has_compiler;
    char what_is_missing[256];
} maker;

static maker cuda = {.driver = &pxf_cuda};
static maker hip = {.driver = &pxf_hip};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_in_use, was_forked;

pxf_status pxf_driver_status(const pxf_driver *driver, int result, const char *doing)
{
    if (result == 0)
        return PXF_OK;
    const char *text = driver->take_error(result);
    return pxf_set_error(result == PXF_DRIVER_OUT_OF_MEMORY ? PXF_ERROR_MEMORY : PXF_ERROR_DEVICE,
                         "%s failed to %s: %s (error %d)", driver->title, doing,
                         text ? text : "unknown error", result);
}

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void leave_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void enter_child(void)
{
    atomic_store(&was_forked, atomic_load(&is_in_use));
    leave_lock();
}

static void watch_for_fork(void)
{
    pthread_atfork(take_lock, leave_lock, enter_child);
}

bool pxf_gpu_is_lost(void)
{
    return atomic_load_explicit(&was_forked, memory_order_relaxed);
}

pxf_status pxf_gpu_check_process(void)
{
    return pxf_gpu_is_lost()
               ? pxf_fail(PXF_ERROR_NO_DEVICE,
                          "no usable GPU: this process was forked after its parent had started "
                          "the GPU's driver; fork before that, or spawn a new process")
               : PXF_OK;
}

/* A compiler that is missing is looked for again, since it may have been installed meanwhile. */
static bool start(maker *m)
{
    if (!m->tried && m->driver->open() != PXF_OK)
        (void)snprintf(m->what_is_missing, sizeof m->what_is_missing, "%s", pxf_last_error());
    m->tried = true;
    if (m->what_is_missing[0]) {
        (void)pxf_set_error(PXF_ERROR_NO_DEVICE, "%s", m->what_is_missing);
        return false;
    }
    atomic_store(&is_in_use, true);
    m->has_compiler = m->has_compiler || m->driver->compiler->find() == PXF_OK;
    return m->has_compiler;
}

static maker *start_either(void)
{
    bool hip_first = pxf_hip.is_loaded() && !pxf_cuda.is_loaded();
    maker *first = hip_first ? &hip : &cuda;
    maker *second = hip_first ? &cuda : &hip;
    if (start(first))
        return first;
    if (!second->driver->is_likely())
        return NULL;
    char reason[512];
    (void)snprintf(reason, sizeof reason, "%s", pxf_last_error());
    if (start(second))
        return second;
    (void)pxf_set_error(PXF_ERROR_NO_DEVICE, "%s; and %s", reason, pxf_last_error());
    return NULL;
}

pxf_status pxf_start_driver(pxf_device device, const pxf_driver **driver)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    PXF_TRY(pxf_gpu_check_process());
    pthread_once(&once, watch_for_fork);
    maker *named = device == PXF_DEVICE_CUDA ? &cuda : device == PXF_DEVICE_HIP ? &hip : NULL;
    take_lock();
    const maker *started = !named ? start_either() : start(named) ? named : NULL;
    leave_lock();
    if (!started)
        return pxf_fail(PXF_ERROR_NO_DEVICE, "no usable GPU: %s", pxf_last_error());
    *driver = started->driver;
    return PXF_OK;
}

pxf_place pxf_locate(uintptr_t address)
{
    pxf_place place = pxf_cuda.locate(address);
    if (place.kind != PXF_MEMORY_HOST)
        return place;
    pxf_place other = pxf_hip.locate(address);
    /* All memory is known to be the host's only if both say so. */
    return other.kind == PXF_MEMORY_HOST && other.high ? place : other;
}
