/*
 * A load that does a side's first stages on the way. It covers what stands before and after most
 * resizes: video to RGB, and packed pixels to normalised planes.
 */
#ifndef PXF_CPU_FRONT_H
#define PXF_CPU_FRONT_H

#include "cpu/unit.h"

enum {
    PXF_MAX_COLUMN_SPAN = 11 /* so that a window holds the chroma of four columns */
};

/* Positions in a frame, in order. Each four from the first are within PXF_MAX_COLUMN_SPAN. */
typedef struct pxf_columns {
    const int32_t *positions;
    int32_t count;
} pxf_columns;

typedef enum pxf_front_kind {
    PXF_FRONT_NONE,
    PXF_FRONT_SPREAD,
    PXF_FRONT_YUV
} pxf_front_kind;

typedef struct pxf_front {
    pxf_front_kind kind;
    int32_t stages;               /* that it does */
    uint8_t lanes[PXF_MAX_LANES]; /* where those put each of the source's lanes */
    pxf_spread spread;
    pxf_yuv yuv;
    int32_t start, step;  /* the tables' pixel i has the coordinate start + step * i */
    uint8_t *unpacked[2]; /* a row of 4:2:2's luma, and of its chroma */
} pxf_front;

static inline bool pxf_stage_clamps_to_bytes(const pxf_stage *stage)
{
    pxf_stage_form form = stage->form;
    return form.kind == PXF_STAGE_CLAMP && form.dtype == PXF_U8 && form.rows == form.lanes;
}

/* Whether the pass's `before` side can make just the columns that a resize has weights for. */
bool pxf_front_can_skip_columns(const pxf_unit *unit);

/* With `columns`, coordinates are indices into them. Fails only for lack of memory. */
bool pxf_front_start(pxf_front *front, const pxf_unit *unit, const pxf_side *side, pxf_axis axis,
                     const pxf_picture *source, const pxf_columns *columns);

static inline bool pxf_front_takes(const pxf_front *front, pxf_span span)
{
    return front->kind == PXF_FRONT_SPREAD
               ? span.step != 0
               : front->kind == PXF_FRONT_YUV && span.step == front->step;
}

/* Writes packed floats for a span of any length, or does nothing and gives false. */
bool pxf_front_pack(const pxf_front *front, const pxf_slots *slots, uint8_t *out,
                    const pxf_picture *source, pxf_span span);

/* Leaves floats in `bank`, or where it can in `final`, which may be null. */
void pxf_front_load(const pxf_front *front, const pxf_slots *slots, pxf_block *block,
                    const pxf_picture *source, pxf_span span, pxf_bank *bank,
                    uint8_t *const *final);

#endif
