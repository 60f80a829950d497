/* The positions of warps that are not affine, in two vectors of doubles to each of pixels. */
#ifndef PXF_CPU_VECTOR_SURVEY_H
#define PXF_CPU_VECTOR_SURVEY_H

#include "cpu/vector/lanes.h"

typedef uint64_t real_bits __attribute__((vector_size(VEC_BYTES)));

/* clang-format off */
PXF_INLINE real real_reciprocal(real a) { return 1.0 / a; }
PXF_INLINE real_bits bits_of_real(real a) { return (real_bits)a; }
/* clang-format on */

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
    /* Into L2, which has room for more lines on their way. */
    __builtin_prefetch((const void *)((uintptr_t)from + PXF_PATCH_WIDTH * table->pixel_stride), 0,
                       2);
    if (count >= VEC_FLOATS && table->pixel_stride == 4)
        return v_load(from);
    if (count >= VEC_FLOATS && table->pixel_stride == 8)
        return v_order_pack(V_EVERY_OTHER(v_load(from), 0, v_load(from + VEC_BYTES - 4), 1));
    return load_any_entries(from, table->pixel_stride, count);
}

/* A vector of pixels, and the same as doubles, in the order that V_EVERY_OTHER puts right. */
typedef struct run_of_pixels {
    vec whole;
    real halves[2];
} run_of_pixels;

/* Past the width, the last pixel is repeated. */
static void find_columns(run_of_pixels *all, const pxf_survey *survey)
{
    for (int32_t x = 0; x < survey->width; x += VEC_FLOATS, all++) {
        vec own = v_min_i32(v_add32(v_indices(), v_splat32(x)), v_splat32(survey->width - 1));
        all->whole = v_add32(own, v_splat32(survey->corner[PXF_X]));
        foreach(half, 2) all->halves[half] = real_of_i32(v_order_pack(all->whole), half);
    }
}

/* False if a position is beyond the near reach, and `near` made it wrong. */
PXF_INLINE bool fix_positions(real p[2][2], double shift, bool near, vec whole[2], vec fractions[2])
{
    vec beyond = v_zero();
    foreach(axis, 2)
    {
        real_bits fixed[2];
        foreach(half, 2) fixed[half] = near ? pxf_fix_near_position(p[half][axis], shift)
                                            : pxf_fix_position(p[half][axis], shift);
        vec high = V_EVERY_OTHER(fixed[0], 1, fixed[1], 1);
        whole[axis] = v_sub32(high, v_splat32(near ? PXF_NEAR_ZERO >> 32 : 0));
        fractions[axis] = V_EVERY_OTHER(fixed[0], 0, fixed[1], 0);
        beyond = v_or(beyond, v_xor(high, v_splat32((PXF_NEAR_ZERO >> 32) - PXF_NEAR_REACH)));
    }
    return !v_any_of(beyond, v_splat32(-2 * PXF_NEAR_REACH));
}

PXF_INLINE void survey_vector(pxf_mapping mapping, const pxf_survey *survey,
                              const run_of_pixels *own, int32_t x, int32_t y, vec whole[2],
                              vec fractions[2])
{
    if (mapping == PXF_MAPPING_JITTER) {
        lane_int p[] = {(lane_int)own->whole, int_splat(y)};
        pxf_jitter_point(survey->numbers, p);
        foreach(axis, 2) whole[axis] = (vec)p[axis], fractions[axis] = v_zero();
        return;
    }
    vec entries[2] = {0};
    foreach(axis, mapping == PXF_MAPPING_TABLE ? 2 : 0) entries[axis] = v_order_pack(
        load_entries(&survey->tables[axis], survey->corner[PXF_X] + x, y, survey->width - x));
    real p[2][2];
    foreach(half, 2)
    {
        real entry[] = {real_of_floats(entries[PXF_X], half), real_of_floats(entries[PXF_Y], half)};
        p[half][PXF_X] = own->halves[half];
        p[half][PXF_Y] = real_splat(y);
        if (mapping == PXF_MAPPING_TABLE)
            pxf_apply_entry(survey->numbers, entry, p[half]);
        else
            pxf_map_point(mapping, survey->numbers, p[half]);
    }
    if (__builtin_expect(!fix_positions(p, survey->to_first_tap, true, whole, fractions), 0))
        fix_positions(p, survey->to_first_tap, false, whole, fractions);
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

PXF_INLINE void survey_as(pxf_mapping mapping, size_t size, pxf_spots *spots,
                          const pxf_survey *given)
{
    /* Copies, which no store can change. */
    pxf_survey survey = *given;
    pxf_formula numbers;
    survey.numbers = memcpy(&numbers, survey.numbers, size);
    run_of_pixels all[PXF_PATCH_WIDTH / VEC_FLOATS];
    find_columns(all, given);
    vec least[] = {v_splat32(INT32_MAX), v_splat32(INT32_MAX)};
    vec most[] = {v_splat32(INT32_MIN), v_splat32(INT32_MIN)};
    for (int32_t y = 0; y < survey.height; y++) {
        for (int32_t x = 0; x < survey.width; x += VEC_FLOATS) {
            vec whole[2];
            vec fractions[2];
            survey_vector(mapping, &survey, &all[(uint32_t)x / VEC_FLOATS], x,
                          survey.corner[PXF_Y] + y, whole, fractions);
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
        survey_as(PXF_MAPPING_PERSPECTIVE, sizeof(pxf_homography), spots, survey);
    else if (survey->mapping == PXF_MAPPING_LENS)
        survey_as(PXF_MAPPING_LENS, sizeof(pxf_lens), spots, survey);
    else if (survey->mapping == PXF_MAPPING_FISHEYE)
        survey_as(PXF_MAPPING_FISHEYE, sizeof(pxf_fisheye), spots, survey);
    else if (survey->mapping == PXF_MAPPING_TABLE)
        survey_as(PXF_MAPPING_TABLE, sizeof(pxf_table_units), spots, survey);
    else if (survey->mapping == PXF_MAPPING_JITTER)
        survey_as(PXF_MAPPING_JITTER, sizeof(pxf_jitter), spots, survey);
    else
        survey_as(PXF_MAPPING_WATER, sizeof(pxf_water), spots, survey);
}

#endif
