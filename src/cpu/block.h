/* Loads and stores of a short run of pixels: the only code that knows how images lie in memory. */
#ifndef PXF_CPU_BLOCK_H
#define PXF_CPU_BLOCK_H

#include "cpu/slots.h"
#include "plan/plan.h"

enum {
    PXF_BLOCK = 256, /* pixels: a few banks of them stay in L1 */
    /* The extra line holds chroma's neighbours, and keeps planes from aliasing in the cache. */
    PXF_PLANE_SIZE = PXF_BLOCK * sizeof(float) + 64
};

/* One slice of one image, or some rows of a buffer. */
typedef struct pxf_picture {
    pxf_view view;
    pxf_dtype dtype;
    pxf_arrangement arrangement;
    pxf_siting siting;
    int32_t lanes;
} pxf_picture;

/* `count` pixels of row `y`, from column `x`, which moves by a `step` of -1, 0 or 1. */
typedef struct pxf_span {
    int32_t x, y, step, count;
} pxf_span;

typedef struct pxf_bank {
    _Alignas(64) uint8_t planes[PXF_MAX_LANES][PXF_PLANE_SIZE];
} pxf_bank;

/* Up to PXF_BLOCK pixels as planes, which may be a bank's or a picture's own. */
typedef struct pxf_block {
    const uint8_t *planes[PXF_MAX_LANES];
    pxf_dtype dtype;
    int32_t lanes, count;
} pxf_block;

/* Samples keep their type, except that subsampled ones give floats. */
void pxf_block_load(const pxf_slots *slots, pxf_block *block, const pxf_picture *picture,
                    pxf_span span, pxf_bank banks[2]);
/* Converts between floats and another type, by way of a bank that the block does not use. */
void pxf_block_convert(const pxf_slots *slots, pxf_block *block, pxf_dtype dtype, pxf_bank *bank);
/* The block is of floats, or of the picture's type. */
void pxf_block_store(const pxf_slots *slots, const pxf_block *block, const pxf_picture *picture,
                     int32_t x, int32_t y, pxf_bank *spare);

/* Items of `size` bytes that lie `stride` apart, as a dense run. */
void pxf_gather(const pxf_slots *slots, uint8_t *out, const uint8_t *in, ptrdiff_t stride, int size,
                size_t count);

static inline uint8_t *pxf_picture_at(const pxf_picture *picture, int lane, int32_t x, int32_t y)
{
    const pxf_view *view = &picture->view;
    return (uint8_t *)(view->address[lane] + y * view->row_stride[lane] + x * view->pixel_stride);
}

/* Chroma sample `k` of a chroma row. */
static inline uint8_t *pxf_picture_chroma(const pxf_picture *picture, int lane, int32_t k,
                                          int32_t row)
{
    return pxf_picture_at(picture, lane, picture->arrangement == PXF_CHROMA_PLANAR ? k : 2 * k,
                          row);
}

/* Parts `count` pixels of 4:2:2, from an even column, into luma and chroma as NV12 has them. */
void pxf_unpack_422(const pxf_slots *slots, uint8_t *luma, uint8_t *chroma,
                    const pxf_picture *picture, int32_t x, int32_t y, int32_t count);

static inline bool pxf_picture_has_planes(const pxf_picture *picture)
{
    return picture->arrangement == (picture->lanes == 1 ? PXF_PACKED : PXF_PLANAR);
}

static inline pxf_picture pxf_packed_picture(const void *pixels, pxf_dtype dtype, int32_t lanes)
{
    pxf_picture picture = {.dtype = dtype, .arrangement = PXF_PACKED, .lanes = lanes};
    picture.view.pixel_stride = lanes * PXF_SAMPLE_SIZE(dtype);
    picture.view.address[0] = (uintptr_t)pixels;
    return picture;
}

/* Moves a packed picture so that its pixel (x, y) is at `pixel`. */
static inline void pxf_picture_place(pxf_picture *picture, const void *pixel, int32_t x, int32_t y)
{
    pxf_view *view = &picture->view;
    view->address[0] = (uintptr_t)pixel - y * view->row_stride[0] - x * view->pixel_stride;
}

static inline pxf_picture pxf_surface_picture(const pxf_plan *plan, const pxf_surface *surface,
                                              int32_t image, int32_t first_channel, int32_t lanes)
{
    return (pxf_picture){pxf_surface_view(plan, surface, image, first_channel), surface->dtype,
                         surface->arrangement, PXF_SITING_LEFT, lanes};
}

#endif
