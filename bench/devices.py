"""The clocks: how a call is timed on each device, and the copy that gives its floor."""

from __future__ import annotations

import ctypes
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import torch

Call = Callable[[], object]


class DeviceLostError(Exception):
    """A kernel faulted, so this process can no longer use the GPU."""


@dataclass
class Stopwatch:
    """A call and its times, in microseconds."""

    call: Call
    host_us: float = 0
    samples: list[float] = field(default_factory=list)
    starved: int = 0  # samples in which the GPU may have waited for the host

    @property
    def median(self) -> float:
        return statistics.median(self.samples)


def _host_time(call: Call, times: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(times):
        call()
    return (time.perf_counter() - start) * 1e6 / times


class Device:
    """The CPU, with warm caches."""

    name = "cpu"

    def __init__(self) -> None:
        # Peers that must allocate their result would otherwise pay for fresh pages at each call.
        mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
        if mallopt:
            trim_threshold, mmap_max = -1, -4
            mallopt(trim_threshold, 2**31 - 1)
            mallopt(mmap_max, 0)

    def finish(self) -> None:
        """Waits for queued work, and raises what it met."""

    def warm_up(self, call: Call) -> Stopwatch:
        call()
        self.finish()
        host_us = _host_time(call)
        self.finish()
        return Stopwatch(call, host_us)

    def sample(self, watch: Stopwatch) -> None:
        # The last contender's data is in the caches, and an L3 can take six calls to give it up.
        _host_time(watch.call, min(max(1, int(8000 / watch.host_us)), 8))
        watch.samples.append(_host_time(watch.call, max(1, int(1000 / watch.host_us))))

    def copy(self, nbytes: int) -> tuple[Call, int]:
        """The copy that gives the floor of work on `nbytes`, and the bytes that it moves.

        It is of the same size, so that it is served by the same level of cache.
        """
        source = torch.ones(nbytes // 2, dtype=torch.uint8)
        target = source.clone()
        return lambda: ctypes.memmove(target.data_ptr(), source.data_ptr(), nbytes // 2), nbytes


class Gpu(Device):
    """Device time alone, between two events, with the inputs out of L2."""

    name = "cuda"
    # No GPU's clock is faster, so a wait is never shorter than meant.
    _CYCLES_PER_US = 3000

    def __init__(self) -> None:
        if not torch.cuda.is_available():
            raise SystemExit("bench: PyTorch finds no GPU")
        self._source = torch.rand(1 << 27, device=self.name)
        self._target = torch.empty_like(self._source)
        self._start = torch.cuda.Event(enable_timing=True)
        self._stop = torch.cuda.Event(enable_timing=True)

    def finish(self) -> None:
        try:
            torch.cuda.synchronize()
        except RuntimeError as error:
            raise DeviceLostError(str(error).splitlines()[0]) from None

    def sample(self, watch: Stopwatch) -> None:
        # Reading leaves clean lines in L2. Writing would bill the call for their eviction.
        self._source.sum()
        # The GPU spins until the host has queued the whole call.
        torch.cuda._sleep(int((1.5 * watch.host_us + 200) * self._CYCLES_PER_US))
        self._start.record()
        watch.call()
        self._stop.record()
        watch.starved += self._start.query()
        self.finish()
        watch.samples.append(self._start.elapsed_time(self._stop) * 1000)

    def copy(self, nbytes: int) -> tuple[Call, int]:
        """One large copy serves every size, since nothing comes from a cache."""
        return lambda: self._target.copy_(self._source), 2 * self._source.nbytes
