/* What a handle holds. */
#ifndef PXF_RPP_HANDLE_H
#define PXF_RPP_HANDLE_H

#include <pixfuse/pixfuse.h>
#include <rpp/rpp.h>

enum {
    SCRATCH_SLOTS = 2
};

struct rppHandle {
    pxf_context *cpu;
    pxf_context *gpu; /* null in a host handle */
    void *stream;
    size_t batch_size;

    rppAllocatorFunction allocator;
    rppDeallocatorFunction deallocator;
    void *allocator_context;
    void *scratch[SCRATCH_SLOTS];
    size_t scratch_size[SCRATCH_SLOTS];
};

/* Device memory that the next call on the handle may use again, and so in stream order. */
pxf_status pxf_rpp_device_scratch(rppHandle_t handle, int slot, size_t size, void **memory);

#endif
