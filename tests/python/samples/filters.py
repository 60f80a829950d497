"""Filters."""

import numpy as np

from .trial import tried

SHARPEN = [[0, -1, 0], [-1, 6, -2], [1, -1, 0]]


@tried(per_image=[{"kernel": np.arange(18).reshape(3, 2, 3) - 4, "divisor": [-9, 27, 63]}])
def convolve(like):
    return [
        *({"kernel": SHARPEN, "divisor": 3, **edge} for edge in like.edges[::-1]),
        {"kernel": like.rng.integers(-9, 20, (5, 5)), "divisor": 131},
        {"kernel": like.rng.uniform(-0.1, 0.25, (2, 7)), "anchor_x": 1, "anchor_y": 0},
        {"kernel": like.rng.uniform(-0.1, 0.2, 24), "width": 4, "height": 6, "correlate": True},
        {"kernel": [1, 2, 4, 0], "divisor": 7},
        {"kernel": like.rng.integers(0, 4, (9, 9)), "divisor": 127},
        {"kernel": [[1, 0, -1]] * 3, "result_dtype": "i16" if like.dtype == "u8" else "f32"},
    ]


@tried(
    per_image=[
        {"size": [1, 4, 7]},
        {"width": [2, 3, 9], "height": [5, 1, 2], "border": "constant", "fill": [1, 9, 99]},
    ]
)
def box_blur(like):
    return [
        {},
        {"size": 5, **like.edges[0]},
        {"width": 4, "height": 2, **like.edges[1]},
        {"size": 41, **like.edges[4]},
    ]


@tried(per_image=[{"sigma": [0.3, 1, 2.5], "sigma_y": [2, 0.5, 1]}, {"size": [1, 9, 5]}])
def gaussian_blur(like):
    return [
        {"sigma": 1.1},
        {"size": 5, **like.edges[0]},
        {"sigma": 0.6, "sigma_y": 2.2, **like.edges[2]},
        {"width": 3, "height": 11, "sigma": 3},
    ]


@tried(per_image=[{"border": "constant", "fill": [0, 100, 255]}])
def median_blur(like):
    return [
        {},
        {"size": 5, **like.edges[0]},
        {"size": 7, **like.edges[3]},
        {"width": 5, "height": 3},
        {"width": 4, "height": 4},
    ]


@tried(per_image=[{"factor": [0, 1, 1.9]}])
def sharpness(like):
    return [{"factor": 1.7}, {"factor": 0.2}]


@tried(per_image=[{"amount": [0, 1, 3]}, {"amount": [-1, 0.3, 2]}])
def sharpen(like):
    return [{}, {"amount": 0.4, **like.edges[0]}]


@tried(per_image=[{"strength": [0, -1, 0.3]}])
def emboss(like):
    return [{}, {"strength": 0.02, "size": 5, **like.edges[0]}]


@tried(per_image=[{"scale": [0.1, -1, 0.3], "direction": "y"}, {"scale": [0.1, 1, 0.3]}])
def sobel(like):
    return [
        {"scale": 0.2},
        {"direction": "x", "result_dtype": "i16" if like.dtype == "u8" else "f32"},
        {"direction": "y", "size": 5, "scale": 0.03, **like.edges[0]},
        {"size": 7, "scale": 0.002, **like.edges[4]},
    ]


@tried()
def prewitt(like):
    return [{"scale": 0.3}, {"direction": "y", "result_dtype": "f32", **like.edges[0]}]


HOOK = [[0, 0, 1, 1], [1, 0, 0, 7], [1, 1, 1, 0]]
ELEMENTS = [
    {"size": [1, 4, 7]},
    {"width": [2, 3, 19], "height": [5, 1, 2], "border": "constant", "fill": [1, 9, 99]},
    {"kernel": [HOOK, np.ones((3, 4)), np.eye(3, 4)]},
]


def _windows(like):
    return [
        {},
        {"kernel": HOOK, "anchor_x": 0, "anchor_y": 2, **like.edges[0]},
        {"width": 6, "height": 2, **like.edges[2]},
        {"size": 4, **like.edges[4]},
    ]


@tried(per_image=ELEMENTS)
def erode(like):
    return [*_windows(like), {"width": 2, "height": 23}, {"width": 22, "height": 1}]


@tried()
def dilate(like):
    disc = np.hypot(*np.mgrid[-5:6, -5:6]) <= 5
    return [*_windows(like), {"kernel": disc.astype(int)}, {"size": 1}]


@tried(per_image=ELEMENTS)
def open(like):
    return _windows(like)


@tried()
def close(like):
    return _windows(like)
