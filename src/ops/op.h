/* How an operation is described, and how its lowering reads its arguments. */
#ifndef PXF_OPS_OP_H
#define PXF_OPS_OP_H

#include "core/names.h"
#include "plan/builder.h"

#include <float.h>

/* A checked argument, or the parameter's default. */
typedef struct pxf_argument {
    const pxf_param_info *param;
    const pxf_value *value; /* null if it was not given */
    double number;          /* if there is no array */
    const char *array;
    int32_t length, stride; /* the stride is 0 unless `each` */
    uint8_t element;
    bool each, on_device;
    bool is_range; /* only until it is drawn: a lowering sees an array, or a number */
} pxf_argument;

enum {
    PXF_OP_MOVES_PIXELS = 1, /* so it cannot work in place */
    PXF_OP_RESHAPES = 2,     /* its per-image arguments make the geometry differ between images */
    PXF_OP_ANY_SIZE = 4,     /* it need not know the size, which boxes in device memory hide */
    PXF_OP_CROPS = 8,
    PXF_OP_READS_YUV = 16,
    /* Masks pass through no others, and there take `nearest` for `filter` and their own `fill`. */
    PXF_OP_MOVES_LABELS = 32,
    PXF_OP_RANDOM = 64,
    PXF_OP_MIXES = 128
};

typedef struct pxf_op_def {
    pxf_op_info info;
    const pxf_param_info *params; /* all but the last, `probability`, which every operation has */
    uint32_t traits;
    /* args[i] is for params[i]. A failure's message gets the operation's name put before it. */
    pxf_status (*lower)(pxf_builder *b, const pxf_argument *args);
} pxf_op_def;

/* Parameters. PXF_UNSET as the default means that the documentation tells. */
#define PXF_UNSET NAN
#define PXF_COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PXF_MOST_PARAMS 24 /* that an operation has; a call can give PXF_MAX_ARGS of them */
/* clang-format off */
/* With `probability`. Too many make an array of a negative size, which does not compile. */
#define PXF_PARAM_COUNT(params) \
    sizeof(char[PXF_COUNT_OF(params) < PXF_MOST_PARAMS ? (int)PXF_COUNT_OF(params) + 1 : -1])
#define PXF_INT(name, flags, min, max, usual, doc) \
    {name, doc, PXF_PARAM_INT, flags, 1, min, max, usual, NULL}
#define PXF_FLOATS(name, flags, length, min, max, usual, doc) \
    {name, doc, PXF_PARAM_FLOAT, flags, length, min, max, usual, NULL}
#define PXF_BOOL(name, flags, usual, doc) {name, doc, PXF_PARAM_BOOL, flags, 1, 0, 1, usual, NULL}
#define PXF_CHOICE(name, flags, choices, usual, doc) \
    {name, doc, PXF_PARAM_CHOICE, flags, 1, 0, INFINITY, usual, choices}
#define PXF_IMAGES(name, doc) {name, doc, PXF_PARAM_IMAGES, PXF_PARAM_REQUIRED, 1, 0, 0, PXF_UNSET, NULL}
#define PXF_OPTIONAL_IMAGES(name, doc) {name, doc, PXF_PARAM_IMAGES, 0, 1, 0, 0, PXF_UNSET, NULL}
#define PXF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define PXF_INFO_FLAGS(traits) \
    (((traits) & PXF_OP_RANDOM ? PXF_OP_INFO_RANDOM : 0) | \
     ((traits) & PXF_OP_MIXES ? PXF_OP_INFO_MIXES : 0))
#define PXF_OP(name, params, traits, lower, summary, formula) \
    {{name, summary, formula, PXF_PARAM_COUNT(params), PXF_INFO_FLAGS(traits)}, \
     params, traits, lower}
#define PXF_PLAIN_OP(name, traits, lower, summary, formula) \
    {{name, summary, formula, 1, PXF_INFO_FLAGS(traits)}, NULL, traits, lower}
/* clang-format on */
#define PXF_SIDE(name, flags, doc) PXF_INT(name, flags, 1, PXF_MAX_SIDE, PXF_UNSET, doc)
#define PXF_PER_CHANNEL(name, flags, usual, doc) \
    PXF_FLOATS(name, flags, PXF_LENGTH_CHANNELS, -FLT_MAX, FLT_MAX, usual, doc)
#define PXF_ANYWHERE (PXF_PARAM_EACH | PXF_PARAM_DEVICE)
#define PXF_KEEPS_ALPHA " A declared alpha channel is left as it is."
#define PXF_BORDER(usual) \
    PXF_CHOICE("border", 0, pxf_border_names, usual, "What lies beyond the edges.")
#define PXF_FILL                               \
    PXF_PER_CHANNEL("fill", PXF_PARAM_EACH, 0, \
                    "The value beyond the edges, in the image's own units.")

static inline bool pxf_given(const pxf_argument *arg)
{
    return arg->value != NULL;
}

/* A value of one number serves for any `index`. */
static inline double pxf_number(const pxf_argument *arg, int32_t image, int32_t index)
{
    if (!arg->array)
        return arg->number;
    return pxf_element_at(arg->array + (ptrdiff_t)image * arg->stride, arg->element,
                          arg->length > 1 ? index : 0);
}

static inline int32_t pxf_int_or(const pxf_argument *arg, int32_t image, int32_t otherwise)
{
    return pxf_given(arg) ? (int32_t)pxf_number(arg, image, 0) : otherwise;
}

/* An integer, a truth value or a choice, of a parameter that is required or has a default. */
static inline int32_t pxf_int(const pxf_argument *arg, int32_t image)
{
    return (int32_t)pxf_number(arg, image, 0);
}

/* How many images have a value of their own. */
static inline int32_t pxf_values_in(const pxf_builder *b, const pxf_operand *operand)
{
    return operand->stride ? b->plan.count : 1;
}

static inline pxf_stage pxf_function_stage(const pxf_builder *b, pxf_function function)
{
    return (pxf_stage){.form = {.kind = PXF_STAGE_FUNCTION,
                                .dtype = (uint8_t)b->dtype,
                                .variant = (uint8_t)function}};
}

/* The argument as it is, on the host or on the device. */
pxf_status pxf_operand_from(pxf_builder *b, const pxf_argument *arg, pxf_operand *operand);
/*
 * What `formula` gives for the two arguments' numbers, for each image and channel that either has.
 */
pxf_status pxf_operand_of(pxf_builder *b, double (*formula)(const pxf_builder *, double, double),
                          const pxf_argument *first, const pxf_argument *second,
                          pxf_operand *operand);
pxf_status pxf_operand_times(pxf_builder *b, const pxf_argument *arg, double factor,
                             pxf_operand *operand);
/* The argument as values of the pixels' type. */
pxf_status pxf_fill_from(pxf_builder *b, const pxf_argument *arg, pxf_operand *operand);
/* The same if the border is constant; any other takes no fill. */
pxf_status pxf_border_fill_from(pxf_builder *b, const pxf_argument *border,
                                const pxf_argument *fill, pxf_operand *operand);
/* Refuses a call that gives both. */
pxf_status pxf_either(const pxf_argument *a, const pxf_argument *b);

/* Checks a batch that an operation reads beside its first, and has it placed as that one is. */
pxf_status pxf_images_from(pxf_builder *b, const pxf_argument *arg, pxf_pixels **pixels);
/* Such images, of the pixels' own size and channels, as a stage's second. */
pxf_status pxf_second_from(pxf_builder *b, const pxf_argument *arg, pxf_stage *stage);
/* An argument as a value to pass on to another operation; the default if it was not given. */
pxf_value pxf_value_from(const pxf_argument *arg);

/* Another operation, as part of this one. Give it a `probability` of 0 or 1 for each image to
 * choose. */
pxf_status pxf_lower_op(pxf_builder *b, const pxf_op *op);
/* Likewise, but rounded as if stored, so that the result is the same wherever passes end. */
pxf_status pxf_lower_rounded_op(pxf_builder *b, const pxf_op *op);
pxf_status pxf_check_size_is_known(const pxf_builder *b);
/* For a gain of 1 or -1 and a whole offset, which leave integers whole. */
pxf_status pxf_lower_whole_affine(pxf_builder *b, double gain, double offset);
pxf_status pxf_lower_color(pxf_builder *b, pxf_color from, pxf_color to);

#endif
