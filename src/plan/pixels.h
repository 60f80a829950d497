/* A caller's batch, checked, and with every default filled in. */
#ifndef PXF_PLAN_PIXELS_H
#define PXF_PLAN_PIXELS_H

#include "core/arena.h"
#include "plan/plan.h"

#include <pixfuse/batch.h>

#define PXF_MAX_BYTES 0x1p47 /* more than any address space offers */

/* Samples on a grid in memory: a tensor, an image of a list, or a plane that lies apart. */
typedef struct pxf_block {
    uintptr_t low, high;
    int32_t image, sample_size;
    int32_t axis_count;
    struct pxf_block_axis {
        int64_t stride; /* made positive; the axes are in its order */
        int32_t count;
        const char *name;
    } axes[4];
} pxf_block;

typedef struct pxf_pixels {
    const char *name;
    int32_t count, channels;
    pxf_layout layout;
    pxf_color color;
    pxf_surface surface; /* its arrangement is the planner's to set, but for subsampled chroma */
    int32_t first_null;  /* an image with no data; or -1 */
    size_t block_count;
    pxf_block *blocks;
    struct pxf_pixels *next; /* the call's other inputs */
} pxf_pixels;

pxf_status pxf_read_batch(pxf_arena *arena, const pxf_batch *callers, const char *name,
                          pxf_pixels *pixels);

static inline bool pxf_is_420(pxf_layout layout)
{
    return layout == PXF_NV12 || layout == PXF_I420;
}

static inline bool pxf_is_422(pxf_layout layout)
{
    return layout == PXF_YUYV || layout == PXF_UYVY;
}

static inline bool pxf_is_subsampled(pxf_layout layout)
{
    return pxf_is_420(layout) || pxf_is_422(layout);
}

/* Of a subsampled layout. */
static inline pxf_arrangement pxf_chroma_arrangement(pxf_layout layout)
{
    return layout == PXF_NV12   ? PXF_CHROMA_INTERLEAVED
           : layout == PXF_I420 ? PXF_CHROMA_PLANAR
                                : PXF_CHROMA_PACKED;
}

static inline const pxf_view *pxf_pixels_view(const pxf_pixels *pixels, int32_t image)
{
    return &pixels->surface.views[pixels->surface.is_list ? image : 0];
}

/* Refuses a target that shares bytes with itself or an input, unless it is that input exactly. */
pxf_status pxf_check_overlap(pxf_arena *arena, const pxf_pixels *inputs, const pxf_pixels *target,
                             const char *op_that_moves_pixels);
bool pxf_is_same_tensor(const pxf_pixels *a, const pxf_pixels *b);

#endif
