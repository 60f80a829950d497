/*
 * A JPEG round trip. The blocks that a tile depends on go to planes of bytes in shared memory,
 * where a thread takes each one through the transform and back, all in registers.
 */
#include "gpu/kernels/input.cuh"
#include "gpu/kernels/result.cuh"
#include "plan/shared/ints_scalar.h"

#include "plan/shared/jpeg.h"

constexpr int WARPS = PXF_JPEG_WARPS;
constexpr int THREADS = WARPS * WARP;
constexpr int RUN = PXF_JPEG_RUN;
constexpr int PITCH = PXF_JPEG_PITCH;
constexpr int COLORS = STEP_LANES < 3 ? 1 : 3;
constexpr int RED = FORM.variant & PXF_JPEG_BLUE_FIRST ? 2 : 0;

/* A row of chroma has Cb in its first half, and Cr in its second. */
struct planes {
    span columns, rows; /* in pixels */
    uint8_t *luma, *chroma;
    pxf_jpeg_step *steps;
};

PXF_INLINE span blocks_under(span pixels)
{
    return {pixels.begin & ~7, pxf_round_up(pixels.end, 8)};
}

PXF_INLINE span reach_of(span pixels, int size)
{
    int32_t reach[2];
    pxf_jpeg_reach(pixels.begin, pixels.end, size, reach);
    return COLORS == 1 ? blocks_under(pixels) : span{reach[0], reach[1]};
}

PXF_INLINE planes place_planes(const job &j, const result_tile &r)
{
    planes p = {reach_of(r.columns, j.geometry.made[PXF_X]),
                reach_of(r.rows, j.geometry.made[PXF_Y])};
    p.steps = (pxf_jpeg_step *)row_buffer_at<RUN * WARP>(WARPS).memory;
    p.luma = (uint8_t *)p.steps + PXF_JPEG_STEP_BYTES;
    p.chroma = p.luma + length_of(p.rows) * PITCH;
    return p;
}

PXF_INLINE void read_by_pixel(const job &j, int x, int y, ints words[3][2])
{
    uint64_t runs[COLORS] = {};
    FOR_ROLLED (int k = 7; k >= 0; k--) {
        pixel v = input_anywhere(j, x + k, y);
        FOR_UNROLLED (int c = 0; c < COLORS; c++)
            runs[c] = runs[c] << 8 | pxf_encode(PXF_U8, v.lane[c]);
    }
    FOR_UNROLLED (int k = 0; k < 2 * COLORS; k++)
        words[k / 2][k % 2] = (ints)(runs[k / 2] >> k % 2 * 32);
}

/* Eight pixels, lane by lane. */
PXF_INLINE void read_run(const job &j, int x, int y, ints words[3][2])
{
    pxf_axis frame = j.geometry.before[PXF_X];
    place row = locate(j, PXF_Y, fold_position(j, PXF_Y, y));
    span real = real_positions(FORM.before, frame);
    span read = coordinates_of(frame, {x, x + 8});
    if (row.in_padding || length_of(intersection(real, {x, x + 8})) < 8 ||
        !runs_can_start_at(read.begin) ||
        length_of(intersection(columns_for_runs<8>(j.source, row.at), read)) < 8) {
        read_by_pixel(j, x, y, words);
        return;
    }
    pixel v[8];
    input_run<8>(j, load_run<SOURCE, 8>(j.source, read.begin, row.at), read.begin, row.at, v);
    FOR_UNROLLED (int k = 0; k < 2 * COLORS; k++) {
        const pixel *four = v + k % 2 * 4;
        words[k / 2][k % 2] =
            (ints)encode_two_bytes(four[0].lane[k / 2], four[1].lane[k / 2],
                                   encode_two_bytes(four[2].lane[k / 2], four[3].lane[k / 2], 0));
    }
}

/* Eight pixels of two rows, by their place in the planes. */
PXF_INLINE void load_pair_of_runs(const job &j, const planes &p, int x, int y)
{
    ints sums[2][4] = {};
    FOR_ROLLED (int row = y; row < y + 2; row++) {
        ints words[3][2];
        read_run(j, p.columns.begin + x, p.rows.begin + row, words);
        ints luma[2] = {words[0][0], words[0][1]};
        if constexpr (COLORS == 3) {
            ints rgb[3][2] = {{words[RED][0], words[RED][1]},
                              {words[1][0], words[1][1]},
                              {words[2 - RED][0], words[2 - RED][1]}};
            pxf_jpeg_split_colors(rgb, luma, sums);
        }
        store_chunk<2>((char *)p.luma + row * PITCH + x, (const uint32_t *)luma);
    }
    FOR_UNROLLED (int c = 0; c < COLORS - 1; c++)
        *(ints *)(p.chroma + y / 2 * PITCH + c * (PITCH / 2) + x / 2) =
            pxf_jpeg_chroma_word(sums[c]);
}

/* Rows after `last` are below the image, and repeat it. */
PXF_INLINE void round_trip(uint8_t *first, int last, const pxf_jpeg_step *steps)
{
    ints block[8][8];
    ints words[2];
    FOR_UNROLLED (int y = 0; y < 8; y++) {
        load_chunk<2>((const char *)first + pxf_min(y, last) * PITCH, (uint32_t *)words);
        pxf_jpeg_row_in(words, block[y]);
    }
    FOR_UNROLLED (int x = 0; x < 8; x++)
        pxf_jpeg_column(block, x, steps);
    FOR_UNROLLED (int y = 0; y < 8; y++) {
        pxf_jpeg_row_out(block[y], words);
        store_chunk<2>((char *)first + y * PITCH, (const uint32_t *)words);
    }
}

/* The luma under the tile itself, and then all of the chroma. */
PXF_INLINE void transform_blocks(const planes &p, const result_tile &r, int real_rows)
{
    span columns = blocks_under(r.columns);
    span rows = blocks_under(r.rows);
    int luma_blocks = length_of(columns) * length_of(rows) / 64;
    int chroma_blocks = (COLORS - 1) * length_of(p.columns) * length_of(p.rows) / 256;
    FOR_ROLLED (int i = thread_index(); i < luma_blocks + chroma_blocks; i += THREADS) {
        bool is_luma = i < luma_blocks;
        int index = is_luma ? i : i - luma_blocks;
        int across = length_of(is_luma ? columns : p.columns) / 8;
        int x = index % across;
        int y = index / across * 8 + (is_luma ? rows.begin - p.rows.begin : 0);
        uint8_t *top = is_luma ? p.luma + (columns.begin - p.columns.begin) + 8 * x
                               : p.chroma + x % 2 * (PITCH / 2) + x / 2 * 8;
        round_trip(top + y * PITCH, ((real_rows - 1) >> !is_luma) - y,
                   p.steps + (is_luma ? 0 : 64));
    }
}

PXF_INLINE pixel decode_pixel(const job &j, const planes &p, int x, int y)
{
    pixel v = STEP_LANES > COLORS ? input_inside(j, x, y) : pixel{};
    ints luma = p.luma[(y - p.rows.begin) * PITCH + x - p.columns.begin];
    ints rgb[3] = {luma};
    if constexpr (COLORS == 3) {
        const int32_t *size = j.geometry.made;
        bool repeats = pxf_jpeg_repeats_chroma(FORM.variant, size[PXF_X]);
        int columns[2] = {x, repeats ? x : pxf_jpeg_next_nearest(x, size[PXF_X])};
        const uint8_t *own = p.chroma + ((y - p.rows.begin) >> 1) * PITCH;
        const uint8_t *next =
            repeats
                ? own
                : p.chroma + ((pxf_jpeg_next_nearest(y, size[PXF_Y]) - p.rows.begin) >> 1) * PITCH;
        ints down[2][2];
        FOR_UNROLLED (int k = 0; k < 4; k++) {
            int at = k / 2 * (PITCH / 2) + ((columns[k % 2] - p.columns.begin) >> 1);
            down[k / 2][k % 2] = pxf_jpeg_chroma_down(own[at], next[at]);
        }
        pxf_jpeg_join_colors(luma, pxf_jpeg_chroma_across(down[0][0], down[0][1], x),
                             pxf_jpeg_chroma_across(down[1][0], down[1][1], x), rgb);
    }
    FOR_UNROLLED (int c = 0; c < COLORS; c++)
        v.lane[c] = (float)ints_clamp_to_byte(rgb[c == 1 ? 1 : c ^ RED]);
    return v;
}

KERNEL(THREADS, 2)(LAUNCH l)
{
    job j;
    read_job(l, j);
    result_tile r;
    if (!find_result_tile<WARPS, RUN>(l, j, r))
        return;
    planes p = place_planes(j, r);
    float quality;
    read_operand<1>(l, FORM.numbers, &quality);
    if (thread_index() < 128)
        p.steps[thread_index()] = pxf_jpeg_step_at((int)quality, thread_index());

    int real_rows = pxf_min(p.rows.end, j.geometry.made[PXF_Y]) - p.rows.begin;
    int across = length_of(p.columns) / 8;
    FOR_ROLLED (int i = thread_index(); i < across * pxf_ceil_div(real_rows, 2); i += THREADS)
        load_pair_of_runs(j, p, i % across * 8, i / across * 2);
    sync_block();
    transform_blocks(p, r, real_rows);
    sync_block();

    FOR_ROLLED (int y = r.rows.begin + warp_index(); y < r.rows.end; y += WARPS) {
        pixel v[RUN];
        FOR_UNROLLED (int k = 0; k < RUN; k++)
            v[k] = decode_pixel(j, p, spread_column(j, r, k), y);
        finish_spread<RUN>(j, r, y, v);
    }
}
