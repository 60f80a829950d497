/* libtiff over a stdio stream, with its first complaint kept instead of printed. */
#ifndef PXF_IO_TIFF_STREAM_H
#define PXF_IO_TIFF_STREAM_H

#include "codec.h"

#include <tiffio.h>

typedef struct pxf_tiff_stream {
    FILE *file;
    int64_t size;
    bool *lacked_memory;
    char reason[160];
} pxf_tiff_stream;

/* Null on a failure. libtiff allocates nothing larger than `most_bytes` for it; 0 is no limit. */
TIFF *pxf_open_tiff(pxf_tiff_stream *stream, const char *mode, int64_t most_bytes);

#endif
