#include "gpu/compiler.h"

#include "gpu/driver.h"
#include "gpu/hash.h"

#include <dlfcn.h>
#include <glob.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define NVRTC_CALLS(CALL)                                                         \
    CALL(version, "nvrtcVersion", (int *major, int *minor))                       \
    CALL(architecture_count, "nvrtcGetNumSupportedArchs", (int *count))           \
    CALL(architectures, "nvrtcGetSupportedArchs", (int *architectures))           \
    CALL(create, "nvrtcCreateProgram",                                            \
         (void **program, const char *source, const char *name, int header_count, \
          const char *const *headers, const char *const *names))                  \
    CALL(destroy, "nvrtcDestroyProgram", (void **program))                        \
    CALL(compile, "nvrtcCompileProgram",                                          \
         (void *program, int option_count, const char *const *options))           \
    CALL(log_size, "nvrtcGetProgramLogSize", (void *program, size_t *size))       \
    CALL(log, "nvrtcGetProgramLog", (void *program, char *log))                   \
    CALL(cubin_size, "nvrtcGetCUBINSize", (void *program, size_t *size))          \
    CALL(cubin, "nvrtcGetCUBIN", (void *program, char *cubin))                    \
    CALL(ptx_size, "nvrtcGetPTXSize", (void *program, size_t *size))              \
    CALL(ptx, "nvrtcGetPTX", (void *program, char *ptx))

enum {
    MAX_SOURCES = 128,
    MAX_ARCHITECTURES = 64
};

static struct {
    NVRTC_CALLS(PXF_DECLARE_CALL)
} nvrtc;
static int nvrtc_version; /* as the driver counts, 12010 for 12.1; 0 until one is found */

static const char *const kernel_files[PXF_KERNEL_KINDS] = {
    "map",     "subsample", "walk",     "separable", "stencil", "gather", "warp",
    "measure", "upload",    "demosaic", "bilateral", "jpeg",    "ridges", "hysteresis"};

/* Without contraction, results depend on the source alone, and agree with the CPU's. */
static const char *const fixed_options[] = {"--std=c++17", "--fmad=false", "-default-device", "-w"};

static bool try_library(const char *path, int driver_version)
{
    static const char *const symbols[] = {NVRTC_CALLS(PXF_SYMBOL_OF_CALL)};
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return false;
    int major = 0;
    int minor = 0;
    if (!pxf_find_symbols(library, symbols, sizeof symbols / sizeof *symbols, &nvrtc))
        nvrtc.version(&major, &minor);
    if (major * 1000 + minor * 10 < PXF_OLDEST_CUDA || major > driver_version / 1000) {
        dlclose(library);
        return false;
    }
    nvrtc_version = major * 1000 + minor * 10;
    /* NVRTC asks for this one by name alone, which fails outside the loader's path. */
    char builtins[PATH_MAX];
    const char *name = strrchr(path, '/');
    (void)snprintf(builtins, sizeof builtins, "%.*slibnvrtc-builtins.so.%d.%d",
                   name ? (int)(name + 1 - path) : 0, path, major, minor);
    (void)dlopen(builtins, RTLD_NOW);
    return true;
}

static bool try_folders(const char *root, const char *folders, const char *name, int driver_version)
{
    char pattern[PATH_MAX];
    if (!root ||
        snprintf(pattern, sizeof pattern, "%s/%s/%s", root, folders, name) >= (int)sizeof pattern)
        return false;
    glob_t matches = {0};
    bool found = false;
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc && !found; i++)
            found = try_library(matches.gl_pathv[i], driver_version);
    globfree(&matches);
    return found;
}

static bool try_everywhere(const char *name, int driver_version)
{
    static const char wheels[] = "lib/python3*/site-packages/nvidia/*/lib";
    char here[PATH_MAX] = ".";
    Dl_info library;
    const char *end = dladdr(&nvrtc, &library) ? strrchr(library.dli_fname, '/') : NULL;
    if (end)
        (void)snprintf(here, sizeof here, "%.*s", (int)(end - library.dli_fname),
                       library.dli_fname);
    const char *const places[][2] = {
        {getenv("CUDA_HOME"), "lib64"},
        {getenv("CUDA_PATH"), "lib64"},
        {end ? here : NULL, "../nvidia/*/lib"},
        {"/usr/local", "cuda*/lib64"},
        {getenv("CONDA_PREFIX"), "lib"},
        {getenv("VIRTUAL_ENV"), wheels},
        {getenv("CONDA_PREFIX"), wheels},
        {end ? here : NULL, "../lib/python3*/site-packages/nvidia/*/lib"}};
    bool found = try_library(name, driver_version);
    for (size_t i = 0; i < sizeof places / sizeof *places && !found; i++)
        found = try_folders(places[i][0], places[i][1], name, driver_version);
    return found;
}

static pxf_status find_compiler(int driver_version)
{
    const char *named = secure_getenv("PIXFUSE_NVRTC");
    if (named && *named)
        return try_library(named, driver_version)
                   ? PXF_OK
                   : pxf_fail(PXF_ERROR_NO_DEVICE,
                              "no usable GPU: PIXFUSE_NVRTC names %s, which is no NVRTC from 12.1 "
                              "to %d.x",
                              named, driver_version / 1000);
    for (int major = driver_version / 1000; major >= PXF_OLDEST_CUDA / 1000; major--) {
        char name[32];
        (void)snprintf(name, sizeof name, "libnvrtc.so.%d", major);
        if (try_everywhere(name, driver_version))
            return PXF_OK;
    }
    return pxf_fail(PXF_ERROR_NO_DEVICE,
                    "no usable GPU: the CUDA compiler NVRTC (libnvrtc.so, from 12.1 to %d.x) was "
                    "not found; install the CUDA "
                    "toolkit or the Python package pixfuse[cuda], or set PIXFUSE_NVRTC to its path",
                    driver_version / 1000);
}

pxf_status pxf_start_compiler(int driver_version)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    pxf_status status = nvrtc_version ? PXF_OK : find_compiler(driver_version);
    pthread_mutex_unlock(&lock);
    return status;
}

void pxf_describe_compiler(pxf_text *text)
{
    pxf_print(text, "nvrtc: %d.%d\n", nvrtc_version / 1000, nvrtc_version % 1000 / 10);
}

void pxf_name_code(const pxf_kernel_form *form, int architecture, uint64_t name[2])
{
    for (int half = 0; half < 2; half++) {
        uint64_t hash = pxf_hash_word(pxf_hash_word(half + 1, nvrtc_version), architecture);
        for (size_t i = 0; i < sizeof fixed_options / sizeof *fixed_options; i++)
            hash = pxf_hash(hash, fixed_options[i], strlen(fixed_options[i]));
        for (const pxf_embedded_file *file = pxf_kernel_sources; file->name; file++)
            hash = pxf_hash(hash, file->text, strlen(file->text));
        name[half] = pxf_hash(hash, form, pxf_form_size(form));
    }
}

/* All that is generated: the form as a constant, and the kernel's file. */
static pxf_status write_source(const pxf_kernel_form *form, char **source)
{
    pxf_text text = {0};
    pxf_print(&text, "#include \"gpu/kernel_form.h\"\nconstexpr pxf_kernel_form FORM = {");
    for (size_t i = 0; i < pxf_form_size(form); i++)
        pxf_print(&text, "%d,", ((const uint8_t *)form)[i]);
    pxf_print(&text, "};\n#include \"gpu/kernels/%s.cu\"\n", kernel_files[form->kernel]);
    return pxf_text_finish(&text, PXF_OK, source);
}

/* The GPU's own if the compiler knows it; else an older one, whose PTX the driver translates. */
static int nearest_architecture(int wanted)
{
    int known[MAX_ARCHITECTURES];
    int count = 0;
    if (nvrtc.architecture_count(&count) != 0 || count > MAX_ARCHITECTURES ||
        nvrtc.architectures(known) != 0)
        return wanted;
    int nearest = 0;
    for (int i = 0; i < count; i++)
        nearest = known[i] <= wanted ? pxf_max(nearest, known[i]) : nearest;
    return nearest;
}

static pxf_status take_output(void *program, int (*size_of)(void *, size_t *),
                              int (*read)(void *, char *), pxf_code *code)
{
    *code = (pxf_code){0};
    if (size_of(program, &code->size) == 0)
        code->bytes = calloc(code->size + 1, 1);
    if (code->bytes && read(program, code->bytes) == 0)
        return PXF_OK;
    free(code->bytes);
    code->bytes = NULL;
    return pxf_out_of_memory();
}

static pxf_status compile_program(void *program, int architecture, pxf_code *code)
{
    enum {
        FIXED = sizeof fixed_options / sizeof *fixed_options
    };
    int nearest = nearest_architecture(architecture);
    if (nearest == 0)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "NVRTC %d cannot compile for this GPU (sm_%d); install an older one",
                        nvrtc_version / 1000, architecture);
    char target[48];
    (void)snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
                   nearest == architecture ? "sm" : "compute", nearest);
    const char *options[FIXED + 1] = {target};
    memcpy(options + 1, fixed_options, sizeof fixed_options);
    int result = nvrtc.compile(program, FIXED + 1, options);
    if (result == 0)
        return nearest == architecture ? take_output(program, nvrtc.cubin_size, nvrtc.cubin, code)
                                       : take_output(program, nvrtc.ptx_size, nvrtc.ptx, code);
    pxf_code log;
    PXF_TRY(take_output(program, nvrtc.log_size, nvrtc.log, &log));
    (void)pxf_set_error(PXF_ERROR_DEVICE, "NVRTC failed to compile a kernel (error %d): %s", result,
                        log.bytes);
    free(log.bytes);
    return PXF_ERROR_DEVICE;
}

pxf_status pxf_compile(const pxf_kernel_form *form, int architecture, pxf_code *code)
{
    const char *names[MAX_SOURCES];
    const char *texts[MAX_SOURCES];
    int count = 0;
    for (; count < MAX_SOURCES && pxf_kernel_sources[count].name; count++) {
        names[count] = pxf_kernel_sources[count].name;
        texts[count] = pxf_kernel_sources[count].text;
    }
    char *source;
    PXF_TRY(write_source(form, &source));
    void *program;
    int result = nvrtc.create(&program, source, "pixfuse.cu", count, texts, names);
    free(source);
    if (result != 0)
        return pxf_fail(PXF_ERROR_DEVICE, "NVRTC failed to take a kernel's source (error %d)",
                        result);
    pxf_status status = compile_program(program, architecture, code);
    nvrtc.destroy(&program);
    return status;
}
