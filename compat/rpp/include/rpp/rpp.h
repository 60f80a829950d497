/* RPP 3's interface, served by pixfuse. docs/rpp.md lists what is covered and what differs. */
#ifndef PIXFUSE_RPP_H
#define PIXFUSE_RPP_H

#include "rpp_audio_augmentations_support.h"
#include "rpp_backend.h"
#include "rpp_version.h"
#include "rppt.h"

typedef void *(*rppAllocatorFunction)(void *context, size_t sizeBytes);
typedef void (*rppDeallocatorFunction)(void *context, void *memory);

/*
 * A handle serves one thread at a time. With 0 threads, the CPU's work may use every core.
 * RPP_HIP_BACKEND needs a GPU of AMD or NVIDIA, and gives a handle that serves both backends.
 */
PIXFUSE_RPP_API rppStatus_t rppCreate(rppHandle_t *handle, size_t nBatchSize,
                                      Rpp32u numThreads PIXFUSE_RPP_DEFAULT(0),
                                      void *stream PIXFUSE_RPP_DEFAULT(nullptr),
                                      RppBackend backend PIXFUSE_RPP_DEFAULT(RPP_HOST_BACKEND));
/* The handle knows its backend, whichever is passed. */
PIXFUSE_RPP_API rppStatus_t rppDestroy(rppHandle_t handle,
                                       RppBackend backend PIXFUSE_RPP_DEFAULT(RPP_HOST_BACKEND));

/* The size is only kept. An operation takes as many images as its destination has. */
PIXFUSE_RPP_API rppStatus_t rppSetBatchSize(rppHandle_t handle, size_t batchSize);
PIXFUSE_RPP_API rppStatus_t rppGetBatchSize(rppHandle_t handle, size_t *batchSize);

PIXFUSE_RPP_API rppStatus_t rppSetStream(rppHandle_t handle, rppAcceleratorQueue_t streamID);
PIXFUSE_RPP_API rppStatus_t rppGetStream(rppHandle_t handle, rppAcceleratorQueue_t *streamID);

/*
 * For the device memory that the handle keeps. Like cudaFree, the deallocator must let queued work
 * finish before the memory is used again. A null allocator restores the default.
 */
PIXFUSE_RPP_API rppStatus_t rppSetAllocator(rppHandle_t handle, rppAllocatorFunction allocator,
                                            rppDeallocatorFunction deallocator,
                                            void *allocatorContext);

#endif
