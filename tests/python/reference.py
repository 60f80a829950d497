"""Each operation in float64, written from its documented formula. It uses nothing of pixfuse.

Integer results are clamped but not rounded, as inside a fused chain.
"""

import dataclasses
import math

import numpy as np

WHITE = {"u8": 255, "i8": 127, "u16": 65535, "i16": 32767, "f16": 1, "bf16": 1, "f32": 1}
LOWEST = {"u8": 0, "i8": -128, "u16": 0, "i16": -32768}
OPERATIONS = {}

_CHANNELS = {
    "gray": "y",
    "gray_alpha": "ya",
    "rgb": "rgb",
    "bgr": "bgr",
    "rgba": "rgba",
    "bgra": "bgra",
}
_PAD_MODES = {"replicate": "edge", "reflect": "symmetric", "reflect_101": "reflect"}


@dataclasses.dataclass(frozen=True)
class Picture:
    values: np.ndarray  # (H, W, C)
    dtype: str
    color: str | None = None

    @property
    def height(self):
        return self.values.shape[0]

    @property
    def width(self):
        return self.values.shape[1]

    @property
    def white(self):
        return WHITE[self.dtype]

    @property
    def has_alpha(self):
        return "a" in _CHANNELS.get(self.color, "")

    def becomes(self, values, **changes):
        dtype = changes.get("dtype", self.dtype)
        if dtype in LOWEST:
            values = np.clip(values, LOWEST[dtype], WHITE[dtype])
        return dataclasses.replace(self, values=values, **changes)

    def recolored(self, values):
        """With new colours, and the old alpha if there is one."""
        if self.has_alpha:
            values = np.dstack([values[..., :-1], self.values[..., -1:]])
        return self.becomes(values)


def run(steps, image, dtype=None):
    for name, args in steps:
        image = OPERATIONS[name](image, **args)
    return convert(image, dtype)


def operation(function):
    OPERATIONS[function.__name__] = function
    return function


def _clipped(begin, end, size):
    inside = range(max(begin, 0), min(end, size))
    nearest = min(max(begin, 0), size - 1)
    return slice(inside.start, inside.stop) if inside else slice(nearest, nearest + 1)


@operation
def crop(image, x=0, y=0, width=None, height=None, box=None, format="xywh", outside="error"):
    right = image.width if width is None else x + width
    bottom = image.height if height is None else y + height
    if box is not None:
        x, y, right, bottom = map(float, box)
        if format == "xywh":
            right, bottom = x + right, y + bottom
    rows = _clipped(round(y), round(bottom), image.height)
    return image.becomes(image.values[rows, _clipped(round(x), round(right), image.width)])


@operation
def center_crop(image, width, height, round="even"):
    split = {"even": np.rint, "down": np.floor}[round]
    x, y = int(split((image.width - width) / 2)), int(split((image.height - height) / 2))
    return crop(image, x, y, width, height)


@operation
def flip(image, horizontal=None, vertical=None):
    if horizontal is None:
        horizontal = vertical is None
    return image.becomes(image.values[:: -1 if vertical else 1, :: -1 if horizontal else 1])


def _extend(values, left, top, right, bottom, border, fill):
    widths = ((top, bottom), (left, right), (0, 0))
    if border == "wrap":  # np.pad gets a wide one wrong in NumPy 1.23
        rows = values.take(np.arange(-top, values.shape[0] + bottom), 0, mode="wrap")
        return rows.take(np.arange(-left, values.shape[1] + right), 1, mode="wrap")
    if border != "constant":
        return np.pad(values, widths, _PAD_MODES[border])
    return np.where(np.pad(np.ones(values.shape, bool), widths), np.pad(values, widths), fill)


@operation
def pad(
    image, left=0, top=0, right=0, bottom=0, width=None, height=None, border="constant", fill=0
):
    right = right if width is None else width - left - image.width
    bottom = bottom if height is None else height - top - image.height
    return image.becomes(_extend(image.values, left, top, right, bottom, border, fill))


def _keys_cubic(x):
    return np.where(x < 1, 1.5 * x**3 - 2.5 * x**2 + 1, -0.5 * x**3 + 2.5 * x**2 - 4 * x + 2)


_FILTERS = {
    "linear": (1, lambda x: 1 - x),
    "cubic": (2, _keys_cubic),
    "lanczos": (3, lambda x: np.sinc(x) * np.sinc(x / 3)),
    "gaussian": (2, lambda x: np.exp(-2 * x**2)),
}


def _filter_at(name, x):
    radius, shape = _FILTERS[name]
    return np.where(np.abs(x) < radius, shape(np.abs(x)), 0)


def _resize_matrix(n, m, filter, antialias, coordinates):
    i, k = np.arange(m)[:, None], np.arange(n)[None, :]
    ratio = n / m
    # Each centre is a fraction of whole numbers, so that nearest meets its ties exactly.
    if coordinates == "half_pixel":
        above, below = (2 * i + 1) * n - m, 2 * m
    elif coordinates == "asymmetric":
        above, below = np.minimum(i * n, (n - 1) * m), m
    else:
        above, below = i * (n - 1), max(m - 1, 1)
        ratio = (n - 1) / (m - 1) if m > 1 else ratio
    center = above / below
    if filter == "nearest":
        chosen = i * n // m if coordinates == "asymmetric" else (2 * above + below) // (2 * below)
        weights = 1.0 * (k == chosen)
    elif filter == "area":
        half = n / m / 2
        overlap = np.minimum(k + 0.5, center + half) - np.maximum(k - 0.5, center - half)
        weights = np.maximum(overlap, 0)
    else:
        weights = _filter_at(filter, (k - center) / (max(ratio, 1) if antialias else 1))
    return weights / weights.sum(axis=1, keepdims=True)


def _resize_size(image, width, height, shorter, longer):
    if width or height:
        return (
            width or max(round(height * image.width / image.height), 1),
            height or max(round(width * image.height / image.width), 1),
        )
    short, long = sorted((image.width, image.height))
    if shorter:
        short, long = shorter, shorter * long // short
    if longer and (long > longer or not shorter):
        short, long = max(longer * short // long, 1), longer
    return (short, long) if image.width <= image.height else (long, short)


@operation
def resize(
    image,
    width=None,
    height=None,
    filter="linear",
    antialias=True,
    coordinates="half_pixel",
    alpha=None,
    shorter=None,
    longer=None,
):
    width, height = _resize_size(image, width, height, shorter, longer)
    weighted = (image.has_alpha if alpha is None else alpha) and filter != "nearest"
    values = image.values.copy()
    if weighted:
        values[..., :-1] *= values[..., -1:]
    down = _resize_matrix(image.height, height, filter, antialias, coordinates)
    across = _resize_matrix(image.width, width, filter, antialias, coordinates)
    values = across @ np.tensordot(down, values, 1)
    if weighted:
        opacity = values[..., -1:]
        values[..., :-1] /= np.where(opacity > 0, opacity, np.inf)
    return image.becomes(values)


def letterbox_frame(in_width, in_height, width, height, align="center", enlarge=True):
    """The picture's left, top, width and height."""
    ratio = min(width / in_width, height / in_height, math.inf if enlarge else 1)
    inner_width, inner_height = max(round(in_width * ratio), 1), max(round(in_height * ratio), 1)
    if align == "top_left":
        return 0, 0, inner_width, inner_height
    return (width - inner_width) // 2, (height - inner_height) // 2, inner_width, inner_height


@operation
def letterbox(image, width, height, fill=0, align="center", enlarge=True, **sampling):
    left, top, *size = letterbox_frame(image.width, image.height, width, height, align, enlarge)
    return pad(resize(image, *size, **sampling), left, top, width=width, height=height, fill=fill)


@operation
def warp_affine(
    image,
    matrix,
    width=None,
    height=None,
    inverse=False,
    filter="linear",
    border="constant",
    fill=0,
):
    matrix = np.vstack([np.reshape(matrix, (-1, 3))[:2], (0, 0, 1)]).astype(np.float64)
    rows, columns = np.mgrid[: height or image.height, : width or image.width]
    points = np.stack([columns, rows, np.ones_like(rows)])
    x, y, _ = np.tensordot(matrix if inverse else np.linalg.inv(matrix), points, 1)
    margin = 4 + math.ceil(
        max(-x.min(), -y.min(), x.max() - image.width, y.max() - image.height, 0)
    )
    values = _extend(image.values, margin, margin, margin, margin, border, fill)
    x, y = x + margin, y + margin
    if filter == "nearest":
        return image.becomes(values[np.floor(y + 0.5).astype(int), np.floor(x + 0.5).astype(int)])
    total = 0
    for j in np.add.outer(np.arange(-1, 3), np.floor(y).astype(int)):
        for i in np.add.outer(np.arange(-1, 3), np.floor(x).astype(int)):
            weight = _filter_at(filter, i - x) * _filter_at(filter, j - y)
            total = total + weight[..., None] * values[j, i]
    return image.becomes(total)


@operation
def convert_color(image, to, from_=None):
    from_ = from_ or image.color or ["gray", "gray_alpha", "rgb", "rgba"][image.values.shape[2] - 1]
    planes = dict(zip(_CHANNELS[from_], np.moveaxis(image.values, -1, 0), strict=True))
    if "y" in planes:
        planes |= dict.fromkeys("rgb", planes["y"])
    else:
        planes["y"] = 0.299 * planes["r"] + 0.587 * planes["g"] + 0.114 * planes["b"]
    planes.setdefault("a", np.full_like(planes["y"], image.white))
    return image.becomes(np.dstack([planes[name] for name in _CHANNELS[to]]), color=to)


def enlarge_chroma(plane, height, width, siting="left", chroma="linear"):
    """A 4:2:0 plane at each luma position. A sample lies on its first pixel, or half one past."""
    if chroma == "nearest":
        return plane.repeat(2, 0).repeat(2, 1)[:height, :width].astype(np.float64)
    offsets = {"left": (0.5, 0), "center": (0.5, 0.5), "top_left": (0, 0)}[siting]
    for axis, (size, offset) in enumerate(zip((height, width), offsets, strict=True)):
        known = 2 * np.arange(plane.shape[axis]) + offset
        lines = np.moveaxis(plane, axis, 1).astype(np.float64)
        plane = np.moveaxis(
            np.array([np.interp(np.arange(size), known, v) for v in lines]), 1, axis
        )
    return plane


@operation
def yuv_to_rgb(image, matrix="bt601", range="limited"):
    kr, kb = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}[
        matrix
    ]
    level = 256 if image.dtype == "u16" else image.white / 255
    y, u, v = np.moveaxis(image.values, -1, 0)
    y = y / image.white if range == "full" else (y - 16 * level) / (219 * level)
    u, v = (np.array([u, v]) - 128 * level) / (image.white if range == "full" else 224 * level)
    red, blue = y + 2 * (1 - kr) * v, y + 2 * (1 - kb) * u
    green = (y - kr * red - kb * blue) / (1 - kr - kb)
    return image.becomes(np.dstack([red, green, blue]) * image.white, color="rgb")


@operation
def convert(image, dtype=None, scale=True):
    dtype = dtype or image.dtype
    return image.becomes(image.values * (WHITE[dtype] / image.white if scale else 1), dtype=dtype)


@operation
def brightness(image, alpha=1, beta=0):
    return image.recolored(np.multiply(alpha, image.values) + beta)


@operation
def normalize(image, mean=0, std=1):
    return image.becomes((image.values / image.white - mean) / std, dtype="f32")


@operation
def blend(image, other, alpha=0.5):
    scaled = other.values * image.white / other.white
    return image.becomes(np.multiply(alpha, image.values) + np.subtract(1, alpha) * scaled)


def _equalize_levels(levels):
    counts = np.bincount(levels.ravel(), minlength=256)
    step = (levels.size - counts[levels.max()]) // 255
    if step == 0:
        return levels
    return np.minimum((np.cumsum(counts) - counts + step // 2) // step, 255)[levels]


@operation
def equalize(image):
    levels = np.clip(np.rint(image.values * 255 / image.white), 0, 255).astype(int)
    planes = [_equalize_levels(plane) for plane in np.moveaxis(levels, -1, 0)]
    return image.recolored(np.dstack(planes) * image.white / 255)


def _windows(image, width, height, left, top, border, fill):
    """[y, x, c, j, i] is the sample at (x + i - left, y + j - top)."""
    values = _extend(image.values, left, top, width - 1 - left, height - 1 - top, border, fill)
    return np.lib.stride_tricks.sliding_window_view(values, (height, width), axis=(0, 1))


@operation
def convolve(
    image,
    kernel,
    width=None,
    height=None,
    anchor_x=None,
    anchor_y=None,
    divisor=1,
    correlate=False,
    border="reflect_101",
    fill=0,
):
    kernel = np.atleast_2d(kernel)
    if width or height:
        kernel = kernel.reshape(height or -1, width or -1)
    height, width = kernel.shape
    left = width // 2 if anchor_x is None else anchor_x
    top = height // 2 if anchor_y is None else anchor_y
    if not correlate:
        kernel, left, top = kernel[::-1, ::-1], width - 1 - left, height - 1 - top
    windows = _windows(image, width, height, left, top, border, fill)
    return image.becomes(np.einsum("yxcji,ji->yxc", windows, kernel) / divisor)


@operation
def box_blur(image, size=3, width=None, height=None, **edges):
    kernel = np.ones((height or size, width or size))
    return convolve(image, kernel, divisor=kernel.size, correlate=True, **edges)


def _bell(size, sigma):
    size = size or 2 * math.ceil(3 * sigma) + 1
    sigma = sigma or 0.15 * size + 0.35
    weights = np.exp(-((np.arange(size) - size // 2) ** 2) / (2 * sigma**2))
    return weights / weights.sum()


@operation
def gaussian_blur(image, size=None, width=None, height=None, sigma=None, sigma_y=None, **edges):
    kernel = np.outer(_bell(height or size, sigma_y or sigma), _bell(width or size, sigma))
    return convolve(image, kernel, **edges)


@operation
def median_blur(image, size=3, border="replicate", fill=0):
    windows = _windows(image, size, size, size // 2, size // 2, border, fill)
    return image.becomes(np.median(windows, axis=(3, 4)))
