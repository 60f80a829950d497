"""Conversions."""

from .trial import tried


def coefficients(like):
    return (like.rng.uniform(-0.3, 0.8, (3, 4)) * [1, 1, 1, like.white / 4]).ravel()


@tried(untried={"out_layout", "round"})
def convert(like):
    return [{"dtype": "u16"}, {"dtype": "i8", "scale": False}, {"dtype": "f16"}]


@tried(channels=(1, 2, 3, 4))
def convert_color(like):
    return [
        {"to": "gray" if like.channels > 2 else "rgb"},
        {"to": "bgra"},
        {"from_": ["gray", "gray_alpha", "bgr", "bgra"][min(like.channels, 4) - 1], "to": "rgb"},
        {"to": "gray_alpha"},
    ]


@tried(channels=(3,), untried={"siting", "chroma", "bits", "align"})
def yuv_to_rgb(like):
    return [
        {},
        {"matrix": "bt709", "range": "full"},
        *({"matrix": m} for m in ("bt2020", "smpte240m", "fcc")),
        {"coefficients": coefficients(like)},
    ]


@tried(channels=(3, 4), untried={"siting", "chroma", "bits", "align", "out_layout"})
def rgb_to_yuv(like):
    return [
        {},
        {"matrix": "bt709", "range": "full", "from_": "bgra"[: like.channels]},
        {"matrix": "bt2020", "dtype": "u16"},
        {"coefficients": coefficients(like)},
    ]
