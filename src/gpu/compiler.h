/* From a kernel's form to machine code, through NVRTC or hipRTC. */
#ifndef PXF_GPU_COMPILER_H
#define PXF_GPU_COMPILER_H

#include "core/text.h"
#include "gpu/kernel_form.h"
#include "gpu/library.h"

#include <pthread.h>

typedef struct pxf_code {
    char *bytes; /* to be freed */
    size_t size;
} pxf_code;

/* The kernels' source files, which the build embeds. The list ends with a null name. */
typedef struct pxf_embedded_file {
    const char *name, *text;
} pxf_embedded_file;

extern const pxf_embedded_file pxf_kernel_sources[];

#define PXF_COMPILER_CALLS(PAIR)                                                                   \
    PAIR(version, nvrtcVersion, hiprtcVersion, (int *major, int *minor))                           \
    PAIR(create, nvrtcCreateProgram, hiprtcCreateProgram,                                          \
         (void **program, const char *source, const char *name, int header_count,                  \
          const char **headers, const char **names))                                               \
    PAIR(destroy, nvrtcDestroyProgram, hiprtcDestroyProgram, (void **program))                     \
    PAIR(compile, nvrtcCompileProgram, hiprtcCompileProgram,                                       \
         (void *program, int option_count, const char **options))                                  \
    PAIR(log_size, nvrtcGetProgramLogSize, hiprtcGetProgramLogSize, (void *program, size_t *size)) \
    PAIR(log, nvrtcGetProgramLog, hiprtcGetProgramLog, (void *program, char *log))                 \
    PAIR(code_size, nvrtcGetCUBINSize, hiprtcGetCodeSize, (void *program, size_t *size))           \
    PAIR(code, nvrtcGetCUBIN, hiprtcGetCode, (void *program, char *code))

/* What to compile for, and the calls that then give the code. */
typedef struct pxf_target {
    char name[24];
    int (*size)(void *program, size_t *size);
    int (*read)(void *program, char *code);
} pxf_target;

enum {
    PXF_COMPILER_OPTIONS = 4
};

typedef struct pxf_compiler {
    PXF_COMPILER_CALLS(PXF_DECLARE_PAIR)
    const char *title;
    /* They turn contraction off, so that results depend on the source alone, and agree with the
     * CPU's. */
    const char *options[PXF_COMPILER_OPTIONS];
    /* Once the driver has started: fills the calls and the identity, or says what is missing. */
    pthread_mutex_t *turn; /* null if threads may compile side by side */
    pxf_status (*find)(void);
    char identity[128]; /* a line of "key: value" that tells its versions apart */
    /* May be null. It may change a target that is the GPU's own. */
    pxf_status (*choose_target)(const char *architecture, pxf_target *target);
} pxf_compiler;

pxf_status pxf_compile(const pxf_compiler *compiler, const pxf_kernel_form *form,
                       const char *architecture, pxf_code *code);
/* Tells apart all that pxf_compile might give. */
void pxf_name_code(const pxf_compiler *compiler, const pxf_kernel_form *form,
                   const char *architecture, uint64_t name[2]);

/* The bytes of a form that its stages leave in use. */
static inline size_t pxf_form_size(const pxf_kernel_form *form)
{
    return offsetof(pxf_kernel_form, stages) +
           (size_t)(form->before.stage_count + form->after.stage_count) * sizeof *form->stages;
}

#endif
