/* Finding an NVRTC whose code the driver can run, and choosing what it compiles for. */
#include "gpu/cuda.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_ARCHITECTURES = 64
};

static struct {
    PXF_NVRTC_CALLS(PXF_DECLARE_CALL)
} nvrtc;

static int driver_major(void)
{
    int version = 0;
    pxf_cuda.version(&version);
    return version / 1000;
}

static bool try_library(const char *path)
{
    static const char *const common[] = {PXF_COMPILER_CALLS(PXF_CUDA_SYMBOL) NULL};
    static const char *const own[] = {PXF_NVRTC_CALLS(PXF_SYMBOL_OF_CALL) NULL};
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        return false;
    int major = 0;
    int minor = 0;
    if (!pxf_find_symbols(library, common, &pxf_nvrtc) && !pxf_find_symbols(library, own, &nvrtc))
        pxf_nvrtc.version(&major, &minor);
    if (major * 1000 + minor * 10 < PXF_OLDEST_CUDA || major > driver_major()) {
        dlclose(library);
        return false;
    }
    (void)snprintf(pxf_nvrtc.identity, sizeof pxf_nvrtc.identity, "nvrtc: %d.%d", major, minor);
    /* NVRTC asks for this one by name alone, which fails outside the loader's path. */
    char builtins[PATH_MAX];
    const char *name = strrchr(path, '/');
    (void)snprintf(builtins, sizeof builtins, "%.*slibnvrtc-builtins.so.%d.%d",
                   name ? (int)(name + 1 - path) : 0, path, major, minor);
    (void)dlopen(builtins, RTLD_NOW);
    return true;
}

static bool try_everywhere(const char *name)
{
    static const char wheels[] = "lib/python3*/site-packages/nvidia/*/lib";
    char folder[PATH_MAX];
    const char *here = pxf_folder_of(&nvrtc, folder, sizeof folder) ? folder : NULL;
    const char *const places[][2] = {{secure_getenv("CUDA_HOME"), "lib64"},
                                     {secure_getenv("CUDA_PATH"), "lib64"},
                                     {here, "../nvidia/*/lib"},
                                     {"/usr/local", "cuda*/lib64"},
                                     {secure_getenv("CONDA_PREFIX"), "lib"},
                                     {secure_getenv("VIRTUAL_ENV"), wheels},
                                     {secure_getenv("CONDA_PREFIX"), wheels},
                                     {here, "../lib/python3*/site-packages/nvidia/*/lib"}};
    bool found = try_library(name);
    for (size_t i = 0; i < sizeof places / sizeof *places && !found; i++)
        found = pxf_try_matches(places[i][0], places[i][1], name, try_library);
    return found;
}

static pxf_status find(void)
{
    const char *named = secure_getenv("PIXFUSE_NVRTC");
    if (named && *named)
        return try_library(named)
                   ? PXF_OK
                   : pxf_fail(PXF_ERROR_NO_DEVICE,
                              "PIXFUSE_NVRTC names %s, which is no NVRTC from 12.1 to %d.x", named,
                              driver_major());
    for (int major = driver_major(); major >= PXF_OLDEST_CUDA / 1000; major--) {
        char name[32];
        (void)snprintf(name, sizeof name, "libnvrtc.so.%d", major);
        if (try_everywhere(name))
            return PXF_OK;
    }
    return pxf_fail(
        PXF_ERROR_NO_DEVICE,
        "the CUDA compiler NVRTC (libnvrtc.so, from 12.1 to %d.x) was not found; install the CUDA "
        "toolkit or the Python package pixfuse[cuda], or set PIXFUSE_NVRTC to its path",
        driver_major());
}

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

/* The GPU's own if the compiler knows it; else an older one, whose PTX the driver translates. */
static pxf_status choose_target(const char *architecture, pxf_target *target)
{
    int wanted = (int)strtol(architecture + strlen("sm_"), NULL, 10);
    int nearest = nearest_architecture(wanted);
    if (nearest == 0)
        return pxf_fail(PXF_ERROR_NO_DEVICE,
                        "this NVRTC cannot compile for this GPU (%s); install an older one",
                        architecture);
    if (nearest != wanted) {
        (void)snprintf(target->name, sizeof target->name, "compute_%d", nearest);
        target->size = nvrtc.ptx_size;
        target->read = nvrtc.ptx;
    }
    return PXF_OK;
}

pxf_compiler pxf_nvrtc = {
    .title = "NVRTC",
    .options = {"--std=c++17", "--fmad=false", "-default-device", "-w"},
    .find = find,
    .choose_target = choose_target,
};
