"""Demosaicing."""

import numpy as np

from .filters import convolve
from .picture import operation


@operation
def demosaic(image, pattern):
    y, x = np.indices((image.height + 2, image.width + 2)) - 1
    has = np.array(list(pattern))[y % 2 * 2 + x % 2]
    samples = np.pad(image.values[..., 0], 1, "reflect")
    planes = []
    for color in "rgb":
        # Of the nine around a pixel, the nearest that have the colour.
        kernel = (
            [[0, 1, 0], [1, 4, 1], [0, 1, 0]] if color == "g" else np.outer([1, 2, 1], [1, 2, 1])
        )
        known = np.where(has == color, samples, 0)[..., None]
        planes.append(convolve(image.becomes(known), kernel, divisor=4).values[1:-1, 1:-1])
    return image.becomes(np.dstack(planes), color="rgb")
