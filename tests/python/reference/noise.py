"""Noise: a random number for each pixel or each sample."""

import dataclasses
import math

import numpy as np

from .chance import GOLDEN, Chance, fraction
from .picture import operation


def normals(chance, image):
    planes = []
    for channel in range(image.values.shape[-1]):
        words = chance.image_words(channel // 2, image)
        wave = np.cos if channel % 2 else np.sin
        radius = np.sqrt(-2 * np.log(1 - fraction(words)))
        planes.append(-radius * wave(2 * np.pi * fraction(words * np.uint32(GOLDEN))))
    return np.dstack(planes)


@operation
def gaussian_noise(image, mean=0, sigma=0.1, kind="additive"):
    noise = image.white * (mean + np.multiply(sigma, normals(Chance("gaussian_noise"), image)))
    if kind == "signal":
        noise *= np.sqrt(np.maximum(image.values, 0) / image.white)
    return image.recolored(image.values + noise)


def poisson_probabilities(means):
    """A row for each mean, from a count of 0 to far beyond the largest."""
    counts = np.arange(int(means.max() + 8 * means.max() ** 0.5) + 20)
    log_factorials = np.array([math.lgamma(count + 1) for count in counts])
    means = np.maximum(means, 1e-300)[:, None]
    return np.exp(counts * np.log(means) - means - log_factorials)


def poisson_quantiles(means, shares):
    distinct, rows = np.unique(means.ravel(), return_inverse=True)
    totals = np.minimum(poisson_probabilities(distinct).cumsum(axis=1), 1)
    # With each row lifted above the last, one search serves them all.
    lifted = totals + 4 * np.arange(len(distinct))[:, None]
    found = np.searchsorted(lifted.ravel(), np.maximum(shares.ravel(), 0) + 4 * rows, "right")
    return (found - rows * totals.shape[1]).reshape(means.shape)


@operation
def shot_noise(image, photons=100):
    chance, channels = Chance("shot_noise"), range(image.values.shape[-1])
    shares = np.dstack([fraction(chance.image_words(c, image)) for c in channels])
    means = np.maximum(image.values, 0) * photons / image.white
    low, high = (poisson_quantiles(means, shares + slack) for slack in (-1e-5, 1e-5))
    values = np.where(image.values < 0, image.values, low * image.white / photons)
    return dataclasses.replace(image.recolored(values), doubtful=low != high)


@operation
def salt_and_pepper(image, amount=0.05, salt_share=0.5, salt=None, pepper=0):
    draws = fraction(Chance("salt_and_pepper").image_words(0, image))[..., None]
    levels = np.where(draws < amount * salt_share, image.white if salt is None else salt, pepper)
    return image.recolored(np.where(draws < amount, levels, image.values))
