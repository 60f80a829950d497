/* The TensorRT plugin. A program that only loads it through TensorRT's registry needs no header. */
#ifndef PIXFUSE_TENSORRT_H
#define PIXFUSE_TENSORRT_H

#include <pixfuse/pixfuse.h>

/*
 * Layers that are created from now on use `ctx`, which must outlive them: to choose the kernels'
 * cache, or to read the counters. Null brings back the plugin's own context.
 */
PXF_API void pxf_tensorrt_set_context(pxf_context *ctx);

#endif
