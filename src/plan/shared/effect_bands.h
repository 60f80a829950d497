/* Which boxes a row may meet. Rows fall into bands, which repeat down a tall image. In an effect's
 * list, the boxes are followed by a set of bits for each group of them and each band. */
#ifndef PXF_PLAN_SHARED_EFFECT_BANDS_H
#define PXF_PLAN_SHARED_EFFECT_BANDS_H

#include "plan/shared/dialect.h"

enum {
    PXF_BOX_BANDS = 32,
    PXF_BOX_BAND_ROWS = 32,
    PXF_BOX_GROUP = 24, /* the bits that a float holds as a whole number */
    PXF_FEW_BOXES = 2   /* so many have no sets */
};

PXF_INLINE int32_t pxf_band_set(int32_t box, int32_t y)
{
    return box / PXF_BOX_GROUP * PXF_BOX_BANDS +
           (int32_t)((uint32_t)y / PXF_BOX_BAND_ROWS % PXF_BOX_BANDS);
}

PXF_INLINE int32_t pxf_band_sets(int32_t boxes)
{
    return boxes > PXF_FEW_BOXES ? pxf_ceil_div(boxes, PXF_BOX_GROUP) * PXF_BOX_BANDS : 0;
}

#endif
