"""Batches of images: their shapes, their memory and their contents."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import torch

Tensor: TypeAlias = Any

DTYPES = {"u8": torch.uint8, "u16": torch.uint16, "f16": torch.float16, "f32": torch.float32}
DTYPES |= {"i32": torch.int32, "i64": torch.int64, "f64": torch.float64}  # of measurements
WHITE = {"u8": 255, "u16": 65535, "f16": 1, "f32": 1}
# NPP's plain filters read a few rows outside their image.
_GUARD = 1 << 18


@dataclass(frozen=True)
class Frames:
    """The shape of a batch. `padded` gives its rows a gap and an odd pitch."""

    count: int
    width: int
    height: int
    channels: int = 3
    dtype: str = "u8"
    layout: str = "hwc"
    padded: bool = False

    @property
    def nbytes(self) -> int:
        samples = 1.5 if self.layout == "nv12" else self.channels
        return int(self.count * self.width * self.height * samples * DTYPES[self.dtype].itemsize)

    def __str__(self) -> str:
        kind = "nv12" if self.layout == "nv12" else f"{self.dtype}x{self.channels} {self.layout}"
        return f"{self.count} of {self.width}x{self.height} {kind}"


class Batch:
    """Memory for `Frames`, zeroed. Each image follows the last, so all can be one tall image.

    `planes` is one tensor of four axes, or for NV12 all the luma and all the chroma.
    """

    def __init__(self, frames: Frames, device: str) -> None:
        self.frames, self.device = frames, device
        n, w, h, c = frames.count, frames.width, frames.height, frames.channels
        if frames.layout == "nv12":
            self.planes = [self._rows((n, h), (w, 1)), self._rows((n, h // 2), (w // 2, 2))]
        elif frames.layout == "chw":
            self.planes = [self._rows((n, c, h), (w,))]
        else:
            self.planes = [self._rows((n, h), (w, c))]

    def _rows(self, outer: tuple[int, ...], row: tuple[int, ...]) -> Tensor:
        length = math.prod(row)
        pitch = (length + 4) | 1 if self.frames.padded else length
        size = math.prod(outer) * pitch + 2 * _GUARD
        memory = torch.zeros(size, dtype=DTYPES[self.frames.dtype], device=self.device)
        return memory[_GUARD:-_GUARD].view(*outer, pitch)[..., :length].unflatten(-1, row)

    @property
    def data(self) -> Tensor:
        return self.planes[0]

    @property
    def nchw(self) -> Tensor:
        """A view whose axes are in PyTorch's order, whatever the layout."""
        return self.data if self.frames.layout == "chw" else self.data.permute(0, 3, 1, 2)

    def image(self, index: int) -> Tensor:
        """A float64 copy, channels first. NV12 gives Y, U and V, with the chroma repeated."""
        first = self.nchw[index].double()
        if self.frames.layout != "nv12":
            return first
        chroma = self.planes[1][index].permute(2, 0, 1).double()
        return torch.cat([first, chroma.repeat_interleave(2, 1).repeat_interleave(2, 2)])

    def randomize(self) -> None:
        """Uniform noise from black to white."""
        for plane in self.planes:
            if plane.is_floating_point():
                plane.uniform_()
            else:
                # Eight bytes to a draw, since the CPU's generator is slow.
                words = torch.empty(plane.nbytes // 8 + 1, dtype=torch.int64, device=self.device)
                samples = words.random_(-(2**63), None).view(plane.dtype)
                plane.copy_(samples[: plane.numel()].view(plane.shape))

    def draw_blotches(self) -> None:
        """Soft shapes with a little grain, for work whose time depends on the picture."""
        count, channels, height, width = self.nchw.shape
        coarse = torch.rand((count, channels, height // 16, width // 16), device=self.device)
        shapes = torch.nn.functional.interpolate(coarse, (height, width), mode="bilinear")
        grain = torch.rand_like(shapes[:, :1])
        self.nchw.copy_(shapes.lerp_(grain, 0.03).mul_(WHITE[self.frames.dtype]))

    def draw_waves(self) -> None:
        """Slow waves that differ in each image and channel, so that half a pixel matters little."""
        views = [self.nchw, *(plane.permute(0, 3, 1, 2) for plane in self.planes[1:])]
        for number, view in enumerate(views):
            count, channels, height, width = view.shape
            across = torch.linspace(0, 3 * math.tau, width, device=self.device)
            down = torch.linspace(0, 2 * math.tau, height, device=self.device)[:, None]
            shifts = 2.0 * torch.arange(channels, device=self.device)[:, None, None] + number
            for index in range(count):
                waves = torch.sin(across + shifts + index) + torch.cos(down - shifts)
                view[index] = (0.5 + 0.24 * waves) * WHITE[self.frames.dtype]
