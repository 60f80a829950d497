"""The bilateral filter."""

import numpy as np

from .filters import windows_of
from .picture import operation


@operation
def bilateral_blur(
    image,
    sigma_space,
    sigma_level,
    size=None,
    window="disc",
    per_channel=False,
    border="reflect_101",
    fill=0,
):
    size = size or 2 * max(round(1.5 * sigma_space), 1) + 1
    radius = size // 2
    windows = windows_of(image, size, size, radius, radius, border, fill)
    differences = np.abs(windows - image.values[..., None, None])
    if not per_channel:
        differences = differences.sum(2, keepdims=True)
    squares = ((np.indices((size, size)) - radius) ** 2).sum(0)
    weights = np.exp(-squares / (2 * sigma_space**2) - differences**2 / (2 * sigma_level**2))
    if window == "disc":
        weights *= squares <= radius**2
    return image.becomes((windows * weights).sum((3, 4)) / weights.sum((3, 4)))
