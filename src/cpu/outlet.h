/*
 * Where a pass's last side writes. A target far larger than the caches is written past them: piece
 * by piece into a small buffer, and from there in whole lines, which need not be read first.
 */
#ifndef PXF_CPU_OUTLET_H
#define PXF_CPU_OUTLET_H

#include "cpu/side.h"

/* One plane's buffer, whose first byte stands for the start of a line. */
typedef struct pxf_stream {
    uint8_t *buffer;
    uintptr_t begin, end; /* the addresses that it holds bytes for */
} pxf_stream;

typedef struct pxf_outlet {
    pxf_side_run side;
    pxf_picture target;
    int32_t stream_count; /* 0 where the side writes to the target itself */
    int32_t piece;        /* in pixels */
    pxf_stream streams[PXF_MAX_LANES];
} pxf_outlet;

bool pxf_outlet_start(pxf_outlet *outlet, const pxf_unit *unit, const pxf_side *side,
                      const pxf_axis axes[2], const pxf_picture *source);
/* As pxf_side_row. */
void pxf_outlet_row(pxf_outlet *outlet, int32_t y, int32_t left, int32_t right);
void pxf_outlet_finish(pxf_outlet *outlet);

#endif
