/* Morphology and gradients. */
#include "cpu/portable/samples.h"

PXF_INLINE void extreme_as(int dtype, uint8_t *out, const pxf_comparison *of, size_t size)
{
    size_t sample = PXF_SAMPLE_SIZE(dtype);
    for (size_t i = 0; i < size; i += sample) {
        const uint8_t *found = of->rows[0] + i;
        for (int32_t k = 1; k < of->taps; k++) {
            float held = get(dtype, found, 0);
            float other = get(dtype, of->rows[k] + i, 0);
            found = (of->most ? held > other : held < other) ? found : of->rows[k] + i;
        }
        memcpy(out + i, found, sample);
    }
}

static void extreme(uint8_t *out, const pxf_comparison *of, size_t size)
{
    if (of->dtype == PXF_U8)
        extreme_as(PXF_U8, out, of, size);
    else if (of->dtype == PXF_F32)
        extreme_as(PXF_F32, out, of, size);
    else
        extreme_as(of->dtype == PXF_U16 ? PXF_U16 : PXF_I16, out, of, size);
}

static void hypotenuse(uint8_t *out, pxf_dtype dtype, const uint8_t *x, const uint8_t *y,
                       float scale, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float across = get(PXF_F32, x, (ptrdiff_t)i);
        float down = get(PXF_F32, y, (ptrdiff_t)i);
        put(dtype == PXF_U8 ? PXF_U8 : PXF_F32, out, i,
            sqrtf(fmaf(across, across, down * down)) * scale);
    }
}

void pxf_fill_detail_c(pxf_slots *slots)
{
    slots->detail.extreme = extreme;
    slots->detail.hypotenuse = hypotenuse;
}
