#ifndef PXF_API_CONTEXT_H
#define PXF_API_CONTEXT_H

#include "cpu/cpu.h"
#include "gpu/gpu.h"

struct pxf_context {
    pxf_device device;
    int32_t only_gpu; /* or -1 */
    pxf_cpu *cpu;
    pxf_gpu *gpu;
};

#endif
