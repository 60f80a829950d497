"""What is timed, and how its output is judged."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import torch

from .frames import Batch, Tensor
from .workloads import Workload

# A peer's mean error, as a share of the answer's mean deviation. Rounding and edge rows stay
# below it; an unwritten output, or a smaller filter, is several times above it.
PEER_TOLERANCE = 0.2
# Of the range. On the CPU, floats made from u8 may come through 16-bit fixed point.
_FLOAT_TOLERANCE = {"f32": 1e-4, "f16": 1e-3}
_FIXED_POINT_TOLERANCE = 1 / 16 / 255
_MOST_BIAS = 0.25
_MEASUREMENT_SPREAD = 1e-5


@dataclass
class Contender:
    """`run` does the work. `read` turns what it returned into images with their channels first."""

    run: Callable[[], Any]
    read: Callable[[Any], Any] = lambda images: images
    # It samples elsewhere or with another kernel, so noise cannot show that it works.
    own_grid: bool = False
    # The same work with the peer's own constants, which is as good.
    variants: tuple[Workload, ...] = ()
    # It makes draws of its own, so its output cannot be checked.
    is_random: bool = False


# Each entry is a name and a set-up, so that one form's failure does not hide the others.
Entries: TypeAlias = Iterator[tuple[str, Callable[[], Contender]]]


def writing(dst: Batch, run: Callable[[], Any], *variants: Workload, own_grid: bool) -> Contender:
    """One that has a preallocated output."""
    return Contender(run, lambda _: dst.nchw, own_grid, variants)


def argument(batch: Batch) -> Any:
    """The batch as pixfuse takes it."""
    first, *chroma = (p.numpy() if batch.device == "cpu" else p for p in batch.planes)
    return (first[..., 0], *chroma) if chroma else first


def ours(work: Workload, src: Batch, dst: Batch) -> Contender:
    pipeline = work.pipeline(src.device)
    source, out = argument(src), argument(dst)
    layout, out_layout = work.src.layout, work.dst.layout

    def run() -> object:
        return pipeline(source, layout=layout, out_layout=out_layout, out=out, seed=0)

    return writing(dst, run, own_grid=False)


def _check_shape(output: Tensor, answer: Tensor) -> None:
    if output.shape != answer.shape:
        raise ValueError(f"the output is {tuple(output.shape)}, not {tuple(answer.shape)}")


class Judge:
    """Compares outputs with the answers for the first, the middle and the last image."""

    def __init__(self, work: Workload, src: Batch) -> None:
        self._work, self._src = work, src
        self._indices = sorted({0, work.dst.count // 2, work.dst.count - 1})
        self._answers: dict[tuple[Workload, int], Tensor] = {}

    def _pairs(self, work: Workload, images: Any) -> Iterator[tuple[Tensor, Tensor]]:
        for index in self._indices:
            if (work, index) not in self._answers:
                answer = work.answer(self._src.image(index % work.src.count), index)
                is_u8 = work.dst.dtype == "u8"
                self._answers[work, index] = answer.clamp(0, 255) if is_u8 else answer
            answer, output = self._answers[work, index], torch.as_tensor(images[index])
            _check_shape(output, answer)
            yield output.double(), answer

    def fault_of_ours(self, images: Any) -> str:
        """What is wrong with our output; empty if it has the accuracy that we promise."""
        dtype = self._work.dst.dtype
        for output, answer in self._pairs(self._work, images):
            if dtype == "u8":
                error, limit = float((output - answer.round()).abs().max()), 1.0
                bias = float((output - answer).mean())
            else:
                error, bias = float((output - answer).abs().max()), 0.0
                share = _FLOAT_TOLERANCE[dtype]
                if self._work.src.dtype == "u8" and not output.is_cuda:
                    share = max(share, _FIXED_POINT_TOLERANCE)
                limit = share * float(answer.max() - answer.min())
            if not error <= (0 if self._work.exact else limit):
                return f"wrong by up to {error:.3g}"
            if abs(bias) > _MOST_BIAS:
                return f"biased by {bias:.2f}"
        return ""

    def deviation(self, peer: Contender, images: Any) -> float:
        def relative(output: Tensor, answer: Tensor) -> float:
            spread = (answer - answer.mean((1, 2), keepdim=True)).abs().mean()
            if answer[0].numel() == 1:  # a measurement
                spread = _MEASUREMENT_SPREAD * answer.abs().mean().clamp(min=1)
            return float(((output - answer).abs().mean() / spread).nan_to_num(1e9, 1e9))

        return min(
            max(relative(*pair) for pair in self._pairs(work, images))
            for work in (self._work, *peer.variants)
        )


class Likeness(Judge):
    """Takes our output as the answer. Some of the rows are enough to tell a peer's meaning."""

    _ROWS = slice(None, None, 23)

    def __init__(self, work: Workload, src: Batch, own_images: Any) -> None:
        super().__init__(work, src)
        self._own_images = own_images

    def _pairs(self, work: Workload, images: Any) -> Iterator[tuple[Tensor, Tensor]]:
        for index in self._indices:
            output, answer = torch.as_tensor(images[index]), self._own_images[index]
            _check_shape(output, answer)
            yield output[:, self._ROWS].double(), answer[:, self._ROWS].double()

    def fault_of_ours(self, images: Any) -> str:
        return ""
