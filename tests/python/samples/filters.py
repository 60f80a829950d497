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
    return [{}, {"size": 5, **like.edges[0]}, {"size": 7, **like.edges[3]}]
