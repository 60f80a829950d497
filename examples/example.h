/* What the examples share. They run on a GPU if there is one, and otherwise on the CPU. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <pixfuse/pixfuse.h>

#include <stdio.h>
#include <stdlib.h>

static inline void check(pxf_status status)
{
    if (status != PXF_OK) {
        fprintf(stderr, "%s\n", pxf_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Memory on the context's device that holds a copy of `data`, or nothing yet if that is null. */
static inline void *on_device(pxf_context *ctx, const void *data, size_t size)
{
    void *memory = NULL;
    check(pxf_alloc(ctx, &memory, size));
    if (data)
        check(pxf_copy(ctx, memory, data, size, NULL));
    return memory;
}

/* Prints the verdict, destroys the context and gives the exit status. */
static inline int finish(pxf_context *ctx, int wrong_samples)
{
    const char *device = pxf_context_device(ctx) != PXF_DEVICE_CPU ? "GPU" : "CPU";
    printf("%d wrong samples on the %s\n", wrong_samples, device);
    pxf_context_destroy(ctx);
    return wrong_samples == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
