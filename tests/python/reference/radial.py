"""Operations that fade with the distance from a point."""

import numpy as np

from .picture import operation


def _squared_distances(image, center):
    y, x = np.indices((image.height, image.width))
    across, down = ((image.width - 1) / 2, (image.height - 1) / 2) if center is None else center
    return ((x - across) ** 2 + (y - down) ** 2)[..., None]


@operation
def vignette(image, strength=1, center=None):
    radius = np.hypot(image.width, image.height) / 2
    gain = np.exp(-strength * _squared_distances(image, center) / radius**2)
    return image.recolored(image.values * gain)


@operation
def radial_blend(image, other, sigma=None, center=None):
    sigma = sigma or min(image.width, image.height) / 4
    weight = np.exp(-_squared_distances(image, center) / (2 * sigma**2))
    scaled = other.values * image.white / other.white
    return image.becomes(scaled + (image.values - scaled) * weight)
