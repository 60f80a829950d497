/* Small square filters, by the slots that roll down an image. */
#ifndef PXF_CPU_ROLL_H
#define PXF_CPU_ROLL_H

#include "cpu/step.h"

typedef struct pxf_roll_plan {
    pxf_roll_kind kind;
    pxf_dtype input, result;
    int32_t corner[2]; /* of the square, from the pixel */
    pxf_roll roll;     /* its side, finish and terms */
} pxf_roll_plan;

/* Null if memory has run out. */
pxf_maker *pxf_start_roll(const pxf_unit *unit, pxf_request request, const pxf_roll_plan *plan);

#endif
