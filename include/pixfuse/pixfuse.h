/*
 * pixfuse: batched image operations for GPU and CPU, fused into as few passes as a chain allows.
 *
 * A call that fails returns a status and leaves its reason in pxf_last_error. It has written no
 * pixel, unless memory ran out or the GPU failed on the way. The library never prints, exits or
 * aborts. Any number of threads may use one context at once.
 */
#ifndef PIXFUSE_PIXFUSE_H
#define PIXFUSE_PIXFUSE_H

#include <pixfuse/catalog.h>
#include <pixfuse/ops.h>

/* Contexts: the CPU's threads and the GPU's compiled kernels. */

typedef struct pxf_context pxf_context;

typedef enum pxf_device {
    PXF_DEVICE_AUTO, /* each call runs where its pixels are */
    PXF_DEVICE_CPU,
    PXF_DEVICE_CUDA, /* NVIDIA's GPUs */
    PXF_DEVICE_HIP   /* AMD's */
} pxf_device;

/* "auto", "cpu", "cuda" or "hip"; null past the last. */
PXF_API const char *pxf_device_name(pxf_device device);

/* Calls task(data, i) once for each i below `count`, on any threads, and waits for them all. */
typedef void pxf_parallel_for(void *user, void (*task)(void *data, size_t index), void *data,
                              size_t count);

typedef struct pxf_context_options {
    size_t struct_size;
    pxf_device device;
    int32_t gpu;     /* the only GPU to use; or -1 for whichever holds the pixels */
    int32_t threads; /* 0 for as many as the affinity mask and the cgroup's quota allow */
    pxf_parallel_for *parallel_for; /* the caller's pool, in place of the library's */
    void *parallel_user;
    /* For compiled kernels; "" for none. Null: $PIXFUSE_CACHE_DIR, else the user's cache. */
    const char *cache_dir;
} pxf_context_options;

static inline pxf_context_options pxf_context_defaults(void)
{
    pxf_context_options options = PXF_ZEROED;
    options.struct_size = sizeof options;
    options.gpu = -1;
    return options;
}

PXF_API pxf_status pxf_context_create(pxf_context **ctx, pxf_device device);
PXF_API pxf_status pxf_context_create_with(pxf_context **ctx, const pxf_context_options *options);
/* Work that the context queued must have finished, and graphs that captured it be unused. */
PXF_API void pxf_context_destroy(pxf_context *ctx);

/*
 * Where pxf_alloc puts memory: for an automatic context, a GPU if there is a usable one. It keeps
 * to one maker: NVIDIA, unless only AMD's GPUs work or the program has loaded only HIP. If it finds
 * no GPU, pxf_last_error says why.
 */
PXF_API pxf_device pxf_context_device(pxf_context *ctx);
/* How many threads a call on the CPU may use. */
PXF_API int32_t pxf_context_threads(const pxf_context *ctx);
/* Lines of "key: value" on the devices, or on what they lack. Free with pxf_text_free. */
PXF_API pxf_status pxf_context_describe(pxf_context *ctx, char **text);

typedef enum pxf_counter {
    PXF_COUNTER_COMPILES,    /* kernels compiled */
    PXF_COUNTER_CACHE_LOADS, /* kernels read from the cache on disk */
    PXF_COUNTER_LAUNCHES
} pxf_counter;

PXF_API uint64_t pxf_context_count(const pxf_context *ctx, pxf_counter counter);

/* Running a chain. */

/*
 * Puts each image of `src` through the operations and writes it to `dst`, whose sizes must be
 * those that the chain gives. The result is converted to the type, layout and colour of `dst`.
 * On the CPU the work is done on return. On a GPU it is queued on `stream`, a cudaStream_t, a
 * hipStream_t or null, and can be captured in a graph.
 */
PXF_API pxf_status pxf_run(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst,
                           const pxf_op *ops, size_t op_count, void *stream);

enum {
    PXF_RUN_STRICT = 1,     /* round after each operation, so as to equal separate calls exactly */
    PXF_RUN_MASKS = 2,      /* labels, which move as pictures do, but never change or mix */
    PXF_RUN_COPY_SOURCE = 4 /* to scratch, in a pass of its own, so that `dst` may overlap `src` */
};

typedef struct pxf_run_options {
    size_t struct_size;
    uint32_t flags;
    void *stream;
    /* On the pixels' device. If null, a chain that needs some takes it from the context's pool. */
    void *scratch;
    size_t scratch_size;
    /* An image draws by the seed and its sample number, not by its place in a batch. */
    uint64_t seed;
    uint64_t first_sample;   /* output i is sample first_sample + i, */
    const uint64_t *samples; /* or samples[i], if this is set; in host memory */
    double mask_fill;        /* with PXF_RUN_MASKS, the label of what lies outside the picture */
} pxf_run_options;

static inline pxf_run_options pxf_run_defaults(void)
{
    pxf_run_options options = PXF_ZEROED;
    options.struct_size = sizeof options;
    return options;
}

PXF_API pxf_status pxf_run_with(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst,
                                const pxf_op *ops, size_t op_count, const pxf_run_options *options);

/*
 * Checks a run and compiles its kernels, but touches no pixel: the batches' data may be null.
 * `options` and `scratch_size` may be null too. Given that much scratch, the run itself then does
 * not compile, allocate device memory or synchronise.
 */
PXF_API pxf_status pxf_prepare(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst,
                               const pxf_op *ops, size_t op_count, const pxf_run_options *options,
                               size_t *scratch_size);

/* Questions about a chain. They need no context, `options` or pixels: these may be null. */

/* What the chain gives for each of `count` outputs, before any conversion to an output batch. */
PXF_API pxf_status pxf_output_shapes(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                                     const pxf_run_options *options, pxf_shape *shapes,
                                     int32_t count);

/*
 * The point (x, y) of an output came from (m[0] x + m[1] y + m[2], m[3] x + m[4] y + m[5]) in its
 * source. (0, 0) is the top left corner of the top left pixel, as in a detector's boxes.
 */
typedef struct pxf_transform {
    double m[6];
} pxf_transform;

PXF_API pxf_status pxf_source_transforms(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                                         const pxf_run_options *options, pxf_transform *transforms,
                                         int32_t count);

typedef enum pxf_label_kind {
    PXF_LABEL_POINTS, /* x, y. One that has no place at the other end becomes NaN */
    PXF_LABEL_BOXES   /* left, top, right, bottom: the bounds of its outline, cut to the image */
} pxf_label_kind;

/* Coordinates count as those of a pxf_transform do. All of it is in host memory. */
typedef struct pxf_labels {
    size_t struct_size;
    pxf_label_kind kind;
    double *numbers;
    size_t count;          /* of points or boxes */
    const int32_t *images; /* which output each belongs to; null if all belong to the first */
} pxf_labels;

static inline pxf_labels pxf_labels_of(pxf_label_kind kind, double *numbers, size_t count,
                                       const int32_t *images)
{
    pxf_labels labels = PXF_ZEROED;
    labels.struct_size = sizeof labels;
    labels.kind = kind;
    labels.numbers = numbers;
    labels.count = count;
    labels.images = images;
    return labels;
}

typedef enum pxf_direction {
    PXF_TO_OUTPUT,
    PXF_TO_SOURCE
} pxf_direction;

/* Moves points or boxes, in place, as a run with `count` outputs and these options moves pixels. */
PXF_API pxf_status pxf_map_labels(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                                  const pxf_run_options *options, int32_t count,
                                  const pxf_labels *labels, pxf_direction direction);

/*
 * What each of `count` outputs draws in ops[op_index]. `key` is a parameter of one number, one of
 * the numbers that the operation's formula names, or "applied" for the outcome of `probability`.
 */
PXF_API pxf_status pxf_drawn_values(const pxf_batch *src, const pxf_op *ops, size_t op_count,
                                    const pxf_run_options *options, size_t op_index,
                                    const char *key, double *values, int32_t count);

/* The passes of a run, for people. `dst` and `options` may be null. Free with pxf_text_free. */
PXF_API pxf_status pxf_explain(char **text, const pxf_batch *src, const pxf_batch *dst,
                               const pxf_op *ops, size_t op_count, const pxf_run_options *options);

/* Memory on pxf_context_device, for programs that do not use CUDA themselves. */

PXF_API pxf_status pxf_alloc(pxf_context *ctx, void **memory, size_t size);
PXF_API void pxf_free(pxf_context *ctx, void *memory);
/* Copies to, from or within the device, after the work on `stream`, and waits for the copy. */
PXF_API pxf_status pxf_copy(pxf_context *ctx, void *to, const void *from, size_t size,
                            void *stream);
PXF_API pxf_status pxf_synchronize(pxf_context *ctx, void *stream);

typedef enum pxf_memory_kind {
    PXF_MEMORY_HOST,
    PXF_MEMORY_PINNED,  /* host memory that a GPU can reach */
    PXF_MEMORY_MANAGED, /* the same, but at home on the GPU */
    PXF_MEMORY_DEVICE
} pxf_memory_kind;

typedef struct pxf_place {
    pxf_memory_kind kind;
    pxf_device device; /* whose memory it is: PXF_DEVICE_CPU for PXF_MEMORY_HOST */
    int32_t gpu;
    uintptr_t low, high; /* the allocation, up to but without `high`; unknown for PXF_MEMORY_HOST */
} pxf_place;

/* Where any address lies. In a process that has started no GPU, all memory is the host's. */
PXF_API pxf_place pxf_place_of(const void *address);

#endif
