"""The rows: what is timed, at a listed and an awkward size, and the target for each."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from .frames import Frames
from .workloads import Brightness, Crops, Letterbox, Resize, Rotate, Stencil, Workload, YuvToRgb

# Odd widths, and ratios that are no small fraction. The enlargements are by 2.37.
_AWKWARD = {
    (3840, 2160): (3837, 2159),
    (1920, 1080): (1917, 1079),
    (1280, 720): (1213, 683),
    (960, 540): (809, 455),
    (640, 640): (637, 641),
    (500, 375): (499, 373),
    (224, 224): (223, 227),
    (104, 104): (107, 102),
    (64, 128): (63, 127),
    (52, 52): (45, 43),
}


@dataclass(frozen=True)
class Row:
    """`target` is the least ratio of the fastest peer's time, or that of `versus`, to ours."""

    name: str
    title: str
    target: float
    work: Workload
    versus: str = ""

    @property
    def awkward(self) -> Workload:
        work, src = self.work, self.work.src
        width, height = _AWKWARD[src.width, src.height]
        if src.layout == "nv12":
            width, height = width + 1, height - 1
        src = replace(src, width=width, height=height, padded=True)
        if isinstance(work, Resize | Letterbox | Crops):
            width, height = _AWKWARD[work.width, work.height]
            return replace(work, src=src, width=width, height=height)
        return replace(work, src=src)


def _gpu_rows() -> Iterator[Row]:
    hd, half = Frames(32, 1920, 1080), Frames(32, 960, 540)
    video, grey = replace(hd, layout="nv12"), Frames(16, 3840, 2160, 1)
    maps = Frames(8, 52, 52, 256, "f32", "chw")
    shrink = Resize(hd, 224, 224, "cubic", antialias=True)
    yield Row("G1", "brightness, 32x1080p", 1.3, Brightness(hd))
    yield Row("G2", "linear, 32x1080p to 720p", 1.7, Resize(hd, 1280, 720, "linear"))
    yield Row("G3", "linear, 32x540p to 1080p", 3, Resize(half, 1920, 1080, "linear"))
    yield Row("G4", "cubic, 32x540p to 1080p", 3.5, Resize(half, 1920, 1080, "cubic"))
    yield Row("G5", "area, 32x1080p to 224", 1.7, Resize(hd, 224, 224, "area"))
    yield Row("G6a", "antialiased cubic, 32x1080p to 224", 20, shrink)
    yield Row("G6b", "cubic as Pillow, 32x1080p to 224", 12, replace(shrink, match_pillow=True))
    yield Row("G7", "nearest 2x, f32 8x256x52x52", 1.8, Resize(maps, 104, 104, "nearest"))
    for name, size, target in (("G8", 3, 1.5), ("G9", 5, 2), ("G10", 9, 6)):
        title = f"convolution {size}x{size}, 16 grey 4K"
        yield Row(name, title, target, Stencil(grey, "convolve", size))
    for name, size, target in (("G11a", 3, 1.3), ("G11b", 5, 1.8), ("G11c", 9, 25)):
        yield Row(name, f"box {size}x{size}, 16 grey 4K", target, Stencil(grey, "box_blur", size))
    yield Row("G12", "median 3x3, 16 grey 4K", 5, Stencil(grey, "median_blur", 3))
    yield Row("G13", "Gaussian 5x5, 32x1080p", 3, Stencil(hd, "gaussian_blur", 5))
    yield Row("G14", "rotation by 30 degrees, 32x1080p", 2, Rotate(hd))
    yield Row("G15", "NV12 to RGB, 32x1080p", 3, YuvToRgb(video))
    yield Row("G16", "letterbox, 32x1080p BGR to f32", 2.8, Letterbox(hd, 640, 640))
    yield Row("G17", "letterbox, 32x1080p NV12 to f16", 8, Letterbox(video, 640, 640, "f16"))
    yield Row("G18", "256 training crops to 224", 50, Crops(Frames(256, 500, 375), 224, 224))
    yield Row("G19", "300 boxes of a frame to 64x128", 4, Crops(replace(hd, count=1), 64, 128, 300))


def _shrinks() -> Iterator[tuple[str, Resize]]:
    for size, src in (("1080p", Frames(1, 1920, 1080)), ("500x375", Frames(1, 500, 375))):
        for kind in ("linear", "cubic", "lanczos"):
            yield f"{kind}, {size} to 224", Resize(src, 224, 224, kind, antialias=True)


def _cpu_rows() -> Iterator[Row]:
    hd, half, grey = Frames(1, 1920, 1080), Frames(1, 960, 540), Frames(1, 3840, 2160, 1)
    maps = Frames(1, 52, 52, 256, "f32", "chw")
    # BT.601 is what OpenCV converts.
    from_video = Letterbox(replace(hd, layout="nv12"), 640, 640, standard="bt601")
    yield Row("C1", "brightness, 8x1080p", 1 / 1.3, Brightness(replace(hd, count=8)), "memcpy")
    yield Row("C2a", "linear, 1080p to 224", 1.5, Resize(hd, 224, 224, "linear"))
    yield Row("C2b", "linear, 1080p to 720p", 1.5, Resize(hd, 1280, 720, "linear"))
    yield Row("C2c", "linear, 540p to 1080p", 1.5, Resize(half, 1920, 1080, "linear"))
    names = ("C3a", "C3b", "C3c", "C4a", "C4b", "C4c")
    for name, (title, work) in zip(names, _shrinks(), strict=True):
        yield Row(name, f"antialiased {title}", 1.5, work)
    for letter, (title, work) in zip("abcdef", _shrinks(), strict=True):
        yield Row(
            f"C5{letter}", f"as Pillow: {title}", 4, replace(work, match_pillow=True), "Pillow"
        )
    yield Row("C6", "nearest 2x, f32 256x52x52", 3, Resize(maps, 104, 104, "nearest"))
    yield Row("C7a", "box 3x3, grey 4K", 1.3, Stencil(grey, "box_blur", 3))
    yield Row("C7b", "median 3x3, grey 4K", 1.3, Stencil(grey, "median_blur", 3))
    yield Row("C8a", "box 5x5, grey 4K", 2, Stencil(grey, "box_blur", 5))
    yield Row("C8b", "Gaussian 5x5, grey 4K", 2, Stencil(grey, "gaussian_blur", 5))
    yield Row("C9a", "convolution 3x3, grey 4K", 3, Stencil(grey, "convolve", 3))
    yield Row("C9b", "convolution 5x5, grey 4K", 3, Stencil(grey, "convolve", 5))
    yield Row("C10", "rotation by 30 degrees, 1080p", 2, Rotate(hd))
    yield Row("C11a", "letterbox, 1080p BGR to f32", 2, Letterbox(hd, 640, 640))
    yield Row("C11b", "letterbox, 1080p NV12 to f32", 2, from_video)
    yield Row("C12", "64 training crops to 224", 2, Crops(Frames(64, 500, 375), 224, 224))


ROWS = {"gpu": tuple(_gpu_rows()), "cpu": tuple(_cpu_rows())}


def selector(prefixes: str) -> Callable[[str], bool]:
    """G1 chooses G1 alone; G11 chooses G11a, G11b and G11c; G chooses all that start with it."""
    choices = [re.escape(prefix.strip()) for prefix in prefixes.split(",")]
    pattern = "|".join(choice + r"(?!\d)" * choice[-1:].isdigit() for choice in choices)
    return lambda name: re.match(pattern, name, re.IGNORECASE) is not None
