"""A folder of JPEG files to time on, with the detail of photographs at any size."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

_SOURCES = Path(__file__).resolve().parents[1] / "docs/gallery/sources"
_DISTINCT = 100
_CLASSES = 10


def _mosaic(rng: np.random.Generator, source: Any, width: int, height: int, grain: float) -> Any:
    """A photograph, mirrored over and over, since an enlarged one would be quick to decode."""
    left, top = rng.integers(0, 300, 2)
    tiled = np.pad(source, ((0, top + height), (0, left + width), (0, 0)), "symmetric")
    noise = grain * rng.standard_normal((height, width, 1), np.float32)
    pixels = tiled[top : top + height, left : left + width] + noise
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def make(
    folder: Path, count: int, sizes: Sequence[tuple[int, int]], quality: int, grain: float
) -> list[Path]:
    """The files lie in a subfolder for each class. Beyond the first hundred they are copies."""
    rng = np.random.default_rng(0)
    sources = [np.asarray(Image.open(path)) for path in sorted(_SOURCES.glob("*.jpg"))]
    paths = [folder / f"{index % _CLASSES}/{index:06}.jpg" for index in range(count)]
    for index, path in enumerate(paths):
        path.parent.mkdir(parents=True, exist_ok=True)
        if index >= _DISTINCT:
            shutil.copyfile(paths[index % _DISTINCT], path)
            continue
        source, size = sources[index % len(sources)], sizes[index % len(sizes)]
        _mosaic(rng, source, *size, grain).save(path, quality=quality)
    return paths


def describe(paths: Sequence[Path]) -> str:
    sample = paths[:: len(paths) // 1000 + 1]
    kilobytes = np.mean([path.stat().st_size for path in sample]) / 1e3
    megapixels = np.mean([np.prod(Image.open(path).size) for path in sample]) / 1e6
    return f"{len(paths):,} files of {megapixels:.2f} megapixels and {kilobytes:.0f} KB on average"
