"""Calls any function of NPP by its name, with tensors for its images and buffers."""

from __future__ import annotations

import ctypes
import functools
from typing import Any

import torch

from ..frames import Tensor
from ..peers_npp import checked, load


class Pair(ctypes.Structure):
    """NppiSize and NppiPoint."""

    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class Rect(ctypes.Structure):
    _fields_ = tuple((name, ctypes.c_int) for name in ("x", "y", "width", "height"))


def size(image: Tensor) -> Pair:
    return Pair(image.shape[1], image.shape[0])


def whole(image: Tensor) -> Rect:
    return Rect(0, 0, image.shape[1], image.shape[0])


def pitch(image: Tensor) -> int:
    return int(image.stride(0) * image.itemsize)


def on_host(kind: Any, values: Any) -> Any:
    numbers = list(values)
    return (kind * len(numbers))(*numbers)


def addresses(tensors: Any) -> Any:
    """An array of pointers that keeps its tensors alive."""
    array = on_host(ctypes.c_void_p, (tensor.data_ptr() for tensor in tensors))
    array.held = tensors
    return array


@functools.cache
def _context() -> ctypes.Structure:
    address = ctypes.c_void_p()
    length = load().context(ctypes.byref(address))

    class Context(ctypes.Structure):
        _fields_ = (("words", ctypes.c_int64 * (length // 8)),)

    return Context.from_buffer_copy(ctypes.string_at(address, length))


class Call:
    """A tensor of rows, pixels and channels becomes a pointer and a pitch; any other a pointer."""

    def __init__(self, name: str, *arguments: Any, context: bool = True) -> None:
        self._name, self._held = f"nppi{name}{'_Ctx' * context}", arguments
        self._function = load()[self._name]
        self._arguments: list[Any] = []
        for value in arguments:
            if torch.is_tensor(value):
                self._arguments.append(ctypes.c_void_p(value.data_ptr()))
                self._arguments += [pitch(value)] if value.dim() == 3 else []
            else:
                self._arguments.append(value)
        self._arguments += [_context()] if context else []

    def __call__(self) -> None:
        checked(self._name, self._function(*self._arguments))


def scratch(
    like: Tensor, query: str, *before: Any, after: Any = (), context: bool = True
) -> Tensor:
    """A buffer of the size that `query` gives. An int fills the low half of a size_t."""
    length = ctypes.c_size_t()
    Call(query, *before, ctypes.byref(length), *after, context=context)()
    return like.new_zeros(max(length.value, 1), dtype=torch.uint8)
