/* What the files of portable slots share. Samples need not be aligned, so they are copied. */
#ifndef PXF_CPU_PORTABLE_SAMPLES_H
#define PXF_CPU_PORTABLE_SAMPLES_H

#include "cpu/slots.h"

PXF_INLINE float get(int dtype, const void *samples, ptrdiff_t index)
{
    uint32_t bits = 0;
    memcpy(&bits, (const char *)samples + index * PXF_SAMPLE_SIZE(dtype),
           pxf_min(PXF_SAMPLE_SIZE(dtype), sizeof bits));
    return pxf_decode(dtype, bits);
}

PXF_INLINE void put(int dtype, void *samples, size_t index, float value)
{
    uint32_t bits = pxf_encode(dtype, value);
    memcpy((char *)samples + index * PXF_SAMPLE_SIZE(dtype), &bits,
           pxf_min(PXF_SAMPLE_SIZE(dtype), sizeof bits));
}

#endif
