/* The arithmetic of effects, against the lane vocabulary included before it. */
#ifndef PXF_PLAN_SHARED_EFFECT_MATH_H
#define PXF_PLAN_SHARED_EFFECT_MATH_H

#include "plan/shared/effect_shapes.h"
#include "plan/shared/effect_weather.h"

PXF_INLINE void pxf_change_spot(int kind, const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    if (kind == PXF_EFFECT_GAUSSIAN || kind == PXF_EFFECT_SIGNAL_GAUSSIAN)
        pxf_add_gaussian(e, row, spot, kind == PXF_EFFECT_SIGNAL_GAUSSIAN);
    else if (kind == PXF_EFFECT_POISSON)
        pxf_count_photons(e, row, spot);
    else if (kind == PXF_EFFECT_SALT_AND_PEPPER)
        pxf_salt_and_pepper(e, row, spot);
    else if (kind == PXF_EFFECT_GRID)
        pxf_fill_grid(e, row, spot);
    else if (kind == PXF_EFFECT_VIGNETTE || kind == PXF_EFFECT_RADIAL_BLEND)
        pxf_fade_outwards(e, row, spot, kind == PXF_EFFECT_RADIAL_BLEND);
    else if (kind == PXF_EFFECT_SPECKS)
        pxf_add_specks(e, row, spot);
    else if (kind == PXF_EFFECT_FOG)
        pxf_add_fog(e, row, spot);
    else if (kind == PXF_EFFECT_SPATTER)
        pxf_add_spatter(e, row, spot);
    else
        pxf_cover_with_snow(e, row, spot);
}

PXF_INLINE void pxf_apply_effect(int kind, const pxf_effect *e, pxf_spot_row row, pxf_spot *spots,
                                 int count)
{
    if (kind == PXF_EFFECT_BOXES || kind == PXF_EFFECT_NOISY_BOXES) {
        pxf_fill_boxes(e, row, spots, count, kind == PXF_EFFECT_NOISY_BOXES);
        return;
    }
    PXF_UNROLL for (int k = 0; k < count; k++) pxf_change_spot(kind, e, row, &spots[k]);
}

#endif
