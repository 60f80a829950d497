"""Demosaicing."""

import numpy as np

from .filters import convolve
from .picture import operation


def _directed_green(samples):
    near = np.lib.stride_tricks.sliding_window_view(np.pad(samples, 2, "reflect"), (5, 5))
    lines = near[..., 2, :], near[..., 2]
    across, down = ((line[..., 1] + line[..., 3]) / 2 for line in lines)
    first, second = (np.abs(samples - (line[..., 0] + line[..., 4]) / 2) for line in lines)
    return np.select([first < second, first > second], [across, down], (across + down) / 2)


@operation
def demosaic(image, pattern, method="bilinear"):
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
    if method == "directed":
        own = image.values[..., 0]
        planes[1] = np.where(has[1:-1, 1:-1] == "g", own, _directed_green(own))
    return image.becomes(np.dstack(planes), color="rgb")
