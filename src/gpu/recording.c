/* Launching a kernel, and taking the launch down so that it can be made again. */
#include "gpu/device.h"

static _Thread_local pxf_gpu_recording *under_way;

void pxf_gpu_record(pxf_gpu_recording *recording)
{
    under_way = recording;
    if (recording) {
        recording->is_whole = false;
        recording->kernels = recording->launches = 0;
    }
}

void pxf_gpu_record_form(const pxf_kernel_form *form)
{
    if (!under_way)
        return;
    size_t bytes = sizeof(pxf_launch_header) + (size_t)pxf_table_bytes(form->table_size_class);
    bool suits =
        ++under_way->kernels == 1 && form->target.column && bytes <= sizeof under_way->parameters;
    under_way->parameter_bytes = suits ? bytes : 0;
}

pxf_status pxf_gpu_launch(const pxf_gpu_visit *visit, void *kernel, const uint32_t grid[3],
                          uint32_t warps, const void *parameters)
{
    pxf_gpu_recording *recording = under_way;
    if (recording) {
        recording->is_whole = ++recording->launches == 1 && recording->parameter_bytes;
        recording->device = visit->device;
        recording->kernel = kernel;
        recording->warps = warps;
        memcpy(recording->grid, grid, sizeof recording->grid);
        memcpy(recording->parameters, parameters, recording->parameter_bytes);
    }
    const pxf_launch_header *header = parameters;
    atomic_fetch_add_explicit(&visit->gpu->counters[PXF_COUNTER_LAUNCHES], 1, memory_order_relaxed);
    pxf_grid shape = {{grid[0], grid[1], grid[2]},
                      {PXF_WARP_SIZE, warps, 1},
                      (unsigned)header->shared_bytes,
                      visit->stream};
    int result = visit->driver->launch(kernel, &shape, &visit->device->limits,
                                       (void *[]){(void *)parameters});
    return pxf_driver_status(visit->driver, result, "launch a kernel");
}

bool pxf_gpu_replay(pxf_gpu *gpu, int32_t ordinal, const pxf_gpu_recording *recording, void *stream,
                    pxf_status *status)
{
    pxf_gpu_visit visit;
    if (pxf_gpu_enter(gpu, ordinal, stream, &visit) != PXF_OK)
        return false;
    bool same_gpu = visit.device == recording->device;
    *status = same_gpu ? pxf_gpu_launch(&visit, recording->kernel, recording->grid,
                                        recording->warps, recording->parameters)
                       : PXF_OK;
    (void)pxf_gpu_leave(&visit, PXF_OK);
    return same_gpu;
}

_Atomic(struct pxf_replay_place *) *pxf_gpu_replays(pxf_gpu *gpu)
{
    return &gpu->replays;
}
