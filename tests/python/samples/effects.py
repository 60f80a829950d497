"""Noise, erasures, radial fades and weather."""

import numpy as np

from .trial import tried

BOXES = [(3, 2, 20, 9), (-4.4, 6.6, 15, 500), (30, 5, 0, 9), (25, 20, 300, 4), (9000, 1, 5, 5)]
COLORS = [(1, 2, 3), (250, 0, 50), (255, 200, 99)]
POINTS = [(0, 0), (20.5, 3), (-9, 40)]


def effect(**per_image):
    return tried(keeps_constant=False, per_image=[per_image])


@effect(mean=[0, 0.1, -0.2], sigma=[(0.1, 0, 0.3), (0, 0, 0), (0.05, 0.02, 0.01)])
def gaussian_noise(like):
    return [{}, {"mean": like.ramp / 9, "sigma": like.ramp / 4, "kind": "signal"}]


@effect(photons=[2, 30, 500])
def shot_noise(like):
    return [{"photons": 30}, {"photons": 2.5}, {}, {"photons": 400}]


@effect(amount=[0, 0.3, 1], salt_share=[0.5, 0.1, 0.8], salt=[255, 200, 99], pepper=[0, 9, 30])
def salt_and_pepper(like):
    levels = {"salt": 0.8 * like.white, "pepper": 0.1 * like.white}
    return [{}, {"amount": 0.6, "salt_share": 0.2, **levels}]


@effect(strength=[0, 1, 9], center=POINTS)
def vignette(like):
    return [{}, {"strength": 2.5, "center": (3.25, 40)}]


@tried(keeps_constant=False)
def radial_blend(like):
    return [{"other": like.noise()}, {"other": like.noise("u16"), "sigma": 11, "center": (30, 4)}]


@effect(boxes=[BOXES[:2], BOXES[2:4], [(0, 0, 0, 0)] * 2], fill=COLORS, noise=[0, 0.1, 0.2])
def erase(like):
    return [
        {"boxes": BOXES, "fill": [np.roll(like.fill, k) for k in range(len(BOXES))]},
        {"boxes": (5, 3, 30, 17), "format": "xyxy"},
        {"boxes": BOXES, "fill": like.fill, "noise": 0.1},
        {"boxes": BOXES[2]},
    ]


@effect(scale=[(0.1, 0.2), (0.5, 0.9), (1, 1)], ratio=[(1, 1), (0.2, 5), (1, 2)], fill=COLORS)
def random_erase(like):
    return [{}, {"scale": (0.3, 0.9), "ratio": (0.1, 2), "fill": like.fill, "noise": 0.2}]


@effect(holes=[3, 0, 40], size=[(0.2, 0.5), (0, 1), (0, 0.1)], fill=COLORS)
def coarse_dropout(like):
    return [{}, {"holes": 5, "size": (0.1, 0.6), "fill": like.fill, "noise": 0.2}]


@effect(ratio=[0, 0.6, 1], period=[8, 5.5, 7], angle=[0, 100, -30], fill=COLORS)
def gridmask(like):
    turned = {"period": 9, "ratio": 0.7, "angle": 25, "offset": (2, -13), "fill": like.fill}
    return [{}, turned]


@effect(ratio=[0.3, 0.6, 0.9], columns=[1, 3, 8], rows=[5, 1, 2], fill=COLORS)
def grid_dropout(like):
    return [{}, {"columns": 3, "rows": 5, "ratio": 0.7, "offset": (0, 0.9), "fill": like.fill}]


@tried(per_image=[{"drop": np.eye(3, dtype=bool), "fill": COLORS}, {"rate": [0, 0.6, 1]}])
def channel_dropout(like):
    return [{"rate": 0.8}, {"drop": np.arange(like.channels) % 2 == 0, "fill": like.fill}]


@effect(density=[0.2, 0.7, 1], width=[1, 2, 3], length=[9, 20, 5], angle=[0, -40, 90], tint=COLORS)
def rain(like):
    own = {"width": 3, "length": 9, "angle": -35, "tint": like.fill}
    return [{}, {"density": 0.9, "opacity": 0.4, **own}]


@effect(density=[0.2, 0.7, 1], size=[2, 4, 9], opacity=[1, 0.5, 0.8], tint=COLORS)
def snow(like):
    return [{}, {"density": 0.9, "opacity": 0.7, "size": 7, "angle": -60, "tint": like.fill}]


@effect(density=[0, 0.5, 0.99], patchiness=[0.3, 1, 0], size=[20, 50, 99], tint=COLORS)
def fog(like):
    return [{}, {"density": 0.3, "patchiness": 1, "size": 60, "tint": like.fill}]


@effect(density=[0.2, 0.7, 1], size=[8, 20, 12], opacity=[1, 0.5, 0.8], tint=COLORS)
def spatter(like):
    """The edges of smaller drops are steep enough to show, in floats, the rounding of positions."""
    return [
        {"size": 40, "density": 1},
        {"density": 0.9, "opacity": 0.5, "size": 30, "tint": like.fill},
    ]


@tried(
    channels=(1, 3),
    per_image=[{"threshold": [0.3, 0.7, 1], "gain": [4, 1.5, 1.1], "keep_sky": [1, 0, 1]}],
)
def snow_cover(like):
    return [{}, {"threshold": 0.71, "gain": 1.5, "lift_shadows": True, "keep_sky": False}]
