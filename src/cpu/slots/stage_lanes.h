/* A stage on a lane or a pixel, against the vocabulary included before this. */
#ifndef PXF_CPU_SLOTS_STAGE_LANES_H
#define PXF_CPU_SLOTS_STAGE_LANES_H

#include "cpu/slots/stages.h"
#include "plan/shared/function_math.h"
#include "plan/shared/stage_math.h"

PXF_INLINE lane map_lane(const pxf_map *map, lane v, lane second)
{
    lane a = lane_splat(map->a);
    lane b = lane_splat(map->b);
    if (map->kind == PXF_STAGE_FUNCTION)
        return pxf_apply_function(map->variant, map->dtype, v,
                                  map->second ? lane_mul(second, b) : b, a);
    if (map->kind == PXF_STAGE_TABLE)
        return pxf_table_entry(map->variant, map->table, v, map->a, map->b);
    return pxf_map_sample(map->kind, map->dtype, v, a, b, second, map->table);
}

PXF_INLINE void mix_lanes(pxf_stage_form form, lane v[PXF_MAX_LANES], const float *a)
{
    if (form.kind == PXF_STAGE_COLOR)
        pxf_apply_color_function(form.variant, v, a);
    else
        pxf_mix_pixel(form, v, a);
}

#endif
