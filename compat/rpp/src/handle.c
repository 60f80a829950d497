#include "handle.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static rppStatus_t refuse(const char *function, const char *mistake)
{
    (void)pxf_set_error(PXF_ERROR_ARGUMENT, "%s: %s", function, mistake);
    return rppStatusBadParm;
}

/* An automatic context chooses between AMD and NVIDIA, but would let host pointers through. */
static pxf_status open_gpu(pxf_context **gpu)
{
    pxf_context *any;
    if (pxf_context_create(&any, PXF_DEVICE_AUTO) != PXF_OK)
        return PXF_ERROR_MEMORY;
    pxf_device device = pxf_context_device(any); /* which leaves the reason, if it finds no GPU */
    pxf_context_destroy(any);
    return device == PXF_DEVICE_CPU ? PXF_ERROR_NO_DEVICE : pxf_context_create(gpu, device);
}

/*
 * One context serves all handles and is never destroyed. So its kernels load only once, and a
 * handle may be destroyed with its work still queued, or after its stream.
 */
static pxf_status share_gpu(pxf_context **gpu)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static pxf_context *shared;
    pthread_mutex_lock(&lock);
    pxf_status status = shared ? PXF_OK : open_gpu(&shared);
    *gpu = shared;
    pthread_mutex_unlock(&lock);
    return status;
}

static pxf_status start_cpu(pxf_context **cpu, Rpp32u threads)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    pxf_context_options options = pxf_context_defaults();
    options.device = PXF_DEVICE_CPU;
    options.threads = threads < cores ? (int32_t)threads : 0;
    return pxf_context_create_with(cpu, &options);
}

static void free_scratch(rppHandle_t handle, int slot)
{
    if (handle->scratch[slot] && handle->allocator)
        handle->deallocator(handle->allocator_context, handle->scratch[slot]);
    else
        pxf_free(handle->gpu, handle->scratch[slot]);
    handle->scratch[slot] = NULL;
    handle->scratch_size[slot] = 0;
}

static void free_all_scratch(rppHandle_t handle)
{
    for (int slot = 0; slot < SCRATCH_SLOTS; slot++)
        free_scratch(handle, slot);
}

pxf_status pxf_rpp_device_scratch(rppHandle_t handle, int slot, size_t size, void **memory)
{
    void **kept = &handle->scratch[slot];
    if (size > handle->scratch_size[slot]) {
        free_scratch(handle, slot);
        if (handle->allocator)
            *kept = handle->allocator(handle->allocator_context, size);
        else if (pxf_alloc(handle->gpu, kept, size) != PXF_OK)
            return PXF_ERROR_MEMORY;
        if (!*kept)
            return pxf_set_error(PXF_ERROR_MEMORY, "the allocator refused %zu bytes", size);
        handle->scratch_size[slot] = size;
    }
    *memory = *kept;
    return PXF_OK;
}

rppStatus_t rppCreate(rppHandle_t *handle, size_t nBatchSize, Rpp32u numThreads, void *stream,
                      RppBackend backend)
{
    if (!handle)
        return refuse(__func__, "handle is null");
    *handle = NULL;
    if ((unsigned)backend > RPP_HIP_BACKEND)
        return refuse(__func__, "backend is neither RPP_HOST_BACKEND nor RPP_HIP_BACKEND");
    pxf_context *gpu = NULL;
    if (backend == RPP_HIP_BACKEND && share_gpu(&gpu) != PXF_OK)
        return rppStatusNotInitialized;
    rppHandle_t made = malloc(sizeof *made);
    if (made)
        *made = (struct rppHandle){.gpu = gpu, .stream = stream, .batch_size = nBatchSize};
    if (!made || start_cpu(&made->cpu, numThreads) != PXF_OK) {
        free(made);
        (void)pxf_set_error(PXF_ERROR_MEMORY, "rppCreate: out of memory");
        return rppStatusAllocFailed;
    }
    *handle = made;
    return rppStatusSuccess;
}

rppStatus_t rppDestroy(rppHandle_t handle, RppBackend backend)
{
    (void)backend;
    if (!handle)
        return refuse(__func__, "handle is null");
    free_all_scratch(handle);
    pxf_context_destroy(handle->cpu);
    free(handle);
    return rppStatusSuccess;
}

rppStatus_t rppSetBatchSize(rppHandle_t handle, size_t batchSize)
{
    if (!handle)
        return refuse(__func__, "handle is null");
    handle->batch_size = batchSize;
    return rppStatusSuccess;
}

rppStatus_t rppGetBatchSize(rppHandle_t handle, size_t *batchSize)
{
    if (!handle || !batchSize)
        return refuse(__func__, handle ? "batchSize is null" : "handle is null");
    *batchSize = handle->batch_size;
    return rppStatusSuccess;
}

rppStatus_t rppSetStream(rppHandle_t handle, rppAcceleratorQueue_t streamID)
{
    if (!handle)
        return refuse(__func__, "handle is null");
    if (streamID != handle->stream) /* work on the old stream may still use the scratch */
        free_all_scratch(handle);
    handle->stream = streamID;
    return rppStatusSuccess;
}

rppStatus_t rppGetStream(rppHandle_t handle, rppAcceleratorQueue_t *streamID)
{
    if (!handle || !streamID)
        return refuse(__func__, handle ? "streamID is null" : "handle is null");
    *streamID = handle->stream;
    return rppStatusSuccess;
}

rppStatus_t rppSetAllocator(rppHandle_t handle, rppAllocatorFunction allocator,
                            rppDeallocatorFunction deallocator, void *allocatorContext)
{
    if (!handle || (allocator && !deallocator))
        return refuse(__func__, handle ? "deallocator is null" : "handle is null");
    free_all_scratch(handle);
    handle->allocator = allocator;
    handle->deallocator = deallocator;
    handle->allocator_context = allocatorContext;
    return rppStatusSuccess;
}
