/* Demosaicing with vectors. */
#include "cpu/vector/vocabulary.h"

#include "plan/shared/demosaic.h"

/* Of 2 or 4 samples in words, half to even. */
PXF_INLINE vec mean_of(vec sum, int bits)
{
    vec odd = v_and(v_shr_u16(sum, bits), v_splat16(1));
    return v_shr_u16(v_add16(v_add16(sum, v_splat16(bits - 1)), odd), bits);
}

/* As pxf_demosaic_pixel, from three samples of the row and the sums of those above and below. */
PXF_INLINE void pixel_in_words(bool is_green, const vec *row, const vec *down, vec colors[3])
{
    vec across = v_add16(row[0], row[2]);
    colors[0] = is_green ? mean_of(across, 1) : row[1];
    colors[1] = is_green ? row[1] : mean_of(v_add16(across, down[1]), 2);
    colors[2] = is_green ? mean_of(down[1], 1) : mean_of(v_add16(down[0], down[2]), 2);
}

/* A word for each pair of pixels: the sample before it, its two, and the one after it. */
PXF_INLINE void load_around_pairs(vec samples[4], const uint8_t *from)
{
    foreach(k, 4) samples[k] =
        k % 2 ? v_shr_u16(v_load(from + k - 1), 8) : v_and(v_load(from + k), v_splat16(UINT8_MAX));
}

PXF_INLINE void step_of_bytes(vec colors[3], const pxf_mosaic *mosaic, size_t at, bool starts_green)
{
    vec rows[3][4];
    vec pair[2][3];
    foreach(j, 3) load_around_pairs(rows[j], mosaic->rows[j] + at);
    foreach(k, 4) rows[0][k] = v_add16(rows[0][k], rows[2][k]);
    foreach(k, 2) pixel_in_words(starts_green != k, rows[1] + k, rows[0] + k, pair[k]);
    foreach(c, 3) colors[c] = v_or(pair[0][c], v_shl16(pair[1][c], 8));
}

PXF_INLINE void step_of_floats(vec colors[3], const pxf_mosaic *mosaic, size_t at,
                               bool starts_green)
{
    lane rows[3][3];
    lane pair[2][3];
    lane_mask odd = lane_greater(lane_of_i32(v_and(v_indices(), v_splat32(1))), lane_splat(0));
    foreach(k, 9) rows[k / 3][k % 3] = lane_of_bits(v_load(mosaic->rows[k / 3] + at + k % 3 * 4));
    foreach(k, 2) pxf_demosaic_pixel(starts_green != k, rows[0], rows[1], rows[2], pair[k]);
    foreach(c, 3) colors[c] = v_bits(lane_select(odd, pair[1][c], pair[0][c]));
}

PXF_INLINE void demosaic(int size, uint8_t *out, pxf_mosaic mosaic, size_t count)
{
    pxf_bayer_row row = pxf_bayer_row_at(mosaic.pattern, mosaic.x, mosaic.y);
    for (size_t at = 0; at < count * size; at += VEC_BYTES) {
        vec colors[3];
        if (size == 4)
            step_of_floats(colors, &mosaic, at, row.starts_green);
        else if (row.starts_green)
            step_of_bytes(colors, &mosaic, at, true);
        else
            step_of_bytes(colors, &mosaic, at, false);
        vec rgb[3] = {row.is_blue ? colors[2] : colors[0], colors[1],
                      row.is_blue ? colors[0] : colors[2]};
        v_store_pixels(out + 3 * at, rgb, 3, size);
    }
}

static void demosaic_bytes(uint8_t *out, const pxf_mosaic *mosaic, size_t count)
{
    demosaic(1, out, *mosaic, count);
}

static void demosaic_floats(uint8_t *out, const pxf_mosaic *mosaic, size_t count)
{
    demosaic(4, out, *mosaic, count);
}

void FILL_SLOTS(demosaic)(pxf_slots *slots)
{
    slots->demosaic = (pxf_demosaic_slots){demosaic_bytes, demosaic_floats};
}
