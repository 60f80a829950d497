/* The arithmetic of weather and dirt, against the lane vocabulary included before this. */
#ifndef PXF_PLAN_SHARED_EFFECT_WEATHER_H
#define PXF_PLAN_SHARED_EFFECT_WEATHER_H

#include "plan/shared/effect_pixels.h"

/*
 * A smooth random field, from about -1 to 1, for far less than the hashes of noise on a lattice.
 * The short half of the waves is bent by the long half, which hides that they are straight.
 */
PXF_INLINE lane pxf_sum_waves(const float *wave, int count, bool quick, lane x, float y)
{
    float turn = quick ? PXF_SINE_TURN : 1;
    lane sines[PXF_WAVES];
    lane sum = lane_splat(0);
    float weight = 0.375F;
    PXF_UNROLL for (int i = 0; i < count; i++)
    {
        lane angle = lane_affine(x, wave[0] * turn, fmaf(y, wave[1], wave[2]) * turn);
        if (i >= count / 2)
            angle = lane_fma(sines[i - count / 2], lane_splat(turn / 4), angle);
        sines[i] = lane_sine(angle, quick);
        sum = lane_fma(sines[i], lane_splat(weight), sum);
        weight *= 0.75F;
        wave += PXF_WAVE_NUMBERS;
    }
    return sum;
}

PXF_INLINE void pxf_add_fog(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    float depth = fmaf((float)row.y, e->a[PXF_FOG_SLOPE], e->a[PXF_FOG_TOP]);
    lane waves = pxf_sum_waves(e->list, PXF_WAVES, true, spot->x, (float)row.y);
    lane thickness = lane_max(lane_affine(waves, e->a[PXF_FOG_PATCHES], 1), lane_splat(0));
    pxf_tint(e, row, spot, 1.0F - lane_quick_exp2(thickness * depth));
}

/*
 * A word that names the cell about the nearest whole number, and the way from there to `position`.
 */
PXF_INLINE lane_int pxf_find_cell(lane position, lane *from_middle)
{
    *from_middle = position - lane_round(position);
    return int_from_bits(position + PXF_WHOLE_SHIFT);
}

/* In the largest speck's radii, from the centre of one that lies anywhere within its cell. */
PXF_INLINE lane pxf_from_speck(lane from_middle, float room, lane radius, lane_int word)
{
    lane place = lane_from_bits((word & 0x7FFFFFU) | 0x40000000U) - 3.0F;
    return lane_fma(place, radius - room, from_middle * (2 * room));
}

/* A dome over the speck of the cell at (u, v). No speck leaves its cell, so one hash is enough. */
PXF_INLINE lane pxf_speck(const pxf_effect *e, uint32_t layer, lane u, lane v)
{
    lane_int column = pxf_find_cell(u, &u);
    column = column * (column * 0x9E3779B9U + e->key.words[0]);
    lane_int line = pxf_find_cell(v + pxf_one_and_fraction(column), &v); /* so cells form no rows */
    lane_int word =
        pxf_finish_scramble(line * 0x85EBCA6BU + column, int_splat(e->key.words[1] + layer));
    lane radius =
        lane_saturate(lane_affine(pxf_random_fraction(word), -e->a[PXF_SPECKS_RARITY], 1));
    lane across = pxf_from_speck(u, e->a[PXF_SPECKS_ROOM + PXF_X], radius, word);
    lane along = pxf_from_speck(v, e->a[PXF_SPECKS_ROOM + PXF_Y], radius, word << 12);
    return lane_saturate(lane_fma(-across, across, lane_fma(-along, along, radius * radius)));
}

PXF_INLINE lane pxf_in_cells(const pxf_effect *e, int axis, lane x, float y)
{
    const float *row = axis == PXF_X ? e->a + PXF_SPECKS_MATRIX : e->a + PXF_SPECKS_MATRIX + 2;
    return lane_affine(x, row[0], y * row[1]);
}

PXF_INLINE void pxf_add_specks(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    lane cover = pxf_speck(e, 0, pxf_in_cells(e, PXF_X, spot->x, (float)row.y),
                           pxf_in_cells(e, PXF_Y, spot->x, (float)row.y));
    pxf_tint(e, row, spot, cover * e->a[PXF_SPECKS_OPACITY]);
}

/* Three layers of specks, each finer and fainter than the last. */
PXF_INLINE lane pxf_sum_drops(const pxf_effect *e, lane u, lane v)
{
    const float finer = 2.5F;
    const float fainter = 0.875F;
    lane sum = pxf_speck(e, 2, u * (finer * finer), v * (finer * finer));
    sum = lane_fma(sum, lane_splat(fainter), pxf_speck(e, 1, u * finer, v * finer));
    return lane_fma(sum, lane_splat(fainter), pxf_speck(e, 0, u, v));
}

/* Specks with ragged outlines, which run together and are thick from just inside their edges. */
PXF_INLINE void pxf_add_spatter(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    const int half = PXF_WAVES / 2;
    float y = (float)row.y;
    /* A drop's steep edge would show a quick sine's error. */
    lane first = pxf_sum_waves(e->list, half, false, spot->x, y);
    lane second =
        pxf_sum_waves(&e->list[PXF_WAVES / 2 * PXF_WAVE_NUMBERS], half, false, spot->x, y);
    lane depth = pxf_sum_drops(e, pxf_in_cells(e, PXF_X, spot->x, y) + first * 0.0625F,
                               pxf_in_cells(e, PXF_Y, spot->x, y) + second * 0.0625F);
    lane clear = 1.0F - lane_saturate(depth * lane_affine(first * second, 2, 2));
    pxf_tint(e, row, spot, lane_fma(-clear, clear, lane_splat(1)) * e->a[PXF_SPECKS_OPACITY]);
}

/* Not negative for the hues and saturations of a sky. There, green lies between red and blue. */
PXF_INLINE lane pxf_sky_margin(const pxf_effect *e, const lane v[3], lane reach)
{
    lane chroma = (v[2] - v[0]) * e->a[PXF_COVER_BLUE_SIGN];
    lane usual_green = lane_fma(chroma, lane_splat(0.068F), (v[0] + v[2]) * 0.5F);
    return lane_min(lane_fma(chroma, lane_splat(0.348F), -lane_abs(v[1] - usual_green)),
                    lane_fma(reach, lane_splat(-2 * 0.196F), chroma));
}

/* A new lightness in HSL. The distance from grey goes with `reach`, that from black or white. */
PXF_INLINE void pxf_cover_with_snow(const pxf_effect *e, pxf_spot_row row, pxf_spot *spot)
{
    const float *a = e->a;
    float white = a[PXF_COVER_WHITE];
    lane *v = spot->v;
    lane old = v[0];
    if (row.lanes > 1)
        old = (lane_max(lane_max(v[0], v[1]), v[2]) + lane_min(lane_min(v[0], v[1]), v[2])) * 0.5F;
    lane reach = lane_min(old, white - old);
    lane shadow = lane_saturate(lane_affine(old, -a[PXF_COVER_SHADOW_FALL], 1));
    lane light = lane_fma(old * a[PXF_COVER_LIFT], shadow, old);
    lane spared = light - a[PXF_COVER_THRESHOLD];
    if (row.lanes > 1)
        spared = lane_max(spared, lane_min(pxf_sky_margin(e, v, reach), light - a[PXF_COVER_SKY]));
    light = lane_select(lane_greater(spared, lane_splat(0)), light, light * a[PXF_COVER_GAIN]);
    light = lane_max(lane_min(light, lane_splat(white)), old);
    lane spread =
        lane_quick_div(lane_min(light, white - light) - reach, lane_abs(reach) + 1e-30F) + 1.0F;
    lane offset = lane_fma(-old, spread, light);
    PXF_FOR_LANES (c, row)
        v[c] = lane_fma(v[c], spread, offset);
}

#endif
