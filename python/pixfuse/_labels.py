"""Points and boxes, between the caller's arrays and the extension's bytes."""

from __future__ import annotations

from typing import Any

import numpy as np
import numpy.typing as npt

from . import _core

_KINDS = ("points", "boxes")
_DIRECTIONS = ("output", "source")


def _rows(labels: Any, kind: str, axes: tuple[int, ...]) -> npt.NDArray[np.float64]:
    length = 4 if kind == "boxes" else 2
    array = np.asarray(labels, np.float64)
    if array.shape == (0,):
        return array.reshape(0, length)
    if array.ndim not in axes or array.shape[-1] != length:
        raise ValueError(f"{kind} has the shape {array.shape}; an image's must be (K, {length})")
    return array


def _moved(call: tuple[object, ...], kind: str, groups: list[Any], to: str) -> list[Any]:
    if to not in _DIRECTIONS:
        raise ValueError(f"to is {to!r}; it must be output or source")
    counts = [len(group) for group in groups]
    owners = np.repeat(np.arange(len(groups), dtype=np.int32), counts)
    numbers = b"".join(group.tobytes() for group in groups)
    request = _KINDS.index(kind), _DIRECTIONS.index(to), len(groups), numbers, owners.tobytes()
    moved = np.frombuffer(_core.map_labels(*call, request))
    ends = np.cumsum([group.size for group in groups], dtype=np.int64)
    return [moved[end - g.size : end].reshape(g.shape) for g, end in zip(groups, ends, strict=True)]


def move(call: tuple[object, ...], kind: str, labels: Any, to: str) -> Any:
    if isinstance(labels, list) and labels and (np.ndim(labels[0]) == 2 or not np.size(labels[0])):
        return _moved(call, kind, [_rows(group, kind, (2,)) for group in labels], to)
    array = _rows(labels, kind, (2, 3))
    groups = list(array) if array.ndim == 3 else [array]
    return np.reshape(_moved(call, kind, groups, to), array.shape)
