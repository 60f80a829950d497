"""Where a loader's batches lie: in NumPy's arrays, or in PyTorch's tensors on either device."""

from __future__ import annotations

import collections
import ctypes
import functools
import glob
import importlib.util
import math
import os
import re
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _arrays, _core


class Delivery:
    """NumPy's arrays."""

    def __init__(self) -> None:
        self._spare: collections.deque[npt.NDArray[np.uint8]] = collections.deque(maxlen=2)

    def _bytes(self, size: int) -> npt.NDArray[np.uint8]:
        """Memory that comes back once nothing refers to it. New pages cost a sixth of loading."""
        memory = self._spare.pop() if self._spare else None
        if memory is None or memory.size != size:
            memory = np.empty(size, np.uint8)
        # Through a memoryview, or views of this would refer to `memory` and not keep it alive.
        lent = np.frombuffer(memory.data, np.uint8)
        weakref.finalize(lent, self._spare.append, memory)
        return lent

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        kind = _arrays.numpy_dtype(dtype)
        return self._bytes(math.prod(shape) * kind.itemsize).view(kind).reshape(shape)

    def put(self, labels: npt.NDArray[Any]) -> Any:
        return labels

    def gpu_side(self) -> tuple[object, ...] | None:
        """What the extension needs on the calling thread, to fill rows that are on a GPU."""
        return None

    def hand_over(self, array: Any) -> Any:
        """Makes a filled array safe to use on the calling thread."""
        return array


class _Torch(Delivery):
    def __init__(self) -> None:
        super().__init__()
        self._torch = importlib.import_module("torch")

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        kind = _arrays.torch_dtype(dtype)
        memory = self._bytes(math.prod(shape) * kind.itemsize)
        return self._torch.from_numpy(memory).view(kind).view(shape)

    def put(self, labels: npt.NDArray[Any]) -> Any:
        return self._torch.from_numpy(labels) if labels.dtype.kind in "biuf" else labels


@functools.cache
def _loading_stream(gpu: int) -> Any:
    """One for the process, since PyTorch keeps freed memory for the stream that it came from."""
    return sys.modules["torch"].cuda.Stream(gpu, priority=-1)


class _Cuda(_Torch):
    """All loading is on one stream, and a thread waits for its own part, so no event is needed."""

    def __init__(self, gpu: int, nvjpeg: bytes | None) -> None:
        super().__init__()
        self._gpu, self._nvjpeg, self._stream = gpu, nvjpeg, _loading_stream(gpu)
        self._device = self._torch.device("cuda", gpu)
        self._own = threading.local()

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        with self._torch.cuda.stream(self._stream):
            return self._torch.empty(shape, dtype=_arrays.torch_dtype(dtype), device=self._device)

    def put(self, labels: npt.NDArray[Any]) -> Any:
        placed = super().put(labels)
        if placed is labels:
            return labels
        with self._torch.cuda.stream(self._stream):
            return placed.to(self._device)

    def _reserve(self, pinned_size: int, size: int) -> tuple[int, int]:
        """The addresses of this thread's two buffers, grown to powers of two."""
        own, torch = self._own, self._torch
        if own.pinned is None or own.pinned.numel() < pinned_size:
            grown = 1 << pinned_size.bit_length()
            own.pinned = torch.empty(grown, dtype=torch.uint8, device="cpu", pin_memory=True)
        if own.decoded is None or own.decoded.numel() < size:
            own.decoded = self.empty((1 << size.bit_length(),), "u8")
        return own.pinned.data_ptr(), own.decoded.data_ptr()

    def gpu_side(self) -> tuple[object, ...]:
        own = self._own
        if not hasattr(own, "decoder"):
            self._torch.cuda.set_device(self._gpu)
            own.pinned = own.decoded = None
            own.decoder = _core.open_nvjpeg(self._nvjpeg, self._gpu) if self._nvjpeg else None
        return self._torch.version.hip, self._stream.cuda_stream, self._reserve, own.decoder

    def hand_over(self, array: Any) -> Any:
        if not isinstance(array, np.ndarray):
            array.record_stream(self._torch.cuda.current_stream(self._gpu))
        return array


def _find_nvjpeg(cuda_version: str) -> bytes:
    """Of PyTorch's own CUDA, which the driver is known to run."""
    major = cuda_version.split(".")[0]
    name = f"libnvjpeg.so.{major}"
    toolkits = [os.environ.get(key) for key in ("CUDA_HOME", "CUDA_PATH")] + ["/usr/local/cuda"]
    places = [name, *(f"{toolkit}/lib64/{name}" for toolkit in toolkits if toolkit)]
    for folder in sys.path:
        places += glob.glob(f"{glob.escape(folder or '.')}/nvidia/*/lib/{name}")
    named = os.environ.get("PIXFUSE_NVJPEG")
    for place in [named] if named else places:
        try:
            ctypes.CDLL(place)
        except OSError:
            continue
        return os.fsencode(place)
    wheel = "nvidia-nvjpeg-cu12" if major == "12" else "nvidia-nvjpeg"
    raise RuntimeError(
        f"decoder is 'nvjpeg', but {named or name} cannot be opened; pip install {wheel}, or set "
        "PIXFUSE_NVJPEG to the library's path"
    )


def choose(framework: str | None, device: object, wants_nvjpeg: bool) -> Callable[[], Delivery]:
    """What makes an epoch's delivery. Unlike that, it pickles."""
    place = re.fullmatch(r"cpu|(cuda)(?::(\d+))?", str(device))
    if not place:
        raise ValueError(f"device is {device!r}; it must be cpu, cuda, or one like cuda:1")
    is_torch = framework == "torch" or (not framework and importlib.util.find_spec("torch"))
    if not place[1]:
        if wants_nvjpeg:
            raise ValueError("decoder is 'nvjpeg', which needs device='cuda'")
        return _Torch if is_torch else Delivery
    if not is_torch:
        raise ValueError(f"device is {device!r}, and a loader needs PyTorch for batches on a GPU")
    torch = importlib.import_module("torch")
    if not torch.cuda.is_available() or int(place[2] or 0) >= torch.cuda.device_count():
        raise RuntimeError(f"device is {device!r}, but PyTorch finds no such GPU")
    if wants_nvjpeg and torch.version.hip:
        raise ValueError("decoder is 'nvjpeg', which needs a GPU of NVIDIA's")
    gpu = int(place[2] or torch.cuda.current_device())
    return functools.partial(_Cuda, gpu, _find_nvjpeg(torch.version.cuda) if wants_nvjpeg else None)
