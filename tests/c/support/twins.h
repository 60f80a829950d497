/* For the GPU's tests: the same images in host and in device memory, to compare the two devices. */
#ifndef PXF_TESTS_TWINS_H
#define PXF_TESTS_TWINS_H

#include "support/check.h"

/* PIXFUSE_TEST_GPU, which the build sets for the runs with no GPU. */
typedef enum gpu_kind {
    GPU_REAL,
    GPU_SHIM,
    GPU_COMPILE_ONLY
} gpu_kind;

gpu_kind kind_of_gpu(void);
/* PIXFUSE_TEST_DEVICE: hip, or else cuda. */
pxf_device device_of_gpu(void);
/* As dlopen gives it, once a GPU has been opened. */
void *driver_library(void);

/* Null where there is no GPU, with the test skipped; or failed, if PIXFUSE_REQUIRE_GPU is set. */
pxf_context *open_gpu(const pxf_context_options *options);

/* A device copy of `size` bytes, to be given to pxf_free. */
void *upload(pxf_context *gpu, const void *bytes, size_t size);

typedef struct pixel_format {
    pxf_dtype dtype;
    pxf_layout layout;
    int32_t channels;
    pxf_color color;
    int32_t gap; /* samples between pixels */
    bool skewed; /* samples are not aligned to their size */
} pixel_format;

enum {
    MAX_TWINS = 3
};

/* Each image has an allocation of just its size, with random bytes around its rows. */
typedef struct twins {
    pxf_batch on_host, on_device;
    pxf_image host_images[MAX_TWINS], device_images[MAX_TWINS];
    char *host[MAX_TWINS];
    void *device[MAX_TWINS];
    size_t size[MAX_TWINS];
    pxf_context *gpu;
} twins;

/* Only the shapes' sizes count. `tidy` rows are dense and aligned; others start anywhere. */
void make_twins(twins *t, pxf_context *gpu, pixel_format format, const pxf_shape *shapes,
                int32_t count, bool tidy, uint64_t *seed);
void free_twins(twins *t);

/* The largest difference between the two copies, as a fraction of white, padding included. */
double twins_differ_by(const twins *t);

#endif
