/* Sides that one slot does whole, on the way to packed pixels: the plain conversions. */
#ifndef PXF_CPU_SHORTCUT_H
#define PXF_CPU_SHORTCUT_H

#include "cpu/unit.h"

typedef enum pxf_shortcut_kind {
    PXF_SHORTCUT_NONE,
    PXF_SHORTCUT_RESCALE,
    PXF_SHORTCUT_REORDER,
    PXF_SHORTCUT_RECOLOR,
    PXF_SHORTCUT_VIDEO,
    PXF_SHORTCUT_MASK
} pxf_shortcut_kind;

typedef struct pxf_shortcut {
    pxf_shortcut_kind kind;
    pxf_rescale rescale;
    pxf_recolor recolor;
    pxf_byte_bounds bounds;
} pxf_shortcut;

void pxf_shortcut_start(pxf_shortcut *self, const pxf_unit *unit, const pxf_side *side,
                        const pxf_picture *source, const pxf_picture *target);

/* Writes as many of a span's first pixels as it can, which may be none, and gives their number. */
int32_t pxf_shortcut_run(const pxf_shortcut *self, const pxf_slots *slots,
                         const pxf_picture *source, pxf_span span, uint8_t *out);

#endif
