/*
 * Rows into columns. Each window transposes a square of pixels, which 3, 6 or 12 bytes do not fill.
 */
#ifndef PXF_CPU_VECTOR_TURN_H
#define PXF_CPU_VECTOR_TURN_H

#include "cpu/vector/vocabulary.h"

PXF_INLINE int cell_of(int size)
{
    return size % 3 ? size : size / 3 * 4;
}

/* Byte `i` of a shuffle that gives each pixel a cell, and of its reverse. */
PXF_INLINE int to_cells(int i, int size)
{
    return i / cell_of(size) * size + i % cell_of(size);
}

PXF_INLINE int from_cells(int i, int size)
{
    return i / size * cell_of(size) + i % size;
}

PXF_INLINE vec zip_cells(vec a, vec b, int cell, int half)
{
    if (half)
        return cell == 1   ? v_zip_high8(a, b)
               : cell == 2 ? v_zip_high16(a, b)
               : cell == 4 ? v_zip_high32(a, b)
                           : v_zip_high64(a, b);
    return cell == 1   ? v_zip_low8(a, b)
           : cell == 2 ? v_zip_low16(a, b)
           : cell == 4 ? v_zip_low32(a, b)
                       : v_zip_low64(a, b);
}

/* A window's worth of rows of the result, each a vector long. */
PXF_INLINE void turn_block(int size, uint8_t *out, ptrdiff_t out_stride, const uint8_t *in,
                           int32_t in_stride)
{
    int cell = cell_of(size);
    int side = PXF_WINDOW / cell;
    int32_t offsets[VEC_WINDOWS];
    foreach(w, VEC_WINDOWS) offsets[w] = w * side * in_stride;
    vec v[PXF_WINDOW];
    foreach(k, side)
    {
        v[k] = v_load_windows(in + (ptrdiff_t)k * in_stride, offsets, 1);
        v[k] = cell == size || side == 1 ? v[k] : v_shuffle(v[k], V_PATTERN(to_cells, size));
    }
    foreach(round, __builtin_ctz(side))
    {
        vec zipped[PXF_WINDOW];
        foreach(k, side) zipped[k] = zip_cells(v[k / 2], v[k / 2 + side / 2], cell, k % 2);
        foreach(k, side) v[k] = zipped[k];
    }
    foreach(k, side)
    {
        v[k] = cell == size || side == 1 ? v[k] : v_shuffle(v[k], V_PATTERN(from_cells, size));
        v_store_part(out + k * out_stride, cell == size ? v[k] : v_compact(v[k], 3),
                     VEC_BYTES / cell * size);
    }
}

PXF_INLINE void turn_as(int size, uint8_t *out, ptrdiff_t out_stride, const pxf_patch *patch)
{
    size_t rows = PXF_WINDOW / cell_of(size);
    size_t columns = rows * VEC_WINDOWS;
    size_t width = patch->width;
    size_t height = patch->height;
    int32_t stride = patch->across[PXF_Y] > 0 ? patch->row_stride : -patch->row_stride;
    const uint8_t *in = patch->pixels + (patch->origin[PXF_Y] >> 32) * patch->row_stride;
    if (patch->down[PXF_X] < 0) {
        out += (ptrdiff_t)(height - 1) * out_stride;
        out_stride = -out_stride;
    }
    size_t asked = 0; /* rows of the next patch, of the source and of the result alike */
    for (size_t y = 0; y < height; y = next_step(y, rows, height)) {
        for (; asked < y + rows; asked++) {
            prefetch(in, (ptrdiff_t)asked * stride + patch->ahead, PXF_PATCH_WIDTH * size + 63);
            prefetch(out, (ptrdiff_t)asked * out_stride + PXF_PATCH_WIDTH * size + 63,
                     PXF_PATCH_WIDTH * size);
        }
        for (size_t x = 0; x < width; x = next_step(x, columns, width))
            turn_block(size, out + (ptrdiff_t)y * out_stride + x * size, out_stride,
                       in + (ptrdiff_t)x * stride + y * size, stride);
    }
}

/* Calls f(size, ...) with a constant, for each size that a pixel can have. */
#define WITH_PIXEL_SIZE(f, size, ...)                  \
    ((size) <= 4    ? WITH_LANES(f, size, __VA_ARGS__) \
     : (size) == 6  ? f(6, __VA_ARGS__)                \
     : (size) == 8  ? f(8, __VA_ARGS__)                \
     : (size) == 12 ? f(12, __VA_ARGS__)               \
                    : f(16, __VA_ARGS__))

#endif
