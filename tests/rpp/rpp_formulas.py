"""RPP's formulas in float64, on images of levels from 0 to 255. NaN marks a tie."""

import numpy as np

from rpp_binding import BICUBIC, BILINEAR, GAUSSIAN, LANCZOS, NEAREST, TRIANGULAR

LUMA = np.array([0.299, 0.587, 0.114])
TIE = 1e-3


def grid(v):
    """x and y of each pixel."""
    return np.meshgrid(np.arange(v.shape[1], dtype=float), np.arange(v.shape[0], dtype=float))


def centered(v):
    x, y = grid(v)
    return x - v.shape[1] // 2, y - v.shape[0] // 2


def where(condition, yes, no):
    return np.where(condition[..., None], yes, no)


def near_whole(number):
    return np.abs(number - np.rint(number)) < TIE


def pixels_at(v, x, y):
    return v[np.clip(y, 0, v.shape[0] - 1).astype(int), np.clip(x, 0, v.shape[1] - 1).astype(int)]


def is_inside(v, x, y):
    return (x >= 0) & (x < v.shape[1]) & (y >= 0) & (y < v.shape[0])


def sample(v, x, y, interpolation, tie=TIE):
    if interpolation == NEAREST:
        x, y = x + 0.5, y + 0.5
        found = where(is_inside(v, x, y), pixels_at(v, x, y), 0)
        return where(near_whole(x) | near_whole(y), np.nan, found)
    across, down = (x % 1)[..., None], (y % 1)[..., None]
    upper, lower = (
        (1 - across) * pixels_at(v, x, y + k) + across * pixels_at(v, x + 1, y + k) for k in (0, 1)
    )
    inside = is_inside(v, x, y)
    is_tie = is_inside(v, x - tie, y - tie) != is_inside(v, x + tie, y + tie)
    return where(is_tie, np.nan, where(inside, (1 - down) * upper + down * lower, 0))


def warped_positions(v, matrix):
    m = np.append(matrix, [0, 0, 1])[:9].reshape(3, 3)
    a, b = centered(v)
    x, y, z = np.tensordot(m, [a, b, np.ones_like(a)], 1)
    return x / z + v.shape[1] // 2, y / z + v.shape[0] // 2


def rotation(degrees):
    cos, sin = np.cos(np.radians(float(degrees))), np.sin(np.radians(float(degrees)))
    return [cos, -sin, 0, sin, cos, 0]


def lens_positions(v, camera, coefficients):
    k1, k2, p1, p2, k3, k4, k5, k6 = coefficients
    camera = camera.astype(float).reshape(3, 3)
    x, y = grid(v)
    a, b, z = np.tensordot(np.linalg.inv(camera), [x, y, np.ones_like(x)], 1)
    a, b = a / z, b / z
    q = a * a + b * b
    g = np.polyval([k3, k2, k1, 1], q) / np.polyval([k6, k5, k4, 1], q)
    x = a * g + 2 * p1 * a * b + p2 * (q + 2 * a * a)
    y = b * g + 2 * p2 * a * b + p1 * (q + 2 * b * b)
    return camera[0, 2] + camera[0, 0] * x, camera[1, 2] + camera[1, 1] * y


# Each has its radius, whether it widens when shrinking, and its shape.
KERNELS = {
    BILINEAR: (1, False, lambda t: 1 - t),
    BICUBIC: (
        2,
        False,
        lambda t: np.where(t < 1, (1.5 * t - 2.5) * t * t + 1, ((2.5 - t / 2) * t - 4) * t + 2),
    ),
    LANCZOS: (3, True, lambda t: np.sinc(t) * np.sinc(t / 3)),
    GAUSSIAN: (2, True, lambda t: np.exp(-4 * t * t)),
    TRIANGULAR: (1, True, lambda t: 1 - t),
}


def resize_weights(old, new, interpolation):
    d = np.arange(new)[:, None]
    if interpolation == NEAREST:
        return 1.0 * (np.arange(old) == (2 * d + 1) * old // (2 * new))
    radius, widens, shape = KERNELS[interpolation]
    k = np.arange(-3 * old, 4 * old)
    t = np.abs(k - ((d + 0.5) * old / new - 0.5)) / (max(old / new, 1) if widens else 1)
    weights = np.where(t < radius, shape(t), 0) @ (
        np.clip(k, 0, old - 1)[:, None] == np.arange(old)
    )
    return weights / weights.sum(1, keepdims=True)


def resize(v, size, interpolation=BILINEAR):
    down = resize_weights(v.shape[0], size[1], interpolation)
    return resize_weights(v.shape[1], size[0], interpolation) @ np.tensordot(down, v, 1)


def windows(v, size):
    """[y, x, channel, row, column]"""
    padded = np.pad(v, [(size // 2, size // 2)] * 2 + [(0, 0)], "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, (size, size), (0, 1))


def correlate(v, kernel):
    return np.tensordot(windows(v, len(kernel)), kernel)


def gaussian(size, sigma):
    line = np.exp(-((np.arange(size) - size // 2) ** 2) / (2 * float(sigma) ** 2))
    return np.outer(line, line) / line.sum() ** 2


def hue_of(v):
    """In turns."""
    top, span = v.max(-1), np.maximum(np.ptp(v, axis=-1), 1e-30)
    r, g, b = np.moveaxis(v, -1, 0)
    sixths = np.select(
        [top == r, top == g], [(g - b) / span, 2 + (b - r) / span], 4 + (r - g) / span
    )
    return sixths / 6 % 1


def twist(v, degrees, factor):
    top = v.max(-1, keepdims=True)
    span = np.minimum(np.ptp(v, axis=-1, keepdims=True) * factor, top)
    k = (np.array([5, 3, 1]) + 6 * hue_of(v)[..., None] + int(degrees) / 60) % 6
    return top - span * np.clip(np.minimum(k, 4 - k), 0, 1)


def jitter_matrix(degrees, saturation):
    turn = np.array([[0.168, 0.330, -0.497], [-0.328, 0.035, 0.292], [1.250, -1.050, -0.203]])
    angle = np.radians(degrees)
    return LUMA + saturation * (np.cos(angle) * (np.eye(3) - LUMA) + np.sin(angle) * turn)


def snow(v, gain, threshold, is_dark):
    v = v / 255
    old = (v.max(-1) + v.min(-1)) / 2
    room = np.maximum(1 - np.abs(2 * old - 1), 1e-30)
    light = np.where(is_dark & (old <= 100 / 255), old * (2.5 - 1.5 * 2.55 * old), old)
    margin = threshold / 2 + 1 / 3 - light
    if v.shape[-1] == 3:
        sky = [
            hue_of(v) - 0.514,
            0.63 - hue_of(v),
            np.ptp(v, axis=-1) / room - 0.196,
            light - 0.196,
        ]
        margin = np.minimum(margin, -np.min(sky, 0))
    light = np.where(margin >= 0, np.minimum(light * gain, 1), light)
    result = (
        light[..., None] + (v - old[..., None]) * ((1 - np.abs(2 * light - 1)) / room)[..., None]
    )
    return where(np.abs(margin) < TIE, np.nan, 255 * result)


def equalize(v):
    luma = v @ LUMA if v.shape[-1] == 3 else v[..., 0]
    levels = np.floor(luma + 0.5 + 1e-6).astype(int)
    above = np.cumsum(np.bincount(levels.ravel())) - (levels == levels.min()).sum()
    return v + (np.rint(255 * above / above[-1])[levels] - luma)[..., None]
