/* Memory, streams and what the layer knows of the GPU. */
#ifndef PXF_NPP_SUPPORT_H
#define PXF_NPP_SUPPORT_H

#include "call.h"

/* As pxf_place_of, but it knows the host memory of nppiMalloc too. `high` is 0 where unknown. */
pxf_place npp_place_of(const void *address);

/* Whether `size` bytes from `address` end inside its allocation, if that is known. */
NppStatus npp_check_bytes(const void *address, size_t size, const char *name);
/* Whether the byte at `offset` from `address` is in the same allocation, if that is known. */
NppStatus npp_check_offset(const void *address, int64_t offset, const char *name);

void *npp_allocate(size_t count, size_t size);
void *npp_allocate_image(int width, int height, size_t pixel_size, int *step);
void npp_free(void *memory);

const NppLibraryVersion *npp_version(void);
NppStatus npp_set_stream(cudaStream_t stream);
/* The current GPU and stream. With no GPU, one multiprocessor of one thread. */
NppStreamContext npp_describe_gpu(void);
NppStatus npp_get_stream_context(NppStreamContext *context);
int npp_get_gpu_properties(int *threads_per_multiprocessor, int *threads_per_block,
                           int *multiprocessors);
const char *npp_gpu_name(void);

#endif
