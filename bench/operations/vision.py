"""The counterparts in torchvision's v2 transforms, and a few of PyTorch's own, on either device."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch

from ..contenders import Contender, Entries
from ..frames import Batch, Tensor
from ..workloads import MEAN, STD, Rotate, Workload
from . import inputs as given

# From the module `v2` or its `functional`, and a batch, to the call that is timed.
Form = Callable[[Any, Tensor], Callable[[], Any]]
_X, _Y, _WIDTH, _HEIGHT = given.BOX
_LINEAR = {"interpolation": 2}  # Pillow's number for it


def _function(name: str, *arguments: Any, **named: Any) -> Form:
    return lambda f, x: partial(getattr(f, name), x, *arguments, **named)


def _perspective(f: Any, x: Tensor) -> Callable[[], Any]:
    """It takes the inverse, with pixel centres at halves."""
    half = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
    inverse = half @ np.linalg.inv(half @ given.PERSPECTIVE)
    coefficients = (inverse / inverse[2, 2]).ravel()[:8].tolist()
    return partial(f.perspective, x, None, None, coefficients=coefficients)


def _elastic(f: Any, x: Tensor) -> Callable[[], Any]:
    shifts = given.bent_map(x.device.type).data - given.pixel_grid(x.device.type)
    return partial(f.elastic, x, shifts * 2 / shifts.new_tensor([given.WIDTH, given.HEIGHT]))


def _letterbox(f: Any, x: Tensor) -> Callable[[], Any]:
    size, bars = [given.PICTURE.stop - given.PICTURE.start, given.LETTERBOX], given.PICTURE.start
    return lambda: f.pad(f.resize(x, size, antialias=False), [0, bars])


_FUNCTIONS: dict[str, Form] = {
    # A crop is only a view until it is copied.
    "crop": lambda f, x: lambda: f.crop(x, _Y, _X, _HEIGHT, _WIDTH).clone(),
    "center_crop": lambda f, x: lambda: f.center_crop(x, [_HEIGHT, _WIDTH]).clone(),
    "flip": _function("horizontal_flip"),
    "pad": _function("pad", [given.PADDING]),
    "letterbox": _letterbox,
    "rotate": _function("rotate", Rotate.degrees, **_LINEAR),
    "affine": _function("affine", -given.ANGLE, [0, 0], given.ZOOM, [0, 0], **_LINEAR),
    "warp_perspective": _perspective,
    "remap": _elastic,
    "convert": _function("to_dtype", torch.float32, scale=True),
    "normalize": lambda f, x: lambda: f.normalize(f.to_dtype(x, scale=True), MEAN, STD, True),
    "convert_color": _function("rgb_to_grayscale"),
    "brightness": _function("adjust_brightness", given.GAIN),
    "gamma": _function("adjust_gamma", given.GAMMA),
    "posterize": _function("posterize", given.BITS),
    "solarize": _function("solarize", given.LEVEL),
    "hue": _function("adjust_hue", given.HUE / 360),
    "saturation": _function("adjust_saturation", given.SATURATION),
    "permute_channels": _function("permute_channels", [2, 1, 0]),
    "invert": _function("invert"),
    "contrast": _function("adjust_contrast", given.CONTRAST),
    "autocontrast": _function("autocontrast"),
    "equalize": _function("equalize"),
    "erase": lambda f, x: partial(f.erase, x, _Y, _X, _HEIGHT, _WIDTH, x.new_zeros(1, 1, 1)),
    "gaussian_blur": _function("gaussian_blur", [given.WINDOW] * 2, [given.SIGMA] * 2),
    "sharpness": _function("adjust_sharpness", given.SHARPNESS),
}
_CPU_FUNCTIONS: dict[str, Form] = {"jpeg_distortion": _function("jpeg", given.QUALITY)}


def _each(transform: Callable[[Tensor], Tensor], x: Tensor) -> Callable[[], Any]:
    """A transform makes one draw for all that it is given. The results are not even stacked."""
    return lambda: [transform(image) for image in x]


def _mixing(name: str) -> Form:
    def form(v2: Any, x: Tensor) -> Callable[[], Any]:
        labels = x.new_zeros(len(x), dtype=torch.int64)
        # MixUp takes only floats. They are made outside the timing.
        return partial(
            getattr(v2, name)(num_classes=2), x.float() if name == "MixUp" else x, labels
        )

    return form


def _recipe(v2: Any, *middle: Any, last: tuple[Any, ...] = ()) -> Any:
    first = v2.RandomResizedCrop(given.CROP), v2.RandomHorizontalFlip()
    floats = v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD, inplace=True)
    return v2.Compose([*first, *middle, *floats, *last])


def _supervised(v2: Any, x: Tensor) -> Callable[[], Any]:
    erase = v2.RandomErasing(0.1, inplace=True)
    return _each(_recipe(v2, v2.TrivialAugmentWide(), last=(erase,)), x)


def _self_supervised(v2: Any, x: Tensor) -> Callable[[], Any]:
    jitter, blur = (
        v2.RandomApply([v2.ColorJitter(**given.JITTER)], 0.8),
        v2.RandomApply([v2.GaussianBlur(9, 1.5)]),
    )
    return _each(_recipe(v2, jitter, blur, v2.RandomSolarize(given.LEVEL, 0.2)), x)


def _copied(transform: Callable[[Tensor], Tensor]) -> Callable[[Tensor], Tensor]:
    """For one that may return its input, or a view of it."""

    def copying(image: Tensor) -> Tensor:
        result = transform(image)
        is_view = result.untyped_storage().data_ptr() == image.untyped_storage().data_ptr()
        return result.clone() if is_view else result

    return copying


_RANDOM: dict[str, Form] = {
    "random_crop": lambda v2, x: _each(_copied(v2.RandomCrop((_HEIGHT, _WIDTH))), x),
    "random_flip": lambda v2, x: _each(_copied(v2.RandomHorizontalFlip()), x),
    "random_erase": lambda v2, x: _each(v2.RandomErasing(1), x),
    "gaussian_noise": lambda v2, x: partial(v2.functional.gaussian_noise, x),
    "random_resized_crop": lambda v2, x: _each(v2.RandomResizedCrop(given.CROP), x),
    "mixup": _mixing("MixUp"),
    "cutmix": _mixing("CutMix"),
    "rand_augment": lambda v2, x: _each(v2.RandAugment(), x),
    "trivial_augment": lambda v2, x: _each(v2.TrivialAugmentWide(), x),
    "color_jitter": lambda v2, x: _each(v2.ColorJitter(**given.JITTER), x),
    "supervised": _supervised,
    "self_supervised": _self_supervised,
}

_OF_PAIRS = {name: name for name in ("minimum", "maximum", "bitwise_and", "bitwise_or")}
_OF_PAIRS |= {"bitwise_xor": "bitwise_xor", "magnitude f32": "hypot"}


def _transform(name: str, src: Batch, planar: bool) -> Contender:
    """Planar images are its own kind. They are made outside the timing."""
    from torchvision.transforms import v2

    images = src.nchw.contiguous() if planar else src.nchw
    if name in _RANDOM:
        return Contender(_RANDOM[name](v2, images), is_random=True)
    return Contender((_FUNCTIONS | _CPU_FUNCTIONS)[name](v2.functional, images))


def _of_pair(function: str, src: Batch) -> Contender:
    other = given.second_batch(src.frames, src.device)
    return Contender(partial(getattr(torch, function), src.nchw, other.nchw))


def entries(name: str, work: Workload, src: Batch) -> Entries:
    if name in _FUNCTIONS | _RANDOM or (name in _CPU_FUNCTIONS and src.device == "cpu"):
        yield "torchvision", partial(_transform, name, src, planar=False)
        yield "torchvision planar", partial(_transform, name, src, planar=True)
    elif name in _OF_PAIRS:
        yield "torch", partial(_of_pair, _OF_PAIRS[name], src)
