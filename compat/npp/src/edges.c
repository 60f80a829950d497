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
    pxf_set(op, "norm", pxf_word(norm == nppiNormL1 ? "l1" : "l2"));
    pxf_set(op, "operator", pxf_word(kernel == NPP_FILTER_SOBEL ? "sobel" : "scharr"));
    pxf_set(op, "match", pxf_word("npp"));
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

/* NPP's x grows to the left. */
static NppStatus find_slope(const gradient *g, int axis, int32_t channel, const pxf_batch *slope)
{
    npp_window w;
    NPP_TRY(npp_open_window(&w, g->call, g->f, (NppiSize){3, 3}, (NppiPoint){1, 1}));
    if (g->call->src.channels > 1)
        pxf_set(npp_add(&w.chain, "permute_channels"), "order", pxf_list(&channel, 1));
    pxf_op *op = npp_add_filter(&w, "prewitt");
    pxf_set(op, "direction", pxf_word(axis == NPP_X ? "x" : "y"));
    npp_give(op, "scale", axis == NPP_X ? -1 : 1);
    npp_give(op, "result_dtype", slope->dtype);
    return npp_close_window(&w, g->call, slope);
}

static pxf_op with_other(const char *name, const pxf_batch *other)
{
    return pxf_op_with(name, "other", pxf_images(other));
}

static const npp_form floats = {PXF_F32, 1, 1};

/* `best` takes the slopes of `own` where those are longer. The first of `spare` is their length. */
static NppStatus keep_longer(const gradient *g, const pxf_batch best[2], const pxf_batch own[2],
                             const pxf_batch spare[2])
{
    const npp_call *call = g->call;
    const pxf_batch *length = &spare[0];
    const pxf_batch *wins = &spare[1];
    pxf_op as_floats = pxf_convert(PXF_F32);
    NPP_TRY(npp_run(call, &best[NPP_X], length,
                    (pxf_op[]){as_floats, with_other("magnitude", &best[NPP_Y])}, 2));
    pxf_op compare = pxf_with(with_other("compare", length), "test", pxf_word("greater"));
    NPP_TRY(npp_run(call, &own[NPP_X], wins,
                    (pxf_op[]){as_floats, with_other("magnitude", &own[NPP_Y]), compare}, 3));
    for (int axis = 0; axis < 2; axis++) {
        pxf_op choose[] = {with_other("subtract", &best[axis]), as_floats,
                           with_other("multiply", wins), with_other("add", &best[axis])};
        NPP_TRY(npp_run(call, &own[axis], &best[axis], choose, 4));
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
        for (int axis = 0; axis < 2; axis++)
            NPP_TRY(find_slope(g, axis, channel, &own[axis]));
        NPP_TRY(keep_longer(g, slopes, own, spare));
    }
    return NPP_SUCCESS;
}

static NppStatus find_magnitude(const npp_call *call, const pxf_batch slopes[2],
                                const pxf_batch *magnitude, NppiNorm norm)
{
    if (norm ==
        nppiNormL2) { /* A whole root must survive being cut, though the GPU's is not exact. */
        pxf_op ops[] = {with_other("magnitude", &slopes[NPP_Y]),
                        pxf_op_with("brightness", "beta", pxf_all(3e-4 - 0.5))};
        return npp_run(call, &slopes[NPP_X], magnitude, ops, magnitude->dtype == PXF_F32 ? 1 : 2);
    }
    pxf_op ops[] = {pxf_op_with("abs_diff", "value", pxf_all(0)), with_other("add", magnitude)};
    NPP_TRY(npp_run(call, &slopes[NPP_Y], magnitude, ops, 1));
    return npp_run(call, &slopes[NPP_X], magnitude, ops, 2);
}

/* Half a turn less the phase of (-x, y) is in (-pi, pi]. A nudge makes it 0 at the origin. */
static NppStatus find_angle(const npp_call *call, const pxf_batch slopes[2], const pxf_batch *angle)
{
    pxf_op ops[] = {pxf_convert(PXF_F32), pxf_brightness(pxf_all(-1), pxf_all(-1e-15)),
                    with_other("phase", &slopes[NPP_Y]),
                    pxf_brightness(pxf_all(-2 * M_PI), pxf_all(M_PI))};
    return npp_run(call, &slopes[NPP_X], angle, ops, 4);
}

static NppStatus find_vectors(gradient *g, pxf_batch slopes[2], const pxf_batch *magnitude,
                              const pxf_batch *angle, NppiNorm norm)
{
    bool is_color = g->call->src.channels > 1;
    for (int axis = 0; axis < 2; axis++) {
        if (!is_given(&slopes[axis]) && (is_color || is_given(magnitude) || is_given(angle)))
            NPP_TRY(borrow(g, g->call->dst, &slopes[axis]));
        if (is_given(&slopes[axis]))
            NPP_TRY(find_slope(g, axis, 0, &slopes[axis]));
    }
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
