"""Arithmetic, logic and comparison."""

import numpy as np

from .trial import tried

INTEGERS = ("u8", "i8", "u16", "i16")
LEVELS = [{"value": [3, 128, 250]}]
TESTS = ("less", "less_equal", "equal", "not_equal", "greater_equal", "greater")


def _sums(like):
    return [
        {"other": like.noise()},
        {"value": like.fill, "scale": 0.7},
        {"other": like.noise("u16"), "scale": like.ramp},
    ]


def _pairs(like):
    return [{"other": like.noise()}, {"value": like.fill}, {"other": like.noise("f16")}]


def _bits(like):
    return [{"other": like.noise()}, {"value": like.noise()[0, 0]}]


def _quotients(like):
    divisors = like.noise("u8") | (like.dtype not in INTEGERS) * np.uint8(32)
    return [{"other": divisors, "scale": 0.4}, {"value": 3 * like.ramp}]


def _products(like):
    return [
        {"other": like.noise()},
        {"value": 3 * like.ramp},
        {"other": like.noise("f32"), "scale": 1.5},
    ]


def _enter(names, sets, **facts):
    for name in names.split():
        tried(name, **facts)(sets)


_enter("add subtract", _sums, per_image=[{"value": [3, 128, 250], "scale": [2, 1, 0.5]}])
_enter("multiply", _products, per_image=[{"value": [0.5, 1, 3]}])
_enter("divide", _quotients, per_image=[{"value": [0.5, 0, 3]}])
_enter("abs_diff minimum maximum magnitude", _pairs, per_image=LEVELS)
_enter("bitwise_and bitwise_or bitwise_xor", _bits, dtypes=INTEGERS, per_image=LEVELS)
_enter("bitwise_not", lambda like: [{}], dtypes=INTEGERS)


@tried(per_image=LEVELS)
def phase(like):
    return [{"other": like.noise()}, {"value": like.fill, "span": 90}]


@tried(per_image=[{"test": "less", "value": [3, 128, 250]}])
def compare(like):
    return [
        {"test": test, **({"value": like.fill} if i % 2 else {"other": like.noise()})}
        for i, test in enumerate(TESTS)
    ]
