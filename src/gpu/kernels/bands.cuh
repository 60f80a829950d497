/*
 * Bytes filtered across by the tensor cores, straight from the registers that they were loaded
 * into. A band is the weights of 16 neighbouring outputs, as a matrix over all the pixels that any
 * of them reads. A warp multiplies it with 8 rows, a slice of 64 pixels at a time. Each weight is
 * cut into three bytes, so the sums are exact.
 */
#pragma once

#include "gpu/kernels/tile.cuh"

constexpr int BAND_DIGITS = 3;
constexpr int BAND_RUN = 16; /* the pixels of a slice that one thread loads */
constexpr int BAND_ROWS = 8;

static_assert(PXF_SLICE_WORDS == 2 * BAND_DIGITS * WARP * 4, "the host sizes shared memory");

/* A slice is two products' worth of words for multiply_matrices: [product][digit][thread][4]. */
PXF_INLINE void put_in_band(uint32_t *band, int output, uint32_t pixel, uint32_t weight)
{
    uint32_t product = pixel / PXF_SLICE_PIXELS * 2 + pixel / 8 % 2;
    uint32_t thread = output % 8 * 4 + pixel / BAND_RUN % 4;
    uint32_t *word =
        band + (product * BAND_DIGITS * WARP + thread) * 4 + pixel / 4 % 2 * 2 + output / 8;
    FOR_UNROLLED (int digit = 0; digit < BAND_DIGITS; digit++)
        ((uint8_t *)(word + digit * WARP * 4))[pixel % 4] = (uint8_t)(weight >> 8 * digit);
}

typedef uint32_t run_cells[PXF_RUN_CELLS][STEP_LANES];

/* If `swapped`, the run goes down the column `row`. */
PXF_INLINE void read_cells_by_pixel(const job &j, int first, int row, bool swapped, run_cells cells)
{
    int size = swapped ? j.geometry.before[PXF_Y].size : j.geometry.before[PXF_X].size;
    FOR_ROLLED (int cell = 0; cell < PXF_RUN_CELLS; cell++) {
        pixel v[4];
        FOR_UNROLLED (int k = 0; k < 4; k++) {
            int at = pxf_clamp(first + 4 * cell + k, 0, size - 1);
            v[k] = input_inside(j, swapped ? row : at, swapped ? at : row);
        }
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++) {
            FOR_UNROLLED (int k = 0; k < PXF_RUN_CELLS - 1; k++)
                cells[k][c] = cells[k + 1][c];
            cells[PXF_RUN_CELLS - 1][c] = encode_two_bytes(
                v[0].lane[c], v[1].lane[c], encode_two_bytes(v[2].lane[c], v[3].lane[c], 0));
        }
    }
}

/* The positions of a row that runs may cover. What they bring from beside the input weighs 0. */
PXF_INLINE span span_for_runs(const job &j, place row)
{
    pxf_axis frame = j.geometry.before[PXF_X];
    if (format<SOURCE>::STRIDED || row.in_padding)
        return {0, 0};
    span readable = positions_of(frame, columns_for_runs<BAND_RUN>(j.source, row.at));
    return FORM.before.padded ? intersection(readable, real_positions(FORM.before, frame))
                              : readable;
}

template <int DIGIT>
PXF_INLINE void add_digit(const uint32_t *slice, const run_cells cells, int sums[STEP_LANES][4])
{
    FOR_UNROLLED (int product = 0; product < 2; product++) {
        uint32_t weights[4];
        load_chunk<4>(
            (const char *)(slice + ((product * BAND_DIGITS + DIGIT) * WARP + lane_index()) * 4),
            weights);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            multiply_matrices<DIGIT == BAND_DIGITS - 1>(weights, cells[2 * product][c],
                                                        cells[2 * product + 1][c], sums[c]);
    }
}

PXF_INLINE void add_slice(const uint32_t *slice, const run_cells cells, int sums[STEP_LANES][4])
{
    int upper[STEP_LANES][4] = {};
    add_digit<2>(slice, cells, upper);
    add_digit<0>(slice, cells, sums);
    FOR_UNROLLED (int i = 0; i < 4 * STEP_LANES; i++)
        upper[i / 4][i % 4] *= 256;
    add_digit<1>(slice, cells, upper);
    FOR_UNROLLED (int i = 0; i < 4 * STEP_LANES; i++)
        sums[i / 4][i % 4] += upper[i / 4][i % 4] * 256;
}

/*
 * For a whole warp, in which thread 4 g + t names row g and reads the run t of each slice. It gets
 * the sums of the rows 2 t and 2 t + 1 for output g, then for output g + 8. `pixels` begins where a
 * run can.
 */
PXF_INLINE void filter_band(const job &j, const uint32_t *band, span pixels, int y, bool swapped,
                            int sums[STEP_LANES][4])
{
    place row = locate(j, PXF_Y, y);
    span whole = swapped ? span{0, 0} : span_for_runs(j, row);
    run_cells cells = {};
    FOR_ROLLED (int left = pixels.begin; left < pixels.end;
                left += PXF_SLICE_PIXELS, band += PXF_SLICE_WORDS) {
        int first = left + (lane_index() & 3) * BAND_RUN;
        int x = coordinates_of(j.geometry.before[PXF_X], {first, first + BAND_RUN}).begin;
        if (first < pixels.end && first >= whole.begin && first + BAND_RUN <= whole.end)
            read_cells(j, load_run<SOURCE, TILE_RUN>(j.source, x, row.at), x, row.at, cells);
        else if (first < pixels.end)
            read_cells_by_pixel(j, first, y, swapped, cells);
        add_slice(band, cells, sums);
    }
}
