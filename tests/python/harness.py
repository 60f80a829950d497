"""Devices, random images and comparisons, for all of the package's tests."""

import dataclasses
import functools
import importlib.util

import numpy as np
import pytest

import pixfuse
import reference

DTYPES = tuple(reference.WHITE)
_NUMPY_NAMES = dict(
    zip(DTYPES, ["uint8", "int8", "uint16", "int16", "float16", "bfloat16", "float32"], strict=True)
)
_NUMPY_NAMES |= {"i32": "int32", "i64": "int64", "f64": "float64"}  # of measurements
_MANTISSA_BITS = {"f16": 10, "bf16": 7, "f32": 23}


def numpy_dtype(dtype):
    if dtype == "bf16":
        pytest.importorskip("ml_dtypes")
    return np.dtype(_NUMPY_NAMES[dtype])


def dtype_of(array):
    return next(short for short, long in _NUMPY_NAMES.items() if long == array.dtype.name)


def noise(rng, shape, dtype="u8"):
    """All of an integer type's range; floats go a little beyond black and white."""
    if dtype in reference.LOWEST:
        low, high = reference.LOWEST[dtype], reference.WHITE[dtype]
        return rng.integers(low, high, shape, dtype=numpy_dtype(dtype), endpoint=True)
    # Few enough bits that float32 and float64 agree on which of 256 levels is nearest.
    return (rng.integers(-8192, 40960, shape) / 32768).astype(np.float32).astype(numpy_dtype(dtype))


IMAGE_KEYS = {p.keyword for op in pixfuse.operations() for p in op.params if p.type == "images"}


def on_images(function, args):
    """Arguments, with `function` applied to those that are images."""
    return {key: function(value) if key in IMAGE_KEYS else value for key, value in args.items()}


def _each_array(function, value):
    if isinstance(value, list | tuple):
        return type(value)(_each_array(function, item) for item in value)
    return function(value)


class Device:
    """The CPU. A test keeps its data in NumPy, and runs the package through one of these."""

    name = "cpu"

    def _upload(self, array):
        return array

    def _download(self, array):
        return array

    def put(self, arrays):
        return _each_array(self._upload, arrays)

    def get(self, arrays):
        return _each_array(self._download, arrays)

    def call(self, function, src, **keywords):
        keywords.setdefault("seed", 0)
        return self.get(function(self.put(src), device=self.name, **on_images(self.put, keywords)))

    def pipeline(self, steps):
        """`steps` is a list of (an operation's name, its arguments)."""
        chain = pixfuse.Pipeline()
        for name, args in steps:
            chain = getattr(chain, name)(**on_images(self.put, args))
        return chain

    def run(self, steps, src, **keywords):
        return self.call(self.pipeline(steps), src, **keywords)


class TorchDevice(Device):
    def __init__(self, name):
        self.name = name
        self.torch = importlib.import_module("torch")

    def _upload(self, array):
        raw = self.torch.from_numpy(np.array(array, order="C").reshape(-1).view(np.uint8))
        dtype = getattr(self.torch, array.dtype.name)
        if array.size == 0:
            return self.torch.empty(array.shape, dtype=dtype, device=self.name)
        return raw.to(self.name).view(dtype).reshape(array.shape)

    def _download(self, array):
        assert array.device.type == self.name
        dtype = np.dtype(str(array.dtype).removeprefix("torch."))
        if array.numel() == 0:
            return np.empty(array.shape, dtype)
        dense = array.cpu().clone(memory_format=self.torch.contiguous_format).reshape(-1)
        return dense.view(self.torch.uint8).numpy().view(dtype).reshape(array.shape)


class CuPyDevice(Device):
    name = "cuda"

    def __init__(self):
        self.cupy = importlib.import_module("cupy")

    def _upload(self, array):
        return self.cupy.asarray(np.ascontiguousarray(array))

    def _download(self, array):
        assert isinstance(array, self.cupy.ndarray)
        return array.get()


@functools.cache
def find_gpu():
    """A Device, or why there is none."""
    try:
        pixfuse.flip(np.zeros((1, 1), np.uint8), device="cuda")
    except RuntimeError as missing:
        return f"there is no usable GPU: {missing}"
    except ValueError:
        pass  # there is one, and the array is not on it
    if importlib.util.find_spec("torch") and TorchDevice("cuda").torch.cuda.is_available():
        return TorchDevice("cuda")
    if importlib.util.find_spec("cupy"):
        return CuPyDevice()
    return "neither PyTorch nor CuPy is here to put arrays on the GPU"


def to_layout(hwc, layout):
    return np.ascontiguousarray(np.moveaxis(hwc, -1, -3)) if layout == "chw" else hwc


def from_layout(array, layout):
    return np.moveaxis(array, -3, -1) if layout == "chw" else array


def assert_same(got, want, context=""):
    got, want = np.asarray(got), np.asarray(want)
    assert got.shape == want.shape, context
    np.testing.assert_array_equal(got.astype(np.float64), want.astype(np.float64), str(context))


def assert_near(got, want, tolerance, context=""):
    assert got.shape == want.shape, context
    np.testing.assert_allclose(
        got.astype(np.float64), want.astype(np.float64), 0, tolerance, False, str(context)
    )


def assert_right(got, want, context="", as_a_whole=True):
    """`want` is a reference.Picture, which has not been rounded.

    Bias and the share of doubtful samples only mean something `as_a_whole`, on a varied image.
    """
    assert (dtype_of(got), got.shape) == (want.dtype, want.values.shape), context
    if want.doubtful is not None:
        assert not as_a_whole or want.doubtful.sum() <= 3 + 0.03 * want.doubtful.size, context
        want = dataclasses.replace(want, values=np.where(want.doubtful, got, want.values))
    error = got.astype(np.float64) - want.values
    if want.dtype not in reference.WHITE:
        np.testing.assert_allclose(
            got, want.values, 1e-12 * (want.dtype == "f64"), 0, False, str(context)
        )
        return
    if want.dtype in reference.LOWEST:
        assert_near(got, want.values, 1, context)
        # Exact rounding of many equal values, such as a fill, is no bias.
        bias = min(abs(error.mean()), abs((got - np.rint(want.values)).mean()))
        assert not as_a_whole or bias < 0.04 + error.size**-0.5, context
        return
    arithmetic = 5e-6 * max(1, np.abs(want.values).max())
    rounding = np.abs(want.values) * 2.0 ** -(_MANTISSA_BITS[want.dtype] + 1)
    assert (np.abs(error) - rounding).max() <= arithmetic, context


def expect(steps, image, color=None, dtype=None):
    steps = [(name, on_images(picture, args)) for name, args in steps]
    return reference.run(steps, picture(image, color), dtype)


def picture(image, color=None):
    return reference.Picture(image.astype(np.float64), dtype_of(image), color)


def row(*values, dtype=np.uint8):
    return np.array([values], dtype)
