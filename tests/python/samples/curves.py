"""Tone curves."""

import numpy as np

from .trial import tried

MODES = ("binary_inverse", "truncate", "to_zero", "to_zero_inverse")


# A gain of a half would put every other level on a tie, which an approximate power cannot keep.
@tried(per_image=[{"gamma": [0.4, 1, 2.2], "gain": [1, 0.537, 3]}])
def gamma(like):
    return [{"gamma": 0.45}, {"gamma": 4 * like.ramp, "gain": 1.3}]


@tried(per_image=[{"stops": [-1, 0.3, 2]}])
def exposure(like):
    return [{"stops": 0.7}, {"stops": -like.ramp}]


@tried()
def invert(like):
    return [{}]


@tried(per_image=[{"bits": [0, 5, 8]}])
def posterize(like):
    return [{"bits": 3}, {"bits": 7}]


@tried(per_image=[{"threshold": [0, 77, 255]}])
def solarize(like):
    return [{}, {"threshold": like.fill}]


@tried(per_image=[{"threshold": [0, 77, 255], "value": [9, 99, 199]}])
def threshold(like):
    return [
        {},
        {"threshold": like.fill, "value": like.fill[::-1]},
        *({"mode": mode, "threshold": like.fill} for mode in MODES),
    ]


@tried(per_image=[{"table": np.arange(3 * 256).reshape(3, 256) * 7 % 251}])
def lookup(like):
    return [
        {"table": np.arange(256) * 0.377 % 1 * like.white},
        {"table": like.rng.random((like.channels, 37)) * like.white},
        {"table": like.rng.random(like.channels * 600), "width": 600, "result_dtype": "f32"},
        {"table": like.rng.random(4) * like.white, "levels": np.r_[1, 3, 4, 7] * like.white / 8},
        {
            "table": np.outer(like.ramp, [1, 0.2, 0.9]) * like.white,
            "levels": np.outer(like.fill, [0.5, 1, 2]),
            "outside": "keep",
        },
    ]
