#ifndef PXF_PLAN_EXPLAIN_H
#define PXF_PLAN_EXPLAIN_H

#include "core/text.h"
#include "plan/plan.h"

/* The passes, a line for each part, with the first image's sizes and values. */
void pxf_print_plan(pxf_text *text, const pxf_plan *plan);

#endif
