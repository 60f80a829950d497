/* Stages from bytes to bytes that take each sample on its own, worked out once for each level. */
#ifndef PXF_CPU_BYTE_MAP_H
#define PXF_CPU_BYTE_MAP_H

#include "cpu/stages.h"

typedef struct pxf_byte_map {
    uint8_t table[PXF_LEVELS];
    bool has_rule; /* which is quicker than the table */
    pxf_byte_rule rule;
} pxf_byte_map;

bool pxf_byte_maps_suit(const pxf_side *side);
/* One for each lane; null if memory has run out. */
pxf_byte_map *pxf_byte_maps_make(const pxf_stages *stages, int32_t lanes);

static inline void pxf_byte_map_apply(const pxf_byte_map *map, const pxf_slots *slots, uint8_t *out,
                                      const uint8_t *in, size_t count)
{
    if (map->has_rule)
        slots->stages.rule_bytes(out, in, map->rule, count);
    else
        slots->look_up_bytes(out, in, map->table, count);
}

#endif
