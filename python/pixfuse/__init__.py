"""Batched, fused image operations for GPU and CPU.

Each operation is a function, such as `resize(x, width=224, height=224)`, and a method of
`Pipeline`, which runs several as one. `operations()` lists them. `read` and `write` take single
files, and a `Loader` makes batches of many.
"""

from . import _catalog, _core
from . import presets as presets
from ._arrays import Each as Each
from ._arrays import Uniform as Uniform
from ._catalog import Operation as Operation
from ._catalog import Parameter as Parameter
from ._files import FileInfo as FileInfo
from ._files import find_pictures as find_pictures
from ._files import read as read
from ._files import read_info as read_info
from ._files import read_profile as read_profile
from ._files import write as write
from ._loader import Loader as Loader
from ._ops import *
from ._pipeline import Pipeline as Pipeline

__version__ = _core.version


def each(values: object) -> Each:
    """Marks the first axis of `values` as running over the images.

    A parameter that may have a number for each channel needs this: `alpha=[1, 2, 3]` always means
    three channels, and `alpha=each([1, 2, 3])` three images.
    """
    return Each(values)


def uniform(low: float, high: float) -> Uniform:
    """In place of a number: each image draws its own. A whole one may be either end."""
    return Uniform(float(low), float(high))


def operations() -> tuple[Operation, ...]:
    """The operations, with their parameters and formulas."""
    return _catalog.OPERATIONS


def set_threads(count: int) -> None:
    """Sets how many threads a call on the CPU may use; 0 is as many as the process may run."""
    _core.set_threads(count)


def info() -> str:
    """Lines of "key: value" on the devices, or on what they lack."""
    return _core.describe()


def counters() -> dict[str, int]:
    """This process's GPU work so far: `compiles`, `cache_loads`, `launches`, `nvjpeg_decodes`."""
    return _core.counters()
