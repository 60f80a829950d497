/* Versions, statuses and error messages. Include <pixfuse/pixfuse.h> rather than this file. */
#ifndef PIXFUSE_BASE_H
#define PIXFUSE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PXF_VERSION_MAJOR 1
#define PXF_VERSION_MINOR 0
#define PXF_VERSION_PATCH 0

/* clang-format off */
#ifdef __cplusplus
#define PXF_API extern "C" __attribute__((visibility("default")))
#define PXF_ZEROED {}
#else
#define PXF_API __attribute__((visibility("default")))
#define PXF_ZEROED {0}
#endif
/* clang-format on */

typedef enum pxf_status {
    PXF_OK = 0,
    PXF_ERROR_ARGUMENT = 1,    /* the call is wrong; nothing was written */
    PXF_ERROR_UNSUPPORTED = 2, /* the call makes sense, but this build cannot do it */
    PXF_ERROR_MEMORY = 3,      /* out of host or device memory */
    PXF_ERROR_NO_DEVICE = 4,   /* the GPU, its driver or its compiler is missing */
    PXF_ERROR_DEVICE = 5,      /* the GPU's driver or compiler failed */
    PXF_ERROR_FILE = 6         /* a file cannot be read, decoded or written */
} pxf_status;

/* The version of the library that is loaded, as "major.minor.patch". */
PXF_API const char *pxf_version(void);

/* Why this thread's last failed call failed. Never null; valid until its next failure. */
PXF_API const char *pxf_last_error(void);

/* Sets this thread's message and returns `status`, for libraries that are built on this one. */
PXF_API pxf_status pxf_set_error(pxf_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
