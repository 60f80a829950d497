/* Canny's ridges, and gradient vectors. */
#include "filters.h"

#include <math.h>

static NppStatus check_norm(NppiNorm norm)
{
    if (norm != nppiNormL1 && norm != nppiNormL2)
        return npp_refuse(NPP_BAD_ARGUMENT_ERROR,
                          "the norm is %d; it must be nppiNormL1 or nppiNormL2", norm);
    return NPP_SUCCESS;
}

/* The engine has scratch memory of its own, but programs expect to allocate something. */
NppStatus npp_canny_buffer_size(NppiSize roi, int *bytes)
{
    if (!bytes)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "hpBufferSize is null");
    if (roi.width < 0 || roi.height < 0)
        return npp_refuse(NPP_SIZE_ERROR, "the region is %dx%d; no side may be negative", roi.width,
                          roi.height);
    *bytes = 1;
    return NPP_SUCCESS;
}

/* NPP keeps every ridge that reaches the low threshold and, if that is 0, every pixel. */
NppStatus npp_canny(const npp_call *call, const npp_filtering *f, NppiDifferentialKernel kernel,
                    NppiMaskSize mask, int low, int high, NppiNorm norm, const void *buffer)
{
    (void)buffer;
    int side = npp_side_of_mask(mask);
    if (side != 3 && (side != 5 || kernel == NPP_FILTER_SCHARR))
        return npp_refuse(NPP_MASK_SIZE_ERROR,
                          "the mask's size is %d; it must be 3_X_3 or, for Sobel's, 5_X_5", mask);
    if ((unsigned)kernel > NPP_FILTER_SCHARR || low < 0 || low > high)
        return npp_refuse(
            NPP_BAD_ARGUMENT_ERROR,
            "the filter must be Sobel's or Scharr's, and the low threshold from 0 to the high one");
    NPP_TRY(check_norm(norm));
    npp_window w;
    NPP_TRY(npp_open_window(&w, call, f, (NppiSize){side + 2, side + 2},
                            (NppiPoint){side / 2 + 1, side / 2 + 1}));
    pxf_op *op = npp_add(&w.chain, "canny");
    npp_give(op, "low", low);
    npp_give(op, "high", low);
    npp_give(op, "size", side);
    npp_choose(op, "norm", norm == nppiNormL1 ? "l1" : "l2");
    npp_choose(op, "operator", kernel == NPP_FILTER_SOBEL ? "sobel" : "scharr");
    npp_choose(op, "match", "npp");
    if (low == 0)
        npp_give(npp_add(&w.chain, "brightness"), "beta", 255);
    pxf_batch dst = npp_batch(call->dst, f->dst, f->roi);
    return npp_close_window(&w, call, &dst);
}

/* Gradient vectors: a run for each image. Those that the caller does not give are borrowed. */

enum {
    MOST_BORROWED = 6
};

typedef struct gradient {
    const npp_call *call;
    const npp_filtering *f;
    bool on_host;
    int borrowed_count;
    void *borrowed[MOST_BORROWED];
} gradient;

static NppStatus borrow(gradient *g, npp_form form, pxf_batch *image)
{
    NppiSize size = g->f->roi;
    size_t step = (size_t)size.width * pxf_dtype_size(form.dtype);
    void *memory =
        g->on_host ? calloc((size_t)size.height, step) : npp_allocate((size_t)size.height, step);
    if (!memory)
        return npp_refuse(NPP_NO_MEMORY_ERROR, "out of memory");
    g->borrowed[g->borrowed_count++] = memory;
    *image = npp_batch(form, NPP_IMAGE(memory, (int)step), size);
    return NPP_SUCCESS;
}

static void give_back(gradient *g)
{
    if (g->borrowed_count && !g->on_host)
        (void)pxf_synchronize(npp_context(), g->call->stream);
    for (int i = 0; i < g->borrowed_count; i++)
        (g->on_host ? free : npp_free)(g->borrowed[i]);
}

static bool is_given(const pxf_batch *image)
{
    return image->first.planes[0].data != NULL;
}

/* Those that are given, as one batch. NPP's x grows to the left. */
static NppStatus find_slopes(const gradient *g, int32_t channel, const pxf_batch slopes[2])
{
    const float kernels[2][9] = {{1, 0, -1, 1, 0, -1, 1, 0, -1}, {-1, -1, -1, 0, 0, 0, 1, 1, 1}};
    int first = !is_given(&slopes[NPP_X]);
    int count = !first + is_given(&slopes[NPP_Y]);
    npp_window w;
    NPP_TRY(npp_open_window(&w, g->call, g->f, (NppiSize){3, 3}, (NppiPoint){1, 1}));
    if (g->call->src.channels > 1)
        npp_put(npp_add(&w.chain, "permute_channels"), "order", pxf_list(&channel, 1));
    pxf_op *op = npp_add_filter(&w, "convolve");
    npp_put(op, "kernel", pxf_each_list((const float *)&kernels[first], 9));
    npp_give(op, "correlate", true);
    npp_give(op, "result_dtype", slopes->dtype);
    pxf_image images[] = {slopes[NPP_X].first, slopes[NPP_Y].first};
    pxf_batch given = pxf_image_list(images + first, count, 1, slopes->dtype, PXF_HWC);
    return npp_close_window(&w, g->call, &given);
}

static pxf_op *add_with_other(npp_chain *chain, const char *name, const pxf_batch *other)
{
    return npp_put(npp_add(chain, name), "other", pxf_images(other));
}

/* With a `rival`, it gives whether the slopes are longer than that. */
static NppStatus find_length(const npp_call *call, const pxf_batch slopes[2],
                             const pxf_batch *rival, const pxf_batch *result)
{
    NPP_CHAIN(chain);
    npp_add_convert(chain, PXF_F32);
    add_with_other(chain, "magnitude", &slopes[NPP_Y]);
    if (rival)
        npp_choose(add_with_other(chain, "compare", rival), "test", "greater");
    return npp_run(call, &slopes[NPP_X], result, chain);
}

static const npp_form floats = {PXF_F32, 1, 1};

/* `best` takes the slopes of `own` where those are longer. The first of `spare` is their length. */
static NppStatus keep_longer(const gradient *g, const pxf_batch best[2], const pxf_batch own[2],
                             const pxf_batch spare[2])
{
    const npp_call *call = g->call;
    const pxf_batch *length = &spare[0];
    const pxf_batch *wins = &spare[1];
    NPP_TRY(find_length(call, best, NULL, length));
    NPP_TRY(find_length(call, own, length, wins));
    for (int axis = 0; axis < 2; axis++) {
        NPP_CHAIN(chain);
        add_with_other(chain, "subtract", &best[axis]);
        npp_add_convert(chain, PXF_F32);
        add_with_other(chain, "multiply", wins);
        add_with_other(chain, "add", &best[axis]);
        NPP_TRY(npp_run(call, &own[axis], &best[axis], chain));
    }
    return NPP_SUCCESS;
}

static NppStatus find_strongest(gradient *g, const pxf_batch slopes[2])
{
    pxf_batch own[2];
    pxf_batch spare[2];
    for (int k = 0; k < 2; k++) {
        NPP_TRY(borrow(g, g->call->dst, &own[k]));
        NPP_TRY(borrow(g, floats, &spare[k]));
    }
    for (int32_t channel = 1; channel < g->call->src.channels; channel++) {
        NPP_TRY(find_slopes(g, channel, own));
        NPP_TRY(keep_longer(g, slopes, own, spare));
    }
    return NPP_SUCCESS;
}

static NppStatus find_magnitude(const npp_call *call, const pxf_batch slopes[2],
                                const pxf_batch *magnitude, NppiNorm norm)
{
    NPP_CHAIN(chain);
    if (norm == nppiNormL2) {
        add_with_other(chain, "magnitude", &slopes[NPP_Y]);
        /* A whole root must survive being cut, though the GPU's is not exact. */
        if (magnitude->dtype != PXF_F32)
            npp_add_affine(chain, pxf_all(1), 3e-4 - 0.5);
    } else {
        npp_give(npp_add(chain, "abs_diff"), "value", 0);
        NPP_TRY(npp_run(call, &slopes[NPP_Y], magnitude, chain));
        add_with_other(chain, "add", magnitude);
    }
    return npp_run(call, &slopes[NPP_X], magnitude, chain);
}

/* Half a turn less the phase of (-x, y) is in (-pi, pi]. A nudge makes it 0 at the origin. */
static NppStatus find_angle(const npp_call *call, const pxf_batch slopes[2], const pxf_batch *angle)
{
    NPP_CHAIN(chain);
    npp_add_convert(chain, PXF_F32);
    npp_add_affine(chain, pxf_all(-1), -1e-15);
    add_with_other(chain, "phase", &slopes[NPP_Y]);
    npp_add_affine(chain, pxf_all(-2 * M_PI), M_PI);
    return npp_run(call, &slopes[NPP_X], angle, chain);
}

static NppStatus find_vectors(gradient *g, pxf_batch slopes[2], const pxf_batch *magnitude,
                              const pxf_batch *angle, NppiNorm norm)
{
    bool is_color = g->call->src.channels > 1;
    for (int axis = 0; axis < 2; axis++)
        if (!is_given(&slopes[axis]) && (is_color || is_given(magnitude) || is_given(angle)))
            NPP_TRY(borrow(g, g->call->dst, &slopes[axis]));
    NPP_TRY(find_slopes(g, 0, slopes));
    if (is_color)
        NPP_TRY(find_strongest(g, slopes));
    if (is_given(magnitude))
        NPP_TRY(find_magnitude(g->call, slopes, magnitude, norm));
    return is_given(angle) ? find_angle(g->call, slopes, angle) : NPP_SUCCESS;
}

NppStatus npp_prewitt(const npp_call *call, const npp_filtering *f, npp_image down,
                      npp_image magnitude, npp_image angle, NppiMaskSize mask, NppiNorm norm)
{
    if (mask != NPP_MASK_SIZE_3_X_3)
        return npp_refuse(NPP_MASK_SIZE_ERROR, "the mask's size is %d; it must be 3_X_3", mask);
    NPP_TRY(check_norm(norm));
    pxf_batch results[] = {npp_batch(call->dst, f->dst, f->roi), npp_batch(call->dst, down, f->roi),
                           npp_batch(call->dst, magnitude, f->roi),
                           npp_batch(floats, angle, f->roi)};
    for (int k = 0; k < 4; k++)
        NPP_TRY(is_given(&results[k]) ? npp_check(&results[k], "a destination") : NPP_SUCCESS);
    if (f->roi.width <= 0 || f->roi.height <= 0)
        return NPP_SUCCESS;
    gradient g = {call, f, .on_host = pxf_place_of(f->src.data).kind < PXF_MEMORY_MANAGED};
    NppStatus status = find_vectors(&g, results, &results[2], &results[3], norm);
    give_back(&g);
    return status;
}
