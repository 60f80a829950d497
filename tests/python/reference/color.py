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


@operation
def yuv_to_rgb(image, matrix="bt601", range="limited"):
    kr, kb = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}[
        matrix
    ]
    level = 256 if image.dtype == "u16" else image.white / 255
    y, u, v = np.moveaxis(image.values, -1, 0)
    y = y / image.white if range == "full" else (y - 16 * level) / (219 * level)
    u, v = (np.array([u, v]) - 128 * level) / (image.white if range == "full" else 224 * level)
    red, blue = y + 2 * (1 - kr) * v, y + 2 * (1 - kb) * u
    green = (y - kr * red - kb * blue) / (1 - kr - kb)
    return image.becomes(np.dstack([red, green, blue]) * image.white, color="rgb")


@operation
def convert(image, dtype=None, scale=True):
    dtype = dtype or image.dtype
    return image.becomes(image.values * (WHITE[dtype] / image.white if scale else 1), dtype=dtype)
