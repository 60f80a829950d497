"""The counterparts in OpenCV, on one frame, with their outputs and tables made beforehand."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..contenders import Contender, Entries, writing
from ..frames import Batch
from ..peers_cpu import load_opencv
from ..workloads import Workload, YuvToRgb
from . import inputs as given


class _Job(NamedTuple):
    cv: Any
    work: Workload
    src: Any
    other: Any
    dst: Any


Call = Callable[[], Any]
Form = Callable[[_Job], Call]
_X, _Y, _WIDTH, _HEIGHT = given.BOX
_BOX = np.s_[_Y : _Y + _HEIGHT, _X : _X + _WIDTH]
_FRAME = given.WIDTH, given.HEIGHT
_SQUARE = np.ones((3, 3), np.uint8)
_EDGES: dict[str, Any] = {"borderType": "BORDER_REPLICATE"}


def _function(name: str, *arguments: Any, paired: bool = False, **named: Any) -> Form:
    """A word among the arguments stands for OpenCV's constant."""

    def form(j: _Job) -> Call:
        def value(word: Any) -> Any:
            return getattr(j.cv, word) if isinstance(word, str) else word

        images = (j.src, j.other) if paired else (j.src,)
        keywords = {key: value(word) for key, word in named.items()}
        return partial(getattr(j.cv, name), *images, *map(value, arguments), dst=j.dst, **keywords)

    return form


_of_pair = partial(_function, paired=True)


def _in_turn(*calls: Call) -> Call:
    return lambda: [call() for call in calls][-1]


def _lookup(j: _Job, channels: int = 1) -> Call:
    return partial(j.cv.LUT, j.src, given.table_of(j.work, channels), j.dst)


def _letterbox(j: _Job) -> Call:
    """The bars are filled outside the timing."""
    picture = j.dst[given.PICTURE]
    return _in_turn(partial(j.cv.resize, j.src, picture.shape[1::-1], picture), lambda: j.dst)


def _remap(j: _Job, *maps: Any, fixed: bool) -> Call:
    first, second = maps or (given.bent_map("cpu").data[0].numpy(), None)
    if fixed:
        first, second = j.cv.convertMaps(first, second, j.cv.CV_16SC2)
    return partial(j.cv.remap, j.src, first, second, j.cv.INTER_LINEAR, j.dst)


def _undistort(j: _Job, fixed: bool) -> Call:
    """The maps are made outside the timing."""
    lens = given.CAMERA, given.DISTORTION, None, given.CAMERA
    return _remap(j, *j.cv.initUndistortRectifyMap(*lens, _FRAME, j.cv.CV_32FC1), fixed=fixed)


def _pixelate(j: _Job) -> Call:
    small = np.empty_like(j.src[:: given.BLOCK, :: given.BLOCK])
    shrink = partial(j.cv.resize, j.src, small.shape[1::-1], small, interpolation=j.cv.INTER_AREA)
    enlarge = partial(j.cv.resize, small, _FRAME, j.dst, interpolation=j.cv.INTER_NEAREST)
    return _in_turn(shrink, enlarge)


def _to_yuv(j: _Job) -> Call:
    """I420, since it cannot write NV12."""
    frame = np.empty((given.HEIGHT * 3 // 2, given.WIDTH), np.uint8)
    return lambda: j.cv.cvtColor(j.src, j.cv.COLOR_RGB2YUV_I420, frame)[: given.HEIGHT]


def _hue(j: _Job) -> Call:
    hsv = np.empty_like(j.src)
    return _in_turn(
        partial(j.cv.cvtColor, j.src, j.cv.COLOR_RGB2HSV_FULL, hsv),
        partial(j.cv.LUT, hsv, given.HUE_TABLE[None], hsv),
        partial(j.cv.cvtColor, hsv, j.cv.COLOR_HSV2RGB_FULL, j.dst),
    )


def _extreme(kind: str) -> Form:
    """Down the columns first, which is its fast way."""

    def form(j: _Job) -> Call:
        reduce = partial(j.cv.reduce, rtype=getattr(j.cv, kind))
        return lambda: reduce(reduce(j.src, 0), 1)

    return form


def _histogram(j: _Job) -> Call:
    return lambda: np.stack(
        [j.cv.calcHist([j.src], [c], None, [256], [0, 256]) for c in range(3)], 1
    )


def _jpeg(j: _Job) -> Call:
    options = [j.cv.IMWRITE_JPEG_QUALITY, given.QUALITY]
    return lambda: j.cv.imdecode(j.cv.imencode(".jpg", j.src, options)[1], j.cv.IMREAD_COLOR)


def _crop(j: _Job) -> Call:
    return partial(j.cv.copyTo, j.src[_BOX], None, j.dst)


_FORMS: dict[str, Form] = {
    "crop": _crop,
    "center_crop": _crop,
    "flip": _function("flip", 1),
    "pad": _function("copyMakeBorder", *[given.PADDING] * 4, "BORDER_CONSTANT"),
    "transpose": _function("transpose"),
    "rotate90": _function("rotate", "ROTATE_90_COUNTERCLOCKWISE"),
    "letterbox": _letterbox,
    "affine": _function("warpAffine", given.AFFINE, _FRAME),
    "warp_affine": _function("warpAffine", given.AFFINE, _FRAME),
    "warp_perspective": _function("warpPerspective", given.PERSPECTIVE, _FRAME),
    "pixelate": _pixelate,
    "convert": lambda j: partial(j.cv.multiply, j.src, (1 / 255,) * 4, j.dst, dtype=j.cv.CV_32F),
    "convert_color": _function("cvtColor", "COLOR_RGB2GRAY"),
    "rgb_to_yuv": _to_yuv,
    "demosaic": _function("cvtColor", "COLOR_BayerRGGB2RGB"),
    "brightness": _function("convertScaleAbs", alpha=given.GAIN),
    "exposure": _function("convertScaleAbs", alpha=2**given.STOPS),
    "threshold": lambda j: lambda: j.cv.threshold(j.src, given.LEVEL, 255, 0, j.dst)[1],
    "hue": _hue,
    "permute_channels": _function("cvtColor", "COLOR_RGB2BGR"),
    "invert": _function("bitwise_not"),
    "rgb_to_hsv": _function("cvtColor", "COLOR_RGB2HSV_FULL"),
    "hsv_to_rgb": _function("cvtColor", "COLOR_HSV2RGB_FULL"),
    "in_range": _function("inRange", (given.LOW,) * 3, (given.HIGH,) * 3),
    **{name: _of_pair(name) for name in ("add", "subtract", "bitwise_and", "bitwise_or")},
    "bitwise_xor": _of_pair("bitwise_xor"),
    "bitwise_not": _function("bitwise_not"),
    "multiply": _of_pair("multiply", scale=1 / 255),
    "divide": _of_pair("divide", scale=255),
    "abs_diff": _of_pair("absdiff"),
    "minimum": _of_pair("min"),
    "maximum": _of_pair("max"),
    "compare": _of_pair("compare", "CMP_GT"),
    "blend": lambda j: partial(
        j.cv.addWeighted, j.src, given.WEIGHT, j.other, 1 - given.WEIGHT, 0, j.dst
    ),
    "magnitude f32": lambda j: partial(j.cv.magnitude, j.src, j.other, j.dst),
    "phase f32": lambda j: partial(j.cv.phase, j.src, j.other, j.dst, angleInDegrees=True),
    "equalize grey": _function("equalizeHist"),
    "sum": lambda j: lambda: j.cv.sumElems(j.src)[:3],
    "min": _extreme("REDUCE_MIN"),
    "max": _extreme("REDUCE_MAX"),
    "mean": lambda j: lambda: j.cv.mean(j.src)[:3],
    "std": lambda j: lambda: j.cv.meanStdDev(j.src)[1],
    "histogram": _histogram,
    "box_blur": _function("blur", (given.WINDOW,) * 2, **_EDGES),
    "sobel": _function("Sobel", -1, 1, 0, **_EDGES),
    "prewitt": _function("sepFilter2D", -1, np.arange(-1.0, 2), np.ones(3), **_EDGES),
    "median_blur": _function("medianBlur", 3),
    "erode": _function("erode", _SQUARE),
    "dilate": _function("dilate", _SQUARE),
    "open": _function("morphologyEx", "MORPH_OPEN", _SQUARE),
    "close": _function("morphologyEx", "MORPH_CLOSE", _SQUARE),
    "bilateral_blur": _function(
        "bilateralFilter", given.WINDOW, given.SIGMA_LEVEL, given.SIGMA, **_EDGES
    ),
    "jpeg_distortion": _jpeg,
    "canny": lambda j: partial(j.cv.Canny, j.src, given.EDGE_LOW, given.EDGE_HIGH, j.dst),
}
_WITH_MAPS: dict[str, Callable[..., Call]] = {"remap": _remap, "lens_correction": _undistort}


def _forms(name: str) -> Iterator[tuple[str, Form]]:
    if name in _FORMS:
        yield "OpenCV", _FORMS[name]
    if name in _WITH_MAPS:
        yield "OpenCV", partial(_WITH_MAPS[name], fixed=False)
        yield "OpenCV fixed maps", partial(_WITH_MAPS[name], fixed=True)
    if name in (*given.CURVES, "convert"):
        yield "OpenCV LUT", _lookup
    if name in ("normalize", "color_cast", "color_temperature"):
        yield "OpenCV LUT", partial(_lookup, channels=3)
    if name in given.MATRICES:
        yield "OpenCV transform", _function("transform", given.MATRICES[name].astype(np.float32))
    if name in given.KERNELS:
        kernel, divisor = given.KERNELS[name]
        yield "OpenCV", _function("filter2D", -1, (kernel / divisor).astype(np.float32), **_EDGES)


def _contender(form: Form, work: Workload, src: Batch) -> Contender:
    batches = src, given.second_batch(src.frames, "cpu"), Batch(work.dst, "cpu")
    job = _Job(load_opencv(), work, *(batch.data[0].numpy() for batch in batches))
    return Contender(form(job), lambda image: [np.reshape(image, job.dst.shape).transpose(2, 0, 1)])


def _from_yuv(work: YuvToRgb, src: Batch) -> Contender:
    cv, dst = load_opencv(), Batch(work.dst, "cpu")
    luma, chroma, out = (plane[0].numpy() for plane in (*src.planes, dst.data))
    call = partial(cv.cvtColorTwoPlane, luma, chroma, cv.COLOR_YUV2RGB_NV12, out)
    return writing(dst, call, replace(work, standard="bt601"), own_grid=False)


def entries(name: str, work: Workload, src: Batch) -> Entries:
    if isinstance(work, YuvToRgb):
        yield "OpenCV", partial(_from_yuv, work, src)
    for label, form in _forms(name):
        yield label, partial(_contender, form, work, src)
