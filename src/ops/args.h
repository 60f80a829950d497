/* Checks a caller's operation against its entry in the table. */
#ifndef PXF_OPS_ARGS_H
#define PXF_OPS_ARGS_H

#include "ops/op.h"

enum {
    PXF_MOST_ALTERNATIVES = 16
};

typedef struct pxf_checked_op {
    const pxf_op_def *def;
    uint64_t key; /* of its random numbers */
    pxf_argument args[PXF_MOST_PARAMS];
} pxf_checked_op;

pxf_status pxf_find_op(const char *name, const pxf_op_def **def);
pxf_status pxf_find_param(const pxf_op_def *def, const char *key, size_t *index);

/* `count` is the number of outputs; with -1, a per-image array is read only to its own count. */
pxf_status pxf_check_op(const pxf_op *op, int32_t count, pxf_checked_op *checked);

pxf_status pxf_apply_op(pxf_builder *b, pxf_checked_op *op);
pxf_status pxf_check_is_rgb(const pxf_builder *b);

size_t pxf_element_size(pxf_element element);

#endif
