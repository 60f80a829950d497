"""The workloads in OpenCV, Pillow and libvips. Each is imported only when it is set up."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from .contenders import Contender, Entries, writing
from .frames import Batch
from .workloads import Brightness, Letterbox, Resize, Rotate, Stencil, Workload


def load_opencv() -> Any:
    import cv2

    cv2.setNumThreads(torch.get_num_threads())
    return cv2


def _tall(batch: Batch) -> Any:
    data = batch.data
    return data.view(-1, *data.shape[3 if batch.frames.layout == "chw" else 2 :]).numpy()


def _opencv(work: Workload, src: Batch, name: str, *before: Any, **named: Any) -> Contender:
    """One function, on the batch as one tall image. A word stands for OpenCV's constant."""
    cv2, dst = load_opencv(), Batch(work.dst, "cpu")
    named = {key: getattr(cv2, v) if isinstance(v, str) else v for key, v in named.items()}
    call = partial(getattr(cv2, name), _tall(src), *before, dst=_tall(dst), **named)
    is_odd_nearest = isinstance(work, Resize) and work.filter == "nearest" and work.src.padded
    return writing(dst, call, own_grid=is_odd_nearest)


def _opencv_stencils(work: Stencil, src: Batch) -> Entries:
    size = work.size, work.size
    form = partial(_opencv, work, src, borderType="BORDER_REPLICATE")
    if work.op == "median_blur":
        yield "OpenCV", partial(_opencv, work, src, "medianBlur", work.size)
    elif work.op == "box_blur":
        yield "OpenCV", partial(form, "blur", size)
    elif work.op == "gaussian_blur":
        yield "OpenCV", partial(form, "GaussianBlur", size, work.sigma)
        # A sigma of 0 chooses the binomial kernel, which is close and has code of its own.
        yield "OpenCV binomial", partial(form, "GaussianBlur", size, 0)
    else:
        mirrored = np.flip(np.array(work.kernel) / work.divisor).astype(np.float32)
        yield "OpenCV", partial(form, "filter2D", -1, mirrored)


def _opencv_letterbox(work: Letterbox, src: Batch, as_blob: bool) -> Contender:
    """The bars of the u8 canvas are filled once, outside the timing."""
    cv2, dst = load_opencv(), Batch(work.dst, "cpu")
    left, top, width, height = work.picture
    canvas = np.full((work.height, work.width, 3), work.fill, np.uint8)
    picture = canvas[top : top + height, left : left + width]
    frame, *chroma = (plane[0].numpy() for plane in src.planes)
    bgr = np.empty((work.src.height, work.src.width, 3), np.uint8) if chroma else frame
    planes = np.empty((3, work.height, work.width), np.uint8)
    reversed_planes, out = list(planes[::-1]), dst.data.numpy()
    blob = cv2.dnn.Image2BlobParams(scalefactor=(1 / 255,) * 3, swapRB=True)

    def run() -> None:
        if chroma:
            cv2.cvtColorTwoPlane(frame, chroma[0], cv2.COLOR_YUV2BGR_NV12, dst=bgr)
        cv2.resize(bgr, (width, height), dst=picture)
        if as_blob:
            cv2.dnn.blobFromImageWithParams(canvas, out, blob)
        else:
            cv2.split(canvas, reversed_planes)
            np.multiply(planes, np.float32(1 / 255), out=out[0])

    return writing(dst, run, own_grid=False)


def _opencv_entries(work: Workload, src: Batch) -> Entries:
    form = partial(_opencv, work, src)
    if isinstance(work, Brightness):
        table = (np.arange(256) * work.alpha + work.beta).round().clip(0, 255).astype(np.uint8)
        yield "OpenCV", partial(form, "convertScaleAbs", alpha=work.alpha, beta=work.beta)
        yield "OpenCV LUT", partial(form, "LUT", table)
    elif isinstance(work, Resize) and not work.antialias:
        planes = work.src.channels if work.src.layout == "chw" else 1
        size, kind = (work.width, work.height * planes), f"INTER_{work.filter.upper()}"
        yield "OpenCV", partial(form, "resize", size, interpolation=kind)
        if work.filter == "linear":
            yield "OpenCV exact", partial(form, "resize", size, interpolation=f"{kind}_EXACT")
    elif isinstance(work, Stencil):
        yield from _opencv_stencils(work, src)
    elif isinstance(work, Rotate):
        warp = partial(form, "warpAffine", np.array(work.matrix), (work.src.width, work.src.height))
        yield "OpenCV", warp
        yield "OpenCV approx.", partial(warp, hint="ALGO_HINT_APPROX")
    elif isinstance(work, Letterbox):
        yield "OpenCV", partial(_opencv_letterbox, work, src, as_blob=False)
        yield "OpenCV blob", partial(_opencv_letterbox, work, src, as_blob=True)


def _pillow(work: Resize, src: Batch) -> Contender:
    """The copy into Pillow's own memory is made outside the timing."""
    from PIL import Image

    picture = Image.fromarray(src.data[0].numpy())
    run = partial(picture.resize, (work.width, work.height), work.pillow_filter)
    return Contender(run, lambda resized: [np.array(resized).transpose(2, 0, 1)])


def _vips(work: Workload, src: Batch, operate: Callable[[Any, Any], Any]) -> Contender:
    import pyvips

    pyvips.cache_set_max(0)  # or it would remember the result
    pyvips.concurrency_set(torch.get_num_threads())
    # It takes only dense rows. Without padding this is the source's own memory.
    pixels = np.ascontiguousarray(_tall(src))
    height, width, bands = pixels.shape
    image = pyvips.Image.new_from_memory(pixels.data, width, height, bands, "uchar")
    shape = work.dst.count, work.dst.height, work.dst.width, bands

    def run() -> Any:
        return operate(pyvips, image).write_to_memory()

    def read(memory: Any) -> Any:
        return np.frombuffer(memory, np.uint8).reshape(shape).transpose(0, 3, 1, 2)

    return Contender(run, read, own_grid=isinstance(work, Resize))


def _vips_operation(work: Workload) -> Callable[[Any, Any], Any] | None:
    if isinstance(work, Brightness):
        return lambda vips, image: image.linear(work.alpha, work.beta + 0.5, uchar=True)
    if isinstance(work, Resize) and work.antialias and not work.src.padded:
        across, down = work.width / work.src.width, work.height / work.src.height
        kernel = work.filter.replace("lanczos", "lanczos3")
        return lambda vips, image: image.resize(across, vscale=down, kernel=kernel)
    if isinstance(work, Stencil) and work.op == "median_blur":
        return lambda vips, image: image.median(work.size)
    if isinstance(work, Stencil):
        # Only small whole weights take its vector path.
        weights = np.flip(work.kernel)
        weights = (weights * 20).round() if work.op == "gaussian_blur" else weights
        rows, scale = weights.tolist(), float(weights.sum())
        return lambda vips, image: image.conv(
            vips.Image.new_from_list(rows, scale), precision="integer"
        )
    return None


def entries(work: Workload, src: Batch) -> Entries:
    if isinstance(work, Resize) and work.antialias:
        yield "Pillow", partial(_pillow, work, src)
    yield from _opencv_entries(work, src)
    if operate := _vips_operation(work):
        yield "libvips", partial(_vips, work, src, operate)
