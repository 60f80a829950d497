/* The slots that go from a source to packed pixels in one loop, with no block between. */
#ifndef PXF_CPU_SLOTS_SHORTCUTS_H
#define PXF_CPU_SLOTS_SHORTCUTS_H

#include "plan/shared/forms.h"
#include "plan/shared/sample.h"

#include <stddef.h>

enum {
    PXF_MIN_RECOLORED = 64 /* the pixels that a recolouring or a mask takes, at least */
};

/* Samples of any type to any other, as `v a + b`. It can work in place. */
typedef struct pxf_rescale {
    pxf_dtype from, to;
    float a, b;
} pxf_rescale;

/* Packed pixels to others of the same type. Lane c is lane order[c], or PXF_LANE_OPAQUE. */
typedef struct pxf_reorder {
    pxf_dtype dtype;
    int32_t lanes_in, lanes_out;
    uint8_t order[PXF_MAX_LANES];
    uint32_t opaque; /* its bits, repeated to fill these */
} pxf_reorder;

/*
 * Pixels of u8, u16 or f32, with 3 or 4 lanes, through a matrix to 1, 3 or 4. Lane c is the
 * matrix's row c, except that a fourth follows `order`.
 */
typedef struct pxf_recolor {
    pxf_reorder pixels;
    float matrix[PXF_MAX_MIX_OPERAND];
    bool mixes_gray; /* from pixels to 3 or 4 lanes: `matrix` is the operand of pxf_mix_gray instead
                      */
} pxf_recolor;

/* Pixels of bytes, with 3 or 4 lanes, to one: 255 where the first three are in bounds, or 0. */
typedef struct pxf_byte_bounds {
    int32_t lanes;
    uint8_t low[3], high[3];
} pxf_byte_bounds;

/* An even number of pixels of subsampled bytes, from an even column. */
typedef struct pxf_video_row {
    pxf_arrangement arrangement;
    const uint8_t *luma;
    const uint8_t
        *chroma[2][2]; /* [upper or lower][U or V]; one row twice has only upper weights */
    /* In sixteenths, [row][pixel of a pair]: of the earlier and the later chroma around it. */
    int8_t weights[2][2][2];
    bool repeats;                /* the weights just pick a pair's own chroma of the upper row */
    bool has_earlier, has_later; /* chroma beyond the ends; otherwise the end's is repeated */
} pxf_video_row;

typedef struct pxf_shortcut_slots {
    void (*rescale)(uint8_t *out, const uint8_t *in, const pxf_rescale *how, size_t count);
    void (*reorder)(uint8_t *out, const uint8_t *in, const pxf_reorder *how, size_t count);
    void (*recolor)(uint8_t *out, const uint8_t *in, const pxf_recolor *how, size_t count);
    /* To 3 or 4 lanes of bytes, or 3 of floats clamped to bytes' range. No result reaches 2^31. */
    void (*recolor_video)(uint8_t *out, const pxf_video_row *row, const pxf_recolor *how,
                          size_t count);
    void (*mask)(uint8_t *out, const uint8_t *in, const pxf_byte_bounds *bounds, size_t count);
} pxf_shortcut_slots;

/* The bytes from one chroma sample to the next of its kind. */
PXF_INLINE int pxf_chroma_spacing(pxf_arrangement arrangement)
{
    return arrangement == PXF_CHROMA_PLANAR ? 1 : arrangement == PXF_CHROMA_PACKED ? 4 : 2;
}

/* Chroma sample `k` of a row of `pairs`, which may be one beyond an end. */
PXF_INLINE uint8_t pxf_video_chroma(const pxf_video_row *row, int j, int c, ptrdiff_t k,
                                    ptrdiff_t pairs)
{
    k += (k < 0 && !row->has_earlier) - (k == pairs && !row->has_later);
    return row->chroma[j][c][k * pxf_chroma_spacing(row->arrangement)];
}

#endif
