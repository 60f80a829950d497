/* What the entry points that take a chain share: each reads its batches, lowers the chain, and goes
 * on. */
#ifndef PXF_API_CALL_H
#define PXF_API_CALL_H

#include "api/placement.h"
#include "plan/builder.h"

/* All that one call works with. */
typedef struct pxf_call {
    pxf_run_options options;
    pxf_pixels src, dst;
    bool has_dst;
    bool tracks_points; /* these two may be set before lowering */
    pxf_question *question;
    pxf_builder builder;
    pxf_placement placement;
    pxf_arena arena;
} pxf_call;

/* End the call even if this fails. */
pxf_status pxf_call_begin(pxf_call *c, const pxf_batch *src, const pxf_run_options *options);
pxf_status pxf_call_end(pxf_call *c, pxf_status status);
/* With no outputs, the operations are only checked and the builder is left with no plan. */
pxf_status pxf_call_lower(pxf_call *c, const pxf_op *ops, size_t op_count, int32_t count);
pxf_status pxf_call_make_plan(pxf_call *c, const pxf_batch *dst, const pxf_op *ops,
                              size_t op_count);

#endif
