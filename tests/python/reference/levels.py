"""Operations that follow from an image's own levels."""

import numpy as np

from .picture import operation


def _equalize_levels(levels):
    counts = np.bincount(levels.ravel(), minlength=256)
    step = (levels.size - counts[levels.max()]) // 255
    if step == 0:
        return levels
    return np.minimum((np.cumsum(counts) - counts + step // 2) // step, 255)[levels]


@operation
def equalize(image):
    levels = np.clip(np.rint(image.values * 255 / image.white), 0, 255).astype(int)
    planes = [_equalize_levels(plane) for plane in np.moveaxis(levels, -1, 0)]
    return image.recolored(np.dstack(planes) * image.white / 255)
