"""The preprocessing of well-known models, as pipelines.

Each takes grey or RGB images of u8, or others with their `color=`, and gives planar RGB of f32.
The originals that resize with Pillow give other pixels from its version 13 on. So `match` is by
default that of the installed Pillow, and `pillow` if there is none; the pipeline then keeps it.
"""

from __future__ import annotations

import importlib.metadata
from typing import Any, Literal

from ._pipeline import Pipeline

__all__ = ["clip", "imagenet_eval", "imagenet_train", "yolo"]

__all__ = ["clip", "imagenet_eval", "imagenet_train", "yolo"]

_Filter = Literal["nearest", "linear", "cubic", "lanczos"]
_Match = Literal["none", "pillow", "pillow13", "opencv", "torch"]

_IMAGENET = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_CLIP = (0.48145466, 0.4578275, 0.40821073), (0.26862954, 0.26130258, 0.27577711)


def _or_installed_pillow(match: _Match | None) -> _Match:
    if match is not None:
        return match
    try:
        major = int(importlib.metadata.version("pillow").split(".")[0])
    except importlib.metadata.PackageNotFoundError:
        return "pillow"
    return "pillow13" if major >= 13 else "pillow"


def _for_a_model(framed: Pipeline, mean: Any = None, std: Any = None) -> Pipeline:
    return framed.convert_color(to="rgb").normalize(mean=mean, std=std).convert(out_layout="chw")


def imagenet_train(
    size: int = 224, *, filter: _Filter = "linear", match: _Match | None = None
) -> Pipeline:
    """torchvision's `RandomResizedCrop`, `RandomHorizontalFlip`, `ToTensor` and `Normalize`."""
    cropped = Pipeline().random_resized_crop(
        width=size, height=size, filter=filter, match=_or_installed_pillow(match)
    )
    return _for_a_model(cropped.random_flip(), *_IMAGENET)


def imagenet_eval(
    size: int = 224,
    *,
    shorter: int | None = None,
    filter: _Filter = "linear",
    round: Literal["even", "down"] = "even",
    match: _Match | None = None,
) -> Pipeline:
    """torchvision's `Resize(shorter)`, `CenterCrop(size)`, `ToTensor` and `Normalize`.

    `shorter` is by default `size / 0.875`, which is 256 for 224. With `filter="cubic"` and
    `round="down"` this is the processor of Hugging Face's ResNets and ConvNeXts.
    """
    shorter = size * 8 // 7 if shorter is None else shorter
    resized = Pipeline().resize(
        shorter=shorter, filter=filter, match=_or_installed_pillow(match), alpha=False
    )
    return _for_a_model(resized.center_crop(width=size, height=size, round=round), *_IMAGENET)


def clip(size: int = 224, *, match: _Match | None = None) -> Pipeline:
    """Hugging Face's image processor for CLIP, the one that uses Pillow."""
    resized = Pipeline().resize(
        shorter=size, filter="cubic", match=_or_installed_pillow(match), alpha=False
    )
    return _for_a_model(resized.center_crop(width=size, height=size, round="down"), *_CLIP)


def yolo(size: int = 640, *, height: int | None = None, enlarge: bool = True) -> Pipeline:
    """YOLO's letterbox: OpenCV's linear resize, bars of 114, and a division by 255.

    The result is `size` wide, and square unless `height` is given. `map_boxes` takes detections
    back to the frame.
    """
    height = size if height is None else height
    return _for_a_model(
        Pipeline().letterbox(width=size, height=height, match="opencv", fill=114, enlarge=enlarge)
    )
