/* The process's contexts. Host arrays never start the GPU's driver, which fork would break. */
#include "binding.h"

static PyObject *contexts[PXF_DEVICE_HIP + 1];

pxf_context *context_in(PyObject *capsule)
{
    return PyCapsule_GetPointer(capsule, NULL);
}

static void destroy_context(PyObject *capsule)
{
    pxf_context_destroy(context_in(capsule));
}

static PyObject *new_context(pxf_device device, int32_t threads)
{
    pxf_context_options options = pxf_context_defaults();
    options.device = device;
    options.threads = threads;
    pxf_context *ctx;
    if (!succeeded(pxf_context_create_with(&ctx, &options)))
        return NULL;
    PyObject *capsule = PyCapsule_New(ctx, NULL, destroy_context);
    if (!capsule)
        pxf_context_destroy(ctx);
    return capsule;
}

PyObject *context_for(pxf_device device)
{
    if (!contexts[device])
        contexts[device] = new_context(device, device != PXF_DEVICE_CPU);
    return Py_XNewRef(contexts[device]);
}

PyObject *serial_context(void)
{
    static PyObject *serial;
    if (!serial)
        serial = new_context(PXF_DEVICE_CPU, 1);
    return Py_XNewRef(serial);
}

static int32_t cpu_threads;

PyObject *set_threads(PyObject *module, PyObject *count)
{
    (void)module;
    int threads;
    if (!PyArg_Parse(count, "i", &threads))
        return NULL;
    PyObject *made = new_context(PXF_DEVICE_CPU, threads);
    if (!made)
        return NULL;
    PyObject *old = contexts[PXF_DEVICE_CPU];
    contexts[PXF_DEVICE_CPU] = made;
    cpu_threads = threads;
    Py_XDECREF(old);
    Py_RETURN_NONE;
}

/* As the affinity mask and the cgroup's quota allow. */
PyObject *usable_cores(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *capsule = new_context(PXF_DEVICE_CPU, 0);
    PyObject *count = capsule ? PyLong_FromLong(pxf_context_threads(context_in(capsule))) : NULL;
    Py_XDECREF(capsule);
    return count;
}

PyObject *describe(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *capsule = new_context(PXF_DEVICE_AUTO, cpu_threads);
    if (!capsule)
        return NULL;
    char *text = NULL;
    pxf_status status = pxf_context_describe(context_in(capsule), &text);
    PyObject *lines = take_text(status, text);
    Py_DECREF(capsule);
    return lines;
}

static unsigned long long count_on_gpus(pxf_counter counter)
{
    unsigned long long total = 0;
    for (int device = PXF_DEVICE_CUDA; device <= PXF_DEVICE_HIP; device++)
        total += contexts[device] ? pxf_context_count(context_in(contexts[device]), counter) : 0;
    return total;
}

PyObject *counters(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    return Py_BuildValue("{sKsKsKsK}", "compiles", count_on_gpus(PXF_COUNTER_COMPILES),
                         "cache_loads", count_on_gpus(PXF_COUNTER_CACHE_LOADS), "launches",
                         count_on_gpus(PXF_COUNTER_LAUNCHES), "nvjpeg_decodes",
                         (unsigned long long)nvjpeg_decodes());
}
