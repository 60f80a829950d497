/* The unit of work: some rows of one slice of one image, in one pass. */
#ifndef PXF_CPU_UNIT_H
#define PXF_CPU_UNIT_H

#include "cpu/block.h"
#include "cpu/slab.h"

#include <pixfuse/batch.h>

typedef struct pxf_unit {
    const pxf_slots *slots;
    pxf_slab *slab;
    struct pxf_table_cache *tables;
    const pxf_plan *plan;
    const pxf_pass *pass;
    const pxf_geometry *geometry;
    int32_t image, first_channel;
    int32_t top, bottom; /* the target's rows; `bottom` is exclusive */
    bool streams;        /* the pass writes far more than the caches hold */
} pxf_unit;

/* Fails only for lack of memory. */
bool pxf_unit_run(const pxf_unit *unit);

static inline pxf_picture pxf_unit_source(const pxf_unit *unit)
{
    pxf_picture picture = pxf_surface_picture(unit->plan, &unit->pass->source, unit->image,
                                              unit->first_channel, unit->pass->source_lanes);
    picture.siting = unit->pass->siting;
    return picture;
}

/* Where a channel's histogram or lookup table is, of the `lanes` that each slice has. */
static inline void *pxf_unit_levels(const pxf_unit *unit, size_t tables, int32_t lanes, int lane)
{
    size_t channel = (size_t)unit->image * unit->pass->slices * lanes + unit->first_channel + lane;
    return (void *)(unit->plan->scratch + tables + channel * PXF_LEVELS * sizeof(float));
}

#endif
