"""From files to batches. Threads take a few files at a time to the extension, which has no GIL."""

from __future__ import annotations

import collections
import itertools
import operator
import os
import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, NamedTuple

import numpy as np
import numpy.typing as npt

from . import _arrays, _core, _delivery, _files
from ._catalog import OPERATIONS
from ._files import AnyPath
from ._order import Indices, Order
from ._pipeline import Pipeline

_STATE_VERSION = 1
_SOURCE_DTYPES = ("u8", "i8", "u16", "i16", "f16", "bf16", "f32")  # as the library numbers them
_MIXERS = {op.name for op in OPERATIONS if op.mixes}
# Enough that the threads seldom want the GIL, and few enough that they end a batch together.
_MOST_FILES_A_TASK = {"cpu": 16, "nvjpeg": 32}
_MOST_PROBES = 256


class _Settings(NamedTuple):
    """In the order in which the extension takes them."""

    steps: tuple[object, ...]
    seed: int
    channels: int
    source_dtype: int
    max_pixels: int
    draft: bool
    planar: bool


class _Batch(NamedTuple):
    indices: Indices
    images: Any
    labels: Any
    tasks: list[Future[list[str | None]]]


def _whole(name: str, value: Any, least: int, most: float = float("inf")) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} is {value!r}; it must be a whole number")
    if not least <= value <= most:
        bounds = f"at least {least}" if most == float("inf") else f"from {least} to {most}"
        raise ValueError(f"{name} is {value}; it must be {bounds}")
    return operator.index(value)


def _check_choice(name: str, value: object, *choices: str | None) -> None:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}; it must be one of {', '.join(map(str, choices))}")


def _for_single_images(pipeline: Pipeline | str) -> Pipeline:
    pipeline = Pipeline(pipeline) if isinstance(pipeline, str) else pipeline
    if not isinstance(pipeline, Pipeline):
        raise TypeError(f"pipeline must be a Pipeline or its text, not {type(pipeline).__name__}")
    for step in map(_core.format_chain, zip(pipeline._steps)):
        if step.split()[0] in _MIXERS or re.search("=each:|=<", step):
            raise ValueError(
                f"a loader takes each file by itself, so it cannot run '{step:.80}'; "
                "apply that to its batches"
            )
    return pipeline


def _list_folder(folder: str) -> tuple[list[str], list[str], list[int]]:
    """The files, the subfolders' names, and each file's subfolder or -1."""
    files = _files.find_pictures(folder)
    classes = [entry.name for entry in _files.visible_entries(folder) if entry.is_dir()]
    numbers, skipped = {name: i for i, name in enumerate(classes)}, len(os.path.join(folder, ""))
    found = [numbers.get(path[skipped:].partition(os.sep)[0], -1) for path in files]
    return files, classes if max(found, default=-1) >= 0 else [], found


def _shard(rank: int | None, world_size: int | None) -> tuple[int, int]:
    group = sys.modules.get("torch.distributed")
    if world_size is None and group and group.is_available() and group.is_initialized():
        rank, world_size = group.get_rank() if rank is None else rank, group.get_world_size()
    world_size = _whole("world_size", 1 if world_size is None else world_size, 1)
    if rank is None and world_size > 1:
        raise ValueError(f"world_size is {world_size}, so give the rank too")
    return _whole("rank", rank or 0, 0, world_size - 1), world_size


def _usual_threads() -> int:
    """This process's share of the cores, if torchrun has started several on the machine."""
    neighbours = int(os.environ.get("LOCAL_WORLD_SIZE") or 1)
    return max(1, min(_core.usable_cores(), (os.cpu_count() or 1) // neighbours))


class Loader:
    """Yields `(images, labels)` for an epoch of picture files, decoded and put through a pipeline.

    Each loop over it is the next epoch. File `i` of `n` gives what `pipeline(pixfuse.read(file),
    seed=seed, sample=epoch * n + i)` does, whatever the threads, the batch size and the ranks.

    Args:
        files: Paths, or a folder to search.
        pipeline: A `Pipeline` or its text. It must give all files one size.
        batch_size: For this rank.
        shuffle: Whether each epoch has an order of its own.
        seed: For that order and for the pipeline. All ranks must have the same.
        device: cpu, cuda, or one like cuda:1.
        labels: An array with a row for each file, or "index" for its place in `files`. By default
            the number of a file's subfolder if the folder has pictures in such, else its index.
        drop_last: Whether to leave out the files that do not fill the last batch.
        channels: 1 to 4: each file is made grey, grey and alpha, RGB or RGBA.
        source_dtype: What each file's samples are scaled to, before the pipeline.
        dtype: The batches' type. By default what the pipeline gives.
        out_layout: hwc or chw. By default what the pipeline gives.
        draft: Lets JPEG decode at a reduced scale if the pipeline starts by shrinking. That is
            quicker, and gives other pixels.
        decoder: cpu; or nvjpeg, which gives other pixels, for the files that it takes.
        on_error: What a bad file does: raise `OSError`; or skip, which warns, adds to `skipped`
            and leaves its batch shorter.
        threads: By default this process's share of the cores.
        prefetch: How many batches to work ahead; more if they are too small to keep threads busy.
        rank: With `world_size`, the share to load. By default those of `torch.distributed`.
        world_size: How many processes share the files.
        framework: torch or numpy. By default torch if it is installed.
        max_pixels: A file that claims more is a bad one.

    Attributes:
        files: The paths, in the order that indices refer to.
        classes: The subfolders' names, in the order of their numbers.
        labels: Each file's label.
        skipped: The reason for each path that has been skipped so far.
    """

    def __init__(
        self,
        files: AnyPath | Iterable[AnyPath],
        pipeline: Pipeline | str,
        batch_size: int = 1,
        shuffle: bool = False,
        seed: int = 0,
        device: object = "cpu",
        *,
        labels: npt.ArrayLike | Literal["index"] | None = None,
        drop_last: bool = False,
        channels: int = 3,
        source_dtype: object = "u8",
        dtype: object = None,
        out_layout: Literal["hwc", "chw"] | None = None,
        draft: bool = False,
        decoder: Literal["cpu", "nvjpeg"] = "cpu",
        on_error: Literal["raise", "skip"] = "raise",
        threads: int | None = None,
        prefetch: int = 2,
        rank: int | None = None,
        world_size: int | None = None,
        framework: Literal["torch", "numpy"] | None = None,
        max_pixels: int = _files.MAX_PIXELS,
    ) -> None:
        self._source_dtype = _arrays.dtype_name(source_dtype)
        _check_choice("source_dtype", self._source_dtype, *_SOURCE_DTYPES)
        _check_choice("out_layout", out_layout, None, "hwc", "chw")
        _check_choice("decoder", decoder, "cpu", "nvjpeg")
        _check_choice("on_error", on_error, "raise", "skip")
        _check_choice("framework", framework, None, "torch", "numpy")
        if decoder == "nvjpeg" and (channels, self._source_dtype) != (3, "u8"):
            raise ValueError("decoder is 'nvjpeg', which gives only 3 channels of u8")
        self._pipeline, self._draft = _for_single_images(pipeline), bool(draft)
        self._channels = _whole("channels", channels, 1, 4)
        self._max_pixels = _whole("max_pixels", max_pixels, 1, (1 << 63) - 1)
        self._threads = _usual_threads() if threads is None else _whole("threads", threads, 1)
        self._prefetch = _whole("prefetch", prefetch, 1)
        self._decoder, self._skips = decoder, on_error == "skip"
        self._new_delivery = _delivery.choose(framework, device, decoder == "nvjpeg")
        self._take_files(files, labels)
        self._order = Order(
            len(self.files),
            _whole("batch_size", batch_size, 1),
            bool(shuffle),
            _whole("seed", seed, -(1 << 63)) % (1 << 64),
            bool(drop_last),
            *_shard(rank, world_size),
        )
        self._shape, self._dtype, self._layout = self._probe(dtype, out_layout)
        _check_choice("the pipeline's layout", self._layout, "hwc", "chw")
        self.skipped: dict[str, str] = {}
        self._move_to(0, 0)

    def _take_files(self, files: AnyPath | Iterable[AnyPath], labels: Any) -> None:
        if isinstance(files, str | os.PathLike):
            paths, classes, numbers = _list_folder(os.fspath(files))
        else:
            paths, classes, numbers = list(map(os.fsdecode, files)), [], []
        if not paths:
            raise ValueError(f"files is {files!r:.200}, which holds no pictures")
        if isinstance(labels, str):
            _check_choice("labels", labels, "index")
        if labels is None or isinstance(labels, str):
            labels = numbers if classes and labels is None else np.arange(len(paths))
        self.files, self.classes, self.labels = tuple(paths), tuple(classes), np.array(labels)
        if self.labels.shape[:1] != (len(paths),):
            raise ValueError(f"labels has the shape {self.labels.shape}, for {len(paths)} files")

    def _probe(self, dtype: object, layout: str | None) -> tuple[tuple[int, ...], str, str]:
        """A result's shape, type and layout, from the header of the first file that gives one."""
        errors: list[Exception] = []
        for path in self.files[:_MOST_PROBES]:
            try:
                info = _files.read_info(path)
                if info.width * info.height > self._max_pixels:
                    raise OSError(f"{path}: {info.width}x{info.height} is over max_pixels")
                size = info.height, info.width, self._channels
                return self._pipeline._output_form(size, self._source_dtype, dtype, layout)
            except (OSError, ValueError) as error:
                errors.append(error)
        raise next((error for error in errors if isinstance(error, ValueError)), errors[0])

    def __len__(self) -> int:
        """The batches in a whole epoch."""
        return len(self._order.starts())

    # Where the loader stands.

    def _move_to(self, epoch: int, position: int) -> None:
        is_over = position > 0 and not self._order.starts(position)
        self._epoch, self._position = (epoch + 1, 0) if is_over else (epoch, position)
        self._loop: object = None  # the one that has begun this epoch, and may move the position

    @property
    def epoch(self) -> int:
        """The one that the next batch belongs to."""
        return self._epoch

    def set_epoch(self, epoch: int) -> None:
        """Chooses the next loop's epoch. A state just loaded from that one keeps its place."""
        resumes = epoch == self._epoch and not self._loop
        self._move_to(_whole("epoch", epoch, 0), self._position if resumes else 0)

    def _identity(self) -> dict[str, int]:
        return {"files": len(self.files), "seed": self._order.seed, "shuffle": self._order.shuffle}

    def state_dict(self) -> dict[str, int]:
        """The place after the last batch that was yielded. It is the same on all ranks."""
        place = {"version": _STATE_VERSION, "epoch": self._epoch, "position": self._position}
        return place | self._identity()

    def load_state_dict(self, state: Mapping[str, int]) -> None:
        """Makes the next loop go on from there. The batch size and world size may have changed."""
        if state["version"] > _STATE_VERSION:
            raise ValueError(f"this state is from a later pixfuse (format {state['version']})")
        for key, own in self._identity().items():
            if state[key] != own:
                raise ValueError(f"the state has {key}={state[key]}, but this loader has {own}")
        position = _whole("position", state["position"], 0, len(self.files))
        self._move_to(_whole("epoch", state["epoch"], 0), position)

    # An epoch.

    def __iter__(self) -> Iterator[tuple[Any, Any]]:
        if self._loop:  # the last one was broken off
            self._move_to(self._epoch + 1, 0)
        self._loop = object()
        return self._deliver(self._loop, self._epoch, self._position)

    def _deliver(self, loop: object, epoch: int, position: int) -> Iterator[tuple[Any, Any]]:
        delivery, starts = self._new_delivery(), self._order.starts(position)
        pool = ThreadPoolExecutor(self._threads, "pixfuse")
        begun = (
            self._begin(pool, delivery, epoch, indices)
            for indices in self._order.batches(epoch, position)
        )
        try:
            ahead = max(self._prefetch, -(-2 * self._threads // self._order.batch_size))
            pending = collections.deque(itertools.islice(begun, ahead))
            for start in starts:
                images, labels = self._finish(delivery, pending.popleft())
                pending.extend(itertools.islice(begun, 1))
                if self._loop is loop:
                    self._move_to(epoch, start + starts.step)
                    self._loop = loop if self._epoch == epoch else None
                # Ranks must stay in step, even if one has skipped all the files of a batch.
                if len(images) or self._order.world_size > 1:
                    yield images, labels
                del images, labels
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _begin(
        self, pool: ThreadPoolExecutor, delivery: _delivery.Delivery, epoch: int, indices: Indices
    ) -> _Batch:
        images = delivery.empty((len(indices), *self._shape), self._dtype)
        share = len(indices) * self._prefetch // (2 * self._threads)
        size = min(max(share, 1), _MOST_FILES_A_TASK[self._decoder])
        tasks = [
            pool.submit(self._load, delivery, epoch, indices[i : i + size], images[i : i + size])
            for i in range(0, len(indices), size)
        ]
        return _Batch(indices, images, delivery.put(self.labels[indices]), tasks)

    def _load(
        self, delivery: _delivery.Delivery, epoch: int, indices: Indices, rows: Any
    ) -> list[str | None]:
        settings = _Settings(
            self._pipeline._steps,
            self._order.seed,
            self._channels,
            _SOURCE_DTYPES.index(self._source_dtype),
            self._max_pixels,
            self._draft,
            self._layout == "chw",
        )
        first = epoch * len(self.files)
        files = tuple((_files.encoded(self.files[i]), first + i) for i in indices.tolist())
        return _core.load_files(settings, files, rows, delivery.gpu_side())

    def _finish(self, delivery: _delivery.Delivery, batch: _Batch) -> tuple[Any, Any]:
        faults = [fault for task in batch.tasks for fault in task.result()]
        images, labels = delivery.hand_over(batch.images), delivery.hand_over(batch.labels)
        if not any(faults):
            return images, labels
        for index, fault in zip(batch.indices, faults, strict=True):
            if fault and not self._skips:
                raise _files.specific(OSError(fault), self.files[index])
            if fault:
                self.skipped[self.files[index]] = fault
                warnings.warn(f"pixfuse skipped {fault}", RuntimeWarning, stacklevel=3)
        good = [row for row, fault in enumerate(faults) if not fault]
        return images[good], labels[good]


Loader.__module__ = "pixfuse"
