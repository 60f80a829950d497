"""Conversions."""

import numpy as np

from .picture import CHANNELS, WHITE, operation


@operation
def convert_color(image, to, from_=None):
    from_ = from_ or image.color or ["gray", "gray_alpha", "rgb", "rgba"][image.values.shape[2] - 1]
    planes = dict(zip(CHANNELS[from_], np.moveaxis(image.values, -1, 0), strict=True))
    if "y" in planes:
        planes |= dict.fromkeys("rgb", planes["y"])
    else:
        planes["y"] = 0.299 * planes["r"] + 0.587 * planes["g"] + 0.114 * planes["b"]
    planes.setdefault("a", np.full_like(planes["y"], image.white))
    return image.becomes(np.dstack([planes[name] for name in CHANNELS[to]]), color=to)


def enlarge_chroma(plane, height, width, siting="left", chroma="linear"):
    """A subsampled plane at full size. A sample lies on its first pixel, or half one past."""
    if chroma == "nearest":
        return (
            plane.repeat(1 + (len(plane) < height), 0)
            .repeat(2, 1)[:height, :width]
            .astype(np.float64)
        )
    offsets = {"left": (0.5, 0), "center": (0.5, 0.5), "top_left": (0, 0)}[siting]
    for axis, (size, offset) in enumerate(zip((height, width), offsets, strict=True)):
        if plane.shape[axis] == size:
            continue
        known = 2 * np.arange(plane.shape[axis]) + offset
        lines = np.moveaxis(plane, axis, 1).astype(np.float64)
        plane = np.moveaxis(
            np.array([np.interp(np.arange(size), known, v) for v in lines]), 1, axis
        )
    return plane.astype(np.float64)


def shrink_chroma(plane, siting="left", chroma="linear"):
    """A plane at half the size, rounded up, sampled where `enlarge_chroma` takes it to lie."""
    if chroma == "nearest":
        return plane[::2, ::2]
    on_pixel, between = (0.25, 0.5, 0.25), (0, 0.5, 0.5)
    down = on_pixel if siting == "top_left" else between
    across = between if siting == "center" else on_pixel
    height, width = plane.shape
    padded = np.pad(plane, 1, "edge")
    return sum(
        weight * padded[y : y + height : 2, x : x + width : 2]
        for (y, x), weight in np.ndenumerate(np.outer(down, across))
    )


RED_AND_BLUE = {
    "bt601": (0.299, 0.114),
    "bt709": (0.2126, 0.0722),
    "bt2020": (0.2627, 0.0593),
    "smpte240m": (0.212, 0.087),
    "fcc": (0.3, 0.11),
}


def yuv_levels(dtype, range, bits, align):
    """What is stored for y, u and v of 0, and how much more for 1."""
    top, level = WHITE[dtype], WHITE[dtype] / 255
    if dtype == "u16":
        step = 2 ** (16 - bits) if align == "high" else 1
        top, level = (2**bits - 1) * step, 2 ** (bits - 8) * step
    if range == "full":
        return np.array([0, 128, 128]) * level, top
    return np.array([16, 128, 128]) * level, np.array([219, 224, 224]) * level


def _by_coefficients(image, coefficients):
    rows = np.reshape(coefficients, (3, 4))
    return image.values[..., :3] @ rows[:, :3].T + rows[:, 3]


@operation
def yuv_to_rgb(image, matrix="bt601", range="limited", bits=16, align="high", coefficients=None):
    if coefficients is not None:
        return image.becomes(_by_coefficients(image, coefficients), color="rgb")
    kr, kb = RED_AND_BLUE[matrix]
    zero, span = yuv_levels(image.dtype, range, bits, align)
    y, u, v = np.moveaxis((image.values - zero) / span, -1, 0)
    red, blue = y + 2 * (1 - kr) * v, y + 2 * (1 - kb) * u
    green = (y - kr * red - kb * blue) / (1 - kr - kb)
    return image.becomes(np.dstack([red, green, blue]) * image.white, color="rgb")


def yuv_of(image, dtype, matrix="bt601", range="limited", bits=16, align="high", from_=None):
    """Neither clamped nor rounded."""
    kr, kb = RED_AND_BLUE[matrix]
    names = from_ or image.color or "rgb"
    red, green, blue = (image.values[..., names.index(name)] / image.white for name in "rgb")
    y = kr * red + (1 - kr - kb) * green + kb * blue
    zero, span = yuv_levels(dtype, range, bits, align)
    return zero + span * np.dstack([y, (blue - y) / (2 - 2 * kb), (red - y) / (2 - 2 * kr)])


@operation
def rgb_to_yuv(image, dtype=None, coefficients=None, **coding):
    dtype = dtype or image.dtype
    given = coefficients is not None
    yuv = _by_coefficients(image, coefficients) if given else yuv_of(image, dtype, **coding)
    return image.becomes(yuv, dtype=dtype, color=None)


@operation
def convert(image, dtype=None, scale=True):
    dtype = dtype or image.dtype
    return image.becomes(image.values * (WHITE[dtype] / image.white if scale else 1), dtype=dtype)
