/* The positions of warps that are not affine, in two vectors of doubles to each of pixels. */
#ifndef PXF_CPU_VECTOR_SURVEY_H
#define PXF_CPU_VECTOR_SURVEY_H

#include "cpu/vector/lanes.h"
#include "cpu/x86/reals.h"

#include "plan/shared/jitter.h"
#include "plan/shared/mappings.h"

/* Past `count`, the last entry is repeated. */
static vec load_any_entries(const uint8_t *from, ptrdiff_t stride, int32_t count)
{
    float entries[VEC_FLOATS];
    for (int32_t i = 0; i < VEC_FLOATS; i++)
        memcpy(&entries[i], from + pxf_min(i, count - 1) * stride, sizeof *entries);
    return v_load(entries);
}

PXF_INLINE vec load_entries(const struct pxf_survey_table *table, int32_t x, int32_t y,
                            int32_t count)
{
    const uint8_t *from = table->first + y * table->row_stride + x * table->pixel_stride;
    prefetch(from, PXF_PATCH_WIDTH * table->pixel_stride, 1);
    if (count >= VEC_FLOATS && table->pixel_stride == 4)
        return v_load(from);
    if (count >= VEC_FLOATS && table->pixel_stride == 8)
        return V_EVERY_OTHER(v_load(from), 0, v_load(from + VEC_BYTES - 4), 1);
    return load_any_entries(from, table->pixel_stride, count);
}

/* The pixels from (x, y) on; past `count`, the last is repeated. */
PXF_INLINE void survey_vector(pxf_mapping mapping, const pxf_survey *survey, int32_t x, int32_t y,
                              int32_t count, vec whole[2], vec fractions[2])
{
    vec columns = v_min_i32(v_add32(v_indices(), v_splat32(x)), v_splat32(x + count - 1));
    if (mapping == PXF_MAPPING_JITTER) {
        lane_int p[] = {(lane_int)columns, int_splat(y)};
        pxf_jitter_point(survey->numbers, p);
        foreach(axis, 2) whole[axis] = (vec)p[axis], fractions[axis] = v_zero();
        return;
    }
    vec entries[2];
    foreach(axis, 2) entries[axis] =
        mapping == PXF_MAPPING_TABLE ? load_entries(&survey->tables[axis], x, y, count) : v_zero();
    real_bits fixed[2][2];
    foreach(half, 2)
    {
        real p[] = {real_of_i32(columns, half), real_splat(y)};
        real entry[] = {real_of_floats(entries[PXF_X], half), real_of_floats(entries[PXF_Y], half)};
        if (mapping == PXF_MAPPING_TABLE)
            pxf_apply_entry(survey->numbers, entry, p);
        else
            pxf_map_point(mapping, survey->numbers, p);
        foreach(axis, 2) fixed[axis][half] =
            pxf_fix_position(p[axis]) + (uint64_t)pxf_to_first_tap(survey->filter);
    }
    foreach(axis, 2)
    {
        whole[axis] = V_EVERY_OTHER(fixed[axis][0], 1, fixed[axis][1], 1);
        fractions[axis] = V_EVERY_OTHER(fixed[axis][0], 0, fixed[axis][1], 0);
    }
}

static void find_bounds(vec least, vec most, int32_t *low, int32_t *high)
{
    int32_t both[2][VEC_FLOATS];
    v_store(both[0], least);
    v_store(both[1], most);
    for (int i = 1; i < VEC_FLOATS; i++) {
        both[0][0] = pxf_min(both[0][0], both[0][i]);
        both[1][0] = pxf_max(both[1][0], both[1][i]);
    }
    *low = both[0][0];
    *high = both[1][0];
}

PXF_INLINE void survey_as(pxf_mapping mapping, size_t size, pxf_spots *spots, pxf_survey survey)
{
    /* A copy, which no store can change. */
    pxf_formula numbers;
    survey.numbers = memcpy(&numbers, survey.numbers, size);
    vec least[] = {v_splat32(INT32_MAX), v_splat32(INT32_MAX)};
    vec most[] = {v_splat32(INT32_MIN), v_splat32(INT32_MIN)};
    for (int32_t y = 0; y < survey.height; y++) {
        for (int32_t x = 0; x < survey.width; x += VEC_FLOATS) {
            vec whole[2];
            vec fractions[2];
            survey_vector(mapping, &survey, survey.corner[PXF_X] + x, survey.corner[PXF_Y] + y,
                          survey.width - x, whole, fractions);
            foreach(axis, 2)
            {
                v_store(&spots->whole[axis][y][x], whole[axis]);
                v_store(&spots->fractions[axis][y][x], fractions[axis]);
                least[axis] = v_min_i32(least[axis], whole[axis]);
                most[axis] = v_max_i32(most[axis], whole[axis]);
            }
        }
    }
    foreach(axis, 2) find_bounds(least[axis], most[axis], &spots->least[axis], &spots->most[axis]);
}

static void survey_spots(pxf_spots *spots, const pxf_survey *survey)
{
    if (survey->mapping == PXF_MAPPING_PERSPECTIVE)
        survey_as(PXF_MAPPING_PERSPECTIVE, sizeof(pxf_homography), spots, *survey);
    else if (survey->mapping == PXF_MAPPING_LENS)
        survey_as(PXF_MAPPING_LENS, sizeof(pxf_lens), spots, *survey);
    else if (survey->mapping == PXF_MAPPING_FISHEYE)
        survey_as(PXF_MAPPING_FISHEYE, sizeof(pxf_fisheye), spots, *survey);
    else if (survey->mapping == PXF_MAPPING_TABLE)
        survey_as(PXF_MAPPING_TABLE, sizeof(pxf_table_units), spots, *survey);
    else if (survey->mapping == PXF_MAPPING_JITTER)
        survey_as(PXF_MAPPING_JITTER, sizeof(pxf_jitter), spots, *survey);
    else
        survey_as(PXF_MAPPING_WATER, sizeof(pxf_water), spots, *survey);
}

#endif
