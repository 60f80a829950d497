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

static float float_of_rank(const pxf_fir *fir, size_t i, int32_t rank)
{
    const uint32_t sign = 0x80000000U;
    uint32_t found = 0;
    for (uint32_t bit = sign; bit; bit >>= 1) {
        int32_t below = 0;
        for (int32_t k = 0; k < fir->taps; k++) {
            uint32_t bits = pxf_float_to_bits(get(PXF_F32, fir->rows[k], i));
            below += (bits & sign ? ~bits : bits | sign) < (found | bit);
        }
        found |= below <= rank ? bit : 0;
    }
    return pxf_bits_to_float(found & sign ? found ^ sign : ~found);
}

/* Only floats may be even in number. */
static void median_floats(void *out, const pxf_fir *fir, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float upper = float_of_rank(fir, i, fir->taps / 2);
        put(PXF_F32, out, i,
            fir->taps % 2 ? upper : upper / 2 + float_of_rank(fir, i, fir->taps / 2 - 1) / 2);
    }
}

void pxf_fill_median_c(pxf_slots *slots)
{
    slots->median_bytes = median_bytes;
    slots->median_floats = median_floats;
}
