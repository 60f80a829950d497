/* Warps in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"
#include "plan/shared/stage_math.h"

PXF_INLINE float interpolate(pxf_filter filter, const float *taps, float past)
{
    if (filter == PXF_FILTER_LINEAR)
        return fmaf(taps[1], past, taps[0] * (1 - past));
    float weights[4];
    pxf_cubic_weights(past, weights);
    float sum = taps[0] * weights[0];
    for (int k = 1; k < 4; k++)
        sum = fmaf(taps[k], weights[k], sum);
    return sum;
}

/* Each row's weight is shared out between its two taps, so that the four add up to one. */
PXF_INLINE float warp_bytes_linearly(const pxf_patch *patch, const int64_t at[2], int c)
{
    int32_t lower = (int32_t)((uint32_t)at[PXF_Y] >> (32 - PXF_WARP_BITS));
    int32_t past = (int32_t)((uint32_t)at[PXF_X] >> 17);
    int32_t sum = 0;
    for (int j = 0; j < 2; j++) {
        const uint8_t *taps = patch->pixels + ((at[PXF_Y] >> 32) + j) * patch->row_stride +
                              (at[PXF_X] >> 32) * patch->lanes + c;
        int32_t weight = j ? lower : (1 << PXF_WARP_BITS) - lower;
        int32_t right = (weight * past + (1 << 14)) >> 15;
        sum += taps[0] * (weight - right) + taps[patch->lanes] * right;
    }
    return (float)sum / (1 << PXF_WARP_BITS);
}

PXF_INLINE float warp_sample(pxf_filter filter, const pxf_patch *patch, const int64_t at[2], int c)
{
    if (filter == PXF_FILTER_LINEAR && patch->dtype == PXF_U8)
        return warp_bytes_linearly(patch, at, c);
    int taps = pxf_warp_taps(filter);
    float across[4];
    float down[4];
    for (int j = 0; j < taps; j++) {
        const uint8_t *row = patch->pixels + ((at[PXF_Y] >> 32) + j) * patch->row_stride;
        for (int i = 0; i < taps; i++) {
            ptrdiff_t index = ((at[PXF_X] >> 32) + i) * patch->lanes + c;
            across[i] = patch->dtype == PXF_U8 ? row[index] : get(PXF_F32, row, index);
        }
        if (filter == PXF_FILTER_NEAREST)
            return across[0];
        down[j] = interpolate(filter, across, (float)((uint32_t)at[PXF_X] >> 8) * 0x1p-24F);
    }
    return interpolate(filter, down, (float)((uint32_t)at[PXF_Y] >> 8) * 0x1p-24F);
}

PXF_INLINE void warp(pxf_filter filter, uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    for (int32_t y = 0; y < patch->height; y++) {
        for (int32_t x = 0; x < patch->width; x++) {
            int64_t at[2];
            for (int axis = 0; axis < 2; axis++)
                at[axis] = patch->origin[axis] + x * patch->across[axis] + y * patch->down[axis];
            for (int c = 0; c < patch->lanes; c++) {
                float value = warp_sample(filter, patch, at, c);
                if (patch->result == PXF_U8)
                    put(PXF_U8, out + y * out_stride, x * patch->lanes + c, value);
                else
                    put(PXF_F32, out + y * out_stride, x * patch->lanes + c, value);
            }
        }
    }
}

#define WARP(name, filter)                                                              \
    static void warp_##name(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch) \
    {                                                                                   \
        warp(filter, out, out_stride, patch);                                           \
    }

PXF_EACH_WARP(WARP)

void pxf_fill_warp_c(pxf_slots *slots)
{
#define FILL_WARP(name, filter) slots->warp.patch[filter] = warp_##name;
    PXF_EACH_WARP(FILL_WARP)
}
