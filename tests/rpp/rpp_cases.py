"""For each operation with a formula: parameters that differ by image, and what image i becomes."""

from dataclasses import dataclass

import numpy as np

import rpp_formulas as formulas
from rpp_binding import BILINEAR, DTYPES, LTRB, NEAREST, REPLICATE, Desc, Written, f32, i32, u8
from rpp_formulas import LUMA, centered, grid, sample, where

HEIGHT, WIDTH = 31, 37
REGIONS = i32([3, 5, 29, 21], [0, 0, WIDTH, HEIGHT], [20, 9, 17, 22])
SIZES = i32([13, 30], [WIDTH, 9], [33, 26])
MIRRORS = i32(1, 0, 1)
CASES = {}


@dataclass
class Trial:
    dtype: str
    channels: int
    roi_type: int
    whole: np.ndarray  # the first source's levels
    others: list  # those of the second's regions
    option: object

    @property
    def is_float(self):
        return "float" in self.dtype

    def stored(self, levels):
        return store(levels, self.dtype)

    def rois(self, boxes):
        corners = np.c_[boxes[:, :2], boxes[:, :2] + boxes[:, 2:] - 1]
        return corners if self.roi_type == LTRB else boxes


def store(levels, dtype):
    levels = np.asarray(levels, float)
    return (levels / 255 if "float" in dtype else levels - 128 * (dtype == "int8")).astype(dtype)


def levels_of(stored):
    wide = stored.astype(float)
    return wide * 255 if stored.dtype.kind == "f" else wide + 128 * (stored.dtype == np.int8)


def case(*options, dtypes=DTYPES[:4], channels=(1, 3), gray=False, whole=False, clamps=True):
    def add(make):
        traits = {"dtypes": dtypes, "channels": channels, "gray": gray, "whole": whole}
        CASES[make.__name__] = traits | {
            "make": make,
            "options": options or [None],
            "clamps": clamps,
        }
        return make

    return add


color_case = case(channels=[3])
byte_case = case(dtypes=["uint8"])


@case()
def brightness(t):
    alpha, beta = f32(1.75, 0.5, 1), f32(50, 0, -20)
    return [alpha, beta], lambda v, i: alpha[i] * v + beta[i]


@case()
def gamma_correction(t):
    gamma = f32(1.9, 0.45, 1)
    return [gamma], lambda v, i: 255 * (v / 255) ** gamma[i]


@case()
def exposure(t):
    stops = f32(1.4, -1, 0)
    return [stops], lambda v, i: v * 2.0 ** stops[i]


@case()
def contrast(t):
    factor, center = f32(2.96, 0.3, 1.5), f32(128, 40, 200)
    return [factor, center], lambda v, i: center[i] + factor[i] * (v - center[i])


@color_case
def hue(t):
    degrees = f32(60.9, 359, 0)
    return [degrees], lambda v, i: formulas.twist(v, degrees[i], 1)


@color_case
def saturation(t):
    factor = f32(1.9, 0, 0.5)
    return [factor], lambda v, i: formulas.twist(v, 0, factor[i])


@color_case
def color_twist(t):
    gain, offset, degrees, factor = (
        f32(1.4, 1, 0.5),
        f32(0, -9, 70),
        f32(60, 200.7, 0),
        f32(1.9, 1, 0.2),
    )
    return [
        gain,
        offset,
        degrees,
        factor,
    ], lambda v, i: formulas.twist(v, degrees[i], factor[i]) * gain[i] + offset[i]


@color_case
def color_jitter(t):
    offset, gain, degrees, factor = (
        f32(0.1, -0.2, 0),
        f32(0.1, 0, -0.5),
        f32(20, -100, 0),
        f32(1.3, 1, 0.2),
    )
    return (
        [offset, gain, degrees, factor],
        lambda v, i: (
            (gain[i] + 1) * v @ formulas.jitter_matrix(degrees[i], factor[i]).T + 255 * offset[i]
        ),
    )


@color_case
def color_cast(t):
    rgb, alpha = u8([0, 9, 100], [255, 128, 0], [1, 2, 3]), f32(0.5, 0.2, 1.5)
    return [rgb, alpha], lambda v, i: rgb[i, ::-1] + alpha[i] * (v - rgb[i, ::-1])


@color_case
def color_temperature(t):
    shift = i32(70, -100, 0)
    return [shift], lambda v, i: v + shift[i] * np.array([1, 0, -1])


@case(dtypes=["uint8", "int8"])
def lut(t):
    table = np.arange(256) * 77 % 256
    return [t.stored(table)], lambda v, i: table[v.astype(int)]


@byte_case
def histogram_equalize(t):
    return [], lambda v, i: formulas.equalize(v)


@case()
def posterize(t):
    bits = u8(1, 8, 3)
    return [bits], lambda v, i: np.rint(v) - np.rint(v) % 2 ** (8 - int(bits[i]))


@case()
def solarize(t):
    threshold = f32(0.5, 0.123, 0.95)
    level = 255 * threshold if t.is_float else np.floor(255 * threshold + 0.5)
    return [threshold], lambda v, i: np.where(v >= level[i], 255 - v, v)


@case()
def threshold(t):
    low = np.array([[30, 0, 60], [100] * 3, [0] * 3])[:, : t.channels] - 0.5 * t.is_float
    high = low + 170
    units = [
        bound / 255 if t.is_float else bound - 128 * (t.dtype == "int8") for bound in (low, high)
    ]
    return [f32(*bound) for bound in units], lambda v, i: where(
        ((v >= low[i]) & (v <= high[i])).all(-1), 255, 0 * v
    )


@case(whole=True)
def copy(t):
    return [], lambda v, i: v


@case(whole=True, channels=[3])
def channel_permute(t):
    orders = i32([2, 0, 1], [0, 1, 2], [1, 1, 0])
    return [orders], lambda v, i: v[..., orders[i]]


@case(0, 1, whole=True, channels=[3], gray=True)
def color_to_greyscale(t):
    return [t.option], lambda v, i: v @ (LUMA[::-1] if t.option else LUMA)[:, None]


@case()
def blend(t):
    alpha = f32(0.4, 1, 0)
    return [alpha], lambda v, i: t.others[i] + alpha[i] * (v - t.others[i])


@case()
def non_linear_blend(t):
    sigma = f32(5, 50, -9)
    return (
        [sigma],
        lambda v, i: (
            t.others[i]
            + (v - t.others[i])
            * np.exp(-(np.hypot(*centered(v)) ** 2) / (2 * sigma[i] ** 2))[..., None]
        ),
    )


@case()
def magnitude(t):
    return [], lambda v, i: np.hypot(v, t.others[i])


@case()
def phase(t):
    return [], lambda v, i: 255 * np.arctan2(v, t.others[i]) * 2 / np.pi


@byte_case
def bitwise_and(t):
    return [], lambda v, i: v.astype(int) & t.others[i].astype(int)


@byte_case
def bitwise_or(t):
    return [], lambda v, i: v.astype(int) | t.others[i].astype(int)


@byte_case
def bitwise_xor(t):
    return [], lambda v, i: v.astype(int) ^ t.others[i].astype(int)


@byte_case
def bitwise_not(t):
    return [], lambda v, i: 255 - v


@case()
def snow(t):
    gain, level, dark = f32(2.5, 1.1, 4), f32(0.5, 1, 0.1), i32(0, 1, 1)
    return [gain, level, dark], lambda v, i: formulas.snow(v, gain[i], level[i], dark[i] == 1)


@case()
def vignette(t):
    intensity = f32(6, 0, 1)
    return (
        [intensity],
        lambda v, i: (
            v
            * np.exp(
                -0.25 * intensity[i] * (np.hypot(*centered(v)) / (max(v.shape[:2]) // 2)) ** 2
            )[..., None]
        ),
    )


@case(0, 0.5)
def gridmask(t):
    def formula(v, i):
        (x, y), cos, sin = grid(v), np.cos(t.option), np.sin(t.option)
        p, q = (x * cos - y * sin - 3) / 8, (x * sin + y * cos - 21) / 8
        return where((p % 1 < 0.5) & (q % 1 < 0.5), 0, v)

    return [8, 0.5, t.option, (3, 21)], formula


@case()
def channel_dropout(t):
    kept = u8([1, 0, 1], [0, 0, 1], [1, 1, 1])[:, : t.channels]
    return [kept], lambda v, i: v * kept[i]


BOXES = i32(
    [4, 6, 9, 12],
    [0, 15, 300, 17],
    [25, -7, 30, 10],
    [12, 20, 12, 40],
    [21, 12, 22, 13],
    [33, 20, 36, 30],
)
COLORS = np.arange(18).reshape(6, 3) * 15


def in_box(v, i, box):
    x, y = grid(v) + REGIONS[i, :2, None, None]
    return (x >= box[0]) & (y >= box[1]) & (x <= box[2]) & (y <= box[3])


def erased(firsts, counts, colors):
    def formula(v, i):
        for k in range(firsts[i], firsts[i] + counts[i]):
            v = where(in_box(v, i, BOXES[k]), colors[k, : v.shape[-1]], v)
        return v

    return formula


@case()
def erase(t):
    return [BOXES, t.stored(COLORS[:, : t.channels]), i32(2, 2, 2)], erased(
        [0, 2, 4], [2, 2, 2], COLORS
    )


@case()
def cutout_dropout(t):
    return [BOXES[:5], t.stored(COLORS[:5, : t.channels]), i32(2, 0, 1)], erased(
        [0, 2, 4], [2, 0, 1], COLORS
    )


@case()
def coarse_dropout(t):
    return [BOXES[:5], i32(1, 1, 1), 2], erased([0, 2, 4], [1, 1, 1], 0 * COLORS)


@case()
def grid_dropout(t):
    return [BOXES, 2, 300, 30], erased([0, 2, 4], [2, 2, 2], 0 * COLORS)


@case()
def random_erase(t):
    noise = np.random.default_rng(0).integers(0, 256, (255, 255, t.channels))
    boxes = BOXES[[0, 1, 0]]

    def formula(v, i):
        x, y = (grid(v) + REGIONS[i, :2, None, None]).astype(int)
        return where(in_box(v, i, boxes[i]), noise[(y + i) % 255, x % 255], v)

    return [boxes, t.stored(noise)], formula


@case()
def crop(t):
    return [], lambda v, i: v


@case()
def flip(t):
    down = i32(0, 1, 1)
    return [MIRRORS, down], lambda v, i: mirrored(v, i)[:: 1 - 2 * down[i]]


def mirrored(v, i):
    return v[:, :: 1 - 2 * MIRRORS[i]]


@case(clamps=False)
def crop_mirror_normalize(t):
    gains = f32([1.1, 0.5, 2], [1, 1, 1], [0.3, 0.2, 0.1])[:, : t.channels]
    levels = f32([-60, 80, -100], [0, 1, 2], [90, 9, 50])[:, : t.channels]
    return [
        levels / np.float32(255 if t.is_float else 1),
        gains,
        MIRRORS,
    ], lambda v, i: mirrored(v, i) * gains[i] + levels[i]


@case(*range(6))
def resize(t):
    return [SIZES, t.option], lambda v, i: formulas.resize(v, SIZES[i], t.option)


@case()
def resize_crop_mirror(t):
    return [SIZES, BILINEAR, MIRRORS], lambda v, i: mirrored(formulas.resize(v, SIZES[i]), i)


@case()
def resize_mirror_normalize(t):
    mean = f32([60, 80, 100], [0, 0, 0], [9, 5, 1])[:, : t.channels]
    deviation = f32([1, 0.9, 2], [3, 2, 1], [0.7, 1, 1])[:, : t.channels]
    return [
        SIZES,
        BILINEAR,
        mean,
        deviation,
        MIRRORS,
    ], lambda v, i: (mirrored(formulas.resize(v, SIZES[i]), i) - mean[i]) / deviation[i]


@case(60, 100)
def pixelate(t):
    def formula(v, i):
        small = np.maximum(REGIONS[i, 2:] * (100 - t.option) // 100, 1)
        return formulas.resize(formulas.resize(v, small), REGIONS[i, 2:], NEAREST)

    return [None, t.option], formula


@case()
def crop_and_patch(t):
    crops, patches = (
        i32([1, 2, 9, 7], [30, 20, 7, 11], [4, 4, 0, 3]),
        i32([5, 3, 9, 7], [33, 0, 7, 11], [0, 0, 9, 9]),
    )

    def formula(v, i):
        (x, y, width, height), (left, top) = crops[i], patches[i, :2]
        result = t.others[i].copy()
        room = result[top : top + height, left : left + width]
        room[:] = t.whole[i, y : y + room.shape[0], x : x + room.shape[1]]
        return result

    return [t.rois(crops), t.rois(patches)], formula


@case(12, 0, whole=True)
def ricap(t):
    left, right = t.option, WIDTH - t.option
    crops = i32([20, 3, left, 9], [0, 20, right, 9], [1, 0, left, 22], [0, 9, right, 22])
    partners = i32([0, 1, 2, 1], [2, 2, 0, 0], [1, 0, 2, 2])

    def formula(v, i):
        tiles = [
            t.whole[k, y : y + h, x : x + w]
            for k, (x, y, w, h) in zip(partners[i], crops, strict=True)
        ]
        return np.vstack([np.hstack(tiles[:2]), np.hstack(tiles[2:])])

    return [partners, t.rois(crops)], formula


@color_case
def glitch(t):
    offsets = i32([10, 10, 0, 0, 5, -5], [-3, 0, 0, 2, -99, 1], [1, 2**31 - 1, -1, -1, 16, 21])

    def formula(v, i):
        x, y = grid(v)
        moved = [
            where(formulas.is_inside(v, x + a, y + b), formulas.pixels_at(v, x + a, y + b), v)
            for a, b in offsets[i].reshape(3, 2)
        ]
        return np.dstack([image[..., k] for k, image in enumerate(moved)])

    return [offsets], formula


def warp(t, parameter, matrices):
    return [parameter, t.option], lambda v, i: sample(
        v, *formulas.warped_positions(v, matrices[i]), t.option
    )


@case(NEAREST, BILINEAR)
def warp_affine(t):
    matrices = f32(
        [1.23, 0.5, 0, -0.8, 0.83, 0.1], [1, 0, 0.25, 0, 1, -0.75], [0.6, 0, 3, 0, -1.1, 0.3]
    )
    return warp(t, matrices, matrices)


@case(NEAREST, BILINEAR)
def warp_perspective(t):
    matrices = f32(
        *(
            np.eye(3).ravel() + np.array([0.2, 0.3, 2.1, -0.4, 0.1, 0.7, 0.005, -0.01, 0.1]) * k
            for k in (1, -1, 0.3)
        )
    )
    return warp(t, matrices, matrices)


@case(NEAREST, BILINEAR)
def rotate(t):
    degrees = f32(50, -7, 400)
    return warp(t, degrees, [formulas.rotation(angle) for angle in degrees])


def table_desc():
    return Desc(nStride=HEIGHT * 40, hStride=40)


@case(NEAREST, BILINEAR)
def remap(t):
    rows, columns = np.random.default_rng(0).uniform(-3, 34, (2, 3, HEIGHT, 40)).astype(np.float32)
    rows, columns = (np.rint(rows), np.rint(columns)) if t.option == NEAREST else (rows, columns)

    def formula(v, i):
        x, y = (table[i, : v.shape[0], : v.shape[1]].astype(float) for table in (columns, rows))
        return formulas.pixels_at(v, x, y) if t.option == NEAREST else sample(v, x, y, BILINEAR)

    return [rows, columns, table_desc(), t.option], formula


CAMERAS = f32(
    [30, 0, 14.5, 0, 31, 10, 0, 0, 1],
    [50, 0.5, 20, 0, 45, 12, 0, 0, 1],
    [1, 2, 3, 2, 4, 6, 0, 0, 1],
)
DISTORTIONS = f32(
    [-0.29, 0.1, 0.001, 0, 0.04, 0, 0, 0], [0.9, 0, 0.01, -0.02, 0, 0.1, 0.2, 0.3], [0.1] * 8
)


@case()
def lens_correction(t):
    tables = [Written(np.zeros((3, HEIGHT, 40), np.float32)) for _ in "yx"]
    return (
        [*tables, table_desc(), CAMERAS, DISTORTIONS],
        lambda v, i: (
            sample(v, *formulas.lens_positions(v, CAMERAS[i], DISTORTIONS[i]), BILINEAR)
            if i < 2
            else 0 * v
        ),
    )


@case()
def fisheye(t):
    def formula(v, i):
        half = np.array(v.shape[1::-1])[:, None, None] / 2
        p = grid(v) / half - 1
        r = np.hypot(*p)
        x, y = half * (1 + p * (r + 1 - np.sqrt(np.abs(1 - r * r))) / 2 / np.maximum(r, 1e-9))
        return where(
            np.abs(r - 1) < formulas.TIE, np.nan, where(r > 1, 0, sample(v, x, y, NEAREST))
        )

    return [], formula


@case()
def water(t):
    numbers = f32([2, 3, -1], [5, 1, 2], [5.8, 0, -0.3], [1.2, 9, 0.1], [10, 1, 0], [15, 0, -2])

    def formula(v, i):
        (x, y), (ax, ay, fx, fy, px, py) = grid(v), numbers[:, i]
        return sample(v, x + ax * np.sin(fx * y + px), y + ay * np.cos(fy * x + py), NEAREST)

    return list(numbers), formula


@case(3, 9)
def box_filter(t):
    return [t.option, REPLICATE], lambda v, i: formulas.windows(v, t.option).mean((3, 4))


@case(5)
def gaussian_filter(t):
    sigma = f32(5, 0.4, 1)
    return [sigma, t.option, REPLICATE], lambda v, i: formulas.correlate(
        v, formulas.gaussian(t.option, sigma[i])
    )


@case(3, 7)
def median_filter(t):
    return [t.option, REPLICATE], lambda v, i: np.median(formulas.windows(v, t.option), (3, 4))


@case(3)
def erode(t):
    return [t.option], lambda v, i: formulas.windows(v, t.option).min((3, 4))


@case(5)
def dilate(t):
    return [t.option], lambda v, i: formulas.windows(v, t.option).max((3, 4))


CASES["erode_host"], CASES["dilate_host"] = CASES["erode"], CASES["dilate"]


@case(3, 5)
def emboss(t):
    strength = f32(1, 0.3, 7)
    kernel = -np.add.outer(*[np.arange(t.option) - t.option // 2] * 2)
    np.fill_diagonal(kernel, {3: [2, 1, -2], 5: [3, 2, 1, -2, -3]}[t.option])
    return [strength, t.option, REPLICATE], lambda v, i: formulas.correlate(
        v, kernel * min(strength[i], 2)
    )


@case((0, 3), (1, 5), (2, 3), gray=True)
def sobel_filter(t):
    kind, size = t.option
    kernel = np.outer(*{3: ([1, 2, 1], [-1, 0, 1]), 5: ([1, 4, 6, 4, 1], [-1, -2, 0, 2, 1])}[size])

    def formula(v, i):
        gray = v @ LUMA[:, None] if t.channels == 3 else v
        if not t.is_float:
            gray = np.where(formulas.near_whole(gray + 0.5), np.nan, np.rint(gray))
        x, y = (np.clip(formulas.correlate(gray, k), 0, 255) for k in (kernel, kernel.T))
        return [x, y, np.hypot(x, y)][kind]

    return [kind, size], formula
