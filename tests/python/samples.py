"""Arguments to try each operation with. The first of each suits an image of any size."""

import numpy as np

import reference
from harness import dtype_of, noise

BORDERS = ("constant", "replicate", "reflect", "reflect_101", "wrap")
FILTERS = ("nearest", "linear", "cubic", "lanczos", "area", "gaussian")
# Its digits keep every position away from a tie between two pixels.
TURN = np.array([[0.8713, -0.4139, 9.2371], [0.3917, 1.1273, -6.1719]])
SHARPEN = [[0, -1, 0], [-1, 6, -2], [1, -1, 0]]
# The sizes differ in parity from the images', so no tap falls where the Gaussian is cut off.
HEIGHT, WIDTH = 29, 37
SMALLER, LARGER = {"width": 22, "height": 12}, {"width": 50, "height": 44}


def channels_for(name, wanted):
    """The nearest number of channels that an operation takes."""
    return {"yuv_to_rgb": 3, "convert_color": min(wanted, 4)}.get(name, wanted)


def fill_for(dtype, channels):
    """Unequal values that the type holds exactly."""
    eighths = np.arange(channels) % 7 + 1
    return eighths * (reference.WHITE[dtype] // 8 if dtype in reference.LOWEST else 0.125)


def _framing(edges, fill):
    return {
        "crop": [
            {"x": 1, "y": 2, "width": 60, "height": 20, "outside": "clip"},
            {"x": 3, "y": 5},
            {"box": (2.4, 3.6, 20.3, 11.1)},
            {"box": (-4, 7, 19, 100), "format": "xyxy", "outside": "clip"},
        ],
        "center_crop": [
            {"width": 1, "height": 2},
            {"width": 22, "height": 18},
            {"width": 22, "height": 18, "round": "down"},
        ],
        "flip": [{}, {"vertical": True}, {"horizontal": True, "vertical": True}],
        "pad": [
            *({"left": 3, "top": 40, "right": 80, "bottom": 2, **edge} for edge in edges),
            {"left": 1, "width": 45, "height": 33},
        ],
        "letterbox": [
            {"width": 24, "height": 26, "fill": fill},
            {"width": 64, "height": 41, "filter": "cubic", "align": "top_left"},
            {"width": 64, "height": 41, "enlarge": False, "alpha": False},
            {"width": 20, "height": 31, "antialias": False, "coordinates": "asymmetric"},
        ],
    }


def _resampling(edges):
    return {
        "resize": [
            SMALLER,
            *({**size, "filter": name} for name in FILTERS for size in (SMALLER, LARGER)),
            {"width": 60, "height": 9, "antialias": False},
            {"width": 9, "height": 60, "filter": "cubic", "antialias": False, "alpha": False},
            {**LARGER, "coordinates": "asymmetric"},
            {**SMALLER, "coordinates": "align_corners", "filter": "cubic"},
            {**LARGER, "coordinates": "asymmetric", "filter": "nearest"},
            {**LARGER, "coordinates": "align_corners", "filter": "nearest"},
            {"width": 20},
            {"height": 20},
            {"shorter": 20},
            {"longer": 27},
            {"shorter": 20, "longer": 23},
        ],
        "warp_affine": [
            *({"matrix": TURN, **edge} for edge in edges),
            {"matrix": TURN, "filter": "nearest", **LARGER},
            {"matrix": TURN.ravel(), "filter": "cubic", "inverse": True, **edges[0]},
            {"matrix": np.vstack([TURN, (0, 0, 1)]), "filter": "cubic", **edges[3], **SMALLER},
        ],
    }


def _filtering(rng, edges):
    return {
        "convolve": [
            *({"kernel": SHARPEN, "divisor": 3, **edge} for edge in edges),
            {"kernel": rng.integers(-9, 20, (5, 5)), "divisor": 131},
            {"kernel": rng.uniform(-0.1, 0.25, (2, 7)), "anchor_x": 1, "anchor_y": 0},
            {"kernel": rng.uniform(-0.1, 0.2, 24), "width": 4, "height": 6, "correlate": True},
            {"kernel": [1, 2, 4, 0], "divisor": 7},
            {"kernel": rng.integers(0, 4, (9, 9)), "divisor": 127},
        ],
        "box_blur": [
            {},
            {"size": 5, **edges[0]},
            {"width": 4, "height": 2, **edges[1]},
            {"size": 41, **edges[4]},
        ],
        "gaussian_blur": [
            {"sigma": 1.1},
            {"size": 5, **edges[0]},
            {"sigma": 0.6, "sigma_y": 2.2, **edges[2]},
            {"width": 3, "height": 11, "sigma": 3},
        ],
        "median_blur": [{}, {"size": 5, **edges[0]}, {"size": 7, **edges[3]}],
    }


def _tones(rng, shape, dtype):
    channels, white = shape[-1], reference.WHITE[dtype]
    ramp = np.linspace(0.3, 0.8, channels)
    return {
        "brightness": [
            {"alpha": 1.75, "beta": 0.2 * white},
            {"alpha": -2 * ramp, "beta": ramp * white},
        ],
        "normalize": [{"mean": ramp, "std": ramp[::-1] / 2}, {}],
        "blend": [
            {"other": noise(rng, shape, dtype), "alpha": 0.3},
            {"other": noise(rng, shape, "u16"), "alpha": 2 * ramp},
        ],
        "equalize": [{}],
        "convert": [{"dtype": "u16"}, {"dtype": "i8", "scale": False}, {"dtype": "f16"}],
        "convert_color": [
            {"to": "gray" if channels > 2 else "rgb"},
            {"to": "bgra"},
            {"from_": ["gray", "gray_alpha", "bgr", "bgra"][min(channels, 4) - 1], "to": "rgb"},
            {"to": "gray_alpha"},
        ],
        "yuv_to_rgb": [{}, {"matrix": "bt709", "range": "full"}, {"matrix": "bt2020"}],
    }


def arguments(rng, shape=(HEIGHT, WIDTH, 3), dtype="u8"):
    """For each operation's name, a list of sets of arguments that suit such an image."""
    fill = fill_for(dtype, shape[-1])
    edges = [{"border": "constant", "fill": fill}, *({"border": name} for name in BORDERS[1:])]
    return (
        _framing(edges, fill)
        | _resampling(edges)
        | _filtering(rng, edges)
        | _tones(rng, shape, dtype)
    )


VARIANTS = {name: len(sets) for name, sets in arguments(np.random.default_rng(0)).items()}
NAMES = tuple(VARIANTS)


def step_for(rng, name, image, variant=0):
    return name, arguments(rng, image.shape, dtype_of(image))[name][variant % VARIANTS[name]]
