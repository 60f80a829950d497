#include "gpu/gpu.h"

/* The GPU executor is not built yet: every request for it is refused. */
pxf_place pxf_locate(uintptr_t address)
{
    (void)address;
    return (pxf_place){0};
}
pxf_status pxf_gpu_create(pxf_gpu **gpu, const pxf_context_options *options)
{
    (void)options;
    *gpu = NULL;
    return PXF_OK;
}
void pxf_gpu_destroy(pxf_gpu *gpu)
{
    (void)gpu;
}
pxf_status pxf_gpu_require(pxf_gpu *gpu)
{
    (void)gpu;
    return pxf_fail(PXF_ERROR_NO_DEVICE,
                    "no GPU: the NVIDIA driver (libcuda.so.1) is not installed");
}
void pxf_gpu_describe(pxf_gpu *gpu, pxf_text *text)
{
    (void)gpu;
    pxf_print(text, "cuda: none\n");
}
uint64_t pxf_gpu_count(const pxf_gpu *gpu, pxf_counter counter)
{
    (void)gpu, (void)counter;
    return 0;
}
pxf_status pxf_gpu_prepare(pxf_gpu *gpu, int32_t ordinal, pxf_arena *arena, const pxf_plan *plan)
{
    (void)ordinal, (void)arena, (void)plan;
    return pxf_gpu_require(gpu);
}
pxf_status pxf_gpu_run(pxf_gpu *gpu, int32_t ordinal, pxf_arena *arena, pxf_plan *plan,
                       void *stream)
{
    (void)stream;
    return pxf_gpu_prepare(gpu, ordinal, arena, plan);
}
pxf_status pxf_gpu_alloc(pxf_gpu *gpu, void **memory, size_t size)
{
    (void)memory, (void)size;
    return pxf_gpu_require(gpu);
}
void pxf_gpu_free(pxf_gpu *gpu, void *memory)
{
    (void)gpu, (void)memory;
}
pxf_status pxf_gpu_copy(pxf_gpu *gpu, void *to, const void *from, size_t size, void *stream)
{
    (void)to, (void)from, (void)size, (void)stream;
    return pxf_gpu_require(gpu);
}
pxf_status pxf_gpu_synchronize(pxf_gpu *gpu, void *stream)
{
    (void)stream;
    return pxf_gpu_require(gpu);
}
