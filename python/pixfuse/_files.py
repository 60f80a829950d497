"""Picture files, in and out, and the pictures in a folder."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import numpy.typing as npt

from . import _arrays, _core
from ._pipeline import Pipeline

AnyPath = str | os.PathLike[str]
Source = AnyPath | bytes | bytearray | memoryview
MAX_PIXELS = 1 << 28
_WHOLE = (0, 0, 0, 0)
_IN_FILE_ORDER = {"bgr": "convert_color to=rgb", "bgra": "convert_color to=rgba"}


@dataclasses.dataclass(frozen=True)
class FileInfo:
    """What a file's header says. `pixfuse.read_info` makes one."""

    format: str
    """The usual extension of what the content is, such as jpg."""
    width: int
    height: int
    channels: int
    dtype: str
    orientation: int
    """From 1 to 8, as in EXIF."""
    count: int
    """The images in the file: 1, but for a .npy batch."""


class _Pixels:
    """Lends a picture's memory to NumPy, whose array keeps this alive."""

    def __init__(self, owner: object, address: int, info: FileInfo) -> None:
        self._owner = owner
        self.__array_interface__ = {
            "version": 3,
            "data": (address, False),
            "shape": (info.height, info.width) + (info.channels,) * (info.channels > 1),
            "typestr": _arrays.numpy_dtype(info.dtype).str,
        }


def encoded(path: AnyPath) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError(f"the path {path!r} holds a null character")
    return name


def _read(source: Source, *options: object) -> tuple[object, int, FileInfo, bytes | None]:
    if isinstance(source, bytes | bytearray | memoryview):
        found = _core.read_file(bytes(source), False, *options)
    else:
        try:
            found = _core.read_file(encoded(source), True, *options)
        except OSError as error:
            raise specific(error, source) from None
    return found[0], found[1], FileInfo(*found[2]), found[3]


def specific(error: OSError, path: AnyPath) -> OSError:
    """Python's own error, such as FileNotFoundError, if the file cannot even be opened."""
    try:
        with open(path, "rb"):
            return error
    except OSError as own:
        return own


def read(
    source: Source,
    /,
    *,
    channels: int | None = None,
    dtype: object = None,
    region: Sequence[int] | None = None,
    max_shrink: int = 1,
    upright: bool = True,
    index: int = 0,
    max_pixels: int = MAX_PIXELS,
) -> npt.NDArray[Any]:
    """Decodes a JPEG, PNG, PNM, BMP, WebP, TIFF or .npy file, without the GIL.

    Args:
        source: A path, or the file's content as bytes. The format is found from the content.
        channels: 1 to 4, for grey, grey and alpha, RGB or RGBA. By default the file's own.
        dtype: The type to scale the samples to. By default the file's own.
        region: The (x, y, width, height) of the part to give. JPEG decodes little else.
        max_shrink: Lets JPEG decode at 1/2, 1/4 or 1/8 of the size, if this is as large.
        upright: Whether to apply the EXIF orientation.
        index: Which image of a .npy batch.
        max_pixels: A file that claims more is refused before anything is allocated.

    Returns:
        An array of the shape (H, W, C), or (H, W) for grey.

    Raises:
        OSError: The file is missing, damaged, no picture, or over the limit.
    """
    box = _WHOLE if region is None else tuple(region)
    if len(box) != 4 or (region is not None and min(box[2:]) < 1):
        raise ValueError(f"region is {region!r}; it must be x, y, width and height, and not empty")
    options = False, upright, max_pixels, channels or 0, index, box, max_shrink
    owner, address, info, _ = _read(source, *options)
    pixels = np.asarray(_Pixels(owner, address, info))
    is_as_asked = dtype is None or _arrays.dtype_name(dtype) == info.dtype
    return pixels if is_as_asked else np.asarray(Pipeline()(pixels, dtype=dtype))


def read_info(source: Source, /, *, upright: bool = True) -> FileInfo:
    """Describes what `read` would give, from the header alone."""
    return _read(source, True, upright, (1 << 63) - 1, 0, 0, _WHOLE, 1)[2]


def read_profile(source: Source, /, *, max_pixels: int = MAX_PIXELS) -> bytes | None:
    """A file's ICC colour profile, which `read` does not apply and `write` can keep."""
    return _read(source, False, False, max_pixels, 0, 0, (0, 0, 1, 1), 1)[3]


def write(
    path: AnyPath,
    image: Any,
    /,
    *,
    layout: str = "hwc",
    color: str | None = None,
    dtype: object = None,
    format: str | None = None,
    quality: int = 95,
    profile: bytes | None = None,
) -> None:
    """Encodes an image, without the GIL. The file appears whole or not at all.

    Args:
        path: Its extension gives the format, unless `format` does.
        image: An array in host memory, or a Pillow image: grey or RGB, with or without alpha.
            A .npy file also takes a batch, and keeps its layout.
        layout: That of `image`: hwc or chw.
        color: bgr or bgra, if `image` has its colours in that order.
        dtype: The type to scale the samples to. Without it, one that the format cannot hold is
            refused.
        format: jpg, png, pnm, bmp, webp, tif or npy.
        quality: From 1 to 100, for JPEG and WebP. At 100 WebP is lossless.
        profile: An ICC colour profile, such as that of `read_profile`.
    """
    if layout not in ("hwc", "chw"):
        raise ValueError(f"layout is {layout!r}; it must be hwc or chw")
    named = None if format is None else f"x.{format}"
    planar = layout == "chw" and (named or os.fspath(path)).lower().endswith(".npy")
    dense = Pipeline(_IN_FILE_ORDER.get(color or "", ""))(
        image, layout=layout, out_layout="chw" if planar else "hwc", color=color, dtype=dtype
    )
    _core.write_file(encoded(path), dense, planar, named, quality, profile or None)


def visible_entries(folder: str) -> list[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        return sorted((e for e in entries if not e.name.startswith(".")), key=lambda e: e.name)


def pictures_under(folder: str, above: frozenset[str] = frozenset()) -> Iterator[str]:
    """By name, a folder's own before its subfolders'. Links are followed, but not in circles."""
    real = os.path.realpath(folder)
    entries = [] if real in above else visible_entries(folder)
    for entry in entries:
        if _core.is_named_like_a_picture(os.fsencode(entry.name)) and not entry.is_dir():
            yield entry.path
    for entry in entries:
        if entry.is_dir():
            yield from pictures_under(entry.path, above | {real})


def find_pictures(folder: AnyPath, /) -> list[str]:
    """The paths under a folder that are named like pictures, in a fixed order. None is hidden."""
    return list(pictures_under(os.fspath(folder)))


FileInfo.__module__ = "pixfuse"
