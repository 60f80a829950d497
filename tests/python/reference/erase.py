"""Operations that blank parts of an image."""

import numpy as np

from .chance import Chance
from .noise import normals
from .picture import operation


def _fill_boxes(image, chance, corners, fill, noise):
    channels = image.values.shape[-1]
    fills = np.resize(fill, (len(corners), channels))
    grain = image.white * noise * normals(chance, image) if noise else np.zeros_like(image.values)
    values = image.values.copy()
    for box, own in zip(corners, fills, strict=True):
        left, top, right, bottom = np.maximum(np.rint(box), 0).astype(int)
        values[top:bottom, left:right] = own + grain[top:bottom, left:right]
    return image.becomes(values)


@operation
def erase(image, boxes, format="xywh", fill=0, noise=0):
    corners = np.array(boxes, float).reshape(-1, 4)
    if format == "xywh":
        corners[:, 2:] += corners[:, :2]
    return _fill_boxes(image, Chance("erase"), corners, fill, noise)


def _placed(image, chance, index, width, height):
    x = chance.integer("x", index, 0, image.width - width)
    y = chance.integer("y", index, 0, image.height - height)
    return x, y, x + width, y + height


@operation
def random_erase(image, scale=(0.02, 0.33), ratio=(0.3, 3.3), fill=0, noise=0):
    chance = Chance("random_erase")
    for attempt in range(10):
        area = image.width * image.height * chance.uniform("scale", attempt, *scale)
        aspect = np.exp(chance.uniform("ratio", attempt, *np.log(ratio)))
        width, height = round((area / aspect) ** 0.5), round((area * aspect) ** 0.5)
        if width < image.width and height < image.height:
            box = _placed(image, chance, 0, width, height)
            return _fill_boxes(image, chance, [box], fill, noise)
    return image


@operation
def coarse_dropout(image, holes=8, size=(0.05, 0.15), fill=0, noise=0):
    chance = Chance("coarse_dropout")

    def hole(index):
        width = max(round(image.width * chance.uniform("width", index, *size)), 1)
        height = max(round(image.height * chance.uniform("height", index, *size)), 1)
        return _placed(image, chance, index, width, height)

    return _fill_boxes(image, chance, [hole(index) for index in range(holes)], fill, noise)


def _fill_grid(image, positions, periods, ratio, fill):
    def inside(slack):
        u, v = ((p + slack) % t < ratio * t for p, t in zip(positions, periods, strict=True))
        return np.broadcast_to((u & v)[..., None], image.values.shape)

    slack = 3e-7 * (image.width + image.height + max(periods))
    doubtful = (inside(-slack) != inside(0)) | (inside(slack) != inside(0))
    return image.becomes(np.where(inside(0), fill, image.values), doubtful=doubtful)


def _drawn_offset(name):
    return np.array([Chance(name).uniform("offset", axis) for axis in range(2)])


@operation
def gridmask(image, ratio=0.5, offset=None, fill=0, period=None, angle=0):
    period = period or min(image.width, image.height) / 4
    offset = period * _drawn_offset("gridmask") if offset is None else offset
    y, x = np.indices((image.height, image.width)) + 0.5
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    positions = x * cos - y * sin - offset[0], x * sin + y * cos - offset[1]
    return _fill_grid(image, positions, (period, period), ratio, fill)


@operation
def grid_dropout(image, ratio=0.5, offset=None, fill=0, columns=4, rows=4):
    periods = np.array([image.width / columns, image.height / rows])
    starts = (_drawn_offset("grid_dropout") if offset is None else offset) * periods * (1 - ratio)
    y, x = np.indices((image.height, image.width)) + 0.5
    return _fill_grid(image, (x - starts[0], y - starts[1]), periods, ratio, fill)


@operation
def channel_dropout(image, drop=None, rate=0.3, fill=0):
    if drop is None:
        chance = Chance("channel_dropout")
        draws = np.array([chance.uniform("drop", c) for c in range(image.values.shape[-1])])
        drop = (draws < rate) & (draws < draws[: len(draws) - image.has_alpha].max())
    return image.recolored(np.where(drop, fill, image.values))
