/* What the tests of the CPU executor share: contexts, random images and chains in text form. */
#ifndef PXF_TESTS_CPU_SUPPORT_H
#define PXF_TESTS_CPU_SUPPORT_H

#include "cpu/slots.h"
#include "support/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static inline void *must_have(void *memory)
{
    if (memory && memory != MAP_FAILED)
        return memory;
    fputs("out of memory\n", stderr);
    abort();
}

static inline size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* `count` areas of `size` bytes, a whole number of pages, each between two pages that fault. */
static inline uint8_t *map_guarded(size_t count, size_t size)
{
    size_t stride = size + page_size();
    uint8_t *memory = must_have(
        mmap(NULL, count * stride + page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    for (size_t i = 0; i < count; i++)
        CHECK(mprotect(memory + page_size() + i * stride, size, PROT_READ | PROT_WRITE) == 0,
              "mprotect failed");
    return memory + page_size();
}

/* Integers take any value, and floats go a little beyond black and white. */
static inline void fill_samples(void *samples, pxf_dtype dtype, size_t count, uint64_t *seed)
{
    size_t size = PXF_SAMPLE_SIZE(dtype);
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = next_random(seed);
        if (!pxf_is_integer(dtype))
            bits = pxf_encode(dtype, (float)(bits % 12001) / 10000 - 0.1F);
        memcpy((uint8_t *)samples + i * size, &bits, size);
    }
}

static inline pxf_context *context_with(pxf_isa isa, pxf_context_options options)
{
    pxf_context *ctx = NULL;
    options.device = PXF_DEVICE_CPU;
    setenv("PIXFUSE_ISA", pxf_isa_name(isa), 1);
    CHECK_OK(pxf_context_create_with(&ctx, &options));
    unsetenv("PIXFUSE_ISA");
    return must_have(ctx);
}

static inline pxf_context *new_context(pxf_isa isa, int32_t threads)
{
    pxf_context_options options = pxf_context_defaults();
    options.threads = threads;
    return context_with(isa, options);
}

static inline size_t tensor_size(const pxf_batch *batch)
{
    pxf_shape shape = {batch->first.width, batch->first.height, batch->channels,
                       batch->dtype,       batch->layout,       batch->color};
    return batch->count * pxf_shape_size(&shape);
}

static inline uint8_t *pixels_of(const pxf_batch *tensor)
{
    return tensor->first.planes[0].data;
}

/* Free its pixels when done. With no seed they are all zero. */
static inline pxf_batch new_tensor(int32_t count, int32_t width, int32_t height, int32_t channels,
                                   pxf_dtype dtype, pxf_layout layout, uint64_t *seed)
{
    pxf_batch batch = pxf_tensor(NULL, count, width, height, channels, dtype, layout);
    batch.first.planes[0].data = must_have(calloc(tensor_size(&batch), 1));
    if (seed)
        fill_samples(pixels_of(&batch), dtype, tensor_size(&batch) / pxf_dtype_size(dtype), seed);
    return batch;
}

static inline pxf_chain *parse(const char *text)
{
    pxf_chain *chain = NULL;
    CHECK_OK(pxf_chain_parse(&chain, text));
    return must_have(chain);
}

static inline bool run_chain(pxf_context *ctx, pxf_chain *chain, const pxf_batch *src,
                             const pxf_batch *dst)
{
    return CHECK_OK(pxf_run(ctx, src, dst, pxf_chain_ops(chain), pxf_chain_length(chain), NULL));
}

/* A new tensor with the result, for a chain that gives every image one size. */
static inline pxf_batch result_of(pxf_context *ctx, pxf_chain *chain, const pxf_batch *src,
                                  pxf_dtype dtype, pxf_layout layout)
{
    pxf_shape *shapes = must_have(calloc(src->count, sizeof *shapes));
    if (!CHECK_OK(pxf_output_shapes(src, pxf_chain_ops(chain), pxf_chain_length(chain), NULL,
                                    shapes, src->count)))
        abort();
    pxf_batch dst = new_tensor(src->count, shapes->width, shapes->height, shapes->channels, dtype,
                               layout, NULL);
    free(shapes);
    run_chain(ctx, chain, src, &dst);
    return dst;
}

/* Whether running the chain gives the pixels of `expected`. */
static inline bool gives(pxf_context *ctx, pxf_chain *chain, const pxf_batch *src,
                         const pxf_batch *expected)
{
    pxf_batch found = result_of(ctx, chain, src, expected->dtype, expected->layout);
    bool same = memcmp(pixels_of(&found), pixels_of(expected), tensor_size(expected)) == 0;
    free(pixels_of(&found));
    return same;
}

#endif
