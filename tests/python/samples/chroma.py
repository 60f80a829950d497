"""Operations on a pixel's channels together."""

import numpy as np

from .trial import tried

TWIST = np.array([[0.9, 0.3, -0.1], [-0.2, 1.1, 0.2], [0.4, -0.5, 0.8]])
COLORS = (3, 4)


@tried(channels=(1, *COLORS), per_image=[{"angle": [-170, 0, 750]}])
def hue(like):
    return [{"angle": 47}, {"angle": -200}]


@tried(
    channels=(1, *COLORS),
    per_image=[{"factor": [0, 0.6, 2]}, {"factor": [0, 0.6, 2], "method": "hsv"}],
)
def saturation(like):
    return [
        {"factor": 1.6},
        {"factor": 0.3, "method": "torchvision"},
        {"factor": 1.9, "method": "hsv"},
    ]


@tried(channels=COLORS, per_image=[{"matrix": [TWIST, TWIST.T, -TWIST[::-1]]}])
def color_matrix(like):
    return [{"matrix": TWIST}, {"matrix": np.column_stack([TWIST, like.fill[:3]])}]


@tried(per_image=[{"tint": np.eye(3) * 255, "amount": [0.1, 0.5, 1]}])
def color_cast(like):
    return [{"tint": like.fill, "amount": 0.3}, {"tint": like.white, "amount": like.ramp}]


@tried(channels=COLORS, per_image=[{"shift": [-70, 0, 25]}])
def color_temperature(like):
    return [{"shift": 0.21 * like.white}]


@tried(channels=(1, 2, *COLORS), per_image=[{"order": [(2, 1, 0), (1, 1, 2), (1, 2, 0)]}])
def permute_channels(like):
    return [
        {"order": np.roll(np.arange(like.channels), 1)},
        {"order": [like.channels - 1, 0]},
        {"order": [-1, 0, -1], "fill": like.fill[0]},
    ]


@tried(channels=COLORS)
def rgb_to_hsv(like):
    return [{}]


@tried(channels=COLORS)
def hsv_to_rgb(like):
    return [{}]


@tried(channels=(1, *COLORS), per_image=[{"low": [0, 50, 100], "high": [200, 255, 180]}])
def in_range(like):
    return [{"low": like.fill / 2, "high": like.white * 0.875}, {"low": like.fill}]
