/* From a chain of operations to passes. */
#ifndef PXF_OPS_LOWER_H
#define PXF_OPS_LOWER_H

#include "plan/builder.h"

/* All that can be checked without images. */
pxf_status pxf_check_ops(const pxf_op *ops, size_t op_count);

pxf_status pxf_lower_chain(pxf_builder *b, const pxf_op *ops, size_t op_count);

/* Converts to the target's colour and type, and finishes the plan. */
pxf_status pxf_lower_store(pxf_builder *b, const pxf_pixels *target);

#endif
