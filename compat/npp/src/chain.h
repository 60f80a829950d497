/* A chain that is built where it lies. Copying whole operations would cost a tenth of a launch. */
#ifndef PXF_NPP_CHAIN_H
#define PXF_NPP_CHAIN_H

#include <nppdefs.h>
#include <pixfuse/pixfuse.h>

typedef struct npp_chain {
    size_t count;
    pxf_op ops[7];
} npp_chain;

/* Declares an empty one, whose operations are left unwritten. */
#define NPP_CHAIN(name)       \
    npp_chain name##_storage; \
    name##_storage.count = 0; \
    npp_chain *const name = &name##_storage

static inline pxf_op *npp_add(npp_chain *chain, const char *name)
{
    pxf_op *op = &chain->ops[chain->count++];
    op->name = name;
    op->arg_count = 0;
    return op;
}

/* These three add an argument that `op` does not have yet. */
static inline pxf_op *npp_put(pxf_op *op, const char *key, pxf_value value)
{
    op->args[op->arg_count++] = (pxf_arg){key, value};
    return op;
}

static inline pxf_op *npp_give(pxf_op *op, const char *key, double number)
{
    pxf_arg *arg = &op->args[op->arg_count++];
    arg->key = key;
    arg->value = (pxf_value){.kind = PXF_VALUE_NUMBER, .as.number = number};
    return op;
}

static inline pxf_op *npp_choose(pxf_op *op, const char *key, const char *word)
{
    return npp_put(op, key, pxf_word(word));
}

/* A change of type that keeps white. */
static inline void npp_add_convert(npp_chain *chain, pxf_dtype dtype)
{
    npp_give(npp_add(chain, "convert"), "dtype", dtype);
}

/* A change of type that keeps the numbers. */
static inline void npp_add_cast(npp_chain *chain, pxf_dtype dtype, NppRoundMode rounding)
{
    pxf_op *op = npp_give(npp_add(chain, "convert"), "dtype", dtype);
    npp_give(op, "scale", false);
    if (rounding != NPP_RND_NEAR)
        npp_choose(op, "round", rounding == NPP_RND_ZERO ? "zero" : "away");
}

/* An `order` of -1 gives `fill`. */
static inline void npp_add_permutation(npp_chain *chain, const int32_t *order, int channels,
                                       float fill)
{
    pxf_op *op = npp_put(npp_add(chain, "permute_channels"), "order", pxf_list(order, channels));
    npp_give(op, "fill", fill);
}

static inline void npp_add_affine(npp_chain *chain, pxf_value gain, double offset)
{
    npp_give(npp_put(npp_add(chain, "brightness"), "alpha", gain), "beta", offset);
}

static inline void npp_add_matrix(npp_chain *chain, const float *matrix, int length)
{
    npp_put(npp_add(chain, "color_matrix"), "matrix", pxf_list(matrix, length));
}

static inline void npp_add_crop(npp_chain *chain, pxf_box box)
{
    npp_put(npp_add(chain, "crop"), "box", pxf_region(box.x, box.y, box.width, box.height));
}

#endif
