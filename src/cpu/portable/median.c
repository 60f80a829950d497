/* Medians, bit by bit: the largest key that no more than half of the keys are below. */
#include "cpu/portable/samples.h"

static void median_bytes(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        unsigned median = 0;
        for (unsigned bit = 0x80; bit; bit >>= 1) {
            int32_t below = 0;
            for (int32_t k = 0; k < fir->taps; k++)
                below += fir->rows[k][i] < (median | bit);
            median |= below <= fir->taps / 2 ? bit : 0;
        }
        ((uint8_t *)out)[i] = (uint8_t)median;
    }
}

static void median_floats(void *out, const pxf_fir *fir, size_t count)
{
    const uint32_t sign = 0x80000000U;
    for (size_t i = 0; i < count; i++) {
        uint32_t median = 0;
        for (uint32_t bit = sign; bit; bit >>= 1) {
            int32_t below = 0;
            for (int32_t k = 0; k < fir->taps; k++) {
                uint32_t bits = pxf_float_to_bits(get(PXF_F32, fir->rows[k], i));
                below += (bits & sign ? ~bits : bits | sign) < (median | bit);
            }
            median |= below <= fir->taps / 2 ? bit : 0;
        }
        put(PXF_F32, out, i, pxf_bits_to_float(median & sign ? median ^ sign : ~median));
    }
}

void pxf_fill_median_c(pxf_slots *slots)
{
    slots->median_bytes = median_bytes;
    slots->median_floats = median_floats;
}
