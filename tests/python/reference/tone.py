"""Operations on each sample's value."""

import numpy as np

from .picture import operation


@operation
def brightness(image, alpha=1, beta=0):
    return image.recolored(np.multiply(alpha, image.values) + beta)


@operation
def normalize(image, mean=0, std=1):
    return image.becomes((image.values / image.white - mean) / std, dtype="f32")


@operation
def blend(image, other, alpha=0.5):
    scaled = other.values * image.white / other.white
    return image.becomes(np.multiply(alpha, image.values) + np.subtract(1, alpha) * scaled)
