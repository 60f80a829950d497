/* The slots of warps. */
#ifndef PXF_CPU_SLOTS_WARP_H
#define PXF_CPU_SLOTS_WARP_H

#include "plan/shared/sample.h"
#include "plan/shared/warp.h"

#include <stddef.h>

enum {
    PXF_WARP_BITS = 14,   /* of the weights of a warp of bytes */
    PXF_PATCH_WIDTH = 64, /* at most */
    PXF_SPOT_ROWS = 16,
    PXF_WARP_SLACK = 16 /* bytes after a tap that a warp may read */
};

/*
 * The positions of a rectangle of pixels in 32.32 fixed point, whose whole part is the first tap.
 */
typedef struct pxf_spots {
    /* The spare row keeps the four planes from aliasing in the cache. */
    int32_t whole[2][PXF_SPOT_ROWS + 1][PXF_PATCH_WIDTH];
    uint32_t fractions[2][PXF_SPOT_ROWS + 1][PXF_PATCH_WIDTH];
    int32_t least[2], most[2]; /* of the whole parts */
} pxf_spots;

/* A rectangle of a warp that is not affine, to find the spots of. */
typedef struct pxf_survey {
    pxf_mapping mapping;
    double to_first_tap;
    const void *numbers;
    int32_t corner[2], width, height;
    struct pxf_survey_table {
        const uint8_t *first; /* the entry of pixel (0, 0) */
        ptrdiff_t row_stride, pixel_stride;
    } tables[2];
} pxf_survey;

/*
 * A rectangle of a warp whose taps are all in memory, within 2^31 bytes of `pixels`. Positions are
 * as in pxf_spots, and count from `pixels`.
 */
typedef struct pxf_patch {
    const uint8_t *pixels;
    int32_t row_stride, lanes;
    int64_t origin[2], across[2], down[2];
    const pxf_spots *spots; /* in place of those, and counting from its least */
    int32_t width, height;
    int32_t ahead; /* bytes from a tap to its like in the next patch, to prefetch */
    /* Nearest keeps any type. The others take u8, f32 or, if linear, u16; and give f32, or u8 of
     * u8. */
    pxf_dtype dtype, result;
    pxf_filter filter;
    int32_t cubic; /* a pxf_cubic */
} pxf_patch;

typedef void pxf_patch_slot(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch);

typedef struct pxf_warp_slots {
    /* Spots past the width may be written too. */
    void (*survey)(pxf_spots *spots, const pxf_survey *survey);
    pxf_patch_slot *sample;
    pxf_patch_slot *turn; /* the same, where it is nearest and rows become columns */
} pxf_warp_slots;

/* Takes and gives f32. Every processor runs this one. */
void pxf_sample_by_lanczos(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch);

#endif
