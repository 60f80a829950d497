"""libpixfuse_rpp through ctypes, with the signatures of its headers and memory that is watched."""

import ctypes
import mmap
import os
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PIXFUSE_BUILD_DIR", ROOT / "build"))
HEADERS = ROOT / "compat/rpp/include/rpp"

HOST, HIP = 0, 1
NCHW, NHWC = 0, 1
LTRB, XYWH = 0, 1
NEAREST, BILINEAR, BICUBIC, LANCZOS, GAUSSIAN, TRIANGULAR = range(6)
REPLICATE = 0
DTYPES = ["uint8", "float32", "float16", "int8", "int16"]
UNTOUCHED = 0xA5


def fields(kind, names):
    return [(name, kind) for name in names.split()]


def structure(kind, names):
    return type("Struct", (ctypes.Structure,), {"_fields_": fields(kind, names)})


class Desc(ctypes.Structure):
    _fields_ = [
        ("numDims", ctypes.c_size_t),
        *fields(
            ctypes.c_uint32, "offsetInBytes dataType n c h w nStride cStride hStride wStride layout"
        ),
    ]


BY_VALUE = {
    "Rpp32f": ctypes.c_float,
    "size_t": ctypes.c_size_t,
    "RpptRGB": structure(ctypes.c_uint8, "R G B"),
    "RpptUintVector2D": structure(ctypes.c_uint32, "x y"),
}


def declared():
    """Each function's parameters, as their ctypes by name."""
    text = "".join(path.read_text() for path in sorted(HEADERS.glob("*.h")))
    text = re.sub(r"PIXFUSE_RPP_DEFAULT\(\w+\)", "", text)
    functions = {}
    for name, parameters in re.findall(
        r"^PIXFUSE_RPP_API \w+\s+(\w+)\((.*?)\);", text, re.M | re.S
    ):
        functions[name] = {}
        for words in parameters.split(","):
            kind, key = re.findall(r"\w+", words)
            is_pointer = "*" in words or re.search(r"Ptr|Handle|Queue|Function", kind)
            functions[name][key] = (
                ctypes.c_void_p if is_pointer else BY_VALUE.get(kind, ctypes.c_uint32)
            )
    return functions


SIGNATURES = declared()
library = ctypes.CDLL(str(BUILD / "compat/rpp/libpixfuse_rpp.so"))
for function, parameters in SIGNATURES.items():
    getattr(library, function).argtypes = list(parameters.values())
library.pxf_last_error.restype = ctypes.c_char_p
library.pxf_alloc.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t]
library.pxf_free.argtypes = [ctypes.c_void_p] * 2
library.pxf_copy.argtypes = [ctypes.c_void_p] * 3 + [ctypes.c_size_t, ctypes.c_void_p]
libc = ctypes.CDLL(None)
libc.mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]


def last_error():
    return library.pxf_last_error().decode()


class HostMemory:
    """Bytes that end at a page which cannot be read. Unless `written`, they cannot be written."""

    def __init__(self, data, written):
        room = -(-len(data) // mmap.PAGESIZE) * mmap.PAGESIZE
        self.bytes = np.frombuffer(mmap.mmap(-1, room + mmap.PAGESIZE), np.uint8)[
            room - len(data) : room
        ]
        self.bytes[:] = data
        end = self.bytes.ctypes.data + len(data)
        self.address = self.bytes.ctypes.data
        assert libc.mprotect(end, mmap.PAGESIZE, 0) == 0
        assert written or libc.mprotect(end - room, room, mmap.PROT_READ) == 0

    def read(self):
        return self.bytes.copy()


class DeviceMemory:
    context = ctypes.c_void_p()

    def __init__(self, data, written):
        assert self.context or library.pxf_context_create(ctypes.byref(self.context), 2) == 0
        address = ctypes.c_void_p()
        assert library.pxf_alloc(self.context, ctypes.byref(address), len(data)) == 0
        self.address, self.size = address.value, len(data)
        assert library.pxf_copy(self.context, self.address, data.ctypes.data, self.size, None) == 0

    def read(self):
        data = np.empty(self.size, np.uint8)
        assert library.pxf_copy(self.context, data.ctypes.data, self.address, self.size, None) == 0
        return data

    def __del__(self):
        library.pxf_free(self.context, self.address)


@dataclass
class Written:
    """An array that the call is to write."""

    array: np.ndarray


class Tensor:
    """Images as [n, h, w, c], in a buffer with an offset and with gaps after rows and planes."""

    def __init__(self, shape, dtype="uint8", layout=NHWC, pixels=None):
        n, h, w, c = shape
        size = np.dtype(dtype).itemsize
        row = (w * c if layout == NHWC else w) + 5
        plane = h * row + 2
        steps = (plane, row, c, 1) if layout == NHWC else (c * plane, row, 1, plane)
        offset = 3 * size
        length = offset + size * (
            1 + sum(step * (side - 1) for step, side in zip(steps, shape, strict=True))
        )
        self.bytes = np.full(length, UNTOUCHED, np.uint8)
        self.pixels = np.ndarray(shape, dtype, self.bytes, offset, [size * step for step in steps])
        if pixels is not None:
            self.pixels[:] = pixels
        self.desc = Desc(
            4,
            offset,
            DTYPES.index(np.dtype(dtype).name),
            n,
            c,
            h,
            w,
            steps[0],
            steps[3],
            steps[1],
            steps[2],
            layout,
        )

    @classmethod
    def of(cls, pixels, layout=NHWC):
        return cls(pixels.shape, pixels.dtype, layout, pixels)

    def take_results(self, sizes):
        """The corner of each image, having checked that no other byte was written."""
        results = []
        for image, (height, width) in zip(self.pixels, sizes, strict=True):
            results.append(image[:height, :width].copy())
            image[:height, :width] = np.full(image.itemsize, UNTOUCHED, np.uint8).view(image.dtype)
        assert (self.bytes == UNTOUCHED).all()
        return results


class Backend:
    """A handle, and calls with it. Pixels go to its device, and other arrays to `array_memory`."""

    def __init__(self, backend):
        self.backend = backend
        self.handle = ctypes.c_void_p()
        self.status = library.rppCreate(ctypes.byref(self.handle), 3, 0, None, backend)
        self.pixel_memory = DeviceMemory if backend == HIP else HostMemory
        self.array_memory = HostMemory

    def try_call(self, name, **arguments):
        """Gives the status, having checked that only what the call is to write has changed."""
        arguments = {"rppHandle": self.handle, "executionBackend": self.backend} | arguments
        placed, words = {}, []
        for key, kind in SIGNATURES[f"rppt_{name}"].items():
            value = arguments[key]
            written = key == "dstPtr" or isinstance(value, Written)
            if isinstance(value, Tensor | Written | np.ndarray):
                is_tensor = isinstance(value, Tensor)
                array = value.bytes if is_tensor else getattr(value, "array", value)
                data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
                memory = self.pixel_memory if is_tensor else self.array_memory
                if id(value) not in placed:
                    placed[id(value)] = (
                        memory(data, written or value is arguments.get("dstPtr")),
                        data,
                    )
                value = placed[id(value)][0].address
            elif isinstance(value, Desc):
                value = ctypes.addressof(value)
            words.append(kind(*value) if isinstance(value, tuple) else value)
        status = getattr(library, f"rppt_{name}")(*words)
        outputs = {id(v) for k, v in arguments.items() if k == "dstPtr" or isinstance(v, Written)}
        for key, (memory, data) in placed.items():
            if key in outputs and status == 0:
                data[:] = memory.read()
            else:
                assert np.array_equal(memory.read(), data)
        return status

    def call(self, name, **arguments):
        assert self.try_call(name, **arguments) == 0, last_error()


def arguments_for(name, src, dst, parameters, rois=None, roi_type=XYWH, other=None):
    """By name: the usual arguments, and `parameters` for the rest in their order."""
    usual = {"srcPtr": src, "srcPtr1": src, "srcPtr2": other, "srcDescPtr": src.desc}
    usual |= {"dstPtr": dst, "dstDescPtr": dst and dst.desc, "roiType": roi_type}
    usual |= {"roiTensorPtrSrc": rois, "roiTensorPtrDst": rois}
    keys = [
        key for key in SIGNATURES[f"rppt_{name}"] if key not in ("rppHandle", "executionBackend")
    ]
    own = dict(zip([key for key in keys if key not in usual], parameters, strict=True))
    return {key: usual[key] for key in keys if key in usual} | own


def f32(*numbers):
    return np.array(numbers, np.float32)


def i32(*numbers):
    """Also for Rpp32u."""
    return np.array(numbers, np.int32)


def u8(*numbers):
    return np.array(numbers, np.uint8)
