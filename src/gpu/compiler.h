/* From a kernel's form to machine code, through NVRTC, which is opened at run time. */
#ifndef PXF_GPU_COMPILER_H
#define PXF_GPU_COMPILER_H

#include "core/text.h"
#include "gpu/kernel_form.h"

typedef struct pxf_code {
    char *bytes; /* to be freed */
    size_t size;
} pxf_code;

/* The kernels' source files, which the build embeds. The list ends with a null name. */
typedef struct pxf_embedded_file {
    const char *name, *text;
} pxf_embedded_file;

extern const pxf_embedded_file pxf_kernel_sources[];

/* Finds an NVRTC whose code a driver of that version can run, once in a process. */
pxf_status pxf_start_compiler(int driver_version);

/* The rest need a compiler that has started. An architecture is 90 for sm_90. */
void pxf_describe_compiler(pxf_text *text);
pxf_status pxf_compile(const pxf_kernel_form *form, int architecture, pxf_code *code);
/* Tells apart all that pxf_compile might give. */
void pxf_name_code(const pxf_kernel_form *form, int architecture, uint64_t name[2]);

/* The bytes of a form that its stages leave in use. */
static inline size_t pxf_form_size(const pxf_kernel_form *form)
{
    return offsetof(pxf_kernel_form, stages) +
           (size_t)(form->before.stage_count + form->after.stage_count) * sizeof *form->stages;
}

#endif
