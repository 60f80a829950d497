/* A step at work: it makes packed rows of its result on demand, fastest from the top down. */
#ifndef PXF_CPU_STEP_H
#define PXF_CPU_STEP_H

#include "cpu/input.h"

#include <pixfuse/value.h>

typedef struct pxf_request {
    int32_t left, right; /* the columns of the result that are shown */
    bool as_bytes;       /* the result is stored as bytes at once, so the step may round it */
} pxf_request;

/* Each kind of step keeps its state in a struct that begins with this one. */
typedef struct pxf_maker {
    void (*make)(struct pxf_maker *maker, int32_t y, int32_t rows, uint8_t *out, ptrdiff_t stride);
    pxf_dtype dtype;
    int32_t band; /* the rows that it likes to make at once */
} pxf_maker;

/* These give null if memory has run out. */
pxf_maker *pxf_start_nearest(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_resize(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_stencil(const pxf_unit *unit, pxf_request request); /* or a median */
pxf_maker *pxf_start_demosaic(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_bilateral(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_jpeg(const pxf_unit *unit, pxf_request request);
/* These two make no rows, but work on their scratch memory itself. */
bool pxf_find_ridges(const pxf_unit *unit);
bool pxf_link_ridges(const pxf_unit *unit);
pxf_maker *pxf_start_edges(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_warp(const pxf_unit *unit, pxf_request request);
/* Of a warp with a clip: for each of the last rows made, at most a band, which pixels to write. */
const bool *pxf_warp_written(const pxf_maker *warp);

typedef pxf_maker *pxf_starter(const pxf_unit *unit, pxf_request request);

/* For a step with a window of `dtype`: reads all but the ends of a wide row where it lies. */
pxf_maker *pxf_start_in_parts(const pxf_unit *unit, pxf_request request, pxf_dtype dtype,
                              pxf_starter *start);

enum {
    /* More rows than the cache has ways could collide in it; a ring's never do. */
    PXF_MOST_ROWS_IN_PLACE = 7,
    PXF_MAX_BOX_HEIGHT = INT16_MAX / UINT8_MAX
};

/* For bytes whose sums stay below 2^24. The box's corner is relative to the pixel. */
pxf_maker *pxf_start_box(const pxf_unit *unit, pxf_request request, pxf_box box, pxf_finish finish);
/* Such a mean is never near a half, so a division in integers rounds as the float does. */
bool pxf_box_is_odd_mean(pxf_box box, pxf_finish finish);

static inline pxf_finish pxf_scaling_finish(pxf_request request, float scale)
{
    return (pxf_finish){request.as_bytes ? PXF_SCALE_TO_BYTE : PXF_SCALE_TO_FLOAT, scale, 0, 0};
}

static inline pxf_finish pxf_rounding_finish(pxf_finish_kind kind, int32_t shift)
{
    return (pxf_finish){kind, 1, (1 << shift) >> 1, shift};
}

#endif
