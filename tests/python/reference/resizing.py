"""Resizes."""

import math
from fractions import Fraction

import numpy as np

from .framing import pad
from .picture import operation


def keys_cubic(x):
    return np.where(x < 1, 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2)


_FILTERS = {
    "linear": (1, lambda x: 1 - x),
    "lanczos": (3, lambda x: np.sinc(x) * np.sinc(x / 3)),
    "gaussian": (2, lambda x: np.exp(-2 * x**2)),
}


def _mitchell(b, c):
    inner = [12 - 9 * b - 6 * c, 12 * b + 6 * c - 18, 0, 6 - 2 * b]
    outer = [-b - 6 * c, 6 * b + 30 * c, -12 * b - 48 * c, 8 * b + 24 * c]
    return lambda x: np.where(x < 1, np.polyval(inner, x), np.polyval(outer, x)) / 6


_CUBICS = {
    "catmull_rom": keys_cubic,
    "lagrange": lambda x: (1 - x) * (2 - x) * np.where(x < 1, (1 + x) / 2, (3 - x) / 6),
    "b_spline": _mitchell(1, 0),
    "b05c03": _mitchell(0.5, 0.3),
}


def filter_at(name, x, cubic="catmull_rom"):
    radius, shape = (2, _CUBICS[cubic]) if name == "cubic" else _FILTERS[name]
    # A tap just where the Gaussian is cut off is left out, however its distance was rounded.
    return np.where(np.abs(x) < radius - 1e-9, shape(np.abs(x)), 0)


def _resize_matrix(n, m, filter, antialias, coordinates, edges, falloff, cubic, span):
    reach = n if span is None else math.ceil(max(n, abs(span[0]) + span[1]))
    margin = 4 * reach + 3 if edges == "replicate" else 0
    i, k = np.arange(m)[:, None], np.arange(-margin, n + margin)[None, :]
    ratio = n / m
    # Each centre is a fraction of whole numbers, so that nearest meets its ties exactly.
    if span is not None:
        ratio = span[1] / m
        above, below = span[0] + (i + 0.5) * ratio - 0.5, 1
    elif coordinates == "half_pixel":
        above, below = (2 * i + 1) * n - m, 2 * m
    elif coordinates == "asymmetric":
        above, below = np.minimum(i * n, (n - 1) * m), m
    else:
        above, below = i * (n - 1), max(m - 1, 1)
        ratio = (n - 1) / (m - 1) if m > 1 else ratio
    center = above / below
    if filter == "nearest":
        chosen = i * n // m if coordinates == "asymmetric" else (2 * above + below) // (2 * below)
        weights = 1.0 * (k == chosen)
    elif filter == "area":
        half = (n / m if span is None else ratio) / 2
        overlap = np.minimum(k + 0.5, center + half) - np.maximum(k - 0.5, center - half)
        weights = np.maximum(overlap, 0)
    else:
        weights = filter_at(filter, (k - center) / (max(ratio, 1) if antialias else 1), cubic)
        weights = weights ** (falloff / 2) if filter == "gaussian" else weights
    weights = np.add.reduceat(weights, np.r_[0, margin + 1 : margin + n], axis=1)
    return weights / weights.sum(axis=1, keepdims=True)


def _resize_size(image, width, height, shorter, longer, scale):
    if scale:
        return tuple(
            max(int(side * Fraction(str(scale))), 1) for side in (image.width, image.height)
        )
    if width or height:
        return (
            width or max(round(height * image.width / image.height), 1),
            height or max(round(width * image.height / image.width), 1),
        )
    short, long = sorted((image.width, image.height))
    if shorter:
        short, long = shorter, shorter * long // short
    if longer and (long > longer or not shorter):
        short, long = max(longer * short // long, 1), longer
    return (short, long) if image.width <= image.height else (long, short)


def _to_light(v):
    return np.where(v > 0.04045, ((np.abs(v) + 0.055) / 1.055) ** 2.4, v / 12.92)


def _from_light(v):
    return np.where(v > 0.0031308, 1.055 * np.abs(v) ** (1 / 2.4) - 0.055, v * 12.92)


@operation
def resize(
    image,
    width=None,
    height=None,
    filter="linear",
    antialias=True,
    coordinates="half_pixel",
    alpha=None,
    shorter=None,
    longer=None,
    scale=None,
    linear_light=False,
    edges="inside",
    falloff=2,
    cubic="catmull_rom",
    box=None,
):
    width, height = _resize_size(image, width, height, shorter, longer, scale)
    weighted = (image.has_alpha if alpha is None else alpha) and filter != "nearest"
    values = image.values.copy()
    colors = slice(-1 if weighted or image.has_alpha else None)
    if linear_light:
        values[..., colors] = _to_light(values[..., colors] / image.white)
    if weighted:
        values[..., :-1] *= values[..., -1:]
    rule = filter, antialias, coordinates, edges, falloff, cubic
    down = _resize_matrix(image.height, height, *rule, None if box is None else box[1::2])
    across = _resize_matrix(image.width, width, *rule, None if box is None else box[::2])
    values = across @ np.tensordot(down, values, 1)
    if weighted:
        opacity = values[..., -1:]
        values[..., :-1] /= np.where(opacity > 0, opacity, np.inf)
    if linear_light:
        values[..., colors] = _from_light(values[..., colors]) * image.white
    return image.becomes(values)


def letterbox_frame(in_width, in_height, width, height, align="center", enlarge=True):
    """The picture's left, top, width and height."""
    ratio = min(width / in_width, height / in_height, math.inf if enlarge else 1)
    inner_width, inner_height = max(round(in_width * ratio), 1), max(round(in_height * ratio), 1)
    if align == "top_left":
        return 0, 0, inner_width, inner_height
    return (width - inner_width) // 2, (height - inner_height) // 2, inner_width, inner_height


@operation
def letterbox(image, width, height, fill=0, align="center", enlarge=True, **sampling):
    left, top, *size = letterbox_frame(image.width, image.height, width, height, align, enlarge)
    return pad(resize(image, *size, **sampling), left, top, width=width, height=height, fill=fill)
