"""Canny's edges."""

import numpy as np

from .filters import windows_of
from .picture import operation

SOBEL = {3: ([-1, 0, 1], [1, 2, 1]), 5: ([-1, -2, 0, 2, 1], [1, 4, 6, 4, 1])}
TAN_22 = 13573 / 32768


def _gradients(image, size, norm, operator, match):
    windows = windows_of(image, size, size, size // 2, size // 2, "replicate", 0)
    windows = windows[:, :, :-1] if image.has_alpha else windows
    slope, smooth = ([-1, 0, 1], [3, 10, 3]) if operator == "scharr" else SOBEL[size]
    dx, dy = (
        np.einsum("yxcji,j,i->yxc", windows, *pair) for pair in [(smooth, slope), (slope, smooth)]
    )
    strength = np.sqrt(dx**2 + dy**2) if norm == "l2" else np.abs(dx) + np.abs(dy)
    strongest = (dx**2 + dy**2 if match == "npp" else strength).argmax(2)[..., None]
    return (np.take_along_axis(each, strongest, 2)[..., 0] for each in (dx, dy, strength))


def _around(plane, mode="constant"):
    """[j, i] is the plane as seen from (i - 1, j - 1) away."""
    return np.lib.stride_tricks.sliding_window_view(np.pad(plane, 1, mode), plane.shape)


@operation
def canny(image, low, high, size=3, norm="l1", operator="sobel", match="opencv"):
    dx, dy, strength = _gradients(image, size, norm, operator, match)
    as_npp = match == "npp"
    strength = np.floor(strength) if as_npp else strength
    near = _around(strength, "edge" if as_npp else "constant")
    beats = np.greater_equal if as_npp else np.greater
    rises = dx * dy > 0 if as_npp and operator == "scharr" else dx * dy < 0
    ridges = beats(strength, low) & np.select(
        [np.abs(dy) < TAN_22 * np.abs(dx), np.abs(dy) > (TAN_22 + 2) * np.abs(dx), rises],
        [
            beats(strength, near[1, 0]) & (strength >= near[1, 2]),
            beats(strength, near[0, 1]) & (strength >= near[2, 1]),
            beats(strength, np.maximum(near[0, 2], near[2, 0])),
        ],
        beats(strength, np.maximum(near[0, 0], near[2, 2])),
    )
    edges = ridges & beats(strength, high)
    while ((grown := ridges & _around(edges).any((0, 1))) != edges).any():
        edges = grown
    return image.becomes(edges[..., None] * float(image.white), color="gray")
