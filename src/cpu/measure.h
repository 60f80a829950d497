/* Passes that measure. */
#ifndef PXF_CPU_MEASURE_H
#define PXF_CPU_MEASURE_H

#include "cpu/unit.h"

/* Every pass runs its units between these two calls, which do nothing unless it measures. */
void pxf_measure_clear(const pxf_plan *plan, const pxf_pass *pass);
void pxf_measure_finish(const pxf_plan *plan, const pxf_pass *pass);

bool pxf_measure_unit(const pxf_unit *unit);

#endif
