/* The step that writes 4:2:0. It has planes of two sizes, so it stores them itself. */
#ifndef PXF_CPU_SUBSAMPLE_H
#define PXF_CPU_SUBSAMPLE_H

#include "cpu/unit.h"

/* Takes each pair of rows whose first is the unit's. Fails only for lack of memory. */
bool pxf_subsample_unit(const pxf_unit *unit);

#endif
