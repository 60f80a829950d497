/* Stages that only replace rectangles, done in the pixels' own type on a packed copy. */
#ifndef PXF_CPU_OVERLAY_H
#define PXF_CPU_OVERLAY_H

#include "cpu/stages.h"

bool pxf_overlays_suit(const pxf_stages *stages, const pxf_picture *target);
/* `out` holds a copy of the span's pixels already. The span runs forwards. */
void pxf_overlays_apply(const pxf_stages *stages, const pxf_picture *target, pxf_span span,
                        uint8_t *out);

#endif
