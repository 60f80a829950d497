"""A function and a method for each operation of the library. Type checkers read _ops.pyi.

They are compiled from source text, as dataclasses are, so that the interpreter itself checks their
arguments, at no cost.
"""

from __future__ import annotations

from typing import Any

from . import _core, _signatures
from ._catalog import OPERATIONS

__all__ = [op.name for op in OPERATIONS]


class Methods:
    """The methods that add an operation to a pipeline, each through its `_then`."""


def _dtype_for(dtype: Any, out: Any) -> Any:
    """Without this, `convert(x, scale=False, out=y)` would be followed by a scaled conversion."""
    if dtype is not None or out is None:
        return dtype
    return getattr(out[0] if isinstance(out, list | tuple) and out else out, "dtype", None)


def _compile(source: str, name: str, doc: str) -> Any:
    names: dict[str, Any] = {"__name__": "pixfuse", "run": _core.run, "dtype_for": _dtype_for}
    exec(compile(source, f"<pixfuse.{name}>", "exec"), names)
    names[name].__doc__ = doc
    return names[name]


def _define(index: int) -> None:
    op = OPERATIONS[index]
    function = _compile(_signatures.function_source(index), op.name, _signatures.docstring(op))
    globals()[op.name] = function
    doc = _signatures.docstring(op, is_method=True)
    method = _compile(_signatures.method_source(index), op.name, doc)
    method.__qualname__ = f"Pipeline.{op.name}"
    setattr(Methods, op.name, method)


for _index in range(len(OPERATIONS)):
    _define(_index)
