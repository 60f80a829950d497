#ifndef PXF_CORE_ERROR_H
#define PXF_CORE_ERROR_H

#include <pixfuse/base.h>

#define PXF_TRY(call)              \
    do {                           \
        pxf_status tried = (call); \
        if (tried != PXF_OK)       \
            return tried;          \
    } while (0)

/* The comma lets compilers and analysers see which status comes back. */
#define pxf_fail(status, ...) (pxf_set_error(status, __VA_ARGS__), status)
#define pxf_refuse(...) pxf_fail(PXF_ERROR_ARGUMENT, __VA_ARGS__)
#define pxf_out_of_memory() pxf_fail(PXF_ERROR_MEMORY, "out of host memory")

/* If `status` is a failure, puts "subject: " before its message. */
pxf_status pxf_blame(pxf_status status, const char *subject);

/* Copies a caller's struct that starts with its size, and may be older or newer than ours. */
pxf_status pxf_read_sized(void *ours, size_t our_size, const void *theirs, const char *name,
                          const char *maker);

#endif
