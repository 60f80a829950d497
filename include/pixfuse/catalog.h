/* The operations as they describe themselves, and the text form of a chain. */
#ifndef PIXFUSE_CATALOG_H
#define PIXFUSE_CATALOG_H

#include <pixfuse/value.h>

typedef enum pxf_param_type {
    PXF_PARAM_INT,
    PXF_PARAM_FLOAT,
    PXF_PARAM_BOOL,
    PXF_PARAM_CHOICE,
    PXF_PARAM_IMAGES
} pxf_param_type;

enum {
    PXF_PARAM_REQUIRED = 1,
    PXF_PARAM_EACH = 2,   /* may have a value for each image */
    PXF_PARAM_DEVICE = 4, /* its array may be in device memory */
    PXF_PARAM_ODD = 8     /* a range gives only its odd numbers */
};

enum {
    PXF_LENGTH_CHANNELS = -1, /* one number, or one for each channel */
    PXF_LENGTH_ANY = -2
};

enum {
    PXF_OP_INFO_RANDOM = 1, /* its result depends on the seed, whatever its arguments */
    PXF_OP_INFO_MIXES = 2   /* each output is made of several images of the batch */
};

/* The library owns the two structs below, and a later version may add fields at their ends. */
typedef struct pxf_param_info {
    const char *name;
    const char *doc;
    pxf_param_type type;
    uint32_t flags;
    int32_t length; /* the numbers in one value, or a PXF_LENGTH_ constant */
    double min, max;
    double default_value;       /* NaN where `doc` says what happens without the argument */
    const char *const *choices; /* ends with null; a choice's number is its index */
} pxf_param_info;

typedef struct pxf_op_info {
    const char *name;
    const char *summary; /* one line */
    const char *formula; /* Markdown */
    size_t param_count;  /* the last is `probability` */
    uint32_t flags;
} pxf_op_info;

/* Each of these gives null past the end, or for a name that is unknown. */
PXF_API const pxf_op_info *pxf_op_info_at(size_t index);
PXF_API const pxf_op_info *pxf_op_info_find(const char *name);
PXF_API const pxf_param_info *pxf_param_info_at(const pxf_op_info *op, size_t index);

/* The names that the text form uses, such as "f16", "chw" and "bgr"; null past the last. */
PXF_API const char *pxf_dtype_name(pxf_dtype dtype);
PXF_API const char *pxf_layout_name(pxf_layout layout);
PXF_API const char *pxf_color_name(pxf_color color);

/*
 * The text form: "resize width=224 height=224 normalize mean=0.485,0.456,0.406 std=0.25".
 * White space separates words, and a word without "=" starts an operation. Commas join a list.
 * "alpha=each:1/1.5/2" gives each image a value, and "alpha=uniform:0.5,2" has each draw one. The
 * value of an image parameter stays a word, for the caller to replace with pxf_set. The locale has
 * no effect.
 */
typedef struct pxf_chain pxf_chain;

PXF_API pxf_status pxf_chain_parse(pxf_chain **chain, const char *text);
PXF_API void pxf_chain_destroy(pxf_chain *chain);
PXF_API size_t pxf_chain_length(const pxf_chain *chain);
/* Valid, with all that they point to, until the chain is destroyed. */
PXF_API pxf_op *pxf_chain_ops(pxf_chain *chain);

/*
 * Checks the operations' arguments and writes their text form, to be freed with pxf_text_free.
 * What text cannot hold (images, device memory, a per-image array without its `count`) is written
 * as a placeholder in angle brackets.
 */
PXF_API pxf_status pxf_format(char **text, const pxf_op *ops, size_t op_count);
PXF_API void pxf_text_free(char *text);

#endif
