/* NVIDIA's JPEG decoder, opened at run time. */
#ifndef PXF_PYTHON_NVJPEG_H
#define PXF_PYTHON_NVJPEG_H

#include "binding.h"

enum {
    NVJPEG_MOST_FILES = 64 /* in one call */
};

/* One thread's. open_nvjpeg gives it in a capsule. */
typedef struct nvjpeg nvjpeg;

typedef struct nvjpeg_file {
    unsigned char *bytes;
    size_t size;
    pxf_plane target; /* for the whole image as packed RGB, on the GPU */
} nvjpeg_file;

/* Reads a file, if the decoder takes it and finds it of this size. The caller frees `bytes`. */
bool nvjpeg_take(nvjpeg *decoder, const char *path, const pxf_shape *shape, nvjpeg_file *file);
/* Queues the files' decoding. Their bytes must last until the stream is done. */
bool nvjpeg_decode(nvjpeg *decoder, const nvjpeg_file *files, int count, void *stream);

#endif
