"""Epochs of the ImageNet training recipe, from JPEG files to normalised batches."""

from __future__ import annotations

import functools
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import torch
from torchvision import datasets, io, transforms
from torchvision.transforms import v2

import pixfuse

from . import machine, photos, race
from .results import OURS, Race

_BATCH = 256
_BATCHES_FOR_A_CORE = 4
# ImageNet's usual sizes. The quality and the grain give its 110 KB a file.
_SIZES = [(500, 375), (500, 333), (375, 500), (500, 375), (640, 480), (333, 500), (400, 300)]
_QUALITY, _GRAIN = 96, 6.0
_MEAN, _STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
_TARGETS = {"cpu": 1.5, "gpu": 3}


def _decode(path: str) -> Any:
    return io.decode_image(io.read_file(path), io.ImageReadMode.RGB)


def _data_loader(folder: Path, steps: list[Any], on_gpu: bool, **keywords: Any) -> Any:
    return torch.utils.data.DataLoader(
        datasets.ImageFolder(str(folder), transforms.Compose(steps), **keywords),
        _BATCH,
        shuffle=True,
        num_workers=machine.cores(),
        pin_memory=on_gpu,
        persistent_workers=True,
    )


def _epoch(make: Callable[[], Iterable[Any]], count: int, device: str) -> race.Job:
    """The first call makes the loader and starts its workers, and is not timed."""
    loader = functools.cache(make)

    def job() -> None:
        seen = 0
        for images, labels in loader():
            images, labels = (part.to(device, non_blocking=True) for part in (images, labels))
            if images.dtype == torch.uint8:
                images = v2.functional.normalize(images / 255, _MEAN, _STD, inplace=True)
            if images.shape != (len(labels), 3, 224, 224) or images.dtype != torch.float32:
                raise ValueError(f"a batch is {images.shape} of {images.dtype}")
            seen += len(labels)
        # Reading a number also waits for the GPU.
        if seen != count or not 0.1 < float(images[:8].std()) < 3:
            raise ValueError(f"{seen} of {count} images came, or they are not normalised")

    return job


def _loaders(folder: Path, device: str) -> dict[str, Callable[[], Iterable[Any]]]:
    train, on_gpu = pixfuse.presets.imagenet_train(), device == "cuda"
    ours = functools.partial(pixfuse.Loader, folder, train, _BATCH, shuffle=True, device=device)
    theirs = functools.partial(_data_loader, folder, on_gpu=on_gpu)
    recipe = [transforms.RandomResizedCrop(224), transforms.RandomHorizontalFlip()]
    recipe += [transforms.ToTensor(), transforms.Normalize(_MEAN, _STD)]
    on_bytes = [v2.RandomResizedCrop(224), v2.RandomHorizontalFlip()]
    to_floats = [v2.ToDtype(torch.float32, scale=True), v2.Normalize(_MEAN, _STD, inplace=True)]
    found: dict[str, Callable[[], Iterable[Any]]] = {
        OURS: ours,
        f"{OURS}, draft": functools.partial(ours, draft=True),
        "DataLoader, Pillow": functools.partial(theirs, recipe),
        "DataLoader, v2 on tensors": functools.partial(
            theirs, on_bytes + to_floats, loader=_decode
        ),
    }
    if on_gpu:
        found["DataLoader, v2, normalised on the GPU"] = functools.partial(
            theirs, on_bytes, loader=_decode
        )
        found[f"{OURS}, nvJPEG"] = functools.partial(ours, decoder="nvjpeg")
    return found


def run(options: Namespace) -> Race:
    device = "cuda" if options.device == "gpu" else "cpu"
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.photos or Path(scratch)
        if not options.photos:
            count = options.images or _BATCH * _BATCHES_FOR_A_CORE * machine.cores()
            photos.make(folder, count, _SIZES, _QUALITY, _GRAIN)
        paths = list(map(Path, pixfuse.find_pictures(folder)))
        jobs = {
            name: _epoch(make, len(paths), device)
            for name, make in _loaders(folder, device).items()
        }
        timings = race.run(jobs, len(paths), options.repeats, warm_up=True)
        work = f"{photos.describe(paths)}, in batches of {_BATCH}"
    facts = machine.describe(options.device, with_peers=True)
    facts.pop("NPP", None)
    return Race(
        kind="loader",
        command=options.command,
        machine=facts,
        work=work,
        target=_TARGETS[options.device],
        timings=timings,
    )
