"""Which files go in which of a rank's batches."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

import numpy as np
import numpy.typing as npt

Indices = npt.NDArray[np.int64]


def _mixed(key: npt.NDArray[np.uint64], more: npt.NDArray[np.uint64]) -> npt.NDArray[np.uint64]:
    """SplitMix64's finaliser. NumPy's own generators may change between its versions."""
    h = key + (more + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        h = (h ^ h >> np.uint64(shift)) * np.uint64(factor)
    return h


@dataclasses.dataclass(frozen=True)
class Order:
    """An epoch is one sequence of all files. Each step deals its next ones round the ranks.

    So a place in that sequence holds for all ranks, and for any other batch size or world size.
    """

    count: int
    batch_size: int
    shuffle: bool
    seed: int
    drop_last: bool
    rank: int
    world_size: int

    def starts(self, position: int = 0) -> range:
        """Where in the sequence each step from `position` on starts."""
        step = self.batch_size * self.world_size
        return range(position, self.count - (step - 1) * self.drop_last, step)

    def _sequence(self, epoch: int) -> Indices:
        if not self.shuffle:
            return np.arange(self.count, dtype=np.int64)
        key = np.zeros(1, np.uint64)
        for number in (self.seed, epoch):
            key = _mixed(key, np.array([number], np.uint64))
        return np.argsort(_mixed(key, np.arange(self.count, dtype=np.uint64))).astype(np.int64)

    def batches(self, epoch: int, position: int) -> Iterator[Indices]:
        """All ranks get as many. One that the last step leaves with nothing repeats a file."""
        sequence, starts = self._sequence(epoch), self.starts(position)
        for start in starts:
            own = sequence[start + self.rank : start + starts.step : self.world_size]
            yield own if own.size else sequence[[self.rank % self.count]]
