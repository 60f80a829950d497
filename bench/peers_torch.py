"""PyTorch's forms of the workloads. Its caching allocator makes outputs free on a GPU."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

from .contenders import Contender, Entries
from .frames import Batch, Tensor
from .workloads import MEAN, STD, Brightness, Crops, Letterbox, Resize, Workload

interpolate = torch.nn.functional.interpolate
_MODES = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic", "lanczos": "lanczos"}


def _compiled(function: Callable[[Tensor], Tensor], source: Tensor) -> Callable[[], Any]:
    torch.compiler.reset()
    return partial(torch.compile(function, dynamic=False, fullgraph=True), source)


def _brightness(work: Brightness, src: Batch) -> Contender:
    alpha, beta = work.alpha, work.beta

    def brighten(images: Tensor) -> Tensor:
        return (images * alpha + (beta + 0.5)).clamp(0, 255).to(torch.uint8)

    return Contender(_compiled(brighten, src.data), lambda images: images.permute(0, 3, 1, 2))


def _resize(work: Resize, src: Batch, through: Any = None, planar: bool = False) -> Contender:
    """A GPU has no u8 kernels, so there the images go `through` a float type."""
    images, size = src.nchw, (work.height, work.width)
    resize = partial(interpolate, size=size, mode=_MODES[work.filter], antialias=work.antialias)
    # Without antialiasing its cubic has a = -0.75, and its nearest is not centred.
    own_grid = not work.antialias and work.filter != "linear" and work.src.padded
    own_grid |= not work.antialias and work.filter == "cubic"
    if through is None:
        return Contender(partial(resize, images), own_grid=own_grid)
    order = torch.contiguous_format if planar else torch.channels_last

    def run() -> Tensor:
        resized = resize(images.to(through, memory_format=order)).round_()
        if work.filter != "linear":
            resized.clamp_(0, 255)
        return resized.to(torch.uint8, memory_format=torch.channels_last)

    return Contender(run, own_grid=own_grid)


def _letterbox(work: Letterbox, src: Batch) -> Contender:
    size, bars, fill = (work.picture[3], work.picture[2]), work.bars, work.fill
    on_gpu = src.device != "cpu"

    def letterbox(images: Tensor) -> Tensor:
        planes = images.permute(0, 3, 1, 2)
        if on_gpu:
            picture = interpolate(planes.flip(1).float(), size, mode="bilinear")
        else:
            picture = interpolate(planes, size, mode="bilinear").contiguous().flip(1)
        return (torch.nn.functional.pad(picture, bars, value=fill) * (1 / 255)).contiguous()

    return Contender((_compiled if on_gpu else partial)(letterbox, src.data))


def _gain_and_offset(device: str) -> tuple[Tensor, Tensor]:
    mean, std = (torch.tensor(values, device=device)[:, None, None] for values in (MEAN, STD))
    return 1 / (255 * std), -mean / std


def _crops_on_gpu(work: Crops, src: Batch) -> Contender:
    """The flip is left out, and only made for the judge: that favours the peer."""
    gain, offset = _gain_and_offset(src.device)
    size = work.height, work.width

    def run() -> Tensor:
        images = src.nchw.to(torch.float32, memory_format=torch.contiguous_format)
        crops = [
            interpolate(
                images[i : i + 1, :, y : y + h, x : x + w], size, mode="bilinear", antialias=True
            )
            for i, (x, y, w, h) in enumerate(work.boxes)
        ]
        return torch.addcmul(offset, torch.cat(crops), gain)

    def read(images: Tensor) -> list[Tensor]:
        return [i.flip(2) if flip else i for i, flip in zip(images, work.flips, strict=True)]

    return Contender(run, read)


def _crops_on_cpu(work: Crops, src: Batch) -> Contender:
    """Image by image, so that the floats are normalised while they are in the cache."""
    gain, offset = _gain_and_offset(src.device)
    size, out = (work.height, work.width), Batch(work.dst, src.device).data
    crops = [
        src.nchw[i : i + 1, :, y : y + h, x : x + w] for i, (x, y, w, h) in enumerate(work.boxes)
    ]

    def run() -> Tensor:
        for crop, flip, planes in zip(crops, work.flips, out, strict=True):
            packed = crop.contiguous(memory_format=torch.channels_last)
            resized = interpolate(packed, size, mode="bilinear", antialias=True)[0].contiguous()
            planes.copy_(resized.flip(2) if flip else resized).mul_(gain).add_(offset)
        return out

    return Contender(run)


def _roi_align(work: Crops, src: Batch) -> Contender:
    from torchvision.ops import roi_align

    gain, offset = _gain_and_offset(src.device)
    corners = [(0, x, y, x + w, y + h) for x, y, w, h in work.boxes]
    boxes = torch.tensor(corners, dtype=torch.float32, device=src.device)

    def run() -> Tensor:
        frame = src.nchw.to(torch.float32, memory_format=torch.contiguous_format)
        crops = roi_align(frame, boxes, (work.height, work.width), sampling_ratio=1, aligned=True)
        return torch.addcmul(offset, crops, gain)

    return Contender(run)


def entries(work: Workload, src: Batch) -> Entries:
    on_gpu = src.device != "cpu"
    if isinstance(work, Brightness) and on_gpu:
        yield "torch.compile", partial(_brightness, work, src)
    elif isinstance(work, Resize) and work.filter != "area":
        if on_gpu and work.src.dtype == "u8":
            for name, through in (("f32", torch.float32), ("f16", torch.float16)):
                yield f"torch {name}", partial(_resize, work, src, through)
                yield f"torch {name} planar", partial(_resize, work, src, through, planar=True)
        else:
            yield "torch", partial(_resize, work, src)
    elif isinstance(work, Letterbox) and work.src.layout != "nv12":
        yield "torch.compile" if on_gpu else "torch", partial(_letterbox, work, src)
    elif isinstance(work, Crops) and work.detections:
        yield "torch roi_align", partial(_roi_align, work, src)
    elif isinstance(work, Crops):
        yield "torch", partial(_crops_on_gpu if on_gpu else _crops_on_cpu, work, src)
