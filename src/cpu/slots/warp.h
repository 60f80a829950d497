/* The slots of warps. */
#ifndef PXF_CPU_SLOTS_WARP_H
#define PXF_CPU_SLOTS_WARP_H

#include "plan/shared/forms.h"
#include "plan/shared/sample.h"

#include <stddef.h>

/* clang-format off */
#define PXF_EACH_WARP(f) f(nearest, PXF_FILTER_NEAREST) f(linear, PXF_FILTER_LINEAR) \
                         f(cubic, PXF_FILTER_CUBIC)
/* clang-format on */

enum {
    PXF_WARP_BITS = 14,   /* of the weights of a linear warp of bytes */
    PXF_PATCH_WIDTH = 64, /* at most */
    PXF_WARP_SLACK = 16   /* bytes after a tap that a warp may read */
};

/*
 * A rectangle of a warp whose taps are all in memory. Positions are 32.32 fixed point from
 * `pixels`, and their whole part is the first tap; every tap is within 2^31 bytes of `pixels`.
 */
typedef struct pxf_patch {
    const uint8_t *pixels;
    int32_t row_stride, lanes;
    int64_t origin[2], across[2], down[2];
    int32_t width, height;
    int32_t ahead;           /* bytes from a tap to its like in the next patch, to prefetch */
    pxf_dtype dtype, result; /* each u8 or f32; a float never gives a byte */
} pxf_patch;

typedef struct pxf_warp_slots {
    void (*patch[PXF_FILTER_CUBIC + 1])(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch);
} pxf_warp_slots;

PXF_INLINE int pxf_warp_taps(pxf_filter filter)
{
    return filter == PXF_FILTER_CUBIC ? 4 : filter == PXF_FILTER_LINEAR ? 2 : 1;
}

#endif
