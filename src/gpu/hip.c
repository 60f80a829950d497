/* The table for AMD's GPUs, over HIP's runtime and hipRTC. */
#include "gpu/hip.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    NEWEST_MAJOR = 7,
    TABLE_CLASS = 2 /* HIP promises 4 KB of parameters */
};

/* A framework may bring a runtime of its own, and only that one knows its memory and streams. */
static pxf_lookout lookout = {.name = "libamdhip64"};

static struct {
    PXF_HIP_CALLS(PXF_DECLARE_CALL)
    pxf_hip_error_text *error_text;
} hip;

static const char *lacking; /* the first call that the runtime does not have */
static int (*ask_hsa)(int attribute, void *value);
static atomic_bool has_started;

static bool is_loaded(void)
{
    return pxf_loaded_library(&lookout);
}

static bool is_likely(void)
{
    const char *named = secure_getenv("PIXFUSE_HIP");
    return (named && *named) || is_loaded() || access("/dev/kfd", F_OK) == 0;
}

static void find_calls(void)
{
    static const char *const common[] = {PXF_DRIVER_CALLS(PXF_HIP_SYMBOL) NULL};
    static const char *const own[] = {PXF_HIP_CALLS(PXF_SYMBOL_OF_CALL) "hipGetErrorString", NULL};
    void *library = pxf_loaded_library(&lookout);
    lacking = pxf_find_symbols(library, common, &pxf_hip);
    lacking = lacking ? lacking : pxf_find_symbols(library, own, &hip);
    (void)pxf_find_symbols(library, (const char *[]){"hsa_system_get_info", NULL}, &ask_hsa);
}

/* Of a runtime that is loaded. */
static bool has_calls(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_calls);
    return !lacking;
}

/*
 * Any call of HIP's starts it, which work on the CPU must not, or a later fork would break. The
 * runtime below it refuses to give even its version until it has been started.
 */
static bool is_running(void)
{
    uint16_t major;
    if (!atomic_load(&has_started) && is_loaded() && has_calls() && ask_hsa &&
        ask_hsa(0, &major) == 0)
        atomic_store(&has_started, true);
    return atomic_load(&has_started);
}

/* An error stays with the thread until it is asked for, and the caller would take it for theirs. */
static bool succeeded(int result)
{
    if (result != 0)
        hip.clear_error();
    return result == 0;
}

/* Memory that was registered after its allocation has no known extent, and counts as the host's. */
static pxf_place locate(uintptr_t address)
{
    if (!is_running())
        return (pxf_place){.kind = PXF_MEMORY_HOST, .high = UINTPTR_MAX};
    pxf_hip_pointer found = {0};
    void *start = NULL;
    size_t size = 0;
    if (!address || !succeeded(hip.pointer(&found, (void *)address)) ||
        (uintptr_t)found.on_device != address ||
        !succeeded(hip.range(&start, &size, (void *)address)) || address - (uintptr_t)start >= size)
        return (pxf_place){.kind = PXF_MEMORY_HOST};
    pxf_memory_kind kind = found.is_managed ? PXF_MEMORY_MANAGED
                           : found.on_host  ? PXF_MEMORY_PINNED
                                            : PXF_MEMORY_DEVICE;
    return (pxf_place){kind, PXF_DEVICE_HIP, found.device, (uintptr_t)start,
                       (uintptr_t)start + size};
}

static bool try_runtime(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    void *none = NULL;
    if (library)
        atomic_compare_exchange_strong(&lookout.library, &none, library);
    return library;
}

static pxf_status find_runtime(void)
{
    const char *named = secure_getenv("PIXFUSE_HIP");
    if (is_loaded())
        return PXF_OK;
    if (named && *named)
        return try_runtime(named) ? PXF_OK
                                  : pxf_fail(PXF_ERROR_NO_DEVICE,
                                             "PIXFUSE_HIP names %s, which cannot be opened", named);
    for (int major = NEWEST_MAJOR; major >= PXF_OLDEST_HIP / 10000000; major--) {
        char name[32];
        (void)snprintf(name, sizeof name, "libamdhip64.so.%d", major);
        if (try_runtime(name) ||
            pxf_try_matches(secure_getenv("ROCM_PATH"), "lib", name, try_runtime) ||
            pxf_try_matches("/opt/rocm", "lib", name, try_runtime))
            return PXF_OK;
    }
    return pxf_fail(PXF_ERROR_NO_DEVICE,
                    "HIP's runtime (libamdhip64.so, from 5.2 to %d.x) was not found; install ROCm, "
                    "or set PIXFUSE_HIP to its path",
                    NEWEST_MAJOR);
}

static pxf_status open_driver(void)
{
    PXF_TRY(find_runtime());
    if (!has_calls())
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "HIP's runtime has no %s; it must be from ROCm 5.2 or later", lacking);
    int count = 0;
    if (!succeeded(pxf_hip.init(0)) || !succeeded(pxf_hip.device_count(&count)) || count == 0)
        return pxf_fail(
            PXF_ERROR_NO_DEVICE,
            "HIP finds no AMD GPU; if there is one, check that this user may open /dev/kfd");
    atomic_store(&has_started, true);
    return PXF_OK;
}

static int runtime_version(void)
{
    int version = 0;
    pxf_hip.version(&version);
    return version;
}

static void print_version(pxf_text *text)
{
    int version = runtime_version();
    pxf_print(text, "runtime %d.%d", version / 10000000, version / 100000 % 100);
}

static const char *take_error(int error)
{
    hip.clear_error();
    return hip.error_text(error);
}

/* Code that is compiled without the features after the colon runs whichever way they are set. */
static void read_limits(int device, pxf_gpu_limits *limits)
{
    pxf_hip_properties properties = {0};
    hip.properties(&properties, device);
    const char *name = properties.architecture;
    (void)snprintf(limits->architecture, sizeof limits->architecture, "%.*s",
                   (int)strcspn(name, ":"), name);
    bool is_recent = strncmp(name, "gfx9", 4) == 0 || strncmp(name, "gfx1", 4) == 0;
    limits->needed = is_recent ? NULL : "gfx900 or later";
    pxf_hip.device_attribute(&limits->multiprocessors, PXF_HIP_MULTIPROCESSORS, device);
    pxf_hip.device_attribute(&limits->shared_bytes, PXF_HIP_MOST_SHARED_BYTES, device);
    limits->largest_table_class = TABLE_CLASS;
}

static int current_device(void)
{
    int device;
    return succeeded(hip.current_device(&device)) ? device : -1;
}

static int enter(void *context, int device)
{
    (void)context;
    return hip.set_device(device);
}

static void leave(int earlier_device)
{
    (void)succeeded(hip.set_device(earlier_device));
}

static int load(void **module, const void *code)
{
    return hip.load(module, code);
}

static int launch(void *kernel, const pxf_grid *grid, const pxf_gpu_limits *limits,
                  void **parameters)
{
    (void)limits;
    return hip.launch(kernel, grid->blocks[0], grid->blocks[1], grid->blocks[2], grid->threads[0],
                      grid->threads[1], grid->threads[2], grid->shared_bytes, grid->stream,
                      parameters, NULL);
}

static int copy(void *to, const void *from, size_t size, void *stream)
{
    return hip.copy(to, from, size, PXF_HIP_COPY_ANYWHERE, stream);
}

/* Every hipRTC gives its version as 9.0, so the cache tells them apart by their files' names. */
static bool take_compiler(void *library)
{
    static const char *const symbols[] = {PXF_COMPILER_CALLS(PXF_HIP_SYMBOL) NULL};
    pxf_compiler *hiprtc = pxf_hip.compiler;
    Dl_info found;
    char path[PATH_MAX];
    if (!library || pxf_find_symbols(library, symbols, hiprtc) ||
        !dladdr(dlsym(library, symbols[0]), &found) || !realpath(found.dli_fname, path))
        return false;
    (void)snprintf(hiprtc->identity, sizeof hiprtc->identity, "hiprtc: %.80s, with runtime %d",
                   strrchr(path, '/') + 1, runtime_version());
    return true;
}

static bool try_compiler(const char *path)
{
    return take_compiler(dlopen(path, RTLD_NOW));
}

/* It is a library beside the runtime, or in older versions a part of it. */
static pxf_status find_compiler(void)
{
    const char *named = secure_getenv("PIXFUSE_HIPRTC");
    if (named && *named)
        return try_compiler(named) ? PXF_OK
                                   : pxf_fail(PXF_ERROR_NO_DEVICE,
                                              "PIXFUSE_HIPRTC names %s, which is no hipRTC", named);
    void *runtime = pxf_loaded_library(&lookout);
    char folder[PATH_MAX];
    char name[32];
    (void)snprintf(name, sizeof name, "libhiprtc.so.%d", runtime_version() / 10000000);
    const char *beside =
        pxf_folder_of(dlsym(runtime, "hipInit"), folder, sizeof folder) ? folder : NULL;
    if (pxf_try_matches(beside, ".", name, try_compiler) ||
        pxf_try_matches(beside, ".", "libhiprtc.so", try_compiler) || take_compiler(runtime) ||
        try_compiler(name))
        return PXF_OK;
    return pxf_fail(
        PXF_ERROR_NO_DEVICE,
        "the HIP compiler hipRTC (%s) was not found; install it, or set PIXFUSE_HIPRTC to its path",
        name);
}

/* hipRTC 5.2 crashes if a thread that its own runtime has not met must wait for its lock. */
static pthread_mutex_t turn_to_compile = PTHREAD_MUTEX_INITIALIZER;

static pxf_compiler hiprtc = {
    .title = "hipRTC",
    .options = {"-std=c++17", "-ffp-contract=off", "-fno-strict-aliasing", "-w"},
    .turn = &turn_to_compile,
    .find = find_compiler,
};

pxf_driver pxf_hip = {
    .device = PXF_DEVICE_HIP,
    .title = "HIP",
    .compiler = &hiprtc,
    .is_loaded = is_loaded,
    .locate = locate,
    .is_likely = is_likely,
    .open = open_driver,
    .print_version = print_version,
    .take_error = take_error,
    .read_limits = read_limits,
    .current_device = current_device,
    .enter = enter,
    .leave = leave,
    .load = load,
    .launch = launch,
    .copy = copy,
};
