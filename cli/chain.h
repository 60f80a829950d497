/* The chain as it was typed, and the parts of it that need files. */
#ifndef PXF_CLI_CHAIN_H
#define PXF_CLI_CHAIN_H

#include "cli.h"

/* An argument that names an image, such as the `other` of blend. The op points at `batch`. */
typedef struct operand {
    size_t op_index;
    char *path;
    pxf_picture *picture;
    pxf_batch batch;
} operand;

typedef struct chain {
    pxf_chain *parsed;
    pxf_op *ops;
    size_t length;
    operand *operands;
    size_t operand_count;
} chain;

/* The operands' batches are left for the caller to fill. Free the chain even if this fails. */
bool chain_parse(chain *self, const request *req);
void chain_free(chain *self);

/* The number of values in the first "each:" list, or 1 if there is none. */
int32_t chain_each_count(const chain *self);
/* Checks what can be checked without an image, given how many there are. */
bool chain_check(const chain *self, size_t image_count);
/* Whether an output depends on the other images of its batch. */
bool chain_mixes(const chain *self);
/* A copy of the ops, to be freed, with the per-image values of `count` images from `first` on. */
pxf_op *chain_slice(const chain *self, size_t first, size_t count);

#endif
