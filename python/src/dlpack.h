/* The memory layouts of two exchange protocols: DLPack, and NumPy's array interface. */
#ifndef PXF_PYTHON_DLPACK_H
#define PXF_PYTHON_DLPACK_H

#include <stdint.h>

enum {
    DL_CPU = 1,
    DL_CUDA = 2,
    DL_CUDA_HOST = 3,
    DL_ROCM = 10,
    DL_ROCM_HOST = 11,
    DL_CUDA_MANAGED = 13
};

enum {
    DL_INT = 0,
    DL_UINT = 1,
    DL_FLOAT = 2,
    DL_OPAQUE = 3,
    DL_BFLOAT = 4,
    DL_BOOL = 6
};

enum {
    DL_READ_ONLY = 1,
    DL_IS_COPY = 2
};

/* A capsule named "dltensor" points to a struct that starts with this one. */
typedef struct dl_tensor {
    void *data;
    int32_t device_type, device_id;
    int32_t ndim;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; null if dense */
    uint64_t byte_offset;
} dl_tensor;

/* What a capsule named "dltensor_versioned" points to. */
typedef struct dl_versioned {
    uint32_t major, minor;
    void *owner;
    void (*release)(struct dl_versioned *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned;

enum {
    NUMPY_NATIVE_ORDER = 0x200,
    NUMPY_WRITABLE = 0x400
};

/* The start of what the capsule `__array_struct__` points to. */
typedef struct numpy_struct {
    int two, ndim;
    char kind;
    int item_size, flags;
    const intptr_t *shape;
    const intptr_t *strides; /* in bytes */
    void *data;
} numpy_struct;

#endif
