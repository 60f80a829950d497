/* One side of a pass at work: from a picture, through a frame and its stages, to another. */
#ifndef PXF_CPU_SIDE_H
#define PXF_CPU_SIDE_H

#include "cpu/byte_map.h"
#include "cpu/front.h"
#include "cpu/shortcut.h"

/* The quickest way that the pixels which are not padding can go. */
typedef enum pxf_route {
    PXF_ROUTE_COPY,         /* packed on both ends, and unchanged */
    PXF_ROUTE_CONVERT,      /* likewise, but to or from floats */
    PXF_ROUTE_AFFINE,       /* packed bytes through one affine stage */
    PXF_ROUTE_AFFINE_LANES, /* likewise, with numbers for each lane */
    PXF_ROUTE_BYTE_MAP,     /* packed bytes through one byte map */
    PXF_ROUTE_COMBINE, /* packed bytes or floats through one stage with a second image like them */
    PXF_ROUTE_OVERLAY, /* a copy, and then rectangles over it */
    PXF_ROUTE_WINDOW,  /* a copy, but for the window that its stages change */
    PXF_ROUTE_SAMPLES, /* packed on both ends with every lane treated alike, so never split */
    PXF_ROUTE_PIXELS
} pxf_route;

typedef struct pxf_side_run {
    const pxf_unit *unit;
    const pxf_side *side;
    pxf_axis axes[2];
    int32_t real[2];            /* the columns that are not padding */
    pxf_picture source, target; /* their addresses may be changed between rows */
    pxf_route route;
    pxf_shortcut shortcut; /* which takes what pixels it can before the route does */
    pxf_front front;
    bool in_place;
    pxf_stages stages;
    pxf_byte_map *byte_maps; /* in place of the stages; or null */
    int32_t window[2][2];
    float affine[2 * PXF_MAX_LANES];
    int32_t fill; /* the fill stage's index, or -1 */
    pxf_bank *banks;
    pxf_block padding; /* as stored, where all of it is one colour; otherwise of no pixels */
    const uint8_t *packed_padding; /* the same for a packed target; or null */
    bool has_margins;              /* a copied row has one short run of padding on each side */
    pxf_span margins[2];
} pxf_side_run;

bool pxf_side_start(pxf_side_run *run, const pxf_unit *unit, const pxf_side *side,
                    const pxf_axis axes[2], const pxf_picture *source, const pxf_picture *target,
                    const pxf_columns *columns);

/* Writes the frame's positions from `left` up to `right` of row `y` to the same in the target. */
void pxf_side_row(const pxf_side_run *run, int32_t y, int32_t left, int32_t right);

/* Whether the side does nothing to the values of real pixels. */
bool pxf_side_is_plain(const pxf_side *side);

/* The first run that a border folds some indices into. They are all outside, on one side. */
pxf_span pxf_folded_run(pxf_border border, int32_t index, int32_t step, int32_t size, int32_t most);

/* The positions, from range[0] up to range[1], at which an axis shows real coordinates. */
void pxf_axis_real_range(pxf_axis axis, int32_t range[2]);

#endif
