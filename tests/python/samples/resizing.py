"""Resizes."""

import numpy as np

from .trial import FILTERS, LARGER, SMALLER, tried

BEYOND = {"box": (-4.137, 2.319, 47.71, 33.93), "edges": "replicate"}


@tried(
    untried={"match"},
    per_image=[
        {"width": [5, 37, 80], "height": [61, 7, 29]},
        {"shorter": [5, 29, 44], "longer": [6, 50, 50]},
        {"scale": [0.25, 1, 1.5]},
        {
            "width": [9] * 3,
            "height": [7] * 3,
            "box": [(0, 0, 37, 29), (5.5, 3, 2, 2), (9, 1, 20, 0.3)],
        },
    ],
)
def resize(like):
    return [
        SMALLER,
        *({**size, "filter": name} for name in FILTERS for size in (SMALLER, LARGER)),
        {"width": 60, "height": 9, "antialias": False},
        {"width": 9, "height": 60, "filter": "cubic", "antialias": False, "alpha": False},
        {**LARGER, "coordinates": "asymmetric"},
        {**SMALLER, "coordinates": "align_corners", "filter": "cubic"},
        {**LARGER, "coordinates": "asymmetric", "filter": "nearest"},
        {**LARGER, "coordinates": "align_corners", "filter": "nearest"},
        {**SMALLER, "linear_light": True},
        {**SMALLER, "filter": "lanczos", "edges": "replicate"},
        {**LARGER, "filter": "gaussian", "falloff": 4, "edges": "replicate"},
        {**LARGER, "filter": "cubic", "cubic": "lagrange", "box": (3.3, 0.1, 20.7, 25.5)},
        {**SMALLER, "filter": "cubic", "cubic": "b05c03"},
        *({**SMALLER, **BEYOND, "filter": name} for name in ("nearest", "linear", "area")),
        {"width": 20},
        {"height": 20},
        {"shorter": 20},
        {"longer": 27},
        {"shorter": 20, "longer": 23},
        {"scale": 2},
        {"scale": 0.7},
    ]


@tried(
    keeps_constant=False,
    untried={"match"},
    per_image=[{"width": [9, 50, 20], "height": [20, 50, 9], "fill": np.eye(3) * 200}],
)
def letterbox(like):
    return [
        {"width": 24, "height": 26, "fill": like.fill},
        {"width": 64, "height": 41, "filter": "cubic", "align": "top_left"},
        {"width": 24, "height": 26, "linear_light": True},
        {"width": 64, "height": 41, "enlarge": False, "alpha": False},
        {"width": 20, "height": 31, "antialias": False, "coordinates": "asymmetric"},
    ]
