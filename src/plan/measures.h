/* The builder's passes that measure. */
#ifndef PXF_PLAN_MEASURES_H
#define PXF_PLAN_MEASURES_H

#include "plan/builder.h"

/*
 * Measuring for the open pass. A probe is a builder with a copy of that pass, which is cheaper to
 * repeat than to store. After any stages of its own, pxf_build_measure ends it; the kind,
 * `together` and what else the kind reads are the caller's to set, and it fills in the rest.
 */
pxf_status pxf_build_probe(pxf_builder *b, pxf_builder *probe);
pxf_status pxf_build_measure(pxf_builder *b, pxf_builder *probe, pxf_measure *measure);
/* A coefficient that the measure will have found. */
pxf_operand pxf_measured(const pxf_measure *measure, pxf_coefficient coefficient);

/* Ends the chain. The builder's shape is then that of the results, of type `result_dtype`. */
pxf_status pxf_build_last_measure(pxf_builder *b, pxf_measure measure);

/* What passes.c lends to measures.c. */
pxf_status pxf_build_close_pass(pxf_builder *b);
/* Scratch that lasts until the open pass has run. */
size_t pxf_build_lasting_scratch(pxf_builder *b, size_t size);

#endif
