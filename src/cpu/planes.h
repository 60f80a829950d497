/* For steps that mix a pixel's lanes: rows of their input as planes, and planes to their result. */
#ifndef PXF_CPU_PLANES_H
#define PXF_CPU_PLANES_H

#include "cpu/step.h"

/* The columns from `left` up to `right`, with the step's border. */
typedef struct pxf_plane_reader {
    pxf_input input;
    pxf_dtype dtype; /* u8 or f32, as the input is */
    int32_t left, right, lanes;
    size_t stride; /* samples from plane to plane, with a vector or more to spare */
    uint8_t *packed, *spare;
} pxf_plane_reader;

/* Planes have room for `right - left` samples, and for `unit_size` more. */
bool pxf_plane_reader_start(pxf_plane_reader *reader, const pxf_unit *unit, int32_t left,
                            int32_t right, int32_t unit_size);
/* Zeroed, since slots work on to the end of their unit. */
void *pxf_take_planes(const pxf_plane_reader *reader, int32_t planes, pxf_dtype dtype);
bool pxf_start_plane_ring(const pxf_plane_reader *reader, pxf_ring *ring, int32_t rows,
                          int32_t planes, pxf_dtype dtype);

/* `dtype` is u8 or f32. */
void pxf_read_planes(pxf_plane_reader *reader, int32_t y, void *planes, pxf_dtype dtype);
/* Row `y` as floats, which is read unless the ring has it. */
const float *pxf_float_planes(pxf_plane_reader *reader, const pxf_ring *ring, int32_t y);
/* From planes of the reader's number and stride, to `count` packed pixels. Bytes stay bytes. */
void pxf_pack_planes(const pxf_plane_reader *reader, uint8_t *out, pxf_dtype out_dtype,
                     const void *planes, pxf_dtype dtype, size_t count);

static inline size_t pxf_whole_units(int32_t count, int32_t unit_size)
{
    return (size_t)pxf_ceil_div(count, unit_size) * (size_t)unit_size;
}

#endif
