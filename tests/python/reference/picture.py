"""An image in float64, and the register of operations on it."""

import dataclasses

import numpy as np

WHITE = {"u8": 255, "i8": 127, "u16": 65535, "i16": 32767, "f16": 1, "bf16": 1, "f32": 1}
LOWEST = {"u8": 0, "i8": -128, "u16": 0, "i16": -32768}
OPERATIONS = {}

CHANNELS = {
    "gray": "y",
    "gray_alpha": "ya",
    "rgb": "rgb",
    "bgr": "bgr",
    "rgba": "rgba",
    "bgra": "bgra",
}


@dataclasses.dataclass(frozen=True)
class Picture:
    values: np.ndarray  # (H, W, C)
    dtype: str
    color: str | None = None
    # Samples so near a jump in the formula, such as a threshold, that either side of it is right.
    doubtful: np.ndarray | None = None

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
        return "a" in CHANNELS.get(self.color, "")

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
    return OPERATIONS["convert"](image, dtype) if dtype else image


def operation(function):
    OPERATIONS[function.__name__] = function
    return function
