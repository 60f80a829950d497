/* The steps that are built on a stencil's window, or on its sums. */
#ifndef PXF_CPU_DETAIL_H
#define PXF_CPU_DETAIL_H

#include "cpu/step.h"

/* These give null if memory has run out. */
pxf_maker *pxf_start_keeping_edges(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_gradient(const pxf_unit *unit, pxf_request request);
pxf_maker *pxf_start_morphology(const pxf_unit *unit, pxf_request request);

#endif
