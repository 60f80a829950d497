/*
 * Planning costs a third as much as a launch, and loops repeat their calls on the same buffers. So
 * a context remembers recent calls that came to one launch on a GPU. The same call again only has
 * its memory checked, which may have been freed since, and is launched as before.
 */
#ifndef PXF_API_REPLAY_H
#define PXF_API_REPLAY_H

#include "api/call.h"

/* All that a call's plan depends on, with no pointers but those to the device's memory. */
typedef struct pxf_call_key {
    size_t size;  /* 0 for a call that cannot be remembered */
    size_t place; /* in the context's table */
    uint64_t words[126];
} pxf_call_key;

typedef struct pxf_call_record {
    pxf_call_key key;
    pxf_gpu_recording launch;
} pxf_call_record;

/* True if the call was a repeat and has been made. If not, `record` has its key. */
bool pxf_replay(pxf_context *ctx, const pxf_batch *src, const pxf_batch *dst, const pxf_op *ops,
                size_t op_count, const pxf_run_options *options, pxf_call_record *record,
                pxf_status *status);

/* After a run that succeeded under pxf_gpu_record(&record->launch), and used no scratch. */
void pxf_remember(pxf_context *ctx, const pxf_call_record *record, const pxf_call *c);

#endif
