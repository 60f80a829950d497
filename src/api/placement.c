#include "api/placement.h"

#include <inttypes.h>

pxf_placement pxf_choose_device_at(pxf_context *ctx, uintptr_t source)
{
    pxf_placement placement = {.gpu = ctx->only_gpu, .reason = "the context's device"};
    if (ctx->device != PXF_DEVICE_AUTO || !source) {
        placement.maker = pxf_context_device(ctx);
        placement.on_gpu = placement.maker != PXF_DEVICE_CPU;
        return placement;
    }
    placement.last = pxf_locate(source);
    placement.on_gpu = placement.last.kind >= PXF_MEMORY_MANAGED;
    placement.maker = placement.on_gpu ? pxf_gpu_maker(ctx->gpu) : PXF_DEVICE_CPU;
    placement.reason = "where src is";
    return placement;
}

pxf_placement pxf_choose_device(pxf_context *ctx, const pxf_pixels *source)
{
    return pxf_choose_device_at(ctx, source->first_null >= 0 ? 0 : source->blocks[0].low);
}

pxf_status pxf_check_memory(pxf_placement *placement, uintptr_t low, uintptr_t high)
{
    pxf_place *place = &placement->last;
    if (low < place->low || low >= place->high)
        *place = pxf_locate(low);
    if (!placement->on_gpu && place->kind == PXF_MEMORY_DEVICE)
        return pxf_refuse("pointer 0x%" PRIxPTR
                          " is GPU memory, but the call runs on the CPU (%s); "
                          "put all of its data on one device",
                          low, placement->reason);
    if (!placement->on_gpu)
        return PXF_OK;
    PXF_TRY(pxf_gpu_check_process());
    if (place->kind == PXF_MEMORY_HOST)
        return pxf_refuse("pointer 0x%" PRIxPTR " is host memory, but the call runs on a GPU (%s); "
                          "put all of its data on one device",
                          low, placement->reason);
    if (placement->maker != PXF_DEVICE_CPU && place->device != placement->maker)
        return pxf_refuse(
            "pointer 0x%" PRIxPTR
            " is memory of the device %s, but the context's is %s; create a context for it",
            low, pxf_device_name(place->device), pxf_device_name(placement->maker));
    if (high > place->high)
        return pxf_refuse("the %" PRIuPTR " bytes at 0x%" PRIxPTR " end %" PRIuPTR
                          " bytes past their "
                          "allocation; check the sizes and strides",
                          high - low, low, high - place->high);
    if (place->kind == PXF_MEMORY_DEVICE && placement->gpu < 0)
        placement->gpu = place->gpu;
    if (place->kind == PXF_MEMORY_DEVICE && placement->gpu != place->gpu)
        return pxf_refuse("pointer 0x%" PRIxPTR " is on GPU %d, but the call runs on GPU %d", low,
                          place->gpu, placement->gpu);
    return PXF_OK;
}

pxf_status pxf_check_pixels(pxf_placement *placement, const pxf_pixels *pixels)
{
    for (size_t i = 0; i < pixels->block_count; i++) {
        const pxf_block *block = &pixels->blocks[i];
        pxf_status status = pxf_check_memory(placement, block->low, block->high);
        if (status != PXF_OK)
            return pixels->surface.is_list ? pxf_set_error(status, "%s: image %d: %s", pixels->name,
                                                           block->image, pxf_last_error())
                                           : pxf_blame(status, pixels->name);
    }
    return PXF_OK;
}
