"""Operations on each sample's value."""

import numpy as np

from .trial import tried


@tried(per_image=[{"alpha": [0.5, 1.75, -1], "beta": [(1, 2, 3), (50, 0, -50), (255, 200, 99)]}])
def brightness(like):
    return [
        {"alpha": 1.75, "beta": 0.2 * like.white},
        {"alpha": -2 * like.ramp, "beta": like.ramp * like.white},
    ]


@tried(per_image=[{"mean": [0.1, 0.5, 0.9], "std": np.arange(1, 10).reshape(3, 3) / 10}])
def normalize(like):
    return [{"mean": like.ramp, "std": like.ramp[::-1] / 2}, {}]


@tried()
def blend(like):
    return [
        {"other": like.noise(), "alpha": 0.3},
        {"other": like.noise("u16"), "alpha": 2 * like.ramp},
    ]
