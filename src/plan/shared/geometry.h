/* Crop, flip and pad as coordinates, and the positions that a chroma plane is read at. */
#ifndef PXF_PLAN_SHARED_GEOMETRY_H
#define PXF_PLAN_SHARED_GEOMETRY_H

#include "plan/shared/forms.h"

/*
 * One axis of a frame, which is a window on what lies under it: a source, or a step's result.
 * Position p, from 0 to `size`, shows the coordinate start + step * p. Coordinates from `low` up
 * to `high` are real. Only a padded frame shows others, and its border rule says what they hold.
 */
typedef struct pxf_axis {
    int32_t size, start, step, low, high;
} pxf_axis;

/* One image's way through a pass. With no step, `after` shows all of `before` unchanged. */
typedef struct pxf_geometry {
    pxf_axis before[2]; /* on the source; its size is the step's input's */
    int32_t made[2];    /* the size of the step's result */
    pxf_axis after[2];  /* on that result; its size is the target's */
} pxf_geometry;

PXF_INLINE pxf_axis pxf_whole_axis(int32_t size)
{
    pxf_axis axis = {size, 0, 1, 0, size};
    return axis;
}

PXF_INLINE int32_t pxf_axis_coordinate(pxf_axis axis, int32_t position)
{
    return axis.start + axis.step * position;
}

PXF_INLINE bool pxf_axis_holds(pxf_axis axis, int32_t coordinate)
{
    return coordinate >= axis.low && coordinate < axis.high;
}

/* The index below `size` that stands in for `index`. For a constant border, the nearest. */
PXF_INLINE int32_t pxf_border_index(int border, int32_t index, int32_t size)
{
    if (border <= PXF_BORDER_REPLICATE)
        return pxf_clamp(index, 0, size - 1);
    if ((uint32_t)index < (uint32_t)size)
        return index;
    int32_t period = border == PXF_BORDER_WRAP      ? size
                     : border == PXF_BORDER_REFLECT ? 2 * size
                                                    : pxf_max(2 * size - 2, 1);
    int32_t phase = index % period;
    if (phase < 0)
        phase += period;
    return phase < size ? phase : period - phase - (border == PXF_BORDER_REFLECT);
}

PXF_INLINE int32_t pxf_axis_fold(pxf_axis axis, int border, int32_t coordinate)
{
    return axis.low + pxf_border_index(border, coordinate - axis.low, axis.high - axis.low);
}

/* Any number, NaN too, as the nearest whole coordinate from `low` to `high`. */
PXF_INLINE int32_t pxf_nearest_within(double value, int32_t low, int32_t high)
{
    return value >= high ? high : value > low ? (int32_t)rint(value) : low;
}

/* Clips an edge pair to an axis of `size`, keeping at least the nearest pixel: {offset, size}. */
PXF_INLINE void pxf_clip_span(double begin, double end, int32_t size, int32_t span[2])
{
    span[0] = pxf_nearest_within(begin, 0, size - 1);
    span[1] = pxf_nearest_within(end, span[0] + 1, size) - span[0];
}

/* The size at which an image fits a canvas, keeping its shape. Sizes round half to even. */
PXF_INLINE void pxf_fit(const int32_t image[2], const int32_t canvas[2], bool enlarge,
                        int32_t fitted[2])
{
    double ratio = fmin((double)canvas[0] / image[0], (double)canvas[1] / image[1]);
    if (!enlarge)
        ratio = fmin(ratio, 1.0);
    for (int axis = 0; axis < 2; axis++)
        fitted[axis] = pxf_nearest_within(image[axis] * ratio, 1, canvas[axis]);
}

/* Chroma at a luma coordinate: `quarters` of sample `second`, and the rest of sample `first`. */
typedef struct pxf_chroma_taps {
    int32_t first, second, quarters;
} pxf_chroma_taps;

PXF_INLINE bool pxf_chroma_is_centered(int siting, int axis)
{
    return siting == PXF_SITING_CENTER || (siting == PXF_SITING_LEFT && axis == PXF_Y);
}

PXF_INLINE pxf_chroma_taps pxf_chroma_taps_at(int siting, int axis, int32_t luma, int32_t luma_size)
{
    int32_t quarters = siting == PXF_SITING_REPEAT
                           ? luma / 2 * 4
                           : pxf_max(2 * luma - pxf_chroma_is_centered(siting, axis), 0);
    pxf_chroma_taps taps = {quarters >> 2, pxf_min((quarters >> 2) + 1, (luma_size - 1) >> 1),
                            quarters & 3};
    return taps;
}

/* The chroma rows of a luma row, in any subsampled arrangement. In 4:2:2 it has its own. */
PXF_INLINE pxf_chroma_taps pxf_chroma_rows_at(int arrangement, int siting, int32_t y,
                                              int32_t height)
{
    pxf_chroma_taps own = {y, y, 0};
    return arrangement == PXF_CHROMA_PACKED ? own : pxf_chroma_taps_at(siting, PXF_Y, y, height);
}

#endif
