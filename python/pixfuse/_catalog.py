"""The library's table of operations."""

from __future__ import annotations

import dataclasses
import keyword
import math

from . import _core

_REQUIRED, _EACH, _DEVICE = 1, 2, 4
_RANDOM, _MIXES = 1, 2
_CHANNELS, _ANY_LENGTH = -1, -2


@dataclasses.dataclass(frozen=True)
class Parameter:
    """One parameter of an operation."""

    name: str
    doc: str
    type: str
    """One of int, float, bool, choice and images."""
    default: bool | int | float | str | None
    """None where `doc` tells what happens without the argument."""
    choices: tuple[str, ...]
    length: int | None
    """The numbers in one value, if that is fixed."""
    required: bool
    per_channel: bool
    per_image: bool
    on_device: bool
    """Whether its array may be on the GPU."""

    @property
    def keyword(self) -> str:
        """Its name in Python."""
        return self.name + "_" * keyword.iskeyword(self.name)


@dataclasses.dataclass(frozen=True)
class Operation:
    """One operation, as it describes itself."""

    name: str
    summary: str
    formula: str
    params: tuple[Parameter, ...]
    is_random: bool
    """Whether its result depends on the seed, whatever its arguments."""
    mixes: bool
    """Whether an image's result depends on the others of its batch."""


def _default(kind: str, number: float, choices: list[str]) -> bool | int | float | str | None:
    if math.isnan(number):
        return None
    if kind == "choice":
        return choices[int(number)]
    if kind == "bool":
        return bool(number)
    return int(number) if number.is_integer() else number


def _parameter(
    name: str, doc: str, kind: str, flags: int, length: int, default: float, choices: list[str]
) -> Parameter:
    return Parameter(
        name=name,
        doc=doc,
        type=kind,
        default=_default(kind, default, choices),
        choices=tuple(choices),
        length=None if length in (_CHANNELS, _ANY_LENGTH) else length,
        required=bool(flags & _REQUIRED),
        per_channel=length == _CHANNELS,
        per_image=bool(flags & _EACH),
        on_device=bool(flags & _DEVICE),
    )


OPERATIONS = tuple(
    Operation(
        name,
        summary,
        formula,
        tuple(_parameter(*param) for param in params),
        is_random=bool(flags & _RANDOM),
        mixes=bool(flags & _MIXES),
    )
    for name, summary, formula, flags, params in _core.catalog()
)
