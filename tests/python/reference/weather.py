"""Weather and dirt."""

import numpy as np

from .chance import GOLDEN, Chance, as_words, finish_scramble, fraction
from .picture import CHANNELS, operation

PALE = (0.85, 0.87, 0.9)


def _is_blue_first(image):
    return CHANNELS.get(image.color, "").startswith("b")


def _tinted(image, share, tint, usual):
    if tint is None:
        tint = np.full(image.values.shape[-1], usual[1] * image.white)
        if len(tint) - image.has_alpha == 3:
            tint[:3] = np.multiply(usual[::-1] if _is_blue_first(image) else usual, image.white)
    return image.recolored(image.values + (tint - image.values) * share[..., None])


def _shorter_side(image):
    return min(image.width, image.height)


def _positions(image):
    return np.indices((image.height, image.width))[::-1]


def _in_cells(image, angle, cell):
    x, y = _positions(image)
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return (x * cos - y * sin) / cell[0], (x * sin + y * cos) / cell[1]


def _cell(position):
    """It is named by the bits of an f32."""
    return as_words(np.rint(position) + 0x4B400000), position - np.rint(position)


def _specks(chance, layer, u, v, rooms, density):
    """`rooms` are a cell's sides over those of the largest speck."""
    first, second = map(as_words, chance.pixel_keys)
    column, u = _cell(u)
    column = column * (column * np.uint32(GOLDEN) + first)
    line, v = _cell(v + 1 + fraction(column))
    words = finish_scramble(line * np.uint32(0x85EBCA6B) + column, second + np.uint32(layer))
    radius = np.maximum(1 - fraction(words) / density, 0)
    speck = radius**2
    for offset, room, shift in zip((u, v), rooms, (9, 21), strict=True):
        centre = (room - radius) * (2 * fraction(words << shift) - 1)
        speck -= (2 * room * offset - centre) ** 2
    return np.maximum(speck, 0)


def _falling(image, name, size, angle, density):
    rooms = (1.25, 1)
    u, v = _in_cells(image, angle, np.multiply(size, rooms))
    return _specks(Chance(name), 0, u, v, rooms, density)


@operation
def rain(image, density=0.5, width=None, opacity=0.6, tint=None, angle=10, length=None):
    width = width or max(0.005 * _shorter_side(image), 2)
    length = length or max(0.12 * _shorter_side(image), 16)
    cover = _falling(image, "rain", (width, length), angle, density)
    return _tinted(image, opacity * cover, tint, PALE)


@operation
def snow(image, density=0.5, size=None, opacity=1, tint=None, angle=20):
    size = size or max(0.016 * _shorter_side(image), 4)
    cover = _falling(image, "snow", (size, 1.25 * size), angle, density)
    return _tinted(image, opacity * cover, tint, (1.0, 1.0, 1.0))


def _waves(chance, x, y, first, count, length, shorter):
    waves = []
    for k in range(count):
        heading = 2 * np.pi * (chance.uniform("heading", first) + 0.382 * k)
        turns = (x * np.cos(heading) + y * np.sin(heading)) * shorter**k / length
        bend = waves[k - count // 2] / 4 if k >= count // 2 else 0
        waves.append(np.sin(2 * np.pi * (turns + chance.uniform("phase", first + k) + bend)))
    return sum(0.375 * 0.75**k * wave for k, wave in enumerate(waves))


@operation
def fog(image, density=0.6, patchiness=0.5, size=None, tint=None):
    x, y = _positions(image)
    waves = _waves(Chance("fog"), x, 2 * y, 0, 8, size or 1.5 * _shorter_side(image), 1.4)
    depth = (1.5 - y / image.height) * np.maximum(1 + patchiness * waves, 0)
    return _tinted(image, 1 - (1 - density) ** depth, tint, PALE)


@operation
def spatter(image, density=0.5, size=None, opacity=0.92, tint=None):
    chance, size = Chance("spatter"), size or max(0.2 * _shorter_side(image), 8)
    first, second = (_waves(chance, *_positions(image), k, 4, size, 1.6) for k in (0, 4))
    u, v = _in_cells(image, 360 * chance.uniform("angle"), (1.5 * size, 1.5 * size))
    u, v = u + first / 16, v + second / 16
    specks = sum(
        0.875**k * _specks(chance, k, u * 2.5**k, v * 2.5**k, (1.5, 1.5), density) for k in range(3)
    )
    cover = 1 - np.maximum(1 - 2 * specks * (1 + first * second), 0) ** 2
    return _tinted(image, opacity * cover, tint, (0.27, 0.19, 0.11))


def _sky_margin(rgb, saturation, light):
    """Positive in a sky, and near zero at its bounds. Its hues are among those where blue leads."""
    red, green, blue = np.moveaxis(rgb, -1, 0)
    chroma = np.ptp(rgb, axis=-1)
    hue = (4 + (red - green) / np.maximum(chroma, 1e-300)) / 6
    margins = [blue - green, hue - 0.514, 0.63 - hue, saturation - 0.196, light - 0.196]
    return np.min(margins, axis=0)


@operation
def snow_cover(image, threshold=0.55, gain=2.5, lift_shadows=False, keep_sky=True):
    colors = image.values.shape[-1] - image.has_alpha
    order = [0, 0, 0] if colors == 1 else [2, 1, 0] if _is_blue_first(image) else [0, 1, 2]
    rgb = image.values[..., order] / image.white
    old = (rgb.max(axis=-1) + rgb.min(axis=-1)) / 2
    changes = (old > 0) & (old < 1)
    span = np.where(changes, 2 * np.minimum(old, 1 - old), 1)
    light = old * np.maximum(2.5 - 3.825 * old, 1) if lift_shadows else old
    in_sky = _sky_margin(rgb, np.ptp(rgb, axis=-1) / span, light) if keep_sky else -1
    doubtful = changes & (np.minimum(np.abs(in_sky), np.abs(light - threshold)) < 1e-6)
    light = np.where((light <= threshold) & (in_sky < 0), np.minimum(gain * light, 1), light)
    spread = 2 * np.minimum(light, 1 - light) / span
    covered = light[..., None] + (rgb - old[..., None]) * spread[..., None]
    values = image.values.copy()
    values[..., order] = np.where(changes[..., None], covered, rgb) * image.white
    return image.becomes(values, doubtful=np.broadcast_to(doubtful[..., None], values.shape))
