/* Ranges, sums and bins in plain C. */
#include "cpu/portable/samples.h"

static float sample_at(const pxf_stretch *stretch, size_t y, size_t x, int lane)
{
    const uint8_t *row = stretch->pixels + (ptrdiff_t)y * stretch->row_stride;
    ptrdiff_t index = (ptrdiff_t)x * stretch->lanes + lane;
    return stretch->dtype >= PXF_F32 ? get(PXF_F32, row, index) : get(stretch->dtype, row, index);
}

static void find_range(double parts[2], const pxf_stretch *stretch, int lane)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t y = 0; y < stretch->rows; y++) {
        for (size_t x = 0; x < stretch->count; x++) {
            uint32_t key = pxf_key_of(sample_at(stretch, y, x, lane));
            least = key < least ? key : least;
            most = key > most ? key : most;
        }
    }
    parts[0] = ~least;
    parts[1] = most;
}

static void find_sums(double parts[2], bool squares, const pxf_stretch *stretch, int lane)
{
    double sums[2][PXF_PARTIAL_SUMS] = {{0}};
    for (size_t y = 0; y < stretch->rows; y++) {
        for (size_t x = 0; x < stretch->count; x++) {
            double value = sample_at(stretch, y, x, lane);
            sums[0][x % PXF_PARTIAL_SUMS] += value;
            sums[1][x % PXF_PARTIAL_SUMS] += value * value;
        }
    }
    parts[0] = pxf_add_partial_sums(sums[0]);
    parts[1] = squares ? pxf_add_partial_sums(sums[1]) : 0;
}

static void gather(double (*parts)[2], pxf_tally_kind kind, const pxf_stretch *stretch)
{
    for (int c = 0; c < stretch->lanes; c++) {
        if (kind == PXF_TALLY_RANGE)
            find_range(parts[c], stretch, c);
        else
            find_sums(parts[c], kind == PXF_TALLY_SQUARES, stretch, c);
    }
}

static void bin(void *bins, const void *floats, const pxf_measure *measure, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        int32_t index = pxf_bin_of(measure, get(PXF_F32, floats, (ptrdiff_t)i));
        memcpy((char *)bins + i * sizeof index, &index, sizeof index);
    }
}

void pxf_fill_measure_c(pxf_slots *slots)
{
    slots->measure = (pxf_measure_slots){gather, bin};
}
