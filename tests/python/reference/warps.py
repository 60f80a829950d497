"""Warps."""

import math

import numpy as np

from .picture import operation
from .resizing import filter_at

REACH = 2.0**26


def fold(index, size, border):
    if border == "wrap":
        return index % size
    if border.startswith("reflect"):
        repeats = border == "reflect"
        period = max(2 * (size - 1 + repeats), 1)
        return np.minimum(index % period, period - repeats - index % period)
    return np.clip(index, 0, size - 1)


def pixels_at(image, i, j, border, fill):
    columns, rows = fold(i, image.width, border), fold(j, image.height, border)
    outside = ((columns != i) | (rows != j)) & (border == "constant")
    return np.where(outside[..., None], fill, image.values[rows, columns])


def read(image, x, y, filter="linear", border="constant", fill=0, cubic="catmull_rom"):
    x, y = (np.clip(np.where(np.isnan(v), -REACH, v), -REACH, REACH) for v in (x, y))
    if filter == "nearest":
        i, j = np.floor(x + 0.5).astype(int), np.floor(y + 0.5).astype(int)
        return image.becomes(pixels_at(image, i, j, border, fill))
    total = weights = 0
    taps = np.arange(-2, 4) if filter == "lanczos" else np.arange(-1, 3)
    for j in np.add.outer(taps, np.floor(y).astype(int)):
        for i in np.add.outer(taps, np.floor(x).astype(int)):
            weight = (filter_at(filter, i - x, cubic) * filter_at(filter, j - y, cubic))[..., None]
            total = total + weight * pixels_at(image, i, j, border, fill)
            weights = weights + weight
    return image.becomes(total / weights)


def grid(image, width=None, height=None):
    return np.mgrid[: height or image.height, : width or image.width][::-1]


def project(matrix, x, y):
    u, v, w = np.tensordot(matrix, np.stack([x, y, np.ones_like(x)]), 1)
    with np.errstate(all="ignore"):
        return u / w, v / w


def middle(image, center=None):
    return np.array([image.width / 2, image.height / 2] if center is None else center)


@operation
def warp_perspective(image, matrix, width=None, height=None, inverse=False, **sampling):
    matrix = np.reshape(matrix, (3, 3)).astype(np.float64)
    to_source = matrix if inverse else np.linalg.inv(matrix)
    return read(image, *project(to_source, *grid(image, width, height)), **sampling)


@operation
def warp_affine(image, matrix, **rest):
    return warp_perspective(image, np.vstack([np.reshape(matrix, (-1, 3))[:2], (0, 0, 1)]), **rest)


def turning(angle):
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([[cos, sin], [-sin, cos]])


def about(linear, start, end):
    return np.column_stack([linear, end - 0.5 - linear @ (start - 0.5)])


@operation
def affine(
    image, angle=0, translate_x=0, translate_y=0, scale=1, shear_x=0, shear_y=0, center=None, **rest
):
    along_x = [[1, -math.tan(math.radians(shear_x))], [0, 1]]
    along_y = [[1, 0], [-math.tan(math.radians(shear_y)), 1]]
    center = middle(image, center)
    linear = scale * turning(angle) @ along_y @ along_x
    return warp_affine(
        image, about(linear, center, np.add(center, (translate_x, translate_y))), **rest
    )


@operation
def rotate(image, angle, expand=False, **rest):
    if not expand:
        return affine(image, angle, **rest)
    if angle % 90 == 0:
        return rotate90(image, angle // 90)
    size = 2 * middle(image)
    grown = size + 2 * np.ceil((np.abs(turning(angle)) @ size - size) / 2 - 0.0001)
    matrix = about(turning(angle), size / 2, grown / 2)
    return warp_affine(image, matrix, width=int(grown[0]), height=int(grown[1]), **rest)


@operation
def rotate90(image, turns=1):
    return image.becomes(np.rot90(image.values, turns))


@operation
def transpose(image, anti=False):
    return image.becomes((image.values[::-1, ::-1] if anti else image.values).swapaxes(0, 1))


@operation
def remap(image, map=None, map_x=None, map_y=None, coordinates="pixels", **sampling):
    x, y = np.moveaxis(map.values if map else np.dstack([map_x.values, map_y.values]), -1, 0)
    if coordinates == "relative":
        x, y = grid(image, *x.shape[::-1]) + np.stack([x, y])
    if coordinates == "normalized":
        x, y = ((x + 1) * image.width - 1) / 2, ((y + 1) * image.height - 1) / 2
    return read(image, x, y, **sampling)


@operation
def lens_correction(image, camera, distortion, new_camera=None, width=None, height=None, **rest):
    camera = np.reshape(camera, (3, 3))
    k1, k2, p1, p2, k3, k4, k5, k6 = [*np.ravel(distortion), *[0] * 8][:8]
    to_ray = np.linalg.inv(camera if new_camera is None else np.reshape(new_camera, (3, 3)))
    a, b = project(to_ray, *grid(image, width, height))
    q = a**2 + b**2
    g = (1 + k1 * q + k2 * q**2 + k3 * q**3) / (1 + k4 * q + k5 * q**2 + k6 * q**3)
    x = a * g + 2 * p1 * a * b + p2 * (q + 2 * a**2)
    y = b * g + 2 * p2 * a * b + p1 * (q + 2 * b**2)
    return read(image, camera[0, 2] + camera[0, 0] * x, camera[1, 2] + camera[1, 1] * y, **rest)


@operation
def fisheye(image, strength=0.5, center=None, **sampling):
    center = middle(image, center)[:, None, None] - 0.5
    d = grid(image) - center
    r = np.hypot(2 * d[0] / image.width, 2 * d[1] / image.height)
    with np.errstate(invalid="ignore"):
        gain = 1 - strength + strength * r / (1 + np.sqrt(1 - r**2))
    return read(image, *(center + d * gain), **sampling)


@operation
def water(image, amplitude=4, wavelength=64, phase=0, border="replicate", **sampling):
    amplitude, wavelength, phase = (
        np.reshape(v, (-1, 1, 1)) for v in (amplitude, wavelength, phase)
    )
    waves = amplitude * np.sin(np.radians(360 * grid(image)[::-1] / wavelength + phase))
    return read(image, *(grid(image) + waves), border=border, **sampling)


@operation
def jitter(image, size=5, border="replicate", fill=0, offsets=(0, 0)):
    """`offsets` are what the pixels drew; test_warps.py checks their distribution."""
    assert -((size - 1) // 2) <= np.min(offsets) and np.max(offsets) <= size // 2
    i, j = grid(image)
    return read(image, i + offsets[0], j + offsets[1], "nearest", border, fill)


@operation
def glitch(image, x=0, y=0, border="replicate", fill=0):
    i, j = grid(image)
    shifts = enumerate(np.broadcast(x, y, image.values[0, 0]))
    planes = [pixels_at(image, i - dx, j - dy, border, fill)[..., c] for c, (dx, dy, _) in shifts]
    return image.becomes(np.dstack(planes))


@operation
def pixelate(image, size=8):
    whole = np.pad(
        image.values, ((0, -image.height % size), (0, -image.width % size), (0, 0)), "edge"
    )
    means = whole.reshape(len(whole) // size, size, -1, size, whole.shape[-1]).mean((1, 3))
    return image.becomes(means.repeat(size, 0).repeat(size, 1)[: image.height, : image.width])
