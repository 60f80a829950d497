"""Tone curves."""

import dataclasses

import numpy as np

from .picture import LOWEST, operation


@operation
def gamma(image, gamma, gain=1):
    power = (np.abs(image.values) / image.white) ** gamma
    return image.recolored(np.sign(image.values) * image.white * power * gain)


@operation
def exposure(image, stops):
    return image.recolored(image.values * np.exp2(stops))


@operation
def invert(image):
    return image.recolored(image.white - image.values)


@operation
def posterize(image, bits):
    if image.dtype in LOWEST:
        step = max((image.white + 1) / 2**bits, 1)
        return image.recolored(image.values // step * step)
    return image.recolored(np.minimum(np.floor(image.values * 2**bits), 2**bits - 1) / 2**bits)


def _level(image, threshold):
    return np.float32(image.white / 2 if threshold is None else threshold)


@operation
def solarize(image, threshold=None):
    bright = image.values >= _level(image, threshold)
    return image.recolored(np.where(bright, image.white - image.values, image.values))


@operation
def threshold(image, threshold=None, mode="binary", value=None):
    level, value = _level(image, threshold), image.white if value is None else value
    above, elsewhere = {
        "binary": (value, 0),
        "binary_inverse": (0, value),
        "truncate": (level, image.values),
        "to_zero": (image.values, 0),
        "to_zero_inverse": (0, image.values),
    }[mode]
    return image.recolored(np.where(image.values > level, above, elsewhere).astype(float))


def _follow(values, levels, rows, keeps):
    planes = []
    for channel, plane in enumerate(np.moveaxis(values, -1, 0)):
        x, y = levels[channel % len(rows)], rows[channel % len(rows)]
        stays = keeps & ((plane < x[0]) | (plane > x[-1]))
        planes.append(np.where(stays, plane, np.interp(plane, x, y)))
    return np.dstack(planes)


@operation
def lookup(image, table, width=None, result_dtype=None, levels=None, outside="clamp"):
    rows = np.reshape(table, (-1, width or np.shape(table)[-1])).astype(float)
    if levels is not None:
        curves = _follow(image.values, np.reshape(levels, rows.shape), rows, outside == "keep")
        return dataclasses.replace(image, dtype=result_dtype or image.dtype).recolored(curves)
    place = np.clip(image.values * (rows.shape[1] - 1) / image.white, 0, rows.shape[1] - 1)
    channel = np.arange(image.values.shape[2]) % len(rows)
    changed = dataclasses.replace(
        image, dtype=result_dtype or image.dtype, doubtful=np.abs(place % 1 - 0.5) < 1e-4
    )
    return changed.recolored(rows[channel, np.rint(place).astype(int)])
