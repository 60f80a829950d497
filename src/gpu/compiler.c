#include "gpu/compiler.h"

#include "gpu/hash.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_SOURCES = 128
};

static const char *const kernel_files[PXF_KERNEL_KINDS] = {
    "map",    "subsample", "walk",      "separable", "stencil", "gather",     "warp", "measure",
    "upload", "demosaic",  "bilateral", "jpeg",      "ridges",  "hysteresis", "swap"};

static uint64_t hash_text(uint64_t hash, const char *text)
{
    return pxf_hash(hash, text, strlen(text));
}

void pxf_name_code(const pxf_compiler *compiler, const pxf_kernel_form *form,
                   const char *architecture, uint64_t name[2])
{
    for (int half = 0; half < 2; half++) {
        uint64_t hash = hash_text(hash_text(half + 1, compiler->identity), architecture);
        for (size_t i = 0; i < PXF_COMPILER_OPTIONS; i++)
            hash = hash_text(hash, compiler->options[i]);
        for (const pxf_embedded_file *file = pxf_kernel_sources; file->name; file++)
            hash = hash_text(hash, file->text);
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

static pxf_status compile_program(const pxf_compiler *compiler, void *program,
                                  const char *architecture, pxf_code *code)
{
    pxf_target target = {.size = compiler->code_size, .read = compiler->code};
    (void)snprintf(target.name, sizeof target.name, "%s", architecture);
    if (compiler->choose_target)
        PXF_TRY(compiler->choose_target(architecture, &target));
    char for_target[48];
    (void)snprintf(for_target, sizeof for_target, "--gpu-architecture=%s", target.name);
    const char *options[1 + PXF_COMPILER_OPTIONS] = {for_target};
    memcpy(options + 1, compiler->options, sizeof compiler->options);
    int result = compiler->compile(program, 1 + PXF_COMPILER_OPTIONS, options);
    if (result == 0)
        return take_output(program, target.size, target.read, code);
    pxf_code log;
    PXF_TRY(take_output(program, compiler->log_size, compiler->log, &log));
    (void)pxf_set_error(PXF_ERROR_DEVICE, "%s failed to compile a kernel for %s (error %d): %s",
                        compiler->title, architecture, result, log.bytes);
    free(log.bytes);
    return PXF_ERROR_DEVICE;
}

static pxf_status compile_source(const pxf_compiler *compiler, const char *source,
                                 const char *architecture, pxf_code *code)
{
    const char *names[MAX_SOURCES];
    const char *texts[MAX_SOURCES];
    int count = 0;
    for (; count < MAX_SOURCES && pxf_kernel_sources[count].name; count++) {
        names[count] = pxf_kernel_sources[count].name;
        texts[count] = pxf_kernel_sources[count].text;
    }
    void *program;
    int result = compiler->create(&program, source, "pixfuse.cu", count, texts, names);
    if (result != 0)
        return pxf_fail(PXF_ERROR_DEVICE, "%s failed to take a kernel's source (error %d)",
                        compiler->title, result);
    pxf_status status = compile_program(compiler, program, architecture, code);
    compiler->destroy(&program);
    return status;
}

pxf_status pxf_compile(const pxf_compiler *compiler, const pxf_kernel_form *form,
                       const char *architecture, pxf_code *code)
{
    char *source;
    PXF_TRY(write_source(form, &source));
    if (compiler->turn)
        pthread_mutex_lock(compiler->turn);
    pxf_status status = compile_source(compiler, source, architecture, code);
    if (compiler->turn)
        pthread_mutex_unlock(compiler->turn);
    free(source);
    return status;
}
