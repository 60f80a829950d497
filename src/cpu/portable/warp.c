/* Warps in plain C. */
#include "cpu/portable/samples.h"

#include "plan/shared/lane_scalar.h"
#include "plan/shared/real_scalar.h"

#include "plan/shared/jitter.h"
#include "plan/shared/mappings.h"
#include "plan/shared/stage_math.h"

PXF_INLINE float interpolate(const pxf_patch *patch, const float *taps, float past)
{
    if (patch->filter == PXF_FILTER_LINEAR)
        return fmaf(taps[1], past, taps[0] * (1 - past));
    float weights[4];
    pxf_cubic_weights(patch->cubic, past, weights);
    float sum = taps[0] * weights[0];
    for (int k = 1; k < 4; k++)
        sum = fmaf(taps[k], weights[k], sum);
    return sum;
}

PXF_INLINE float past_of(int64_t position)
{
    return (float)((uint32_t)position >> 8) * 0x1p-24F;
}

/* Each row's weight is shared out between its two taps, so that the four add up to one. */
PXF_INLINE float blend_bytes(const pxf_patch *patch, const uint8_t *taps, const int64_t at[2])
{
    int32_t lower = (int32_t)((uint32_t)at[PXF_Y] >> (32 - PXF_WARP_BITS));
    int32_t past = (int32_t)((uint32_t)at[PXF_X] >> 17);
    int32_t sum = 0;
    for (int j = 0; j < 2; j++, taps += patch->row_stride) {
        int32_t weight = j ? lower : (1 << PXF_WARP_BITS) - lower;
        int32_t right = (weight * past + (1 << 14)) >> 15;
        sum += taps[0] * (weight - right) + taps[patch->lanes] * right;
    }
    return (float)sum / (1 << PXF_WARP_BITS);
}

/* The second tap has what the others' rounded weights leave. */
PXF_INLINE float weigh_cubic_bytes(const pxf_patch *patch, const float taps[4], float past)
{
    float weights[4];
    pxf_cubic_weights(patch->cubic, past, weights);
    float sum = taps[1] * (1 << PXF_WARP_BITS);
    for (int k = 0; k < 4; k++)
        sum += (taps[k] - taps[1]) * pxf_round_to(PXF_I16, weights[k] * (1 << PXF_WARP_BITS));
    return sum / (1 << PXF_WARP_BITS);
}

PXF_INLINE float warp_sample(const pxf_patch *patch, const uint8_t *first, const int64_t at[2])
{
    bool bytes = patch->dtype == PXF_U8;
    if (patch->filter == PXF_FILTER_LINEAR && bytes)
        return blend_bytes(patch, first, at);
    int taps = patch->filter == PXF_FILTER_LINEAR ? 2 : 4;
    float across[4] = {0};
    float down[4] = {0};
    for (int j = 0; j < taps; j++) {
        const uint8_t *row = first + (ptrdiff_t)j * patch->row_stride;
        for (int i = 0; i < taps; i++)
            across[i] = bytes                     ? row[i * patch->lanes]
                        : patch->dtype == PXF_U16 ? get(PXF_U16, row, i * patch->lanes)
                                                  : get(PXF_F32, row, i * patch->lanes);
        down[j] = bytes ? weigh_cubic_bytes(patch, across, past_of(at[PXF_X]))
                        : interpolate(patch, across, past_of(at[PXF_X]));
    }
    return interpolate(patch, down, past_of(at[PXF_Y]));
}

PXF_INLINE int64_t position_in(const pxf_patch *patch, int axis, int32_t x, int32_t y)
{
    const pxf_spots *spots = patch->spots;
    if (!spots)
        return patch->origin[axis] + x * patch->across[axis] + y * patch->down[axis];
    return (int64_t)(spots->whole[axis][y][x] - spots->least[axis]) << 32 |
           spots->fractions[axis][y][x];
}

static void sample_patch(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    int size = PXF_SAMPLE_SIZE(patch->dtype);
    for (int32_t y = 0; y < patch->height; y++) {
        uint8_t *row = out + y * out_stride;
        for (int32_t x = 0; x < patch->width; x++) {
            int64_t at[] = {position_in(patch, PXF_X, x, y), position_in(patch, PXF_Y, x, y)};
            const uint8_t *first = patch->pixels + (at[PXF_Y] >> 32) * patch->row_stride +
                                   (at[PXF_X] >> 32) * patch->lanes * size;
            for (int32_t i = x * patch->lanes; i < (x + 1) * patch->lanes; i++, first += size) {
                if (patch->filter == PXF_FILTER_NEAREST)
                    memcpy(row + i * size, first, (size_t)size);
                else if (patch->result == PXF_U8)
                    put(PXF_U8, row, i, warp_sample(patch, first, at));
                else
                    put(PXF_F32, row, i, warp_sample(patch, first, at));
            }
        }
    }
}

PXF_INLINE float weigh_six_by_six(const pxf_patch *patch, const uint8_t *first,
                                  const float across[6], const float down[6])
{
    float sum = 0;
    for (int j = 0; j < 6; j++, first += patch->row_stride) {
        float row = 0;
        for (int i = 0; i < 6; i++)
            row += get(PXF_F32, first, i * patch->lanes) * across[i];
        sum += row * down[j];
    }
    return sum;
}

void pxf_sample_by_lanczos(uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    for (int32_t i = 0; i < patch->height * patch->width; i++) {
        int32_t x = i % patch->width;
        int32_t y = i / patch->width;
        float weights[2][6];
        const uint8_t *first = patch->pixels;
        for (int axis = 0; axis < 2; axis++) {
            int64_t at = position_in(patch, axis, x, y);
            pxf_lanczos_weights(past_of(at), weights[axis]);
            first += (at >> 32) * (axis == PXF_X ? 4 * patch->lanes : patch->row_stride);
        }
        for (int32_t c = 0; c < patch->lanes; c++)
            put(PXF_F32, out + y * out_stride, x * patch->lanes + c,
                weigh_six_by_six(patch, first + 4 * c, weights[PXF_X], weights[PXF_Y]));
    }
}

static void survey_pixel(const pxf_survey *survey, int32_t x, int32_t y, uint64_t position[2])
{
    if (survey->mapping == PXF_MAPPING_JITTER) {
        lane_int whole[] = {(uint32_t)x, (uint32_t)y};
        pxf_jitter_point(survey->numbers, whole);
        for (int axis = 0; axis < 2; axis++)
            position[axis] = (uint64_t)whole[axis] << 32;
        return;
    }
    real p[2] = {x, y};
    if (survey->mapping == PXF_MAPPING_TABLE) {
        real entry[2];
        for (int axis = 0; axis < 2; axis++) {
            const struct pxf_survey_table *table = &survey->tables[axis];
            entry[axis] =
                get(PXF_F32, table->first + y * table->row_stride + x * table->pixel_stride, 0);
        }
        pxf_apply_entry(survey->numbers, entry, p);
    } else {
        pxf_map_point(survey->mapping, survey->numbers, p);
    }
    for (int axis = 0; axis < 2; axis++)
        position[axis] = pxf_fix_position(p[axis], survey->to_first_tap);
}

static void survey_spots(pxf_spots *spots, const pxf_survey *survey)
{
    for (int32_t y = 0; y < survey->height; y++) {
        for (int32_t x = 0; x < survey->width; x++) {
            uint64_t position[2];
            survey_pixel(survey, survey->corner[PXF_X] + x, survey->corner[PXF_Y] + y, position);
            for (int axis = 0; axis < 2; axis++) {
                int32_t whole = spots->whole[axis][y][x] = (int32_t)(position[axis] >> 32);
                spots->fractions[axis][y][x] = (uint32_t)position[axis];
                spots->least[axis] = x || y ? pxf_min(spots->least[axis], whole) : whole;
                spots->most[axis] = x || y ? pxf_max(spots->most[axis], whole) : whole;
            }
        }
    }
}

void pxf_fill_warp_c(pxf_slots *slots)
{
    slots->warp = (pxf_warp_slots){survey_spots, sample_patch, sample_patch};
}
