/* What resizes, warps and filters share: views of a part of an image, and a chain to add to. */
#ifndef PXF_NPP_SPATIAL_H
#define PXF_NPP_SPATIAL_H

#include "support.h"

enum {
    NPP_X,
    NPP_Y
};

/* From `begin` up to `end`. Sums of the caller's numbers cannot overflow these. */
typedef struct npp_span {
    int64_t begin, end;
} npp_span;

static inline int64_t npp_clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

static inline int npp_length_of(npp_span span)
{
    return (int)npp_clamp(span.end - span.begin, 0, INT32_MAX);
}

static inline npp_span npp_span_of(NppiRect rect, int axis)
{
    int64_t begin = axis == NPP_X ? rect.x : rect.y;
    return (npp_span){begin, begin + (axis == NPP_X ? rect.width : rect.height)};
}

static inline int npp_side_of(NppiSize size, int axis)
{
    return axis == NPP_X ? size.width : size.height;
}

/* The parameters of `pad`. */
static inline const char *npp_side_name(int axis, bool is_end)
{
    return axis == NPP_X ? (is_end ? "right" : "left") : is_end ? "bottom" : "top";
}

/* The part of it from 0 up to `size`. */
static inline npp_span npp_within(npp_span span, int64_t size)
{
    return (npp_span){npp_clamp(span.begin, 0, size), npp_clamp(span.end, 0, size)};
}

/*
 * The part may start before the image's pointer. Only its start is checked here, since npp_run
 * could not tell which allocation it should be in. A plane that is null stays so.
 */
static inline NppStatus npp_take_part(pxf_batch *batch, npp_form form, npp_image image,
                                      const npp_span part[2], const char *name)
{
    NppiSize size = {npp_length_of(part[NPP_X]), npp_length_of(part[NPP_Y])};
    *batch = npp_batch(form, image, size);
    int64_t offset = size.width && size.height
                         ? part[NPP_Y].begin * image.step + part[NPP_X].begin * npp_pixel_size(form)
                         : 0;
    for (pxf_plane *plane = batch->first.planes; plane < batch->first.planes + 4 && plane->data;
         plane++) {
        NPP_TRY(npp_check_offset(plane->data, offset, name));
        plane->data = (void *)((uintptr_t)plane->data + (uintptr_t)offset);
    }
    return NPP_SUCCESS;
}

/* For a source that is read as npp_with_alpha has it. */
static inline void npp_start_chain(npp_chain *chain, npp_form src)
{
    static const int32_t colors[] = {0, 1, 2};
    chain->count = 0;
    if (npp_with_alpha(src).channels != src.channels)
        npp_put(npp_add(chain, "permute_channels"), "order", pxf_list(colors, 3));
}

#endif
