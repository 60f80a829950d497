"""Warps."""

import numpy as np

from .trial import LARGER, SMALLER, tried

# Its digits keep every position away from a tie between two pixels.
TURN = np.array([[0.8713, -0.4139, 9.2371], [0.3917, 1.1273, -6.1719]])


@tried(
    keeps_constant=False,
    untried={"clip", "clamp"},
    per_image=[
        {"matrix": [TURN, TURN * 0.7, TURN[::-1]], "fill": [1, 128, 255]},
        {"matrix": [TURN] * 3, "width": [5, 50, 20], "height": [40, 3, 20]},
    ],
)
def warp_affine(like):
    return [
        *({"matrix": TURN, **edge} for edge in like.edges),
        {"matrix": TURN, "filter": "nearest", **LARGER},
        {"matrix": TURN.ravel(), "filter": "cubic", "inverse": True, **like.edges[0]},
        {"matrix": np.vstack([TURN, (0, 0, 1)]), "filter": "cubic", **like.edges[3], **SMALLER},
        {"matrix": TURN, "filter": "cubic", "cubic": "lagrange"},
        {"matrix": TURN, "filter": "lanczos", **like.edges[0]},
    ]


TILT = np.vstack([TURN, (0.00113, -0.00071, 1.0319)])


@tried(
    keeps_constant=False,
    untried={"clip", "clamp"},
    per_image=[{"matrix": [TILT, TILT.T, np.eye(3)], "width": [5, 50, 20], "fill": [1, 128, 255]}],
)
def warp_perspective(like):
    return [
        {"matrix": TILT, **like.edges[0]},
        {"matrix": TILT, "filter": "nearest", "inverse": True, **like.edges[4], **LARGER},
        {"matrix": -TILT.ravel(), "filter": "cubic", "cubic": "b_spline", **like.edges[2]},
    ]


@tried(
    keeps_constant=False,
    per_image=[{"angle": [30, -90, 1234.5], "center": [(0, 0), (9, 4), (-3, 20)]}],
)
def rotate(like):
    return [
        {"angle": 31.7, **like.edges[0]},
        {"angle": -110, "expand": True, "filter": "cubic", **like.edges[3]},
        {"angle": 12.3, "center": (3.1, 20), "filter": "nearest"},
    ]


@tried(
    keeps_constant=False,
    per_image=[{"scale": [0.2, 1, 3], "shear_y": [0, -20, 40], "translate_x": [0, 2.5, -9]}],
)
def affine(like):
    return [
        {"angle": 17, "translate_x": 2.3, "translate_y": -4, "scale": 0.8, **like.edges[0]},
        {"shear_x": 20, "shear_y": -9, "angle": 5, "center": (3, 20), "filter": "cubic"},
    ]


@tried(per_image=[{"turns": [1, 2, -1]}, {"turns": [0, 4, 2]}])
def rotate90(like):
    return [{}, {"turns": 2}, {"turns": -1}, {"turns": 8}]


@tried(per_image=[{"anti": [True, False, True]}])
def transpose(like):
    return [{}, {"anti": True}]


@tried(keeps_constant=False, untried={"clip", "clamp"})
def remap(like):
    def scattered(low, high, *shape):
        return like.rng.uniform(low, high, shape).astype(np.float32)

    x, y = scattered(-9, 50, 2, 20, 70, 1)
    return [
        {"map": scattered(-3, 3, *like.shape[:2], 2), "coordinates": "relative", **like.edges[0]},
        {"map_x": x, "map_y": y, "filter": "nearest", **like.edges[2]},
        {"map": scattered(-1.2, 1.2, 9, 11, 2), "coordinates": "normalized", "filter": "cubic"},
        {"map_x": x, "map_y": y, "filter": "cubic", "cubic": "b05c03"},
        {"map_x": x, "map_y": y, "filter": "lanczos", **like.edges[1]},
    ]


CAMERA = np.array([[310.7, 0, 17.3], [0, 290.1, 15.9], [0, 0, 1]])
WIDE = CAMERA * [[0.1, 1, 1], [1, 0.1, 1], [1, 1, 1]]


@tried(
    keeps_constant=False,
    untried={"clip", "clamp"},
    per_image=[{"camera": [CAMERA, WIDE, WIDE], "distortion": [(0.3, 0), (0, 0), (-0.2, 0.1)]}],
)
def lens_correction(like):
    all_eight = (-0.3, 0.1, 0.01, -0.02, 0.03, 0.2, -0.05, 0.04)
    return [
        {"camera": CAMERA, "distortion": all_eight[:4], **like.edges[0]},
        {"camera": WIDE, "distortion": all_eight, "filter": "cubic", **like.edges[1]},
        {"camera": WIDE, "distortion": [0.1], "filter": "cubic", "cubic": "lagrange"},
        {"camera": WIDE, "distortion": [0.2], "new_camera": TILT @ WIDE, **LARGER},
    ]


@tried(keeps_constant=False, per_image=[{"strength": [0, 0.3, 1]}])
def fisheye(like):
    return [{"fill": like.fill}, {"strength": 0.9, "center": (11.3, 9.1), "filter": "cubic"}]


@tried(per_image=[{"amplitude": [0, 1.5, -40], "phase": [(0, 90), (10, 20), (-700, 0)]}])
def water(like):
    return [
        {},
        {"amplitude": (2.6, -7), "wavelength": (9.7, 23), "phase": (11, 100), **like.edges[0]},
        {"wavelength": 17.3, "phase": 5, "filter": "cubic", **like.edges[4]},
    ]


@tried(untried={"border", "fill"})
def jitter(like):
    return [{"size": 1}]


@tried(per_image=[{"x": [(1, 0, -1), (0, 0, 0), (90, -2, 5)], "y": [3, 0, -3]}])
def glitch(like):
    steps = np.arange(like.channels) - 1
    return [
        {"x": 3 * steps, "y": -steps},
        *({"x": 5, "y": 40 * steps, **like.edges[i]} for i in (0, 2)),
    ]


@tried(per_image=[{"size": [1, 5, 100]}])
def pixelate(like):
    return [{}, {"size": 3}]
