/* Ranges and sums in plain C. */
#include "cpu/portable/samples.h"

PXF_INLINE void find_range(int dtype, double parts[2], const uint8_t *samples, int stride,
                           size_t count)
{
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t key = pxf_key_of(get(dtype, samples, (ptrdiff_t)i * stride));
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    parts[0] = ~least;
    parts[1] = most;
}

PXF_INLINE void find_sums(int kind, int dtype, double parts[2], const uint8_t *samples, int stride,
                          size_t count)
{
    double sums[2][PXF_PARTIAL_SUMS] = {{0}};
    for (size_t i = 0; i < count; i++) {
        double value = get(dtype, samples, (ptrdiff_t)i * stride);
        sums[0][i % PXF_PARTIAL_SUMS] += value;
        if (kind == PXF_TALLY_SQUARES)
            sums[1][i % PXF_PARTIAL_SUMS] += value * value;
    }
    parts[0] = pxf_add_partial_sums(sums[0]);
    parts[1] = pxf_add_partial_sums(sums[1]);
}

PXF_INLINE void measure(int kind, int dtype, double (*parts)[2], const uint8_t *pixels, int lanes,
                        size_t count)
{
    for (int c = 0; c < lanes; c++, pixels += PXF_SAMPLE_SIZE(dtype)) {
        if (kind == PXF_TALLY_RANGE)
            find_range(dtype, parts[c], pixels, lanes, count);
        else
            find_sums(kind, dtype, parts[c], pixels, lanes, count);
    }
}

PXF_EACH_MEASURE_SLOT(PXF_DEFINE_MEASURE_SLOT)

void pxf_fill_measure_c(pxf_slots *slots)
{
    PXF_EACH_MEASURE_SLOT(PXF_SET_MEASURE_SLOT)
}
