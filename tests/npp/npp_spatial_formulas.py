"""As npp_formulas.py, for the calls of npp_cases/geometry.py and filters.py."""

from math import comb
from types import SimpleNamespace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from npp_calls import Image
from npp_cases.filters import MARGIN, MASKS
from npp_cases.geometry import CUBIC, LANCZOS, LINEAR, NEAREST, SUPER
from npp_formulas import formula, images_of, source_of, target_of, whole


def named(f, arguments):
    flat = [p for a in arguments for p in ((a.pointer, a.step) if isinstance(a, Image) else [a])]
    return SimpleNamespace(**dict(zip(f.names, flat, strict=True)))


def lagrange(d):
    return np.where(d < 1, (d - 2) * (d - 1) * (d + 1) / 2, (1 - d) * (d - 2) * (d - 3) / 6)


# The radius of each interpolation, and the weight at a distance.
KERNELS = {
    NEAREST: (0.5, np.ones_like),
    LINEAR: (1, lambda d: 1 - d),
    CUBIC: (2, lagrange),
    LANCZOS: (3, lambda d: np.sinc(d) * np.sinc(d / 3)),
}


def weights_at(positions, mode, count, ratio=1):
    """Of `count` samples, along a new last axis."""
    positions, samples = positions.astype(float)[..., None], np.arange(count)
    if mode == SUPER:  # beyond the edges lies black
        ends = [np.clip(positions + side * ratio / 2 - samples, -0.5, 0.5) for side in (-1, 1)]
        return (ends[1] - ends[0]) / ratio
    radius, weigh = KERNELS[mode]
    taps = np.floor(positions + 1 - radius) + np.arange(2 * radius)
    weights = weigh(abs(taps - positions))
    weights /= weights.sum(-1, keepdims=True)
    return (weights[..., None] * (taps.clip(0, count - 1)[..., None] == samples)).sum(-2)


def paste(f, planes, roi, values, is_written=True):
    """The destination, with the values in its region."""
    result = np.dstack([plane.pixels for plane in planes])[..., : f.dst.channels].astype(float)
    part = result[roi[1] : roi[1] + roi[3], roi[0] : roi[0] + roi[2]]
    np.copyto(part, whole(f, values), where=np.asarray(is_written)[..., None])
    return result


def along(first, ratio, outputs):
    """NPP's positions are floats."""
    return np.float32(float(np.float32(first)) + float(np.float32(ratio)) * outputs)


def resized(f, source, src_roi, planes, dst_roi, mode):
    """A batch sees what lies before the region, and starts a quarter early at any ratio."""
    in_batch, weights = "Batch" in f.name, []
    skipped = (0, 0) if in_batch and mode != SUPER else src_roi[:2]
    source = source[skipped[1] :, skipped[0] :, : f.src.channels]
    for axis in (1, 0):
        ratio = src_roi[2 + axis] / dst_roi[2 + axis]
        first = ratio / 2 - 0.5 if mode == SUPER else -0.25 * (in_batch or ratio < 1)
        positions = along(
            src_roi[axis] - skipped[axis] + first, ratio, np.arange(dst_roi[2 + axis])
        )
        weights.append(weights_at(positions, mode, source.shape[1 - axis], ratio))
    return paste(f, planes, dst_roi, np.einsum("yj,xi,jic->yxc", *weights, source, optimize=True))


@formula("Resize_")
def resize(f, arguments):
    a, planes = named(f, arguments), target_of(f, arguments)
    return resized(
        f, source_of(f, arguments), a.oSrcRectROI, planes, a.oDstRectROI, a.eInterpolation
    )


def resize_batch(f, arguments):
    """Each destination, and its values."""
    a, images = named(f, arguments), images_of(arguments)
    if "Advanced" in f.name:
        jobs = zip(a.pBatchSrc.points_to, a.pBatchDst.points_to, a.pBatchROI.array, strict=True)
    else:
        rois = [a.oSrcRectROI + a.oDstRectROI] * a.nBatchSize
        jobs = zip(images[::2], images[1::2], rois, strict=True)
    for src, dst, rois in jobs:
        yield dst, resized(f, src.pixels, rois[:4], [dst], rois[4:], a.eInterpolation)


@formula("ResizeSqrPixel_")
def resize_by(f, arguments):
    a, source, weights, inside = named(f, arguments), source_of(f, arguments), [], []
    if a.eInterpolation == SUPER:
        source = source[: sum(a.oSrcROI[1::2]), : sum(a.oSrcROI[::2])]
    for axis, factor, shift in (1, a.nYFactor, a.nYShift), (0, a.nXFactor, a.nXShift):
        outputs = a.oDstROI[axis] + np.arange(a.oDstROI[2 + axis])
        positions = along((0.5 - shift) / factor - 0.5, 1 / factor, outputs)
        weights.append(weights_at(positions, a.eInterpolation, source.shape[1 - axis], 1 / factor))
        starts = (outputs - shift) / factor if a.eInterpolation == SUPER else positions
        inside.append(starts < sum(a.oSrcROI[axis::2]))
    values = np.einsum("yj,xi,jic->yxc", *weights, source, optimize=True)
    return paste(f, target_of(f, arguments), a.oDstROI, values, np.outer(*inside))


def warped(f, arguments, roi, positions, before, after):
    """Positions may lie so far before the region's first pixel, and so far after its last."""
    a, source, weights, inside = named(f, arguments), source_of(f, arguments), [], True
    for axis in (1, 0):
        first, count = a.oSrcROI[axis::2]
        inside &= (positions[axis] >= first - before) & (
            positions[axis] < first + count - 1 + after
        )
        weights.append(
            weights_at(positions[axis].clip(first), a.eInterpolation, source.shape[1 - axis])
        )
    values = np.einsum("yxic,yxi->yxc", np.tensordot(weights[0], source, 1), weights[1])
    return paste(f, target_of(f, arguments), roi, values, inside)


@formula("Remap_")
def remap(f, arguments):
    a = named(f, arguments)
    positions = [pointer.to.pixels[..., 0] for pointer in (a.pXMap, a.pYMap)]
    return warped(f, arguments, (0, 0, *a.oDstSizeROI), positions, 0.5, 1)


@formula("Rotate|Warp")
def warp(f, arguments):
    a = named(f, arguments)
    if f.family == "Rotate":
        c, s = np.cos(np.radians(a.nAngle)), np.sin(np.radians(a.nAngle))
        a.aCoeffs = np.array([[c, s, a.nShiftX], [-s, c, a.nShiftY], [0, 0, 1]])
    back = a.aCoeffs if "Back" in f.name else np.linalg.inv(a.aCoeffs)
    x, y = np.meshgrid(*(a.oDstROI[axis] + np.arange(a.oDstROI[2 + axis]) for axis in (0, 1)))
    points = np.tensordot(back, [x, y, np.ones_like(x)], 1)
    return warped(f, arguments, a.oDstROI, points[:2] / points[2], 0.5 * (f.family == "Rotate"), 0)


def windows(f, a, size, before=None):
    """Each pixel's window of each channel, as the last two axes. It starts `before` the pixel."""
    image, before = a.pSrc.to, np.floor_divide(size, 2) if before is None else before
    pixels = image.array.reshape(len(image.array), -1, image.samples)[..., : f.src.channels]
    for axis, start in enumerate((image.left, image.top)):
        real = -MARGIN, a.oSizeROI[axis] + MARGIN - 1
        if hasattr(a, "oSrcSize"):
            real = -a.oSrcOffset[axis], a.oSrcSize[axis] - a.oSrcOffset[axis] - 1
        places = np.arange(a.oSizeROI[axis] + size[axis] - 1) - before[axis]
        pixels = pixels.take(start + places.clip(*real), 1 - axis)
    return sliding_window_view(pixels.astype(float), size[::-1], (0, 1))


def correlated(f, a, kernel, before=None):
    return np.tensordot(windows(f, a, kernel.shape[::-1], before), kernel)


@formula("Filter(Border)?(32f)?_")
def convolution(f, arguments):
    a = named(f, arguments)
    if f.name == "nppiFilter_32f_C1R" and a.oKernelSize in ((3, 3), (5, 5)):
        a.oSrcSize, a.oSrcOffset = a.oSizeROI, (0, 0)
    sums = correlated(f, a, a.pKernel.array[::-1, ::-1], np.subtract(a.oKernelSize, a.oAnchor) - 1)
    if f.takes("nDivisor"):
        sums = np.float32(sums) * np.float32(1 / a.nDivisor)
    return whole(f, sums, np.trunc)


@formula("Filter(Box|Median)(Border)?_")
def box_or_median(f, arguments):
    a, average = named(f, arguments), np.mean if "Box" in f.name else np.median
    return whole(f, average(windows(f, a, a.oMaskSize, a.oAnchor), (-2, -1)), np.trunc)


@formula("FilterGauss")
def gauss(f, arguments):
    a = named(f, arguments)
    side = MASKS[a.eMaskSize]
    bell = np.exp(-0.5 * ((np.arange(side) - side // 2) / (0.4 + 0.2 * side)) ** 2)
    return whole(f, correlated(f, a, np.outer(bell, bell) / bell.sum() ** 2), np.trunc)


@formula("FilterSharpen")
def sharpen(f, arguments):
    sums = correlated(f, named(f, arguments), np.pad([[16]], 1, constant_values=-1))
    return whole(f, sums / 8, lambda values: np.trunc(values + 3 / 8))


@formula("FilterSobel")
def sobel(f, arguments):
    a = named(f, arguments)
    side = MASKS[getattr(a, "eMaskSize", 200)]
    slope = [-1, 0, 1] if side == 3 else [-1, -2, 0, 2, 1]
    down = np.outer(slope, [comb(side - 1, k) for k in range(side)])
    return correlated(f, a, down if "Horiz" in f.name else down.T)


@formula("Erode|Dilate")
def morphology(f, arguments):
    a, extreme = named(f, arguments), np.min if "Erode" in f.name else np.max
    return extreme(windows(f, a, a.oMaskSize, a.oAnchor)[..., a.pMask.array != 0], -1)


@formula("CFAToRGB")
def mosaic(f, arguments):
    """A missing colour is the mean of its nearest samples. Green's may be those along an edge."""
    a = named(f, arguments)
    red_x, red_y = [(1, 1), (0, 0), (0, 1), (1, 0)][a.eGrid]
    y, x = np.indices(a.oSrcSize[::-1])
    colours = (x + red_x) % 2 + (y + red_y) % 2
    near = sliding_window_view(np.pad(source_of(f, arguments)[..., 0], 2, "reflect"), (5, 5))
    kinds = sliding_window_view(np.pad(colours, 1, "reflect"), (3, 3))
    own, lines = near[..., 2, 2], (near[..., 2, :], near[..., :, 2])
    red, green, blue = (near[..., 1:4, 1:4].mean((2, 3), where=kinds == c) for c in range(3))
    bends = [abs(line[..., ::4].mean(-1) - own) for line in lines]
    choices = [colours == 1, bends[0] < bends[1], bends[1] < bends[0]]
    green = np.select(choices, [own, *(line[..., 1::2].mean(-1) for line in lines)], green)
    return np.trunc(np.dstack([red, green, blue]))


def prewitt(f, arguments):
    """Each destination, and its values: those of the channel whose gradient is the longest."""
    a, left = named(f, arguments), np.tile([1, 0, -1], (3, 1))
    x, y = correlated(f, a, left), correlated(f, a, -left.T)
    longest = np.hypot(x, y).argmax(-1, keepdims=True)
    x, y = (np.take_along_axis(slopes, longest, -1) for slopes in (x, y))
    length = abs(x) + abs(y) if a.eNorm == 1 else whole(f, np.hypot(x, y), np.trunc)
    return zip(images_of(arguments)[1:], (x, y, length, np.arctan2(y + 0.0, x + 0.0)), strict=True)
