"""Crop, flip and pad."""

from .trial import tried


@tried(
    per_image=[
        {"x": [0, 5, 9], "y": [3, 2, 1], "width": [9, 20, 4], "height": [1, 27, 8]},
        {"box": [(0, 0, 37, 29), (3, 5, 7, 9), (36, 28, 1, 1)]},
    ]
)
def crop(like):
    return [
        {"x": 1, "y": 2, "width": 60, "height": 20, "outside": "clip"},
        {"x": 3, "y": 5},
        {"box": (2.4, 3.6, 20.3, 11.1)},
        {"box": (-4, 7, 19, 100), "format": "xyxy", "outside": "clip"},
    ]


@tried(per_image=[{"width": [3, 36, 10], "height": [29, 4, 11]}])
def center_crop(like):
    return [
        {"width": 1, "height": 2},
        {"width": 22, "height": 18},
        {"width": 22, "height": 18, "round": "down"},
    ]


@tried(per_image=[{"horizontal": [True, False, True], "vertical": [False, True, True]}])
def flip(like):
    return [{}, {"vertical": True}, {"horizontal": True, "vertical": True}]


@tried(
    keeps_constant=False,
    per_image=[
        {"left": [0, 1, 9], "top": [4, 0, 2], "right": [1, 2, 3], "bottom": [7, 0, 0]},
        {"width": [37, 40, 50], "height": [60, 29, 30], "fill": [9, 99, 199]},
    ],
)
def pad(like):
    return [
        *({"left": 3, "top": 40, "right": 80, "bottom": 2, **edge} for edge in like.edges),
        {"left": 1, "width": 45, "height": 33},
    ]
