"""How a family says what to try its operations with."""

import dataclasses
from collections.abc import Callable

import numpy as np

import reference
from harness import DTYPES, noise

BORDERS = ("constant", "replicate", "reflect", "reflect_101", "wrap")
FILTERS = ("nearest", "linear", "cubic", "lanczos", "area", "gaussian")
HEIGHT, WIDTH = 29, 37
SMALLER, LARGER = {"width": 22, "height": 12}, {"width": 50, "height": 44}
TRIALS = {}


@dataclasses.dataclass(frozen=True)
class Like:
    """The image that arguments must suit, and some values that do."""

    rng: np.random.Generator
    shape: tuple[int, int, int]
    dtype: str

    @property
    def channels(self):
        return self.shape[-1]

    @property
    def white(self):
        return reference.WHITE[self.dtype]

    @property
    def ramp(self):
        return np.linspace(0.3, 0.8, self.channels)

    @property
    def fill(self):
        """Unequal values that the type holds exactly."""
        eighth = self.white // 8 if self.dtype in reference.LOWEST else 0.125
        return (np.arange(self.channels) % 7 + 1) * eighth

    @property
    def edges(self):
        others = ({"border": name} for name in BORDERS[1:])
        return [{"border": "constant", "fill": self.fill}, *others]

    def noise(self, dtype=None):
        return noise(self.rng, self.shape, dtype or self.dtype)


@dataclasses.dataclass(frozen=True)
class Trial:
    sets: Callable  # from a Like to sets of arguments; the first suits an image of any size
    channels: tuple | None = None  # the counts that it takes, if not any
    dtypes: tuple = DTYPES
    keeps_constant: bool = True  # a flat image gives a flat one, with the first set
    ends_chain: bool = False  # nothing may follow it
    mixes_batch: bool = False  # the images of a batch must have one size
    per_image: list = ()  # arguments for three u8 images of HEIGHT x WIDTH x 3; words are shared
    untried: set = frozenset()  # parameters that other tests see to


def tried(name=None, **facts):
    """Enters the function as the `sets` of the operation that it is named after, or of `name`."""

    def enter(sets):
        TRIALS[name or sets.__name__] = Trial(sets, **facts)

    return enter
