#include "cpu/slots.h"

#ifdef PXF_HAVE_AVX2
#include <cpuid.h>
#endif

const char *pxf_isa_name(pxf_isa isa)
{
    static const char *const names[PXF_ISAS] = {"c", "avx2", "avx512"};
    return names[isa];
}

#ifdef PXF_HAVE_AVX2
static bool has_f16c(void)
{
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_F16C);
}

/* AVX-512 means Ice Lake's or Zen 4's: earlier processors slow their clocks for it. */
pxf_isa pxf_best_isa(void)
{
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !has_f16c())
        return PXF_ISA_C;
#ifdef PXF_HAVE_AVX512
    bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                  __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vnni");
    return avx512 ? PXF_ISA_AVX512 : PXF_ISA_AVX2;
#else
    return PXF_ISA_AVX2;
#endif
}
#else
pxf_isa pxf_best_isa(void)
{
    return PXF_ISA_C;
}
#endif

void pxf_slots_init(pxf_slots *slots, pxf_isa isa)
{
#define FILL_PORTABLE(name) pxf_fill_##name##_c(slots);
#define FILL_AVX2(name) pxf_fill_##name##_avx2(slots);
#define FILL_AVX512(name) pxf_fill_##name##_avx512(slots);
    *slots = (pxf_slots){0};
    PXF_EACH_SLOT_FAMILY(FILL_PORTABLE)
#ifdef PXF_HAVE_AVX2
    if (isa >= PXF_ISA_AVX2) {
        PXF_EACH_SLOT_FAMILY(FILL_AVX2)
    }
#endif
#ifdef PXF_HAVE_AVX512
    if (isa >= PXF_ISA_AVX512) {
        PXF_EACH_SLOT_FAMILY(FILL_AVX512)
    }
#endif
    (void)isa;
}
