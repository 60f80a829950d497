"""Warps."""

import math

import numpy as np

from .framing import extend
from .picture import operation
from .resizing import filter_at


@operation
def warp_affine(
    image,
    matrix,
    width=None,
    height=None,
    inverse=False,
    filter="linear",
    border="constant",
    fill=0,
):
    matrix = np.vstack([np.reshape(matrix, (-1, 3))[:2], (0, 0, 1)]).astype(np.float64)
    rows, columns = np.mgrid[: height or image.height, : width or image.width]
    points = np.stack([columns, rows, np.ones_like(rows)])
    x, y, _ = np.tensordot(matrix if inverse else np.linalg.inv(matrix), points, 1)
    margin = 4 + math.ceil(
        max(-x.min(), -y.min(), x.max() - image.width, y.max() - image.height, 0)
    )
    values = extend(image.values, margin, margin, margin, margin, border, fill)
    x, y = x + margin, y + margin
    if filter == "nearest":
        return image.becomes(values[np.floor(y + 0.5).astype(int), np.floor(x + 0.5).astype(int)])
    total = 0
    for j in np.add.outer(np.arange(-1, 3), np.floor(y).astype(int)):
        for i in np.add.outer(np.arange(-1, 3), np.floor(x).astype(int)):
            weight = filter_at(filter, i - x) * filter_at(filter, j - y)
            total = total + weight[..., None] * values[j, i]
    return image.becomes(total)
