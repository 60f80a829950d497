"""Crop, flip and pad."""

import numpy as np

from .picture import operation

_PAD_MODES = {"replicate": "edge", "reflect": "symmetric", "reflect_101": "reflect"}


def _clipped(begin, end, size):
    inside = range(max(begin, 0), min(end, size))
    nearest = min(max(begin, 0), size - 1)
    return slice(inside.start, inside.stop) if inside else slice(nearest, nearest + 1)


@operation
def crop(image, x=0, y=0, width=None, height=None, box=None, format="xywh", outside="error"):
    right = image.width if width is None else x + width
    bottom = image.height if height is None else y + height
    if box is not None:
        x, y, right, bottom = map(float, box)
        if format == "xywh":
            right, bottom = x + right, y + bottom
    rows = _clipped(round(y), round(bottom), image.height)
    return image.becomes(image.values[rows, _clipped(round(x), round(right), image.width)])


@operation
def center_crop(image, width, height, round="even"):
    split = {"even": np.rint, "down": np.floor}[round]
    x, y = int(split((image.width - width) / 2)), int(split((image.height - height) / 2))
    return crop(image, x, y, width, height)


@operation
def flip(image, horizontal=None, vertical=None):
    if horizontal is None:
        horizontal = vertical is None
    return image.becomes(image.values[:: -1 if vertical else 1, :: -1 if horizontal else 1])


def extend(values, left, top, right, bottom, border, fill):
    widths = ((top, bottom), (left, right), (0, 0))
    if border == "wrap":  # np.pad gets a wide one wrong in NumPy 1.23
        rows = values.take(np.arange(-top, values.shape[0] + bottom), 0, mode="wrap")
        return rows.take(np.arange(-left, values.shape[1] + right), 1, mode="wrap")
    if border != "constant":
        return np.pad(values, widths, _PAD_MODES[border])
    return np.where(np.pad(np.ones(values.shape, bool), widths), np.pad(values, widths), fill)


@operation
def pad(
    image, left=0, top=0, right=0, bottom=0, width=None, height=None, border="constant", fill=0
):
    right = right if width is None else width - left - image.width
    bottom = bottom if height is None else height - top - image.height
    return image.becomes(extend(image.values, left, top, right, bottom, border, fill))
