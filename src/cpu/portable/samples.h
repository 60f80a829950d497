/* What the files of portable slots share. Samples need not be aligned, so they are copied. */
#ifndef PXF_CPU_PORTABLE_SAMPLES_H
#define PXF_CPU_PORTABLE_SAMPLES_H

#include "cpu/slots.h"

/* A move, even where the size is no constant. */
PXF_INLINE void copy_sample(void *to, const void *from, int size)
{
    if (size == 1)
        memcpy(to, from, 1);
    else if (size == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 4);
}

PXF_INLINE float get(int dtype, const void *samples, ptrdiff_t index)
{
    uint32_t bits = 0;
    int size = PXF_SAMPLE_SIZE(dtype);
    copy_sample(&bits, (const char *)samples + index * size, size);
    return pxf_decode(dtype, bits);
}

PXF_INLINE void put(int dtype, void *samples, size_t index, float value)
{
    uint32_t bits = pxf_encode(dtype, value);
    int size = PXF_SAMPLE_SIZE(dtype);
    copy_sample((char *)samples + index * size, &bits, size);
}

#endif
