/* A context's hold on the GPUs: their properties, their loaded kernels and their scratch memory. */
#ifndef PXF_GPU_DEVICE_H
#define PXF_GPU_DEVICE_H

#include "gpu/driver.h"
#include "gpu/gpu.h"
#include "gpu/kernel_form.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    PXF_KERNEL_BUCKETS = 256
};

typedef struct pxf_gpu_device {
    int handle;
    pxf_gpu_limits limits;
    /* Under the lock, and made when first needed. */
    void *primary_context, *pool;
    struct pxf_loaded_kernel *kernels[PXF_KERNEL_BUCKETS];
} pxf_gpu_device;

struct pxf_gpu {
    pxf_device wanted;
    int32_t only_gpu;
    char *cache_folder;
    atomic_ullong counters[PXF_COUNTER_LAUNCHES + 1];
    _Atomic(struct pxf_replay_place *) replays;
    pthread_mutex_t lock;
    atomic_bool started; /* the fields below are set */
    const pxf_driver *driver;
    int device_count;
    pxf_gpu_device *devices;
};

/* One call's use of a GPU, during which it is the thread's current one. */
typedef struct pxf_gpu_visit {
    pxf_gpu *gpu;
    const pxf_driver *driver;
    pxf_gpu_device *device;
    void *stream;
    int earlier_device; /* the thread's, or -1 */
} pxf_gpu_visit;

/* Keeps the caller's CUDA context if it is on that GPU, and otherwise borrows the primary one. */
pxf_status pxf_gpu_enter(pxf_gpu *gpu, int32_t ordinal, void *stream, pxf_gpu_visit *visit);
pxf_status pxf_gpu_leave(const pxf_gpu_visit *visit, pxf_status status);

/* Memory in stream order, which a graph can capture. It does not spoil another thread's capture. */
pxf_status pxf_gpu_borrow(const pxf_gpu_visit *visit, size_t size, uint64_t *address);
void pxf_gpu_give_back(const pxf_gpu_visit *visit, uint64_t address);

/* From memory, from the disk or from the compiler. It stays loaded, since graphs may hold it. */
pxf_status pxf_gpu_kernel(const pxf_gpu_visit *visit, const pxf_kernel_form *form, void **kernel);
/* Tells a recording of a kernel that the run will launch. */
void pxf_gpu_record_form(const pxf_kernel_form *form);
/* `parameters` starts with a pxf_launch_header, and has room for the kernel's table. */
pxf_status pxf_gpu_launch(const pxf_gpu_visit *visit, void *kernel, const uint32_t grid[3],
                          uint32_t warps, const void *parameters);
void pxf_gpu_unload_kernels(const pxf_driver *driver, pxf_gpu_device *device);

#endif
