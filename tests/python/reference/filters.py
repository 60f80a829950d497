"""Filters."""

import math

import numpy as np

from .framing import extend
from .picture import operation


def windows_of(image, width, height, left, top, border, fill):
    """[y, x, c, j, i] is the sample at (x + i - left, y + j - top)."""
    values = extend(image.values, left, top, width - 1 - left, height - 1 - top, border, fill)
    return np.lib.stride_tricks.sliding_window_view(values, (height, width), axis=(0, 1))


@operation
def convolve(
    image,
    kernel,
    width=None,
    height=None,
    anchor_x=None,
    anchor_y=None,
    divisor=1,
    correlate=False,
    border="reflect_101",
    fill=0,
):
    kernel = np.atleast_2d(kernel)
    if width or height:
        kernel = kernel.reshape(height or -1, width or -1)
    height, width = kernel.shape
    left = width // 2 if anchor_x is None else anchor_x
    top = height // 2 if anchor_y is None else anchor_y
    if not correlate:
        kernel, left, top = kernel[::-1, ::-1], width - 1 - left, height - 1 - top
    windows = windows_of(image, width, height, left, top, border, fill)
    return image.becomes(np.einsum("yxcji,ji->yxc", windows, kernel) / divisor)


@operation
def box_blur(image, size=3, width=None, height=None, **edges):
    kernel = np.ones((height or size, width or size))
    return convolve(image, kernel, divisor=kernel.size, correlate=True, **edges)


def _bell(size, sigma):
    size = size or 2 * math.ceil(3 * sigma) + 1
    sigma = sigma or 0.15 * size + 0.35
    weights = np.exp(-((np.arange(size) - size // 2) ** 2) / (2 * sigma**2))
    return weights / weights.sum()


@operation
def gaussian_blur(image, size=None, width=None, height=None, sigma=None, sigma_y=None, **edges):
    kernel = np.outer(_bell(height or size, sigma_y or sigma), _bell(width or size, sigma))
    return convolve(image, kernel, **edges)


@operation
def median_blur(image, size=3, border="replicate", fill=0):
    windows = windows_of(image, size, size, size // 2, size // 2, border, fill)
    return image.becomes(np.median(windows, axis=(3, 4)))
