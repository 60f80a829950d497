"""Resizes and warps."""

import numpy as np

from npp_calls import Buffer, Form

from . import Case, cases

NEAREST, LINEAR, CUBIC, SUPER, LANCZOS = 1, 2, 4, 8, 16


def interpolation(f, draw):
    """Each of those that NPP has for the function, in turn."""
    modes = [LINEAR, NEAREST, CUBIC] + [SUPER] * ("Resize" in f.name)
    modes += [LANCZOS] * (f.family in ("Resize", "ResizeSqrPixel", "Remap") and "16f" not in f.name)
    return modes[(draw.trial + draw.first) % len(modes)]


def interpolated(f, arguments, mode, farthest=0):
    """NPP's Lanczos weights are 1e-4 off, and a warp's positions up to `farthest` are floats."""
    dtype, outliers = f.dst.dtype, 1e-3 * bool(farthest)
    if mode == NEAREST:
        return Case(arguments, outliers=outliers)
    error = (1e-4 if mode == LANCZOS else 1e-5) + farthest * 2**-21
    if dtype.kind == "f":
        return Case(arguments, 600 * error, np.finfo(dtype).eps, outliers)
    return Case(arguments, np.ceil(error * 256**dtype.itemsize), outliers=outliers)


def regions(draw, mode):
    """The size and region of a source, and of its destination."""
    while True:
        sizes = draw.size(least=3), draw.size(least=2)
        src, dst = (draw.region(size) for size in sizes)
        if mode != SUPER or (src[2] > dst[2] and src[3] > dst[3]):
            return sizes[0], src, sizes[1], dst


@cases("Resize_")
def resize(f, draw):
    mode = interpolation(f, draw)
    src_size, src_roi, dst_size, dst_roi = regions(draw, mode)
    src, dst = draw.planes(f.src, src_size), draw.planes(f.dst, dst_size)
    return interpolated(f, [*src, src_size, src_roi, *dst, dst_size, dst_roi, mode], mode)


def image_list(images, with_sizes):
    """NppiImageDescriptors or, from sources and destinations in turn, NppiResizeBatchCXRs."""

    def fields(image, address):
        rest = [*image.size, 0] if with_sizes else [0]
        return np.append(np.uint64([address(image)]).view(np.int32), np.int32([image.step, *rest]))

    return Buffer(lambda address: np.array([fields(image, address) for image in images]))


@cases(r"ResizeBatch_\w+R$")
def resize_batch(f, draw):
    mode, count = interpolation(f, draw), draw.integer(2, 4)
    shapes = regions(draw, mode)
    images = [draw.image(f.src, size) for size in shapes[::2] * count]
    return interpolated(f, [*shapes, mode, image_list(images, False), count], mode)


@cases("ResizeBatch_.*Advanced")
def resize_each(f, draw):
    mode = interpolation(f, draw)
    shapes = [regions(draw, mode) for _ in range(draw.integer(2, 4))]
    lists = [image_list([draw.image(f.src, s[k]) for s in shapes], True) for k in (0, 2)]
    rois = Buffer(np.int32([s[1] + s[3] for s in shapes]))
    largest = np.max([s[2] for s in shapes], axis=0)
    return interpolated(f, [*largest, *lists, rois, len(shapes), mode], mode)


def source(f, draw):
    size = draw.size(least=6)
    return {"pSrc": draw.pixels(f.src, size), "oSrcSize": size, "oSrcROI": draw.region(size, 5)}


@cases("ResizeSqrPixel_")
def resize_by(f, draw):
    mode, src, size = interpolation(f, draw), source(f, draw), draw.size(least=4)
    factors = draw.rng.uniform(0.3, 0.95 if mode == SUPER else 2.5, 2)
    # NPP's wider filters leave rows out of a region with an offset.
    roi = (0, 0, *size) if mode in (CUBIC, LANCZOS) else draw.region(size)
    # Whether it writes the pixel before a fractional start follows no rule that we could find.
    shifts = roi[:2] - factors * src["oSrcROI"][:2] - draw.rng.uniform(0, 1, 2) * (draw.trial % 2)
    numbers = dict(
        zip(("nXFactor", "nYFactor", "nXShift", "nYShift"), [*factors, *shifts], strict=True)
    )
    dst = {"pDst": draw.pixels(f.dst, size), "oDstROI": roi}
    return interpolated(f, f.arguments(**src, **dst, **numbers, eInterpolation=mode), mode)


@cases("Remap_")
def remap(f, draw):
    mode, src, size = interpolation(f, draw), source(f, draw), draw.size()
    maps = {name: draw.image(Form(np.dtype(np.float32)), size) for name in ("pXMap", "pYMap")}
    for image, side in zip(maps.values(), src["oSrcSize"], strict=True):
        image.array[...] = draw.rng.uniform(-1.5, side + 1, image.array.shape)
    dst = {"pDst": draw.pixels(f.dst, size), "oDstSizeROI": size}
    return interpolated(f, f.arguments(**src, **maps, **dst, eInterpolation=mode), mode)


def transform(f, draw, src_roi, dst_roi):
    """The arguments of one that takes the middle of a region to near that of the other."""
    angle = draw.rng.uniform(-180, 180)
    c, s = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    matrix = np.array([[c, s, 0], [-s, c, 0], [0, 0, 1]])
    if f.family != "Rotate":
        matrix[:2, :2] = matrix[:2, :2] * draw.rng.uniform(0.6, 2) + draw.rng.uniform(
            -0.2, 0.2, (2, 2)
        )
    if "Perspective" in f.name:
        matrix[2, :2] = draw.rng.uniform(-0.2, 0.2, 2) / np.add(src_roi[:2], src_roi[2:])
    start, end = (np.add(r[:2], np.divide(r[2:], 2)) for r in (src_roi, dst_roi))
    reached = matrix @ [*start, 1]
    matrix[:2, 2] = end * reached[2] - reached[:2] - draw.rng.uniform(0, 1, 2)
    coefficients = np.linalg.inv(matrix) if "Back" in f.name else matrix
    return {
        "aCoeffs": coefficients,
        "nAngle": angle,
        "nShiftX": matrix[0, 2],
        "nShiftY": matrix[1, 2],
    }


@cases("Rotate|Warp")
def warp(f, draw):
    mode, src, size = interpolation(f, draw), source(f, draw), draw.size(least=4)
    dst = {"pDst": draw.pixels(f.dst, size), "oDstROI": draw.region(size, 4)}
    numbers = transform(f, draw, src["oSrcROI"], dst["oDstROI"])
    arguments = f.arguments(**src, **dst, **numbers, eInterpolation=mode)
    return interpolated(f, arguments, mode, farthest=sum(size) + sum(src["oSrcSize"]))
