"""NPP's forms of the workloads: its batch calls, one tall image, and chains of the fewest calls."""

from __future__ import annotations

import ctypes
import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import torch

from . import native
from .contenders import Contender, Entries, writing
from .frames import Batch, Frames, Tensor
from .workloads import (
    MEAN,
    STD,
    Brightness,
    Crops,
    Letterbox,
    Resize,
    Rotate,
    Stencil,
    Workload,
    YuvToRgb,
)

_FILTERS = ("nearest", "linear", "cubic", "area")
_LIST_BYTES = 256  # for each image: more than any of NPP's entries need
# The set-up that each batch call needs.
_LISTS = {
    "resize_batch": "list_resizes",
    "resize_batch_f32": "list_resizes",
    "resize_regions": "list_regions",
    "warp_batch": "list_warps",
}


class _Images(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        *((name, ctypes.c_int) for name in ("count", "width", "height", "pitch")),
        ("stride", ctypes.c_int64),
    )


class _Job(ctypes.Structure):
    _fields_ = (
        *((name, _Images) for name in ("src", "dst")),
        *((name, ctypes.c_void_p) for name in ("chroma", "table", "boxes")),
        *((name, ctypes.c_int) for name in ("filter", "size", "divisor")),
        ("numbers", ctypes.c_double * 6),
    )


def checked(name: str, status: int) -> int:
    if status < 0:
        cuda_error = -10000 - status
        reason = f"CUDA error {cuda_error}" if cuda_error > 0 else f"NPP status {status}"
        raise RuntimeError(f"{name}: {reason}")
    return status


@functools.cache
def load() -> ctypes.CDLL:
    """npp_calls.c. All of NPP's own functions can be found through it too."""
    flags = ["-shared", "-fPIC", "-Wl,--no-as-needed", *native.npp_flags()]
    library = ctypes.CDLL(native.build("npp_calls.c", flags))
    checked("start", library.start())
    return library


def version() -> str:
    return "{}.{}".format(*divmod(load().version(), 100))


def _images(view: Tensor) -> _Images:
    """From a view whose axes are images, rows, pixels and perhaps channels."""
    count, height, width = view.shape[:3]
    stride, pitch = (step * view.itemsize for step in view.stride()[:2])
    return _Images(view.data_ptr(), count, width, height, pitch, stride)


def _stack(batch: Batch) -> Tensor:
    """NPP resizes a planar image as so many grey ones."""
    data = batch.data
    return data.view(-1, *data.shape[2:]) if batch.frames.layout == "chw" else data


def as_tall(view: Tensor) -> Tensor:
    return view.view(1, -1, *view.shape[2:])


class _Call:
    """One function of npp_calls.c with its arguments, and the tensors that they point to."""

    def __init__(self, name: str, src: Tensor, dst: Tensor, **fields: Any) -> None:
        library = load()
        self.job = _Job(_images(src), _images(dst))
        self._name, self._function, self._held = name, library[name], [src, dst]
        self._pointer = ctypes.byref(self.job)
        for key, value in fields.items():
            self._set(key, value)
        if name in _LISTS:
            self._set("table", src.new_zeros(len(dst) * _LIST_BYTES, dtype=torch.uint8))
            checked(name, library[_LISTS[name]](self._pointer))
        elif scratch_size := getattr(library, f"{name}_scratch", None):
            size = checked(name, scratch_size(self._pointer))
            self._set("table", src.new_zeros(max(size, 1), dtype=torch.uint8))

    def _set(self, key: str, value: Any) -> None:
        self._held.append(value)
        setattr(self.job, key, value.data_ptr() if torch.is_tensor(value) else value)

    def __call__(self) -> None:
        checked(self._name, self._function(self._pointer))


def in_turn(calls: Sequence[Callable[[], None]]) -> Callable[[], None]:
    def run() -> None:
        for call in calls:
            call()

    return run


def _single(
    name: str, work: Workload, src: Batch, *variants: Workload, tall: bool = True, **fields: Any
) -> Contender:
    dst = Batch(work.dst, src.device)
    views = (as_tall(_stack(batch)) if tall else _stack(batch) for batch in (src, dst))
    call = _Call(name, *views, **fields)
    return writing(dst, call, *variants, own_grid=isinstance(work, Resize | Rotate))


def _resizes(work: Resize, src: Batch) -> Entries:
    form = partial(_single, work=work, src=src, filter=_FILTERS.index(work.filter))
    suffix = "_f32" if work.src.dtype == "f32" else ""
    yield "NPP batch", partial(form, f"resize_batch{suffix}", tall=False)
    yield "NPP tall", partial(form, f"resize{suffix}")
    if not suffix:
        yield "NPP advanced", partial(form, "resize_regions", tall=False)
        yield "NPP SqrPixel", partial(form, "resize_square_pixels")


def _stencils(work: Stencil, src: Batch) -> Entries:
    fields: dict[str, Any] = {"size": work.size}
    # NPP's manual gives its Gaussian a sigma of 1.6; older ones give a kernel with about 1.1.
    variants = [replace(work, sigma=1.6)] if work.op == "gaussian_blur" else []
    kernel = {
        "table": torch.tensor(work.kernel, device=src.device).int(),
        "divisor": round(work.divisor),
    }
    if work.op == "convolve":
        fields |= kernel
    yield "NPP tall", partial(_single, work.op, work, src, *variants, **fields)
    yield "NPP border", partial(_single, f"{work.op}_border", work, src, *variants, **fields)
    if work.op == "box_blur":
        yield "NPP advanced", partial(_single, "box_blur_advanced", work, src, **fields)
        yield "NPP as kernel", partial(_single, "convolve", work, src, **fields, **kernel)


def _to_tensor(packed: Tensor, dst: Batch, swap: bool, normalize: bool) -> list[_Call]:
    """Dense packed u8 to planar floats. Each image is one long row, so a call serves the batch."""
    count = len(packed)
    planes = packed.new_zeros(dst.data.shape)
    floats = dst.data if dst.frames.dtype == "f32" else planes.float()

    def by_channel(images: Tensor) -> Tensor:
        return images.view(count, 3, -1).transpose(0, 1)

    def as_rows(images: Tensor) -> Tensor:
        return images.view(1, -1, dst.frames.width)

    split = _Call("split", packed.view(1, count, -1, 3), by_channel(planes))
    if swap:
        split.job.dst.data += 2 * split.job.dst.stride
        split.job.dst.stride *= -1
    calls = [split]
    if normalize:
        for channel, (mean, std) in enumerate(zip(MEAN, STD, strict=True)):
            views = (by_channel(images)[channel : channel + 1] for images in (planes, floats))
            calls.append(_Call("scale_to_f32", *views, numbers=(-mean / std, (1 - mean) / std)))
    else:
        calls.append(_Call("scale_to_f32", as_rows(planes), as_rows(floats), numbers=(0, 1)))
    if dst.frames.dtype == "f16":
        calls.append(_Call("narrow_to_f16", as_rows(floats), as_rows(dst.data)))
    return calls


def _letterbox(work: Letterbox, src: Batch, resize: str, standard: str) -> Contender:
    """The bars of the canvas are filled once, outside the timing."""
    dst, pixels, calls = Batch(work.dst, src.device), src.data, []
    is_yuv = work.src.layout == "nv12"
    if is_yuv:
        pixels = Batch(Frames(len(pixels), work.src.width, work.src.height), src.device).data
        views = as_tall(src.data), as_tall(pixels)
        calls.append(_Call(f"nv12_{standard}", *views, chroma=src.planes[1]))
    canvas = pixels.new_full((len(pixels), work.height, work.width, 3), work.fill)
    left, top, width, height = work.picture
    picture = canvas[:, top : top + height, left : left + width]
    calls.append(_Call(resize, pixels, picture, filter=_FILTERS.index("linear")))
    calls += _to_tensor(canvas, dst, swap=not is_yuv, normalize=False)
    return writing(dst, in_turn(calls), replace(work, standard=standard), own_grid=True)


def _detections(work: Crops, src: Batch) -> Contender:
    dst = Batch(work.dst, src.device)
    crops = src.data.new_zeros((work.detections, work.height, work.width, 3))
    boxes = torch.tensor(work.boxes, dtype=torch.int32)
    resize = _Call("resize_regions", src.data, crops, boxes=boxes, filter=_FILTERS.index("linear"))
    calls = [resize, *_to_tensor(crops, dst, swap=False, normalize=True)]
    return writing(dst, in_turn(calls), own_grid=True)


def entries(work: Workload, src: Batch) -> Entries:
    """NPP cannot antialias, so it has no entry where that is asked for."""
    if isinstance(work, Brightness):
        for name in ("rgb", "grey"):
            numbers = work.alpha, work.beta
            yield f"NPP {name}", partial(_single, f"twist_{name}", work, src, numbers=numbers)
    elif isinstance(work, Resize) and not work.antialias:
        yield from _resizes(work, src)
    elif isinstance(work, Stencil):
        yield from _stencils(work, src)
    elif isinstance(work, Rotate):
        matrix = (*work.matrix[0], *work.matrix[1])
        for name in ("batch", "each"):
            warp = partial(_single, f"warp_{name}", work, src, tall=False, numbers=matrix)
            yield f"NPP {name}", warp
    elif isinstance(work, YuvToRgb):
        for name in ("bt709", "analog"):
            variant, chroma = replace(work, standard=name), src.planes[1]
            yield f"NPP {name}", partial(_single, f"nv12_{name}", work, src, variant, chroma=chroma)
    elif isinstance(work, Letterbox):
        yield "NPP chain", partial(_letterbox, work, src, "resize_batch", "bt709")
        yield "NPP chain adv.", partial(_letterbox, work, src, "resize_regions", "bt709")
        if work.src.layout == "nv12":
            yield "NPP chain analog", partial(_letterbox, work, src, "resize_batch", "analog")
    elif isinstance(work, Crops) and work.detections:
        yield "NPP chain", partial(_detections, work, src)
