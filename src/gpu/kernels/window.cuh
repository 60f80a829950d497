/* A filter too large for the stencil kernel, a pixel at a time. */
#pragma once

#include "gpu/kernels/input.cuh"

template <bool INSIDE>
PXF_INLINE pixel weigh_window(const launch &l, const job &j, int left, int top)
{
    int index = 0;
    pixel v = {};
    FOR_ROLLED (int y = top; y < top + l.header.stencil.size[PXF_Y]; y++) {
        FOR_IN_FOURS (int x = left; x < left + l.header.stencil.size[PXF_X]; x++) {
            float weight = stencil_weight(l, index++);
            pixel tap = INSIDE ? input_inside(j, x, y) : input_anywhere(j, x, y);
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                v.lane[c] = fmaf(tap.lane[c], weight, v.lane[c]);
        }
    }
    return v;
}

PXF_INLINE pixel convolve_pixel(const launch &l, const job &j, int left, int top)
{
    bool inside =
        is_inside(j, left, top, l.header.stencil.size[PXF_X], l.header.stencil.size[PXF_Y]);
    pixel v = inside ? weigh_window<true>(l, j, left, top) : weigh_window<false>(l, j, left, top);
    float scale;
    read_operand<1>(l, FORM.stencil.scale, &scale);
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] *= FORM.stencil.scale.column ? scale : 1;
    return v;
}

/* Keys are in the order of their samples. */
PXF_INLINE float sample_of_key(uint32_t key)
{
    return ON_BYTES ? small_to_float(key) : pxf_bits_to_float(key >> 31 ? key ^ 0x80000000U : ~key);
}

/* A bit at a time: it is the largest key that at most `rank` of the window are below. */
template <bool INSIDE>
PXF_INLINE pixel sample_of_rank(const job &j, int left, int top, const int32_t size[2], int rank)
{
    uint32_t keys[STEP_LANES] = {};
    FOR_ROLLED (uint32_t bit = ON_BYTES ? 0x80 : 0x80000000U; bit; bit >>= 1) {
        int not_below[STEP_LANES] = {};
        FOR_ROLLED (int y = top; y < top + size[PXF_Y]; y++) {
            FOR_ROLLED (int x = left; x < left + size[PXF_X]; x++) {
                pixel tap = INSIDE ? input_inside(j, x, y) : input_anywhere(j, x, y);
                FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                    not_below[c] += tap.lane[c] >= sample_of_key(keys[c] | bit);
            }
        }
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            keys[c] |= not_below[c] >= size[PXF_X] * size[PXF_Y] - rank ? bit : 0;
    }
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] = sample_of_key(keys[c]);
    return v;
}

PXF_INLINE pixel median_of_window(const launch &l, const job &j, int left, int top)
{
    const int32_t *size = l.header.stencil.size;
    int count = size[PXF_X] * size[PXF_Y];
    pixel v = {};
    FOR_ROLLED (int rank = (count - 1) / 2; rank <= count / 2; rank++) {
        pixel found = is_inside(j, left, top, size[PXF_X], size[PXF_Y])
                          ? sample_of_rank<true>(j, left, top, size, rank)
                          : sample_of_rank<false>(j, left, top, size, rank);
        FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
            v.lane[c] = count % 2 ? found.lane[c] : v.lane[c] + found.lane[c] / 2;
    }
    return v;
}

PXF_INLINE pixel extreme_of_window(const launch &l, const job &j, int left, int top)
{
    constexpr bool ERODES = FORM.step == PXF_STEP_ERODE;
    constexpr bool MARKED = FORM.stencil.weights_column || FORM.stencil.device_weights.column;
    int index = 0;
    pixel v = {};
    FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
        v.lane[c] = pxf_bits_to_float(0x7FC00000); /* NaN, which any number replaces */
    FOR_ROLLED (int y = top; y < top + l.header.stencil.size[PXF_Y]; y++) {
        FOR_IN_FOURS (int x = left; x < left + l.header.stencil.size[PXF_X]; x++) {
            if (MARKED && stencil_weight(l, index++) == 0)
                continue;
            pixel tap = input_anywhere(j, x, y);
            FOR_UNROLLED (int c = 0; c < STEP_LANES; c++)
                v.lane[c] = ERODES ? fminf(v.lane[c], tap.lane[c]) : fmaxf(v.lane[c], tap.lane[c]);
        }
    }
    return v;
}

PXF_INLINE pixel filter_pixel(const launch &l, const job &j, int x, int y)
{
    int left = x - l.header.stencil.anchor[PXF_X];
    int top = y - l.header.stencil.anchor[PXF_Y];
    if (FORM.step == PXF_STEP_STENCIL)
        return convolve_pixel(l, j, left, top);
    if (FORM.step != PXF_STEP_MEDIAN)
        return extreme_of_window(l, j, left, top);
    return median_of_window(l, j, left, top);
}
