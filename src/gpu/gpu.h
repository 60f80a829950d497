/* The executor for GPUs. All of it may be called from many threads at once. */
#ifndef PXF_GPU_GPU_H
#define PXF_GPU_GPU_H

#include "core/arena.h"
#include "core/text.h"
#include "plan/plan.h"

#include <pixfuse/pixfuse.h>

#include <stdatomic.h>

struct pxf_replay_place;

/* Neither loads nor starts a driver: if the process has not, all memory is the host's. */
pxf_place pxf_locate(uintptr_t address);

/* No GPU works in the child of a process that had started a driver. The second says so. */
bool pxf_gpu_is_lost(void);
pxf_status pxf_gpu_check_process(void);

typedef struct pxf_gpu pxf_gpu;

/* Does not touch the driver yet. */
pxf_status pxf_gpu_create(pxf_gpu **gpu, const pxf_context_options *options);
void pxf_gpu_destroy(pxf_gpu *gpu);

/* Starts the driver and finds the compiler, or says what is missing. */
pxf_status pxf_gpu_require(pxf_gpu *gpu);
/* The same, but it gives PXF_DEVICE_CUDA or PXF_DEVICE_HIP; or else PXF_DEVICE_CPU. */
pxf_device pxf_gpu_maker(pxf_gpu *gpu);
void pxf_gpu_describe(pxf_gpu *gpu, pxf_text *text);
uint64_t pxf_gpu_count(const pxf_gpu *gpu, pxf_counter counter);

/* For a plan that first copies its source, which is also its target. False if it is unchanged. */
bool pxf_gpu_flip_in_place(pxf_plan *plan);

/* An `ordinal` of -1 is the context's GPU, else the thread's current one, else the first. */
pxf_status pxf_gpu_prepare(pxf_gpu *gpu, int32_t ordinal, pxf_arena *arena, const pxf_plan *plan);
/* Finds scratch memory itself if the plan needs some and has none. */
pxf_status pxf_gpu_run(pxf_gpu *gpu, int32_t ordinal, pxf_arena *arena, pxf_plan *plan,
                       void *stream);

/* The launch of a run that did nothing else. */
typedef struct pxf_gpu_recording {
    int32_t kernels, launches;
    bool is_whole; /* the one launch writes an image, and its parameters fit */
    void *device, *kernel;
    size_t parameter_bytes;
    uint32_t grid[3], warps;
    uint64_t parameters[80];
} pxf_gpu_recording;

/* Where the context keeps its recordings: null, or memory from malloc that goes with it. */
_Atomic(struct pxf_replay_place *) *pxf_gpu_replays(pxf_gpu *gpu);
/* Takes down this thread's launches, until it is called with null. */
void pxf_gpu_record(pxf_gpu_recording *recording);
/* False if `ordinal` no longer means the GPU of the recording, and then it has done nothing. */
bool pxf_gpu_replay(pxf_gpu *gpu, int32_t ordinal, const pxf_gpu_recording *recording, void *stream,
                    pxf_status *status);

pxf_status pxf_gpu_alloc(pxf_gpu *gpu, void **memory, size_t size);
void pxf_gpu_free(pxf_gpu *gpu, void *memory);
pxf_status pxf_gpu_copy(pxf_gpu *gpu, void *to, const void *from, size_t size, void *stream);
pxf_status pxf_gpu_synchronize(pxf_gpu *gpu, void *stream);

#endif
