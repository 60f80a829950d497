/* The slots of a JPEG round trip. Include a lanewise.h first. */
#ifndef PXF_CPU_LANEWISE_JPEG_H
#define PXF_CPU_LANEWISE_JPEG_H

#include "plan/shared/jpeg.h"

enum {
    STEP = 8 * VEC_FLOATS
};

static void split(const pxf_jpeg_split *rows, size_t count)
{
    for (size_t x = 0; x < count; x += STEP) {
        ints sums[2][4] = {0};
        for (int y = 0; y < 2; y++) {
            ints rgb[3][2];
            ints luma[2];
            FOR_UNROLLED (int c = 0; c < 3; c++)
                load_groups(rgb[c], rows->rgb[y][c] + x, 2);
            pxf_jpeg_split_colors(rgb, luma, sums);
            store_groups(rows->luma[y] + x, luma, 2);
        }
        FOR_UNROLLED (int c = 0; c < 2; c++)
            store_lane(rows->chroma[c] + x / 2, ints_as_bits(pxf_jpeg_chroma_word(sums[c])));
    }
}

/* Each lane takes a block, so nothing is transposed. */
static void round_trip(uint8_t *samples, size_t stride, const pxf_jpeg_step *steps, size_t count)
{
    for (uint8_t *first = samples; first < samples + count; first += STEP) {
        ints block[8][8];
        ints words[2];
        for (int y = 0; y < 8; y++) {
            load_groups(words, first + y * stride, 2);
            pxf_jpeg_row_in(words, block[y]);
        }
        for (int x = 0; x < 8; x++)
            pxf_jpeg_column(block, x, steps);
        for (int y = 0; y < 8; y++) {
            pxf_jpeg_row_out(block[y], words);
            store_groups(first + y * stride, words, 2);
        }
    }
}

/* Of the run whose own four samples start at `at`. */
PXF_INLINE void enlarge_chroma(const pxf_jpeg_join *row, int c, size_t at, ints enlarged[8])
{
    const uint8_t *own = row->chroma[0][c] + at;
    const uint8_t *next = row->chroma[1][c] + at;
    ints words[2][2] = {{load_ints(own - 1), load_ints(own + 1) >> 16},
                        {load_ints(next - 1), load_ints(next + 1) >> 16}};
    ints down[6];
    FOR_UNROLLED (int k = 0; k < 6; k++)
        down[k] = pxf_jpeg_chroma_down(pxf_byte_in(words[0], k), pxf_byte_in(words[1], k));
    FOR_UNROLLED (int x = 0; x < 8; x++) {
        ints beside = row->repeats ? down[x / 2 + 1] : down[x / 2 + x % 2 * 2];
        enlarged[x] = pxf_jpeg_chroma_across(down[x / 2 + 1], beside, x);
    }
}

PXF_INLINE void join_step(const pxf_jpeg_join *row, size_t x)
{
    ints luma[2];
    ints chroma[2][8];
    ints words[3][2] = {0};
    load_groups(luma, row->luma + x, 2);
    for (int c = 0; c < 2; c++)
        enlarge_chroma(row, c, x / 2, chroma[c]);
    FOR_UNROLLED (int k = 0; k < 8; k++) {
        ints rgb[3];
        pxf_jpeg_join_colors(pxf_byte_in(luma, k), chroma[0][k], chroma[1][k], rgb);
        FOR_UNROLLED (int c = 0; c < 3; c++)
            words[c][k / 4] |= ints_shl(ints_clamp_to_byte(rgb[c]), k % 4 * 8);
    }
    FOR_UNROLLED (int c = 0; c < 3; c++)
        store_groups(row->rgb[c] + x, words[c], 2);
}

static void join(const pxf_jpeg_join *row, size_t count)
{
    for (size_t x = 0; x < count; x += STEP)
        join_step(row, x);
}

static const pxf_jpeg_slots jpeg_slots = {split, round_trip, join};

#endif
