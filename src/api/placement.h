/* Which device a call runs on, and whether that device can reach all of the call's memory. */
#ifndef PXF_API_PLACEMENT_H
#define PXF_API_PLACEMENT_H

#include "api/context.h"
#include "plan/pixels.h"

typedef struct pxf_placement {
    bool on_gpu;
    pxf_device maker;   /* of the context's GPUs, if it runs on one; PXF_DEVICE_CPU if none works */
    int32_t gpu;        /* -1 until a pointer or the context settles it */
    const char *reason; /* why it runs there, for messages */
    pxf_place last;     /* images often share an allocation, which saves asking the driver */
} pxf_placement;

pxf_placement pxf_choose_device(pxf_context *ctx, const pxf_pixels *source);
/* The same from the source's lowest address, or 0 if it has none. */
pxf_placement pxf_choose_device_at(pxf_context *ctx, uintptr_t source);

pxf_status pxf_check_memory(pxf_placement *placement, uintptr_t low, uintptr_t high);
pxf_status pxf_check_pixels(pxf_placement *placement, const pxf_pixels *pixels);

#endif
