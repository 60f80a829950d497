#include "cpu/slots.h"

#ifdef PXF_HAVE_AVX2
#include <cpuid.h>
#endif

#ifdef __aarch64__
static const char *const names[PXF_ISAS] = {"c", "neon"};
static const char choices[] = "c or neon";
#else
static const char *const names[PXF_ISAS] = {"c", "avx2", "avx512"};
static const char choices[] = "c, avx2 or avx512";
#endif

const char *pxf_isa_name(pxf_isa isa)
{
    return names[isa];
}

const char *pxf_isa_choices(void)
{
    return choices;
}

#if defined(PXF_HAVE_AVX2)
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
#elif defined(PXF_HAVE_NEON)
/* Every 64-bit Arm processor has it. */
pxf_isa pxf_best_isa(void)
{
    return PXF_ISA_NEON;
}
#else
pxf_isa pxf_best_isa(void)
{
    return PXF_ISA_C;
}
#endif

void pxf_slots_init(pxf_slots *slots, pxf_isa isa)
{
#define FILL(family, set) pxf_fill_##family##_##set(slots);
#define FILL_SET(level, set)            \
    if (isa >= (level)) {               \
        PXF_EACH_SLOT_FAMILY(FILL, set) \
    }
    *slots = (pxf_slots){0};
    PXF_EACH_SLOT_FAMILY(FILL, c)
#ifdef PXF_HAVE_AVX2
    FILL_SET(PXF_ISA_AVX2, avx2)
    slots->prefetches_near = __builtin_cpu_is("intel");
#endif
#ifdef PXF_HAVE_AVX512
    FILL_SET(PXF_ISA_AVX512, avx512)
#endif
#ifdef PXF_HAVE_NEON
    FILL_SET(PXF_ISA_NEON, neon)
#endif
    (void)isa;
}
