"""Source text for each operation's function and method, and for their type stub.

The stub is rewritten by `python -m pixfuse._stub > python/pixfuse/_ops.pyi`.
"""

from __future__ import annotations

import textwrap

from ._catalog import OPERATIONS, Operation, Parameter

# The keywords of every call, in the order in which the extension takes them.
_KEYWORDS = {
    "layout": ("str", "'hwc'"),
    "out_layout": ("str | None", "None"),
    "dtype": ("object", "None"),
    "color": ("str | None", "None"),
    "out": ("Any", "None"),
    "strict": ("bool", "False"),
    "device": ("str", "'auto'"),
    "stream": ("object", "None"),
    "seed": ("int | None", "None"),
    "sample": ("Samples", "0"),
}
_SEE_ALSO = f"For `src` and for {', '.join(_KEYWORDS)}, see `Pipeline.__call__`."
_STUB_HEAD = """\
# Generated: python -m pixfuse._stub > python/pixfuse/_ops.pyi
from typing import Any, Literal, TypeAlias

from numpy.typing import ArrayLike
from typing_extensions import Self

from ._arrays import Each, Uniform

Numbers: TypeAlias = ArrayLike | Each | Uniform
Samples: TypeAlias = ArrayLike
"""


def _annotation(param: Parameter) -> str:
    if param.type == "images" or param.name == "dtype":
        return "Any"
    if param.choices:
        hint = f"Literal[{', '.join(map(repr, param.choices))}]"
    else:
        hint = "Numbers" if param.per_image or param.length != 1 else f"{param.type} | Uniform"
    return hint if param.required else f"{hint} | None"


def _declarations(params: list[Parameter], typed: bool) -> list[str]:
    """Arguments are named, but for a first one that is images, or required and no size."""
    words = [
        param.keyword
        + (f": {_annotation(param)}" if typed else "")
        + ("" if param.required else " = None")
        for param in params
    ]
    positional = params[0].type == "images" or (
        params[0].required and params[0].name not in ("width", "height")
    )
    words.insert(positional, "*")
    return words


def _function_header(op: Operation, typed: bool) -> str:
    own = _declarations([param for param in op.params if param.name not in _KEYWORDS], typed)
    common = [
        f"{name}: {hint} = {default}" if typed else f"{name} = {default}"
        for name, (hint, default) in _KEYWORDS.items()
    ]
    return f"def {op.name}({', '.join(['src: Any' if typed else 'src', '/', *own, *common])})"


def _method_header(op: Operation, typed: bool) -> str:
    words = ", ".join(["self", *_declarations(list(op.params), typed)])
    return f"def {op.name}({words.removesuffix(', *')})"


def function_source(index: int) -> str:
    """It needs `run` and `dtype_for` among its globals."""
    op = OPERATIONS[index]
    values = "".join(
        "dtype_for(dtype, out), " if param.name == "dtype" else f"{param.keyword}, "
        for param in op.params
    )
    call = f"run((({index}, {values}),), src, {', '.join(_KEYWORDS)}, None)"
    return f"{_function_header(op, typed=False)}: return {call}"


def method_source(index: int) -> str:
    op = OPERATIONS[index]
    values = "".join(f"{param.keyword}, " for param in op.params)
    return f"{_method_header(op, typed=False)}: return self._then({index}, ({values}))"


def _describe(param: Parameter) -> str:
    facts = [param.doc]
    if param.choices:
        facts.append(f"One of {', '.join(param.choices)}.")
    if param.default is not None:
        facts.append(f"Default: {param.default!r}.")
    ways = {
        "per channel": param.per_channel,
        "per image": param.per_image,
        "on the GPU": param.on_device,
    }
    if any(ways.values()):
        facts.append(f"May be {', '.join(way for way, allowed in ways.items() if allowed)}.")
    return f"    {param.keyword}: {' '.join(facts)}"


def docstring(op: Operation, is_method: bool = False) -> str:
    def wrap(line: str, indent: int = 0) -> str:
        is_table = line.startswith("|")
        return line if is_table else textwrap.fill(line, 88, subsequent_indent=" " * indent)

    parts = [op.summary, "\n".join(map(wrap, op.formula.splitlines()))]
    parts.append("\n".join(["Args:", *(wrap(_describe(param), 8) for param in op.params)]))
    parts.append("Returns a new pipeline that ends with this." if is_method else wrap(_SEE_ALSO))
    return "\n\n".join(parts)


def stub() -> str:
    lines = [_STUB_HEAD, f"__all__ = {sorted(op.name for op in OPERATIONS)}\n"]
    lines += [
        f"{_function_header(op, typed=True)} -> Any:\n    {op.summary!r}" for op in OPERATIONS
    ]
    lines += ["\nclass Methods:"]
    lines += [
        f"    {_method_header(op, typed=True)} -> Self:\n        {op.summary!r}"
        for op in OPERATIONS
    ]
    return "\n".join(lines) + "\n"
