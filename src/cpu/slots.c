#include "cpu/slots.h"

const char *pxf_isa_name(pxf_isa isa)
{
    static const char *const names[PXF_ISAS] = {"c", "avx2", "avx512"};
    return names[isa];
}

pxf_isa pxf_best_isa(void)
{
    return PXF_ISA_C;
}

void pxf_slots_init(pxf_slots *slots, pxf_isa isa)
{
    (void)isa;
    pxf_slots_portable(slots);
}
