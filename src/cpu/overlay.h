/* Stages that only replace rectangles, done in the pixels' own type on a packed copy. */
#ifndef PXF_CPU_OVERLAY_H
#define PXF_CPU_OVERLAY_H

#include "cpu/stages.h"

bool pxf_overlays_suit(const pxf_stages *stages, const pxf_picture *target);
/* Whether the first rectangle replaces any of the span: those from range[0] up to range[1]. */
bool pxf_overlays_hide(const pxf_stages *stages, pxf_span span, int32_t range[2]);
/* `out` holds a copy of the span's other pixels already. The span runs forwards. */
void pxf_overlays_apply(const pxf_stages *stages, const pxf_picture *target, pxf_span span,
                        uint8_t *out);

#endif
