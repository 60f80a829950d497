/* A side's stages with one unit's numbers, at work on blocks of pixels. */
#ifndef PXF_CPU_STAGES_H
#define PXF_CPU_STAGES_H

#include "cpu/unit.h"

typedef struct pxf_bound_stage {
    const pxf_stage *stage;
    pxf_map maps[PXF_MAX_LANES];
    pxf_picture second;
    const pxf_site *site;
    uint8_t (*byte_tables)[PXF_LEVELS]; /* a lookup's, whose entries are whole levels */
} pxf_bound_stage;

typedef struct pxf_stages {
    const pxf_unit *unit;
    int32_t count;
    pxf_bound_stage *bound;
    pxf_dtype result; /* they leave this type, or floats */
    pxf_bank *banks;
} pxf_stages;

/* Fails only for lack of memory. */
bool pxf_stages_start(pxf_stages *stages, const pxf_unit *unit, const pxf_side *side,
                      pxf_dtype result);

/* Those from `first` on, but for a fill. The last one writes to `final`, if there is one. */
void pxf_stages_run(const pxf_stages *stages, int32_t first, pxf_block *block, pxf_span span,
                    uint8_t *const *final);

/* Cuts a span down to a site's window, and gives the number of pixels that it lost at its start. */
int32_t pxf_cut_to_window(pxf_span *span, const pxf_site *site);
void pxf_fill_plane(uint8_t *plane, pxf_dtype dtype, float value, int32_t count);

#endif
