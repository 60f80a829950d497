/* An operation is plain data: a name and some named values. Nothing here allocates or fails. */
#ifndef PIXFUSE_VALUE_H
#define PIXFUSE_VALUE_H

#include <pixfuse/batch.h>

#include <string.h>

#define PXF_MAX_ARGS 16

typedef struct pxf_box {
    int32_t x, y, width, height;
} pxf_box;

typedef enum pxf_value_kind {
    PXF_VALUE_DEFAULT, /* as if the argument were not given */
    PXF_VALUE_NUMBER,
    PXF_VALUE_WORD,
    PXF_VALUE_BOX,
    PXF_VALUE_LIST, /* `length` numbers for the whole batch */
    PXF_VALUE_EACH, /* `length` numbers for each output image */
    PXF_VALUE_IMAGES,
    PXF_VALUE_UNIFORM /* a number drawn for each output image */
} pxf_value_kind;

/*
 * What a value points to in host memory is read during the call, and may change straight after
 * it. An array in device memory is read by the kernel, in stream order.
 */
typedef struct pxf_value {
    uint16_t kind;    /* a pxf_value_kind */
    uint16_t element; /* a pxf_element: the type of an array's numbers */
    int32_t length;   /* numbers in one value; 0 for the parameter's usual number */
    int32_t count;    /* the images that a per-image array covers, to have it checked; or 0 */
    int32_t stride;   /* bytes from one image's value to the next; 0 for dense */
    union {
        pxf_box box;
        double number;
        double range[2];
        const char *word;
        const void *array;
        const pxf_batch *images;
    } as;
} pxf_value;

typedef struct pxf_arg {
    const char *key;
    pxf_value value;
} pxf_arg;

typedef struct pxf_op {
    const char *name;
    size_t arg_count;
    pxf_arg args[PXF_MAX_ARGS];
} pxf_op;

static inline pxf_value pxf_value_of(pxf_value_kind kind)
{
    pxf_value value = PXF_ZEROED;
    value.kind = (uint16_t)kind;
    return value;
}

/* One number, truth value or enumerator for the whole batch. */
static inline pxf_value pxf_all(double number)
{
    pxf_value value = pxf_value_of(PXF_VALUE_NUMBER);
    value.as.number = number;
    return value;
}

/* A number that each image draws, from `low` to `high`. A whole one may be either end. */
static inline pxf_value pxf_uniform(double low, double high)
{
    pxf_value value = pxf_value_of(PXF_VALUE_UNIFORM);
    value.as.range[0] = low;
    value.as.range[1] = high;
    return value;
}

/* A choice by its name in the text form, such as "pillow". */
static inline pxf_value pxf_word(const char *word)
{
    pxf_value value = pxf_value_of(PXF_VALUE_WORD);
    value.as.word = word;
    return value;
}

/* One box for the whole batch. */
static inline pxf_value pxf_region(int32_t x, int32_t y, int32_t width, int32_t height)
{
    pxf_box box = {x, y, width, height};
    pxf_value value = pxf_value_of(PXF_VALUE_BOX);
    value.as.box = box;
    return value;
}

/* A second batch, on the same device as the first. */
static inline pxf_value pxf_images(const pxf_batch *images)
{
    pxf_value value = pxf_value_of(PXF_VALUE_IMAGES);
    value.as.images = images;
    return value;
}

static inline pxf_value pxf_array(pxf_value_kind kind, const void *array, pxf_element element,
                                  int32_t length)
{
    pxf_value value = pxf_value_of(kind);
    value.element = (uint16_t)element;
    value.length = length;
    value.as.array = array;
    return value;
}

/* clang-format off */
#ifdef __cplusplus
constexpr pxf_element pxf_element_of(const float *) { return PXF_ELEMENT_F32; }
constexpr pxf_element pxf_element_of(const double *) { return PXF_ELEMENT_F64; }
constexpr pxf_element pxf_element_of(const int32_t *) { return PXF_ELEMENT_I32; }
constexpr pxf_element pxf_element_of(const pxf_box *) { return PXF_ELEMENT_I32; }
constexpr pxf_element pxf_element_of(const int64_t *) { return PXF_ELEMENT_I64; }
constexpr pxf_element pxf_element_of(const uint8_t *) { return PXF_ELEMENT_U8; }
constexpr pxf_element pxf_element_of(const bool *) { return PXF_ELEMENT_U8; }
#else
#define pxf_element_of(array) _Generic(*(array), \
    float: PXF_ELEMENT_F32, double: PXF_ELEMENT_F64, \
    int32_t: PXF_ELEMENT_I32, pxf_box: PXF_ELEMENT_I32, int64_t: PXF_ELEMENT_I64, \
    uint8_t: PXF_ELEMENT_U8, bool: PXF_ELEMENT_U8)
#endif
/* clang-format on */

/* Several numbers for the whole batch: one per channel, a matrix, a kernel. */
#define pxf_list(array, length) pxf_array(PXF_VALUE_LIST, array, pxf_element_of(array), length)
/* One number, box or matrix for each output image. */
#define pxf_each(array) pxf_each_list(array, 0)
/* `length` numbers for each output image. */
#define pxf_each_list(array, length) pxf_array(PXF_VALUE_EACH, array, pxf_element_of(array), length)

/* Any operation, by name and with no arguments yet. */
static inline pxf_op pxf_op_named(const char *name)
{
    pxf_op op = PXF_ZEROED;
    op.name = name;
    return op;
}

/* Sets or replaces an argument. `key` is not copied. Mistakes are reported when the op is used. */
static inline void pxf_set(pxf_op *op, const char *key, pxf_value value)
{
    size_t i = 0;
    while (i < op->arg_count && i < PXF_MAX_ARGS &&
           !(key && op->args[i].key && strcmp(op->args[i].key, key) == 0))
        i++;
    if (i >= op->arg_count)
        op->arg_count = i + 1;
    if (i < PXF_MAX_ARGS) {
        op->args[i].key = key;
        op->args[i].value = value;
    }
}

/* `op` with one more argument: pxf_with(pxf_resize(...), "match", pxf_word("pillow")). */
static inline pxf_op pxf_with(pxf_op op, const char *key, pxf_value value)
{
    pxf_set(&op, key, value);
    return op;
}

#endif
