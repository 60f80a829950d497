/* Worker threads that start on first use, serve many callers at once, and survive a fork. */
#ifndef PXF_CPU_POOL_H
#define PXF_CPU_POOL_H

#include <pixfuse/pixfuse.h>

#include <stdatomic.h>

typedef struct pxf_pool {
    int32_t threads; /* the caller's counts as one */
    _Atomic(struct pxf_crew *) crew;
} pxf_pool;

/* A pxf_parallel_for. If no thread can be started, the caller does all of the work. */
void pxf_pool_run(void *user, void (*task)(void *data, size_t index), void *data, size_t count);
void pxf_pool_stop(pxf_pool *pool);

/* As many as the affinity mask and the cgroup's quota allow. */
int32_t pxf_usable_cores(void);

/* The tightest quota, in cores, of the groups that the file `membership` names under `root`. */
int32_t pxf_cgroup_cores(const char *membership, const char *root);

#endif
