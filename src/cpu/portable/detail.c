/* Morphology and gradients. */
#include "cpu/portable/samples.h"

static void extreme(uint8_t *out, const pxf_comparison *of, size_t size)
{
    size_t sample = PXF_SAMPLE_SIZE(of->dtype);
    for (size_t i = 0; i < size; i += sample) {
        const uint8_t *found = of->rows[0] + i;
        for (int32_t k = 1; k < of->taps; k++) {
            float held = get(of->dtype, found, 0);
            float other = get(of->dtype, of->rows[k] + i, 0);
            found = (of->most ? held > other : held < other) ? found : of->rows[k] + i;
        }
        memcpy(out + i, found, sample);
    }
}

static void hypotenuse(uint8_t *out, pxf_dtype dtype, const uint8_t *x, const uint8_t *y,
                       float scale, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float across = get(PXF_F32, x, (ptrdiff_t)i);
        float down = get(PXF_F32, y, (ptrdiff_t)i);
        put(dtype, out, i, sqrtf(fmaf(across, across, down * down)) * scale);
    }
}

void pxf_fill_detail_c(pxf_slots *slots)
{
    slots->detail.extreme = extreme;
    slots->detail.hypotenuse = hypotenuse;
}
