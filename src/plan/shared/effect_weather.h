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
        sines[i] = quick ? lane_sine(angle) : lane_sin_turns(angle);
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
    /* A drop's steep edge would show a quick sine's error. */
    lane first = pxf_sum_waves(e->list, half, false, spot->x, y);
    lane second =
        pxf_sum_waves(&e->list[PXF_WAVES / 2 * PXF_WAVE_NUMBERS], half, false, spot->x, y);
    lane bend[2] = {first * 0.0625F, second * 0.0625F};
    lane depth = pxf_sum_specks(e, spot->x, y, bend, 2.5F, 0.875F);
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
