/* The headers in this folder compile both as C11 and, inside the kernels, as CUDA or HIP. */
#ifndef PXF_PLAN_SHARED_DIALECT_H
#define PXF_PLAN_SHARED_DIALECT_H

#include <pixfuse/enums.h>

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define PXF_ON_GPU
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#ifdef __HIPCC_RTC__
#define memcpy __builtin_memcpy /* hipRTC's own is a loop */
#endif
#define PXF_INLINE static __device__ __forceinline__
#define PXF_UNROLL _Pragma("unroll")
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#define PXF_INLINE static inline __attribute__((always_inline))
#define PXF_UNROLL _Pragma("GCC unroll 16")
#endif

#ifdef __cplusplus
#define PXF_CONSTANT static constexpr
#else
#define PXF_CONSTANT static inline
#endif

enum {
    PXF_X,
    PXF_Y
};

enum {
    PXF_MAX_LANES = 4, /* the channels that a pass holds at once */
    PXF_LEVELS = 256   /* the entries of a histogram or a lookup table */
};

PXF_INLINE int32_t pxf_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

PXF_INLINE int32_t pxf_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

PXF_INLINE int32_t pxf_clamp(int32_t value, int32_t low, int32_t high)
{
    return pxf_min(pxf_max(value, low), high);
}

PXF_INLINE int32_t pxf_ceil_div(int32_t value, int32_t divisor)
{
    return (value + divisor - 1) / divisor;
}

/* The number at `index` of a caller's array, which need not be aligned on the host. */
PXF_INLINE double pxf_element_at(const void *array, int element, int32_t index)
{
#ifdef PXF_ON_GPU
#define PXF_RETURN_ELEMENT(type) return (double)((const type *)array)[index]
#else
#define PXF_RETURN_ELEMENT(type)                                                     \
    do {                                                                             \
        type number;                                                                 \
        memcpy(&number, (const char *)array + index * sizeof number, sizeof number); \
        return (double)number;                                                       \
    } while (0)
#endif
    switch (element) {
    case PXF_ELEMENT_F32:
        PXF_RETURN_ELEMENT(float);
    case PXF_ELEMENT_F64:
        PXF_RETURN_ELEMENT(double);
    case PXF_ELEMENT_I32:
        PXF_RETURN_ELEMENT(int32_t);
    case PXF_ELEMENT_I64:
        PXF_RETURN_ELEMENT(int64_t);
    default:
        PXF_RETURN_ELEMENT(uint8_t);
    }
#undef PXF_RETURN_ELEMENT
}

#endif
