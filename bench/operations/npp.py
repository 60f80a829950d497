"""The counterparts in NPP: on one tall image where that is the same work, or else on each image."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import torch

from ..contenders import Contender, Entries, writing
from ..frames import Batch, Frames, Tensor
from ..peers_npp import in_turn
from ..workloads import MEAN, STD, Workload
from . import inputs as given
from .npp_call import Call, Pair, addresses, on_host, pitch, scratch, size, whole

# Values of NPP's enumerations.
_LINEAR, _REPLICATE, _VERTICAL_AXIS, _GREATER, _ALPHA_PLUS = 2, 2, 1, 4, 5
_RGGB, _SOBEL, _MASK_3X3, _NORM_L1 = 1, 0, 200, 1
_ORIGIN, _3X3, _MIDDLE = Pair(0, 0), Pair(3, 3), Pair(1, 1)
_X, _Y, _WIDTH, _HEIGHT = given.BOX
_BOX = np.s_[_Y : _Y + _HEIGHT, _X : _X + _WIDTH]


class _Job(NamedTuple):
    src: Tensor
    other: Tensor
    dst: Tensor

    @property
    def channels(self) -> str:
        return f"C{self.src.shape[-1]}"

    def upload(self, values: Any, dtype: Any) -> Tensor:
        return torch.tensor(np.array(values).ravel()).to(self.src.device, dtype)


Form = Callable[[_Job], list[Call]]


def _tall(form: Form, channels: int = 0) -> Form:
    """Work on single samples may take a row as pixels of any number of `channels`."""

    def view(images: Tensor) -> Tensor:
        rows = images.flatten(0, 1)
        return rows.view(len(rows), -1, channels) if channels else rows

    return lambda j: form(_Job(*map(view, j)))


def _each(form: Form) -> Form:
    return lambda j: [call for images in zip(*j, strict=True) for call in form(_Job(*images))]


def _unary(name: str, *more: Any) -> Form:
    return lambda j: [Call(name.format(j.channels), j.src, j.dst, size(j.src), *more)]


def _binary(name: str, *more: Any) -> Form:
    """Its subtraction and division take their operands in this order."""
    return lambda j: [Call(name.format(j.channels), j.other, j.src, j.dst, size(j.src), *more)]


def _floats(values: Any) -> Any:
    return on_host(ctypes.c_float, np.ravel(values))


# Geometry.


def _crop(j: _Job) -> list[Call]:
    return [Call("Copy_8u_C1R", *map(_as_grey, (j.src[_BOX], j.dst)), size(_as_grey(j.dst)))]


def _as_grey(image: Tensor) -> Tensor:
    return image.view(len(image), -1, 1)


def _pad(j: _Job) -> list[Call]:
    src, dst, margin = _as_grey(j.src), _as_grey(j.dst), given.PADDING
    return [Call("CopyConstBorder_8u_C1R", src, size(src), dst, size(dst), margin, 3 * margin, 0)]


def _warp_source(image: Tensor) -> tuple[Any, ...]:
    return image[0], size(image), pitch(image), whole(image)


def _quarter_turn(j: _Job) -> list[Call]:
    turn = map(ctypes.c_double, (90, 0, given.WIDTH - 1))
    return [Call("Rotate_8u_C3R", *_warp_source(j.src), j.dst, whole(j.dst), *turn, 1)]


def _letterbox(j: _Job) -> list[Call]:
    """The bars are filled outside the timing."""
    src, picture = j.src[0], j.dst[0, given.PICTURE]
    table = j.upload(_list_of(j.src, j.dst[:, given.PICTURE]), torch.int64)
    sizes = size(src), whole(src), size(picture), whole(picture)
    return [Call("ResizeBatch_8u_C3R", *sizes, _LINEAR, table, len(j.src))]


def _list_of(sources: Tensor, outputs: Tensor, *more: int) -> list[list[int]]:
    """The entries of a batch call, in words of 64 bits."""
    pairs = zip(sources, outputs, strict=True)
    return [[a.data_ptr(), pitch(a), b.data_ptr(), pitch(b), *more] for a, b in pairs]


def _warp_batch(kind: str, matrix: Any, j: _Job) -> list[Call]:
    numbers, image = j.upload(matrix, torch.float64), j.src[0]
    table = j.upload(_list_of(j.src, j.dst, numbers.data_ptr(), *[0] * matrix.size), torch.int64)
    table.held = numbers
    Call(f"Warp{kind}BatchInit", table, len(j.src))()
    sizes = size(image), whole(image), whole(image)
    return [Call(f"Warp{kind}Batch_8u_C3R", *sizes, _LINEAR, table, len(j.src))]


def _warp(kind: str, matrix: Any, j: _Job) -> list[Call]:
    numbers = on_host(ctypes.c_double, matrix.ravel())
    return [Call(f"Warp{kind}_8u_C3R", *_warp_source(j.src), j.dst, whole(j.dst), numbers, _LINEAR)]


def _remap(j: _Job) -> list[Call]:
    maps = [plane.contiguous() for plane in given.bent_map(j.src.device.type).data[0].split(1, 2)]

    def one(j: _Job) -> list[Call]:
        return [Call("Remap_8u_C3R", *_warp_source(j.src), *maps, j.dst, size(j.dst), _LINEAR)]

    return _each(one)(j)


# Colours.


def _normalize(j: _Job) -> list[Call]:
    mean, std = np.array(MEAN), np.array(STD)
    matrix = _floats(np.column_stack([np.diag(1 / (255 * std)), -mean / std]))
    convert = _unary("Convert_8u32f_C1R")(_Job(*map(_as_grey, j)))
    return [*convert, Call("ColorTwist_32f_C3IR", j.dst, size(j.dst), matrix)]


def _to_yuv(j: _Job) -> list[Call]:
    """I420, since it cannot write NV12."""
    height, width, _ = j.src.shape
    planes = [j.dst, *j.dst.new_zeros((2, height // 2, width // 2, 1))]
    pitches = on_host(ctypes.c_int, map(pitch, planes))
    return [Call("RGBToYCbCr420_8u_C3P3R", j.src, addresses(planes), pitches, size(j.src))]


def _demosaic(j: _Job) -> list[Call]:
    return [Call("CFAToRGB_8u_C1C3R", j.src, size(j.src), whole(j.src), j.dst, _RGGB, 0)]


def _lookup(work: Workload, j: _Job) -> list[Call]:
    table = j.upload(given.table_of(work), torch.uint8)
    tables = table if j.channels == "C1" else addresses([table] * j.src.shape[-1])
    return _unary("LUTPalette_8u_{}R", tables, 8)(j)


def _hue(j: _Job) -> list[Call]:
    hsv, turned, area = torch.empty_like(j.src), torch.empty_like(j.src), size(j.src)
    tables = addresses([j.upload(table, torch.uint8) for table in given.HUE_TABLE.T])
    return [
        Call("RGBToHSV_8u_C3R", j.src, hsv, area),
        Call("LUTPalette_8u_C3R", hsv, turned, area, tables, 8),
        Call("HSVToRGB_8u_C3R", turned, j.dst, area),
    ]


def _in_place(name: str) -> Form:
    def form(j: _Job) -> list[Call]:
        return [Call(name.format(j.channels), j.src, j.dst.copy_(j.other), size(j.src))]

    return form


def _blend(j: _Job) -> list[Call]:
    weight = round(255 * given.WEIGHT)
    images = j.src, weight, j.other, 255 - weight, j.dst
    return [Call("AlphaCompC_8u_C1R", *images, size(j.src), _ALPHA_PLUS)]


def _covered(j: _Job, cover: Callable[[Tensor, Tensor], Call]) -> list[Call]:
    def one(j: _Job) -> list[Call]:
        return [cover(_as_grey(j.other[_BOX]), _as_grey(j.dst[_BOX]))]

    return _tall(_unary("Copy_8u_C1R"), 1)(j) + _each(one)(j)


# Measurements.


def _measure(name: str) -> Form:
    def form(j: _Job) -> list[Call]:
        buffer = scratch(j.src, f"{name}GetBufferHostSize_8u_C3R", size(j.src))
        return [Call(f"{name}_8u_C3R", j.src, size(j.src), buffer, j.dst[0, 0])]

    return form


def _deviation(j: _Job) -> list[Call]:
    buffer = scratch(j.src, "MeanStdDevGetBufferHostSize_8u_C3CR", size(j.src))
    call = partial(Call, "Mean_StdDev_8u_C3CR", j.src, size(j.src))
    return [call(c + 1, buffer, j.dst.new_zeros(1), j.dst[0, 0, c]) for c in range(3)]


def _histogram(j: _Job) -> list[Call]:
    levels, low, high = (on_host(ctypes.c_int, [number] * 3) for number in (257, 0, 256))
    buffer = scratch(j.src, "HistogramEvenGetBufferSize_8u_C3R", size(j.src), levels)
    counts = addresses(j.dst)
    return [Call("HistogramEven_8u_C3R", j.src, size(j.src), counts, levels, low, high, buffer)]


# Filters. Those without a border read the memory around the image.


def _filter(name: str, border: bool, *more: Any, buffer: Tensor | None = None) -> Form:
    def form(j: _Job) -> list[Call]:
        area, last = size(j.src), [] if buffer is None else [buffer]
        if not border:
            return [Call(f"{name}_8u_{j.channels}R", j.src, j.dst, area, *more, *last)]
        arguments = j.src, area, _ORIGIN, j.dst, area, *more, *last, _REPLICATE
        return [Call(f"{name}Border_8u_{j.channels}R", *arguments)]

    return form


def _convolve(name: str, border: bool, j: _Job) -> list[Call]:
    kernel, divisor = given.KERNELS[name]
    mirrored = j.upload(np.flip(kernel), torch.int32)
    return _filter("Filter", border, mirrored, _3X3, _MIDDLE, divisor)(j)


def _median(border: bool, j: _Job) -> list[Call]:
    query = f"FilterMedian{'Border' * border}GetBufferSize_8u_C3R"
    buffer = scratch(j.src, query, size(j.src), _3X3, after=[_REPLICATE] * border)
    return _filter("FilterMedian", border, _3X3, _MIDDLE, buffer=buffer)(j)


def _morph_twice(first: str, second: str, border: bool, j: _Job) -> list[Call]:
    between = Batch(Frames(1, j.src.shape[1], len(j.src)), j.src.device.type).data[0]
    calls = _filter(first, border)(j._replace(dst=between))
    return calls + _filter(second, border)(j._replace(src=between))


def _morph(name: str, j: _Job) -> list[Call]:
    buffer = scratch(j.src, "MorphGetBufferSize_8u_C3R", size(j.src), context=False)
    return _filter(name, True, j.src.new_ones(9), _3X3, _MIDDLE, buffer=buffer)(j)


def _canny(j: _Job) -> list[Call]:
    area = size(j.src)
    buffer = scratch(j.src, "FilterCannyBorderGetBufferSize", area, context=False)
    options = _SOBEL, _MASK_3X3, given.EDGE_LOW, given.EDGE_HIGH, _NORM_L1, _REPLICATE, buffer
    return [Call("FilterCannyBorder_8u_C1R", j.src, area, _ORIGIN, j.dst, area, *options)]


_SQUARED_SIGMAS = [ctypes.c_float(sigma**2) for sigma in (given.SIGMA_LEVEL, given.SIGMA)]
_WINDOW = Pair(given.WINDOW, given.WINDOW), Pair(given.WINDOW // 2, given.WINDOW // 2)

_ON_BATCH: dict[str, Form] = {
    "letterbox": _letterbox,
    "remap": _remap,
    "patch": partial(_covered, cover=lambda src, dst: Call("Copy_8u_C1R", src, dst, size(dst))),
    "erase": partial(_covered, cover=lambda _, dst: Call("Set_8u_C1R", 0, dst, size(dst))),
}
_ON_EACH: dict[str, Form] = {
    "crop": _crop,
    "center_crop": _crop,
    "pad": _pad,
    "transpose": _unary("Transpose_8u_C3R"),
    "rotate90": _quarter_turn,
    **{name.lower(): _measure(name) for name in ("Sum", "Min", "Max", "Mean")},
    "std": _deviation,
    "histogram": _histogram,
}
_ON_TALL: dict[str, Form] = {
    "flip": _unary("Mirror_8u_C3R", _VERTICAL_AXIS),
    "normalize": _normalize,
    "convert_color": _unary("RGBToGray_8u_C3C1R"),
    "rgb_to_yuv": _to_yuv,
    "demosaic": _demosaic,
    "hue": _hue,
    "permute_channels": _unary("SwapChannels_8u_C3R", on_host(ctypes.c_int, (2, 1, 0))),
    "rgb_to_hsv": _unary("RGBToHSV_8u_C3R"),
    "hsv_to_rgb": _unary("HSVToRGB_8u_C3R"),
    "open": partial(_morph, "MorphOpen"),
    "close": partial(_morph, "MorphClose"),
    "bilateral_blur": _filter("FilterBilateralGauss", True, given.WINDOW // 2, 1, *_SQUARED_SIGMAS),
    "canny": _canny,
}
_ON_GREY: dict[str, Form] = {
    "convert": _unary("Scale_8u32f_C1R", ctypes.c_float(0), ctypes.c_float(1)),
    "threshold": lambda j: [
        Call("CompareC_8u_C1R", j.src, given.LEVEL, j.dst, size(j.src), _GREATER)
    ],
    "compare": lambda j: [Call("Compare_8u_C1R", j.src, j.other, j.dst, size(j.src), _GREATER)],
    "blend": _blend,
    **{
        name: _unary("ColorTwist32f_8u_C1R", _floats(given.MATRICES[name]))
        for name in ("brightness", "exposure")
    },
}
_ON_SAMPLES: dict[str, Form] = {
    "invert": _unary("Not_8u_{}R"),
    "bitwise_not": _unary("Not_8u_{}R"),
    "add": _binary("Add_8u_{}RSfs", 0),
    "subtract": _binary("Sub_8u_{}RSfs", 0),
    "multiply": _binary("MulScale_8u_{}R"),
    "divide": _binary("Div_8u_{}RSfs", -8),
    "abs_diff": _binary("AbsDiff_8u_{}R"),
    "minimum": _in_place("MinEvery_8u_{}IR"),
    "maximum": _in_place("MaxEvery_8u_{}IR"),
    **{f"bitwise_{name.lower()}": _binary(name + "_8u_{}R") for name in ("And", "Or", "Xor")},
}
_WARPS = {"affine": ("Affine", given.AFFINE), "warp_affine": ("Affine", given.AFFINE)}
_WARPS["warp_perspective"] = "Perspective", given.PERSPECTIVE
# Their results are of another type or layout than ours.
_OUTPUTS: dict[str, dict[str, Any]] = {
    "sum": {"dtype": "f64"},
    "histogram": {"dtype": "i32", "layout": "chw"},
}


def _filters(border: bool) -> dict[str, Form]:
    return {
        "convolve": partial(_convolve, "convolve", border),
        "emboss": partial(_convolve, "emboss", border),
        "box_blur": _filter("FilterBox", border, *_WINDOW),
        "sharpen": _filter("FilterSharpen", border),
        "sobel": _filter("FilterSobelVert", border),
        "prewitt": _filter("FilterPrewittVert", border),
        "median_blur": partial(_median, border),
        "erode": _filter("Erode3x3", border),
        "dilate": _filter("Dilate3x3", border),
        "open": partial(_morph_twice, "Erode3x3", "Dilate3x3", border),
        "close": partial(_morph_twice, "Dilate3x3", "Erode3x3", border),
    }


def _forms(name: str, work: Workload) -> Iterator[tuple[str, Form]]:
    tables: list[tuple[str, dict[str, Form], Callable[[Form], Form]]] = [
        ("NPP", _ON_BATCH, lambda form: form),
        ("NPP each", _ON_EACH, _each),
        ("NPP tall", _ON_TALL, _tall),
        ("NPP plain", _filters(border=False), _tall),
        ("NPP border", _filters(border=True), _tall),
        ("NPP as grey", _ON_GREY | _ON_SAMPLES, partial(_tall, channels=1)),
        ("NPP as RGB", _ON_SAMPLES, _tall),
        ("NPP as RGBA", _ON_SAMPLES, partial(_tall, channels=4)),
    ]
    yield from ((label, adapt(table[name])) for label, table, adapt in tables if name in table)
    if name in _WARPS:
        yield "NPP batch", partial(_warp_batch, *_WARPS[name])
        yield "NPP each", _each(partial(_warp, *_WARPS[name]))
    if name in given.MATRICES:
        yield "NPP twist", _tall(_unary("ColorTwist32f_8u_C3R", _floats(given.MATRICES[name])))
    if name in given.CURVES:
        yield "NPP LUT as grey", _tall(partial(_lookup, work), 1)
        yield "NPP LUT as RGBA", _tall(partial(_lookup, work), 4)


def _contender(name: str, form: Form, work: Workload, src: Batch) -> Contender:
    dst = Batch(replace(work.dst, **_OUTPUTS.get(name, {})), src.device)
    if name in ("min", "max"):
        dst.data.fill_(100)  # zero would pass for the least of noise
    calls = form(_Job(src.data, given.second_batch(src.frames, src.device).data, dst.data))
    # Its resize has a grid of its own, and its demosaicing follows edges.
    return writing(dst, in_turn(calls), own_grid=name in ("letterbox", "demosaic"))


def entries(name: str, work: Workload, src: Batch) -> Entries:
    for label, form in _forms(name, work):
        yield label, partial(_contender, name, form, work, src)
