/* What every function of the layer shares: its call, its images, and the way to the engine. */
#ifndef PXF_NPP_CALL_H
#define PXF_NPP_CALL_H

#include "chain.h"

/* What a function's name says of an image. AC4 is 3 channels of 4 samples; P3 is 3 of 1. */
typedef struct npp_form {
    uint8_t dtype; /* a pxf_dtype */
    uint8_t channels, samples_per_pixel;
} npp_form;

typedef struct npp_call {
    const char *name;
    cudaStream_t stream;
    npp_form src, dst;
} npp_call;

/* For a planar form, `data` is the array of its planes. */
typedef struct npp_image {
    const void *data;
    int step;
} npp_image;

#define NPP_IMAGE(data, step) ((npp_image){data, step})

#define NPP_TRY(expression)               \
    do {                                  \
        NppStatus failure = (expression); \
        if (failure < NPP_SUCCESS)        \
            return failure;               \
    } while (0)

/* Sets the message of pxf_last_error, and gives `status`. The function's name is added later. */
#define npp_refuse(status, ...) (pxf_set_error(PXF_ERROR_ARGUMENT, __VA_ARGS__), (status))

/* AC4 as C4, for reading: whole pixels are faster than parts of them. */
static inline npp_form npp_with_alpha(npp_form form)
{
    form.channels = form.samples_per_pixel == 4 ? 4 : form.channels;
    return form;
}

static inline int64_t npp_pixel_size(npp_form form)
{
    return form.samples_per_pixel * (int64_t)pxf_dtype_size(form.dtype);
}

/* One image, unchecked. Its colour is undeclared, so that all of its channels are treated alike. */
pxf_batch npp_batch(npp_form form, npp_image image, NppiSize size);

/* NPP's statuses for a null pointer, a negative size and a step that is shorter than a row. */
NppStatus npp_check(const pxf_batch *batch, const char *name);

/*
 * Runs a chain where its pixels are, on the call's stream. It first checks both batches and any
 * second images, and that all lie inside their allocations. An empty image is no work.
 * A source that overlaps the destination is copied first, where the chain cannot work in place.
 */
NppStatus npp_run_with(const npp_call *call, const pxf_batch *src, const pxf_batch *dst,
                       const npp_chain *chain, uint32_t flags);

static inline NppStatus npp_run(const npp_call *call, const pxf_batch *src, const pxf_batch *dst,
                                const npp_chain *chain)
{
    return npp_run_with(call, src, dst, chain, 0);
}

/* The same for two images of the call's own forms and of one size. */
NppStatus npp_map(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                  const npp_chain *chain);

/* Copies a table from any memory to the host. From a GPU, that waits for the call's stream. */
NppStatus npp_fetch(const npp_call *call, void *to, const void *from, size_t size,
                    const char *name);

/* One sample for each channel of `form`, as floats. */
NppStatus npp_read_values(npp_form form, const void *values, float *numbers);

/* One number where all are equal, which lets the engine take a row as one long channel. */
pxf_value npp_list(const float *numbers, int count);

/* What an nScaleFactor multiplies by. */
double npp_scale_of(int scale_factor);

/* The automatic context, which allocates and runs on the CPU; null if memory has run out. */
pxf_context *npp_context(void);

/* For a failure of the engine, whose message stands. */
NppStatus npp_status_of(pxf_status status);

/* The rest is for the generated entry points. */

extern _Atomic(cudaStream_t) npp_stream;

/* Puts the function's name before the message of a failure, and logs it. */
NppStatus npp_finish(const npp_call *call, NppStatus status);

/* clang-format off */
#define NPP_CALL(name, from_type, from_shape, to_type, to_shape, stream) \
    (npp_call){name, stream, {NPP_TYPE_##from_type, NPP_SHAPE_##from_shape}, \
                             {NPP_TYPE_##to_type, NPP_SHAPE_##to_shape}}
/* clang-format on */
#define NPP_TYPE_8u PXF_U8
#define NPP_TYPE_8s PXF_I8
#define NPP_TYPE_16u PXF_U16
#define NPP_TYPE_16s PXF_I16
#define NPP_TYPE_16f PXF_F16
#define NPP_TYPE_32s PXF_I32
#define NPP_TYPE_32f PXF_F32
#define NPP_SHAPE_C1 1, 1
#define NPP_SHAPE_C2 2, 2
#define NPP_SHAPE_C3 3, 3
#define NPP_SHAPE_C4 4, 4
#define NPP_SHAPE_AC4 3, 4
#define NPP_SHAPE_P2 2, 1
#define NPP_SHAPE_P3 3, 1
#define NPP_SHAPE_P4 4, 1

#endif
