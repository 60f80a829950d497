"""Arithmetic, logic and comparison."""

import operator

import numpy as np

from .picture import LOWEST, operation


def _second(image, other, value, white=None):
    if other is None:
        return np.broadcast_to(np.float32(value), image.values.shape).astype(np.float64)
    return other.values * ((white or image.white) / other.white)


@operation
def add(image, other=None, value=None, scale=1):
    return image.recolored((image.values + _second(image, other, value)) * scale)


@operation
def subtract(image, other=None, value=None, scale=1):
    return image.recolored((image.values - _second(image, other, value)) * scale)


@operation
def multiply(image, other=None, value=None, scale=1):
    return image.recolored(image.values * _second(image, other, value, 1) * scale)


@operation
def divide(image, other=None, value=None, scale=1):
    second = _second(image, other, value, 1)
    with np.errstate(divide="ignore", invalid="ignore"):
        quotient = image.values / second * scale
    return image.recolored(
        np.where(second == 0, 0, quotient) if image.dtype in LOWEST else quotient
    )


def _of_two(name, formula):
    def apply(image, other=None, value=None):
        return image.recolored(formula(image.values, _second(image, other, value)))

    apply.__name__ = name
    operation(apply)


def _of_bits(function):
    return lambda first, second: function(first.astype(int), second.astype(int)).astype(float)


_of_two("abs_diff", lambda first, second: np.abs(first - second))
_of_two("minimum", np.minimum)
_of_two("maximum", np.maximum)
_of_two("magnitude", np.hypot)
_of_two("bitwise_and", _of_bits(operator.and_))
_of_two("bitwise_or", _of_bits(operator.or_))
_of_two("bitwise_xor", _of_bits(operator.xor))


@operation
def bitwise_not(image):
    flipped = ~image.values.astype(int)
    return image.recolored(flipped if LOWEST[image.dtype] else flipped & image.white)


@operation
def phase(image, other=None, value=None, span=360):
    angle = np.degrees(np.arctan2(_second(image, other, value) + 0, image.values + 0)) % 360
    return image.recolored(image.white * angle / span)


@operation
def compare(image, test, other=None, value=None):
    return image.recolored(
        getattr(np, test)(image.values, _second(image, other, value)) * image.white
    )
