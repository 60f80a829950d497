/* The table for NVIDIA's GPUs, over CUDA's driver. */
#include "gpu/cuda.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>

enum {
    OLDEST_ARCHITECTURE = 72,    /* the first with cvt.pack */
    FIRST_WITH_EARLY_LAUNCH = 90 /* as in wait_for_earlier_kernels */
};

static const char driver_name[] = "libcuda.so.1";
static pxf_lookout lookout = {.name = "libcuda.so"};

static struct {
    PXF_CUDA_CALLS(PXF_DECLARE_CALL)
} cuda;

static bool is_loaded(void)
{
    return pxf_loaded_library(&lookout);
}

static bool is_likely(void)
{
    return true;
}

typedef int pointer_query(unsigned count, const int *attributes, void **values, uint64_t address);

static pointer_query *query_of_loaded_driver(void)
{
    static _Atomic(pointer_query *) found;
    pointer_query *query = atomic_load(&found);
    void *library = query ? NULL : pxf_loaded_library(&lookout);
    if (library &&
        !pxf_find_symbols(library, (const char *[]){"cuPointerGetAttributes", NULL}, &query))
        atomic_store(&found, query);
    return query;
}

static pxf_place locate(uintptr_t address)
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
    return (pxf_place){kind, PXF_DEVICE_CUDA, device, start, start + size};
}

static pxf_status open_driver(void)
{
    static const char *const common[] = {PXF_DRIVER_CALLS(PXF_CUDA_SYMBOL) NULL};
    static const char *const own[] = {PXF_CUDA_CALLS(PXF_SYMBOL_OF_CALL) NULL};
    void *library = dlopen(driver_name, RTLD_NOW);
    if (!library)
        return pxf_fail(PXF_ERROR_NO_DEVICE, "the NVIDIA driver (%s) is not installed",
                        driver_name);
    const char *lacking = pxf_find_symbols(library, common, &pxf_cuda);
    lacking = lacking ? lacking : pxf_find_symbols(library, own, &cuda);
    int version = 0;
    if (pxf_cuda.version)
        pxf_cuda.version(&version);
    if (version < PXF_OLDEST_CUDA)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "the NVIDIA driver is for CUDA %d.%d; update it to one for 12.1 or later",
                        version / 1000, version % 1000 / 10);
    if (lacking)
        return pxf_fail(PXF_ERROR_NO_DEVICE, "the NVIDIA driver (%s) has no %s", driver_name,
                        lacking);
    /* The one that was opened, whatever its file is called, rather than a stub of the same name. */
    atomic_store(&lookout.library, library);
    return pxf_driver_status(&pxf_cuda, pxf_cuda.init(0), "start");
}

static void print_version(pxf_text *text)
{
    int version = 0;
    pxf_cuda.version(&version);
    pxf_print(text, "driver for %d.%d", version / 1000, version % 1000 / 10);
}

static const char *take_error(int error)
{
    const char *text = NULL;
    cuda.error_text(error, &text);
    return text;
}

static void read_limits(int device, pxf_gpu_limits *limits)
{
    int major = 0;
    int minor = 0;
    pxf_cuda.device_attribute(&major, PXF_CU_MAJOR, device);
    pxf_cuda.device_attribute(&minor, PXF_CU_MINOR, device);
    pxf_cuda.device_attribute(&limits->multiprocessors, PXF_CU_MULTIPROCESSORS, device);
    pxf_cuda.device_attribute(&limits->shared_bytes, PXF_CU_MOST_SHARED_BYTES, device);
    int number = 10 * major + minor;
    (void)snprintf(limits->architecture, sizeof limits->architecture, "sm_%d", number);
    limits->needed = number < OLDEST_ARCHITECTURE ? "sm_72 or later" : NULL;
    limits->largest_table_class = PXF_LARGEST_TABLE_CLASS;
    limits->launches_early = number >= FIRST_WITH_EARLY_LAUNCH;
}

/* Asking for the device of no context is an error, which tools such as compute-sanitizer report. */
static int current_device(void)
{
    void *context = NULL;
    int device;
    return cuda.current_context(&context) == 0 && context && cuda.current_device(&device) == 0
               ? device
               : -1;
}

static int retain(void **context, int device)
{
    return cuda.retain_primary(context, device);
}

static void release(int device)
{
    cuda.release_primary(device);
}

static int enter(void *context, int device)
{
    (void)device;
    return cuda.push_context(context);
}

static void leave(int earlier_device)
{
    (void)earlier_device;
    void *context;
    cuda.pop_context(&context);
}

static int load(void **module, const void *code)
{
    return cuda.load_library(module, code, NULL, NULL, 0, NULL, NULL, 0);
}

static int set_up_kernel(void *kernel, int device, const pxf_gpu_limits *limits)
{
    void *function;
    int result =
        cuda.set_kernel_attribute(PXF_CU_KERNEL_SHARED_BYTES, limits->shared_bytes, kernel, device);
    /* The driver would otherwise put off the loading until the first launch. */
    return result == 0 ? cuda.kernel_function(&function, kernel) : result;
}

/*
 * A kernel that waits for its predecessor itself costs the host a sixth less to launch. A graph
 * gets plain edges, since older calls that read a graph refuse any other kind.
 */
static int launch(void *kernel, const pxf_grid *grid, const pxf_gpu_limits *limits,
                  void **parameters)
{
    static const pxf_cu_launch_attribute early = {PXF_CU_LAUNCH_EARLY, .value = {1}};
    int capture = 0;
    bool is_early =
        limits->launches_early && cuda.is_capturing(grid->stream, &capture) == 0 && !capture;
    return cuda.launch(&(pxf_cu_launch){*grid, &early, is_early}, kernel, parameters, NULL);
}

static int copy(void *to, const void *from, size_t size, void *stream)
{
    return cuda.copy(to, from, size, stream);
}

pxf_driver pxf_cuda = {
    .device = PXF_DEVICE_CUDA,
    .title = "CUDA",
    .compiler = &pxf_nvrtc,
    .is_loaded = is_loaded,
    .locate = locate,
    .is_likely = is_likely,
    .open = open_driver,
    .print_version = print_version,
    .take_error = take_error,
    .read_limits = read_limits,
    .current_device = current_device,
    .retain = retain,
    .release = release,
    .enter = enter,
    .leave = leave,
    .load = load,
    .set_up_kernel = set_up_kernel,
    .launch = launch,
    .copy = copy,
};
