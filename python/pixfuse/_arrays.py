"""What differs between frameworks: exporting, allocating and streams. The extension calls this.

No framework is imported here. One is looked up in `sys.modules` when an array of its kind arrives.
"""

from __future__ import annotations

import dataclasses
import functools
import operator
import sys
import threading
from typing import Any, NamedTuple

import numpy as np

NDARRAY = np.ndarray

_DTYPES = {
    "u8": "uint8",
    "i8": "int8",
    "u16": "uint16",
    "i16": "int16",
    "f16": "float16",
    "bf16": "bfloat16",
    "f32": "float32",
    "i32": "int32",
    "i64": "int64",
    "f64": "float64",
}
_SHORT_NAMES = {long: short for short, long in _DTYPES.items()}
_PLAIN_MODES = {"1": "L", "La": "LA", "PA": "RGBA", "RGBa": "RGBA"}
_PLAIN_MODES |= dict.fromkeys(["CMYK", "HSV", "LAB", "RGBX", "YCbCr"], "RGB")
_DLPACK_GPUS = (2, 10, 13)
_DLPACK_DEFAULT_STREAM = 1
_DLPACK_NO_WAIT = -1


@dataclasses.dataclass(frozen=True, eq=False)
class Each:
    """Values whose first axis runs over the images. `pixfuse.each` makes one."""

    values: Any


class Uniform(NamedTuple):
    """A number that each image draws. `pixfuse.uniform` makes one."""

    low: float
    high: float


# Pickles name these classes, so they must not name this private module.
Each.__module__ = Uniform.__module__ = "pixfuse"


def dtype_name(dtype: Any) -> str:
    """Our name for any framework's dtype. One that we lack keeps a name, for the message."""
    if isinstance(dtype, str):
        return _SHORT_NAMES.get(dtype, dtype)
    return _name_of_dtype_object(dtype)


@functools.lru_cache(maxsize=64)
def _name_of_dtype_object(dtype: Any) -> str:
    if type(dtype).__module__ == "torch":
        return dtype_name(str(dtype).removeprefix("torch."))
    return dtype_name(np.dtype(dtype).name)


@functools.cache
def numpy_dtype(name: str) -> np.dtype[Any]:
    if name != "bf16":
        return np.dtype(_DTYPES[name])
    try:
        import ml_dtypes
    except ImportError:
        raise TypeError("NumPy holds bf16 only with the package ml_dtypes; install it") from None
    dtype: np.dtype[Any] = np.dtype(ml_dtypes.bfloat16)
    return dtype


@functools.cache
def torch_dtype(name: str) -> Any:
    return getattr(sys.modules["torch"], _DTYPES[name])


def numbers(value: Any, op: str, key: str) -> Any:
    """A sequence as an array."""
    try:
        array = np.array(value)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{op}: {key} is no regular array of numbers: {error}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{op}: {key} must be a number or an array of numbers, not {value!r:.80}")
    return array


def is_pillow(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("PIL.Image"), "Image", ()))


def from_pillow(image: Any, name: str, layout: str) -> Any:
    """A Pillow image as an array of grey or RGB, with any alpha. Other objects stay as they are."""
    if not is_pillow(image):
        return image
    if layout != "hwc":
        raise ValueError(f"{name} is a Pillow image, so layout must be hwc; see out_layout")
    if image.mode == "P":
        image = image.convert("RGBA" if "transparency" in image.info else image.palette.mode)
    elif image.mode in _PLAIN_MODES:
        image = image.convert(_PLAIN_MODES[image.mode])
    return np.asarray(image)


def is_on_gpu(value: Any) -> bool:
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] in _DLPACK_GPUS


class Kind:
    """Any array that has `__dlpack__`. Its results are NumPy's."""

    def export(self, array: Any, overwrites: bool) -> object:
        """A DLPack capsule."""
        try:
            return array.__dlpack__(max_version=(1, 0))
        except TypeError:
            return array.__dlpack__()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        if is_on_gpu(like):
            raise TypeError(f"pixfuse cannot allocate a {type(like).__name__} on a GPU; give out=")
        return np.empty(shape, numpy_dtype(dtype))

    def dense(self, array: Any) -> Any:
        """A copy in C order."""
        return np.from_dlpack(array).copy()

    def dense_numbers(self, array: Any) -> Any:
        """A copy in C order, of float64 unless it is on a GPU."""
        return np.from_dlpack(array).astype(np.float64, order="C")

    def current_stream(self, gpu: int) -> int | None:
        """None if the framework does not tell, so that a call must wait for its own result."""
        return None

    def lend(self, arrays: list[Any], gpu: int, stream: int) -> None:
        """Makes `stream` wait for what the framework has queued for the arrays."""
        for array in arrays:
            array.__dlpack__(stream=stream or _DLPACK_DEFAULT_STREAM)

    def protect(self, arrays: list[Any], gpu: int, stream: int) -> None:
        """Keeps the arrays' memory from reuse until what is now on `stream` is done."""

    def follow(self, gpu: int, stream: int) -> None:
        """Makes the current stream wait for what is now on `stream`."""


class _NumPy(Kind):
    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        return np.empty(shape, numpy_dtype(dtype))

    def dense(self, array: Any) -> Any:
        return np.array(array, array.dtype.newbyteorder("="), order="C")

    def dense_numbers(self, array: Any) -> Any:
        return np.array(array, np.float64, order="C")


class _Torch(Kind):
    def __init__(self, torch: Any) -> None:
        self._torch = torch
        # Tensor.__dlpack__ and torch.cuda.current_stream each cost more than a small call does.
        self._to_dlpack = torch.utils.dlpack.to_dlpack
        self._raw_stream = getattr(torch._C, "_cuda_getCurrentRawStream", None)
        self._note_write = getattr(torch.autograd.graph, "increment_version", None)

    def export(self, array: Any, overwrites: bool) -> object:
        if array.requires_grad and self._torch.is_grad_enabled():
            raise ValueError("pixfuse has no gradients, but a tensor requires them; detach it")
        if overwrites and self._note_write and not array.is_inference():
            self._note_write(array)  # or autograd would trust values that it saved
        return self._to_dlpack(array)

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        # PyTorch parses a size that is named a microsecond sooner.
        return self._torch.empty(size=shape, dtype=torch_dtype(dtype), device=like.device)

    def dense(self, array: Any) -> Any:
        return array.contiguous()

    def dense_numbers(self, array: Any) -> Any:
        torch = self._torch
        return array.to(torch.float64, copy=True, memory_format=torch.contiguous_format)

    def current_stream(self, gpu: int) -> int:
        stream: int = (
            self._raw_stream(gpu)
            if self._raw_stream
            else self._torch.cuda.current_stream(gpu).cuda_stream
        )
        return stream

    def _wrap(self, gpu: int, stream: int) -> Any:
        cuda = self._torch.cuda
        return cuda.ExternalStream(stream, device=gpu) if stream else cuda.default_stream(gpu)

    def lend(self, arrays: list[Any], gpu: int, stream: int) -> None:
        self._wrap(gpu, stream).wait_stream(self._torch.cuda.current_stream(gpu))

    def protect(self, arrays: list[Any], gpu: int, stream: int) -> None:
        wrapped = self._wrap(gpu, stream)
        for array in arrays:
            array.record_stream(wrapped)

    def follow(self, gpu: int, stream: int) -> None:
        self._torch.cuda.current_stream(gpu).wait_stream(self._wrap(gpu, stream))


class _CuPy(Kind):
    def __init__(self, cupy: Any) -> None:
        self._cupy = cupy
        self._in_use: list[tuple[Any, list[Any]]] = []
        self._lock = threading.Lock()

    def export(self, array: Any, overwrites: bool) -> object:
        return array.__dlpack__(stream=_DLPACK_NO_WAIT)

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        with like.device:
            return self._cupy.empty(shape, numpy_dtype(dtype))

    def dense(self, array: Any) -> Any:
        with array.device:
            return array.copy(order="C")

    def dense_numbers(self, array: Any) -> Any:
        with array.device:
            return array.astype(np.float64, order="C")

    def current_stream(self, gpu: int) -> int:
        stream: int = self._cupy.cuda.get_current_stream(gpu).ptr
        return stream

    def _record(self, gpu: int, stream: int) -> Any:
        cuda = self._cupy.cuda
        with cuda.Device(gpu):
            event = cuda.Event(disable_timing=True)
            cuda.runtime.eventRecord(event.ptr, stream)
        return event

    def _order(self, gpu: int, first: int, second: int) -> None:
        event = self._record(gpu, first)
        with self._cupy.cuda.Device(gpu):
            self._cupy.cuda.runtime.streamWaitEvent(second, event.ptr)

    def lend(self, arrays: list[Any], gpu: int, stream: int) -> None:
        self._order(gpu, self.current_stream(gpu), stream)

    def protect(self, arrays: list[Any], gpu: int, stream: int) -> None:
        if stream and self._cupy.cuda.runtime.streamIsCapturing(stream):
            return  # a captured event cannot be queried, and a graph's user keeps its arrays
        with self._lock:
            self._in_use = [use for use in self._in_use if not use[0].done]
            self._in_use.append((self._record(gpu, stream), arrays))

    def follow(self, gpu: int, stream: int) -> None:
        self._order(gpu, stream, self.current_stream(gpu))


class _Jax(Kind):
    def __init__(self, jax: Any) -> None:
        self._numpy = jax.numpy

    def export(self, array: Any, overwrites: bool) -> object:
        if overwrites:
            raise TypeError("out cannot be a JAX array, since those never change")
        return array.block_until_ready().__dlpack__()

    def empty(self, like: Any, shape: tuple[int, ...], dtype: str) -> Any:
        (device,) = like.devices()
        return self._numpy.empty(shape, _DTYPES[dtype], device=device)

    def dense_numbers(self, array: Any) -> Any:
        return array.astype(np.float32) if is_on_gpu(array) else np.array(array, np.float64)

    def lend(self, arrays: list[Any], gpu: int, stream: int) -> None:
        """`export` has waited already."""


KINDS: dict[type, Kind | None] = {np.ndarray: _NumPy()}
_FRAMEWORKS = (("torch", "Tensor", _Torch), ("cupy", "ndarray", _CuPy), ("jax", "Array", _Jax))
_OTHER = Kind()


def _find_kind(value: Any) -> Kind | None:
    if isinstance(value, np.ndarray):
        return KINDS[np.ndarray]
    if isinstance(value, np.generic) or not hasattr(value, "__dlpack__"):
        return None
    for name, class_name, kind in _FRAMEWORKS:
        base = getattr(sys.modules.get(name), class_name, None)
        if base and isinstance(value, base):
            return KINDS.get(base) or KINDS.setdefault(base, kind(sys.modules[name]))
    return _OTHER


def kind_of(value: Any) -> Kind | None:
    """None for what is no array. The answer stays in KINDS, where the extension looks first."""
    return KINDS.setdefault(type(value), _find_kind(value))


def _stream_handle(stream: Any) -> int:
    if hasattr(stream, "cuda_stream"):
        stream = stream.cuda_stream
    elif hasattr(stream, "ptr"):
        stream = stream.ptr
    elif hasattr(stream, "__cuda_stream__"):
        stream = stream.__cuda_stream__()[1]
    if not hasattr(stream, "__index__") or stream < 0:
        raise TypeError(f"stream is {stream!r}; it must be a CUDA stream or its handle")
    return operator.index(stream)


def _strangers(arrays: list[Any], gpu: int, stream: int) -> dict[Kind, list[Any]]:
    """The arrays, by kind, whose framework is not working on `stream`."""
    by_kind: dict[Kind, list[Any]] = {}
    for array in arrays:
        by_kind.setdefault(KINDS[type(array)] or _OTHER, []).append(array)
    return {kind: own for kind, own in by_kind.items() if kind.current_stream(gpu) != stream}


def before_launch(arrays: list[Any], gpu: int, named: Any) -> int:
    """The stream for a call that names one or mixes frameworks, once it waits for their work."""
    if named is None:
        stream = (KINDS[type(arrays[0])] or _OTHER).current_stream(gpu) or 0
    else:
        stream = _stream_handle(named)
    for kind, own in _strangers(arrays, gpu, stream).items():
        kind.lend(own, gpu, stream)
    return stream


def after_launch(arrays: list[Any], gpu: int, stream: int, named: Any) -> bool:
    """Whether the call must wait for the GPU before it returns."""
    strangers = _strangers(arrays, gpu, stream)
    for kind, own in strangers.items():
        if named is None:
            kind.follow(gpu, stream)
        else:
            kind.protect(own, gpu, stream)
    return any(kind.current_stream(gpu) is None for kind in strangers)
