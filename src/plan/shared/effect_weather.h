/* The arithmetic of weather and dirt, against the lane vocabulary included before this. */
#ifndef PXF_PLAN_SHARED_EFFECT_WEATHER_H
#define PXF_PLAN_SHARED_EFFECT_WEATHER_H

#include "plan/shared/effect_pixels.h"

/*
 * A smooth random field, from about -1 to 1. Each wave is bent by the one before, which hides that
 * they are straight. It costs a tenth of what noise on a lattice does in hashes.
 */
PXF_INLINE lane pxf_sum_waves(const float *wave, int count, lane x, float y)
{
    lane sum = lane_splat(0);
    lane last = lane_splat(0);
    float weight = 0.375F;
    PXF_UNROLL for (int i = 0; i < count; i++)
    {
        lane turns = lane_affine(x, wave[0], fmaf(y, wave[1], wave[2]));
        last = lane_quick_sin_turns(i ? lane_fma(last, lane_splat(0.125F), turns) : turns);
        sum = lane_fma(last, lane_splat(weight), sum);
        weight *= 0.75F;
        wave += PXF_WAVE_NUMBERS;
    }
    return sum;
}

PXF_INLINE void pxf_add_fog(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    float depth = fmaf((float)row.y, e->a[PXF_FOG_SLOPE], e->a[PXF_FOG_TOP]);
    lane waves = pxf_sum_waves(e->list, PXF_WAVES, spot->x, (float)row.y);
    lane thickness = lane_max(lane_affine(waves, e->a[PXF_FOG_PATCHES], 1), lane_splat(0));
    pxf_tint(e, row, spot, 1.0F - lane_quick_exp2(thickness * depth));
}

/* The offset from a speck's centre, in radii. It lies a radius or more inside its cell. */
PXF_INLINE lane pxf_from_speck(lane in_cell, float room, lane_int word)
{
    return lane_fma(in_cell, lane_splat(room),
                    lane_affine(pxf_one_and_fraction(word), 2 - room, room - 3));
}

/* A dome over the speck of the cell at (u, v). No speck leaves its cell, so one hash is enough. */
PXF_INLINE lane pxf_speck(const pxf_effect *e, uint32_t layer, lane u, lane v)
{
    lane column = lane_floor(u);
    lane_int i = int_from_lane(column);
    v = v + pxf_one_and_fraction(i * i * 0x9E3779B9U); /* so that the cells form no rows */
    lane line = lane_floor(v);
    lane_int word =
        pxf_scramble(i * 0x9E3779B9U + int_from_lane(line) * 0x85EBCA6BU + e->key.words[0],
                     int_splat(e->key.words[1] + layer));
    lane across = pxf_from_speck(u - column, e->a[PXF_SPECKS_ROOM + PXF_X], word << 12);
    lane along = pxf_from_speck(v - line, e->a[PXF_SPECKS_ROOM + PXF_Y], word << 22);
    lane height = lane_affine(pxf_random_fraction(word), -e->a[PXF_SPECKS_RARITY], 1);
    return lane_saturate(lane_fma(-across, across, lane_fma(-along, along, height)));
}

/* Three layers, each `finer` than the last and `fainter`, and pushed aside by `bend` cells. */
PXF_INLINE lane pxf_sum_specks(const pxf_effect *e, lane x, float y, const lane bend[2],
                               float finer, float fainter)
{
    const float *m = e->a + PXF_SPECKS_MATRIX;
    lane u = lane_affine(x, m[0], y * m[1]);
    lane v = lane_affine(x, m[2], y * m[3]);
    if (bend) {
        u = u + bend[PXF_X];
        v = v + bend[PXF_Y];
    }
    lane sum = pxf_speck(e, 2, u * (finer * finer), v * (finer * finer));
    sum = lane_fma(sum, lane_splat(fainter), pxf_speck(e, 1, u * finer, v * finer));
    return lane_fma(sum, lane_splat(fainter), pxf_speck(e, 0, u, v));
}

PXF_INLINE void pxf_add_specks(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    lane cover = lane_saturate(pxf_sum_specks(e, spot->x, (float)row.y, 0, 1.5F, 0.75F));
    pxf_tint(e, row, spot, cover * e->a[PXF_SPECKS_OPACITY]);
}

/* Specks with ragged outlines, which run together and are thick from just inside their edges. */
PXF_INLINE void pxf_add_spatter(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    const int half = PXF_WAVES / 2;
    float y = (float)row.y;
    lane first = pxf_sum_waves(e->list, half, spot->x, y);
    lane second = pxf_sum_waves(&e->list[PXF_WAVES / 2 * PXF_WAVE_NUMBERS], half, spot->x, y);
    lane bend[2] = {first * 0.0625F, second * 0.0625F};
    lane depth = pxf_sum_specks(e, spot->x, y, bend, 2.5F, 0.875F);
    lane clear = 1.0F - lane_saturate(depth * lane_affine(first * second, 2, 2));
    pxf_tint(e, row, spot, lane_fma(-clear, clear, lane_splat(1)) * e->a[PXF_SPECKS_OPACITY]);
}

/* The lightness that a pixel needs if it is to count as sky: infinite unless it has a sky's blue.
 */
PXF_INLINE lane pxf_sky_lightness(const pxf_effect *e, const lane v[3], lane chroma, lane reach)
{
    bool blue_first = e->a[PXF_COVER_BLUE_FIRST] != 0;
    lane red = blue_first ? v[2] : v[0];
    lane blue = blue_first ? v[0] : v[2];
    lane hue_margin = lane_min(lane_fma(chroma, lane_splat(0.916F), red - v[1]),
                               lane_fma(chroma, lane_splat(-0.22F), v[1] - red));
    lane margin = lane_min(lane_min(hue_margin, blue - v[1]),
                           lane_fma(reach, lane_splat(-2 * 0.196F), chroma));
    return lane_select(lane_at_least(margin, lane_splat(0)), lane_splat(e->a[PXF_COVER_SKY]),
                       lane_from_bits(int_splat(0x7F800000U)));
}

/* A new lightness in HSL. The distance from grey goes with `reach`, that from black or white. */
PXF_INLINE void pxf_cover_with_snow(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    const float *a = e->a;
    float white = a[PXF_COVER_WHITE];
    lane *v = spot->v;
    lane high = row.lanes == 1 ? v[0] : lane_max(lane_max(v[0], v[1]), v[2]);
    lane low = row.lanes == 1 ? v[0] : lane_min(lane_min(v[0], v[1]), v[2]);
    lane old = (high + low) * 0.5F;
    lane reach = lane_min(old, white - old);
    lane lift = lane_affine(old, -a[PXF_COVER_LIFT_FALL], 1 + a[PXF_COVER_LIFT]);
    lane light = old * lane_max(lift, lane_splat(1));
    lane gain = lane_select(lane_greater(light, lane_splat(a[PXF_COVER_THRESHOLD])), lane_splat(1),
                            lane_splat(a[PXF_COVER_GAIN]));
    if (row.lanes > 1)
        gain = lane_select(lane_at_least(light, pxf_sky_lightness(e, v, high - low, reach)),
                           lane_splat(1), gain);
    light = lane_min(light * gain, lane_splat(white));
    lane spread = lane_quick_div(lane_min(light, white - light), reach);
    lane_mask changes = lane_greater(lane_min(reach, light - old), lane_splat(1e-30F));
    PXF_FOR_LANES (c, row)
        v[c] = lane_select(changes, lane_fma(v[c] - old, spread, light), v[c]);
}

#endif
