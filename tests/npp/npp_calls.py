"""Calls any function of NPP's interface, in NVIDIA's library or in ours, on a GPU or on the host.

The arguments of a call are a list of:

    a number                    itself, as the parameter's type
    a tuple                     an NppiSize, NppiPoint or NppiRect
    an Image                    its pointer and its step
    an Image's `pointer`        the pointer alone
    a Buffer                    a pointer to an array on the images' device
    a NumPy array               a pointer to host memory
    a list                      an array of pointers, in host memory, to any of the above
    None                        a null pointer
"""

import ctypes
import functools
import os
import re
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

BUILD = Path(os.environ.get("PIXFUSE_BUILD_DIR", Path(__file__).parents[2] / "build"))
HEADERS = BUILD / "compat/npp/generated/include"
LIBRARY = BUILD / "compat/npp/libpixfuse_npp.so"
DTYPES = {
    name: np.dtype(f"{'i' if name[-1] == 's' else name[-1]}{int(name[:-1]) // 8}")
    for name in ("8u", "8s", "16u", "16s", "16f", "32u", "32s", "32f", "64f")
}


class Form(NamedTuple):
    """AC4 has 3 channels of 4 samples, and P3 has 3 of 1."""

    dtype: np.dtype
    channels: int = 1
    samples: int = 1


class Function:
    """A prototype, without _Ctx, and what its name says."""

    def __init__(self, name, parameters, takes_context=True):
        self.name, self.parameters, self.takes_context = name, parameters, takes_context
        self.family = re.match("npp[is]?([^_]*)", name)[1]
        self.in_place = bool(re.search(r"\dIR|_IP\dR", name))
        types = re.search(r"_(\d+[usf])(\d+[usf])?", name) or (None, "8u", None)
        shapes = re.search(r"_I?(A?C\d|P\d)(A?C\d|P\d)?", name) or (None, "C1", None)
        self.src = self._form(types[1], shapes[1])
        self.dst = self._form(types[2] or types[1], shapes[2] or shapes[1])

    @staticmethod
    def _form(dtype, shape):
        count = int(shape[-1])
        return Form(DTYPES.get(dtype), count - (shape[0] == "A"), 1 if shape[0] == "P" else count)

    def takes(self, text):
        return any(text in parameter for parameter in self.parameters)

    @property
    def names(self):
        return [re.search(r"(\w+)(\[\d*\])*$", parameter)[1] for parameter in self.parameters]

    def arguments(self, **values):
        """Those of `values` that it takes. An Image or a list of planes gives its step too."""
        for name, value in list(values.items()):
            first = value[0] if isinstance(value, list) else value
            if isinstance(first, Image):
                values[name] = value.pointer if first is value else value
                values[f"n{name[1:]}Step"] = first.step
        return [values[name] for name in self.names]


@functools.cache
def declared(folder=HEADERS):
    """The functions that give a status, by name."""
    text = "".join(path.read_text("latin-1") for path in sorted(folder.glob("npp*.h")))
    text = re.sub(r"/\*.*?\*/|//[^\n]*", "", text, flags=re.S)
    found = dict(re.findall(r"NppStatus\s+(npp\w+)\s*\(([^)]*)\)", text))
    functions = {}
    for symbol, parameters in found.items():
        name, types = symbol.removesuffix("_Ctx"), [p.strip() for p in parameters.split(",")]
        if symbol != name:
            functions[name] = Function(name, types[:-1])
        elif f"{name}_Ctx" not in found:
            functions[name] = Function(name, types, takes_context=False)
    return functions


class Buffer:
    """`contents` is an array, or makes one from a function that gives any Buffer's address."""

    offset = 0

    def __init__(self, contents, compared=True):
        self.make, self.points_to = contents if callable(contents) else None, []
        if self.make:
            contents = self.make(lambda buffer: self.points_to.append(buffer) or 0)
        self.array = np.ascontiguousarray(contents)
        self.compared = compared and not self.make

    def inside(self, array):
        """The part of an array like `self.array` that a call may write."""
        return array


class Image(Buffer):
    """A region of a larger array of rows and samples, whose margins show any stray write."""

    def __init__(self, array, size, samples=1, left=0, top=0):
        super().__init__(array)
        self.size, self.samples, self.left, self.top = size, samples, left, top
        self.step = self.array.strides[0]
        self.offset = top * self.step + left * samples * self.array.itemsize
        self.pointer = Pointer(self)

    @classmethod
    def of(cls, pixels):
        height, width, samples = np.atleast_3d(pixels).shape
        return cls(np.array(pixels).reshape(height, -1), (width, height), samples)

    def inside(self, array):
        (width, height), start = self.size, self.left * self.samples
        rows = array[self.top : self.top + height, start : start + width * self.samples]
        return rows.reshape(height, width, self.samples)

    @property
    def pixels(self):
        return self.inside(self.array)


class Pointer(NamedTuple):
    to: Buffer


def buffers_of(arguments):
    """Each once, in order; the host's arrays too."""
    found = {}
    for value in arguments:
        value = value.to if isinstance(value, Pointer) else value
        for part in buffers_of(value) if isinstance(value, list) else [value]:
            if isinstance(part, Buffer | np.ndarray):
                found |= {id(buffer): buffer for buffer in [part, *getattr(part, "points_to", [])]}
    return list(found.values())


class Outcome(NamedTuple):
    status: int
    arrays: list  # what the call left in each of buffers_of(arguments)


@functools.cache
def structure(fields, kind=ctypes.c_int):
    members = [(f"field{i}", kind) for i in range(fields)]
    return type("Structure", (ctypes.Structure,), {"_fields_": members})


@functools.cache
def ours():
    library = ctypes.CDLL(str(LIBRARY))
    library.pxf_last_error.restype = library.nppGetGpuName.restype = ctypes.c_char_p
    library.nppsMalloc_8u.restype = ctypes.c_void_p
    return library


@functools.cache
def nvidias():
    """One object with the functions of all of NPP's libraries, or None."""
    roots = [os.environ.get("CUDA_HOME", "/usr/local/cuda"), "/usr"]
    roots += [wheel for folder in sys.path for wheel in Path(folder).glob("nvidia/[cn][up]*")]
    for pattern in ("lib*/libnppc.so*", "lib/*-gnu/libnppc.so*"):
        for core in (path for root in roots for path in sorted(Path(root).glob(pattern))):
            parts = [ctypes.CDLL(str(p)) for p in [core, *core.parent.glob("libnppi*.so.??")]]
            return _Libraries(parts)
    return None


class _Libraries(NamedTuple):
    parts: list

    def __getitem__(self, name):
        return next(part[name] for part in self.parts if hasattr(part, name))


def has_gpu():
    return ours().nppGetGpuName() != b"CPU"


class Memory:
    """Where a call's buffers lie: side by side in one block, on the GPU or on the host."""

    SIZE = 64 << 20

    def __init__(self, on_gpu):
        self.on_gpu = on_gpu
        self._context = ctypes.c_void_p()
        ours().pxf_context_create(ctypes.byref(self._context), 0)
        self._host = np.empty(self.SIZE + 512, np.uint8)
        host = -(-self._host.ctypes.data // 512) * 512
        self.address = ours().nppsMalloc_8u(ctypes.c_size_t(self.SIZE)) if on_gpu else host

    def __str__(self):
        return "gpu" if self.on_gpu else "cpu"

    def copy(self, to, source, size):
        pointers = map(ctypes.c_void_p, (to, source))
        if ours().pxf_copy(self._context, *pointers, ctypes.c_size_t(size), None):
            raise RuntimeError(ours().pxf_last_error().decode())

    def call(self, library, function, arguments, with_context=True):
        """The arguments themselves are left as they were."""
        buffers = buffers_of(arguments)
        starts, end = {}, 0
        for buffer in buffers:
            if isinstance(buffer, Buffer):
                starts[id(buffer)], end = end, end + -(-buffer.array.nbytes // 512) * 512
        assert end <= self.SIZE
        block, arrays = np.zeros(end, np.uint8), {}

        def address(value):
            value = value.to if isinstance(value, Pointer) else value
            if isinstance(value, Buffer):
                return self.address + starts[id(value)] + value.offset
            return 0 if value is None else arrays[id(value)].ctypes.data

        for buffer in buffers:
            if isinstance(buffer, Buffer):
                array = buffer.make(address) if buffer.make else buffer.array
                place = np.ndarray(array.shape, array.dtype, block, starts[id(buffer)])
                place[...] = array
            arrays[id(buffer)] = place if isinstance(buffer, Buffer) else buffer.copy()
        self.copy(self.address, block.ctypes.data, end)
        status = invoke(library, function, arguments, address, with_context)
        self.copy(block.ctypes.data, self.address, end)
        return Outcome(status, list(arrays.values()))


def invoke(library, function, arguments, address, with_context=True):
    flat = [p for a in arguments for p in ((a.pointer, a.step) if isinstance(a, Image) else [a])]
    values = [_convert(*pair, address) for pair in zip(flat, function.parameters, strict=True)]
    if function.takes_context and with_context:
        return library[f"{function.name}_Ctx"](*values, stream_context())
    return library[function.name](*values)


@functools.cache
def stream_context():
    context = structure(6, ctypes.c_int64)()
    ours().nppGetStreamContext(ctypes.byref(context))
    return context


def _convert(value, parameter, address):
    if isinstance(value, list):
        return (ctypes.c_void_p * len(value))(*map(address, value))
    if value is None or isinstance(value, Pointer | Buffer | np.ndarray):
        return ctypes.c_void_p(address(value))
    if isinstance(value, tuple):
        return structure(len(value))(*map(int, value))
    if re.search(r"Npp32f|\bfloat\b", parameter):
        return ctypes.c_float(value)
    return ctypes.c_double(value) if re.search(r"Npp64f|\bdouble\b", parameter) else int(value)
