#include "api/context.h"

#include <stdlib.h>

enum {
    MAX_THREADS = 4096
};

const char *pxf_device_name(pxf_device device)
{
    static const char *const names[] = {"auto", "cpu", "cuda", "hip"};
    return (unsigned)device <= PXF_DEVICE_HIP ? names[device] : NULL;
}

static pxf_status check_options(const pxf_context_options *options)
{
    if (!pxf_device_name(options->device))
        return pxf_refuse("device %d is no pxf_device", (int)options->device);
    if (options->gpu < -1)
        return pxf_refuse("gpu is %d; it must be a GPU's number, or -1 for any", options->gpu);
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return pxf_refuse("threads is %d; it must be from 0 (automatic) to %d", options->threads,
                          MAX_THREADS);
    return PXF_OK;
}

static pxf_status start(pxf_context *ctx, const pxf_context_options *options)
{
    ctx->device = options->device;
    ctx->only_gpu = options->gpu;
    PXF_TRY(pxf_cpu_create(&ctx->cpu, options));
    PXF_TRY(pxf_gpu_create(&ctx->gpu, options));
    return ctx->device > PXF_DEVICE_CPU ? pxf_gpu_require(ctx->gpu) : PXF_OK;
}

pxf_status pxf_context_create_with(pxf_context **ctx, const pxf_context_options *options)
{
    if (!ctx)
        return pxf_refuse("ctx is null");
    *ctx = NULL;
    pxf_context_options ours;
    PXF_TRY(pxf_read_sized(&ours, sizeof ours, options, "options", "pxf_context_defaults"));
    PXF_TRY(check_options(&ours));
    pxf_context *made = calloc(1, sizeof *made);
    if (!made)
        return pxf_out_of_memory();
    pxf_status status = start(made, &ours);
    if (status == PXF_OK)
        *ctx = made;
    else
        pxf_context_destroy(made);
    return status;
}

pxf_status pxf_context_create(pxf_context **ctx, pxf_device device)
{
    pxf_context_options options = pxf_context_defaults();
    options.device = device;
    return pxf_context_create_with(ctx, &options);
}

void pxf_context_destroy(pxf_context *ctx)
{
    if (!ctx)
        return;
    if (ctx->gpu)
        pxf_gpu_destroy(ctx->gpu);
    if (ctx->cpu)
        pxf_cpu_destroy(ctx->cpu);
    free(ctx);
}

pxf_device pxf_context_device(pxf_context *ctx)
{
    if (ctx && ctx->device != PXF_DEVICE_AUTO)
        return ctx->device;
    return ctx && pxf_gpu_require(ctx->gpu) == PXF_OK ? pxf_gpu_maker(ctx->gpu) : PXF_DEVICE_CPU;
}

int32_t pxf_context_threads(const pxf_context *ctx)
{
    return ctx ? pxf_cpu_threads(ctx->cpu) : 0;
}

pxf_status pxf_context_describe(pxf_context *ctx, char **text)
{
    pxf_text lines = {0};
    if (!ctx)
        return pxf_text_finish(&lines, pxf_refuse("ctx is null"), text);
    pxf_print(&lines, "version: %s\n", pxf_version());
    pxf_print(&lines, "device: %s\n", pxf_device_name(pxf_context_device(ctx)));
    pxf_print(&lines, "cpu: %s, %d thread(s)\n", pxf_cpu_isa_name(ctx->cpu),
              pxf_cpu_threads(ctx->cpu));
    pxf_gpu_describe(ctx->gpu, &lines);
    return pxf_text_finish(&lines, PXF_OK, text);
}

uint64_t pxf_context_count(const pxf_context *ctx, pxf_counter counter)
{
    return ctx && (unsigned)counter <= PXF_COUNTER_LAUNCHES ? pxf_gpu_count(ctx->gpu, counter) : 0;
}

pxf_status pxf_alloc(pxf_context *ctx, void **memory, size_t size)
{
    if (!ctx || !memory)
        return pxf_refuse("%s is null", ctx ? "memory" : "ctx");
    *memory = NULL;
    if (size == 0)
        return PXF_OK;
    if (pxf_context_device(ctx) != PXF_DEVICE_CPU)
        return pxf_gpu_alloc(ctx->gpu, memory, size);
    return posix_memalign(memory, PXF_SCRATCH_ALIGNMENT, size) == 0 ? PXF_OK : pxf_out_of_memory();
}

void pxf_free(pxf_context *ctx, void *memory)
{
    if (memory && pxf_context_device(ctx) != PXF_DEVICE_CPU)
        pxf_gpu_free(ctx->gpu, memory);
    else
        free(memory);
}

pxf_status pxf_copy(pxf_context *ctx, void *to, const void *from, size_t size, void *stream)
{
    if (!ctx || (size && (!to || !from)))
        return pxf_refuse("%s is null", !ctx ? "ctx" : !to ? "to" : "from");
    if (size == 0)
        return PXF_OK;
    if (pxf_locate((uintptr_t)to).kind != PXF_MEMORY_HOST ||
        pxf_locate((uintptr_t)from).kind != PXF_MEMORY_HOST)
        return pxf_gpu_copy(ctx->gpu, to, from, size, stream);
    memmove(to, from, size);
    return PXF_OK;
}

pxf_status pxf_synchronize(pxf_context *ctx, void *stream)
{
    if (!ctx)
        return pxf_refuse("ctx is null");
    return pxf_context_device(ctx) != PXF_DEVICE_CPU ? pxf_gpu_synchronize(ctx->gpu, stream)
                                                     : PXF_OK;
}

pxf_place pxf_place_of(const void *address)
{
    pxf_place place = pxf_locate((uintptr_t)address);
    return place.kind == PXF_MEMORY_HOST
               ? (pxf_place){.kind = PXF_MEMORY_HOST, .device = PXF_DEVICE_CPU, .gpu = -1}
               : place;
}
