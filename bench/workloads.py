"""Kinds of work: for each, our pipeline, the right answer and the bytes that must move."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass, replace
from functools import cached_property

import torch

from pixfuse import Pipeline

from . import reference
from .frames import Batch, Frames, Tensor

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


@dataclass(frozen=True)
class Workload:
    src: Frames

    @property
    def dst(self) -> Frames:
        return self.src

    @property
    def exact(self) -> bool:
        """Whether the result may not differ from the answer at all."""
        return False

    @property
    def has_answer(self) -> bool:
        """Without one, peers are held against our output."""
        return True

    def draw(self, src: Batch) -> None:
        src.randomize()

    def pipeline(self, device: str) -> Pipeline:
        raise NotImplementedError

    def answer(self, image: Tensor, index: int) -> Tensor:
        """Output `index` in float64, from its source image. Both have their channels first."""
        raise NotImplementedError

    def share_read(self) -> float:
        """How much of the source the result depends on."""
        return 1

    @property
    def nbytes(self) -> int:
        return round(self.src.nbytes * self.share_read()) + self.dst.nbytes


def _share_of_rows(source: int, output: int, kind: str) -> float:
    """Without antialiasing, whole rows lie under no tap. Skipped columns save no cache line."""
    return min(1, 2 * reference.RADIUS[kind] * output / source)


@dataclass(frozen=True)
class Brightness(Workload):
    alpha: float = 1.75
    beta: float = 50

    def pipeline(self, device: str) -> Pipeline:
        return Pipeline().brightness(alpha=self.alpha, beta=self.beta)

    def answer(self, image: Tensor, index: int) -> Tensor:
        return image * self.alpha + self.beta


@dataclass(frozen=True)
class Resize(Workload):
    width: int
    height: int
    filter: str
    antialias: bool = False
    match_pillow: bool = False

    @property
    def dst(self) -> Frames:
        padded = self.src.padded and self.src.dtype == "u8"
        return replace(self.src, width=self.width, height=self.height, padded=padded)

    @property
    def exact(self) -> bool:
        return self.match_pillow or self.filter == "nearest"

    def pipeline(self, device: str) -> Pipeline:
        text = f"resize width={self.width} height={self.height} filter={self.filter}"
        if self.match_pillow:
            import PIL

            newer = int(PIL.__version__.split(".")[0]) >= 13
            return Pipeline(f"{text} match={'pillow13' if newer else 'pillow'}")
        if self.filter in ("area", "nearest"):
            return Pipeline(text)
        return Pipeline(f"{text} antialias={str(self.antialias).lower()}")

    @property
    def pillow_filter(self) -> int:
        return {"lanczos": 1, "linear": 2, "cubic": 3}[self.filter]

    def answer(self, image: Tensor, index: int) -> Tensor:
        if not self.match_pillow:
            return reference.resize(image, self.width, self.height, self.filter, self.antialias)
        import numpy as np
        from PIL import Image

        picture = Image.fromarray(image.permute(1, 2, 0).byte().cpu().numpy())
        resized = np.array(picture.resize((self.width, self.height), self.pillow_filter))
        return torch.from_numpy(resized).to(image).permute(2, 0, 1)

    def share_read(self) -> float:
        if self.antialias or self.filter == "area":
            return 1
        return _share_of_rows(self.src.height, self.height, self.filter)


@dataclass(frozen=True)
class Stencil(Workload):
    """`convolve`, `box_blur`, `gaussian_blur` or `median_blur`, with the edges replicated."""

    op: str
    size: int
    sigma: float = 1.1

    @property
    def exact(self) -> bool:
        return self.op == "median_blur"

    @cached_property
    def kernel(self) -> list[list[float]]:
        span = range(-(self.size // 2), self.size // 2 + 1)
        if self.op == "gaussian_blur":
            bell = [math.exp(-0.5 * (distance / self.sigma) ** 2) for distance in span]
            return [[x * y for x in bell] for y in bell]
        # Random weights, so that nobody can take a separable or symmetric short cut.
        draw = random.Random(self.size)
        return [[draw.randint(1, 9) if self.op == "convolve" else 1 for _ in span] for _ in span]

    @property
    def divisor(self) -> float:
        return sum(map(sum, self.kernel))

    def pipeline(self, device: str) -> Pipeline:
        if self.op == "convolve":
            return Pipeline().convolve(kernel=self.kernel, divisor=self.divisor, border="replicate")
        sigma = f"sigma={self.sigma}" if self.op == "gaussian_blur" else ""
        return Pipeline(f"{self.op} size={self.size} border=replicate {sigma}")

    def answer(self, image: Tensor, index: int) -> Tensor:
        if self.op == "median_blur":
            return reference.median(image, self.size)
        return reference.convolve(image, self.kernel)


@dataclass(frozen=True)
class Rotate(Workload):
    degrees: float = 30

    @property
    def matrix(self) -> list[list[float]]:
        cos, sin = math.cos(math.radians(self.degrees)), math.sin(math.radians(self.degrees))
        x, y = (self.src.width - 1) / 2, (self.src.height - 1) / 2
        return [[cos, sin, x - cos * x - sin * y], [-sin, cos, y + sin * x - cos * y]]

    def pipeline(self, device: str) -> Pipeline:
        return Pipeline().warp_affine(matrix=self.matrix)

    def answer(self, image: Tensor, index: int) -> Tensor:
        return reference.warp(image, self.matrix)


def _from_yuv(standard: str) -> Pipeline:
    return Pipeline(f"yuv_to_rgb matrix={standard} chroma=nearest")


@dataclass(frozen=True)
class YuvToRgb(Workload):
    standard: str = "bt709"

    @property
    def dst(self) -> Frames:
        return replace(self.src, layout="hwc")

    def pipeline(self, device: str) -> Pipeline:
        return _from_yuv(self.standard)

    def answer(self, image: Tensor, index: int) -> Tensor:
        return reference.yuv_to_rgb(image, self.standard)


@dataclass(frozen=True)
class Letterbox(Workload):
    """From BGR or NV12 to planar RGB between 0 and 1."""

    width: int
    height: int
    dtype: str = "f32"
    standard: str = "bt709"
    fill: int = 114

    @property
    def dst(self) -> Frames:
        return Frames(self.src.count, self.width, self.height, 3, self.dtype, "chw")

    @property
    def picture(self) -> tuple[int, int, int, int]:
        """Its left, top, width and height in the output."""
        scale = min(self.width / self.src.width, self.height / self.src.height)
        width, height = round(self.src.width * scale), round(self.src.height * scale)
        return (self.width - width) // 2, (self.height - height) // 2, width, height

    @property
    def bars(self) -> tuple[int, int, int, int]:
        """Left, right, top and bottom."""
        left, top, width, height = self.picture
        return left, self.width - width - left, top, self.height - height - top

    def pipeline(self, device: str) -> Pipeline:
        is_yuv = self.src.layout == "nv12"
        rgb = _from_yuv(self.standard) if is_yuv else Pipeline("convert_color from=bgr to=rgb")
        fitted = rgb.letterbox(
            width=self.width, height=self.height, antialias=False, fill=self.fill
        )
        return fitted.normalize()

    def answer(self, image: Tensor, index: int) -> Tensor:
        is_yuv = self.src.layout == "nv12"
        rgb = reference.yuv_to_rgb(image, self.standard) if is_yuv else image.flip(0)
        picture = reference.resize(rgb, *self.picture[2:], "linear", False)
        return torch.nn.functional.pad(picture, self.bars, value=self.fill) / 255

    def share_read(self) -> float:
        luma = _share_of_rows(self.src.height, self.picture[3], "linear")
        if self.src.layout != "nv12":
            return luma
        # Two neighbouring rows of luma have one and a half rows of chroma, on average.
        return (2 * luma + min(1, 1.5 * luma)) / 3


@dataclass(frozen=True)
class Crops(Workload):
    """Boxes resized to one size and normalised, as planar floats.

    For training, each image has a box, which is antialiased and may be flipped. Otherwise one
    frame has `detections` boxes, which on a GPU lie in its memory, as a detector leaves them.
    """

    width: int
    height: int
    detections: int = 0

    @property
    def dst(self) -> Frames:
        return Frames(self.detections or self.src.count, self.width, self.height, 3, "f32", "chw")

    @cached_property
    def boxes(self) -> list[tuple[int, int, int, int]]:
        """People of 64 to 400 pixels, or what torchvision's RandomResizedCrop draws."""
        draw, boxes = random.Random(0), list[tuple[int, int, int, int]]()
        while len(boxes) < self.dst.count:
            if self.detections:
                height = draw.randint(64, 400)
                width = round(height * draw.uniform(0.3, 0.6))
            else:
                area = self.src.width * self.src.height * draw.uniform(0.08, 1)
                shape = (4 / 3) ** draw.uniform(-1, 1)
                width, height = round(math.sqrt(area * shape)), round(math.sqrt(area / shape))
            if width <= self.src.width and height <= self.src.height:
                x = draw.randint(0, self.src.width - width)
                boxes.append((x, draw.randint(0, self.src.height - height), width, height))
        return boxes

    @cached_property
    def flips(self) -> list[bool]:
        return [not self.detections and index % 2 == 1 for index in range(self.dst.count)]

    def pipeline(self, device: str) -> Pipeline:
        boxes = torch.tensor(self.boxes, device=device if self.detections else "cpu").float()
        chain = Pipeline().crop(box=boxes)
        chain = chain.resize(width=self.width, height=self.height, antialias=not self.detections)
        if not self.detections:
            chain = chain.flip(horizontal=self.flips)
        return chain.normalize(mean=MEAN, std=STD)

    def answer(self, image: Tensor, index: int) -> Tensor:
        x, y, width, height = self.boxes[index]
        crop = image[:, y : y + height, x : x + width]
        resized = reference.resize(crop, self.width, self.height, "linear", not self.detections)
        mean, std = (image.new_tensor(values)[:, None, None] for values in (MEAN, STD))
        return ((resized.flip(2) if self.flips[index] else resized) / 255 - mean) / std

    def share_read(self) -> float:
        covered = torch.zeros((self.src.count, self.src.height, self.src.width), dtype=torch.bool)
        for index, (x, y, width, height) in enumerate(self.boxes):
            covered[index % self.src.count, y : y + height, x : x + width] = True
        return int(covered.count_nonzero()) / int(covered.numel())
