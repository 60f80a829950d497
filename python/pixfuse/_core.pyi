from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

_Result = TypeVar("_Result")
_Steps: TypeAlias = tuple[object, ...]
# steps, src, layout, out_layout, dtype, color, out, strict, device, stream, seed, sample,
# mask_fill; and for drawn_values and map_labels, a tuple of their own arguments
_Call: TypeAlias = Callable[..., _Result]
_Param: TypeAlias = tuple[str, str, str, int, int, float, list[str]]

version: str
run: _Call[Any]
explain: _Call[str]
output_shape: _Call[tuple[int, ...] | list[tuple[int, ...]]]
source_transforms: _Call[tuple[bytes, bool]]
drawn_values: _Call[tuple[bytes, bool]]
map_labels: _Call[bytearray]

def parse_chain(text: str, /) -> _Steps: ...
def check_chain(steps: _Steps, /) -> None: ...
def format_chain(steps: _Steps, /) -> str: ...
def catalog() -> list[tuple[str, str, str, int, list[_Param]]]: ...
def set_threads(count: int, /) -> None: ...
def describe() -> str: ...
def counters() -> dict[str, int]: ...
