"""Filters."""

import functools
import math

import numpy as np

from .framing import extend
from .picture import OPERATIONS, operation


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
    result_dtype=None,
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
    values = np.einsum("yxcji,ji->yxc", windows, kernel) / divisor
    return image.becomes(values, dtype=result_dtype or image.dtype)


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
def median_blur(image, size=3, width=None, height=None, border="replicate", fill=0):
    width, height = width or size, height or size
    windows = windows_of(image, width, height, width // 2, height // 2, border, fill)
    return image.becomes(np.median(windows, axis=(3, 4)))


@operation
def sharpness(image, factor=1):
    kernel = [[1, 1, 1], [1, 5, 1], [1, 1, 1]]
    blurred = image.values.copy()
    blurred[1:-1, 1:-1] = convolve(image, kernel, divisor=13).values[1:-1, 1:-1]
    return image.becomes(blurred + factor * (image.values - blurred))


def _correlation(image, kernel, border="reflect_101", fill=0):
    """With a square kernel, and not clamped."""
    size = len(kernel)
    windows = windows_of(image, size, size, size // 2, size // 2, border, fill)
    return np.einsum("yxcji,ji->yxc", windows, np.asarray(kernel, float))


@operation
def sharpen(image, amount=1, **edges):
    around = _correlation(image, [[1, 1, 1], [1, 0, 1], [1, 1, 1]], **edges) / 8
    return image.becomes(image.values + amount * (image.values - around))


@operation
def emboss(image, strength=1, size=3, **edges):
    offsets = np.arange(size) - size // 2
    slope = _correlation(image, np.add.outer(offsets, offsets), **edges)
    return image.becomes(image.values - strength * slope)


def _gradient(image, slope, smoothing, direction="magnitude", scale=1, result_dtype=None, **edges):
    x = _correlation(image, np.outer(smoothing, slope), **edges)
    y = _correlation(image, np.outer(slope, smoothing), **edges)
    values = {"x": x, "y": y, "magnitude": np.hypot(x, y)}[direction]
    return image.becomes(scale * values, dtype=result_dtype or image.dtype)


def _binomials(count):
    return [math.comb(count - 1, k) for k in range(count)]


@operation
def sobel(image, size=3, **others):
    slope = np.convolve(_binomials(size - 1), [-1, 1])
    return _gradient(image, slope, _binomials(size), **others)


@operation
def prewitt(image, **others):
    return _gradient(image, [-1, 0, 1], [1, 1, 1], **others)


def _morphology(
    image,
    picks,
    size=3,
    kernel=None,
    width=None,
    height=None,
    anchor_x=None,
    anchor_y=None,
    border="replicate",
    fill=0,
):
    marks = np.ones((height or size, width or size)) if kernel is None else np.atleast_2d(kernel)
    if width or height:
        marks = marks.reshape(height or -1, width or -1)
    height, width = marks.shape
    left = width // 2 if anchor_x is None else anchor_x
    top = height // 2 if anchor_y is None else anchor_y
    for pick in picks:
        windows = windows_of(image, width, height, left, top, border, fill)
        taps = (windows[..., j, i] for j, i in np.argwhere(marks))
        image = image.becomes(functools.reduce(pick, taps))
        marks, left, top = marks[::-1, ::-1], width - 1 - left, height - 1 - top
    return image


OPERATIONS.update(
    erode=functools.partial(_morphology, picks=[np.minimum]),
    dilate=functools.partial(_morphology, picks=[np.maximum]),
    open=functools.partial(_morphology, picks=[np.minimum, np.maximum]),
    close=functools.partial(_morphology, picks=[np.maximum, np.minimum]),
)
