"""Seeded calls of every function. Each module of this package gives those of some families."""

import importlib
import pkgutil
import re
import zlib
from typing import NamedTuple

import numpy as np

from npp_calls import Image

_MAKERS = []


class Case(NamedTuple):
    arguments: list
    tolerance: float = 0  # for samples inside the images
    relative: float = 0  # and this part of NPP's value
    outliers: float = 0  # the part of the samples that may differ by more
    defect: str = ""  # of NPP in this call, which docs/npp.md lists; the results may then differ


def cases(pattern):
    """Marks a maker of Cases, from a Function and a Draw, for names that start so after "nppi"."""

    def register(maker):
        _MAKERS.append((re.compile(f"nppi({pattern})"), maker))
        return maker

    return register


class Draw:
    """Random arguments. Of eight trials, two have aligned images, and one of those large ones."""

    def __init__(self, name, trial):
        self.trial, self.aligned = trial, trial % 8 >= 6
        self.first = zlib.crc32(name.encode()) >> 8  # of the modes that the trials take in turn
        self.rng = np.random.default_rng([zlib.crc32(name.encode()), trial])

    def integer(self, low, high):
        """Both ends are possible."""
        return int(self.rng.integers(low, high + 1))

    def choice(self, *values):
        return values[self.integer(0, len(values) - 1)]

    def size(self, least=1, multiple=1):
        most = (700, 150) if self.trial % 8 == 7 else (max(48, 2 * least), max(10, 2 * least))
        return tuple(-(-self.integer(least, side) // multiple) * multiple for side in most)

    def samples(self, dtype, shape):
        """Floats are from -300 to 300."""
        if dtype.kind == "f":
            return self.rng.uniform(-300, 300, shape).astype(dtype)
        return self.rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, True)

    def spare(self, width):
        return 16 + -width % 16 if self.aligned else self.integer(3, 8)

    def image(self, form, size, margin=0, spare=None):
        """Random, with `margin` pixels or more on every side, and `spare` more in each row."""
        left, top = (margin + self.integer(0, most) for most in (3, 1))
        left = margin + -margin % 16 if self.aligned else left
        spare = self.spare(size[0] + 2 * margin) if spare is None else spare
        shape = top + size[1] + margin + 1, (size[0] + 2 * margin + spare) * form.samples
        return Image(self.samples(form.dtype, shape), size, form.samples, left, top)

    def planes(self, form, size):
        """The arguments for an image of any form: itself, or its planes and their one step."""
        if form.samples >= form.channels:
            return [self.image(form, size)]
        spare = self.spare(size[0])
        planes = [self.image(form, size, spare=spare) for _ in range(form.channels)]
        return [planes, planes[0].step]

    def pixels(self, form, size):
        """The same without the step, for Function.arguments."""
        return self.planes(form, size)[0]

    def region(self, size, least=2):
        """A rectangle inside an image: in every other trial, all of it."""
        if self.trial % 2 == 0:
            return 0, 0, *size
        sides = [self.integer(min(least, side), side) for side in size]
        return *(self.integer(0, a - b) for a, b in zip(size, sides, strict=True)), *sides

    def ends(self, function, size):
        """The arguments for the source, of which a call in place has none, and the destination."""
        src = [] if function.in_place else self.planes(function.src, size)
        return src, self.planes(function.dst, size)

    def values(self, form):
        """The argument for one sample of each channel."""
        values = self.samples(form.dtype, form.channels)
        return values if form.channels > 1 else values[0]


def maker_of(function):
    return next((maker for pattern, maker in _MAKERS if pattern.match(function.name)), None)


def case_of(function, trial):
    return maker_of(function)(function, Draw(function.name, trial))


for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
