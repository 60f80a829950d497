/*
 * Compiled kernels on disk. Nothing here can fail a call: a cache that is no use only costs time.
 */
#ifndef PXF_GPU_DISK_CACHE_H
#define PXF_GPU_DISK_CACHE_H

#include "gpu/compiler.h"

/* The folder to use, to be freed; null for none. `chosen` is the context's option. */
char *pxf_cache_folder(const char *chosen);

bool pxf_cache_read(const char *folder, const uint64_t name[2], pxf_code *code);
/* Then removes the least recently used entries, if all take more than `most_bytes`. */
void pxf_cache_write(const char *folder, const uint64_t name[2], const pxf_code *code,
                     int64_t most_bytes);

#endif
