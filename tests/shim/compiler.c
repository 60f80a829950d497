/*
 * The shim's NVRTC and hipRTC. It gives the generated source to the host's C++ compiler, which
 * finds the kernels in the source tree. The build defines SHIM_COMMAND, that compiler's words.
 */
#include "gpu/compiler.h"
#include "shim.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    COMPILATION_FAILED = 6
};

typedef struct program {
    char folder[64], source[96], library[96];
    shim_code *code;
} program;

SHIM_API int nvrtcVersion(int *major, int *minor)
{
    const char *chosen = getenv("SHIM_NVRTC_MAJOR");
    *major = chosen ? (int)strtol(chosen, NULL, 10) : 12;
    *minor = SHIM_VERSION; /* no real one's, and one for each kind of build, so caches never mix */
    return 0;
}

SHIM_API int nvrtcGetNumSupportedArchs(int *count)
{
    *count = 1;
    return 0;
}

SHIM_API int nvrtcGetSupportedArchs(int *architectures)
{
    *architectures = 90;
    return 0;
}

SHIM_API int nvrtcCreateProgram(program **made, const char *source, const char *name,
                                int header_count, const char *const *headers,
                                const char *const *names)
{
    program *p = *made = calloc(1, sizeof *p);
    if (!p || snprintf(p->folder, sizeof p->folder, "%s/pixfuse-shim-XXXXXX", P_tmpdir) < 0 ||
        !mkdtemp(p->folder))
        return COMPILATION_FAILED;
    (void)snprintf(p->source, sizeof p->source, "%s/kernel.cpp", p->folder);
    (void)snprintf(p->library, sizeof p->library, "%s/kernel.so", p->folder);
    FILE *file = fopen(p->source, "we");
    if (!file)
        return COMPILATION_FAILED;
    (void)fputs(source, file);
    return fclose(file) == 0 ? 0 : COMPILATION_FAILED;
}

SHIM_API int nvrtcDestroyProgram(program **p)
{
    unlink((*p)->source);
    unlink((*p)->library);
    rmdir((*p)->folder);
    free((*p)->code);
    free(*p);
    return 0;
}

static int read_library(program *p)
{
    FILE *file = fopen(p->library, "rbe");
    if (!file)
        return COMPILATION_FAILED;
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    rewind(file);
    p->code = size > 0 ? malloc(sizeof *p->code + size) : NULL;
    if (p->code)
        *p->code = (shim_code){SHIM_MAGIC, fread(p->code + 1, 1, size, file)};
    (void)fclose(file);
    return p->code ? 0 : COMPILATION_FAILED;
}

SHIM_API int nvrtcCompileProgram(program *p, int option_count, const char *const *options)
{
    char *maker = strstr(options[0], "=gfx") ? "-DSHIM_HIP" : "-DSHIM_CUDA";
    char *words[] = {SHIM_COMMAND, maker, p->source, "-o", p->library, NULL};
    pid_t child;
    int status = 0;
    if (posix_spawnp(&child, words[0], NULL, NULL, words, environ) != 0 ||
        waitpid(child, &status, 0) < 0 || status != 0)
        return COMPILATION_FAILED;
    return read_library(p);
}

static const char only_log[] = "the host's compiler has printed why";

SHIM_API int nvrtcGetProgramLogSize(program *p, size_t *size)
{
    *size = sizeof only_log;
    return 0;
}

SHIM_API int nvrtcGetProgramLog(program *p, char *log)
{
    memcpy(log, only_log, sizeof only_log);
    return 0;
}

SHIM_API int nvrtcGetCUBINSize(program *p, size_t *size)
{
    *size = sizeof *p->code + p->code->size;
    return 0;
}

SHIM_API int nvrtcGetCUBIN(program *p, char *code)
{
    memcpy(code, p->code, sizeof *p->code + p->code->size);
    return 0;
}

#define ALSO(name, other) SHIM_API __typeof__(name)(other) __attribute__((alias(#name)));
#define ALSO_IN_HIP(name, cuda, hip, parameters) ALSO(cuda, hip)

/* clang-format off */
ALSO(nvrtcGetCUBINSize, nvrtcGetPTXSize)
ALSO(nvrtcGetCUBIN, nvrtcGetPTX)
PXF_COMPILER_CALLS(ALSO_IN_HIP)
/* clang-format on */
