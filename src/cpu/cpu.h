/* The executor for the CPU. All of it may be called from many threads at once. */
#ifndef PXF_CPU_CPU_H
#define PXF_CPU_CPU_H

#include "plan/plan.h"

#include <pixfuse/pixfuse.h>

typedef struct pxf_cpu pxf_cpu;

/* Reads `threads` and `parallel_for` of the options, and PIXFUSE_ISA. Starts no thread yet. */
pxf_status pxf_cpu_create(pxf_cpu **cpu, const pxf_context_options *options);
void pxf_cpu_destroy(pxf_cpu *cpu);

const char *pxf_cpu_isa_name(const pxf_cpu *cpu);
int32_t pxf_cpu_threads(const pxf_cpu *cpu);

/* Fails only for lack of memory. */
pxf_status pxf_cpu_run(pxf_cpu *cpu, const pxf_plan *plan);

#endif
