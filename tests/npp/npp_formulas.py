"""What NPP computes, in float64, for the calls of npp_cases/pixels.py and video.py.

A formula takes the Function and the arguments, and gives the destination's channels before they
are clamped to its type. The coefficients and rules were measured from NPP 13.0 on an H100.
"""

import re

import numpy as np

from npp_calls import Image, buffers_of

FORMULAS = []


def formula(pattern):
    def register(function):
        FORMULAS.append((re.compile(f"nppi({pattern})"), function))
        return function

    return register


def images_of(arguments):
    return [buffer for buffer in buffers_of(arguments) if isinstance(buffer, Image)]


def target_of(f, arguments):
    """The images that a call writes: one, or its planes."""
    return images_of(arguments)[-f.dst.channels if f.dst.samples == 1 else -1 :]


def source_of(f, arguments):
    planes = images_of(arguments)[: f.src.channels if f.src.samples == 1 else 1]
    return np.dstack([plane.pixels for plane in planes])[..., : f.src.channels].astype(float)


def after_size(arguments):
    last = max(i for i, value in enumerate(arguments) if type(value) is tuple)
    return arguments[last + 1 :]


def whole(f, values, rule=np.rint):
    return values if f.dst.dtype.kind == "f" else rule(values)


def scale_of(f, arguments):
    return 2.0 ** -arguments[-1] if f.name.endswith("Sfs") else 1


@formula(r"Copy_.*_(C\dC|C\dC1|C1C\d)R")
def copy_channel(f, arguments):
    return source_of(f, arguments)[..., :1]


@formula("Copy_")
def copy(f, arguments):
    return source_of(f, arguments)


@formula("Set_")
def fill(f, arguments):
    return np.zeros((*arguments[2][::-1], 1)) + arguments[0]


@formula("Convert_")
def convert(f, arguments):
    rules = np.rint, lambda v: np.trunc(v + np.copysign(0.5, v)), np.trunc
    rule = rules[arguments[3] if f.takes("RoundMode") else 0]
    return whole(f, source_of(f, arguments) * scale_of(f, arguments), rule)


@formula("Scale_")
def scale(f, arguments):
    def ends(dtype):
        return arguments[3:] if dtype.kind == "f" else (np.iinfo(dtype).min, np.iinfo(dtype).max)

    return whole(
        f, np.interp(source_of(f, arguments), ends(f.src.dtype), ends(f.dst.dtype)), np.trunc
    )


@formula("SwapChannels_")
def swap(f, arguments):
    (order, *value), source = after_size(arguments), source_of(f, arguments)
    old = target_of(f, arguments)[0].pixels
    choices = [*np.moveaxis(source, -1, 0), *(np.full(old.shape[:2], v) for v in value)]
    return np.dstack([choices[k] if k < len(choices) else old[..., c] for c, k in enumerate(order)])


@formula("Copy.*Border_")
def border(f, arguments):
    _, (width, height), _, outer, top, left, *value = arguments
    x, y = np.arange(outer[0]) - left, np.arange(outer[1])[:, None] - top
    nearest = source_of(f, arguments)[y.clip(0, height - 1), x.clip(0, width - 1)]
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return np.where(inside[..., None], nearest, value[0]) if value else nearest


@formula("Mirror_")
def mirror(f, arguments):
    return np.flip(source_of(f, arguments), [0, 1, (0, 1)][arguments[-1]])


@formula("Transpose_")
def transpose(f, arguments):
    return source_of(f, arguments).swapaxes(0, 1)


OPERATORS = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply, "Div": np.divide}


@formula("(Add|Sub|Mul|Div)C_")
def constant(f, arguments):
    result = OPERATORS[f.family[:3]](source_of(f, arguments), arguments[not f.in_place])
    result = np.float32(result) if f.family == "DivC" else result  # which decides near a tie
    return whole(f, result * scale_of(f, arguments))


@formula("(Add|Sub|AbsDiff)_")
def binary(f, arguments):
    operator = OPERATORS.get(f.family, lambda a, b: abs(a - b))
    result = operator(source_of(f, arguments[1:]), source_of(f, arguments))
    return whole(f, result * scale_of(f, arguments))


@formula("CompareC_")
def compare(f, arguments):
    test = (np.less, np.less_equal, np.equal, np.greater_equal, np.greater)[arguments[-1]]
    return 255 * test(source_of(f, arguments), arguments[1]).all(-1, keepdims=True)


@formula("ColorTwist")
def twist(f, arguments):
    matrix, count = arguments[-1].astype(float), min(f.src.channels, 3)
    offsets = np.trunc(matrix[:, 3]) if "P3" in f.name else matrix[:count, 3]
    source = source_of(f, arguments)
    colours = source[..., :count] @ matrix[:count, :count].T + offsets
    return np.dstack([whole(f, colours, np.trunc), source[..., 3:]])


@formula("RGBToGray_")
def gray(f, arguments):
    return whole(f, source_of(f, arguments) @ [[0.299], [0.587], [0.114]])


@formula("LUT_Linear_")
def linear_table(f, arguments):
    values, levels = (t if type(t) is list else [t] for t in after_size(arguments)[:2])
    planes = []
    for plane, x, y in zip(
        np.moveaxis(source_of(f, arguments), -1, 0), levels, values, strict=True
    ):
        x, y = x.array.astype(float), y.array.astype(float)
        i = np.clip(np.searchsorted(x, plane, "right") - 1, 0, len(x) - 2)
        rise = whole(f, (plane - x[i]) * (y[i + 1] - y[i]) / (x[i + 1] - x[i]), np.trunc)
        planes.append(np.where((plane >= x[0]) & (plane < x[-1]), y[i] + rise, plane))
    return np.dstack(planes)


# Black, the gain of Y, and those of V in red, U and V in green, and U in blue.
DECODINGS = {
    "NV12.*709HDTV": (0, 1, 1.28033, -0.21482, -0.38059, 2.12798),
    "709HDTV": (0, 1, 1.540, -0.183, -0.459, 1.816),
    "709CSC": (16, 1.164, 1.793, -0.213, -0.534, 2.115),
    "JPEG": (0, 1, 1.402, -0.34414, -0.71414, 1.772),
    "Cb": (16, 1.164, 1.596, -0.392, -0.813, 2.017),
    "": (0, 1, 1.13983, -0.39465, -0.58060, 2.03211),
}
# Black, and the rows for Y, U and V.
ENCODINGS = {
    "709HDTV": (0, [[0.213, 0.715, 0.072], [-0.117, -0.394, 0.511], [0.511, -0.464, -0.047]]),
    "709CSC": (16, [[0.183, 0.614, 0.062], [-0.101, -0.338, 0.439], [0.439, -0.399, -0.040]]),
    "JPEG": (0, [[0.299, 0.587, 0.114], [-0.1687, -0.3313, 0.5], [0.5, -0.4187, -0.0813]]),
    "Cb": (16, [[0.257, 0.504, 0.098], [-0.148, -0.291, 0.439], [0.439, -0.368, -0.071]]),
    "": (0, [[0.299, 0.587, 0.114], [-0.1471, -0.2888, 0.4359], [0.6148, -0.5148, -0.1]]),
}


def standard_of(f, standards):
    return next(found for pattern, found in standards.items() if re.search(pattern, f.name))


def full_yuv(f, arguments):
    luma, *chroma = (image.pixels for image in images_of(arguments)[: f.src.channels])
    if f.src.samples == 2:
        first = f.family.startswith("Cb")
        luma, chroma = luma[..., first::2].reshape(len(luma), -1), [luma[..., 1 - first :: 2]]
    chroma = np.dstack(chroma).repeat(2, 1).repeat(1 if "422" in f.name else 2, 0)
    return np.dstack([luma, chroma[: luma.shape[0], : luma.shape[1]]]).astype(float)


@formula(".*ColorTwist32f_P2C3R")
def twisted_video(f, arguments):
    return np.rint((full_yuv(f, arguments) + arguments[-1][:, 3]) @ arguments[-1][:, :3].T)


@formula(r"(NV12|Y|Cb)\w*To(RGB|BGR)_")
def from_video(f, arguments):
    black, luma, red_v, green_u, green_v, blue_u = standard_of(f, DECODINGS)
    rows = np.array([[luma, 0, red_v], [luma, green_u, green_v], [luma, blue_u, 0]])
    rows = rows[::-1] if "BGR" in f.name else rows
    colours = np.trunc((full_yuv(f, arguments) - [black, 128, 128]) @ rows.T)
    alpha = arguments[-1] if f.takes("nAlpha") else 0 if "AC4" in f.name else 255
    if f.dst.samples == 4:
        colours = np.dstack([colours, np.full(colours.shape[:2], alpha)])
    skips_odd_row = f.src.channels == 3 and f.dst.channels == 3
    return colours[: len(colours) & ~1] if skips_odd_row else colours


def to_video(f, arguments):
    """The planes of Y, U and V."""
    black, rows = standard_of(f, ENCODINGS)
    width, height = (side // 2 for side in arguments[-1])
    colours = source_of(f, arguments)[: 2 * height, : 2 * width, :: -1 if "BGR" in f.name else 1]
    yuv = np.trunc(colours @ np.transpose(rows) + [black, 128, 128]).clip(0, 255)
    chroma = yuv.reshape(height, 2, width, 2, 3).sum((1, 3)) // 4
    return yuv[..., :1], chroma[..., 1:2], chroma[..., 2:]
