/* Baseline JPEG without its entropy coding, in the integers that libjpeg uses, so that every byte
 * is that of a real round trip. Include a vocabulary with `ints` first. Samples travel four to a
 * word, the first lowest, and a lane takes a run of eight pixels or a whole block. */
#ifndef PXF_PLAN_SHARED_JPEG_H
#define PXF_PLAN_SHARED_JPEG_H

#include "plan/shared/forms.h"

/* The step's variant. Its one number is the quality. */
enum {
    PXF_JPEG_REPEATS_CHROMA = 1,
    PXF_JPEG_BLUE_FIRST = 2
};

/* A coefficient times `inverse` is rounded, and multiplied by `size`. */
typedef struct pxf_jpeg_step {
    float inverse;
    int32_t size;
} pxf_jpeg_step;

/* Entries 0 to 63 are for luma, row by row, and the rest for chroma: T.81's tables K.1 and K.2. */
PXF_INLINE pxf_jpeg_step pxf_jpeg_step_at(int32_t quality, int32_t index)
{
    /* clang-format off */
    static const uint8_t tables[128] = {
        16, 11, 10, 16,  24,  40,  51,  61,    12, 12, 14, 19,  26,  58,  60,  55,
        14, 13, 16, 24,  40,  57,  69,  56,    14, 17, 22, 29,  51,  87,  80,  62,
        18, 22, 37, 56,  68, 109, 103,  77,    24, 35, 55, 64,  81, 104, 113,  92,
        49, 64, 78, 87, 103, 121, 120, 101,    72, 92, 95, 98, 112, 100, 103,  99,

        17, 18, 24, 47,  99,  99,  99,  99,    18, 21, 26, 66,  99,  99,  99,  99,
        24, 26, 56, 99,  99,  99,  99,  99,    47, 66, 99, 99,  99,  99,  99,  99,
        99, 99, 99, 99,  99,  99,  99,  99,    99, 99, 99, 99,  99,  99,  99,  99,
        99, 99, 99, 99,  99,  99,  99,  99,    99, 99, 99, 99,  99,  99,  99,  99};
    /* clang-format on */
    int32_t percent = quality < 50 ? 5000 / quality : 200 - 2 * quality;
    int32_t size = pxf_clamp((tables[index] * percent + 50) / 100, 1, 255);
    /* Coefficients come 8 times too large. The excess takes halves, and no others, away from 0. */
    pxf_jpeg_step step = {(0.125F + 0x1p-21F) / (float)size, size};
    return step;
}

/* libjpeg interpolates chroma only where it has three columns of it. */
PXF_INLINE bool pxf_jpeg_repeats_chroma(int variant, int32_t width)
{
    return variant & PXF_JPEG_REPEATS_CHROMA || width <= 4;
}

/* A coordinate in the pair of pixels that is next nearest, or else in the pixel's own. */
PXF_INLINE int32_t pxf_jpeg_next_nearest(int32_t coordinate, int32_t size)
{
    return pxf_clamp(coordinate + (coordinate & 1 ? 1 : -1), 0, size - 1);
}

/* The whole blocks of chroma that some pixels depend on, from reach[0] up to reach[1] in pixels. */
PXF_INLINE void pxf_jpeg_reach(int32_t begin, int32_t end, int32_t size, int32_t reach[2])
{
    reach[0] = pxf_max(begin - 1, 0) & ~15;
    reach[1] = (pxf_min(end + 1, size) + 15) & ~15;
}

PXF_INLINE ints pxf_byte_in(const ints *words, int index)
{
    return words[index / 4] >> index % 4 * 8 & 255;
}

PXF_INLINE ints pxf_word_of_bytes(const ints *v)
{
    return v[0] | v[1] << 8 | v[2] << 16 | ints_shl(v[3], 24);
}

/* The transform's factors are sqrt(2) cos(k pi / 16) in 13 bits, as libjpeg's roundings leave them.
 * The matrices of its even and its odd part are symmetric, so each serves both directions. */
PXF_INLINE void pxf_dct_parts(ints even[4], ints odd[4], int32_t half)
{
    ints e[4] = {even[0] * 8192 + half, even[1], even[2] * 8192, even[3]};
    ints o[4] = {odd[0], odd[1], odd[2], odd[3]};
    even[0] = e[0] + e[2];
    even[2] = e[0] - e[2];
    even[1] = e[1] * 10703 + e[3] * 4433;
    even[3] = e[1] * 4433 - e[3] * 10704;
    odd[0] = o[0] * 11363 + o[1] * 9633 + o[2] * 6437 + o[3] * 2260;
    odd[1] = o[0] * 9633 - o[1] * 2259 - o[2] * 11362 - o[3] * 6436;
    odd[2] = o[0] * 6437 - o[1] * 11362 + o[2] * 2261 + o[3] * 9633;
    odd[3] = o[0] * 2260 - o[1] * 6436 + o[2] * 9633 - o[3] * 11363;
}

/* Of eight values, in place. Each result is rounded to lose `bits`. */
PXF_INLINE void pxf_dct(ints v[8], int bits)
{
    int32_t half = 1 << (bits - 1);
    ints sums[4] = {v[0] + v[7], v[1] + v[6], v[2] + v[5], v[3] + v[4]};
    ints even[4] = {sums[0] + sums[3], sums[0] - sums[3], sums[1] + sums[2], sums[1] - sums[2]};
    ints odd[4] = {v[0] - v[7], v[1] - v[6], v[2] - v[5], v[3] - v[4]};
    pxf_dct_parts(even, odd, half);
    FOR_UNROLLED (int k = 0; k < 4; k++) {
        v[2 * k] = (k % 2 ? even[k] + half : even[k]) >> bits;
        v[2 * k + 1] = (odd[k] + half) >> bits;
    }
}

/* Likewise, and `offset` is added to each. */
PXF_INLINE void pxf_inverse_dct(ints v[8], int bits, int32_t offset)
{
    ints even[4] = {v[0], v[2], v[4], v[6]};
    ints odd[4] = {v[1], v[3], v[5], v[7]};
    pxf_dct_parts(even, odd, (2 * offset + 1) << (bits - 1));
    ints sums[4] = {even[0] + even[1], even[2] + even[3], even[2] - even[3], even[0] - even[1]};
    FOR_UNROLLED (int k = 0; k < 4; k++) {
        v[k] = (sums[k] + odd[k]) >> bits;
        v[7 - k] = (sums[k] - odd[k]) >> bits;
    }
}

/* A block's round trip: each of its rows, then each column, then each row again. */

PXF_INLINE void pxf_jpeg_row_in(const ints words[2], ints row[8])
{
    FOR_UNROLLED (int x = 0; x < 8; x++)
        row[x] = pxf_byte_in(words, x);
    pxf_dct(row, 11);
    row[0] -= 8 * 128 * 4; /* as if each sample were less 128 */
}

PXF_INLINE void pxf_jpeg_column(ints block[8][8], int x, const pxf_jpeg_step steps[64])
{
    ints v[8];
    FOR_UNROLLED (int y = 0; y < 8; y++)
        v[y] = block[y][x];
    pxf_dct(v, 15);
    FOR_UNROLLED (int y = 0; y < 8; y++) {
        pxf_jpeg_step step = steps[8 * y + x];
        v[y] = ints_nearest(lane_mul(ints_to_lane(v[y]), lane_splat(step.inverse))) * step.size;
    }
    pxf_inverse_dct(v, 11, 0);
    FOR_UNROLLED (int y = 0; y < 8; y++)
        block[y][x] = v[y];
}

PXF_INLINE void pxf_jpeg_row_out(ints row[8], ints words[2])
{
    pxf_inverse_dct(row, 18, 128);
    FOR_UNROLLED (int x = 0; x < 8; x++)
        row[x] = ints_clamp_to_byte(row[x]);
    words[0] = pxf_word_of_bytes(row);
    words[1] = pxf_word_of_bytes(row + 4);
}

/* A run's R, G and B to its luma. Cb and Cr are added to the sums for its pairs of pixels. */
PXF_INLINE void pxf_jpeg_split_colors(ints rgb[3][2], ints luma[2], ints sums[2][4])
{
    enum {
        MIDDLE = (128 << 16) + 32767
    };
    ints y[8];
    FOR_UNROLLED (int k = 0; k < 8; k++) {
        /* Each row of the matrix adds up to 1 or 0, which saves its product with green. */
        ints green = pxf_byte_in(rgb[1], k);
        ints red = pxf_byte_in(rgb[0], k) - green;
        ints blue = pxf_byte_in(rgb[2], k) - green;
        y[k] = green + ((red * 19595 + blue * 7471 + 32768) >> 16);
        sums[0][k / 2] += (blue * 32768 - red * 11059 + MIDDLE) >> 16;
        sums[1][k / 2] += (red * 32768 - blue * 5329 + MIDDLE) >> 16;
    }
    luma[0] = pxf_word_of_bytes(y);
    luma[1] = pxf_word_of_bytes(y + 4);
}

/* The means of two rows' pairs. Halves go down and up by turns. */
PXF_INLINE ints pxf_jpeg_chroma_word(const ints sums[4])
{
    ints means[4] = {(sums[0] + 1) >> 2, (sums[1] + 2) >> 2, (sums[2] + 1) >> 2,
                     (sums[3] + 2) >> 2};
    return pxf_word_of_bytes(means);
}

/* 3/4 of a pixel's own chroma and 1/4 of the next nearest, down and then across. Less 128. */
PXF_INLINE ints pxf_jpeg_chroma_down(ints own, ints next)
{
    return own * 3 + next;
}

PXF_INLINE ints pxf_jpeg_chroma_across(ints own, ints next, int32_t x)
{
    return (own * 3 + next + (8 - (x & 1) - 16 * 128)) >> 4;
}

/* Not yet clamped. */
PXF_INLINE void pxf_jpeg_join_colors(ints y, ints cb, ints cr, ints rgb[3])
{
    rgb[0] = y + ((cr * 91881 + 32768) >> 16);
    rgb[1] = y + ((32768 - cb * 22554 - cr * 46802) >> 16);
    rgb[2] = y + ((cb * 116130 + 32768) >> 16);
}

#endif
